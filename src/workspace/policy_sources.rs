//! Reads a project's configuration and policy files.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config_chain::{ConfigChain, ConfigLayer};
use super::error::Error;
use super::options::Options;
use super::policy_resolver::PolicyResolver;
use super::root::ProjectRoot;
use crate::config::{ConfigError, ConfigFile, Place};
use crate::policy::{Builtins, Loader};
use crate::vfs::{FileType, Store, io_message};

/// The configuration and policy files, read but not yet compiled.
pub struct PolicySources {
    pub chain: ConfigChain,
    pub policies: Vec<Arc<ConfigFile>>,
    pub policy_paths: Vec<PathBuf>,
    /// Each policy file that a configuration names, with that configuration's position.
    pub loaded_by: Vec<(PathBuf, usize)>,
    /// The folders among `policy_paths`, each with the store that it is read from.
    pub folders: Vec<(PathBuf, Store)>,
    pub errors: Vec<ConfigError>,
    is_from_disk: bool,
}

impl PolicySources {
    pub fn read(
        root: &ProjectRoot,
        options: &Options,
        resolver: &PolicyResolver,
    ) -> Result<Self, Error> {
        let unreadable =
            |path: &Path, error: io::Error| Error::of_io("read", path, &options.cwd, &error);
        let mut errors = Vec::new();
        let chain = ConfigChain::read(root, options, resolver, &mut errors)?;
        let (mut policies, mut policy_paths, mut loaded_by) = (Vec::new(), Vec::new(), Vec::new());
        let mut stores = Vec::new();
        let mut is_from_disk =
            chain.extended.iter().any(|layer| matches!(layer.store, Store::Disk));
        for (position, ConfigLayer { config, store, .. }) in chain.layers() {
            for (nth, written) in config.spec.policies.iter().enumerate() {
                let path = config.path(written);
                match resolver.policies(&resolver.store_of(&path, store), &path) {
                    Ok(files) => {
                        let is_new = |file: &&Arc<ConfigFile>| {
                            !loaded_by.iter().any(|(known, _)| *known == file.path)
                        };
                        let new: Vec<_> = files
                            .iter()
                            .filter(is_new)
                            .map(|file| (file.path.clone(), position))
                            .collect();
                        loaded_by.extend(new);
                        policies.extend(files);
                    }
                    Err(error) => {
                        errors.push(cannot_read(config.place.at("policies").at(nth), &error))
                    }
                }
                stores.push(resolver.store_of(&path, store));
                policy_paths.push(path);
            }
        }
        for path in options.policies.iter().map(|path| options.locate(path)) {
            let store = resolver.store_of_given(&path);
            is_from_disk |= matches!(store, Store::Disk);
            policies.extend(
                resolver.policies(&store, &path).map_err(|error| unreadable(&path, error))?,
            );
            stores.push(store);
            policy_paths.push(path);
        }
        let mut folders: Vec<_> = policy_paths.iter().cloned().zip(stores).collect();
        folders.retain(|(path, store)| store.file_type(path).ok() == Some(FileType::Folder));
        let mut seen = HashSet::new();
        // A file that several paths lead to is loaded once, and is a policy under each of them.
        let repeats = policies.extract_if(.., |file| !seen.insert(resolver.real(&file.path)));
        policy_paths.extend(repeats.map(|file| file.path.clone()));
        Ok(Self { chain, policies, policy_paths, loaded_by, folders, errors, is_from_disk })
    }

    pub fn loader(&self, resolver: &PolicyResolver, builtins: Builtins) -> Loader {
        let origin = if self.is_from_disk { &Store::Disk } else { &self.chain.own.store };
        let mut loader = Loader::new(
            &self.policies,
            &|path| resolver.read(&resolver.store_of(path, origin), path),
            builtins,
        );
        if !self.errors.is_empty() {
            loader.mark_incomplete();
        }
        loader
    }

    /// A cache key that covers every input of the compiled policy. `None` if a file could not be
    /// read.
    pub fn key(&self, options: &Options) -> Option<String> {
        let files: Vec<_> = self.policies.iter().map(|file| (&file.path, file.digest())).collect();
        let settings = self.chain.configs().map(|config| (&config.spec.params, &config.spec.kinds));
        let settings: Vec<_> =
            settings.filter(|(params, kinds)| !params.is_empty() || !kinds.is_empty()).collect();
        let Options { builtins, kind, .. } = options;
        self.errors.is_empty().then(|| format!("{:?}", (files, settings, builtins, kind)))
    }
}

pub fn cannot_read(place: Place, error: &io::Error) -> ConfigError {
    place.error(format!("this cannot be read: {}", io_message(error)))
}
