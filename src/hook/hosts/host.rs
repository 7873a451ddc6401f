//! The description of a host that each adapter provides.

use serde_json::{Value as Json, json};

use crate::hook::event::{Payload, Phase, Verdict};

pub struct AgentHost {
    /// The value of `--agent`.
    pub name: &'static str,
    pub is_sender: fn(&Payload) -> bool,
    /// The names of the events before a tool, after a tool and at stop.
    pub events: [&'static str; 3],
    pub answer: fn(Phase, Verdict) -> Json,
    /// Whether a user can be asked, and whether the model gets context, before a tool runs.
    pub can_ask: bool,
    pub takes_context_before: bool,
    /// Whether the host's edit tool resolves a file by a suffix of its path.
    pub completes_paths: bool,
    /// The settings files that hold the hook, relative to the project root and to the home folder.
    pub project_settings: &'static str,
    pub user_settings: &'static str,
    /// Globs for the other files that can hold the host's hooks.
    pub other_settings: &'static [&'static str],
    pub layout: SettingsLayout,
    /// A pattern for the names of the host's own tools that write files.
    pub tools: &'static str,
    /// The settings key for a hook's timeout, and the number of its units per second.
    pub timeout: (&'static str, u64),
    /// The manual steps that remain after `install`.
    pub next_steps: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SettingsLayout {
    /// Each matcher has a list of hooks.
    Nested,
    /// Each hook has its matcher, and the file has a version.
    Flat,
}

impl AgentHost {
    /// The phase of an event, or `None` if the hook ignores it. Also accepts Claude Code's event
    /// names, because Cursor and Copilot run its hooks too.
    pub fn phase(&self, payload: &Payload) -> Option<Phase> {
        let phases = [Phase::BeforeTool, Phase::AfterTool, Phase::Stop];
        match payload.event_name() {
            Some("afterFileEdit") => Some(Phase::AfterTool),
            Some(name) => [self.events, CLAUDE_EVENTS].iter().find_map(|names| {
                names.iter().zip(phases).find(|(known, _)| **known == name).map(|(_, phase)| phase)
            }),
            None if payload.has("toolResult") => Some(Phase::AfterTool),
            None if payload.has("toolName") => Some(Phase::BeforeTool),
            None => payload.has("stopReason").then_some(Phase::Stop),
        }
    }
}

pub const CLAUDE_EVENTS: [&str; 3] = ["PreToolUse", "PostToolUse", "Stop"];

pub fn block(reason: &str) -> Json {
    json!({"decision": "block", "reason": reason})
}

pub fn context(event: &str, text: &str) -> Json {
    json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
}
