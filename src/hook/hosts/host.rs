//! What an adapter says of its host.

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
    /// Whether it finds a file by the end of its path.
    pub completes_paths: bool,
    /// Where the hook is set, from the project's root and from the home folder.
    pub project_settings: &'static str,
    pub user_settings: &'static str,
    /// Globs for the other files that can hold its hooks.
    pub other_settings: &'static [&'static str],
    pub layout: SettingsLayout,
    /// Its own tools that write, as a pattern.
    pub tools: &'static str,
    /// The key of a hook's time limit, and its units in a second.
    pub timeout: (&'static str, u64),
    /// What the user must still do after `install`.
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
    /// `None` for an event that the hook has no part in. Cursor and Copilot also run the hooks of
    /// Claude Code, under its names.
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
