//! `locked`: the rules that only the locking file, and those that it extends, may weaken.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::config_chain::ConfigChain;
use crate::config::{Config, ConfigError, Place, Selector};
use crate::policy::{CoreRule, Form, KindId, Need, Policy, PolicyRule, REFERENCES_PACK, RuleId};

#[derive(Default)]
pub struct Locks {
    locks: Vec<Lock>,
    /// The policy files of the configurations that some lock binds.
    bound_policies: HashSet<PathBuf>,
}

/// How much of a file the locked rules need.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LockedInput {
    Nothing,
    Text,
    /// The records, which must parse and fit their schema.
    Records,
}

impl LockedInput {
    /// Whether this `core` rule reports that the needed input is unavailable.
    pub fn is_guarded_by(self, rule: CoreRule) -> bool {
        match self {
            Self::Nothing => false,
            Self::Text => matches!(rule, CoreRule::Unreadable | CoreRule::Limit | CoreRule::Link),
            Self::Records => rule.guards_rules(),
        }
    }
}

struct Lock {
    place: Place,
    rules: Vec<RuleId>,
    /// The positions of the configurations that the lock does not bind.
    trusted: BTreeSet<usize>,
}

impl Locks {
    /// Collects the locks in `chain`. `policies` has each policy file with the position of the
    /// configuration that loads it.
    pub fn new(policy: &Policy, chain: &ConfigChain, policies: &[(PathBuf, usize)]) -> Self {
        let mut locks = Vec::new();
        for (position, layer) in chain.layers() {
            for (nth, name) in layer.config.spec.locked.iter().enumerate() {
                let covered =
                    policy.rules().filter(|(_, rule)| Selector::new(name).covers(&rule.id));
                locks.push(Lock {
                    place: layer.config.place.at("locked").at(nth),
                    rules: covered.map(|(id, _)| id).collect(),
                    trusted: layer.bases.iter().copied().chain([position]).collect(),
                });
            }
        }
        let locks = Self { locks, ..Self::default() };
        let bound = policies.iter().filter(|(_, layer)| locks.binds(*layer));
        Self { bound_policies: bound.map(|(path, _)| path.clone()).collect(), ..locks }
    }

    /// Where a rule is locked, if it is.
    pub fn of(&self, rule: RuleId) -> Option<&Place> {
        self.locks.iter().find(|lock| lock.rules.contains(&rule)).map(|lock| &lock.place)
    }

    /// The lock that keeps the configuration at this position from weakening a rule.
    pub fn against(&self, rule: RuleId, layer: usize) -> Option<&Place> {
        self.binding(layer).find(|lock| lock.rules.contains(&rule)).map(|lock| &lock.place)
    }

    pub fn binds(&self, layer: usize) -> bool {
        self.binding(layer).next().is_some()
    }

    pub fn binds_policy(&self, path: &Path) -> bool {
        self.bound_policies.contains(path)
    }

    /// The most that a locked rule reads of a file with these kinds.
    pub fn input(&self, policy: &Policy, kinds: &[KindId]) -> LockedInput {
        let ids = self.locks.iter().flat_map(|lock| &lock.rules);
        let input = |rule: &PolicyRule| {
            let is_on_any = rule.kinds().next().is_none();
            let is_on_these = rule.kinds().any(|kind| kinds.contains(&kind));
            match rule.spec.form() {
                Form::Text if is_on_any || is_on_these => LockedInput::Text,
                _ if is_on_any && !kinds.is_empty() || is_on_these => LockedInput::Records,
                _ => LockedInput::Nothing,
            }
        };
        ids.filter_map(|&id| policy.rule(id).policy_rule())
            .map(input)
            .max()
            .unwrap_or(LockedInput::Nothing)
    }

    /// Reports each way, other than a level, in which a configuration would weaken a lock.
    pub fn verify(
        &self,
        policy: &Policy,
        chain: &ConfigChain,
        policies: &[(PathBuf, usize)],
        errors: &mut Vec<ConfigError>,
    ) {
        for (position, layer) in chain.layers() {
            let is_own = |place: &Place| {
                policies.iter().any(|(path, by)| *by == position && *path == place.file.path)
            };
            let mut seen = HashSet::new();
            for lock in self.binding(position) {
                let has_signers = chain.layers().any(|(nth, it)| {
                    lock.trusted.contains(&nth) && it.config.spec.signers.is_some()
                });
                let found = lock.weakenings(policy, &layer.config, &is_own, has_signers);
                let found = found.into_iter().filter(|error| {
                    seen.insert((error.place.file.path.clone(), error.place.pointer.to_string()))
                });
                errors.extend(found.map(|error| error.beside(lock.place.clone(), LOCKED_HERE)));
            }
        }
    }

