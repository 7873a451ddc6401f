//! The report formats, and the writer for each.

use std::io::{self, Write};

use super::context::ReportContext;
use super::{human, json, junit, lines, markdown, sarif, statistics};
use crate::diagnostic::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    /// Diagnostics with the source that they are about
    #[default]
    Human,
    /// One line for each finding
    Short,
    /// One JSON object, for programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitHub Actions annotations
    Github,
    /// A GitLab Code Quality report
    Gitlab,
    /// JUnit XML
    Junit,
    /// For a pull request or a job summary
    Markdown,
}

impl ReportFormat {
    pub fn has_statistics(self) -> bool {
        matches!(self, Self::Human | Self::Short | Self::Json | Self::Markdown)
    }

    /// Whether a code host reads this format, and so expects paths from the repository's root.
    pub fn is_for_a_code_host(self) -> bool {
        matches!(self, Self::Sarif | Self::Github | Self::Gitlab)
    }
}

/// Writes `report`. Returns a note if the format's limits left something out.
pub fn write(
    format: ReportFormat,
    report: &Report,
    context: &ReportContext<'_>,
    out: &mut dyn Write,
) -> io::Result<Option<String>> {
    match format {
        ReportFormat::Markdown => markdown::write(report, context, out)?,
        ReportFormat::Json if context.statistics.is_some() => statistics::json(report, out)?,
        _ if let Some((width, projects)) = context.statistics => {
            statistics::tables(report, projects, width, out)?;
            writeln!(out, "{}", human::summary_line(report.summary))?;
        }
        ReportFormat::Human => human::write(report, context, out)?,
        ReportFormat::Short => lines::short(report, out)?,
        ReportFormat::Github => lines::github(report, out)?,
        ReportFormat::Json => json::plain(report, out)?,
        ReportFormat::Gitlab => json::gitlab(report, out)?,
        ReportFormat::Junit => junit::write(report, context.fail_on, out)?,
        ReportFormat::Sarif => return sarif::write(report, context, out),
    }
    Ok(None)
}
