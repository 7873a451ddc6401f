//! Answers one event: finds its writes, has them linted, and decides what the host is told.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::event::{Payload, Phase, Verdict};
use super::hosts::{AgentHost, HOSTS};
use super::projects::{Projects, WriteResults};
use super::reason::{self, ReasonItem};
use super::replay::{Action, Operation, replay};
use super::{completed, tools, versions};
use crate::diagnostic::Severity;
use crate::linter::{FileWrite, Part, Writer};
use crate::paths;
use crate::policy::Form;
use crate::workspace::Error;

pub const MOST_PAYLOAD_BYTES: usize = 16 << 20;

/// The response to an event, in the host's format. It is `{}` if there is nothing to report, and
/// never "allow".
pub fn answer(payload: Vec<u8>, host: Option<&AgentHost>) -> Result<Json, Error> {
    if payload.len() > MOST_PAYLOAD_BYTES {
        return Err(Error::new(format!(
            "the event is over {} MiB, so it was not checked",
            MOST_PAYLOAD_BYTES >> 20
        )));
    }
    let payload = Payload::parse(payload)
        .map_err(|why| Error::new(format!("the event on standard input is not JSON: {why}")))?;
    let host = host.or_else(|| HOSTS.into_iter().find(|host| (host.is_sender)(&payload)));
    let answer = host.and_then(|host| {
        let phase = host.phase(&payload)?;
        Some((host.answer)(phase, verdict(host, phase, &payload)?))
    });
    Ok(answer.unwrap_or_else(|| json!({})))
}

fn verdict(host: &AgentHost, phase: Phase, payload: &Payload) -> Option<Verdict> {
    let folder = std::path::absolute(payload.folder().unwrap_or_else(|| ".".into())).ok()?;
    let entries =
        entries(host, phase, payload, &folder).unwrap_or_else(|error| ReasonItem::of_error(&error));
    let (errors, warnings): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|it| it.severity == Severity::Error);
    match phase {
        Phase::BeforeTool if errors.is_empty() => (host.takes_context_before
            && !warnings.is_empty())
        .then(|| Verdict::Context(reason::warned(&warnings))),
        Phase::BeforeTool if host.can_ask && errors.iter().all(|it| it.needs_agent) => {
            Some(Verdict::Ask(reason::asked(&errors)))
        }
        Phase::BeforeTool => Some(Verdict::Deny(reason::denied(&errors))),
        Phase::AfterTool if errors.is_empty() => (!host.takes_context_before
            && !warnings.is_empty())
        .then(|| Verdict::Context(reason::warned(&warnings))),
        Phase::AfterTool => Some(Verdict::Context(reason::written(&errors))),
        Phase::Stop => (!errors.is_empty()).then(|| Verdict::Deny(reason::written(&errors))),
    }
}

fn entries(
    host: &AgentHost,
    phase: Phase,
    payload: &Payload,
    folder: &Path,
) -> Result<Vec<ReasonItem>, Error> {
    let mut operations = tools::operations(payload, folder);
    let has_nothing_to_check =
        if phase == Phase::Stop { payload.is_repeated_stop() } else { operations.is_empty() };
    if has_nothing_to_check {
        return Ok(Vec::new());
    }
    let mut projects = Projects::new(folder);
    let folder = projects.folder().to_owned();
    operations.iter_mut().try_for_each(|it| locate(host, it, &mut projects))?;
    let mut is_concerned = phase == Phase::Stop;
    for path in operations.iter().flat_map(Operation::paths) {
        is_concerned = is_concerned || projects.is_concerned(path)?;
    }
    let (writes, writer) = match phase {
        _ if !is_concerned => return Ok(Vec::new()),
        Phase::BeforeTool => {
            (replay(&operations, &|path| versions::on_disk(path, &folder))?, Writer::Agent)
        }
        Phase::AfterTool => completed::writes(host, payload, &operations, &folder)?,
        // The user may have made these changes themselves.
        Phase::Stop => (versions::uncommitted(&mut projects)?, Writer::Unknown),
    };
    let WriteResults { outcomes, errors } = projects.check(&writes, writer)?;
    let mut entries: Vec<_> = errors.iter().flat_map(ReasonItem::of_error).collect();
    let is_part = writes.iter().all(|write| write.part != Part::Whole);
    let is_unnamed = operations.iter().any(|it| matches!(it.action, Action::Remember(..)));
    for (outcome, linter) in &outcomes {
        entries.extend(outcome.errors.iter().flat_map(ReasonItem::of_error));
        for finding in &outcome.report.findings {
            let needs_agent = linter.project.needs_agent(&finding.rule);
            let is_of_change =
                !needs_agent && linter.project.form_of(&finding.rule) == Some(Form::Change);
            if !(is_of_change
                && writer == Writer::Agent
                && restores_commit(&writes, &finding.location.file.absolute()))
            {
                entries.push(ReasonItem {
                    needs_agent,
                    ..ReasonItem::of(finding, &folder, is_part, is_unnamed)
                });
            }
        }
    }
    // Two projects may check one file.
    let mut seen = HashSet::new();
    entries.retain(|entry| seen.insert((entry.severity, entry.text.clone())));
    Ok(entries)
}

/// Makes an operation's paths absolute.
fn locate(
    host: &AgentHost,
    operation: &mut Operation,
    projects: &mut Projects,
) -> Result<(), Error> {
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

/// Whether a write restores the committed text of `path`. That undoes a change, and is not one
/// itself.
fn restores_commit(writes: &[FileWrite], path: &Path) -> bool {
    writes
        .iter()
        .any(|it| it.path == path && it.after.is_some() && it.after == versions::committed(path))
}
