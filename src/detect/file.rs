//! Runs a set of detectors over all that a file holds, and maps each hit back to its bytes.

use std::ops::Range;

use super::literals::Literals;
use super::text::{Detectors, Hit, SECRETS, SetId, Unescaped, base64_text};
use crate::source::{Edit, Span};
use crate::value::{Member, Node, Quoting, Value};

/// Everything in one file that can hold words.
pub struct ScanInput<'a> {
    pub source: &'a str,
    pub values: &'a [Node],
    /// Members that were written but lost to a duplicate key or a merge.
    pub lost: Vec<&'a Member>,
    pub loose: LooseText,
}

/// What the source holds outside its values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LooseText {
    Nothing,
    /// Comments, or a Markdown body.
    Prose,
    /// Text that did not parse, and so may still have its escapes.
    Unparsed,
}

#[derive(Debug)]
pub struct Detection<'a> {
    /// Just what was detected, as it is written.
    pub span: Span,
    /// The same, decoded.
    pub text: String,
    /// What it is, such as "an e-mail address".
    pub name: &'a str,
    /// The value that holds it, or whose key does.
    pub holder: Option<&'a Node>,
    /// What was found inside, if the text is base64.
    decoded: Vec<String>,
    scalar: Span,
    quoting: Quoting,
}

impl Detection<'_> {
    /// The text, and what it stands for if it is escaped or in base64.
    pub(super) fn spellings(&self) -> Vec<String> {
        let mut all = self.decoded.clone();
        all.push(self.text.clone());
        all.extend(Unescaped::of_any_syntax(&self.text).map(|plain| plain.text));
        for plain in all.iter().filter_map(|text| base64_text(text)).collect::<Vec<_>>() {
            // A Basic credential is a user's name, a colon and the password.
            let password = plain
                .split_once(':')
                .map(|(user, password)| if password.is_empty() { user } else { password });
            all.extend(password.map(|password| password.trim().to_owned()));
            all.push(plain.trim().to_owned());
        }
        all
    }

    /// The edits that put `word` in its place and leave the file well formed.
    pub fn replace(&self, word: &str, source: &str) -> Vec<Edit> {
        self.quoting.replace_part(self.scalar, self.span, word, source)
    }
}

impl Detectors {
    /// Each hit once, in the order of the source.
    pub fn scan_file<'a>(&'a self, set: SetId, contents: &ScanInput<'a>) -> Vec<Detection<'a>> {
        let has_escapes = || contents.source.contains('\\');
        if self.needs_non_ascii(set) && contents.source.is_ascii() && !has_escapes() {
            return Vec::new();
        }
        let mut found = Scan::run(contents, |text, key| self.scan(set, text, key));
        if !found.is_empty() && self.set(SECRETS) == Some(set) {
            // Away from its key or sentence no detector recognises a password, so look for copies.
            let known = Literals::distinctive(found.iter().flat_map(Detection::spellings));
            let is_new = |span: Span| {
                let next = found.partition_point(|found| found.span.end() <= span.start());
                found.get(next).is_none_or(|found| span.end() <= found.span.start())
            };
            let mut copies = Vec::new();
            if has_escapes()
                || known.occurrences(contents.source).into_iter().any(|range| is_new(range.into()))
            {
                copies = Scan::run(contents, |text, _| copies_in(text, &known));
                copies.retain(|copy| is_new(copy.span));
            }
            found.append(&mut copies);
            found.sort_by_key(|found| found.span);
        }
        found
    }
}

fn copies_in(text: &str, known: &Literals) -> Vec<Hit<'static>> {
    let stands_alone = |range: &Range<usize>| {
        !text[..range.start].ends_with(char::is_alphanumeric)
            && !text[range.end..].starts_with(char::is_alphanumeric)
    };
    let copies = known.occurrences(text).into_iter().filter(stands_alone);
    copies
        .map(|range| Hit { range, name: "a second copy of a secret", decoded: Vec::new() })
        .collect()
}

