//! Resolves the names of rules and kinds that the configuration and the command line give.

use indexmap::IndexMap;

use super::{Error, Options};
use crate::config::Config;
use crate::diagnostic::Level;
use crate::globs::Globs;
use crate::linter::{Levels, Selector};
use crate::owner_file::{ConfigError, Place};
use crate::policy::{KindId, Policy};
use crate::suggest;

pub fn configured_levels(
    policy: &Policy,
    config: &Config,
    mistakes: &mut Vec<ConfigError>,
) -> Levels {
    let mut levels =
        Levels::new(policy, &settings(policy, &config.spec.rules, &config.place, mistakes));
    for (entry, place) in config.overrides() {
        let files = Globs::new(entry.files.iter().map(String::as_str));
        levels.add_override(policy, files, &settings(policy, &entry.rules, &place, mistakes));
    }
    let unknown = config.allow.iter().filter(|allow| Selector::new(policy, &allow.rule).is_none());
    mistakes.extend(unknown.map(|allow| no_such_rule(policy, &allow.rule, allow.place.at("rule"))));
    levels
}

/// Applies `--select` and `--ignore`.
pub fn narrow(levels: &mut Levels, policy: &Policy, setup: &Options) -> Result<(), Error> {
    if !setup.select.is_empty() {
        levels.select(policy, &selectors(policy, "--select", &setup.select)?);
    }
    selectors(policy, "--ignore", &setup.ignore)?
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

fn settings<'a>(
    policy: &Policy,
    rules: &'a IndexMap<String, Level>,
    place: &Place,
    mistakes: &mut Vec<ConfigError>,
) -> Vec<(Selector<'a>, Level)> {
    let mut settings = Vec::new();
    for (name, &level) in rules {
        match Selector::new(policy, name) {
            Some(selector) => settings.push((selector, level)),
            None => mistakes.push(no_such_rule(policy, name, place.at("rules").at(name).key())),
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
    names.iter().map(|name| Selector::new(policy, name).ok_or_else(|| unknown(name))).collect()
}

fn no_such_rule(policy: &Policy, name: &str, place: Place) -> ConfigError {
    place
        .mistake(format!("there is no rule or pack named `{name}`"))
        .help(rule_advice(policy, name))
}
