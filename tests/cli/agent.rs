//! An agent's session in a scratch project, with a home folder of its own.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{HOME, Project, Ran, candlint, token};

pub struct Agent<'a> {
    pub project: &'a Project,
    pub home: Project,
    pub session: String,
}

impl<'a> Agent<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, home: Project::new(), session: "one".to_owned() }
    }

    /// Commits the project, and starts a session in it.
    pub fn start(project: &'a Project) -> Self {
        project.commit();
        let agent = Self::new(project);
        assert_eq!(agent.fire("SessionStart", json!({})), json!({}));
        agent
    }

    pub fn run(&self, args: &[&str], event: &Value) -> Ran {
        self.home.write("event", event.to_string());
        let mut command = candlint(&self.project.root);
        for moved in ["XDG_STATE_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"] {
            command.env_remove(moved);
        }
        // Where Windows keeps a session's notes.
        command.env("LOCALAPPDATA", self.home.root.join(".local/state"));
        let input = File::open(self.home.root.join("event")).unwrap();
        Ran::of(command.env(HOME, &self.home.root).args(args).stdin(input).output().unwrap())
    }

    /// The answer to one of Claude Code's events.
    pub fn fire(&self, name: &str, fields: Value) -> Value {
        let mut event =
            json!({"hook_event_name": name, "session_id": self.session, "cwd": self.project.root});
        event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let ran = self.run(&["hook"], &event);
        assert!(ran.status == 0 && !ran.stdout.contains(&token(0)[4..19]), "{ran:#?}");
        serde_json::from_str(&ran.stdout).unwrap()
    }

    pub fn before(&self, call: &str, command: &str) -> Value {
        self.fire("PreToolUse", bash(call, command))
    }

    /// What the agent is told after a tool.
    pub fn after(&self, call: &str) -> String {
        told(&self.fire("PostToolUse", bash(call, "make")))
    }

    /// What the agent is told of a command whose text does not show its effect.
    pub fn shell<T>(&self, effect: impl FnOnce() -> T) -> String {
        assert_eq!(self.before("call", "make"), json!({}));
        effect();
        self.after("call")
    }

    /// Why the agent is sent back at stop. Empty if it is not.
    pub fn stop(&self) -> String {
        self.fire("Stop", json!({}))["reason"].as_str().unwrap_or_default().to_owned()
    }
}

pub fn told(answer: &Value) -> String {
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
}

fn bash(call: &str, command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": call})
}
