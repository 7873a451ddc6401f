//! The git trees of each mode: the one that is checked, the one before it, and the policy's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::Error;
use super::policy_resolver::PolicyResolver;
use super::project::Project;
use super::root::ProjectRoot;
use crate::config;
use crate::detect::Redacted;
use crate::git::{Commit, FileChange, Oid, Repository};
use crate::vfs::{GitTree, Store};
use crate::words::listed;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The files on disk.
    #[default]
    Files,
    /// The files on disk, checked with the policy of this commit.
    FilesByPolicyOf(String),
    Staged,
    Base {
        reference: String,
        policy_from: PolicyFrom,
    },
    History,
}

impl Mode {
    /// Whether the checked change may bring its own policy.
    pub fn trusts_change(&self) -> bool {
        matches!(self, Self::Staged | Self::Base { policy_from: PolicyFrom::Head, .. })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PolicyFrom {
    #[default]
    Base,
    Head,
}

/// The trees of one run.
pub struct Revisions {
    pub checked: Store,
    pub resolver: PolicyResolver,
    pub mode: Mode,
    /// The tree that the checked tree is compared with. `None` under `--history`.
    pub before: Option<Arc<GitTree>>,
    /// The changes from `before` to the checked tree.
    pub changes: Vec<FileChange>,
    /// The range, parents before children.
    pub commits: Vec<Commit>,
    /// `HEAD`, and the base or what is being merged. Their ancestors hold the history before the range.
    pub tips: Vec<Oid>,
}

impl Revisions {
    /// Opens the trees that `mode` needs. Only a run's first repository can be the one that a
    /// hook's variables name.
    pub fn open(mode: &Mode, target: &Path, is_first: bool) -> Result<Self, Error> {
        let disk = Self {
            checked: Store::Disk,
            resolver: PolicyResolver::default(),
            mode: mode.clone(),
            before: None,
            changes: Vec::new(),
            commits: Vec::new(),
            tips: Vec::new(),
        };
        if *mode == Mode::Files {
            return Ok(disk);
        }
        let folder = target.ancestors().find(|folder| folder.is_dir()).unwrap_or(target);
        let repository = &Arc::new(if is_first {
            Repository::open(folder)?
        } else {
            Repository::open_nested(folder)?
        });
        let tree = |name: &str, commit: Option<&Oid>| {
            GitTree::of_commit(repository, name, commit).map_err(Error::from)
        };
        if let Mode::FilesByPolicyOf(reference) = mode {
            let trusted = tree(reference, Some(&repository.unambiguous_commit(reference)?))?;
            return Ok(Self { resolver: PolicyResolver::of_commit(trusted), ..disk });
        }
        let mut tips = Vec::new();
        let (checked, trusted, before, commits) = match mode {
            Mode::Files | Mode::FilesByPolicyOf(_) | Mode::Staged => {
                let head = || {
                    tips.extend(repository.head()?.into_iter().chain(repository.merge_head()?));
                    tree("HEAD", tips.first())
                };
                let (index, head) = rayon::join(|| GitTree::of_index(repository), head);
                let index = index?;
                (Arc::clone(&index), index, Some(head?), Vec::new())
            }
            Mode::Base { reference, policy_from } => {
                let (base, head) =
                    (repository.unambiguous_commit(reference)?, repository.commit("HEAD")?);
                tips = vec![Arc::clone(&head), Arc::clone(&base)];
                let fork = repository.merge_base(&base, &head)?;
                let checked = tree("HEAD", Some(&head))?;
                let trusted = match policy_from {
                    PolicyFrom::Base => tree(reference, Some(&base))?,
                    PolicyFrom::Head => Arc::clone(&checked),
                };
                (
                    checked,
                    trusted,
                    Some(tree("the merge base", Some(&fork))?),
                    repository.log(Some(&base), &head)?,
                )
            }
            Mode::History => {
                let head = repository.head()?;
                tips.extend(head.clone());
                let commits = head.as_ref().map(|head| repository.log(None, head)).transpose()?;
                let checked = tree("HEAD", head.as_ref())?;
                (Arc::clone(&checked), checked, None, commits.unwrap_or_default())
            }
        };
        let changes = before.as_ref().map(|before| before.changes_to(&checked)).unwrap_or_default();
        let resolver = PolicyResolver::in_git(trusted, Arc::clone(&checked));
        Ok(Self { checked: Store::Git(checked), resolver, before, changes, commits, tips, ..disk })
    }

    /// The folder that a git mode checks when no path is named.
    pub fn default_target(&self, root: &ProjectRoot) -> Option<PathBuf> {
        let Store::Git(tree) = &self.checked else { return None };
        let top = tree.repository.root();
        // A configuration that the command line names may lie anywhere, and still applies to the repository.
        let is_found =
            root.config.as_ref().is_none_or(|config| config.ends_with(config::FILE_NAME));
        Some(if is_found && root.folder.starts_with(top) { &root.folder } else { top }.to_owned())
    }

    /// A note on the configuration and policy files that exist but were not applied.
    pub fn unapplied_note(&self, project: &Project) -> Option<Redacted> {
        if let Mode::FilesByPolicyOf(reference) = &self.mode {
            let layer = project.chain.extended.iter().find(|it| matches!(it.store, Store::Disk))?;
            let path = project.shown(&layer.config.place.file.path);
            let note =
                format!("{reference} does not have {path}, so both checks read it from the disk");
            return Some(project.policy.detectors.redact(&note));
        }
        let Store::Git(tree) = &self.checked else { return None };
        let note = match &self.mode {
            Mode::Base { reference, policy_from: PolicyFrom::Base } => {
                let paths =
                    self.changes.iter().map(|change| tree.repository.root().join(&change.path));
                let edited: BTreeSet<_> = paths
                    .filter(|path| project.depends_on(path))
                    .map(|path| project.shown(&path))
                    .collect();
                let advice = "`--policy-from head` tries the new one";
                (!edited.is_empty()).then(|| {
                    let edited = listed(edited, "and");
                    format!("this branch changes {edited}, but the policy of {reference} was applied; {advice}")
                })
            }
            _ => Some(project.config_file.absolute())
                .filter(|path| !project.has_config && path.exists())
                .map(|path| {
                    format!(
                        "{} was not applied, because git does not have it",
                        project.shown(&path)
                    )
                }),
        };
        note.map(|note| project.policy.detectors.redact(&note))
    }
}
