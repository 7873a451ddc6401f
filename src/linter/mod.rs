//! `Linter`, which every front end calls, and the rules that it runs. It prints nothing.

pub mod changes;
pub mod context;
mod file_write;
mod fix;
pub mod host;
pub mod incremental;
pub mod job;
mod merge;
mod notes;
pub mod pipeline;
mod plan;
pub mod review;
pub mod rules;
pub mod run;
pub mod scan;
pub mod suppress;
#[cfg(test)]
mod tests;
mod writes;

pub use self::context::Progress;
pub use self::file_write::{Content, FileWrite, Part, is_same_text, pair_moves, text_of};
pub use self::fix::{FixedFiles, apply_fixes};
pub use self::incremental::Cache;
pub use self::job::{Job, Role};
pub use self::merge::merge;
pub use self::pipeline::{Linter, Outcome, Request};
pub use self::plan::{LoadedProjects, RunOptions};
pub use self::run::{Run, show_paths_from};
pub use self::writes::Writer;
