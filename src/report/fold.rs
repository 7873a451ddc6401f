//! Folds many findings of one cause into a few and a count. A cause is a rule at one severity.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use indexmap::IndexMap;

use super::context::ReportContext;
use super::escape::escape_command;
use super::lines::short_line;
use super::rule_info::Selection;
use crate::diagnostic::{Finding, Severity};
use crate::words::count;

/// The most findings that a cause can have without being folded.
const MAX_UNFOLDED: usize = 10;
/// How many findings of a folded cause are shown in full.
const SHOWN: usize = 3;
/// The most folded errors of one cause that get a line each.
const MAX_LISTED: usize = 100;

/// The findings of one cause that are not shown in full.
pub struct Fold<'a> {
    rule: &'a str,
    severity: Severity,
    findings: Vec<&'a Finding>,
    selection: Selection,
}

/// Splits `findings` into those to show in full, in their order, and the folds, with errors last.
pub fn fold<'a>(
    findings: &'a [Finding],
    context: &ReportContext<'_>,
) -> (Vec<&'a Finding>, Vec<Fold<'a>>) {
    let cause = |finding: &'a Finding| (&*finding.rule, finding.severity);
    let mut totals = IndexMap::<_, usize>::new();
    for finding in findings {
        *totals.entry(cause(finding)).or_default() += 1;
    }
    let mut folds = IndexMap::new();
    for ((rule, severity), _) in totals.into_iter().filter(|&(_, total)| total > MAX_UNFOLDED) {
        let selection = (context.about)(rule).map(|about| about.selection).unwrap_or_default();
        if selection != Selection::Named {
            folds
                .insert((rule, severity), Fold { rule, severity, findings: Vec::new(), selection });
        }
    }
    let (mut shown, mut seen) = (Vec::new(), HashMap::<_, usize>::new());
    for finding in findings {
        let seen = seen.entry(cause(finding)).or_default();
        *seen += 1;
        match folds.get_mut(&cause(finding)) {
            Some(fold) if *seen > SHOWN => fold.findings.push(finding),
            _ => shown.push(finding),
        }
    }
    let mut folds: Vec<_> = folds.into_values().collect();
    folds.sort_by_key(|fold| fold.severity == Severity::Error);
    (shown, folds)
}

impl Fold<'_> {
    /// Writes the count, and then a line for each error.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { rule, severity, findings, selection } = self;
        let paths: HashSet<_> =
            findings.iter().map(|finding| finding.location.path.as_str()).collect();
        let select = match selection {
            Selection::Possible => format!(" --select {rule}"),
            Selection::Named | Selection::Unreliable => String::new(),
        };
        writeln!(
            out,
            "{} of {rule}, in {}. To see them all, add `--format short{select}`.",
            count(findings.len(), &format!("more {severity}")),
            count(paths.len(), "file")
        )?;
        if *severity == Severity::Error {
            for finding in findings.iter().take(MAX_LISTED) {
                writeln!(out, "  {}", escape_command(&short_line(finding)))?;
            }
            if findings.len() > MAX_LISTED {
                writeln!(out, "  ({} not listed)", count(findings.len() - MAX_LISTED, "error"))?;
            }
        }
        writeln!(out)
    }
}
