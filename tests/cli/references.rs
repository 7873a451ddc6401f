//! `body.references` and the other facts of a file, as a policy sees them.

use serde_json::{Value, json};

use crate::support::{Project, token};

const INDEX: &str = ".claude/memory/MEMORY.md";

/// A project whose one rule runs on instruction files.
fn with_rule(rule: &Value) -> Project {
    let mut whole = json!({"id": "r", "kind": "instructions/file", "require": "false"});
    whole.as_object_mut().unwrap().extend(rule.as_object().unwrap().clone());
    let project = Project::new();
    project.write("candlint.yaml", "policies: [t.json]\nrules: {memory: off}\n");
    project.json("t.json", &json!({"pack": "t", "rules": [whole]}));
    project
}

fn listing(fields: &str) -> Project {
    let fields: Vec<_> = fields.split(' ').map(|it| format!("{{{{ item.{it} }}}}")).collect();
    with_rule(&json!({"each": "body.references", "message": fields.join(" ")}))
}

fn code(name: &str) -> String {
    (1..30).map(|nth| format!("{name}_{nth} = load({nth})\n")).collect()
}

#[test]
fn each_reference_has_its_form_status_and_replacement() {
    let project = listing("form target status replacement certain");
    let text = "@docs/style.md\n\n[A](docs/style.md#tabs), [B](b.md), [C](https://example.com), [[plan]]\n\n\
        `src/a.py`, `src/b.py`, src/c.py:10-12\n";
    project.write("CLAUDE.md", text).write("docs/style.md", "Tabs.\n").write("plan.md", "Plan.\n");
    project
        .write("src/a.py", code("a"))
        .write("src/b.py", code("b"))
        .write("src/c.py", code("c"))
        .commit();
    project.remove("src/a.py").remove("src/b.py").write("lib/b.py", code("b"));
    project.write("src/c.py", "import os\n".to_owned() + &code("c")).commit();
    let linted = project.lint(&[]);
    assert_eq!(
        linted.each("message"),
        [
            "import docs/style.md found null false",
            "link docs/style.md#tabs found null false",
            "link b.md missing null false",
            "link https://example.com unknown null false",
            "wiki plan found null false",
            "path src/a.py gone null false",
            "path src/b.py moved lib/b.py true",
            "line src/c.py:10-12 moved src/c.py:11-13 true",
        ]
    );
    assert_eq!(project.spanned(&linted.findings[7]), "src/c.py:10-12");
}

#[test]
fn the_words_that_give_a_role_are_parameters() {
    let project = listing("target role");
    let text = "Use `a/a.py`.\n\nWe removed `a/b.py`.\n\nName it well, e.g. `a/c.py`.\n\nTODO: `a/d.py`.\n\n\
        It writes `a/e.py`.\n\nWe binned `a/f.py`.\n";
    let roles = [
        "a/a.py claim",
        "a/b.py history",
        "a/c.py example",
        "a/d.py plan",
        "a/e.py output",
        "a/f.py claim",
    ];
    assert_eq!(project.write("CLAUDE.md", text).lint(&[]).each("message"), roles);
    project
        .write("candlint.yaml", "policies: [t.json]\nparams: {memory: {history_words: [bin*]}}\n");
    let linted = project.lint(&[]);
    assert_eq!([1, 5].map(|nth| linted.each("message")[nth]), ["a/b.py claim", "a/f.py history"]);
}

