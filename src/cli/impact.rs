//! `candlint impact`.

use std::collections::HashSet;

use super::args::{ImpactArgs, ListFormat};
use super::console::{Console, Status};
use super::progress;
use crate::diagnostic::{Finding, Severity};
use crate::linter::{self, Run, RunOptions};
use crate::report;
use crate::workspace::{Error, Mode};

pub fn run(args: &ImpactArgs, console: Console) -> Result<Status, Error> {
    let now = RunOptions {
        options: args.policy.options()?,
        paths: args.paths.clone(),
        ..RunOptions::default()
    };
    let before = RunOptions { mode: Mode::FilesByPolicyOf(args.reference.clone()), ..now.clone() };
    let (mut old_run, mut new_run) = (Run::prepare(&before)?, Run::prepare(&now)?);
    let (mut old, mut new) =
        progress::shown_during(|it| rayon::join(|| old_run.check(it), || new_run.check(it)));
    if let Some(error) = new.errors.pop().or_else(|| old.errors.pop()) {
        return Err(error);
    }
    if let (Some(_), Some(error)) = (old.nothing_checked(), new.nothing_checked()) {
        return Err(error.help("Check the path, or define a kind for these files.".to_owned()));
    }
    old.notes.retain(|note| !new.notes.contains(note));
    new.notes.iter().chain(&old.notes).chain(&new.unused_kinds).for_each(|note| console.note(note));
    // Redact the secrets found by either policy in both reports.
    let secrets = [old.report.secrets.clone(), new.report.secrets.clone()];
    [&mut old, &mut new].into_iter().for_each(|outcome| outcome.report.hide(&secrets));
    let [mut added, mut removed] = [(&new, &old), (&old, &new)]
        .map(|(these, those)| only_in(&these.report.findings, &those.report.findings));
    [&mut added, &mut removed]
        .into_iter()
        .for_each(|findings| linter::show_paths_from(&new_run.cwd, findings));
    console.print(|out| match args.format {
        ListFormat::Json => report::impact_json(&added, &removed, out),
        ListFormat::Human => report::impact_lines(&added, &removed, out),
    })?;
    Ok(if added.iter().any(|it| it.severity == Severity::Error) {
        Status::Findings
    } else {
        Status::Passed
    })
}

/// The findings in `these` but not in `those`. A change of severity makes a different finding.
fn only_in(these: &[Finding], those: &[Finding]) -> Vec<Finding> {
    let identity = |it: &Finding| (it.location.file.absolute(), it.exact, it.severity);
    let those: HashSet<_> = those.iter().map(identity).collect();
    these.iter().filter(|it| !those.contains(&identity(it))).cloned().collect()
}
