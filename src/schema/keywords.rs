//! Finds misspelt keywords. JSON Schema ignores what it does not know, so `requird` would check nothing.

use serde_json::Value as Json;

use crate::suggest;
use crate::value::Pointer;

/// Keywords whose value is a schema, or a list of them.
const APPLICATORS: [&str; 15] = [
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];
/// Keywords whose value is a map of schemas.
const SCHEMA_MAPS: [&str; 6] =
    ["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"];
const ASSERTIONS: [&str; 21] = [
    "const",
    "dependentRequired",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "maxContains",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minContains",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "pattern",
    "required",
    "type",
    "uniqueItems",
];

/// Each key that is nearly a keyword, with the keyword.
pub fn misspelt_keywords(schema: &Json) -> Vec<(Pointer, &'static str)> {
    let keywords = || APPLICATORS.into_iter().chain(SCHEMA_MAPS).chain(ASSERTIONS);
    let (mut found, mut stack) = (Vec::new(), vec![(Pointer::default(), schema)]);
    while let Some((at, schema)) = stack.pop() {
        for (nth, inner) in schema.as_array().into_iter().flatten().enumerate() {
            stack.push((at.join(nth), inner));
        }
        for (key, value) in schema.as_object().into_iter().flatten() {
            if APPLICATORS.contains(&key.as_str()) {
                stack.push((at.join(key), value));
            } else if SCHEMA_MAPS.contains(&key.as_str()) {
                for (name, inner) in value.as_object().into_iter().flatten() {
                    stack.push((at.join(key).join(name), inner));
                }
            } else if !ASSERTIONS.contains(&key.as_str()) {
                found.extend(suggest::misspelt(key, keywords()).map(|meant| (at.join(key), meant)));
            }
        }
    }
    found
}
