//! Text to tree: `cel-core` parses, and the result is lowered to a tree of our own.

mod ast;
mod calls;
mod lower;
mod names;
mod parse;
mod scan;

pub use self::ast::*;
pub use self::calls::MACROS;
pub use self::names::{is_identifier, is_reserved};
pub use self::parse::parse;
pub use self::scan::{balanced, template_end, tokens};
