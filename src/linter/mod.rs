//! `Linter`, which every front end calls, and the rules that it runs. It prints nothing.

mod baseline;
mod cache;
mod context;
mod document;
mod eval;
mod file_cache;
mod files;
mod fix;
mod fix_candidate;
mod group_entry;
mod history;
mod host;
mod input;
mod invalid_fields;
mod message;
mod pairs;
mod parsed_blobs;
mod pipeline;
mod recognition;
mod record;
mod results;
mod rules;
mod run;
mod suppress;
#[cfg(test)]
mod tests;
mod violation;

pub use self::cache::Cache;
pub use self::context::Progress;
pub use self::fix::{FixedFiles, apply_fixes};
pub use self::pipeline::{Linter, Outcome, Request};
pub use self::run::{Run, RunOptions, show_paths_from};
