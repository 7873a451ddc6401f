//! One run of `check`, whose paths may lie in several projects: a linter for each, and one report.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::context::Progress;
use super::pipeline::{Linter, Outcome, Request};
use crate::detect::{Masked, Redacted, Secrets};
use crate::diagnostic::Finding;
use crate::policy::Form;
use crate::source::Region;
use crate::vfs::{File, IgnoredFiles, Vfs};
use crate::workspace::{
    self, ChangeSet, Error, Mode, Options, PolicyCache, Project, ProjectRoot, Revisions, user_files,
};
use crate::{git, paths};

/// What to check, and how.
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
    /// Checks what agents keep under this home folder, instead of any paths.
    pub home: Option<PathBuf>,
}

pub struct Run {
    pub cwd: PathBuf,
    pub jobs: Vec<Job>,
    notes: Vec<Redacted>,
}

/// The part of a run that lies in one project.
pub struct Job {
    pub linter: Linter,
    pub request: Request,
}

impl Job {
    pub fn owns(&self, file: &File) -> bool {
        Arc::ptr_eq(&self.linter.project.root, &file.root)
    }
}

impl Run {
    /// Groups the paths by project, and loads each project.
    pub fn prepare(run: &RunOptions) -> Result<Self, Error> {
        let options = &run.options;
        let unsaved = run.unsaved.as_ref().map(|(path, text)| (options.locate(path), text));
        let mut targets: Vec<_> = run.paths.iter().map(|path| options.locate(path)).collect();
        targets.extend(unsaved.iter().map(|(path, _)| path.clone()));
        let given = run.paths.iter().chain(run.unsaved.as_ref().map(|(path, _)| path));
        let given = given.map(|path| paths::normalize(&options.cwd.join(path)));
        let named_links: Vec<_> =
            given.zip(targets.clone()).filter(|(link, real)| link != real).collect();
        // A git mode opens each repository that a path lies in. All share their compiled policies.
        let (mut repositories, compiled) = (IndexMap::new(), PolicyCache::default());
        let mut by_root: BTreeMap<(ProjectRoot, usize), Vec<PathBuf>> = BTreeMap::new();
        let home = run.home.as_ref().map(|home| options.locate(home));
        // From a policy's own repository, `impact` compares that repository's versions of it.
        let imposed_here = options.extends.iter().map(|path| options.locate(path)).find(|path| {
            matches!(run.mode, Mode::FilesByPolicyOf(_))
                && git::find_root(path).is_some_and(|top| Some(top) == git::find_root(&options.cwd))
        });
        let is_default = targets.is_empty();
        for target in if is_default {
            vec![home.clone().unwrap_or_else(|| options.cwd.clone())]
        } else {
            targets
        } {
            let anchor = imposed_here.as_ref().unwrap_or(&target);
            let top = (run.mode != Mode::Files).then(|| git::find_root(anchor)).flatten();
            if !repositories.contains_key(&top) {
                let mut revisions = Revisions::open(&run.mode, anchor, repositories.is_empty())?;
                revisions.resolver.compiled = compiled.clone();
                repositories.insert(top.clone(), revisions);
            }
            let Some((nth, _, revisions)) = repositories.get_full(&top) else { continue };
            let root = revisions.resolver.root_of(&target, options);
            let whole = if is_default { revisions.default_target(&root) } else { None };
            let root = if home.is_some() {
                ProjectRoot { folder: target.clone(), is_marked: true, ..root }
            } else {
                root
            };
            by_root.entry((root, nth)).or_default().push(whole.unwrap_or(target));
        }

        let (mut jobs, mut notes) = (Vec::new(), Vec::new());
        for ((root, nth), targets) in by_root {
            let revisions = &repositories[nth];
            let project = Project::load(&root, options, &revisions.resolver)?;
            let mut vfs = Vfs::new(&project.root, revisions.checked.clone(), targets);
            let own_links = named_links.iter().filter(|(_, real)| vfs.targets.contains(real));
            vfs.named_links = own_links.cloned().collect();
            vfs.ignored_files = match (run.no_ignore, run.paths.is_empty()) {
                (true, _) => IgnoredFiles::Check,
                (false, true) => IgnoredFiles::Skip,
                (false, false) => IgnoredFiles::SkipAndTell,
            };
            if run.home.is_some() {
                (vfs.is_home, vfs.named_links) = (true, user_files(&project.root, &project.policy));
                vfs.targets = vfs.named_links.iter().map(|(_, real)| real.clone()).collect();
            }
            if let Some((path, text)) = unsaved.as_ref().filter(|(it, _)| vfs.targets.contains(it))
            {
                vfs.overlay.insert(path.clone(), Arc::clone(text));
            }
            let changes = ChangeSet::of(revisions, &project, &vfs, run.changed_only)?;
            notes.extend(revisions.unapplied_note(&project));
            for id in &options.select {
                let lacks_changes = changes.is_none() && project.form_of(id) == Some(Form::Change);
                let need = if project.needs_agent(id) {
                    Some("`candlint hook`")
                } else {
                    lacks_changes.then_some("--staged, --base or --history")
                };
                notes.extend(
                    need.map(|need| {
                        workspace::redact(&format!("{id} did not run: it needs {need}"))
                    }),
                );
            }
            jobs.push(Job { linter: Linter::new(project), request: Request { vfs, changes } });
        }
        Ok(Self { cwd: options.cwd.clone(), jobs, notes })
    }

    pub fn check(&self, progress: &Progress) -> Outcome {
        let mut all = Outcome { notes: self.notes.clone(), ..Outcome::default() };
        let mut secrets = Vec::new();
        for Job { linter, request } in &self.jobs {
            let Outcome { mut report, mut notes, mut unused_kinds, mut errors } =
                linter.check(request, progress);
            all.report.findings.append(&mut report.findings);
            all.report.summary += report.summary;
            all.report.suppressed.append(&mut report.suppressed);
            all.notes.append(&mut notes);
            all.unused_kinds.append(&mut unused_kinds);
            all.errors.append(&mut errors);
            secrets.push(report.secrets);
        }
        if let [only] = &secrets[..] {
            all.report.secrets = Arc::clone(only);
        } else {
            all.hide(&secrets);
        }
        all
    }

    pub fn job_of(&self, file: &File) -> Option<&Job> {
        self.jobs.iter().find(|job| job.owns(file))
    }

    /// The parts of a file that a report shows, with the whole run's `secrets` masked.
    pub fn masked(&self, file: &File, regions: &[Region], secrets: &Secrets) -> Vec<Masked> {
        let masked = |job: &Job| job.linter.masked(&job.request.vfs, file, regions);
        self.job_of(file).into_iter().flat_map(masked).map(|part| part.and(secrets)).collect()
    }
}

/// Rewrites each path, which starts at its project's root, to start at `folder`.
pub fn show_paths_from(folder: &Path, findings: &mut [Finding]) {
    for location in findings.iter_mut().flat_map(Finding::locations_mut) {
        if *location.file.root != *folder || location.file.path.starts_with("..") {
            let absolute = paths::normalize(&location.file.root.join(location.path.as_str()));
            location.path = workspace::redact_path(&paths::shown_from(folder, &absolute));
        }
    }
}
