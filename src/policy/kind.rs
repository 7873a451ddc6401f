//! One kind of record, with its schema and its `let` names.

use std::sync::OnceLock;

use super::compile::Compiler;
use super::hosts::Source;
use super::ids::Bindings;
use super::review::Review;
use super::schema_files::{self, KindSchema};
use super::spec::{ConditionalFiles, FormatSpec, KindSpec};
use crate::config::{ConfigError, Place};
use crate::diagnostic::{Severity, Verb};
use crate::expr::{Expect, Lets, Program, Type, Types};
use crate::formats::Format;
use crate::globs::{GlobPath, Globs};
use crate::schema::{Schema, SchemaError};
use crate::value::Node;

pub struct Kind {
    /// `pack/name`.
    pub id: String,
    pub spec: KindSpec,
    pub place: Place,
    pub(super) pack: usize,
    pub is_builtin: bool,
    /// Whether the kind is in use. False for a built-in kind that nothing needs under
    /// `--no-builtin`.
    pub(super) is_active: bool,
    pub files: Globs,
    /// The compiled globs of each `files_if` entry.
    pub(super) files_if: Vec<Globs>,
    /// The formats that hosts read some of its files in.
    host_formats: Vec<(Globs, Format)>,
    pub(super) bindings: Bindings,
    pub(super) written_schema: OnceLock<Option<KindSchema>>,
    schema: OnceLock<Option<Schema>>,
    shape: OnceLock<Type>,
    expressions: OnceLock<KindExpressions>,
    review: OnceLock<Option<Review>>,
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
            host_formats: Vec::new(),
            files_if: spec
                .files_if
                .iter()
                .map(|it| Globs::new(it.files.iter().map(String::as_str)))
                .collect(),
            spec,
            place,
            pack,
            is_builtin,
            is_active: true,
            bindings: Bindings::default(),
            written_schema: OnceLock::new(),
            schema: OnceLock::new(),
            shape: OnceLock::new(),
            expressions: OnceLock::new(),
            review: OnceLock::new(),
        }
    }

    /// Claims the files of one entry of a host's description.
    pub(super) fn add_source(&mut self, source: &Source) {
        let patterns: Vec<_> = source.patterns().collect();
        let globs = || Globs::new(patterns.iter().map(String::as_str));
        self.host_formats.extend(source.spec.format.map(|format| (globs(), format)));
        if source.spec.beside.is_empty() {
            return self.files.extend(patterns.iter().map(String::as_str));
        }
        self.files_if.push(globs());
        let beside = source.spec.beside.clone();
        self.spec.files_if.push(ConditionalFiles {
            files: patterns,
            beside,
            beside_containing: Vec::new(),
            below: None,
            containing: None,
        });
    }

    /// Whether the extension of `path` is one that `*` in a map of formats does not stand for.
    fn knows_extension(&self, path: &str) -> bool {
        let format = Format::of(path);
        format.is_usual() || self.spec.fallback && format != Format::Unknown
    }

    pub fn syntax(&self) -> Option<Severity> {
        self.spec.syntax.unwrap_or_default().severity()
    }

    /// The kind's name, without its pack.
    pub fn name(&self) -> &str {
        self.id.split_once('/').map_or(&self.id, |(_, name)| name)
    }

    pub fn pack_name(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    /// The format that the kind gives the file at `path`, if it gives one.
    pub fn format(&self, file: GlobPath<'_>) -> Option<Format> {
        let path = file.from_root;
        // Where hosts differ, the strictest one counts.
        let of_hosts = self.host_formats.iter().filter(|(globs, _)| globs.claims(file, false));
        if let Some(format) = of_hosts.map(|(_, format)| *format).min() {
            return Some(format);
        }
        match self.spec.format.as_ref()? {
            FormatSpec::All(format) => Some(*format),
            FormatSpec::ByExtension(formats) => {
                let extension = path.rsplit_once('.').map_or("", |(_, it)| it).to_ascii_lowercase();
                let any = || (!self.knows_extension(path)).then(|| formats.get("*"))?;
                formats.get(&extension).or_else(any).copied()
            }
        }
    }

    pub fn is_markdown(&self) -> bool {
        let conditional = self.spec.files_if.iter().flat_map(|entry| &entry.files);
        matches!(self.spec.format, Some(FormatSpec::All(Format::Markdown)))
            || self
                .files
                .included()
                .chain(conditional.map(String::as_str))
                .any(|pattern| pattern.ends_with(".md") && !pattern.starts_with('!'))
    }

    /// Validates `record` against the kind's schema.
    pub fn schema_errors(&self, record: &Node) -> Vec<SchemaError> {
        let schema = self.schema.get_or_init(|| Schema::compile(&self.kind_schema()?.files).ok());
        schema.as_ref().map(|schema| schema.schema_errors(record)).unwrap_or_default()
    }

    /// The fields that the schema declares, and their types.
    pub fn shape(&self) -> &Type {
        self.shape.get_or_init(|| match self.kind_schema() {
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

    /// Whether writing this value or key could grant something.
    pub fn grants_by(&self, name: &str) -> bool {
        let approval =
            self.spec.review.as_ref().and_then(|review| review.decisions.get(&Verb::Approve));
        self.spec.never_fix.iter().any(|value| value == name)
            || approval.is_some_and(|decision| decision.set.contains_key(name))
    }

    pub fn key(&self) -> Option<&Program> {
        self.expressions(None).key.as_ref()
    }

    pub fn review(&self) -> Option<&Review> {
        self.compiled_review(None)
    }

    /// Where a decision of its review is written.
    pub fn decision_place(&self, verb: Verb) -> Place {
        self.place.at("review").at("decisions").at(verb.name())
    }

    pub(super) fn lets(&self) -> &Lets {
        &self.expressions(None).lets
    }

    /// Compiles the whole kind now, and reports its errors.
    pub(super) fn verify(&self, params: Type, errors: &mut Vec<ConfigError>) {
        let conditional = self.spec.files_if.iter().enumerate();
        let conditional =
            conditional.map(|(nth, it)| (&it.files, self.place.at("files_if").at(nth)));
        for (patterns, place) in conditional.chain([(&self.spec.files, self.place.clone())]) {
            for (nth, pattern) in patterns.iter().enumerate() {
                errors
                    .extend(Globs::error(pattern).map(|why| place.at("files").at(nth).error(why)));
            }
        }
        for (nth, marker) in self.spec.markers.iter().enumerate() {
            errors.extend(marker.error().map(|why| self.place.at("markers").at(nth).error(why)));
        }
        if let Some(KindSchema { files, place }) = self.kind_schema() {
            let schema = Schema::compile(files).map_err(|unusable| {
                let message = format!("this schema cannot be used: {}", unusable.message);
                errors.push(place.below(&unusable.pointer).error(message));
            });
            self.schema.get_or_init(|| schema.ok());
        }
        self.expressions(Some((params.clone(), errors)));
        self.compiled_review(Some((self.types(params, false), errors)));
    }

    /// The variables of an expression on this kind's records.
    pub(super) fn types(&self, params: Type, change: bool) -> Types {
        Types::of_record(self.shape().clone(), params, change)
    }

    fn compiled_review(&self, verify: Option<(Types, &mut Vec<ConfigError>)>) -> Option<&Review> {
        let spec = self.spec.review.as_ref()?;
        let compile =
            || Review::compile(spec, &self.place.at("review"), self.lets().clone(), verify);
        self.review.get_or_init(compile).as_ref()
    }

    fn kind_schema(&self) -> Option<&KindSchema> {
        let embedded =
            || schema_files::embedded(self.spec.schema.as_ref()?, self.place.at("schema"));
        self.written_schema.get_or_init(embedded).as_ref()
    }

    fn expressions(&self, verify: Option<(Type, &mut Vec<ConfigError>)>) -> &KindExpressions {
        self.expressions.get_or_init(|| {
            // A let may be meant for change rules alone. Each use is checked against its own rule.
            let verify = verify.map(|(params, errors)| (self.types(params, true), errors));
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
