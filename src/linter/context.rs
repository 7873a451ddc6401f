//! What every part of one check shares.

use std::sync::atomic::{AtomicUsize, Ordering};

use chrono::{DateTime, Utc};
use rayon::prelude::*;

use super::neighbour_cache::NeighbourCache;
use crate::policy::Policy;
use crate::vfs::Vfs;
use crate::workspace::Project;

/// Enough items to make handing them to a thread worth it, and few enough to share them evenly.
const LARGEST_BATCH: usize = 128;

pub struct LintContext<'a> {
    pub project: &'a Project,
    pub policy: &'a Policy,
    pub vfs: &'a Vfs,
    pub now: DateTime<Utc>,
    pub progress: &'a Progress,
    pub neighbours: NeighbourCache,
}

impl<'a> LintContext<'a> {
    pub fn new(project: &'a Project, vfs: &'a Vfs, progress: &'a Progress) -> Self {
        let neighbours = NeighbourCache::default();
        Self { project, policy: &project.policy, vfs, now: Utc::now(), progress, neighbours }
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
