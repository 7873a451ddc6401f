//! All that an agent loads is read: imports, whole folders, further hosts and their settings.

use serde_json::json;

use crate::support::{HOME, Linted, Project, Ran, candlint, token, yaml};

const SECRET: &str = "content/secret";
const SKILL: &str = "---\nname: tides\ndescription: Looks up the tides\n---\n# Tides\n";

fn leak() -> String {
    format!("Push with {}.\n", token(0))
}

#[test]
fn a_secret_is_found_in_all_that_an_agent_loads_and_nowhere_else() {
    let project = Project::new();
    let loaded = [
        ".agents/memory/a.json",
        ".claude/hooks/guard",
        ".roo/rules-code/a.txt",
        "QWEN.md",
        "docs/first.md",
        "docs/listed.md",
        "kit/bin/run.sh",
        "kit/commands/ship.md",
        "ops/keys",
        "scout.agent.md",
        "skills/tides/scripts/fetch.py",
    ];
    let others = ["docs/shown.md", "docs/unnamed.md", "skills/tides/node_modules/a.js", "src/a.py"];
    for path in loaded.iter().chain(&others) {
        project.write(path, format!("\"{}\"\n", token(0)));
    }
    project
        .write("web/CLAUDE.md", "Read @../docs/first.md, and write `@../docs/shown.md`.\n")
        .write("docs/first.md", format!("@../ops/keys\n@first.md\n{}", leak()))
        .write("opencode.jsonc", "// Ours\n{\"instructions\": [\"docs/list*.md\"]}")
        .write("kit/.claude-plugin/plugin.json", "{}")
        .write("skills/tides/SKILL.md", SKILL)
        .stage();
    for mode in [&[][..], &["--staged"]] {
        assert_eq!(project.lint(mode).each("path"), loaded, "{mode:?}");
    }
}

