//! Gemini CLI. Its `ask` hangs a run without a terminal, and it drops context before a tool.

use serde_json::json;

use super::host::{AgentHost, SettingsLayout, context};
use crate::hook::event::Verdict;

const EVENTS: [&str; 3] = ["BeforeTool", "AfterTool", "AfterAgent"];

pub static HOST: AgentHost = AgentHost {
    name: "gemini",
    is_sender: |payload| payload.event_name().is_some_and(|name| EVENTS.contains(&name)),
    events: EVENTS,
    answer: |_, verdict| match verdict {
        Verdict::Deny(reason) | Verdict::Ask(reason) => {
            json!({"decision": "deny", "reason": reason})
        }
        Verdict::Context(text) => context(EVENTS[1], &text),
    },
    can_ask: false,
    takes_context_before: false,
    completes_paths: true,
    project_settings: ".gemini/settings.json",
    user_settings: ".gemini/settings.json",
    other_settings: &[],
    layout: SettingsLayout::Nested,
    tools: "write_file|replace",
    timeout: ("timeout", 1000),
    next_steps: "Start a new session, in a folder that Gemini CLI trusts.",
};
