//! `candlint check --write-baseline`.

use std::io;
use std::path::Path;

use super::{Console, Status};
use crate::config::{Baseline, Known};
use crate::engine::{Finding, Report};
use crate::policy::CoreRule;
use crate::report::json_text;
use crate::run::{self, Failure, Job, Run};
use crate::words::count;
use crate::{fix, paths};

pub fn write(run: &Run, report: &Report, console: Console) -> Result<Status, Failure> {
    for job in &run.jobs {
        let project = &job.project;
        let configured = project.config.spec.baseline.as_deref();
        let path =
            paths::normalize(&project.root.join(configured.unwrap_or(Baseline::DEFAULT_NAME)));
        let own = |finding: &&Finding| {
            run.job_of(&finding.location.file).is_some_and(|owner| std::ptr::eq(owner, job))
                && *finding.rule != *CoreRule::UnusedAllow.text().id
        };
        let mut known: Vec<_> = report.findings.iter().filter(own).map(entry).collect();
        known.extend(
            not_rechecked(job, &path)
                .map_err(|error| Failure::of_io("read", &path, &project.cwd, &error))?,
        );
        let baseline = Baseline::of(known);
        let text = json_text(&format!("{:#}\n", serde_json::json!(baseline)));
        let written = path
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| fix::write_atomically(&path, text.as_bytes(), || Ok(())));
        written.map_err(|error| Failure::of_io("write", &path, &project.cwd, &error))?;
        console.note(&run::redact(&format!(
            "{} now holds {}",
            project.shown(&path),
            count(baseline.findings.len(), "finding")
        )));
        if configured.is_none() {
            console.note(&run::redact(&format!(
                "add `baseline: {}` to candlint.yaml to apply it",
                Baseline::DEFAULT_NAME
            )));
        }
    }
    Ok(Status::Passed)
}

fn entry(finding: &Finding) -> Known {
    Known {
        path: finding.location.path.to_string(),
        rule: finding.rule.to_string(),
        fingerprint: finding.fingerprint.to_string(),
    }
}

/// The old entries for paths and rules that this run left out. They may well still be needed.
fn not_rechecked(job: &Job, path: &Path) -> io::Result<Vec<Known>> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        other => other?,
    };
    if bytes.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    let old: Baseline = serde_json::from_slice(&bytes).map_err(|_| {
        io::Error::other("it is no baseline that this candlint reads, so it was left as it is")
    })?;
    Ok(old.findings.into_iter().filter(|known| !job.would_find(&known.rule, &known.path)).collect())
}
