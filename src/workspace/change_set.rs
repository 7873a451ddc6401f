//! The changes that a git mode checks in one project.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::claim::PathClaims;
use super::diff_builder::{DiffBuilder, project_prefix};
use super::error::Error;
use super::merged_sides;
use super::project::Project;
use super::revisions::{Mode, Revisions};
use super::tree_diff::TreeDiff;
use crate::formats::Decoded;
use crate::git::{self, CommitGraph, FileChange, Oid, Signatures};
use crate::paths;
use crate::policy::Need;
use crate::vfs::{File, GitTree, Store, Vfs};

#[derive(Default)]
pub struct ChangeSet {
    /// Each commit, parents before children, and then the net change.
    pub diffs: Vec<TreeDiff>,
    /// The commits whose ancestors hold the records' history. If empty, `diffs` are the linear
    /// history.
    pub history_tips: Vec<Oid>,
    /// The commit of `--base`, or else `HEAD` under `--staged`.
    pub base: Option<Oid>,
    /// Whether `diffs` reach back to the first commit.
    pub is_whole_history: bool,
    /// The commit graph, loaded when a rule first needs it.
    pub graph: OnceLock<CommitGraph>,
    pub positions: OnceLock<HashMap<Oid, usize>>,
    /// The absolute paths that the change, or any of its commits, touches.
    pub touched: BTreeSet<PathBuf>,
    /// The commits' signatures, if they are checked.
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
    /// Whether the hook checks a write, which must not wait for a search of the repository.
    pub is_write: bool,
}

/// The change that `--changed-only` limits the report to.
pub struct ChangedOnly {
    /// The files that changed, from the project's root.
    pub paths: HashSet<Box<str>>,
    /// The commits of the range.
    pub commits: HashSet<Oid>,
    /// The tree before the change.
    pub before: Store,
}

impl ChangeSet {
    /// Builds the change set for a project. `None` outside the git modes.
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
        let prefix = project_prefix(vfs, checked);
        let changes = || {
            let all =
                revisions.changes.iter().chain(commits.iter().flat_map(|commit| &commit.changes));
            all.filter(|change| change.path.starts_with(&prefix))
        };
        let absolute = |change: &FileChange| checked.repository.root().join(&change.path);
        let touched: BTreeSet<_> = changes().map(absolute).collect();
        let builder =
            DiffBuilder::new(vfs, checked, PathClaims::with_former(project, vfs, &touched));
        let mut diffs = builder.of_commits(commits, |_| true)?;
        if *mode == Mode::History {
            diffs.iter_mut().for_each(|diff| diff.runs_rules = true);
            diffs = merged_sides::add_to_history(&builder, checked, commits, diffs)?;
        }
        diffs.extend(before.as_ref().map(|it| builder.net(it, &revisions.changes, commits)));
        if let (Mode::Staged, [head, merged]) = (mode, &revisions.tips[..]) {
            diffs.push(merged_sides::of_index(&builder, checked, head, merged)?);
        }
        diffs.retain(|diff| !diff.is_empty());

