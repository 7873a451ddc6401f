//! The type checker. It reports only what is wrong for every record: an unknown type fits anywhere,
//! and so does the result of an error.

mod calls;
mod checker;
mod operators;
mod schema;
mod types;
mod variables;

pub use self::checker::{CURSOR, Expect, check, type_at_cursor};
pub use self::types::Type;
pub use self::variables::Types;
