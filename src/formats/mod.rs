//! Reads JSON, JSON Lines, YAML and Markdown into the spanned tree.
//!
//! A reader never fails. It returns what it could read, and a [`Problem`] for each part it could not.

mod encoding;
mod json;
mod json_errors;
mod json_lines;
mod markdown;
mod pieces;
mod surrogates;
mod yaml;
mod yaml_errors;
mod yaml_scalars;

use std::path::Path;

pub use self::encoding::{Decoded, Encoding};
pub use self::pieces::{Extent, Piece, Pieces};
use crate::source::{Edit, Source, Span};
use crate::value::{Member, Node};

/// How deeply lists and maps may nest.
const MAX_DEPTH: usize = 128;
/// The largest text that is parsed as one value.
pub const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Json,
    JsonLines,
    Yaml,
    Markdown,
    /// Told from the text: standard input, or a named file with another extension.
    Unknown,
}

impl Format {
    pub fn of(path: &str) -> Self {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        [
            ("json", Self::Json),
            ("jsonl", Self::JsonLines),
            ("ndjson", Self::JsonLines),
            ("yaml", Self::Yaml),
            ("yml", Self::Yaml),
            ("md", Self::Markdown),
        ]
        .into_iter()
        .find(|(name, _)| extension.eq_ignore_ascii_case(name))
        .map_or(Self::Unknown, |(_, format)| format)
    }

    pub fn of_path(path: &Path) -> Self {
        Self::of(&path.to_string_lossy())
    }

    /// Whether any file of this format may hold a record, wherever it lies.
    pub fn is_data(self) -> bool {
        matches!(self, Self::Json | Self::JsonLines | Self::Yaml)
    }
}

/// What a reader made of one text.
#[derive(Debug)]
pub struct Document {
    pub source: Source,
    pub tree: ParseTree,
}

#[derive(Debug, Default)]
pub struct ParseTree {
    /// The JSON value, each line's value, each YAML document, or the front matter.
    pub values: Vec<Node>,
    /// Markdown below the front matter, as `{text, lines, links}`.
    pub body: Option<Node>,
    pub problems: Vec<Problem>,
    pub duplicates: Vec<Duplicate>,
    /// Members that a YAML merge overrode. No rule sees them, but they may hold a secret.
    pub overridden: Vec<Member>,
    /// YAML tags that the core schema does not know. They are no part of the value after them.
    pub unknown_tags: Vec<Span>,
    /// Whether an alias repeats a node, so that one span may stand for several places.
    pub has_aliases: bool,
    /// Whether there can be words outside the values: comments, or text that did not parse.
    pub has_loose_text: bool,
    /// Whether some of that text is what did not parse, or was too large to.
    pub has_unparsed_text: bool,
}

/// A member that a later one with the same key replaced.
#[derive(Debug)]
pub struct Duplicate {
    pub earlier: Member,
    pub later_key: Span,
}

#[derive(Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    pub span: Span,
    /// Never quotes the text, which may hold a secret.
    pub message: String,
    pub help: &'static str,
    pub fix: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    Syntax,
    Limit,
}

impl Problem {
    fn syntax(span: Span, message: impl Into<String>, help: &'static str) -> Self {
        Self { kind: ProblemKind::Syntax, span, message: message.into(), help, fix: Vec::new() }
    }

    fn limit(span: Span, message: impl Into<String>, help: &'static str) -> Self {
        Self { kind: ProblemKind::Limit, ..Self::syntax(span, message, help) }
    }

    fn too_deep(at: usize) -> Self {
        let message = format!("values nest more than {MAX_DEPTH} levels deep");
        Self::limit(Span::new(at, at + 1), message, "Flatten the value, or store it as text.")
    }
}

impl ParseTree {
    fn add_problem(&mut self, problem: Problem) {
        self.problems.push(problem);
        self.mark_unparsed();
    }

    fn mark_unparsed(&mut self) {
        (self.has_loose_text, self.has_unparsed_text) = (true, true);
    }
}

impl Document {
    pub fn read(format: Format, bytes: Vec<u8>) -> Self {
        Self::of_piece(format, Piece::whole(bytes))
    }

    pub fn empty() -> Self {
        Self { source: Source::new(String::new()), tree: ParseTree::default() }
    }

    pub fn of_piece(format: Format, piece: Piece) -> Self {
        let Piece { bytes, origin, extent } = piece;
        let Decoded { text, problems, .. } = Decoded::new(bytes);
        let mut tree = ParseTree::default();
        match (extent, format) {
            (Extent::TooLarge { first, limit }, _) => {
                tree.mark_unparsed();
                tree.problems.extend(first.then(|| too_large(limit)));
            }
            (Extent::Lines, _) => json_lines::read_each(&text, problems, &mut tree),
            (Extent::Whole, Format::JsonLines) => json_lines::read(&text, problems, &mut tree),
            (Extent::Whole, _) if !problems.is_empty() => {
                problems.into_iter().take(1).for_each(|problem| tree.add_problem(problem));
            }
            (Extent::Whole, Format::Json) => json::read_whole(&text, &mut tree),
            (Extent::Whole, Format::Yaml) => yaml::read(&text, Span::new(0, text.len()), &mut tree),
            (Extent::Whole, Format::Markdown) => markdown::read(&text, &mut tree),
            (Extent::Whole, Format::Unknown) if text.trim_start().starts_with(['{', '[']) => {
                json_lines::read(&text, problems, &mut tree);
            }
            (Extent::Whole, Format::Unknown) => {
                yaml::read(&text, Span::new(0, text.len()), &mut tree)
            }
        }
        Self { source: Source::starting_at(origin, text), tree }
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// Each value that could be a record: a top-level list stands for its elements.
    pub fn entries(&self) -> impl Iterator<Item = &Node> {
        let documents = self.tree.values.iter().filter(|value| !value.is_null());
        documents.flat_map(Node::elements)
    }

    /// Members that were written but are not in the tree.
    pub fn lost_members(&self) -> impl Iterator<Item = &Member> {
        self.tree.duplicates.iter().map(|duplicate| &duplicate.earlier).chain(&self.tree.overridden)
    }
}

fn too_large(limit: u64) -> Problem {
    let size = if limit < 1 << 30 {
        format!("{} MiB", limit >> 20)
    } else {
        format!("{} GiB", limit >> 30)
    };
    let help = "Split it into smaller files, or write one record a line as JSON Lines.";
    Problem::limit(Span::empty(0), format!("this is too large to check: the limit is {size}"), help)
}

/// The span of the character at `at`; empty at the end of a line or of the text.
fn char_at(text: &str, at: usize) -> Span {
    let at = text.floor_char_boundary(at);
    let next = text[at..].chars().next().filter(|c| !matches!(c, '\r' | '\n'));
    Span::new(at, at + next.map_or(0, char::len_utf8))
}

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
