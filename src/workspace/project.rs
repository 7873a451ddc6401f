//! One loaded project: its configuration, its policy, and what the command line adds to them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chrono::{DateTime, Utc};

use super::config_chain::{ConfigChain, ConfigLayer};
use super::error::Error;
use super::levels::{FileLevels, Levels};
use super::locks::{LockedInput, Locks};
use super::options::Options;
use super::policy_resolver::{PolicyResolver, file_in};
use super::policy_sources::{PolicySources, cannot_read};
use super::root::ProjectRoot;
use super::rule_selection::{self, configured_levels};
use crate::config::{self, Accepted, Baseline, Config, ConfigError, Place};
use crate::formats::Format;
use crate::git::AllowedSigners;
use crate::globs::Globs;
use crate::paths;
use crate::policy::{CoreRule, Form, KindId, Loader, Need, Policy};
use crate::vfs::{File, Store, Vfs};

pub struct Project {
    pub root: Arc<Path>,
    /// Whether git or a configuration marks the root. If it is just the working folder, the folders
    /// above it count too, so that the same files give the same findings from anywhere.
    pub has_own_root: bool,
    /// Whether the root is a folder such as `.claude`, or lies in one.
    pub(super) is_in_hidden_folder: bool,
    /// The folder that paths in messages are relative to.
    pub cwd: PathBuf,
    pub policy: Arc<Policy>,
    pub levels: Levels,
    /// The kind that `--kind` gives the files.
    pub forced_kind: Option<KindId>,
    /// The time that an example takes place at.
    pub now: Option<DateTime<Utc>>,
    pub chain: ConfigChain,
    pub locks: Locks,
    /// The levels without the configurations that a lock binds, if there are any.
    locked_levels: Option<Levels>,
    /// Where the configuration is, or would be.
    pub config_file: Arc<File>,
    pub has_config: bool,
    /// The baselines, each with the position of the configuration that names it.
    pub baselines: Vec<(usize, Accepted)>,
    /// The allowed-signers file, where it is kept, and where the configuration names it.
    pub(super) signers: Option<(PathBuf, Store, Place)>,
    pub(super) expect: Globs,
    /// Whether the default folders must hold records. `expect` replaces them, except in a file that
    /// a lock binds, where it only adds to them.
    pub(super) expects_usual_folders: bool,
    pub(super) exclude: Globs,
    /// The files and folders of the configuration, policies, schemas, baseline and signers.
    pub policy_paths: Vec<PathBuf>,
    /// The policy folders that do not contain the project, each with its store if that is not the
    /// checked one.
    policy_folders: Vec<(PathBuf, Option<Store>)>,
    /// `policy_paths`, as paths from the root.
    pub(super) policy_files: HashSet<String>,
}

impl Project {
    /// A project that has no configuration file.
    pub fn new(root: &Path, policy: Arc<Policy>, levels: Levels) -> Self {
        let root: Arc<Path> = root.into();
        Self {
            has_own_root: true,
            is_in_hidden_folder: root.iter().any(|name| name.as_encoded_bytes().starts_with(b".")),
            cwd: root.to_path_buf(),
            policy,
            levels,
            forced_kind: None,
            chain: ConfigChain::absent(&root),
            locks: Locks::default(),
            locked_levels: None,
            config_file: Arc::new(File::at(&root, &root.join(config::FILE_NAME))),
            has_config: false,
            baselines: Vec::new(),
            signers: None,
            now: None,
            expect: Globs::default(),
            expects_usual_folders: true,
            exclude: Globs::default(),
            policy_paths: Vec::new(),
            policy_folders: Vec::new(),
            policy_files: HashSet::new(),
            root,
        }
    }

