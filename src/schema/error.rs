//! A way in which a record breaks its schema.

use jsonschema::JsonTypeSet;
use serde_json::Value as Json;

use crate::value::Pointer;

#[derive(Debug)]
pub struct SchemaError {
    /// The value at fault; for an unknown key, that key's value.
    pub pointer: Pointer,
    pub kind: SchemaErrorKind,
}

#[derive(Debug)]
pub enum SchemaErrorKind {
    Missing(Vec<String>),
    UnknownKey {
        meant: Option<String>,
    },
    NotAmong {
        options: Vec<Json>,
        meant: Option<String>,
    },
    WrongType {
        wanted: JsonTypeSet,
        found: &'static str,
    },
    /// Any other requirement, as the rest of a sentence: "must not be empty".
    Other(String),
}
