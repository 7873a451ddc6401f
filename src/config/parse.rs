//! Deserializes a configuration or policy file, and reports every structural error in it.
//!
//! The values come from the same reader as records, so that YAML means the same in both.
//! `serde_yaml` deserializes them. It stops at the first error, so a JSON Schema finds the rest.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::expected::Expected;
use super::file::{ConfigError, ConfigFile};
use super::types::{Version, json_schema};
use crate::formats::{Decoded, Encoding, ProblemKind};
use crate::schema::{self, Schema, SchemaError, SchemaErrorKind, SchemaFiles};
use crate::source::Span;
use crate::suggest;
use crate::value::{Map, Node, Pointer, Value};

impl ConfigFile {
    /// The file as a `T`. If it has errors, as much of it as is valid, so that the caller can
    /// find the remaining ones in the same run.
    pub fn parse<T: DeserializeOwned + JsonSchema>(
        self: &Arc<Self>,
        errors: &mut Vec<ConfigError>,
    ) -> Option<T> {
        self.parse_valid().or_else(|| recover(self, errors))
    }

    fn parse_valid<T: DeserializeOwned + JsonSchema>(self: &Arc<Self>) -> Option<T> {
        let mut errors = Vec::new();
        let Some(root) = only_value(self, &mut errors).filter(|_| errors.is_empty()) else {
            return self.parse_loosely_indented();
        };
        let typed = |json: &Json| serde_yaml::from_value(serde_yaml::to_value(json).ok()?).ok();
        let mut json = root.to_json();
        typed(&json).or_else(|| {
            restore_padded_names::<T>(&mut json, root, self.document().text());
            typed(&json)
        })
    }

    /// Parses with `serde_yaml`, which accepts under-indented continuations of brackets and quotes.
    /// Earlier versions read these files with it, so some files rely on that.
    fn parse_loosely_indented<T: DeserializeOwned>(&self) -> Option<T> {
        let (tree, text) = (&self.document().tree, Decoded::new(self.bytes.to_vec()));
        // libyaml takes quadratic time over deep brackets.
        if tree.problems.is_empty()
            || tree.problems.iter().any(|problem| problem.kind != ProblemKind::Syntax)
            || !tree.unknown_tags.is_empty()
            || text.encoding == Encoding::Damaged
        {
            return None;
        }
        let mut value: serde_yaml::Value = serde_yaml::from_str(&text.text).ok()?;
        value.apply_merge().ok()?;
        serde_yaml::from_value(value).ok()
    }

    /// The file's single value as untyped JSON.
    pub fn json(self: &Arc<Self>, errors: &mut Vec<ConfigError>) -> Option<serde_json::Value> {
        only_value(self, errors).map(|node| node.to_json())
    }
}

/// Restores zero-padded text such as `007`, which YAML reads as a number, where the schema rejects
/// a number (in an id, for example).
fn restore_padded_names<T: JsonSchema>(json: &mut Json, root: &Node, text: &str) {
    let form = SchemaFiles { root: json_schema::<T>(), ..SchemaFiles::default() };
    let faults =
        Schema::compile(&form).map(|schema| schema.schema_errors(root)).unwrap_or_default();
    for fault in faults {
        let node = fault.pointer.follow(root);
        let written = node.span.of(text);
        let is_padded =
            written.len() > 1 && written.trim_start_matches(['+', '-']).starts_with('0');
        if let (Value::Int(_) | Value::UInt(_), true, Some(value)) =
            (&node.value, is_padded, json.pointer_mut(&fault.pointer.to_string()))
        {
            *value = written.into();
        }
    }
}

/// Reports each error of the file, and keeps the parts that have none.
fn recover<T: DeserializeOwned + JsonSchema>(
    file: &Arc<ConfigFile>,
    errors: &mut Vec<ConfigError>,
) -> Option<T> {
    let empty = Node::from(Value::Map(Map::default()));
    let is_empty =
        file.document().tree.problems.is_empty() && file.document().entries().next().is_none();
    let root = if is_empty { &empty } else { only_value(file, errors)? };
    if matches!(root.get("version").map(|version| &version.value), Some(&Value::Int(n)) if n > Version::NUMBER.into())
    {
        let message = "this file is in a newer format than this candlint reads";
        let help =
            format!("Upgrade candlint, or write the file as `version: {}`.", Version::NUMBER);
        errors.push(file.place().at("version").error(message).help(help));
        return None;
    }
    let form = SchemaFiles { root: json_schema::<T>(), ..SchemaFiles::default() };
    let mut schema_errors =
        Schema::compile(&form).map(|schema| schema.schema_errors(root)).unwrap_or_default();
    let known = |at: &Pointer| Expected::at(&form.root, at).keys().map(|(key, _)| key).collect();
    schema::name_misspellings(&mut schema_errors, known);
    let mut json = root.to_json();
    for fault in &schema_errors {
        errors.push(config_error(file, root, fault, known));
        prune(&mut json, fault);
    }
    serde_json::from_value(json)
        .inspect_err(|error| {
            errors.extend(schema_errors.is_empty().then(|| file.place().error(error.to_string())))
        })
        .ok()
}

