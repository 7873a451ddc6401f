//! The changes that a git mode checks in one project.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::error::Error;
use super::policy_sources::cannot_read;
use super::project::Project;
use super::revisions::{Mode, Revisions};
use super::tree_diff::{DiffBuilder, TreeDiff};
use crate::formats::Decoded;
use crate::git::{self, Commit, CommitGraph, FileChange, Oid, Signatures};
use crate::paths;
use crate::policy::Need;
use crate::vfs::{GitTree, Store, Vfs};

#[derive(Default)]
pub struct ChangeSet {
    /// Each commit, parents before children, and then the net change.
    pub diffs: Vec<TreeDiff>,
    /// The commits whose ancestors hold the records' history. With none, `diffs` are one line of it.
    pub history_tips: Vec<Oid>,
    /// Whether `diffs` reach back to the first commit.
    pub is_whole_history: bool,
    /// Read when a rule first asks.
    pub graph: OnceLock<CommitGraph>,
    /// Set if signatures are checked.
    pub signatures: Option<Signatures>,
    /// Blobs at the merge base. Their secrets are not reported against the branch.
    pub base_blobs: HashSet<Oid>,
    /// The tree before the change, if the policy comes from the tree after it.
    pub former_policy: Option<Arc<GitTree>>,
    /// The absolute paths of deleted files.
    pub removed: Vec<PathBuf>,
    pub changed_only: Option<ChangedOnly>,
    /// Whether an agent is known to make the change.
    pub is_by_agent: bool,
}

/// What `--changed-only` reports on.
pub struct ChangedOnly {
    /// The files that changed, from the project's root.
    pub paths: HashSet<Box<str>>,
    /// The commits of the range.
    pub commits: HashSet<Oid>,
    /// The absolute paths of deleted files.
    removed: BTreeSet<PathBuf>,
}

impl ChangedOnly {
    /// Whether the change deletes this file, or one in this folder.
    pub fn removes(&self, path: &Path) -> bool {
        self.removed.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path))
    }
}

impl ChangeSet {
    /// `None` outside the git modes.
    pub fn of(
        revisions: &Revisions,
        project: &Project,
        vfs: &Vfs,
        changed_only: bool,
    ) -> Result<Option<Self>, Error> {
        let Revisions { checked: Store::Git(checked), mode, before, commits, .. } = revisions
        else {
            return Ok(None);
        };
        let builder = DiffBuilder::new(vfs, project);
        let of_commit = |commit: &Commit| TreeDiff {
            runs_rules: *mode == Mode::History,
            ..builder.of_commit(commit, true)
        };
        let net =
            before.as_ref().map(|before| builder.net(before, checked, &revisions.changes, commits));
        let diffs: Vec<_> =
            commits.iter().map(of_commit).chain(net).filter(|it| !it.is_empty()).collect();

        let base = if commits.is_empty() { None } else { before.as_ref() };
        let base_files = base.into_iter().flat_map(|tree| tree.files());
        let changes =
            || revisions.changes.iter().chain(commits.iter().flat_map(|commit| &commit.changes));
        let absolute = |change: &FileChange| checked.repository.root().join(&change.path);
        let from_root = |change| paths::relative(&project.root, &absolute(change)).into();
        let removed = || changes().filter(|change| change.new.is_none()).map(absolute);
        let linked = diffs.iter().flat_map(|diff| &diff.news).map(|file| file.path.clone());
        Ok(Some(Self {
            history_tips: revisions.tips.clone(),
            is_whole_history: *mode == Mode::History,
            graph: OnceLock::new(),
            signatures: if *mode == Mode::Staged { None } else { signatures(project, checked)? },
            base_blobs: base_files.map(|(_, blob)| Arc::clone(&blob.oid)).collect(),
            former_policy: before.clone().filter(|_| mode.trusts_change()),
            removed: removed().collect(),
            changed_only: changed_only.then(|| ChangedOnly {
                paths: changes().map(from_root).chain(linked).collect(),
                commits: commits.iter().map(|commit| Arc::clone(&commit.id)).collect(),
                removed: removed().collect(),
            }),
            diffs,
            is_by_agent: false,
        }))
    }

