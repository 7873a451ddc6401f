//! The formats that give one line for each finding.

use std::io::{self, Write};

use super::escape::visible;
use crate::diagnostic::{Finding, Location, Report, Severity};
use crate::source::Region;
use crate::words::count;

pub fn short(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    report.findings.iter().try_for_each(|finding| writeln!(out, "{}", short_line(finding)))
}

/// Writes the findings that a policy change adds and removes, and a line that counts them.
pub fn impact_lines(added: &[Finding], removed: &[Finding], out: &mut dyn Write) -> io::Result<()> {
    for (sign, findings) in [('+', added), ('-', removed)] {
        findings.iter().try_for_each(|finding| writeln!(out, "{sign} {}", short_line(finding)))?;
    }
    let [added, removed] = [added, removed].map(|findings| {
        let errors = findings.iter().filter(|it| it.severity == Severity::Error).count();
        format!("{} and {}", count(errors, "error"), count(findings.len() - errors, "warning"))
    });
    writeln!(out, "This policy adds {added}, and removes {removed}.")
}

/// A finding as `path:line:column: severity[rule]: message`.
pub fn short_line(finding: &Finding) -> String {
    format!(
        "{}: {}[{}]: {}",
        location_text(&finding.location),
        finding.severity,
        finding.rule,
        visible(finding.message.as_str())
    )
}

/// `path:line:column`.
pub fn location_text(location: &Location) -> String {
    let (path, start) = (visible(location.path.as_str()), location.region.start);
    // A CI runner would take a line that starts with `::` for a command.
    let prefix = if path.trim_start().starts_with(':') { "./" } else { "" };
    format!("{prefix}{path}:{}:{}", start.line, start.column)
}

pub fn github(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let data = |text: &str| visible(text).replace('%', "%25");
    let property = |text: &str| {
        let one_line = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        visible(&one_line).replace(':', "%3A").replace(',', "%2C")
    };
    for Finding { rule, severity, message, help, location, .. } in &report.findings {
        let Region { start, end } = location.region;
        write!(
            out,
            "::{severity} file={},line={},endLine={}",
            property(location.path.as_str()),
            start.line,
            end.line
        )?;
        // GitHub takes columns only within one line.
        if start.line == end.line {
            write!(out, ",col={},endColumn={}", start.column, end.column)?;
        }
        let lines = [message].into_iter().chain(help).flat_map(|text| text.as_str().split('\n'));
        let text: Vec<_> =
            lines.map(|line| line.split('\r').map(data).collect::<Vec<_>>().join("%0D")).collect();
        // Repeat the location in the message, since the job's log shows only the message.
        let place = data(&location_text(location));
        writeln!(out, ",title={}::{place}: {}", property(rule), text.join("%0A"))?;
    }
    Ok(())
}
