//! The tree that every format is read into. Each value remembers where it was written.

mod edits;
mod json;
mod node;
mod pointer;
mod source_map;

pub use self::edits::quote_plain;
pub use self::node::{Map, Member, Node, Quoting, Value};
pub use self::pointer::{Pointer, Pointers};
