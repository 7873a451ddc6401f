//! Edits that change one value and keep the way it is written.
//!
//! Each edit is as small as it can be, so that none repeats a secret which stands next to it.

use std::collections::HashMap;

use super::node::{Member, Node, Quoting, Value};
use crate::source::{Edit, Span};

impl Quoting {
    /// Edits that replace `part` of a scalar with `word`, adding quotes if needed. `word` must need
    /// no escapes.
    pub fn replace_part(self, scalar: Span, part: Span, word: &str, source: &str) -> Vec<Edit> {
        let needs_quotes = match self {
            Self::Literal => true,
            Self::Plain => part.start() == scalar.start() && !is_safe_unquoted(word),
            Self::PlainInFlow => !is_safe_unquoted(word),
            Self::Verbatim | Self::Single | Self::Double | Self::Block => false,
        };
        if needs_quotes && part.contains(scalar) {
            return vec![Edit { place: part, text: format!("\"{word}\"") }];
        }
        let mut edits = if needs_quotes { quote_plain(scalar, source) } else { Vec::new() };
        edits.retain(|edit| edit.place.range().is_empty() || !part.contains(edit.place));
        edits.push(Edit { place: part, text: word.into() });
        edits.sort_by_key(|edit| edit.place);
        edits
    }
}

impl Node {
    /// Edits that change this node to `new`. Empty if they are equal, or it cannot be done in
    /// place.
    pub fn rewrite(&self, new: &Node, source: &str) -> Vec<Edit> {
        let spelling = match (&new.value, self.quoting) {
            _ if self == new => return Vec::new(),
            (Value::String(text), Quoting::Block) => return self.rewrite_block(text, source),
            (_, Quoting::Block) => return Vec::new(),
            (Value::String(text), Quoting::Verbatim)
                if self.as_str() == Some(self.span.of(source)) =>
            {
                text.to_string()
            }
            (Value::String(text), Quoting::Verbatim)
                if self.as_str() == Some(&self.span.of(source).replace("\r\n", "\n")) =>
            {
                text.replace('\n', "\r\n").to_string()
            }
            (_, Quoting::Verbatim) if self.as_str().is_some() => return Vec::new(),
            (Value::String(text), Quoting::Plain | Quoting::PlainInFlow)
                if is_safe_unquoted(text) =>
            {
                text.to_string()
            }
            (Value::String(text), Quoting::Single) if !text.contains(needs_escape) => {
                format!("'{}'", text.replace('\'', "''"))
            }
            (Value::String(text), _) => double_quoted(text),
            _ => new.to_json().to_string(),
        };
        let written = self.span.of(source);
        let spelling =
            if written.is_empty() && self.is_null() { format!(" {spelling}") } else { spelling };
        let (start, old_end, new_end) = difference(written, &spelling);
        let place = Span::new(self.span.start() + start, self.span.start() + old_end);
        vec![Edit { place, text: spelling[start..new_end].into() }]
    }

    /// Rewrites a block scalar. Only whole words on one line change, to keep its folds and
    /// indentation.
    fn rewrite_block(&self, new: &str, source: &str) -> Vec<Edit> {
        let old = self.as_str().unwrap_or_default();
        let (start, old_end, new_end) = difference(old, new);
        let start = old[..start].trim_end_matches(|c: char| !c.is_whitespace()).len();
        let tail = old[old_end..].find(char::is_whitespace).unwrap_or(old.len() - old_end);
        let (part, text) = (start..old_end + tail, &new[start..new_end + tail]);
        let is_words = |text: &str| {
            !text.is_empty() && text.trim() == text && !text.contains(char::is_control)
        };
        if !is_words(&old[part.clone()]) || !is_words(text) {
            return Vec::new();
        }
        self.spans_of(&[part], source)
            .into_iter()
            .map(|place| Edit { place, text: text.into() })
            .collect()
    }
}

/// Puts quotes round an unquoted YAML value. Its lines fold just as they did.
pub fn quote_plain(value: Span, source: &str) -> Vec<Edit> {
    let written = value.of(source);
    let quote = if written.contains(['"', '\\']) { "'" } else { "\"" };
    let inner = written.match_indices(quote).map(|(at, _)| value.start() + at);
    let mut edits = vec![Edit { place: Span::empty(value.start()), text: quote.into() }];
    edits.extend(inner.map(|at| Edit { place: Span::new(at, at + 1), text: quote.repeat(2) }));
    edits.push(Edit { place: Span::empty(value.end()), text: quote.into() });
    edits
}

/// `text` as a string that JSON and YAML read alike.
pub(super) fn double_quoted(text: &str) -> String {
    let escaped = |c| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    serde_json::Value::from(text).to_string().chars().map(escaped).collect()
}

/// Whether some YAML loader refuses the character, or takes it for a line end.
fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether YAML reads `text` as that very string, in a block or between brackets.
pub(super) fn is_safe_unquoted(text: &str) -> bool {
    let keywords = ["null", "true", "false", "yes", "no", "on", "off"];
    text.starts_with(char::is_alphabetic)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && text.chars().all(|c| c.is_alphanumeric() || " _-./:?=&%@+~()!;".contains(c))
        && !keywords.iter().any(|keyword| text.eq_ignore_ascii_case(keyword))
}

/// Where two texts start to differ, and where the difference ends in each.
fn difference(old: &str, new: &str) -> (usize, usize, usize) {
    fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
        a.zip(b).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
    }
    let start = shared(old.chars(), new.chars());
    let tail = shared(old[start..].chars().rev(), new[start..].chars().rev());
    (start, old.len() - tail, new.len() - tail)
}

impl Node {
    /// A copy in which the innermost node at each of these spans has a new value, and keeps its span.
    pub fn with_values(&self, values: &HashMap<Span, &Node>) -> Node {
        let member = |member: &Member| {
            Member::written(
                member.key.clone(),
                member.key_span,
                member.key_quoting,
                member.value.with_values(values),
            )
        };
        let value = match (values.get(&self.span), &self.value) {
            (Some(new), _) if self.children().all(|child| child.span != self.span) => {
                new.value.clone()
            }
            (_, Value::List(items)) => {
                Value::List(items.iter().map(|item| item.with_values(values)).collect())
            }
            (_, Value::Map(map)) => Value::Map(map.members().iter().map(member).collect()),
            (_, scalar) => scalar.clone(),
        };
        Node { value, ..*self }
    }
}
