//! Converts between our regions and findings and the protocol's types.

use lsp_types::{
    Diagnostic, DiagnosticSeverity, NumberOrString, Position, Range, TextDocumentContentChangeEvent,
};

use crate::diagnostic::{Finding, Fix, FixKind, FixSafety, Severity};
use crate::report::{RuleInfo, visible};
use crate::source::{self, Region, Source};
use crate::workspace::redact;

/// Converts a region to a range in the editor's `text`. The editor counts a byte order mark as a
/// column, and we do not.
pub fn range(region: Region, text: &[u8]) -> Range {
    let has_mark = text.starts_with("\u{feff}".as_bytes());
    let position = |at: source::Position| {
        Position::new(at.line - 1, at.utf16_column - 1 + u32::from(has_mark && at.line == 1))
    };
    Range::new(position(region.start), position(region.end))
}

pub fn touches(a: Range, b: Range) -> bool {
    a.start <= b.end && b.start <= a.end
}

/// Applies a change to `text`. We request full texts, but some editors send ranges anyway.
pub fn changed(text: String, change: TextDocumentContentChangeEvent) -> String {
    let Some(range) = change.range else { return change.text };
    let source = Source::new(text);
    let offset = |at: Position| {
        let Some(line) = source.line(at.line.saturating_add(1)) else { return source.text().len() };
        let mut units = 0;
        let before = line.of(source.text()).chars().take_while(|c| {
            units += c.len_utf16();
            units <= at.character as usize
        });
        line.start() + before.map(char::len_utf8).sum::<usize>()
    };
    let (start, end) = (offset(range.start), offset(range.end));
    [&source.text()[..start], &change.text, &source.text()[end.max(start)..]].concat()
}

pub fn diagnostic(finding: &Finding, range: Range) -> Diagnostic {
    let lines: Vec<_> = [&finding.message]
        .into_iter()
        .chain(&finding.help)
        .map(|text| visible(text.as_str()))
        .collect();
    notice(&finding.rule, finding.severity, lines.join("\n"), range)
}

pub fn notice(code: &str, severity: Severity, message: String, range: Range) -> Diagnostic {
    let severity = if severity == Severity::Error {
        DiagnosticSeverity::ERROR
    } else {
        DiagnosticSeverity::WARNING
    };
    let code = NumberOrString::String(code.to_owned());
    Diagnostic::new(
        range,
        Some(severity),
        Some(code),
        Some("candlint".to_owned()),
        message,
        None,
        None,
    )
}

pub fn fix_title(fix: &Fix, rule: &str) -> String {
    let action = match fix.kind {
        FixKind::Redaction => {
            "Replace the secret with [redacted] (it must still be rotated)".to_owned()
        }
        FixKind::Spelling => "Correct the value's spelling".to_owned(),
        FixKind::Quotes => "Put the value in quotes".to_owned(),
        FixKind::ByteOrderMark => "Remove the byte order mark".to_owned(),
        FixKind::Rule => format!("Apply the fix of {rule}"),
        FixKind::Append => {
            format!("Add a line to {}", redact(crate::paths::file_name(&fix.file.path)))
        }
    };
    match fix.safety {
        FixSafety::Certain => action,
        FixSafety::Unsafe => format!("Unsafe: {action}"),
    }
}

/// A rule's description as Markdown. It holds only policy text, never text from a checked file.
pub fn explanation(about: &RuleInfo) -> String {
    let heading = format!("**{}** ({}): {}", about.id, about.level, about.summary);
    let paragraphs = about.reason.iter().chain(&about.help).map(ToString::to_string);
    [heading].into_iter().chain(paragraphs).collect::<Vec<_>>().join("\n\n")
}
