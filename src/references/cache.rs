//! The repositories that rules have asked about, and when they must be read again.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::checkout::{Checkout, lock};
use crate::git::{self, HeadStamp};
use crate::paths;
use crate::vfs::{File, Store, Vfs};

/// A clone shares the cache.
#[derive(Clone, Default)]
pub struct GitCache(Arc<Mutex<Checkouts>>);

#[derive(Default)]
struct Checkouts {
    /// The top of the working tree that a folder lies in.
    tops: HashMap<PathBuf, Option<PathBuf>>,
    by_top: HashMap<PathBuf, (HeadStamp, Arc<Checkout>)>,
}

impl GitCache {
    /// The repository that a file lies in, and the file's path without links.
    pub fn checkout_of(&self, vfs: &Vfs, file: &File) -> Option<(Arc<Checkout>, PathBuf)> {
        let path = file.on_disk();
        let checkout = self.checkout(vfs, path.parent()?)?;
        Some((checkout, vfs.store.resolve(&path).unwrap_or(path)))
    }

    /// Where the file that was at `path` is now. Both start at the project's root.
    pub fn renamed(&self, vfs: &Vfs, path: &str) -> Option<String> {
        let checkout = self.checkout(vfs, &vfs.root)?;
        let now = checkout.renamed(vfs, &paths::relative(&checkout.top, &vfs.root.join(path)))?;
        Some(paths::relative(&vfs.root, &checkout.top.join(now)))
    }

    fn checkout(&self, vfs: &Vfs, folder: &Path) -> Option<Arc<Checkout>> {
        let mut all = lock(&self.0);
        let top = match &vfs.store {
            Store::Git(tree) => tree.repository.root().to_owned(),
            Store::Empty => vfs.root.to_path_buf(),
            Store::Disk => all
                .tops
                .entry(folder.to_owned())
                .or_insert_with(|| git::find_root(folder))
                .clone()?,
        };
        let open = |top: &PathBuf| (HeadStamp::of(top), Arc::new(Checkout::new(top)));
        Some(Arc::clone(&all.by_top.entry(top).or_insert_with_key(open).1))
    }

    /// Forgets each repository that has another commit checked out, and says whether there was one.
    pub fn refresh(&self) -> bool {
        lock(&self.0).by_top.extract_if(|top, (stamp, _)| *stamp != HeadStamp::of(top)).count() > 0
    }

    /// Says that files may have come, gone or changed. The history is kept.
    pub fn forget_files(&self) {
        let mut all = lock(&self.0);
        all.tops.clear();
        all.by_top.values().for_each(|(_, checkout)| checkout.forget_files());
    }
}
