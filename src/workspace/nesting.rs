//! Finds the project of a path, the projects above it that lock rules, and those below it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::config_chain::ConfigChain;
use super::options::Options;
use super::policy_resolver::PolicyResolver;
use super::project::Project;
use super::root::ProjectRoot;
use crate::globs::Globs;
use crate::vfs::Vfs;
use crate::{config, paths};

impl PolicyResolver {
    /// The project that contains `target`. The folder of `--config` is the root for all paths below
    /// it.
    pub fn root_of(&self, target: &Path, options: &Options) -> ProjectRoot {
        match options.config.as_ref().map(|path| options.locate(path)) {
            None => self.nearest_root(target, options),
            Some(config) if config.parent().is_some_and(|folder| target.starts_with(folder)) => {
                ProjectRoot::of_config(&config)
            }
            config => ProjectRoot { config, ..self.nearest_root(target, options) },
        }
    }

    /// The projects above `root` whose locked rules bind it. An unreadable project is included,
    /// since it may have locks.
    pub fn locking_roots(&self, root: &ProjectRoot, options: &Options) -> Vec<ProjectRoot> {
        if options.config.is_some() || root.config.is_none() {
            return Vec::new();
        }
        let has_locks = |config: &PathBuf| {
            self.chain_of(config, options)
                .is_none_or(|chain| chain.configs().any(|it| !it.spec.locked.is_empty()))
        };
        let above = self.configs_above(&root.folder).1.into_iter();
        let locking = above.filter(|it| it.parent() != Some(&root.folder) && has_locks(it));
        locking
            .map(|it| ProjectRoot { is_locks_only: true, ..ProjectRoot::of_config(&it) })
            .collect()
    }

    /// The projects below the targets of `vfs`, outermost first. On disk they are among the files
    /// that a walk has `met`. In a git mode the trusted tree has them, so that a branch cannot
    /// delete one to escape it.
    pub fn nested_roots(
        &self,
        project: &Project,
        vfs: &Vfs,
        met: &[PathBuf],
        options: &Options,
    ) -> Vec<ProjectRoot> {
        let is_below = |path: &Path| vfs.targets.iter().any(|target| path.starts_with(target));
        let tree = self.trusted_tree().filter(|it| project.root.starts_with(it.repository.root()));
        let mut configs = tree.map_or_else(
            || met.to_vec(),
            |tree| {
                let files =
                    tree.files().filter(|(it, _)| paths::file_name(it) == config::FILE_NAME);
                files.map(|(path, _)| tree.repository.root().join(path)).collect()
            },
        );
        let is_excluded = |by: &ConfigChain, root: &Path, config: &Path| {
            let patterns = by.configs().flat_map(|it| &it.spec.exclude).map(String::as_str);
            Globs::new(patterns).covers(&paths::relative(root, config))
        };
        let own = &project.chain;
        configs.retain(|config| {
            is_below(config)
                && config.parent() != Some(&project.root)
                && *config != own.own.config.place.file.path
                && !is_excluded(own, &project.root, config)
        });
        configs.sort_by_key(|config| (config.iter().count(), config.clone()));
        let chains: Vec<_> = configs.iter().map(|config| self.chain_of(config, options)).collect();
        let mut extended = self.extended_by(own);
        extended.extend(chains.iter().flatten().flat_map(|chain| self.extended_by(chain)));
        let mut nested: Vec<(ProjectRoot, Option<ConfigChain>)> = Vec::new();
        for (config, chain) in configs.iter().zip(chains) {
            let leaves_out = |(above, chain): &(ProjectRoot, Option<ConfigChain>)| {
                config.starts_with(&above.folder)
                    && chain.as_ref().is_some_and(|it| is_excluded(it, &above.folder, config))
            };
            if !extended.contains(&self.real(config)) && !nested.iter().any(leaves_out) {
                nested.push((ProjectRoot::of_config(config), chain));
            }
        }
        nested.into_iter().map(|(root, _)| root).collect()
    }

    /// The nearest configuration at or above `target`, up to the git root, that none above it extends.
    fn nearest_root(&self, target: &Path, options: &Options) -> ProjectRoot {
        let (top, configs) = self.configs_above(target);
        let is_extended = |nth: usize| {
            let mut chains = configs[nth + 1..].iter().filter_map(|it| self.chain_of(it, options));
            chains.any(|chain| self.extended_by(&chain).contains(&self.real(&configs[nth])))
        };
        match ((0..configs.len()).find(|&nth| !is_extended(nth)), top) {
            (Some(nth), _) => ProjectRoot::of_config(&configs[nth]),
            (None, Some(top)) => ProjectRoot::bare(top, true),
            (None, None) => ProjectRoot::bare(options.cwd.clone(), false),
        }
    }

    /// A configuration with the files that it extends itself. `None` if they have a mistake.
    fn chain_of(&self, config: &Path, options: &Options) -> Option<ConfigChain> {
        let (options, mut errors) =
            (Options { extends: Vec::new(), ..options.clone() }, Vec::new());
        let chain = ConfigChain::read(&ProjectRoot::of_config(config), &options, self, &mut errors);
        chain.ok().filter(|_| errors.is_empty())
    }

    /// The real paths of the files that a chain extends, which therefore do not define projects. A
    /// file that is extended from inside its own folder still does.
    fn extended_by(&self, chain: &ConfigChain) -> HashSet<PathBuf> {
        let own = &chain.own.config.place.file.path;
        let named = chain.configs().flat_map(|it| it.spec.extends.iter().map(|name| it.path(name)));
        let read = chain.extended.iter().map(|layer| layer.config.place.file.path.clone());
        let is_apart = |path: &PathBuf| path.parent().is_none_or(|folder| !own.starts_with(folder));
        named.chain(read).filter(is_apart).map(|path| self.real(&path)).collect()
    }
}
