//! Commits, tree entries and blobs, as plain data.

use std::sync::Arc;

/// An object's name in hex, SHA-1 or SHA-256.
pub type Oid = Arc<str>;

/// All that the index or a commit holds.
#[derive(Default)]
pub struct Tree {
    pub files: Vec<TreeEntry>,
    /// Their paths, as a file's.
    pub submodules: Vec<String>,
}

/// A file of the index or of a commit.
#[derive(Clone, Debug)]
pub struct TreeEntry {
    /// From the root, with `/`. A byte that is not UTF-8 is written `\xNN`.
    pub path: String,
    pub blob: Blob,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blob {
    pub oid: Oid,
    /// The content is the target of a symbolic link.
    pub is_link: bool,
}

#[derive(Debug)]
pub struct Commit {
    pub id: Oid,
    pub parents: Vec<Oid>,
    /// The committer's date, in seconds since 1970.
    pub time: i64,
    /// Against the first parent, or against nothing for a root commit.
    pub changes: Vec<FileChange>,
}

/// A path whose content differs between two trees, or that a file was renamed to.
#[derive(Debug)]
pub struct FileChange {
    pub path: String,
    pub old: Option<Blob>,
    pub new: Option<Blob>,
    /// Where the file was before, if renames were looked for and this is one.
    pub renamed_from: Option<String>,
}

impl FileChange {
    /// Whether this change puts a file at a path that had none.
    pub fn makes(&self, path: &str) -> bool {
        self.path == path && (self.old.is_none() || self.renamed_from.is_some())
    }

    /// The path that this change leaves without a file.
    pub fn removed_path(&self) -> Option<&str> {
        self.renamed_from.as_deref().or(self.new.is_none().then_some(&self.path))
    }
}

/// A file that git tracks, or would add.
pub struct WorkFile {
    pub path: String,
    /// A sparse checkout leaves it off the disk.
    pub is_sparse: bool,
}
