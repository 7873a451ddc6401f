//! Finds projects, resolves their policies, and chooses the rules and files that a check covers.

mod change_set;
mod claim;
mod config_chain;
mod diff_builder;
mod error;
mod home;
mod levels;
mod locks;
mod merged_sides;
mod nesting;
mod options;
mod policy_cache;
mod policy_resolver;
mod policy_sources;
mod project;
mod revisions;
mod root;
mod rule_selection;
mod tree_diff;
mod unrun;

pub use self::change_set::{ChangeSet, ChangedOnly};
pub use self::claim::{PathClaim, PathClaims};
pub use self::error::{Error, redact, redact_path};
pub use self::home::{MovedFolders, home_folder, user_files};
pub use self::levels::{FileLevels, Levels};
pub use self::locks::LockedInput;
pub use self::options::Options;
pub use self::policy_cache::PolicyCache;
pub use self::policy_resolver::PolicyResolver;
pub use self::policy_sources::PolicySources;
pub use self::project::Project;
pub use self::revisions::{Mode, PolicyFrom, Revisions};
pub use self::root::ProjectRoot;
pub use self::rule_selection::{kind_named, rule_advice};
pub use self::tree_diff::{CommitInfo, TreeDiff};
