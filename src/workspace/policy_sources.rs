//! Reads a project's configuration and policy files.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::Error;
use super::options::Options;
use super::policy_resolver::{PolicyResolver, ProjectRoot};
use crate::config::{Config, ConfigError, ConfigFile, ConfigSpec, Place};
use crate::policy::{Builtins, Loader};
use crate::vfs::{Store, io_message};

/// The owner's files, read but not yet compiled.
pub struct PolicySources {
    pub config: Config,
    pub policies: Vec<Arc<ConfigFile>>,
    pub policy_paths: Vec<PathBuf>,
    /// Where the configuration came from.
    pub store: Store,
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
        let store = root.config.as_ref().map_or(Store::Disk, |path| resolver.store_of_given(path));
        let file = root
            .config
            .as_ref()
            .map(|path| resolver.open(&store, path).map_err(|error| unreadable(path, error)))
            .transpose()?;
        let config = file
            .and_then(|file| Config::parse(&file, &mut errors))
            .unwrap_or_else(|| Config::absent(&root.folder));

        let (mut policies, mut policy_paths, mut is_from_disk) = (Vec::new(), Vec::new(), false);
        for (nth, written) in config.spec.policies.iter().enumerate() {
            let path = config.path(written);
            match resolver.policies(&resolver.store_of(&path, &store), &path) {
                Ok(files) => policies.extend(files),
                Err(error) => errors.push(cannot_read(config.place.at("policies").at(nth), &error)),
            }
            policy_paths.push(path);
        }
        for path in options.policies.iter().map(|path| options.locate(path)) {
            let store = resolver.store_of_given(&path);
            is_from_disk |= matches!(store, Store::Disk);
            policies.extend(
                resolver.policies(&store, &path).map_err(|error| unreadable(&path, error))?,
            );
            policy_paths.push(path);
        }
        let mut seen = HashSet::new();
        let real = |path: &PathBuf| {
            resolver.store_of_given(path).resolve(path).unwrap_or_else(|| path.clone())
        };
        // A file that several paths lead to is loaded once, and is a policy under each of them.
        let repeats = policies.extract_if(.., |file| !seen.insert(real(&file.path)));
        policy_paths.extend(repeats.map(|file| file.path.clone()));
        Ok(Self { config, policies, policy_paths, store, errors, is_from_disk })
    }

    pub fn loader(&self, resolver: &PolicyResolver, builtins: Builtins) -> Loader {
        let origin = if self.is_from_disk { &Store::Disk } else { &self.store };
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

    /// All that the compiled policy depends on. `None` if a file could not be read.
    pub fn key(&self, options: &Options) -> Option<String> {
        let files: Vec<_> = self.policies.iter().map(|file| (&file.path, file.digest())).collect();
        let ConfigSpec { params, kinds, .. } = &self.config.spec;
        let Options { builtins, kind, .. } = options;
        self.errors.is_empty().then(|| format!("{:?}", (files, params, kinds, builtins, kind)))
    }
}

pub fn cannot_read(place: Place, error: &io::Error) -> ConfigError {
    place.error(format!("this cannot be read: {}", io_message(error)))
}
