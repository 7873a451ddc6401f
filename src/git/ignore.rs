//! Asks git which untracked files a walk should leave out.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::command::GitCommand;
use super::error::Error;
use super::locate::GitEnv;
use crate::paths::os_path;

/// The untracked files and whole folders under `below` that git ignores, as paths that start with `root`.
///
/// Nothing if `below` is itself ignored, since the user named it. `nested` says that `root` is
/// another repository than the one that a hook's variables describe.
pub fn ignored(root: &Path, below: &Path, nested: bool) -> Result<Vec<PathBuf>, Error> {
    let git_env = if nested { GitEnv::plain(root) } else { GitEnv::inherited(root) };
    let Ok(inside) = below.strip_prefix(root) else { return Ok(Vec::new()) };
    let relative = Path::new(".").join(inside);
    let mut pathspec = OsString::from(":(literal)");
    pathspec.push(&relative);
    let listed = GitCommand::new(&git_env, "ls-files")
        .args(["-z", "--others", "--ignored", "--exclude-standard", "--directory", "--"])
        .args([pathspec])
        .run();

    // The list does not tell whether `below` is ignored, and deep in an ignored folder git fails to make one.
    let may_be_ignored = below != root && !listed.as_ref().is_ok_and(Vec::is_empty);
    if may_be_ignored && is_ignored(&git_env, &relative)? {
        return Ok(Vec::new());
    }
    let listed = listed?;
    let paths = listed
        .split(|&byte| byte == 0)
        .map(|name| root.join(os_path(name.strip_suffix(b"/").unwrap_or(name))));
    Ok(paths.filter(|path| !below.starts_with(path)).collect())
}

fn is_ignored(git_env: &GitEnv, path: &Path) -> Result<bool, Error> {
    Ok(GitCommand::new(git_env, "check-ignore")
        .args(["--quiet", "--no-index"])
        .args([path])
        .run_optional()?
        .is_some())
}