fn only_value<'a>(file: &'a Arc<ConfigFile>, errors: &mut Vec<ConfigError>) -> Option<&'a Node> {
    let tree = &file.document().tree;
    let exactly = |span: Span| file.place().exactly(span);
    let problems = tree.problems.iter();
    errors.extend(problems.map(|problem| {
        exactly(problem.span).error(&problem.message).help(problem.help.to_owned())
    }));
    errors.extend(tree.duplicates.iter().map(|duplicate| {
        let message = format!("`{}` is given twice", duplicate.earlier.key);
        exactly(duplicate.later_key)
            .error(message)
            .beside(exactly(duplicate.earlier.key_span), "first given here")
    }));
    errors.extend(tree.unknown_tags.iter().map(|&tag| {
        let error =
            exactly(tag).error("YAML reads this `!` as a tag, and drops it with the word after it");
        error.help("Put the whole value in quotes.".to_owned())
    }));
    let mut values = tree.values.iter().filter(|value| !value.is_null());
    match (values.next(), values.next()) {
        _ if !tree.problems.is_empty() || !tree.unknown_tags.is_empty() => None,
        (Some(only), None) => Some(only),
        (_, second) => {
            let place = exactly(second.map(|second| second.span).unwrap_or_default());
            errors.push(place.error("this file must hold exactly one document"));
            None
        }
    }
}

fn config_error<'a>(
    file: &Arc<ConfigFile>,
    root: &Node,
    fault: &SchemaError,
    known: impl Fn(&Pointer) -> Vec<&'a str>,
) -> ConfigError {
    let place = file.place().below(&fault.pointer);
    match (&fault.kind, fault.pointer.split_last()) {
        (SchemaErrorKind::UnknownKey { .. }, Some((key, parent))) => place
            .key()
            .error(format!("`{key}` is not a known key"))
            .help(suggest::advice(key, known(&parent))),
        _ => place.error(fault.message("this file")).help(fault.help(fault.pointer.follow(root))),
    }
}

/// Renames a misspelt key, and removes any other invalid value. An entry of a top-level list
/// becomes null, so that later entries keep their indices.
fn prune(json: &mut Json, fault: &SchemaError) {
    let steps = fault.pointer.steps();
    let is_unknown_key = matches!(fault.kind, SchemaErrorKind::UnknownKey { .. });
    let in_list = steps.first().and_then(|top| json.get(top)).is_some_and(Json::is_array);
    let depth = if is_unknown_key {
        steps.len()
    } else if in_list {
        2
    } else {
        3
    };
    let target: Pointer = steps.iter().take(depth).collect();
    let Some((step, parent)) = target.split_last() else { return };
    match json.pointer_mut(&parent.to_string()) {
        Some(Json::Object(members)) => {
            if let (Some(value), SchemaErrorKind::UnknownKey { meant: Some(meant) }) =
                (members.shift_remove(step), &fault.kind)
            {
                members.entry(meant).or_insert(value);
            }
        }
        Some(Json::Array(items)) => {
            if let Some(item) = step.parse().ok().and_then(|nth: usize| items.get_mut(nth)) {
                *item = Json::Null;
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::ConfigSpec;

    fn parsed(text: &str) -> Option<ConfigSpec> {
        ConfigFile::new("a.yaml".into(), text.as_bytes().to_vec()).parse_valid()
    }

    #[test]
    fn deep_brackets_of_any_spelling_are_refused() {
        for opening in ["[", "[ ", "{", "{a: ", "[']', "] {
            assert!(parsed(&format!("exclude: {}", opening.repeat(2000))).is_none(), "{opening}");
        }
    }

    #[test]
    fn a_value_is_what_it_is_in_a_record_and_a_name_is_as_written() {
        let spec = parsed("params: {t: {a: 0123, b: 0b11}}\nexclude: [007]\npolicies:\n").unwrap();
        assert_eq!(
            Json::from_iter(spec.params["t"].values().cloned()),
            serde_json::json!([123, "0b11"])
        );
        assert_eq!(spec.exclude, ["007"]);
    }

    #[test]
    fn a_list_may_go_on_at_the_margin() {
        assert_eq!(parsed("exclude: [a,\nb]\nsigners: 'c\nd'\n").unwrap().exclude, ["a", "b"]);
    }
}
