//! Takes secrets out of text. Reports accept only the types made here.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::literals::Literals;
use crate::detect::scan::detection::Detection;
use crate::detect::scan::detectors::Detectors;
use crate::detect::scan::walk::keyed_items;
use crate::detect::spec::detector::SECRETS;
use crate::source::{Source, Span, merged, spliced};
use crate::value::{Member, Node, Pointer, Value};

/// The replacement for a secret in a message, and in a file after `--fix`.
pub const REDACTED: &str = "[redacted]";
/// The mask over a secret in an excerpt. It differs from [`REDACTED`] because the file still holds
/// the secret.
const MASK: &str = "********";
/// The shortest secret whose copies are hidden too. A shorter one turns up in words by chance.
const SHORTEST_TRACED: usize = 4;
/// The shortest line of a long secret, such as a private key, that is traced on its own.
const SHORTEST_TRACED_LINE: usize = 16;

/// Text that holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Redacted(Box<str>);

impl Redacted {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Cuts it to `most` characters. Cutting before redacting could leave half a secret unrecognised.
    #[must_use]
    pub fn shortened(self, most: usize) -> Self {
        match self.0.char_indices().nth(most) {
            Some((end, _)) => Self(format!("{}…", &self.0[..end]).into()),
            None => self,
        }
    }
}

impl fmt::Display for Redacted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The secrets found in one file. Their copies are hidden too, since no detector recognises a
/// password away from its key or sentence.
#[derive(Default)]
pub struct Secrets {
    /// The secrets' spans, sorted and disjoint.
    spans: Vec<Span>,
    texts: Literals,
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secrets").field("spans", &self.spans).finish_non_exhaustive()
    }
}

impl Secrets {
    pub fn new(found: &[&Detection<'_>], source: &str) -> Self {
        let written = found.iter().map(|found| found.span.of(source).to_owned());
        // A form's data has `+` for a space.
        let in_form = found.iter().map(|found| found.text.replace(' ', "+"));
        let spellings =
            found.iter().flat_map(|found| found.spellings()).chain(written).chain(in_form);
        let lines = found.iter().flat_map(|found| found.text.split_whitespace());
        let texts = (spellings.filter(|text| text.len() >= SHORTEST_TRACED))
            .chain(lines.filter(|line| line.len() >= SHORTEST_TRACED_LINE).map(str::to_owned));
        Self {
            spans: merged(found.iter().map(|found| found.span).collect()),
            texts: Literals::new(texts),
        }
    }

    /// Merges the secrets of several files, keeping only the texts that can be told from ordinary
    /// words.
    pub fn union(all: &[Arc<Self>]) -> Self {
        let texts = Literals::distinctive(all.iter().flat_map(|secrets| secrets.texts.iter()));
        Self { spans: Vec::new(), texts }
    }

    /// Redacts these secrets in `text`. Returns `None` if it holds none.
    pub fn taken_out_of(&self, text: &str) -> Option<String> {
        replaced(text, self.texts.occurrences(text))
    }

    pub fn hide_in(&self, text: &mut Redacted) {
        if let Some(hidden) = self.taken_out_of(&text.0) {
            text.0 = hidden.into();
        }
    }

    /// The secrets and their copies in `source`, where they were found: sorted and disjoint.
    pub fn places_in(&self, source: &str) -> Vec<Span> {
        let copies = self.texts.occurrences(source).into_iter().map(Span::from);
        merged(copies.chain(self.spans.iter().copied()).collect())
    }

    /// The secrets that overlap `span` in their own file.
    pub fn overlapping(&self, span: Span) -> &[Span] {
        let rest = &self.spans[self.spans.partition_point(|it| it.end() <= span.start())..];
        &rest[..rest.partition_point(|it| it.start() < span.end())]
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }
}

/// Redacts the text of one file, or text that comes from no file.
#[derive(Clone, Copy)]
pub struct Redactor<'a> {
    detectors: &'a Detectors,
    known: Option<&'a Secrets>,
}

impl Detectors {
    pub fn redactor<'a>(&'a self, known: Option<&'a Secrets>) -> Redactor<'a> {
        Redactor { detectors: self, known }
    }

    /// Redacts text that comes from no checked file, or whose file is not at hand.
    pub fn redact(&self, text: &str) -> Redacted {
        self.redactor(None).text(text)
    }

    /// The secrets and possible secrets in `text`.
    pub fn secrets_in(&self, text: &str, key: Option<&str>) -> Vec<Range<usize>> {
        let hits = self.set(SECRETS).map(|set| self.scan(set, text, key)).unwrap_or_default();
        hits.into_iter().map(|hit| hit.range).collect()
    }
}

