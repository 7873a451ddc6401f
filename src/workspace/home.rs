//! Finds the files under the home folder that the packs name for `check --user`, and opens no other.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::error::Error;
use crate::globs::Globs;
use crate::paths;
use crate::policy::Policy;

pub fn home_folder() -> Result<PathBuf, Error> {
    let home = env::home_dir().filter(|home| home.is_dir());
    home.ok_or_else(|| Error::new("cannot find the home folder").help("Set HOME to it.".to_owned()))
}

/// The folders under the home folder that an environment variable puts elsewhere.
pub struct MovedFolders(Vec<MovedFolder>);

struct MovedFolder {
    usual: PathBuf,
    actual: PathBuf,
}

impl MovedFolders {
    pub fn new(home: &Path, policy: &Policy) -> Self {
        let moved = |(folder, variable): &(String, String)| {
            let actual = std::path::absolute(env::var_os(variable)?).ok()?;
            Some(MovedFolder { usual: home.join(folder), actual: paths::normalize(&actual) })
        };
        Self(policy.home_variables.iter().filter_map(moved).collect())
    }

    /// Maps a file's usual path to its actual one.
    pub fn actual(&self, usual: &Path) -> PathBuf {
        let moved = |it: &MovedFolder| Some(it.actual.join(usual.strip_prefix(&it.usual).ok()?));
        self.0.iter().find_map(moved).unwrap_or_else(|| usual.to_owned())
    }

    /// The usual path of a file that lies in a moved folder.
    pub fn usual(&self, actual: &Path) -> Option<PathBuf> {
        self.0.iter().find_map(|it| Some(it.usual.join(actual.strip_prefix(&it.actual).ok()?)))
    }
}

/// Each file by its usual path under `home`, and where it really is.
pub fn user_files(home: &Path, policy: &Policy) -> Vec<(PathBuf, PathBuf)> {
    let (moved, mut files) = (MovedFolders::new(home, policy), BTreeMap::new());
    for pattern in &policy.home {
        let (first, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
        let usual = home.join(first);
        let (start, globs) = (paths::normalize(&moved.actual(&usual)), Globs::new([rest]));
        for path in candidates(start.clone(), rest) {
            let below = paths::relative(&start, &path);
            if let (true, Ok(real)) =
                (rest.is_empty() || globs.covers(&below), paths::canonical(&path))
            {
                files.insert(paths::normalize(&usual.join(below)), real);
            }
        }
    }
    files.into_iter().collect()
}

/// The files below `path` that may match `pattern`. It enters only the folders that could hold one.
fn candidates(path: PathBuf, pattern: &str) -> Vec<PathBuf> {
    let (step, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    let entries = |depth| {
        let walk = WalkDir::new(&path).min_depth(1).max_depth(depth).follow_links(true).into_iter();
        walk.filter_entry(|entry| entry.file_name() != ".git")
            .flatten()
            .map(walkdir::DirEntry::into_path)
    };
    match step {
        "" => path.is_file().then_some(path).into_iter().collect(),
        "**" => entries(usize::MAX).filter(|path| path.is_file()).collect(),
        _ if step.contains(['*', '?', '{', '[']) => {
            let globs = Globs::new([step]);
            let matching = entries(1).filter(|entry| globs.covers(&paths::relative(&path, entry)));
            matching.flat_map(|entry| candidates(entry, rest)).collect()
        }
        _ => candidates(path.join(step), rest),
    }
}
