//! The open buffers, their projects and findings, and what the editor has been told of each file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{Diagnostic, TextDocumentContentChangeEvent, Uri};
use serde_json::Value as Json;

use super::client::Client;
use super::convert;
use super::open_project::OpenProject;
use super::scan::{Scan, project_line};
use super::uri::path_of;
use crate::diagnostic::Finding;
use crate::formats::Format;
use crate::git::{self, HeadStamp};
use crate::linter::{Cache, Job, merge};
use crate::vfs::Overlay;
use crate::workspace::{Options, PolicyResolver, ProjectRoot};
use crate::{config, paths};

#[derive(Default)]
pub struct Session {
    pub client: Client,
    /// The editor's workspace folders by real path, each with the path that the editor uses.
    pub folders: BTreeMap<PathBuf, PathBuf>,
    /// By real path. Their text is in `overlay`.
    pub(super) buffers: BTreeMap<PathBuf, Buffer>,
    pub(super) overlay: Overlay,
    /// Each project that a buffer needs.
    pub(super) projects: BTreeMap<ProjectRoot, OpenProject>,
    /// The findings that label an open file, and the mistakes of its policy.
    pub(super) findings: Vec<Finding>,
    /// The findings of the saved files.
    pub(super) scan: Scan,
    pub(super) published: BTreeMap<PathBuf, (Uri, Vec<Diagnostic>)>,
    /// The files whose diagnostics may differ from the published ones.
    pub(super) touched: BTreeSet<PathBuf>,
    /// By the top of each repository, the commit that was checked out at the last look.
    heads: BTreeMap<PathBuf, HeadStamp>,
    /// Whether `findings` is out of date.
    pub is_stale: bool,
    /// Whether a file that no rule checks was edited. Its effect on the others waits for a pause.
    awaits_pause: bool,
    /// Whether `scan` is out of date.
    pub needs_scan: bool,
    /// Lines for the editor's log.
    pub log: Vec<String>,
}

pub struct Buffer {
    pub uri: Uri,
    pub version: i32,
    /// Its own project, and then those that check it from above. Empty until they are looked up,
    /// and again after a configuration may have changed.
    pub roots: Vec<ProjectRoot>,
    /// Whether the last check read it.
    is_read: bool,
    /// For a policy, its mistakes and failing examples. `None` until they are looked for.
    pub policy_findings: Option<Vec<Finding>>,
    /// The editor awaits diagnostics for this version, even if they are the same.
    pub needs_publish: bool,
}

