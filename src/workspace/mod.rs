//! One whole check, from finding the configuration to suppression.

mod baseline;
mod examples;
mod failure;
mod job;
mod modes;
mod owner;
mod papers;
mod past;
mod project;
mod rule_selection;
mod session;
mod setup;
mod suppress;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::examples::{TestResults, test_examples};
pub use self::failure::{Error, redact};
pub use self::job::Job;
use self::modes::Revisions;
pub use self::modes::{Mode, PolicyFrom};
pub use self::owner::PolicyResolver;
use self::past::ChangeSet;
pub use self::project::Project;
pub use self::rule_selection::rule_advice;
pub use self::session::Session;
pub use self::setup::{Options, ProjectRoot};
use crate::detect::{Masked, Redacted, Secrets};
use crate::diagnostic::File;
use crate::linter::{Finding, Progress, Report};
use crate::paths;
use crate::source::Region;
use crate::vfs::Vfs;
use crate::words::count;

/// What to check, and how.
#[derive(Clone, Default)]
pub struct Request {
    pub setup: Options,
    /// With none, the working folder; in a git mode, the whole project.
    pub paths: Vec<PathBuf>,
    /// Text to check as if it were the file at that path.
    pub unsaved: Option<(PathBuf, Arc<[u8]>)>,
    pub mode: Mode,
    pub changed_only: bool,
}

/// A request with its policies loaded. Its paths may lie in several projects.
pub struct Run {
    pub cwd: PathBuf,
    pub jobs: Vec<Job>,
    pub notes: Vec<Redacted>,
}

#[derive(Default)]
pub struct Outcome {
    pub report: Report,
    pub notes: Vec<Redacted>,
    /// What could not be read. The report covers the rest, but the run has not passed.
    pub failures: Vec<Error>,
}

impl Outcome {
    /// A gate that is pointed at the wrong place must not look like one that passed.
    pub fn emptiness(&self) -> Option<Error> {
        let Report { findings, summary, .. } = &self.report;
        (summary.files == 0 && findings.is_empty() && self.failures.is_empty()).then(|| {
            let skipped =
                format!(": {} held no record of a known kind", count(summary.skipped, "file"));
            let skipped = if summary.skipped > 0 { skipped.as_str() } else { "" };
            let help = "Check the path, or define a kind for these files. \
                `--allow-empty` lets such a run pass.";
            Error::new(format!("there is nothing to check{skipped}")).help(help.to_owned())
        })
    }
}

impl Run {
    pub fn prepare(request: &Request) -> Result<Self, Error> {
        let setup = &request.setup;
        let mut targets: Vec<_> = request.paths.iter().map(|path| setup.locate(path)).collect();
        let unsaved = request.unsaved.as_ref().map(|(path, text)| (setup.locate(path), text));
        targets.extend(unsaved.iter().map(|(path, _)| path.clone()));
        let views = Revisions::open(&request.mode, targets.first().unwrap_or(&setup.cwd))?;

        let mut by_home: BTreeMap<ProjectRoot, Vec<PathBuf>> = BTreeMap::new();
        if targets.is_empty() {
            let home = views.owner.home_of(&setup.cwd, setup);
            let whole = views.default_target(&home).unwrap_or_else(|| setup.cwd.clone());
            by_home.insert(home, vec![whole]);
        }
        targets.into_iter().for_each(|target| {
            by_home.entry(views.owner.home_of(&target, setup)).or_default().push(target)
        });

        let (mut jobs, mut notes) = (Vec::new(), Vec::new());
        for (home, targets) in by_home {
            let project = Project::load(&home, setup, &views.owner)?;
            let mut snapshot = Vfs::new(&project.root, views.judged.clone(), targets);
            let own = unsaved.iter().filter(|(path, _)| snapshot.targets.contains(path));
            snapshot.overlay = own.map(|(path, text)| (path.clone(), Arc::clone(text))).collect();
            let past = ChangeSet::of(&views, &project, &snapshot, request.changed_only)?;
            notes.extend(views.unapplied(&project));
            for id in setup.select.iter().filter(|id| past.is_none() && project.is_change_rule(id))
            {
                notes.push(redact(&format!(
                    "{id} did not run: it needs --staged, --base or --history"
                )));
            }
            jobs.push(Job { project, snapshot, past });
        }
        Ok(Self { cwd: setup.cwd.clone(), jobs, notes })
    }

    pub fn check(&self, progress: &Progress) -> Outcome {
        let mut all = Outcome { notes: self.notes.clone(), ..Outcome::default() };
        let mut secrets = Vec::new();
        for job in &self.jobs {
            let Outcome { mut report, mut notes, mut failures } = job.check(progress, &mut secrets);
            all.report.findings.append(&mut report.findings);
            all.report.summary.add(report.summary);
            all.notes.append(&mut notes);
            all.failures.append(&mut failures);
        }
        all.report.hide(&secrets);
        if self.jobs.len() > 1 {
            suppress::number_repeats(&mut all.report.findings);
        }
        all
    }

    pub fn job_of(&self, file: &File) -> Option<&Job> {
        self.jobs.iter().find(|job| job.holds(file))
    }

    /// The parts of a file that a report shows.
    pub fn masked(&self, file: &File, regions: &[Region], secrets: &Secrets) -> Vec<Masked> {
        let masked = |job: &Job| job.engine(&Progress::default()).masked(file, regions);
        self.job_of(file).into_iter().flat_map(masked).map(|part| part.and(secrets)).collect()
    }
}

/// Rewrites each path, which starts at its project's root, to start at `folder`.
pub fn show_paths_from(folder: &Path, findings: &mut [Finding]) {
    let locations = findings
        .iter_mut()
        .flat_map(|finding| [&mut finding.location].into_iter().chain(&mut finding.related));
    for location in locations
        .filter(|location| *location.file.root != *folder || location.file.path.starts_with(".."))
    {
        let absolute = paths::normalize(&location.file.root.join(location.path.as_str()));
        location.path = failure::redact_path(&paths::shown_from(folder, &absolute));
    }
}
