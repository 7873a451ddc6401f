//! What a run is told before it reads anything.

use std::path::{Path, PathBuf};

use super::Error;
use crate::paths;
use crate::policy::Builtins;
use crate::vfs::plainly;

/// The options that decide which rules run.
#[derive(Clone, Default)]
pub struct Options {
    /// Absolute, and without links.
    pub cwd: PathBuf,
    pub config: Option<PathBuf>,
    pub policies: Vec<PathBuf>,
    pub builtins: Builtins,
    pub kind: Option<String>,
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    /// Set while the baseline is being written, when it need not exist yet.
    pub skips_baseline: bool,
}

impl Options {
    pub fn here() -> Result<Self, Error> {
        let cwd = std::env::current_dir().map_err(|error| {
            Error::new(format!("cannot find the working folder: {}", plainly(&error)))
        })?;
        Ok(Self { cwd, ..Self::default() })
    }

    /// The absolute path with links to folders resolved. A link to a file stays, to be judged as one.
    pub fn locate(&self, path: &Path) -> PathBuf {
        let path = self.cwd.join(path);
        let real_parent = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let real = if path.is_dir() { path.canonicalize().ok() } else { real_parent() };
        real.unwrap_or_else(|| paths::normalize(&path))
    }
}

/// Where a project is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProjectRoot {
    pub root: PathBuf,
    pub config: Option<PathBuf>,
    /// False when the root is just the working folder.
    pub is_own: bool,
}
