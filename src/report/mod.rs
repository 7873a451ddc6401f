//! Writes a report in each format. All that it can be given is already redacted.

mod about;
mod escape;
mod excerpt;
mod human;
mod json;
mod junit;
mod lines;
mod sarif;

use std::io::{self, Write};

pub use self::about::{About, explanation};
pub use self::escape::{json_text, visible, visible_lines};
pub use self::human::{Style, write_diagnostics};
pub use self::lines::short_line;
pub use self::sarif::NOT_IN_A_URI;
use crate::detect::Masked;
use crate::engine::Report;
use crate::finding::{File, Severity};
use crate::source::Region;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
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

impl Format {
    /// Whether its reader takes paths to start at the repository's root.
    pub fn is_for_a_code_host(self) -> bool {
        matches!(self, Self::Sarif | Self::Github | Self::Gitlab)
    }
}

/// The parts of a file that hold these regions.
pub type Sources<'a> = &'a dyn Fn(&File, &[Region]) -> Vec<Masked>;

pub struct Context<'a> {
    pub sources: Sources<'a>,
    pub about: &'a dyn Fn(&str) -> Option<About>,
    pub style: Style,
    pub fail_on: Severity,
}

/// Returns a note if the format made it leave something out.
pub fn write(
    format: Format,
    report: &Report,
    context: &Context<'_>,
    out: &mut dyn Write,
) -> io::Result<Option<String>> {
    match format {
        Format::Human => human::write(report, context, out)?,
        Format::Short => lines::short(report, out)?,
        Format::Github => lines::github(report, out)?,
        Format::Json => json::plain(report, out)?,
        Format::Gitlab => json::gitlab(report, out)?,
        Format::Junit => junit::write(report, context.fail_on, out)?,
        Format::Sarif => return sarif::write(report, context, out),
    }
    Ok(None)
}
