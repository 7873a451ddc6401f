//! Finds the changes of a merged branch that the merge drops. A diff against the first parent
//! cannot show them, so `git merge -s ours` could drop a rollback unseen.

use std::collections::HashMap;
use std::sync::Arc;

use super::diff_builder::{DiffBuilder, Links};
use super::tree_diff::TreeDiff;
use crate::git::{self, Commit, CommitGraph, FileChange, Oid};
use crate::vfs::GitTree;

/// Inserts the diffs against a merge's other parents after the merge's own diff. `diffs` must have
/// one entry for each of `commits`.
pub fn add_to_history(
    builder: &DiffBuilder<'_>,
    checked: &Arc<GitTree>,
    commits: &[Commit],
    diffs: Vec<TreeDiff>,
) -> Result<Vec<TreeDiff>, git::Error> {
    let sides = checked.repository.merged_sides(commits)?;
    if sides.is_empty() {
        return Ok(diffs);
    }
    let graph = CommitGraph::new(commits.iter().map(|commit| (&commit.id, &commit.parents[..])));
    let (links, mut sides, mut all) =
        (builder.links_of(checked), sides.iter().peekable(), Vec::new());
    for (commit, diff) in commits.iter().zip(diffs) {
        let info = diff.commit.clone();
        all.push(diff);
        while let Some(side) = sides.next_if(|side| side.id == commit.id) {
            let own = || {
                let positions = graph.ancestors_without(&commit.id, &side.parents[0]).into_iter();
                positions.map(|nth| &commits[nth]).filter(|own| own.id != commit.id).collect()
            };
            all.push(TreeDiff {
                commit: info.clone(),
                ..dropped(builder, &links, &side.changes, own)
            });
        }
    }
    Ok(all)
}

/// The changes of the commit being `merged` that the index drops.
pub fn of_index(
    builder: &DiffBuilder<'_>,
    index: &Arc<GitTree>,
    head: &Oid,
    merged: &Oid,
) -> Result<TreeDiff, git::Error> {
    let own = match index.repository.log(Some(merged), head) {
        Err(git::Error::Shallow) => return Ok(TreeDiff::default()),
        own => own?,
    };
    let changes =
        GitTree::of_commit(&index.repository, "MERGE_HEAD", Some(merged))?.changes_to(index);
    Ok(dropped(builder, &builder.links_of(index), &changes, || own.iter().collect()))
}

/// Keeps the `changes` from the merged branch to the merge that the `own` commits do not explain.
/// `own` gives the commits that the merged branch lacks.
fn dropped<'c>(
    builder: &DiffBuilder<'_>,
    links: &Links,
    changes: &[FileChange],
    own: impl FnOnce() -> Vec<&'c Commit>,
) -> TreeDiff {
    let is_relevant = |change: &&FileChange| !builder.of_changes([*change], [links; 2]).is_empty();
    let changes: Vec<_> = changes.iter().filter(is_relevant).collect();
    if changes.is_empty() {
        return TreeDiff::default();
    }
    let mut by_path: HashMap<&str, Vec<&FileChange>> = HashMap::new();
    for change in own().into_iter().flat_map(|commit| &commit.changes) {
        by_path.entry(&change.path).or_default().push(change);
    }
    let own_changes =
        |change: &FileChange| by_path.get(&*change.path).into_iter().flatten().copied();
    let (explained, mut dropped): (Vec<_>, Vec<_>) = changes
        .into_iter()
        .partition(|change| own_changes(change).any(|own| own.old == change.old));
    let superseded =
        builder.of_changes(dropped.iter().flat_map(|it| own_changes(it)), [links; 2]).olds;
    // A file that seems deleted may have been renamed.
    if dropped.iter().any(|change| change.new.is_none()) {
        dropped.extend(explained.into_iter().filter(|change| change.old.is_none()));
    }
    TreeDiff {
        runs_rules: true,
        is_of_merged_side: true,
        superseded,
        ..builder.of_changes(dropped, [links; 2])
    }
}
