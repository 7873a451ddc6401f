//! Finds the headings, paragraphs, code and links of a Markdown text.

use std::borrow::Cow;

use memchr::memmem;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::source::{self, Span};
use crate::value::{Member, Node, Value};

const PART_BYTES: usize = 2 << 20;

/// The elements of a Markdown text. Every list is in source order.
#[derive(Debug, Default)]
pub struct Structure {
    /// Each heading's level, plain text and span.
    headings: Vec<(i64, String, Span)>,
    paragraphs: Vec<Span>,
    /// Fenced code blocks, including their fences.
    fenced_blocks: Vec<Span>,
    /// Inline code spans, including their backticks.
    code_spans: Vec<Span>,
    /// Fenced blocks, inline code spans and indented code.
    all_code: Vec<Span>,
    /// The destination, and the whole link.
    links: Vec<(String, Span)>,
}

/// The text under `span`, with LF for every line ending so that rules see the same on each platform.
pub fn string(text: &str, span: Span) -> Node {
    let written = span.of(text);
    let value = match memchr::memchr(b'\r', written.as_bytes()) {
        Some(_) => written.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => written.into(),
    };
    Node::new(Value::String(value), span)
}

impl Structure {
    /// Parses a body. A long one is parsed in parts, since the parser's tree is many times the
    /// text's size.
    pub fn parse(text: &str, body: Span) -> Self {
        let (mut all, mut start, mut length) = (Self::default(), body.start(), PART_BYTES);
        while start < body.end() {
            let after = text.as_bytes().get(start + length..body.end()).unwrap_or_default();
            let is_at_margin =
                |at: &usize| after.get(at + 1).is_some_and(|next| b"#-".contains(next));
            let cut = memchr::memchr_iter(b'\n', after).find(is_at_margin);
            let end = cut.map_or(body.end(), |at| start + length + at + 1);
            let mut part = Self::parse_part(text, Span::new(start, end));
            // A part must not end inside a code block.
            if end < body.end() && part.fenced_blocks.last().is_some_and(|block| block.end() == end)
            {
                length = 2 * (end - start);
                continue;
            }
            all.headings.append(&mut part.headings);
            all.paragraphs.append(&mut part.paragraphs);
            all.fenced_blocks.append(&mut part.fenced_blocks);
            all.code_spans.append(&mut part.code_spans);
            all.all_code.append(&mut part.all_code);
            all.links.append(&mut part.links);
            (start, length) = (end, PART_BYTES);
        }
        all
    }

    fn parse_part(text: &str, body: Span) -> Self {
        let written = body.of(text);
        // The parser does not treat a lone CR as a line ending. Replacing it keeps every offset.
        let written = if written.contains('\n') {
            Cow::from(written)
        } else {
            written.replace('\r', "\n").into()
        };
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_TASKLISTS;
        let (mut found, mut heading) = (Self::default(), None);
        // The inline content since the last block began or ended, and whether it is a paragraph's.
        let (mut inline, mut is_prose) = (None::<Span>, false);
        for (event, range) in Parser::new_ext(&written, options).into_offset_iter() {
            let span = Span::new(body.start() + range.start, body.start() + range.end);
            if is_block_boundary(&event) {
                match (heading.take(), inline.take()) {
                    (Some((level, words)), at) => {
                        found.headings.push((level, words, at.unwrap_or(span)))
                    }
                    (None, Some(at)) if is_prose => found.paragraphs.push(at),
                    _ => {}
                }
                is_prose = !matches!(
                    event,
                    Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::TableCell)
                );
            } else {
                inline = Some(inline.map_or(span, |so_far| {
                    Span::new(so_far.start(), span.end().max(so_far.end()))
                }));
            }
            if let (Event::Text(words) | Event::Code(words), Some((_, all))) =
                (&event, &mut heading)
            {
                *all += &**words;
            }
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    heading = Some((level as i64, String::new()))
                }
                Event::Start(Tag::CodeBlock(kind)) => {
                    found
                        .fenced_blocks
                        .extend(matches!(kind, CodeBlockKind::Fenced(_)).then_some(span));
                    found.all_code.push(span);
                }
                Event::Code(_) => {
                    found.code_spans.push(span);
                    found.all_code.push(span);
                }
                Event::Start(
                    Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
                ) => {
                    let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                    found.links.push((format!("{scheme}{dest_url}"), span));
                }
                _ => {}
            }
        }
        found
    }

    pub fn is_code(&self, offset: usize) -> bool {
        Span::holding(&self.all_code, offset).is_some()
    }

    pub fn headings(&self) -> Vec<Node> {
        let heading = |(level, words, span): &(i64, String, Span)| {
            let fields = [("level", Value::Int(*level)), ("text", Value::String(words.into()))];
            map(fields.map(|(key, value)| (key, Node::new(value, *span))), *span)
        };
        self.headings.iter().map(heading).collect()
    }

    pub fn paragraphs(&self, text: &str) -> Vec<Node> {
        self.paragraphs.iter().map(|&span| string(text, span)).collect()
    }

    /// Each inline code span, without its backticks.
    pub fn code(&self, text: &str) -> Vec<Node> {
        let content = |&span| string(text, trimmed(text, trimmed(text, span, '`'), ' '));
        self.code_spans.iter().map(content).collect()
    }

    /// Each heading's level and plain text, and where that is written.
    pub fn outline(&self) -> &[(i64, String, Span)] {
        &self.headings
    }

    /// Each fenced code block, with its fences.
    pub fn fenced_blocks(&self) -> &[Span] {
        &self.fenced_blocks
    }

    pub fn blocks(&self, text: &str) -> Vec<Node> {
        self.fenced_blocks.iter().map(|&span| block(text, span)).collect()
    }

    /// The destination of each link and image, placed where it is written.
    pub fn links(&self, text: &str) -> Vec<Node> {
        let link = |(destination, whole): &(String, Span)| {
            let after_label = whole.of(text).rfind("](").unwrap_or(0);
            let rest = &whole.of(text)[after_label..];
            let find = |it: &str| Some((whole.start() + after_label + rest.find(it)?, it.len()));
            let written = find(destination).or_else(|| find(destination.strip_prefix("mailto:")?));
            let span = written
                .filter(|(_, length)| *length > 0)
                .map(|(at, length)| Span::new(at, at + length));
            Node::new(Value::String(destination.into()), span.unwrap_or(*whole))
        };
        self.links.iter().map(link).collect()
    }

    /// Each web address outside code, whether it is linked or bare.
    pub fn urls(&self, text: &str, body: Span) -> Vec<Node> {
        let (mut urls, mut done) = (Vec::new(), 0);
        for at in url_starts(body.of(text)).into_iter().map(|at| body.start() + at) {
            let rest = &text[at..];
            if at < done || self.is_code(at) {
                continue;
            }
            let mut depth = 0;
            let ends = |c: char| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth < 0 || c.is_whitespace() || "<>\"`]|".contains(c)
            };
            let url = rest[..rest.find(ends).unwrap_or(rest.len())]
                .trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '\'']);
            done = at + url.len();
            urls.push(string(text, Span::new(at, done)));
        }
        urls
    }

    /// The target of each `[[target#heading|label]]` outside code.
    pub fn wiki_links(&self, text: &str, body: Span) -> Vec<Node> {
        let link = |open: usize| {
            let rest = &text[open + 2..];
            let (inner, after) = rest.split_at(rest.find(['[', ']', '\n', '\r'])?);
            let length = inner.split(['|', '#']).next()?.trim_end_matches('\\').len();
            let target = trimmed(text, Span::new(open + 2, open + 2 + length), ' ');
            let is_link =
                after.starts_with("]]") && !after.starts_with("]](") && !target.range().is_empty();
            (is_link && !self.is_code(open)).then(|| string(text, target))
        };
        memmem::find_iter(body.of(text).as_bytes(), "[[")
            .filter_map(|at| link(body.start() + at))
            .collect()
    }
}