#[test]
fn a_lock_binds_the_parameters_of_the_references_that_its_rule_reads() {
    for (each, is_bound) in [("body.references", true), ("body.links", false)] {
        let project = with_rule(&json!({"each": each, "message": "m"}));
        project
            .write("org.yaml", "policies: [t.json]\nlocked: [t]\n")
            .write("CLAUDE.md", "Hello.\n");
        project
            .write("candlint.yaml", "extends: [org.yaml]\nparams: {memory: {extensions: [md]}}\n");
        let ran = project.run(&["check"]);
        assert_eq!(
            ran.stderr.contains("the parameters of `memory` are locked"),
            is_bound,
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_secret_in_a_target_reaches_no_message_in_any_shape() {
    let project = with_rule(
        &json!({"each": "body.references", "message": "{{ item.target.substring(8).upperAscii() }}"}),
    );
    let secret = token(1);
    let ran = project
        .write("CLAUDE.md", format!("[A](a/{secret}/b.md)\n"))
        .run(&["check", "--format", "json"]);
    assert!(
        ran.stdout.contains("/B.MD") && !ran.stdout.contains(&secret[10..].to_uppercase()),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_file_is_matched_by_globs_and_a_bad_one_is_refused() {
    let project = with_rule(
        &json!({"when": "file.matches(['docs/**', '!**/old/**'])", "message": "{{ file.path }}"}),
    );
    project
        .write("CLAUDE.md", "A\n")
        .write("docs/CLAUDE.md", "B\n")
        .write("docs/old/CLAUDE.md", "C\n");
    assert_eq!(project.lint(&[]).each("message"), ["docs/CLAUDE.md"]);
    with_rule(&json!({"when": "file.matches('[a')", "message": "m"}))
        .refuses(&["check"], "not a valid glob");
}

#[test]
fn only_a_skill_that_the_lock_file_lists_is_left_to_its_installer() {
    let project = Project::new();
    for folder in [".agents/skills/slim", ".agents/skills/own", "skills/slim"] {
        let name = folder.rsplit('/').next().unwrap();
        let text = format!("---\nname: {name}\ndescription: Trims\n---\nSee [parts](parts.md).\n");
        project.write(&format!("{folder}/SKILL.md"), text);
    }
    project.json("skills-lock.json", &json!({"skills": {"slim": {}}}));
    assert_eq!(
        project.lint(&[]).each("path"),
        [".agents/skills/own/SKILL.md", "skills/slim/SKILL.md"]
    );
}

#[test]
fn every_orphan_gets_one_line_in_the_index_with_its_line_ends() {
    let project = Project::new();
    project
        .write(INDEX, "- [A](a.md)\r\n- [B](b.md)")
        .write(".claude/memory/a.md", "A\n")
        .write(".claude/memory/b.md", "B\n");
    project.write(".claude/memory/odd).md", "Odd\n");
    project.write(
        ".claude/memory/my rule.md",
        "---\nname: Retry [once](x.md)\ndescription: |\n  When to\n  retry\n---\n",
    );
    let plain: Vec<_> = (10..24).map(|nth| format!("n{nth}")).collect();
    plain.iter().for_each(|name| _ = project.write(&format!(".claude/memory/{name}.md"), "N\n"));
    project.run(&["check", "--fix"]);
    assert_eq!(project.read(INDEX), "- [A](a.md)\r\n- [B](b.md)");
    assert_eq!(project.lint(&["--fix", "--unsafe-fixes"]).each("path"), [".claude/memory/odd).md"]);
    let lines: String = plain.iter().map(|name| format!("- [{name}]({name}.md)\r\n")).collect();
    let start =
        "- [A](a.md)\r\n- [B](b.md)\r\n- [Retry once (x.md)](my%20rule.md) - When to retry\r\n";
    assert_eq!(project.read(INDEX), start.to_owned() + &lines);
}

#[cfg(unix)]
#[test]
fn no_line_is_added_through_a_link_that_leaves_the_project_or_with_a_secret() {
    let rule = json!({"fix": "body.lines[0]", "append_to": "list.md", "message": "m"});
    let (project, outside) = (with_rule(&rule), Project::new());
    project
        .write("a/CLAUDE.md", "A\n")
        .link("a/list.md", outside.write("list.md", "").root.join("list.md"));
    project
        .write("b/CLAUDE.md", format!("The password is {}\n", "Xk9#mQ2v!pL7"))
        .write("b/list.md", "");
    project.write("c/CLAUDE.md", "C\n").write("c/list.md", "").run(&["check", "--fix"]);
    assert_eq!(
        [outside.read("list.md"), project.read("b/list.md"), project.read("c/list.md")],
        ["", "", "C\n"]
    );
}

#[test]
fn a_role_comes_only_from_words_about_the_reference() {
    let project = listing("role");
    for (line, role) in [
        ("- `a/a.md`: the plan (step 2 is superseded)", "claim"),
        ("- `a/a.md` (superseded)", "history"),
        ("- [ ] `a/a.md`", "plan"),
        ("- [`a/a.md`][plan]", "claim"),
        ("- **Output**: the board and its mirror, which is named `a/a.md`", "output"),
        ("## Open issues (2026-02-07)\n\n`a/a.md`", "claim"),
        ("## Styles (August 12, 2025)\n\n`a/a.md`", "history"),
        ("## Styles (Aug 2025)\n\n`a/a.md`", "claim"),
        ("## Styles (Aug 2025)\n\na/a.md:7", "history"),
        ("The build failed at a/a.md:7.", "history"),
        ("The build failed without `a/a.md`.", "claim"),
        ("```js\nload(`a/a.md`)\n```", "example"),
        ("Call `run(a,\nb)` in `a/a.md`.", "claim"),
        ("**Phase 2 DONE (water):** `a/a.md`", "history"),
        ("When done, run `a/a.md`: it checks all.", "claim"),
        ("## Review (2026-02-07)\n\n`a/a.md`", "history"),
    ] {
        assert_eq!(project.write("CLAUDE.md", line).lint(&[]).each("message"), [role], "{line}");
    }
}

#[test]
fn a_list_of_tasks_makes_a_plan_history_but_not_a_memory() {
    let project = with_rule(&json!({"message": "{{ file.role }}"}));
    for folder in ["memory-bank", "specs/login"] {
        project
            .write(&format!("{folder}/tasks.md"), "A\n")
            .write(&format!("{folder}/AGENTS.md"), "B\n");
    }
    assert_eq!(project.lint(&[]).each("message"), ["claim", "history"]);
}

#[test]
fn a_note_with_the_header_of_a_report_is_history() {
    let project = with_rule(
        &json!({"kind": ["memory/note", "instructions/file"], "message": "{{ file.role }}"}),
    );
    project.write("candlint.yaml", "policies: [t.json]\n");
    for (path, text, role) in [
        ("memory-bank/a.md", "# Swipes\n\n**Date:** January 4, 2026\n", "history"),
        ("memory-bank/a.md", "# Swipes\n\n**Status:** ✅ Complete\n", "history"),
        ("memory-bank/a.md", "# Swipes\n\n**Status:** Not complete\n", "claim"),
        ("memory-bank/a.md", "# Swipes\n\n**Last updated:** 2026-01-04\n", "claim"),
        ("memory-bank/a.md", "# Active context\n\n**Date:** 2026-01-04\n", "claim"),
        ("CLAUDE.md", "# Swipes\n\n**Date:** 2026-01-04\n", "claim"),
    ] {
        assert_eq!(project.write(path, text).lint(&[path]).each("message"), [role], "{text}");
    }
}

#[test]
fn a_fix_is_certain_only_if_it_moves_every_number() {
    let project = with_rule(&json!({
        "each": "body.references",
        "when": "item.form == 'line'",
        "message": "{{ item.replacement }} {{ item.certain }}"
    }));
    let cases = [
        ("c.py:3–5", "c.py:13–15 true"),
        ("c.py:3..5", "c.py:13..15 true"),
        ("`c.py` lines 3–5, 8-9", "c.py` lines 13–15, 18-19 true"),
        ("`c.py` (line ~3)", "c.py` (line ~13 true"),
        ("c.py:3:7 fails", "c.py:13 true"),
        ("c.py:3 loads `c_3`", "c.py:13 true"),
        ("c.py:3 loads `c_25`", "c.py:13 false"),
        ("c.py:3, 8", "c.py:13 false"),
        ("`c.py:3` and `:8`", "c.py:13 false"),
        ("c.py:3 through 8", "c.py:13 false"),
        ("c.py:3 and also line 8", "c.py:13 false"),
        ("c.py:3 (`b.py`), and line 8", "c.py:13 false"),
        ("[lines 3-5](c.py#L3-L5)", "c.py#L13-L15 false"),
        ("c.py:21-5", "null false"),
        ("c.py:1,8", "c.py:11,18 true"),
    ];
    project
        .write("CLAUDE.md", cases.map(|(line, _)| line).join("\n\n"))
        .write("c.py", code("c"))
        .commit();
    project.write("c.py", "\n".repeat(10) + &code("c")).commit();
    assert_eq!(project.lint(&[]).each("message"), cases.map(|(_, expected)| expected));
}

#[test]
fn a_tracked_file_whose_content_the_clone_lacks_was_deleted_by_no_commit() {
    let project = listing("status commit");
    project.write("CLAUDE.md", "See `src/a.py`.\n").write("src/a.py", code("a")).commit();
    let blob = project.git(&["rev-parse", "HEAD:src/a.py"]);
    project.remove(&format!(".git/objects/{}/{}", &blob[..2], blob[2..].trim())).remove("src/a.py");
    assert_eq!(project.lint(&[]).each("message"), ["gone null"]);
}

#[test]
fn a_link_may_start_at_the_root_with_an_at_sign_or_at_the_file_that_it_quotes() {
    let project = with_rule(
        &json!({"each": "body.references", "when": "item.form == 'link'", "message": "{{ item.status }}"}),
    );
    let text = "[A](@src/a.py:3:0-9:4), [B](@src/b.py:3:0-9:4)\n\n- `docs/x.md`: See [Y](./y.md), [Z](./z.md).\n- See [Y](./y.md).\n";
    project.write("CLAUDE.md", text).write("src/a.py", code("a")).write("docs/y.md", "Y\n");
    assert_eq!(
        project.lint(&[]).each("message"),
        ["found", "missing", "found", "missing", "missing"]
    );
}

/// The note after `--fix`, when `change` was committed after it.
fn fixed(note: &str, files: &[(&str, &str)], change: impl Fn(&Project)) -> String {
    let project = Project::new();
    for (path, text) in files {
        project.write(path, *text);
    }
    project.write("CLAUDE.md", note).commit();
    change(&project);
    project.commit();
    project.run(&["check", "--fix"]);
    project.read("CLAUDE.md")
}

#[test]
fn a_fix_moves_a_path_together_with_its_line() {
    let (text, shifted) = (code("a"), "\n".repeat(10) + &code("a"));
    for (note, old, new, new_text, expected) in [
        ("[A](src/a.py#L20)", "src/a.py", "lib/a.py", &shifted, "[A](lib/a.py#L30)"),
        ("[A](src/a.py#L20)", "src/a.py", "lib/a.py", &text, "[A](lib/a.py#L20)"),
        ("At src/a.py:20.", "src/a.py", "lib/a.py", &text, "At lib/a.py:20."),
        ("`app/[id]/a.ts:20`", "app/[id]/a.ts", "app/[id]/b.ts", &shifted, "`app/[id]/b.ts:30`"),
        ("(app/(in)/a.ts:20)", "app/(in)/a.ts", "app/(in)/a.ts", &shifted, "(app/(in)/a.ts:30)"),
        (
            "At módulo/café.py:20",
            "módulo/café.py",
            "módulo/café.py",
            &shifted,
            "At módulo/café.py:30",
        ),
        ("见src/a.py:20", "src/a.py", "src/a.py", &shifted, "见src/a.py:30"),
        ("`文档/a.py:20`", "a.py", "a.py", &shifted, "`文档/a.py:20`"),
        ("At src/a.py:20.", "src/a.py", "@docs/a.py", &shifted, "At src/a.py:20."),
        ("@docs/a.md", "docs/a.md", "docs/(x)/a.md", &text, "@docs/(x)/a.md"),
    ] {
        let change = |project: &Project| _ = project.remove(old).write(new, new_text);
        assert_eq!(fixed(note, &[(old, &text)], change), expected);
    }
}

#[test]
fn a_shared_licence_or_a_later_rewrite_makes_no_rename_certain() {
    let licence = code("licence");
    for header in [format!("\"\"\"\n{licence}\"\"\"\n"), format!("<?php\n/*\n{licence}*/\n")] {
        let change = |project: &Project| {
            _ = project.remove("a/a.py").write("b/b.py", header.clone() + "bill()\n")
        };
        assert_eq!(
            fixed("`a/a.py`", &[("a/a.py", &(header.clone() + "tile()\n"))], change),
            "`a/a.py`"
        );
    }
    let change = |project: &Project| {
        project.remove("a/a.py").write("b/a.py", code("a")).commit();
        project.write("b/a.py", code("other"));
    };
    assert_eq!(fixed("`a/a.py`", &[("a/a.py", &code("a"))], change), "`a/a.py`");
}

#[test]
fn a_wiki_link_is_not_pointed_at_a_namesake() {
    let (plan, other) = (code("plan"), code("other"));
    for (new, expected) in [("sub/other.md", "[[plan]]"), ("sub/steps.md", "[[steps]]")] {
        let change = |project: &Project| _ = project.remove("plan.md").write(new, &plan);
        assert_eq!(
            fixed("[[plan]]", &[("plan.md", &plan), ("other.md", &other)], change),
            expected
        );
    }
}

#[test]
fn every_range_of_a_citation_is_judged() {
    let project = listing("status shift");
    project.write("CLAUDE.md", "a.py:3,20 b.py:10-29 c.py:5\n");
    project.write("a.py", code("a")).write("b.py", code("b")).write("c.py", code("c")).commit();
    project.write("a.py", code("a").replace("a_9 ", &("\n".repeat(12) + "a_9 "))).remove("c.py");
    project.write("b.py", code("b").split("b_11").next().unwrap()).commit();
    assert_eq!(project.lint(&[]).each("message"), ["moved 12", "gone null", "gone null"]);
}

#[test]
fn a_file_that_left_the_project_was_moved_by_its_commit() {
    let project = Project::new();
    project.write("app/candlint.yaml", "").write("app/CLAUDE.md", "`src/a.py`\n");
    project.write("app/src/a.py", code("a")).commit();
    project.remove("app/src/a.py").write("lib/a.py", code("a")).commit();
    assert!(project.lint(&["app"]).each("message")[0].starts_with("src/a.py was moved in "));
}

#[test]
fn a_bad_glob_in_a_parameter_is_refused() {
    let project = Project::new();
    project
        .write("candlint.yaml", "params: {memory: {history_files: ['[a']}}\n")
        .write("CLAUDE.md", "A\n");
    let ran = project.run(&["check"]);
    assert!(ran.status == 2 && ran.stderr.contains("not a valid glob"), "{}", ran.stderr);
}

#[test]
fn a_path_in_a_folder_that_became_a_submodule_is_unknown() {
    let project = listing("status");
    let commit = project.write("CLAUDE.md", "`kit/a.py`\n").write("kit/a.py", code("a")).commit();
    project.remove("kit/a.py").stage();
    project.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{commit},kit")]);
    project.git(&["commit", "-m", "Use a submodule"]);
    assert_eq!(project.lint(&[]).each("message"), ["unknown"]);
}
