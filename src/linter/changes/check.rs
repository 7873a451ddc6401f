//! Checks a change set: secrets in the versions that its commits brought, and the change rules.
//!
//! The rules first run without history, since few need it. History is then loaded only for the
//! records on which a rule asked for it, and their rules run again.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::pairs::{Identity, Pair};
use super::parsed_blobs::ParsedBlobs;
use super::past::{self, Histories, KnownPaths};
use super::record_history::RecordHistory;
use super::walk_diffs::{input_in, walk, with_pairs};
use crate::detect::SECRETS;
use crate::diagnostic::Finding;
use crate::linter::context::{LintContext, in_batches};
use crate::linter::review::taken::{self, Taken};
use crate::linter::rules::change;
use crate::linter::rules::schema::invalid_fields;
use crate::linter::rules::text::TextRules;
use crate::linter::scan::document_context::DocumentContext;
use crate::linter::scan::file_results::FileResults;
use crate::linter::scan::record_context::RecordContext;
use crate::vfs::{File, FileFilter, Storage, Store};
use crate::workspace::{ChangeSet, TreeDiff};

/// Adds the findings of `changes` to `results`, which are those of the checked tree.
pub fn check_changes<'a>(
    context: &LintContext<'_>,
    changes: &'a ChangeSet,
    mut parsed: ParsedBlobs<'a>,
    results: &mut FileResults,
) {
    let mut checker =
        ChangeChecker { context, changes, paths: HashMap::new(), touched: HashSet::new() };
    let (mut leaks, mut scanned, mut outcomes) =
        (FileResults::default(), HashSet::new(), Vec::new());
    walk(context, &changes.diffs, &mut parsed, |diffs, parsed| {
        let (commits, net) = diffs.split_at(diffs.partition_point(|diff| diff.commit.is_some()));
        leaks.append(find_leaks(context, changes, commits, parsed, &mut scanned));
        // The net change needs to know what every commit touched.
        for (diffs, are_commits) in [(commits, true), (net, false)] {
            let mut checked = checker.check(diffs, parsed, None);
            for (identity, path) in checked.iter_mut().flat_map(|it| it.paths.drain(..)) {
                if are_commits && !changes.is_whole_history {
                    checker.touched.insert(identity.clone());
                }
                checker.paths.entry(identity).or_default().insert(path);
            }
            outcomes.append(&mut checked);
        }
    });
    results.add_errors(parsed.errors);
    checker.check_with_history(&mut outcomes, results);
    let all_taken = outcomes.iter_mut().flat_map(|outcome| outcome.taken.drain(..));
    match taken::of_change(changes, all_taken.collect()) {
        Ok(decisions) => results.decisions = decisions,
        Err(error) => results.add_errors([error.into()]),
    }
    results.decisions.retain(|decision| context.vfs.is_target(&decision.name.file));
    let mut of_rules = FileResults::concat(outcomes.into_iter().map(|it| it.results).collect());

    let is_target = |finding: &Finding| {
        finding.locations().any(|location| context.vfs.is_target(&location.file))
    };
    // Report a secret once: at its current location, or else where it first appeared.
    let mut known: HashSet<_> = results.findings.iter().map(|it| (it.exact, it.digest)).collect();
    let mut is_new = |finding: &Finding| known.insert((finding.exact, finding.digest));
    leaks.findings.retain(|finding| is_target(finding) && is_new(finding));
    // A merge repeats the changes of the branch that it brings in.
    let commits = changes.diffs.iter().flat_map(|diff| &diff.commit);
    let merges: HashSet<_> = commits.filter(|it| it.is_merge).map(|it| &it.id).collect();
    let is_in_merge = |it: &Finding| it.location.file.commit.iter().any(|id| merges.contains(id));
    of_rules.findings.retain(|it| is_target(it) && (is_new(it) || !is_in_merge(it)));
    results.append(leaks);
    results.append(of_rules);
}

struct ChangeChecker<'a> {
    context: &'a LintContext<'a>,
    changes: &'a ChangeSet,
    /// The records that the diffs so far have touched, with the paths at which they stood.
    paths: KnownPaths,
    /// The records that a commit of the range changed.
    touched: HashSet<Identity>,
}

/// The results of the change rules on one diff.
#[derive(Default)]
struct DiffOutcome {
    results: FileResults,
    /// The records on which a rule asked for their history.
    deferred: HashSet<Identity>,
    paths: Vec<(Identity, Box<str>)>,
    taken: Vec<Taken>,
}

/// The histories, and for each diff the records to run the rules on with them.
type SecondRun<'r> = (&'r Histories, &'r [&'r HashSet<Identity>]);

