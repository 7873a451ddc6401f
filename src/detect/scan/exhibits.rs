//! Recognises text that a document shows as an example: it is quoted, or in a table or a code block,
//! and something above it says what it is.

use super::ranges::line_around;
use crate::detect::extract::table::is_rule;

/// How many bytes of a caption, and of a line before a hit, are read.
const LONGEST_LINE: usize = 300;

/// Reads a Markdown text from its start, once for any number of offsets.
#[derive(Default)]
pub struct Outline<'t> {
    text: &'t str,
    /// The start of the first line that has not been read.
    next: usize,
    /// How far line ends have been looked for.
    searched: usize,
    /// The current heading of each level.
    headings: [&'t str; 6],
    /// The marks that opened the current code block.
    fence: Option<&'t str>,
    /// The heading row of the current table.
    table_head: Option<&'t str>,
    /// The last line of prose since the last heading.
    lead_in: &'t str,
    previous: &'t str,
}

impl<'t> Outline<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, ..Self::default() }
    }

    /// The lines that say what the text at `at` is, or none if it is running text. Offsets must not
    /// decrease from one call to the next.
    pub fn captions(&mut self, at: usize) -> Vec<&'t str> {
        let text = self.text;
        let own = line_around(text, at, LONGEST_LINE);
        let from = std::mem::replace(&mut self.searched, at);
        for end in memchr::memchr_iter(b'\n', &text.as_bytes()[from..at]) {
            let line = &text[self.next..from + end];
            self.next = from + end + 1;
            self.read(line[..line.floor_char_boundary(LONGEST_LINE)].trim());
        }
        let before = text[own.start..at].trim_start();
        let table_head = self.table_head.filter(|_| text[own].contains('|'));
        let is_quoted = before.starts_with('>')
            || before.matches('`').count() % 2 == 1
            || before.matches(['"', '“', '”']).count() % 2 == 1;
        if !is_quoted && table_head.is_none() && self.fence.is_none() {
            return Vec::new();
        }
        self.headings.into_iter().chain(table_head).chain([self.lead_in]).collect()
    }

    fn read(&mut self, line: &'t str) {
        let marks = |mark: char| &line[..line.len() - line.trim_start_matches(mark).len()];
        let level = marks('#').len();
        if let Some(fence) = self.fence {
            self.fence = Some(fence).filter(|fence| !line.starts_with(fence));
        } else if let Some(fence) = ['`', '~'].map(marks).into_iter().find(|run| run.len() >= 3) {
            self.fence = Some(fence);
        } else if (1..=self.headings.len()).contains(&level) {
            self.headings[level - 1..].fill("");
            (self.headings[level - 1], self.lead_in, self.table_head) = (line, "", None);
        } else if is_rule(line) {
            self.table_head = Some(self.previous);
        } else if !line.contains('|') {
            self.table_head = None;
            if !line.is_empty() && !line.starts_with(['>', '-']) {
                self.lead_in = line;
            }
        }
        self.previous = line;
    }
}
