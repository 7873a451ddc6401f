//! How fixes edit a file, and the loop that applies them.

pub mod append;
mod apply;
pub mod candidate;
mod passes;
mod patch;

pub use self::apply::apply_fixes;
pub use self::passes::FixedFiles;
