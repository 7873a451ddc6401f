//! Tells whether other notes mention a file. Their words are gathered once for all files that ask.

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
    words: HashMap<String, [usize; 2]>,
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
        let is_one_word = stem.chars().all(is_in_word);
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
            let (text, nth) =
                (plain(&percent_decode_str(&text).decode_utf8_lossy()), mentions.texts.len());
            let mut add = |word: &str| match mentions.words.get_mut(word) {
                Some([_, last]) => *last = nth,
                None => drop(mentions.words.insert(word.to_owned(), [nth; 2])),
            };
            text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).for_each(&mut add);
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

/// `project-auth.md` is no mention of `auth.md`.
fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-'
}
