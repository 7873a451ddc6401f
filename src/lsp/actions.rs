//! Answers a request for code actions, in the form that the editor takes.

use std::path::{Path, PathBuf};

use lsp_types::{
    CodeActionKind, CodeActionParams, CodeActionTriggerKind, Position, Range, TextEdit,
};
use serde_json::{Value as Json, json};

use super::session::Session;
use crate::diagnostic::Finding;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.candlint");
/// The command that applies an edit, for an editor whose code actions cannot hold one.
pub const APPLY_EDIT: &str = "candlint.applyEdit";
/// The maximum number of findings that get actions, since each fix is first tried on the whole text.
const MOST_FINDINGS: usize = 20;

/// Edits to one file.
pub struct Action {
    pub title: String,
    pub path: PathBuf,
    pub edits: Vec<TextEdit>,
    pub creates_file: bool,
    pub is_preferred: bool,
}

impl Action {
    pub fn new(title: String, path: PathBuf, edits: Vec<TextEdit>) -> Self {
        Self { title, path, edits, creates_file: false, is_preferred: false }
    }
}

impl Session {
    pub fn actions(
        &self,
        CodeActionParams { text_document, range, context, .. }: CodeActionParams,
    ) -> Vec<Json> {
        let Some((path, buffer)) = self.buffer(&text_document.uri) else { return Vec::new() };
        let is_wanted = |kind: &CodeActionKind| {
            let covers = |only: &CodeActionKind| {
                only.as_str().is_empty()
                    || format!("{}.", kind.as_str()).starts_with(&format!("{}.", only.as_str()))
            };
            context.only.as_ref().is_none_or(|only| only.iter().any(covers))
        };
        let mut actions = Vec::new();
        if is_wanted(&CodeActionKind::QUICKFIX) {
            let (findings, jobs) = (self.findings_near(path, range), self.jobs_of(path, buffer));
            let fixes = findings.iter().filter_map(|it| Some((self.quick_fix(it, &jobs)?, it)));
            let allows = findings.iter().filter_map(|it| Some((self.allow(it, &jobs)?, it)));
            let written = |(action, it): (_, &&Finding)| {
                self.written(action, CodeActionKind::QUICKFIX, Some(it))
            };
            actions.extend(fixes.chain(allows).filter_map(written));
        }
        // Editors ask each time that the cursor moves, and this action costs a check.
        let is_asked = context.only.is_some()
            || context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC)
                && self.certain_fixes(path) > 1;
        if is_asked && is_wanted(&FIX_ALL) {
            actions.extend(
                self.fix_all(path, buffer).and_then(|all| self.written(all, FIX_ALL, None)),
            );
        }
        actions
    }

    /// The findings in the range, or else on its lines, since the cursor is seldom exactly on one.
    fn findings_near(&self, path: &Path, range: Range) -> Vec<&Finding> {
        let lines =
            Range::new(Position::new(range.start.line, 0), Position::new(range.end.line, u32::MAX));
        let within = |range| {
            let mut found: Vec<&Finding> = Vec::new();
            for finding in self.findings.iter().filter(|it| self.is_at(&it.location, path, range)) {
                let is_same = |it: &&Finding| {
                    (it.location.region, &it.message) == (finding.location.region, &finding.message)
                };
                if found.len() < MOST_FINDINGS && !found.iter().any(is_same) {
                    found.push(finding);
                }
            }
            found
        };
        Some(within(range)).filter(|found| !found.is_empty()).unwrap_or_else(|| within(lines))
    }

    /// `None` if the editor could not carry the action out.
    fn written(
        &self,
        action: Action,
        kind: CodeActionKind,
        finding: Option<&Finding>,
    ) -> Option<Json> {
        let Action { title, path, edits, creates_file, is_preferred } = action;
        let (uri, client) = (self.uri(&path)?, self.client);
        let version = self.buffers.get(&path).map(|buffer| buffer.version);
        let change = json!({"textDocument": {"uri": uri, "version": version}, "edits": edits});
        let edit = match creates_file {
            true if !client.creates_files => return None,
            true => json!({"documentChanges": [{"kind": "create", "uri": uri}, change]}),
            false if client.takes_versions => json!({"documentChanges": [change]}),
            false => json!({"changes": {uri.as_str(): edits}}),
        };
        if !client.takes_literals {
            return client
                .applies_edits
                .then(|| json!({"title": title, "command": APPLY_EDIT, "arguments": [edit]}));
        }
        let diagnostics = Vec::from_iter(finding.map(|it| self.diagnostic(it, &it.location)));
        Some(
            json!({"title": title, "kind": kind, "diagnostics": diagnostics, "edit": edit, "isPreferred": is_preferred}),
        )
    }
}
