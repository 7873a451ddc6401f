//! Writes a report in each format. All that it can be given is already redacted.

mod escape;
mod excerpt;
mod human;
mod json;
mod junit;
mod lines;
mod rule_info;
mod sarif;

use std::io::{self, Write};

pub use self::escape::{json_text, visible, visible_lines};
pub use self::human::{Style, write_diagnostics};
pub use self::lines::short_line;
pub use self::rule_info::{RuleInfo, explanation};
pub use self::sarif::NOT_IN_A_URI;
use crate::detect::Masked;
use crate::diagnostic::{File, Severity};
use crate::linter::Report;
use crate::source::Region;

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
}

impl ReportFormat {
    /// Whether its reader takes paths to start at the repository's root.
    pub fn is_for_a_code_host(self) -> bool {
        matches!(self, Self::Sarif | Self::Github | Self::Gitlab)
    }
}

/// The parts of a file that hold these regions.
pub type Sources<'a> = &'a dyn Fn(&File, &[Region]) -> Vec<Masked>;

pub struct ReportContext<'a> {
    pub sources: Sources<'a>,
    pub about: &'a dyn Fn(&str) -> Option<RuleInfo>,
    pub style: Style,
    pub fail_on: Severity,
}

/// Returns a note if the format made it leave something out.
pub fn write(
    format: ReportFormat,
    report: &Report,
    context: &ReportContext<'_>,
    out: &mut dyn Write,
) -> io::Result<Option<String>> {
    match format {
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
