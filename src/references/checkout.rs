//! One working tree: its files and its history, each read when a rule first asks.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::citation::Citation;
use super::line_commits::LineCommits;
use super::trace::{Trace, Tracer};
use crate::git::{self, FileChange, History, IgnoreCheck, Repository, WorkFile};
use crate::vfs::{Store, Vfs};

/// Why git could not tell. It ends the sentence of a note.
pub type Reason = String;

pub struct Checkout {
    pub top: PathBuf,
    repository: OnceLock<Result<Arc<Repository>, Reason>>,
    files: Mutex<Arc<Files>>,
    past: OnceLock<Result<Mutex<Past>, Reason>>,
}

struct Past {
    history: History,
    lines: LineCommits,
}

/// What can change without a commit.
#[derive(Default)]
struct Files {
    /// Under each part of their path.
    by_name: OnceLock<HashMap<String, Vec<Arc<WorkFile>>>>,
    staged: OnceLock<Vec<FileChange>>,
    ignore: OnceLock<Option<Mutex<IgnoreCheck>>>,
}

impl Checkout {
    pub fn new(top: &Path) -> Self {
        let (repository, files, past) = Default::default();
        Self { top: top.to_owned(), repository, files, past }
    }

    pub fn forget_files(&self) {
        *lock(&self.files) = Arc::default();
    }

    /// The files and folders that a citation may mean, from the project's root and in order.
    pub fn find(&self, vfs: &Vfs, citation: &Citation) -> Vec<String> {
        let (files, mut found) = (self.files(), BTreeSet::new());
        for file in self.named(&files, vfs, citation) {
            if let Some((_, target)) = citation.target_in(&file.path)
                && !found.contains(target)
                && (file.is_sparse || vfs.exists(&self.top.join(&file.path)))
            {
                found.insert(target);
            }
        }
        found.into_iter().filter_map(|path| citation.in_project(path)).map(str::to_owned).collect()
    }

    pub fn ignores(&self, vfs: &Vfs, citation: &Citation) -> bool {
        let files = self.files();
        let start = || IgnoreCheck::start(&*self.repository(vfs).ok()?).ok().map(Mutex::new);
        let slash = if citation.is_folder() { "/" } else { "" };
        let is_unlinked =
            |path: &str| !Path::new(path).ancestors().any(|it| self.top.join(it).is_symlink());
        citation.direct_targets().filter(|(_, path)| is_unlinked(path)).any(|(_, path)| {
            let check = files.ignore.get_or_init(start).as_ref();
            check.is_some_and(|check| lock(check).ignores(&(path + slash)).unwrap_or(false))
        })
    }

    /// What became of a cited path, or of a line in it, since a commit wrote `text` as a line of the
    /// citing file. `None` if no commit did, or if the path did not exist then.
    pub fn trace(
        &self,
        vfs: &Vfs,
        citation: &Citation,
        text: &str,
        line: Option<usize>,
    ) -> Result<Option<Trace>, Reason> {
        let (past, files) = (self.past(vfs)?, self.files());
        let staged = self.staged(&files, vfs);
        let listed = self.named(&files, vfs, citation);
        let Past { history, lines } = &mut *lock(past);
        Tracer { history, lines, vfs, top: &self.top, staged, listed, citation }
            .trace(text, line)
            .map_err(reason)
    }

    /// Where a file that is gone has come to, if the last thing that happened to it was a rename.
    pub fn renamed(&self, vfs: &Vfs, path: &str) -> Option<String> {
        let (files, mut path, mut seen) = (self.files(), path.to_owned(), BTreeSet::new());
        while !vfs.exists(&self.top.join(&path)) && seen.insert(path.clone()) {
            let new_path =
                |change: &FileChange| change.renamed_from.as_ref().map(|_| change.path.clone());
            path = match self.staged(&files, vfs).iter().find(|it| it.removed_path() == Some(&path))
            {
                Some(change) => new_path(change)?,
                None => new_path(lock(self.past(vfs).ok()?).history.last_removal(&path).ok()??)?,
            };
        }
        Some(path)
    }

    fn past(&self, vfs: &Vfs) -> Result<&Mutex<Past>, Reason> {
        let read = || match (&vfs.given_history, &vfs.store) {
            (Some(writes), _) => Ok(History::given(writes)),
            (None, Store::Empty) => Ok(History::given(&[])),
            (None, _) => History::of(&self.repository(vfs)?).map_err(reason),
        };
        let past = self.past.get_or_init(|| {
            Ok(Mutex::new(Past { history: read()?, lines: LineCommits::default() }))
        });
        past.as_ref().map_err(Reason::clone)
    }

    fn staged<'f>(&self, files: &'f Files, vfs: &Vfs) -> &'f [FileChange] {
        let read = || self.repository(vfs).ok()?.staged_changes().ok();
        files.staged.get_or_init(|| read().unwrap_or_default())
    }

    fn files(&self) -> Arc<Files> {
        Arc::clone(&lock(&self.files))
    }

    /// The files with the last part of a citation in their path. None if git cannot list them.
    fn named<'f>(&self, files: &'f Files, vfs: &Vfs, citation: &Citation) -> &'f [Arc<WorkFile>] {
        let index = files.by_name.get_or_init(|| {
            let present = |path: String| WorkFile { path, is_sparse: false };
            let all = match &vfs.store {
                Store::Git(tree) => {
                    tree.files().map(|(path, _)| present(path.to_owned())).collect()
                }
                Store::Disk => self
                    .repository(vfs)
                    .ok()
                    .and_then(|it| it.work_files().ok())
                    .unwrap_or_default(),
                Store::Empty => vfs.names_below(&self.top).into_iter().map(present).collect(),
            };
            let mut index: HashMap<String, Vec<_>> = HashMap::new();
            for file in all.into_iter().map(Arc::new) {
                for name in file.path.split('/') {
                    match index.get_mut(name) {
                        Some(files) => files.push(Arc::clone(&file)),
                        None => _ = index.insert(name.to_owned(), vec![Arc::clone(&file)]),
                    }
                }
            }
            index
        });
        index.get(citation.name()).map_or(&[], Vec::as_slice)
    }

    fn repository(&self, vfs: &Vfs) -> Result<Arc<Repository>, Reason> {
        let open = || match &vfs.store {
            Store::Git(tree) => Ok(Arc::clone(&tree.repository)),
            Store::Empty => Err(git::Error::NoRepository(self.top.clone())),
            Store::Disk if vfs.root.starts_with(&self.top) => {
                Repository::open(&self.top).map(Arc::new)
            }
            Store::Disk => Repository::open_nested(&self.top).map(Arc::new),
        };
        self.repository.get_or_init(|| open().map_err(reason)).clone()
    }
}

fn reason(error: git::Error) -> Reason {
    match error {
        git::Error::Shallow => {
            "this shallow clone lacks the history; `git fetch --unshallow` gets it".to_owned()
        }
        git::Error::MissingObject(_) => "this clone lacks old versions of files".to_owned(),
        other => other.to_string(),
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
