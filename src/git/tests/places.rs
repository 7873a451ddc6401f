//! Finding the repository, and what it ignores.

use std::ffi::OsString;
use std::path::Path;

use super::{Scratch, paths};
use crate::git::locate::GitEnv;
use crate::git::{Error, Repository, find_root, ignored};

fn open_in(folder: &Path, variables: &[(&str, &str)]) -> Result<Repository, Error> {
    let variable = |name: &str| {
        variables.iter().find(|(key, _)| *key == name).map(|(_, value)| OsString::from(value))
    };
    Repository::at(GitEnv::with_environment(folder, &variable))
}

#[test]
fn root_needs_a_real_git_folder() {
    let scratch = Scratch::new();
    scratch.write("a/.git/notes", "").write("a/b/.git", "no gitfile").git("init inner");
    assert_eq!(find_root(&scratch.root.join("a/b")), Some(scratch.root.clone()));
    assert_eq!(find_root(&scratch.root.join("inner/x")), Some(scratch.root.join("inner")));
    assert!(matches!(open_in(&Scratch::empty().root, &[]), Err(Error::NoRepository(_))));
}

#[test]
fn relative_variables_of_a_hook_hold_in_a_subfolder() {
    let scratch = Scratch::new();
    scratch.write("sub/a", "1").commit();
    scratch.write("b", "2").git("add b");
    std::fs::copy(scratch.root.join(".git/index"), scratch.root.join(".git/next")).unwrap();
    scratch.git("reset");
    let variables = [("GIT_INDEX_FILE", ".git/next"), ("GIT_DIR", ".git"), ("GIT_WORK_TREE", ".")];
    for count in 1..=3 {
        let repository = open_in(&scratch.root.join("sub"), &variables[..count]).unwrap();
        assert_eq!(repository.root(), scratch.root);
        assert_eq!(paths(&repository.index().unwrap().files), ["b", "sub/a"]);
    }
    let lost = open_in(&scratch.root, &[("GIT_INDEX_FILE", "nowhere")]).unwrap();
    assert!(matches!(lost.index(), Err(Error::MissingIndex(_))));
}

#[test]
fn linked_worktree_has_its_own_root_head_and_index() {
    let scratch = Scratch::new();
    let first = scratch.write("sub/a", "1").commit();
    scratch.write("b", "2").commit();
    scratch.git("worktree add --detach linked HEAD~");
    let linked = scratch.root.join("linked");
    let git_dir = scratch.root.join(".git/worktrees/linked");
    assert_eq!(find_root(&linked.join("sub")), Some(linked.clone()));
    for variables in [&[][..], &[("GIT_DIR", git_dir.to_str().unwrap())]] {
        let repository = open_in(&linked.join("sub"), variables).unwrap();
        assert_eq!(
            (repository.root(), repository.head().unwrap()),
            (&*linked, Some(first.clone()))
        );
        assert_eq!(paths(&repository.index().unwrap().files), ["sub/a"]);
    }
}

#[test]
fn working_tree_may_lie_apart_from_its_repository() {
    let scratch = Scratch::new();
    scratch.write("a", "1").commit();
    let tree = Scratch::empty();
    let repository =
        open_in(&scratch.root, &[("GIT_WORK_TREE", tree.root.to_str().unwrap())]).unwrap();
    assert_eq!(repository.root(), tree.root);
    assert_eq!(paths(&repository.index().unwrap().files), ["a"]);
}

#[test]
fn bare_repository_has_commits_but_no_index() {
    let origin = Scratch::new();
    let head = origin.write("a", "1").commit();
    let bare = origin.cloned("--bare");
    for variables in [&[][..], &[("GIT_DIR", ".")]] {
        let repository = open_in(&bare.root, variables).unwrap();
        assert_eq!(repository.root(), bare.root);
        assert_eq!(paths(&repository.tree(&head).unwrap().files), ["a"]);
        assert!(matches!(repository.index(), Err(Error::NoWorkTree)));
    }
}

#[test]
fn ignored_omits_tracked_files_and_named_folders() {
    let scratch = Scratch::new();
    for path in [
        "out/forced",
        "out/loose",
        "out/a/b/c",
        "[new]/kept",
        "[new]/x.log",
        "cache/y",
        "logs/z.log",
    ] {
        scratch.write(path, "");
    }
    scratch
        .write(".gitignore", "out/\ncache/\n*.log\n")
        .write("logs/kept", "")
        .git("add -f out/forced");
    let under = |below: &str| -> Vec<_> {
        let found = ignored(&scratch.root, &scratch.root.join(below), true).unwrap();
        found
            .iter()
            .map(|path| path.strip_prefix(&scratch.root).unwrap().display().to_string())
            .collect()
    };
    assert_eq!(under(""), ["[new]/x.log", "cache", "logs/z.log", "out/a", "out/loose"]);
    assert_eq!(under("[new]"), ["[new]/x.log"]);
    for named in ["out", "out/a", "out/a/b", "cache", "logs/z.log"] {
        assert_eq!(under(named), [""; 0], "{named}");
    }
}

#[cfg(unix)]
#[test]
fn configured_file_monitor_is_not_started() {
    let scratch = Scratch::new();
    scratch.write("a", "1").commit();
    scratch.write(".git/monitor", "touch started").git("config core.fsmonitor sh\t.git/monitor");
    scratch.open().index().unwrap();
    ignored(&scratch.root, &scratch.root, true).unwrap();
    assert!(!scratch.root.join("started").exists());
    scratch.git("status");
    assert!(scratch.root.join("started").exists());
}
