//! Turns findings into each file's diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use lsp_types::{Diagnostic, DiagnosticRelatedInformation, Range, Uri};

use super::{Buffer, Workspace};
use crate::diagnostic::Severity;
use crate::formats::Format;
use crate::linter::{Finding, Location};
use crate::lsp::convert;
use crate::report::visible;
use crate::workspace::Error;

/// A group of thousands of records would otherwise list each of them in each.
const MOST_RELATED: usize = 20;

impl Workspace {
    pub(super) fn diagnostics(&self) -> BTreeMap<PathBuf, (Uri, Vec<Diagnostic>)> {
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
        for (path, buffer) in
            self.buffers.iter().filter(|(path, _)| Format::of_path(path) != Format::Unknown)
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

    fn not_checked(&self, failure: &Error) -> Diagnostic {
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

    pub(super) fn range(&self, location: &Location) -> Range {
        convert::range(
            location.region,
            self.buffers.get(&location.file.absolute()).is_some_and(Buffer::has_mark),
        )
    }
}
