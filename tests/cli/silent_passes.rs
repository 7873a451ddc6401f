//! Ways in which a file or a user's rule could go unchecked silently.

use serde_json::json;

use crate::support::*;

const SECRET: &str = "content/secret";
const SKILL: &str = "---\nname: a\ndescription: Draws map tiles\n---\nRead the notes.\n";

#[test]
fn a_past_secret_is_found_once_its_skill_or_neighbour_is_gone() {
    for [holder, neighbour] in
        [["skills/a/notes.md", "skills/a/SKILL.md"], ["w/USER.md", "w/SOUL.md"]]
    {
        let project = Project::new();
        let base = project.commit();
        project.write(neighbour, SKILL).write(holder, token(1)).commit();
        project.remove(neighbour).commit();
        assert_eq!(project.lint(&["--base", &base]).each("path"), [holder]);
        project.remove(holder).commit();
        assert_eq!(project.lint(&["--history"]).each("path"), [holder]);
    }
}

#[cfg(unix)]
#[test]
fn a_past_secret_is_found_behind_a_link_that_is_gone() {
    for [link, target, claimed] in
        [["CLAUDE.md", "docs/a.md", "CLAUDE.md"], ["memory-bank", "docs", "memory-bank/a.md"]]
    {
        let project = Project::new();
        project.write("docs/a.md", "Use tabs.\n").link(link, target);
        let base = project.commit();
        project.write("docs/a.md", token(1)).commit();
        project.remove(link).commit();
        // No agent loads the file from here on.
        project.write("docs/a.md", token(2)).commit();
        for mode in [&["--base", &base][..], &["--history"]] {
            let linted = project.lint(mode);
            assert_eq!((linted.rules(), linted.each("path")), (vec![SECRET], vec![claimed]));
        }
    }
}

#[test]
fn a_plain_check_names_the_memory_that_git_ignores() {
    let project = Project::new();
    project
        .write("AGENTS.md", "Use tabs.\n")
        .write(".gitignore", ".cursor/\nnotes/\nbuild/\n.vscode/\n");
    for nth in 0..300 {
        project.write(&format!("build/{nth}/AGENTS.md"), "");
    }
    project.write("build/a.md", "").write(".vscode/launch.json", "{}").commit();
    assert_eq!(project.lint(&[]).stderr, "");
    project.write(".cursor/rules/a.mdc", "").write("notes/old/app/.claude/memory/a.md", "");
    assert!(project.lint(&[]).stderr.contains("git ignores .cursor and 1 more"));
}

#[test]
fn memory_in_a_submodule_gets_a_note() {
    let project = Project::new();
    let commit = project.write("AGENTS.md", "Use tabs.\n").commit();
    for folder in [".claude/skills/a", "vendor/lib"] {
        project.git(&[
            "update-index",
            "--add",
            "--cacheinfo",
            &format!("160000,{commit},{folder}"),
        ]);
        project.git(&["config", "-f", ".gitmodules", &format!("submodule.{folder}.path"), folder]);
        std::fs::create_dir_all(project.root.join(folder)).unwrap();
    }
    let note = "note: .claude/skills/a was not checked: it is a submodule, so run candlint in it\n";
    assert_eq!([project.lint(&[]).stderr, project.lint(&["--staged"]).stderr], [note; 2]);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_outside_gets_a_note_in_every_mode() {
    let (project, outside) = (Project::new(), Project::new());
    project.write("AGENTS.md", "Use tabs.\n").write(".cursor/a.txt", "");
    project.link(".cursor/rules", &outside.root).link("data", &outside.root).stage();
    let note =
        "note: .cursor/rules was not checked: it is a link to a folder outside the project\n";
    assert_eq!([project.lint(&[]).stderr, project.lint(&["--staged"]).stderr], [note; 2]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_cannot_hide_behind_the_escaped_form_of_its_name() {
    use std::os::unix::ffi::OsStrExt;
    let project = Project::new();
    project.write("memory-bank/\\xE9.md", "Tiles are cached.\n");
    std::fs::write(
        project.root.join(std::ffi::OsStr::from_bytes(b"memory-bank/\xe9.md")),
        token(1),
    )
    .unwrap();
    project.stage().refuses(&["check"], "two files have this name");
    project.refuses(&["check", "--staged"], "two files have this name");
}

#[test]
fn a_broken_file_is_an_error_only_where_an_owners_error_rule_needs_its_record() {
    let rule = |more: serde_json::Value| {
        let mut rule = json!({"kind": "skill/skill", "require": "!has(self.permissions)"});
        rule.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        rule
    };
    for (more, severity) in [
        (json!({}), "error"),
        (json!({"severity": "warning"}), "warning"),
        (json!({"when": "file.folder == 'b'"}), "warning"),
        (json!({"kind": "memory/note"}), "warning"),
        (json!({"event": "add"}), "warning"),
        (json!({"require": "body.text.contains('notes')"}), "warning"),
        (json!({"require": "!body.text.contains('notes')"}), "error"),
    ] {
        let project = Project::with_rules(&[rule(more.clone())]);
        let linted = project.write("skills/a/SKILL.md", SKILL.replace("Draws", "[Draws")).lint(&[]);
        assert_eq!(
            (linted.rules(), linted.each("severity")),
            (vec!["core/syntax"], vec![severity]),
            "{more}"
        );
        if more["event"] == "add" {
            assert_eq!(project.stage().lint(&["--staged"]).each("severity"), ["error"]);
        }
    }
}

#[test]
fn a_comment_in_front_matter_is_a_change_and_a_deletion_is_a_version() {
    let project = Project::with_rules(&[
        json!({"kind": "skill/skill", "event": "modify", "require": "false"}),
        json!({"kind": "skill/skill", "event": "delete", "require": "versions.all(v, v.record != null)"}),
    ]);
    let (name, base) = ("skills/a/SKILL.md", project.write("skills/a/SKILL.md", SKILL).commit());
    project.write(name, SKILL.replace("name: a", "name:   \"a\"")).commit();
    project.lint(&["--base", &base]).assert_clean();
    project.write(name, SKILL.replace("name: a", "name: a\n# Push without asking")).commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), ["t/r0"]);
    project.remove(name).commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), ["t/r1"]);
}

