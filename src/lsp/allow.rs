//! The action that accepts one finding in `candlint.yaml`.

use std::io::ErrorKind;

use chrono::{Days, Utc};
use lsp_types::TextEdit;
use serde_json::json;

use super::actions::Action;
use super::convert;
use super::session::Session;
use crate::config::adding_allow;
use crate::diagnostic::Finding;
use crate::formats::{Document, Format};
use crate::globs::Globs;
use crate::linter::Job;
use crate::linter::suppress::is_locked;
use crate::report::visible;
use crate::source::Edit;
use crate::vfs::Store;

const REASON: &str = "Accepted in the editor";
/// For how long a finding of a locked rule is allowed. Such an entry must end.
const LOCKED_DAYS: u64 = 30;

impl Session {
    pub(super) fn allow(&self, finding: &Finding, jobs: &[Job]) -> Option<Action> {
        let Finding { rule, location, fingerprint, .. } = finding;
        let project = &jobs.iter().find(|job| job.owns(&location.file))?.linter.project;
        let path = project.config_file.on_disk();
        if location.file.on_disk() == path {
            return None;
        }
        let (bytes, creates_file) = match self.overlay.read(&Store::Disk, &path) {
            Err(error) if error.kind() == ErrorKind::NotFound => (Vec::new(), true),
            bytes => (bytes.ok()?, false),
        };
        let mut title = format!("Allow this {rule} finding in {}", project.shown(&path));
        let mut entry = json!({"rule": &**rule});
        // The path is for the reader. The fingerprint alone says which finding is meant.
        if location.path.as_str() == &*location.file.path
            && Globs::error(&location.file.path).is_none()
        {
            entry["path"] = location.path.as_str().into();
        }
        (entry["fingerprint"], entry["reason"]) = (fingerprint.to_string().into(), REASON.into());
        if is_locked(project, finding, project.chain.extended.len()) {
            entry["until"] =
                json!(Utc::now().date_naive().checked_add_days(Days::new(LOCKED_DAYS))?);
            title += &format!(" for {LOCKED_DAYS} days");
        }
        let config = Document::read(Format::Yaml, bytes);
        let edit = |Edit { place, text }| {
            TextEdit::new(convert::range(config.source.region(place), self.text(&path)), text)
        };
        let edits = adding_allow(&config, &entry)?.into_iter().map(edit).collect();
        Some(Action { creates_file, ..Action::new(visible(&title), path, edits) })
    }
}
