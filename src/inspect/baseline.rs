//! Writes the baseline: the findings that later checks accept.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use crate::config::{Baseline, BaselineEntry, ConfigFile};
use crate::detect::Redacted;
use crate::diagnostic::{Finding, Fingerprint, Report};
use crate::formats::Format;
use crate::linter::context::Progress;
use crate::linter::job::{Job, Role};
use crate::linter::pipeline::Outcome;
use crate::linter::run::Run;
use crate::linter::suppress::is_locked;
use crate::policy::{CoreRule, Form, RuleId};
use crate::vfs::{File, Store};
use crate::words::count;
use crate::workspace::{ChangeSet, Error, Project};
use crate::{atomic, paths};

const MOST_REPEATS: usize = 16;

impl Run {
    /// Writes each project's baseline from a separate check, and returns a note for each. A nested
    /// project without a baseline gets one only if `report` has findings in it.
    pub fn write_baselines(&self, report: &Report) -> Result<Vec<Redacted>, Error> {
        let is_wanted = |job: &&Job| match job.role {
            Role::Named => true,
            Role::Locking => false,
            Role::Nested => {
                job.linter.project.chain.own.config.spec.baseline.is_some()
                    || report.findings.iter().any(|finding| job.owns(&finding.location.file))
            }
        };
        let write = |job: &Job| {
            let mut outcome = job.linter.check(&job.request, &Progress::default());
            outcome.errors.pop().map_or_else(|| job.write_baseline(&outcome), Err)
        };
        self.jobs.iter().filter(is_wanted).map(write).collect()
    }
}

impl Job {
    fn write_baseline(&self, outcome: &Outcome) -> Result<Redacted, Error> {
        let project @ Project { chain, cwd, .. } = &self.linter.project;
        let config = &chain.own.config;
        let path = config.path(config.spec.baseline.as_deref().unwrap_or(Baseline::DEFAULT_NAME));
        let mut entries =
            read_entries(&path).map_err(|error| Error::of_io("read", &path, cwd, &error))?;
        let findings = outcome.report.findings.iter();
        let findings = findings.filter(|it| *it.rule != *CoreRule::UnusedAllow.info().id);
        let scope = Scope::new(self, outcome);
        entries.retain(|entry| !scope.would_find(entry));
        let (locked, own): (Vec<_>, Vec<_>) =
            findings.partition(|it| is_locked(project, it, chain.extended.len()));
        entries.extend(own.into_iter().map(|finding| BaselineEntry {
            path: finding.location.path.to_string(),
            rule: finding.rule.to_string(),
            fingerprint: finding.fingerprint.to_string(),
            digest: finding.digest.map(|digest| digest.to_string()),
            commit: finding.location.file.commit.as_deref().map(str::to_owned),
        }));
        let baseline = Baseline::of(entries);
        atomic::write(&path, format!("{:#}\n", serde_json::json!(baseline)).as_bytes())
            .map_err(|error| Error::of_io("write", &path, cwd, &error))?;
        let held = count(baseline.findings.len(), "finding");
        let mut note = format!("{} now holds {held}", project.shown(&path));
        if config.spec.baseline.is_none() {
            note += "; name it under `baseline` in candlint.yaml to apply it";
        }
        if !locked.is_empty() {
            note += &format!("; it cannot hold {} of locked rules", count(locked.len(), "finding"));
        }
        Ok(project.policy.detectors.redact(&note))
    }
}

/// The files and rules that one check covered.
struct Scope<'a> {
    job: &'a Job,
    outcome: &'a Outcome,
    checked: HashSet<&'a str>,
    /// The files on which some rule could not run.
    unchecked: HashSet<&'a str>,
    /// Each fingerprint of each finding, with the finding's path.
    found: HashSet<(Fingerprint, &'a str)>,
}

