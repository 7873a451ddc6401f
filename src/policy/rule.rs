//! One rule and its metadata.

use std::sync::{Arc, OnceLock};

use super::compile::CompiledRule;
use super::core::CoreRule;
use super::ids::KindId;
use super::spec::{Basis, Need, RuleSpec};
use crate::config::Place;
use crate::diagnostic::Level;

pub struct Rule {
    /// `pack/name`.
    pub id: Arc<str>,
    pub definition: Definition,
    /// Whether the rule is in use. False for a built-in rule under `--no-builtin`, whose name stays
    /// valid in the configuration.
    pub is_active: bool,
}

pub enum Definition {
    Core(CoreRule),
    Policy(Box<PolicyRule>),
}

/// A rule that a policy file defines.
pub struct PolicyRule {
    pub spec: RuleSpec,
    pub place: Place,
    pub is_builtin: bool,
    pub(super) pack: usize,
    pub(super) targets: Vec<Target>,
}

/// A kind that a rule checks; none for `"*"`. Each kind has its own `let` names and schema.
pub(super) struct Target {
    pub kind: Option<KindId>,
    pub compiled: OnceLock<Option<CompiledRule>>,
}

impl PolicyRule {
    pub fn kinds(&self) -> impl Iterator<Item = KindId> {
        self.targets.iter().filter_map(|target| target.kind)
    }
}

impl Rule {
    pub fn policy_rule(&self) -> Option<&PolicyRule> {
        match &self.definition {
            Definition::Core(_) => None,
            Definition::Policy(written) => Some(written),
        }
    }

    pub fn core_rule(&self) -> Option<CoreRule> {
        if let Definition::Core(core) = self.definition { Some(core) } else { None }
    }

    pub fn needs(&self) -> Option<Need> {
        match &self.definition {
            Definition::Core(core) => (*core == CoreRule::PolicyEdit).then_some(Need::Agent),
            Definition::Policy(rule) => rule.spec.needs,
        }
    }

    pub fn pack(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    /// The rule's default level.
    pub fn level(&self) -> Level {
        match &self.definition {
            Definition::Core(core) => core.info().level,
            Definition::Policy(written) => written.spec.severity,
        }
    }

    pub fn summary(&self) -> &str {
        match &self.definition {
            Definition::Core(core) => core.info().summary,
            Definition::Policy(written) => {
                written.spec.summary.as_ref().unwrap_or(&written.spec.message).trim()
            }
        }
    }

    pub fn help(&self) -> Option<&str> {
        match &self.definition {
            Definition::Core(core) => Some(core.info().help),
            Definition::Policy(written) => written.spec.help.as_deref().map(str::trim),
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match &self.definition {
            Definition::Core(core) => Some(core.info().reason),
            Definition::Policy(written) => written.spec.reason.as_deref().map(str::trim),
        }
    }

    pub fn basis(&self) -> Option<Basis> {
        self.policy_rule().map_or(Some(Basis::Spec), |written| written.spec.basis)
    }
}
