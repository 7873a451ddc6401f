//! `candlint check --fix` and `--diff`.

use std::path::Path;

use super::console::Console;
use super::{progress, signals};
use crate::diagnostic::FixKind;
use crate::linter::{FixedFiles, Outcome, Run};
use crate::report::{visible, visible_lines};
use crate::words::count;
use crate::workspace::{Error, redact};

const ROTATE: &str = "you must still rotate each redacted secret: git or a reader may have it";

/// Writes the fixes, and returns what is left.
pub fn write(run: &mut Run, outcome: Outcome, console: Console) -> Result<Outcome, Error> {
    let FixedFiles { files, outcome } = progress::shown_during(|progress| {
        let mut fixed = run.fix(outcome, progress)?;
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
    Ok(outcome)
}

/// Prints the fixes as a diff.
pub fn show(
    run: &mut Run,
    outcome: Outcome,
    output: Option<&Path>,
    console: Console,
) -> Result<(), Error> {
    let FixedFiles { files, outcome } =
        progress::shown_during(|progress| run.fix(outcome, progress))?;
    console.print_to(output, &run.cwd, |out| {
        for (fixed, job) in files.values().filter_map(|it| Some((it, run.job_of(&it.file)?))) {
            let project = &job.linter.project;
            let name = visible(&project.shown(&fixed.file.absolute()));
            out.write_all(
                visible_lines(&fixed.diff(project, &name, &outcome.report.secrets)).as_bytes(),
            )?;
        }
        Ok(())
    })?;
    let fixes = count(files.values().map(|file| file.kinds.len()).sum(), "finding");
    let left = outcome.report.findings.len();
    console.note(&redact(&format!("--fix would fix {fixes}, and leave {left}")));
    Ok(())
}
