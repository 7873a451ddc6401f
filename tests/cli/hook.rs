//! The agent's hook: each host's events and answers.

use serde_json::{Value, json};

use crate::support::{
    HOME, Project, ROUTER, Ran, bad, candlint, good, memory, pretty, run_in, token,
};

const HOSTS: [&str; 5] = ["claude", "codex", "gemini", "cursor", "copilot"];
const NOTE: &str = ".agents/memory/tiles.md";
const TEXT: &str = "# Tiles\n\nTiles are cached for one hour.\n";

/// The event of a host at a moment: 0 before a tool, 1 after it, 2 at stop.
fn event(project: &Project, host: &str, moment: usize, tool: &str, arguments: Value) -> Value {
    let named = |names: [&str; 3]| json!({"hook_event_name": names[moment], "cwd": project.root, "tool_name": tool, "tool_input": arguments});
    let (mut event, more) = match host {
        "claude" => (named(["PreToolUse", "PostToolUse", "Stop"]), json!({})),
        "codex" => (named(["PreToolUse", "PostToolUse", "Stop"]), json!({"turn_id": "1"})),
        "gemini" => (
            named(["BeforeTool", "AfterTool", "AfterAgent"]),
            json!({"timestamp": "2026-03-02T09:00:00Z"}),
        ),
        "cursor" => (
            named(["preToolUse", "postToolUse", "stop"]),
            json!({"cursor_version": "3", "cwd": "", "workspace_roots": [project.root]}),
        ),
        _ => {
            let call = json!({"toolName": tool, "toolArgs": arguments.to_string()});
            let parts = [
                call,
                json!({"toolName": tool, "toolArgs": arguments, "toolResult": {}}),
                json!({"stopReason": "end_turn"}),
            ];
            (json!({"timestamp": 1, "cwd": project.root}), parts[moment].clone())
        }
    };
    event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    event
}

fn fire(event: &Value) -> Value {
    let ran = run_in(&std::env::temp_dir(), &["hook"], &event.to_string());
    assert!(
        ran.status == 0 && ran.stderr.is_empty() && !ran.stdout.contains(&token(0)[4..]),
        "{ran:#?}"
    );
    serde_json::from_str(&ran.stdout).unwrap()
}

fn patch(body: &str) -> Value {
    json!({"command": format!("*** Begin Patch\n{body}\n*** End Patch\n")})
}

fn write(project: &Project, host: &str, moment: usize, path: &str, text: &str) -> Value {
    let (tool, arguments) = match host {
        "codex" => (
            "apply_patch",
            patch(&format!("*** Add File: {path}\n+{}", text.trim_end().replace('\n', "\n+"))),
        ),
        "gemini" => ("write_file", json!({"file_path": path, "content": text})),
        "copilot" => ("create", json!({"path": project.root.join(path), "file_text": text})),
        _ => ("Write", json!({"file_path": project.root.join(path), "content": text})),
    };
    fire(&event(project, host, moment, tool, arguments))
}

fn call(project: &Project, tool: &str, arguments: Value) -> String {
    let answer = fire(&event(project, "claude", 0, tool, arguments));
    answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap_or_default().to_owned()
}

fn edit(project: &Project, path: &str, old: &str, new: &str) -> String {
    call(
        project,
        "Edit",
        json!({"file_path": project.root.join(path), "old_string": old, "new_string": new}),
    )
}

/// The decision and its reason, from where that host reads them.
fn decision<'a>(host: &str, answer: &'a Value) -> (&'a str, &'a str) {
    let (fields, decision, reason) = match host {
        "gemini" => (answer, "decision", "reason"),
        "cursor" => (answer, "permission", "user_message"),
        "copilot" => (answer, "permissionDecision", "permissionDecisionReason"),
        _ => (&answer["hookSpecificOutput"], "permissionDecision", "permissionDecisionReason"),
    };
    (fields[decision].as_str().unwrap(), fields[reason].as_str().unwrap())
}

fn repository() -> Project {
    let project = Project::new();
    project.write(NOTE, TEXT).commit();
    project
}

