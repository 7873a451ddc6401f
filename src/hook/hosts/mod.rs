//! The coding agents that call the hook: how each is told apart, answered and set up.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod host;

pub use self::host::{AgentHost, SettingsLayout};

/// In the order in which they are tried on a payload. Claude Code's has no mark of its own.
pub static HOSTS: [&AgentHost; 5] =
    [&cursor::HOST, &gemini::HOST, &codex::HOST, &copilot::HOST, &claude::HOST];
