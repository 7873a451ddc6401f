//! Packs of kinds, rules and detectors, from YAML to the form that the engine runs.
//!
//! The owner's policies are compiled and type-checked at load. A built-in rule is compiled when a
//! record first needs it, and a test type-checks those.

mod builtin;
mod claims;
mod compile;
mod core;
mod kind;
mod load;
mod rule;
mod schema_files;
mod spec;

use std::path::PathBuf;
use std::sync::Arc;

pub use self::builtin::Builtins;
pub use self::claims::Kinds;
pub use self::compile::{CompiledRule, Condition, RuleBody, SetRule};
pub use self::core::CoreRule;
pub use self::kind::Kind;
pub use self::load::Loader;
pub use self::rule::{Definition, PolicyRule, Rule};
pub use self::spec::{Basis, Event, Form, PolicySpec};
use crate::detect::Detectors;
use crate::owner_file::Place;
use crate::value::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KindId(usize);

impl RuleId {
    /// The rule's position in [`Policy::rules`].
    pub fn index(self) -> usize {
        self.0
    }
}

/// One rule as it applies to one of its kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub rule: RuleId,
    target: usize,
}

/// Kept apart by form, since each record asks for each form.
#[derive(Default)]
struct Bindings([Vec<Binding>; 4]);

impl Bindings {
    fn of(&self, form: Form) -> &[Binding] {
        &self.0[form as usize]
    }

    fn add(&mut self, form: Form, binding: Binding) {
        self.0[form as usize].push(binding);
    }
}

pub struct Policy {
    packs: Vec<Pack>,
    kinds: Vec<Kind>,
    rules: Vec<Rule>,
    /// The rules on `"*"`.
    everywhere: Bindings,
    pub detectors: Detectors,
    pub detector_places: Vec<DetectorPlace>,
    /// The owner's policy and schema files, which are never records.
    pub files: Vec<PathBuf>,
}

struct Pack {
    name: String,
    params: Arc<Node>,
}

/// Where a detector with examples is defined.
pub struct DetectorPlace {
    pub id: String,
    pub place: Place,
    pub is_builtin: bool,
}

impl Policy {
    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.rules[id.0]
    }

    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[id.0]
    }

    pub fn rules(&self) -> impl Iterator<Item = (RuleId, &Rule)> {
        self.rules.iter().enumerate().map(|(index, rule)| (RuleId(index), rule))
    }

    pub fn kinds(&self) -> impl Iterator<Item = (KindId, &Kind)> {
        self.kinds.iter().enumerate().map(|(index, kind)| (KindId(index), kind))
    }

    pub fn rule_named(&self, id: &str) -> Option<RuleId> {
        self.rules().find(|(_, rule)| *rule.id == *id).map(|(id, _)| id)
    }

    pub fn kind_named(&self, id: &str) -> Option<KindId> {
        self.kinds().find(|(_, kind)| kind.id == id).map(|(id, _)| id)
    }

    pub fn pack_names(&self) -> impl Iterator<Item = &str> {
        self.packs.iter().map(|pack| pack.name.as_str())
    }

    /// The parameters that a kind's `key` and `let` see.
    pub fn params_of(&self, kind: KindId) -> &Node {
        &self.packs[self.kind(kind).pack].params
    }

    /// The rules of one form for a record of these kinds, each once.
    pub fn bindings<'a>(
        &'a self,
        kinds: &'a [KindId],
        form: Form,
    ) -> impl Iterator<Item = Binding> + 'a {
        let is_bound = move |kinds: &[KindId], rule| {
            kinds
                .iter()
                .flat_map(|&kind| self.kind(kind).bindings.of(form))
                .any(|other| other.rule == rule)
        };
        let of_kind = move |(nth, kind): (usize, &KindId)| {
            self.kind(*kind)
                .bindings
                .of(form)
                .iter()
                .filter(move |binding| nth == 0 || !is_bound(&kinds[..nth], binding.rule))
        };
        kinds.iter().enumerate().flat_map(of_kind).chain(self.everywhere.of(form)).copied()
    }

    /// `None` only for a built-in rule that does not compile, which a test rules out.
    pub fn check(&self, binding: Binding) -> Option<&CompiledRule> {
        let written = self.rule(binding.rule).written()?;
        let target = written.targets.get(binding.target)?;
        target.check.get_or_init(|| compile::rule(self, written, target.kind, None)).as_ref()
    }
}
