//! The files that steer an agent: which are read, whether a host loads them, and Markdown in rules.

use std::fs;

use serde_json::json;

use crate::support::{HOME, Linted, Project, Ran, candlint, token};

const SKILL: &str = "---\nname: forms\ndescription: Fills forms\n---\n# Forms\n";
const SKILL_PATH: &str = ".agents/skills/forms/SKILL.md";

#[test]
fn a_secret_is_found_in_each_steering_file_and_in_no_namesake() {
    let project = Project::new();
    let steering = [
        ".claude/commands/ship.md",
        ".cursor/rules/ts.mdc",
        ".cursorrules",
        ".mcp.json",
        "agent/USER.md",
        "agent/memory/2026-09-14.md",
        "pkg/AGENTS.md",
        "skills/forms/references/api.txt",
    ];
    for path in steering.iter().chain(&["docs/USER.md", "docs/notes.md", "docs/api.txt"]) {
        let start = if path.ends_with(".mdc") { "---\nglobs: *.ts\n---\n" } else { "" };
        project.write(path, format!("{start}\"{}\"\n", token(0)));
    }
    project.write("agent/SOUL.md", "# Soul\n").write("skills/forms/SKILL.md", SKILL);
    for mode in [&[][..], &["--staged"]] {
        let linted = project.stage().lint(mode);
        assert_eq!(linted.each("path"), steering);
        assert_eq!(linted.rules(), ["content/secret"; 8]);
    }
}

#[test]
fn a_binary_file_beside_a_skill_is_skipped_and_a_large_one_is_scanned() {
    let project = Project::new();
    project.write(SKILL_PATH, SKILL).write(".agents/skills/forms/a.txt", [0, 0, 0, 0, 1, 0xff]);
    let linted =
        project.write(".agents/skills/forms/b.txt", token(0) + &" ".repeat(2 << 20)).lint(&[]);
    assert_eq!(linted.rules(), ["content/secret"]);
    assert!(linted.stderr.contains("skipped as binary: .agents/skills/forms/a.txt"));
    assert_eq!((&linted.summary["files"], &linted.summary["skipped"]), (&json!(2), &json!(1)));
}

#[test]
fn front_matter_that_a_host_would_miss_is_fixed() {
    let hint = |value: &str| SKILL.replace("---\n#", &format!("argument-hint: {value}\n---\n#"));
    for (broken, rule, fixed) in [
        (format!("\u{feff}{SKILL}"), "skill/front-matter", SKILL.to_owned()),
        (format!("\n{SKILL}"), "skill/front-matter", SKILL.to_owned()),
        (hint("\"[a]\" \"[b]\""), "core/syntax", hint("'\"[a]\" \"[b]\"'")),
        (hint("[a] [b]"), "core/syntax", hint("\"[a] [b]\"")),
        (hint("\"say \"hi\" twice\""), "core/syntax", hint("\"say \\\"hi\\\" twice\"")),
    ] {
        let project = Project::new();
        assert_eq!(project.write(SKILL_PATH, &broken).lint(&[]).rules(), [rule], "{broken}");
        project.lint(&["--fix"]).assert_clean();
        assert_eq!(project.read(SKILL_PATH), fixed);
    }
}

#[test]
fn a_comment_above_the_front_matter_moves_below_it() {
    let project = Project::new();
    project.write(SKILL_PATH, format!("<!-- licence -->\n{SKILL}").replace('\n', "\r\n"));
    project.lint(&["--fix"]).assert_clean();
    assert_eq!(
        project.read(SKILL_PATH),
        SKILL.replace("# Forms", "<!-- licence -->\n# Forms").replace('\n', "\r\n")
    );
}

#[test]
fn a_long_file_is_underlined_where_its_host_stops() {
    let project = Project::new();
    project.write("AGENTS.md", format!("{}\n", "x".repeat(99)).repeat(400));
    let rows: String = (0..300).map(|nth| format!("- fact {nth}\n")).collect();
    project.write(".claude/memory/MEMORY.md", format!("---\nname: a\n---\n<!--\nold\n-->\n{rows}"));
    let linted = project.lint(&[]);
    let lines: Vec<_> =
        linted.findings.iter().map(|it| it["start"]["line"].as_u64().unwrap()).collect();
    assert_eq!(linted.rules(), ["memory/index-too-long", "instructions/too-long"]);
    assert_eq!(lines, [207, 328]);
}

#[test]
fn each_part_of_markdown_can_be_underlined() {
    let text = "---\nexpires: 2020-03-01\n---\n# Title\n\n```sh\n## Why\n```\n\nRun `make`, é https://a.example/x, [[other]], OPS-12.\n";
    for (each, underlined) in [
        ("body.headings.map(h, h.text)", "Title"),
        ("body.blocks.map(b, b.language)", "```sh"),
        ("body.code", "make"),
        ("body.urls", "https://a.example/x"),
        ("body.wiki_links", "other"),
        ("body.paragraphs.map(p, p.find('OPS-[0-9]+'))", "OPS-12"),
        ("[self.expires].filter(day, date(day) < now)", "2020-03-01"),
    ] {
        for ending in ["\n", "\r\n"] {
            let project = Project::with_rules(&[json!({"each": each, "require": "false"})]);
            let linted = project.write("data/a.md", text.replace('\n', ending)).lint(&[]);
            let spanned: Vec<_> = linted.findings.iter().map(|it| project.spanned(it)).collect();
            assert_eq!(spanned, [underlined], "{each}");
        }
    }
}