fn is_block_boundary(event: &Event<'_>) -> bool {
    let is_inline =
        |tag| matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image);
    match event {
        Event::Start(tag) => !is_inline(tag.to_end()),
        Event::End(tag) => !is_inline(*tag),
        Event::Rule | Event::TaskListMarker(_) => true,
        _ => false,
    }
}

/// A code block as `{language, text, closed}`. `language` and `closed` have the opening fence's
/// span.
fn block(text: &str, span: Span) -> Node {
    let placed = |line: Span| Span::new(span.start() + line.start(), span.start() + line.end());
    let mut lines = source::lines(span.of(text)).map(placed).peekable();
    let opening = lines.next().unwrap_or(span);
    let info = opening.of(text).trim_start_matches(['`', '~']);
    let fence = &opening.of(text)[..opening.of(text).len() - info.len()];
    let start = lines.peek().map_or(span.end(), |line| line.start());
    let closing = lines.last().filter(|line| {
        let line = line.of(text).trim_matches([' ', '\t', '>']);
        line.starts_with(fence) && line.trim_matches(['`', '~']).is_empty()
    });
    let language = Value::String(
        info.split([' ', '\t', ',', '{']).find(|it| !it.is_empty()).unwrap_or_default().into(),
    );
    let fields = [
        ("language", Node::new(language, opening)),
        ("text", string(text, Span::new(start, closing.map_or(span.end(), Span::start)))),
        ("closed", Node::new(Value::Bool(closing.is_some()), opening)),
    ];
    map(fields, span)
}

fn map<const N: usize>(fields: [(&str, Node); N], span: Span) -> Node {
    Node::new(Value::Map(fields.into_iter().map(|(key, it)| Member::new(key, it)).collect()), span)
}

/// `span` without `edge` at its two ends.
fn trimmed(text: &str, span: Span, edge: char) -> Span {
    let start = span.end() - span.of(text).trim_start_matches(edge).len();
    Span::new(start, start + span.of(text).trim_matches(edge).len())
}

/// Where a web address starts: at its scheme, at `www.`, or at the `//` of a link's target.
fn url_starts(text: &str) -> Vec<usize> {
    let text = text.to_ascii_lowercase();
    let of_slashes = memmem::find_iter(text.as_bytes(), "//").filter_map(|at| {
        let before = &text[..at];
        let is_target = ["](", "]: ", "=\"", "='"].iter().any(|lead| before.ends_with(lead));
        let scheme = ["http:", "https:"].iter().find_map(|scheme| before.strip_suffix(scheme));
        scheme.map(str::len).or(is_target.then_some(at))
    });
    let is_bare = |&at: &usize| {
        !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || "/.@-".contains(c))
            && starts_with_domain(&text[at + "www.".len()..])
    };
    let mut starts: Vec<_> =
        of_slashes.chain(memmem::find_iter(text.as_bytes(), "www.").filter(is_bare)).collect();
    starts.sort_unstable();
    starts
}

/// Whether a name of two labels or more comes first. `www.conf` is a file.
fn starts_with_domain(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
    rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_block_is_not_cut_where_a_part_would_end() {
        let text = format!("# a\n```\n{}\n# b\n```\n# c\n{0}\n# d\n", "x".repeat(PART_BYTES));
        let structure = Structure::parse(&text, Span::new(0, text.len()));
        let headings: Vec<_> = structure.headings.iter().map(|(_, words, _)| words).collect();
        assert_eq!(headings, ["a", "c", "d"]);
    }
}
