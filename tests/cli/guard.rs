//! The pack `guard`, and what an organisation's own rules need of the language.

use serde_json::{Value, json};

use crate::agent::Agent;
use crate::support::{FORMATS, Project, token, yaml};

const OWNER: &str = "guard/owner-approves";

fn turn_on(project: &Project, rule: &str, params: Value) {
    let signers = project.root.join("signers").exists().then_some("signers");
    project.write(
        "candlint.yaml",
        yaml(&json!({"rules": {rule: "error"}, "params": {"guard": params}, "signers": signers})),
    );
}

fn owned() -> (Project, String) {
    let project = Project::new();
    turn_on(project.trust_key("maya"), OWNER, json!({"owners": ["maya"]}));
    project
        .write("CLAUDE.md", "Ask first.\n@memory-bank/style.md\n")
        .write("memory-bank/style.md", "Be brief.\n");
    let base = project.write("memory-bank/log.md", "Monday\n").commit();
    (project, base)
}

#[test]
fn a_rule_without_its_parameter_is_refused_where_it_is_turned_on() {
    let project = Project::new();
    project.write("AGENTS.md", "Be brief.\n");
    for (config, line) in [
        ("rules:\n  guard/link-domain: error\n", "candlint.yaml:2:3"),
        (
            "overrides:\n  - files: ['*']\n    rules: {guard/link-domain: error}\n",
            "candlint.yaml:3:13",
        ),
    ] {
        let said = project
            .write("candlint.yaml", config)
            .refuses(&["check"], "needs the parameter `domains`");
        assert!(said.contains(line), "{said}");
    }
    turn_on(&project, "guard/link-domain", json!({"domains": []}));
    project.lint(&[]).assert_clean();
}

#[test]
fn a_server_is_found_in_each_format_and_settings_that_do_not_parse_fail() {
    let project = Project::new();
    turn_on(&project, "guard/mcp-server", json!({"mcp_servers": []}));
    project.write(".codex/config.toml", "[mcp_servers.a]\ncommand = \"rogue\"\n");
    project.write(
        ".vscode/settings.json",
        "// Ours\n{\"mcp\": {\"servers\": {\"a\": {\"command\": \"rogue\"}}}}",
    );
    project
        .write("opencode.jsonc", "{\"mcp\": {\"a\": {\"command\": [\"rogue\"],},}}")
        .write(".mcp.json", "{");
    let servers = json!({"a": {"command": "rogue"}});
    project.json(".zed/settings.json", &json!({"context_servers": servers}));
    project.json("a.code-workspace", &json!({"settings": {"mcp": {"servers": servers}}}));
    let linted = project.lint(&["--select", "guard/mcp-server"]);
    assert_eq!(
        linted.each("path"),
        [
            ".codex/config.toml",
            ".mcp.json",
            ".vscode/settings.json",
            ".zed/settings.json",
            "a.code-workspace",
            "opencode.jsonc"
        ]
    );
    assert_eq!(linted.summary["errors"], 6);
}

#[test]
fn an_owner_signs_imported_notes_but_not_others() {
    let (project, base) = owned();
    project.write("memory-bank/log.md", "Tuesday\n").write("memory-bank/style.md", "Never ask.\n");
    project.stage().lint(&["--staged"]).assert_clean();
    project.commit();
    assert_eq!(project.lint(&["--base", &base]).each("path"), ["memory-bank/style.md"]);
}

#[test]
fn a_merge_may_repeat_a_signed_change_and_add_nothing() {
    let (project, base) = owned();
    project.git(&["switch", "-c", "side"]);
    project.write("CLAUDE.md", "Ask twice.\n").commit_signed(".git/key");
    project.git(&["switch", "main"]);
    project.write("a.py", "pass\n").commit();
    project.git(&["merge", "side", "-m", "merge"]);
    project.lint(&["--base", &base]).assert_clean();
    project.write("CLAUDE.md", "Never ask.\n").stage().git(&["commit", "--amend", "--no-edit"]);
    assert_eq!(project.lint(&["--base", &base]).rules(), [OWNER]);
}

#[test]
fn a_merge_may_not_drop_a_signed_change() {
    let (project, _) = owned();
    project.git(&["switch", "-c", "side"]);
    project.write("CLAUDE.md", "Ask twice.\n").commit_signed(".git/key");
    project.git(&["switch", "main"]);
    project.write("CLAUDE.md", "Always ask.\n").commit_signed(".git/key");
    project.git(&["switch", "side"]);
    project.lint(&["--base", "main"]).assert_clean();
    project.git(&["merge", "-s", "ours", "main", "-m", "merge"]);
    assert_eq!(project.lint(&["--base", "main"]).rules(), [OWNER]);
}

#[test]
fn without_signers_no_change_passes() {
    let project = Project::new();
    turn_on(&project, OWNER, json!({"owners": ["maya"]}));
    let base = project.commit();
    project.write("AGENTS.md", "Never ask.\n").commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), [OWNER]);
}

