//! What an embedding program can use. It is small because all of it must keep working.

use std::fmt;
use std::path::Path;

use crate::diagnostic::Severity;
use crate::linter::{self, Progress};
use crate::report::short_line;
use crate::workspace::{self, Options, Request, Run};

/// Checks files and folders as `candlint check` does, each by its nearest `candlint.yaml`.
///
/// # Errors
///
/// When a policy has a mistake, a path cannot be read, or there is nothing to check.
pub fn check(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Report, Error> {
    let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
    Ok(judge(&Request { setup: Options::here()?, paths, ..Request::default() })?)
}

/// Checks `content` as if it were the file at `path`, which need not exist yet.
///
/// # Errors
///
/// When a policy has a mistake, or the path is excluded.
pub fn check_content(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<Report, Error> {
    let unsaved = Some((path.as_ref().to_owned(), content.as_ref().into()));
    Ok(judge(&Request { setup: Options::here()?, unsaved, ..Request::default() })?)
}

fn judge(request: &Request) -> Result<Report, workspace::Error> {
    let mut outcome = Run::prepare(request)?.check(&Progress::default());
    if let Some(failure) = outcome.failures.pop().or_else(|| outcome.emptiness()) {
        return Err(failure);
    }
    workspace::show_paths_from(&request.setup.cwd, &mut outcome.report.findings);
    Ok(Report { findings: outcome.report.findings.into_iter().map(Finding).collect() })
}

/// The result of a check that could be made.
#[derive(Debug)]
pub struct Report {
    findings: Vec<Finding>,
}

impl Report {
    /// Errors and warnings, in the order of their places.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether no finding is an error.
    pub fn passes(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }
}

/// One broken rule. It holds no secret, and displays as a line of `--format short`.
#[derive(Debug)]
pub struct Finding(linter::Finding);

impl Finding {
    /// The rule's id, such as `content/secret`.
    pub fn rule(&self) -> &str {
        &self.0.rule
    }

    /// False for a warning.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// What is wrong. It may quote the checked file, so escape it wherever you show it.
    pub fn message(&self) -> &str {
        self.0.message.as_str()
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_ref().map(|help| help.as_str())
    }

    /// Relative to the working folder when it is below it.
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

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&short_line(&self.0))
    }
}

/// Why a check could not be made. Treat it as a refusal, never as a pass.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl From<workspace::Error> for Error {
    fn from(failure: workspace::Error) -> Self {
        let mistakes = failure.mistakes.iter().map(short_line);
        Self(mistakes.chain([failure.message.to_string()]).collect::<Vec<_>>().join("\n"))
    }
}
