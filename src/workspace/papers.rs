//! Reads a project's configuration and policy files.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Error, Options, PolicyResolver, ProjectRoot};
use crate::config::Config;
use crate::owner_file::{ConfigError, ConfigFile, Place};
use crate::paths;
use crate::policy::{Builtins, Loader};
use crate::vfs::{Store, plainly};

/// The owner's files, read but not yet understood.
pub struct PolicySources {
    pub config: Config,
    pub policies: Vec<Arc<ConfigFile>>,
    pub policy_paths: Vec<PathBuf>,
    /// Where the configuration came from.
    pub store: Store,
    pub mistakes: Vec<ConfigError>,
    is_from_disk: bool,
}

impl PolicySources {
    pub fn read(
        home: &ProjectRoot,
        setup: &Options,
        owner: &PolicyResolver,
    ) -> Result<Self, Error> {
        let unreadable =
            |path: &Path, error: io::Error| Error::of_io("read", path, &setup.cwd, &error);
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

    pub fn loader(&self, owner: &PolicyResolver, builtins: Builtins) -> Loader {
        let origin = if self.is_from_disk { &Store::Disk } else { &self.store };
        Loader::new(
            &self.policies,
            &|path| owner.read(&owner.store_of(path, origin), path),
            builtins,
        )
    }
}

pub fn cannot_read(place: Place, error: &io::Error) -> ConfigError {
    place.mistake(format!("this cannot be read: {}", plainly(error)))
}
