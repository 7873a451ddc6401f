//! Our own JSON, whose fields are a public contract, and GitLab's.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::escape::json_text;
use crate::detect::Redacted;
use crate::diagnostic::{Finding, Location, Report, Severity};
use crate::source::Region;

#[derive(Serialize)]
pub(super) struct JsonFinding<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a Redacted,
    help: Option<&'a Redacted>,
    #[serde(flatten)]
    location: JsonLocation<'a>,
    fingerprint: String,
    related: Vec<Related<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonLocation<'a> {
    path: &'a Redacted,
    pointer: &'a Redacted,
    #[serde(flatten)]
    region: Region,
}

#[derive(Serialize)]
struct Related<'a> {
    #[serde(flatten)]
    location: JsonLocation<'a>,
    label: &'a str,
}

impl<'a> From<&'a Location> for JsonLocation<'a> {
    fn from(Location { path, pointer, region, .. }: &'a Location) -> Self {
        Self { path, pointer, region: *region }
    }
}

impl<'a> From<&'a Finding> for JsonFinding<'a> {
    fn from(finding: &'a Finding) -> Self {
        let related = |location: &'a Location| Related {
            location: location.into(),
            label: location.label.as_ref().map_or("", Redacted::as_str),
        };
        Self {
            rule: &finding.rule,
            severity: finding.severity,
            message: &finding.message,
            help: finding.help.as_ref(),
            location: (&finding.location).into(),
            fingerprint: finding.fingerprint.to_string(),
            related: finding.related.iter().map(related).collect(),
            commit: finding.location.file.commit.as_deref(),
        }
    }
}

/// Writes the report in our own JSON format.
pub fn plain(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"{{"version":1,"findings":"#)?;
    write_list(report.findings.iter().map(JsonFinding::from), out)?;
    if !report.unread.is_empty() {
        write!(out, r#","unread":"#)?;
        write_list(report.unread.iter(), out)?;
    }
    writeln!(out, r#","summary":{}}}"#, json!(report.summary))
}

pub fn impact_json(added: &[Finding], removed: &[Finding], out: &mut dyn Write) -> io::Result<()> {
    for (start, findings) in [(r#"{"added":"#, added), (r#","removed":"#, removed)] {
        write!(out, "{start}")?;
        write_list(findings.iter().map(JsonFinding::from), out)?;
    }
    writeln!(out, "}}")
}

pub fn gitlab(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let issue = |finding: &Finding| {
        let Location { path, region, .. } = &finding.location;
        json!({
            "description": finding.message,
            "check_name": finding.rule,
            "fingerprint": finding.fingerprint.to_string(),
            "severity": if finding.severity == Severity::Error { "major" } else { "minor" },
            "location": {"path": path, "lines": {"begin": region.start.line}},
        })
    };
    write_list(report.findings.iter().map(issue), out)?;
    writeln!(out)
}

/// Writes a JSON array with one element a line, so that it streams and `grep` works on it.
pub fn write_list(
    elements: impl Iterator<Item = impl Serialize>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut is_empty = true;
    for element in elements {
        write!(
            out,
            "{}\n{}",
            if is_empty { '[' } else { ',' },
            json_text(&serde_json::to_string(&element)?)
        )?;
        is_empty = false;
    }
    write!(out, "{}", if is_empty { "[]" } else { "\n]" })
}
