//! Tells whether other notes mention a file. Their texts are read once for all files that ask.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use memchr::memmem;
use percent_encoding::percent_decode_str;

use super::citing::Citing;
use super::tree::{Lookup, joined};
use crate::paths;

/// One search for all names of a folder costs about as much as this many for one name.
const SEARCHES_BEFORE_INDEX: usize = 128;

/// The texts of one file, or of the notes in one folder.
#[derive(Default)]
pub struct Mentions {
    /// Each with its path from the tree's root, in lower case and with `-` for `_`.
    texts: Vec<(String, String)>,
    /// The texts that hold each wiki link, by its slug.
    links: HashMap<String, Holders>,
    /// For each stem in a folder that asks often, the texts that hold it. That keeps time linear.
    stems: OnceLock<HashMap<String, Holders>>,
    searches: AtomicUsize,
}

/// The positions of up to two texts, which is enough to find one other than the asking file.
type Holders = Vec<usize>;

impl Citing<'_> {
    /// Whether the file at `path`, or another note in the folder there, names this one by its stem or,
    /// in a wiki link, by its `title`.
    pub fn is_mentioned_in(self, path: &str, title: Option<&str>) -> bool {
        let (site, settings) = (self.site(), self.settings);
        let Some(path) = joined(if path.starts_with('/') { "" } else { &site.folders[0] }, path)
        else {
            return false;
        };
        let mentions = self.index.mentions(self.absolute(&path), || self.gather(&path));
        let name = paths::file_name(&site.path);
        let stems = || {
            site.tree
                .files_below(self.vfs, &site.folders[0], 0)
                .iter()
                .map(|path| stem(path))
                .collect()
        };
        let is_other = |&nth: &usize| mentions.texts[nth].0 != site.path;
        let is_linked = |name: &str| {
            mentions.links.get(&settings.slug(name)).is_some_and(|at| at.iter().any(is_other))
        };
        mentions.holders(&stem(name), stems).iter().any(is_other)
            || [name].into_iter().chain(title).any(is_linked)
    }

    fn gather(self, path: &str) -> Mentions {
        let files = match self.find(path) {
            Lookup::File(real) => vec![real.into_owned()],
            _ => self.note_paths(path),
        };
        let mut mentions = Mentions::default();
        for path in files {
            let Some(text) = self.read(&path) else { continue };
            let text = plain(&match text.contains('%') {
                true => percent_decode_str(&text).decode_utf8_lossy(),
                false => Cow::from(&text),
            });
            for at in memmem::find_iter(text.as_bytes(), "[[") {
                if let Some((name, _)) = text[at + 2..].split_once(['[', ']', '|', '#']) {
                    let holders = mentions.links.entry(self.settings.slug(name)).or_default();
                    add(holders, mentions.texts.len());
                }
            }
            mentions.texts.push((path, text));
        }
        mentions
    }
}

impl Mentions {
    /// Up to two of the texts that hold `name` between the bounds of words. `likely` lists the names
    /// that may be asked for next.
    fn holders(&self, name: &str, likely: impl FnOnce() -> Vec<String>) -> Holders {
        if self.searches.fetch_add(1, Ordering::Relaxed) >= SEARCHES_BEFORE_INDEX
            && let Some(holders) = self.stems.get_or_init(|| self.search_all(likely())).get(name)
        {
            return holders.clone();
        }
        let finder = memmem::Finder::new(name);
        let holds = |text: &str| {
            finder.find_iter(text.as_bytes()).any(|at| is_whole(text, at..at + name.len()))
        };
        (0..self.texts.len()).filter(|&nth| holds(&self.texts[nth].1)).take(2).collect()
    }

    fn search_all(&self, names: Vec<String>) -> HashMap<String, Holders> {
        let Ok(searcher) = AhoCorasick::new(&names) else { return HashMap::default() };
        let mut holders = vec![Vec::new(); names.len()];
        for (nth, (_, text)) in self.texts.iter().enumerate() {
            for found in
                searcher.find_overlapping_iter(text).filter(|found| is_whole(text, found.range()))
            {
                add(&mut holders[found.pattern()], nth);
            }
        }
        names.into_iter().zip(holders).collect()
    }
}

fn is_whole(text: &str, range: Range<usize>) -> bool {
    text.get(..range.start).is_some_and(|before| !before.ends_with(is_in_word))
        && text.get(range.end..).is_some_and(|after| !after.starts_with(is_in_word))
}

fn stem(path: &str) -> String {
    let name = paths::file_name(path);
    plain(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

fn add(holders: &mut Holders, nth: usize) {
    if holders.len() < 2 && !holders.contains(&nth) {
        holders.push(nth);
    }
}

fn plain(text: &str) -> String {
    text.to_ascii_lowercase().replace('_', "-")
}

/// A hyphen counts, so `project-auth.md` is no mention of `auth.md`.
fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_answers_as_the_search_does() {
        let texts = ["see auth.md", "project-auth, café", "(auth) and db"];
        let texts = texts.map(|text| (String::new(), text.to_owned())).into();
        let mentions = Mentions { texts, ..Mentions::default() };
        let likely = || ["auth", "café", "project"].map(str::to_owned).into();
        for _ in 0..SEARCHES_BEFORE_INDEX {
            assert_eq!(mentions.holders("auth", likely), [0, 2]);
            assert_eq!(mentions.holders("café", likely), [1]);
            assert_eq!(mentions.holders("db", likely), [2]);
            assert!(mentions.holders("project", likely).is_empty());
        }
        assert!(mentions.stems.get().is_some());
    }
}
