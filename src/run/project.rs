//! Loads one project: its configuration, its policies, and what the command line adds to them.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Failure, Owner, owner};
use crate::config::{self, Baseline, Config};
use crate::engine::{Engine, Levels, Progress, Scope, Selector};
use crate::finding::{File, Fingerprint, Level};
use crate::globs::Globs;
use crate::owner_file::{Mistake, OwnerFile, Place};
use crate::policy::{Builtins, Form, KindId, Loader, Policy};
use crate::snapshot::{Filter, Snapshot, Store, plainly};
use crate::{paths, suggest};

/// The options that decide which rules run.
#[derive(Clone, Default)]
pub struct Setup {
    /// Absolute, and without links.
    pub cwd: PathBuf,
    pub config: Option<PathBuf>,
    pub policies: Vec<PathBuf>,
    pub builtins: Builtins,
    pub kind: Option<String>,
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    /// Set while the baseline is being written, when it need not exist yet.
    pub skips_baseline: bool,
}

impl Setup {
    pub fn here() -> Result<Self, Failure> {
        let cwd = std::env::current_dir().map_err(|error| {
            Failure::new(format!("cannot find the working folder: {}", plainly(&error)))
        })?;
        Ok(Self { cwd, ..Self::default() })
    }

    /// The absolute path with links to folders resolved. A link to a file stays, to be judged as one.
    pub fn locate(&self, path: &Path) -> PathBuf {
        let path = self.cwd.join(path);
        let real_parent = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let real = if path.is_dir() { path.canonicalize().ok() } else { real_parent() };
        real.unwrap_or_else(|| paths::normalize(&path))
    }
}

/// Where a project is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    pub root: PathBuf,
    pub config: Option<PathBuf>,
    /// False when the root is just the working folder.
    pub is_own: bool,
}

pub struct Project {
    pub root: Arc<Path>,
    pub cwd: PathBuf,
    pub policy: Policy,
    pub scope: Scope,
    pub config: Config,
    pub config_file: Arc<File>,
    /// The files and folders that decide the verdict, and that are never records.
    pub owned: Vec<PathBuf>,
    pub(super) baseline: HashSet<Fingerprint>,
    pub(super) store: Store,
    exclude: Globs,
    /// The files among `owned`, from the root.
    never_records: HashSet<String>,
}

/// The owner's files, read but not yet understood.
pub(super) struct Papers {
    pub config: Config,
    pub policies: Vec<Arc<OwnerFile>>,
    pub policy_paths: Vec<PathBuf>,
    /// Where the configuration came from.
    pub store: Store,
    pub mistakes: Vec<Mistake>,
    is_from_disk: bool,
}

impl Papers {
    pub fn read(home: &Home, setup: &Setup, owner: &Owner) -> Result<Self, Failure> {
        let unreadable =
            |path: &Path, error: io::Error| Failure::of_io("read", path, &setup.cwd, &error);
        let mut mistakes = Vec::new();
        let store = home.config.as_ref().map_or(Store::Disk, |path| owner.store_of_given(path));
        let file = home
            .config
            .as_ref()
            .map(|path| owner.open(&store, path).map_err(|error| unreadable(path, error)))
            .transpose()?;
        let config = file
            .and_then(|file| Config::parse(&file, &mut mistakes))
            .unwrap_or_else(Config::absent);

        let (mut policies, mut policy_paths, mut is_from_disk) = (Vec::new(), Vec::new(), false);
        for (nth, written) in config.spec.policies.iter().enumerate() {
            let path = paths::normalize(&home.root.join(written));
            match owner.policies(&owner.store_of(&path, &store), &path) {
                Ok(files) => policies.extend(files),
                Err(error) => {
                    mistakes.push(cannot_read(config.place.at("policies").at(nth), &error))
                }
            }
            policy_paths.push(path);
        }
        for path in setup.policies.iter().map(|path| setup.locate(path)) {
            let store = owner.store_of_given(&path);
            is_from_disk |= matches!(store, Store::Disk);
            policies
                .extend(owner.policies(&store, &path).map_err(|error| unreadable(&path, error))?);
            policy_paths.push(path);
        }
        let mut seen = HashSet::new();
        policies.retain(|file| seen.insert(file.path.clone()));
        Ok(Self { config, policies, policy_paths, store, mistakes, is_from_disk })
    }

    pub fn loader(&self, owner: &Owner, builtins: Builtins) -> Loader {
        let origin = if self.is_from_disk { &Store::Disk } else { &self.store };
        Loader::new(
            &self.policies,
            &|path| owner.read(&owner.store_of(path, origin), path),
            builtins,
        )
    }
}

