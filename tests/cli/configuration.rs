//! `candlint.yaml`, and the flags that choose rules.

use serde_json::json;

use crate::support::*;

fn configured(config: &str) -> Project {
    let project = Project::new();
    project
        .json("drafts/a.json", &bad("a"))
        .json("b.json", &good("b"))
        .write("candlint.yaml", config);
    project
}

#[test]
fn levels_apply_by_rule_pack_and_path() {
    assert_eq!(
        configured(&format!("rules: {{{ROUTER}: warning, agoragentic: off}}"))
            .lint(&[])
            .each("severity"),
        ["warning"]
    );
    configured("exclude: [drafts]").lint(&[]).assert_clean();
    configured("overrides: [{files: ['drafts/**'], rules: {agoragentic: off}}]")
        .lint_in("drafts", &[])
        .assert_clean();
    assert_eq!(
        configured("overrides: [{files: [b.json], rules: {agoragentic: off}}]").lint(&[]).rules(),
        [ROUTER]
    );
}

#[test]
fn select_keeps_the_rules_that_say_something_went_unchecked() {
    let project = configured("");
    project.write("candidates/c.json", "{");
    assert_eq!(project.lint(&["--select", "content"]).rules(), ["core/syntax"]);
    assert_eq!(project.lint(&["--ignore", "core/syntax"]).rules(), [ROUTER]);
}

#[test]
fn a_mistake_is_refused_with_its_place_and_a_suggestion() {
    let cases = [
        ("exlude: []", "`exclude`"),
        ("rules: {webcmd/two-date: off}", "`webcmd/two-dates`"),
        ("params: {agoragentic: {ownrs: []}}", "`owners`"),
        ("kinds: {memory/nte: [a]}", "`memory/note`"),
        ("version: 2", "Upgrade"),
        ("allow: [{rule: content/secret}]", "`reason`"),
        ("allow: [{rule: content/secret, reason: x, fingerprint: abc}]", "16 hexadecimal"),
        ("exclude: ['a[']", "glob"),
        ("policies: [gone]", "no such file"),
        ("baseline: gone.json", "--write-baseline"),
    ];
    for (config, saying) in cases {
        assert!(
            configured(config).refuses(&["check"], saying).contains("candlint.yaml:1:"),
            "{config}"
        );
    }
}

#[test]
fn an_exception_must_be_needed_and_current() {
    let allowing =
        |more: &str| configured(&format!("allow: [{{rule: {ROUTER}, reason: pilot, {more}}}]"));
    let linted = allowing("path: drafts/a.json, until: 2999-01-01").lint(&[]);
    assert_eq!((linted.rules(), &linted.summary["suppressed"]), (vec![], &json!(1)));
    assert_eq!(
        allowing("path: drafts/a.json, until: 2020-01-01").lint(&[]).rules(),
        [ROUTER, "core/unused-allow"]
    );
    assert_eq!(allowing("path: b.json").lint(&["b.json"]).rules(), ["core/unused-allow"]);
    assert_eq!(allowing("path: b.json").lint(&["drafts"]).rules(), [ROUTER]);
    assert_eq!(
        allowing("fingerprint: 1234567890123e45").lint(&[]).rules(),
        [ROUTER, "core/unused-allow"]
    );
}

#[test]
fn a_baseline_covers_just_the_old_findings() {
    let project = configured("baseline: known.json");
    project.json("c.json", &memory(json!({"title": token(0)})));
    assert_eq!(project.run(&["check", "--write-baseline"]).status, 0);
    assert!(!project.read("known.json").contains(&token(0)));
    assert_eq!(project.lint(&[]).summary["suppressed"], 2);
    assert_eq!(
        project.json("c.json", &memory(json!({"title": token(1)}))).lint(&[]).rules(),
        ["content/secret"]
    );
}

#[test]
fn a_baseline_of_some_files_keeps_the_entries_of_the_rest() {
    let project = configured("baseline: known.json");
    project.run(&["check", "--write-baseline"]);
    project.json("b.json", &bad("b")).run(&["check", "--write-baseline", "b.json"]);
    assert_eq!(project.lint(&[]).summary["suppressed"], 2);
}

#[test]
fn each_path_is_judged_by_its_own_project() {
    let project = configured("");
    project
        .json("other/a.json", &bad("c"))
        .write("other/candlint.yaml", "rules: {agoragentic: warning}");
    assert_eq!(project.lint(&["drafts", "other"]).each("severity"), ["error", "warning"]);
    // A configuration that lies among the checked files cannot lower what the root finds.
    let linted = project.lint(&[]);
    assert_eq!(linted.each("severity"), ["error", "error"]);
    assert_eq!(linted.summary["files"], 3);
}

#[test]
fn an_exception_for_one_twin_does_not_excuse_two_others() {
    let project = configured("allow: [{rule: agoragentic, path: drafts, reason: a demonstration}]");
    project.json("c.json", &good("a")).lint(&[]).assert_clean();
    assert_eq!(project.json("d.json", &good("a")).lint(&[]).rules(), ["agoragentic/unique-id"]);
}
