//! The changes that a git mode checks in one project.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::error::Error;
use super::policy_sources::cannot_read;
use super::project::Project;
use super::revisions::{Mode, Revisions};
use super::tree_diff::{DiffBuilder, TreeDiff};
use crate::git::{self, Commit, FileChange, Oid, Signatures};
use crate::paths;
use crate::policy::Need;
use crate::vfs::{GitTree, Store, Vfs};

#[derive(Default)]
pub struct ChangeSet {
    /// Each commit, parents before children, and then the net change.
    pub diffs: Vec<TreeDiff>,
    /// The commits whose ancestors hold the records' history. With none, `diffs` hold all of it.
    pub history_tips: Vec<Oid>,
    /// Set if signatures are checked.
    pub signatures: Option<Signatures>,
    /// Blobs at the merge base. Their secrets are not reported against the branch.
    pub base_blobs: HashSet<Oid>,
    /// The absolute paths of deleted files.
    pub removed: Vec<PathBuf>,
    /// With `--changed-only`, the paths that changed.
    pub changed_only: Option<HashSet<Box<str>>>,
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
        let linked = diffs.iter().flat_map(|diff| &diff.news).map(|file| file.path.clone());
        Ok(Some(Self {
            history_tips: revisions.tips.clone(),
            signatures: if *mode == Mode::Staged {
                None
            } else {
                signatures(revisions, project, checked)?
            },
            base_blobs: base_files.map(|(_, blob)| Arc::clone(&blob.oid)).collect(),
            removed: changes().filter(|change| change.new.is_none()).map(absolute).collect(),
            changed_only: changed_only.then(|| changes().map(from_root).chain(linked).collect()),
            diffs,
        }))
    }

    /// Whether a rule with this `needs` can run.
    pub fn offers(&self, need: Option<Need>) -> bool {
        need.is_none_or(|Need::Signers| self.signatures.is_some())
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
            Store::Git(tree) if !self.history_tips.is_empty() => {
                let (builder, top) = (DiffBuilder::new(vfs, project), tree.repository.root());
                let real = |path: &&str| vfs.store.resolve(&vfs.root.join(path));
                let from_top: Vec<_> =
                    paths.iter().filter_map(real).map(|it| paths::relative(top, &it)).collect();
                let range: HashSet<_> = in_range.filter_map(TreeDiff::commit_id).collect();
                let commits = tree.repository.log_of_paths(&self.history_tips, &from_top)?;
                commits
                    .iter()
                    .map(|it| builder.of_commit(it, range.contains(&it.id)).only(paths))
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

    /// The verified signers of a commit that [`Self::history_of`] gave.
    pub fn signers_of(&self, commit: &str) -> Result<Vec<String>, git::Error> {
        self.signatures.as_ref().map_or(Ok(Vec::new()), |signatures| signatures.signers_of(commit))
    }
}

/// `None` if the project names no signers.
fn signatures(
    revisions: &Revisions,
    project: &Project,
    checked: &GitTree,
) -> Result<Option<Signatures>, Error> {
    let Some((path, place)) = &project.signers else { return Ok(None) };
    let allowed =
        revisions.resolver.store_of(path, &project.store).read(path).map_err(|error| {
            Error::of_config(
                &[cannot_read(place.clone(), &error)],
                &project.policy.detectors,
                &project.cwd,
            )
        })?;
    Ok(Some(Signatures::new(&checked.repository, &allowed)?))
}
