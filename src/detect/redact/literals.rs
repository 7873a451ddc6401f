//! Finds the copies of known secrets in a text.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::detect::extract::decode::{Unescaped, base64_runs};

/// The shortest secret that is taken for the same secret in any file, unless it is a plain word.
const SHORTEST_DISTINCTIVE: usize = 8;

/// How many layers of escapes a copy is found under: a URL's, within a JSON string's.
const ESCAPE_LAYERS: usize = 2;

/// A set of strings to search for.
#[derive(Default)]
pub struct Literals {
    texts: Vec<String>,
    finder: OnceLock<Option<AhoCorasick>>,
}

impl Literals {
    pub fn new(texts: impl Iterator<Item = String>) -> Self {
        let mut texts: Vec<_> = texts.collect();
        texts.sort_unstable();
        texts.dedup();
        Self { texts, finder: OnceLock::new() }
    }

    /// Keeps only the `texts` that can be told from ordinary words.
    pub fn distinctive(texts: impl Iterator<Item = String>) -> Self {
        let is_word =
            |text: &str| text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        Self::new(texts.filter(|text| text.len() >= SHORTEST_DISTINCTIVE && !is_word(text)))
    }

    pub fn iter(&self) -> impl Iterator<Item = String> {
        self.texts.iter().cloned()
    }

    /// Finds the strings in `text`, plain, escaped or in base64. The ranges may overlap.
    pub fn occurrences(&self, text: &str) -> Vec<Range<usize>> {
        if self.texts.is_empty() {
            return Vec::new();
        }
        let encoded = base64_runs(text).filter(|(_, plain)| !self.verbatim(plain).is_empty());
        encoded.map(|(run, _)| run).chain(self.under_escapes(text, ESCAPE_LAYERS)).collect()
    }

    fn under_escapes(&self, text: &str, layers: usize) -> Vec<Range<usize>> {
        let mut found = self.verbatim(text);
        if layers > 0
            && let Some(plain) = Unescaped::of_any_syntax(text)
        {
            let inner = self.under_escapes(&plain.text, layers - 1);
            found.extend(inner.into_iter().map(|range| plain.as_written(range, text)));
        }
        found
    }

    fn verbatim(&self, text: &str) -> Vec<Range<usize>> {
        let mut builder = AhoCorasick::builder();
        builder
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA));
        match self.finder.get_or_init(|| builder.build(&self.texts).ok()) {
            Some(finder) => finder.find_iter(text).map(|found| found.range()).collect(),
            // With too many secrets to look for, no part of the text is known to be safe.
            None => std::iter::once(0..text.len()).collect(),
        }
    }
}