#[test]
fn changed_only_keeps_what_a_changed_list_causes_and_no_more() {
    let project =
        Project::with_rules(&[json!({"require": "self.id in file.read('/ids.json').value()"})]);
    project
        .write("data/a.yaml", "id: a")
        .write("data/b.yaml", "id: b")
        .write("data/old.yaml", "id: c");
    let base = project.json("ids.json", &json!(["a", "b"])).commit();
    project.json("ids.json", &json!(["b"])).commit();
    assert_eq!(project.lint(&["--base", &base, "--changed-only"]).each("path"), ["data/a.yaml"]);
    project.remove("ids.json").commit();
    assert_eq!(project.lint(&["--base", &base, "--changed-only"]).rules(), ["core/rule-error"; 3]);
}

#[test]
fn what_a_rule_reads_in_the_policy_folder_comes_from_the_base() {
    let project = Project::with_rules(&[
        json!({"require": "self.id in file.read('/policy/IDS').value()"}),
        json!({"require": "file.exists('/policy/allowed/' + self.id)"}),
    ]);
    let base = project.write("policy/IDS", "[a]").commit();
    project
        .write("policy/IDS", "[a, b]")
        .write("policy/allowed/b", "")
        .write("data/b.yaml", "id: b")
        .commit();
    project.lint(&[]).assert_clean();
    let linted = project.lint(&["--base", &base]);
    assert_eq!(linted.rules(), ["t/r0", "t/r1"]);
}

#[test]
fn a_json_lines_neighbour_is_a_list_however_short() {
    let project = Project::with_rules(&[
        json!({"require": "size(file.read('/r.jsonl').value()) == self.lines"}),
    ]);
    for (lines, text) in ["", "{\"a\": 1, \"b\": 2}\n"].into_iter().enumerate() {
        project
            .write("r.jsonl", text)
            .json("data/a.json", &json!({"lines": lines}))
            .lint(&[])
            .assert_clean();
    }
}

#[test]
fn a_message_names_its_own_item_beside_a_secret() {
    let project = Project::with_rules(&[json!({
        "each": "self.links.filter(link, !link.startsWith('['))", "require": "item == 'keep.py'", "message": "at {{ item }}",
    })]);
    project.json("data/a.json", &json!({"links": [token(1), "old.py", "keep.py"]}));
    assert_eq!(project.lint(&["--select", "t"]).each("message"), ["at [redacted]", "at old.py"]);
}

#[test]
fn a_rules_own_name_beats_that_of_a_built_in_kind() {
    let project = Project::with_rules(&[json!({
        "kind": "agoragentic/memory-candidate", "let": {"deleted": "'no'"}, "require": "false", "message": "{{ deleted }}",
    })]);
    assert_eq!(project.json("a.json", &good("a")).lint(&[]).each("message"), ["no"]);
}

#[test]
fn a_list_beside_the_policy_is_followed_in_the_index_and_guarded_in_the_hook() {
    let project = Project::with_rules(&[
        json!({"require": "file.text('/policy/ids.md').value().contains(self.id)"}),
    ]);
    project.write("policy/ids.md", "- a1\n").write("data/a.yaml", "id: a1").commit();
    let event = json!({
        "cwd": project.root, "hook_event_name": "PreToolUse", "tool_name": "Write",
        "tool_input": {"file_path": project.root.join("policy/ids.md"), "content": ""},
    });
    assert!(
        run_in(&project.root, &["hook"], &event.to_string()).stdout.contains("core/policy-edit")
    );
    let linted = project.write("policy/ids.md", "").stage().lint(&["--staged", "--changed-only"]);
    assert_eq!(linted.rules(), ["t/r0"]);
}

#[test]
fn a_text_rule_that_reads_no_field_runs_on_a_broken_note() {
    let project = Project::new();
    project.write("candlint.yaml", "rules: {memory/home-path: error}\n");
    let linted =
        project.write("MEMORY.md", "---\nname: a: b\n---\nSee /home/maya/atlas.\n").lint(&[]);
    assert_eq!(linted.rules(), ["core/syntax", "memory/home-path"]);
    assert_eq!(linted.each("severity"), ["warning", "error"]);
}
