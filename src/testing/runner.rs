//! Chooses the examples to run, and compares what the linter finds with what each expects.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value as Json;

use super::decisions;
use super::directives::unknown_keys;
use super::fixture::Fixture;
use crate::config::{ConfigError, Place};
use crate::diagnostic::Finding;
use crate::linter::{Linter, Progress};
use crate::policy::{Builtins, Examples, KindId, Policy, PolicyRule, Rule};
use crate::workspace::{Error, Levels, Options, PolicyResolver, PolicySources, Project};

pub struct TestResults {
    pub passed: usize,
    /// An error with one finding for each example that failed.
    pub failed: Error,
    /// The user's rules that have no example.
    pub untested: Vec<Arc<str>>,
}

/// Tests the policies at `only`, or all active ones. Parameters have their defaults.
pub fn test_examples(
    options: &Options,
    only: &[PathBuf],
    resolver: &PolicyResolver,
) -> Result<TestResults, Error> {
    let only: Vec<_> = only.iter().map(|path| options.locate(path)).collect();
    let tests_builtins = only.is_empty() && options.builtins != Builtins::Off;
    let builtins = if tests_builtins { Builtins::WithExamples } else { options.builtins };
    let options = &Options { policies: [&options.policies[..], &only].concat(), ..options.clone() };
    let mut sources = PolicySources::read(
        &resolver.root_of(only.first().unwrap_or(&options.cwd), options),
        options,
        resolver,
    )?;
    let (policy, mut errors) = sources.loader(resolver, builtins).finish();
    errors.append(&mut sources.errors);
    errors.extend(unknown_directives(&policy));
    if !errors.is_empty() {
        return Err(Error::of_config(&errors, &policy.detectors, &options.cwd));
    }

    let policy = Arc::new(policy);
    let is_chosen = |place: &Place, is_builtin: bool| {
        if is_builtin {
            tests_builtins
        } else {
            only.is_empty() || only.iter().any(|path| place.file.path.starts_with(path))
        }
    };
    let (mut outcomes, mut untested) = (Vec::new(), Vec::new());
    let tester =
        Tester { policy: &policy, sources: &sources, resolver, builtins: options.builtins };
    for (rule, written) in policy.rules().filter_map(|(_, rule)| Some((rule, rule.policy_rule()?)))
    {
        if is_chosen(&written.place, written.is_builtin) {
            let before = outcomes.len();
            outcomes.extend(tester.rule(rule, written));
            untested.extend((outcomes.len() == before).then(|| Arc::clone(&rule.id)));
        }
    }
    for (id, _) in policy.kinds().filter(|(_, kind)| is_chosen(&kind.place, kind.is_builtin)) {
        outcomes.extend(tester.decisions(id));
    }
    for detector in policy
        .detector_places
        .iter()
        .filter(|detector| is_chosen(&detector.place, detector.is_builtin))
    {
        let results = policy.detectors.test_examples(detector.position).into_iter();
        outcomes.extend(
            results.map(|(at, result)| result.map_err(|why| detector.place.below(&at).error(why))),
        );
    }
    let passed = outcomes.iter().flatten().count();
    let failed: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    Ok(TestResults {
        passed,
        failed: Error::of_config(&failed, &policy.detectors, &options.cwd),
        untested,
    })
}

fn unknown_directives(policy: &Policy) -> Vec<ConfigError> {
    let mut errors = Vec::new();
    let mut check = |examples, owner: &Place, kinds: &[_]| {
        errors.extend(
            placed(examples, owner)
                .flat_map(|(place, example, _)| unknown_keys(example, &place, kinds)),
        );
    };
    for rule in policy.rules().filter_map(|(_, rule)| rule.policy_rule()) {
        check(
            &rule.spec.examples,
            &rule.place,
            &Vec::from_iter(rule.kinds().map(|id| policy.kind(id))),
        );
    }
    for (_, kind) in policy.kinds() {
        for (verb, decision) in kind.spec.review.iter().flat_map(|review| &review.decisions) {
            check(&decision.examples, &kind.decision_place(*verb), &[kind]);
        }
    }
    errors
}

struct Tester<'a> {
    policy: &'a Arc<Policy>,
    sources: &'a PolicySources,
    resolver: &'a PolicyResolver,
    builtins: Builtins,
}

