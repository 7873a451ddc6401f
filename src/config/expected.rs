//! What the generated schema of a configuration or policy file expects at one place.

use serde_json::Value as Json;

use crate::value::Pointer;

/// The alternatives that a value may fit.
pub struct Expected<'a>(Vec<&'a Json>);

impl<'a> Expected<'a> {
    pub fn at(root: &'a Json, pointer: &Pointer) -> Self {
        let inner = |schema: &'a Json, step: &str| {
            let declared = schema["properties"].get(step);
            declared.or_else(|| schema.get("items")).or_else(|| schema.get("additionalProperties"))
        };
        Self(pointer.steps().iter().fold(alternatives(root, root), |outer, step| {
            let schemas = outer.into_iter().filter_map(|schema| inner(schema, step));
            schemas.flat_map(|schema| alternatives(root, schema)).collect()
        }))
    }

    /// The declared keys, each with its description.
    pub fn keys(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let properties = self.0.iter().filter_map(|schema| schema["properties"].as_object());
        properties.flatten().map(|(key, schema)| (key.as_str(), description(schema)))
    }

    /// The values of an enum or a flag, each with its description.
    pub fn values(&self) -> impl Iterator<Item = (String, &'a str)> {
        const FLAGS: &[Json] = &[Json::Bool(true), Json::Bool(false)];
        self.0.iter().flat_map(|&schema| {
            let flags = FLAGS.iter().filter(move |_| schema["type"] == "boolean");
            let listed = schema["enum"].as_array().into_iter().flatten();
            let values = listed.chain(schema.get("const")).chain(flags).filter(|it| !it.is_null());
            let text = |value: &Json| value.as_str().map_or(value.to_string(), str::to_owned);
            values.map(move |value| (text(value), description(schema)))
        })
    }

    /// Whether the value is CEL, which is the one sort of text that may be a flag or a number too.
    pub fn is_expression(&self) -> bool {
        let types = self.0.iter().filter_map(|schema| schema["type"].as_array());
        types.into_iter().any(|types| types.starts_with(&["string".into(), "boolean".into()]))
    }
}

fn description(schema: &Json) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

/// Looks through a `$ref`, an enum, and the wrappers of a description or an `Option`.
fn alternatives<'a>(root: &'a Json, schema: &'a Json) -> Vec<&'a Json> {
    let referenced = schema["$ref"].as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
    let wrapped = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array());
    let inner = referenced.into_iter().chain(wrapped.flatten());
    [schema].into_iter().chain(inner.flat_map(|inner| alternatives(root, inner))).collect()
}
