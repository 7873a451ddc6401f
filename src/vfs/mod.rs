//! One view of a project's files, be they on disk, in the index, in a commit or in an editor.

mod list;
mod store;
mod tree;
mod walk;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::list::{Filter, ListedFile, Listing, Origin};
pub use self::store::{FileType, Store};
pub use self::tree::GitTree;
use crate::diagnostic::{File, Storage};
use crate::formats::MAX_BYTES;
use crate::git;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {}", .0.display(), plainly(.1))]
    Unreadable(PathBuf, io::Error),
    /// A path that was named.
    #[error("cannot find {}: {}", .0.display(), plainly(.1))]
    Missing(PathBuf, io::Error),
    #[error(transparent)]
    Git(#[from] git::Error),
}

/// The system's words for an error, without its number.
pub fn plainly(error: &io::Error) -> String {
    let text = error.to_string();
    let words = text.split(" (os error").next().unwrap_or_default();
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

#[derive(Clone)]
pub struct Vfs {
    pub root: Arc<Path>,
    pub store: Store,
    /// The files and folders to check. Absolute.
    pub targets: Vec<PathBuf>,
    /// Content that stands in for a file's: unsaved text, standard input, or a fix being tried.
    pub overlay: BTreeMap<PathBuf, Arc<[u8]>>,
}

pub type Visit<'a> = &'a mut dyn FnMut(usize, u64, &mut dyn Read);

impl Vfs {
    pub fn new(root: &Arc<Path>, store: Store, targets: Vec<PathBuf>) -> Self {
        Self { root: Arc::clone(root), store, targets, overlay: BTreeMap::new() }
    }

    /// Calls `visit` with the position, size and content of each file, and returns what went wrong.
    pub fn open_each(&self, files: &[&File], visit: Visit<'_>) -> Vec<Error> {
        let (mut errors, mut positions, mut blobs) = (Vec::new(), Vec::new(), Vec::new());
        for (position, file) in files.iter().enumerate() {
            if let Storage::Blob(oid) = &file.stored {
                positions.push(position);
                blobs.push(oid);
            } else if let Some(content) = self.overlaid(file) {
                visit(position, content.len() as u64, &mut &content[..]);
            } else {
                let path = file.on_disk();
                match std::fs::File::open(&path).and_then(|open| Ok((open.metadata()?, open))) {
                    Ok((metadata, mut open)) => visit(position, metadata.len(), &mut open),
                    Err(error) => errors.push(Error::Unreadable(path, error)),
                }
            }
        }
        if let Store::Git(tree) = &self.store {
            let mut visit =
                |nth: usize, size, content: &mut dyn Read| visit(positions[nth], size, content);
            errors.extend(tree.repository.read_blobs(&blobs, &mut visit).err().map(Error::from));
        }
        errors
    }

    /// All of a file that was listed.
    pub fn content(&self, file: &File) -> Result<Vec<u8>, Error> {
        let mut content = Ok(Vec::new());
        let errors = self.open_each(&[file], &mut |_, _, reader| {
            let mut bytes = Vec::new();
            content = reader.read_to_end(&mut bytes).map(|_| bytes);
        });
        match errors.into_iter().next() {
            Some(error) => Err(error),
            None => content.map_err(|error| Error::Unreadable(file.on_disk(), error)),
        }
    }

    /// A file that a rule asks for. `None` if there is none, or if it lies outside.
    /// In a project without a root of its own nothing is outside, but what a link leads out to.
    pub fn neighbour(&self, path: &Path, has_own_root: bool) -> io::Result<Option<Vec<u8>>> {
        let is_unlinked = || self.store.resolve(path).is_some_and(|real| real == path);
        let anywhere = || (!has_own_root && is_unlinked()).then(|| self.store.entry(path).ok())?;
        match self.overlay.get(path) {
            Some(content) => Ok(Some(content.to_vec())),
            None if self.entry_inside(path).or_else(anywhere) == Some(FileType::File) => {
                self.store.read_at_most(path, MAX_BYTES).map(Some)
            }
            None => Ok(None),
        }
    }

    /// False for what lies outside, so that a candidate cannot ask about the machine.
    pub fn exists(&self, path: &Path) -> bool {
        let mut overlaid = self.overlay.range(path.to_owned()..);
        overlaid.next().is_some_and(|(first, _)| first.starts_with(path))
            || self.entry_inside(path).is_some()
    }

    /// Whether a file is one of the targets, or lies in one.
    pub fn is_target(&self, file: &File) -> bool {
        let is_whole_project = || {
            !file.path.starts_with("..") && self.targets.iter().any(|target| **target == *self.root)
        };
        is_whole_project() || self.targets.iter().any(|target| file.absolute().starts_with(target))
    }

    fn entry_inside(&self, path: &Path) -> Option<FileType> {
        let real = self.is_inside(path).then(|| self.store.resolve(path))??;
        self.is_inside(&real).then(|| self.store.entry(&real).ok())?
    }

    fn is_inside(&self, path: &Path) -> bool {
        path.starts_with(&self.root) || self.targets.iter().any(|target| path.starts_with(target))
    }

    fn overlaid(&self, file: &File) -> Option<&Arc<[u8]>> {
        (!self.overlay.is_empty()).then(|| self.overlay.get(&file.on_disk()))?
    }
}
