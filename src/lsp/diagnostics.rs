//! Turns findings into each file's diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use lsp_types::{Diagnostic, DiagnosticRelatedInformation, PublishDiagnosticsParams, Range, Uri};

use super::convert;
use super::session::Session;
use super::uri::uri_of;
use crate::diagnostic::{Finding, Location, Severity};
use crate::report::visible;
use crate::vfs::File;
use crate::workspace::Error;

/// The maximum number of related locations. In a group of thousands of records, each would list all
/// the others.
const MOST_RELATED: usize = 20;

impl Session {
    /// The diagnostics that differ from what the editor has.
    pub fn changed_diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        if !self.check() {
            return Vec::new();
        }
        let (mut now, mut changed) = (self.diagnostics(), Vec::new());
        for (path, (uri, _)) in &self.published {
            now.entry(path.clone()).or_insert_with(|| (uri.clone(), Vec::new()));
        }
        for (path, (uri, diagnostics)) in &now {
            let mut buffer = self.buffers.get_mut(path);
            let is_awaited =
                buffer.as_mut().is_some_and(|it| std::mem::take(&mut it.needs_publish));
            let before = self.published.get(path).map_or(&[][..], |(_, before)| before);
            if is_awaited || before != diagnostics {
                let version = buffer.map(|buffer| buffer.version);
                changed.push(PublishDiagnosticsParams::new(
                    uri.clone(),
                    diagnostics.clone(),
                    version,
                ));
            }
        }
        now.retain(|_, (_, diagnostics)| !diagnostics.is_empty());
        self.published = now;
        changed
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
                let Some(uri) = self.uri(&location.file) else { continue };
                all.entry(location.file.on_disk())
                    .or_insert((uri, Vec::new()))
                    .1
                    .push(self.diagnostic(finding, location));
            }
        }
        for (path, buffer) in &self.buffers {
            if let Some(Err(error)) = self.project_of(buffer)
                && let Some((_, diagnostics)) = all.get_mut(path)
                && diagnostics.is_empty()
                && self.may_be_claimed(buffer, path)
            {
                diagnostics.push(self.not_checked(error));
            }
        }
        all
    }

    pub(super) fn diagnostic(&self, finding: &Finding, here: &Location) -> Diagnostic {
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

    fn not_checked(&self, error: &Error) -> Diagnostic {
        let cause = error.findings.first().map_or_else(
            || error.message.to_string(),
            |first| {
                format!(
                    "{}:{} has a mistake: {}",
                    first.location.path, first.location.region.start.line, first.message
                )
            },
        );
        let related = error
            .findings
            .iter()
            .take(MOST_RELATED)
            .filter_map(|error| self.related(&error.location, error.message.as_str()));
        let message = visible(&format!("this file was not checked: {cause}"));
        Diagnostic {
            related_information: Some(related.collect()),
            ..convert::notice("not-checked", Severity::Error, message, Range::default())
        }
    }

    fn related(&self, location: &Location, message: &str) -> Option<DiagnosticRelatedInformation> {
        Some(DiagnosticRelatedInformation {
            location: lsp_types::Location::new(self.uri(&location.file)?, self.range(location)),
            message: visible(message),
        })
    }

    /// The URI of a file. An open file keeps the spelling that the editor gave it.
    pub(super) fn uri(&self, file: &File) -> Option<Uri> {
        let path = file.on_disk();
        self.buffers.get(&path).map(|buffer| buffer.uri.clone()).or_else(|| uri_of(&path))
    }

    pub(super) fn range(&self, location: &Location) -> Range {
        convert::range(location.region, self.text(&location.file.on_disk()))
    }
}
