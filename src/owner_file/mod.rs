//! The files that the owner writes, policies and `candlint.yaml`, and the mistakes in them.
//!
//! `serde_yaml` reads a sound file. It keeps no positions and stops at the first error, so a file
//! with a mistake is read again by our own reader.

mod recover;
mod types;

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub use self::types::{OneOrMany, Version, json_schema};
use crate::formats::{Decoded, Document, Encoding, Format, ProblemKind};
use crate::source::Span;
use crate::suggest;
use crate::value::{Node, Pointer};

#[derive(Debug)]
pub struct ConfigFile {
    pub path: PathBuf,
    bytes: Cow<'static, [u8]>,
    document: OnceLock<Document>,
}

impl ConfigFile {
    pub fn new(path: PathBuf, bytes: impl Into<Cow<'static, [u8]>>) -> Arc<Self> {
        Arc::new(Self { path, bytes: bytes.into(), document: OnceLock::new() })
    }

    pub fn document(&self) -> &Document {
        self.document.get_or_init(|| self.read())
    }

    pub fn read(&self) -> Document {
        let is_json = Format::of_path(&self.path) == Format::Json;
        Document::read(if is_json { Format::Json } else { Format::Yaml }, self.bytes.to_vec())
    }

    /// The file as a `T`. If it has mistakes, as much of it as is sound, so that the caller can
    /// find the remaining ones in the same run.
    pub fn parse<T: DeserializeOwned + JsonSchema>(
        self: &Arc<Self>,
        mistakes: &mut Vec<ConfigError>,
    ) -> Option<T> {
        self.parse_sound().or_else(|| recover::parse(self, mistakes))
    }

    fn parse_sound<T: DeserializeOwned>(&self) -> Option<T> {
        let decoded = Decoded::new(self.bytes.to_vec());
        if decoded.encoding == Encoding::Damaged || self.is_over_a_limit(&decoded.text) {
            return None;
        }
        if may_have_a_tag(&decoded.text) && !self.document().tree.unknown_tags.is_empty() {
            return None;
        }
        let mut value: serde_yaml::Value = serde_yaml::from_str(&decoded.text).ok()?;
        value.apply_merge().ok()?;
        serde_yaml::from_value(value).ok()
    }

    /// libyaml takes quadratic time over deep brackets, which our reader refuses at once.
    /// A file with few brackets is spared the second reading.
    fn is_over_a_limit(&self, text: &str) -> bool {
        memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(1000).is_some()
            && self.read().tree.problems.iter().any(|problem| problem.kind == ProblemKind::Limit)
    }

    /// The file's one value, for a file that has no type of ours.
    pub fn json(self: &Arc<Self>, mistakes: &mut Vec<ConfigError>) -> Option<serde_json::Value> {
        recover::only_value(self, mistakes).map(|node| node.to_json())
    }

    pub fn place(self: &Arc<Self>) -> Place {
        Place { file: Arc::clone(self), pointer: Pointer::default(), part: Part::Value }
    }
}

/// Spares most files a second reading: their `!` is inside quotes, or part of `!=`.
fn may_have_a_tag(text: &str) -> bool {
    let starts_a_value =
        |before: &str| !before.trim_end_matches(' ').ends_with(['"', '\'', '(', '&', '|']);
    text.match_indices('!')
        .any(|(at, _)| !text[at..].starts_with("!=") && starts_a_value(&text[..at]))
}

/// Somewhere in an owner's file. It only becomes a span when a mistake is shown.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<ConfigFile>,
    pub pointer: Pointer,
    part: Part,
}

#[derive(Clone, Debug)]
enum Part {
    Value,
    Key,
    /// A range of the decoded string.
    Within(Range<usize>),
    Exactly(Span),
}

impl Place {
    #[must_use]
    pub fn at(&self, step: impl ToString) -> Self {
        self.file.place().below(&self.pointer.join(step))
    }

    #[must_use]
    pub fn below(&self, pointer: &Pointer) -> Self {
        let pointer = self.pointer.steps().iter().chain(pointer.steps()).collect();
        Self { file: Arc::clone(&self.file), pointer, part: Part::Value }
    }

    #[must_use]
    pub fn key(self) -> Self {
        Self { part: Part::Key, ..self }
    }

    #[must_use]
    pub fn within(self, range: Range<usize>) -> Self {
        Self { part: Part::Within(range), ..self }
    }

    pub fn mistake(self, message: impl Into<String>) -> ConfigError {
        ConfigError { place: self, message: message.into(), help: None, related: None }
    }

    /// The value that is written here, if there is one.
    pub fn node(&self) -> Option<Node> {
        self.pointer.find(self.root()?).cloned()
    }

    fn root(&self) -> Option<&Node> {
        self.file.document().tree.values.iter().find(|value| !value.is_null())
    }

    pub fn span(&self) -> Span {
        let document = self.file.document();
        let Some(root) = self.root() else {
            return if let Part::Exactly(span) = self.part { span } else { Span::default() };
        };
        let pointer = self.as_written(root);
        let node = pointer.follow(root);
        match &self.part {
            Part::Exactly(span) => *span,
            Part::Value => node.span,
            Part::Key => pointer.member(root).map_or(node.span, |member| member.key_span),
            Part::Within(range) => {
                let parts = node
                    .as_str()
                    .map(|_| node.spans_of(std::slice::from_ref(range), document.text()));
                parts.and_then(|parts| parts.first().copied()).unwrap_or(node.span)
            }
        }
    }

    /// A misspelt key is read under its right name, so a mistake in its value has that name too.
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

/// Something in an owner's file that stops the run.
#[derive(Clone, Debug)]
pub struct ConfigError {
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
    /// Where the same thing was said before.
    pub related: Option<Box<Place>>,
}

impl ConfigError {
    #[must_use]
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    #[must_use]
    pub fn first_at(self, place: Place) -> Self {
        Self { related: Some(Box::new(place)), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deep_brackets_of_any_spelling_never_reach_libyaml() {
        let is_refused = |text: String| {
            ConfigFile::new("a.yaml".into(), text.clone().into_bytes()).is_over_a_limit(&text)
        };
        for opening in ["[", "[ ", "{", "{a: ", "[']', "] {
            assert!(is_refused(format!("a: {}", opening.repeat(2000))), "{opening}");
        }
        assert!(!is_refused("- {a: [b]}\n".repeat(2000)));
    }
}
