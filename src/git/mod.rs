//! A read-only view of a repository, through the `git` program (2.34 or later).
//!
//! Nothing here writes to the repository, fetches, or lets git's configuration start a program.
//! The number of git processes does not depend on the number of files or commits.

mod allowed_signers;
mod batch;
mod command;
mod commit_list;
mod diff_tree;
mod error;
mod graph;
mod history;
mod ignore;
mod locate;
mod log;
mod loose;
mod made_up;
mod objects;
mod raw;
mod reflog;
mod repository;
mod signature;
#[cfg(test)]
mod tests;

pub use self::allowed_signers::AllowedSigners;
pub use self::error::Error;
pub use self::graph::CommitGraph;
pub use self::history::{FileVersion, History, PathEvent};
pub use self::ignore::{IgnoreCheck, ignored};
pub use self::locate::{HeadStamp, find_root, is_nested_worktree, is_root};
pub use self::made_up::Writes;
pub use self::objects::{Blob, Commit, FileChange, Object, Oid, Tree, TreeEntry, WorkFile};
pub use self::reflog::Cause;
pub use self::repository::Repository;
pub use self::signature::Signatures;
