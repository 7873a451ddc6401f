//! One working tree: its files and its history, each read when a rule first asks.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::answers::Answers;
use super::citation::Citation;
use super::misses::Misses;
use super::settings::Settings;
use super::texts::Text;
use super::trace::{Past, Tracer};
use crate::cache::DiskCache;
use crate::formats::{Decoded, Format};
use crate::git::{self, FileChange, History, IgnoreCheck, Oid, Repository, WorkFile};
use crate::paths;
use crate::vfs::{Store, Vfs};

pub const NO_REPOSITORY: &str = "the files are in no git repository";

/// Why git could not tell. It ends the sentence of a note.
pub type Reason = String;

pub struct Checkout {
    pub top: PathBuf,
    pub(super) cache: DiskCache,
    pub(super) answers: Answers,
    repository: OnceLock<Result<Arc<Repository>, Reason>>,
    files: Mutex<Arc<Files>>,
    head: OnceLock<Result<Option<Oid>, Reason>>,
    misses: OnceLock<Mutex<Misses>>,
    past: OnceLock<Result<Mutex<Past>, Reason>>,
}

/// The state of the working tree, which can change without a commit.
#[derive(Default)]
struct Files {
    all: OnceLock<Vec<Arc<WorkFile>>>,
    /// Under each part of their path.
    by_name: OnceLock<HashMap<String, Vec<Arc<WorkFile>>>>,
    /// The names of the Markdown files and of the folders, by their slugs.
    note_names: OnceLock<HashMap<String, Vec<String>>>,
    /// The cited files that have been read, by their paths from the top.
    texts: Mutex<HashMap<String, Option<Arc<Text>>>>,
    staged: OnceLock<Vec<FileChange>>,
    unstaged: OnceLock<BTreeSet<String>>,
    ignore: OnceLock<Option<Mutex<IgnoreCheck>>>,
}

impl Checkout {
    pub fn new(top: &Path, uses_cache: bool) -> Self {
        let cache = if uses_cache { DiskCache::of(top) } else { DiskCache::default() };
        let (repository, files, head, misses, past) = Default::default();
        Self {
            top: top.to_owned(),
            answers: Answers::new(cache.clone()),
            cache,
            repository,
            files,
            head,
            misses,
            past,
        }
    }

    /// Keeps what was learnt of the history for later runs.
    pub fn save(&self) {
        if let Some(Ok(past)) = self.past.get() {
            lock(past).history.save();
        }
        self.answers.save();
        self.misses.get().into_iter().for_each(|misses| lock(misses).save(&self.cache));
    }

    pub fn forget_files(&self) {
        *lock(&self.files) = Arc::default();
        self.forget_uncommitted();
    }

    pub fn forget_uncommitted(&self) {
        if let Some(Ok(past)) = self.past.get() {
            lock(past).sources.forget_changes();
        }
    }

    /// Forgets the text of the file at an absolute path, and says whether it had been read.
    pub fn forget_text(&self, path: &Path) -> bool {
        lock(&self.files().texts).remove(&paths::relative(&self.top, path)).is_some()
    }

    /// The files and folders that a citation may mean, from the project's root and in order.
    pub fn find(&self, vfs: &Vfs, citation: &Citation) -> Vec<String> {
        let found = self.paths(vfs, citation);
        let found: BTreeSet<_> =
            found.iter().filter_map(|path| citation.in_project(path)).collect();
        found.into_iter().map(str::to_owned).collect()
    }

    /// The files and folders that a citation may mean, from the top, the likeliest first.
    pub(super) fn paths(&self, vfs: &Vfs, citation: &Citation) -> Vec<String> {
        let (files, mut found) = (self.files(), BTreeSet::new());
        for file in self.candidates(&files, vfs, citation) {
            if let Some(target) = citation.target_in(&file.path)
                && !found.contains(&target)
                && self.is_present(vfs, file)
            {
                found.insert(target);
            }
        }
        found.into_iter().map(|(_, path)| path.to_owned()).collect()
    }

    /// Whether git tracks, or would add, something that a citation may mean.
    pub(super) fn has(&self, vfs: &Vfs, citation: &Citation) -> bool {
        let files = self.files();
        let mut named = self.candidates(&files, vfs, citation).iter();
        named.any(|file| citation.target_in(&file.path).is_some() && self.is_present(vfs, file))
    }

