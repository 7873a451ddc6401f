//! Finds the claimed files that a walk of the disk skips, so that a passing check can mention them.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::file::File;
use super::listing::{FileFilter, Listing};
use super::view::Vfs;
use crate::{git, paths};

/// The entry limit for searching an ignored folder. A larger one is assumed to be dependencies or
/// build output, and only its top is searched, unless its path suggests claimed files.
const MOST_ENTRIES: usize = 500;

impl Vfs {
    /// The files and folders that git ignores, although a kind claims something in them.
    pub fn claimed_but_ignored(&self, listing: &Listing, filter: &dyn FileFilter) -> Vec<PathBuf> {
        let file = |path: &Path| File::at(&self.root, path);
        let entries = |path: &Path, depth| -> Vec<_> {
            WalkDir::new(path)
                .max_depth(depth)
                .into_iter()
                .flatten()
                .take(MOST_ENTRIES + 1)
                .collect()
        };
        let is_claimed = |entry: &DirEntry| {
            let file = file(entry.path());
            !entry.file_type().is_dir() && filter.claims(&file) && !filter.refuses(&file)
        };
        let is_likely =
            |entry: &DirEntry| entry.file_type().is_dir() && filter.may_hold(&file(entry.path()));
        let holds_claimed = |path: &&PathBuf| match entries(path, usize::MAX) {
            all if all.len() <= MOST_ENTRIES => all.iter().any(is_claimed),
            _ => entries(path, 1).iter().any(|entry| is_claimed(entry) || is_likely(entry)),
        };
        let mut claimed: Vec<_> = listing.ignored.iter().filter(holds_claimed).cloned().collect();
        claimed.sort_unstable();
        claimed
    }
}

/// Whether an empty folder stands for a submodule that was not checked out.
pub fn is_submodule(folder: &Path) -> bool {
    let Some(top) = git::find_root(folder) else { return false };
    let modules = std::fs::read_to_string(top.join(".gitmodules")).unwrap_or_default();
    let settings = modules.lines().filter_map(|line| line.split_once('='));
    let mut folders = settings.filter(|(key, _)| key.trim() == "path");
    folders.any(|(_, path)| path.trim().trim_matches('"') == paths::relative(&top, folder))
}
