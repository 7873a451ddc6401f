//! Sets of CEL's types, with no regard to what a list, a map or an optional holds.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sorts(u16);

pub const NOTHING: Sorts = Sorts(0);
pub const BOOL: Sorts = Sorts(1);
pub const INT: Sorts = Sorts(1 << 1);
pub const UINT: Sorts = Sorts(1 << 2);
pub const DOUBLE: Sorts = Sorts(1 << 3);
pub const STRING: Sorts = Sorts(1 << 4);
pub const BYTES: Sorts = Sorts(1 << 5);
pub const LIST: Sorts = Sorts(1 << 6);
pub const MAP: Sorts = Sorts(1 << 7);
pub const TIMESTAMP: Sorts = Sorts(1 << 8);
pub const DURATION: Sorts = Sorts(1 << 9);
pub const TYPE: Sorts = Sorts(1 << 10);
pub const OPTIONAL: Sorts = Sorts(1 << 11);
pub const NULL: Sorts = Sorts(1 << 12);
pub const ANY: Sorts = Sorts((1 << 13) - 1);

pub const NUMBER: Sorts = INT.or(UINT).or(DOUBLE);
pub const TIME: Sorts = TIMESTAMP.or(DURATION);
pub const CONTAINER: Sorts = LIST.or(MAP);
pub const KEY: Sorts = BOOL.or(INT).or(UINT).or(STRING);
/// What a record can hold.
pub const DATA: Sorts = NULL.or(BOOL).or(NUMBER).or(STRING).or(CONTAINER);

/// Each sort, what a message calls it, and the name of its type in CEL.
const NAMES: [(Sorts, &str, &str); 13] = [
    (BOOL, "a bool", "bool"),
    (INT, "an int", "int"),
    (UINT, "a uint", "uint"),
    (DOUBLE, "a double", "double"),
    (STRING, "a string", "string"),
    (BYTES, "bytes", "bytes"),
    (LIST, "a list", "list"),
    (MAP, "a map", "map"),
    (TIMESTAMP, "a timestamp", "google.protobuf.Timestamp"),
    (DURATION, "a duration", "google.protobuf.Duration"),
    (TYPE, "a type", "type"),
    (OPTIONAL, "an optional", "optional_type"),
    (NULL, "null", "null_type"),
];

impl Sorts {
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.and(other) != NOTHING
    }

    /// Numbers compare by value, so one sort of number stands for all.
    pub fn comparable(self) -> Self {
        if self.meets(NUMBER) { self.or(NUMBER) } else { self }
    }

    pub fn of_type_name(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, _, known)| *known == name).map(|(sort, ..)| *sort)
    }

    pub fn type_name(self) -> &'static str {
        NAMES.iter().find(|(sort, ..)| *sort == self).map_or("dyn", |(_, _, name)| name)
    }
}

impl fmt::Display for Sorts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.and(DATA) == DATA {
            return f.write_str("a plain value");
        }
        let any_number = self.meets(INT) && self.meets(DOUBLE);
        let rest = if any_number { self.without(NUMBER) } else { *self };
        let named = NAMES.iter().filter(|(sort, ..)| rest.meets(*sort)).map(|(_, name, _)| *name);
        let names: Vec<&str> = any_number.then_some("a number").into_iter().chain(named).collect();
        match names.split_last() {
            None => f.write_str("nothing"),
            Some((only, [])) => f.write_str(only),
            Some((last, others)) => write!(f, "{} or {last}", others.join(", ")),
        }
    }
}
