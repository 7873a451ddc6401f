//! Asks git which files it ignores.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout};

use super::command::{GitCommand, KillOnDrop};
use super::error::Error;
use super::locate::GitEnv;
use super::repository::Repository;
use crate::paths::{os_path, with_slashes};

/// The untracked files and whole folders under `below` that git ignores, as paths that start with `root`.
///
/// Returns nothing if `below` is itself ignored, since the user named it. `nested` means that
/// `root` is not the repository that a hook's variables describe.
pub fn ignored(root: &Path, below: &Path, nested: bool) -> Result<Vec<PathBuf>, Error> {
    let git_env = if nested { GitEnv::plain(root) } else { GitEnv::inherited(root) };
    let Ok(inside) = below.strip_prefix(root) else { return Ok(Vec::new()) };
    let relative = os_path(&with_slashes(&Path::new(".").join(inside)));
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

/// One `git check-ignore` process, which answers for any number of paths.
pub struct IgnoreCheck {
    requests: ChildStdin,
    responses: BufReader<ChildStdout>,
    _process: KillOnDrop,
}

impl IgnoreCheck {
    pub fn start(repository: &Repository) -> Result<Self, Error> {
        let options = ["--stdin", "-z", "--verbose", "--non-matching", "--no-index"];
        let (requests, responses, process) =
            repository.git("check-ignore").args(options).spawn()?;
        Ok(Self { requests, responses, _process: process })
    }

    /// Whether a pattern covers this path from the root, which need not exist. Git dies on a path
    /// that leads through a link.
    pub fn ignores(&mut self, path: &str) -> io::Result<bool> {
        // The `./` prefix stops git from reading the path as pathspec magic.
        self.requests.write_all(format!("./{}\0", path.replace('\0', "")).as_bytes())?;
        let mut fields: [Vec<u8>; 4] = Default::default();
        for field in &mut fields {
            if self.responses.read_until(0, field)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let [_source, _line, pattern, _path] = fields;
        Ok(!matches!(pattern[0], 0 | b'!'))
    }
}
