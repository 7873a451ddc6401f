//! Finds projects, resolves their policies, and chooses the rules and files that a check covers.

mod change_set;
mod claim;
mod error;
mod levels;
mod options;
mod project;
mod resolver;
mod revisions;
mod rule_selection;
mod sources;

pub use self::change_set::{ChangeSet, TreeDiff};
pub use self::claim::PathClaim;
pub use self::error::{Error, redact, redact_path};
pub use self::levels::{FileLevels, Levels};
pub use self::options::Options;
pub use self::project::Project;
pub use self::resolver::{PolicyResolver, ProjectRoot};
pub use self::revisions::{Mode, PolicyFrom, Revisions};
pub use self::rule_selection::rule_advice;
pub use self::sources::PolicySources;
