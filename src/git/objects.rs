//! Commits, tree entries and blobs, as plain data.

use std::sync::Arc;

/// An object's name in hex, SHA-1 or SHA-256.
pub type Oid = Arc<str>;

/// A file of the index or of a commit.
#[derive(Clone, Debug)]
pub struct TreeEntry {
    /// From the root, with `/`. A byte that is not UTF-8 is written `\xNN`.
    pub path: String,
    pub blob: Blob,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    pub oid: Oid,
    /// The content is the target of a symbolic link.
    pub is_link: bool,
}

#[derive(Debug)]
pub struct Commit {
    pub id: Oid,
    /// The first parent.
    pub parent: Option<Oid>,
    pub is_merge: bool,
    /// The latest commit time among this commit and its listed ancestors.
    pub order: i64,
    /// Against the first parent, or against nothing for a root commit.
    pub changes: Vec<FileChange>,
}

/// A path whose content differs between two trees: `old` and `new` are never equal.
#[derive(Debug)]
pub struct FileChange {
    pub path: String,
    pub old: Option<Blob>,
    pub new: Option<Blob>,
}
