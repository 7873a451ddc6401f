//! The location of a project's root and configuration.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProjectRoot {
    pub folder: PathBuf,
    pub config: Option<PathBuf>,
    /// Whether git or a configuration marks the folder. If not, it is just the working folder.
    pub is_marked: bool,
    /// Whether only the project's locked rules run, on the files of a project below it.
    pub is_locks_only: bool,
}

impl ProjectRoot {
    pub fn of_config(config: &Path) -> Self {
        let folder = config.parent().unwrap_or(config).to_owned();
        Self { folder, config: Some(config.to_owned()), is_marked: true, is_locks_only: false }
    }

    /// A folder that has no configuration.
    pub fn bare(folder: PathBuf, is_marked: bool) -> Self {
        Self { folder, config: None, is_marked, is_locks_only: false }
    }
}
