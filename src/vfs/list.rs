//! Decides which files a run reads, and lists each once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::store::not_a_file;
use super::{Error, FileType, Store, Vfs, walk};
use crate::diagnostic::{File, Storage};
use crate::formats::Format;
use crate::git::Blob;
use crate::globs::Globs;
use crate::paths;

#[derive(Clone, Debug)]
pub struct ListedFile {
    pub file: Arc<File>,
    pub reach: Origin,
    /// The links that lead here too. What their paths claim counts as well.
    pub links: Vec<Arc<File>>,
}

impl ListedFile {
    pub fn new(file: File, reach: Origin) -> Self {
        Self { file: Arc::new(file), reach, links: Vec::new() }
    }
}

/// How a file came to be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Named,
    Found,
    /// Read only for the sake of a rule that judges a named file together with its folder.
    Sibling,
    /// A link that leads out of the project. It is not read.
    LinkOut,
}

#[derive(Default)]
pub struct Listing {
    /// Sorted by path.
    pub files: Vec<ListedFile>,
    /// Named files that are excluded, or are the owner's.
    pub passed_over: Vec<PathBuf>,
    /// Each `candlint.yaml` that a walk met.
    pub configurations: Vec<PathBuf>,
    pub errors: Vec<Error>,
    /// Why git could not say what it ignores. Then nothing is left out.
    pub unignored: Option<Error>,
    /// Each link that was followed, with where it leads.
    links: Vec<(ListedFile, PathBuf)>,
}

pub struct Filter<'a> {
    pub exclude: &'a Globs,
    /// The name of a project's configuration file.
    pub configuration: &'a str,
    /// Whether a file is the owner's, such as a policy.
    pub is_owners: &'a (dyn Fn(&File) -> bool + Sync),
    /// Whether a file's path alone makes it our business.
    pub claims: &'a (dyn Fn(&File) -> bool + Sync),
}

impl Filter<'_> {
    /// Whether a file that nobody named is read.
    pub fn wants(&self, file: &File) -> bool {
        (Format::of(&file.path).is_data() || (self.claims)(file)) && !self.refuses(file)
    }

    pub fn refuses(&self, file: &File) -> bool {
        self.exclude.covers(&file.path) || (self.is_owners)(file)
    }
}

impl Vfs {
    pub fn list(&self, filter: &Filter<'_>) -> Listing {
        let mut listing = Listing::default();
        for target in &self.targets {
            let entry = if self.overlay.contains_key(target) {
                Ok(FileType::File)
            } else {
                self.store.entry(target)
            };
            match entry {
                Ok(FileType::File) => self.add_named(target, filter, &mut listing),
                Ok(FileType::Folder) => self.add_folder(target, usize::MAX, filter, &mut listing),
                Ok(FileType::Special) => {
                    listing.errors.push(Error::Unreadable(target.clone(), not_a_file()))
                }
                Err(error) => listing.errors.push(Error::Missing(target.clone(), error)),
            }
        }
        self.count_each_once(&mut listing);
        listing
    }

    /// The other files directly in `folder`.
    pub fn siblings(&self, folder: &Path, listed: &[ListedFile], filter: &Filter<'_>) -> Listing {
        let mut listing = Listing::default();
        self.add_folder(folder, 1, filter, &mut listing);
        self.count_each_once(&mut listing);
        listing.files.retain(|sibling| {
            let is_listed =
                listed.binary_search_by(|other| other.file.path.cmp(&sibling.file.path)).is_ok();
            sibling.reach == Origin::Found && !is_listed
        });
        listing.files.iter_mut().for_each(|sibling| sibling.reach = Origin::Sibling);
        listing
    }

    /// The file that a path from the repository's root names, in the version `blob`.
    pub fn version(&self, path: &str, blob: &Blob) -> File {
        let file = match &self.store {
            Store::Git(tree) => File::at(&self.root, &tree.repository.root().join(path)),
            Store::Disk | Store::Empty => File::at(&self.root, Path::new(path)),
        };
        File { stored: Storage::Blob(Arc::clone(&blob.oid)), ..file }
    }

    fn add_named(&self, path: &Path, filter: &Filter<'_>, listing: &mut Listing) {
        let file = File::at(&self.root, path);
        if filter.refuses(&file) {
            return listing.passed_over.push(path.to_owned());
        }
        match &self.store {
            _ if self.overlay.contains_key(path) => listing.add(file, Origin::Named),
            Store::Disk if !path.is_symlink() => listing.add(file, Origin::Named),
            _ => self.add_link(file, Origin::Named, listing),
        }
    }