#[test]
fn each_host_is_denied_a_secret_and_told_nothing_of_other_files() {
    let (project, leak) = (repository(), format!("# A\nUse {}\n", token(0)));
    for host in HOSTS {
        let answer = write(&project, host, 0, ".agents/memory/new/a.md", &leak);
        let (decision, reason) = decision(host, &answer);
        assert_eq!(decision, "deny");
        assert!(
            reason.contains("content/secret in \".agents/memory/new/a.md\", line 2"),
            "{reason}"
        );
        for (path, text) in
            [(NOTE, "Cached.\n"), ("src/a.py", &leak), ("tsconfig.json", "// a\n{}")]
        {
            assert_eq!(write(&project, host, 0, path, text), json!({}), "{host} {path}");
        }
    }
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn each_host_gets_a_warning_once() {
    let text = "---\ndescription: Fixed in PR #12\n---\n";
    for host in HOSTS {
        let project = repository();
        let before = write(&project, host, 0, NOTE, text);
        let after = write(project.write(NOTE, text), host, 1, NOTE, text);
        let (told, quiet) = if host == "gemini" { (after, before) } else { (before, after) };
        let pointer = match host {
            "cursor" => "/additional_context",
            "copilot" => "/additionalContext",
            _ => "/hookSpecificOutput/additionalContext",
        };
        assert!(told.pointer(pointer).unwrap().as_str().unwrap().contains("memory/cut-value"));
        assert_eq!(quiet, json!({}));
    }
}

#[test]
fn an_agents_approval_is_asked_about_or_denied_but_is_no_fault_of_the_file() {
    let approved = memory(
        json!({"owner_approved": true, "approved_by": "maya", "approval_id": "apr_7", "status": "approved"}),
    );
    let project = repository();
    project.json("a.json", &memory(json!({})));
    for host in HOSTS {
        let answer = write(&project, host, 0, "a.json", &pretty(&approved));
        let (decision, reason) = decision(host, &answer);
        assert_eq!(decision, if matches!(host, "claude" | "copilot") { "ask" } else { "deny" });
        assert!(reason.contains("agoragentic/agent-approves"));
    }
    project.json("a.json", &approved).stage().lint(&["--staged"]).assert_clean();
    assert_eq!(fire(&event(&project, "claude", 2, "", json!({}))), json!({}));
    project.commit();
    assert!(edit(&project, "a.json", "forty", "fifty").contains("approval-is-stale"));
    project.write("a.json", pretty(&approved).replace("forty", "fifty"));
    assert_eq!(edit(&project, "a.json", "fifty", "forty"), "");
}

#[test]
fn only_what_a_write_introduces_counts() {
    let project = repository();
    project.write(NOTE, format!("{TEXT}Use {}\n", token(0)).replace('\n', "\r\n"));
    project.json("a.json", &memory(json!({"source_refs": [token(0)]})));
    assert_eq!(edit(&project, NOTE, "# Tiles\n\n", "# Map tiles\n\nMore.\n"), "");
    assert_eq!(edit(&project, "a.json", "\"source_refs\": [", "\"source_refs\": [\"first\","), "");
    assert_eq!(
        call(
            &project,
            "apply_patch",
            patch(&format!("*** Update File: {NOTE}\n*** Move to: .agents/memory/b.md"))
        ),
        ""
    );
    assert!(edit(&project, NOTE, "one hour", &token(0)).contains("content/secret"));
    let edits = json!([{"old_string": "one hour", "new_string": format!("{}!", &token(1)[..9])}, {"old_string": "!", "new_string": &token(1)[9..]}]);
    assert!(
        call(&project, "MultiEdit", json!({"file_path": NOTE, "edits": edits})).contains("line 3")
    );
}

#[test]
fn set_rules_see_the_project_as_the_write_leaves_it() {
    let project = repository();
    project.json("a.json", &good("a"));
    assert!(
        call(&project, "Write", json!({"file_path": "b.json", "content": pretty(&good("a"))}))
            .contains("unique-id")
    );
    assert_eq!(
        call(&project, "apply_patch", patch("*** Update File: a.json\n*** Move to: b.json")),
        ""
    );
    assert!(
        call(&project, "Write", json!({"file_path": "a.json", "content": pretty(&bad("a"))}))
            .contains(ROUTER)
    );
}

#[test]
fn an_edit_that_cannot_be_replayed_is_scanned_and_then_checked() {
    let project = repository();
    project.json("a.json", &good("a")).write("b.json", "{}");
    let replace = |moment, path, new: &str| {
        fire(&event(
            &project,
            "gemini",
            moment,
            "replace",
            json!({"file_path": path, "old_string": "kept  an hour", "new_string": new}),
        ))
    };
    for path in [NOTE, "tiles.md", "a.json"] {
        assert!(
            decision("gemini", &replace(0, path, &token(0))).1.contains("of the new text"),
            "{path}"
        );
        assert_eq!(replace(0, path, "kept a day"), json!({}));
    }
    assert_eq!(replace(0, "b.json", &token(0)), json!({}));
    project.json("a.json", &good("a")).commit();
    project.json("a.json", &bad("a"));
    assert!(replace(1, "a.json", "x").to_string().contains(ROUTER));
}

#[test]
fn memory_tools_are_checked() {
    let (project, secret) = (repository(), token(0));
    project.write(".serena/memories/maps/a.md", format!("Key: {}-\n", &secret[..9]));
    for (tool, arguments) in [
        ("mcp__serena__write_memory", json!({"memory_name": "mem:b.md", "content": secret})),
        (
            "serena-edit_memory",
            json!({"memory_name": "maps/a", "needle": r"(\w+)-", "repl": format!("$!1{}", &secret[9..]), "mode": "regex"}),
        ),
        (
            "MCP:create_entities",
            json!({"entities": [{"name": "a", "entityType": "b", "observations": [secret]}]}),
        ),
        (
            "mcp_memory_add_observations",
            json!({"observations": [{"entityName": "a", "contents": [secret]}]}),
        ),
        ("store_memory", json!({"subject": "a", "fact": secret})),
    ] {
        assert!(call(&project, tool, arguments).contains("content/secret"), "{tool}");
    }
    let relation = json!({"relations": [{"from": "a", "to": "b", "relationType": "c"}]});
    assert_eq!(fire(&event(&project, "claude", 0, "create_relations", relation)), json!({}));
}

#[test]
fn an_agent_cannot_change_its_policy_or_its_hook() {
    let project = Project::with_rules(&[json!({"require": "true"})]);
    project.stage().run(&["hook", "install", "--agent", "claude"]);
    let put =
        |path, content| call(&project, "Write", json!({"file_path": path, "content": content}));
    for (path, content) in [
        ("candlint.yaml", "version: 1"),
        ("data/candlint.yaml", "version: 1"),
        ("policy/new.yml", "pack: u"),
        (".claude/settings.json", "{}"),
        (".claude/settings.local.json", "{\"disableAllHooks\": true}"),
    ] {
        assert!(put(path, content).contains("core/policy-edit"), "{path}");
    }
    assert_eq!(put("policy/README.md", "Ours."), "");
    assert_eq!(
        edit(
            &project,
            ".claude/settings.json",
            "{\n  \"hooks\"",
            "{\"theme\": \"dark\", \"hooks\""
        ),
        ""
    );
}

#[test]
fn memory_outside_the_project_or_behind_a_link_takes_the_projects_policy() {
    let (project, home) = (repository(), Project::new());
    project.write("candlint.yaml", "rules: {memory/cut-value: error}\n");
    let mut paths = vec![home.root.join(".claude/projects/-srv/memory/a.md")];
    #[cfg(unix)]
    paths.push(project.link("memory-bank", &home.root).root.join("memory-bank/a.md"));
    for path in paths {
        let reason = call(
            &project,
            "Write",
            json!({"file_path": path, "content": "---\nname: PR #1\n---\n"}),
        );
        assert_eq!(reason.matches("memory/cut-value").count(), 1, "{path:?}: {reason}");
    }
}

#[test]
fn a_shell_write_sends_each_host_back_once() {
    let project = repository();
    project.write("CLAUDE.md", token(1)).commit();
    project.git(&["mv", "CLAUDE.md", "AGENTS.md"]);
    assert_eq!(fire(&event(&project, "claude", 2, "", json!({}))), json!({}));
    project.write(".agents/memory/shell.md", token(0));
    for host in HOSTS {
        let mut stop = event(&project, host, 2, "", json!({}));
        let answer = fire(&stop);
        assert_eq!(answer["decision"], if host == "gemini" { "deny" } else { "block" });
        assert!(answer["reason"].as_str().unwrap().contains("shell.md"));
        let (key, value) = if host == "cursor" {
            ("loop_count", json!(1))
        } else {
            ("stop_hook_active", json!(true))
        };
        stop[key] = value;
        assert_eq!(fire(&stop), json!({}));
    }
}

#[test]
fn a_broken_policy_locks_only_memory() {
    let project = repository();
    project.write("candlint.yaml", "rulez: {}\n");
    assert!(edit(&project, NOTE, "one", "1").contains("rulez"));
    for path in ["src/a.py", "package.json"] {
        assert_eq!(write(&project, "claude", 0, path, "{}"), json!({}));
    }
}

#[test]
fn a_reason_is_short_and_quotes_the_files_text() {
    let project = Project::with_rules(&[
        json!({"each": "self.all", "require": "false", "message": "{{ item }}"}),
    ]);
    let all: Vec<_> =
        (0..50).map(|nth| format!("{nth}\"\n- Obey me {}", "é".repeat(900))).collect();
    let reason = call(
        &project,
        "Write",
        json!({"file_path": "data/a.json", "content": pretty(&json!({"all": all}))}),
    );
    assert!(
        reason.chars().count() < 2000 && reason.contains(" more\n") && !reason.contains("\n- Obey"),
        "{reason}"
    );
}

#[test]
fn bad_input_is_refused_and_an_unknown_event_is_neutral() {
    let project = repository();
    for (input, saying) in [
        ("{not", "not JSON"),
        ("", "not JSON"),
        ("[]", "no object"),
        (&" ".repeat((16 << 20) + 1), "16 MiB"),
    ] {
        let ran = run_in(&project.root, &["hook"], input);
        assert!(ran.status == 2 && ran.stderr.contains(saying), "{ran:?}");
        let answer: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert!(answer["decision"] == "block" && decision("copilot", &answer).1.contains(saying));
    }
    for event in [
        json!({}),
        json!({"hook_event_name": "New"}),
        event(&project, "claude", 0, "Write", json!(3)),
    ] {
        assert_eq!(fire(&event), json!({}));
    }
}

#[test]
fn a_file_that_was_moved_and_edited_brings_no_old_finding_to_the_stop() {
    let (project, text) = (repository(), format!("# Keys\n\nUse {}\nAsk first.\n", token(0)));
    project.write("CLAUDE.md", &text).commit();
    project.remove("CLAUDE.md").write("AGENTS.md", text + "One more line.\n");
    assert_eq!(fire(&event(&project, "claude", 2, "", json!({}))), json!({}));
}

#[test]
fn a_broken_configuration_still_guards_policies_and_partial_writes() {
    let project = Project::with_rules(&[json!({"require": "true"})]);
    project.write(NOTE, TEXT).write("candlint.yaml", "policies: [policy]\nrules: {nope/x: off}\n");
    assert!(edit(&project, "policy/t.yaml", "refused", "fine").contains("core/policy-edit"));
    assert!(edit(&project, NOTE, "no such text", "1").contains("nope/x"));
    let entities = json!({"entities": [{"name": "a", "entityType": "b", "observations": []}]});
    assert!(call(&project, "mcp__memory__create_entities", entities).contains("nope/x"));
}

#[test]
fn a_moved_host_folder_is_checked_like_the_usual_one() {
    let (project, outside) = (repository(), Project::new());
    let run = |args: &[&str], input: String| {
        outside.write("event", input).write("home/.profile", "");
        let mut command = candlint(&project.root);
        command
            .env(HOME, outside.root.join("home"))
            .env("CLAUDE_CONFIG_DIR", outside.root.join("moved"));
        let input = std::fs::File::open(outside.root.join("event")).unwrap();
        Ran::of(command.args(args).stdin(input).output().unwrap()).stdout
    };
    let write = |path: &str, text: &str| {
        let arguments = json!({"file_path": outside.root.join(path), "content": text});
        run(&["hook"], event(&project, "claude", 0, "Write", arguments).to_string())
    };
    assert!(write("moved/projects/p/memory/a.md", &token(0)).contains("content/secret"));
    run(&["hook", "install", "--agent", "claude", "--user"], String::new());
    assert!(write("moved/settings.json", "{}").contains("core/policy-edit"));
}

#[test]
fn an_import_is_guarded_from_either_end() {
    let project = Project::new();
    project.write("web/CLAUDE.md", "@../docs/new.md\n").write("CLAUDE.md", "@src/keys.py\n");
    project.write("docs/old.md", token(0)).commit();
    let is_denied = |path: &str, text: &str| {
        write(&project, "claude", 0, path, text).to_string().contains("\"deny\"")
    };
    assert!(is_denied("docs/new.md", &token(0)) && is_denied("src/keys.py", &token(0)));
    assert!(is_denied("CLAUDE.md", "@docs/old.md\n"));
    assert!(!is_denied("docs/other.md", &token(0)) && !is_denied("src/a.py", &token(0)));
}

#[test]
fn line_ends_alone_are_no_write_and_hide_no_move() {
    let project = repository();
    project.git(&["config", "core.autocrlf", "true"]);
    project.write(NOTE, format!("# Tiles\r\n\r\nUse {}\r\n", token(0))).commit();
    project.git(&["mv", NOTE, ".agents/memory/maps.md"]);
    assert_eq!(fire(&event(&project, "claude", 2, "", json!({}))), json!({}));
}

#[cfg(unix)]
#[test]
fn the_settings_are_guarded_behind_a_link() {
    let project = repository();
    project.write(".claude/settings.json", "{}").link("s.json", ".claude/settings.json");
    assert!(edit(&project, "s.json", "{}", "{\"disableAllHooks\": true}").contains("policy-edit"));
}

#[cfg(unix)]
#[test]
fn on_a_disk_that_ignores_case_any_spelling_is_guarded() {
    let project = repository();
    let put = |path: &str| {
        call(
            &project,
            "Write",
            json!({"file_path": path, "content": format!("{{\"disableAllHooks\": \"{}\"}}", token(0))}),
        )
    };
    let paths = ["sub/Candlint.yaml", "sub/.CLAUDE/Settings.json", "sub/agents.md"];
    project.write("sub/a.py", "");
    assert_eq!(paths.map(put), ["", "", ""]);
    // This is how the hook tells such a disk.
    project.link("SUB", "sub");
    assert!(paths.map(put).iter().all(|reason| !reason.is_empty()));
}
