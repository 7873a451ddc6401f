//! The hosts of all packs, with the paths that follow from their descriptions.

use std::path::Path;
use std::sync::OnceLock;

use super::host_spec::{HostSpec, Loads, Search, SourceSpec};
use crate::config::Place;
use crate::globs::{GlobPath, Globs};
use crate::paths;

/// The step of a `home` glob that stands for the project.
const PROJECT_STEP: &str = "PROJECT";

/// A `home` glob as it reads for the project at `root`.
pub fn for_project(glob: &str, root: &Path) -> String {
    let slug = root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    glob.replace(PROJECT_STEP, &slug)
}

#[derive(Default)]
pub struct Hosts {
    all: Vec<Host>,
    importers: OnceLock<Globs>,
    own_folders: OnceLock<Globs>,
}

pub struct Host {
    pub name: String,
    pub title: String,
    folders: Vec<String>,
    pub sources: Vec<Source>,
    pub(super) place: Place,
    pub(super) is_builtin: bool,
}

pub struct Source {
    pub spec: SourceSpec,
    files: OnceLock<Globs>,
    folders: OnceLock<Globs>,
}

impl Hosts {
    /// Adds a host. The built-in ones come first.
    pub(super) fn add(&mut self, name: String, spec: HostSpec, place: Place, is_builtin: bool) {
        let HostSpec { title, folders, reads } = spec;
        let source = |spec| Source { spec, files: OnceLock::new(), folders: OnceLock::new() };
        let sources = reads.into_iter().map(source).collect();
        self.all.push(Host { name, title, folders, sources, place, is_builtin });
    }

    /// Every description, also one that the user's replaces. Its paths stay claimed.
    pub(super) fn described(&self) -> &[Host] {
        &self.all
    }

    /// The hosts. The user's description of one takes the place of the built-in one.
    pub fn iter(&self) -> impl Iterator<Item = &Host> {
        let owned = self.all.iter().rev().take_while(|host| !host.is_builtin);
        self.all
            .iter()
            .filter(move |host| !host.is_builtin || owned.clone().all(|own| own.name != host.name))
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.all.iter().flat_map(|host| &host.sources)
    }

    /// The files whose imports some host follows.
    pub fn importers(&self) -> &Globs {
        let importing = || self.sources().filter(|source| source.spec.imports.is_some());
        let globs = || importing().flat_map(Source::patterns).collect();
        self.importers.get_or_init(globs)
    }

    /// Whether some host looks for a folder at `path`.
    pub fn enter(&self, path: GlobPath<'_>) -> bool {
        path.has_hidden_step
            && !paths::has_extension(path.from_root)
            && self.sources().any(|source| source.enters(path))
    }

    /// Whether some host looks for a folder at `path`, or for a file to load at its start.
    pub fn look_at(&self, path: GlobPath<'_>) -> bool {
        let loads =
            |source: &&Source| source.spec.loads != Loads::Nothing && source.spec.beside.is_empty();
        self.enter(path) || self.sources().filter(loads).any(|source| source.names(path))
    }

    /// Whether the file lies in a host's own folder.
    pub fn owns(&self, path: GlobPath<'_>) -> bool {
        let folders = || self.all.iter().flat_map(|host| &host.folders);
        let globs = || folders().map(|folder| format!("**/{folder}/**")).collect();
        path.has_hidden_step && self.own_folders.get_or_init(globs).claims(path, false)
    }
}

impl Source {
    /// The globs of its files in the home folder, for any project.
    pub fn home_patterns(&self) -> impl Iterator<Item = String> {
        self.spec.home.iter().map(|glob| glob.replace(PROJECT_STEP, "*"))
    }

    /// The globs of its files from a project's root. The home folder may be that root, or lie below.
    pub(super) fn patterns(&self) -> impl Iterator<Item = String> {
        let start = if self.spec.search == Search::Root { "" } else { "**/" };
        let files = self.spec.files.iter().map(move |glob| [start, glob].concat());
        files.chain(self.home_patterns().map(|glob| ["**/", &glob].concat()))
    }

    pub fn names(&self, path: GlobPath<'_>) -> bool {
        self.files.get_or_init(|| self.patterns().collect()).claims(path, false)
    }

    /// Whether the host looks for a folder of these files at `path`, in a hidden folder or as one.
    pub fn enters(&self, path: GlobPath<'_>) -> bool {
        let folders = || {
            let hidden: Globs = self.patterns().filter(|glob| glob.starts_with("**/.")).collect();
            hidden.folders().map(|folder| folder.replace("/**", "/*")).collect()
        };
        path.has_hidden_step
            && self.spec.loads != Loads::Nothing
            && self.folders.get_or_init(folders).claims(path, false)
    }
}
