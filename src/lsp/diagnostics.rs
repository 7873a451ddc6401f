//! Turns findings into each file's diagnostics.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams, Range,
    Uri,
};

use super::convert;
use super::session::Session;
use super::uri::uri_of;
use crate::diagnostic::{Finding, Location};
use crate::policy::CoreRule;
use crate::report::visible;

/// The maximum number of related locations. In a group of thousands of records, each would list all
/// the others.
const MOST_RELATED: usize = 20;

impl Session {
    /// The diagnostics that differ from what the editor has.
    pub fn changed_diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        if self.is_stale {
            let mut findings = self.check();
            findings.extend(self.check_policies());
            let labels = self.findings.iter().chain(&findings).flat_map(Finding::locations);
            self.touched
                .extend(labels.map(|it| it.file.on_disk()).chain(self.buffers.keys().cloned()));
            self.findings = findings;
        }
        let mut changed = Vec::new();
        for (path, diagnostics) in self.touched_diagnostics() {
            let before = self.published.remove(&path);
            let Some(uri) = self.uri(&path) else { continue };
            let mut shown = &[][..];
            match &before {
                Some((same, before)) if *same == uri => shown = before,
                // The file is open under another name than before, such as that of a link.
                Some((other, _)) => {
                    changed.push(PublishDiagnosticsParams::new(other.clone(), Vec::new(), None))
                }
                None => {}
            }
            let mut buffer = self.buffers.get_mut(&path);
            let is_awaited =
                buffer.as_mut().is_some_and(|it| std::mem::take(&mut it.needs_publish));
            if is_awaited || shown != diagnostics {
                let version = buffer.map(|buffer| buffer.version);
                changed.push(PublishDiagnosticsParams::new(
                    uri.clone(),
                    diagnostics.clone(),
                    version,
                ));
            }
            if !diagnostics.is_empty() {
                self.published.insert(path, (uri, diagnostics));
            }
        }
        changed
    }

    fn touched_diagnostics(&mut self) -> Vec<(PathBuf, Vec<Diagnostic>)> {
        // After a first look at the open files alone, the full check follows at once.
        let touched =
            if self.is_stale { self.touched.clone() } else { std::mem::take(&mut self.touched) };
        if touched.is_empty() {
            return Vec::new();
        }
        let mut labels: BTreeMap<PathBuf, Vec<(&Finding, &Location)>> = BTreeMap::new();
        for finding in &self.findings {
            // A finding shows once in each file that it labels.
            let mut seen = BTreeSet::new();
            for location in finding.locations().filter(|location| seen.insert(&location.file.path))
            {
                labels.entry(location.file.on_disk()).or_default().push((finding, location));
            }
        }
        let diagnostics = |path: &Path| {
            let saved = self.saved_findings(path).filter_map(|finding| {
                Some((finding, finding.locations().find(|it| it.file.on_disk() == path)?))
            });
            let mut seen = HashSet::new();
            let all = labels.get(path).into_iter().flatten().copied().chain(saved);
            let new = all.filter(|(it, here)| seen.insert((&it.rule, here.region, &it.message)));
            let mut diagnostics: Vec<_> = new.map(|(it, here)| self.diagnostic(it, here)).collect();
            if diagnostics.is_empty() {
                diagnostics.extend(self.not_checked(path));
            }
            diagnostics
        };
        touched.into_iter().map(|path| (path.clone(), diagnostics(&path))).collect()
    }

    /// The findings of the last scan that a check of the open files does not replace.
    pub(super) fn saved_findings(&self, path: &Path) -> impl Iterator<Item = &Finding> {
        let all = self.scan.findings.get(path).into_iter().flatten().map(|finding| &**finding);
        all.filter(move |finding| {
            // Only a check of the whole project can tell that an `allow` entry is unused.
            let is_unused_allow = *finding.rule == *CoreRule::UnusedAllow.info().id;
            self.is_stale
                || !finding.locations().any(|it| self.buffers.contains_key(&it.file.on_disk()))
                || is_unused_allow
                    && std::fs::read(path).is_ok_and(|saved| saved == self.text(path))
        })
    }

    pub(super) fn diagnostic(&self, finding: &Finding, here: &Location) -> Diagnostic {
        let others = finding.locations().filter(|location| !std::ptr::eq(*location, here));
        let labelled =
            others.map(|it| (it, it.label.as_ref().unwrap_or(&finding.message).as_str()));
        Diagnostic {
            related_information: self.related(labelled),
            ..convert::diagnostic(finding, self.range(here))
        }
    }

    /// Tells an open file that its policy does not load.
    fn not_checked(&self, path: &Path) -> Option<Diagnostic> {
        let (project, cause) = self.why_not_checked(path)?;
        let mistakes = project.error.iter().flat_map(|error| &error.findings);
        let severity = if project.is_being_edited {
            DiagnosticSeverity::INFORMATION
        } else {
            DiagnosticSeverity::ERROR
        };
        let message = visible(&format!("this file was not checked: {cause}"));
        Some(Diagnostic {
            related_information: self
                .related(mistakes.map(|it| (&it.location, it.message.as_str()))),
            ..convert::notice("not-checked", severity, message, Range::default())
        })
    }

    fn related<'a>(
        &self,
        labelled: impl Iterator<Item = (&'a Location, &'a str)>,
    ) -> Option<Vec<DiagnosticRelatedInformation>> {
        let related = labelled.take(MOST_RELATED).filter_map(|(location, message)| {
            let uri = self.uri(&location.file.on_disk())?;
            let location = lsp_types::Location::new(uri, self.range(location));
            Some(DiagnosticRelatedInformation { location, message: visible(message) })
        });
        self.client.shows_related.then(|| related.collect())
    }

    /// The URI of a file. An open file and a workspace folder keep the editor's spelling.
    pub(super) fn uri(&self, path: &Path) -> Option<Uri> {
        if let Some(buffer) = self.buffers.get(path) {
            return Some(buffer.uri.clone());
        }
        let mut folders = self.folders.iter().rev();
        let named =
            folders.find_map(|(real, named)| Some(named.join(path.strip_prefix(real).ok()?)));
        uri_of(named.as_deref().unwrap_or(path))
    }

    pub(super) fn range(&self, location: &Location) -> Range {
        convert::range(location.region, self.text(&location.file.on_disk()))
    }

    pub(super) fn is_at(&self, location: &Location, path: &Path, range: Range) -> bool {
        location.file.on_disk() == path && convert::touches(self.range(location), range)
    }
}
