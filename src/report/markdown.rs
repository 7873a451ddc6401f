//! A report for a pull request or a job summary. Text from checked files goes in code spans, where
//! no link, tag or mention takes effect.

use std::io::{self, Write};

use super::context::ReportContext;
use super::escape::visible;
use super::human::summary_line;
use super::lines::location_text;
use super::review::in_order;
use super::statistics::{RuleCount, by_rule};
use crate::diagnostic::{Report, TakenDecision};
use crate::words::count;

/// The maximum length of the lists of decisions and findings together. A GitHub comment holds
/// 65,536 characters.
const LONGEST_LIST: usize = 50_000;
/// The part of that which decisions may take.
const LONGEST_DECISIONS: usize = 35_000;

pub fn write(report: &Report, context: &ReportContext<'_>, out: &mut dyn Write) -> io::Result<()> {
    let verdict = match (context.errors, report.fails_at(context.fail_on)) {
        ([_, ..], _) => "could not check everything",
        ([], true) => "failed",
        ([], false) => "passed",
    };
    writeln!(out, "## candlint {verdict}\n\n{}", summary_line(report.summary))?;
    context.errors.iter().try_for_each(|error| writeln!(out, "\n{}", code(error.as_str())))?;
    let mut length = write_decisions(&report.decisions, out)?;
    let rules = by_rule(&report.findings);
    if !rules.is_empty() {
        if !report.decisions.is_empty() {
            writeln!(out, "\n### Findings")?;
        }
        writeln!(out, "\n| rule | level | findings | files |\n| --- | --- | --: | --: |")?;
    }
    for RuleCount { rule, severity, count, files } in &rules {
        writeln!(out, "| {} | {severity} | {count} | {files} |", code(rule))?;
    }
    if context.statistics.is_some() {
        return Ok(());
    }
    let mut by_severity = rules;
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

/// Returns the length of the list.
fn write_decisions(decisions: &[TakenDecision], out: &mut dyn Write) -> io::Result<usize> {
    if !decisions.is_empty() {
        writeln!(out, "\n### Decisions\n")?;
    }
    let mut length = 0;
    for (nth, decision) in in_order(decisions).into_iter().enumerate() {
        if length > LONGEST_DECISIONS {
            writeln!(out, "- {} not shown", count(decisions.len() - nth, "decision"))?;
            break;
        }
        let TakenDecision { verb, name, by, signature, effect } = decision;
        let line = format!(
            "- {} in {}: {} by {}, **{}**{}",
            code(name.key.as_str()),
            code(&name.place()),
            verb.participle(),
            by.as_ref().map_or("nobody".to_owned(), |by| code(by.as_str())),
            signature.words(),
            effect
                .as_ref()
                .map(|effect| format!(": {}", code(effect.as_str())))
                .unwrap_or_default(),
        );
        length += line.len();
        writeln!(out, "{line}")?;
    }
    Ok(length)
}

fn code(text: &str) -> String {
    let text = visible(text).replace('`', "'");
    format!("`{}`", if text.is_empty() { " " } else { &text })
}
