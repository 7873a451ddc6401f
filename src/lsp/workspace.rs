//! The open buffers, the projects that they lie in, and what the editor has been told of each file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, Hover, HoverContents,
    MarkupContent, MarkupKind, Position, PublishDiagnosticsParams, Range,
    TextDocumentContentChangeEvent, TextEdit, Uri, WorkspaceEdit,
};
use serde_json::Value as Json;

use super::convert;
use crate::engine::{Finding, Location};
use crate::finding::Severity;
use crate::formats::Format;
use crate::report::{About, visible};
use crate::run::{Failure, Home, Owner, Session, Setup};
use crate::{config, fix};

/// A group of thousands of records would otherwise list each of them in each.
const MOST_RELATED: usize = 20;

#[derive(Default)]
pub struct Workspace {
    folders: BTreeSet<PathBuf>,
    buffers: BTreeMap<PathBuf, Buffer>,
    /// Loaded when a buffer needs one, and dropped whenever something that it rests on changes.
    projects: BTreeMap<Home, Result<Session, Failure>>,
    findings: Vec<Finding>,
    shown: BTreeMap<PathBuf, (Uri, Vec<Diagnostic>)>,
    is_stale: bool,
}

struct Buffer {
    uri: Uri,
    version: i32,
    text: Arc<[u8]>,
    /// `None` until it is known, and again after a change on disk.
    home: Option<Home>,
    /// The editor awaits diagnostics for this version, even if they are the same.
    is_unanswered: bool,
}

