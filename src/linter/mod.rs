//! `Linter`, which every front end calls, and the rules that it runs. It prints nothing.

mod changes;
mod context;
mod derived_nodes;
mod document_context;
mod eval_command;
mod evaluate_rule;
mod explain;
mod file_results;
mod files;
mod find_records;
mod fix;
mod fix_candidate;
mod git;
mod group_entry;
mod host;
mod incremental;
mod input_file;
mod invalid_fields;
mod list;
mod message;
mod neighbour_cache;
mod pairs;
mod parsed_blobs;
mod pipeline;
mod record_context;
mod record_history;
mod rules;
mod run;
mod suppress;
#[cfg(test)]
mod tests;
mod walk_diffs;
mod write_baseline;
mod writes;

pub use self::context::Progress;
pub use self::explain::Explanation;
pub use self::fix::{FixedFiles, apply_fixes};
pub use self::incremental::Cache;
pub use self::list::Query;
pub use self::pipeline::{Linter, Outcome, Request};
pub use self::run::{Job, Run, RunOptions, show_paths_from};
pub use self::writes::{Content, FileWrite, Part, Writer};
