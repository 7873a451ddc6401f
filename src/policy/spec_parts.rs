//! The parts of a policy file that rules and decisions share.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value as Json;

/// Records, lists of records for a set rule, or `{old, new}` for a change rule.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Examples {
    /// Cases on which the rule must stay quiet.
    #[serde(default)]
    pub pass: Vec<Json>,
    /// Cases on which the rule must fire.
    #[serde(default)]
    pub fail: Vec<Json>,
}

/// CEL text. YAML reads a bare `true` or `0` as something else, and both are expressions too.
#[derive(Clone, Debug)]
pub struct Expression(pub String);

impl<'de> Deserialize<'de> for Expression {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Json::deserialize(deserializer)? {
            Json::String(text) => Ok(Self(text)),
            literal @ (Json::Bool(_) | Json::Number(_)) => Ok(Self(literal.to_string())),
            _ => Err(de::Error::custom("an expression must be text")),
        }
    }
}

impl JsonSchema for Expression {
    fn schema_name() -> Cow<'static, str> {
        "Expression".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"type": ["string", "boolean", "number"]})
    }
}
