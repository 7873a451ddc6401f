//! Git errors, and the commands that resolve them.

use std::io;
use std::path::PathBuf;

use super::objects::Oid;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run `{program}`: {cause}")]
    CannotRun { program: &'static str, cause: io::Error },
    #[error("`git {command}` failed: {reason}")]
    Failed { command: &'static str, reason: String },
    #[error("`git {0}` printed something unexpected")]
    UnexpectedOutput(&'static str),
    #[error("{} is not in a git repository", .0.display())]
    NoRepository(PathBuf),
    #[error("a repository without a working tree has no staged files")]
    NoWorkTree,
    #[error("GIT_INDEX_FILE names {}, which does not exist", .0.display())]
    MissingIndex(PathBuf),
    #[error("the index is unmerged: {0:?} has a conflict")]
    Unmerged(String),
    #[error("`{reference}` names no commit in this {}", if *.shallow { "shallow clone" } else { "repository" })]
    MissingRef { reference: String, shallow: bool },
    #[error("`{name}` is ambiguous: it could mean {}", refs.join(" or "))]
    AmbiguousRef { name: String, refs: Vec<String> },
    #[error("git {0} checks a key's dates against the clock instead of the commit's date")]
    TooOldForSignatures(String),
    #[error("this shallow clone lacks the history to check")]
    Shallow,
    #[error("commits {0} and {1} have no history in common")]
    Unrelated(Oid, Oid),
    #[error("git object {0} is missing or damaged")]
    MissingObject(Oid),
    #[error("cannot write the allowed signers to a temporary file: {0}")]
    SignersFile(io::Error),
}

const UNSHALLOW: &str = "In GitHub Actions set `fetch-depth: 0`; in GitLab CI set `GIT_DEPTH: 0`.";

impl Error {
    pub fn help(&self) -> Option<String> {
        Some(match self {
            Self::CannotRun { program: "ssh-keygen", .. } => {
                "Install OpenSSH 8.9 or later: git checks signatures with its `ssh-keygen`.".into()
            }
            Self::CannotRun { .. } | Self::UnexpectedOutput(_) => {
                "Put git 2.34 or later on the PATH; `git --version` shows which you have.".into()
            }
            Self::Failed { reason, .. } if reason.contains("safe.directory") => {
                "Another user owns the repository, as is usual in a container. If you trust it, run the `git config` command above.".into()
            }
            Self::Failed { .. } => "Run `git status` and `git fsck` to see what is wrong with the repository.".into(),
            Self::NoRepository(_) => "Run candlint inside a repository, or make one with `git init`.".into(),
            Self::NoWorkTree => "Check its commits with `--base REF` or `--history`.".into(),
            Self::MissingIndex(_) => "Run `unset GIT_INDEX_FILE` to check the repository's own index.".into(),
            Self::Unmerged(_) => "Resolve the conflicts that `git status` lists, then `git add` those files.".into(),
            Self::MissingRef { reference, shallow } => {
                let short = reference.strip_prefix("refs/remotes/").unwrap_or(reference);
                let branch = short.strip_prefix("origin/").unwrap_or("BRANCH");
                let refspec = format!("{branch}:refs/remotes/origin/{branch}");
                if *shallow {
                    format!("Fetch it with its history: `git fetch --unshallow origin {refspec}`. {UNSHALLOW}")
                } else {
                    format!("Check the spelling, or fetch it: `git fetch origin {refspec}`.")
                }
            }
            Self::AmbiguousRef { refs, .. } => {
                format!("Give the full name, such as `{}`.", refs.last()?)
            }
            Self::TooOldForSignatures(_) => "Use git 2.35 or later with `signers`.".into(),
            Self::Shallow => format!("Run `git fetch --unshallow`. {UNSHALLOW}"),
            Self::Unrelated(..) => "Name a base that this branch grew from, or use `--history`.".into(),
            Self::MissingObject(_) => {
                "Run `git fsck`. In a partial clone, set GIT_NO_LAZY_FETCH=0 to let git fetch what it lacks.".into()
            }
            Self::SignersFile(_) => return None,
        })
    }
}
