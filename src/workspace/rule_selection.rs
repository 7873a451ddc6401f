//! Resolves the names of rules and kinds that the configuration and the command line give.

use std::collections::HashSet;
use std::path::Path;

use indexmap::IndexMap;

use super::config_chain::ConfigChain;
use super::error::Error;
use super::levels::Levels;
use super::locks::{LOCKED_HERE, Locks};
use super::options::Options;
use crate::config::{ConfigError, Place, Selector};
use crate::diagnostic::Level;
use crate::globs::Globs;
use crate::policy::{KindId, Policy, RuleId};
use crate::suggest;

/// The levels from the configurations that `includes` selects by position. Lowering a locked rule
/// is an error, and so is a name that the policy lacks.
pub fn configured_levels(
    policy: &Policy,
    chain: &ConfigChain,
    locks: &Locks,
    includes: &dyn Fn(usize) -> bool,
    errors: &mut Vec<ConfigError>,
) -> Levels {
    let mut levels = Levels::new(policy);
    let configs =
        || chain.layers().filter(|(nth, _)| includes(*nth)).map(|(nth, it)| (nth, &it.config));
    let all: Vec<_> = configs()
        .map(|(nth, it)| (nth, settings(policy, &it.spec.rules, &it.place, errors)))
        .collect();
    let mut lowered = HashSet::new();
    for (layer, settings) in &all {
        for (rule, (level, place)) in settings {
            let Some(lock) = locks.against(*rule, *layer) else {
                levels.set(*rule, *level, place.clone());
                continue;
            };
            let mut trusted =
                all.iter().rev().filter(|(nth, _)| locks.against(*rule, *nth).is_none());
            let locked = trusted
                .find_map(|(_, it)| Some(it.get(rule)?.0))
                .unwrap_or(policy.rule(*rule).level());
            if *level >= locked {
                levels.set(*rule, *level, place.clone());
            } else if lowered.insert((layer, place.pointer.to_string())) {
                let error = place.clone().error(format!(
                    "`{}` is locked at {locked}, and cannot be lowered",
                    policy.rule(*rule).id
                ));
                let help =
                    "Excuse a single finding under `allow`, with its `fingerprint` and an `until`.";
                errors.push(error.help(help.to_owned()).beside(lock.clone(), LOCKED_HERE));
            }
        }
    }
    let globs = |patterns: &[String]| Globs::new(patterns.iter().map(String::as_str));
    for (layer, config) in configs() {
        for (entry, place) in config.overrides() {
            let settings = settings(policy, &entry.rules, &place, errors)
                .into_iter()
                .map(|(rule, (level, _))| (rule, level));
            let reaching = settings.filter(|&(rule, level)| {
                level == Level::Error || locks.against(rule, layer).is_none()
            });
            levels.add_override(globs(&entry.files), reaching.collect());
        }
        let locked = config
            .spec
            .locked
            .iter()
            .enumerate()
            .map(|(nth, name)| (name, config.place.at("locked").at(nth)));
        let names =
            config.allow.iter().map(|allow| (&allow.rule, allow.place.at("rule"))).chain(locked);
        errors.extend(
            names
                .filter(|(name, _)| selector(policy, name).is_none())
                .map(|(name, place)| no_such_rule(policy, name, place)),
        );
    }
    // Files that a bound configuration excludes are still read, for the locked rules alone.
    for (layer, config) in
        configs().filter(|(nth, it)| locks.binds(*nth) && !it.spec.exclude.is_empty())
    {
        let unlocked = policy.rules().filter(|(rule, _)| locks.against(*rule, layer).is_none());
        levels.add_override(
            globs(&config.spec.exclude),
            unlocked.map(|(rule, _)| (rule, Level::Off)).collect(),
        );
    }
    levels
}

/// Applies `--select` and `--ignore`.
pub fn narrow(levels: &mut Levels, policy: &Policy, options: &Options) -> Result<(), Error> {
    if !options.select.is_empty() {
        levels.select(policy, &selectors(policy, "--select", &options.select, options)?);
    }
    selectors(policy, "--ignore", &options.ignore, options)?
        .into_iter()
        .for_each(|selector| levels.ignore(policy, selector));
    Ok(())
}

