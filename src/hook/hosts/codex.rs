//! Codex. It takes Claude Code's answers, but lets a write through on `ask` or on any unknown key.

use super::claude;
use super::host::{CLAUDE_EVENTS, Host, Layout};

pub static HOST: Host = Host {
    name: "codex",
    sent: |payload| payload.has("turn_id"),
    events: CLAUDE_EVENTS,
    answer: claude::answer,
    can_ask: false,
    takes_context_before: true,
    completes_paths: false,
    project_settings: ".codex/hooks.json",
    user_settings: ".codex/hooks.json",
    home_variable: Some("CODEX_HOME"),
    other_settings: &[".codex/config.toml"],
    layout: Layout::Nested,
    tools: "apply_patch",
    timeout: ("timeout", 1),
    next_steps: "Trust the hook under `/hooks` in Codex: until then it is skipped without a word. \
        Codex's sandbox keeps .agents/ read-only, so for notes there start it with `--add-dir .agents/memory`.",
};
