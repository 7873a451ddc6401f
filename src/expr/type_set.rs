//! Sets of CEL's types, with no regard to what a list, a map or an optional holds.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TypeSet(u16);

pub const NOTHING: TypeSet = TypeSet(0);
pub const BOOL: TypeSet = TypeSet(1);
pub const INT: TypeSet = TypeSet(1 << 1);
pub const UINT: TypeSet = TypeSet(1 << 2);
pub const DOUBLE: TypeSet = TypeSet(1 << 3);
pub const STRING: TypeSet = TypeSet(1 << 4);
pub const BYTES: TypeSet = TypeSet(1 << 5);
pub const LIST: TypeSet = TypeSet(1 << 6);
pub const MAP: TypeSet = TypeSet(1 << 7);
pub const TIMESTAMP: TypeSet = TypeSet(1 << 8);
pub const DURATION: TypeSet = TypeSet(1 << 9);
pub const TYPE: TypeSet = TypeSet(1 << 10);
pub const OPTIONAL: TypeSet = TypeSet(1 << 11);
pub const NULL: TypeSet = TypeSet(1 << 12);
pub const URL: TypeSet = TypeSet(1 << 13);
pub const ANY: TypeSet = TypeSet((1 << 14) - 1);

pub const NUMBER: TypeSet = INT.or(UINT).or(DOUBLE);
pub const TIME: TypeSet = TIMESTAMP.or(DURATION);
/// The types whose values can be sorted.
pub const ORDERED: TypeSet = NUMBER.or(STRING).or(BYTES).or(BOOL).or(TIME);
pub const CONTAINER: TypeSet = LIST.or(MAP);
pub const KEY: TypeSet = BOOL.or(INT).or(UINT).or(STRING);
/// The types that a record can hold.
pub const DATA: TypeSet = NULL.or(BOOL).or(NUMBER).or(STRING).or(CONTAINER);

/// Each type, its name in messages, and its name in CEL.
const NAMES: [(TypeSet, &str, &str); 14] = [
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
    (URL, "a URL", "kubernetes.URL"),
    (NULL, "null", "null_type"),
];

impl TypeSet {
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.and(other) != NOTHING
    }

    /// The types that these compare with. Any number compares with any other.
    pub fn comparable(self) -> Self {
        if self.intersects(NUMBER) { self.or(NUMBER) } else { self }
    }

    pub fn of_type_name(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, _, known)| *known == name).map(|(ty, ..)| *ty)
    }

    pub fn type_name(self) -> &'static str {
        NAMES.iter().find(|(ty, ..)| *ty == self).map_or("dyn", |(_, _, name)| name)
    }
}

impl fmt::Display for TypeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.and(DATA) == DATA {
            return f.write_str("a plain value");
        }
        let any_number = self.intersects(INT) && self.intersects(DOUBLE);
        let rest = if any_number { self.without(NUMBER) } else { *self };
        let named = NAMES.iter().filter(|(ty, ..)| rest.intersects(*ty)).map(|(_, name, _)| *name);
        let names: Vec<&str> = any_number.then_some("a number").into_iter().chain(named).collect();
        match names.split_last() {
            None => f.write_str("nothing"),
            Some((only, [])) => f.write_str(only),
            Some((last, others)) => write!(f, "{} or {last}", others.join(", ")),
        }
    }
}
