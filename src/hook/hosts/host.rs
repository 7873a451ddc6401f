//! What an adapter says of its host.

use serde_json::{Value as Json, json};

use crate::hook::event::{Moment, Payload, Verdict};

pub struct Host {
    /// The value of `--agent`.
    pub name: &'static str,
    pub sent: fn(&Payload) -> bool,
    /// The names of the events before a tool, after a tool and at stop.
    pub events: [&'static str; 3],
    pub answer: fn(Moment, Verdict) -> Json,
    /// Whether a user can be asked, and whether the model gets context, before a tool runs.
    pub can_ask: bool,
    pub takes_context_before: bool,
    /// Whether it finds a file by the end of its path.
    pub completes_paths: bool,
    /// Where the hook is set, from the project's root and from the home folder.
    pub project_settings: &'static str,
    pub user_settings: &'static str,
    /// The variable that moves the first folder of `user_settings`.
    pub home_variable: Option<&'static str>,
    /// Globs for the other files that can hold its hooks.
    pub other_settings: &'static [&'static str],
    pub layout: Layout,
    /// Its own tools that write, as a pattern.
    pub tools: &'static str,
    /// The key of a hook's time limit, and its units in a second.
    pub timeout: (&'static str, u64),
    /// What the user must still do after `install`.
    pub next_steps: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Each matcher has a list of hooks.
    Nested,
    /// Each hook has its matcher, and the file has a version.
    Flat,
}

impl Host {
    /// `None` for an event that the hook has no part in. Cursor and Copilot also run the hooks of
    /// Claude Code, under its names.
    pub fn moment(&self, payload: &Payload) -> Option<Moment> {
        let moments = [Moment::BeforeTool, Moment::AfterTool, Moment::Stop];
        match payload.event_name() {
            Some("afterFileEdit") => Some(Moment::AfterTool),
            Some(name) => [self.events, CLAUDE_EVENTS].iter().find_map(|names| {
                names
                    .iter()
                    .zip(moments)
                    .find(|(known, _)| **known == name)
                    .map(|(_, moment)| moment)
            }),
            None if payload.has("toolResult") => Some(Moment::AfterTool),
            None if payload.has("toolName") => Some(Moment::BeforeTool),
            None => payload.has("stopReason").then_some(Moment::Stop),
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
