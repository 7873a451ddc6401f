//! Indices into a policy, and the rules that are bound to one kind.

use super::spec::Form;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub(super) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KindId(pub(super) usize);

impl RuleId {
    /// The rule's position in `Policy::rules`.
    pub fn index(self) -> usize {
        self.0
    }
}

/// One rule as it applies to one of its kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub rule: RuleId,
    pub(super) target: usize,
}

/// The rules on one kind, kept apart by form, since each record asks for each form.
#[derive(Default)]
pub(super) struct Bindings([Vec<Binding>; 4]);

impl Bindings {
    pub fn of(&self, form: Form) -> &[Binding] {
        &self.0[form as usize]
    }

    pub fn add(&mut self, form: Form, binding: Binding) {
        self.0[form as usize].push(binding);
    }
}
