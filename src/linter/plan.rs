//! Works out which projects a run checks, and loads them as jobs.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;

use super::job::{Job, Role};
use super::pipeline::{Linter, Request};
use super::review::Query;
use crate::detect::Redacted;
use crate::vfs::{IgnoredFiles, Vfs};
use crate::workspace::{
    ChangeSet, Error, Mode, Options, PolicyCache, PolicyResolver, ProjectRoot, Revisions,
    user_files,
};
use crate::{git, paths};

/// The targets and options of one run.
#[derive(Clone, Default)]
pub struct RunOptions {
    pub options: Options,
    /// With none, the working folder; in a git mode, the whole project.
    pub paths: Vec<PathBuf>,
    /// Text to check as if it were the file at that path.
    pub unsaved: Option<(PathBuf, Arc<[u8]>)>,
    pub mode: Mode,
    pub changed_only: bool,
    /// Also walks what git ignores.
    pub no_ignore: bool,
    /// Neither reads nor writes what is kept between runs.
    pub no_cache: bool,
    /// Checks what agents keep under this home folder, instead of any paths.
    pub home: Option<PathBuf>,
    /// Set for `candlint review`.
    pub review: Option<Arc<Query>>,
    /// Set if earlier runs have loaded the projects.
    pub loaded: Option<Arc<LoadedProjects>>,
}

/// One project on disk and those round it, each loaded once for any number of runs.
pub struct LoadedProjects {
    /// Also checks the paths that lie outside it.
    root: ProjectRoot,
    linters: Mutex<BTreeMap<ProjectRoot, Arc<Linter>>>,
}

impl LoadedProjects {
    /// Loads the project of the working folder.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let resolver = PolicyResolver::default();
        let root = resolver.root_of(&options.cwd, options);
        let loaded = Self { root, linters: Mutex::default() };
        loaded.linter(&loaded.root, options, &resolver)?;
        Ok(loaded)
    }

    fn linter(
        &self,
        root: &ProjectRoot,
        options: &Options,
        resolver: &PolicyResolver,
    ) -> Result<Arc<Linter>, Error> {
        let mut linters = self.linters.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(Arc::clone(match linters.entry(root.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Arc::new(Linter::load(root, options, resolver)?)),
        }))
    }
}

pub struct Planner {
    run: RunOptions,
    /// By their top folders. Outside the git modes there is one, with none.
    repositories: IndexMap<Option<PathBuf>, Revisions>,
    /// Shared by all repositories.
    compiled: PolicyCache,
    /// The path of the unsaved text.
    unsaved: Option<PathBuf>,
    /// Each target that was named through a link: that path, and the target.
    named_links: Vec<(PathBuf, PathBuf)>,
    pub notes: Vec<Redacted>,
}

impl Planner {
    pub fn new(run: &RunOptions) -> Self {
        let (options, unsaved) = (&run.options, run.unsaved.as_ref().map(|(path, _)| path));
        let link = |path| (paths::normalize(&options.cwd.join(path)), options.locate(path));
        let given = run.paths.iter().chain(unsaved).map(PathBuf::as_path);
        Self {
            run: run.clone(),
            repositories: IndexMap::new(),
            compiled: PolicyCache::default(),
            unsaved: unsaved.map(|path| options.locate(path)),
            named_links: given.map(link).filter(|(link, real)| link != real).collect(),
            notes: Vec::new(),
        }
    }

    /// A job for each project that a target lies in, and for each above it that locks a rule.
    pub fn named_jobs(&mut self) -> Result<Vec<Job>, Error> {
        let mut jobs = Vec::new();
        for ((root, repository), targets) in self.targets_by_project()? {
            let resolver = &self.repositories[repository].resolver;
            let locking = match self.run.home {
                Some(_) => Vec::new(),
                None => resolver.locking_roots(&root, &self.run.options),
            };
            jobs.push(self.job(&root, Role::Named, repository, targets.clone())?);
            for root in locking {
                jobs.push(self.job(&root, Role::Locking, repository, targets.clone())?);
            }
        }
        Ok(jobs)
    }

    /// Adds a job for each project below the targets of `jobs[nth]`, whose walk met `config_files`.
    /// Returns the errors of those that do not load.
    pub fn add_nested(
        &mut self,
        jobs: &mut Vec<Job>,
        nth: usize,
        config_files: &[PathBuf],
    ) -> Vec<Error> {
        let Job { linter, request, repository, .. } = &jobs[nth];
        let (repository, options) = (*repository, &self.run.options);
        let resolver = &self.repositories[repository].resolver;
        let roots = resolver.nested_roots(&linter.project, &request.vfs, config_files, options);
        let mut errors = Vec::new();
        for root in roots {
            let is_done = |job: &Job| {
                job.role != Role::Locking
                    && *job.linter.project.root == *root.folder
                    && job.request.vfs.targets.contains(&root.folder)
            };
            if jobs.iter().any(is_done) {
                continue;
            }
            match self.job(&root, Role::Nested, repository, vec![root.folder.clone()]) {
                Ok(mut job) => {
                    job.request.vfs.overlay = jobs[nth].request.vfs.overlay.clone();
                    jobs.push(job);
                }
                Err(error) => errors.push(error.in_nested(&root.folder, &self.run.options.cwd)),
            }
        }
        errors
    }

