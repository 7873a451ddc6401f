//! Runs `candlint check` on the saved files of each workspace folder, apart from the message loop.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use crate::detect::Redacted;
use crate::diagnostic::Finding;
use crate::linter::{Outcome, Progress, Run, RunOptions};
use crate::workspace::{Options, redact};

/// The least pause before a scan. Writes come in bursts.
const PAUSE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Scan {
    /// Each finding, under every file that it labels.
    pub findings: BTreeMap<PathBuf, Vec<Arc<Finding>>>,
    /// What could not be checked, unless a finding says so.
    pub errors: BTreeSet<Redacted>,
    pub notes: BTreeSet<Redacted>,
    /// The folders whose policy did not load.
    unchecked: Vec<PathBuf>,
    ignored: Vec<Arc<HashSet<PathBuf>>>,
}

impl Scan {
    pub fn of(folders: &BTreeSet<PathBuf>) -> Self {
        let mut scan = Self::default();
        // A home folder may be huge, and is no project.
        let home = std::env::home_dir().unwrap_or_default();
        for folder in folders.iter().filter(|folder| !home.starts_with(folder)) {
            let options = Options { cwd: folder.clone(), ..Options::default() };
            match Run::prepare(&RunOptions { options, ..RunOptions::default() }) {
                Ok(mut run) => {
                    scan.add(run.check(&Progress::default()));
                    for project in run.jobs.iter().map(|job| &job.linter.project) {
                        let config = project.has_config.then(|| project.config_file.on_disk());
                        scan.notes.insert(project_line(&project.root, config.as_deref()));
                    }
                }
                Err(error) => {
                    scan.add(Outcome { errors: vec![error], ..Outcome::default() });
                    scan.unchecked.push(folder.clone());
                }
            }
        }
        scan
    }

    /// Keeps the earlier findings where nothing could be checked, so that those files do not look clean.
    pub fn keep_unchecked(&mut self, earlier: &Self) {
        for (path, findings) in &earlier.findings {
            // The mistakes of a policy have no pack in their names, and are found anew.
            let of_rules = findings.iter().filter(|finding| finding.rule.contains('/'));
            if self.unchecked.iter().any(|folder| path.starts_with(folder)) && path.exists() {
                self.findings.entry(path.clone()).or_insert_with(|| of_rules.cloned().collect());
            }
        }
    }

    /// Whether git ignores `path`, as it does a log or a build's folder.
    pub fn ignores(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.ignored.iter().any(|ignored| ignored.contains(above)))
    }

    fn add(&mut self, Outcome { mut report, notes, errors, ignored, .. }: Outcome) {
        for error in errors {
            if error.findings.is_empty() {
                self.errors.insert(error.message);
            }
            report.findings.extend(error.findings);
        }
        for finding in report.findings.into_iter().map(Arc::new) {
            for path in BTreeSet::from_iter(finding.locations().map(|it| it.file.on_disk())) {
                self.findings.entry(path).or_default().push(Arc::clone(&finding));
            }
        }
        self.notes.extend(notes);
        self.ignored.extend(ignored);
    }
}

/// The log's line on a project.
pub fn project_line(root: &Path, config: Option<&Path>) -> Redacted {
    let config = config.map_or("none, so the defaults apply".into(), Path::to_string_lossy);
    redact(&format!("project {}, configuration: {config}", root.display()))
}

/// Starts a thread that scans the folders that it is sent. Of several requests, it takes the last.
pub fn scanner(deliver: impl Fn(Scan) + Send + 'static) -> Sender<BTreeSet<PathBuf>> {
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        // Its own threads, so that an edit never queues behind a scan.
        let pool = rayon::ThreadPoolBuilder::new().build().ok();
        let mut pause = PAUSE;
        while let Ok(first) = requests.recv() {
            std::thread::sleep(pause);
            let (folders, start) = (requests.try_iter().last().unwrap_or(first), Instant::now());
            let scan = || Scan::of(&folders);
            deliver(pool.as_ref().map_or_else(scan, |pool| pool.install(scan)));
            // While files keep changing, scan for half of the time at most.
            pause = start.elapsed().clamp(PAUSE, 20 * PAUSE);
        }
    });
    sender
}
