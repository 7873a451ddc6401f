//! Codex. It takes Claude Code's answers, but lets a write through on `ask` or on any unknown key.

use super::claude;
use super::host::{AgentHost, CLAUDE_EVENTS, SettingsLayout};

pub static HOST: AgentHost = AgentHost {
    name: "codex",
    is_sender: |payload| payload.has("turn_id"),
    events: CLAUDE_EVENTS,
    answer: claude::answer,
    can_ask: false,
    takes_context_before: true,
    completes_paths: false,
    project_settings: ".codex/hooks.json",
    user_settings: ".codex/hooks.json",
    other_settings: &[".codex/config.toml"],
    layout: SettingsLayout::Nested,
    tools: "apply_patch",
    timeout: ("timeout", 1),
    next_steps: "Trust the hook under `/hooks` in Codex: until then it is skipped without a word. \
        Codex's sandbox keeps .agents/ read-only, so for notes there start it with `--add-dir .agents/memory`.",
};
