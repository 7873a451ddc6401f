//! The tree that every format is read into. Each value remembers where it was written.

mod edits;
mod fields;
mod json;
mod node;
mod pointer;
mod source_map;

pub use self::edits::quote_plain;
pub use self::fields::{line_end, yaml_lines};
pub use self::node::{Map, Member, Node, Quoting, Value};
pub use self::pointer::{Pointer, Pointers};
