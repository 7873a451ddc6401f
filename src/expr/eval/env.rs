//! The environment that an expression is evaluated in.

use super::convert::to_node;
use super::error::{Budget, SharedBudget};
use super::val::{Data, MapVal, Val};
use crate::expr::host::Host;
use crate::value::Node;

/// The values of the variables. A missing `record` or `old` reads as null.
#[derive(Clone, Copy)]
pub struct Env<'a> {
    pub record: Option<&'a Node>,
    pub old: Option<&'a Node>,
    pub item: Option<&'a Item<'a>>,
    pub group: &'a [&'a Node],
    pub params: Option<&'a Node>,
    pub found: &'a str,
    /// The budget that several evaluations share, if any.
    pub budget: Option<&'a SharedBudget>,
    pub host: &'a dyn Host,
}

impl<'a> Env<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self {
            record: None,
            old: None,
            item: None,
            group: &[],
            budget: None,
            params: None,
            found: "",
            host,
        }
    }
}

/// One element of a rule's `each`.
pub struct Item<'a>(pub(super) Val<'a>);

impl<'a> Item<'a> {
    pub fn of_text(text: &'a str) -> Self {
        Self(text.into())
    }

    pub fn of_constant(node: &'a Node) -> Self {
        Self(Val::constant(node))
    }

    /// A text that is the same for equal elements. `None` for one that is too large.
    pub fn canonical(&self) -> Option<String> {
        match self.0.data {
            // Use the index, because reading the fields would resolve the reference.
            Data::Map(MapVal::Reference(_, nth)) => Some(nth.to_string()),
            _ => Some(to_node(&self.0, &mut Budget::full()).ok()?.canonical()),
        }
    }

    /// The input node that the element is, or was computed from.
    pub fn origin(&self) -> Option<&'a Node> {
        self.0.origin
    }
}
