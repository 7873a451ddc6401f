//! Builds and reads lists, maps and optionals.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::error::{Budget, EvalResult, expected, operand_error, over_budget};
use super::val::{
    Data, ExternalNode, ListVal, MapEntries, MapKey, MapVal, Nested, OptionalVal, Val,
};
use crate::expr::host::{Fact, ReferenceField, References};
use crate::expr::type_set;
use crate::value::{self, Member, Node};

/// The limit on the nesting of built values, which are compared and dropped by recursion.
const MAX_BUILT_DEPTH: u8 = 64;

impl<T> Nested<T> {
    fn new<'a>(contents: T, deepest_inside: u8) -> EvalResult<'a, Rc<Self>> {
        if deepest_inside >= MAX_BUILT_DEPTH {
            return Err(over_budget("the expression builds a value that is nested too deeply"));
        }
        Ok(Rc::new(Self { contents, depth: deepest_inside + 1 }))
    }
}

impl<'a> Val<'a> {
    /// The optional that holds `value`, if there is one.
    pub fn optional(value: Option<Self>) -> EvalResult<'a, Self> {
        let Some(value) = value else { return Ok(Self::ABSENT) };
        let (origin, depth) = (value.origin, value.depth());
        Ok(Self { data: Data::Optional(OptionalVal::Built(Nested::new(value, depth)?)), origin })
    }
}

impl<'a> ListVal<'a> {
    pub fn build(items: Vec<Val<'a>>) -> EvalResult<'a, Val<'a>> {
        let depth = items.iter().map(Val::depth).max().unwrap_or(0);
        Ok(Data::List(Self::Built(Nested::new(items, depth)?)).into())
    }

    /// Puts the elements of each inner list in its place.
    pub fn flatten(&self, budget: &mut Budget) -> EvalResult<'a, Val<'a>> {
        let mut flat = Vec::new();
        for element in self.iter() {
            let inner = if let Data::List(inner) = &element.data { Some(inner) } else { None };
            budget.elements(1 + inner.map_or(0, Self::len))?;
            match inner {
                Some(inner) => flat.extend(inner.iter()),
                None => flat.push(element),
            }
        }
        Self::build(flat)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Input(nodes) | Self::Constant(nodes) => nodes.len(),
            Self::Group(records) => records.len(),
            Self::References(all) => all.count(),
            Self::External(external) => external.node().as_list().map_or(0, <[Node]>::len),
            Self::Built(items) => items.contents.len(),
        }
    }

    #[inline]
    pub fn get(&self, nth: usize) -> Option<Val<'a>> {
        match self {
            Self::Input(nodes) => nodes.get(nth).map(Val::input),
            Self::Constant(nodes) => nodes.get(nth).map(Val::constant),
            Self::Group(records) => records.get(nth).map(|record| Val::input(record)),
            Self::References(all) => {
                let origin = Some(all.target(nth)?);
                Some(Val { data: Data::Map(MapVal::Reference(*all, nth.try_into().ok()?)), origin })
            }
            Self::External(external) => (nth < self.len()).then(|| external.child(nth)),
            Self::Built(items) => items.contents.get(nth).cloned(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Val<'a>> {
        (0..).map_while(|nth| self.get(nth))
    }
}

impl<'a> MapVal<'a> {
    pub fn len(&self) -> usize {
        match self {
            Self::Input(map) | Self::Constant(map) => map.members().len(),
            Self::Reference(..) => ReferenceField::ALL.len(),
            Self::External(external) => members(external).len(),
            Self::Built(entries) => entries.contents.0.len(),
        }
    }

