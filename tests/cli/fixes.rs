//! `--fix` and `--diff`.

use serde_json::json;

use crate::support::*;

#[test]
fn a_fix_keeps_every_other_byte_and_a_second_run_changes_nothing() {
    let before = pretty(&memory(
        json!({"title": format!("Use {} é", token(0)), "status": "Pending-Owner-Review"}),
    ))
    .replace('\n', "\r\n");
    let after = before
        .replace(&token(0), "[redacted]")
        .replace("Pending-Owner-Review", "pending_owner_review");
    let project = Project::new();
    let diff = project.write("a.json", format!("\u{feff}{before}")).run(&["check", "--diff"]);
    assert!(
        diff.status == 1 && diff.stdout.contains("+  \"title\": \"Use [redacted] é\""),
        "{diff:#?}"
    );
    assert_eq!(project.read("a.json"), format!("\u{feff}{before}"));
    assert!(project.lint(&["--fix"]).stderr.contains("rotate"));
    assert_eq!(project.read("a.json"), format!("\u{feff}{after}"));
    assert_eq!(project.lint(&["--fix"]).stderr, "");
}

#[test]
fn a_redacted_yaml_value_stays_a_string() {
    let project = Project::with_rules(&[]);
    let text = "a: SECRET # kept\nb: [SECRET]\nc: 'x SECRET'\nd: >\n  SECRET\n# SECRET\n";
    project.write("data/a.yaml", text.replace("SECRET", &token(0))).lint(&["--fix"]).assert_clean();
    assert_eq!(
        project.read("data/a.yaml"),
        "a: \"[redacted]\" # kept\nb: [\"[redacted]\"]\nc: 'x [redacted]'\nd: >\n  [redacted]\n# [redacted]\n"
    );
}

#[test]
fn no_built_in_fix_grants_anything() {
    let project = Project::new();
    let text = pretty(&memory(
        json!({"status": "Approved", "proposed_scope": "marketplace_public", "can_influence_router": true}),
    ));
    project.write("a.json", &text).run(&["check", "--fix"]);
    assert_eq!(project.read("a.json"), text);
}

#[test]
fn a_rules_fix_and_a_redaction_can_share_a_value() {
    let project = Project::with_rules(&[
        json!({"each": "self.v", "require": "item.startsWith('https')", "fix": "item.replace('http:', 'https:')"}),
    ]);
    project
        .write("data/a.yaml", format!("v:\n  - http://example.com/?id={}\n", token(0)))
        .lint(&["--fix"])
        .assert_clean();
    assert_eq!(project.read("data/a.yaml"), "v:\n  - https://example.com/?id=[redacted]\n");
}

#[test]
fn a_redaction_that_would_merge_two_keys_is_not_made() {
    let project = Project::with_rules(&[]);
    let linted = project
        .json("data/a.json", &json!({token(0): 1, token(1): 2, "a": token(2)}))
        .lint(&["--fix"]);
    assert_eq!(linted.rules(), ["content/secret"]);
    assert_eq!(
        project.read("data/a.json"),
        pretty(&json!({"[redacted]": 1, token(1): 2, "a": "[redacted]"}))
    );
}

#[test]
fn a_fix_for_a_missing_field_never_lands_on_another() {
    let project = Project::with_rules(&[
        json!({"when": "self.live", "require": "has(self.owner)", "fix": "'nobody'"}),
    ]);
    assert_eq!(
        project.write("data/a.yaml", "live: true\n").lint(&["--fix"]).each("pointer"),
        ["/live"]
    );
    assert_eq!(project.read("data/a.yaml"), "live: true\n");
}

#[test]
fn a_rules_fix_is_made_only_if_it_works_and_is_unmistakable() {
    let secure = "item.url.replace('http:', 'https:')";
    let cases = [
        (json!({"require": "item.url.startsWith('https')", "fix": "item.url + 'x'"}), "http"),
        (
            json!({"require": "item.kind != 'web' || item.url.startsWith('https')", "fix": secure}),
            "http",
        ),
        (
            json!({"require": "item.kind != 'web' || item.url.startsWith('https')", "fix": secure, "at": "item.url"}),
            "https",
        ),
        (
            json!({"when": "item.kind == 'web'", "require": "item.url.startsWith('https')", "fix": secure}),
            "https",
        ),
    ];
    for (mut rule, scheme) in cases {
        rule["each"] = json!("self.v");
        let project = Project::with_rules(&[rule]);
        project.write("data/a.yaml", "v: [{kind: web, url: 'http://x'}]").run(&["check", "--fix"]);
        assert_eq!(project.read("data/a.yaml"), format!("v: [{{kind: web, url: '{scheme}://x'}}]"));
    }
}

#[test]
fn a_rules_fix_never_breaks_the_schema() {
    let rule = json!({"kind": "agoragentic/memory-candidate", "require": "self.title == 'x' || dyn(self.title) == 5", "fix": "5"});
    let project = Project::with_rules(&[rule]);
    assert_eq!(project.json("a.json", &good("a")).lint(&["--fix"]).rules(), ["t/r0"]);
}

#[test]
fn front_matter_gets_its_quotes() {
    let project = Project::new();
    project
        .write("memory-bank/a.md", "---\nname: Rule: retry\n---\nText\n")
        .lint(&["--fix"])
        .assert_clean();
    assert_eq!(project.read("memory-bank/a.md"), "---\nname: \"Rule: retry\"\n---\nText\n");
}

