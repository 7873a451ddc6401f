//! `candlint check --fix` and `--diff`. Both try their edits on an overlay first.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use super::args::CheckArgs;
use super::{Console, Status, check, progress};
use crate::diagnostic::{File, Fix, FixKind};
use crate::formats::Format;
use crate::report::visible_lines;
use crate::words::count;
use crate::workspace::{self, Error, Outcome, Run};
use crate::{atomic, fix};

/// One fix can uncover another. Two rules that undo each other must still come to an end.
const MOST_PASSES: usize = 8;

const ROTATE: &str = "you must still rotate each redacted secret: git or a reader may have it";

struct PendingWrite {
    file: Arc<File>,
    old: Vec<u8>,
    new: Arc<[u8]>,
    kinds: Vec<FixKind>,
}

pub fn write(run: &mut Run, outcome: Outcome, console: Console) -> Result<Outcome, Error> {
    let (changes, mut outcome) = try_fixes(run, outcome)?;
    let (mut kinds, mut files, mut failures) = (Vec::new(), 0, Vec::new());
    for (path, change) in changes {
        match atomic::replace(&path, &change.old, &change.new) {
            Ok(()) => {
                files += 1;
                kinds.extend(change.kinds);
            }
            Err(error) => {
                failures.push(Error::of_io("fix", &path, &run.cwd, &error));
                run.jobs.iter_mut().for_each(|job| drop(job.snapshot.overlay.remove(&path)));
            }
        }
    }
    if !failures.is_empty() {
        outcome = progress::shown_during(|progress| run.check(progress));
        outcome.failures.append(&mut failures);
    }
    if files > 0 {
        console.note(&workspace::redact(&format!(
            "fixed {} in {}",
            count(kinds.len(), "finding"),
            count(files, "file")
        )));
    }
    if kinds.contains(&FixKind::Redaction) {
        console.note(&workspace::redact(ROTATE));
    }
    Ok(outcome)
}

/// Nothing is written, so the status is that of the files as they are.
pub fn show(
    run: &mut Run,
    outcome: Outcome,
    args: &CheckArgs,
    console: Console,
) -> Result<Status, Error> {
    let status = check::status(args, &outcome.report);
    let secrets = Arc::clone(&outcome.report.secrets);
    let (changes, left) = try_fixes(run, outcome)?;
    check::emit(args, &run.cwd, console, |out| {
        for (PendingWrite { file, old, new, .. }, job) in
            changes.values().filter_map(|change| Some((change, run.job_of(&change.file)?)))
        {
            let detectors = &job.project.policy.detectors;
            let name = detectors
                .redactor(None)
                .path(&crate::report::visible(&job.project.shown(&file.absolute())));
            write!(
                out,
                "{}",
                visible_lines(&fix::diff(
                    detectors,
                    &secrets,
                    Format::of(&file.path),
                    &name,
                    old,
                    new
                ))
            )?;
        }
        Ok(())
    })?;
    let fixes: usize = changes.values().map(|change| change.kinds.len()).sum();
    console.note(&workspace::redact(&format!(
        "--fix would mend {}, and leave {}",
        count(fixes, "finding"),
        left.report.findings.len()
    )));
    Ok(status)
}

/// The changed files by their real paths, and the outcome with them in place.
fn try_fixes(
    run: &mut Run,
    mut outcome: Outcome,
) -> Result<(BTreeMap<PathBuf, PendingWrite>, Outcome), Error> {
    let mut changes: BTreeMap<PathBuf, PendingWrite> = BTreeMap::new();
    for _ in 0..MOST_PASSES {
        let mut by_file: IndexMap<&Arc<File>, Vec<&Fix>> = IndexMap::new();
        for finding in &outcome.report.findings {
            finding
                .fix
                .iter()
                .for_each(|fix| by_file.entry(&finding.location.file).or_default().push(fix));
        }
        let mut has_changed = false;
        for (file, fixes) in by_file {
            let Some(job) = run.jobs.iter_mut().find(|job| job.holds(file)) else {
                continue;
            };
            let old = job
                .snapshot
                .content(file)
                .map_err(|error| Error::of_snapshot(error, &job.project.cwd))?;
            let Some(mended) = fix::apply(Format::of(&file.path), &old, &fixes) else { continue };
            let new: Arc<[u8]> = mended.bytes.into();
            job.snapshot.overlay.insert(file.on_disk(), Arc::clone(&new));
            let change = changes.entry(file.on_disk()).or_insert_with(|| PendingWrite {
                file: Arc::clone(file),
                old,
                new: Arc::default(),
                kinds: Vec::new(),
            });
            change.new = new;
            change.kinds.extend(mended.kinds);
            has_changed = true;
        }
        if !has_changed {
            break;
        }
        outcome = progress::shown_during(|progress| run.check(progress));
    }
    Ok((changes, outcome))
}