        let base = if commits.is_empty() { None } else { before.as_ref() };
        let base_files = base.into_iter().flat_map(|tree| tree.files());
        let from_root = |path: &PathBuf| paths::relative(&project.root, path).into();
        let linked = diffs.iter().flat_map(|diff| &diff.news).map(|file| file.path.clone());
        Ok(Some(Self {
            history_tips: revisions.tips.clone(),
            base: revisions.tips.get(usize::from(*mode != Mode::Staged)).cloned(),
            is_whole_history: *mode == Mode::History,
            graph: OnceLock::new(),
            positions: OnceLock::new(),
            signatures: if *mode == Mode::Staged { None } else { signatures(project, checked)? },
            base_blobs: base_files.map(|(_, blob)| Arc::clone(&blob.oid)).collect(),
            former_policy: before.clone().filter(|_| mode.trusts_change()),
            removed: changes().filter(|change| change.new.is_none()).map(absolute).collect(),
            changed_only: changed_only.then(|| ChangedOnly {
                paths: touched.iter().map(from_root).chain(linked).collect(),
                commits: commits.iter().map(|commit| Arc::clone(&commit.id)).collect(),
                before: before.clone().map_or(Store::Empty, Store::Git),
            }),
            touched,
            diffs,
            is_by_agent: false,
            is_write: false,
        }))
    }

    /// Whether the change rules compare a new version of this file.
    pub fn compares(&self, path: &str) -> bool {
        let compared = self.diffs.iter().filter(|diff| diff.runs_rules);
        compared.flat_map(|diff| &diff.news).any(|file| *file.path == *path)
    }

    /// The index of a commit in `diffs`.
    pub fn position(&self, commit: &Oid) -> Option<usize> {
        let index = || {
            let ids = self.diffs.iter().enumerate().rev();
            ids.filter_map(|(nth, diff)| Some((diff.commit_id()?.clone(), nth))).collect()
        };
        self.positions.get_or_init(index).get(commit).copied()
    }

    /// Whether a rule with this `needs` can run.
    pub fn offers(&self, need: Option<Need>) -> bool {
        need.is_none_or(|need| match need {
            Need::Signers => self.signatures.is_some(),
            Need::Agent => self.is_by_agent,
            Need::Author => {
                let mut commits = self.diffs.iter().flat_map(|diff| &diff.commit);
                self.is_by_agent
                    || self.signatures.is_some()
                    || commits.any(|commit| commit.is_in_range)
            }
        })
    }

    /// The words of a configuration or policy file before the change. `None` unless the change is
    /// checked with its own version of that file.
    pub fn former_words(&self, path: &Path) -> Option<HashSet<String>> {
        let tree =
            self.former_policy.as_ref().filter(|it| path.starts_with(it.repository.root()))?;
        let text = Decoded::new(Store::Git(Arc::clone(tree)).read(path).unwrap_or_default()).text;
        Some(
            text.split(|c: char| !c.is_ascii_alphanumeric()).map(str::to_ascii_lowercase).collect(),
        )
    }

    /// The diff of each commit, in the range or before it, limited to the files that `keeps`
    /// selects. `only` may give a superset of their paths from the root, which makes git faster.
    pub fn history_of(
        &self,
        project: &Project,
        vfs: &Vfs,
        keeps: impl Fn(&File) -> bool,
        only: Option<&HashSet<&str>>,
    ) -> Result<Vec<TreeDiff>, git::Error> {
        let in_range = self.diffs.iter().filter(|it| it.commit.is_some() && !it.is_of_merged_side);
        let mut diffs: Vec<_> = match &vfs.store {
            Store::Git(tree) if !self.history_tips.is_empty() && !self.is_whole_history => {
                let claims = PathClaims::with_former(project, vfs, &self.touched);
                let (builder, top) = (DiffBuilder::new(vfs, tree, claims), tree.repository.root());
                // Git knows a file neither by a link's path nor by an escaped name.
                let pathspec = |path: &&str| {
                    let absolute = paths::normalize(&vfs.root.join(path));
                    let is_plain = !path.contains("\\x") && tree.resolve(&absolute)? == absolute;
                    is_plain.then(|| paths::relative(top, &absolute))
                };
                let pathspecs: Option<Vec<_>> =
                    only.and_then(|it| it.iter().map(pathspec).collect());
                let commits = tree
                    .repository
                    .log_of_paths(&self.history_tips, &pathspecs.unwrap_or_default())?;
                let range: HashSet<_> = in_range.filter_map(TreeDiff::commit_id).collect();
                let mut diffs = builder.of_commits(&commits, |id| range.contains(id))?;
                let mut on_base = self.base.as_ref();
                for (commit, diff) in commits.iter().zip(&mut diffs).rev() {
                    if let Some(info) = diff.commit.as_mut().filter(|it| on_base == Some(&it.id)) {
                        (info.is_on_base, on_base) = (true, commit.parents.first());
                    }
                }
                diffs.iter().map(|diff| diff.filtered(&keeps)).collect()
            }
            _ => in_range.map(|diff| diff.filtered(&keeps)).collect(),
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

/// Loads the allowed signers. `None` if the project names none.
fn signatures(project: &Project, checked: &GitTree) -> Result<Option<Signatures>, Error> {
    let Some(allowed) = project.allowed_signers()? else { return Ok(None) };
    Ok(Some(Signatures::new(&checked.repository, allowed)?))
}
