//! Values at run time. They borrow from the input, and remember which node they came from.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::expr::host::References;
use crate::expr::time::Timestamp;
use crate::expr::type_set::{self, TypeSet};
use crate::expr::url::Url;
use crate::value::{self, Node, Value};

#[derive(Clone)]
pub struct Val<'a> {
    pub data: Data<'a>,
    /// The input node that this value is, or was computed from.
    pub origin: Option<&'a Node>,
}

#[derive(Clone)]
pub enum Data<'a> {
    Null,
    Bool(bool),
    Int(i64),
    UInt(u64),
    Double(f64),
    Str(Str<'a>),
    Bytes(Rc<Vec<u8>>),
    List(ListVal<'a>),
    Map(MapVal<'a>),
    Timestamp(Timestamp),
    /// In nanoseconds.
    Duration(i64),
    Type(TypeSet),
    Url(Rc<Url>),
    Optional(OptionalVal<'a>),
}

#[derive(Clone)]
pub enum Str<'a> {
    Borrowed(&'a str),
    Built(Rc<String>),
    External(Rc<ExternalNode>),
}

/// A list, by where its elements are stored.
#[derive(Clone)]
pub enum ListVal<'a> {
    Input(&'a [Node]),
    Constant(&'a [Node]),
    Group(&'a [&'a Node]),
    References(&'a dyn References),
    External(Rc<ExternalNode>),
    Built(Rc<Nested<Vec<Val<'a>>>>),
}

/// A map, by where its entries are stored.
#[derive(Clone)]
pub enum MapVal<'a> {
    Input(&'a value::Map),
    Constant(&'a value::Map),
    /// The reference at this position.
    Reference(&'a dyn References, u32),
    External(Rc<ExternalNode>),
    Built(Rc<Nested<MapEntries<'a>>>),
}

/// The contents of a map that an expression builds.
#[derive(Default)]
pub struct MapEntries<'a>(pub IndexMap<MapKey<'a>, Val<'a>>);

/// A key of a built map. It hashes and compares by value.
pub struct MapKey<'a>(pub Val<'a>);

#[derive(Clone)]
pub enum OptionalVal<'a> {
    Absent,
    /// An input node, so that `self.?field` does not allocate.
    Input(&'a Node),
    Built(Rc<Nested<Val<'a>>>),
}

/// The contents of a built list, map or optional, and how deeply built values nest in it.
pub struct Nested<T> {
    pub contents: T,
    pub depth: u8,
}

/// A node of another file. The host gives an `Arc` and not a borrow, so this keeps the root and the
/// child indices that lead to the node.
pub struct ExternalNode {
    root: Arc<Node>,
    path: Vec<usize>,
}

impl<'a> From<Data<'a>> for Val<'a> {
    fn from(data: Data<'a>) -> Self {
        Self { data, origin: None }
    }
}

impl From<bool> for Val<'_> {
    fn from(flag: bool) -> Self {
        Data::Bool(flag).into()
    }
}

impl From<usize> for Val<'_> {
    fn from(count: usize) -> Self {
        Data::Int(i64::try_from(count).unwrap_or(i64::MAX)).into()
    }
}

impl<'a> From<&'a str> for Val<'a> {
    fn from(text: &'a str) -> Self {
        Data::Str(Str::Borrowed(text)).into()
    }
}

impl From<String> for Val<'_> {
    fn from(text: String) -> Self {
        Data::Str(Str::Built(Rc::new(text))).into()
    }
}

impl<'a> Val<'a> {
    pub const NULL: Self = Self { data: Data::Null, origin: None };
    pub const ABSENT: Self = Self { data: Data::Optional(OptionalVal::Absent), origin: None };

    /// A node of a checked file, which can be blamed.
    #[inline]
    pub fn input(node: &'a Node) -> Self {
        let data = match &node.value {
            Value::String(text) => Data::Str(Str::Borrowed(text)),
            Value::List(items) => Data::List(ListVal::Input(items)),
            Value::Map(map) => Data::Map(MapVal::Input(map)),
            other => Data::scalar(other),
        };
        Self { data, origin: Some(node) }
    }

    /// A node of the policy: a literal or a parameter.
    #[inline]
    pub fn constant(node: &'a Node) -> Self {
        Self::from(match &node.value {
            Value::String(text) => Data::Str(Str::Borrowed(text)),
            Value::List(items) => Data::List(ListVal::Constant(items)),
            Value::Map(map) => Data::Map(MapVal::Constant(map)),
            other => Data::scalar(other),
        })
    }

    /// Sets the origin if there is none.
    #[must_use]
    pub fn or_origin(mut self, origin: Option<&'a Node>) -> Self {
        self.origin = self.origin.or(origin);
        self
    }

    /// Unwraps an optional. Any other value is returned as it is.
    pub fn present(self) -> Option<Self> {
        match &self.data {
            Data::Optional(optional) => optional.get(),
            _ => Some(self),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::Str(text) => Some(text),
            _ => None,
        }
    }

    pub fn depth(&self) -> u8 {
        match &self.data {
            Data::List(ListVal::Built(nested)) => nested.depth,
            Data::Map(MapVal::Built(nested)) => nested.depth,
            Data::Optional(OptionalVal::Built(nested)) => nested.depth,
            _ => 0,
        }
    }

    pub fn type_of(&self) -> TypeSet {
        match self.data {
            Data::Null => type_set::NULL,
            Data::Bool(_) => type_set::BOOL,
            Data::Int(_) => type_set::INT,
            Data::UInt(_) => type_set::UINT,
            Data::Double(_) => type_set::DOUBLE,
            Data::Str(_) => type_set::STRING,
            Data::Bytes(_) => type_set::BYTES,
            Data::List(_) => type_set::LIST,
            Data::Map(_) => type_set::MAP,
            Data::Timestamp(_) => type_set::TIMESTAMP,
            Data::Duration(_) => type_set::DURATION,
            Data::Type(_) => type_set::TYPE,
            Data::Url(_) => type_set::URL,
            Data::Optional(_) => type_set::OPTIONAL,
        }
    }
}

impl Data<'_> {
    #[inline]
    fn scalar(value: &Value) -> Self {
        match *value {
            Value::Bool(flag) => Self::Bool(flag),
            Value::Int(number) => Self::Int(number),
            Value::UInt(number) => Self::UInt(number),
            Value::Float(number) => Self::Double(number),
            _ => Self::Null,
        }
    }

    /// The value of a number that has no fraction.
    pub fn as_integer(&self) -> Option<i128> {
        match *self {
            Self::Int(number) => Some(number.into()),
            Self::UInt(number) => Some(number.into()),
            Self::Double(number) if number.fract() == 0.0 => Some(number as i128),
            _ => None,
        }
    }

    pub fn as_double(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::UInt(number) => Some(number as f64),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }
}

impl Deref for Str<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Built(text) => text,
            Self::External(external) => external.node().as_str().unwrap_or_default(),
        }
    }
}

