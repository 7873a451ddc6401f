//! Evaluation, by walking the tree. A rule that only reads and compares fields allocates nothing.

mod access;
mod arguments;
mod arithmetic;
mod blame;
mod calls;
mod compare;
mod containers;
mod convert;
mod env;
mod error;
mod evaluator;
mod format;
mod host_calls;
mod lists;
mod loops;
mod strings;
mod urls;
mod val;

pub use self::blame::blame;
pub use self::env::{Env, Item};
pub use self::error::{Cause, EvalError, SharedBudget};
pub use self::evaluator::Evaluator;
