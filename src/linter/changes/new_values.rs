//! Finds the guessable secrets that a change introduces. Their fingerprints omit the value, so they
//! cannot distinguish a new secret from the one that an entry accepted.

use std::collections::HashSet;

use super::parsed_blobs::ParsedBlobs;
use crate::detect::DocumentScan;
use crate::diagnostic::{Finding, Fingerprint};
use crate::linter::context::LintContext;
use crate::vfs::File;
use crate::workspace::ChangeSet;

/// Sets `has_new_value`. Does nothing when checking the whole history, where nothing counts as new.
pub fn mark(context: &LintContext<'_>, changes: &ChangeSet, findings: &mut [Finding]) {
    let mut guessable: Vec<_> =
        findings.iter_mut().filter(|finding| finding.guessable_value.is_some()).collect();
    if guessable.is_empty() || changes.is_whole_history {
        return;
    }
    let net = || changes.diffs.iter().filter(|diff| diff.commit.is_none());
    let real = |file: &File| context.vfs.store.resolve(&file.absolute()).unwrap_or(file.absolute());
    let changed: HashSet<_> = net().flat_map(|diff| &diff.news).map(real).collect();
    guessable.retain(|it| {
        it.location.file.commit.is_some() || changed.contains(&real(&it.location.file))
    });
    if guessable.is_empty() {
        return;
    }
    let (mut parsed, olds) = (ParsedBlobs::default(), || net().flat_map(|diff| &diff.olds));
    parsed.load(context, olds());
    let mut known = HashSet::new();
    for document in olds().flat_map(|file| parsed.documents(file)) {
        let scan = DocumentScan::new(&context.policy.detectors, document);
        known.extend(scan.secret_detections().map(|found| Fingerprint::digest(&found.text)));
    }
    for finding in guessable {
        finding.has_new_value = finding.guessable_value.is_some_and(|it| !known.contains(&it));
    }
}