#[test]
fn a_skill_or_plugin_at_the_root_is_read_to_any_depth() {
    let project = Project::new();
    let loaded = ["commands/a/b/c.md", "forms.md", "plugins/q/lib/a.py", "references/a/b.md"];
    for path in loaded.iter().chain(&["src/a.py", "scripts/node_modules/a/b.js"]) {
        project.write(path, leak());
    }
    project.lint(&["--allow-empty"]).assert_clean();
    project.write("SKILL.md", SKILL);
    project.write(".claude-plugin/marketplace.json", r#"{"plugins": [{"source": "./plugins/q"}]}"#);
    assert_eq!(project.lint(&["--select", "content"]).each("path"), loaded);
}

#[test]
fn the_scripts_at_the_root_belong_to_a_plugin_but_not_to_a_marketplace() {
    let project = Project::new();
    project.write("scripts/a.py", leak()).write(".claude-plugin/marketplace.json", "{}");
    project.lint(&["--select", "content"]).assert_clean();
    project.write(".claude-plugin/plugin.json", "{}");
    assert_eq!(project.lint(&["--select", "content"]).each("path"), ["scripts/a.py"]);
}

#[test]
fn every_setting_that_names_a_file_counts() {
    let project = Project::new();
    let loaded =
        [".codex/base.md", "a.md", "own/deep/c.md", "own/mcp.json", "pk/b.md", "sub/CTX.md"];
    for path in loaded.iter().chain(&["sub/other.md"]) {
        project.write(path, format!("\"{}\"\n", token(0)));
    }
    project.commit();
    project
        .write(".codex/config.toml", "model_instructions_file = 'base.md'\n")
        .json("opencode.json", &json!({"instructions": ["a.md"]}))
        .json("opencode.jsonc", &json!({"instructions": []}))
        .json("pk/opencode.json", &json!({"instructions": ["b.md"]}))
        .json(".gemini/settings.json", &json!({"context": {"fileName": "CTX.md"}}))
        .json(
            ".claude-plugin/plugin.json",
            &json!({"commands": ["./own/"], "mcpServers": "./own/mcp.json"}),
        )
        .stage();
    for mode in [&[][..], &["--staged"], &["--staged", "--changed-only"]] {
        assert_eq!(project.lint(mode).each("path"), loaded, "{mode:?}");
    }
    assert_eq!(project.lint(&["pk/opencode.json"]).each("path"), ["pk/b.md"]);
    assert_eq!(project.lint(&["sub"]).each("path"), ["sub/CTX.md"]);
}

#[cfg(unix)]
#[test]
fn imports_behind_a_link_also_start_at_the_real_file() {
    let project = Project::new();
    project.write("docs/main.md", "@x.md\n").write("docs/x.md", leak());
    project.link("CLAUDE.md", "docs/main.md");
    assert_eq!(project.lint(&["--select", "content"]).each("path"), ["docs/x.md"]);
}

#[test]
fn a_nul_in_a_script_is_no_fault_but_appended_utf16_is() {
    let project = Project::new();
    project.write("skills/tides/SKILL.md", SKILL).write("skills/tides/a.js", "const SEP = '\0';\n");
    project.lint(&[]).assert_clean();
    project.write("skills/tides/a.js", "const SEP = 1;\nl\0e\0t\0");
    assert_eq!(project.lint(&[]).rules(), ["core/unreadable"]);
}

#[test]
fn an_unclosed_comment_is_named_as_the_fault() {
    let project = Project::new();
    project.write(".gemini/settings.json", "{\"a\": 1 /* ours");
    assert!(project.run(&["check"]).stdout.contains("never closed"));
}

#[test]
fn an_imported_file_is_checked_when_it_or_its_importer_is_named() {
    let project = Project::new();
    project.write("web/CLAUDE.md", "@../docs/a.md\n").write("docs/a.md", leak()).stage();
    for target in ["web", "web/CLAUDE.md", "docs/a.md"] {
        assert_eq!(project.lint(&[target]).rules(), [SECRET], "{target}");
    }
    project.remove("web/CLAUDE.md").write("CLAUDE.md", "@docs/a.md\n");
    assert_eq!(project.lint(&["docs"]).rules(), [SECRET]);
}

#[test]
fn a_change_answers_for_what_it_imports_and_for_what_its_commits_held() {
    let project = Project::new();
    project.write("docs/a.md", leak()).write("docs/b.md", "B\n").write("CLAUDE.md", "@docs/b.md\n");
    let base = project.commit();
    project.write("CLAUDE.md", "@docs/b.md\n@docs/a.md\n").stage();
    assert_eq!(project.lint(&["--staged", "--changed-only"]).each("path"), ["docs/a.md"]);
    project.commit();
    project.write("CLAUDE.md", "@docs/b.md\n@docs/a.md\nBe brief.\n").stage();
    project.lint(&["--staged", "--changed-only"]).assert_clean();

    project.write("docs/a.md", "A\n").write("docs/b.md", format!("Use {}\n", token(1))).commit();
    project.write("docs/b.md", "B\n").commit();
    assert_eq!(project.lint(&["--base", &base]).each("path"), ["docs/b.md"]);
}

#[test]
fn a_chain_of_imports_ends_after_32() {
    let project = Project::new();
    project.write("CLAUDE.md", "@1.md\n");
    for nth in 1..=33 {
        project.write(&format!("{nth}.md"), format!("@{}.md\n", nth + 1));
    }
    assert_eq!(project.lint(&[]).summary["files"], 33);
}

#[cfg(unix)]
#[test]
fn an_import_that_leaves_the_project_or_is_ignored_is_only_mentioned() {
    let (project, outside) = (Project::new(), Project::new());
    let keys = outside.write("keys.md", leak()).root.join("keys.md");
    project.write(".gitignore", "mine.md\n").write("mine.md", leak()).link("linked.md", &keys);
    project.write("CLAUDE.md", "@linked.md\n@mine.md\n").stage();
    project.write("GEMINI.md", format!("@{}\n", keys.display()));
    let linted = project.lint(&["--select", "content"]);
    linted.assert_clean();
    assert_eq!(
        linted.stderr,
        "note: an import that leaves the project was not read, in CLAUDE.md and 1 more\n\
         note: git ignores mine.md; `--no-ignore` checks such files too\n"
    );
}

#[test]
fn in_code_only_a_format_or_a_structure_is_an_error() {
    let project = Project::new();
    let script = "# The password is Harbor4821!x\nDB_PASSWORD = 'Marlow7730!x'\n# The password is swordfish.\n";
    project.write("skills/tides/SKILL.md", SKILL).write("skills/tides/run.py", script);
    let linted = project.lint(&["--fix", "--unsafe-fixes"]);
    assert_eq!(linted.rules(), ["content/possible-secret", SECRET]);
    assert_eq!(project.read("skills/tides/run.py"), script);
    assert!(!project.run(&["check"]).stdout.contains("swordfish"));
}

#[test]
fn an_owners_rule_meets_no_new_file_unless_it_is_on_text() {
    let kinds =
        ["instructions/file", "instructions/rule", "instructions/settings", "skill/resource"];
    let kinds = [&kinds[..], &["skill/subagent", "skill/command", "memory/note"]].concat();
    let project = Project::with_rules(&[
        json!({"kind": kinds, "require": "file.name == 'CLAUDE.md'"}),
        json!({"kind": "*", "require": "file.name in ['CLAUDE.md', 'SKILL.md']"}),
        json!({"kind": "*", "forbid": "home-folder"}),
    ]);
    let new = ["QWEN.md", ".roo/rules/a.md", "opencode.json", "a.agent.md", "a.prompt.md", "a.md"];
    for path in new.iter().chain(&["skills/tides/a.py", ".claude/memory/a.txt", "data/a.toml"]) {
        project.write(path, "{}");
    }
    project.write("CLAUDE.md", "@a.md\n").write("skills/tides/SKILL.md", SKILL);
    project.lint(&[]).assert_clean();
    assert_eq!(project.write("a.md", "See /home/maya/a.\n").lint(&[]).rules(), ["t/r2"]);
}

#[test]
fn a_candidate_in_a_memory_folder_keeps_its_rules() {
    let project = Project::new();
    project.json(".agents/memory/a.json", &crate::support::bad("mc_001"));
    assert_eq!(project.lint(&[]).rules(), [crate::support::ROUTER]);
}

#[test]
fn the_summary_counts_what_was_skipped_in_agents_folders() {
    let project = Project::new();
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
    project.write("skills/tides/SKILL.md", SKILL).write("skills/tides/logo.png", pointer);
    project.write("skills/tides/font", [0; 64]).write(".claude/plans/a.md", "A\n");
    project.write("docs/a.md", "A\n").write("skills/tides/text.png", leak());
    let shown = project.run(&["check"]).stdout;
    assert!(
        shown.ends_with("1 error, 0 warnings. Skipped 3 files in agents' folders.\n"),
        "{shown}"
    );
    let report: serde_json::Value =
        serde_json::from_str(&project.run(&["check", "--format", "json"]).stdout).unwrap();
    assert_eq!(
        report["unread"],
        json!([".claude/plans/a.md", "skills/tides/font", "skills/tides/logo.png"])
    );
}

#[test]
fn a_worktree_inside_the_project_is_left_out() {
    let project = Project::new();
    project.write("CLAUDE.md", leak()).commit();
    project.git(&["worktree", "add", "-q", ".claude/worktrees/quay"]);
    assert_eq!(project.lint(&[]).each("path"), ["CLAUDE.md"]);
    assert_eq!(project.lint(&[".claude/worktrees/quay"]).rules(), [SECRET]);
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_told_where_a_host_looks() {
    let project = Project::with_rules(&[json!({"kind": "instructions/file", "require": "false"})]);
    project.write(".gitignore", "node_modules\n").write(".claude/skills/.gitkeep", "");
    project.link("CLAUDE.md", "agents.md").link(".claude/skills/tides", "../../skills/tides");
    project
        .link(".claude/skills/kit", "../../node_modules/kit")
        .link("notes.md", "gone.md")
        .stage();
    for mode in [&[][..], &["--staged"]] {
        let linted = project.lint(mode);
        assert_eq!(linted.each("path"), [".claude/skills/tides", "CLAUDE.md"], "{mode:?}");
        assert_eq!(linted.rules(), ["instructions/not-loaded"; 2]);
    }
}

#[test]
fn toml_and_jsonc_have_fields_with_spans() {
    let toml = "# Ours\r\n[servers.b]\r\nrun = '''\r\nit's rogue'''\r\n[other]\r\nn = 0x10\r\n\
        [servers.a]\r\nrun = \"\"\"\\\r\n  a \\u0072ogue\"\"\"\r\n";
    let jsonc = "/* é */ {\"servers\": {\"a\": {\"run\": \"// rogue\",},}, // last\n}";
    let rule = json!({
        "kind": "instructions/settings",
        "each": "self.servers.map(name, self.servers[name].run.find('rogue'))",
        "require": "item == ''"
    });
    let project = Project::with_rules(&[rule]);
    let linted =
        project.write(".codex/config.toml", toml).write(".vscode/mcp.json", jsonc).lint(&[]);
    let spanned: Vec<_> = linted.findings.iter().map(|finding| project.spanned(finding)).collect();
    assert_eq!(spanned, ["rogue", "\\u0072ogue", "rogue"]);
    let expression = "[self.other.n, body.lines[0], file.read('../a.jsonc').value().a]";
    let ran =
        project.write("a.jsonc", "{\"a\": [1,],}").run(&["eval", expression, ".codex/config.toml"]);
    assert_eq!(ran.stdout, "[16,\"# Ours\",[1]]\n", "{ran:?}");
}

#[test]
fn settings_that_their_host_cannot_read_are_told_and_still_scanned() {
    let project = Project::new();
    project.write(".claude/settings.json", format!("{{\"env\": {{\"A\": \"{}\"}},}}", token(0)));
    let linted = project.write(".mcp.json", "").lint(&[]);
    assert_eq!(linted.rules(), [SECRET, "instructions/settings-ignored"]);
    assert_eq!(
        linted.each("message")[1],
        "Claude Code cannot read these settings: JSON allows no trailing comma"
    );
}

#[test]
fn a_fingerprint_in_settings_does_not_depend_on_their_parsing() {
    let line = format!("key = \"{}\"\n", token(0));
    let fingerprint = |text: &str| {
        let project = Project::new();
        let linted = project.write(".codex/config.toml", text).lint(&["--select", SECRET]);
        linted.each("fingerprint").concat()
    };
    assert_eq!(fingerprint(&format!("[a]\n{line}")), fingerprint(&format!("[a\n{line}")));
}

#[test]
fn a_policy_can_describe_a_host() {
    let source = json!({
        "kind": "instructions/other", "files": ["ACME.md"], "loads": "text", "imports": {"hops": 1},
        "limits": [{"most": 1, "unit": "lines"}]
    });
    let policy = |source| {
        yaml(&json!({"pack": "t", "hosts": {"acme": {"title": "Acme", "reads": [source]}}}))
    };
    let project = Project::new();
    project.write("candlint.yaml", "policies: [t.yaml]\n").write("t.yaml", policy(source));
    project.write("ACME.md", "@a.md\nLost.\n").write("a.md", leak());
    assert_eq!(project.lint(&[]).rules(), ["instructions/too-long", SECRET]);
    assert!(
        project
            .run(&["context", "--agent", "acme"])
            .stdout
            .contains("ACME.md: it is cut off at 1 line")
    );

    project.write("t.yaml", policy(json!({"kind": "instructions/others"})));
    project.refuses(&["check"], "there is no kind named `instructions/others`");
}

#[cfg(unix)]
#[test]
fn the_users_skills_are_read_whole_but_for_their_credentials() {
    let project = Project::new();
    project
        .write(".claude/skills/tides/SKILL.md", SKILL)
        .write(".claude/CLAUDE.md", "@~/notes.md\n");
    for path in
        [".claude/skills/tides/a.sh", ".claude/skills/tides/.env", ".claude/creds.json", "notes.md"]
    {
        project.write(path, format!("\"{}\"\n", token(0)));
    }
    project.link(".claude/skills/tides/a.json", "../../creds.json");
    let mut command = candlint(&project.root);
    command.env_clear().env(HOME, &project.root).args(["check", "--user", "--format", "json"]);
    let linted = Linted::of(Ran::of(command.output().unwrap()));
    assert_eq!(
        linted.each("path"),
        [".claude/skills/tides/a.json", ".claude/skills/tides/a.sh", "notes.md"]
    );
    assert_eq!(linted.rules(), ["core/link", SECRET, SECRET]);
}

#[test]
fn a_plugins_folder_is_read_only_if_the_marketplace_names_it() {
    for (source, findings) in [("./", 0), ("./plugins/tides", 1)] {
        let project = Project::new();
        let marketplace = format!(r#"{{"plugins": [{{"name": "tides", "source": "{source}"}}]}}"#);
        project
            .write(".claude-plugin/marketplace.json", marketplace)
            .write("plugins/tides/lib/a.js", leak());
        assert_eq!(project.lint(&[]).findings.len(), findings, "{source}");
    }
}
