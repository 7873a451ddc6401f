//! Checks a change set: secrets in the versions that its commits brought, and the change rules.
//!
//! It walks the commits in windows. Each version is parsed once, and dropped after its last use.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::context::{LintContext, in_batches};
use super::document_context::DocumentContext;
use super::file_results::FileResults;
use super::input_file::InputFile;
use super::pairs::{Pair, pairs};
use super::parsed_blobs::ParsedBlobs;
use super::record_context::RecordContext;
use super::rules::change::{self, CommittedRecord, RecordVersions};
use super::rules::schema::invalid_fields;
use super::rules::text::TextRules;
use crate::detect::SECRETS;
use crate::diagnostic::Finding;
use crate::policy::{CompiledRule, Form};
use crate::vfs::{File, ReadError, Storage, Store};
use crate::workspace::{ChangeSet, TreeDiff};

/// How much text to hold parsed at once, beyond what later commits still need.
const WINDOW_BYTES: usize = 8 << 20;
const LARGEST_WINDOW: usize = 4096;

/// Adds the findings of `changes` to `results`, which are those of the checked tree.
pub fn check<'a>(
    context: &LintContext<'_>,
    changes: &'a ChangeSet,
    parsed: ParsedBlobs<'a>,
    results: &mut FileResults,
) {
    let (mut leaks, mut of_rules) = walk(context, changes, parsed);
    let is_target = |finding: &Finding| {
        finding.locations().any(|location| context.vfs.is_target(&location.file))
    };
    // A secret is reported once: where it is now, or else where it first was.
    let mut known: HashSet<_> = results.findings.iter().map(|it| it.fingerprint).collect();
    leaks.findings.retain(|finding| is_target(finding) && known.insert(finding.fingerprint));
    // A merge repeats the changes of the branch that it brings in.
    let is_in_merge = |finding: &Finding| {
        finding.location.file.commit.as_ref().is_some_and(|commit| changes.merges.contains(commit))
    };
    of_rules
        .findings
        .retain(|it| is_target(it) && (known.insert(it.fingerprint) || !is_in_merge(it)));
    // A named path that the change removes is no error: its deletion is what gets checked.
    results.errors.retain(|error| match &**error {
        ReadError::Missing(path, _) => !changes.removed.iter().any(|it| it.starts_with(path)),
        _ => true,
    });
    results.append(leaks);
    results.append(of_rules);
}

/// The secrets in past versions, the oldest first, and the findings of the change rules.
fn walk<'a>(
    context: &LintContext<'_>,
    changes: &'a ChangeSet,
    mut parsed: ParsedBlobs<'a>,
) -> (FileResults, FileResults) {
    context.progress.expect(changes.diffs.len());
    let mut last_use = HashMap::new();
    for (nth, diff) in changes.diffs.iter().enumerate() {
        last_use.extend(diff.files().map(|file| (file, nth)));
    }
    // `versions` reaches to the end of the range, so a rule that reads it must wait for that.
    let needs_versions = reads_versions(context, changes);
    let (mut leaks, mut of_rules) = (FileResults::default(), FileResults::default());
    let (mut versions, mut scanned) = (RecordVersions::new(), HashSet::new());
    let (mut done, mut window) = (0, 8);
    while done < changes.diffs.len() {
        let diffs = &changes.diffs[done..changes.diffs.len().min(done + window)];
        let bytes = parsed.load(context, diffs.iter().flat_map(TreeDiff::files));
        window = (window * WINDOW_BYTES / bytes.max(1)).clamp(1, (4 * window).min(LARGEST_WINDOW));
        done += diffs.len();

        let commits = || diffs.iter().filter(|diff| diff.commit.is_some());
        let added = commits().flat_map(|diff| diff.news.iter().map(move |file| (diff, file)));
        let unscanned: Vec<_> = added
            .filter(|(_, file)| is_only_in_range(context, changes, file) && scanned.insert(*file))
            .collect();
        leaks.append(FileResults::concat(in_batches(&unscanned, |batch| {
            let mut results = FileResults::default();
            batch.iter().for_each(|(diff, file)| scan(context, diff, file, &parsed, &mut results));
            results
        })));
        if needs_versions {
            commits().for_each(|diff| add_versions(context, diff, &parsed, &mut versions));
        } else {
            of_rules.append(run_rules(context, changes, diffs, &parsed, &versions));
            parsed.retain(|file| last_use.get(file).is_some_and(|&last| last >= done));
        }
        context.progress.advance(diffs.len());
    }
    if needs_versions {
        of_rules.append(run_rules(context, changes, &changes.diffs, &parsed, &versions));
    }
    of_rules.add_errors(parsed.errors);
    (leaks, of_rules)
}

