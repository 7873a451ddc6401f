//! What each mode judges, what it compares that with, and whose policy it trusts.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::project::cannot_read;
use super::{Failure, Home, Owner, Project};
use crate::detect::Redacted;
use crate::engine::{Engine, Finding, Judged, Progress, Range, Step};
use crate::finding::{File, Stored};
use crate::git::{Blob, Change, Commit, Oid, Repository};
use crate::snapshot::{self, Filter, Snapshot, Store, Tree};
use crate::words::listed;
use crate::{config, paths};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The files on disk.
    #[default]
    Files,
    Staged,
    Base {
        reference: String,
        policy_from: PolicyFrom,
    },
    History,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PolicyFrom {
    #[default]
    Base,
    Head,
}

/// The trees of one run.
pub struct Views {
    pub judged: Store,
    pub owner: Owner,
    mode: Mode,
    /// What the judged tree is compared with. Under `--history` there is nothing before it.
    before: Option<Arc<Tree>>,
    /// From `before` to the judged tree.
    changes: Vec<Change>,
    commits: Vec<Commit>,
}

/// The part of the history that lies in one job.
pub struct Past {
    steps: Vec<Step>,
    checks_signers: bool,
    /// Versions that need no scan for secrets: those before the range, and those judged in full.
    settled: HashSet<Oid>,
    removed: Vec<PathBuf>,
    /// With `--changed-only`, the paths that changed.
    changed: Option<HashSet<Box<str>>>,
}

impl Views {
    pub fn open(mode: &Mode, target: &Path) -> Result<Self, Failure> {
        let disk = Self {
            judged: Store::Disk,
            owner: Owner::default(),
            mode: mode.clone(),
            before: None,
            changes: Vec::new(),
            commits: Vec::new(),
        };
        if *mode == Mode::Files {
            return Ok(disk);
        }
        let repository = &Arc::new(Repository::open(
            target.ancestors().find(|folder| folder.is_dir()).unwrap_or(target),
        )?);
        let tree = |name: &str, commit: Option<&Oid>| {
            let entries = commit.map(|commit| repository.tree(commit)).transpose()?;
            Ok::<_, Failure>(Tree::new(repository, name, entries.unwrap_or_default()))
        };
        let (judged, trusted, before, commits) = match mode {
            Mode::Files | Mode::Staged => {
                let (index, head) = rayon::join(
                    || repository.index(),
                    || tree("HEAD", repository.head()?.as_ref()),
                );
                let index = Tree::new(repository, "the index", index?);
                (Arc::clone(&index), index, Some(head?), Vec::new())
            }
            Mode::Base { reference, policy_from } => {
                let (base, head) = (repository.commit(reference)?, repository.commit("HEAD")?);
                let fork = repository.merge_base(&base, &head)?;
                let judged = tree("HEAD", Some(&head))?;
                let trusted = match policy_from {
                    PolicyFrom::Base => tree(reference, Some(&base))?,
                    PolicyFrom::Head => Arc::clone(&judged),
                };
                (
                    judged,
                    trusted,
                    Some(tree("the merge base", Some(&fork))?),
                    repository.log(Some(&base), &head)?,
                )
            }
            Mode::History => {
                let head = repository.head()?;
                let commits = head.as_ref().map(|head| repository.log(None, head)).transpose()?;
                let judged = tree("HEAD", head.as_ref())?;
                (Arc::clone(&judged), judged, None, commits.unwrap_or_default())
            }
        };
        let changes = before.as_ref().map(|before| before.changes_to(&judged)).unwrap_or_default();
        let owner = Owner::in_git(trusted, Arc::clone(&judged));
        Ok(Self { judged: Store::Git(judged), owner, before, changes, commits, ..disk })
    }

    /// What a git mode checks when no path is named.
    pub fn default_target(&self, home: &Home) -> Option<PathBuf> {
        let Store::Git(tree) = &self.judged else { return None };
        let top = tree.repository.root();
        // A configuration that the command line names may lie anywhere, and still judges the repository.
        let is_found =
            home.config.as_ref().is_none_or(|config| config.ends_with(config::FILE_NAME));
        Some(if is_found && home.root.starts_with(top) { &home.root } else { top }.to_owned())
    }

    /// Says which of the owner's files the judged change edits to no effect.
    pub fn unapplied(&self, project: &Project) -> Option<Redacted> {
        let Store::Git(tree) = &self.judged else { return None };
        let note = match &self.mode {
            Mode::Base { reference, policy_from: PolicyFrom::Base } => {
                let paths =
                    self.changes.iter().map(|change| tree.repository.root().join(&change.path));
                let is_owners = |path: &PathBuf| {
                    path.ends_with(config::FILE_NAME)
                        || project.owned.iter().any(|owned| path.starts_with(owned))
                };
                let edited: BTreeSet<_> =
                    paths.filter(is_owners).map(|path| project.shown(&path)).collect();
                (!edited.is_empty()).then_some(())?;
                format!(
                    "this branch changes {}, but the policy of {reference} was applied; `--policy-from head` tries the new one",
                    listed(edited, "and")
                )
            }
            Mode::Staged | Mode::History if project.config_file.stored == Stored::AtPath => {
                let path = project.config_file.absolute();
                (path.exists() && project.config.is_absent()).then_some(())?;
                format!("{} was not applied, because git does not track it", project.shown(&path))
            }
            _ => return None,
        };
        Some(project.policy.detectors.redact(&note))
    }

