//! Builds notes on what a check skipped, so that a lack of findings is not mistaken for a pass.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use super::context::LintContext;
use super::scan::file_results::FileResults;
use crate::detect::Redacted;
use crate::vfs::{Listing, Store};
use crate::words::listed;

const SHALLOW: &str = "this clone is shallow, so the change rules saw only part of a record's past; \
    `git fetch --unshallow` gives them all of it";

pub fn notes(context: &LintContext<'_>, listing: &Listing, results: &FileResults) -> Vec<Redacted> {
    let (project, mut notes) = (context.project, Vec::new());
    for path in listing.refused.iter().map(|path| project.shown(path)) {
        notes.push(format!("{path} was not checked: it is excluded, or part of the policy"));
    }
    for path in listing.folders_outside.iter().map(|path| project.shown(path)) {
        notes.push(format!("{path} was not checked: it is a link to a folder outside the project"));
    }
    for path in listing.submodules.iter().map(|path| project.shown(path)) {
        notes.push(format!("{path} was not checked: it is a submodule, so run candlint in it"));
    }
    let first_of = |paths: &[PathBuf]| match paths {
        [] => None,
        [only] => Some(project.shown(only)),
        [first, more @ ..] => Some(format!("{} and {} more", project.shown(first), more.len())),
    };
    if let Some(files) = first_of(&context.vfs.claimed_but_ignored(listing, &context.claims)) {
        notes.push(format!("git ignores {files}; `--no-ignore` checks such files too"));
    }
    let binary: Vec<_> = results.skipped_as_binary.iter().map(|it| it.absolute()).collect();
    if let Some(files) = first_of(&binary) {
        notes.push(format!("skipped as binary: {files}"));
    }
    if let Some(error) = &listing.ignore_error {
        notes.push(format!("files that git ignores were checked too, because {error}"));
    }
    for (reason, rules) in context.lacking_history.lock().iter().flat_map(|all| all.iter()) {
        notes
            .push(format!("{} did not run: {reason}", listed(rules.iter().map(|id| &**id), "and")));
    }
    if let Store::Git(tree) = &context.vfs.store
        && tree.repository.is_shallow
        && context.has_read_history.load(Ordering::Relaxed)
    {
        notes.push(SHALLOW.to_owned());
    }
    notes.sort_unstable();
    notes.iter().map(|note| project.policy.detectors.redact(note)).collect()
}
