//! `candlint context`. What each host loads here was seen in the real program.

use serde_json::{Value, json};

use crate::support::{HOME, Project, Ran, candlint, run_in, token};

const SKILL: &str = "---\nname: tides\ndescription: Looks up the tides\n---\n# Tides\n";

fn context(project: &Project, folder: &str, agent: &str) -> Value {
    let args = ["context", "--agent", agent, "--format", "json"];
    serde_json::from_str::<Value>(&run_in(&project.root.join(folder), &args, "").stdout).unwrap()[0]
        .take()
}

fn paths(files: &Value) -> Vec<&str> {
    files.as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap()).collect()
}

#[test]
fn each_host_takes_its_own_files_from_the_root_down() {
    let project = Project::new();
    for path in ["AGENTS.md", "GEMINI.md", "api/AGENTS.md", "web/AGENTS.override.md", "web/a.md"] {
        project.write(path, "Be brief.\n");
    }
    project
        .write("web/AGENTS.md", "See @a.md.\n")
        .write(".agents/skills/sea/tides/SKILL.md", SKILL)
        .stage();
    let skill = ".agents/skills/sea/tides/SKILL.md";
    for (agent, loaded) in [
        ("claude", &["AGENTS.md", "web/AGENTS.md", "web/a.md"][..]),
        ("codex", &["AGENTS.md", "web/AGENTS.override.md", skill]),
        ("gemini", &["GEMINI.md"]),
        ("copilot", &["AGENTS.md", "web/AGENTS.md", "web/a.md", "GEMINI.md", skill]),
        ("opencode", &["AGENTS.md", "web/AGENTS.md", skill]),
    ] {
        assert_eq!(paths(&context(&project, "web", agent)["files"]), loaded, "{agent}");
    }
    project.write("CLAUDE.md", "Be brief.\n");
    assert_eq!(paths(&context(&project, "web", "claude")["files"]), ["CLAUDE.md"]);
}

#[test]
fn what_is_cut_off_or_dropped_has_its_reason() {
    let project = Project::new();
    project.write("AGENTS.md", "12345\n").write("web/AGENTS.md", "12345\n");
    project.write(".codex/config.toml", "project_doc_max_bytes = 8\n");
    project.write(".agents/skills/a/SKILL.md", SKILL);
    project.write(".agents/skills/b/SKILL.md", format!("\u{feff}{SKILL}")).stage();
    assert_eq!(
        context(&project, "web", "codex"),
        json!({
            "agent": "codex",
            "bytes": 31,
            "files": [
                {"path": "AGENTS.md", "bytes": 6, "via": "instructions"},
                {"path": "web/AGENTS.md", "bytes": 2, "via": "instructions"},
                {"path": ".agents/skills/a/SKILL.md", "bytes": 23, "via": "skill"}
            ],
            "dropped": [
                {"path": "web/AGENTS.md", "reason": "it is cut off at 8 bytes in all"},
                {"path": ".agents/skills/b/SKILL.md", "reason": "it starts with a byte order mark"}
            ]
        })
    );
}

#[test]
fn imports_stop_at_the_hosts_depth_and_at_a_cycle() {
    let project = Project::new();
    project.write("CLAUDE.md", "@1.md @gone.md\n");
    for nth in 1..=5 {
        project.write(&format!("{nth}.md"), format!("@CLAUDE.md @{}.md\n", nth + 1));
    }
    let claude = context(&project, "", "claude");
    assert_eq!(paths(&claude["files"]), ["CLAUDE.md", "1.md", "2.md", "3.md", "4.md"]);
    assert_eq!(claude["files"][2]["via"], "1.md");
    assert_eq!(paths(&claude["dropped"]), ["5.md", "gone.md"]);
}

#[test]
fn the_users_own_files_count_only_when_asked_for() {
    let (project, home) = (Project::new(), Project::new());
    let slug = project.root.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    home.write(&format!(".claude/projects/{slug}/memory/MEMORY.md"), "- a\n".repeat(201));
    home.write(".claude/projects/other/memory/MEMORY.md", "- b\n")
        .write(".claude/CLAUDE.md", "Hi\n");
    let bytes = |flags: &[&str]| {
        let mut command = candlint(&project.root);
        command.env_clear().env(HOME, &home.root).args(["context", "--agent", "claude"]);
        let ran = Ran::of(command.args(["--format", "json"]).args(flags).output().unwrap());
        serde_json::from_str::<Value>(&ran.stdout).unwrap()[0]["bytes"].take()
    };
    assert_eq!([bytes(&[]), bytes(&["--user"])], [0, 803]);
}

#[test]
fn the_chart_fits_80_columns_and_shows_no_secret() {
    let project = Project::new();
    let long = format!("{}/{}.md", "folder".repeat(20), token(0));
    project.write("CLAUDE.md", format!("@{long}\n@gone-{long}\n")).write(&long, "A\n");
    let shown = project.run(&["context"]).stdout;
    assert!(shown.lines().all(|line| line.chars().count() <= 80), "{shown}");
    assert!(!shown.replace([' ', '\n'], "").contains(&token(0)[4..]), "{shown}");
    project.refuses(&["context", "--agent", "clod"], "there is no agent named `clod`");
}
