//! The files that differ between two trees, as far as they may hold records.

use crate::git::{Commit, Oid};
use crate::vfs::File;

#[derive(Clone, Default)]
pub struct TreeDiff {
    /// The diff's commit. `None` for the net change of a branch or of the index.
    pub commit: Option<CommitInfo>,
    pub olds: Vec<File>,
    pub news: Vec<File>,
    /// Whether change rules run on this diff. Under `--base` they run on the net change alone.
    pub runs_rules: bool,
    /// Whether this compares a merge with a parent other than the first. Such a diff is not a step
    /// in a record's history.
    pub is_of_merged_side: bool,
    /// For a diff of a merged side: the file versions that the merge's first-parent line replaced.
    /// A record that matches one of them was changed by that line, not dropped by the merge.
    pub superseded: Vec<File>,
}

#[derive(Clone, Default)]
pub struct CommitInfo {
    pub id: Oid,
    /// The commit time, in seconds since 1970.
    pub time: i64,
    pub is_merge: bool,
    /// Whether it is among the commits that are checked.
    pub is_in_range: bool,
    /// Whether it is on the first-parent line of the base, whose changes add up to the base's tree.
    pub is_on_base: bool,
}

impl TreeDiff {
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.olds.iter().chain(&self.news).chain(&self.superseded)
    }

    pub fn commit_id(&self) -> Option<&Oid> {
        self.commit.as_ref().map(|commit| &commit.id)
    }

    pub fn is_empty(&self) -> bool {
        self.files().next().is_none()
    }

    /// The part of this diff that `keeps` chooses.
    pub fn filtered(&self, keeps: impl Fn(&File) -> bool) -> Self {
        let kept = |files: &[File]| files.iter().filter(|file| keeps(file)).cloned().collect();
        Self {
            commit: self.commit.clone(),
            olds: kept(&self.olds),
            news: kept(&self.news),
            superseded: kept(&self.superseded),
            ..*self
        }
    }
}

impl CommitInfo {
    pub fn of(commit: &Commit, is_in_range: bool) -> Self {
        let is_merge = commit.parents.len() > 1;
        Self { id: commit.id.clone(), time: commit.time, is_merge, is_in_range, is_on_base: false }
    }
}
