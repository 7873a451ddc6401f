//! Answers the editor's requests: hover and quick fixes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lsp_types::{
    CodeAction, CodeActionKind, Hover, HoverContents, MarkupContent, MarkupKind, Position, Range,
    TextEdit, Uri, WorkspaceEdit,
};

use super::convert;
use super::session::{Buffer, Session};
use crate::diagnostic::{Finding, FixKind, FixSafety, Location};
use crate::linter::apply_fixes;
use crate::report::RuleInfo;

/// The maximum number of quick fixes offered, since each is first tried on the whole text.
const MOST_FIXES: usize = 20;

impl Session {
    pub fn hover(&self, uri: &Uri, at: Position) -> Option<Hover> {
        let (path, buffer) = self.buffer(uri)?;
        let project = self.project_of(buffer)?.ok()?;
        let is_here = |location| self.is_at(location, path, Range::new(at, at));
        let findings = self.findings.iter().filter(|finding| finding.locations().any(is_here));
        let rules: BTreeSet<_> = findings
            .filter_map(|finding| {
                Some((project.policy.rule_named(&finding.rule)?, finding.severity))
            })
            .collect();
        let parts: Vec<_> = rules
            .into_iter()
            .map(|(rule, severity)| {
                convert::explanation(&RuleInfo {
                    level: severity.into(),
                    ..RuleInfo::of(project, rule)
                })
            })
            .collect();
        let contents = HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value: parts.join("\n\n---\n\n"),
        });
        (!parts.is_empty()).then_some(Hover { contents, range: None })
    }

    /// The fixes in the range, or else on its lines, since the cursor is seldom exactly on the
    /// finding.
    pub fn quick_fixes(&self, uri: &Uri, range: Range) -> Vec<CodeAction> {
        let Some((path, buffer)) = self.buffer(uri) else { return Vec::new() };
        let lines =
            Range::new(Position::new(range.start.line, 0), Position::new(range.end.line, u32::MAX));
        let fixes_in = |range| {
            let is_here = |finding: &&Finding| self.is_at(&finding.location, path, range);
            let actions = self
                .findings
                .iter()
                .filter(is_here)
                .filter_map(|finding| self.quick_fix(finding, self.text(path), buffer));
            actions.take(MOST_FIXES).collect::<Vec<_>>()
        };
        Some(fixes_in(range))
            .filter(|actions| !actions.is_empty())
            .unwrap_or_else(|| fixes_in(lines))
    }

    fn quick_fix(&self, finding: &Finding, text: &[u8], buffer: &Buffer) -> Option<CodeAction> {
        let fix = finding.fix.as_ref()?;
        let (uri, text) = if fix.file == finding.location.file {
            // Do not offer a fix that `--fix` would refuse.
            apply_fixes(self.format_of(buffer, &fix.file)?, text, &[fix])?;
            (buffer.uri.clone(), text)
        } else {
            (self.uri(&fix.file)?, self.text(&fix.file.on_disk()))
        };
        let edits = fix.edits.iter().map(|edit| {
            let mut range = convert::range(edit.place, text);
            if fix.kind == FixKind::ByteOrderMark {
                range.start.character = 0;
            }
            TextEdit::new(range, edit.text.clone())
        });
        Some(CodeAction {
            title: convert::fix_title(fix, &finding.rule),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![self.diagnostic(finding, &finding.location)]),
            edit: Some(WorkspaceEdit::new([(uri, edits.collect())].into())),
            is_preferred: Some(fix.safety == FixSafety::Certain),
            ..CodeAction::default()
        })
    }

    fn is_at(&self, location: &Location, path: &Path, range: Range) -> bool {
        location.file.on_disk() == path && convert::touches(self.range(location), range)
    }

    fn buffer(&self, uri: &Uri) -> Option<(&PathBuf, &Buffer)> {
        self.buffers.iter().find(|(_, buffer)| buffer.uri == *uri)
    }
}
