//! Field types that policies and the configuration share.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::file::Place;

/// The JSON Schema of a configuration or policy file, for editors and for finding all errors at
/// once.
pub fn json_schema<T: JsonSchema>() -> serde_json::Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<T>().to_value()
}

/// The version of a file's format. There is just one so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Version;

impl Version {
    pub const NUMBER: u8 = 1;
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u8::deserialize(deserializer)? {
            Self::NUMBER => Ok(Self),
            _ => Err(de::Error::custom("unknown version")),
        }
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(Self::NUMBER)
    }
}

impl JsonSchema for Version {
    fn schema_name() -> Cow<'static, str> {
        "Version".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"const": Self::NUMBER})
    }
}

/// One value, or a list of them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, bound = "T: Deserialize<'de>")]
#[schemars(inline, bound = "T: JsonSchema")]
pub enum OneOrMany<T> {
    One(T),
    Many(
        #[serde(deserialize_with = "not_empty")]
        #[schemars(with = "Vec<T>", length(min = 1))]
        Vec<T>,
    ),
}

fn not_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let list = Vec::deserialize(deserializer)?;
    if list.is_empty() { Err(de::Error::custom("the list is empty")) } else { Ok(list) }
}

impl<T> OneOrMany<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }

    /// The place of the `nth` value, given that of the whole.
    pub fn place_of(&self, nth: usize, whole: Place) -> Place {
        match self {
            Self::One(_) => whole,
            Self::Many(_) => whole.at(nth),
        }
    }
}
