//! Cursor. It shows the model `user_message` in some versions, and `agent_message` in others.

use serde_json::json;

use super::host::{Host, Layout};
use crate::hook::event::{Moment, Verdict};

pub static HOST: Host = Host {
    name: "cursor",
    sent: |payload| payload.has("cursor_version"),
    events: ["preToolUse", "postToolUse", "stop"],
    answer: |moment, verdict| match (moment, verdict) {
        (_, Verdict::Context(text)) => json!({"additional_context": text}),
        (Moment::Stop, Verdict::Deny(reason)) => {
            json!({"decision": "block", "reason": reason, "followup_message": reason})
        }
        (_, Verdict::Deny(reason) | Verdict::Ask(reason)) => {
            json!({"permission": "deny", "user_message": reason, "agent_message": reason})
        }
    },
    can_ask: false,
    takes_context_before: true,
    completes_paths: false,
    project_settings: ".cursor/hooks.json",
    user_settings: ".cursor/hooks.json",
    home_variable: None,
    other_settings: &[],
    layout: Layout::Flat,
    tools: "Write|Delete",
    timeout: ("timeout", 1),
    next_steps: "Restart Cursor.",
};
