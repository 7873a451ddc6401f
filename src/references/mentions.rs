//! Tells whether other notes mention a file. Their words are gathered once for all files that ask.

use std::borrow::Cow;

use compact_str::CompactString;
use foldhash::HashMap;
use percent_encoding::percent_decode_str;

use super::citing::Citing;
use super::tree::{Lookup, joined};
use crate::paths;

/// The texts of one file, or of the notes in one folder.
#[derive(Default)]
pub struct Mentions {
    /// Each with its path from the tree's root, in lower case and with `-` for `_`.
    texts: Vec<(String, String)>,
    /// For each word and wiki link, the first and the last of the texts that hold it.
    words: HashMap<CompactString, [usize; 2]>,
}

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
        let stem = plain(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        let is_other = |&nth: &usize| mentions.texts[nth].0 != site.path;
        let holds = |word: &str| mentions.words.get(word).is_some_and(|at| at.iter().any(is_other));
        let is_one_word = stem.bytes().all(is_in_word);
        holds(&stem)
            || [name]
                .into_iter()
                .chain(title)
                .any(|name| holds(&format!("[[{}", settings.slug(name))))
            || !is_one_word
                && mentions
                    .texts
                    .iter()
                    .any(|(path, text)| *path != site.path && text.contains(&stem))
    }

    fn gather(self, path: &str) -> Mentions {
        let files = match self.find(path) {
            Lookup::File(real) => vec![real.into_owned()],
            _ => self.note_paths(path),
        };
        let mut mentions = Mentions::default();
        for (path, text) in
            files.into_iter().filter_map(|path| self.read(&path).map(|text| (path, text)))
        {
            let decoded = match text.contains('%') {
                true => percent_decode_str(&text).decode_utf8_lossy(),
                false => Cow::from(&text),
            };
            let (text, nth) = (plain(&decoded), mentions.texts.len());
            let mut add =
                |word: &str| mentions.words.entry(word.into()).or_insert([nth; 2])[1] = nth;
            let mut start = 0;
            for word in text.as_bytes().split(|&byte| !is_in_word(byte)) {
                if !word.is_empty() {
                    add(&text[start..start + word.len()]);
                }
                start += word.len() + 1;
            }
            for link in text.split("[[").skip(1).filter_map(|rest| rest.split_once([']', '|', '#']))
            {
                add(&format!("[[{}", self.settings.slug(link.0)));
            }
            mentions.texts.push((path, text));
        }
        mentions
    }
}

fn plain(text: &str) -> String {
    text.to_ascii_lowercase().replace('_', "-")
}

/// For a byte of a [`plain`] text. A hyphen counts, so `project-auth.md` is no mention of `auth.md`.
fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')
}
