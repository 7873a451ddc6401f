//! Runs the `examples` of rules and detectors through the real engine, on files made in memory.

mod scene;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;

use self::scene::Fixture;
use super::papers::PolicySources;
use super::{Error, Options, PolicyResolver};
use crate::linter::{Engine, Finding, Levels, Progress, Range, Scope};
use crate::owner_file::{ConfigError, Place};
use crate::policy::{Builtins, Policy, PolicyRule, Rule};

pub struct TestResults {
    pub passed: usize,
    /// Its mistakes are the examples that failed.
    pub failed: Error,
    /// The owner's rules that have no example.
    pub untested: Vec<Arc<str>>,
}

/// Tests the policies at `only`, or all active ones. Parameters have their defaults.
pub fn test_examples(setup: &Options, only: &[PathBuf]) -> Result<TestResults, Error> {
    let only: Vec<_> = only.iter().map(|path| setup.locate(path)).collect();
    let tests_builtins = only.is_empty() && setup.builtins != Builtins::Off;
    let builtins = if tests_builtins { Builtins::WithExamples } else { setup.builtins };
    let setup = &Options { policies: [&setup.policies[..], &only].concat(), ..setup.clone() };
    let owner = PolicyResolver::default();
    let mut papers = PolicySources::read(
        &owner.home_of(only.first().unwrap_or(&setup.cwd), setup),
        setup,
        &owner,
    )?;
    let (policy, mut mistakes) = papers.loader(&owner, builtins).finish();
    mistakes.append(&mut papers.mistakes);
    if !mistakes.is_empty() {
        return Err(Error::of_mistakes(&mistakes, &policy.detectors, &setup.cwd));
    }

    let is_chosen = |place: &Place, is_builtin: bool| {
        if is_builtin {
            tests_builtins
        } else {
            only.is_empty() || only.iter().any(|path| place.file.path.starts_with(path))
        }
    };
    let (mut outcomes, mut untested) = (Vec::new(), Vec::new());
    let tester =
        Tester { policy: &policy, papers: &papers, owner: &owner, builtins: setup.builtins };
    for (rule, written) in policy.rules().filter_map(|(_, rule)| Some((rule, rule.written()?))) {
        if is_chosen(&written.place, written.is_builtin) {
            let before = outcomes.len();
            outcomes.extend(tester.rule(rule, written));
            untested.extend((outcomes.len() == before).then(|| Arc::clone(&rule.id)));
        }
    }
    for detector in policy
        .detector_places
        .iter()
        .filter(|detector| is_chosen(&detector.place, detector.is_builtin))
    {
        let results = policy.detectors.test_examples(&detector.id).into_iter();
        outcomes.extend(
            results
                .map(|(at, result)| result.map_err(|why| detector.place.below(&at).mistake(why))),
        );
    }
    let passed = outcomes.iter().flatten().count();
    let failed: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    Ok(TestResults {
        passed,
        failed: Error::of_mistakes(&failed, &policy.detectors, &setup.cwd),
        untested,
    })
}

struct Tester<'a> {
    policy: &'a Policy,
    papers: &'a PolicySources,
    owner: &'a PolicyResolver,
    builtins: Builtins,
}

impl Tester<'_> {
    fn rule(&self, rule: &Rule, written: &PolicyRule) -> Vec<Result<(), ConfigError>> {
        let lists = [
            ("pass", &written.spec.examples.pass, false),
            ("fail", &written.spec.examples.fail, true),
        ];
        let examples = lists.into_iter().flat_map(|(name, list, must_fire)| {
            list.iter().enumerate().map(move |(nth, example)| {
                (written.place.at("examples").at(name).at(nth), example, must_fire)
            })
        });
        let judge = |(place, example, must_fire): (Place, &Json, bool)| {
            let findings = self.findings(rule, written, example, &place)?;
            let id = &rule.id;
            match (findings.iter().find(|finding| finding.rule != *id), findings.first(), must_fire)
            {
                (Some(error), ..) => Err(place
                    .mistake(format!("evaluation error: {}", error.message))
                    .help(error.help.as_ref().map(ToString::to_string))),
                (None, Some(finding), false) => Err(place
                    .mistake(format!("false alarm: `{id}` fires on an example that should pass"))
                    .help(format!("It says: {}", finding.message))),
                (None, None, true) => {
                    let help = "Check that the example meets `when`, and that it breaks the rule."
                        .to_owned();
                    Err(place
                        .mistake(format!("miss: `{id}` is quiet on an example that should fail"))
                        .help(help))
                }
                _ => Ok(()),
            }
        };
        examples.map(judge).collect()
    }

    fn findings(
        &self,
        rule: &Rule,
        written: &PolicyRule,
        example: &Json,
        place: &Place,
    ) -> Result<Vec<Finding>, ConfigError> {
        let scene = Fixture::of(self.policy, rule, written, example)
            .map_err(|why| place.clone().mistake(why))?;
        let adjusted = scene
            .params
            .as_ref()
            .map(|params| self.with_params(rule, params, place))
            .transpose()?;
        let policy = adjusted.as_ref().unwrap_or(self.policy);
        let levels = Levels::only(policy, &rule.id);
        let scope = Scope { levels, expect: None, kind: scene.kind, has_own_root: true };
        let progress = Progress::default();
        let engine = Engine::new(policy, &scope, &scene.snapshot, &progress);
        let mut judged = engine.judge(&scene.files);
        judged.findings.extend(engine.judge_sets(&judged.members));
        judged.findings.extend(
            engine
                .judge_range(&Range {
                    steps: &scene.steps,
                    checks_signers: true,
                    is_unscanned: &|_| false,
                })
                .changes
                .findings,
        );
        Ok(judged.findings)
    }

    fn with_params(
        &self,
        rule: &Rule,
        params: &serde_json::Map<String, Json>,
        place: &Place,
    ) -> Result<Policy, ConfigError> {
        let mut loader = self.papers.loader(self.owner, self.builtins);
        params.iter().for_each(|(name, value)| loader.set_param(rule.pack(), name, value, place));
        let (policy, mistakes) = loader.finish();
        mistakes
            .into_iter()
            .next()
            .map_or(Ok(policy), |mistake| Err(ConfigError { place: place.clone(), ..mistake }))
    }
}

fn root() -> Arc<Path> {
    Arc::from(Path::new("/example"))
}
