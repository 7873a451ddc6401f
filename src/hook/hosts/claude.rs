//! Claude Code.

use serde_json::{Value as Json, json};

use super::host::{CLAUDE_EVENTS, Host, Layout, block, context};
use crate::hook::event::{Moment, Verdict};

pub static HOST: Host = Host {
    name: "claude",
    sent: |_| true,
    events: CLAUDE_EVENTS,
    answer,
    can_ask: true,
    takes_context_before: true,
    completes_paths: false,
    project_settings: ".claude/settings.json",
    user_settings: ".claude/settings.json",
    home_variable: Some("CLAUDE_CONFIG_DIR"),
    other_settings: &[".claude/settings.local.json"],
    layout: Layout::Nested,
    tools: "Write|Edit|MultiEdit",
    timeout: ("timeout", 1),
    next_steps: "Start a new session; `/hooks` lists it there.",
};

pub fn answer(moment: Moment, verdict: Verdict) -> Json {
    let [before, after, _] = CLAUDE_EVENTS;
    let decide = |decision, reason| json!({"hookSpecificOutput": {"hookEventName": before, "permissionDecision": decision, "permissionDecisionReason": reason}});
    match (moment, verdict) {
        (Moment::BeforeTool, Verdict::Context(text)) => context(before, &text),
        (_, Verdict::Context(text)) => context(after, &text),
        (_, Verdict::Ask(reason)) => decide("ask", reason),
        (Moment::BeforeTool, Verdict::Deny(reason)) => decide("deny", reason),
        (_, Verdict::Deny(reason)) => block(&reason),
    }
}
