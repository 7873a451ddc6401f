//! Why a run could not be made.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::detect::{Detectors, Masked, Redacted, Secrets};
use crate::diagnostic::{File, Fingerprint, Severity};
use crate::linter::{Finding, secrets_of};
use crate::owner_file::{ConfigError, ConfigFile, Place};
use crate::policy::{Builtins, Loader};
use crate::words::count;
use crate::{config, git, paths, vfs};

/// For words that must be shown when no policy could be loaded.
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
    /// The mistakes in the owner's files.
    pub mistakes: Vec<Finding>,
    sources: Vec<(Arc<ConfigFile>, Arc<File>, Secrets)>,
}

impl Error {
    pub fn new(message: impl AsRef<str>) -> Self {
        Self {
            message: redact(message.as_ref()),
            help: None,
            mistakes: Vec::new(),
            sources: Vec::new(),
        }
    }

    #[must_use]
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into().as_deref().map(redact), ..self }
    }

    /// For a file or folder that `action` failed on.
    pub fn of_io(action: &str, path: &Path, cwd: &Path, error: &std::io::Error) -> Self {
        Self::new(format!(
            "cannot {action} {}: {}",
            redact_path(&paths::shown_from(cwd, path)),
            vfs::plainly(error)
        ))
    }

    pub fn of_snapshot(error: vfs::Error, cwd: &Path) -> Self {
        match error {
            vfs::Error::Unreadable(path, error) | vfs::Error::Missing(path, error) => {
                Self::of_io("read", &path, cwd, &error)
            }
            vfs::Error::Git(error) => error.into(),
        }
    }

    /// `detectors` are those that could be loaded despite the mistakes.
    pub fn of_mistakes(mistakes: &[ConfigError], detectors: &Detectors, cwd: &Path) -> Self {
        let (mut failure, cwd) = (Self::new(""), Arc::from(cwd));
        // A rule on several kinds is checked once for each.
        let mut seen = HashSet::new();
        for mistake in mistakes {
            if seen.insert((&mistake.place.file.path, mistake.place.span(), &mistake.message)) {
                let finding = failure.finding(mistake, detectors, &cwd);
                failure.mistakes.push(finding);
            }
        }
        failure.mistakes.sort_by(|a, b| {
            (&a.location.path, a.location.region).cmp(&(&b.location.path, b.location.region))
        });
        let message = format!(
            "nothing was checked, because of {} above",
            count(failure.mistakes.len(), "mistake")
        );
        Self { message: redact(&message), ..failure }
    }

    /// An owner's file that a mistake lies in.
    pub fn masked(&self, file: &File) -> Vec<Masked> {
        let found = self.sources.iter().filter(|(_, known, _)| **known == *file);
        found.map(|(owners, _, secrets)| Masked::new(owners.read().source, secrets)).collect()
    }

    fn finding(
        &mut self,
        mistake: &ConfigError,
        detectors: &Detectors,
        cwd: &Arc<Path>,
    ) -> Finding {
        let mut locate = |place: &Place, label| {
            let (_, file, secrets) = self.source(&place.file, detectors, cwd);
            let region = place.file.document().source.region(place.span());
            detectors.redactor(Some(secrets)).locate(file, &place.pointer, region, label)
        };
        let location = locate(&mistake.place, mistake.related.as_ref().map(|_| "given again here"));
        let related =
            mistake.related.iter().map(|place| locate(place, Some("first given here"))).collect();
        let redactor =
            detectors.redactor(Some(&self.source(&mistake.place.file, detectors, cwd).2));
        let is_config = mistake.place.file.path.ends_with(config::FILE_NAME);
        Finding {
            rule: if is_config { "configuration" } else { "policy" }.into(),
            severity: Severity::Error,
            message: redactor.text(&mistake.message),
            help: mistake.help.as_deref().map(|help| redactor.text(help)),
            fingerprint: Fingerprint::new(
                "",
                location.path.as_str(),
                location.pointer.as_str(),
                &mistake.message,
            ),
            location,
            related,
            fix: None,
        }
    }

    fn source(
        &mut self,
        owners: &Arc<ConfigFile>,
        detectors: &Detectors,
        cwd: &Arc<Path>,
    ) -> &(Arc<ConfigFile>, Arc<File>, Secrets) {
        let known = self.sources.iter().position(|(known, ..)| known.path == owners.path);
        let at = known.unwrap_or_else(|| {
            let file = Arc::new(File::at(cwd, &cwd.join(&owners.path)));
            self.sources.push((Arc::clone(owners), file, secrets_of(detectors, owners.document())));
            self.sources.len() - 1
        });
        &self.sources[at]
    }
}

impl From<git::Error> for Error {
    fn from(error: git::Error) -> Self {
        Self::new(error.to_string()).help(error.help())
    }
}
