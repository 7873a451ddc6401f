//! Answers one event: finds its writes, has them linted, and decides what the host is told.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::event::{Moment, Payload, Verdict, text};
use super::hosts::{HOSTS, Host};
use super::projects::{Checked, Projects};
use super::reason::{self, Entry};
use super::replay::{Action, Operation, Replacement, replay};
use super::{tools, versions};
use crate::diagnostic::Severity;
use crate::linter::{Content, FileWrite, Part, Writer};
use crate::paths;
use crate::policy::Form;
use crate::workspace::Error;

pub const MOST_PAYLOAD_BYTES: usize = 16 << 20;

/// The answer in the host's form. It is `{}` unless there is something to say, and never "allow".
pub fn answer(payload: Vec<u8>, host: Option<&Host>) -> Result<Json, Error> {
    if payload.len() > MOST_PAYLOAD_BYTES {
        return Err(Error::new(format!(
            "the event is over {} MiB, so it was not checked",
            MOST_PAYLOAD_BYTES >> 20
        )));
    }
    let payload = Payload::parse(payload)
        .map_err(|why| Error::new(format!("the event on standard input is not JSON: {why}")))?;
    let host = host.or_else(|| HOSTS.into_iter().find(|host| (host.sent)(&payload)));
    let answer = host.and_then(|host| {
        let moment = host.moment(&payload)?;
        Some((host.answer)(moment, verdict(host, moment, &payload)?))
    });
    Ok(answer.unwrap_or_else(|| json!({})))
}

fn verdict(host: &Host, moment: Moment, payload: &Payload) -> Option<Verdict> {
    let folder = std::path::absolute(payload.folder().unwrap_or_else(|| ".".into())).ok()?;
    let entries =
        entries(host, moment, payload, &folder).unwrap_or_else(|error| Entry::of_error(&error));
    let (errors, warnings): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|it| it.severity == Severity::Error);
    match moment {
        Moment::BeforeTool if errors.is_empty() => (host.takes_context_before
            && !warnings.is_empty())
        .then(|| Verdict::Context(reason::warned(&warnings))),
        Moment::BeforeTool if host.can_ask && errors.iter().all(|it| it.needs_agent) => {
            Some(Verdict::Ask(reason::asked(&errors)))
        }
        Moment::BeforeTool => Some(Verdict::Deny(reason::denied(&errors))),
        Moment::AfterTool if errors.is_empty() => (!host.takes_context_before
            && !warnings.is_empty())
        .then(|| Verdict::Context(reason::warned(&warnings))),
        Moment::AfterTool => Some(Verdict::Context(reason::written(&errors))),
        Moment::Stop => (!errors.is_empty()).then(|| Verdict::Deny(reason::written(&errors))),
    }
}

fn entries(
    host: &Host,
    moment: Moment,
    payload: &Payload,
    folder: &Path,
) -> Result<Vec<Entry>, Error> {
    let mut operations = tools::operations(payload, folder);
    if if moment == Moment::Stop { payload.is_repeated_stop() } else { operations.is_empty() } {
        return Ok(Vec::new());
    }
    let mut projects = Projects::new(folder);
    let folder = projects.folder().to_owned();
    operations.iter_mut().try_for_each(|it| locate(host, it, &mut projects))?;
    let mut is_concerned = moment == Moment::Stop;
    for path in operations.iter().flat_map(Operation::paths) {
        is_concerned = is_concerned || projects.is_concerned(path)?;
    }
    let (writes, writer) = match moment {
        _ if !is_concerned => return Ok(Vec::new()),
        Moment::BeforeTool => {
            (replay(&operations, &|path| versions::on_disk(path, &folder))?, Writer::Agent)
        }
        // The user may have allowed what only an agent may not do, or have done it themselves.
        Moment::AfterTool => (done(host, payload, &operations, &folder)?, Writer::Unknown),
        Moment::Stop => (versions::uncommitted(&mut projects)?, Writer::Unknown),
    };
    let Checked { outcomes, errors } = projects.check(&writes, writer)?;
    let mut entries: Vec<_> = errors.iter().flat_map(Entry::of_error).collect();
    let is_part = writes.iter().all(|write| write.part != Part::Whole);
    let is_unnamed = operations.iter().any(|it| matches!(it.action, Action::Remember(..)));
    for (outcome, linter) in &outcomes {
        entries.extend(outcome.errors.iter().flat_map(Entry::of_error));
        for finding in &outcome.report.findings {
            let needs_agent = linter.project.needs_agent(&finding.rule);
            let is_of_change =
                !needs_agent && linter.project.form_of(&finding.rule) == Some(Form::Change);
            if !(is_of_change
                && writer == Writer::Agent
                && restores_commit(&writes, &finding.location.file.absolute()))
            {
                entries.push(Entry {
                    needs_agent,
                    ..Entry::of(finding, &folder, is_part, is_unnamed)
                });
            }
        }
    }
    entries.dedup();
    Ok(entries)
}

/// Makes an operation's paths absolute.
fn locate(host: &Host, operation: &mut Operation, projects: &mut Projects) -> Result<(), Error> {
    let absolute = |path: &PathBuf| paths::normalize(&projects.folder().join(path));
    if let Action::Update(_, Some(destination)) = &mut operation.action {
        *destination = absolute(destination);
    }
    let given = std::mem::replace(&mut operation.path, PathBuf::new());
    operation.path = absolute(&given);
    let is_edit = matches!(&operation.action, Action::Replace(all) if all.iter().any(|it| !it.old.is_empty()));
    if host.completes_paths && is_edit && given.is_relative() && !operation.path.exists() {
        projects
            .files_ending_in(&given)?
            .into_iter()
            .take(1)
            .for_each(|found| operation.path = found);
    }
    Ok(())
}

/// The writes of a tool that has run. What was replayed before it is only checked again for a host
/// that could not be given the warnings then.
fn done(
    host: &Host,
    payload: &Payload,
    operations: &[Operation],
    folder: &Path,
) -> Result<Vec<FileWrite>, Error> {
    let shown = payload.get("tool_response").and_then(|it| it.get("returnDisplay"));
    let original = shown.and_then(|it| text(it, &["originalContent"])).filter(|it| !it.is_empty());
    let mut writes = Vec::new();
    for operation in operations {
        let Some(path) = operation.paths().last().cloned() else { continue };
        let undone = |all: &[Replacement], after: &Content| {
            let text = String::from_utf8(after.as_deref()?.to_vec()).ok()?;
            all.iter().rev().try_fold(text, |text, it| it.inverse()?.apply(&text))
        };
        let after = versions::on_disk(&path, folder)?;
        let before = match &operation.action {
            Action::Replace(all) => undone(all, &after),
            _ if host.takes_context_before => continue,
            Action::Remember(..) => {
                writes.extend(replay(std::slice::from_ref(operation), &|path| {
                    versions::on_disk(path, folder)
                })?);
                continue;
            }
            _ => None,
        };
        let before = original.map(str::to_owned).or(before).map(|text| text.into_bytes().into());
        writes.push(FileWrite {
            before: before.or_else(|| versions::committed(&path)),
            path,
            after,
            ..FileWrite::default()
        });
    }
    Ok(writes)
}

/// Going back to the committed text undoes a change, and must not count as one.
fn restores_commit(writes: &[FileWrite], path: &Path) -> bool {
    writes
        .iter()
        .any(|it| it.path == path && it.after.is_some() && it.after == versions::committed(path))
}
