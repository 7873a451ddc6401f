//! Reads a Markdown file as one record: its front matter gives the fields, the rest is `body`.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::tree::ParseTree;
use super::yaml;
use crate::source::{self, Span};
use crate::value::{Map, Member, Node, Value};

pub fn read(text: &str, tree: &mut ParseTree) {
    let mut body_start = 0;
    if let Some((front_matter, end)) = front_matter(text) {
        yaml::read(text, front_matter, tree);
        tree.values.retain(|value| !value.is_null());
        // If it is not a map, it is prose between two horizontal rules.
        if tree.values.iter().all(|value| value.as_map().is_some()) {
            body_start = end;
        } else {
            *tree = ParseTree::default();
        }
    }
    if tree.values.is_empty() && tree.problems.is_empty() {
        let first_line = source::lines(text).next().unwrap_or_default();
        tree.values.push(Node::new(Value::Map(Map::default()), first_line));
    }
    tree.has_loose_text = true;
    tree.body = Some(body(text, Span::new(body_start, text.len())));
}

/// The text between the two `---` lines, and where the line after them starts.
fn front_matter(text: &str) -> Option<(Span, usize)> {
    let mut lines = source::lines(text).peekable();
    lines.next().filter(|line| line.of(text).trim_end() == "---")?;
    let start = lines.peek()?.start();
    let closing = lines.find(|line| line.of(text).trim_end() == "---")?;
    Some((Span::new(start, closing.start()), lines.next().map_or(text.len(), Span::start)))
}

fn body(text: &str, span: Span) -> Node {
    let written = span.of(text);
    let string = |value: &str, within: Span| {
        let at = Span::new(span.start() + within.start(), span.start() + within.end());
        Node::new(Value::String(value.into()), at)
    };
    let lines = source::lines(written).map(|line| string(line.of(written), line));
    let links = links(written).into_iter().map(|(destination, at)| string(&destination, at));
    let members = [
        Member::new("text", string(&with_line_feeds(written), Span::new(0, written.len()))),
        Member::new("lines", Node::new(Value::List(lines.collect()), span)),
        Member::new("links", Node::new(Value::List(links.collect()), span)),
    ];
    Node::new(Value::Map(members.into_iter().collect()), span)
}

/// Converts line endings to LF, so that rules see the same text on every platform.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The destination of each link and image, with the place where it is written.
fn links(text: &str) -> Vec<(String, Span)> {
    // The parser does not take a lone CR for a line ending. This keeps every offset.
    let text = &if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_TASKLISTS;
    let events = Parser::new_ext(text, options).into_offset_iter();
    let link = |(event, range): (Event<'_>, std::ops::Range<usize>)| {
        let Event::Start(
            Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
        ) = event
        else {
            return None;
        };
        let whole = Span::from(range);
        let after_label = whole.of(text).rfind("](").unwrap_or(0);
        let written =
            if dest_url.is_empty() { None } else { whole.of(text)[after_label..].find(&*dest_url) };
        let start = written.map(|at| whole.start() + after_label + at);
        let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
        Some((
            format!("{scheme}{dest_url}"),
            start.map_or(whole, |start| Span::new(start, start + dest_url.len())),
        ))
    };
    events.filter_map(link).collect()
}
