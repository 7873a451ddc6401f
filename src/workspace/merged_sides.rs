//! Finds what a merge leaves out of a branch that it brings in. A diff against the first parent
//! cannot show that, so `git merge -s ours` could drop a rollback unseen.

use std::collections::HashMap;

use super::diff_builder::{DiffBuilder, Links};
use super::tree_diff::TreeDiff;
use crate::git::{Commit, FileChange, Oid};

/// By a path and a content, the commits that replaced it.
pub struct Replacements<'a>(HashMap<(&'a str, Option<&'a Oid>), Vec<&'a Oid>>);

impl<'a> Replacements<'a> {
    pub fn of(commits: &'a [Commit]) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        for commit in commits {
            for change in &commit.changes {
                all.entry(replaced(change)).or_default().push(&commit.id);
            }
        }
        Self(all)
    }

    /// Of the `changes` from the merged branch to the merge, those that no commit of the first
    /// parent's own line accounts for. `is_own` tells such a commit.
    pub fn dropped(
        &self,
        builder: &DiffBuilder<'_>,
        links: &Links,
        changes: &'a [FileChange],
        is_own: impl Fn(&Oid) -> bool,
    ) -> TreeDiff {
        let is_relevant =
            |change: &&FileChange| !builder.of_changes([*change], [links; 2]).is_empty();
        let (explained, mut dropped): (Vec<_>, Vec<_>) =
            changes.iter().filter(is_relevant).partition(|change| {
                self.0.get(&replaced(change)).is_some_and(|by| by.iter().rev().any(|id| is_own(id)))
            });
        // A file that seems deleted may have been renamed.
        if dropped.iter().any(|change| change.new.is_none()) {
            dropped.extend(explained.into_iter().filter(|change| change.old.is_none()));
        }
        TreeDiff {
            runs_rules: true,
            is_of_merged_side: true,
            ..builder.of_changes(dropped, [links; 2])
        }
    }
}

fn replaced(change: &FileChange) -> (&str, Option<&Oid>) {
    (&change.path, change.old.as_ref().map(|blob| &blob.oid))
}
