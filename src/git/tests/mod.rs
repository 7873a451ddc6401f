//! Tests on scratch repositories, with the real git.

mod contents;
mod history;
mod places;
mod signatures;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::locate::GitEnv;
use super::{Oid, Repository, TreeEntry};

pub fn ignore_user_config(git: &mut Command) {
    git.envs([
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("XDG_CONFIG_HOME", "/dev/null"),
    ]);
}

struct Scratch {
    root: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        Self { root: dunce::canonicalize(folder.path()).unwrap(), _folder: folder }
    }

    fn new() -> Self {
        let scratch = Self::empty();
        scratch.git("init -b main");
        scratch
    }

    fn cloned(&self, options: &str) -> Self {
        let clone = Self::empty();
        clone.git(&format!("clone {options} file://{} .", self.root.display()));
        clone
    }

    /// Builds a git command from `line`, which is split at spaces.
    fn command(&self, line: &str) -> Command {
        let mut git = Command::new("git");
        GitEnv::plain(&self.root).apply(&mut git);
        ignore_user_config(&mut git);
        git.args(["-c", "user.name=dev", "-c", "user.email=dev@example.com"]).args(line.split(' '));
        git
    }

    fn git(&self, line: &str) -> String {
        let output = self.command(line).output().expect("cannot run `git`");
        assert!(output.status.success(), "git {line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn commit(&self) -> Oid {
        self.git("add -A");
        self.git("commit --allow-empty -m change");
        self.head()
    }

    fn head(&self) -> Oid {
        self.git("rev-parse HEAD").into()
    }

    fn open(&self) -> Repository {
        Repository::at(GitEnv::plain(&self.root)).unwrap()
    }
}

fn paths(entries: &[TreeEntry]) -> Vec<&str> {
    entries.iter().map(|entry| entry.path.as_str()).collect()
}

fn text(repository: &Repository, oid: &Oid) -> String {
    let mut text = String::new();
    repository
        .read_blobs(&[oid], &mut |_, _, content| drop(content.read_to_string(&mut text)))
        .unwrap();
    text
}
