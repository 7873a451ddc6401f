//! Projects below other projects.

use serde_json::json;

use crate::support::*;

const SECRET: &str = "content/secret";
const POLICY: &str = "pack: svc
kinds: {item: {files: [data/**]}}
rules: [{id: ok, kind: item, require: self.ok, message: refused}]
";

fn with_service() -> Project {
    let project = Project::new();
    project.write("svc/candlint.yaml", "policies: [own.yaml]\n").write("svc/own.yaml", POLICY);
    project.write("AGENTS.md", "Use tabs.\n");
    project
}

/// The root locks secrets, and the project `sub` turns them off.
fn with_lock() -> Project {
    let project = Project::new();
    project.write("org/candlint.yaml", "locked: [content/secret]\n");
    project.write("candlint.yaml", "extends: [org/candlint.yaml]\n");
    project.write("sub/candlint.yaml", "rules: {content/secret: off, memory/home-path: off}\n");
    project.commit();
    project
}

#[test]
fn a_folder_is_also_checked_by_the_projects_below_it_and_each_finding_is_given_once() {
    let project = with_service();
    project.write("svc/data/a.yaml", "ok: false\n").write("svc/MEMORY.md", token(1));
    let linted = project.lint(&[]);
    assert_eq!((linted.rules(), &linted.summary["files"]), (vec![SECRET, "svc/ok"], &json!(3)));
    assert_eq!(project.lint(&["--select", "content"]).rules(), [SECRET]);
    let report = candlint::Linter::new(&project.root).unwrap().check([""; 0]).unwrap();
    assert_eq!(report.findings().iter().map(|it| it.rule()).collect::<Vec<_>>(), linted.rules());

    assert_eq!(project.lint(&["--fix"]).rules(), ["svc/ok"]);
    assert_eq!(project.read("svc/MEMORY.md"), "[redacted]");
    project.write("candlint.yaml", "exclude: [svc]\n").lint(&[]).assert_clean();
}

#[test]
fn what_the_enclosing_project_accepts_stays_accepted() {
    let project = with_service();
    project.write("svc/MEMORY.md", token(1)).write("candlint.yaml", "baseline: known.json\n");
    project.run(&["check", "--write-baseline"]);
    let linted = project.lint(&[]);
    assert_eq!((linted.findings.len(), &linted.summary["suppressed"]), (0, &json!(1)));
    assert!(!project.root.join("svc/candlint-baseline.json").exists());
}

#[test]
fn a_branch_does_not_escape_a_nested_policy_by_deleting_it() {
    let project = with_service();
    let base = project.commit();
    project.remove("svc/candlint.yaml").write("svc/data/a.yaml", "ok: false\n").commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), ["svc/ok"]);
    project.remove("svc/data/a.yaml").remove("svc/own.yaml").commit();
    project.lint(&["--base", &base]).assert_clean();
}

#[test]
fn a_nested_policy_with_a_mistake_does_not_pass() {
    let project = with_service();
    project.write("svc/own.yaml", "pack: [\n");
    project.refuses(&["check"], "the policy of the project in svc was not applied");
}

#[test]
fn a_file_that_is_extended_makes_no_project() {
    let project = with_lock();
    project.write("org/MEMORY.md", "See /home/maya/atlas.\n");
    project
        .write("candlint.yaml", "extends: [org/candlint.yaml]\nrules: {memory/home-path: off}\n");
    project.lint(&[]).assert_clean();
    project.lint(&["org/MEMORY.md"]).assert_clean();
}

#[test]
fn a_lock_binds_the_projects_below_it_and_no_other_rule_does() {
    let (project, text) = (with_lock(), format!("See /home/maya/atlas with {}\n", token(1)));
    let event = json!({
        "cwd": project.root.join("sub"), "hook_event_name": "PreToolUse", "tool_name": "Write",
        "tool_input": {"file_path": project.root.join("sub/MEMORY.md"), "content": text},
    });
    let answer = run_in(&project.root, &["hook"], &event.to_string()).stdout;
    assert!(answer.contains("\"deny\"") && answer.contains(SECRET), "{answer}");

    project.write("sub/MEMORY.md", &text).stage();
    assert_eq!(project.lint(&["sub/MEMORY.md"]).rules(), [SECRET]);
    assert_eq!(project.lint_in("sub", &["--staged"]).rules(), [SECRET]);
    let linter = candlint::Linter::new(project.root.join("sub")).unwrap();
    assert!(!linter.check_content("MEMORY.md", &text).unwrap().passes());
}

#[test]
fn a_rule_that_needs_signers_says_that_it_did_not_run() {
    let project =
        Project::with_rules(&[json!({"event": "add", "needs": "signers", "require": "false"})]);
    let base = project.commit();
    assert_eq!(
        project.lint(&["--base", &base]).stderr,
        "note: t/r0 did not run: it needs `signers` in candlint.yaml\n"
    );
}
