//! Lets the `jsonschema` crate read our tree as it is, without a copy.

use std::borrow::Cow;
use std::{iter, slice};

use jsonschema_value::types::JsonType;
use jsonschema_value::{Array, Json, JsonNumber, LazyInstance, NodeIdentity, Object};

use crate::value::{Map, Member, Node, Value};

pub fn json_type(node: &Node) -> JsonType {
    match node.value {
        Value::Null => JsonType::Null,
        Value::Bool(_) => JsonType::Boolean,
        Value::Int(_) | Value::UInt(_) | Value::Float(_) => JsonType::Number,
        Value::String(_) => JsonType::String,
        Value::List(_) => JsonType::Array,
        Value::Map(_) => JsonType::Object,
    }
}

/// Our tree as a JSON representation for `jsonschema`.
pub struct TreeJson;

impl Json for TreeJson {
    type Node<'a> = NodeRef<'a>;
    type PreparedKey = String;
    type StringBuffer = ();

    const ACYCLIC: bool = true;
    const KEYS_PER_LOOKUP: usize = 4;

    fn prepare_key(key: &str) -> String {
        key.to_owned()
    }

    fn with_string_node<T>((): &mut (), text: &str, visit: impl FnOnce(NodeRef<'_>) -> T) -> T {
        visit(NodeRef(&Value::String(text.into()).into()))
    }
}

#[derive(Clone, Copy)]
pub struct NodeRef<'a>(pub &'a Node);

impl<'a> jsonschema_value::Node<'a, TreeJson> for NodeRef<'a> {
    type Object = &'a Map;
    type Array = Elements<'a>;
    type Number = Self;

    fn as_object(&self) -> Option<&'a Map> {
        self.0.as_map()
    }

    fn as_array(&self) -> Option<Elements<'a>> {
        self.0.as_list().map(Elements)
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.0.as_str().map(Cow::Borrowed)
    }

    fn as_number(&self) -> Option<Self> {
        (self.json_type() == JsonType::Number).then_some(*self)
    }

    fn as_boolean(&self) -> Option<bool> {
        match self.0.value {
            Value::Bool(flag) => Some(flag),
            _ => None,
        }
    }

    fn is_null(&self) -> bool {
        self.0.is_null()
    }

    fn json_type(&self) -> JsonType {
        json_type(self.0)
    }

    fn equals_value(&self, expected: &serde_json::Value) -> bool {
        match (&self.0.value, expected) {
            (Value::String(text), _) => expected.as_str() == Some(text),
            (Value::Bool(flag), _) => expected.as_bool() == Some(*flag),
            (_, serde_json::Value::Null) => self.0.is_null(),
            (_, serde_json::Value::String(_) | serde_json::Value::Bool(_)) => false,
            _ => jsonschema_value::cmp::equal(&self.0.to_json(), expected),
        }
    }

    fn to_value(&self) -> Cow<'a, serde_json::Value> {
        Cow::Owned(self.0.to_json())
    }

    /// Copies only a string's value, which errors about property names need. Other errors are
    /// described from the tree, so no record is copied.
    fn lazy_value(&self) -> LazyInstance<'a> {
        LazyInstance::Ready(Cow::Owned(self.0.as_str().into()))
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(NodeIdentity::new(std::ptr::from_ref(self.0).addr()))
    }
}

impl JsonNumber for NodeRef<'_> {
    fn as_u64(&self) -> Option<u64> {
        self.to_number().as_u64()
    }

    fn as_i64(&self) -> Option<i64> {
        self.to_number().as_i64()
    }

    fn as_f64(&self) -> Option<f64> {
        self.to_number().as_f64()
    }

    fn as_str(&self) -> Cow<'_, str> {
        Cow::Owned(self.to_number().to_string())
    }

    /// The number. Infinity and NaN, which JSON lacks, become the largest float and so fail any
    /// bound.
    fn to_number(&self) -> Cow<'_, serde_json::Number> {
        let number = match self.0.value {
            Value::Int(number) => Some(number.into()),
            Value::UInt(number) => Some(number.into()),
            Value::Float(number) if number.is_finite() => serde_json::Number::from_f64(number),
            Value::Float(number) => serde_json::Number::from_f64(f64::MAX.copysign(number)),
            _ => None,
        };
        Cow::Owned(number.unwrap_or_else(|| 0.into()))
    }
}

impl<'a> Object<'a, TreeJson> for &'a Map {
    type Node = NodeRef<'a>;
    type MemberName = &'a str;
    type MembersIter = Members<'a>;

    fn len(&self) -> usize {
        Map::members(self).len()
    }

    fn get(&self, key: &String) -> Option<NodeRef<'a>> {
        Map::get(self, key).map(NodeRef)
    }

    fn members(&self) -> Members<'a> {
        Members(Map::members(self).iter())
    }
}

pub struct Members<'a>(slice::Iter<'a, Member>);

impl<'a> Iterator for Members<'a> {
    type Item = (&'a str, NodeRef<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|member| (member.key.as_str(), NodeRef(&member.value)))
    }
}

pub struct Elements<'a>(&'a [Node]);

impl<'a> Array<'a, TreeJson> for Elements<'a> {
    type Node = NodeRef<'a>;
    type ElementsIter = iter::Map<slice::Iter<'a, Node>, fn(&'a Node) -> NodeRef<'a>>;

    fn len(&self) -> usize {
        self.0.len()
    }

    fn elements(&self) -> Self::ElementsIter {
        self.0.iter().map(NodeRef)
    }
}
