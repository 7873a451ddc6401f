//! The open buffers, the projects that they lie in, and what the editor has been told of each file.

mod answers;
mod diagnostics;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Diagnostic, PublishDiagnosticsParams, TextDocumentContentChangeEvent, Uri};
use serde_json::Value as Json;

use super::convert;
use crate::config;
use crate::formats::Format;
use crate::linter::Finding;
use crate::workspace::{Error, Options, PolicyResolver, ProjectRoot, Session};

#[derive(Default)]
pub struct Workspace {
    folders: BTreeSet<PathBuf>,
    buffers: BTreeMap<PathBuf, Buffer>,
    /// Loaded when a buffer needs one, and dropped whenever something that it rests on changes.
    projects: BTreeMap<ProjectRoot, Result<Session, Error>>,
    findings: Vec<Finding>,
    shown: BTreeMap<PathBuf, (Uri, Vec<Diagnostic>)>,
    is_stale: bool,
}

struct Buffer {
    uri: Uri,
    version: i32,
    text: Arc<[u8]>,
    /// `None` until it is known, and again after a change on disk.
    home: Option<ProjectRoot>,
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
        let is_news = |path: PathBuf| {
            // A name without an extension may be a folder that came or went.
            let may_matter =
                path.extension().is_none() || Format::of_path(&path) != Format::Unknown;
            let is_of_git = path.components().any(|step| step.as_os_str() == ".git");
            !is_of_git && (may_matter && !self.buffers.contains_key(&path) || self.is_owners(&path))
        };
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

    fn touch(&mut self, path: &Path) {
        self.is_stale = true;
        if self.is_owners(path) {
            self.reload();
        }
    }

    /// While a project is broken, any file may be the one that mends it.
    fn is_owners(&self, path: &Path) -> bool {
        let owns = |project: &Result<Session, Error>| {
            project.as_ref().map_or(true, |session| session.project.rests_on(path))
        };
        path.ends_with(config::FILE_NAME) || self.projects.values().any(owns)
    }

    fn judge(&mut self) {
        let owner = PolicyResolver::with_unsaved(
            self.buffers
                .iter()
                .map(|(path, buffer)| (path.clone(), Arc::clone(&buffer.text)))
                .collect(),
        );
        for (path, buffer) in &mut self.buffers {
            let is_current = buffer.home.is_some() && !buffer.is_unanswered;
            let folder =
                self.folders.iter().rfind(|folder| path.starts_with(folder)).map(PathBuf::as_path);
            let setup = Options {
                cwd: folder.or(path.parent()).unwrap_or(path).to_owned(),
                ..Options::default()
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
        let findings = |project: &mut Result<Session, Error>| match project {
            Ok(session) => session.findings(),
            Err(failure) => failure.mistakes.clone(),
        };
        self.findings = self.projects.values_mut().flat_map(findings).collect();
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
    let real =
        path.canonicalize().ok().filter(|real| Format::of_path(real) == Format::of_path(&path));
    Some(real.unwrap_or_else(|| Options::default().locate(&path)))
}
