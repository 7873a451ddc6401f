//! Unsaved text, which stands in for a file's: an editor's buffer, standard input, or a trial fix.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git_tree::FileType;
use super::store::Store;

/// Contents by absolute path. A clone copies the map, but not the contents.
#[derive(Clone, Default)]
pub struct Overlay(BTreeMap<PathBuf, Arc<[u8]>>);

impl Overlay {
    pub fn get(&self, path: &Path) -> Option<&Arc<[u8]>> {
        self.0.get(path)
    }

    /// The unsaved text of `path`, or else what `store` holds there.
    pub fn read(&self, store: &Store, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).map_or_else(|| store.read(path), |text| Ok(text.to_vec()))
    }

    /// What `path` is in `store`, once the unsaved files are added to it.
    pub fn file_type(&self, store: &Store, path: &Path) -> io::Result<FileType> {
        match self.below(path).next() {
            Some(first) if first == path => Ok(FileType::File),
            Some(_) => Ok(FileType::Folder),
            None => store.file_type(path),
        }
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn insert(&mut self, path: PathBuf, content: impl Into<Arc<[u8]>>) {
        self.0.insert(path, content.into());
    }

    pub fn remove(&mut self, path: &Path) {
        self.0.remove(path);
    }

    /// The paths that are `folder`, or lie below it.
    pub fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let paths = self.0.range(folder.to_owned()..).map(|(path, _)| path);
        paths.take_while(move |path| path.starts_with(folder))
    }
}
