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
