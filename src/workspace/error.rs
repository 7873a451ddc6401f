//! Errors that prevent a check.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::config::{self, ConfigError, ConfigFile, Place};
use crate::detect::{Detectors, Masked, Redacted, Secrets};
use crate::diagnostic::{Finding, FindingBuilder, Location, Severity, Subject};
use crate::expr::CompileError;
use crate::policy::{Builtins, Loader};
use crate::vfs::{File, ReadError, io_message};
use crate::words::count;
use crate::{git, paths};

/// The built-in detectors, for redacting text when no policy could be loaded.
static BUILT_IN: LazyLock<Detectors> =
    LazyLock::new(|| Loader::new(&[], &|_| Ok(Vec::new()), Builtins::Off).finish().0.detectors);

pub fn redact(text: &str) -> Redacted {
    BUILT_IN.redact(text)
}

pub fn redact_path(path: &str) -> Redacted {
    BUILT_IN.redactor(None).path(path)
}

#[derive(Debug)]
pub struct Error {
    pub message: Redacted,
    pub help: Option<Redacted>,
    /// The errors in configuration and policy files, ready to be shown.
    pub findings: Vec<Finding>,
    sources: Vec<ErrorSource>,
}

/// A configuration or policy file that holds an error.
#[derive(Clone, Debug)]
struct ErrorSource {
    content: Arc<ConfigFile>,
    file: Arc<File>,
    secrets: Arc<Secrets>,
}

impl Error {
    pub fn new(message: impl AsRef<str>) -> Self {
        let (help, findings, sources) = Default::default();
        Self { message: redact(message.as_ref()), help, findings, sources }
    }

    #[must_use]
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into().as_deref().map(redact), ..self }
    }

    /// An error for a file or folder that `action` failed on.
    pub fn of_io(action: &str, path: &Path, cwd: &Path, error: &io::Error) -> Self {
        let path = redact_path(&paths::shown_from(cwd, path));
        Self::new(format!("cannot {action} {path}: {}", io_message(error)))
    }

    /// An error in an expression that the command line gave as `name`.
    pub fn of_expression(name: &str, text: &str, error: CompileError) -> Self {
        let column = text.get(..error.span.start).unwrap_or_default().chars().count() + 1;
        Self::new(format!("{} (at character {column} of {name})", error.message)).help(error.help)
    }

    pub fn of_read(error: &ReadError, cwd: &Path) -> Self {
        match error {
            ReadError::Unreadable(path, error) | ReadError::Missing(path, error) => {
                Self::of_io("read", path, cwd, error)
            }
            ReadError::Git(error) => Self::new(error.to_string()).help(error.help()),
        }
    }

    /// Collects configuration errors. They are redacted with the `detectors` that loaded despite
    /// them.
    pub fn of_config(errors: &[ConfigError], detectors: &Detectors, cwd: &Path) -> Self {
        let (mut all, cwd) = (Self::new(""), Arc::from(cwd));
        // A rule on several kinds is checked once for each.
        let mut seen = HashSet::new();
        for error in errors {
            if seen.insert((&error.place.file.path, error.place.span(), &error.message)) {
                all.add(error, detectors, &cwd);
            }
        }
        all.findings.sort_by_key(|found| (found.location.path.clone(), found.location.region));
        let mistakes = count(all.findings.len(), "mistake");
        Self {
            message: redact(&format!("nothing was checked, because of {mistakes} above")),
            ..all
        }
    }

    /// Rewords this error for a nested project in `folder`, which the rest of the run does not
    /// need.
    #[must_use]
    pub fn in_nested(self, folder: &Path, cwd: &Path) -> Self {
        let folder = redact_path(&paths::shown_from(cwd, folder));
        let cause = match self.findings.len() {
            0 => self.message.to_string(),
            mistakes => format!("it has {} above", count(mistakes, "mistake")),
        };
        let message =
            redact(&format!("the policy of the project in {folder} was not applied: {cause}"));
        let help = "Correct it, or leave the folder out with `exclude`.";
        Self { message, ..self }.help(help.to_owned())
    }

    /// The masked text of a configuration or policy file that holds one of the errors.
    pub fn masked(&self, file: &File) -> Vec<Masked> {
        let sources = self.sources.iter().filter(|source| *source.file == *file);
        sources.map(|source| Masked::new(source.content.read().source, &source.secrets)).collect()
    }

    fn add(&mut self, error: &ConfigError, detectors: &Detectors, cwd: &Arc<Path>) {
        let secrets = self.source(&error.place.file, detectors, cwd).secrets;
        let mut locate = |place: &Place, label| {
            let ErrorSource { file, secrets, .. } = self.source(&place.file, detectors, cwd);
            let redactor = detectors.redactor(Some(&secrets));
            Location::new(redactor, &file, &place.pointer, place.region(), label)
        };
        let location = locate(&error.place, None);
        let related = error.related.as_deref().map(|(place, label)| locate(place, Some(label)));
        let is_config = error.place.file.path.ends_with(config::FILE_NAME);
        let rule = if is_config { "configuration" } else { "policy" };
        let finding =
            FindingBuilder::new(detectors.redactor(Some(&secrets)), location, Subject::default())
                .message(&error.message)
                .help(error.help.as_ref())
                .related(related);
        self.findings.push(finding.build(&rule.into(), Severity::Error));
    }

    /// The source entry for a file. Cached, so that each file is scanned for secrets once.
    fn source(
        &mut self,
        content: &Arc<ConfigFile>,
        detectors: &Detectors,
        cwd: &Arc<Path>,
    ) -> ErrorSource {
        if let Some(known) = self.sources.iter().find(|known| known.content.path == content.path) {
            return known.clone();
        }
        let source = ErrorSource {
            content: Arc::clone(content),
            file: Arc::new(File::at(cwd, &cwd.join(&content.path))),
            secrets: detectors.secrets_of(content.document()),
        };
        self.sources.push(source.clone());
        source
    }
}

impl From<git::Error> for Error {
    fn from(error: git::Error) -> Self {
        Self::of_read(&error.into(), Path::new(""))
    }
}
