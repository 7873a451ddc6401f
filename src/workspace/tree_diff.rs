//! The files that differ between two trees, as far as they may hold records.

use std::collections::HashSet;
use std::sync::Arc;

use super::claim::PathClaims;
use super::project::Project;
use crate::formats::Format;
use crate::git::{Blob, Commit, FileChange, Oid};
use crate::vfs::{File, FileFilter, FolderLink, GitTree, Vfs};

#[derive(Clone, Default)]
pub struct TreeDiff {
    /// `None` for the net change of a branch or of the index.
    pub commit: Option<CommitInfo>,
    pub olds: Vec<File>,
    pub news: Vec<File>,
    /// Whether change rules run on it. Under `--base` they run on the net change alone.
    pub runs_rules: bool,
}

#[derive(Clone, Default)]
pub struct CommitInfo {
    pub id: Oid,
    /// In seconds since 1970.
    pub time: i64,
    pub is_merge: bool,
    /// Whether it is among the commits that are checked.
    pub is_in_range: bool,
}

impl TreeDiff {
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.olds.iter().chain(&self.news)
    }

    pub fn commit_id(&self) -> Option<&Oid> {
        self.commit.as_ref().map(|commit| &commit.id)
    }

    pub fn is_empty(&self) -> bool {
        self.files().next().is_none()
    }

    /// The part of this diff that lies at these paths.
    pub fn only(&self, paths: &HashSet<&str>) -> Self {
        self.filtered(|path| paths.contains(path))
    }

    /// The same, with every file that can hold a record wherever it lies.
    pub fn of_data_files(&self, paths: &HashSet<&str>) -> Self {
        self.filtered(|path| paths.contains(path) || Format::of(path).is_data())
    }

    fn filtered(&self, keeps: impl Fn(&str) -> bool) -> Self {
        let kept =
            |files: &[File]| files.iter().filter(|file| keeps(&file.path)).cloned().collect();
        Self {
            commit: self.commit.clone(),
            olds: kept(&self.olds),
            news: kept(&self.news),
            ..*self
        }
    }
}

/// Chooses the versions of files that may hold records.
pub(super) struct DiffBuilder<'a> {
    vfs: &'a Vfs,
    claims: PathClaims<'a>,
    /// Those of the checked tree.
    folder_links: Vec<FolderLink>,
}

impl<'a> DiffBuilder<'a> {
    pub fn new(vfs: &'a Vfs, project: &'a Project) -> Self {
        let claims = PathClaims::new(project, vfs);
        Self { vfs, folder_links: vfs.folder_links(&claims), claims }
    }

    pub fn of_commit(&self, commit: &Commit, is_in_range: bool) -> TreeDiff {
        let is_merge = commit.parents.len() > 1;
        let info =
            CommitInfo { id: Arc::clone(&commit.id), time: commit.time, is_merge, is_in_range };
        TreeDiff { commit: Some(info), ..self.of_changes(&commit.changes) }
    }

    fn of_changes(&self, changes: &[FileChange]) -> TreeDiff {
        let version = |change: &FileChange, blob: &Option<Blob>| {
            self.wanted(&change.path, blob.as_ref().filter(|blob| !blob.is_link)?)
        };
        TreeDiff {
            olds: changes.iter().filter_map(|change| version(change, &change.old)).collect(),
            news: changes.iter().filter_map(|change| version(change, &change.new)).collect(),
            ..TreeDiff::default()
        }
    }

    /// With both trees at hand, a record behind a link is compared too. A file that
    /// `commits` changed and then restored is on both sides.
    pub fn net(
        &self,
        before: &GitTree,
        after: &GitTree,
        changes: &[FileChange],
        commits: &[Commit],
    ) -> TreeDiff {
        let mut diff = TreeDiff { runs_rules: true, ..self.of_changes(changes) };
        let [olds, news] = [before, after].map(|tree| self.behind_links(tree));
        let only_in = |these: &[File], those: &[File]| {
            let those: HashSet<_> = those.iter().collect();
            these.iter().filter(|file| !those.contains(file)).cloned().collect::<Vec<_>>()
        };
        diff.olds.extend(only_in(&olds, &news));
        diff.news.extend(only_in(&news, &olds));
        let mut seen: HashSet<_> = changes.iter().map(|change| &change.path).collect();
        let touched = commits.iter().flat_map(|commit| &commit.changes).map(|change| &change.path);
        for path in touched.filter(|path| seen.insert(path)) {
            let blob = after.blob(&after.repository.root().join(path)).filter(|blob| !blob.is_link);
            let restored = blob.and_then(|blob| self.wanted(path, blob));
            diff.olds.extend(restored.clone());
            diff.news.extend(restored);
        }
        diff
    }

    /// What is read only through a link. A file that is read under its own name is compared there.
    fn behind_links(&self, tree: &GitTree) -> Vec<File> {
        let links =
            tree.files().filter(|(path, blob)| blob.is_link && self.wanted(path, blob).is_some());
        let behind = |(path, _): (&str, _)| {
            let (real, blob) = tree.follow(path)?;
            let is_read_itself =
                Format::of(&real) == Format::of(path) && self.wanted(&real, blob).is_some();
            if is_read_itself { None } else { self.wanted(path, blob) }
        };
        links.filter_map(behind).collect()
    }

    /// Records are paired across the project, since one may move into or out of a named folder.
    fn wanted(&self, path: &str, blob: &Blob) -> Option<File> {
        let file = self.vfs.version(path, blob);
        let is_inside = !file.path.starts_with("..") || self.vfs.is_target(&file);
        if !is_inside || self.claims.wants(&file) {
            return is_inside.then_some(file);
        }
        let aliases = self.folder_links.iter().filter_map(|link| link.alias(&file.absolute()));
        let mut aliases =
            aliases.map(|it| File { storage: file.storage.clone(), ..File::at(&file.root, &it) });
        aliases.find(|alias| self.claims.wants(alias) && !self.claims.refuses(&file))
    }
}
