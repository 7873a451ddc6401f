//! The files and folders below one root. Each folder is listed once, when a path first leads into it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::HashMap;

use crate::paths;
use crate::vfs::{EntryType, Vfs};

pub struct Tree {
    pub root: PathBuf,
    top: Folder,
}

#[derive(Default)]
struct Folder(OnceLock<HashMap<String, Entry>>);

enum Entry {
    File,
    Folder(Folder),
    /// With the path from the root that it leads to, if that is below the root.
    Link(OnceLock<Option<String>>),
}

/// The result of looking up a path. A path in it starts at the root and has no links.
pub enum Lookup<'p> {
    File(Cow<'p, str>),
    Folder(Cow<'p, str>),
    Missing,
    /// A link leads out of the root, or to something that only another machine may have.
    Outside,
}

impl Lookup<'_> {
    pub fn exists(&self) -> bool {
        matches!(self, Self::File(_) | Self::Folder(_))
    }

    fn into_owned(self) -> Lookup<'static> {
        match self {
            Self::File(path) => Lookup::File(path.into_owned().into()),
            Self::Folder(path) => Lookup::Folder(path.into_owned().into()),
            Self::Missing => Lookup::Missing,
            Self::Outside => Lookup::Outside,
        }
    }
}

impl Tree {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), top: Folder::default() }
    }

    /// `path` starts at the root, and has no `.` or `..` steps.
    pub fn find<'p>(&self, vfs: &Vfs, path: &'p str) -> Lookup<'p> {
        let (mut folder, mut start) = (&self.top, 0);
        for name in path.split('/').filter(|_| !path.is_empty()) {
            let (above, end) = (&path[..start], start + name.len());
            match self.entries(vfs, folder, above).get(name) {
                Some(Entry::Folder(inner)) => (folder, start) = (inner, end + 1),
                Some(Entry::File) if end == path.len() => return Lookup::File(path.into()),
                Some(Entry::File) | None => return Lookup::Missing,
                Some(Entry::Link(target)) => {
                    return match target.get_or_init(|| self.follow(vfs, &path[..end])) {
                        Some(real) => {
                            let path = [real, &path[end..]].concat();
                            self.find(vfs, path.trim_start_matches('/')).into_owned()
                        }
                        None => Lookup::Outside,
                    };
                }
            }
        }
        Lookup::Folder(path.into())
    }

    /// The files in a folder and at most `depth` levels below it, in order. Links to folders are not entered.
    pub fn files_below(&self, vfs: &Vfs, folder: &str, depth: usize) -> Vec<String> {
        let Lookup::Folder(real) = self.find(vfs, folder) else { return Vec::new() };
        let (mut node, mut above) = (&self.top, String::new());
        for name in real.split('/').filter(|name| !name.is_empty()) {
            let Some(Entry::Folder(inner)) = self.entries(vfs, node, &above).get(name) else {
                return Vec::new();
            };
            (node, above) = (inner, above + name + "/");
        }
        let (mut files, mut waiting) = (Vec::new(), vec![(node, above, depth)]);
        while let Some((node, above, depth)) = waiting.pop() {
            for (name, entry) in self.entries(vfs, node, &above) {
                match entry {
                    Entry::Folder(inner) if depth > 0 => {
                        waiting.push((inner, format!("{above}{name}/"), depth - 1))
                    }
                    Entry::Folder(_) => {}
                    Entry::File | Entry::Link(_) => files.push(format!("{above}{name}")),
                }
            }
        }
        files.sort_unstable();
        files
    }

    fn entries<'f>(&self, vfs: &Vfs, folder: &'f Folder, path: &str) -> &'f HashMap<String, Entry> {
        let entry = |(name, entry_type)| match entry_type {
            EntryType::File => (name, Entry::File),
            EntryType::Folder => (name, Entry::Folder(Folder::default())),
            EntryType::Link => (name, Entry::Link(OnceLock::new())),
            EntryType::Submodule => (name, Entry::Link(None.into())),
        };
        let absolute = || paths::normalize(&self.root.join(path));
        folder.0.get_or_init(|| vfs.entries(&absolute()).into_iter().map(entry).collect())
    }

    fn follow(&self, vfs: &Vfs, link: &str) -> Option<String> {
        let real = vfs.store.resolve(&self.root.join(link))?;
        real.starts_with(&self.root).then(|| paths::relative(&self.root, &real))
    }
}

/// `path` as it reads from `folder`, without `.` and `..` steps. `None` if it climbs above the root.
pub fn joined(folder: &str, path: &str) -> Option<String> {
    let mut joined = String::with_capacity(folder.len() + 1 + path.len());
    joined.push_str(folder);
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(paths::parent(&joined).len()),
            _ if joined.is_empty() => joined.push_str(step),
            _ => joined.extend(["/", step]),
        }
    }
    Some(joined)
}
