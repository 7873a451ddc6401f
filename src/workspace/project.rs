//! One loaded project: its configuration, its policy, and what the command line adds to them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::Error;
use super::levels::Levels;
use super::options::Options;
use super::policy_resolver::{PolicyResolver, ProjectRoot, file_in};
use super::policy_sources::{PolicySources, cannot_read};
use super::rule_selection;
use crate::config::{self, Accepted, Baseline, Config, Place};
use crate::formats::Format;
use crate::globs::Globs;
use crate::paths;
use crate::policy::{Form, KindId, Loader, Need, Policy};
use crate::vfs::{File, Store};

pub struct Project {
    pub root: Arc<Path>,
    /// False when the root is just the working folder. Then the folders above it count too, so
    /// that the same files give the same findings from anywhere.
    pub has_own_root: bool,
    /// Whether the root is a folder such as `.claude`, or lies in one.
    pub(super) is_in_hidden_folder: bool,
    /// Messages show paths from here.
    pub cwd: PathBuf,
    pub policy: Arc<Policy>,
    pub levels: Levels,
    /// The kind that `--kind` gives the files.
    pub forced_kind: Option<KindId>,
    pub config: Config,
    /// Where the configuration is, or would be.
    pub config_file: Arc<File>,
    pub has_config: bool,
    pub baseline: Accepted,
    /// The allowed-signers file, and where the configuration names it.
    pub(super) signers: Option<(PathBuf, Place)>,
    /// Where the configuration was read from.
    pub(super) store: Store,
    /// `None` for the default.
    pub(super) expect: Option<Globs>,
    pub(super) exclude: Globs,
    /// The owner's files and folders: the configuration, policies, schemas, baseline and signers.
    policy_paths: Vec<PathBuf>,
    /// The same, as paths from the root.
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
            config: Config::absent(&root),
            config_file: Arc::new(File::at(&root, &root.join(config::FILE_NAME))),
            has_config: false,
            baseline: Accepted::new(),
            signers: None,
            store: Store::Disk,
            expect: None,
            exclude: Globs::default(),
            policy_paths: Vec::new(),
            policy_files: HashSet::new(),
            root,
        }
    }

    pub fn load(
        root: &ProjectRoot,
        options: &Options,
        resolver: &PolicyResolver,
    ) -> Result<Self, Error> {
        let sources = PolicySources::read(root, options, resolver)?;
        let (policy, mut policy_errors) =
            resolver.compiled.get_or_compile(sources.key(options), || {
                let mut loader = sources.loader(resolver, options.builtins);
                configure(&mut loader, &sources.config);
                options.kind.iter().for_each(|kind| loader.activate(kind));
                loader.finish()
            });
        let PolicySources { config, store, mut errors, mut policy_paths, .. } = sources;
        errors.append(&mut policy_errors);
        let mut unknown_names = Vec::new();
        let mut levels = rule_selection::configured_levels(&policy, &config, &mut unknown_names);
        // A policy that did not load may have defined what the configuration names.
        if errors.is_empty() {
            errors = unknown_names;
        }

        let at_root = |written: &String| config.path(written);
        let [baseline_path, signers] =
            [&config.spec.baseline, &config.spec.signers].map(|path| path.as_ref().map(at_root));
        let mut baseline = Accepted::new();
        if let (Some(path), false) = (&baseline_path, options.skips_baseline) {
            match resolver.open(&resolver.store_of(path, &store), path) {
                Ok(file) => baseline = Baseline::read(&file, &mut errors),
                Err(error) => {
                    let help = "Write it with `candlint check --write-baseline`.".to_owned();
                    errors.push(cannot_read(config.place.at("baseline"), &error).help(help));
                }
            }
        }
        if !errors.is_empty() {
            return Err(Error::of_config(&errors, &policy.detectors, &options.cwd));
        }

        rule_selection::narrow(&mut levels, &policy, options)?;
        let forced_kind =
            options.kind.as_deref().map(|name| rule_selection::kind_named(&policy, name));
        let globs = |patterns: &Vec<String>| Globs::new(patterns.iter().map(String::as_str));
        let project = Self::new(&root.folder, policy, levels);
        let config_path = root.config.clone().unwrap_or_else(|| project.config_file.absolute());
        let config_file = Arc::new(file_in(&store, &project.root, &config_path));
        policy_paths.extend(project.policy.files.iter().cloned());
        policy_paths.extend([config_path].into_iter().chain(baseline_path).chain(signers.clone()));
        let from_root = |path: &PathBuf| paths::relative(&root.folder, path);
        Ok(Self {
            has_own_root: root.is_marked,
            cwd: options.cwd.clone(),
            forced_kind: forced_kind.transpose()?,
            has_config: root.config.is_some(),
            expect: config.spec.expect.as_ref().map(globs),
            exclude: globs(&config.spec.exclude),
            policy_files: policy_paths.iter().map(from_root).collect(),
            signers: signers.map(|path| (path, config.place.at("signers"))),
            config,
            config_file,
            baseline,
            store,
            policy_paths,
            ..project
        })
    }

    /// The project of `target` as it is on disk, for a command that suppresses nothing.
    pub fn without_baseline(target: &Path, options: &Options) -> Result<Self, Error> {
        let resolver = PolicyResolver::default();
        let options = Options { skips_baseline: true, ..options.clone() };
        Self::load(&resolver.root_of(target, &options), &options, &resolver)
    }

    /// `None` for a rule of `core`, and for a pack.
    pub fn form_of(&self, id: &str) -> Option<Form> {
        Some(self.policy.rule(self.policy.rule_named(id)?).policy_rule()?.spec.form())
    }

    pub fn needs_agent(&self, id: &str) -> bool {
        self.policy
            .rule_named(id)
            .is_some_and(|id| self.policy.rule(id).needs() == Some(Need::Agent))
    }

    /// Whether this is one of the owner's files, or would become one.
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