#[cfg(unix)]
#[test]
fn the_mode_is_kept_and_a_read_only_file_is_left() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::with_rules(&[]);
    for (name, mode) in [("data/a.json", 0o750), ("data/b.json", 0o444)] {
        project.json(name, &json!({"a": token(0)}));
        std::fs::set_permissions(project.root.join(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    project.refuses(&["check", "--fix"], "cannot fix data/b.json");
    assert!(
        !project.read("data/a.json").contains(&token(0))
            && project.read("data/b.json").contains(&token(0))
    );
    assert_eq!(
        std::fs::metadata(project.root.join("data/a.json")).unwrap().permissions().mode() & 0o777,
        0o750
    );
}

#[test]
fn a_value_found_by_its_cues_waits_for_unsafe_fixes() {
    let project = Project::new();
    let note = |cued: &str, token: &str, in_url: &str| {
        format!(
            "The staging password is {cued}\n\nClone with {token}\n\n\
             Use postgres://app:{in_url}@db.acme.io/maps\n\nIt rejected {in_url} once.\n"
        )
    };
    project.write("MEMORY.md", note("harbor4821", &token(1), "Zq9Lm2xT7w"));
    let summary = project.run(&["check"]).stdout;
    assert!(summary.ends_with("`--fix` fixes 3, and 1 more with `--unsafe-fixes`.\n"), "{summary}");
    assert_eq!(project.run(&["check", "--fix"]).status, 1);
    assert_eq!(project.read("MEMORY.md"), note("harbor4821", "[redacted]", "[redacted]"));
    assert_eq!(project.run(&["check", "--fix", "--unsafe-fixes"]).status, 0);
    assert_eq!(project.read("MEMORY.md"), note("[redacted]", "[redacted]", "[redacted]"));
    project.refuses(&["check", "--unsafe-fixes"], "goes with --fix");
}

#[test]
fn a_secret_in_a_file_that_a_program_reads_has_no_fix() {
    let json = format!("{{\"env\": {{\"KEY\": \"{}\"}}}}\n", token(1));
    let line = format!("KEY=\"{}\"\n", token(1));
    for (name, text) in [
        (".mcp.json", &json),
        ("config.json", &json),
        (".codex/agents/a.toml", &line),
        ("deploy.sh", &line),
        (".env", &line),
    ] {
        let project = Project::new();
        let ran = project.write(name, text).run(&["check", "--fix", "--unsafe-fixes", name]);
        assert_eq!((ran.status, &project.read(name)), (1, text), "{name}");
    }
}

#[test]
fn a_rule_says_when_its_fix_is_certain() {
    let project = Project::with_rules(&[json!({
        "each": "self.links",
        "require": "item.startsWith('https:')",
        "fix": "item.replace('http:', 'https:')",
        "certain": "item.contains('acme')",
    })]);
    project.write("data/a.yaml", "links: [http://acme.io, http://old.io]\n");
    project.run(&["check", "--fix"]);
    assert_eq!(project.read("data/a.yaml"), "links: [https://acme.io, http://old.io]\n");
    project.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(project.read("data/a.yaml"), "links: [https://acme.io, https://old.io]\n");
}

#[test]
fn applying_the_diff_gives_what_fix_writes() {
    let name = "skills/a/SKILL.md";
    for text in [
        "---\r\nname: a\r\ndescription: Note: this\r\n---\r\nHelp.\r\n",
        "\u{feff}---\nname: a\ndescription: d\n---\nHelp.\n",
        "---\nname: a\ndescription: Note: this\n---",
    ] {
        let (patched, fixed) = (Project::new(), Project::new());
        fixed.write(name, text).run(&["check", "--fix"]);
        let diff = patched.write(name, text).stage().run(&["check", "--diff"]);
        assert!(!diff.stderr.contains("only --fix"), "{diff:?}");
        patched.write("a.patch", diff.stdout).git(&["apply", "-p0", "a.patch"]);
        assert_ne!(fixed.read(name), text);
        assert_eq!(patched.read(name), fixed.read(name));
    }
    let masked = Project::new().write("MEMORY.md", token(1)).run(&["check", "--diff"]);
    assert!(masked.stderr.contains("only --fix can apply the patch of MEMORY.md"), "{masked:?}");
}

#[test]
fn a_skill_or_subagent_has_a_fix_only_in_its_body() {
    let project = Project::new();
    let agent = |in_body: &str| {
        format!(
            "---\nname: a\ndescription: d\nmcpServers: {{hub: {{env: {{KEY: {}}}}}}}\n---\nUse {in_body}\n",
            token(1)
        )
    };
    let index = "--extra-index-url https://ci:Zq9Lm2xT7w@pypi.acme.io/simple\n";
    project
        .write(".claude/agents/a.md", agent(&token(2)))
        .write("skills/a/requirements.txt", index);
    project.write("skills/a/SKILL.md", "---\nname: a\ndescription: d\n---\n");
    assert_eq!(project.lint(&["--fix", "--unsafe-fixes"]).rules(), ["content/secret"; 2]);
    assert_eq!(project.read(".claude/agents/a.md"), agent("[redacted]"));
    assert_eq!(project.read("skills/a/requirements.txt"), index);
}
