//! The command line's options that decide which rules run.

use std::path::{Path, PathBuf};

use super::error::Error;
use crate::paths;
use crate::policy::Builtins;
use crate::vfs::io_message;

#[derive(Clone, Default)]
pub struct Options {
    /// The working folder, absolute and with links resolved.
    pub cwd: PathBuf,
    pub config: Option<PathBuf>,
    pub extends: Vec<PathBuf>,
    pub policies: Vec<PathBuf>,
    pub builtins: Builtins,
    pub kind: Option<String>,
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    /// Whether to skip the project's own baseline, as when it is being written and need not exist
    /// yet.
    pub skips_baseline: bool,
    /// Whether unknown rule names are allowed. Set for a project that the command line did not
    /// name.
    pub allows_unknown_rules: bool,
}

impl Options {
    /// The defaults, in the working folder of this process.
    pub fn here() -> Result<Self, Error> {
        let cwd = std::env::current_dir().map_err(|error| {
            Error::new(format!("cannot find the working folder: {}", io_message(&error)))
        })?;
        Ok(Self { cwd, ..Self::default() })
    }

    /// The defaults, as if `folder` were the working folder.
    pub fn in_folder(folder: &Path) -> Result<Self, Error> {
        let real = folder.read_dir().and_then(|_| paths::canonical(folder));
        let cwd = real.map_err(|error| Error::of_io("read", folder, Path::new(""), &error))?;
        Ok(Self { cwd, ..Self::default() })
    }

    /// The options for a project above or below the one that was named.
    pub fn for_other_project(&self) -> Self {
        Self { config: None, kind: None, allows_unknown_rules: true, ..self.clone() }
    }

    /// The absolute path with links to folders resolved. A link to a file stays, to be checked as one.
    pub fn locate(&self, path: &Path) -> PathBuf {
        let path = self.cwd.join(path);
        let real_parent = || Some(paths::canonical(path.parent()?).ok()?.join(path.file_name()?));
        let real = if path.is_dir() { paths::canonical(&path).ok() } else { real_parent() };
        real.unwrap_or_else(|| paths::normalize(&path))
    }
}
