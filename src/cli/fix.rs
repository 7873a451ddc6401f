//! `candlint check --fix` and `--diff`.

use std::path::Path;

use super::console::Console;
use super::{progress, signals};
use crate::diagnostic::{FixKind, FixSafety};
use crate::linter::{FixedFiles, Outcome, Run};
use crate::report::visible_patch;
use crate::words::count;
use crate::workspace::{Error, redact};

const ROTATE: &str = "you must still rotate each redacted secret: git or a reader may have it";

/// Writes the fixes, and returns the remaining findings.
pub fn write(
    run: &mut Run,
    outcome: Outcome,
    safety: FixSafety,
    console: Console,
) -> Result<Outcome, Error> {
    let FixedFiles { files, outcome } = progress::shown_during(|progress| {
        let mut fixed = run.fix(outcome, safety, progress)?;
        signals::deferred_during(|has_signal| run.write_fixes(&mut fixed, has_signal, progress));
        Ok::<_, Error>(fixed)
    })?;
    let kinds: Vec<_> = files.values().flat_map(|file| &file.kinds).collect();
    if !files.is_empty() {
        let (findings, files) = (count(kinds.len(), "finding"), count(files.len(), "file"));
        console.note(&redact(&format!("fixed {findings} in {files}")));
    }
    if kinds.contains(&&FixKind::Redaction) {
        console.note(&redact(ROTATE));
    }
    note_unsafe_fixes(&outcome, safety, console);
    Ok(outcome)
}

/// Prints the fixes as a diff.
pub fn show(
    run: &mut Run,
    outcome: Outcome,
    safety: FixSafety,
    output: Option<&Path>,
    console: Console,
) -> Result<(), Error> {
    let FixedFiles { files, outcome } =
        progress::shown_during(|progress| run.fix(outcome, safety, progress))?;
    let mut inexact = Vec::new();
    console.print_to(output, &run.cwd, |out| {
        for (fixed, job) in files.values().filter_map(|it| Some((it, run.job_of(&it.file)?))) {
            let patch = fixed.patch(&job.linter.project, &outcome.report.secrets);
            let shown = visible_patch(&patch.text);
            if !patch.is_exact || shown != patch.text {
                inexact.push(patch.name);
            }
            out.write_all(shown.as_bytes())?;
        }
        Ok(())
    })?;
    let fixes = count(files.values().map(|file| file.kinds.len()).sum(), "finding");
    let left = outcome.report.findings.len();
    console.note(&redact(&format!("--fix would fix {fixes}, and leave {left}")));
    for name in inexact {
        console.note(&redact(&format!(
            "only --fix can apply the patch of {name}: it is masked, escaped or shown as UTF-8"
        )));
    }
    note_unsafe_fixes(&outcome, safety, console);
    Ok(())
}

fn note_unsafe_fixes(outcome: &Outcome, applied: FixSafety, console: Console) {
    let fixes = outcome.report.findings.iter().filter_map(|finding| finding.fix.as_ref());
    let waiting = fixes.filter(|fix| fix.safety > applied).count();
    if waiting > 0 {
        let findings = count(waiting, "more finding");
        console
            .note(&redact(&format!("--unsafe-fixes would fix {findings}; read its --diff first")));
    }
}
