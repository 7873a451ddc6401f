//! Works out the writes of a tool that has already run, from the files that it left.

use std::path::Path;
use std::slice;

use super::event::{Payload, text};
use super::hosts::AgentHost;
use super::replay::{Action, Operation, apply, replay, undo};
use super::versions;
use crate::linter::{Content, FileWrite, Writer};
use crate::workspace::Error;

/// The writes to check after the tool. A write that needed no replay is checked again only if the
/// host could not receive its warnings before the tool.
///
/// The writer is the agent only if an edit could not be replayed. Otherwise the rules with
/// `needs: agent` ran before the tool, and the user may have allowed the write.
pub fn writes(
    host: &AgentHost,
    payload: &Payload,
    operations: &[Operation],
    folder: &Path,
) -> Result<(Vec<FileWrite>, Writer), Error> {
    let shown = payload.get("tool_response").and_then(|it| it.get("returnDisplay"));
    let original = shown.and_then(|it| text(it, &["originalContent"])).filter(|it| !it.is_empty());
    let original: Content = original.map(|text| text.as_bytes().into());
    let (mut writes, mut writer) = (Vec::new(), Writer::Unknown);
    for operation in operations {
        let Some(path) = operation.paths().last().cloned() else { continue };
        match &operation.action {
            Action::Replace(_) => {}
            Action::Update(chunks, _) if !chunks.is_empty() => {}
            _ if host.takes_context_before => continue,
            Action::Remember(..) => {
                let read = |path: &Path| versions::on_disk(path, folder);
                writes.extend(replay(slice::from_ref(operation), &read)?);
                continue;
            }
            _ => {}
        }
        if original.is_some() && apply(&operation.action, &original).is_err() {
            writer = Writer::Agent;
        }
        let after = versions::on_disk(&path, folder)?;
        let before = original.clone().or_else(|| likely_before(operation, &path, &after));
        writes.push(FileWrite { path, before, after, ..FileWrite::default() });
    }
    Ok((writes, writer))
}

/// Reconstructs the file as it was before the operation, for a host that does not send it.
fn likely_before(operation: &Operation, path: &Path, after: &Content) -> Content {
    let undone = undo(&operation.action, after);
    let is_confirmed = undone.is_some() && apply(&operation.action, &undone).as_ref() == Ok(after);
    if is_confirmed { undone } else { versions::committed(path).or(undone) }
}