    /// Whether git tracks, or would add, the file at an absolute path.
    pub(super) fn lists(&self, vfs: &Vfs, path: &Path) -> bool {
        let (files, path) = (self.files(), paths::relative(&self.top, path));
        self.named(&files, vfs, paths::file_name(&path)).iter().any(|file| file.path == path)
    }

    /// Every file that git tracks, or would add.
    pub(super) fn all_files(&self, vfs: &Vfs) -> Vec<Arc<WorkFile>> {
        self.all(&self.files(), vfs).to_vec()
    }

    /// The paths of `HEAD` that may differ in the files that are checked.
    pub(super) fn uncommitted(&self, vfs: &Vfs) -> Result<BTreeSet<String>, git::Error> {
        let files = self.files();
        if let (None, Store::Disk, Ok(repository)) =
            (files.unstaged.get(), &vfs.store, self.repository(vfs))
        {
            _ = files.unstaged.set(repository.changed_paths()?);
        }
        let staged = self.staged(&files, vfs).iter();
        let staged = staged.map(|change| change.renamed_from.as_ref().unwrap_or(&change.path));
        let saved = files.unstaged.get().into_iter().flatten().chain(staged);
        let unsaved = vfs.overlay.below(&self.top).map(|path| paths::relative(&self.top, path));
        Ok(saved.cloned().chain(unsaved).collect())
    }

    /// Whether a Markdown file or a folder anywhere in the repository has this name.
    pub(super) fn has_note(&self, vfs: &Vfs, settings: &Settings, slug: &str) -> bool {
        let files = self.files();
        self.notes_named(&files, vfs, settings, slug).any(|file| self.is_present(vfs, file))
    }

