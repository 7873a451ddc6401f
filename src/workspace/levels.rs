//! Which rules are on, for which files, and at what severity.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::config::{Place, Selector};
use crate::diagnostic::{Level, Severity};
use crate::globs::Globs;
use crate::policy::{CoreRule, Definition, Policy, Rule, RuleId};

pub struct Levels {
    /// Each rule's setting outside any override, indexed by rule.
    everywhere: Vec<Setting>,
    /// Where the configuration sets each rule's level, if it does.
    places: HashMap<RuleId, Place>,
    overrides: Vec<(Globs, Vec<(RuleId, Level)>)>,
}

#[derive(Clone, Copy)]
enum Setting {
    Default(Level),
    /// Set by the configuration.
    Chosen(Level),
    /// Left out by the command line, which no override can undo.
    Dropped,
}

impl Levels {
    /// Each rule at its default.
    pub fn new(policy: &Policy) -> Self {
        let default = |(_, rule): (_, &Rule)| {
            if rule.is_active { Setting::Default(rule.level()) } else { Setting::Dropped }
        };
        Self {
            everywhere: policy.rules().map(default).collect(),
            places: HashMap::new(),
            overrides: Vec::new(),
        }
    }

    pub fn set(&mut self, rule: RuleId, level: Level, place: Place) {
        self.everywhere[rule.index()].choose(level);
        self.places.insert(rule, place);
    }

    pub fn place_of(&self, rule: RuleId) -> Option<&Place> {
        self.places.get(&rule)
    }

    /// Enables only this rule, even if it is off, plus `core/rule-error` and `core/limit`.
    pub fn only(policy: &Policy, id: &str) -> Self {
        let is_on = |rule: &Rule| {
            *rule.id == *id
                || matches!(
                    rule.definition,
                    Definition::Core(CoreRule::RuleError | CoreRule::Limit)
                )
        };
        let setting =
            |(_, rule)| if is_on(rule) { Setting::Chosen(Level::Error) } else { Setting::Dropped };
        Self { everywhere: policy.rules().map(setting).collect(), ..Self::new(policy) }
    }

    pub fn add_override(&mut self, files: Globs, settings: Vec<(RuleId, Level)>) {
        self.overrides.push((files, settings));
    }

    /// Keeps only the selected rules, plus the `core` rules that report unchecked input.
    pub fn select(&mut self, policy: &Policy, selectors: &[Selector<'_>]) {
        for ((_, rule), setting) in policy.rules().zip(&mut self.everywhere) {
            let is_named =
                selectors.iter().any(|selector| !selector.is_pack() && selector.covers(&rule.id));
            let is_kept = selectors.iter().any(|selector| selector.covers(&rule.id))
                || matches!(rule.definition, Definition::Core(core) if core.means_unchecked());
            if !is_kept {
                *setting = Setting::Dropped;
            } else if is_named && setting.level() == Level::Off {
                setting.choose(if rule.level() == Level::Off {
                    Level::Error
                } else {
                    rule.level()
                });
            }
        }
    }

    /// Turns every other rule off, in the overrides too.
    pub fn keep_only(&mut self, is_kept: impl Fn(RuleId) -> bool, policy: &Policy) {
        for (rule, _) in policy.rules().filter(|(rule, _)| !is_kept(*rule)) {
            self.everywhere[rule.index()].choose(Level::Off);
        }
        for (_, settings) in &mut self.overrides {
            settings.retain(|(rule, _)| is_kept(*rule));
        }
    }

    pub fn ignore(&mut self, policy: &Policy, selector: Selector<'_>) {
        let covered = policy.rules().filter(|(_, rule)| selector.covers(&rule.id));
        covered.for_each(|(rule, _)| self.everywhere[rule.index()] = Setting::Dropped);
    }

    /// The level outside any override.
    pub fn general(&self, rule: RuleId) -> Level {
        self.everywhere[rule.index()].level()
    }

    /// Whether the command line left the rule out.
    pub fn is_dropped(&self, rule: RuleId) -> bool {
        matches!(self.everywhere[rule.index()], Setting::Dropped)
    }

    pub fn is_on_anywhere(&self, rule: RuleId) -> bool {
        let mut overridden = self.overrides.iter().flat_map(|(_, settings)| settings);
        self.general(rule) != Level::Off
            || !self.is_dropped(rule)
                && overridden.any(|&(other, level)| other == rule && level != Level::Off)
    }

    pub fn at(&self, path: &str) -> FileLevels<'_> {
        let mut settings = Cow::Borrowed(&self.everywhere[..]);
        for (_, overridden) in self.overrides.iter().filter(|(files, _)| files.covers(path)) {
            overridden
                .iter()
                .for_each(|&(rule, level)| settings.to_mut()[rule.index()].choose(level));
        }
        FileLevels(settings)
    }
}

impl Setting {
    fn level(self) -> Level {
        match self {
            Self::Default(level) | Self::Chosen(level) => level,
            Self::Dropped => Level::Off,
        }
    }

    fn choose(&mut self, level: Level) {
        if !matches!(self, Self::Dropped) {
            *self = Self::Chosen(level);
        }
    }
}

/// The levels for one file.
pub struct FileLevels<'a>(Cow<'a, [Setting]>);

impl FileLevels<'_> {
    /// Raises these rules to the levels that `other` has.
    pub fn raise(&mut self, rules: impl Iterator<Item = RuleId>, other: &FileLevels<'_>) {
        for rule in rules.map(RuleId::index) {
            if !matches!(self.0[rule], Setting::Dropped)
                && self.0[rule].level() < other.0[rule].level()
            {
                self.0.to_mut()[rule] = other.0[rule];
            }
        }
    }

    pub fn of(&self, rule: RuleId) -> Option<Severity> {
        self.0[rule.index()].level().severity()
    }

    /// The severity of a `core` rule, or `default`, which comes from the file's kinds, if no level
    /// is set.
    pub fn or_default(&self, rule: CoreRule, default: Severity) -> Option<Severity> {
        match self.0[rule.id().index()] {
            Setting::Default(_) => Some(default),
            other => other.level().severity(),
        }
    }
}
