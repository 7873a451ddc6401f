//! CEL: checking, evaluation and blame. It does no I/O: a [`Host`] supplies files and redaction.

mod check;
mod env;
mod eval;
mod functions;
mod pattern;
mod reads;
mod syntax;
mod template;
#[cfg(test)]
mod tests;
mod time;
mod type_set;

use std::ops::Range;
use std::sync::Arc;

pub use self::check::{Expect, Type, Types};
pub use self::env::{Env, Host, RecordVersion, Variable};
use self::eval::Evaluator;
pub use self::eval::{Cause, EvalError, Item};
pub use self::reads::Reads;
use self::syntax::Ast;
pub use self::template::Template;
use crate::value::Node;

/// Something wrong with an expression, found without running it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    /// Bytes of the text that was compiled.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl CompileError {
    fn new(span: &Range<usize>, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into(), help: None }
    }

    fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}

fn did_you_mean(name: &str) -> String {
    format!("Did you mean `{name}`?")
}

/// Named expressions. Each may use those defined before it.
#[derive(Clone, Debug, Default)]
pub struct Lets(Vec<(Arc<str>, Program)>);

impl Lets {
    pub fn define(&mut self, name: &str, program: Program) -> Result<(), String> {
        let reason = if !syntax::is_identifier(name) {
            "is not a name: use letters, digits and `_`, and start with no digit"
        } else if syntax::is_reserved(name) {
            "is reserved"
        } else if self.get(name).is_some() {
            "is defined twice"
        } else {
            self.0.push((name.into(), program));
            return Ok(());
        };
        Err(format!("`{name}` {reason}"))
    }

    fn get(&self, name: &str) -> Option<&(Arc<str>, Program)> {
        self.0.iter().find(|(defined, _)| **defined == *name)
    }
}

/// One compiled expression.
#[derive(Clone, Debug)]
pub struct Program(Arc<Ast>);

impl Program {
    /// Checks the syntax alone. An unknown name is left to [`Self::check`] or to run time.
    pub fn compile(text: &str, lets: &Lets) -> Result<Self, CompileError> {
        syntax::parse(text, lets).map(|tree| Self(Arc::new(tree)))
    }

    /// The type of the result, and every mistake outside the bodies of lets.
    pub fn check(&self, types: &Types, expect: Expect) -> (Type, Vec<CompileError>) {
        check::check(&self.0, types, expect)
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.0.uses[variable as usize]
    }

    pub fn note_reads(&self, reads: &mut Reads) {
        reads.note(&self.0.root);
    }

    pub fn holds<'a>(&'a self, env: &Env<'a>) -> Result<bool, EvalError<'a>> {
        Evaluator::new(env).test(&self.0.root).map_err(|error| *error)
    }

    /// The result as plain data. What JSON has no type for becomes a string.
    pub fn value<'a>(&'a self, env: &Env<'a>) -> Result<Node, EvalError<'a>> {
        Evaluator::new(env).node(&self.0.root).map_err(|error| *error)
    }

    /// A list's elements or a map's keys. Null and an absent optional have none.
    pub fn items<'a>(&'a self, env: &Env<'a>) -> Result<Vec<Item<'a>>, EvalError<'a>> {
        Evaluator::new(env).items(&self.0.root).map_err(|error| *error)
    }

    /// The present input nodes that decided the result, the most relevant first.
    pub fn blame<'a>(&'a self, env: &Env<'a>) -> Vec<&'a Node> {
        eval::blame(&self.0.root, env)
    }

    /// Tells programs apart, so that work on a let is done once however often it is used.
    fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}
