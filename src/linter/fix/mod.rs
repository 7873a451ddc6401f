//! How fixes edit a file, and the loop that applies them.

mod apply;
mod passes;
mod patch;

pub use self::apply::apply_fixes;
pub use self::passes::FixedFiles;
