//! Compiled expressions, and lets: named expressions that other expressions can use.

use std::sync::{Arc, OnceLock};

use super::check::{self, Expect, Type, Types};
use super::error::CompileError;
use super::eval::{self, Env, EvalError, Evaluator, Item};
use super::reads::Reads;
use super::syntax::{self, Ast, Definition, Let};
use super::trace::{Step, trace};
use super::variable::Variable;
use crate::value::Node;

/// Named expressions. Each may use those defined before it.
#[derive(Clone, Debug, Default)]
pub struct Lets {
    pub(super) all: Vec<Let>,
    /// The number of leading lets that a later definition may replace.
    replaceable: usize,
}

impl Lets {
    /// Marks all current lets as replaceable by later definitions.
    #[must_use]
    pub fn replaceable(self) -> Self {
        Self { replaceable: self.all.len(), ..self }
    }

    /// Adds `later`, which replace any of the same name. Its replaceable ones must be the first.
    #[must_use]
    pub fn then(mut self, later: &Self) -> Self {
        self.replaceable += later.replaceable;
        self.all.extend_from_slice(&later.all);
        self
    }

    #[must_use]
    pub fn without_replaceable(mut self) -> Self {
        Self { all: self.all.split_off(self.replaceable), replaceable: 0 }
    }

    pub fn define(&mut self, name: &str, program: Program) -> Result<(), String> {
        self.add(Definition { name: name.into(), source: None, ast: Some(program.0).into() })
    }

    /// Defines a name whose text is compiled when something first uses it.
    pub fn declare(&mut self, name: &str, parameters: &[&str], text: &str) -> Result<(), String> {
        let source = Some((text.into(), parameters.iter().map(|&name| name.into()).collect()));
        self.add(Definition { name: name.into(), source, ast: OnceLock::new() })
    }

    fn add(&mut self, definition: Definition) -> Result<(), String> {
        let name = &*definition.name;
        let reason = if !syntax::is_identifier(name) {
            "is not a name: use letters, digits and `_`, and start with no digit"
        } else if syntax::is_reserved(name) {
            "is reserved"
        } else if self.all[self.replaceable..].iter().any(|defined| *defined.name == *name) {
            "is defined twice"
        } else {
            self.all.push(Arc::new(definition));
            return Ok(());
        };
        Err(format!("`{name}` {reason}"))
    }
}

/// One compiled expression.
#[derive(Clone, Debug)]
pub struct Program(Arc<Ast>);

impl Program {
    /// Parses `text`. An unknown name is left to [`Self::check`] or to run time.
    pub fn compile(text: &str, lets: &Lets) -> Result<Self, CompileError> {
        Self::compile_let(text, lets, &[])
    }

    /// Like [`Self::compile`], for a let. With parameters, the result can only be checked and
    /// defined, not evaluated.
    pub fn compile_let(text: &str, lets: &Lets, parameters: &[&str]) -> Result<Self, CompileError> {
        syntax::parse(text, &lets.all, parameters).map(|tree| Self(Arc::new(tree)))
    }

    /// The type of the result, and every error outside the bodies of lets.
    pub fn check(&self, types: &Types, expect: Expect) -> (Type, Vec<CompileError>) {
        check::check(&self.0, types, expect)
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.0.uses[variable as usize]
    }

    /// A name that it uses which needs the text of the record's file.
    pub fn needs_open_file(&self) -> Option<&'static str> {
        self.0.needs_open_file
    }

    /// Whether the expression may read git's history.
    pub fn traces(&self) -> bool {
        self.0.traces
    }

    /// Whether the expression depends on the parameters that control how references are found and
    /// classified.
    pub fn reads_references(&self) -> bool {
        self.0.reads_references
    }

    /// Adds the record fields that this can read to `reads`.
    pub fn note_reads(&self, reads: &mut Reads) {
        reads.note(&self.0.root);
    }

    /// Evaluates this as a condition.
    pub fn holds<'a>(&'a self, env: &Env<'a>) -> Result<bool, EvalError<'a>> {
        Evaluator::new(env).test(&self.0.root).map_err(|error| *error)
    }

    /// The result as plain data. Values with no JSON type become strings.
    pub fn value<'a>(&'a self, env: &Env<'a>) -> Result<Node, EvalError<'a>> {
        Evaluator::new(env).node(&self.0.root).map_err(|error| *error)
    }

    /// A list's elements or a map's keys. Null and an absent optional have none.
    pub fn items<'a>(&'a self, env: &Env<'a>) -> Result<Vec<Item<'a>>, EvalError<'a>> {
        Evaluator::new(env).items(&self.0.root).map_err(|error| *error)
    }

    /// This expression and its parts, each with its value.
    pub fn trace<'a>(&'a self, env: &Env<'a>) -> Vec<Step> {
        trace(&self.0, env)
    }

    /// The present input nodes that decided the result, the most relevant first.
    pub fn blame<'a>(&'a self, env: &Env<'a>) -> Vec<&'a Node> {
        eval::blame(&self.0.root, env)
    }
}
