//! Gives each reviewed record its findings.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostic::{Finding, Location, Report};
use crate::linter::review::Reviewed;
use crate::linter::{Outcome, Progress, Run, show_paths_from};
use crate::vfs::Storage;
use crate::workspace::Error;

/// The most related locations that a record's finding keeps. A group can have thousands.
const MOST_RELATED: usize = 5;

impl Run {
    /// Checks, and leaves the reviewed records in path order with their findings.
    pub fn review(&mut self, progress: &Progress) -> Outcome {
        let mut outcome = self.check(progress);
        let Outcome { reviewed, report, .. } = &mut outcome;
        show_paths_from(&self.cwd, &mut report.findings);
        for Reviewed { row, .. } in reviewed.iter_mut() {
            row.name.hide(&report.secrets);
            row.values.iter_mut().for_each(|(_, value)| report.secrets.hide_in(value));
        }
        attach_findings(reviewed, report);
        outcome
    }

    /// An error for each file that may hide records from the queue.
    pub fn unreviewed(&self, outcome: &Outcome) -> Vec<Error> {
        let errors = outcome.unreviewed.iter().filter_map(|(file, line)| {
            let project = &self.job_of(file)?.linter.project;
            let redactor = project.policy.detectors.redactor(Some(&outcome.report.secrets));
            let path = redactor.path(&project.shown(&file.absolute()));
            let message = format!(
                "{path}:{line} does not parse or repeats a key, so the queue may lack its records"
            );
            Some(Error::new(message).help("`candlint check` shows the cause.".to_owned()))
        });
        errors.collect()
    }
}

fn attach_findings(records: &mut [Reviewed], report: &Report) {
    if report.findings.is_empty() {
        return;
    }
    let mut by_file: HashMap<PathBuf, Vec<&mut Reviewed>> = HashMap::new();
    for record in records {
        by_file.entry(record.row.name.file.absolute()).or_default().push(record);
    }
    for finding in &report.findings {
        let related = finding.related.iter().take(MOST_RELATED).cloned().collect();
        let shared = Arc::new(Finding { related, ..finding.clone() });
        // A change rule also points into the version before, which has other lines.
        let is_current = |location: &&Location| !matches!(location.file.storage, Storage::Bytes(_));
        for location in
            [&finding.location].into_iter().chain(finding.related.iter().filter(is_current))
        {
            let Some(records) = by_file.get_mut(&location.file.absolute()) else { continue };
            let at = location.region.start;
            let started = records.partition_point(|record| record.extent.start <= at);
            // A wrapper can be a record too, and comes before those inside it.
            let holder = [started.checked_sub(1), Some(0)]
                .into_iter()
                .flatten()
                .find(|&nth| (records[nth].extent.start..=records[nth].extent.end).contains(&at));
            if let Some(findings) = holder.map(|nth| &mut records[nth].row.findings)
                && findings.last().is_none_or(|last| !Arc::ptr_eq(last, &shared))
            {
                findings.push(Arc::clone(&shared));
            }
        }
    }
}