fn reads_versions(context: &LintContext<'_>, changes: &ChangeSet) -> bool {
    let LintContext { policy, project, .. } = context;
    policy.kinds().any(|(kind, _)| {
        policy.bindings(&[kind], Form::Change).any(|binding| {
            (changes.checks_signers || !policy.rule(binding.rule).needs_signers())
                && project.levels.is_on_anywhere(binding.rule)
                && policy.compiled(binding).is_some_and(CompiledRule::reads_versions)
        })
    })
}

/// False for a version of the merge base, and for one that is checked with the present tree.
fn is_only_in_range(context: &LintContext<'_>, changes: &ChangeSet, file: &File) -> bool {
    let (Storage::Blob(oid), Store::Git(tree)) = (&file.storage, &context.vfs.store) else {
        return false;
    };
    !changes.base_blobs.contains(oid) && tree.blob(&file.absolute()).is_none_or(|it| it.oid != *oid)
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

fn add_versions(
    context: &LintContext<'_>,
    diff: &TreeDiff,
    parsed: &ParsedBlobs<'_>,
    versions: &mut RecordVersions,
) {
    with_pairs(context, diff, parsed, |pairs| {
        for (identity, new) in pairs.iter().filter_map(|pair| Some((&pair.identity, pair.new?))) {
            let signers = diff.signers.iter().cloned().map(Some);
            let signers = signers.chain(diff.signers.is_empty().then_some(None));
            let secrets = || new.document.scan.secrets().cloned();
            let version =
                |signer| CommittedRecord { record: new.node().clone(), secrets: secrets(), signer };
            versions.entry(identity.clone()).or_default().extend(signers.map(version));
        }
    });
}

fn run_rules(
    context: &LintContext<'_>,
    changes: &ChangeSet,
    diffs: &[TreeDiff],
    parsed: &ParsedBlobs<'_>,
    versions: &RecordVersions,
) -> FileResults {
    let check = |pairs: &[Pair<'_, '_>]| {
        let findings = change::check(pairs, versions, changes.checks_signers);
        let records = pairs.iter().flat_map(|pair| pair.old.iter().chain(&pair.new));
        let mut secrets: Vec<_> =
            records.filter_map(|it| it.document.scan.known_secrets()).collect();
        secrets.sort_by_key(Arc::as_ptr);
        secrets.dedup_by(|a, b| Arc::ptr_eq(a, b));
        FileResults { findings, secrets, ..FileResults::default() }
    };
    FileResults::concat(in_batches(diffs, |diffs| {
        let diffs = diffs.iter().filter(|diff| diff.runs_rules);
        FileResults::concat(diffs.map(|diff| with_pairs(context, diff, parsed, check)).collect())
    }))
}

/// Calls `work` with the records that a diff adds, changes and deletes.
fn with_pairs<T>(
    context: &LintContext<'_>,
    diff: &TreeDiff,
    parsed: &ParsedBlobs<'_>,
    work: impl FnOnce(&[Pair<'_, '_>]) -> T,
) -> T {
    let inputs = [&diff.olds, &diff.news].map(|files| {
        let claimed = files.iter().filter(|file| !parsed.documents(file).is_empty());
        claimed.map(|it| (input_in(context, diff, it), parsed.documents(it))).collect::<Vec<_>>()
    });
    let [olds, news] = inputs.each_ref().map(|inputs| {
        let mut all = Vec::new();
        for (input, documents) in inputs {
            all.extend(documents.iter().map(|it| DocumentContext::new(context, input, it)));
        }
        all
    });
    work(&pairs(&olds, &news))
}

/// A version whose findings name the commit of `diff`.
fn input_in(context: &LintContext<'_>, diff: &TreeDiff, file: &File) -> InputFile {
    InputFile::found(context, File { commit: diff.commit.clone(), ..file.clone() })
}