    /// Whether a rule with this `needs` can run.
    pub fn offers(&self, need: Option<Need>) -> bool {
        need.is_none_or(|need| match need {
            Need::Signers => self.signatures.is_some(),
            Need::Agent => self.is_by_agent,
        })
    }

    /// Whether the change itself adds `text` to an owner's file that it is checked by.
    pub fn adds_to_policy(&self, path: &Path, text: &str) -> bool {
        let Some(tree) = &self.former_policy else { return false };
        let before = Store::Git(Arc::clone(tree)).read(path).unwrap_or_default();
        path.starts_with(tree.repository.root()) && !Decoded::new(before).text.contains(text)
    }

    /// What each commit, in the range or before it, did to the files at these paths from the root.
    pub fn history_of(
        &self,
        project: &Project,
        vfs: &Vfs,
        paths: &HashSet<&str>,
    ) -> Result<Vec<TreeDiff>, git::Error> {
        let in_range = self.diffs.iter().filter(|diff| diff.commit.is_some());
        let mut diffs: Vec<_> = match &vfs.store {
            Store::Git(tree) if !self.history_tips.is_empty() && !self.is_whole_history => {
                let (builder, top) = (DiffBuilder::new(vfs, project), tree.repository.root());
                let real = |path: &&str| vfs.store.resolve(&vfs.root.join(path));
                let from_top: Vec<_> =
                    paths.iter().filter_map(real).map(|it| paths::relative(top, &it)).collect();
                let range: HashSet<_> = in_range.filter_map(TreeDiff::commit_id).collect();
                // With signatures, read the history of every data file: the record may have been renamed.
                let is_whole = self.signatures.is_some();
                let commits = tree
                    .repository
                    .log_of_paths(&self.history_tips, if is_whole { &[] } else { &from_top })?;
                let diffs = commits.iter().map(|it| builder.of_commit(it, range.contains(&it.id)));
                diffs
                    .map(|diff| if is_whole { diff.of_data_files(paths) } else { diff.only(paths) })
                    .collect()
            }
            _ => in_range.map(|diff| diff.only(paths)).collect(),
        };
        diffs.retain(|diff| !diff.is_empty());
        if let Some(signatures) = &self.signatures {
            signatures.add_commits(diffs.iter().filter_map(TreeDiff::commit_id))?;
        }
        Ok(diffs)
    }

    pub fn is_ancestor(&self, vfs: &Vfs, ancestor: &str, commit: &str) -> Result<bool, git::Error> {
        if self.graph.get().is_none() {
            let graph = match &vfs.store {
                Store::Git(tree) if !self.history_tips.is_empty() => {
                    tree.repository.graph(&self.history_tips)?
                }
                _ => {
                    let ids: Vec<_> =
                        self.diffs.iter().filter_map(TreeDiff::commit_id).cloned().collect();
                    CommitGraph::new(
                        ids.iter()
                            .enumerate()
                            .map(|(nth, id)| (id, &ids[nth.saturating_sub(1)..nth])),
                    )
                }
            };
            self.graph.get_or_init(|| graph);
        }
        Ok(self.graph.get().is_some_and(|graph| graph.is_ancestor(ancestor, commit)))
    }

    /// The verified signers of a commit that [`Self::history_of`] gave.
    pub fn signers_of(&self, commit: &str) -> Result<Vec<String>, git::Error> {
        self.signatures.as_ref().map_or(Ok(Vec::new()), |signatures| signatures.signers_of(commit))
    }
}

/// `None` if the project names no signers.
fn signatures(project: &Project, checked: &GitTree) -> Result<Option<Signatures>, Error> {
    let Some((path, store, place)) = &project.signers else { return Ok(None) };
    let allowed = store.read(path).map_err(|error| {
        Error::of_config(
            &[cannot_read(place.clone(), &error)],
            &project.policy.detectors,
            &project.cwd,
        )
    })?;
    Ok(Some(Signatures::new(&checked.repository, &allowed)?))
}
