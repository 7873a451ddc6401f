//! Lists and maps: one view of the input's, the policy's and those that an expression builds.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use indexmap::IndexMap;

use super::error::{Budget, Outcome, expected, fault};
use super::val::{Data, Neighbour, Nested, Val};
use crate::expr::{RecordVersion, type_set};
use crate::value::{self, Member, Node};

#[derive(Clone)]
pub enum List<'a> {
    Input(&'a [Node]),
    Given(&'a [Node]),
    Group(&'a [&'a Node]),
    Versions(&'a [RecordVersion<'a>]),
    Neighbour(Rc<Neighbour>),
    Built(Rc<Nested<Vec<Val<'a>>>>),
}

#[derive(Clone)]
pub enum Map<'a> {
    Input(&'a value::Map),
    Given(&'a value::Map),
    RecordVersion(&'a RecordVersion<'a>),
    Neighbour(Rc<Neighbour>),
    Built(Rc<Nested<Entries<'a>>>),
}

impl<'a> List<'a> {
    pub fn build(items: Vec<Val<'a>>) -> Outcome<'a, Val<'a>> {
        let depth = items.iter().map(Val::depth).max().unwrap_or(0);
        Ok(Data::List(Self::Built(Nested::new(items, depth)?)).into())
    }

    /// Puts the elements of each inner list in its place.
    pub fn flatten(&self, budget: &mut Budget) -> Outcome<'a, Val<'a>> {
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
            Self::Input(nodes) | Self::Given(nodes) => nodes.len(),
            Self::Group(records) => records.len(),
            Self::Versions(versions) => versions.len(),
            Self::Neighbour(place) => place.node().as_list().map_or(0, <[Node]>::len),
            Self::Built(items) => items.contents.len(),
        }
    }

    #[inline]
    pub fn get(&self, nth: usize) -> Option<Val<'a>> {
        match self {
            Self::Input(nodes) => nodes.get(nth).map(Val::input),
            Self::Given(nodes) => nodes.get(nth).map(Val::given),
            Self::Group(records) => records.get(nth).map(|record| Val::input(record)),
            Self::Versions(all) => {
                all.get(nth).map(|one| Data::Map(Map::RecordVersion(one)).into())
            }
            Self::Neighbour(place) => (nth < self.len()).then(|| place.child(nth)),
            Self::Built(items) => items.contents.get(nth).cloned(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Val<'a>> {
        (0..).map_while(|nth| self.get(nth))
    }
}

impl<'a> Map<'a> {
    const VERSION_KEYS: [&'static str; 2] = ["record", "signer"];

    pub fn len(&self) -> usize {
        match self {
            Self::Input(map) | Self::Given(map) => map.members().len(),
            Self::RecordVersion(_) => Self::VERSION_KEYS.len(),
            Self::Neighbour(place) => members(place).len(),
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
            Self::Given(map) => of(map, Val::given)?,
            Self::RecordVersion(_) => {
                let key = *Self::VERSION_KEYS.get(nth)?;
                (key.into(), self.field(key)?)
            }
            Self::Neighbour(place) => {
                (members(place).get(nth)?.key.to_string().into(), place.child(nth))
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
            Self::Given(map) => map.get(name).map(Val::given),
            Self::RecordVersion(version) => match name {
                "record" => Some(Val::input(version.record)),
                "signer" => Some(version.signer.map_or(Val::NULL, Val::from)),
                _ => None,
            },
            Self::Neighbour(place) => {
                let map = place.node().as_map()?;
                Some(place.child(map.members().element_offset(map.member(name)?)?))
            }
            Self::Built(entries) => entries.contents.0.get(&Plain::Text(name)).cloned(),
        }
    }

    pub fn get(&self, key: &Val<'a>, budget: &mut Budget) -> Outcome<'a, Option<Val<'a>>> {
        budget.text(key.as_str().map_or(0, str::len))?;
        Ok(match (self, Plain::of(key)) {
            (_, Some(Plain::Text(name))) => self.field(name),
            (Self::Built(entries), Some(plain)) => entries.contents.0.get(&plain).cloned(),
            _ => None,
        })
    }
}

fn members(place: &Neighbour) -> &[Member] {
    place.node().as_map().map(value::Map::members).unwrap_or_default()
}

/// The contents of a map that an expression builds.
#[derive(Default)]
pub struct Entries<'a>(IndexMap<Key<'a>, Val<'a>>);

impl<'a> Entries<'a> {
    pub fn add(&mut self, key: Val<'a>, value: Val<'a>, budget: &mut Budget) -> Outcome<'a, ()> {
        if !key.sort().meets(type_set::KEY) {
            return Err(expected("a string, an int or a bool as a map's key", &key));
        }
        budget.elements(3)?;
        budget.text(key.as_str().map_or(0, str::len))?;
        match self.0.insert(Key(key.clone()), value) {
            Some(_) => Err(fault("the map would have a key twice", [&key])),
            None => Ok(()),
        }
    }

    pub fn build(self) -> Outcome<'a, Val<'a>> {
        let depth = self.0.values().map(Val::depth).max().unwrap_or(0);
        Ok(Data::Map(Map::Built(Nested::new(self, depth)?)).into())
    }
}

struct Key<'a>(Val<'a>);

/// A key as it is compared: `1`, `1u` and `1.0` are one.
#[derive(PartialEq, Eq, Hash)]
enum Plain<'k> {
    Bool(bool),
    Number(i128),
    Text(&'k str),
}

impl<'k> Plain<'k> {
    fn of(key: &'k Val<'_>) -> Option<Self> {
        match &key.data {
            Data::Bool(flag) => Some(Self::Bool(*flag)),
            Data::Str(text) => Some(Self::Text(text)),
            other => other.whole().map(Self::Number),
        }
    }
}

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Plain::of(&self.0).inspect(|plain| plain.hash(state));
    }
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        Plain::of(&self.0) == Plain::of(&other.0)
    }
}

impl Eq for Key<'_> {}

impl indexmap::Equivalent<Key<'_>> for Plain<'_> {
    fn equivalent(&self, key: &Key<'_>) -> bool {
        Plain::of(&key.0).is_some_and(|plain| plain == *self)
    }
}