impl Workspace {
    pub fn change_folders(&mut self, added: &Json, removed: &Json) {
        let paths = |folders: &Json| {
            folders
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|folder| locate(folder["uri"].as_str()?))
                .collect::<Vec<_>>()
        };
        self.folders.extend(paths(added));
        let removed = paths(removed);
        self.folders.retain(|folder| !removed.contains(folder));
        self.reload();
    }

    pub fn open(&mut self, uri: Uri, version: i32, text: String) {
        let Some(path) = locate(uri.as_str()) else { return };
        self.buffers.insert(
            path.clone(),
            Buffer {
                uri,
                version,
                text: text.into_bytes().into(),
                home: None,
                is_unanswered: true,
            },
        );
        self.touch(&path);
    }

    pub fn change(
        &mut self,
        uri: &Uri,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        let Some((path, buffer)) = self.buffers.iter_mut().find(|(_, buffer)| buffer.uri == *uri)
        else {
            return;
        };
        let text = changes
            .into_iter()
            .fold(String::from_utf8_lossy(&buffer.text).into_owned(), convert::changed);
        (buffer.version, buffer.text, buffer.is_unanswered) =
            (version, text.into_bytes().into(), true);
        let path = path.clone();
        self.touch(&path);
    }

    pub fn saved(&mut self, uri: &str) {
        for buffer in self.buffers.values_mut().filter(|buffer| buffer.uri.as_str() == uri) {
            (buffer.is_unanswered, self.is_stale) = (true, true);
        }
    }

    /// The file on disk counts again, whatever the buffer held.
    pub fn close(&mut self, uri: &Uri) {
        self.buffers.retain(|_, buffer| buffer.uri != *uri);
        self.reload();
    }

    pub fn changed_on_disk<'a>(&mut self, uris: impl Iterator<Item = &'a Uri>) {
        let is_news = |path: PathBuf| !self.buffers.contains_key(&path) || self.is_owners(&path);
        if uris.filter_map(|uri| locate(uri.as_str())).any(is_news) {
            self.reload();
        }
    }

    pub fn reload(&mut self) {
        self.projects.clear();
        self.buffers.values_mut().for_each(|buffer| buffer.home = None);
        self.is_stale = true;
    }

    /// The diagnostics that differ from what the editor has.
    pub fn news(&mut self) -> Vec<PublishDiagnosticsParams> {
        if !std::mem::take(&mut self.is_stale) {
            return Vec::new();
        }
        self.judge();
        let (mut now, mut news) = (self.diagnostics(), Vec::new());
        for (path, (uri, _)) in &self.shown {
            now.entry(path.clone()).or_insert_with(|| (uri.clone(), Vec::new()));
        }
        for (path, (uri, diagnostics)) in &now {
            let mut buffer = self.buffers.get_mut(path);
            let is_awaited =
                buffer.as_mut().is_some_and(|buffer| std::mem::take(&mut buffer.is_unanswered));
            if is_awaited || self.shown.get(path).map_or(&[][..], |(_, shown)| shown) != diagnostics
            {
                news.push(PublishDiagnosticsParams::new(
                    uri.clone(),
                    diagnostics.clone(),
                    buffer.map(|buffer| buffer.version),
                ));
            }
        }
        now.retain(|_, (_, diagnostics)| !diagnostics.is_empty());
        self.shown = now;
        news
    }

    pub fn hover(&self, uri: &Uri, at: Position) -> Option<Hover> {
        let (path, buffer) = self.buffer(uri)?;
        let project = &self.projects.get(buffer.home.as_ref()?)?.as_ref().ok()?.project;
        let is_here = |location: &Location| {
            location.file.absolute() == *path
                && convert::touches(self.range(location), Range::new(at, at))
        };
        let findings = self.findings.iter().filter(|finding| finding.locations().any(is_here));
        let rules: BTreeSet<_> = findings
            .filter_map(|finding| {
                Some((project.policy.rule_named(&finding.rule)?, finding.severity))
            })
            .collect();
        let parts: Vec<_> = rules
            .into_iter()
            .map(|(rule, severity)| {
                convert::explanation(&About::new(&project.policy, rule, severity.into()))
            })
            .collect();
        let contents = HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value: parts.join("\n\n---\n\n"),
        });
        (!parts.is_empty()).then_some(Hover { contents, range: None })
    }

    pub fn quick_fixes(&self, uri: &Uri, range: Range) -> Vec<CodeAction> {
        let Some((path, buffer)) = self.buffer(uri) else { return Vec::new() };
        let action = |finding: &Finding| {
            let (fix, place) = (finding.fix.as_ref()?, self.range(&finding.location));
            // An editor often asks with the cursor anywhere on the finding's line.
            let lines = Range::new(
                Position::new(place.start.line, 0),
                Position::new(place.end.line, u32::MAX),
            );
            (convert::touches(lines, range) && finding.location.file.absolute() == *path)
                .then_some(())?;
            fix::apply(Format::of(&finding.location.file.path), &buffer.text, &[fix])?;
            let edits = fix.edits.iter().map(|edit| {
                TextEdit::new(convert::range(edit.place, buffer.has_mark()), edit.text.clone())
            });
            Some(CodeAction {
                title: convert::fix_title(fix.kind, &finding.rule),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![self.diagnostic(finding, &finding.location)]),
                edit: Some(WorkspaceEdit::new([(uri.clone(), edits.collect())].into())),
                is_preferred: Some(convert::touches(place, range)),
                ..CodeAction::default()
            })
        };
        let mut nearest_first: Vec<_> = self.findings.iter().collect();
        nearest_first
            .sort_by_key(|finding| !convert::touches(self.range(&finding.location), range));
        let mut actions: Vec<_> =
            nearest_first.into_iter().filter_map(action).take(MOST_RELATED).collect();
        if actions.first().is_some_and(|first| first.is_preferred == Some(true)) {
            actions.retain(|action| action.is_preferred == Some(true));
        }
        actions
    }

    fn touch(&mut self, path: &Path) {
        self.is_stale = true;
        if self.is_owners(path) {
            self.reload();
        }
    }

    /// While a project is broken, any file may be the one that mends it.
    fn is_owners(&self, path: &Path) -> bool {
        let owns = |project: &Result<Session, Failure>| {
            project.as_ref().map_or(true, |session| {
                session.project.owned.iter().any(|owned| path.starts_with(owned))
            })
        };
        path.ends_with(config::FILE_NAME) || self.projects.values().any(owns)
    }

    fn judge(&mut self) {
        let owner = Owner::with_unsaved(
            self.buffers
                .iter()
                .map(|(path, buffer)| (path.clone(), Arc::clone(&buffer.text)))
                .collect(),
        );
        for (path, buffer) in &mut self.buffers {
            let is_current = buffer.home.is_some() && !buffer.is_unanswered;
            let folder =
                self.folders.iter().rfind(|folder| path.starts_with(folder)).map(PathBuf::as_path);
            let setup = Setup {
                cwd: folder.or(path.parent()).unwrap_or(path).to_owned(),
                ..Setup::default()
            };
            let home = buffer.home.get_or_insert_with(|| owner.home_of(path, &setup));
            // A stray file's folder, which may be the whole home folder, is not walked.
            let extent = (home.is_own || folder.is_some()).then_some(home.root.as_path());
            let project = self
                .projects
                .entry(home.clone())
                .or_insert_with(|| Session::load(home, extent, &setup, &owner));
            if let Some(session) = project.as_mut().ok().filter(|_| !is_current) {
                session.edit(path, &buffer.text);
            }
        }
        let findings = |project: &mut Result<Session, Failure>| match project {
            Ok(session) => session.findings(),
            Err(failure) => failure.mistakes.clone(),
        };
        self.findings = self.projects.values_mut().flat_map(findings).collect();
    }

    fn diagnostics(&self) -> BTreeMap<PathBuf, (Uri, Vec<Diagnostic>)> {
        let mut all: BTreeMap<_, _> = self
            .buffers
            .iter()
            .map(|(path, buffer)| (path.clone(), (buffer.uri.clone(), Vec::new())))
            .collect();
        for finding in &self.findings {
            // A finding shows once in each file that it labels.
            let mut seen = BTreeSet::new();
            for location in finding.locations().filter(|location| seen.insert(&location.file.path))
            {
                let Some(uri) = self.uri(location) else { continue };
                all.entry(location.file.absolute())
                    .or_insert((uri, Vec::new()))
                    .1
                    .push(self.diagnostic(finding, location));
            }
        }
        for (path, buffer) in self
            .buffers
            .iter()
            .filter(|(path, _)| Format::of(&path.to_string_lossy()) != Format::Unknown)
        {
            let failure =
                buffer.home.as_ref().and_then(|home| self.projects.get(home)?.as_ref().err());
            if let (Some(failure), Some((_, diagnostics))) =
                (failure, all.get_mut(path).filter(|(_, shown)| shown.is_empty()))
            {
                diagnostics.push(self.not_checked(failure));
            }
        }
        all
    }

    fn diagnostic(&self, finding: &Finding, here: &Location) -> Diagnostic {
        let others = finding
            .locations()
            .filter(|location| !std::ptr::eq(*location, here))
            .take(MOST_RELATED);
        let related = others.filter_map(|location| {
            self.related(location, location.label.as_ref().unwrap_or(&finding.message).as_str())
        });
        Diagnostic {
            related_information: Some(related.collect()),
            ..convert::diagnostic(finding, self.range(here))
        }
    }

    fn not_checked(&self, failure: &Failure) -> Diagnostic {
        let cause = failure.mistakes.first().map_or_else(
            || failure.message.to_string(),
            |first| {
                format!(
                    "{}:{} has a mistake: {}",
                    first.location.path, first.location.region.start.line, first.message
                )
            },
        );
        let related = failure
            .mistakes
            .iter()
            .take(MOST_RELATED)
            .filter_map(|mistake| self.related(&mistake.location, mistake.message.as_str()));
        let message = visible(&format!("this file was not checked: {cause}"));
        Diagnostic {
            related_information: Some(related.collect()),
            ..convert::notice("not-checked", Severity::Error, message, Range::default())
        }
    }

    fn related(&self, location: &Location, message: &str) -> Option<DiagnosticRelatedInformation> {
        Some(DiagnosticRelatedInformation {
            location: lsp_types::Location::new(self.uri(location)?, self.range(location)),
            message: visible(message),
        })
    }

    /// An open file keeps the spelling that the editor gave it.
    fn uri(&self, location: &Location) -> Option<Uri> {
        let path = location.file.absolute();
        self.buffers.get(&path).map(|buffer| buffer.uri.clone()).or_else(|| convert::uri_of(&path))
    }

    fn range(&self, location: &Location) -> Range {
        convert::range(
            location.region,
            self.buffers.get(&location.file.absolute()).is_some_and(Buffer::has_mark),
        )
    }

    fn buffer(&self, uri: &Uri) -> Option<(&PathBuf, &Buffer)> {
        self.buffers.iter().find(|(_, buffer)| buffer.uri == *uri)
    }
}

impl Buffer {
    fn has_mark(&self) -> bool {
        self.text.starts_with("\u{feff}".as_bytes())
    }
}

/// The real path, so that a file that is opened through a link is not its own twin.
fn locate(uri: &str) -> Option<PathBuf> {
    let path = convert::path_of(uri)?;
    Some(path.canonicalize().unwrap_or_else(|_| Setup::default().locate(&path)))
}
