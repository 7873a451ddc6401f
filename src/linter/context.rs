//! The state shared by all steps of one check.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use chrono::{DateTime, Utc};
use rayon::prelude::*;

use super::host::neighbour_cache::NeighbourCache;
use super::review::Query;
use crate::loading::Session;
use crate::memo::Memo;
use crate::paths;
use crate::policy::{Need, Policy};
use crate::references::{Index, Settings};
use crate::vfs::{File, Vfs};
use crate::workspace::{ChangeSet, ChangedOnly, PathClaims, Project};

/// The maximum batch size: large enough to be worth a thread, and small enough to spread work
/// evenly.
const LARGEST_BATCH: usize = 128;

pub struct LintContext<'a> {
    pub project: &'a Project,
    pub policy: &'a Policy,
    pub vfs: &'a Vfs,
    pub claims: PathClaims<'a>,
    pub now: DateTime<Utc>,
    pub progress: &'a Progress,
    pub neighbours: NeighbourCache,
    pub index: Index,
    /// By a host's name and its working folder.
    pub sessions: Memo<(String, PathBuf), Session>,
    reference_settings: OnceLock<Settings>,
    former_paths: OnceLock<HashMap<String, String>>,
    pub changes: Option<&'a ChangeSet>,
    /// Set for `candlint review`.
    pub review: Option<&'a Query>,
    /// The claims on the versions in `changes`, whose neighbours may be gone by now.
    pub former_claims: Option<PathClaims<'a>>,
    /// Under `--changed-only`: the files whose rules asked about a file that changed.
    pub dependents: Mutex<HashSet<Box<str>>>,
    /// Set once a change rule has asked for a record's history.
    pub has_read_history: AtomicBool,
    /// The rules that needed history which git lacks, by the reason.
    pub lacking_history: Mutex<BTreeMap<String, BTreeSet<Arc<str>>>>,
}

impl<'a> LintContext<'a> {
    pub fn new(project: &'a Project, vfs: &'a Vfs, progress: &'a Progress) -> Self {
        let neighbours = NeighbourCache::default();
        Self {
            project,
            policy: &project.policy,
            vfs,
            claims: PathClaims::new(project, vfs),
            now: project.now.unwrap_or_else(Utc::now),
            progress,
            neighbours,
            index: Index::default(),
            sessions: Memo::default(),
            reference_settings: OnceLock::new(),
            former_paths: OnceLock::new(),
            changes: None,
            review: None,
            former_claims: None,
            dependents: Mutex::default(),
            has_read_history: AtomicBool::new(false),
            lacking_history: Mutex::default(),
        }
    }

    #[must_use]
    pub fn with_changes(self, changes: Option<&'a ChangeSet>) -> Self {
        let former_claims =
            changes.map(|it| PathClaims::with_former(self.project, self.vfs, &it.touched));
        Self { changes, former_claims, ..self }
    }

    pub fn reference_settings(&self) -> &Settings {
        self.reference_settings.get_or_init(|| Settings::of(self.policy))
    }

    pub fn changed_only(&self) -> Option<&'a ChangedOnly> {
        self.changes?.changed_only.as_ref()
    }

    /// Under `--changed-only`, marks `file` as dependent if the change touches one of these
    /// absolute paths.
    pub fn depend_on<P: IntoIterator<Item = PathBuf>>(
        &self,
        file: &File,
        paths: impl FnOnce() -> P,
    ) {
        let Some(changes) = self.changes.filter(|it| it.changed_only.is_some()) else { return };
        let is_touched = |path: &Path| paths::has_at_or_below(&changes.touched, path);
        let is_real_touched =
            |path: &Path| self.vfs.store.resolve(path).is_some_and(|it| is_touched(&it));
        if paths().into_iter().any(|path| is_touched(&path) || is_real_touched(&path)) {
            self.dependents
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(file.path.clone());
        }
    }

    /// Whether a rule with this `needs` can run.
    pub fn offers(&self, need: Option<Need>) -> bool {
        self.changes.map_or(need.is_none(), |changes| changes.offers(need))
    }

    /// The former path that stored entries may use for `path`: the source of a rename in git, or
    /// else the name with lowercase escapes (`\xe9` for `\xE9`), as the git modes once wrote it.
    pub fn former_path(&self, path: &str) -> Option<String> {
        let find = || {
            let paths = self.project.baselines.iter().flat_map(|(_, baseline)| &baseline.paths);
            let gone = paths.filter(|path| !self.vfs.exists(&self.vfs.root.join(path)));
            gone.filter_map(|old| Some((self.index.renamed(self.vfs, old)?, old.clone()))).collect()
        };
        let respelt = || {
            let (start, escaped) = path.split_once("\\x")?;
            let lower = |rest: &str| match rest.split_at_checked(2) {
                Some((digits, rest)) => format!("\\x{}{rest}", digits.to_ascii_lowercase()),
                None => format!("\\x{rest}"),
            };
            Some(start.to_owned() + &escaped.split("\\x").map(lower).collect::<String>())
        };
        self.former_paths.get_or_init(find).get(path).cloned().or_else(respelt)
    }

    pub fn has_noted(&self, rule: &str, reason: &str) -> bool {
        self.lacking_history
            .lock()
            .is_ok_and(|all| all.get(reason).is_some_and(|rules| rules.contains(rule)))
    }

    pub fn unrun_rules(&self) -> Vec<Arc<str>> {
        let lacking = self.lacking_history.lock();
        lacking.iter().flat_map(|all| all.values().flatten().cloned()).collect()
    }

    pub fn note_lacking_history(&self, rule: &Arc<str>, reason: &str) {
        if let Ok(mut all) = self.lacking_history.lock() {
            all.entry(reason.to_owned()).or_default().insert(Arc::clone(rule));
        }
    }
}

/// How far a check has come, for another thread to show.
#[derive(Debug, Default)]
pub struct Progress {
    pub done: AtomicUsize,
    pub total: AtomicUsize,
}

impl Progress {
    pub(super) fn expect(&self, count: usize) {
        self.total.fetch_add(count, Ordering::Relaxed);
    }

    pub(super) fn advance(&self, count: usize) {
        self.done.fetch_add(count, Ordering::Relaxed);
    }
}

/// Runs `work` on slices of `items` in parallel, and keeps their order. One item starts no thread.
pub fn in_batches<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> R + Sync + Send) -> Vec<R> {
    if items.len() <= 1 {
        return vec![work(items)];
    }
    let size = (items.len() / (8 * rayon::current_num_threads())).clamp(1, LARGEST_BATCH);
    items.par_chunks(size).map(work).collect()
}
