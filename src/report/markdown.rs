//! A report for a pull request or a job summary. Text from checked files goes in code spans, where
//! no link, tag or mention takes effect.

use std::io::{self, Write};

use super::context::ReportContext;
use super::escape::visible;
use super::human::summary_line;
use super::lines::location_text;
use super::statistics::{RuleCount, by_rule};
use crate::diagnostic::Report;
use crate::words::count;

/// The maximum length of the list of findings. A GitHub comment holds 65,536 characters.
const LONGEST_LIST: usize = 50_000;

pub fn write(report: &Report, context: &ReportContext<'_>, out: &mut dyn Write) -> io::Result<()> {
    let verdict = match (context.errors, report.fails_at(context.fail_on)) {
        ([_, ..], _) => "could not check everything",
        ([], true) => "failed",
        ([], false) => "passed",
    };
    writeln!(out, "## candlint {verdict}\n\n{}", summary_line(report.summary))?;
    context.errors.iter().try_for_each(|error| writeln!(out, "\n{}", code(error.as_str())))?;
    let rules = by_rule(&report.findings);
    if !rules.is_empty() {
        writeln!(out, "\n| rule | level | findings | files |\n| --- | --- | --: | --: |")?;
    }
    for RuleCount { rule, severity, count, files } in &rules {
        writeln!(out, "| {} | {severity} | {count} | {files} |", code(rule))?;
    }
    if context.statistics.is_some() {
        return Ok(());
    }
    let (mut length, mut by_severity) = (0, rules);
    by_severity.sort_by_key(|it| std::cmp::Reverse(it.severity));
    for RuleCount { rule, severity, count: all, .. } in by_severity {
        let own =
            || report.findings.iter().filter(|it| *it.rule == *rule && it.severity == severity);
        writeln!(out, "\n### {severity}: {}\n", code(rule))?;
        own()
            .take(1)
            .flat_map(|it| &it.help)
            .try_for_each(|help| writeln!(out, "{}\n", code(help.as_str())))?;
        for (nth, finding) in own().enumerate() {
            if length > LONGEST_LIST {
                writeln!(out, "- {} not shown", count(all - nth, "finding"))?;
                break;
            }
            let line = format!(
                "- {} {}",
                code(&location_text(&finding.location)),
                code(finding.message.as_str())
            );
            length += line.len();
            writeln!(out, "{line}")?;
        }
    }
    Ok(())
}

fn code(text: &str) -> String {
    let text = visible(text).replace('`', "'");
    format!("`{}`", if text.is_empty() { " " } else { &text })
}
