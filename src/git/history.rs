//! The history of each path, following renames. Commits are loaded newest first, and only as far
//! back as a query needs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::error::Error;
use super::objects::{Blob, Commit, FileChange, Oid};
use super::raw;
use super::repository::Repository;

/// The growth factor between batches of commits. Each batch takes one git process.
const GROWTH: usize = 4;
const FIRST_BATCH: usize = 256;

/// The paths that one commit writes, each with its text, or `None` for a deletion.
pub type Writes = Vec<(String, Option<String>)>;

pub struct History {
    source: HistorySource,
    /// All commits, children before parents, so `HEAD` is first.
    commits: Vec<Commit>,
    parents: Vec<Vec<usize>>,
    /// The number of commits whose changes are loaded.
    loaded: usize,
    /// The changes to each path, newest first. A rename is listed under both of its paths.
    events: HashMap<String, Vec<PathEvent>>,
    /// The paths that loaded commits deleted or renamed, indexed by each path component.
    removed: HashMap<String, BTreeSet<String>>,
}

enum HistorySource {
    Repository(Arc<Repository>),
    /// Contents by blob id, and by `commit:path`.
    Given(HashMap<String, Vec<u8>>),
}

/// One change of one commit.
#[derive(Clone, Copy)]
pub struct PathEvent {
    /// The commit's position.
    pub commit: usize,
    change: usize,
}

impl History {
    pub fn of(repository: &Arc<Repository>) -> Result<Self, Error> {
        let head =
            repository.head()?.map(|head| repository.commits([head.to_string()].into_iter()));
        Ok(Self::new(
            HistorySource::Repository(Arc::clone(repository)),
            head.transpose()?.unwrap_or_default(),
            0,
        ))
    }

    /// Builds an in-memory linear history from `writes`, oldest first. A file that is deleted while
    /// its text is added at another path counts as renamed.
    pub fn given(writes: &[Writes]) -> Self {
        let (mut commits, mut contents) = (Vec::<Commit>::new(), HashMap::new());
        let mut tree: HashMap<&str, &str> = HashMap::new();
        for (nth, files) in writes.iter().enumerate() {
            let mut blob = |text: &str| {
                let oid = format!("blob {text}");
                contents.insert(oid.clone(), text.as_bytes().to_vec());
                Blob { oid: oid.into(), is_link: false }
            };
            let mut changes: Vec<FileChange> = Vec::new();
            for (path, text) in files {
                let old = match text {
                    Some(text) => tree.insert(path, text),
                    None => tree.remove(path.as_str()),
                };
                let (old, new) = (old.map(&mut blob), text.as_deref().map(&mut blob));
                changes.push(FileChange { path: path.clone(), old, new, renamed_from: None });
            }
            let id: Oid = format!("{:040}", nth + 1).into();
            contents.extend(
                tree.iter().map(|(path, text)| (format!("{id}:{path}"), text.as_bytes().to_vec())),
            );
            let parents = commits.last().map(|last| Arc::clone(&last.id)).into_iter().collect();
            commits.push(Commit { id, parents, time: 0, changes: with_exact_renames(changes) });
        }
        Self::new(HistorySource::Given(contents), commits, writes.len())
    }

    fn new(source: HistorySource, mut commits: Vec<Commit>, loaded: usize) -> Self {
        commits.reverse();
        let positions: HashMap<_, _> =
            commits.iter().enumerate().map(|(nth, it)| (&it.id, nth)).collect();
        let parents_of = |commit: &Commit| {
            commit.parents.iter().filter_map(|id| positions.get(id)).copied().collect()
        };
        let parents = commits.iter().map(parents_of).collect();
        let (events, removed) = Default::default();
        let mut history = Self { source, commits, parents, loaded: 0, events, removed };
        history.index(loaded);
        history
    }

    pub fn commit(&self, position: usize) -> &Commit {
        &self.commits[position]
    }

    pub fn change(&self, event: PathEvent) -> &FileChange {
        &self.commits[event.commit].changes[event.change]
    }

    /// The changes to a path that are loaded, newest first.
    pub fn events(&self, path: &str) -> &[PathEvent] {
        self.events.get(path).map_or(&[], Vec::as_slice)
    }

    /// The deleted or renamed paths in the loaded commits that have `name` as a component.
    pub fn removed_with(&self, name: &str) -> impl Iterator<Item = &str> {
        self.removed.get(name).into_iter().flatten().map(String::as_str)
    }

