//! Copilot CLI. Its own payloads name no event; with Claude Code's event names they have a `timestamp`.

use serde_json::json;

use super::host::{AgentHost, SettingsLayout, block};
use crate::hook::event::{Phase, Verdict};

pub static HOST: AgentHost = AgentHost {
    name: "copilot",
    is_sender: |payload| payload.has("toolName") || payload.has("timestamp"),
    events: ["preToolUse", "postToolUse", "agentStop"],
    answer: |phase, verdict| {
        let decide = |decision, reason| json!({"permissionDecision": decision, "permissionDecisionReason": reason});
        match (phase, verdict) {
            (_, Verdict::Context(text)) => json!({"additionalContext": text}),
            (_, Verdict::Ask(reason)) => decide("ask", reason),
            (Phase::BeforeTool, Verdict::Deny(reason)) => decide("deny", reason),
            (_, Verdict::Deny(reason)) => block(&reason),
        }
    },
    can_ask: true,
    takes_context_before: true,
    completes_paths: false,
    project_settings: ".github/hooks/candlint.json",
    user_settings: ".copilot/hooks/candlint.json",
    other_settings: &[".github/hooks/*.json", ".copilot/hooks/*.json"],
    layout: SettingsLayout::Flat,
    tools: "create|edit|apply_patch|str_replace_editor",
    timeout: ("timeoutSec", 1),
    next_steps: "Start a new session, in a folder that Copilot trusts.",
};
