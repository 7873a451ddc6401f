//! Names one version of one file, and says where its bytes are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::paths;

/// One version of one file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct File {
    pub root: Arc<Path>,
    /// The path from the project root, with `/` separators.
    pub path: Box<str>,
    pub storage: Storage,
    /// The commit, if this is a version from an older commit.
    pub commit: Option<Arc<str>>,
}

/// Where a file's bytes are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    AtPath,
    /// At another path: behind a link, or under a name that is not UTF-8.
    Elsewhere(Box<Path>),
    Blob(Arc<str>),
    /// In memory only.
    Bytes(Arc<[u8]>),
}

impl File {
    /// The file at the absolute `path`, in the project at `root`.
    pub fn at(root: &Arc<Path>, path: &Path) -> Self {
        let storage =
            if path.to_str().is_some() { Storage::AtPath } else { Storage::Elsewhere(path.into()) };
        Self {
            root: Arc::clone(root),
            path: paths::relative(root, path).into(),
            storage,
            commit: None,
        }
    }

    pub fn absolute(&self) -> PathBuf {
        let mut path = PathBuf::with_capacity(self.root.as_os_str().len() + 1 + self.path.len());
        path.extend([&self.root, Path::new(&*self.path)]);
        if self.path.starts_with("..") { paths::normalize(&path) } else { path }
    }

    /// The absolute path as text, with `/`.
    pub fn full_path(&self) -> String {
        let full = match self.root.to_str() {
            Some(root) if !self.path.starts_with("..") => [root, "/", &self.path].concat(),
            _ => self.absolute().to_string_lossy().into_owned(),
        };
        if cfg!(windows) { full.replace('\\', "/") } else { full }
    }

    /// The path to open, for a file that is not in git's store.
    pub fn on_disk(&self) -> PathBuf {
        match &self.storage {
            Storage::Elsewhere(path) => path.to_path_buf(),
            Storage::AtPath | Storage::Blob(_) | Storage::Bytes(_) => self.absolute(),
        }
    }
}
