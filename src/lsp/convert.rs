//! Converts between our regions and findings and the protocol's types.

use lsp_types::{
    Diagnostic, DiagnosticSeverity, NumberOrString, Position, Range, TextDocumentContentChangeEvent,
};

use crate::diagnostic::{Finding, Severity};
use crate::report::visible;
use crate::source::{self, Region, Source};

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

/// The byte of the editor's text that a position stands at, or else the nearest one before it.
pub fn offset(source: &Source, at: Position) -> usize {
    let Some(line) = source.line(at.line.saturating_add(1)) else { return source.text().len() };
    let mut units = 0;
    let before = line.of(source.text()).chars().take_while(|c| {
        units += c.len_utf16();
        units <= at.character as usize
    });
    line.start() + before.map(char::len_utf8).sum::<usize>()
}

/// Applies a change to `text`. We request full texts, but some editors send ranges anyway.
pub fn changed(text: String, change: TextDocumentContentChangeEvent) -> String {
    let Some(range) = change.range else { return change.text };
    let source = Source::new(text);
    let (start, end) = (offset(&source, range.start), offset(&source, range.end));
    [&source.text()[..start], &change.text, &source.text()[end.max(start)..]].concat()
}

pub fn diagnostic(finding: &Finding, range: Range) -> Diagnostic {
    let lines: Vec<_> = [&finding.message]
        .into_iter()
        .chain(&finding.help)
        .map(|text| visible(text.as_str()))
        .collect();
    let severity = if finding.severity == Severity::Error {
        DiagnosticSeverity::ERROR
    } else {
        DiagnosticSeverity::WARNING
    };
    notice(&finding.rule, severity, lines.join("\n"), range)
}

pub fn notice(
    code: &str,
    severity: DiagnosticSeverity,
    message: String,
    range: Range,
) -> Diagnostic {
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
