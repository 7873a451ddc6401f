//! Finds what the cursor is on in a YAML file that is being typed, and so may not parse.
//!
//! It puts a mark at the cursor, closes what is open there, leaves out other broken lines, and looks
//! for the mark in the result.

use std::cmp::Reverse;

use crate::formats::{Document, Format};
use crate::source::spliced;
use crate::value::{Node, Pointer};

const MARK: &str = "CandlintCursorMark";
/// What the line may still lack after the mark.
const ENDINGS: [&str; 10] = [":", "\"", "'", "]", "}", "}]", "]}", "}}", "\"]", "\"}"];
const MOST_BROKEN_LINES: usize = 8;

pub struct Cursor {
    /// The file as it was read, with the mark.
    pub text: String,
    pub root: Node,
    /// The value that the cursor is in, or the map in whose key it is.
    pub pointer: Pointer,
    pub is_in_key: bool,
    /// The text of that key or value on each side of the cursor.
    pub before: String,
    pub after: String,
    /// Whether a colon follows on the cursor's line, or one stands right before the value.
    pub has_colon: bool,
}

impl Cursor {
    pub fn at(text: &str, offset: usize) -> Option<Self> {
        let (start, rest) = text.split_at_checked(offset)?;
        let (line, below) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let lines = [line].into_iter().chain(ENDINGS);
        let document = mended(lines.map(|line| [start, MARK, line, below].concat()))?;
        let root = document.tree.values.iter().find(|value| !value.is_null())?.clone();
        let (pointer, is_in_key, marked) = find_mark(&root, Pointer::default())?;
        let (before, after) = marked.split_once(MARK)?;
        let (before, after) = (before.to_owned(), after.to_owned());
        let lead = start.strip_suffix(&before).unwrap_or(start).trim_end_matches(' ');
        let has_colon = if is_in_key { line.contains(':') } else { lead.ends_with(':') };
        Some(Self {
            text: document.text().to_owned(),
            root,
            pointer,
            is_in_key,
            before,
            after,
            has_colon,
        })
    }
}

/// The first of these texts that parses with the fewest lines left out.
fn mended(texts: impl Iterator<Item = String>) -> Option<Document> {
    let mut documents: Vec<_> = texts.map(read).collect();
    for _ in 0..MOST_BROKEN_LINES {
        match documents.iter().position(|it| it.tree.problems.is_empty()) {
            Some(nth) => return Some(documents.swap_remove(nth)),
            None => documents = documents.iter().filter_map(without_broken_line).collect(),
        }
    }
    None
}

fn read(text: String) -> Document {
    Document::read(Format::Yaml, text.into_bytes())
}

/// Leaves out the line of the first problem, or else the one before it, since a reader notices many
/// mistakes late. The line with the mark stays.
fn without_broken_line(document: &Document) -> Option<Document> {
    let broken_line =
        |it: &Document| Some(it.source.position(it.tree.problems.first()?.span.start()).line);
    let text = document.text();
    let lines =
        (1..=broken_line(document)?).rev().filter_map(|number| document.source.line(number));
    let suspects = lines.filter(|line| !line.of(text).trim().is_empty()).take(2);
    let suspects = suspects.filter(|line| !line.of(text).contains(MARK));
    let attempts = suspects.map(|line| read(spliced(text, [(line, "")])));
    attempts.min_by_key(|attempt| Reverse(broken_line(attempt).unwrap_or(u32::MAX)))
}

fn find_mark(node: &Node, pointer: Pointer) -> Option<(Pointer, bool, &str)> {
    if let Some(map) = node.as_map() {
        return map.members().iter().find_map(|member| match member.key.contains(MARK) {
            true => Some((pointer.clone(), true, member.key.as_str())),
            false => find_mark(&member.value, pointer.join(&member.key)),
        });
    }
    match node.as_list() {
        Some(items) => {
            items.iter().enumerate().find_map(|(nth, it)| find_mark(it, pointer.join(nth)))
        }
        None => node.as_str().filter(|text| text.contains(MARK)).map(|text| (pointer, false, text)),
    }
}
