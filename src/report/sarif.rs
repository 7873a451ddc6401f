//! SARIF 2.1.0, within the limits of GitHub code scanning.

use std::cmp::Reverse;
use std::io::{self, Write};

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::context::ReportContext;
use super::escape::json_text;
use super::json::write_list;
use crate::detect::Redacted;
use crate::diagnostic::{Finding, Location, Report};
use crate::words::count;

const MAX_RESULTS: usize = 25_000;
const MAX_LOCATIONS: usize = 1_000;
/// The characters to percent-encode in a path.
pub const NOT_IN_A_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn write(
    report: &Report,
    context: &ReportContext<'_>,
    out: &mut dyn Write,
) -> io::Result<Option<String>> {
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let left_out = findings.split_off(findings.len().min(MAX_RESULTS)).len();
    let note = (left_out > 0).then(|| {
        format!(
            "the SARIF report leaves out {}, since code scanning takes no more than 25,000",
            count(left_out, "finding")
        )
    });
    let ids: IndexSet<&str> = findings.iter().map(|finding| &*finding.rule).collect();
    let rules: Vec<_> = ids.iter().map(|id| rule(id, context)).collect();
    let driver = json!({"name": "candlint", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let tool = json!({"driver": driver});
    let warnings = note.iter().map(|note| json!({"level": "warning", "message": {"text": note}}));
    let errors = context.errors.iter().map(|it| json!({"level": "error", "message": message(it)}));
    let invocation = json!({
        "executionSuccessful": context.errors.is_empty(),
        "toolExecutionNotifications": errors.chain(warnings).collect::<Json>(),
    });
    let invocation = json_text(&invocation.to_string());

    write!(
        out,
        r#"{{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{{"#
    )?;
    write!(out, r#""tool":{},"invocations":[{invocation}],"#, json_text(&tool.to_string()))?;
    write!(out, r#""columnKind":"unicodeCodePoints","results":"#)?;
    write_list(
        findings.iter().map(|finding| result(finding, ids.get_index_of(&*finding.rule))),
        out,
    )?;
    writeln!(out, "}}]}}")?;
    Ok(note)
}

fn rule(id: &str, context: &ReportContext<'_>) -> Json {
    let Some(about) = (context.about)(id) else { return json!({"id": id}) };
    let reason = about.reason.as_ref().unwrap_or(&about.summary);
    let level = about.level.severity().map_or(json!("none"), |severity| json!(severity));
    json!({
        "id": id,
        "shortDescription": message(&about.summary),
        "fullDescription": message(reason),
        "help": message(about.help.as_ref().unwrap_or(reason)),
        "defaultConfiguration": {"level": level},
    })
}

fn result(finding: &Finding, rule_index: Option<usize>) -> Json {
    let related = |(id, related): (usize, &Location)| {
        let label = related.label.as_ref().unwrap_or(&finding.message);
        json!({"id": id, "physicalLocation": physical(related), "message": message(label)})
    };
    let related = finding.related.iter().take(MAX_LOCATIONS - 1).enumerate().map(related);
    json!({
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": message(&finding.message),
        "locations": [{"physicalLocation": physical(&finding.location)}],
        "relatedLocations": related.collect::<Json>(),
        "partialFingerprints": {"candlint/v1": finding.fingerprint.to_string()},
    })
}

/// A SARIF message. Brackets are escaped so that a candidate cannot inject a `[text](target)` link,
/// and braces are doubled, since `{0}` would be a placeholder.
fn message(text: &Redacted) -> Json {
    let mut text = text.to_string();
    if text.contains("](") {
        text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn physical(Location { path, region, .. }: &Location) -> Json {
    let scheme = if path.as_str().starts_with('/') { "file://" } else { "" };
    let path = utf8_percent_encode(path.as_str(), NOT_IN_A_URI);
    json!({
        "artifactLocation": {"uri": format!("{scheme}{path}")},
        "region": {
            "startLine": region.start.line,
            "startColumn": region.start.column,
            "endLine": region.end.line,
            "endColumn": region.end.column,
        },
    })
}