/// Refuses a rule that is on without a parameter that it needs.
pub fn require_params(
    levels: &Levels,
    policy: &Policy,
    chain: &ConfigChain,
    cwd: &Path,
) -> Result<(), Error> {
    let mut errors = Vec::new();
    for (id, rule) in policy.rules().filter(|(id, _)| levels.is_on_anywhere(*id)) {
        let (Some(name), Some(written)) = (policy.lacking_param(id), rule.policy_rule()) else {
            continue;
        };
        let mut overrides = chain.configs().flat_map(|config| config.overrides());
        let in_override = overrides.find(|(entry, _)| entry.rules.contains_key(&*rule.id));
        let in_override = in_override.map(|(_, place)| place.at("rules").at(&*rule.id));
        let place = levels.place_of(id).cloned().or(in_override);
        let place = place.map_or_else(|| written.place.at("needs_params"), Place::key);
        let help =
            format!("Set it in candlint.yaml: `params: {{{}: {{{name}: …}}}}`.", rule.pack());
        errors.push(place.error(format!("`{}` needs the parameter `{name}`", rule.id)).help(help));
    }
    if errors.is_empty() { Ok(()) } else { Err(Error::of_config(&errors, &policy.detectors, cwd)) }
}

pub fn kind_named(policy: &Policy, name: &str) -> Result<KindId, Error> {
    policy.kind_named(name).ok_or_else(|| {
        let help = suggest::advice(name, policy.kinds().map(|(_, kind)| kind.id.as_str()));
        Error::new(format!("--kind: there is no kind named `{name}`")).help(help)
    })
}

/// Help for a name that matches no rule and no pack.
pub fn rule_advice(policy: &Policy, name: &str) -> String {
    let names = policy.rules().map(|(_, rule)| &*rule.id).chain(policy.pack_names());
    suggest::advice(name, names).unwrap_or_else(|| "`candlint rules` lists them.".to_owned())
}

/// The selector for `name`. `None` if the policy has no such rule or pack.
fn selector<'a>(policy: &Policy, name: &'a str) -> Option<Selector<'a>> {
    let selector = Selector::new(name);
    let is_pack = policy.pack_names().any(|pack| pack == selector.name());
    (is_pack || policy.rule_named(name).is_some()).then_some(selector)
}

/// The level that `rules` gives each rule, and where. A rule's own setting beats its pack's.
fn settings(
    policy: &Policy,
    rules: &IndexMap<String, Level>,
    place: &Place,
    errors: &mut Vec<ConfigError>,
) -> IndexMap<RuleId, (Level, Place)> {
    let mut settings = IndexMap::new();
    for (name, &level) in rules {
        let place = place.at("rules").at(name);
        let Some(selector) = selector(policy, name) else {
            errors.push(no_such_rule(policy, name, place.key()));
            continue;
        };
        for (id, rule) in policy.rules().filter(|(_, rule)| selector.covers(&rule.id)) {
            // A setting for a pack does not turn on its rules that are off by default.
            let stays_off = rule.level() == Level::Off && level != Level::Off;
            if !selector.is_pack() || !stays_off && !rules.contains_key(&*rule.id) {
                settings.insert(id, (level, place.clone()));
            }
        }
    }
    settings
}

fn selectors<'a>(
    policy: &Policy,
    flag: &str,
    names: &'a [String],
    options: &Options,
) -> Result<Vec<Selector<'a>>, Error> {
    let unknown = |name| {
        Error::new(format!("{flag}: there is no rule or pack named `{name}`"))
            .help(rule_advice(policy, name))
    };
    let all = names.iter().map(|name| selector(policy, name).ok_or_else(|| unknown(name)));
    all.filter(|found| found.is_ok() || !options.allows_unknown_rules).collect()
}

fn no_such_rule(policy: &Policy, name: &str, place: Place) -> ConfigError {
    place.error(format!("there is no rule or pack named `{name}`")).help(rule_advice(policy, name))
}
