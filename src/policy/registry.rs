//! The loaded packs, with their kinds, rules and detectors.

use std::path::PathBuf;
use std::sync::Arc;

use super::compile::{self, CompiledRule, RuleScope};
use super::host_spec::Setting;
use super::hosts::Hosts;
use super::ids::{Binding, Bindings, KindId, RuleId};
use super::kind::Kind;
use super::rule::{PolicyRule, Rule};
use super::spec::{Claims, Form};
use crate::config::{ConfigError, Place};
use crate::detect::Detectors;
use crate::expr::{CompileError, Expect, Lets, Program, Type};
use crate::value::{Map, Node, Value};

/// The pack whose parameters control how references are found and classified.
pub const REFERENCES_PACK: &str = "memory";

pub struct Policy {
    pub(super) packs: Vec<Pack>,
    pub(super) kinds: Vec<Kind>,
    pub(super) rules: Vec<Rule>,
    /// The rules on `"*"`.
    pub(super) everywhere: Bindings,
    /// The top-level lets of the built-in packs.
    pub(super) lets: Lets,
    pub hosts: Hosts,
    pub detectors: Detectors,
    pub detector_places: Vec<DetectorPlace>,
    /// The user's policy and schema files, which are never records.
    pub files: Vec<PathBuf>,
    /// The `pack` of each of the user's policy files.
    pub owner_packs: Vec<(String, Place)>,
    /// The `home` globs of all packs, and their `home_variables` and `home_settings`.
    pub home: Vec<String>,
    pub home_variables: Vec<(String, String)>,
    pub home_settings: Vec<(String, Setting)>,
}

pub(super) struct Pack {
    pub(super) name: String,
    pub(super) params: Arc<Node>,
    /// The parameters that a configuration sets.
    pub(super) configured: Vec<String>,
    /// The top-level lets of the owner's files.
    pub(super) lets: Lets,
}

/// Where a detector with examples is defined.
pub struct DetectorPlace {
    /// The index among the policy's detectors. The id is not enough, since two packs may share one.
    pub position: usize,
    pub place: Place,
    pub is_builtin: bool,
    pub can_weaken: bool,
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

    /// Looks up a kind by id. A user's kind takes precedence over a built-in one of the same name.
    pub fn kind_named(&self, id: &str) -> Option<KindId> {
        self.kinds.iter().rposition(|kind| kind.id == id).map(KindId)
    }

    /// The kind that is in use for these files, if there is one.
    pub fn kind_claiming(&self, files: Claims) -> Option<KindId> {
        self.kinds
            .iter()
            .rposition(|kind| kind.is_active && kind.spec.claims == Some(files))
            .map(KindId)
    }

    pub fn pack_names(&self) -> impl Iterator<Item = &str> {
        self.packs.iter().map(|pack| pack.name.as_str())
    }

    pub fn pack_params(&self, name: &str) -> Option<&Node> {
        self.packs.iter().find(|pack| pack.name == name).map(|pack| &*pack.params)
    }

    /// The first of a rule's `needs_params` that no configuration sets.
    pub fn lacking_param(&self, rule: RuleId) -> Option<&str> {
        let rule = self.rule(rule).policy_rule()?;
        let configured = &self.packs[rule.pack].configured;
        rule.spec.needs_params.iter().find(|name| !configured.contains(name)).map(String::as_str)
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
        let is_fallback = matches!(kinds, [only] if self.kind(*only).spec.fallback);
        let everywhere =
            if is_fallback && form != Form::Text { &[] } else { self.everywhere.of(form) };
        kinds.iter().enumerate().flat_map(of_kind).chain(everywhere).copied()
    }

    /// The compiled rule for a binding. `None` only if a built-in rule does not compile, which a
    /// test rules out.
    pub fn compiled(&self, binding: Binding) -> Option<&CompiledRule> {
        let rule = self.rule(binding.rule).policy_rule()?;
        let target = rule.targets.get(binding.target)?;
        target.compiled.get_or_init(|| self.compile(rule, target.kind, None)).as_ref()
    }

    /// Whether a rule depends on the parameters of [`REFERENCES_PACK`] that control references.
    pub fn reads_references(&self, rule: RuleId) -> bool {
        let mut targets = (0..).map_while(|target| self.compiled(Binding { rule, target }));
        targets.any(CompiledRule::reads_references)
    }

    /// Compiles and checks an expression on a kind's records, as in a rule. A change has `old` too.
    pub fn expression(
        &self,
        kind: KindId,
        text: &str,
        expect: Expect,
        change: bool,
    ) -> Result<Program, CompileError> {
        let (params, kind) = (Type::of_value(self.params_of(kind)), self.kind(kind));
        let program = Program::compile(text, &self.lets.clone().then(kind.lets()))?;
        program
            .check(&kind.types(params, change), expect)
            .1
            .into_iter()
            .next()
            .map_or(Ok(program), Err)
    }

    /// Compiles `rule` for one of its kinds. With `errors`, it is type-checked too.
    pub(super) fn compile(
        &self,
        rule: &PolicyRule,
        kind: Option<KindId>,
        errors: Option<&mut Vec<ConfigError>>,
    ) -> Option<CompiledRule> {
        let kind = kind.map(|kind| self.kind(kind));
        let of_kind = self.lets_on(kind);
        let scope = RuleScope {
            params: self.params(rule.pack, kind.map_or(rule.pack, |kind| kind.pack)),
            lets: if rule.is_builtin { of_kind } else { of_kind.then(&self.packs[rule.pack].lets) },
            record_type: &|| kind.map_or_else(Type::unknown, |kind| kind.shape().clone()),
            detectors: &self.detectors,
        };
        compile::rule(&rule.spec, &rule.place, scope, errors)
    }

    /// The shared lets, and those of a kind.
    pub(super) fn lets_on(&self, kind: Option<&Kind>) -> Lets {
        // A built-in kind may gain a let whose name a user's rule already defines.
        let lets = |kind: &Kind| match kind.is_builtin {
            true => kind.lets().clone().replaceable(),
            false => kind.lets().clone(),
        };
        self.lets.clone().replaceable().then(&kind.map(lets).unwrap_or_default())
    }

    /// The parameters that a rule sees. A rule on another pack's kind also gets that pack's, since
    /// the kind's lets may read them.
    pub(super) fn params(&self, own: usize, of_kind: usize) -> Arc<Node> {
        if own == of_kind {
            return Arc::clone(&self.packs[own].params);
        }
        let maps = [of_kind, own].into_iter().filter_map(|pack| self.packs[pack].params.as_map());
        Arc::new(Value::Map(maps.flat_map(Map::members).cloned().collect()).into())
    }
}
