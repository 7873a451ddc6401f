//! Loads the commit history of records. A record that replaces another in a file inherits its
//! history, so that changing an id erases nothing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::pairs::{self, Identity, Pair};
use super::parsed_blobs::ParsedBlobs;
use super::record_history::{RecordChange, StoredRecord};
use super::walk_diffs::{walk, with_pairs};
use crate::formats::Format;
use crate::git;
use crate::linter::context::LintContext;
use crate::linter::scan::file_results::FileResults;
use crate::linter::scan::input_file::InputFile;
use crate::policy::KindId;
use crate::vfs::File;
use crate::workspace::{ChangeSet, TreeDiff};

/// The changes to each record and to those that it replaced, the oldest first.
pub type Histories = HashMap<Identity, Vec<Arc<RecordChange>>>;

/// The paths at which each record stood in the checked change.
pub type KnownPaths = HashMap<Identity, HashSet<Box<str>>>;

/// The record changes found in one pass over the history.
#[derive(Default)]
struct Past {
    changes: HashMap<Identity, Vec<(usize, Arc<RecordChange>)>>,
    count: usize,
    /// The records whose place each record took.
    replaced: HashMap<Identity, HashSet<Identity>>,
    /// The record that was last deleted at each kind, path and position in the file.
    vacated: HashMap<(KindId, Box<str>, usize), Identity>,
}

pub fn load(
    context: &LintContext<'_>,
    changes: &ChangeSet,
    records: &HashSet<Identity>,
    paths: &KnownPaths,
    results: &mut FileResults,
) -> Result<Histories, git::Error> {
    context.has_read_history.store(true, Ordering::Relaxed);
    let mut wanted = records.clone();
    loop {
        let past = Past::read(context, &diffs(context, changes, &wanted, paths)?, &wanted, results);
        let known = wanted.len();
        wanted.extend(records.iter().flat_map(|record| past.lineage(record)).cloned());
        if wanted.len() == known {
            return Ok(records.iter().map(|it| (it.clone(), past.history_of(it))).collect());
        }
    }
}

/// The commits that may have touched these records, and then any change that no commit holds yet.
fn diffs(
    context: &LintContext<'_>,
    changes: &ChangeSet,
    records: &HashSet<Identity>,
    paths: &KnownPaths,
) -> Result<Vec<TreeDiff>, git::Error> {
    let paths = records.iter().filter_map(|record| paths.get(record)).flatten();
    let paths: HashSet<&str> = paths.map(AsRef::as_ref).collect();
    // The whole history has shown every path of each record already.
    let anywhere = records.iter().filter(|it| pairs::is_keyed(it) && !changes.is_whole_history);
    let kinds: HashSet<KindId> = anywhere.map(|(kind, _)| *kind).collect();
    let has_markers = kinds.iter().any(|&kind| !context.policy.kind(kind).spec.markers.is_empty());
    let keeps = |file: &File| {
        paths.contains(&*file.path)
            || has_markers && Format::of(&file.path).is_data()
            || !kinds.is_empty()
                && InputFile::version(context, file.clone())
                    .claim
                    .kinds
                    .iter()
                    .any(|it| kinds.contains(it))
    };
    let only = kinds.is_empty().then_some(&paths);
    let mut diffs = changes.history_of(context.project, context.vfs, keeps, only)?;
    if !changes.diffs.iter().flat_map(|diff| &diff.commit).any(|commit| commit.is_in_range) {
        let net = changes.diffs.iter().filter(|it| it.commit.is_none() && !it.is_of_merged_side);
        diffs.extend(net.map(|diff| diff.filtered(keeps)));
    }
    Ok(diffs)
}

impl Past {
    fn read(
        context: &LintContext<'_>,
        diffs: &[TreeDiff],
        wanted: &HashSet<Identity>,
        results: &mut FileResults,
    ) -> Self {
        let (mut past, mut parsed) = (Self::default(), ParsedBlobs::default());
        walk(context, diffs, &mut parsed, |diffs, parsed| {
            for diff in diffs {
                with_pairs(context, diff, parsed, &|_| false, |pairs| {
                    let (deleted, others): (Vec<_>, Vec<_>) = pairs
                        .iter()
                        .filter(|it| it.event.is_some())
                        .partition(|it| it.new.is_none());
                    for pair in deleted.into_iter().chain(others) {
                        past.note_place(pair);
                        // For an uncommitted change, `old` and `self` already show everything but a
                        // deletion.
                        if wanted.contains(&pair.identity)
                            && (diff.commit.is_some() || pair.new.is_none())
                        {
                            past.add(diff, pair);
                        }
                    }
                });
            }
        });
        results.add_errors(parsed.errors);
        past
    }

    fn note_place(&mut self, pair: &Pair<'_, '_>) {
        let (Some(record), kind) = (pair.record(), pair.identity.0) else { return };
        let place = || (kind, record.path().into(), record.index);
        let before = match (pair.old, pair.new) {
            (_, None) => return drop(self.vacated.insert(place(), pair.identity.clone())),
            (None, _) => self.vacated.get(&place()).cloned(),
            (Some(old), _) => Some(pairs::identity(old, kind)),
        };
        if let Some(before) = before.filter(|before| *before != pair.identity) {
            self.replaced.entry(pair.identity.clone()).or_default().insert(before);
        }
    }

    fn add(&mut self, diff: &TreeDiff, pair: &Pair<'_, '_>) {
        let change = RecordChange {
            identity: pair.identity.clone(),
            commit: diff.commit.clone(),
            old: pair.old.map(StoredRecord::of),
            new: pair.new.map(StoredRecord::of),
        };
        self.changes.entry(pair.identity.clone()).or_default().push((self.count, Arc::new(change)));
        self.count += 1;
    }

    /// A record and all the records that it replaced, transitively.
    fn lineage<'a>(&'a self, record: &'a Identity) -> HashSet<&'a Identity> {
        let (mut all, mut waiting) = (HashSet::new(), vec![record]);
        while let Some(next) = waiting.pop() {
            if all.insert(next) {
                waiting.extend(self.replaced.get(next).into_iter().flatten());
            }
        }
        all
    }

    /// The changes to a record and its lineage. Those in the base come first, wherever the range
    /// branches off.
    fn history_of(&self, record: &Identity) -> Vec<Arc<RecordChange>> {
        let lineage = self.lineage(record).into_iter();
        let mut all: Vec<_> = lineage.filter_map(|it| self.changes.get(it)).flatten().collect();
        all.sort_by_key(|(order, change)| (change.is_in_range(), *order));
        all.into_iter().map(|(_, change)| Arc::clone(change)).collect()
    }
}
