//! The fields of one record that break its schema. Other rules keep quiet about those.

use std::collections::HashSet;

use crate::source::Span;
use crate::value::Pointer;

#[derive(Default)]
pub struct InvalidFields {
    pub pointers: HashSet<Pointer>,
    /// The values that are of the wrong type.
    pub mistyped: HashSet<Span>,
}

impl InvalidFields {
    pub fn is_empty(&self) -> bool {
        self.pointers.is_empty()
    }

    /// Whether the field at `pointer`, or one that holds it, is invalid.
    pub fn covers(&self, pointer: &Pointer) -> bool {
        let steps = pointer.steps();
        let is_invalid = |depth| self.pointers.contains(&steps[..depth].iter().collect());
        !self.is_empty() && (0..=steps.len()).any(is_invalid)
    }

    /// Whether a field at, above or below `pointer` is invalid.
    pub fn touches(&self, pointer: &Pointer) -> bool {
        self.covers(pointer) || self.pointers.iter().any(|invalid| invalid.starts_with(pointer))
    }
}
