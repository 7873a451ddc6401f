//! A policy-as-code linter for the memory that AI agents propose.

mod config;
mod detect;
mod engine;
mod expr;
mod finding;
mod formats;
mod git;
mod globs;
mod owner_file;
mod paths;
mod policy;
mod schema;
mod snapshot;
mod source;
mod suggest;
mod value;
mod words;
