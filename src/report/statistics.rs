//! Counts of findings, by rule and by project, the largest first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::json::write_list;
use super::table::write_table;
use crate::detect::Redacted;
use crate::diagnostic::{Finding, Report, Severity};

const LONGEST_BAR: usize = 16;

/// The counts for one rule, serialized by `--statistics --format json`.
#[derive(Serialize)]
pub struct RuleCount<'a> {
    pub rule: &'a str,
    pub severity: Severity,
    pub count: usize,
    pub files: usize,
}

pub fn by_rule(findings: &[Finding]) -> Vec<RuleCount<'_>> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Finding { rule, severity, location, .. } in findings {
        files
            .entry((&**rule, *severity))
            .or_default()
            .push((&location.file.root, &location.file.path));
    }
    let count = |((rule, severity), files): (_, Vec<_>)| RuleCount {
        rule,
        severity,
        count: files.len(),
        files: files.iter().collect::<HashSet<_>>().len(),
    };
    let mut counts: Vec<_> = files.into_iter().map(count).collect();
    counts.sort_by_key(|it| Reverse((it.count, it.severity)));
    counts
}

pub fn json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_list(by_rule(&report.findings).into_iter(), out)?;
    writeln!(out)
}

/// Writes the tables of counts by rule and by project. `projects` has each root with its name.
pub fn tables(
    report: &Report,
    projects: &[(&Path, Redacted)],
    width: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let rules = by_rule(&report.findings)
        .into_iter()
        .map(|it| (it.count, [it.rule.to_owned(), it.severity.to_string(), it.files.to_string()]));
    with_bars(["rule", "level", "files"], rules.collect(), width, out)?;
    let of_project = |(root, name): &(&Path, Redacted)| {
        let own = || report.findings.iter().filter(|it| *it.location.file.root == **root);
        let (all, errors) =
            (own().count(), own().filter(|it| it.severity == Severity::Error).count());
        (all, [name.to_string(), errors.to_string(), (all - errors).to_string()])
    };
    let mut rows: Vec<_> =
        if projects.len() > 1 { projects.iter().map(of_project).collect() } else { Vec::new() };
    rows.sort_by_key(|(count, _)| Reverse(*count));
    with_bars(["project", "errors", "warnings"], rows, width, out)
}

fn with_bars(
    titles: [&str; 3],
    rows: Vec<(usize, [String; 3])>,
    width: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some(most) = rows.first().map(|(count, _)| *count.max(&1)) else { return Ok(()) };
    let (longest, digits) = (LONGEST_BAR.min(width / 5), most.to_string().len().max("count".len()));
    let row = |(count, cells): (usize, [String; 3])| {
        let bar = "█".repeat((count * longest).div_ceil(most));
        cells.into_iter().chain([format!("{count:digits$}"), bar]).collect()
    };
    let titles = titles.into_iter().chain(["count", ""]).map(str::to_owned).collect();
    write_table(
        &[titles].into_iter().chain(rows.into_iter().map(row)).collect::<Vec<_>>(),
        1,
        width,
        out,
    )?;
    writeln!(out)
}
