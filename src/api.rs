//! The public API for embedding candlint. It is kept small because all of it must stay compatible.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{self, Severity};
use crate::linter::{self, LoadedProjects, Outcome, Progress, Run, RunOptions};
use crate::report::short_line;
use crate::workspace::{self, Options};

/// The policy of one project, loaded once for any number of checks. Threads can share it.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let root = folder.path();
/// std::fs::write(root.join("candlint.yaml"), "rules: {memory/home-path: error}")?;
/// let linter = candlint::Linter::new(root)?;
///
/// assert!(linter.check_content("memory-bank/a.md", "The cache is in ~/.cache.\n")?.passes());
/// let report = linter.check_content("memory-bank/a.md", "The cache is in /home/maya/.cache.\n")?;
/// assert!(!report.passes());
/// assert_eq!(report.findings()[0].path(), "memory-bank/a.md");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Linter {
    projects: Arc<LoadedProjects>,
    options: Options,
}

impl Linter {
    /// Loads the policy that `candlint check` would use in the folder `root`. All input and output
    /// paths are relative to `root`, whatever the working folder is.
    ///
    /// # Errors
    ///
    /// When `root` is no folder, or the configuration or a policy has a mistake.
    pub fn new(root: impl AsRef<Path>) -> Result<Self, Error> {
        let options = Options::in_folder(root.as_ref())?;
        Ok(Self { projects: Arc::new(LoadedProjects::new(&options)?), options })
    }

    /// Checks files and folders, or the root if `paths` is empty. A nested project is also checked
    /// by its own policy, which is loaded on first use.
    ///
    /// # Errors
    ///
    /// When a path cannot be read, or there is nothing to check.
    pub fn check(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Report, Error> {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        run(&RunOptions { paths, ..self.run_options() })
    }

    /// Checks `content` as if it were the file at `path`, which need not exist yet.
    ///
    /// # Errors
    ///
    /// When the path is excluded.
    pub fn check_content(
        &self,
        path: impl AsRef<Path>,
        content: impl AsRef<[u8]>,
    ) -> Result<Report, Error> {
        let unsaved = Some((path.as_ref().to_owned(), content.as_ref().into()));
        run(&RunOptions { unsaved, ..self.run_options() })
    }

    fn run_options(&self) -> RunOptions {
        let loaded = Some(Arc::clone(&self.projects));
        RunOptions { options: self.options.clone(), loaded, ..RunOptions::default() }
    }
}

impl fmt::Debug for Linter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Linter").field("root", &self.options.cwd).finish_non_exhaustive()
    }
}

/// Checks files and folders as `candlint check` does, each by its nearest `candlint.yaml`.
///
/// # Errors
///
/// When a policy has a mistake, a path cannot be read, or there is nothing to check.
pub fn check(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Report, Error> {
    let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
    run(&RunOptions { options: Options::here()?, paths, ..RunOptions::default() })
}

/// Checks `content` as if it were the file at `path`, which need not exist yet.
///
/// # Errors
///
/// When a policy has a mistake, or the path is excluded.
pub fn check_content(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<Report, Error> {
    let unsaved = Some((path.as_ref().to_owned(), content.as_ref().into()));
    run(&RunOptions { options: Options::here()?, unsaved, ..RunOptions::default() })
}

fn run(options: &RunOptions) -> Result<Report, Error> {
    Report::new(Run::prepare(options)?.check(&Progress::default()), &options.options.cwd)
}

/// The result of a completed check.
#[derive(Debug)]
pub struct Report {
    findings: Vec<Finding>,
}

impl Report {
    fn new(mut outcome: Outcome, cwd: &Path) -> Result<Self, Error> {
        if let Some(error) = outcome.errors.pop().or_else(|| outcome.nothing_checked()) {
            return Err(error.into());
        }
        linter::show_paths_from(cwd, &mut outcome.report.findings);
        Ok(Self { findings: outcome.report.findings.into_iter().map(Finding).collect() })
    }

    /// Errors and warnings, sorted by location.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether no finding is an error.
    pub fn passes(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }
}

/// One broken rule. It holds no secret, and displays as a line of `--format short`.
pub struct Finding(diagnostic::Finding);

impl Finding {
    /// The rule's id, such as `content/secret`.
    pub fn rule(&self) -> &str {
        &self.0.rule
    }

    /// Whether the finding is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// A description of the problem. It may quote the checked file, so escape it for display.
    pub fn message(&self) -> &str {
        self.0.message.as_str()
    }

    /// Advice on how to fix the problem.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_ref().map(|help| help.as_str())
    }

    /// The file's path. It is relative to the linter's root, or else to the working folder, if the
    /// file is below that folder.
    pub fn path(&self) -> &str {
        self.0.location.path.as_str()
    }

    /// A JSON Pointer within the record.
    pub fn pointer(&self) -> &str {
        self.0.location.pointer.as_str()
    }

    /// The line and the column in characters, both from 1.
    pub fn position(&self) -> (u32, u32) {
        let start = self.0.location.region.start;
        (start.line, start.column)
    }
}

/// Omits the hashes that are computed from a secret.
impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Finding").field(&short_line(&self.0)).finish()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&short_line(&self.0))
    }
}

/// An error that prevented the check. Treat it as a refusal, never as a pass.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl From<workspace::Error> for Error {
    fn from(error: workspace::Error) -> Self {
        let errors = error.findings.iter().map(short_line);
        Self(errors.chain([error.message.to_string()]).collect::<Vec<_>>().join("\n"))
    }
}
