//! Scans one document. One walk serves all sets, and each set is searched at most once, on first
//! use.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::detection::{Detection, located};
use super::detectors::{Detectors, SetId};
use super::prefilter::Places;
use super::search::Hit;
use super::walk::{DocumentText, for_each_text};
use crate::detect::redact::literals::Literals;
use crate::detect::redact::redactor::{Redactor, Secrets};
use crate::detect::spec::detector::{POSSIBLE_SECRETS, SECRETS};
use crate::formats::Document;
use crate::source::{Span, merged};

/// How many words and bytes before a secret are used to tell it from the others in its file.
const LEAD_WORDS: usize = 3;
const LEAD_BYTES: usize = 200;

pub struct DocumentScan<'a> {
    detectors: &'a Detectors,
    document: &'a Document,
    /// The texts in which some detector has to look.
    texts: OnceCell<Vec<(DocumentText<'a>, Places)>>,
    by_set: OnceCell<Vec<OnceCell<Vec<Detection<'a>>>>>,
    /// The certain secrets, the possible ones and the faint ones, which one scan finds.
    by_level: OnceCell<[Vec<Detection<'a>>; 3]>,
    secrets: OnceCell<Option<Arc<Secrets>>>,
}

impl<'a> DocumentScan<'a> {
    pub fn new(detectors: &'a Detectors, document: &'a Document) -> Self {
        let (texts, by_set, by_level, secrets) = Default::default();
        Self { detectors, document, texts, by_set, by_level, secrets }
    }

    /// The detections of `set`, in source order.
    pub fn detections(&self, set: SetId) -> &[Detection<'a>] {
        match self.detectors.set_names().nth(set.index()) {
            Some(SECRETS) => &self.by_level()[0],
            Some(POSSIBLE_SECRETS) => &self.by_level()[1],
            _ => {
                let empty = || self.detectors.set_names().map(|_| OnceCell::new()).collect();
                self.by_set.get_or_init(empty)[set.index()].get_or_init(|| self.scan(set))
            }
        }
    }

    /// The secrets, the possible secrets and the hits of `never_print`. `None` if the document has none.
    pub fn secrets(&self) -> Option<&Arc<Secrets>> {
        let find = || {
            let others = self.detectors.hiding_sets().iter().flat_map(|&set| self.detections(set));
            let found: Vec<_> =
                self.secret_detections().chain(others.filter(|found| found.is_hidden)).collect();
            (!found.is_empty()).then(|| Arc::new(Secrets::new(&found, self.document.text())))
        };
        self.secrets.get_or_init(find).as_ref()
    }

    /// The certain secrets, and then the possible ones.
    pub fn secret_detections(&self) -> impl Iterator<Item = &Detection<'a>> {
        self.by_level().iter().flatten()
    }

    /// The secrets, if something has already asked for them. It starts no scan.
    pub fn known_secrets(&self) -> Option<Arc<Secrets>> {
        self.secrets.get()?.clone()
    }

    pub fn redactor(&self) -> Redactor<'_> {
        self.detectors.redactor(self.secrets().map(Arc::as_ref))
    }

    /// The last few words that lead to a secret in its line and its value. They hold no other secret.
    pub fn words_before(&self, found: &Detection<'_>) -> String {
        let (text, end) = (self.document.text(), found.span.start());
        let mut start = text.floor_char_boundary(end.saturating_sub(LEAD_BYTES));
        if found.holder.is_some() {
            start = start.max(found.scalar.start());
        }
        let near = self.secrets().map(|secrets| secrets.overlapping(Span::new(start, end)));
        let start = near.and_then(<[Span]>::last).map_or(start, |other| other.end().min(end));
        let line = Span::new(start, end).of(text).rsplit(['\n', '\r']).next().unwrap_or_default();
        let line = self.redactor().without_known(line);
        let words = line.rsplit(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.take(LEAD_WORDS).collect::<Vec<_>>().join(" ")
    }

    fn scan(&self, set: SetId) -> Vec<Detection<'a>> {
        let texts = self.texts.get_or_init(|| {
            let mut texts = Vec::new();
            for_each_text(self.document, |text| {
                if let Some(places) = self.detectors.places(text.as_str(), text.key) {
                    texts.push((text, places));
                }
            });
            texts
        });
        let mut found = Vec::new();
        for (text, places) in texts {
            let mut hits = self.detectors.scan_places(set, text.as_str(), text.key, places);
            // Code has many names that look chosen, so a guess counts one level less there.
            for hit in hits.iter_mut().filter(|hit| hit.is_guess && self.document.tree.is_code) {
                (hit.is_faint, hit.is_doubtful) = (hit.is_doubtful, true);
            }
            if !hits.is_empty() {
                found.extend(located(hits, text, self.document.text()));
            }
        }
        outermost(found)
    }

    fn by_level(&self) -> &[Vec<Detection<'a>>; 3] {
        self.by_level.get_or_init(|| {
            let found = self.detectors.set(SECRETS).map(|set| self.scan(set)).unwrap_or_default();
            let (mut doubtful, mut certain): (Vec<_>, Vec<_>) =
                found.into_iter().partition(|found| found.is_doubtful);
            if !certain.is_empty() {
                certain.extend(self.copies(&certain));
                certain.sort_by_key(|found| found.span);
                doubtful.retain(|found| is_apart(&certain, found.span));
            }
            let (faint, possible) = doubtful.into_iter().partition(|found| found.is_faint);
            [certain, possible, faint]
        })
    }

    /// Finds the other copies of `secrets`. No detector recognises a password away from its key or
    /// sentence.
    fn copies(&self, secrets: &[Detection<'a>]) -> Vec<Detection<'a>> {
        let known = Literals::distinctive(secrets.iter().flat_map(Detection::spellings));
        let mut copies = Vec::new();
        for_each_text(self.document, |text| {
            copies.extend(located(copies_in(text.as_str(), &known), &text, self.document.text()));
        });
        copies.retain(|copy| is_apart(secrets, copy.span));
        // A copy is replaced with its original, without which no later check would know it.
        let certain = secrets.iter().filter(|found| found.has_certain_fix);
        let certain = Literals::distinctive(certain.flat_map(Detection::spellings));
        for copy in &mut copies {
            copy.has_certain_fix = !certain.occurrences(&copy.text).is_empty();
        }
        outermost(copies)
    }
}

fn copies_in(text: &str, known: &Literals) -> Vec<Hit<'static>> {
    let stands_alone = |range: &Range<usize>| {
        !text[..range.start].ends_with(char::is_alphanumeric)
            && !text[range.end..].starts_with(char::is_alphanumeric)
    };
    let copies = known.occurrences(text).into_iter().filter(stands_alone).map(Span::from);
    let name = "a second copy of a secret";
    let hit = |span: Span| Hit { range: span.range(), name, ..Hit::default() };
    merged(copies.collect()).into_iter().map(hit).collect()
}

/// Sorts detections by position, and drops any that lies within another of its level.
fn outermost(mut found: Vec<Detection<'_>>) -> Vec<Detection<'_>> {
    found.sort_by_key(|it| (it.span.start(), it.is_doubtful, Reverse(it.span.end())));
    found.dedup_by(|later, earlier| {
        earlier.span.contains(later.span) && earlier.is_doubtful <= later.is_doubtful
    });
    found
}

/// Whether `span` overlaps none of `found`, which are in order.
fn is_apart(found: &[Detection<'_>], span: Span) -> bool {
    let next = found.partition_point(|found| found.span.end() <= span.start());
    found.get(next).is_none_or(|found| span.end() <= found.span.start())
}

impl Detectors {
    /// Whether the hits of this set are secrets or possible secrets.
    pub fn is_secret_set(&self, set: SetId) -> bool {
        matches!(self.set_names().nth(set.index()), Some(SECRETS | POSSIBLE_SECRETS))
    }

    /// The secrets of a document that no rule runs on.
    pub fn secrets_of(&self, document: &Document) -> Arc<Secrets> {
        DocumentScan::new(self, document).secrets().cloned().unwrap_or_default()
    }
}