    /// The nth key and its value. A key of the input has its value as its origin.
    pub fn entry(&self, nth: usize) -> Option<(Val<'a>, Val<'a>)> {
        let of = |map: &'a value::Map, read: fn(&'a Node) -> Val<'a>| {
            map.members().get(nth).map(|member| (member.key.as_str().into(), read(&member.value)))
        };
        let (key, value): (Val<'a>, Val<'a>) = match self {
            Self::Input(map) => of(map, Val::input)?,
            Self::Constant(map) => of(map, Val::constant)?,
            Self::Reference(all, at) => {
                let (name, field) = *ReferenceField::ALL.get(nth)?;
                (name.into(), fact(*all, *at, field))
            }
            Self::External(external) => {
                (members(external).get(nth)?.key.to_string().into(), external.child(nth))
            }
            Self::Built(entries) => {
                entries.contents.0.get_index(nth).map(|(key, it)| (key.0.clone(), it.clone()))?
            }
        };
        Some((key.or_origin(value.origin), value))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Val<'a>, Val<'a>)> {
        (0..).map_while(|nth| self.entry(nth))
    }

    pub fn field(&self, name: &str) -> Option<Val<'a>> {
        match self {
            Self::Input(map) => map.get(name).map(Val::input),
            Self::Constant(map) => map.get(name).map(Val::constant),
            Self::Reference(all, at) => {
                let (_, field) = ReferenceField::ALL.iter().find(|(known, _)| *known == name)?;
                Some(fact(*all, *at, *field))
            }
            Self::External(external) => {
                let map = external.node().as_map()?;
                Some(external.child(map.members().element_offset(map.member(name)?)?))
            }
            Self::Built(entries) => entries.contents.0.get(&KeyRef::Text(name)).cloned(),
        }
    }

    pub fn get(&self, key: &Val<'a>, budget: &mut Budget) -> EvalResult<'a, Option<Val<'a>>> {
        budget.text(key.as_str().map_or(0, str::len))?;
        Ok(match (self, KeyRef::of(key)) {
            (_, Some(KeyRef::Text(name))) => self.field(name),
            (Self::Built(entries), Some(plain)) => entries.contents.0.get(&plain).cloned(),
            _ => None,
        })
    }
}

/// The value of one field of a reference. Its origin, which is underlined, is the reference's
/// target.
fn fact(all: &dyn References, nth: u32, field: ReferenceField) -> Val<'_> {
    let value: Val<'_> = match all.fact(nth as usize, field) {
        Fact::Null => Val::NULL,
        Fact::Flag(flag) => flag.into(),
        Fact::Count(count) => count.into(),
        Fact::Text(Cow::Borrowed(text)) => text.into(),
        Fact::Text(Cow::Owned(text)) => text.into(),
    };
    value.or_origin(all.target(nth as usize))
}

fn members(external: &ExternalNode) -> &[Member] {
    external.node().as_map().map(value::Map::members).unwrap_or_default()
}

impl<'a> MapEntries<'a> {
    pub fn add(&mut self, key: Val<'a>, value: Val<'a>, budget: &mut Budget) -> EvalResult<'a, ()> {
        if !key.type_of().intersects(type_set::KEY) {
            return Err(expected("a string, an int or a bool as a map's key", &key));
        }
        budget.elements(3)?;
        budget.text(key.as_str().map_or(0, str::len))?;
        match self.0.insert(MapKey(key.clone()), value) {
            Some(_) => Err(operand_error("the map would have a key twice", [&key])),
            None => Ok(()),
        }
    }

    pub fn build(self) -> EvalResult<'a, Val<'a>> {
        let depth = self.0.values().map(Val::depth).max().unwrap_or(0);
        Ok(Data::Map(MapVal::Built(Nested::new(self, depth)?)).into())
    }
}

/// A key as it is compared: `1`, `1u` and `1.0` are equal.
#[derive(PartialEq, Eq, Hash)]
enum KeyRef<'k> {
    Bool(bool),
    Number(i128),
    Text(&'k str),
}

impl<'k> KeyRef<'k> {
    fn of(key: &'k Val<'_>) -> Option<Self> {
        match &key.data {
            Data::Bool(flag) => Some(Self::Bool(*flag)),
            Data::Str(text) => Some(Self::Text(text)),
            other => other.as_integer().map(Self::Number),
        }
    }
}

impl Hash for MapKey<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        KeyRef::of(&self.0).inspect(|plain| plain.hash(state));
    }
}

impl PartialEq for MapKey<'_> {
    fn eq(&self, other: &Self) -> bool {
        KeyRef::of(&self.0) == KeyRef::of(&other.0)
    }
}

impl Eq for MapKey<'_> {}

impl indexmap::Equivalent<MapKey<'_>> for KeyRef<'_> {
    fn equivalent(&self, key: &MapKey<'_>) -> bool {
        KeyRef::of(&key.0).is_some_and(|plain| plain == *self)
    }
}
