//! The projects that an agent's writes fall in, each loaded once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::settings;
use crate::linter::{FileWrite, Linter, Outcome, Writer};
use crate::paths;
use crate::vfs::{File, FileFilter, Vfs};
use crate::workspace::{
    Error, MovedFolders, Options, PathClaims, PolicyResolver, Project, ProjectRoot,
};

pub struct Projects {
    /// Its `cwd` is the agent's folder.
    options: Options,
    resolver: PolicyResolver,
    own_root: ProjectRoot,
    /// Without links.
    home: Option<PathBuf>,
    by_root: BTreeMap<ProjectRoot, LoadedProject>,
}

struct LoadedProject {
    /// With the built-in packs alone, if the project's own policy has this error.
    linter: Linter,
    error: Option<Error>,
    vfs: Vfs,
}

/// The findings that the writes introduce, in all their projects.
#[derive(Default)]
pub struct WriteResults {
    pub outcomes: Vec<(Outcome, Linter)>,
    /// Why a project's files could not be checked.
    pub errors: Vec<Error>,
}

impl Projects {
    pub fn new(folder: &Path) -> Self {
        let (options, resolver) =
            (Options { cwd: real(folder), ..Options::default() }, PolicyResolver::default());
        Self {
            own_root: resolver.root_of(&options.cwd, &options),
            options,
            resolver,
            home: std::env::home_dir().map(|home| real(&home)),
            by_root: BTreeMap::new(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.options.cwd
    }

    /// Whether the file at this absolute path is checked, is a policy file, or holds hook settings.
    pub fn is_concerned(&mut self, path: &Path) -> Result<bool, Error> {
        for (root, named) in self.roots(path)? {
            let LoadedProject { linter, vfs, .. } = self.load(&root)?;
            if linter.is_concerned(vfs, &named) || settings::may_hold_hook(&named) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether its path alone says that a file must be checked.
    pub fn is_claimed(&mut self, path: &Path) -> Result<bool, Error> {
        let LoadedProject { linter, vfs, .. } = self.load(&self.root_of(path))?;
        Ok(PathClaims::new(&linter.project, vfs).claims(&File::at(&vfs.root, path)))
    }

    /// The files that the agent's own project checks, whose paths end in this one.
    pub fn files_ending_in(&mut self, end: &Path) -> Result<Vec<PathBuf>, Error> {
        let targets = vec![self.options.cwd.clone()];
        let LoadedProject { linter, vfs, .. } = self.load(&self.own_root.clone())?;
        let vfs = Vfs { targets, ..vfs.clone() };
        let files = vfs.list(&PathClaims::new(&linter.project, &vfs)).files;
        Ok(files.iter().map(|it| it.file.absolute()).filter(|path| path.ends_with(end)).collect())
    }

    /// The writes have their paths as they were named.
    pub fn check(mut self, writes: &[FileWrite], writer: Writer) -> Result<WriteResults, Error> {
        let mut by_root: BTreeMap<ProjectRoot, Vec<FileWrite>> = BTreeMap::new();
        for write in writes {
            let path = real(&write.path);
            for (root, named) in self.roots(&write.path)? {
                let changes_hook = settings::may_hold_hook(&named) && settings::changes_hook(write);
                let (link, moved_from) =
                    (Some(named).filter(|it| *it != path), write.moved_from.as_deref().map(real));
                let write = FileWrite {
                    path: path.clone(),
                    link,
                    moved_from,
                    changes_hook,
                    ..write.clone()
                };
                let all = by_root.entry(root).or_default();
                if !all.iter().any(|other| {
                    other.path == path && other.after == write.after && other.link.is_some()
                }) {
                    all.push(write);
                }
            }
        }
        let mut results = WriteResults::default();
        for (root, writes) in by_root {
            self.load(&root)?;
            let Some(LoadedProject { linter, error, mut vfs }) = self.by_root.remove(&root) else {
                continue;
            };
            vfs.targets.extend(
                writes
                    .iter()
                    .map(|it| it.path.clone())
                    .filter(|it| !root.is_marked || !it.starts_with(&root.folder)),
            );
            let outcome = linter.check_writes(&vfs, &writes, writer);
            match error {
                Some(error) if outcome.report.summary.files > 0 => results.errors.push(error),
                _ => results.outcomes.push((outcome, linter)),
            }
        }
        Ok(results)
    }

    /// Each path of a file, with its project: as it was named, where its links lead, and where it
    /// usually is if its host's folder was moved. A project that locks rules from above counts too.
    fn roots(&mut self, path: &Path) -> Result<Vec<(ProjectRoot, PathBuf)>, Error> {
        let root = self.resolver.root_of(path, &self.options);
        let below_root =
            path.strip_prefix(&root.folder).ok().map(|below| real(&root.folder).join(below));
        let (home, resolved) = (self.home.clone(), real(path));
        let own = &self.load(&self.own_root.clone())?.linter.project;
        let usual = home.and_then(|home| MovedFolders::new(&home, &own.policy).usual(path));
        let is_own_policy = own.is_policy_file(&resolved);
        let mut paths = vec![below_root.unwrap_or_else(|| path.to_owned()), resolved.clone()];
        paths.extend(usual);
        paths.dedup();
        let mut roots: Vec<_> = paths.into_iter().map(|path| (self.root_of(&path), path)).collect();
        // The agent's own project may keep its policy in another.
        if is_own_policy
            && self.own_root.config.is_some()
            && roots.iter().all(|(root, _)| *root != self.own_root)
        {
            roots = vec![(self.own_root.clone(), resolved)];
        }
        for (root, path) in roots.clone().into_iter().filter(|(root, _)| root.is_marked) {
            let locking = self.resolver.locking_roots(&root, &self.options);
            roots.extend(locking.into_iter().map(|root| (root, path.clone())));
        }
        Ok(roots)
    }

    /// A file outside any project, such as one in the home folder, takes the agent's configuration.
    fn root_of(&self, path: &Path) -> ProjectRoot {
        let root = self.resolver.root_of(path, &self.options);
        if root.is_marked || path.starts_with(&root.folder) && root.folder.parent().is_some() {
            return root;
        }
        let folder = path.parent().unwrap_or(path).to_owned();
        ProjectRoot { config: self.own_root.config.clone(), ..ProjectRoot::bare(folder, false) }
    }

    fn load(&mut self, root: &ProjectRoot) -> Result<&LoadedProject, Error> {
        if !self.by_root.contains_key(root) {
            let (options, resolver) = (&self.options, &self.resolver);
            let (linter, error) = match Linter::load(root, options, resolver) {
                Ok(linter) => (linter, None),
                Err(error) => {
                    (Linter::new(Project::fallback(root, options, resolver)?), Some(error))
                }
            };
            let home = self.home.as_ref();
            // Set rules see the whole project, unless that is a folder which may be huge.
            let is_walked = root.is_marked && Some(&root.folder) != home;
            let targets = is_walked.then(|| root.folder.clone()).into_iter().collect();
            let is_home = !is_walked && home.is_some_and(|home| root.folder.starts_with(home));
            let vfs = Vfs { is_home, ..linter.project.on_disk(targets) };
            self.by_root.insert(root.clone(), LoadedProject { linter, error, vfs });
        }
        Ok(&self.by_root[root])
    }
}

/// An absolute path without links, as far as it exists. A link to a file that is yet to be made is followed too.
fn real(path: &Path) -> PathBuf {
    let target = std::fs::read_link(path).ok().map(|target| path.with_file_name("").join(target));
    let path = target.as_deref().unwrap_or(path);
    let resolved = path
        .ancestors()
        .find_map(|start| Some(paths::canonical(start).ok()?.join(path.strip_prefix(start).ok()?)));
    paths::normalize(resolved.as_deref().unwrap_or(path))
}
