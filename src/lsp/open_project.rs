//! A project that has an open file: its linter, and the results that are kept between edits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::linter::{Cache, Job, Linter, Request, Role};
use crate::vfs::{Overlay, Vfs};
use crate::workspace::{Error, Options, PolicyResolver, ProjectRoot};

pub struct OpenProject {
    root: ProjectRoot,
    pub options: Options,
    /// While the user is editing a policy that does not load, this is the last one that did.
    pub linter: Option<Arc<Linter>>,
    pub error: Option<Error>,
    /// Whether that error may come from an open file.
    pub is_being_edited: bool,
    pub cache: Cache,
    /// The folder whose files the set rules see. None for a stray file's folder, which may be huge.
    targets: Vec<PathBuf>,
    is_outdated: bool,
}

impl OpenProject {
    pub fn new(root: &ProjectRoot, options: Options, is_in_workspace: bool) -> Self {
        Self {
            root: root.clone(),
            options,
            linter: None,
            error: None,
            is_being_edited: false,
            cache: Cache::hurried(),
            targets: Vec::from_iter(
                (root.is_marked || is_in_workspace).then(|| root.folder.clone()),
            ),
            is_outdated: true,
        }
    }

    /// Forgets the policy and all results.
    pub fn reset(&mut self) {
        (self.is_outdated, self.cache) = (true, Cache::default());
    }

    /// Notes a change at `path`, and says whether the policy must be loaded again.
    pub fn invalidate(&mut self, path: &Path) -> bool {
        if self.linter.as_ref().is_some_and(|linter| linter.project.depends_on(path)) {
            self.reset();
        }
        // While a project is broken, any file may be the one that fixes it.
        self.is_outdated |= self.error.is_some();
        self.is_outdated
    }

    /// Loads the policy if it may have changed.
    pub fn refresh(&mut self, overlay: &Overlay) {
        if !std::mem::take(&mut self.is_outdated) {
            return;
        }
        let load = |resolver| Linter::load(&self.root, &self.options, &resolver).map(Arc::new);
        match load(PolicyResolver::with_overlay(overlay.clone())) {
            Ok(linter) => {
                if self.linter.replace(linter).is_some() {
                    self.cache = Cache::default();
                }
                self.error = None;
            }
            Err(error) => {
                let last = self.linter.take().or_else(|| load(PolicyResolver::default()).ok());
                let sources = last.iter().flat_map(|linter| &linter.project.policy_paths);
                let is_unsaved = |path: &PathBuf| {
                    std::fs::read(path).ok().as_deref() != overlay.get(path).map(|text| &**text)
                };
                let mut mistakes =
                    error.findings.iter().map(|finding| finding.location.file.on_disk());
                self.is_being_edited = mistakes.any(|path| overlay.contains(&path))
                    || sources.flat_map(|path| overlay.below(path)).any(is_unsaved);
                (self.linter, self.error) = (last.filter(|_| self.is_being_edited), Some(error));
            }
        }
    }

    /// The job of checking open files, some of which were opened through `named_links`.
    pub fn job(&self, overlay: &Overlay, named_links: Vec<(PathBuf, PathBuf)>) -> Option<Job> {
        let linter = Arc::clone(self.linter.as_ref()?);
        let vfs = linter.project.on_disk(self.targets.clone());
        let request = Request::new(Vfs { overlay: overlay.clone(), named_links, ..vfs });
        Some(Job::new(
            linter,
            request,
            if self.root.is_locks_only { Role::Locking } else { Role::Nested },
        ))
    }
}
