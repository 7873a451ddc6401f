//! Finds the entries of folder trees that are drawn with branches or by indenting.

use super::finder::{Finder, LONGEST_PATH};
use super::words::{is_in_word, word_length};
use crate::formats::Body;
use crate::references::reference::{Form, Reference, Style};
use crate::source::Span;

const BRANCHES: [&str; 8] = ["├", "└", "┣", "┗", "|--", "`--", "+--", "\\--"];
const MOST_LEVELS: usize = 32;

/// A line that may be part of a drawing.
struct Row {
    name: Span,
    column: usize,
    has_branch: bool,
}

/// A row that the following ones may lie in.
struct Level {
    column: usize,
    /// Where its entry starts. `None` if it names no folder that can be looked up.
    folder: Option<usize>,
}

impl Finder<'_> {
    pub fn drawings(&mut self, body: &Body) {
        let text = self.text;
        let mut rows = body.lines(text).map(|line| row(text, line)).peekable();
        let mut levels: Vec<Level> = Vec::new();
        while let Some(Row { name, column, has_branch }) = rows.next().filter(|_| !self.is_full()) {
            let (written, after) = (name.of(text), &text[name.end()..]);
            let is_spacer = written.is_empty() && after.starts_with(['\n', '\r']);
            if is_spacer {
                continue;
            }
            let next = rows.peek().filter(|next| next.column > column);
            let is_indented = || self.is_in_block(name.start());
            let opens =
                next.is_some_and(|next| next.has_branch || written.ends_with('/') && is_indented());
            levels.retain(|level| level.column < column);
            if !opens && !has_branch && (levels.is_empty() || !is_indented()) {
                levels.clear();
                continue;
            }
            let parent = levels.last().map(|level| level.folder);
            let is_name = written.contains(char::is_alphanumeric)
                && written.len() <= LONGEST_PATH
                && !written.starts_with(['/', '-'])
                && !is_package(written)
                && after.starts_with(char::is_whitespace)
                && (written.contains(['.', '/']) || is_alone(after));
            // What lies in a folder such as `<name>/` cannot be looked up either.
            let is_entry = is_name && parent != Some(None) && levels.len() < MOST_LEVELS;
            if is_entry {
                let (style, target) = (
                    Style::Drawn { folder: parent.flatten() },
                    self.node(name.start(), written.len()),
                );
                self.found.push(Reference { style, ..Reference::new(Form::Path, target) });
            } else if is_name {
                self.passed_over.push(name);
            }
            // A first row that is no folder's name stands for the root.
            if opens && (is_entry || has_branch || parent.is_some()) {
                levels.push(Level { column, folder: is_entry.then_some(name.start()) });
            }
        }
    }
}

fn row(text: &str, line: Span) -> Row {
    let is_drawn = |c: char| {
        c.is_whitespace() || "|`+\\-".contains(c) || ('─'..='╿').contains(&c) || is_icon(c)
    };
    let written = line.of(text);
    let rest = written.trim_start_matches(is_drawn);
    // A name may start with a plus, as in `+page.svelte`.
    let lead = written[..written.len() - rest.len()].trim_end_matches('+');
    let rest = &written[lead.len()..];
    let has_branch = !lead.is_ascii() || lead.contains("--");
    let has_branch = has_branch && BRANCHES.iter().any(|branch| lead.contains(branch));
    let start = line.start() + lead.len();
    // The dash of a list and the backtick of a code span draw nothing.
    let is_plain = has_branch || !lead.contains(['-', '`', '+']);
    let length =
        if is_plain { word_length(rest, |c| is_in_word(c) || c.is_alphabetic()) } else { 0 };
    let column = lead.chars().take_while(|c| !is_icon(*c)).count();
    Row { name: Span::new(start, start + length), column, has_branch }
}

/// Whether it has the form `@scope/name`.
fn is_package(name: &str) -> bool {
    name.starts_with('@') && name.contains('/') && !name.ends_with('/') && !name.contains('.')
}

/// Whether it is a picture, such as that of a folder.
fn is_icon(c: char) -> bool {
    c >= '\u{fe00}'
}

/// Whether nothing but a remark follows a name.
fn is_alone(after: &str) -> bool {
    after.starts_with("  ") || !after.trim_start_matches(' ').starts_with(char::is_alphanumeric)
}
