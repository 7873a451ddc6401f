//! Arithmetic on ranges of a text, and its lines.

use std::ops::Range;

/// `range` and `by` bytes on each side of it, within a text of `length` bytes.
pub fn widen(range: Range<usize>, by: usize, length: usize) -> Range<usize> {
    range.start.saturating_sub(by)..length.min(range.end.saturating_add(by))
}

/// Merges sorted ranges that touch or overlap.
pub fn joined(ranges: impl Iterator<Item = Range<usize>>) -> impl Iterator<Item = Range<usize>> {
    let mut ranges = ranges.peekable();
    std::iter::from_fn(move || {
        let mut range = ranges.next()?;
        while let Some(next) = ranges.next_if(|next| next.start <= range.end) {
            range.end = range.end.max(next.end);
        }
        Some(range)
    })
}

/// `range`, grown to whole characters.
pub fn whole_characters(text: &str, range: Range<usize>) -> Range<usize> {
    text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end)
}

/// The line that holds `at`, without its ending, as far as `reach` bytes on each side.
pub fn line_around(text: &str, at: usize, reach: usize) -> Range<usize> {
    let (bytes, Range { start, end }) = (text.as_bytes(), widen(at..at, reach, text.len()));
    let before = memchr::memrchr2(b'\n', b'\r', &bytes[start..at]);
    let after = memchr::memchr2(b'\n', b'\r', &bytes[at..end]);
    whole_characters(
        text,
        before.map_or(start, |it| start + it + 1)..after.map_or(end, |it| at + it),
    )
}

/// The next line, if one ends at `end`.
pub fn line_after(text: &str, end: usize, reach: usize) -> Option<Range<usize>> {
    let rest = ["\r\n", "\n", "\r"].iter().find_map(|ending| text[end..].strip_prefix(ending))?;
    Some(line_around(text, text.len() - rest.len(), reach))
}

/// The previous line, if one starts at `start`.
pub fn line_before(text: &str, start: usize, reach: usize) -> Option<Range<usize>> {
    let rest = ["\r\n", "\n", "\r"].iter().find_map(|ending| text[..start].strip_suffix(ending))?;
    Some(line_around(text, rest.len(), reach))
}
