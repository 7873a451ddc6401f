//! The changes that a git mode checks in one project.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::error::Error;
use super::policy_sources::cannot_read;
use super::project::Project;
use super::revisions::{Mode, Revisions};
use crate::formats::Format;
use crate::git::{Blob, Commit, FileChange, Oid};
use crate::paths;
use crate::vfs::{File, FileFilter, GitTree, Store, Vfs};

/// The files that differ between two trees, as far as they may hold records.
#[derive(Default)]
pub struct TreeDiff {
    /// `None` for the net change of a branch or of the index.
    pub commit: Option<Oid>,
    pub signers: Vec<String>,
    pub olds: Vec<File>,
    pub news: Vec<File>,
    /// Whether change rules run on it. Under `--base` they run on the net change alone.
    pub runs_rules: bool,
}

impl TreeDiff {
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.olds.iter().chain(&self.news)
    }
}

#[derive(Default)]
pub struct ChangeSet {
    /// Each commit, parents before children, and then the net change.
    pub diffs: Vec<TreeDiff>,
    pub merges: HashSet<Oid>,
    pub checks_signers: bool,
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
        let builder = DiffBuilder { vfs, project };
        let of_commit = |commit: &Commit| TreeDiff {
            commit: Some(Arc::clone(&commit.id)),
            runs_rules: *mode == Mode::History,
            ..builder.of_changes(&commit.changes)
        };
        let net = before.as_ref().map(|before| builder.net(before, checked, &revisions.changes));
        let mut diffs: Vec<_> = commits.iter().map(of_commit).chain(net).collect();
        diffs.retain(|diff| !diff.olds.is_empty() || !diff.news.is_empty());
        let checks_signers =
            *mode != Mode::Staged && add_signers(&mut diffs, revisions, project, checked)?;

        let base = if commits.is_empty() { None } else { before.as_ref() };
        let base_files = base.into_iter().flat_map(|tree| tree.files());
        let merges = commits.iter().filter(|commit| commit.is_merge);
        let changes =
            || revisions.changes.iter().chain(commits.iter().flat_map(|commit| &commit.changes));
        let absolute = |change: &FileChange| checked.repository.root().join(&change.path);
        let from_root = |change| paths::relative(&project.root, &absolute(change)).into();
        let linked = diffs.iter().flat_map(|diff| &diff.news).map(|file| file.path.clone());
        Ok(Some(Self {
            merges: merges.map(|commit| Arc::clone(&commit.id)).collect(),
            checks_signers,
            base_blobs: base_files.map(|(_, blob)| Arc::clone(&blob.oid)).collect(),
            removed: changes().filter(|change| change.new.is_none()).map(absolute).collect(),
            changed_only: changed_only.then(|| changes().map(from_root).chain(linked).collect()),
            diffs,
        }))
    }
}

/// Gives each diff its verified signers. False if the project names none.
fn add_signers(
    diffs: &mut [TreeDiff],
    revisions: &Revisions,
    project: &Project,
    checked: &GitTree,
) -> Result<bool, Error> {
    let Some(written) = &project.config.spec.signers else { return Ok(false) };
    let path = paths::normalize(&project.root.join(written));
    let allowed =
        revisions.resolver.store_of(&path, &project.store).read(&path).map_err(|error| {
            let error = cannot_read(project.config.place.at("signers"), &error);
            Error::of_config(&[error], &project.policy.detectors, &project.cwd)
        })?;
    let commits: Vec<_> = diffs.iter().filter_map(|diff| diff.commit.clone()).collect();
    let mut signers = checked.repository.signers(&commits, &allowed)?;
    for diff in diffs {
        diff.signers =
            diff.commit.as_ref().and_then(|commit| signers.remove(commit)).unwrap_or_default();
    }
    Ok(true)
}

/// Chooses the versions of files that may hold records.
struct DiffBuilder<'a> {
    vfs: &'a Vfs,
    project: &'a Project,
}

impl DiffBuilder<'_> {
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

    /// With both trees at hand, a record behind a link is compared too.
    fn net(&self, before: &GitTree, after: &GitTree, changes: &[FileChange]) -> TreeDiff {
        let mut diff = TreeDiff { runs_rules: true, ..self.of_changes(changes) };
        let [olds, news] = [before, after].map(|tree| self.behind_links(tree));
        let only_in = |these: &[File], those: &[File]| {
            let those: HashSet<_> = those.iter().collect();
            these.iter().filter(|file| !those.contains(file)).cloned().collect::<Vec<_>>()
        };
        diff.olds.extend(only_in(&olds, &news));
        diff.news.extend(only_in(&news, &olds));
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
            self.wanted(path, blob).filter(|_| !is_read_itself)
        };
        links.filter_map(behind).collect()
    }

    /// Records are paired across the project, since one may move into or out of a named folder.
    fn wanted(&self, path: &str, blob: &Blob) -> Option<File> {
        let file = self.vfs.version(path, blob);
        let is_inside = !file.path.starts_with("..") || self.vfs.is_target(&file);
        (is_inside && self.project.wants(&file)).then_some(file)
    }
}
