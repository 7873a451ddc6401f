//! Resolves the names of rules and kinds that the configuration and the command line give.

use indexmap::IndexMap;

use super::error::Error;
use super::levels::Levels;
use super::options::Options;
use crate::config::{Config, ConfigError, Place, Selector};
use crate::diagnostic::Level;
use crate::globs::Globs;
use crate::policy::{KindId, Policy};
use crate::suggest;

/// The levels that `rules` and `overrides` give. A name that the policy lacks is an error.
pub fn configured_levels(
    policy: &Policy,
    config: &Config,
    errors: &mut Vec<ConfigError>,
) -> Levels {
    let mut levels =
        Levels::new(policy, &settings(policy, &config.spec.rules, &config.place, errors));
    for (entry, place) in config.overrides() {
        let files = Globs::new(entry.files.iter().map(String::as_str));
        levels.add_override(policy, files, &settings(policy, &entry.rules, &place, errors));
    }
    let unknown = config.allow.iter().filter(|allow| selector(policy, &allow.rule).is_none());
    errors.extend(unknown.map(|allow| no_such_rule(policy, &allow.rule, allow.place.at("rule"))));
    levels
}

/// Applies `--select` and `--ignore`.
pub fn narrow(levels: &mut Levels, policy: &Policy, options: &Options) -> Result<(), Error> {
    if !options.select.is_empty() {
        levels.select(policy, &selectors(policy, "--select", &options.select)?);
    }
    selectors(policy, "--ignore", &options.ignore)?
        .into_iter()
        .for_each(|selector| levels.ignore(policy, selector));
    Ok(())
}

pub fn kind_named(policy: &Policy, name: &str) -> Result<KindId, Error> {
    policy.kind_named(name).ok_or_else(|| {
        let help = suggest::advice(name, policy.kinds().map(|(_, kind)| kind.id.as_str()));
        Error::new(format!("--kind: there is no kind named `{name}`")).help(help)
    })
}

/// Help for a name that is no rule's and no pack's.
pub fn rule_advice(policy: &Policy, name: &str) -> String {
    let names = policy.rules().map(|(_, rule)| &*rule.id).chain(policy.pack_names());
    suggest::advice(name, names).unwrap_or_else(|| "`candlint rules` lists them.".to_owned())
}

/// `None` if the policy has no rule or pack of this name.
fn selector<'a>(policy: &Policy, name: &'a str) -> Option<Selector<'a>> {
    let selector = Selector::new(name);
    let is_pack = policy.pack_names().any(|pack| pack == selector.name());
    (is_pack || policy.rule_named(name).is_some()).then_some(selector)
}

fn settings<'a>(
    policy: &Policy,
    rules: &'a IndexMap<String, Level>,
    place: &Place,
    errors: &mut Vec<ConfigError>,
) -> Vec<(Selector<'a>, Level)> {
    let mut settings = Vec::new();
    for (name, &level) in rules {
        match selector(policy, name) {
            Some(selector) => settings.push((selector, level)),
            None => errors.push(no_such_rule(policy, name, place.at("rules").at(name).key())),
        }
    }
    settings
}

fn selectors<'a>(
    policy: &Policy,
    flag: &str,
    names: &'a [String],
) -> Result<Vec<Selector<'a>>, Error> {
    let unknown = |name| {
        Error::new(format!("{flag}: there is no rule or pack named `{name}`"))
            .help(rule_advice(policy, name))
    };
    names.iter().map(|name| selector(policy, name).ok_or_else(|| unknown(name))).collect()
}

fn no_such_rule(policy: &Policy, name: &str, place: Place) -> ConfigError {
    place.error(format!("there is no rule or pack named `{name}`")).help(rule_advice(policy, name))
}
