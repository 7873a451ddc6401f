//! Finds mistakes before a rule runs. It reports only what is wrong for every record: an unknown
//! type fits anywhere, and so does the result of a mistake.

mod calls;
mod checker;
mod operators;
mod schema;
mod types;
mod variables;

pub use self::checker::{Expect, check};
pub use self::types::Type;
pub use self::variables::Types;
