//! A read-only view of a repository, through the `git` program (2.34 or later).
//!
//! Nothing here writes to the repository, fetches, or lets git's configuration start a program.
//! The number of git processes does not depend on the number of files or commits.

mod batch;
mod command;
mod error;
mod ignore;
mod locate;
mod loose;
mod raw;
mod repository;
mod signature;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use error::Error;
pub use ignore::ignored;
pub use locate::find_root;
pub use repository::Repository;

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
    pub is_merge: bool,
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
