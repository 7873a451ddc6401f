//! Walks folders on disk in parallel. It enters hidden ones, but never `.git`, a link or another
//! worktree of the same repository.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::error::ReadError;
use super::file::File;
use super::listing::{FileFilter, Listing, Origin};
use super::unread::is_submodule;
use super::view::{IgnoredFiles, Vfs};
use crate::{git, paths};

pub fn below(
    vfs: &Vfs,
    folder: &Path,
    depth: usize,
    filter: &dyn FileFilter,
    listing: &mut Listing,
) {
    // Git is asked once for each target. A folder that a link leads to is walked with those answers.
    if vfs.targets.iter().any(|it| it == folder)
        || !vfs.targets.iter().any(|it| folder.starts_with(it))
    {
        let own = git::find_root(folder).map(|root| ignored(vfs, &root, folder, false, listing));
        Arc::make_mut(&mut listing.ignored).extend(own.unwrap_or_default());
    }
    let ignored = Arc::clone(&listing.ignored);
    listing.extend(Walk { vfs, filter, start: folder, ignored: &ignored }.folder(folder, depth));
}

fn ignored(
    vfs: &Vfs,
    root: &Path,
    below: &Path,
    nested: bool,
    listing: &mut Listing,
) -> HashSet<PathBuf> {
    if vfs.ignored_files == IgnoredFiles::Check {
        return HashSet::new();
    }
    let paths = git::ignored(root, below, nested)
        .map_err(|error| listing.ignore_error = Some(error.into()));
    paths.unwrap_or_default().into_iter().collect()
}

#[derive(Clone, Copy)]
struct Walk<'a> {
    vfs: &'a Vfs,
    filter: &'a dyn FileFilter,
    start: &'a Path,
    ignored: &'a HashSet<PathBuf>,
}

impl Walk<'_> {
    fn folder(self, folder: &Path, depth: usize) -> Listing {
        let mut listing = Listing::default();
        let mut entries = Vec::new();
        for entry in WalkDir::new(folder).min_depth(1).max_depth(1) {
            match entry {
                Ok(entry) => entries.push(entry),
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    let cause =
                        error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                    listing.errors.push(ReadError::Unreadable(path, cause));
                }
            }
        }
        // Each folder is sorted on its own thread, which leaves little for the sort of all files.
        entries.sort_unstable_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        if entries.is_empty()
            && self.filter.may_hold(&File::at(&self.vfs.root, folder))
            && is_submodule(folder)
        {
            listing.submodules.push(folder.to_owned());
        }
        let has = |name: &str| entries.iter().any(|it| it.file_name().eq_ignore_ascii_case(name));
        self.filter.note_entries(&paths::relative(&self.vfs.root, folder), &has);
        let has_git = entries.extract_if(.., |entry| entry.file_name() == ".git").count() > 0;
        let is_nested =
            has_git && folder != self.start && git::find_root(folder).as_deref() == Some(folder);
        if is_nested && git::is_nested_worktree(folder) {
            return listing;
        }
        let own = is_nested.then(|| ignored(self.vfs, folder, folder, true, &mut listing));
        let walk = Walk { ignored: own.as_ref().unwrap_or(self.ignored), ..self };
        entries.retain(|entry| walk.ignored.is_empty() || !walk.ignored.contains(entry.path()));

        let (folders, files): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.file_type().is_dir());
        files.iter().for_each(|entry| walk.file(entry, &mut listing));
        let is_entered =
            |entry: &&DirEntry| walk.filter.enters(&paths::relative(&walk.vfs.root, entry.path()));
        if depth > 1 && !folders.is_empty() {
            let inner = folders
                .par_iter()
                .filter(is_entered)
                .map(|entry| walk.folder(entry.path(), depth - 1));
            inner.collect::<Vec<_>>().into_iter().for_each(|inner| listing.extend(inner));
        }
        listing
    }

    fn file(self, entry: &DirEntry, listing: &mut Listing) {
        let file = File::at(&self.vfs.root, entry.path());
        match entry.file_type() {
            kind if kind.is_symlink() && self.vfs.add_folder_link(&file, listing) => {}
            kind if kind.is_symlink() && self.vfs.add_dangling(&file, self.filter, listing) => {}
            _ if !self.filter.wants(&file) => listing.skip(&file, self.filter),
            kind if kind.is_file() => listing.add(file, Origin::Found),
            kind if kind.is_symlink() => self.vfs.add_link(file, Origin::Found, listing),
            _ => {}
        }
    }
}
