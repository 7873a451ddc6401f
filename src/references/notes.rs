//! Looks up a note by its name, as a wiki link or a host's own scheme gives it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::citing::Citing;
use super::reference::{Reference, Resolution, Status};
use super::tree::joined;
use crate::formats::{Document, Format};
use crate::{paths, suggest};

/// How many levels below a folder its notes may lie.
const NOTE_DEPTH: usize = 3;
/// The most names that one is compared with. With more, none is suggested.
const MOST_COMPARED: usize = 500;

/// The notes in and below one folder.
pub struct NoteNames {
    /// By the slug of its file's name, each path from the tree's root.
    by_file_name: BTreeMap<String, String>,
    /// The slugs of the names in their front matter.
    titles: OnceLock<Vec<String>>,
    /// The slugs, grouped by the digits in them.
    by_digits: OnceLock<BTreeMap<String, Vec<String>>>,
}

impl Citing<'_> {
    pub(super) fn resolve_note(self, reference: &Reference) -> Resolution {
        let (text, site) = (reference.text(), self.site());
        let mut schemes = self.settings.note_schemes.iter();
        let named = schemes.find_map(|(prefix, folder)| {
            let end = site.path.find(folder.as_str())? + folder.len();
            Some((prefix, text.strip_prefix(prefix.as_str())?, &site.path[..end]))
        });
        match named {
            Some((prefix, name, folder)) => self.named_note(reference, prefix, name, folder),
            None => self.wiki_link(reference),
        }
    }

    /// The host looks just at that path below its folder.
    fn named_note(
        self,
        reference: &Reference,
        prefix: &str,
        name: &str,
        folder: &str,
    ) -> Resolution {
        let file = format!("{}.md", name.strip_suffix(".md").unwrap_or(name));
        let Some(target) = joined(folder, &file).filter(|_| is_name(name)) else {
            return Resolution::default();
        };
        let beside = joined(&self.site().folders[0], &file);
        if beside.iter().chain([&target]).any(|path| self.find(path).exists()) {
            return Resolution::of(Status::Found);
        }
        let as_name = |path: &str| {
            let name = path.strip_prefix(folder)?.trim_start_matches('/').strip_suffix(".md")?;
            is_name(name).then(|| format!("{prefix}{name}"))
        };
        let past = self.past_of(reference, &format!("/{target}"));
        if let Some(moved) =
            past.replacement.as_deref().and_then(|path| as_name(path.trim_start_matches('/')))
        {
            return Resolution { replacement: Some(moved), ..past };
        }
        let (names, slug) = (self.notes_below(folder), self.settings.slug(name));
        let meant = names.by_file_name.get(&slug).or_else(|| names.nearest(&slug));
        let (status, commit) = match past.status {
            Status::Moved | Status::Gone => (Status::Gone, past.commit),
            _ => (Status::Missing, None),
        };
        let replacement = meant.and_then(|path| as_name(path));
        Resolution { status, commit, replacement, causes: vec![target], ..Resolution::default() }
    }

    /// A wiki link may give a file's stem or its `name`, in any spelling, and from any folder.
    fn wiki_link(self, reference: &Reference) -> Resolution {
        let (name, folder) = (reference.text(), &self.site().folders[0]);
        let slug = self.settings.slug(name);
        if !is_name(name) || slug.is_empty() {
            return Resolution::default();
        }
        let exists =
            |file: &str| joined(folder, file).is_some_and(|path| self.find(&path).exists());
        if exists(&format!("{name}.md")) || exists(name) {
            return Resolution::of(Status::Found);
        }
        let (names, checkout) = (self.notes_below(folder), self.checkout());
        if names.by_file_name.contains_key(&slug)
            || self.titles(&names).binary_search(&slug).is_ok()
            || checkout.is_some_and(|checkout| checkout.has_note(self.vfs, self.settings, &slug))
        {
            return Resolution::of(Status::Found);
        }
        let stem = |path: &str| {
            Some(paths::file_name(path).strip_suffix(".md")?.to_owned()).filter(|it| is_name(it))
        };
        let former = checkout.and_then(|it| {
            it.removed_note(self.vfs, self.settings, &self.citation(it, name), &slug)
        });
        let past = former.map(|path| self.past_of(reference, &format!("/{path}")));
        match past.filter(|past| matches!(past.status, Status::Moved | Status::Gone)) {
            Some(past) => {
                let is_only = |path: &&str| {
                    let name = paths::file_name(path);
                    checkout.is_some_and(|checkout| {
                        checkout.paths(self.vfs, &self.citation(checkout, name)).len() == 1
                    })
                };
                let replacement = past.replacement.as_deref().filter(is_only).and_then(stem);
                Resolution {
                    is_certain: past.is_certain && replacement.is_some(),
                    replacement,
                    ..past
                }
            }
            None => Resolution {
                replacement: names
                    .nearest(&slug)
                    .filter(|it| **it != self.site().path)
                    .and_then(|it| stem(it)),
                causes: vec![folder.clone()],
                ..Resolution::of(Status::Missing)
            },
        }
    }

    /// The Markdown files in and below a folder. At the root, where it could be anything, just in it.
    pub(super) fn note_paths(self, folder: &str) -> Vec<String> {
        let depth = if folder.is_empty() { 0 } else { NOTE_DEPTH };
        let mut files = self.site().tree.files_below(self.vfs, folder, depth);
        files.retain(|path| Format::of(path) == Format::Markdown);
        if let Some(checkout) = self.checkout() {
            // Memory that git ignores as a whole is still memory.
            let is_listed = |path: &str| checkout.lists(self.vfs, &self.absolute(path));
            if is_listed(&self.site().path) {
                files.retain(|path| paths::parent(path) == folder || is_listed(path));
            }
        }
        files
    }

    fn notes_below(self, folder: &str) -> Arc<NoteNames> {
        self.index.names(self.absolute(folder), || {
            let named =
                self.note_paths(folder).into_iter().map(|path| (self.settings.slug(&path), path));
            NoteNames {
                by_file_name: named.collect(),
                titles: OnceLock::new(),
                by_digits: OnceLock::new(),
            }
        })
    }

    fn titles(self, names: &NoteNames) -> &[String] {
        names.titles.get_or_init(|| {
            let title = |path: &String| {
                let note = Document::read(Format::LooseMarkdown, self.read(path)?.into_bytes());
                let name = note.tree.values.first()?.get("name")?.as_str()?;
                Some(self.settings.slug(name.trim_matches(['"', '\''])))
            };
            let mut titles: Vec<_> = names.by_file_name.values().filter_map(title).collect();
            titles.sort_unstable();
            titles
        })
    }
}

impl NoteNames {
    /// The note whose name `slug` misspells. One with another number is another note.
    fn nearest(&self, slug: &str) -> Option<&String> {
        let by_digits = self.by_digits.get_or_init(|| {
            let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for slug in self.by_file_name.keys() {
                groups.entry(digits(slug)).or_default().push(slug.clone());
            }
            groups
        });
        let alike = by_digits.get(&digits(slug)).filter(|group| group.len() <= MOST_COMPARED)?;
        self.by_file_name.get(suggest::misspelt(slug, alike.iter().map(String::as_str))?)
    }
}

fn digits(name: &str) -> String {
    name.chars().filter(char::is_ascii_digit).collect()
}

/// False for a stand-in, a shell's test and the like.
fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "_./ -".contains(c))
}
