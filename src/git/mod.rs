//! A read-only view of a repository, through the `git` program (2.34 or later).
//!
//! Nothing here writes to the repository, fetches, or lets git's configuration start a program.
//! The number of git processes does not depend on the number of files or commits.

mod allowed_signers;
mod batch;
mod command;
mod error;
mod ignore;
mod locate;
mod log;
mod loose;
mod objects;
mod raw;
mod repository;
mod signature;
#[cfg(test)]
mod tests;

pub use self::error::Error;
pub use self::ignore::ignored;
pub use self::locate::find_root;
pub use self::objects::{Blob, Commit, FileChange, Oid, TreeEntry};
pub use self::repository::Repository;
pub use self::signature::Signatures;
