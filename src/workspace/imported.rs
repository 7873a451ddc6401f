//! Finds the files that instructions import, and adds them to a listing.
//!
//! A walk meets the importers below its targets anyway. For any other file they are looked for in
//! the folders above it and above the working folder. The whole project is searched only for the
//! sake of a document, so that a write to a source file stays quick.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::claim::PathClaims;
use crate::formats::Format;
use crate::loading::{HostFiles, ImportGraph};
use crate::paths;
use crate::policy::{Claims, Search};
use crate::vfs::{File, FileFilter, ListedFile, Listing, Origin, Store, Vfs};

impl PathClaims<'_> {
    /// As [`Vfs::list`], with what the listed files import and the imported files among the targets.
    pub fn list(&self) -> Listing {
        let mut listing = self.vfs.list(self);
        if self.follows_imports() {
            self.add_importers(&listing.files);
            let is_folder = |target: &&PathBuf| {
                let named = File::at(&self.vfs.root, target);
                listing.files.binary_search_by(|listed| listed.file.path.cmp(&named.path)).is_err()
            };
            for folder in self.vfs.targets.iter().filter(is_folder).filter(|_| !self.vfs.is_home) {
                self.search_from(folder);
                self.add_named_below(folder);
                self.imports.write().walked.push(folder.clone());
            }
            self.add_imported(&mut listing, |file| self.vfs.is_target(file));
        }
        listing
    }

    /// As [`Vfs::list_only`], with what these files import.
    pub fn list_only(&self, paths: &[PathBuf]) -> Listing {
        let mut listing = self.vfs.list_only(paths, self);
        if self.follows_imports() {
            self.add_importers(&listing.files);
            let unlisted: Vec<_> =
                paths.iter().map(|path| File::at(&self.vfs.root, path)).collect();
            let unlisted =
                unlisted.iter().filter(|file| !self.wants(file) && self.is_imported(file));
            let unlisted: HashSet<_> = unlisted.map(|file| &file.path).collect();
            self.add_imported(&mut listing, |file| unlisted.contains(&file.path));
        }
        listing
    }

    /// Whether some file imports this one, or would if it existed.
    pub fn is_imported(&self, file: &File) -> bool {
        if !self.follows_imports() || file.path.starts_with("..") || self.refuses(file) {
            return false;
        }
        let path = file.absolute();
        let is_walked = |folder: &Path| {
            self.imports.read(|known| known.walked.iter().any(|walked| folder.starts_with(walked)))
        };
        if !is_walked(&path) {
            self.search_from(path.parent().unwrap_or(&path));
            if self.deserves_walk(file) && !self.graph().is_imported(&path) {
                let whole = Vfs { targets: vec![self.vfs.root.to_path_buf()], ..self.vfs.clone() };
                self.add_importers(&whole.list(self).files);
                self.imports.write().walked.extend(whole.targets);
            }
        }
        self.graph().is_imported(&path)
    }

    /// The files that the changed ones import, at any depth.
    pub fn imported_by(&self, changed: &HashSet<Box<str>>) -> Vec<Box<str>> {
        let from_root = |path: &Path| paths::relative(&self.vfs.root, path).into_boxed_str();
        let graph = self.graph();
        let reached = graph.reached_from(|path| changed.contains(&from_root(path)));
        let real = reached.into_iter().filter_map(|path| self.vfs.locate(path));
        real.map(|file| file.path).collect()
    }

    /// All that these files import or name in their settings, whether or not it exists.
    pub fn imports_of(&self, files: &[ListedFile]) -> Vec<PathBuf> {
        self.add_importers(files);
        self.graph().imported().cloned().collect()
    }

    fn follows_imports(&self) -> bool {
        self.project.policy.kind_claiming(Claims::Imports).is_some()
    }

    fn deserves_walk(&self, file: &File) -> bool {
        let policy = &self.project.policy;
        let format = policy
            .kind_claiming(Claims::Imports)
            .and_then(|kind| policy.kind(kind).format(self.glob_path(file, None)));
        let is_document = format.is_some_and(|format| format != Format::Code);
        self.project.has_own_root
            && std::env::home_dir().is_none_or(|home| *home != *self.vfs.root)
            && (is_document || matches!(self.vfs.store, Store::Git(_)))
    }

    fn add_importers(&self, listed: &[ListedFile]) {
        let names = listed.iter().flat_map(|listed| listed.links.iter().chain([&listed.file]));
        let globs = self.project.policy.hosts.importers();
        let is_importer = |file: &&Arc<File>| {
            globs.may_claim(&file.path)
                && self.with_glob_path(file, |path| globs.claims(path, false))
        };
        let importers = names.clone().filter(is_importer).map(|file| file.absolute());
        self.imports.add(importers.collect(), Vec::new());
        let sources = self.project.policy.hosts.sources();
        let settings: BTreeSet<_> =
            sources.flat_map(|source| &source.spec.files_from).flat_map(|it| &it.files).collect();
        let folders =
            names.flat_map(|file| settings.iter().filter_map(|it| file.path.strip_suffix(*it)));
        for folder in
            folders.filter(|it| it.is_empty() || it.ends_with('/')).collect::<BTreeSet<_>>()
        {
            self.add_named_below(&paths::normalize(&self.vfs.root.join(folder)));
        }
    }

    /// Finds what settings name for a host that starts in `folder` or below it.
    fn add_named_below(&self, folder: &Path) {
        let is_unclaimed = |path: &Path| !self.claims(&File::at(&self.vfs.root, path));
        self.imports.add(Vec::new(), self.host_files(folder).named(is_unclaimed));
    }

    /// Finds the importers that hosts load when they start in `folder`, or in the working folder.
    fn search_from(&self, folder: &Path) {
        let is_new = |folder: &&Path| !self.imports.read(|known| known.searched.contains(*folder));
        let importing = self.project.policy.hosts.sources().filter(|it| it.spec.imports.is_some());
        let globs: BTreeSet<_> = importing.flat_map(|source| &source.spec.files).collect();
        for start in [folder, &self.project.cwd].into_iter().filter(is_new) {
            let files = self.host_files(start);
            self.imports.add(Vec::new(), files.named(|_| false));
            for folder in files.folders(Search::Down).into_iter().filter(is_new) {
                let mut importers: Vec<_> =
                    globs.iter().flat_map(|glob| self.vfs.glob(folder, glob)).collect();
                importers.retain(|path| !self.refuses(&File::at(&self.vfs.root, path)));
                self.imports.add(importers, Vec::new());
                self.imports.write().searched.insert(folder.to_owned());
            }
        }
    }

    /// Lists what the listed files import, and the imported files that are wanted for themselves.
    fn add_imported(&self, listing: &mut Listing, is_wanted: impl Fn(&File) -> bool) {
        let (graph, root) = (self.graph(), &self.vfs.root);
        let names =
            || listing.files.iter().flat_map(|listed| listed.links.iter().chain([&listed.file]));
        let is_listed = |path: &Path| {
            let path = paths::relative(root, path);
            listing.files.binary_search_by(|listed| (*listed.file.path).cmp(&path)).is_ok()
                || names().any(|name| *name.path == *path)
        };
        let wanted = graph.imported().filter(|path| is_wanted(&File::at(root, path)));
        let mut found = graph.reached_from(is_listed);
        found.extend(wanted);
        let mut files: Vec<_> =
            found.into_iter().filter_map(|path| self.vfs.locate(path)).collect();
        files.retain(|file| !self.refuses(file));
        listing.importing_outside =
            graph.leaving.iter().filter(|path| is_listed(path)).cloned().collect();
        for file in files {
            let path = file.absolute();
            if path.ancestors().any(|above| listing.ignored.contains(above)) {
                listing.ignored_imports.push(path);
            } else if let Err(nth) =
                listing.files.binary_search_by(|other| other.file.path.cmp(&file.path))
            {
                listing.files.insert(nth, ListedFile::new(file, Origin::Found));
            }
        }
    }

    fn graph(&self) -> Arc<ImportGraph> {
        self.imports.read(|known| known.graph.clone()).unwrap_or_else(|| {
            let mut known = self.imports.write();
            let files = self.host_files(&self.vfs.root);
            let graph = Arc::new(ImportGraph::new(files, &known.importers, &known.named));
            Arc::clone(known.graph.insert(graph))
        })
    }

    pub fn host_files<'f>(&'f self, working_folder: &'f Path) -> HostFiles<'f> {
        HostFiles { policy: &self.project.policy, vfs: self.vfs, working_folder }
    }
}