impl ChangeChecker<'_> {
    /// Runs the change rules, and returns one outcome for each diff.
    fn check(
        &self,
        diffs: &[TreeDiff],
        parsed: &ParsedBlobs<'_>,
        second: Option<SecondRun<'_>>,
    ) -> Vec<DiffOutcome> {
        let check = |&(nth, diff): &(usize, &TreeDiff)| {
            let touched = |identity: &Identity| {
                diff.commit.is_none() && !diff.is_of_merged_side && self.touched.contains(identity)
            };
            with_pairs(self.context, diff, parsed, &touched, |pairs| {
                self.check_pairs(diff, pairs, second.map(|(all, wanted)| (all, wanted[nth])))
            })
        };
        let diffs: Vec<_> = diffs.iter().enumerate().collect();
        let batches = in_batches(&diffs, |diffs| diffs.iter().map(check).collect::<Vec<_>>());
        batches.into_iter().flatten().collect()
    }

    fn check_pairs(
        &self,
        diff: &TreeDiff,
        pairs: &[Pair<'_, '_>],
        second: Option<(&Histories, &HashSet<Identity>)>,
    ) -> DiffOutcome {
        let (mut outcome, mut checked) = (DiffOutcome::default(), change::Checked::new());
        for pair in
            pairs.iter().filter(|it| second.is_none_or(|(_, wanted)| wanted.contains(&it.identity)))
        {
            let records = || pair.old.iter().chain(&pair.new);
            if diff.runs_rules {
                let loaded = second.and_then(|(all, _)| Some(&all.get(&pair.identity)?[..]));
                let history = RecordHistory::new(self.changes, pair, diff.commit_id(), loaded);
                let findings = change::check(pair, self.changes, &history, &mut checked);
                if history.is_wanted() {
                    outcome.deferred.insert(pair.identity.clone());
                } else {
                    outcome.results.findings.extend(findings);
                }
                outcome
                    .results
                    .secrets
                    .extend(records().filter_map(|it| it.document.scan.known_secrets()));
            }
            if diff.commit.as_ref().is_some_and(|it| it.is_in_range)
                || outcome.deferred.contains(&pair.identity)
            {
                outcome.paths.extend(records().map(|it| (pair.identity.clone(), it.path().into())));
            }
            if second.is_none() {
                outcome.taken.extend(taken::in_pair(self.changes, diff, pair));
            }
            if diff.commit.is_none() && !self.context.project.baselines.is_empty() {
                outcome.results.rewritten.extend(change::changed_digests(pair));
            }
        }
        outcome.results.secrets.sort_by_key(Arc::as_ptr);
        outcome.results.secrets.dedup_by(|a, b| Arc::ptr_eq(a, b));
        outcome
    }

    /// Reads the history of the deferred records, and runs their rules again.
    fn check_with_history(&self, outcomes: &mut [DiffOutcome], results: &mut FileResults) {
        let deferred: HashSet<_> = outcomes.iter().flat_map(|it| &it.deferred).cloned().collect();
        if deferred.is_empty() {
            return;
        }
        let histories =
            match past::load(self.context, self.changes, &deferred, &self.paths, results) {
                Ok(histories) => histories,
                Err(error) => return results.add_errors([error.into()]),
            };
        let paths = deferred.iter().filter_map(|identity| self.paths.get(identity)).flatten();
        let paths: HashSet<_> = paths.collect();
        let again =
            self.changes.diffs.iter().zip(outcomes).filter(|(_, it)| !it.deferred.is_empty());
        let (diffs, outcomes): (Vec<_>, Vec<_>) =
            again.map(|(diff, it)| (diff.filtered(|file| paths.contains(&file.path)), it)).unzip();
        let wanted: Vec<_> = outcomes.iter().map(|outcome| &outcome.deferred).collect();
        let (mut parsed, mut second) = (ParsedBlobs::default(), Vec::new());
        walk(self.context, &diffs, &mut parsed, |diffs, parsed| {
            second.extend(self.check(diffs, parsed, Some((&histories, &wanted[second.len()..]))));
        });
        results.add_errors(parsed.errors);
        for (first, second) in outcomes.into_iter().zip(second) {
            first.results.append(second.results);
        }
    }
}

/// Finds secrets in the file versions that these commits added. Skips versions already `scanned`.
fn find_leaks<'a>(
    context: &LintContext<'_>,
    changes: &ChangeSet,
    commits: &'a [TreeDiff],
    parsed: &ParsedBlobs<'_>,
    scanned: &mut HashSet<&'a File>,
) -> FileResults {
    let steps = commits.iter().filter(|diff| !diff.is_of_merged_side);
    let added = steps.flat_map(|diff| diff.news.iter().map(move |file| (diff, file)));
    let unscanned: Vec<_> = added
        .filter(|(_, file)| is_only_in_range(context, changes, file) && scanned.insert(*file))
        .collect();
    FileResults::concat(in_batches(&unscanned, |batch| {
        let mut results = FileResults::default();
        batch.iter().for_each(|(diff, file)| scan(context, diff, file, parsed, &mut results));
        results
    }))
}

/// Whether a version exists only in the range: it is neither in the merge base nor checked with the
/// current tree.
fn is_only_in_range(context: &LintContext<'_>, changes: &ChangeSet, file: &File) -> bool {
    let (Storage::Blob(oid), Store::Git(tree)) = (&file.storage, &context.vfs.store) else {
        return false;
    };
    let present = tree.resolve(&file.absolute()).and_then(|real| tree.blob(&real));
    let is_checked_now = present.is_some_and(|blob| blob.oid == *oid) && context.claims.wants(file);
    !is_checked_now && !changes.base_blobs.contains(oid)
}

/// Runs the rules that forbid secrets on one past version.
fn scan(
    context: &LintContext<'_>,
    diff: &TreeDiff,
    file: &File,
    parsed: &ParsedBlobs<'_>,
    results: &mut FileResults,
) {
    let input = input_in(context, diff, file);
    for document in parsed.documents(file) {
        let document = DocumentContext::new(context, &input, document);
        let Some(secrets) = document.scan.secrets() else { continue };
        results.secrets.push(Arc::clone(secrets));
        let mut rules = TextRules::new(&document, context.policy.detectors.set(SECRETS));
        for record in RecordContext::all(&document) {
            rules.check_record(record, &invalid_fields(record), &mut results.findings);
        }
        rules.check_without_records(&mut results.findings);
    }
}