impl<'a> Scope<'a> {
    fn new(job: &'a Job, outcome: &'a Outcome) -> Self {
        let policy = &job.linter.project.policy;
        let checked = outcome.files.iter().filter(|read| read.records.is_some());
        let means_unchecked = |finding: &&Finding| {
            let core = policy.rule_named(&finding.rule).and_then(|id| policy.rule(id).core_rule());
            core.is_some_and(CoreRule::means_unchecked)
        };
        let unchecked = outcome.report.findings.iter().filter(means_unchecked);
        let named = |finding: &'a Finding| {
            finding.fingerprints().map(|fingerprint| (fingerprint, finding.location.path.as_str()))
        };
        Self {
            job,
            outcome,
            checked: checked.map(|read| &*read.file.path).collect(),
            unchecked: unchecked.map(|finding| &*finding.location.file.path).collect(),
            found: outcome.report.findings.iter().flat_map(named).collect(),
        }
    }

    /// Whether the check would have reported the entry's finding, if it were still there.
    fn would_find(&self, entry: &BaselineEntry) -> bool {
        let (Project { policy, root, .. }, vfs) = (&self.job.linter.project, &self.job.request.vfs);
        let fingerprint = Fingerprint::parse(&entry.fingerprint);
        if fingerprint.is_some_and(|it| self.found.contains(&(it, &entry.path))) {
            return true;
        }
        let Some(rule) = policy.rule_named(&entry.rule) else { return false };
        let file = File::at(root, &paths::normalize(&root.join(&entry.path)));
        if !vfs.is_target(&file) || !self.has_run(rule, &entry.path) {
            return false;
        }
        let form = self.job.linter.project.form_of(&entry.rule);
        if entry.commit.is_some() || form == Some(Form::Change) {
            return self.job.request.changes.as_ref().is_some_and(|it| compares(it, entry, form));
        }
        let is_partial = !vfs.targets.iter().any(|target| root.starts_with(target));
        if is_partial && (form == Some(Form::Set) || self.may_be_repeat(entry, fingerprint)) {
            return false;
        }
        let path = file.absolute();
        let is_gone = || !vfs.exists(&path) && path.symlink_metadata().is_err();
        let is_readable = policy.rule(rule).core_rule().is_some_and(CoreRule::means_unchecked)
            || form == Some(Form::Text) && !Format::of(&entry.path).is_data()
            || !self.unchecked.contains(&*entry.path);
        self.checked.contains(&*entry.path) && is_readable || is_gone()
    }

    /// Whether `stored` may be a numbered repeat of a finding here. A full check numbers a finding
    /// differently if it also occurs in a file outside the targets.
    fn may_be_repeat(&self, entry: &BaselineEntry, stored: Option<Fingerprint>) -> bool {
        let here = self.found.iter().filter(|(_, path)| *path == entry.path);
        let mut repeats =
            here.flat_map(|(found, _)| (1..MOST_REPEATS).map(|nth| found.repeat(nth)));
        repeats.any(|repeat| Some(repeat) == stored)
    }

    fn has_run(&self, rule: RuleId, path: &str) -> bool {
        let Project { policy, levels, .. } = &self.job.linter.project;
        let (id, need) = (&policy.rule(rule).id, policy.rule(rule).needs());
        levels.at(path).of(rule).is_some()
            && !self.outcome.unrun_rules.contains(id)
            && self.job.request.changes.as_ref().map_or(need.is_none(), |it| it.offers(need))
    }
}

/// Whether a git mode looked at the commit or the change that an entry is about.
fn compares(changes: &ChangeSet, entry: &BaselineEntry, form: Option<Form>) -> bool {
    changes.is_whole_history
        || changes.diffs.iter().any(|diff| {
            diff.commit_id().map(|id| &**id) == entry.commit.as_deref()
                && (diff.runs_rules || form != Some(Form::Change))
                && diff.files().any(|file| *file.path == entry.path)
        })
}

fn read_entries(path: &Path) -> io::Result<Vec<BaselineEntry>> {
    let bytes = match Store::Disk.read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other?,
    };
    if bytes.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    let unknown =
        || io::Error::other("it is no baseline that this candlint reads, so it was left as it is");
    Ok(ConfigFile::new(path.to_owned(), bytes)
        .parse::<Baseline>(&mut Vec::new())
        .ok_or_else(unknown)?
        .findings)
}
