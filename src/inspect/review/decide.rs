//! Takes a decision in memory, and checks the result before anything is written.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::keys;
use crate::atomic::{self, Replacement};
use crate::diagnostic::{Finding, QueueRow, Report, Severity, TakenDecision, Verb};
use crate::formats::{Update, updated};
use crate::git::{self, Repository};
use crate::linter::review::{Order, Reviewed};
use crate::linter::{FileWrite, Job, Outcome, Progress, Run, is_same_text};
use crate::vfs::File;
use crate::words::listed;
use crate::workspace::{ChangeSet, Error, PathClaims, Project};
use crate::{paths, suggest};

pub struct Decided {
    /// The records as they were, each with the findings that it has afterwards.
    pub rows: Vec<QueueRow>,
    /// The errors that stand in the way. With any, nothing may be written.
    pub errors: Vec<Finding>,
    pub writes: Vec<FileWrite>,
    /// The check of the files as the decision leaves them.
    pub report: Report,
    pub has_signers: bool,
}

impl Run {
    /// Takes the decision in the overlay. The run's requests must have the same order.
    pub fn decide(&mut self, order: &Order, progress: &Progress) -> Result<Decided, Error> {
        let before = complete(self.review(progress))?;
        let chosen = keys::positions(&order.keys, &before.reviewed).map_err(|mut error| {
            // The record may lie in a file that does not parse.
            error.help = self.unreviewed(&before).pop().map(|unread| unread.message).or(error.help);
            error
        })?;
        let (mut writes, mut has_signers) = (Vec::new(), false);
        let records = chosen.iter().map(|&nth| &before.reviewed[nth]);
        for (file, updates) in updates_by_file(records, order.verb)?.into_values() {
            let job = self.job_of(file).ok_or_else(|| Error::new("a record lies in no project"))?;
            has_signers |= check_signer(&job.linter.project, order)?;
            writes.push(write_of(job, file, &updates)?);
        }
        self.assume(&writes);
        let mut after = complete(self.review(progress))?;
        after.report.hide(&[Arc::clone(&before.report.secrets), Arc::clone(&after.report.secrets)]);
        if after.reviewed.len() != before.reviewed.len() {
            let message =
                "the decision would turn a record into another kind, or a file changed meanwhile";
            return Err(Error::new(message));
        }
        let (mut rows, mut errors) = (Vec::new(), Vec::new());
        for nth in chosen {
            let (old, findings) = (&before.reviewed[nth].row, &after.reviewed[nth].row.findings);
            for finding in blocking(order.verb, &old.findings, findings) {
                if !errors.contains(finding) {
                    errors.push(finding.clone());
                }
            }
            rows.push(QueueRow { findings: findings.clone(), ..old.clone() });
        }
        Ok(Decided { rows, errors, writes, report: after.report, has_signers })
    }

    /// The decisions that a commit of these files would take besides, since they were written
    /// earlier and are not committed. Whoever signs that commit signs them too.
    pub fn uncommitted_decisions(
        &mut self,
        decided: &Decided,
        progress: &Progress,
    ) -> Vec<TakenDecision> {
        let mut repositories = HashMap::new();
        let mut since_head = |write: &FileWrite| {
            let top = git::find_root(&write.path)?;
            let name = format!("HEAD:{}", paths::relative(&top, &write.path));
            let repository =
                repositories.entry(top).or_insert_with_key(|top| Repository::open(top));
            let committed =
                repository.as_ref().ok()?.find_blob(&name).ok().flatten().map(Into::into);
            (!is_same_text(&committed, &write.before))
                .then(|| FileWrite { before: committed, ..write.clone() })
        };
        let writes: Vec<_> = decided.writes.iter().filter_map(&mut since_head).collect();
        if writes.is_empty() {
            return Vec::new();
        }
        self.assume(&writes);
        let place = |decision: &TakenDecision| (decision.name.file.absolute(), decision.name.start);
        let own: BTreeSet<_> = decided.report.decisions.iter().map(place).collect();
        let mut report = self.check(progress).report;
        report.hide(&[Arc::clone(&decided.report.secrets)]);
        report.decisions.retain(|decision| !own.contains(&place(decision)));
        report.decisions
    }

