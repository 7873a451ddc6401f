//! The problems that a reader reports for text that it cannot read.

use crate::source::{Edit, Span};

/// How deeply lists and maps may nest.
pub const MAX_DEPTH: usize = 128;

/// A syntax error, or a limit that the text exceeds.
#[derive(Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    pub span: Span,
    /// The message. It never quotes the text, which may hold a secret.
    pub message: String,
    pub help: &'static str,
    pub fix: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    Syntax,
    Limit,
    /// The bytes are not the text that a reader of the file is meant to see.
    Unreadable,
}

impl Problem {
    pub(super) fn unreadable(span: Span, message: &str, help: &'static str) -> Self {
        Self { kind: ProblemKind::Unreadable, ..Self::syntax(span, message, help) }
    }

    pub(super) fn syntax(span: Span, message: impl Into<String>, help: &'static str) -> Self {
        Self { kind: ProblemKind::Syntax, span, message: message.into(), help, fix: Vec::new() }
    }

    pub(super) fn limit(span: Span, message: impl Into<String>, help: &'static str) -> Self {
        Self { kind: ProblemKind::Limit, ..Self::syntax(span, message, help) }
    }

    pub(super) fn too_deep(at: usize) -> Self {
        let message = format!("values nest more than {MAX_DEPTH} levels deep");
        Self::limit(Span::new(at, at + 1), message, "Flatten the value, or store it as text.")
    }
}

/// The span of the character at `at`; empty at the end of a line or of the text.
pub fn char_at(text: &str, at: usize) -> Span {
    let at = text.floor_char_boundary(at);
    let next = text[at..].chars().next().filter(|c| !matches!(c, '\r' | '\n'));
    Span::new(at, at + next.map_or(0, char::len_utf8))
}