    pub fn past(
        &self,
        project: &Project,
        snapshot: &Snapshot,
        changed_only: bool,
    ) -> Result<Option<Past>, Failure> {
        let Store::Git(judged) = &self.judged else { return Ok(None) };
        let progress = Progress::default();
        let mut steps = project.with_filter(&project.engine(snapshot, &progress), |filter| {
            let of_commit = |commit: &Commit| Step {
                commit: Some(Arc::clone(&commit.id)),
                is_judged: self.mode == Mode::History,
                ..step(&commit.changes, snapshot, filter)
            };
            let whole = Step { is_judged: true, ..step(&self.changes, snapshot, filter) };
            self.commits.iter().map(of_commit).chain([whole]).collect::<Vec<_>>()
        });
        steps.retain(|step| !step.olds.is_empty() || !step.news.is_empty());
        let checks_signers =
            self.mode != Mode::Staged && self.sign(project, &judged.repository, &mut steps)?;

        let trees = self.before.iter().chain([judged]).filter(|_| !self.commits.is_empty());
        let settled =
            trees.flat_map(|tree| tree.blobs()).map(|blob| Arc::clone(&blob.oid)).collect();
        let changes =
            || self.changes.iter().chain(self.commits.iter().flat_map(|commit| &commit.changes));
        let absolute = |change: &Change| judged.repository.root().join(&change.path);
        let removed = changes().filter(|change| change.new.is_none()).map(absolute).collect();
        let changed = changed_only.then(|| {
            changes()
                .map(|change| paths::relative(&project.root, &absolute(change)).into())
                .collect()
        });
        Ok(Some(Past { steps, checks_signers, settled, removed, changed }))
    }

    /// Gives each step its verified signers. False if the project names none.
    fn sign(
        &self,
        project: &Project,
        repository: &Repository,
        steps: &mut [Step],
    ) -> Result<bool, Failure> {
        let Some(written) = &project.config.spec.signers else { return Ok(false) };
        let path = paths::normalize(&project.root.join(written));
        let allowed = self.owner.store_of(&path, &project.store).read(&path).map_err(|error| {
            Failure::of_mistakes(
                &[cannot_read(project.config.place.at("signers"), &error)],
                &project.policy.detectors,
                &project.cwd,
            )
        })?;
        let commits: Vec<_> = steps.iter().filter_map(|step| step.commit.clone()).collect();
        let mut signers = repository.signers(&commits, &allowed)?;
        for step in steps {
            step.signers =
                step.commit.as_ref().and_then(|commit| signers.remove(commit)).unwrap_or_default();
        }
        Ok(true)
    }
}

fn step(changes: &[Change], snapshot: &Snapshot, filter: &Filter<'_>) -> Step {
    let version = |change: &Change, blob: &Option<Blob>| {
        let file = snapshot.version(&change.path, blob.as_ref().filter(|blob| !blob.is_link)?);
        // Records are paired across the project, since one may move into or out of a named folder.
        let is_inside = !file.path.starts_with("..") || snapshot.is_target(&file);
        (is_inside && filter.wants(&file)).then_some(file)
    };
    Step {
        olds: changes.iter().filter_map(|change| version(change, &change.old)).collect(),
        news: changes.iter().filter_map(|change| version(change, &change.new)).collect(),
        ..Step::default()
    }
}

impl Past {
    pub fn judge(&self, engine: &Engine<'_>, judged: &mut Judged) {
        let is_unscanned =
            |file: &File| !matches!(&file.stored, Stored::Blob(oid) if self.settled.contains(oid));
        let range = Range {
            steps: &self.steps,
            checks_signers: self.checks_signers,
            is_unscanned: &is_unscanned,
        };
        let mut past = engine.judge_range(&range);
        // A secret is reported once: where it is now, or else where it first was.
        let mut known: HashSet<_> =
            judged.findings.iter().map(|finding| finding.fingerprint).collect();
        let is_asked_for = |finding: &Finding| {
            finding.locations().any(|location| engine.snapshot.is_target(&location.file))
        };
        past.secrets.retain(|finding| is_asked_for(finding) && known.insert(finding.fingerprint));
        judged
            .findings
            .extend(past.secrets.into_iter().chain(past.changes.into_iter().filter(is_asked_for)));
        judged.errors.retain(
            |error| !matches!(error, snapshot::Error::Missing(path, _) if self.has_removed(path)),
        );
        judged.errors.append(&mut past.errors);
    }

    /// A named path that the change removes is no mistake: its deletion is what gets judged.
    fn has_removed(&self, path: &Path) -> bool {
        self.removed.iter().any(|removed| removed.starts_with(path))
    }

    pub fn keep_changed(&self, findings: &mut Vec<Finding>) {
        if let Some(changed) = &self.changed {
            findings.retain(|finding| {
                finding.locations().any(|location| changed.contains(&location.file.path))
            });
        }
    }
}
