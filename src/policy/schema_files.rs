//! Gathers a kind's schema and the files that it refers to.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;

use super::builtin;
use crate::config::{ConfigError, ConfigFile, Place};
use crate::paths;
use crate::schema::{self, SchemaFiles};
use crate::suggest;

pub type ReadFile<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// A schema, and where it is written.
pub struct KindSchema {
    pub files: SchemaFiles,
    pub place: Place,
}

/// Loads the schema of a built-in kind, which is inline or one embedded file.
pub fn embedded(written: &Json, place: Place) -> Option<KindSchema> {
    let root = match written.as_str() {
        Some(name) => builtin::find(&place.file.path.with_file_name(name))?.compact()?,
        None => written.clone(),
    };
    Some(KindSchema { files: SchemaFiles { root, ..SchemaFiles::default() }, place })
}

pub struct SchemaLoader<'a> {
    pub read: ReadFile<'a>,
    pub opened: &'a mut Vec<std::path::PathBuf>,
    pub errors: &'a mut Vec<ConfigError>,
}

impl SchemaLoader<'_> {
    /// Loads a kind's schema. `written` is the value of its `schema` key, located at `place`.
    pub fn load(&mut self, written: &Json, place: Place) -> Option<KindSchema> {
        let (root, place) = match written.as_str() {
            None => (written.clone(), place),
            Some(name) => match self.open(&beside(&place.file.path, name)) {
                Ok(file) => (file.json(self.errors)?, file.place()),
                Err(error) => {
                    let help =
                        "Give a path from this policy file's folder, or write the schema here.";
                    let message = format!("cannot read the schema `{name}`: {error}");
                    self.errors.push(place.error(message).help(help.to_owned()));
                    return None;
                }
            },
        };
        self.check_keywords(&root, &place);
        let folder = place.file.path.parent().unwrap_or(Path::new(""));
        let mut others = BTreeMap::new();
        let mut waiting: Vec<_> = references(&root, &place.file.path).collect();
        while let Some(path) = waiting.pop() {
            let name = paths::relative(folder, &path);
            if others.contains_key(&name) {
                continue;
            }
            // Compiling reports a missing file, unless an `$id` in the schema matches the name.
            let Ok(file) = self.open(&path) else { continue };
            let schema = file.json(self.errors)?;
            self.check_keywords(&schema, &file.place());
            waiting.extend(references(&schema, &path));
            others.insert(name, schema);
        }
        Some(KindSchema { files: SchemaFiles { root, others: Arc::new(others) }, place })
    }

    fn check_keywords(&mut self, schema: &Json, place: &Place) {
        self.errors.extend(schema::misspelt_keywords(schema).into_iter().map(|(at, meant)| {
            place
                .below(&at)
                .key()
                .error("JSON Schema has no such keyword, and would ignore it")
                .help(suggest::did_you_mean(meant))
        }));
    }

    fn open(&mut self, path: &Path) -> io::Result<Arc<ConfigFile>> {
        let bytes = (self.read)(path)?;
        self.opened.push(path.to_owned());
        Ok(ConfigFile::new(path.to_owned(), bytes))
    }
}

fn references<'a>(
    schema: &'a Json,
    file: &'a Path,
) -> impl Iterator<Item = std::path::PathBuf> + 'a {
    let decoded = |name| percent_encoding::percent_decode_str(name).decode_utf8_lossy();
    schema::referenced_files(schema).into_iter().map(move |name| beside(file, &decoded(name)))
}

fn beside(file: &Path, name: &str) -> std::path::PathBuf {
    paths::normalize(&file.with_file_name("").join(name))
}
