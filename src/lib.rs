//! A policy-as-code linter for the memory that AI agents write.
//!
//! A program that stores an agent's memory can check each file before it writes it:
//!
//! ```
//! let note = "Run the tests from /home/maya/atlas.\n";
//! let report = candlint::check_content("memory-bank/progress.md", note)?;
//!
//! assert!(report.passes(), "there is no error, only a warning");
//! let finding = &report.findings()[0];
//! assert_eq!((finding.rule(), finding.position()), ("memory/home-path", (1, 20)));
//! # Ok::<(), candlint::Error>(())
//! ```
//!
//! To check many files with one policy, load it once as a [`Linter`].
#![warn(missing_docs)]

mod api;
mod atomic;
mod cache;
mod cli;
mod config;
mod detect;
mod diagnostic;
mod expr;
mod formats;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod git;
mod globs;
mod hook;
mod inspect;
mod linter;
mod loading;
mod lsp;
mod memo;
mod paths;
mod policy;
mod references;
mod report;
mod schema;
mod source;
mod suggest;
mod testing;
mod value;
mod vfs;
mod words;
mod workspace;

pub use self::api::{Error, Finding, Linter, Report, check, check_content};
pub use self::cli::main;
