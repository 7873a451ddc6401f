//! Claude Code.

use serde_json::{Value as Json, json};

use super::host::{AgentHost, CLAUDE_EVENTS, SettingsLayout, block, context};
use crate::hook::event::{Phase, Verdict};

pub static HOST: AgentHost = AgentHost {
    name: "claude",
    is_sender: |_| true,
    events: CLAUDE_EVENTS,
    answer,
    can_ask: true,
    takes_context_before: true,
    completes_paths: false,
    project_settings: ".claude/settings.json",
    user_settings: ".claude/settings.json",
    other_settings: &[".claude/settings.local.json"],
    layout: SettingsLayout::Nested,
    tools: "Write|Edit|MultiEdit",
    timeout: ("timeout", 1),
    next_steps: "Start a new session; `/hooks` lists it there.",
};

pub fn answer(phase: Phase, verdict: Verdict) -> Json {
    let [before, after, _] = CLAUDE_EVENTS;
    let decide = |decision, reason| json!({"hookSpecificOutput": {"hookEventName": before, "permissionDecision": decision, "permissionDecisionReason": reason}});
    match (phase, verdict) {
        (Phase::BeforeTool, Verdict::Context(text)) => context(before, &text),
        (_, Verdict::Context(text)) => context(after, &text),
        (_, Verdict::Ask(reason)) => decide("ask", reason),
        (Phase::BeforeTool, Verdict::Deny(reason)) => decide("deny", reason),
        (_, Verdict::Deny(reason)) => block(&reason),
    }
}
