//! Makes the fix of a rule with `append_to`: a line at the end of another file.

use std::sync::Arc;

use crate::diagnostic::{Fix, FixKind, FixSafety};
use crate::linter::rules::evaluate_rule::ProposedFix;
use crate::linter::scan::document_context::DocumentContext;
use crate::source::{Edit, Span};

/// Builds a fix that appends a line to the file `name`. `None` unless the value is a single line
/// that has no secret and is not in the file yet.
pub fn appending(document: &DocumentContext<'_>, name: &str, fix: &ProposedFix<'_>) -> Option<Fix> {
    let line =
        fix.value.as_str().filter(|line| !line.is_empty() && !line.contains(char::is_control))?;
    let (file, neighbour) = document.host.writable_neighbour(name)?;
    let source = neighbour.source()?;
    let old = source.text();
    if old.contains(line) || document.scan.redactor().text(line).as_str() != line {
        return None;
    }
    let ending = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let before = if old.is_empty() || old.ends_with('\n') { "" } else { ending };
    let edit = Edit { place: Span::empty(old.len()), text: format!("{before}{line}{ending}") };
    Some(Fix::new(
        FixKind::Append,
        FixSafety::certain_if(fix.is_certain),
        Arc::new(file),
        vec![edit],
        source,
    ))
}