impl Redactor<'_> {
    /// Whether its file has any secret.
    pub fn knows_secrets(self) -> bool {
        self.known.is_some()
    }

    pub fn text(self, text: &str) -> Redacted {
        Redacted(self.replaced(text, None).unwrap_or_else(|| text.to_owned()).into())
    }

    /// Takes out the secrets of its file, and searches for no other.
    pub fn without_known(self, text: &str) -> String {
        let hidden = self.known.and_then(|known| known.taken_out_of(text));
        hidden.unwrap_or_else(|| text.to_owned())
    }

    /// Redacts step by step, because the escapes of a pointer could disguise a secret.
    pub fn pointer(self, pointer: &Pointer) -> Redacted {
        let steps = pointer.steps().iter().map(|step| self.text(step).to_string());
        Redacted(steps.collect::<Pointer>().to_string().into())
    }

    /// Redacts a path name by name, because a whole path can look like one long key.
    pub fn path(self, path: &str) -> Redacted {
        let names: Vec<_> = path.split('/').map(|name| self.text(name).0).collect();
        Redacted(names.join("/").into())
    }

    /// A copy of `node` with no secret in it. A message built from the copy is safe whatever its
    /// template does to a value.
    pub fn tree(self, node: &Node) -> Node {
        self.tree_under(node, None)
    }

    /// Like [`Self::tree`], but makes no copy if the node's file is known to hold no secret.
    pub fn safe(self, node: &Node) -> Cow<'_, Node> {
        if self.known.is_some() { Cow::Owned(self.tree(node)) } else { Cow::Borrowed(node) }
    }

    fn tree_under(self, node: &Node, key: Option<&str>) -> Node {
        let scalar = |text: &str| self.replaced(text, key).map(|text| Value::String(text.into()));
        let member = |member: &Member| {
            let value = self.tree_under(&member.value, Some(&member.key));
            Member::written(
                self.text(&member.key).as_str().into(),
                member.key_span,
                member.key_quoting,
                value,
            )
        };
        let value = match &node.value {
            Value::List(items) => Some(Value::List(
                keyed_items(items, key).map(|(item, key)| self.tree_under(item, key)).collect(),
            )),
            Value::Map(map) => Some(Value::Map(map.members().iter().map(member).collect())),
            Value::String(text) => scalar(text),
            Value::Int(_) | Value::UInt(_) | Value::Float(_) => scalar(&node.canonical()),
            Value::Null | Value::Bool(_) => None,
        };
        Node { value: value.unwrap_or_else(|| node.value.clone()), ..*node }
    }

    fn replaced(self, text: &str, key: Option<&str>) -> Option<String> {
        let mut parts = self.detectors.secrets_in(text, key);
        let others = self
            .detectors
            .hiding_sets()
            .iter()
            .flat_map(|&set| self.detectors.scan(set, text, key));
        parts.extend(others.filter(|hit| hit.is_hidden).map(|hit| hit.range));
        parts.extend(self.known.iter().flat_map(|known| known.texts.occurrences(text)));
        replaced(text, parts)
    }
}

/// Replaces `parts` with [`REDACTED`]. Returns `None` if there are none.
fn replaced(text: &str, parts: Vec<Range<usize>>) -> Option<String> {
    if parts.is_empty() {
        return None;
    }
    let parts = merged(parts.into_iter().map(Span::from).collect());
    Some(spliced(text, parts.into_iter().map(|part| (part, REDACTED))))
}

/// A source from which any part can be shown.
#[derive(Debug)]
pub struct Masked {
    source: Source,
    hidden: Vec<Span>,
}

impl Masked {
    /// Masks `secrets`, which must have been found in `source`.
    pub fn new(source: Source, secrets: &Secrets) -> Self {
        Self { source, hidden: secrets.spans.clone() }.and(secrets)
    }

    /// Also hides the copies of `secrets`, which may come from any file.
    #[must_use]
    pub fn and(mut self, secrets: &Secrets) -> Self {
        self.hidden
            .extend(secrets.texts.occurrences(self.source.text()).into_iter().map(Span::from));
        Self { hidden: merged(self.hidden), ..self }
    }

    /// Lines and positions, without the text.
    pub fn layout(&self) -> crate::source::Layout<'_> {
        self.source.layout()
    }

    /// The text of `span`, with a mask for each part of a secret. Line endings stay.
    pub fn cut(&self, span: Span) -> Redacted {
        let text = self.source.text();
        let first = self.hidden.partition_point(|secret| secret.end() <= span.start());
        let (mut shown, mut copied) = (String::new(), span.start());
        for secret in self.hidden[first..].iter().take_while(|secret| secret.start() < span.end()) {
            shown.push_str(Span::new(copied, secret.start()).of(text));
            let part = Span::new(secret.start().max(copied), secret.end().min(span.end()));
            for line in part.of(text).split_inclusive(['\r', '\n']) {
                let words = line.trim();
                shown.push_str(&if words.is_empty() {
                    line.to_owned()
                } else {
                    line.replacen(words, MASK, 1)
                });
            }
            copied = part.end();
        }
        Redacted((shown + Span::new(copied, span.end()).of(text)).into())
    }

    pub fn whole(&self) -> Redacted {
        self.cut(Span::new(0, self.source.text().len()))
    }
}
