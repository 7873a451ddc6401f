//! Reads one JSON value a line.

use super::json;
use super::problem::{Problem, ProblemKind};
use super::tree::ParseTree;
use crate::source::{self, Span};

/// Reads a whole file, which may also be a single value spread over many lines.
pub fn read(text: &str, undecodable: Vec<Problem>, tree: &mut ParseTree) {
    let is_multiline = !starts_with_a_value(text);
    if is_multiline && undecodable.is_empty() {
        match json::read(text, Span::new(0, text.len()), tree) {
            Ok(()) => return,
            // Report one error for a multi-line value, not one for each of its lines.
            Err(problem) if !has_a_record_line(text) => return tree.add_problem(problem),
            Err(_) => {}
        }
    }
    read_each(text, undecodable, tree);
}

/// Reads each line as a value. A line with an encoding problem is reported, not parsed.
pub fn read_each(text: &str, undecodable: Vec<Problem>, tree: &mut ParseTree) {
    let mut undecodable = undecodable.into_iter().peekable();
    for line in non_blank_lines(text) {
        let result = match undecodable.next_if(|problem| problem.span.start() < line.end()) {
            Some(problem) => Err(problem),
            None => json::read(text, line, tree),
        };
        result.unwrap_or_else(|problem| tree.add_problem(problem));
    }
    undecodable.for_each(|problem| tree.add_problem(problem));
}

/// Whether the first non-blank line is a whole JSON value. True if there is no such line.
pub fn starts_with_a_value(text: &str) -> bool {
    non_blank_lines(text).next().is_none_or(|line| {
        match json::read(text, line, &mut ParseTree::default()) {
            Ok(()) => true,
            Err(problem) => problem.kind == ProblemKind::Limit,
        }
    })
}

fn has_a_record_line(text: &str) -> bool {
    let mut objects = non_blank_lines(text).filter(|line| line.of(text).starts_with('{'));
    objects.any(|line| json::read(text, line, &mut ParseTree::default()).is_ok())
}

/// The non-blank lines, without the byte order marks that concatenated files leave at their start.
fn non_blank_lines(text: &str) -> impl Iterator<Item = Span> {
    source::lines(text)
        .map(|line| {
            Span::new(line.end() - line.of(text).trim_start_matches('\u{feff}').len(), line.end())
        })
        .filter(|line| !line.of(text).trim().is_empty())
}