    /// Reads and compiles the configuration and policies at `root`. Every command loads through this.
    pub fn load(
        root: &ProjectRoot,
        options: &Options,
        resolver: &PolicyResolver,
    ) -> Result<Self, Error> {
        let sources = PolicySources::read(root, options, resolver)?;
        let (policy, mut policy_errors) =
            resolver.compiled.get_or_compile(sources.key(options), || {
                let mut loader = sources.loader(resolver, options.builtins);
                sources.chain.configs().for_each(|config| configure(&mut loader, config));
                options.kind.iter().for_each(|kind| loader.activate(kind));
                loader.finish()
            });
        let PolicySources { chain, loaded_by, mut errors, mut policy_paths, mut folders, .. } =
            sources;
        folders.retain(|(folder, _)| !root.folder.starts_with(folder));
        let apart = |(folder, store)| (folder, Some(store).filter(|it| resolver.is_apart(it)));
        errors.append(&mut policy_errors);
        let (locks, mut of_settings) = (Locks::new(&policy, &chain, &loaded_by), Vec::new());
        let mut levels = configured_levels(&policy, &chain, &locks, &|_| true, &mut of_settings);
        locks.verify(&policy, &chain, &loaded_by, &mut of_settings);
        // A policy that did not load may have defined what the configuration names.
        if errors.is_empty() {
            errors = of_settings;
        }
        let baselines = read_baselines(&chain, options, resolver, &mut errors);
        if !errors.is_empty() {
            return Err(Error::of_config(&errors, &policy.detectors, &options.cwd));
        }

        rule_selection::narrow(&mut levels, &policy, options)?;
        rule_selection::require_params(&levels, &policy, &chain, &options.cwd)?;
        let is_free = |layer| !locks.binds(layer);
        let locked_levels = (root.is_locks_only || chain.layers().any(|(nth, _)| locks.binds(nth)))
            .then(|| configured_levels(&policy, &chain, &locks, &is_free, &mut Vec::new()));
        if root.is_locks_only {
            let says_unevaluated = [CoreRule::RuleError, CoreRule::Limit].map(CoreRule::id);
            levels.keep_only(
                |rule| locks.of(rule).is_some() || says_unevaluated.contains(&rule),
                &policy,
            );
        }
        let forced_kind =
            options.kind.as_deref().map(|name| rule_selection::kind_named(&policy, name));
        let project = Self::new(&root.folder, policy, levels);
        let signers = chain.layers().rev().find_map(|(_, ConfigLayer { config, store, .. })| {
            let path = config.path(config.spec.signers.as_ref()?);
            Some((path.clone(), resolver.store_of(&path, store), config.place.at("signers")))
        });
        policy_paths.extend(project.policy.files.iter().cloned());
        policy_paths.extend(config_paths(&chain));
        // Leave the signers file out: it is not parsed here, so naming a record as `signers` must
        // not hide it from the check.
        let policy_files =
            policy_paths.iter().map(|path| paths::relative(&root.folder, path)).collect();
        policy_paths.extend(signers.iter().map(|(path, ..)| path.clone()));
        let expect = Globs::new(chain.layers().flat_map(|(nth, it)| {
            let globs = it.config.spec.expect.iter().flatten().map(String::as_str);
            globs.filter(move |glob| is_free(nth) || !glob.starts_with('!'))
        }));
        let expects_usual_folders =
            !chain.layers().any(|(nth, it)| is_free(nth) && it.config.spec.expect.is_some());
        let excluded = chain
            .layers()
            .filter(|(nth, _)| is_free(*nth))
            .flat_map(|(_, it)| &it.config.spec.exclude);
        Ok(Self {
            has_own_root: root.is_marked,
            cwd: options.cwd.clone(),
            forced_kind: forced_kind.transpose()?,
            has_config: root.config.is_some(),
            expect,
            expects_usual_folders,
            exclude: Globs::new(excluded.map(String::as_str)),
            config_file: Arc::new(file_in(
                &chain.own.store,
                &project.root,
                &chain.own.config.place.file.path,
            )),
            policy_files,
            signers,
            locked_levels,
            locks,
            chain,
            baselines,
            policy_paths,
            policy_folders: folders.into_iter().map(apart).collect(),
            ..project
        })
    }

    /// The project with only the built-in packs, for when its own policy does not load. It still
    /// knows the paths of the policy files, as far as the configuration can be read.
    pub fn fallback(
        root: &ProjectRoot,
        options: &Options,
        resolver: &PolicyResolver,
    ) -> Result<Self, Error> {
        let mut project =
            Self::load(&ProjectRoot { config: None, ..root.clone() }, options, resolver)?;
        if let Ok(PolicySources { chain, policy_paths, .. }) =
            PolicySources::read(root, options, resolver)
        {
            let signers = chain.configs().filter_map(|it| Some(it.path(it.spec.signers.as_ref()?)));
            project
                .policy_paths
                .extend(policy_paths.into_iter().chain(config_paths(&chain)).chain(signers));
        }
        Ok(project)
    }

    /// The levels for a file of these kinds, and how much of it a locked rule reads. The `core`
    /// rules that report that input as unreadable are locked too.
    pub fn levels_for(
        &self,
        path: &str,
        kinds: impl Iterator<Item = KindId>,
    ) -> (FileLevels<'_>, LockedInput) {
        let mut levels = self.levels.at(path);
        let Some(locked) = &self.locked_levels else { return (levels, LockedInput::Nothing) };
        let input = self.locks.input(&self.policy, &kinds.collect::<Vec<_>>());
        let guards = CoreRule::ALL.into_iter().filter(|&rule| input.is_guarded_by(rule));
        levels.raise(guards.map(CoreRule::id), &locked.at(path));
        (levels, input)
    }

    /// A place in a configuration or policy file, as `path:line`.
    pub fn shown_place(&self, place: &Place) -> String {
        format!("{}:{}", self.shown(&place.file.path), place.region().start.line)
    }

    /// Finds and loads the project that `target` lies in, as it is on disk.
    pub fn find(target: &Path, options: &Options) -> Result<Self, Error> {
        let resolver = PolicyResolver::default();
        Self::load(&resolver.root_of(target, options), options, &resolver)
    }

    /// The project of `target`, for a command that suppresses nothing.
    pub fn without_baseline(target: &Path, options: &Options) -> Result<Self, Error> {
        Self::find(target, &Options { skips_baseline: true, ..options.clone() })
    }

