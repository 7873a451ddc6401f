//! Finds the copies of known secrets in a text.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

/// The shortest secret that is taken for the same secret in any file, unless it is a plain word.
const SHORTEST_DISTINCTIVE: usize = 8;

/// A set of strings to search for.
#[derive(Default)]
pub struct Literals {
    texts: Vec<String>,
    finder: OnceLock<Option<AhoCorasick>>,
}

impl Literals {
    pub fn new<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let mut texts: Vec<_> = texts.map(str::to_owned).collect();
        texts.sort_unstable();
        texts.dedup();
        Self { texts, finder: OnceLock::new() }
    }

    /// Only those of `texts` that can be told from ordinary words.
    pub fn distinctive<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let is_word =
            |text: &str| text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        Self::new(texts.filter(|text| text.len() >= SHORTEST_DISTINCTIVE && !is_word(text)))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(String::as_str)
    }

    pub fn occurrences(&self, text: &str) -> Vec<Range<usize>> {
        if self.texts.is_empty() {
            return Vec::new();
        }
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
