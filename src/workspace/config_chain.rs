//! A project's configuration, with the files that it extends.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::error::Error;
use super::options::Options;
use super::policy_resolver::PolicyResolver;
use super::root::ProjectRoot;
use crate::config::{Config, ConfigError, Place};
use crate::paths;
use crate::vfs::{Store, io_message};

/// The maximum length of an `extends` chain, including the project's own file.
const DEEPEST: usize = 8;

/// A project's configuration files. Each comes after those it extends, so that a later setting
/// wins.
pub struct ConfigChain {
    pub extended: Vec<ConfigLayer>,
    /// The project's own configuration. Empty if it has no file.
    pub own: ConfigLayer,
}

pub struct ConfigLayer {
    pub config: Config,
    /// The store that the file was read from.
    pub store: Store,
    /// The positions of the files that it extends, directly or not.
    pub bases: BTreeSet<usize>,
}

impl ConfigChain {
    pub fn absent(root: &Path) -> Self {
        Self {
            extended: Vec::new(),
            own: ConfigLayer {
                config: Config::absent(root),
                store: Store::Disk,
                bases: BTreeSet::new(),
            },
        }
    }

    /// Reads the chain. The files of `--extends` come first, as if they led the project's `extends`
    /// list.
    pub fn read(
        root: &ProjectRoot,
        options: &Options,
        resolver: &PolicyResolver,
        errors: &mut Vec<ConfigError>,
    ) -> Result<Self, Error> {
        let unreadable = |path: &Path, error| Error::of_io("read", path, &options.cwd, &error);
        let mut reader = ChainReader {
            resolver,
            cwd: &options.cwd,
            layers: Vec::new(),
            open: Vec::new(),
            errors,
        };
        let mut imposed = BTreeSet::new();
        for path in options.extends.iter().map(|path| options.locate(path)) {
            if root.config.as_ref() != Some(&path) {
                imposed.extend(reader.add(&path).map_err(|error| unreadable(&path, error))?);
            }
        }
        let own = root
            .config
            .as_ref()
            .map(|path| reader.layer(path).map_err(|error| unreadable(path, error)));
        let mut own = own.transpose()?.unwrap_or_else(|| Self::absent(&root.folder).own);
        own.bases.extend(imposed);
        Ok(Self { extended: reader.layers, own })
    }

    /// All layers with their positions, the project's own last.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = (usize, &ConfigLayer)> {
        self.extended.iter().enumerate().chain([(self.extended.len(), &self.own)])
    }

    pub fn configs(&self) -> impl DoubleEndedIterator<Item = &Config> {
        self.layers().map(|(_, layer)| &layer.config)
    }
}

struct ChainReader<'a> {
    resolver: &'a PolicyResolver,
    cwd: &'a Path,
    layers: Vec<ConfigLayer>,
    /// The files that are being read, each with its entry that leads to the next.
    open: Vec<(PathBuf, Place)>,
    errors: &'a mut Vec<ConfigError>,
}

impl ChainReader<'_> {
    /// Reads an extended file, unless it is already loaded. Returns its position and those of its
    /// bases.
    fn add(&mut self, path: &Path) -> std::io::Result<BTreeSet<usize>> {
        let real = self.resolver.real(path);
        let position = match self
            .layers
            .iter()
            .position(|it| self.resolver.real(&it.config.place.file.path) == real)
        {
            Some(known) => known,
            None => {
                let layer = self.layer(path)?;
                // A submodule may hold a copy of a file given with `--extends`.
                let copy = self.layers.iter().position(|known| self.is_copy(known, &layer));
                self.layers.extend(copy.is_none().then_some(layer));
                copy.unwrap_or(self.layers.len() - 1)
            }
        };
        Ok(self.layers[position].bases.iter().copied().chain([position]).collect())
    }

    fn layer(&mut self, path: &Path) -> std::io::Result<ConfigLayer> {
        let store = self.resolver.store_of_given(path);
        let file = self.resolver.open(&store, path)?;
        let config = Config::parse(&file, self.errors).unwrap_or_else(|| Config::empty(&file));
        let mut bases = BTreeSet::new();
        for (nth, written) in config.spec.extends.iter().enumerate() {
            let (base, place) = (config.path(written), config.place.at("extends").at(nth));
            self.open.push((self.resolver.real(path), place.clone()));
            let (real, shown) = (self.resolver.real(&base), paths::shown_from(self.cwd, &base));
            let added = if let Some((_, start)) = self.open.iter().find(|(open, _)| *open == real) {
                Err(place
                    .error(format!("this makes a cycle: {shown} extends this file"))
                    .beside(start.clone(), "the cycle starts here"))
            } else if self.open.len() >= DEEPEST {
                let message = format!("a chain of `extends` may have at most {DEEPEST} files");
                Err(place.error(message).beside(self.open[0].1.clone(), "the chain starts here"))
            } else {
                let help = "If it lies in a submodule, run `git submodule update --init`. candlint fetches nothing.";
                self.add(&base).map_err(|error| {
                    place
                        .error(format!("{shown} cannot be read: {}", io_message(&error)))
                        .help(help.to_owned())
                })
            };
            self.open.pop();
            bases.extend(added.map_err(|error| self.errors.push(error)).unwrap_or_default());
        }
        Ok(ConfigLayer { config, store, bases })
    }

    /// Whether two files have identical content, and name policies with identical content.
    fn is_copy(&self, a: &ConfigLayer, b: &ConfigLayer) -> bool {
        let digests = |ConfigLayer { config, store, .. }: &ConfigLayer| {
            let paths = config.spec.policies.iter().map(|written| config.path(written));
            let files = paths.map(|path| {
                self.resolver.policies(&self.resolver.store_of(&path, store), &path).ok()
            });
            Some(
                files
                    .collect::<Option<Vec<_>>>()?
                    .concat()
                    .iter()
                    .map(|file| file.digest())
                    .collect::<Vec<_>>(),
            )
        };
        a.config.place.file.digest() == b.config.place.file.digest()
            && a.bases == b.bases
            && digests(a).is_some_and(|it| Some(it) == digests(b))
    }
}
