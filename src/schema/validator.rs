//! Compiles a schema, and validates records against it.

use std::collections::BTreeMap;
use std::sync::Arc;

use jsonschema::{Draft, PatternOptions, Retrieve, Uri, Validator};
use serde_json::Value as Json;

use super::adapter::{NodeRef, TreeJson};
use super::collect::collect;
use super::error::SchemaError;
use super::files::{SchemaFiles, find, objects};
use crate::value::{Node, Pointer};

/// Keywords that draft 7 would ignore in silence. One of them marks a schema as draft 2020-12.
const NEWER_KEYWORDS: [&str; 9] = [
    "$defs",
    "$anchor",
    "dependentRequired",
    "dependentSchemas",
    "maxContains",
    "minContains",
    "prefixItems",
    "unevaluatedItems",
    "unevaluatedProperties",
];

pub struct Schema(Validator<TreeJson>);

/// Why a schema cannot be used, and where in it.
#[derive(Debug)]
pub struct InvalidSchema {
    pub pointer: Pointer,
    pub message: String,
}

impl Schema {
    pub fn compile(files: &SchemaFiles) -> Result<Self, InvalidSchema> {
        let mut options = jsonschema::options_for::<TreeJson>()
            .with_retriever(LocalRetriever(Arc::clone(&files.others)))
            .with_pattern_options(PatternOptions::regex())
            .should_validate_formats(true)
            .with_format("uuid", is_uuid);
        if files.root.get("$schema").is_none() {
            let mut all = [&files.root].into_iter().chain(files.others.values()).flat_map(objects);
            let is_newer = all
                .any(|object| NEWER_KEYWORDS.iter().any(|keyword| object.contains_key(*keyword)));
            options = options.with_draft(if is_newer { Draft::Draft202012 } else { Draft::Draft7 });
        }
        options.build(&files.root).map(Self).map_err(|error| InvalidSchema {
            pointer: Pointer::parse(error.instance_path().as_str()),
            message: error.to_string(),
        })
    }

    /// Validates `record`, and returns one error for each thing that is wrong.
    pub fn schema_errors(&self, record: &Node) -> Vec<SchemaError> {
        if self.0.is_valid(NodeRef(record)) {
            return Vec::new();
        }
        collect(record, self.0.iter_errors(NodeRef(record)))
    }
}

/// Resolves a `$ref` from the given files, and never from the network.
struct LocalRetriever(Arc<BTreeMap<String, Json>>);

impl Retrieve for LocalRetriever {
    fn retrieve(
        &self,
        uri: &Uri<String>,
    ) -> Result<Json, Box<dyn std::error::Error + Send + Sync>> {
        let found = find(&self.0, uri.path().as_str()).cloned();
        found.ok_or_else(|| {
            "there is no such file beside the schema, and candlint fetches nothing".into()
        })
    }
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn messages(schema: Json, record: &Json) -> Vec<String> {
        let schema =
            Schema::compile(&SchemaFiles { root: schema, ..SchemaFiles::default() }).unwrap();
        schema
            .schema_errors(&record.into())
            .iter()
            .map(|error| error.message("the record"))
            .collect()
    }

    #[test]
    fn missing_fields_make_one_fault() {
        let found = messages(json!({"required": ["a", "b", "c"]}), &json!({"b": 1}));
        assert_eq!(found, ["the record lacks the required fields `a` and `c`"]);
    }

    #[test]
    fn one_wrong_value_is_one_fault() {
        let schema = json!({"properties": {"s": {"type": "string", "enum": ["x", "y"]}}});
        assert_eq!(messages(schema, &json!({"s": 1})), ["`s` must be `x` or `y`"]);
    }

    #[test]
    fn alternatives_are_told_as_one() {
        let schema = json!({"items": {"anyOf": [{"type": "string"}, {"type": "object", "required": ["id"]}]}});
        let expected = [
            "`[0]` must be a map or a string, not a number",
            "`[1]` lacks the required field `id`",
        ];
        assert_eq!(messages(schema, &json!([1, {}])), expected);
    }

    #[test]
    fn a_newer_keyword_is_never_ignored() {
        let schema = json!({"dependentRequired": {"a": ["b"]}});
        assert_eq!(messages(schema, &json!({"a": 1})).len(), 1);
    }

    #[test]
    fn uuids_are_asserted_in_draft_7() {
        assert_eq!(
            messages(json!({"format": "uuid"}), &json!("42")),
            ["the record must be a UUID"]
        );
    }
}
