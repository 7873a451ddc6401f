//! The keys with a `$` that an example may have.

use serde_json::Value as Json;

use crate::config::{ConfigError, Place};
use crate::policy::Kind;
use crate::suggest;

pub const DIRECTIVES: [&str; 8] =
    ["$kind", "$without", "$path", "$text", "$files", "$params", "$history", "$now"];
/// The keys with a `$` that JSON Schema has made common as fields.
const USUAL_FIELDS: [&str; 6] = ["$schema", "$id", "$ref", "$defs", "$comment", "$type"];
/// The keys under which the example of a change or a decision has records.
const HOLDERS: [&str; 5] = ["old", "new", "earlier", "versions", "record"];

/// An error for each key with a `$` that is neither a directive nor a field of one of these kinds.
pub fn unknown_keys(example: &Json, place: &Place, kinds: &[&Kind]) -> Vec<ConfigError> {
    let is_known = |key: &str| {
        let has = |kind: &&Kind| {
            kind.declares(key) || kind.spec.sample.iter().any(|sample| sample.contains_key(key))
        };
        !key.starts_with('$')
            || DIRECTIVES.contains(&key)
            || USUAL_FIELDS.contains(&key)
            || kinds.iter().any(has)
    };
    let mut errors = Vec::new();
    for (nth, element) in example.as_array().into_iter().flatten().enumerate() {
        errors.extend(unknown_keys(element, &place.at(nth), kinds));
    }
    for (key, value) in example.as_object().into_iter().flatten() {
        if HOLDERS.contains(&key.as_str()) {
            errors.extend(unknown_keys(value, &place.at(key), kinds));
        } else if !is_known(key) {
            let help = match suggest::nearest(key, DIRECTIVES) {
                Some(meant) => suggest::did_you_mean(meant),
                None => "If it is a field, put it in the kind's `sample`.".to_owned(),
            };
            errors.push(place.at(key).key().error(format!("`{key}` is not known")).help(help));
        }
    }
    errors
}
