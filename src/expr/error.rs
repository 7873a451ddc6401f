//! Errors that are found before an expression runs.

use std::ops::Range;

/// Something wrong with an expression, found without running it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    /// A byte range in the compiled text.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl CompileError {
    pub(super) fn new(span: &Range<usize>, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into(), help: None }
    }

    pub(super) fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}