struct Scan<'a, Find> {
    /// The hits in a text, given the key that it is the value of.
    find: Find,
    source: &'a str,
    found: Vec<Detection<'a>>,
    /// The spans of the scalars seen, when there is text between them to scan as well.
    covered: Option<Vec<Span>>,
}

impl<'a, Find: Fn(&str, Option<&str>) -> Vec<Hit<'a>>> Scan<'a, Find> {
    fn run(contents: &ScanInput<'a>, find: Find) -> Vec<Detection<'a>> {
        let covered = (contents.loose != LooseText::Nothing).then(Vec::new);
        let mut scan = Self { find, source: contents.source, found: Vec::new(), covered };
        contents.values.iter().for_each(|value| scan.node(value, None));
        contents.lost.iter().for_each(|member| scan.member(member));
        scan.loose_text(contents.loose);
        let mut found = scan.found;
        found.sort_by_key(|found| (found.span.start(), std::cmp::Reverse(found.span.end())));
        found.dedup_by(|later, earlier| earlier.span.contains(later.span));
        found
    }

    fn node(&mut self, node: &'a Node, key: Option<&str>) {
        match &node.value {
            Value::List(items) => items.iter().for_each(|item| self.node(item, key)),
            Value::Map(map) => map.members().iter().for_each(|member| self.member(member)),
            Value::Null | Value::Bool(_) => {}
            Value::String(text) => self.scalar(text, node.span, key, node, || node.clone()),
            Value::Int(_) | Value::UInt(_) | Value::Float(_) => {
                self.scalar(node.span.of(self.source), node.span, key, node, || node.clone());
            }
        }
    }

    fn member(&mut self, member: &'a Member) {
        self.scalar(&member.key, member.key_span, None, &member.value, || member.key_node());
        self.node(&member.value, Some(&member.key));
    }

    fn scalar(
        &mut self,
        text: &str,
        span: Span,
        key: Option<&str>,
        holder: &'a Node,
        written: impl FnOnce() -> Node,
    ) {
        if let Some(covered) = &mut self.covered {
            covered.push(span);
        }
        let hits = (self.find)(text, key);
        if hits.is_empty() {
            return;
        }
        let written = written();
        let parts: Vec<_> = hits.iter().map(|hit| hit.range.clone()).collect();
        let found =
            hits.into_iter().zip(written.spans_of(&parts, self.source)).map(|(hit, part)| {
                Detection {
                    span: part,
                    text: Span::from(hit.range).of(text).to_owned(),
                    name: hit.name,
                    decoded: hit.decoded,
                    holder: Some(holder),
                    scalar: span,
                    quoting: written.quoting,
                }
            });
        self.found.extend(found);
    }

    fn loose_text(&mut self, loose: LooseText) {
        let Some(mut covered) = self.covered.take() else { return };
        covered.push(Span::empty(self.source.len()));
        covered.sort_unstable();
        let mut start = 0;
        for next in covered {
            let gap = Span::new(start, next.start());
            let text = gap.of(self.source);
            start = start.max(next.end());
            if text.bytes().all(|byte| byte.is_ascii_punctuation() || byte.is_ascii_whitespace()) {
                continue;
            }
            self.gap(text, |part| Span::new(gap.start() + part.start, gap.start() + part.end));
            if loose == LooseText::Unparsed
                && let Some(unescaped) = Unescaped::of_backslashes(text)
            {
                let offset = |at| gap.start() + unescaped.written_at(at);
                self.gap(&unescaped.text, |part| Span::new(offset(part.start), offset(part.end)));
            }
        }
    }

    fn gap(&mut self, text: &str, place: impl Fn(Range<usize>) -> Span) {
        for hit in (self.find)(text, None) {
            let (span, text) =
                (place(hit.range.clone()), Span::from(hit.range).of(text).to_owned());
            let quoting = Quoting::Verbatim;
            self.found.push(Detection {
                span,
                text,
                name: hit.name,
                decoded: hit.decoded,
                holder: None,
                scalar: span,
                quoting,
            });
        }
    }
}
