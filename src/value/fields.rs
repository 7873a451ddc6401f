//! Edits that set the fields of a JSON or YAML map, and add those that it lacks in its own style.

use super::edits::{double_quoted, is_safe_unquoted};
use super::node::{Map, Member, Node, Quoting, Value};
use crate::source::{Edit, Span};

impl Node {
    /// A copy with the values of `fields`. A map among them is merged into the map that it meets.
    #[must_use]
    pub fn with_fields(&self, fields: &Node) -> Node {
        let Some((own, fields)) = self.as_map().zip(fields.as_map()) else { return fields.clone() };
        let merged = |field: &Member| match own.get(&field.key) {
            Some(old) => Member::new(&field.key, old.with_fields(&field.value)),
            None => field.clone(),
        };
        let members = own.members().iter().cloned().chain(fields.members().iter().map(merged));
        Value::Map(members.collect()).into()
    }

    /// The edits that turn this node into [`Self::with_fields`]. An alias or an unusual layout can
    /// defeat them, so read the result again.
    pub fn set_fields(&self, fields: &Node, source: &str) -> Vec<Edit> {
        let Some((own, fields)) = self.as_map().zip(fields.as_map()) else {
            return self.rewrite(fields, source);
        };
        let (mut edits, mut added) = (Vec::new(), Vec::new());
        for field in fields.members() {
            match own.member(&field.key) {
                Some(old) if self.span.contains(old.key_span) => {
                    edits.extend(old.value.set_fields(&field.value, source));
                }
                // A key of the map's own overrides one that `<<` merged in.
                Some(old) => {
                    added.push(Member::new(&field.key, old.value.with_fields(&field.value)))
                }
                None => added.push(field.clone()),
            }
        }
        if !added.is_empty() {
            edits.extend(Layout::of(self.span, own, source).insertions(&added));
        }
        edits
    }
}

/// The lines of a YAML block with these members, each with its line end.
pub fn yaml_lines(members: &[Member], line_end: &str) -> String {
    members.iter().map(|member| entry(member, false, ": ") + line_end).collect()
}

/// The line end that a text uses first.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// How a map is written.
struct Layout<'a> {
    source: &'a str,
    span: Span,
    has_braces: bool,
    is_empty: bool,
    /// The last member that others can follow.
    last: Option<&'a Member>,
}

impl<'a> Layout<'a> {
    fn of(span: Span, map: &'a Map, source: &'a str) -> Self {
        let has_braces = span.of(source).starts_with('{');
        // An alias has the span of its anchor, and a block scalar can reach past its own.
        let ends_in_place = |member: &&Member| {
            let is_in_place = |node: &&Node| {
                node.quoting != Quoting::Block && node.span.start() >= member.key_span.end()
            };
            span.contains(member.key_span)
                && member.value.descendants().iter().all(is_in_place)
                && !(has_braces && member.value.span.range().is_empty())
        };
        let last = map.members().iter().filter(ends_in_place).max_by_key(|member| member.key_span);
        Self { source, span, has_braces, is_empty: map.members().is_empty(), last }
    }

    fn insertions(&self, members: &[Member]) -> Vec<Edit> {
        let Some(last) = self.last else { return vec![self.at_start(members)] };
        let (key, end) = (last.key_span, last.value.span.end());
        let after_key = Span::new(key.end(), last.value.span.start()).of(self.source);
        let colon =
            if self.has_braces && after_key.trim_matches(' ') == ":" { after_key } else { ": " };
        let is_json = self.has_braces && last.key_quoting == Quoting::Double;
        let entries: Vec<_> = members.iter().map(|member| entry(member, is_json, colon)).collect();
        let (lead, rest) = (self.line_before(key.start()), self.line_after(end));
        let new_line = self.new_line(key.start());
        let line_end = end + rest.len();
        if !self.has_braces {
            return vec![insertion(line_end, format!("{new_line}{}", entries.join(&new_line)))];
        }
        let gap = match (lead.trim().is_empty(), colon.ends_with(' ')) {
            (true, _) => &new_line,
            (false, true) => " ",
            (false, false) => "",
        };
        let joined = format!("{gap}{}", entries.join(&format!(",{gap}")));
        // A comment stays on the line of its own member.
        let after_comma = rest.trim_start().strip_prefix(',');
        let remark = after_comma.unwrap_or(rest).trim_start();
        match (
            gap == new_line && (remark.starts_with("//") || remark.starts_with('#')),
            after_comma,
        ) {
            (true, Some(_)) => vec![insertion(line_end, joined + ",")],
            (true, None) => vec![insertion(end, ",".to_owned()), insertion(line_end, joined)],
            (false, _) => vec![insertion(end, format!(",{joined}"))],
        }
    }

    fn at_start(&self, members: &[Member]) -> Edit {
        let start = self.span.start();
        if !self.has_braces {
            return insertion(start, yaml_lines(members, &self.new_line(start)));
        }
        let entries: Vec<_> = members.iter().map(|member| entry(member, true, ": ")).collect();
        insertion(start + 1, entries.join(", ") + if self.is_empty { "" } else { ", " })
    }

    /// A line end, and the indentation that leads to the column of `offset`.
    fn new_line(&self, offset: usize) -> String {
        let indent = self.line_before(offset).chars().map(|c| if c == '\t' { c } else { ' ' });
        let rest = Span::new(offset, self.source.len()).of(self.source);
        let nearest = if rest.contains(['\r', '\n']) { rest } else { self.source };
        line_end(nearest).chars().chain(indent).collect()
    }

    fn line_before(&self, offset: usize) -> &'a str {
        Span::new(0, offset).of(self.source).rsplit(['\r', '\n']).next().unwrap_or_default()
    }

    fn line_after(&self, offset: usize) -> &'a str {
        let rest = Span::new(offset, self.source.len()).of(self.source);
        rest.split(['\r', '\n']).next().unwrap_or_default()
    }
}

fn insertion(offset: usize, text: String) -> Edit {
    Edit { place: Span::empty(offset), text }
}

fn entry(member: &Member, is_json: bool, colon: &str) -> String {
    let spelt = |text: &str| {
        if !is_json && is_safe_unquoted(text) { text.to_owned() } else { double_quoted(text) }
    };
    let value = member.value.as_str().map_or_else(|| member.value.to_json().to_string(), spelt);
    format!("{}{colon}{value}", spelt(&member.key))
}