    /// The project's files on disk. A walk covers `targets`.
    pub fn on_disk(&self, targets: Vec<PathBuf>) -> Vfs {
        Vfs::new(&self.root, Store::Disk, targets)
    }

    /// Like [`Self::on_disk`], for a check of single files. Set rules see the whole project, unless
    /// that is a folder which may be huge.
    pub fn around_files(&self, home: Option<&Path>) -> Vfs {
        let is_walked = self.has_own_root && Some(&*self.root) != home;
        let is_home = !is_walked && home.is_some_and(|home| self.root.starts_with(home));
        Vfs { is_home, ..self.on_disk(Vec::from_iter(is_walked.then(|| self.root.to_path_buf()))) }
    }

    /// Reads the signers file. `None` if the project names none.
    pub fn allowed_signers(&self) -> Result<Option<AllowedSigners>, Error> {
        let Some((path, store, place)) = &self.signers else { return Ok(None) };
        let bytes = store.read(path).map_err(|error| {
            Error::of_config(
                &[cannot_read(place.clone(), &error)],
                &self.policy.detectors,
                &self.cwd,
            )
        })?;
        Ok(Some(AllowedSigners::parse(&String::from_utf8_lossy(&bytes))))
    }

    /// The form of the rule `id`. `None` for a rule of `core`, and for a pack.
    pub fn form_of(&self, id: &str) -> Option<Form> {
        Some(self.policy.rule(self.policy.rule_named(id)?).policy_rule()?.spec.form())
    }

    pub fn needs_agent(&self, id: &str) -> bool {
        self.policy.rule_named(id).is_some_and(|id| {
            matches!(self.policy.rule(id).needs(), Some(Need::Agent | Need::Author))
        })
    }

    /// Whether `path` is a configuration or policy file, or would be one if it existed.
    pub fn is_policy_file(&self, path: &Path) -> bool {
        let is_in_folder =
            |policy: &PathBuf| Format::of_path(path) == Format::Yaml && path.starts_with(policy);
        let is_behind_link = |policy: &PathBuf| {
            paths::canonical(policy).is_ok_and(|real| real == path || is_in_folder(&real))
        };
        path.ends_with(config::FILE_NAME)
            || self
                .policy_paths
                .iter()
                .any(|it| it == path || is_in_folder(it) || is_behind_link(it))
    }

    /// Whether a file lies in a folder of policies, where rules may read it as part of the policy.
    pub fn is_in_policy_folder(&self, path: &Path) -> bool {
        self.policy_folders.iter().any(|(folder, _)| path.starts_with(folder))
    }

    /// The view in which a rule looks up `path`. A path in a policy folder is read from the same
    /// store as the policies.
    pub fn view_of<'v>(&self, path: &Path, vfs: &'v Vfs) -> Cow<'v, Vfs> {
        match self.policy_folders.iter().find(|(folder, _)| path.starts_with(folder)) {
            Some((_, Some(store))) => Cow::Owned(Vfs { store: store.clone(), ..vfs.clone() }),
            _ => Cow::Borrowed(vfs),
        }
    }

    /// Whether a change to this file or folder could change what the project's rules are.
    pub fn depends_on(&self, path: &Path) -> bool {
        path.ends_with(config::FILE_NAME)
            || self
                .policy_paths
                .iter()
                .any(|policy| path.starts_with(policy) || policy.starts_with(path))
    }

    /// An absolute path as a message shows it.
    pub fn shown(&self, path: &Path) -> String {
        paths::shown_from(&self.cwd, path)
    }
}

/// Each configuration, and its baseline.
fn config_paths(chain: &ConfigChain) -> impl Iterator<Item = PathBuf> {
    chain.configs().flat_map(|config| {
        let baseline = config.spec.baseline.iter().map(|path| config.path(path));
        baseline.chain([config.place.file.path.clone()])
    })
}

fn read_baselines(
    chain: &ConfigChain,
    options: &Options,
    resolver: &PolicyResolver,
    errors: &mut Vec<ConfigError>,
) -> Vec<(usize, Accepted)> {
    let mut baselines = Vec::new();
    for (position, ConfigLayer { config, store, .. }) in chain.layers() {
        if options.skips_baseline && position == chain.extended.len() {
            continue;
        }
        let Some(path) = config.spec.baseline.as_ref().map(|it| config.path(it)) else {
            continue;
        };
        match resolver.open(&resolver.store_of(&path, store), &path) {
            Ok(file) => baselines.push((position, Baseline::read(&file, errors))),
            Err(error) => {
                let help = "Write it with `candlint check --write-baseline`.".to_owned();
                errors.push(cannot_read(config.place.at("baseline"), &error).help(help));
            }
        }
    }
    baselines.retain(|(_, accepted)| !accepted.fingerprints.is_empty());
    baselines
}

/// Applies the configuration's `params` and `kinds`.
fn configure(loader: &mut Loader, Config { spec, place, .. }: &Config) {
    for (pack, params) in &spec.params {
        for (name, value) in params {
            loader.set_param(pack, name, value, &place.at("params"));
        }
    }
    for (kind, patterns) in &spec.kinds {
        loader.add_files(kind, patterns, place.at("kinds").at(kind).key());
    }
}
