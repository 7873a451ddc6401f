//! Which findings an editor shows, and when.

use std::io::Write;

use serde_json::{Value, json};

use super::client::Editor;
use crate::support::*;

#[test]
fn a_finding_has_utf16_columns_a_hover_and_a_fix() {
    let project = Project::with_rules(&[]);
    let mut editor = Editor::start(&project);
    editor.open("data/a.yaml", &format!("a: 😀 {}\n", token(0)));
    let mut found = editor.shows("data/a.yaml", &["content/secret"])[0].take();
    let (range, help) = (found["range"].take(), found["message"].take());
    assert_eq!(
        range,
        json!({"start": {"line": 0, "character": 6}, "end": {"line": 0, "character": 26}})
    );
    let document = json!({"uri": editor.uri("data/a.yaml")});
    let hover = editor
        .ask("textDocument/hover", json!({"textDocument": document, "position": range["start"]}));
    assert!(!hover.to_string().contains(help.as_str().unwrap().lines().last().unwrap()));
    assert!(
        hover["result"]["contents"]["value"]
            .as_str()
            .unwrap()
            .starts_with("**content/secret** (error)")
    );
    let actions = editor.ask(
        "textDocument/codeAction",
        json!({"textDocument": document, "range": range, "context": {"diagnostics": []}}),
    );
    assert_eq!(
        actions["result"][0]["edit"]["changes"][editor.uri("data/a.yaml")],
        json!([{"range": range, "newText": "[redacted]"}])
    );
    editor.ask("shutdown", Value::Null);
    editor.tell("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn a_set_finding_shows_and_clears_in_a_closed_file_which_an_edit_never_rereads() {
    let project = Project::new();
    let mut editor = Editor::start(project.json("a.json", &good("twin")));
    editor.open("b.json", &pretty(&good("twin")));
    editor.shows("a.json", &["agoragentic/unique-id"]);
    editor.change("b.json", &pretty(&good("own")));
    editor.shows("a.json", &[]);
    project.remove("a.json");
    editor.change("b.json", &pretty(&good("twin")));
    editor.shows("b.json", &["agoragentic/unique-id"]);
    editor.tell(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": editor.uri("a.json"), "type": 3}]}),
    );
    editor.shows("b.json", &[]);
}

#[test]
fn no_file_shows_as_clean_while_the_saved_policy_is_broken() {
    let project = Project::with_rules(&[json!({"require": "self.ok"})]);
    let (mut editor, policy) = (Editor::start(&project), project.read("policy/t.yaml"));
    editor.open("candlint.yaml", &project.read("candlint.yaml"));
    editor.open("data/a.json", r#"{"ok": true}"#);
    editor.shows("data/a.json", &[]);
    project.write("policy/t.yaml", policy.replace("require", "requier"));
    editor.changed_on_disk("policy/t.yaml");
    assert_eq!(editor.shows("data/a.json", &["not-checked"])[0]["severity"], 1);
    editor.shows("policy/t.yaml", &["policy"]);
    editor.open(".cursorrules", "Use tabs.");
    editor.shows(".cursorrules", &["not-checked"]);
    assert_eq!(
        editor.about("candlint/fileStatus", ".cursorrules", json!({}))["state"],
        "notChecked"
    );
    editor.open("policy/t.yaml", &policy.replace("self.ok", "'!self.ok'"));
    editor.shows("data/a.json", &["t/r0"]);
    editor.shows("policy/t.yaml", &[]);
}

#[test]
fn a_half_typed_configuration_leaves_the_last_one_in_use_even_if_it_is_saved() {
    let project = Project::with_rules(&[json!({"require": "self.ok"})]);
    let (mut editor, broken) = (Editor::start(&project), "policies: [policy\nrul");
    editor.open("data/a.json", r#"{"ok": true}"#);
    editor.shows("data/a.json", &[]);
    editor.open("candlint.yaml", broken);
    editor.shows("candlint.yaml", &["configuration"]);
    project.write("candlint.yaml", broken);
    editor.changed_on_disk("candlint.yaml");
    editor.change("data/a.json", r#"{"ok": false}"#);
    editor.shows("data/a.json", &["t/r0"]);
    let status = editor.about("candlint/fileStatus", "data/a.json", json!({}));
    assert!(status["detail"].as_str().unwrap().ends_with("the last one that loaded is in use."));
}

#[test]
fn bad_input_never_ends_the_server() {
    let project = Project::new();
    let mut editor = Editor::start(&project);
    editor
        .server
        .stdin
        .as_mut()
        .unwrap()
        .write_all(b"junk\r\nContent-Length: 5\r\n\r\n{oopsContent-Length: x\r\n\r\n")
        .unwrap();
    assert_eq!(editor.ask("no/such/method", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.ask("textDocument/hover", json!(1))["error"]["code"], -32602);
    editor.tell(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": "untitled:1", "languageId": "", "version": 1, "text": "{"}}),
    );
    let text = pretty(&bad("a"));
    editor.open("a.json", "");
    (0..=text.len()).for_each(|typed| editor.change("a.json", &text[..typed]));
    editor.shows("a.json", &[ROUTER]);
}

#[test]
fn an_orphan_is_fixed_in_the_index_and_clears_when_that_is_edited() {
    let (project, index, note) =
        (Project::new(), ".claude/memory/MEMORY.md", ".claude/memory/b.md");
    let mut editor =
        Editor::start(project.write(index, "- [A](a.md)\n").write(".claude/memory/a.md", "A\n"));
    editor.open(note, "Retry once.\n");
    let range = editor.shows(note, &["memory/orphan"])[0]["range"].take();
    let asked = json!({"textDocument": {"uri": editor.uri(note)}, "range": range, "context": {"diagnostics": []}});
    let actions = editor.ask("textDocument/codeAction", asked);
    let end = json!({"line": 1, "character": 0});
    assert_eq!(
        actions["result"][0]["edit"]["changes"][editor.uri(index)],
        json!([{"range": {"start": end, "end": end}, "newText": "- [b](b.md)\n"}])
    );
    editor.open(index, "- [A](a.md)\n- [b](b.md)\n");
    editor.shows(note, &[]);
}

#[test]
fn an_open_file_is_checked_while_instructions_import_it() {
    let project = Project::new();
    project.write("CLAUDE.md", "Be brief.\n").write("docs/a.md", "A\n").stage();
    let mut editor = Editor::start(&project);
    editor.open("docs/a.md", &token(0));
    editor.open("CLAUDE.md", "Be brief.\n");
    editor.shows("CLAUDE.md", &[]);
    editor.change("CLAUDE.md", "@docs/a.md\n");
    editor.shows("docs/a.md", &["content/secret"]);
    editor.change("CLAUDE.md", "Be brief.\n");
    editor.shows("docs/a.md", &[]);
    editor.open(".codex/config.toml", "model = gpt\n");
    editor.shows(".codex/config.toml", &["instructions/settings-ignored"]);
}

#[test]
fn a_name_and_a_version_go_stale_as_the_code_is_edited() {
    let (project, text) = (Project::new(), "Ask `TileCache`, on React 18.\n");
    project.write("a.py", "class TileCache:\n").write("package.json", r#"{"react": "18"}"#);
    project.write("AGENTS.md", text).commit();
    let mut editor = Editor::start(project.write("package.json", r#"{"react": "19"}"#));
    editor.open("AGENTS.md", text);
    editor.shows("AGENTS.md", &["memory/stale-version"]);
    project.write("a.py", "class TileStore:\n").write("package.json", r#"{"react": "18"}"#);
    let changes = ["a.py", "package.json"].map(|name| json!({"uri": editor.uri(name), "type": 2}));
    editor.tell("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    editor.shows("AGENTS.md", &["memory/stale-symbol"]);
}

#[test]
fn closed_files_are_checked_at_the_start_and_when_they_change_unless_that_is_off() {
    let project = Project::new();
    project
        .write("CLAUDE.md", token(0))
        .write("sub/candlint.yaml", "rules: {content/secrets: off}");
    let mut editor = Editor::start(&project);
    editor.shows("CLAUDE.md", &["content/secret"]);
    editor.shows("sub/candlint.yaml", &["configuration"]);
    project.write("AGENTS.md", token(1)).remove("CLAUDE.md");
    editor.changed_on_disk("AGENTS.md");
    editor.shows("AGENTS.md", &["content/secret"]);
    editor.shows("CLAUDE.md", &[]);
    editor.open("AGENTS.md", "Unsaved.\n");
    editor.shows("AGENTS.md", &[]);
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("AGENTS.md")}}));
    editor.shows("AGENTS.md", &["content/secret"]);
    for (is_on, codes) in [(true, &[][..]), (false, &["content/secret"])] {
        editor.tell(
            "workspace/didChangeConfiguration",
            json!({"settings": {"candlint": {"openFilesOnly": is_on}}}),
        );
        editor.shows("AGENTS.md", codes);
    }
}

#[test]
fn a_finding_of_the_whole_project_stays_when_its_file_is_opened() {
    let (project, config) = (Project::new(), "allow: [{rule: memory/orphan, reason: old}]\n");
    project
        .write("candlint.yaml", config)
        .write("sub/candlint.yaml", "rules: {content/secret: off}");
    let mut editor = Editor::start(project.write("sub/CLAUDE.md", token(0)));
    editor.shows("sub/CLAUDE.md", &["content/secret"]);
    editor.open("candlint.yaml", config);
    editor.shows("candlint.yaml", &["core/unused-allow"]);
    editor.open("sub/CLAUDE.md", &token(0));
    editor.shows("sub/CLAUDE.md", &["content/secret"]);
}

#[test]
fn a_dead_path_is_marked_alone_while_its_line_is_rewritten_and_names_the_commit_once_there_is_one()
{
    let (project, text) = (Project::new(), "# Notes\n\nCaching is in `src/a.py`.\n");
    project.write("CLAUDE.md", text).write("src/a.py", "x = 1\n").commit();
    let mut editor = Editor::start(project.remove("src/a.py"));
    editor.open("CLAUDE.md", "# Notes\n\nFor all 3 layers, `src/a.py` keeps tiles\n");
    let found = editor.shows("CLAUDE.md", &["memory/stale-path"])[0].take();
    assert!(found["message"].as_str().unwrap().starts_with("src/a.py was deleted by this change"));
    assert_eq!(found["relatedInformation"], json!([]));
    project.commit();
    editor.wait(|it| {
        it["params"]["diagnostics"][0]["message"]
            .as_str()
            .is_some_and(|it| it.contains("deleted in "))
    });
}

#[test]
fn the_status_tells_a_clean_file_from_one_that_is_not_checked() {
    let project = Project::new();
    let mut editor = Editor::start(project.write("candlint.yaml", "exclude: [old]"));
    for (name, text, state, detail) in [
        ("a.json", &*pretty(&good("a")), "checked", "checked as agoragentic/memory-candidate."),
        ("skills/a/SKILL.md", "", "checked", "checked as skill/skill."),
        ("b.json", "{}", "unclaimed", "No kind claims"),
        ("a.py", "", "unclaimed", "No kind claims"),
        ("old/CLAUDE.md", "", "unclaimed", "leaves this file out"),
        ("a.yaml", "pack: a\nrules: []\n", "policy", "do not run until"),
    ] {
        editor.open(name, text);
        let status = editor.about("candlint/fileStatus", name, json!({}));
        assert!(
            status["state"] == state && status["detail"].as_str().unwrap().contains(detail),
            "{name}: {status}"
        );
    }
}

#[test]
fn closed_files_keep_their_findings_while_the_saved_configuration_is_broken() {
    let project = Project::new();
    let mut editor = Editor::start(project.write("MEMORY.md", token(0)));
    editor.shows("MEMORY.md", &["content/secret"]);
    for (config, codes) in [("exclude: [", &["configuration"][..]), ("", &[])] {
        project.write("candlint.yaml", config);
        editor.changed_on_disk("candlint.yaml");
        let next = editor.wait(|it| it["params"]["diagnostics"].is_array())["params"].take();
        assert_eq!(next["uri"], editor.uri("candlint.yaml"));
        assert_eq!(next["diagnostics"].as_array().unwrap().len(), codes.len());
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_open_under_two_names_is_checked_under_both() {
    for [first, second] in [["AGENTS.md", "CLAUDE.md"], ["CLAUDE.md", "AGENTS.md"]] {
        let project = Project::new();
        std::os::unix::fs::symlink("AGENTS.md", project.root.join("CLAUDE.md")).unwrap();
        let mut editor = Editor::start(project.write("AGENTS.md", "A\n"));
        editor.open(first, "A\n");
        editor.open(second, &token(0));
        editor.shows(second, &["content/secret"]);
        editor.change(first, &token(1));
        editor.shows(first, &["content/secret"]);
    }
}
