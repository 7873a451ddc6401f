//! The hook's entries in each host's settings.

use serde_json::{Value, json};

use crate::agent::Agent;
use crate::support::{HOME, Project, Ran, candlint, command, run_in};

const HOSTS: [&str; 5] = ["claude", "codex", "gemini", "cursor", "copilot"];
const CLAUDE: &str = ".claude/settings.json";

fn hooks(project: &Project, file: &str) -> Value {
    serde_json::from_str::<Value>(&project.read(file)).unwrap()["hooks"].take()
}

#[test]
fn install_and_uninstall_keep_the_rest_of_the_file() {
    let own = "{\r\n\t\"version\": 1,\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\r\n\t\t\t\t\"command\": \"lint\"\r\n\t\t\t}\r\n\t\t]\r\n\t}\r\n}\r\n";
    let files = [
        ".claude/settings.json",
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".cursor/hooks.json",
        ".github/hooks/candlint.json",
    ];
    for (host, file) in HOSTS.into_iter().zip(files) {
        let project = Project::new();
        let run = |command| assert_eq!(project.run(&["hook", command, "--agent", host]).status, 0);
        project.write(file, own);
        run("install");
        run("install");
        let events = if matches!(host, "codex" | "gemini") { 4 } else { 5 };
        assert_eq!(project.read(file).matches("candlint hook").count(), events);
        run("uninstall");
        assert_eq!(project.read(file), own);
        project.write(file, "// mine\n{}").refuses(&["hook", "install", "--agent", host], file);
        assert_eq!(project.read(file), "// mine\n{}");
    }
}

#[test]
fn settings_lose_no_command_number_or_key() {
    let (project, file) = (Project::new(), ".claude/settings.json");
    let shared = r#"{"hooks": {"Stop": [{"hooks": [{"command": "./notify.sh; candlint hook"}]}]}}"#;
    project.write(file, shared).run(&["hook", "uninstall", "--agent", "claude"]);
    assert_eq!(project.read(file), shared);
    for (own, cause) in
        [(r#"{"a": 1, "a": 2}"#, "twice"), (r#"{"a": 12345678901234567890123}"#, "rounded")]
    {
        project.write(file, own).refuses(&["hook", "install", "--agent", "claude"], cause);
        assert_eq!(project.read(file), own);
    }
}

#[test]
fn an_older_entry_is_brought_up_to_date_and_keeps_its_program() {
    let (project, own) = (Project::new(), json!({"command": "/opt/candlint hook", "timeout": 9}));
    let narrowed = json!({"command": "/opt/candlint hook", "if": "Write(*.md)", "timeout": 9});
    let group = json!({"matcher": "Write", "hooks": [{"command": "lint"}, narrowed]});
    project.json(CLAUDE, &json!({"hooks": {"PreToolUse": [group]}}));
    project.run(&["hook", "install", "--agent", "claude"]);
    let new = json!({"hooks": [{"command": "/opt/candlint hook; exit 0", "timeout": 9}]});
    let hooks = hooks(&project, CLAUDE);
    assert_eq!(
        hooks["PreToolUse"],
        json!([{"matcher": "Write", "hooks": [{"command": "lint"}]}, new])
    );
    assert_eq!(hooks["SessionStart"], json!([{"hooks": [own]}]));
}

#[cfg(unix)]
#[test]
fn without_candlint_only_the_start_of_a_session_fails() {
    for (host, file) in [
        ("claude", CLAUDE),
        ("gemini", ".gemini/settings.json"),
        ("copilot", ".github/hooks/candlint.json"),
    ] {
        let project = Project::new();
        project.run(&["hook", "install", "--agent", host]);
        for (event, groups) in hooks(&project, file).as_object().unwrap() {
            let hook = groups[0].get("hooks").map_or(&groups[0], |hooks| &hooks[0]);
            let mut shell = command("/bin/sh", &project.root);
            shell.env("PATH", "/nowhere").args(["-c", hook["command"].as_str().unwrap()]);
            let ran = Ran::of(shell.output().unwrap());
            assert_eq!(
                ran.status != 0,
                event.eq_ignore_ascii_case("SessionStart"),
                "{host} {event}"
            );
        }
    }
}

#[test]
fn install_tells_what_would_keep_the_hook_from_running() {
    let project = Project::new();
    project
        .write("web/a.py", "")
        .write(".codex/config.toml", "[features]\nhooks = false\n")
        .stage();
    let notes =
        |host| run_in(&project.root.join("web"), &["hook", "install", "--agent", host], "").stderr;
    assert!(notes("claude").contains("project's root"));
    assert!(
        notes("codex").contains("`features.hooks`") && !notes("codex").contains("project's root")
    );
}

#[test]
fn install_for_the_user_follows_the_hosts_variable() {
    for (host, variable, file) in [
        ("copilot", "COPILOT_HOME", "hooks/candlint.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/candlint.ts"),
    ] {
        let (home, moved) = (Project::new(), Project::new());
        let mut command = candlint(&home.root);
        command.env(HOME, &home.root).env(variable, &moved.root);
        command.args(["hook", "install", "--user", "--agent", host]).output().unwrap();
        assert!(moved.read(file).contains("candlint hook"));
    }
}

#[test]
fn opencodes_plugin_is_guarded_and_replaces_no_other() {
    let (project, file) = (Project::new(), ".opencode/plugins/candlint.ts");
    let run = |command| project.run(&["hook", command, "--agent", "opencode"]);
    assert!(run("install").stdout.contains("now in") && run("install").stdout.contains("already"));
    let emptied = json!({"tool_name": "write", "tool_input": {"filePath": file, "content": ""}});
    assert!(
        Agent::new(&project).fire("PreToolUse", emptied).to_string().contains("core/policy-edit")
    );
    run("uninstall");
    assert!(!project.root.join(file).exists());
    project.write(file, "// mine\n");
    assert_eq!(
        (run("install").status, run("uninstall").status, &*project.read(file)),
        (2, 2, "// mine\n")
    );
}
