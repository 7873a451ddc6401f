//! The commands that use a `Linter` without reporting a check: `explain`, `list`, `eval`, `context`, `review`, and
//! writing the baseline.

mod baseline;
mod collect;
mod context;
mod eval;
mod explain;
mod list;
mod review;

pub use self::explain::Explanation;
pub use self::list::Query;
pub use self::review::Decided;