impl Session {
    pub fn change_folders(&mut self, added: &Json, removed: &Json) {
        let paths = |folders: &Json| -> Vec<_> {
            let uris = folders
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|folder| folder["uri"].as_str());
            uris.filter_map(|uri| real_path(uri).zip(path_of(uri))).collect()
        };
        for (real, named) in paths(added) {
            self.watch_commits(&real);
            self.folders.insert(real, named);
        }
        for (real, _) in paths(removed) {
            self.folders.remove(&real);
        }
        self.projects.clear();
        self.reload();
    }

    pub fn open(&mut self, uri: Uri, version: i32, text: String) {
        let Some(mut path) = real_path(uri.as_str()) else { return };
        // A file that is open under two names has two texts. The link then counts as a file.
        if self.buffers.get(&path).is_some_and(|other| other.uri != uri) {
            match named_path(uri.as_str()).filter(|link| *link != path) {
                Some(link) => path = link,
                None => self.keep_under_link(&path),
            }
        }
        self.overlay.insert(path.clone(), text.into_bytes());
        self.watch_commits(&path);
        self.replace(&path);
        let (roots, policy_findings) = Default::default();
        let buffer =
            Buffer { uri, version, roots, is_read: true, policy_findings, needs_publish: true };
        self.buffers.insert(path, buffer);
    }

    fn keep_under_link(&mut self, real: &Path) {
        let Some(buffer) = self.buffers.remove(real) else { return };
        let Some(link) = named_path(buffer.uri.as_str()) else { return };
        self.overlay.insert(link.clone(), self.text(real).to_vec());
        self.replace(&link);
        self.buffers.insert(link, Buffer { needs_publish: true, ..buffer });
    }

    pub fn change(
        &mut self,
        uri: &Uri,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        let Some((path, buffer)) = self.buffers.iter_mut().find(|(_, it)| it.uri == *uri) else {
            return;
        };
        (buffer.version, buffer.needs_publish, buffer.policy_findings) = (version, true, None);
        let (path, is_read) = (path.clone(), buffer.is_read);
        let text = String::from_utf8_lossy(self.text(&path)).into_owned();
        self.overlay
            .insert(path.clone(), changes.into_iter().fold(text, convert::changed).into_bytes());
        self.invalidate(&path, |cache| cache.file_changed(&path));
        // An edit of code can make a note stale, but finding that out reads all the code.
        self.is_stale |= is_read || Format::of_path(&path).is_data();
        self.awaits_pause = true;
    }

    pub fn saved(&mut self, uri: &str) {
        for (path, buffer) in
            self.buffers.iter_mut().filter(|(_, buffer)| buffer.uri.as_str() == uri)
        {
            // They would come back if the file were closed before the next scan ends.
            self.scan.findings.remove(path);
            (buffer.needs_publish, self.is_stale, self.needs_scan) = (true, true, true);
        }
    }

    /// The file on disk counts again, whatever the buffer held.
    pub fn close(&mut self, uri: &Uri) {
        let Some((path, _)) = self.buffers.extract_if(.., |_, it| it.uri == *uri).next() else {
            return;
        };
        self.overlay.remove(&path);
        self.replace(&path);
    }

    pub fn changed_on_disk<'a>(&mut self, uris: impl Iterator<Item = &'a Uri>) {
        for path in uris.filter_map(|uri| real_path(uri.as_str())) {
            if path.components().any(|step| step.as_os_str() == ".git") {
                continue;
            }
            let is_ignored = self.scan.ignores(&path);
            // A new folder may hold a configuration, and a changed .gitignore may hide any file.
            if !is_ignored && (path.is_dir() || path.ends_with(".gitignore")) {
                self.reload();
            }
            self.needs_scan |= self.replace(&path) || !is_ignored;
        }
        self.look_for_commits();
    }

    /// Does what waits for the editor to fall silent.
    pub fn pause(&mut self) {
        self.is_stale |= self.awaits_pause;
        self.look_for_commits();
    }

    /// Has all read again.
    pub fn reload(&mut self) {
        self.projects.values_mut().for_each(OpenProject::reset);
        self.forget_policies();
        self.needs_scan = true;
    }

    pub fn set_scan(&mut self, mut scan: Scan) {
        scan.keep_unchecked(&self.scan);
        self.log.extend(scan.notes.difference(&self.scan.notes).map(ToString::to_string));
        self.touched.extend(self.scan.findings.keys().chain(scan.findings.keys()).cloned());
        self.scan = scan;
    }

    /// The text of an open file.
    pub(super) fn text(&self, path: &Path) -> &[u8] {
        self.overlay.get(path).map_or(&[], |text| text)
    }

    pub(super) fn buffer(&self, uri: &Uri) -> Option<(&PathBuf, &Buffer)> {
        self.buffers.iter().find(|(_, buffer)| buffer.uri == *uri)
    }

    /// The projects that check a buffer, its own first.
    pub(super) fn projects_of(&self, buffer: &Buffer) -> impl Iterator<Item = &OpenProject> {
        buffer.roots.iter().filter_map(|root| self.projects.get(root))
    }

    /// A job for each project that can check a buffer, its own first.
    pub(super) fn jobs_of(&self, path: &Path, buffer: &Buffer) -> Vec<Job> {
        let job = |project: &OpenProject| {
            project.job(&self.overlay, Vec::from_iter(link_to(path, buffer)))
        };
        self.projects_of(buffer).filter_map(job).collect()
    }

    /// Checks the open files.
    pub(super) fn check(&mut self) -> Vec<Finding> {
        (self.is_stale, self.awaits_pause) = (false, false);
        self.find_projects();
        let (mut jobs, mut outcomes, mut findings) = (Vec::new(), Vec::new(), Vec::new());
        for (root, project) in &mut self.projects {
            project.refresh(&self.overlay);
            findings.extend(project.error.iter().flat_map(|error| error.findings.iter().cloned()));
            let buffers = self.buffers.iter().filter(|(_, buffer)| buffer.roots.contains(root));
            let links = buffers.clone().filter_map(|(path, buffer)| link_to(path, buffer));
            let Some(job) = project.job(&self.overlay, links.collect()) else { continue };
            let paths: Vec<_> = buffers.map(|(path, _)| path.clone()).collect();
            outcomes.push(job.linter.check_only(&job.request, &paths, &mut project.cache));
            jobs.push(job);
            self.is_stale |= project.cache.is_incomplete;
        }
        let mut outcome = merge(&jobs, outcomes);
        let read: BTreeSet<_> = outcome.files.iter().map(|read| read.file.on_disk()).collect();
        self.buffers.iter_mut().for_each(|(path, buffer)| buffer.is_read = read.contains(path));
        findings.append(&mut outcome.report.findings);
        findings
    }

    /// Gives each buffer its projects, and drops those that no buffer needs.
    fn find_projects(&mut self) {
        let resolver = PolicyResolver::with_overlay(self.overlay.clone());
        for (path, buffer) in self.buffers.iter_mut().filter(|(_, it)| it.roots.is_empty()) {
            let folder = self.folders.keys().rfind(|folder| path.starts_with(folder));
            let cwd = folder.map(PathBuf::as_path).or(path.parent()).unwrap_or(path).to_owned();
            let options = Options { cwd, ..Options::default() };
            let own = resolver.root_of(path, &options);
            // `check` in the workspace folder applies that folder's policy to the projects below too.
            let outer = folder.map(|folder| resolver.root_of(folder, &options));
            let outer = outer.filter(|outer| outer.folder != own.folder);
            let mut locking = resolver.locking_roots(&own, &options);
            locking.retain(|root| outer.as_ref().is_none_or(|outer| outer.folder != root.folder));
            buffer.roots = [own].into_iter().chain(outer).chain(locking).collect();
            for root in &buffer.roots {
                self.projects.entry(root.clone()).or_insert_with(|| {
                    self.log.push(project_line(&root.folder, root.config.as_deref()).to_string());
                    OpenProject::new(root, options.clone(), folder.is_some())
                });
            }
        }
        self.projects.retain(|root, _| self.buffers.values().any(|it| it.roots.contains(root)));
    }

    /// Notes that a file was opened, closed, made, changed or deleted. True if a policy depends on it.
    fn replace(&mut self, path: &Path) -> bool {
        let labelled = self.scan.findings.get(path).into_iter().flatten();
        self.touched.extend(labelled.flat_map(|it| it.locations()).map(|it| it.file.on_disk()));
        self.touched.insert(path.to_owned());
        // It may be the schema of a policy that no project lists.
        for buffer in self.buffers.values_mut().filter(|_| Format::of_path(path).is_data()) {
            buffer.policy_findings = None;
        }
        self.is_stale = true;
        self.invalidate(path, |cache| cache.file_replaced(path))
    }

    /// Tells each project and its cache of a change at `path`. True if a policy depends on it.
    fn invalidate(&mut self, path: &Path, update: impl Fn(&mut Cache)) -> bool {
        let mut is_policy = path.ends_with(config::FILE_NAME);
        for project in self.projects.values_mut() {
            is_policy |= project.invalidate(path);
            update(&mut project.cache);
        }
        if is_policy {
            self.forget_policies();
        }
        is_policy
    }

    fn forget_policies(&mut self) {
        for buffer in self.buffers.values_mut() {
            (buffer.roots, buffer.policy_findings) = Default::default();
        }
        self.is_stale = true;
    }

    fn watch_commits(&mut self, path: &Path) {
        if let Some(top) = git::find_root(path) {
            self.heads.entry(top).or_insert_with_key(|top| HeadStamp::of(top));
        }
    }

    /// Messages name commits, and few editors report what changes in `.git`.
    fn look_for_commits(&mut self) {
        for (top, known) in &mut self.heads {
            let head = HeadStamp::of(top);
            if head != *known {
                (*known, self.is_stale, self.needs_scan) = (head, true, true);
            }
        }
    }
}

/// The link that a file was opened through, and the file.
fn link_to(path: &Path, buffer: &Buffer) -> Option<(PathBuf, PathBuf)> {
    Some((path_of(buffer.uri.as_str()).filter(|link| link != path)?, path.to_owned()))
}

/// The path without links to folders.
fn named_path(uri: &str) -> Option<PathBuf> {
    Some(Options::default().locate(&path_of(uri)?))
}

/// The path without links, so that a file that is opened through one is not counted twice.
fn real_path(uri: &str) -> Option<PathBuf> {
    let path = path_of(uri)?;
    let real =
        paths::canonical(&path).ok().filter(|real| Format::of_path(real) == Format::of_path(&path));
    real.or_else(|| named_path(uri))
}
