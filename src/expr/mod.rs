//! CEL: checking, evaluation and blame. It does no I/O: a [`Host`] supplies files and redaction.

mod check;
mod command;
mod completion;
mod error;
mod eval;
mod functions;
mod host;
mod pattern;
mod program;
mod reads;
mod summaries;
mod syntax;
mod template;
#[cfg(test)]
mod tests;
mod time;
mod trace;
mod type_set;
mod url;
mod variable;

pub use self::check::{Expect, Type, Types};
pub use self::completion::{Name, NameKind, names_after};
pub use self::error::CompileError;
pub use self::eval::{Cause, Env, EvalError, Item, SharedBudget};
pub use self::host::{Fact, FileFact, Host, RecordVersion, ReferenceField, References};
pub use self::program::{Lets, Program};
pub use self::reads::Reads;
pub use self::template::Template;
pub use self::time::parse_date;
pub use self::trace::Step;
pub use self::variable::Variable;