    /// The files that have a Markdown file's or a folder's name with this slug in their path.
    fn notes_named<'f>(
        &self,
        files: &'f Files,
        vfs: &Vfs,
        settings: &Settings,
        slug: &str,
    ) -> impl Iterator<Item = &'f Arc<WorkFile>> + use<'f> {
        let by_name = self.by_name(files, vfs);
        let is_note = |name: &&str| Format::of(name) == Format::Markdown || !name.contains('.');
        let names = files
            .note_names
            .get_or_init(|| settings.by_slug(by_name.keys().map(String::as_str).filter(is_note)));
        names.get(slug).into_iter().flatten().flat_map(|name| &by_name[name])
    }

    /// A Markdown file of this name that was removed since the citing file was made, from the project's root.
    pub(super) fn removed_note(
        &self,
        vfs: &Vfs,
        settings: &Settings,
        citation: &Citation,
        slug: &str,
    ) -> Option<String> {
        let (files, mut past) = (self.files(), lock(self.past(vfs).ok()?));
        past.versions(&citation.file).ok()?;
        let is_meant =
            |name: &str| Format::of(name) == Format::Markdown && settings.slug(name) == slug;
        let uncommitted = self.staged(&files, vfs).iter().filter_map(FileChange::removed_path);
        let listed = self.notes_named(&files, vfs, settings, slug).map(|file| &*file.path);
        let committed = past.removed_notes(settings, slug);
        let all = committed.chain(uncommitted).chain(listed).filter(|path| is_meant(path));
        let nearest =
            all.max_by_key(|path| (paths::parent(path) == paths::parent(&citation.file), *path));
        Some(citation.in_project(nearest?)?.to_owned())
    }

    /// The file at a path from the top, as it is being checked.
    pub(super) fn text(&self, vfs: &Vfs, path: &str) -> Option<Arc<Text>> {
        let read = |path: &String| {
            let bytes = vfs.read_neighbour(&self.top.join(path), true).ok()??;
            Some(Arc::new(Text::new(Decoded::new(bytes).text)))
        };
        lock(&self.files().texts).entry(path.to_owned()).or_insert_with_key(read).clone()
    }

    /// Whether a path is absent because git ignores it. One in an ignored folder that has other files
    /// in git is not.
    pub(super) fn left_untracked(&self, vfs: &Vfs, citation: &Citation) -> bool {
        let is_kept_in_git =
            |folder: Citation| self.ignores(vfs, &folder) && self.has(vfs, &folder);
        self.ignores(vfs, citation) && !citation.folder().is_some_and(is_kept_in_git)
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

    /// Calls `work` with what follows a citation through the history.
    pub(super) fn with_tracer<T>(
        &self,
        vfs: &Vfs,
        citation: &Citation,
        work: impl FnOnce(&mut Tracer<'_>) -> Result<T, git::Error>,
    ) -> Result<T, Reason> {
        let (past, files) = (self.past(vfs)?, self.files());
        let (staged, listed) = (self.staged(&files, vfs), self.candidates(&files, vfs, citation));
        work(&mut Tracer { past: &mut lock(past), vfs, top: &self.top, staged, listed, citation })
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

    pub(super) fn misses(&self, vfs: &Vfs) -> MutexGuard<'_, Misses> {
        // A shallow clone can gain history while its `HEAD` stays.
        let load = || {
            self.repository(vfs).ok().filter(|repository| !repository.is_shallow)?;
            Some(Misses::load(&self.cache, self.head(vfs).ok()??))
        };
        lock(self.misses.get_or_init(|| load().unwrap_or_default().into()))
    }

    /// It is read once, so that all answers are about one commit.
    fn head(&self, vfs: &Vfs) -> Result<Option<Oid>, Reason> {
        self.head.get_or_init(|| self.repository(vfs)?.head().map_err(reason)).clone()
    }

    fn past(&self, vfs: &Vfs) -> Result<&Mutex<Past>, Reason> {
        let read = || match (&vfs.given_history, &vfs.store) {
            (Some(writes), _) => Ok(History::given(writes)),
            (None, Store::Empty) => Ok(History::given(&[])),
            (None, _) => {
                History::of(&self.repository(vfs)?, self.head(vfs)?, &self.cache).map_err(reason)
            }
        };
        let past = self.past.get_or_init(|| Ok(Mutex::new(Past::new(read()?))));
        past.as_ref().map_err(Reason::clone)
    }

    fn staged<'f>(&self, files: &'f Files, vfs: &Vfs) -> &'f [FileChange] {
        let read = || self.repository(vfs).ok()?.staged_changes().ok();
        files.staged.get_or_init(|| read().unwrap_or_default())
    }

    fn files(&self) -> Arc<Files> {
        Arc::clone(&lock(&self.files))
    }

    fn is_present(&self, vfs: &Vfs, file: &WorkFile) -> bool {
        file.is_sparse || vfs.overlay.file_type(&vfs.store, &self.top.join(&file.path)).is_ok()
    }

    /// The files that a citation may mean, and perhaps others: those with the rarest of its names.
    fn candidates<'f>(
        &self,
        files: &'f Files,
        vfs: &Vfs,
        citation: &Citation,
    ) -> &'f [Arc<WorkFile>] {
        let lists = citation.last_names().map(|name| self.named(files, vfs, name));
        lists.min_by_key(|list| list.len()).unwrap_or_default()
    }

    /// The files with this name among the parts of their path. None if git cannot list them.
    fn named<'f>(&self, files: &'f Files, vfs: &Vfs, name: &str) -> &'f [Arc<WorkFile>] {
        self.by_name(files, vfs).get(name).map_or(&[], Vec::as_slice)
    }

    fn all<'f>(&self, files: &'f Files, vfs: &Vfs) -> &'f [Arc<WorkFile>] {
        files.all.get_or_init(|| {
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
            all.into_iter().map(Arc::new).collect()
        })
    }

    fn by_name<'f>(&self, files: &'f Files, vfs: &Vfs) -> &'f HashMap<String, Vec<Arc<WorkFile>>> {
        files.by_name.get_or_init(|| {
            let mut index: HashMap<String, Vec<_>> = HashMap::new();
            for file in self.all(files, vfs) {
                for name in file.path.split('/') {
                    match index.get_mut(name) {
                        Some(files) => files.push(Arc::clone(file)),
                        None => _ = index.insert(name.to_owned(), vec![Arc::clone(file)]),
                    }
                }
            }
            index
        })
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
