//! Evaluation errors, and the step budget that guarantees termination.
//!
//! A message names types and quotes the expression's literals. It never holds a record's data,
//! which could be a secret.

use std::cell::Cell;

use super::val::Val;
use crate::value::Node;

#[derive(Debug)]
pub struct EvalError<'a> {
    pub message: String,
    pub cause: Cause<'a>,
}

#[derive(Debug)]
pub enum Cause<'a> {
    Budget,
    /// Git lacks the history to answer.
    NoHistory,
    Missing {
        parent: &'a Node,
        key: String,
    },
    /// The input nodes whose type or value was at fault, if any.
    Operands(Vec<&'a Node>),
}

/// An error, boxed so that a successful result stays small.
pub type BoxedError<'a> = Box<EvalError<'a>>;
pub type EvalResult<'a, T> = Result<T, BoxedError<'a>>;

#[cold]
pub fn operand_error<'a: 'v, 'v>(
    message: impl Into<String>,
    operands: impl IntoIterator<Item = &'v Val<'a>>,
) -> BoxedError<'a> {
    let nodes = operands.into_iter().filter_map(|operand| operand.origin).collect();
    Box::new(EvalError { message: message.into(), cause: Cause::Operands(nodes) })
}

#[cold]
pub fn expected<'a>(what: &str, found: &Val<'a>) -> BoxedError<'a> {
    operand_error(format!("expected {what}, found {}", found.type_of()), [found])
}

#[cold]
pub fn over_budget<'a>(message: &str) -> BoxedError<'a> {
    Box::new(EvalError { message: message.to_owned(), cause: Cause::Budget })
}

/// The steps that an evaluation has left. A step is about the work of one node. Building values
/// costs steps too, which keeps memory to a few hundred megabytes.
pub struct Budget(usize);

const MAX_STEPS: usize = 40_000_000;
const STEPS_PER_ELEMENT: usize = 8;
const BYTES_SCANNED_PER_STEP: usize = 64;
const BYTES_BUILT_PER_STEP: usize = 8;

impl Budget {
    pub fn full() -> Self {
        Self(MAX_STEPS)
    }

    #[inline]
    pub fn spend<'a>(&mut self, steps: usize) -> EvalResult<'a, ()> {
        let enough = steps <= self.0;
        self.0 = self.0.saturating_sub(steps);
        if enough { Ok(()) } else { Err(over_budget("the expression takes too many steps")) }
    }

    /// Charges for bytes that are compared or counted in bulk.
    #[inline]
    pub fn scan<'a>(&mut self, bytes: usize) -> EvalResult<'a, ()> {
        self.spend(bytes / BYTES_SCANNED_PER_STEP)
    }

    /// Charges for bytes that are written, or read one by one.
    pub fn text<'a>(&mut self, bytes: usize) -> EvalResult<'a, ()> {
        self.spend(2 + bytes / BYTES_BUILT_PER_STEP)
    }

    /// Charges for building `count` elements.
    pub fn elements<'a>(&mut self, count: usize) -> EvalResult<'a, ()> {
        self.spend(count.saturating_mul(STEPS_PER_ELEMENT))
    }
}

/// A budget shared by all elements of a rule's `each`, so that the cost cannot be quadratic in
/// their number. Each evaluation adds a little, so that a long list of cheap elements still passes.
pub struct SharedBudget(Cell<usize>);

const STEPS_PER_EVALUATION: usize = 500;

impl Default for SharedBudget {
    fn default() -> Self {
        Self(Cell::new(MAX_STEPS))
    }
}

impl SharedBudget {
    pub(super) fn take(&self) -> Budget {
        Budget(self.0.get() + STEPS_PER_EVALUATION)
    }

    pub(super) fn put_back(&self, rest: &Budget) {
        self.0.set(rest.0);
    }
}
