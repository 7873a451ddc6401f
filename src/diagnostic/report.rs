//! The findings of a whole check, with its counts.

use std::collections::{HashMap, HashSet};
use std::ops::AddAssign;
use std::sync::Arc;

use serde::Serialize;

use super::finding::{Finding, Location};
use super::review::TakenDecision;
use super::severity::Severity;
use crate::detect::{Redacted, Secrets};
use crate::source::Position;
use crate::vfs::File;

#[derive(Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub summary: Summary,
    pub suppressed: Vec<Suppressed>,
    /// The decisions that the checked change takes.
    pub decisions: Vec<TakenDecision>,
    /// The files in agents' folders that were not read, by their paths from the working folder.
    pub unread: Vec<Redacted>,
    /// Every secret that the check found, for hiding its copies in any output.
    pub secrets: Arc<Secrets>,
}

/// A finding that the configuration accepts.
#[derive(Debug)]
pub struct Suppressed {
    pub rule: Arc<str>,
    pub file: Arc<File>,
    pub start: Position,
    /// The indices of the configuration and of its `allow` entry. No entry index means the
    /// baseline.
    pub by: (usize, Option<usize>),
}

/// The counts of a check, serialized as `summary` in the JSON report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub files: usize,
    pub records: usize,
    pub skipped: usize,
    pub errors: usize,
    pub warnings: usize,
    pub suppressed: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub unread: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.records += other.records;
        self.skipped += other.skipped;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.suppressed += other.suppressed;
        self.unread += other.unread;
    }
}

impl Report {
    /// Sorts by location, so that the report is the same for any number of threads.
    pub fn sort(&mut self) {
        fn order(finding: &Finding) -> impl Ord {
            let Location { file, region, .. } = &finding.location;
            (&file.path, file.commit.is_some(), region.start, &finding.rule)
        }
        self.findings.sort_by(|a, b| order(a).cmp(&order(b)));
    }

    /// Keeps the findings that have a location in one of these files, or that the change causes.
    pub fn keep_touching(&mut self, paths: &HashSet<Box<str>>) {
        self.findings.retain(|finding| {
            finding.is_caused_by_change
                || finding.locations().any(|at| paths.contains(&at.file.path))
        });
    }

    /// Adds to the files in agents' folders that were not read. Each counts once.
    pub fn add_unread(&mut self, paths: Vec<Redacted>) {
        self.unread.extend(paths);
        self.unread.sort_unstable();
        self.unread.dedup();
        self.summary.unread = self.unread.len();
    }

    /// Keeps only the first finding in each file for rules with `once`.
    pub fn keep_first_of_once(&mut self) {
        let mut seen = HashSet::new();
        self.findings.retain(|finding| {
            !finding.is_once
                || seen.insert((Arc::clone(&finding.rule), Arc::clone(&finding.location.file)))
        });
    }

    /// Recomputes each fingerprint whose subject contains a secret found in another file.
    pub fn hide_in_fingerprints(&mut self, secrets: &[Arc<Secrets>]) {
        if self.findings.is_empty() {
            return;
        }
        let secrets = Secrets::union(secrets);
        for Finding { rule, fingerprint, shown_subject, .. } in &mut self.findings {
            let Some(mut subject) = shown_subject.take() else { continue };
            let mut has_changed = false;
            for text in [&mut subject.record, &mut subject.pointer, &mut subject.content] {
                if let Some(hidden) = secrets.taken_out_of(text) {
                    (*text, has_changed) = (hidden, true);
                }
            }
            if has_changed {
                *fingerprint = subject.fingerprint(rule);
            }
        }
    }

    /// Takes each of these secrets out of every finding, whichever file it came from.
    pub fn hide(&mut self, secrets: &[Arc<Secrets>]) {
        self.secrets = Arc::new(Secrets::union(secrets));
        self.unread.iter_mut().for_each(|path| self.secrets.hide_in(path));
        for TakenDecision { name, by, effect, .. } in &mut self.decisions {
            name.hide(&self.secrets);
            by.iter_mut().chain(effect).for_each(|text| self.secrets.hide_in(text));
        }
        for finding in &mut self.findings {
            self.secrets.hide_in(&mut finding.message);
            let written = finding.fix.iter_mut().flat_map(|fix| &mut fix.writes);
            finding.help.iter_mut().chain(written).for_each(|text| self.secrets.hide_in(text));
            for location in finding.locations_mut() {
                self.secrets.hide_in(&mut location.path);
                self.secrets.hide_in(&mut location.pointer);
            }
        }
    }

    /// Brings the summary's numbers of errors and warnings up to date.
    pub fn count_findings(&mut self) {
        self.summary.errors =
            self.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        self.summary.warnings = self.findings.len() - self.summary.errors;
    }

    pub fn fails_at(&self, threshold: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity >= threshold)
    }
}

/// Makes each fingerprint unique by numbering repeats. The first finding keeps its fingerprint.
/// Findings with a new value are numbered last, so that they never take an older finding's.
pub fn number_repeats(findings: &mut [Finding]) {
    let mut counts = [(); 2].map(|()| HashMap::with_capacity(findings.len()));
    for has_new_value in [false, true] {
        for finding in findings.iter_mut().filter(|it| it.has_new_value == has_new_value) {
            let own = [&mut finding.fingerprint, &mut finding.exact];
            for (which, fingerprint) in own.into_iter().enumerate() {
                let nth: &mut usize = counts[which].entry(*fingerprint).or_default();
                if *nth > 0 {
                    *fingerprint = fingerprint.repeat(*nth);
                    if let Some(former) = &mut finding.former {
                        former[which] = former[which].repeat(*nth);
                    }
                }
                *nth += 1;
            }
        }
    }
}
