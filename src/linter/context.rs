//! What every part of one check shares.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use chrono::{DateTime, Utc};
use rayon::prelude::*;

use super::git::GitCache;
use super::neighbour_cache::NeighbourCache;
use crate::policy::Policy;
use crate::vfs::Vfs;
use crate::workspace::{ChangedOnly, PathClaims, Project};

/// Enough items to make handing them to a thread worth it, and few enough to share them evenly.
const LARGEST_BATCH: usize = 128;

pub struct LintContext<'a> {
    pub project: &'a Project,
    pub policy: &'a Policy,
    pub vfs: &'a Vfs,
    pub claims: PathClaims<'a>,
    pub now: DateTime<Utc>,
    pub progress: &'a Progress,
    pub neighbours: NeighbourCache,
    pub git: GitCache,
    pub changed_only: Option<&'a ChangedOnly>,
    /// Whether the rules with `needs: agent` run.
    pub is_by_agent: bool,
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
            now: Utc::now(),
            progress,
            neighbours,
            git: GitCache::default(),
            changed_only: None,
            is_by_agent: false,
            lacking_history: Mutex::default(),
        }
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