    /// Each name that [`Self::removed_with`] has a path for.
    pub fn removed_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.removed.keys().map(String::as_str)
    }

    /// The committed changes of a file, newest first and following renames, back to its creation.
    /// Loads every commit since then.
    pub fn versions(&mut self, path: &str) -> Result<Vec<PathEvent>, Error> {
        let (mut versions, mut path) = (Vec::<PathEvent>::new(), path.to_owned());
        loop {
            let first = versions.last().map_or(0, |last| last.commit + 1);
            let events = self.events(&path);
            let older = &events[events.partition_point(|event| event.commit < first)..];
            let Some(&event) = older.iter().find(|it| self.change(**it).path == path) else {
                if self.load_more()? {
                    continue;
                }
                return Ok(versions);
            };
            versions.push(event);
            match self.change(event) {
                FileChange { renamed_from: Some(from), .. } => path = from.clone(),
                FileChange { old: None, .. } => break,
                _ => {}
            }
        }
        let made = versions.last().map_or(0, |last| last.commit);
        let end = self.ancestors(made).iter().rposition(|is_ancestor| !is_ancestor).unwrap_or(0);
        while self.loaded <= end && self.load_more()? {}
        Ok(versions)
    }

    /// The newest change that deleted or renamed the file at a path.
    pub fn last_removal(&mut self, path: &str) -> Result<Option<&FileChange>, Error> {
        loop {
            let found = self
                .events(path)
                .iter()
                .find(|it| self.change(**it).removed_path() == Some(path))
                .copied();
            if found.is_some() || !self.load_more()? {
                return Ok(found.map(|event| self.change(event)));
            }
        }
    }

    /// For each position, whether that commit is the one at `position` or an ancestor of it.
    pub fn ancestors(&self, position: usize) -> Vec<bool> {
        let mut is_ancestor = vec![false; self.commits.len()];
        for nth in position..self.commits.len() {
            if nth == position || is_ancestor[nth] {
                is_ancestor[nth] = true;
                self.parents[nth].iter().for_each(|&parent| is_ancestor[parent] = true);
            }
        }
        is_ancestor
    }

    /// Whether the commit is at the boundary of a shallow clone.
    pub fn is_cut_off(&self, position: usize) -> bool {
        matches!(&self.source, HistorySource::Repository(it) if it.is_shallow)
            && self.parents[position].is_empty()
    }

    pub fn read_blob(&self, blob: &Blob) -> Result<Vec<u8>, Error> {
        self.read(&blob.oid)?.ok_or_else(|| Error::MissingObject(Arc::clone(&blob.oid)))
    }

    /// The content of `path` in the commit at `position`.
    pub fn read_at(&self, position: usize, path: &str) -> Result<Option<Vec<u8>>, Error> {
        self.commits
            .get(position)
            .map_or(Ok(None), |commit| self.read(&format!("{}:{path}", commit.id)))
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        match &self.source {
            HistorySource::Repository(repository) => repository.find_blob(name),
            HistorySource::Given(contents) => Ok(contents.get(name).cloned()),
        }
    }

    /// Loads the next batch of commits, or returns false if all are loaded. A merge gets no
    /// changes, since its branch's commits have them.
    fn load_more(&mut self) -> Result<bool, Error> {
        let end = (self.loaded * GROWTH).max(FIRST_BATCH).min(self.commits.len());
        let HistorySource::Repository(repository) = &self.source else { return Ok(false) };
        if end == self.loaded {
            return Ok(false);
        }
        let mut read = |options: &[&str]| {
            let batch = self.commits[self.loaded..end].iter_mut().filter(|it| it.parents.len() < 2);
            repository.add_changes(batch.collect(), options, &[])
        };
        // Fall back to exact renames: a partial clone may lack large files that git would compare.
        read(&raw::WITH_RENAMES).or_else(|_| read(&raw::WITH_EXACT_RENAMES))?;
        self.index(end);
        Ok(true)
    }

    fn index(&mut self, end: usize) {
        for commit in self.loaded..end {
            for (nth, change) in self.commits[commit].changes.iter().enumerate() {
                for path in [&change.path].into_iter().chain(&change.renamed_from) {
                    self.events
                        .entry(path.clone())
                        .or_default()
                        .push(PathEvent { commit, change: nth });
                }
                if let Some(path) = change.removed_path() {
                    for name in path.split('/') {
                        self.removed.entry(name.to_owned()).or_default().insert(path.to_owned());
                    }
                }
            }
        }
        self.loaded = end;
    }
}

/// Joins each deletion to an addition of the same content.
fn with_exact_renames(mut changes: Vec<FileChange>) -> Vec<FileChange> {
    let mut deleted: Vec<_> = changes.extract_if(.., |change| change.new.is_none()).collect();
    for added in changes.iter_mut().filter(|change| change.old.is_none()) {
        if let Some(nth) = deleted.iter().position(|gone| gone.old == added.new) {
            let gone = deleted.remove(nth);
            (added.old, added.renamed_from) = (gone.old, Some(gone.path));
        }
    }
    changes.extend(deleted);
    changes
}