impl<'a> OptionalVal<'a> {
    #[inline]
    pub fn get(&self) -> Option<Val<'a>> {
        match self {
            Self::Absent => None,
            Self::Input(node) => Some(Val::input(node)),
            Self::Built(nested) => Some(nested.contents.clone()),
        }
    }
}

impl ExternalNode {
    pub fn root<'a>(root: Arc<Node>) -> Val<'a> {
        Self { root, path: Vec::new() }.into_val()
    }

    /// The nth element, or the value of the nth member.
    pub fn child<'a>(&self, nth: usize) -> Val<'a> {
        Self { root: self.root.clone(), path: [&self.path[..], &[nth]].concat() }.into_val()
    }

    pub fn node(&self) -> &Node {
        self.path.iter().fold(&self.root, |node, &nth| match &node.value {
            Value::List(items) => &items[nth],
            Value::Map(map) => &map.members()[nth].value,
            _ => node,
        })
    }

    fn into_val<'a>(self) -> Val<'a> {
        Val::from(match &self.node().value {
            Value::String(_) => Data::Str(Str::External(Rc::new(self))),
            Value::List(_) => Data::List(ListVal::External(Rc::new(self))),
            Value::Map(_) => Data::Map(MapVal::External(Rc::new(self))),
            other => Data::scalar(other),
        })
    }
}