#[test]
fn ignored_memory_gets_a_note_and_a_flag() {
    let project = Project::new();
    project.write(".gitignore", ".claude/agent-memory/\n").write("CLAUDE.md", "# Shop\n").stage();
    project.write(".claude/agent-memory/helper/a.md", token(0));
    assert!(project.run(&["check", ".claude", "--allow-empty"]).stderr.contains("--no-ignore"));
    project.lint(&[]).assert_clean();
    assert_eq!(project.lint(&["--no-ignore"]).rules(), ["content/secret"]);
}

#[test]
fn the_home_folder_is_checked_only_where_agents_keep_memory() {
    let project = Project::new();
    let memory = ["home/.claude/projects/-srv/memory/a.md", "home/.gemini/GEMINI.md"];
    let others = [
        "home/.claude/projects/-srv/chat.jsonl",
        "home/.claude/settings.json",
        "home/shop/CLAUDE.md",
    ];
    memory
        .iter()
        .chain(&others)
        .for_each(|path| _ = project.write(path, format!("\"{}\"\n", token(0))));
    let mut command = candlint(&project.root);
    for variable in ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "SERENA_HOME", "HERMES_HOME"] {
        command.env_remove(variable);
    }
    command.args(["check", "--user", "--format", "json"]).env(HOME, project.root.join("home"));
    assert_eq!(Linted::of(Ran::of(command.output().unwrap())).each("path"), memory);
}

#[test]
fn init_starts_a_markdown_policy_where_there_is_markdown_memory() {
    let project = Project::new();
    project.write(".serena/memories/a.md", "---\nexpires: 2021-01-01\n---\nWait.\n");
    assert!(project.run(&["init"]).stdout.contains("1 Markdown file"));
    assert_eq!(project.run(&["test", "policy"]).status, 0);
    assert_eq!(project.lint(&[]).rules(), ["team/not-expired"]);
}

#[test]
fn a_built_in_warning_that_cannot_be_evaluated_fails_no_gate() {
    let project = Project::new();
    project.write(".claude/memory/a.md", "A\n");
    fs::File::create(project.root.join(".claude/memory/MEMORY.md"))
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    let linted = project.lint(&[".claude/memory/a.md"]);
    assert_eq!(
        (linted.rules(), linted.each("severity")),
        (vec!["core/rule-error"], vec!["warning"])
    );
}

#[test]
fn front_matter_inside_a_comment_stays_there() {
    let (project, path) = (Project::new(), "skills/tags/SKILL.md");
    let (comment, front) =
        ("<!--\n---\nname: old\n---\n-->\n", "---\nname: tags\ndescription: Tags\n---\n");
    project.write(path, format!("{comment}{front}Body\n")).run(&["check", "--fix"]);
    assert_eq!(project.read(path), format!("{front}{comment}Body\n"));
}

#[cfg(unix)]
#[test]
fn a_note_that_links_to_an_agents_credentials_is_not_read() {
    let project = Project::new();
    project.write(".gemini/oauth_creds.json", format!("\"{}\"\n", token(0)));
    project.link(".gemini/GEMINI.md", "oauth_creds.json");
    let mut command = candlint(&project.root);
    command.env_clear().env(HOME, &project.root).args(["check", "--user", "--format", "json"]);
    assert_eq!(Linted::of(Ran::of(command.output().unwrap())).rules(), ["core/link"]);
}

#[test]
fn a_value_without_its_quotes_is_read_where_the_host_reads_it() {
    let text = "---\nname: scout\ndescription: Use when: asked\r\nhint: [a] [b]\nallowed-tools: Read\n---\n";
    let project = Project::new();
    project.write(".claude/agents/scout.md", text);
    assert_eq!(project.lint(&[]).rules(), ["skill/ignored-key"]);
    let fields = project.run(&["eval", "[self.description, self.hint]", ".claude/agents/scout.md"]);
    assert_eq!(fields.stdout.trim(), r#"["Use when: asked","[a] [b]"]"#);

    // Copilot drops such a file, and no host reads a value that goes on below its key.
    project.write(".github/agents/scout.md", text);
    project.write(".claude/agents/scout.md", text.replace("asked", "asked\n  twice"));
    assert_eq!(project.lint(&[]).rules(), ["core/syntax"; 2]);
}

#[test]
fn a_value_without_its_quotes_hides_no_secret() {
    let remark = "password: hT7kq2Vx9mPz (note: prod)".to_owned();
    for field in [format!("description: Use when: {}\u{a0}", token(0)), remark] {
        let project = Project::new();
        project.write(".claude/agent-memory/x/a.md", format!("---\n{field}\n---\n"));
        assert_eq!(project.lint(&[]).rules(), ["content/secret"], "{field}");
    }
}
