//! Merges the outcomes of a run's jobs. Two projects may check the same file, but the file and each
//! of its findings are counted once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::job::{Job, Role};
use super::pipeline::Outcome;
use super::suppress::is_locked;
use crate::diagnostic::{Finding, RecordName, Report};

/// Merges `outcomes`, which must have one entry for each of `jobs`.
pub fn merge(jobs: &[Job], mut outcomes: Vec<Outcome>) -> Outcome {
    if outcomes.len() == 1 {
        return outcomes.swap_remove(0);
    }
    let (mut all, mut secrets) = (Outcome::default(), Vec::new());
    let (mut reported, mut accepted) = (HashMap::new(), HashSet::new());
    for (job, mut outcome) in jobs.iter().zip(outcomes) {
        let Report { findings, suppressed, summary, decisions, .. } = &mut outcome.report;
        let (project, mut own) = (&job.linter.project, Vec::new());
        for finding in findings.drain(..) {
            let (file, region) = (&finding.location.file, finding.location.region);
            let place = (file.absolute(), Arc::clone(&finding.rule), region.start);
            // A finding that the enclosing project accepts stays accepted.
            if job.role == Role::Nested
                && accepted.contains(&place)
                && !is_locked(project, &finding, project.chain.extended.len())
            {
                continue;
            }
            let key = (place, file.commit.clone(), finding.message.clone());
            match reported.get(&key).and_then(|&nth: &usize| all.report.findings.get_mut(nth)) {
                Some(Finding { severity, .. }) => *severity = finding.severity.max(*severity),
                None => own.push((key, finding)),
            }
        }
        for (key, finding) in own {
            reported.insert(key, all.report.findings.len());
            all.report.findings.push(finding);
        }
        let places =
            suppressed.iter().map(|it| (it.file.absolute(), Arc::clone(&it.rule), it.start));
        let places: Vec<_> = places.collect();
        let repeats = places.iter().filter(|place| accepted.contains(*place)).count();
        all.report.summary.suppressed += summary.suppressed.saturating_sub(repeats);
        if job.role != Role::Locking {
            accepted.extend(places);
            all.notes.append(&mut outcome.notes);
            all.unused_kinds.append(&mut outcome.unused_kinds);
            all.reviewed.append(&mut outcome.reviewed);
            all.unreviewed.append(&mut outcome.unreviewed);
            all.report.decisions.append(decisions);
        }
        all.report.suppressed.append(suppressed);
        all.report.add_unread(std::mem::take(&mut outcome.report.unread));
        all.files.append(&mut outcome.files);
        all.ignored.append(&mut outcome.ignored);
        all.errors.append(&mut outcome.errors);
        secrets.push(outcome.report.secrets);
    }
    if jobs.iter().any(|job| job.role != Role::Named) {
        let order = |it: &Finding| (it.location.file.absolute(), it.location.region.start);
        all.report.findings.sort_by_cached_key(order);
    }
    let place = |name: &RecordName| (name.file.absolute(), name.start);
    keep_last(&mut all.reviewed, |record| place(&record.row.name));
    keep_last(&mut all.unreviewed, |(file, _)| file.absolute());
    keep_last(&mut all.report.decisions, |decision| (place(&decision.name), decision.verb));
    let mut seen = HashSet::new();
    all.errors.retain(|error| seen.insert(error.message.clone()));
    count_files(&mut all);
    all.report.count_findings();
    all.hide(&secrets);
    all
}

/// Sorts by a key, and keeps the last of each. That is the one of the innermost project.
fn keep_last<T, K: Ord>(all: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let by_key: BTreeMap<_, _> = all.drain(..).map(|one| (key(&one), one)).collect();
    all.extend(by_key.into_values());
}

fn count_files(Outcome { files, report, .. }: &mut Outcome) {
    let mut records_by_file: HashMap<_, Option<usize>> = HashMap::new();
    for read in files {
        let records = records_by_file.entry(read.file.on_disk()).or_default();
        *records = read.records.max(*records);
    }
    report.summary.files = records_by_file.values().flatten().count();
    report.summary.records = records_by_file.values().flatten().sum();
    report.summary.skipped = records_by_file.len() - report.summary.files;
}
