//! A schema's files, and the `$ref`s between them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;

/// A schema as it is written, with the files that it refers to by their relative paths.
#[derive(Clone, Debug, Default)]
pub struct SchemaFiles {
    pub root: Json,
    pub others: Arc<BTreeMap<String, Json>>,
}

impl SchemaFiles {
    /// The file that a reference means, even if an `$id` has put a host in front of it.
    pub fn resolve(&self, reference: &str) -> Option<&Json> {
        find(&self.others, reference)
    }
}

pub fn find<'a>(files: &'a BTreeMap<String, Json>, reference: &str) -> Option<&'a Json> {
    let is_tail = |whole: &str, tail: &str| {
        whole.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('/'))
    };
    let reference = percent_encoding::percent_decode_str(reference).decode_utf8_lossy();
    let reference = reference.trim_start_matches(['.', '/']);
    let longest =
        files.iter().filter(|(name, _)| is_tail(reference, name.trim_start_matches(['.', '/'])));
    (longest.max_by_key(|(name, _)| name.len()))
        .or_else(|| files.iter().find(|(name, _)| is_tail(name, reference)))
        .map(|(_, schema)| schema)
}

/// The relative paths that the `$ref`s in `schema` name.
pub fn referenced_files(schema: &Json) -> Vec<&str> {
    let references = objects(schema).filter_map(|object| object.get("$ref")?.as_str());
    let files = references.filter_map(|reference| reference.split('#').next());
    files.filter(|file| !file.is_empty() && !file.contains(':') && !file.starts_with('/')).collect()
}

pub fn objects(json: &Json) -> impl Iterator<Item = &serde_json::Map<String, Json>> {
    let mut stack = vec![json];
    std::iter::from_fn(move || {
        loop {
            match stack.pop()? {
                Json::Array(items) => stack.extend(items),
                Json::Object(members) => {
                    stack.extend(members.values());
                    return Some(members);
                }
                _ => {}
            }
        }
    })
}
