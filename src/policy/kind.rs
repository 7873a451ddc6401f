//! One kind of record, with its schema and its `let` names.

use std::sync::OnceLock;

use super::Bindings;
use super::compile::Compiler;
use super::schema_files::{self, KindSchema};
use super::spec::KindSpec;
use crate::diagnostic::Severity;
use crate::expr::{Expect, Lets, Program, Type, Types};
use crate::globs::Globs;
use crate::owner_file::{ConfigError, Place};
use crate::schema::{Schema, SchemaError};
use crate::value::Node;

pub struct Kind {
    /// `pack/name`.
    pub id: String,
    pub spec: KindSpec,
    pub(super) place: Place,
    pub(super) pack: usize,
    pub(super) is_builtin: bool,
    /// False for a built-in kind that nothing needs under `--no-builtin`.
    pub(super) is_active: bool,
    pub(super) files: Globs,
    pub(super) bindings: Bindings,
    pub(super) written_schema: OnceLock<Option<KindSchema>>,
    schema: OnceLock<Option<Schema>>,
    shape: OnceLock<Type>,
    vocabulary: OnceLock<KindExpressions>,
}

struct KindExpressions {
    lets: Lets,
    key: Option<Program>,
}

impl Kind {
    pub(super) fn new(
        id: String,
        spec: KindSpec,
        place: Place,
        pack: usize,
        is_builtin: bool,
    ) -> Self {
        Self {
            id,
            files: Globs::new(spec.files.iter().map(String::as_str)),
            spec,
            place,
            pack,
            is_builtin,
            is_active: true,
            bindings: Bindings::default(),
            written_schema: OnceLock::new(),
            schema: OnceLock::new(),
            shape: OnceLock::new(),
            vocabulary: OnceLock::new(),
        }
    }

    pub fn syntax(&self) -> Severity {
        self.spec.syntax.unwrap_or(Severity::Error)
    }

    /// Without its pack.
    pub fn name(&self) -> &str {
        self.id.split_once('/').map_or(&self.id, |(_, name)| name)
    }

    pub fn is_markdown(&self) -> bool {
        self.spec.files.iter().any(|pattern| pattern.ends_with(".md") && !pattern.starts_with('!'))
    }

    /// How `record` breaks the kind's schema.
    pub fn faults(&self, record: &Node) -> Vec<SchemaError> {
        let schema = self.schema.get_or_init(|| Schema::compile(&self.gathered()?.files).ok());
        schema.as_ref().map(|schema| schema.faults(record)).unwrap_or_default()
    }

    /// The fields that the schema declares, and their types.
    pub fn shape(&self) -> &Type {
        self.shape.get_or_init(|| match self.gathered() {
            Some(KindSchema { files, .. }) => {
                Type::of_schema(&files.root, &|name| files.resolve(name).cloned())
            }
            None => Type::unknown(),
        })
    }

    /// Whether the schema declares a field of this name, at any depth.
    pub fn declares(&self, name: &str) -> bool {
        fn has(shape: &Type, name: &str) -> bool {
            let mut inner = shape
                .field_names()
                .filter_map(|field| shape.field(field))
                .chain(shape.list_element());
            shape.field(name).is_some() || inner.any(|inner| has(inner, name))
        }
        has(self.shape(), name)
    }

    pub fn key(&self) -> Option<&Program> {
        self.vocabulary(None).key.as_ref()
    }

    pub(super) fn lets(&self) -> &Lets {
        &self.vocabulary(None).lets
    }

    /// Compiles all of the kind now, and reports what is wrong with it.
    pub(super) fn verify(&self, params: Type, mistakes: &mut Vec<ConfigError>) {
        for (nth, pattern) in self.spec.files.iter().enumerate() {
            mistakes.extend(
                Globs::mistake(pattern).map(|why| self.place.at("files").at(nth).mistake(why)),
            );
        }
        for (nth, marker) in self.spec.markers.iter().enumerate() {
            mistakes
                .extend(marker.mistake().map(|why| self.place.at("markers").at(nth).mistake(why)));
        }
        if let Some(KindSchema { files, place }) = self.gathered() {
            let schema = Schema::compile(files).map_err(|unusable| {
                let message = format!("this schema cannot be used: {}", unusable.message);
                mistakes.push(place.below(&unusable.pointer).mistake(message));
            });
            self.schema.get_or_init(|| schema.ok());
        }
        self.vocabulary(Some((params, mistakes)));
    }

    fn gathered(&self) -> Option<&KindSchema> {
        let embedded =
            || schema_files::embedded(self.spec.schema.as_ref()?, self.place.at("schema"));
        self.written_schema.get_or_init(embedded).as_ref()
    }

    fn vocabulary(&self, verify: Option<(Type, &mut Vec<ConfigError>)>) -> &KindExpressions {
        self.vocabulary.get_or_init(|| {
            // A name may be meant for change rules alone. Each use is checked against its own rule.
            let types = |params| Types {
                record: self.shape().clone(),
                params,
                item: None,
                group: false,
                change: true,
                found: false,
            };
            let verify = verify.map(|(params, mistakes)| (types(params), mistakes));
            let mut compiler = Compiler::new(&self.place, Lets::default(), verify);
            for (name, text) in &self.spec.lets {
                compiler.define(name, text);
            }
            let key =
                self.spec.key.as_ref().and_then(|key| compiler.program(&["key"], key, Expect::Any));
            KindExpressions { lets: compiler.into_lets(), key }
        })
    }
}
