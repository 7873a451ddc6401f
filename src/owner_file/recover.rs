//! Finds every mistake of form in an owner's file, and keeps the parts that have none.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{ConfigError, ConfigFile, Part, Place, Version, json_schema};
use crate::schema::{self, Schema, SchemaError, SchemaErrorKind, SchemaFiles};
use crate::source::Span;
use crate::suggest;
use crate::value::{Map, Node, Pointer, Value};

pub fn parse<T: DeserializeOwned + JsonSchema>(
    file: &Arc<ConfigFile>,
    mistakes: &mut Vec<ConfigError>,
) -> Option<T> {
    let empty = Node::from(Value::Map(Map::default()));
    let is_empty =
        file.document().tree.problems.is_empty() && file.document().entries().next().is_none();
    let root = if is_empty { &empty } else { only_value(file, mistakes)? };
    if matches!(root.get("version").map(|version| &version.value), Some(&Value::Int(n)) if n > Version::NUMBER.into())
    {
        let message = "this file is in a newer format than this candlint reads";
        let help =
            format!("Upgrade candlint, or write the file as `version: {}`.", Version::NUMBER);
        mistakes.push(file.place().at("version").mistake(message).help(help));
        return None;
    }
    let form = SchemaFiles { root: json_schema::<T>(), ..SchemaFiles::default() };
    let mut faults = Schema::compile(&form).map(|schema| schema.faults(root)).unwrap_or_default();
    let known = |at: &Pointer| keys_at(&form.root, at);
    schema::name_misspellings(&mut faults, known);
    let mut json = root.to_json();
    for fault in &faults {
        mistakes.push(mistake(file, root, fault, known));
        prune(&mut json, fault);
    }
    serde_json::from_value(json)
        .inspect_err(|error| {
            mistakes.extend(faults.is_empty().then(|| file.place().mistake(error.to_string())))
        })
        .ok()
}

pub fn only_value<'a>(
    file: &'a Arc<ConfigFile>,
    mistakes: &mut Vec<ConfigError>,
) -> Option<&'a Node> {
    let tree = &file.document().tree;
    let exactly = |span: Span| Place { part: Part::Exactly(span), ..file.place() };
    let problems = tree.problems.iter();
    mistakes.extend(problems.map(|problem| {
        exactly(problem.span).mistake(&problem.message).help(problem.help.to_owned())
    }));
    mistakes.extend(tree.duplicates.iter().map(|duplicate| {
        let message = format!("`{}` is given twice", duplicate.earlier.key);
        exactly(duplicate.later_key).mistake(message).first_at(exactly(duplicate.earlier.key_span))
    }));
    mistakes.extend(tree.unknown_tags.iter().map(|&tag| {
        let mistake = exactly(tag)
            .mistake("YAML reads this `!` as a tag, and drops it with the word after it");
        mistake.help("Put the whole value in quotes.".to_owned())
    }));
    let mut values = tree.values.iter().filter(|value| !value.is_null());
    match (values.next(), values.next()) {
        _ if !tree.problems.is_empty() || !tree.unknown_tags.is_empty() => None,
        (Some(only), None) => Some(only),
        (_, second) => {
            let place = exactly(second.map(|second| second.span).unwrap_or_default());
            mistakes.push(place.mistake("this file must hold exactly one document"));
            None
        }
    }
}

fn mistake<'a>(
    file: &Arc<ConfigFile>,
    root: &Node,
    fault: &SchemaError,
    known: impl Fn(&Pointer) -> Vec<&'a str>,
) -> ConfigError {
    let place = file.place().below(&fault.pointer);
    match (&fault.flaw, fault.pointer.split_last()) {
        (SchemaErrorKind::UnknownKey { .. }, Some((key, parent))) => place
            .key()
            .mistake(format!("`{key}` is not a known key"))
            .help(suggest::advice(key, known(&parent))),
        _ => place.mistake(fault.message("this file")).help(fault.help(fault.pointer.follow(root))),
    }
}

/// The keys that the generated schema declares for the map at `pointer`.
fn keys_at<'a>(root: &'a Json, pointer: &Pointer) -> Vec<&'a str> {
    let mut schema = resolved(root, root);
    for step in pointer.steps() {
        let declared = schema.get("properties").and_then(|properties| properties.get(step));
        let next =
            declared.or_else(|| schema.get("items")).or_else(|| schema.get("additionalProperties"));
        schema = resolved(root, next.unwrap_or(&Json::Null));
    }
    schema
        .get("properties")
        .and_then(Json::as_object)
        .into_iter()
        .flat_map(|keys| keys.keys())
        .map(String::as_str)
        .collect()
}

/// Looks through the `$ref`, and the wrappers that a description or an `Option` put round it.
fn resolved<'a>(root: &'a Json, schema: &'a Json) -> &'a Json {
    let referenced = || root.pointer(schema.get("$ref")?.as_str()?.strip_prefix('#')?);
    let wrapped = || schema.get("allOf").or_else(|| schema.get("anyOf"))?.get(0);
    referenced().or_else(wrapped).map_or(schema, |inner| resolved(root, inner))
}

/// Renames a misspelt key, and takes out anything else that is at fault. An entry of a top-level
/// list becomes null, so that the entries after it keep their places.
fn prune(json: &mut Json, fault: &SchemaError) {
    let steps = fault.pointer.steps();
    let is_unknown_key = matches!(fault.flaw, SchemaErrorKind::UnknownKey { .. });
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
                (members.shift_remove(step), &fault.flaw)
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
