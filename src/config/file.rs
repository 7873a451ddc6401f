//! Configuration and policy files, locations in them, and errors at those locations.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::diagnostic::Fingerprint;
use crate::formats::{Document, Format};
use crate::source::{Region, Span};
use crate::suggest;
use crate::value::{Node, Pointer};

/// A policy, a schema, `candlint.yaml` or a baseline.
#[derive(Debug)]
pub struct ConfigFile {
    pub path: PathBuf,
    pub(super) bytes: Cow<'static, [u8]>,
    document: OnceLock<Document>,
}

impl ConfigFile {
    pub fn new(path: PathBuf, bytes: impl Into<Cow<'static, [u8]>>) -> Arc<Self> {
        Arc::new(Self { path, bytes: bytes.into(), document: OnceLock::new() })
    }

    /// The parsed file, with spans. Cached.
    pub fn document(&self) -> &Document {
        self.document.get_or_init(|| self.read())
    }

    /// Parses the file again, for a caller that needs an owned [`Document`].
    pub fn read(&self) -> Document {
        let is_json = Format::of_path(&self.path) == Format::Json;
        Document::read(if is_json { Format::Json } else { Format::Yaml }, self.bytes.to_vec())
    }

    /// A hash of the file's content.
    pub fn digest(&self) -> Fingerprint {
        Fingerprint::digest(&String::from_utf8_lossy(&self.bytes))
    }

    /// The place of the whole file.
    pub fn place(self: &Arc<Self>) -> Place {
        Place { file: Arc::clone(self), pointer: Pointer::default(), part: PlacePart::Value }
    }
}

/// A location in a [`ConfigFile`]. It is resolved to a span only when an error is shown.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<ConfigFile>,
    pub pointer: Pointer,
    part: PlacePart,
}

#[derive(Clone, Debug)]
enum PlacePart {
    Value,
    Key,
    /// A range of the decoded string.
    Within(Range<usize>),
    Exactly(Span),
}

impl Place {
    #[must_use]
    pub fn at(&self, step: impl ToString) -> Self {
        Self { pointer: self.pointer.join(step), ..self.file.place() }
    }

    #[must_use]
    pub fn below(&self, pointer: &Pointer) -> Self {
        let pointer = self.pointer.steps().iter().chain(pointer.steps()).collect();
        Self { file: Arc::clone(&self.file), pointer, part: PlacePart::Value }
    }

    #[must_use]
    pub fn key(self) -> Self {
        Self { part: PlacePart::Key, ..self }
    }

    #[must_use]
    pub fn within(self, range: Range<usize>) -> Self {
        Self { part: PlacePart::Within(range), ..self }
    }

    #[must_use]
    pub(super) fn exactly(self, span: Span) -> Self {
        Self { part: PlacePart::Exactly(span), ..self }
    }

    pub fn error(self, message: impl Into<String>) -> ConfigError {
        ConfigError { place: self, message: message.into(), help: None, related: None }
    }

    /// The value that is written here, if there is one.
    pub fn node(&self) -> Option<Node> {
        self.pointer.find(self.root()?).cloned()
    }

    fn root(&self) -> Option<&Node> {
        self.file.document().tree.values.iter().find(|value| !value.is_null())
    }

    pub fn region(&self) -> Region {
        self.file.document().source.region(self.span())
    }

    pub fn span(&self) -> Span {
        let document = self.file.document();
        let Some(root) = self.root() else {
            return if let PlacePart::Exactly(span) = self.part { span } else { Span::default() };
        };
        let pointer = self.as_written(root);
        let node = pointer.follow(root);
        match &self.part {
            PlacePart::Exactly(span) => *span,
            PlacePart::Value => node.span,
            PlacePart::Key => pointer.member(root).map_or(node.span, |member| member.key_span),
            PlacePart::Within(range) => {
                let parts = node
                    .as_str()
                    .map(|_| node.spans_of(std::slice::from_ref(range), document.text()));
                parts.and_then(|parts| parts.first().copied()).unwrap_or(node.span)
            }
        }
    }

    /// The pointer with its keys spelt as in the file. Misspelt keys are corrected on reading, so
    /// an error's pointer has the corrected names.
    fn as_written(&self, root: &Node) -> Pointer {
        self.pointer.steps().iter().fold(Pointer::default(), |pointer, step| {
            let map =
                pointer.find(root).and_then(Node::as_map).filter(|map| map.get(step).is_none());
            let keys =
                map.into_iter().flat_map(|map| map.members()).map(|member| member.key.as_str());
            pointer.join(suggest::nearest(step, keys).unwrap_or(step))
        })
    }
}

/// A fatal error in a [`ConfigFile`].
#[derive(Clone, Debug)]
pub struct ConfigError {
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
    /// A related location and its label.
    pub related: Option<Box<(Place, &'static str)>>,
}

impl ConfigError {
    #[must_use]
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    #[must_use]
    pub fn beside(self, place: Place, label: &'static str) -> Self {
        Self { related: Some(Box::new((place, label))), ..self }
    }
}
