//! A policy-as-code linter for the memory that AI agents propose.

mod cli;
mod config;
mod detect;
mod engine;
mod expr;
mod finding;
mod fix;
mod formats;
mod git;
mod globs;
mod lsp;
mod owner_file;
mod paths;
mod policy;
mod report;
mod run;
mod schema;
mod snapshot;
mod source;
mod suggest;
mod value;
mod words;

pub use self::cli::main;
