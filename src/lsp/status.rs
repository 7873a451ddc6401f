//! Says whether an open file is checked, and as what.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;

use lsp_types::Uri;
use serde::Serialize;

use super::authoring::Authored;
use super::open_project::OpenProject;
use super::session::{Buffer, Session};
use crate::formats::Format;
use crate::linter::Job;
use crate::linter::scan::document_context::DocumentContext;
use crate::vfs::{File, FileFilter};
use crate::words::listed;
use crate::workspace::{Error, Options, PathClaims, PolicyResolver, Project, redact, redact_path};

/// The answer to `candlint/fileStatus`.
#[derive(Serialize)]
pub struct FileStatus {
    state: State,
    kinds: BTreeSet<String>,
    detail: String,
    configuration: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum State {
    Checked,
    Unclaimed,
    Policy,
    NotChecked,
}

impl Session {
    pub fn status(&self, uri: &Uri) -> Option<FileStatus> {
        let (path, buffer) = self.buffer(uri)?;
        let jobs = self.jobs_of(path, buffer);
        let claims: Vec<_> = jobs.iter().filter_map(|job| kinds_of(job, path)).collect();
        let kinds: BTreeSet<_> = claims.iter().flatten().cloned().collect();
        let is_listed = || jobs.iter().all(|job| job.linter.project.is_policy_file(path));
        let is_excluded = |job: &Job| {
            let project = &job.linter.project;
            PathClaims::new(project, &job.request.vfs).refuses(&File::at(&project.root, path))
        };
        let (state, mut detail) = match (self.authored(path), self.why_not_checked(path)) {
            (Some(Authored::Configuration), _) => {
                (State::Policy, "This is a configuration.".into())
            }
            (Some(Authored::Policy), _) if is_listed() => {
                (State::Policy, "This is a policy.".into())
            }
            (Some(Authored::Policy), _) => (
                State::Policy,
                "The rules of this policy do not run until `policies` in candlint.yaml lists it."
                    .into(),
            ),
            (_, Some((_, cause))) => {
                (State::NotChecked, format!("This file is not checked: {cause}."))
            }
            _ if !kinds.is_empty() => (
                State::Checked,
                format!(
                    "This file is checked as {}.",
                    listed(kinds.iter().map(String::as_str), "and")
                ),
            ),
            _ if !claims.is_empty() => {
                (State::Checked, "This file should hold records of a known kind.".into())
            }
            _ if jobs.iter().any(is_excluded) => {
                (State::Unclaimed, "The configuration leaves this file out.".into())
            }
            _ => (State::Unclaimed, "No kind claims this file, so it is not checked.".to_owned()),
        };
        if self.projects_of(buffer).any(|it| it.error.is_some() && it.linter.is_some()) {
            detail += " The policy has a mistake, so the last one that loaded is in use.";
        }
        let config = buffer.roots.first().and_then(|root| root.config.as_ref());
        let configuration = config.map(|path| redact_path(&path.to_string_lossy()).to_string());
        Some(FileStatus { state, kinds, detail, configuration })
    }

    /// The project that cannot check an open file, and its first mistake.
    pub(super) fn why_not_checked(&self, path: &Path) -> Option<(&OpenProject, String)> {
        let buffer = self.buffers.get(path)?;
        let project = self.projects_of(buffer).find(|project| project.linter.is_none())?;
        let Error { message, findings, .. } = project.error.as_ref()?;
        let cause = findings.first().map_or(message.to_string(), |first| {
            let (path, line) = (&first.location.path, first.location.region.start.line);
            format!("{path}:{line} has a mistake: {}", first.message)
        });
        (self.authored(path).is_none() && may_be_claimed(buffer, path)).then_some((project, cause))
    }
}

/// The kinds that claim a file or a record in it. `None` if the file is not checked.
fn kinds_of(Job { linter, request, .. }: &Job, path: &Path) -> Option<BTreeSet<String>> {
    let mut files = PathClaims::new(&linter.project, &request.vfs).list_only(&[path.into()]).files;
    files.retain(|listed| listed.file.on_disk() == path);
    let kinds = Mutex::new(BTreeSet::new());
    let results = linter.visit(&request.vfs, &files, &|document: &DocumentContext<'_>| {
        let all = document.records.iter().flat_map(|it| &it.kinds).chain(&document.file_kinds);
        let ids = all.map(|&kind| redact(&document.policy.kind(kind).id).to_string());
        if let Ok(mut kinds) = kinds.lock() {
            kinds.extend(ids);
        }
    });
    kinds.into_inner().ok().filter(|_| results.summary.files > 0)
}

/// Whether a file of a project whose policy does not load might have been checked.
fn may_be_claimed(buffer: &Buffer, path: &Path) -> bool {
    let is_claimed = |root| {
        let project =
            Project::fallback(root, &Options::default(), &PolicyResolver::default()).ok()?;
        let vfs = project.on_disk(Vec::new());
        Some(PathClaims::new(&project, &vfs).claims(&File::at(&project.root, path)))
    };
    Format::of_path(path).is_usual() || buffer.roots.first().and_then(is_claimed).unwrap_or(true)
}
