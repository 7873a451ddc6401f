//! One run of `check`, whose paths may lie in several projects: a linter for each, and one report.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::Progress;
use super::job::{Job, Role};
use super::merge::merge;
use super::pipeline::Outcome;
use super::plan::{Planner, RunOptions};
use crate::detect::{Masked, Secrets};
use crate::diagnostic::Finding;
use crate::paths;
use crate::source::Region;
use crate::vfs::File;
use crate::workspace::{self, Error};

pub struct Run {
    pub cwd: PathBuf,
    /// One job for each project. The first check adds the jobs of nested projects.
    pub jobs: Vec<Job>,
    planner: Planner,
}

impl Run {
    /// Groups the paths by project, and loads each project.
    pub fn prepare(run: &RunOptions) -> Result<Self, Error> {
        let mut planner = Planner::new(run);
        Ok(Self { cwd: run.options.cwd.clone(), jobs: planner.named_jobs()?, planner })
    }

    /// A run of these jobs. No other project joins it, unless one of them is named.
    pub fn of_jobs(jobs: Vec<Job>) -> Self {
        let cwd = jobs.first().map(|job| job.linter.project.cwd.clone()).unwrap_or_default();
        Self { cwd, jobs, planner: Planner::new(&RunOptions::default()) }
    }

    /// Runs every job and merges the outcomes. Nested projects join the run as the walk finds them.
    pub fn check(&mut self, progress: &Progress) -> Outcome {
        let mut outcomes = Vec::new();
        while let Some(Job { linter, request, role, .. }) = self.jobs.get(outcomes.len()) {
            let mut outcome = linter.check(request, progress);
            if *role == Role::Named {
                let (nth, found) = (outcomes.len(), &outcome.config_files);
                let errors = self.planner.add_nested(&mut self.jobs, nth, found);
                outcome.errors.extend(errors);
            }
            outcomes.push(outcome);
        }
        let (mut outcome, mut seen) = (merge(&self.jobs, outcomes), HashSet::new());
        outcome.notes.splice(..0, self.planner.notes.iter().cloned());
        outcome.notes.retain(|note| seen.insert(note.clone()));
        outcome
    }

    /// Sets a file's content in every job's overlay, so that all projects see the same bytes.
    pub fn overlay(&mut self, path: &Path, content: &Arc<[u8]>) {
        for job in &mut self.jobs {
            job.request.vfs.overlay.insert(path.to_owned(), Arc::clone(content));
        }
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
