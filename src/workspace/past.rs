//! The part of a repository's history that lies in one job.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::modes::Revisions;
use super::papers::cannot_read;
use super::{Error, Mode, Project};
use crate::diagnostic::{File, Storage};
use crate::formats::Format;
use crate::git::{Blob, Commit, FileChange, Oid};
use crate::linter::{Engine, FileResults, Finding, Progress, Range, RangeFindings, TreeDiff};
use crate::paths;
use crate::vfs::{self, Filter, GitTree, Store, Vfs};

pub struct ChangeSet {
    steps: Vec<TreeDiff>,
    merges: HashSet<Oid>,
    checks_signers: bool,
    /// What was there before the range is not the range's doing.
    earlier: HashSet<Oid>,
    judged: Arc<GitTree>,
    removed: Vec<PathBuf>,
    /// With `--changed-only`, the paths that changed.
    changed: Option<HashSet<Box<str>>>,
}

impl ChangeSet {
    /// `None` outside the git modes.
    pub fn of(
        views: &Revisions,
        project: &Project,
        snapshot: &Vfs,
        changed_only: bool,
    ) -> Result<Option<Self>, Error> {
        let Store::Git(judged) = &views.judged else { return Ok(None) };
        let mut steps =
            project.with_filter(&project.engine(snapshot, &Progress::default()), |filter| {
                let versions = Versions { snapshot, filter };
                let of_commit = |commit: &Commit| TreeDiff {
                    commit: Some(Arc::clone(&commit.id)),
                    is_judged: views.mode == Mode::History,
                    ..versions.step(&commit.changes)
                };
                let whole = views
                    .before
                    .as_ref()
                    .map(|before| versions.between(before, judged, &views.changes));
                views.commits.iter().map(of_commit).chain(whole).collect::<Vec<_>>()
            });
        steps.retain(|step| !step.olds.is_empty() || !step.news.is_empty());
        let checks_signers =
            views.mode != Mode::Staged && sign(&mut steps, views, project, judged)?;

        let before = views.before.iter().filter(|_| !views.commits.is_empty());
        let changes =
            || views.changes.iter().chain(views.commits.iter().flat_map(|commit| &commit.changes));
        let absolute = |change: &FileChange| judged.repository.root().join(&change.path);
        let from_root = |change| paths::relative(&project.root, &absolute(change)).into();
        let linked = steps.iter().flat_map(|step| &step.news).map(|file| file.path.clone());
        Ok(Some(Self {
            merges: views
                .commits
                .iter()
                .filter(|commit| commit.is_merge)
                .map(|commit| Arc::clone(&commit.id))
                .collect(),
            checks_signers,
            earlier: before
                .flat_map(|tree| tree.files())
                .map(|(_, blob)| Arc::clone(&blob.oid))
                .collect(),
            judged: Arc::clone(judged),
            removed: changes().filter(|change| change.new.is_none()).map(absolute).collect(),
            changed: changed_only.then(|| changes().map(from_root).chain(linked).collect()),
            steps,
        }))
    }

    pub fn judge(&self, engine: &Engine<'_>, judged: &mut FileResults) {
        let range = Range {
            steps: &self.steps,
            checks_signers: self.checks_signers,
            is_unscanned: &|file| self.is_unscanned(file),
        };
        let RangeFindings { mut leaks, mut changes } = engine.judge_range(&range);
        let is_asked_for = |finding: &Finding| {
            finding.locations().any(|location| engine.snapshot.is_target(&location.file))
        };
        // A secret is reported once: where it is now, or else where it first was.
        let mut known: HashSet<_> =
            judged.findings.iter().map(|finding| finding.fingerprint).collect();
        leaks.findings.retain(|finding| is_asked_for(finding) && known.insert(finding.fingerprint));
        // A merge repeats the changes of the branch that it brings in.
        let is_of_a_merge = |finding: &Finding| {
            finding.location.file.commit.as_ref().is_some_and(|commit| self.merges.contains(commit))
        };
        changes.findings.retain(|finding| {
            is_asked_for(finding) && (known.insert(finding.fingerprint) || !is_of_a_merge(finding))
        });
        judged.errors.retain(
            |error| !matches!(error, vfs::Error::Missing(path, _) if self.has_removed(path)),
        );
        judged.absorb(leaks);
        judged.absorb(changes);
    }

    pub fn keep_changed(&self, findings: &mut Vec<Finding>) {
        if let Some(changed) = &self.changed {
            findings.retain(|finding| {
                finding.locations().any(|location| changed.contains(&location.file.path))
            });
        }
    }

    /// A version that still stands at its path is judged in full, with the rest of the tree.
    fn is_unscanned(&self, file: &File) -> bool {
        let Storage::Blob(oid) = &file.stored else { return true };
        !self.earlier.contains(oid)
            && self.judged.blob(&file.absolute()).is_none_or(|now| now.oid != *oid)
    }

    /// A named path that the change removes is no mistake: its deletion is what gets judged.
    fn has_removed(&self, path: &Path) -> bool {
        self.removed.iter().any(|removed| removed.starts_with(path))
    }
}

/// Gives each step its verified signers. False if the project names none.
fn sign(
    steps: &mut [TreeDiff],
    views: &Revisions,
    project: &Project,
    judged: &GitTree,
) -> Result<bool, Error> {
    let Some(written) = &project.config.spec.signers else { return Ok(false) };
    let path = paths::normalize(&project.root.join(written));
    let allowed = views.owner.store_of(&path, &project.store).read(&path).map_err(|error| {
        let mistake = cannot_read(project.config.place.at("signers"), &error);
        Error::of_mistakes(&[mistake], &project.policy.detectors, &project.cwd)
    })?;
    let commits: Vec<_> = steps.iter().filter_map(|step| step.commit.clone()).collect();
    let mut signers = judged.repository.signers(&commits, &allowed)?;
    for step in steps {
        step.signers =
            step.commit.as_ref().and_then(|commit| signers.remove(commit)).unwrap_or_default();
    }
    Ok(true)
}

/// Chooses the versions of files that may hold records.
struct Versions<'a> {
    snapshot: &'a Vfs,
    filter: &'a Filter<'a>,
}

impl Versions<'_> {
    fn step(&self, changes: &[FileChange]) -> TreeDiff {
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
    fn between(&self, before: &GitTree, after: &GitTree, changes: &[FileChange]) -> TreeDiff {
        let mut step = TreeDiff { is_judged: true, ..self.step(changes) };
        let [olds, news] = [before, after].map(|tree| self.behind_links(tree));
        let only_in = |these: &[File], those: &[File]| {
            let those: HashSet<_> = those.iter().collect();
            these.iter().filter(|file| !those.contains(file)).cloned().collect::<Vec<_>>()
        };
        step.olds.extend(only_in(&olds, &news));
        step.news.extend(only_in(&news, &olds));
        step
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
        let file = self.snapshot.version(path, blob);
        let is_inside = !file.path.starts_with("..") || self.snapshot.is_target(&file);
        (is_inside && self.filter.wants(&file)).then_some(file)
    }
}
