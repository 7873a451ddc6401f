//! Judges a snapshot by a policy. It does no I/O of its own, and prints nothing.

mod breach;
mod changes;
mod file;
mod form;
mod history;
mod host;
mod levels;
mod member;
mod pairs;
mod recognize;
mod record;
mod remedy;
mod sets;
mod sheet;
mod text;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use chrono::{DateTime, Utc};
use rayon::prelude::*;
use serde::Serialize;

pub use self::history::{Range, RangeFindings, TreeDiff};
pub use self::host::{EvalHost, FileCache};
pub use self::levels::{Levels, Selector};
pub use self::member::GroupEntry;
pub use self::sheet::secrets_of;
use crate::detect::{Redacted, Secrets};
use crate::diagnostic::{self, File, Severity};
use crate::globs::Globs;
use crate::policy::{KindId, Policy};
use crate::vfs::{self, ListedFile, Origin, Vfs};

pub type Finding = diagnostic::Finding<Redacted>;
pub type Location = diagnostic::Location<Redacted>;

/// Enough files to make handing them to a thread worth it, and few enough to share them evenly.
const LARGEST_BATCH: usize = 128;

/// What the configuration and the command line add to a policy.
pub struct Scope {
    pub levels: Levels,
    /// `None` for the default.
    pub expect: Option<Globs>,
    /// The kind that `--kind` gives the files.
    pub kind: Option<KindId>,
    /// False when the root is just the working folder. Then the folders above it count too, so
    /// that the same files give the same findings from anywhere.
    pub has_own_root: bool,
}

pub struct Engine<'a> {
    pub policy: &'a Policy,
    pub scope: &'a Scope,
    pub snapshot: &'a Vfs,
    pub now: DateTime<Utc>,
    pub progress: &'a Progress,
    pub neighbours: FileCache,
}

/// How far a run has come, for another thread to show.
#[derive(Debug, Default)]
pub struct Progress {
    pub done: AtomicUsize,
    pub total: AtomicUsize,
}

/// What is left of some files once they are judged.
#[derive(Default)]
pub struct FileResults {
    pub findings: Vec<Finding>,
    /// For the set rules, which can only run once every file is in.
    pub members: Vec<GroupEntry>,
    pub summary: Summary,
    pub errors: Vec<vfs::Error>,
    /// What one file gives away must not show where another repeats it.
    pub secrets: Vec<Arc<Secrets>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub files: usize,
    pub records: usize,
    pub skipped: usize,
    pub errors: usize,
    pub warnings: usize,
    pub suppressed: usize,
}

/// The result of a whole run.
#[derive(Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub summary: Summary,
    /// All that the run found, for hiding them in excerpts.
    pub secrets: Arc<Secrets>,
}

impl<'a> Engine<'a> {
    pub fn new(
        policy: &'a Policy,
        scope: &'a Scope,
        snapshot: &'a Vfs,
        progress: &'a Progress,
    ) -> Self {
        Self {
            policy,
            scope,
            snapshot,
            now: Utc::now(),
            progress,
            neighbours: FileCache::default(),
        }
    }

    /// Runs every rule that needs just one file.
    pub fn judge(&self, files: &[ListedFile]) -> FileResults {
        self.progress.total.fetch_add(files.len(), Ordering::Relaxed);
        let mut all = FileResults::default();
        let batches = in_batches(files, |batch| self.judge_batch(batch));
        all.members.reserve_exact(batches.iter().map(|batch| batch.members.len()).sum());
        batches.into_iter().for_each(|batch| all.absorb(batch));
        all
    }

    fn judge_batch(&self, batch: &[ListedFile]) -> FileResults {
        let mut judged = FileResults::default();
        let (links, readable): (Vec<_>, Vec<_>) =
            batch.iter().partition(|listed| listed.reach == Origin::LinkOut);
        links.iter().for_each(|link| self.refuse_link(link, &mut judged));
        let files: Vec<&File> = readable.iter().map(|listed| &*listed.file).collect();
        let mut errors = self.snapshot.open_each(&files, &mut |nth, size, content| {
            self.judge_file(readable[nth], size, content, &mut judged);
        });
        judged.errors.append(&mut errors);
        self.progress.done.fetch_add(batch.len(), Ordering::Relaxed);
        judged
    }
}

/// The results in order. One item starts no thread.
fn in_batches<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> R + Sync + Send) -> Vec<R> {
    if items.len() <= 1 {
        return vec![work(items)];
    }
    let size = (items.len() / (8 * rayon::current_num_threads())).clamp(1, LARGEST_BATCH);
    items.par_chunks(size).map(work).collect()
}

impl FileResults {
    /// Drops what came from the file at `path`.
    pub fn forget(&mut self, path: &str) {
        self.findings.retain(|finding| *finding.location.file.path != *path);
        self.members.retain(|member| *member.remains.file.path != *path);
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.findings.append(&mut other.findings);
        self.members.append(&mut other.members);
        self.errors.append(&mut other.errors);
        self.secrets.append(&mut other.secrets);
        self.summary.add(other.summary);
    }
}

impl FromIterator<FileResults> for FileResults {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all.absorb(part));
        all
    }
}

impl Summary {
    pub fn add(&mut self, other: Self) {
        self.files += other.files;
        self.records += other.records;
        self.skipped += other.skipped;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.suppressed += other.suppressed;
    }
}

impl Report {
    /// By place, so that the report is the same for any number of threads.
    pub fn sort(&mut self) {
        fn order(finding: &Finding) -> impl Ord {
            let Location { file, region, .. } = &finding.location;
            (&file.path, file.commit.is_some(), region.start, &finding.rule)
        }
        self.findings.sort_by(|a, b| order(a).cmp(&order(b)));
    }

    /// Takes each of these secrets out of every finding, whichever file it came from.
    pub fn hide(&mut self, secrets: &[Arc<Secrets>]) {
        if self.findings.is_empty() {
            return;
        }
        self.secrets = Arc::new(Secrets::union(secrets));
        for Finding { message, help, location, related, .. } in &mut self.findings {
            let places = [location]
                .into_iter()
                .chain(related)
                .flat_map(|place| [&mut place.path, &mut place.pointer]);
            [message]
                .into_iter()
                .chain(help)
                .chain(places)
                .for_each(|text| self.secrets.hide_in(text));
        }
    }

    pub fn count_findings(&mut self) {
        self.summary.errors =
            self.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        self.summary.warnings = self.findings.len() - self.summary.errors;
    }

    pub fn fails_at(&self, threshold: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity >= threshold)
    }
}
