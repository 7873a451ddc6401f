//! Code actions.

use serde_json::{Value, json};

use super::client::{Editor, edited};
use crate::support::*;

const HOME: &str = "See /home/maya/atlas.\n";

/// The title of the first quick fix, and the text that it makes.
fn first_fix(project: &Project, name: &str, text: &str) -> (Value, String) {
    let mut editor = Editor::start(project);
    editor.open(name, text);
    let action = editor.actions(name, "quickfix").remove(0);
    (action["title"].clone(), edited(text, &action["edit"]["changes"][editor.uri(name)]))
}

#[test]
fn fix_all_makes_the_certain_fixes_of_every_pass_and_repeats_no_other_secret() {
    let project = Project::with_rules(&[
        json!({"require": "self.n != 'a'", "fix": "'b'"}),
        json!({"require": "self.n != 'b'", "fix": "'c'"}),
    ]);
    let text = format!("n: a\r\nx: {} password=Vq8-mz2Lk9xT {}\r\n", token(0), token(1));
    let mut editor = Editor::start(&project);
    editor.open("data/a.yaml", &text);
    assert!(editor.actions("data/a.yaml", "source.organizeImports").is_empty());
    let [action] = &editor.actions("data/a.yaml", "source.fixAll")[..] else { panic!() };
    let fixed = edited(&text, &action["edit"]["changes"][editor.uri("data/a.yaml")]);
    assert_eq!(fixed, "n: c\r\nx: \"[redacted] password=Vq8-mz2Lk9xT [redacted]\"\r\n");
    assert!(!action.to_string().contains("mz2Lk9xT"));
}

#[test]
fn a_title_has_the_whole_new_value() {
    let project =
        Project::with_rules(&[json!({"require": "self.n != 'src/a.py'", "fix": "'src/b.py'"})]);
    assert_eq!(
        first_fix(&project, "data/a.yaml", "n: src/a.py"),
        ("Change to `src/b.py`".into(), "n: src/b.py".into())
    );
}

#[test]
fn did_you_mean_has_a_fix_in_a_record_a_configuration_and_a_policy() {
    let (project, record) = (Project::new(), pretty(&memory(json!({"description": "a"}))));
    let policy = "pack: a\nrules:\n  - {id: a, kind: agoragentic/memory-candidate, message: a, require: \"self.status == 'approved' && file.name != ''\"}\n";
    for (name, right, word, wrong) in [
        ("a.json", &*record, "description", "descripton"),
        ("candlint.yaml", "exclude: [a]\n", "exclude", "exlude"),
        ("candlint.yaml", "rules: {'memory/orphan': off}\n", "memory/orphan", "orphan"),
        ("candlint.yaml", "rules: {memory/orphan: warning}\n", "warning", "warnng"),
        ("p.yaml", policy, "status", "staus"),
        ("p.yaml", policy, "approved", "aproved"),
        ("p.yaml", policy, "name", "nme"),
    ] {
        let fix = first_fix(&project, name, &right.replace(word, wrong));
        let mark = if name == "a.json" { "Unsafe: " } else { "" };
        assert_eq!(fix, (format!("{mark}Change to `{word}`").into(), right.into()));
    }
}

#[test]
fn no_suggestion_grants_an_approval() {
    let (project, mut record) = (Project::new(), good("a"));
    (record["status"], record["reviewd_by"]) = ("aproved".into(), "dana".into());
    let mut editor = Editor::start(&project);
    editor.open("a.json", &pretty(&record));
    let found = editor.wait(|it| it["params"]["diagnostics"].is_array()).to_string();
    assert!(found.contains("mean `approved`?") && found.contains("mean `reviewed_by`?"), "{found}");
    assert!(
        editor
            .actions("a.json", "quickfix")
            .iter()
            .all(|it| it["title"].as_str().unwrap().starts_with("Allow"))
    );
}

#[test]
fn allowing_a_finding_makes_or_extends_the_configuration_and_ends_under_a_lock() {
    for config in [None, Some("extends: [team.yaml] # ours\n")] {
        let project = Project::new();
        project.write("MEMORY.md", HOME).write("team.yaml", "locked: [memory/home-path]");
        config.iter().for_each(|config| _ = project.write("candlint.yaml", config));
        let mut editor = Editor::start(&project);
        editor.open("MEMORY.md", HOME);
        let mut action = editor.actions("MEMORY.md", "quickfix").pop().unwrap();
        let edits = match config {
            Some(_) => action["edit"]["changes"][editor.uri("candlint.yaml")].take(),
            None => action["edit"]["documentChanges"][1]["edits"].take(),
        };
        let text = edited(config.unwrap_or_default(), &edits);
        assert_eq!(text.contains("until"), config.is_some(), "{text}");
        editor.open("candlint.yaml", &text);
        editor.shows("MEMORY.md", &[]);
        editor.change("MEMORY.md", "See /home/omar/atlas.\n");
        editor.shows("MEMORY.md", &["memory/home-path"]);
    }
}

#[test]
fn a_plain_editor_gets_commands_and_plain_text() {
    let project = Project::new();
    let mut editor = Editor::with(&project, json!({"workspace": {"applyEdit": true}}));
    editor.open("CLAUDE.md", &token(0));
    assert!(editor.shows("CLAUDE.md", &["content/secret"])[0].get("relatedInformation").is_none());
    let hover = editor.about(
        "textDocument/hover",
        "CLAUDE.md",
        json!({"position": {"line": 0, "character": 1}}),
    );
    assert!(hover["contents"]["kind"] == "plaintext" && !hover.to_string().contains("**"));
    // It cannot create candlint.yaml, so it is not offered to allow the finding.
    let [command] = &editor.actions("CLAUDE.md", "quickfix")[..] else { panic!() };
    editor.send("workspace/executeCommand", command.clone());
    let asked = editor.wait(|it| it["method"] == "workspace/applyEdit");
    assert_eq!(
        edited(&token(0), &asked["params"]["edit"]["changes"][editor.uri("CLAUDE.md")]),
        "[redacted]"
    );
}
