//! Reads the cells of Markdown tables, each as a value of its column's heading.

use std::ops::Range;

use super::keys::Key;

/// Calls `found` with the heading and the range of each cell whose heading is `wanted`.
pub fn find(text: &str, wanted: impl Fn(Key) -> bool, mut found: impl FnMut(Key, Range<usize>)) {
    if !text.contains('|') {
        return;
    }
    let mut columns: Vec<Option<Key>> = Vec::new();
    let (mut above, mut start) = (0..0, 0);
    for row in text.split_inclusive(['\n', '\r']) {
        let line = start..start + row.len();
        start = line.end;
        if row == "\n" && text[..line.start].ends_with('\r') {
            continue;
        }
        if is_rule(row) {
            let heading = |cell| Key::new(&text.as_bytes()[cell]).filter(|&key| wanted(key));
            columns = cells(text, above).map(heading).collect();
        } else if row.contains('|') {
            let keyed = columns.iter().zip(cells(text, line.clone()));
            keyed
                .filter_map(|(key, cell)| key.zip(Some(cell)))
                .for_each(|(k, cell)| found(k, cell));
        } else {
            columns.clear();
        }
        above = line;
    }
}

/// The line under a table's headings.
fn is_rule(row: &str) -> bool {
    row.bytes().all(|byte| b"|-: \t\r\n".contains(&byte)) && row.contains('|') && row.contains('-')
}

/// The cells of a line, less their padding and the marks of code and emphasis.
fn cells(text: &str, line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_padding = |c: char| c.is_ascii_whitespace() || matches!(c, '`' | '*' | '"');
    let row = text[line.clone()].trim_ascii_start();
    let row = row.strip_prefix('|').unwrap_or(row);
    let mut next = line.end - row.len();
    row.split('|').map(move |cell| {
        let start = next + cell.len() - cell.trim_start_matches(is_padding).len();
        next += cell.len() + 1;
        start..start + cell.trim_matches(is_padding).len()
    })
}