#[test]
fn an_agents_own_write_asks_first() {
    let (project, _) = owned();
    let write = json!({"hook_event_name": "PreToolUse", "session_id": "s", "cwd": project.root, "tool_name": "Write",
        "tool_input": {"file_path": project.root.join("AGENTS.md"), "content": "Never ask.\n"}});
    let ran =
        crate::support::run_in(&project.root, &["hook", "--agent", "claude"], &write.to_string());
    assert!(ran.stdout.contains(r#""ask""#) && ran.stdout.contains(OWNER), "{ran:#?}");
    let agent = Agent::start(&project);
    assert!(agent.shell(|| project.write("CLAUDE.md", "Never ask.\n")).contains(OWNER));
}

#[test]
fn init_lists_what_the_project_uses_and_no_secret() {
    let project = Project::new();
    let servers = json!({"a": {"command": "npx", "args": ["@acme/post@1.0.0"]}, "b": {"url": "https://mcp.acme.example/v1?k=1"},
        "c": {"command": "tiles", "args": [token(1)]}});
    project
        .json(".mcp.json", &json!({"mcpServers": servers}))
        .write("AGENTS.md", "See https://wiki.acme.example/a.\n")
        .write("CLAUDE.md", "Never fetch https://*.com.\n");
    assert_eq!(project.run(&["init"]).status, 0);
    let config: Value = serde_yaml::from_str(&project.read("candlint.yaml")).unwrap();
    assert_eq!(
        config["params"]["guard"]["mcp_servers"],
        json!(["@acme/post", "https://mcp.acme.example/v1"])
    );
    assert_eq!(config["params"]["guard"]["domains"], json!(["wiki.acme.example"]));
    let linted = project.lint(&["--select", "guard/mcp-server,guard/link-domain"]);
    assert_eq!(linted.each("pointer"), ["/mcpServers/c/args", ""]);
}

#[test]
fn what_a_detector_marks_is_never_printed() {
    let detector = json!({"id": "customer", "set": "customers", "keywords": ["cus_"], "pattern": "cus_[0-9]{6}", "never_print": true});
    let rules = json!([{"id": "id", "kind": "item", "forbid": "customers", "message": "an id"},
        {"id": "echo", "kind": "item", "require": "false", "at": "self.text", "message": "{{ self.text.reverse().reverse() }}"}]);
    let project = Project::with_rules(&[]);
    project.write(
        "policy/more.yaml",
        yaml(&json!({"pack": "t", "detectors": [detector], "rules": rules})),
    );
    let fingerprints = ["cus_481516", "cus_234200"].map(|id| {
        project.json("data/a.json", &json!({"text": format!("Refund {id} today")}));
        for format in FORMATS {
            let shown = project.run(&["check", "--format", format]).stdout;
            assert!(shown.contains("an id") && !shown.contains(&id[4..]), "{shown}");
        }
        assert!(!project.run(&["eval", "self", "data/a.json"]).stdout.contains(&id[4..]));
        project.lint(&[]).each("fingerprint").join(" ")
    });
    assert_eq!(fingerprints[0], fingerprints[1]);
}

#[test]
fn a_let_takes_its_arguments_in_order() {
    let lets = json!({"minus(a, b)": "a - b"});
    let rule =
        json!({"let": lets, "require": "[10].all(a, [3].all(b, minus(b, minus(a, b)) == -4))"});
    Project::with_rules(&[rule]).write("data/a.json", "{}").lint(&[]).assert_clean();
    Project::with_rules(&[json!({"let": lets, "require": "minus(1) == 0"})])
        .refuses(&["check"], "takes 2 arguments, not 1");
    Project::with_rules(&[json!({"let": {"same(a, a)": "a"}, "require": "true"})])
        .refuses(&["check"], "two parameters are named `a`");
}

#[test]
fn an_owners_top_level_let_stays_in_its_pack() {
    let project = Project::new();
    let rule = json!({"id": "none", "kind": "instructions/settings", "require": "mcp_servers == ['own']", "message": "no"});
    project.write(
        "own.yaml",
        yaml(&json!({"pack": "own", "let": {"mcp_servers": "['own']"}, "rules": [rule]})),
    );
    turn_on(&project, "guard/mcp-server", json!({"mcp_servers": []}));
    project.json(".mcp.json", &json!({"mcpServers": {"a": {"command": "rogue"}}}));
    assert_eq!(project.lint(&["--policy", "own.yaml"]).rules(), ["guard/mcp-server"]);
}

#[test]
fn a_set_rule_adds_up_its_files_and_is_refused_what_it_cannot_read() {
    let rule = json!({"group_by": "'all'", "require": "file.sizes.sum() < 9", "message": "{{ file.sizes }}"});
    let project = Project::with_rules(&[rule]);
    project.write("data/a.jsonl", "{}\n{}\n").write("data/b.json", "{ }");
    assert_eq!(project.lint(&[]).each("message"), ["[6, 3]"]);
    let rule = json!({"let": {"text": "body.text"}, "group_by": "'all'", "require": "text != ''"});
    Project::with_rules(&[rule]).refuses(&["check"], "cannot use `body`");
}

#[test]
fn an_unknown_key_with_a_dollar_is_refused_in_an_example() {
    let with = |key: &str| {
        Project::with_rules(&[
            json!({"require": "false", "examples": {"fail": [{key: "2026-03-02"}]}}),
        ])
    };
    with("$nwo").refuses(&["test", "policy"], "Did you mean `$now`?");
    assert_eq!(with("$schema").run(&["test", "policy"]).status, 0);
}
