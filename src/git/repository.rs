//! The index, trees and history of one repository.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::batch::CatFilePool;
use super::command::GitCommand;
use super::error::Error;
use super::locate::GitEnv;
use super::loose;
use super::objects::{Commit, Oid, TreeEntry};
use super::raw::{self, RawRecord};
use crate::paths::os_path;

/// The empty tree, which exists in every repository. A diff against it lists every file.
const EMPTY_TREE_SHA1: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const EMPTY_TREE_SHA256: &str = "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321";

pub struct Repository {
    /// Its folder is the root.
    pub(super) git_env: GitEnv,
    objects: PathBuf,
    empty_tree: &'static str,
    has_work_tree: bool,
    is_shallow: bool,
    readers: CatFilePool,
}

impl Repository {
    /// The repository that git would use in `cwd`, or that a hook's variables name.
    pub fn open(cwd: &Path) -> Result<Self, Error> {
        Self::at(GitEnv::inherited(&canonical(cwd)?))
    }

    pub(super) fn at(mut git_env: GitEnv) -> Result<Self, Error> {
        let queries = ["--show-object-format", "--is-shallow-repository", "--path-format=absolute"];
        let output =
            rev_parse(&git_env).args(queries).args(["--git-path", "objects"]).run().map_err(
                |error| match error {
                    Error::Failed { reason, .. }
                        if reason.starts_with("not a git repository (or any") =>
                    {
                        Error::NoRepository(git_env.folder.clone())
                    }
                    other => other,
                },
            )?;
        // A path may contain line feeds, so each call asks for only one, as its last line.
        let lines: Vec<_> = line(&output).splitn(3, |&byte| byte == b'\n').collect();
        let [format, shallow, objects] = lines[..] else {
            return Err(Error::UnexpectedOutput("rev-parse"));
        };
        let top = rev_parse(&git_env).args(["--show-toplevel"]).run();
        let has_work_tree = top.is_ok();
        let root = top.or_else(|_| rev_parse(&git_env).args(["--absolute-git-dir"]).run())?;
        let root = canonical(&os_path(line(&root)))?;
        // From outside its working tree, git would not find the repository again at the root.
        if !git_env.folder.starts_with(&root) && git_env.get("GIT_DIR").is_none() {
            let git_dir = rev_parse(&git_env).args(["--absolute-git-dir"]).run()?;
            git_env.set("GIT_DIR", os_path(line(&git_dir)));
        }
        git_env.folder = root;
        Ok(Self {
            git_env,
            objects: os_path(objects),
            empty_tree: if format == b"sha256" { EMPTY_TREE_SHA256 } else { EMPTY_TREE_SHA1 },
            has_work_tree,
            is_shallow: shallow == b"true",
            readers: CatFilePool::default(),
        })
    }

    /// The top of the working tree, or the git folder if there is none. Canonical.
    pub fn root(&self) -> &Path {
        &self.git_env.folder
    }

    /// The commit that `HEAD` names. `None` before the first commit.
    pub fn head(&self) -> Result<Option<Oid>, Error> {
        if let Some(output) =
            rev_parse(&self.git_env).args(["--verify", "--quiet", "HEAD"]).run_optional()?
        {
            return raw::oid(line(&output)).map(Some).ok_or(Error::UnexpectedOutput("rev-parse"));
        }
        // This fails for a damaged branch, which must not pass for an unborn one.
        self.git("symbolic-ref").args(["HEAD"]).run().map(|_| None)
    }

    /// Resolves `reference` to a commit.
    pub fn commit(&self, reference: &str) -> Result<Oid, Error> {
        let peeled = format!("{reference}^{{commit}}");
        let oid = match rev_parse(&self.git_env)
            .args(["--verify", "--quiet", "--end-of-options", &peeled])
            .run()
        {
            Ok(output) => raw::oid(line(&output)),
            Err(Error::Failed { .. }) => None,
            Err(other) => return Err(other),
        };
        oid.ok_or_else(|| Error::MissingRef {
            reference: reference.into(),
            shallow: self.is_shallow,
        })
    }

    pub fn merge_base(&self, a: &Oid, b: &Oid) -> Result<Oid, Error> {
        match self.git("merge-base").args([&**a, &**b]).run_optional()? {
            Some(output) => raw::oid(line(&output)).ok_or(Error::UnexpectedOutput("merge-base")),
            None if self.is_shallow => Err(Error::Shallow),
            None => Err(Error::Unrelated(a.clone(), b.clone())),
        }
    }