impl Project {
    pub fn load(home: &Home, setup: &Setup, owner: &Owner) -> Result<Self, Failure> {
        let papers = Papers::read(home, setup, owner)?;
        let mut loader = papers.loader(owner, setup.builtins);
        let Papers { config, store, mut mistakes, policy_paths: mut owned, .. } = papers;
        configure(&mut loader, &config);
        setup.kind.iter().for_each(|kind| loader.activate(kind));
        let (policy, mut in_policies) = loader.finish();
        // A policy that did not load may have defined what the configuration names.
        let is_whole = mistakes.is_empty() && in_policies.is_empty();
        mistakes.append(&mut in_policies);
        let mut unknown = Vec::new();
        let mut levels = levels(&policy, &config, &mut unknown);
        mistakes.extend(unknown.into_iter().filter(|_| is_whole));

        let at_root = |written: &String| paths::normalize(&home.root.join(written));
        let [baseline_path, signers] =
            [&config.spec.baseline, &config.spec.signers].map(|path| path.as_ref().map(at_root));
        let baseline = baseline_path.as_ref().filter(|_| !setup.skips_baseline).and_then(|path| {
            let file = owner.open(&owner.store_of(path, &store), path).map_err(|error| {
                let help = "Write it with `candlint check --write-baseline`.".to_owned();
                mistakes.push(cannot_read(config.place.at("baseline"), &error).help(help));
            });
            read_baseline(&file.ok()?, &mut mistakes)
        });
        if !mistakes.is_empty() {
            return Err(Failure::of_mistakes(&mistakes, &policy.detectors, &setup.cwd));
        }

        if !setup.select.is_empty() {
            levels.select(&policy, &selectors(&policy, "--select", &setup.select)?);
        }
        selectors(&policy, "--ignore", &setup.ignore)?
            .into_iter()
            .for_each(|selector| levels.ignore(&policy, selector));
        let kind = setup.kind.as_deref().map(|name| kind_named(&policy, name)).transpose()?;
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
            cwd: setup.cwd.clone(),
            root,
            policy,
            config,
            config_file,
            owned,
            store,
        })
    }

    pub fn engine<'a>(&'a self, snapshot: &'a Snapshot, progress: &'a Progress) -> Engine<'a> {
        Engine::new(&self.policy, &self.scope, snapshot, progress)
    }

    pub fn with_filter<T>(&self, engine: &Engine<'_>, work: impl FnOnce(&Filter<'_>) -> T) -> T {
        work(&Filter {
            exclude: &self.exclude,
            is_owners: &|file| self.is_owners(file),
            claims: &|file| engine.claims_path(file),
        })
    }

    pub fn is_change_rule(&self, id: &str) -> bool {
        let written = self.policy.rule_named(id).and_then(|id| self.policy.rule(id).written());
        written.is_some_and(|written| written.spec.form() == Form::Change)
    }

    pub fn is_owners(&self, file: &File) -> bool {
        paths::file_name(&file.path) == config::FILE_NAME
            || self.never_records.contains(&*file.path)
    }

    pub fn shown(&self, path: &Path) -> String {
        paths::shown_from(&self.cwd, path)
    }
}

pub(super) fn cannot_read(place: Place, error: &io::Error) -> Mistake {
    place.mistake(format!("this cannot be read: {}", plainly(error)))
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

fn levels(policy: &Policy, config: &Config, mistakes: &mut Vec<Mistake>) -> Levels {
    let mut known = |name, place: Place| {
        selector(policy, name)
            .map_err(|(why, help)| mistakes.push(place.mistake(why).help(help)))
            .ok()
    };
    let mut settings = |rules, place: Place| {
        let rules: &IndexMap<String, Level> = rules;
        let setting = |(name, level)| {
            Some((
                known(String::as_str(name), place.at("rules").at(name).key())?,
                Level::clone(level),
            ))
        };
        rules.iter().filter_map(setting).collect::<Vec<_>>()
    };
    let mut levels = Levels::new(policy, &settings(&config.spec.rules, config.place.clone()));
    for (entry, place) in config.overrides() {
        levels.add_override(
            policy,
            Globs::new(entry.files.iter().map(String::as_str)),
            &settings(&entry.rules, place),
        );
    }
    for allow in &config.allow {
        known(&allow.rule, allow.place.at("rule"));
    }
    levels
}

/// The error is a message and its help.
fn selector<'a>(policy: &Policy, name: &'a str) -> Result<Selector<'a>, (String, Option<String>)> {
    Selector::new(policy, name).ok_or_else(|| {
        let names = policy.rules().map(|(_, rule)| &*rule.id).chain(policy.pack_names());
        let help = suggest::advice(name, names)
            .unwrap_or_else(|| "`candlint rules` lists them.".to_owned());
        (format!("there is no rule or pack named `{name}`"), Some(help))
    })
}

fn selectors<'a>(
    policy: &Policy,
    flag: &str,
    names: &'a [String],
) -> Result<Vec<Selector<'a>>, Failure> {
    let failure = |(why, help)| Failure::new(format!("{flag}: {why}")).help(help);
    names.iter().map(|name| selector(policy, name).map_err(failure)).collect()
}

fn kind_named(policy: &Policy, name: &str) -> Result<KindId, Failure> {
    policy.kind_named(name).ok_or_else(|| {
        let help = suggest::advice(name, policy.kinds().map(|(_, kind)| kind.id.as_str()));
        Failure::new(format!("--kind: there is no kind named `{name}`")).help(help)
    })
}

fn read_baseline(
    file: &Arc<OwnerFile>,
    mistakes: &mut Vec<Mistake>,
) -> Option<HashSet<Fingerprint>> {
    let known = file.parse::<Baseline>(mistakes)?.findings.into_iter().enumerate();
    let fingerprints = known.filter_map(|(nth, known)| {
        let parsed = Fingerprint::parse(&known.fingerprint);
        let mistake = || {
            file.place()
                .at("findings")
                .at(nth)
                .at("fingerprint")
                .mistake("a fingerprint is 16 hexadecimal digits")
        };
        mistakes.extend(parsed.is_none().then(mistake));
        parsed
    });
    Some(fingerprints.collect())
}
