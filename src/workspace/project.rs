//! Loads one project: its configuration, its policies, and what the command line adds to them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::papers::{PolicySources, cannot_read};
use super::{Error, Options, PolicyResolver, ProjectRoot, baseline, owner, rule_selection};
use crate::config::{self, Config};
use crate::diagnostic::{File, Fingerprint};
use crate::globs::Globs;
use crate::linter::{Engine, Progress, Scope};
use crate::paths;
use crate::policy::{Form, Loader, Policy};
use crate::vfs::{Filter, Store, Vfs};

pub struct Project {
    pub root: Arc<Path>,
    pub cwd: PathBuf,
    pub policy: Policy,
    pub scope: Scope,
    pub config: Config,
    /// Where the configuration is, or would be.
    pub config_file: Arc<File>,
    pub has_config: bool,
    /// The files and folders that decide the verdict, and that are never records.
    owned: Vec<PathBuf>,
    pub(super) baseline: HashSet<Fingerprint>,
    pub(super) store: Store,
    exclude: Globs,
    /// The files among `owned`, from the root.
    never_records: HashSet<String>,
}

impl Project {
    pub fn load(
        home: &ProjectRoot,
        setup: &Options,
        owner: &PolicyResolver,
    ) -> Result<Self, Error> {
        let papers = PolicySources::read(home, setup, owner)?;
        let mut loader = papers.loader(owner, setup.builtins);
        let PolicySources { config, store, mut mistakes, policy_paths: mut owned, .. } = papers;
        if !mistakes.is_empty() {
            loader.lacks_a_file();
        }
        configure(&mut loader, &config);
        setup.kind.iter().for_each(|kind| loader.activate(kind));
        let (policy, mut in_policies) = loader.finish();
        // A policy that did not load may have defined what the configuration names.
        let is_whole = mistakes.is_empty() && in_policies.is_empty();
        mistakes.append(&mut in_policies);
        let mut unknown = Vec::new();
        let mut levels = rule_selection::configured_levels(&policy, &config, &mut unknown);
        mistakes.extend(unknown.into_iter().filter(|_| is_whole));

        let at_root = |written: &String| paths::normalize(&home.root.join(written));
        let [baseline_path, signers] =
            [&config.spec.baseline, &config.spec.signers].map(|path| path.as_ref().map(at_root));
        let baseline = baseline_path.as_ref().filter(|_| !setup.skips_baseline).and_then(|path| {
            let file = owner.open(&owner.store_of(path, &store), path).map_err(|error| {
                let help = "Write it with `candlint check --write-baseline`.".to_owned();
                mistakes.push(cannot_read(config.place.at("baseline"), &error).help(help));
            });
            Some(baseline::read(&file.ok()?, &mut mistakes))
        });
        if !mistakes.is_empty() {
            return Err(Error::of_mistakes(&mistakes, &policy.detectors, &setup.cwd));
        }

        rule_selection::narrow(&mut levels, &policy, setup)?;
        let kind = setup
            .kind
            .as_deref()
            .map(|name| rule_selection::kind_named(&policy, name))
            .transpose()?;
        let globs = |patterns: &Vec<String>| Globs::new(patterns.iter().map(String::as_str));
        let root = Arc::from(home.root.as_path());
        let config_path = home.config.clone().unwrap_or_else(|| home.root.join(config::FILE_NAME));
        let config_file = Arc::new(owner::file_in(&store, &root, &config_path));
        owned.extend(
            policy.files.iter().cloned().chain([config_path]).chain(baseline_path).chain(signers),
        );
        Ok(Self {
            never_records: owned.iter().map(|path| paths::relative(&root, path)).collect(),
            scope: Scope {
                levels,
                expect: config.spec.expect.as_ref().map(globs),
                kind,
                has_own_root: home.is_own,
            },
            exclude: globs(&config.spec.exclude),
            baseline: baseline.unwrap_or_default(),
            has_config: home.config.is_some(),
            cwd: setup.cwd.clone(),
            root,
            policy,
            config,
            config_file,
            owned,
            store,
        })
    }

    /// The project of `target` as it is on disk, for a command that suppresses nothing.
    pub fn without_baseline(target: &Path, setup: &Options) -> Result<Self, Error> {
        let (owner, setup) =
            (PolicyResolver::default(), Options { skips_baseline: true, ..setup.clone() });
        Self::load(&owner.home_of(target, &setup), &setup, &owner)
    }

    pub fn engine<'a>(&'a self, snapshot: &'a Vfs, progress: &'a Progress) -> Engine<'a> {
        Engine::new(&self.policy, &self.scope, snapshot, progress)
    }

    pub fn with_filter<T>(&self, engine: &Engine<'_>, work: impl FnOnce(&Filter<'_>) -> T) -> T {
        work(&Filter {
            exclude: &self.exclude,
            configuration: config::FILE_NAME,
            is_owners: &|file| self.is_owners(file),
            claims: &|file| engine.claims_path(file),
        })
    }

    pub fn is_change_rule(&self, id: &str) -> bool {
        let written = self.policy.rule_named(id).and_then(|id| self.policy.rule(id).written());
        written.is_some_and(|written| written.spec.form() == Form::Change)
    }

    /// Whether a change to this file could change what the project's rules are.
    pub fn rests_on(&self, path: &Path) -> bool {
        path.ends_with(config::FILE_NAME) || self.owned.iter().any(|owned| path.starts_with(owned))
    }

    fn is_owners(&self, file: &File) -> bool {
        paths::file_name(&file.path) == config::FILE_NAME
            || self.never_records.contains(&*file.path)
    }

    pub fn shown(&self, path: &Path) -> String {
        paths::shown_from(&self.cwd, path)
    }
}

fn configure(loader: &mut Loader, Config { spec, place, .. }: &Config) {
    for (pack, params) in &spec.params {
        params
            .iter()
            .for_each(|(name, value)| loader.set_param(pack, name, value, &place.at("params")));
    }
    for (kind, patterns) in &spec.kinds {
        loader.add_files(kind, patterns, place.at("kinds").at(kind).key());
    }
}
