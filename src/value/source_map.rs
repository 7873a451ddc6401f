//! Maps a part of a decoded string back to the bytes that spell it in the file.

use std::ops::Range;

use super::node::{Node, Quoting};
use crate::source::Span;

impl Node {
    /// Where the value starts in `source`: for a block, at its `|` or `>`.
    pub fn written_start(&self, source: &str) -> usize {
        if self.quoting != Quoting::Block {
            return self.span.start();
        }
        let header = || {
            let before = source.get(..self.span.start())?.trim_end();
            let line = before.rfind(['\n', '\r']).map_or(0, |ending| ending + 1);
            Some(line + before[line..].split(" #").next()?.rfind(['|', '>'])?)
        };
        header().unwrap_or(self.span.start())
    }

    /// Where each of `parts`, ranges of this string in ascending order, is written in `source`.
    pub fn spans_of(&self, parts: &[Range<usize>], source: &str) -> Vec<Span> {
        let quotes = usize::from(matches!(self.quoting, Quoting::Single | Quoting::Double));
        let inside = Span::new(self.span.start() + quotes, self.span.end().saturating_sub(quotes));
        let (written, base) = (inside.of(source), inside.start());
        let decoded = self.as_str().unwrap_or(written);
        if written == decoded {
            return parts
                .iter()
                .map(|part| Span::new(base + part.start, base + part.end))
                .collect();
        }
        if self.quoting == Quoting::Verbatim {
            // The offsets in the decoded text where a CRLF became a line feed.
            let endings = written.match_indices("\r\n").enumerate();
            let endings: Vec<_> = endings.map(|(nth, (at, _))| at - nth).collect();
            if decoded.len() + endings.len() == written.len() {
                let place = |at: usize| base + at + endings.partition_point(|&ending| ending < at);
                return parts
                    .iter()
                    .map(|part| Span::new(place(part.start), place(part.end)))
                    .collect();
            }
        }
        // Folding and indentation change white space alone, so the other characters pair up.
        let mut pairs = (decoded.char_indices().filter(|&(_, c)| !is_blank(c)))
            .zip(CharRanges { written, at: 0, quoting: self.quoting })
            .map(|((at, _), spelling)| (at, spelling))
            .peekable();
        let mut span_of = |part: &Range<usize>| {
            while pairs.next_if(|(at, _)| *at < part.start).is_some() {}
            // Looks ahead on a copy, because the next part may overlap this one.
            let mut ahead = pairs.clone();
            let Some((_, first)) = ahead.next() else { return Span::empty(inside.end()) };
            let last = ahead.take_while(|(at, _)| *at < part.end).last();
            Span::new(base + first.start, base + last.map_or(first.end, |(_, last)| last.end))
        };
        parts.iter().map(&mut span_of).collect()
    }
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | '\r')
}

/// Yields the source range of each character that is not white space.
#[derive(Clone)]
struct CharRanges<'a> {
    written: &'a str,
    at: usize,
    quoting: Quoting,
}

impl Iterator for CharRanges<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let rest = self.written.get(self.at..)?;
            let (length, blank) = match (rest.chars().next()?, self.quoting) {
                ('\\', Quoting::Double) => measure_escape(rest),
                ('\'', Quoting::Single) => (2, false),
                (c, _) => (c.len_utf8(), is_blank(c)),
            };
            self.at += length;
            if !blank {
                return Some(self.at - length..self.at);
            }
        }
    }
}

/// The length of the escape that `text` starts with, and whether it stands for white space.
fn measure_escape(text: &str) -> (usize, bool) {
    let code = |from: usize, to: usize| u32::from_str_radix(text.get(from..to)?, 16).ok();
    let length = match text.chars().nth(1) {
        Some('x') => 4,
        Some('u') => 6,
        Some('U') => 10,
        Some(c) => return (1 + c.len_utf8(), is_blank(c) || matches!(c, 'n' | 'r' | 't')),
        None => return (1, false),
    };
    match (code(2, length), text.get(6..8), code(8, 12)) {
        (Some(0xD800..0xDC00), Some("\\u"), Some(0xDC00..0xE000)) => (12, false),
        (code, ..) => (length, code.and_then(char::from_u32).is_some_and(is_blank)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Value;

    fn spelling<'a>(written: &'a str, quoting: Quoting, decoded: &str, part: &str) -> &'a str {
        let span = Span::new(0, written.len());
        let node = Node { value: Value::String(decoded.into()), span, quoting };
        let start = decoded.find(part).unwrap();
        node.spans_of(std::slice::from_ref(&(start..start + part.len())), written)[0].of(written)
    }

    #[test]
    fn finds_a_part_behind_escapes_quotes_and_folds() {
        let json = r#""\"\ud83d\ude00\n\u0020\u0061bc d""#;
        assert_eq!(spelling(json, Quoting::Double, "\"😀\n abc d", "abc"), r"\u0061bc");
        assert_eq!(spelling("\"a\\\n  bc d\"", Quoting::Double, "abc d", "abc"), "a\\\n  bc");
        assert_eq!(spelling("'it''s ab'", Quoting::Single, "it's ab", "ab"), "ab");
        assert_eq!(spelling("a\r\n   b c\r\n", Quoting::Block, "a b c\n", "a b"), "a\r\n   b");
    }
}