    fn targets_by_project(
        &mut self,
    ) -> Result<BTreeMap<(ProjectRoot, usize), Vec<PathBuf>>, Error> {
        let options = self.run.options.clone();
        let mut targets: Vec<_> = self.run.paths.iter().map(|path| options.locate(path)).collect();
        targets.extend(self.unsaved.clone());
        let is_default = targets.is_empty();
        if is_default {
            targets.push(options.locate(self.run.home.as_ref().unwrap_or(&options.cwd)));
        }
        // From a policy's own repository, `impact` compares that repository's versions of it.
        let imposed_here = options.extends.iter().map(|path| options.locate(path)).find(|path| {
            matches!(self.run.mode, Mode::FilesByPolicyOf(_))
                && git::find_root(path).is_some_and(|top| Some(top) == git::find_root(&options.cwd))
        });
        let mut by_project: BTreeMap<_, Vec<PathBuf>> = BTreeMap::new();
        for target in targets {
            let repository = self.open_repository(imposed_here.as_ref().unwrap_or(&target))?;
            let revisions = &self.repositories[repository];
            let mut root = revisions.resolver.root_of(&target, &options);
            let whole = if is_default { revisions.default_target(&root) } else { None };
            if self.run.home.is_some() {
                root = ProjectRoot { folder: target.clone(), is_marked: true, ..root };
            }
            if let Some(LoadedProjects { root: own, .. }) = self.run.loaded.as_deref()
                && (root.folder == own.folder || !root.folder.starts_with(&own.folder))
            {
                root = own.clone();
            }
            by_project.entry((root, repository)).or_default().push(whole.unwrap_or(target));
        }
        Ok(by_project)
    }

    /// Opens the repository of a path once, and returns its position.
    fn open_repository(&mut self, path: &Path) -> Result<usize, Error> {
        let top = (self.run.mode != Mode::Files).then(|| git::find_root(path)).flatten();
        if let Some(position) = self.repositories.get_index_of(&top) {
            return Ok(position);
        }
        let mut revisions = Revisions::open(&self.run.mode, path, self.repositories.is_empty())?;
        revisions.resolver.compiled = self.compiled.clone();
        Ok(self.repositories.insert_full(top, revisions).0)
    }

    fn job(
        &mut self,
        root: &ProjectRoot,
        role: Role,
        repository: usize,
        targets: Vec<PathBuf>,
    ) -> Result<Job, Error> {
        let (run, revisions) = (&self.run, &self.repositories[repository]);
        let options = match role {
            Role::Named => run.options.clone(),
            Role::Locking | Role::Nested => run.options.for_other_project(),
        };
        let linter = match &run.loaded {
            Some(loaded) => loaded.linter(root, &options, &revisions.resolver)?,
            None => Arc::new(Linter::load(root, &options, &revisions.resolver)?),
        };
        let project = &linter.project;
        let mut vfs = Vfs::new(&project.root, revisions.checked.clone(), targets);
        let own_links = self.named_links.iter().filter(|(_, real)| vfs.targets.contains(real));
        vfs.named_links = own_links.cloned().collect();
        vfs.ignored_files = if run.no_ignore { IgnoredFiles::Check } else { IgnoredFiles::Skip };
        vfs.uses_cache &= !run.no_cache;
        if run.home.is_some() {
            (vfs.is_home, vfs.named_links) = (true, user_files(&project.root, &project.policy));
            vfs.targets = vfs.named_links.iter().map(|(_, real)| real.clone()).collect();
        }
        if let (Some(path), Some((_, text))) = (&self.unsaved, &run.unsaved)
            && vfs.targets.contains(path)
        {
            vfs.overlay.insert(path.clone(), Arc::clone(text));
        }
        let changes = ChangeSet::of(revisions, project, &vfs, run.changed_only)?;
        // A branch may delete a nested project, and is still checked by that project's change rules.
        vfs.allows_missing_targets = role == Role::Nested;
        self.notes.extend(revisions.unapplied_note(project));
        self.notes.extend(project.unrun_notes(&options, &run.mode));
        let (is_exhaustive, review) = (options.skips_baseline, run.review.clone());
        let request = Request { vfs, changes, is_exhaustive, review };
        Ok(Job { linter, request, role, repository })
    }
}
