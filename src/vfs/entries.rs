//! Lists the direct entries of one folder.

use std::path::Path;

use super::store::Store;
use super::view::Vfs;
use crate::paths;

#[derive(Clone, Copy)]
pub enum EntryType {
    File,
    Folder,
    Link,
    /// A submodule, whose files are not in the tree.
    Submodule,
}

impl Vfs {
    /// The name and type of each direct entry of `folder`.
    pub fn entries(&self, folder: &Path) -> Vec<(String, EntryType)> {
        let first_step = |below: &str, own_type| match below.split_once('/') {
            Some((name, _)) => (name.to_owned(), EntryType::Folder),
            None => (below.to_owned(), own_type),
        };
        let mut entries = Vec::new();
        match &self.store {
            Store::Disk => {
                for entry in folder.read_dir().into_iter().flatten().flatten() {
                    let entry_type = match entry.file_type() {
                        Ok(found) if found.is_symlink() => EntryType::Link,
                        Ok(found) if found.is_dir() => EntryType::Folder,
                        _ => EntryType::File,
                    };
                    entries.push((paths::text(entry.file_name().as_encoded_bytes()), entry_type));
                }
            }
            Store::Git(tree) => {
                let length = paths::relative(tree.repository.root(), folder).len();
                for (path, blob) in tree.below(folder) {
                    let below = path[length..].trim_start_matches('/');
                    if entries
                        .last()
                        .is_none_or(|(last, _): &(String, _)| below.split('/').next() != Some(last))
                    {
                        entries.push(first_step(
                            below,
                            if blob.is_link { EntryType::Link } else { EntryType::File },
                        ));
                    }
                }
                let submodules = tree.submodules().filter(|path| path.starts_with(folder));
                entries.extend(
                    submodules
                        .map(|it| first_step(&paths::relative(folder, &it), EntryType::Submodule)),
                );
            }
            Store::Empty => {}
        }
        if self.overlay.has_deletions() {
            entries.retain(|(name, _)| !self.overlay.is_deleted(&folder.join(name)));
        }
        for path in self.overlay.below(folder) {
            let entry = first_step(&paths::relative(folder, path), EntryType::File);
            if !entries.iter().any(|(name, _)| *name == entry.0) {
                entries.push(entry);
            }
        }
        entries
    }
}