impl Tester<'_> {
    fn rule(&self, rule: &Rule, written: &PolicyRule) -> Vec<Result<(), ConfigError>> {
        let run = |(place, example, must_fire): (Place, &Json, bool)| {
            let findings = self.findings(rule, written, example, &place)?;
            let id = &rule.id;
            match (findings.iter().find(|finding| finding.rule != *id), findings.first(), must_fire)
            {
                (Some(error), ..) => Err(place
                    .error(format!("evaluation error: {}", error.message))
                    .help(error.help.as_ref().map(ToString::to_string))),
                (None, Some(finding), false) => Err(place
                    .error(format!("false alarm: `{id}` fires on an example that should pass"))
                    .help(format!("It says: {}", finding.message))),
                (None, None, true) => {
                    let help = "Check that the example meets `when`, and that it breaks the rule."
                        .to_owned();
                    Err(place
                        .error(format!("miss: `{id}` is quiet on an example that should fail"))
                        .help(help))
                }
                _ => Ok(()),
            }
        };
        placed(&written.spec.examples, &written.place).map(run).collect()
    }

    fn decisions(&self, id: KindId) -> Vec<Result<(), ConfigError>> {
        let (kind, mut outcomes) = (self.policy.kind(id), Vec::new());
        for (&verb, decision) in kind.spec.review.iter().flat_map(|review| &review.decisions) {
            let place = kind.decision_place(verb);
            let run = |(place, example, must_fail): (Place, &Json, bool)| {
                let failed = |why: String| place.clone().error(why);
                let sides = (!must_fail).then(|| decisions::sides(example)).transpose();
                let (old, new) = sides.map_err(failed)?.unzip();
                let fixture = Fixture::of_record(self.policy, id, old.unwrap_or(example));
                let fixture = fixture.map_err(failed)?;
                let linter = self.linter(&fixture, kind.pack_name(), &place, Levels::new)?;
                decisions::test(linter, fixture.request, verb, new).map_err(failed)
            };
            outcomes.extend(placed(&decision.examples, &place).map(run));
        }
        outcomes
    }

    fn findings(
        &self,
        rule: &Rule,
        written: &PolicyRule,
        example: &Json,
        place: &Place,
    ) -> Result<Vec<Finding>, ConfigError> {
        let fixture = Fixture::of(self.policy, rule, written, example)
            .map_err(|why| place.clone().error(why))?;
        let linter =
            self.linter(&fixture, rule.pack(), place, |policy| Levels::only(policy, &rule.id))?;
        Ok(linter.check(&fixture.request, &Progress::default()).report.findings)
    }

    fn linter(
        &self,
        fixture: &Fixture,
        pack: &str,
        place: &Place,
        levels: impl FnOnce(&Policy) -> Levels,
    ) -> Result<Linter, ConfigError> {
        let adjusted = fixture.params.as_ref().map(|params| self.with_params(pack, params, place));
        let policy = adjusted.transpose()?.map_or_else(|| Arc::clone(self.policy), Arc::new);
        let levels = levels(&policy);
        let mut project = Project::new(&fixture.request.vfs.root, policy, levels);
        (project.root, project.forced_kind) = (Arc::clone(&fixture.request.vfs.root), fixture.kind);
        project.now = fixture.now;
        Ok(Linter::new(project))
    }

    fn with_params(
        &self,
        pack: &str,
        params: &serde_json::Map<String, Json>,
        place: &Place,
    ) -> Result<Policy, ConfigError> {
        let mut loader = self.sources.loader(self.resolver, self.builtins);
        params.iter().for_each(|(name, value)| loader.set_param(pack, name, value, place));
        let (policy, errors) = loader.finish();
        errors
            .into_iter()
            .next()
            .map_or(Ok(policy), |error| Err(ConfigError { place: place.clone(), ..error }))
    }
}

/// Each example with its place, and whether it must fail.
fn placed<'a>(
    examples: &'a Examples,
    owner: &'a Place,
) -> impl Iterator<Item = (Place, &'a Json, bool)> {
    let lists = [("pass", &examples.pass, false), ("fail", &examples.fail, true)];
    lists.into_iter().flat_map(move |(name, list, must_fail)| {
        let place = move |nth| owner.at("examples").at(name).at(nth);
        list.iter().enumerate().map(move |(nth, example)| (place(nth), example, must_fail))
    })
}