    /// The files that a commit would hold now: no submodules, and nothing that is only intended to be added.
    pub fn index(&self) -> Result<Vec<TreeEntry>, Error> {
        if !self.has_work_tree {
            return Err(Error::NoWorkTree);
        }
        // Git takes a missing index for an empty one, in which there would be nothing to find.
        if let Some(index) =
            self.git_env.get("GIT_INDEX_FILE").filter(|index| !self.root().join(index).exists())
        {
            return Err(Error::MissingIndex(index.into()));
        }
        self.files("diff-index", &["--cached", "--ita-invisible-in-index", self.empty_tree])
    }

    /// Every file of a commit, without submodules.
    pub fn tree(&self, commit: &Oid) -> Result<Vec<TreeEntry>, Error> {
        self.files("diff-tree", &[self.empty_tree, commit])
    }

    fn files(&self, command: &'static str, args: &[&str]) -> Result<Vec<TreeEntry>, Error> {
        let output = self.git(command).args(raw::OPTIONS).args(args).args(["--"]).run()?;
        let mut entries = Vec::new();
        for record in raw::parse(command, &output)? {
            match record {
                RawRecord::Change(change) => {
                    entries.extend(change.new.map(|blob| TreeEntry { path: change.path, blob }))
                }
                RawRecord::Unmerged(path) => return Err(Error::Unmerged(path)),
                RawRecord::Commit(_) => return Err(Error::UnexpectedOutput(command)),
            }
        }
        Ok(entries)
    }

    /// Every commit that `head` reaches and `since` does not, parents before children.
    pub fn log(&self, since: Option<&Oid>, head: &Oid) -> Result<Vec<Commit>, Error> {
        let walk = self.git("rev-list").args(["--topo-order", "--reverse", "--parents", head]);
        let listed = walk.args(since.map(|since| format!("^{since}"))).args(["--"]).run()?;
        let mut pairs = String::new();
        let mut merges = Vec::new();
        for commit_line in String::from_utf8_lossy(&listed).lines() {
            let commit_and_parent: Vec<_> = commit_line.split(' ').take(2).collect();
            // Reject even a true root commit: `since` may reach it through history that was not
            // fetched.
            if self.is_shallow && commit_and_parent.len() == 1 {
                return Err(Error::Shallow);
            }
            pairs.extend([&commit_and_parent.join(" "), "\n"]);
            merges.push(commit_line.split(' ').count() > 2);
        }

        let diff = self.git("diff-tree").args(raw::OPTIONS).args(["--stdin", "--root", "--always"]);
        let mut commits: Vec<Commit> = Vec::with_capacity(merges.len());
        for record in raw::parse("diff-tree", &diff.run_with_input(pairs.as_bytes())?)? {
            match (record, commits.last_mut()) {
                (RawRecord::Commit(id), _) => {
                    let is_merge = merges.get(commits.len()) == Some(&true);
                    commits.push(Commit { id, is_merge, changes: Vec::new() });
                }
                (RawRecord::Change(change), Some(commit)) => commit.changes.push(change),
                _ => return Err(Error::UnexpectedOutput("diff-tree")),
            }
        }
        if commits.len() == merges.len() {
            Ok(commits)
        } else {
            Err(Error::UnexpectedOutput("diff-tree"))
        }
    }

    /// Calls `visit` with the position, size and content of each object, in order. What it leaves
    /// unread is skipped, and it may itself read blobs.
    pub fn read_blobs(
        &self,
        oids: &[&Oid],
        visit: &mut dyn FnMut(usize, u64, &mut dyn Read),
    ) -> Result<(), Error> {
        let mut next = 0;
        for (position, oid) in oids.iter().enumerate() {
            if let Some(content) = loose::read(&self.objects, oid) {
                self.readers.read(&self.git_env, oids, next..position, visit)?;
                visit(position, content.len() as u64, &mut content.as_slice());
                next = position + 1;
            }
        }
        self.readers.read(&self.git_env, oids, next..oids.len(), visit)
    }

    fn git(&self, command: &'static str) -> GitCommand {
        GitCommand::new(&self.git_env, command)
    }
}

fn rev_parse(git_env: &GitEnv) -> GitCommand {
    GitCommand::new(git_env, "rev-parse")
}

fn line(output: &[u8]) -> &[u8] {
    output.strip_suffix(b"\n").unwrap_or(output)
}

fn canonical(folder: &Path) -> Result<PathBuf, Error> {
    folder.canonicalize().map_err(|_| Error::NoRepository(folder.into()))
}