    fn binding(&self, layer: usize) -> impl Iterator<Item = &Lock> {
        self.locks.iter().filter(move |lock| !lock.trusted.contains(&layer))
    }
}

pub const LOCKED_HERE: &str = "it is locked here";

impl Lock {
    /// Whether a locked rule could see less if a kind got these patterns. A record has one kind in
    /// each pack, the first whose path fits, and a kind's `format` decides how its files are read.
    fn would_lose_files(&self, policy: &Policy, id: KindId, patterns: &[String]) -> bool {
        let (kind, is_markdown) = (policy.kind(id), patterns.iter().all(|it| it.ends_with(".md")));
        let rules = || self.rules.iter().filter_map(|&rule| policy.rule(rule).policy_rule());
        let is_only_on = |other| {
            rules()
                .any(|rule| rule.kinds().any(|it| it == other) && !rule.kinds().any(|it| it == id))
        };
        let later = policy.kinds().skip_while(|(other, _)| *other != id).skip(1);
        let marked = policy.kinds().filter(|(_, other)| !other.spec.markers.is_empty());
        let mut competing = later
            .chain(marked)
            .filter(|(_, it)| it.competes_with(kind) && (!is_markdown || it.is_markdown()));
        patterns.iter().any(|pattern| pattern.starts_with('!'))
            || competing.any(|(other, _)| is_only_on(other))
            || kind.spec.format.is_some()
                && !(is_markdown && kind.is_markdown())
                && rules().any(|it| it.spec.form() != Form::Text)
    }

    /// Errors for the ways in which `config` weakens this lock. `is_own` tests whether a place is
    /// in one of that configuration's policies.
    fn weakenings(
        &self,
        policy: &Policy,
        config: &Config,
        is_own: &dyn Fn(&Place) -> bool,
        has_signers: bool,
    ) -> Vec<ConfigError> {
        let ids = || self.rules.iter().map(|&id| policy.rule(id));
        let written = || ids().filter_map(|rule| rule.policy_rule());
        // A kind's `let` names read its own pack's parameters.
        let of_kinds = written()
            .flat_map(PolicyRule::kinds)
            .filter_map(|kind| policy.kind(kind).id.split('/').next());
        let mut packs: HashSet<_> = ids().map(|rule| rule.pack()).chain(of_kinds).collect();
        if config.spec.params.contains_key(REFERENCES_PACK)
            && self.rules.iter().any(|&id| policy.reads_references(id))
        {
            packs.insert(REFERENCES_PACK);
        }
        let mut errors = Vec::new();
        for pack in config.spec.params.keys().filter(|pack| packs.contains(pack.as_str())) {
            let error = config
                .place
                .at("params")
                .at(pack)
                .key()
                .error(format!("the parameters of `{pack}` are locked"));
            errors.push(error.help("Have them set in the file that locks them.".to_owned()));
        }
        for allow in config.allow.iter().filter(|it| it.fingerprint.is_none() || it.until.is_none())
        {
            if let Some(rule) = ids().find(|rule| allow.selector().covers(&rule.id)) {
                let error = allow.place.clone().error(format!(
                    "`{}` is locked, so an exception needs a `fingerprint` and an `until`",
                    rule.id
                ));
                errors.push(error.help(
                    "`candlint check --format json` shows each finding's fingerprint.".to_owned(),
                ));
            }
        }
        if has_signers
            && config.spec.signers.is_some()
            && ids().any(|rule| matches!(rule.needs(), Some(Need::Signers | Need::Author)))
        {
            errors.push(
                config
                    .place
                    .at("signers")
                    .error("the signers are locked with the rules that check them"),
            );
        }
        for (pack, place) in policy
            .owner_packs
            .iter()
            .filter(|(pack, place)| is_own(place) && packs.contains(pack.as_str()))
        {
            let error = place.clone().error(format!(
                "a locked rule depends on the pack `{pack}`, so this policy cannot add to it"
            ));
            errors.push(error.help("Give the pack a name of its own.".to_owned()));
        }
        for (name, patterns) in &config.spec.kinds {
            if policy
                .kind_named(name)
                .is_some_and(|kind| self.would_lose_files(policy, kind, patterns))
            {
                let error = config
                    .place
                    .at("kinds")
                    .at(name)
                    .error("these patterns could take files away from a locked rule");
                errors.push(error.help(
                    "Use no `!`, and name Markdown files or define a kind of your own.".to_owned(),
                ));
            }
        }
        if written().any(|rule| rule.spec.form() == Form::Text) {
            let weakening =
                policy.detector_places.iter().filter(|it| is_own(&it.place) && it.can_weaken);
            errors.extend(weakening.map(|it| {
                it.place.at("id").error("this detector could hide what a locked rule finds")
            }));
        }
        errors
    }
}
