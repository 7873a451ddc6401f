//! Finds the files that a path or a glob names, without walking the project.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::entries::EntryType;
use super::file::File;
use super::git_tree::FileType;
use super::store::Store;
use super::unread::is_submodule;
use super::view::Vfs;
use crate::globs::{Globs, has_wildcard};
use crate::paths;

/// Folders that `**` does not enter.
const UNSEARCHED: [&str; 2] = [".git", "node_modules"];

impl Vfs {
    /// The file at `path`, under its path without links. `None` if it lies outside the project.
    pub fn locate(&self, path: &Path) -> Option<File> {
        if !path.starts_with(&self.root)
            || self.overlay.file_type(&self.store, path).ok()? != FileType::File
        {
            return None;
        }
        let real = self.real(path)?;
        let named = if real.starts_with(&self.root) { &real } else { path };
        Some(File { storage: self.storage_of(&real), ..File::at(&self.root, named) })
    }

    /// The paths below `folder` that `pattern` matches, in order. Links inside the project are
    /// followed, and one that leads nowhere counts as a file.
    pub fn glob(&self, folder: &Path, pattern: &str) -> Vec<PathBuf> {
        let steps: Vec<_> = pattern.split('/').map(|step| (step, Globs::new([step]))).collect();
        let mut found = Vec::new();
        self.add_matches(folder.to_owned(), &steps, &mut HashSet::new(), &mut found);
        found.sort();
        found.dedup();
        found
    }

    /// Whether the folder of `path` lists its name in this very letter case.
    pub fn is_spelt_so(&self, path: &Path) -> bool {
        let folder = path.parent().and_then(|folder| self.real(folder));
        let entries = folder.map(|folder| self.entries(&folder)).unwrap_or_default();
        entries.into_iter().any(|(name, _)| path.ends_with(&*name))
    }

    /// The text of the link at `path`, if it leads nowhere.
    pub fn dangling_link(&self, path: &Path) -> Option<Vec<u8>> {
        let target = self.store.link_target(path)?;
        // A commit does not say what lies outside it, and a submodule may not be checked out.
        let is_unknown = || {
            let named = paths::normalize(&path.with_file_name("").join(paths::os_path(&target)));
            match &self.store {
                Store::Git(tree) => {
                    !named.starts_with(&self.root)
                        || tree.submodules().any(|folder| named.starts_with(folder))
                }
                Store::Disk | Store::Empty => named.ancestors().any(is_submodule),
            }
        };
        let is_dangling = self.overlay.file_type(&self.store, path).is_err() && !is_unknown();
        is_dangling.then_some(target)
    }

    fn add_matches(
        &self,
        path: PathBuf,
        steps: &[(&str, Globs)],
        entered: &mut HashSet<PathBuf>,
        found: &mut Vec<PathBuf>,
    ) {
        let Ok(file_type) = self.overlay.file_type(&self.store, &path) else {
            return found.extend(self.dangling_link(&path).map(|_| path));
        };
        match (steps, file_type) {
            ([] | [("**", _)], FileType::File) => found.push(path),
            ([], _) | (_, FileType::File | FileType::Special) => {}
            ([("**", _), rest @ ..], _) => {
                self.add_matches(path.clone(), rest, entered, found);
                let Some(real) = self.real(&path).filter(|real| entered.insert(real.clone()))
                else {
                    return;
                };
                for (name, entry_type) in self.entries(&real) {
                    let may_match = rest.is_empty() || !matches!(entry_type, EntryType::File);
                    if may_match && !UNSEARCHED.contains(&&*name) {
                        self.add_matches(path.join(name), steps, entered, found);
                    }
                }
            }
            ([(step, globs), rest @ ..], _) if has_wildcard(step) => {
                let entries = self.real(&path).map(|real| self.entries(&real)).unwrap_or_default();
                for (name, _) in entries.into_iter().filter(|(name, _)| globs.covers(name)) {
                    self.add_matches(path.join(name), rest, entered, found);
                }
            }
            ([(step, _), rest @ ..], _) => {
                self.add_matches(paths::normalize(&path.join(step)), rest, entered, found);
            }
        }
    }

    /// `path` without links, if that lies in the project. The user's own links may lead anywhere.
    fn real(&self, path: &Path) -> Option<PathBuf> {
        let unsaved = || self.overlay.below(path).next().map(|_| path.to_owned());
        let real = self.store.resolve(path).or_else(unsaved)?;
        (self.is_home || real.starts_with(&self.root)).then_some(real)
    }
}
