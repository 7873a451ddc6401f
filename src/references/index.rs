//! Caches of the files round those that are checked. Threads share them, and the editor keeps them
//! between checks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::checkout::{Checkout, Reason, lock};
use super::manifests::Manifest;
use super::mentions::Mentions;
use super::name_index::NameIndex;
use super::notes::NoteNames;
use super::tree::Tree;
use crate::git::{self, HeadStamp};
use crate::memo::Memo;
use crate::paths;
use crate::vfs::{File, Store, Vfs};

/// A clone shares it.
#[derive(Clone, Default)]
pub struct Index(Arc<Caches>);

#[derive(Default)]
struct Caches {
    /// By a folder, the top of the working tree that it lies in.
    tops: Memo<PathBuf, Option<PathBuf>>,
    checkouts: Mutex<HashMap<PathBuf, (HeadStamp, Arc<Checkout>)>>,
    trees: Memo<PathBuf, Tree>,
    names: Memo<PathBuf, NoteNames>,
    mentions: Memo<PathBuf, Mentions>,
    name_indexes: Memo<PathBuf, Result<NameIndex, Reason>>,
    manifests: Memo<PathBuf, Vec<Manifest>>,
}

impl Index {
    /// The repository that a file lies in, and the file's path without links.
    pub fn checkout_of(&self, vfs: &Vfs, file: &File) -> Option<(Arc<Checkout>, PathBuf)> {
        let path = file.on_disk();
        let checkout = self.checkout(vfs, path.parent()?)?;
        let real = vfs.store.resolve(&path).filter(|real| *real == path || vfs.exists(real));
        Some((checkout, real.unwrap_or(path)))
    }

    /// Where the file that was at `path` is now. Both start at the project's root.
    pub fn renamed(&self, vfs: &Vfs, path: &str) -> Option<String> {
        let checkout = self.checkout(vfs, &vfs.root)?;
        let now = checkout.renamed(vfs, &paths::relative(&checkout.top, &vfs.root.join(path)))?;
        Some(paths::relative(&vfs.root, &checkout.top.join(now)))
    }

    /// Keeps what was learnt of each repository for later runs.
    pub fn save(&self) {
        lock(&self.0.checkouts).values().for_each(|(_, checkout)| checkout.save());
    }

    /// Forgets each repository that has another commit checked out, and says whether there was one.
    pub fn refresh(&self) -> bool {
        let mut checkouts = lock(&self.0.checkouts);
        let has_moved = checkouts.extract_if(|top, (it, _)| *it != HeadStamp::of(top)).count() > 0;
        self.0.name_indexes.retain(|_| !has_moved);
        self.0.manifests.retain(|_| !has_moved);
        has_moved
    }

    /// Forgets what was read from the file at `path`, and says whether anything was.
    pub fn forget_text(&self, path: &Path) -> bool {
        let is_apart = |read: &PathBuf| !path.starts_with(read);
        let is_cited =
            lock(&self.0.checkouts).values().filter(|(_, it)| it.forget_text(path)).count() > 0;
        self.0.manifests.retain(|_| !is_cited);
        let is_searched = self.0.name_indexes.forget(|top, index| {
            index.as_ref().is_ok_and(|index| index.has_file(&paths::relative(top, path)))
        });
        if is_searched {
            lock(&self.0.checkouts)
                .values()
                .for_each(|(_, checkout)| checkout.forget_uncommitted());
        }
        self.0.names.retain(is_apart) | self.0.mentions.retain(is_apart) | is_cited | is_searched
    }

    /// Says that files may have come, gone or changed. The history is kept.
    pub fn forget_files(&self) {
        self.0.tops.retain(|_| false);
        self.0.trees.retain(|_| false);
        self.0.names.retain(|_| false);
        self.0.mentions.retain(|_| false);
        self.0.name_indexes.retain(|_| false);
        self.0.manifests.retain(|_| false);
        for (_, checkout) in lock(&self.0.checkouts).values() {
            checkout.forget_files();
        }
    }

    pub(super) fn top_of(&self, vfs: &Vfs, folder: &Path) -> Option<PathBuf> {
        match &vfs.store {
            Store::Git(tree) => Some(tree.repository.root().to_owned()),
            Store::Empty => Some(vfs.root.to_path_buf()),
            Store::Disk => {
                let find = || match git::is_root(folder) {
                    true => Some(folder.to_owned()),
                    false => self.top_of(vfs, folder.parent()?),
                };
                (*self.0.tops.get(folder.to_owned(), find)).clone()
            }
        }
    }

    pub(super) fn checkout(&self, vfs: &Vfs, folder: &Path) -> Option<Arc<Checkout>> {
        let top = self.top_of(vfs, folder)?;
        let open =
            |top: &PathBuf| (HeadStamp::of(top), Arc::new(Checkout::new(top, vfs.uses_cache)));
        Some(Arc::clone(&lock(&self.0.checkouts).entry(top).or_insert_with_key(open).1))
    }

    pub(super) fn tree(&self, root: &Path) -> Arc<Tree> {
        self.0.trees.get(root.to_owned(), || Tree::new(root))
    }

    pub(super) fn names(
        &self,
        folder: PathBuf,
        make: impl FnOnce() -> NoteNames,
    ) -> Arc<NoteNames> {
        self.0.names.get(folder, make)
    }

    pub(super) fn name_index(
        &self,
        top: &Path,
        make: impl FnOnce() -> Result<NameIndex, Reason>,
    ) -> Arc<Result<NameIndex, Reason>> {
        self.0.name_indexes.get(top.to_owned(), make)
    }

    pub(super) fn manifests(
        &self,
        root: &Path,
        make: impl FnOnce() -> Vec<Manifest>,
    ) -> Arc<Vec<Manifest>> {
        self.0.manifests.get(root.to_owned(), make)
    }

    pub(super) fn mentions(&self, path: PathBuf, make: impl FnOnce() -> Mentions) -> Arc<Mentions> {
        self.0.mentions.get(path, make)
    }
}