    fn add_folder(&self, folder: &Path, depth: usize, filter: &Filter<'_>, listing: &mut Listing) {
        let is_near = |path: &Path| depth > 1 || path.parent() == Some(folder);
        let overlaid = self.overlay.keys().filter(|path| path.starts_with(folder) && is_near(path));
        let overlaid = overlaid.map(|path| File::at(&self.root, path));
        overlaid
            .filter(|file| filter.wants(file))
            .for_each(|file| listing.add(file, Origin::Found));
        match &self.store {
            Store::Disk => listing.extend(walk::below(self, folder, depth, filter)),
            Store::Git(tree) => {
                for (path, blob) in tree.below(folder) {
                    let file = self.version(path, blob);
                    match (
                        filter.wants(&file) && (depth > 1 || is_near(&file.absolute())),
                        blob.is_link,
                    ) {
                        (true, true) => self.add_link(file, Origin::Found, listing),
                        (true, false) => listing.add(file, Origin::Found),
                        (false, _) => listing.pass(&file, filter),
                    }
                }
            }
            Store::Empty => {}
        }
    }

    /// A link that dangles, or leads to anything but a file, is left out.
    pub(super) fn add_link(&self, file: File, reach: Origin, listing: &mut Listing) {
        let Some(real) = self.store.resolve(&file.on_disk()) else { return };
        let stored = match &self.store {
            Store::Git(_) if !self.is_inside(&real) => return listing.add(file, Origin::LinkOut),
            Store::Git(tree) => tree.blob(&real).map(|blob| Storage::Blob(Arc::clone(&blob.oid))),
            _ => match (self.store.entry(&real), self.is_inside(&real)) {
                (Ok(FileType::File | FileType::Special), false) => {
                    return listing.add(file, Origin::LinkOut);
                }
                (Ok(FileType::File), true) => Some(Storage::Elsewhere(real.as_path().into())),
                _ => None,
            },
        };
        let link = |stored| (ListedFile::new(File { stored, ..file }, reach), real);
        listing.links.extend(stored.map(link));
    }

    /// A file is listed under its own path if that is read at all, and else under its first link.
    /// A link with another extension is read in another way, and so is a file of its own.
    fn count_each_once(&self, Listing { files, links, .. }: &mut Listing) {
        fn order(listed: &ListedFile) -> (&str, bool) {
            (&listed.file.path, listed.reach != Origin::Named)
        }
        let sort = |files: &mut Vec<ListedFile>| {
            files.sort_by(|a, b| order(a).cmp(&order(b)));
            files.dedup_by(|later, earlier| later.file.path == earlier.file.path);
        };
        sort(files);
        if links.is_empty() {
            return;
        }
        links.sort_by(|(a, _), (b, _)| order(a).cmp(&order(b)));
        let way =
            |real: &str, listed: &ListedFile| (real.to_owned(), Format::of(&listed.file.path));
        let mut ways: HashMap<_, _> =
            files.drain(..).map(|real| (way(&real.file.path, &real), real)).collect();
        for (link, real) in links.drain(..) {
            let kept = ways
                .entry(way(&paths::relative(&self.root, &real), &link))
                .or_insert_with(|| link.clone());
            if link.reach == Origin::Named {
                kept.reach = Origin::Named;
            }
            kept.links.push(link.file);
        }
        files.extend(ways.into_values());
        sort(files);
    }
}

impl Listing {
    pub(super) fn add(&mut self, file: File, reach: Origin) {
        self.files.push(ListedFile::new(file, reach));
    }

    /// Takes note of a file that a walk does not read.
    pub(super) fn pass(&mut self, file: &File, filter: &Filter<'_>) {
        if paths::file_name(&file.path) == filter.configuration
            && !filter.exclude.covers(&file.path)
        {
            self.configurations.push(file.absolute());
        }
    }

    pub(super) fn extend(&mut self, mut other: Self) {
        self.files.append(&mut other.files);
        self.links.append(&mut other.links);
        self.configurations.append(&mut other.configurations);
        self.errors.append(&mut other.errors);
        self.unignored = self.unignored.take().or(other.unignored);
    }
}
