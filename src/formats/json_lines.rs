//! Reads one JSON value a line.

use super::{ParseTree, Problem, ProblemKind, json};
use crate::source::{self, Span};

/// Reads a whole file, which may also be a single value spread over many lines.
pub fn read(text: &str, undecodable: Vec<Problem>, tree: &mut ParseTree) {
    let spread_out = !starts_with_a_value(text);
    if spread_out && undecodable.is_empty() {
        match json::read(text, Span::new(0, text.len()), tree) {
            Ok(()) => return,
            // One fault in such a value would otherwise be a fault on every line.
            Err(problem) if !has_a_record_line(text) => return tree.fail(problem),
            Err(_) => {}
        }
    }
    read_each(text, undecodable, tree);
}

pub fn read_each(text: &str, undecodable: Vec<Problem>, tree: &mut ParseTree) {
    let mut undecodable = undecodable.into_iter().peekable();
    for line in filled_lines(text) {
        let outcome = match undecodable.next_if(|problem| problem.span.start() < line.end()) {
            Some(problem) => Err(problem),
            None => json::read(text, line, tree),
        };
        outcome.unwrap_or_else(|problem| tree.fail(problem));
    }
    undecodable.for_each(|problem| tree.fail(problem));
}

/// Whether the first line is complete in itself. So it is when there is none.
pub fn starts_with_a_value(text: &str) -> bool {
    filled_lines(text).next().is_none_or(|line| {
        match json::read(text, line, &mut ParseTree::default()) {
            Ok(()) => true,
            Err(problem) => problem.kind == ProblemKind::Limit,
        }
    })
}

fn has_a_record_line(text: &str) -> bool {
    let mut objects = filled_lines(text).filter(|line| line.of(text).starts_with('{'));
    objects.any(|line| json::read(text, line, &mut ParseTree::default()).is_ok())
}

/// Files that were joined end to end keep a byte order mark at the start of a line.
fn filled_lines(text: &str) -> impl Iterator<Item = Span> {
    source::lines(text)
        .map(|line| {
            Span::new(line.end() - line.of(text).trim_start_matches('\u{feff}').len(), line.end())
        })
        .filter(|line| !line.of(text).trim().is_empty())
}
