//! Finds the claimed files that a walk of the disk leaves out, so that a pass can say so.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::file::File;
use super::listing::{FileFilter, Listing};
use super::view::Vfs;
use crate::{git, paths};

/// How many entries of an ignored folder are looked at: most such folders are build output.
const MOST_ENTRIES: usize = 64;
/// The bound for a folder whose own path says that it may hold claimed files.
const MOST_LIKELY_ENTRIES: usize = 10_000;

impl Vfs {
    /// The files and folders that git ignores, although a kind claims something in them.
    pub fn claimed_but_ignored(&self, listing: &Listing, filter: &dyn FileFilter) -> Vec<PathBuf> {
        let holds_claimed = |path: &&PathBuf| {
            let is_likely = path.is_dir() && filter.may_hold(&File::at(&self.root, path));
            let entries = WalkDir::new(path).max_depth(if is_likely { usize::MAX } else { 3 });
            let entries = entries.into_iter().flatten();
            let entries = entries.take(if is_likely { MOST_LIKELY_ENTRIES } else { MOST_ENTRIES });
            let files = entries.filter(|entry| !entry.file_type().is_dir());
            let mut files = files.map(|entry| File::at(&self.root, entry.path()));
            files.any(|file| filter.claims(&file) && !filter.refuses(&file))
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
