//! Finds and reads the files that a host looks for.

use std::path::{Path, PathBuf};

use crate::formats::{Document, Format, MAX_BYTES, is_binary, read_head};
use crate::globs::has_wildcard;
use crate::paths;
use crate::policy::{Policy, Search, Setting, SourceSpec};
use crate::value::{Node, Pointer};
use crate::vfs::Vfs;

/// The files of a project, for a host that starts in one of its folders.
#[derive(Clone, Copy)]
pub struct HostFiles<'a> {
    pub policy: &'a Policy,
    pub vfs: &'a Vfs,
    pub working_folder: &'a Path,
}

impl<'a> HostFiles<'a> {
    /// The folders that a host searches, from the root down.
    pub fn folders(self, search: Search) -> Vec<&'a Path> {
        let root = &*self.vfs.root;
        let inside = self.working_folder.ancestors().take_while(|folder| folder.starts_with(root));
        let mut folders: Vec<_> = match search {
            Search::Down => inside.collect(),
            Search::Here => inside.take(1).collect(),
            Search::Root => vec![root],
        };
        folders.reverse();
        folders
    }

    /// The files of `source` in one folder, a list for each of its globs.
    pub fn matches(self, source: &SourceSpec, folder: &Path) -> Vec<Vec<PathBuf>> {
        let set = source.files_from.as_ref().and_then(|setting| self.setting(setting));
        let globs: Vec<_> = match &set {
            Some(globs) => globs.elements().iter().filter_map(Node::as_str).collect(),
            None => source.files.iter().map(String::as_str).collect(),
        };
        globs.into_iter().map(|glob| self.expand(source, folder, glob)).collect()
    }

    /// The files that one glob names, if they meet the conditions of `source`.
    pub fn expand(self, source: &SourceSpec, folder: &Path, glob: &str) -> Vec<PathBuf> {
        let mut found = self.vfs.glob(folder, glob);
        // A disk that ignores letter case also finds a well-named file under its wrong names.
        // A name that a wildcard found comes from a listing, and so is spelt right.
        let is_doubtful = source.never.is_some() && !has_wildcard(paths::file_name(glob));
        let is_meant = |path: &Path| !is_doubtful || self.vfs.is_spelt_so(path);
        found.retain(|path| self.has_neighbour(source, path) && is_meant(path));
        found
    }

    /// Whether the `beside` of `source` holds for the file at `path`.
    pub fn has_neighbour(self, source: &SourceSpec, path: &Path) -> bool {
        let exists = |name: &String| self.vfs.exists(&paths::beside(&self.vfs.root, path, name));
        source.beside.is_empty() || source.beside.iter().any(exists)
    }

    /// The value of a setting in the nearest file that has it.
    pub fn setting(self, setting: &Setting) -> Option<Node> {
        self.settings(setting).next().map(|(_, _, value)| value)
    }

    /// Each value of a setting, the nearest first, with the folder that was searched and the file.
    pub fn settings(self, setting: &Setting) -> impl Iterator<Item = (&'a Path, PathBuf, Node)> {
        let folders = self.folders(Search::Down).into_iter().rev();
        let places =
            folders.flat_map(|it| setting.files.iter().map(move |name| (it, it.join(name))));
        places.filter(move |(_, path)| self.vfs.exists(path)).filter_map(move |(folder, path)| {
            let format = match Format::of_path(&path) {
                Format::Json => Format::Jsonc,
                other => other,
            };
            let document = self.read(&path, format)?;
            let value = Pointer::parse(&setting.key).find(document.tree.values.first()?)?;
            Some((folder, path, value.clone()))
        })
    }

    /// Reads a file of the project. `None` if it is missing, binary, too large or outside.
    pub fn read(self, path: &Path, format: Format) -> Option<Document> {
        let mut text = None;
        self.vfs.open_each(&[&self.vfs.locate(path)?], &mut |_, size, content| {
            let head = read_head(content).ok().filter(|head| size <= MAX_BYTES && !is_binary(head));
            text = head.and_then(|mut bytes| content.read_to_end(&mut bytes).ok().map(|_| bytes));
        });
        Some(Document::read(format, text?))
    }

    /// The path that an import in the file `importer` names. `None` if it leaves the project.
    pub fn imported(self, importer: &Path, target: &str) -> Option<PathBuf> {
        let path = match target.strip_prefix("~/") {
            Some(below) => std::env::home_dir().filter(|_| self.vfs.is_home)?.join(below),
            None => importer.parent()?.join(target),
        };
        Some(paths::normalize(&path)).filter(|path| path.starts_with(&self.vfs.root))
    }
}