    /// Writes every file of a decision, or none.
    pub fn write_decision(&self, writes: &[FileWrite]) -> Result<(), Error> {
        let files = writes.iter().filter_map(|FileWrite { path, before, after, .. }| {
            Some(Replacement { path, old: before.as_ref()?, new: after.as_ref()? })
        });
        atomic::replace_all(&Vec::from_iter(files)).map_err(|failure| {
            let shown = failure.unrestored.iter().map(|path| paths::shown_from(&self.cwd, path));
            let help = match failure.unrestored[..] {
                [] => "No file was changed.".to_owned(),
                _ => format!(
                    "The decision could not be taken out of {} again.",
                    listed(shown, "and")
                ),
            };
            Error::of_io("write", failure.path, &self.cwd, &failure.error).help(help)
        })
    }

    /// Makes the next check see the files as written, and run the change rules on the writes.
    fn assume(&mut self, writes: &[FileWrite]) {
        for FileWrite { path, after, .. } in writes {
            after.iter().for_each(|content| self.overlay(path, content));
        }
        for job in &mut self.jobs {
            let root = &job.linter.project.root;
            let own = writes
                .iter()
                .filter(|write| write.link.as_ref().unwrap_or(&write.path).starts_with(root));
            let diffs = job.linter.diffs(&job.request.vfs, &Vec::from_iter(own));
            job.request.changes = Some(ChangeSet { diffs, ..ChangeSet::default() });
        }
    }
}

type FileUpdates<'a> = (&'a File, Vec<&'a Update>);

/// Groups the records' updates by their files' real paths. Fails if one is not possible.
fn updates_by_file<'a>(
    records: impl Iterator<Item = &'a Reviewed>,
    verb: Verb,
) -> Result<BTreeMap<PathBuf, FileUpdates<'a>>, Error> {
    let mut by_file = BTreeMap::new();
    for Reviewed { row: QueueRow { name, .. }, update, .. } in records {
        let refused =
            |why| Error::new(format!("{} cannot be {}: {why}", name.key, verb.participle()));
        let update = update.as_ref().map(Result::as_ref).transpose().map_err(refused)?;
        let (_, updates) = by_file.entry(name.file.on_disk()).or_insert((&*name.file, Vec::new()));
        updates.extend(update);
    }
    Ok(by_file)
}

/// Whether the project has signers. An approval in any other name could never be signed, and
/// nor could any decision in a signer's name that is spelt otherwise.
fn check_signer(project: &Project, order: &Order) -> Result<bool, Error> {
    let Some(signers) = project.allowed_signers()? else { return Ok(false) };
    let means_signer = signers.names().any(|name| suggest::same_letters(name, &order.by));
    if (order.verb == Verb::Approve || means_signer) && signers.keys_of(&order.by).is_empty() {
        let message = format!("the signers file has no key for `{}`", order.by);
        return Err(Error::new(message).help(suggest::advice(&order.by, signers.names())));
    }
    Ok(true)
}

fn write_of(job: &Job, file: &File, updates: &[&Update]) -> Result<FileWrite, Error> {
    let (project, vfs, path) = (&job.linter.project, &job.request.vfs, file.on_disk());
    let old = vfs.content(file).map_err(|error| Error::of_read(&error, &project.cwd))?;
    let new = updated(PathClaims::new(project, vfs).format_of(file), &old, updates)
        .map_err(|why| Error::new(format!("cannot write {}: {why}", project.shown(&path))))?;
    let link = Some(file.absolute()).filter(|named| *named != path);
    let (before, after) = (Some(old.into()), Some(new.into()));
    Ok(FileWrite { path, link, before, after, ..FileWrite::default() })
}

/// A file that could not be read may hold a twin of a key.
fn complete(mut outcome: Outcome) -> Result<Outcome, Error> {
    outcome.errors.pop().map_or(Ok(outcome), Err)
}

/// The errors that prevent a decision. A faulty record can be turned down, but not approved.
fn blocking<'a>(verb: Verb, old: &[Arc<Finding>], new: &'a [Arc<Finding>]) -> Vec<&'a Finding> {
    let mut excused: Vec<_> = old.iter().filter(|_| verb != Verb::Approve).collect();
    let is_new = |finding: &&Finding| {
        let same = excused.iter().position(|old| {
            old.rule == finding.rule && old.location.pointer == finding.location.pointer
        });
        same.map(|nth| excused.swap_remove(nth)).is_none()
    };
    let errors =
        new.iter().map(AsRef::as_ref).filter(|new: &&Finding| new.severity == Severity::Error);
    errors.filter(is_new).collect()
}
