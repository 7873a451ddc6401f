//! `--staged`, `--base` and `--history`.

use serde_json::{Value, json};

use crate::support::*;

const STALE: &str = "agoragentic/approval-is-stale";

fn approved(content: &str) -> Value {
    memory(
        json!({"status": "approved", "owner_approved": true, "approved_by": "maya", "approval_id": "apr_1", "content": content}),
    )
}

fn keeping_everything() -> Project {
    Project::with_rules(&[
        json!({"event": "delete", "require": "false", "message": "{{ old.n }} is gone"}),
    ])
}

#[test]
fn staged_judges_the_index_even_in_a_first_commit() {
    let project = Project::new();
    assert_eq!(
        project
            .json("d/a.json", &bad("a"))
            .stage()
            .json("d/a.json", &good("a"))
            .lint(&["--staged"])
            .rules(),
        [ROUTER]
    );
    assert!(project.run(&["check", "--staged"]).stdout.contains(r#""owner_approved": false"#));
    assert_eq!(project.json("e/b.json", &good("b")).lint_in("e", &["--staged"]).rules(), [ROUTER]);
    project.stage().json("d/a.json", &bad("a")).lint(&["--staged"]).assert_clean();
}

#[test]
fn records_are_paired_by_key_across_a_move() {
    let project = Project::new();
    let base = project.json("a.json", &approved("One")).commit();
    project
        .remove("a.json")
        .write("b/c.yaml", yaml(&approved("One")))
        .stage()
        .lint(&["--staged"])
        .assert_clean();
    let linted = project.write("b/c.yaml", yaml(&approved("Two"))).stage().lint(&["--staged"]);
    assert_eq!((linted.rules(), linted.each("pointer")), (vec![STALE], vec!["/content"]));
    project.commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), [STALE]);
}

#[test]
fn a_named_folder_is_judged_even_when_the_change_empties_it() {
    let project = Project::new();
    project.json("in/a.json", &approved("One")).commit();
    project.remove("in/a.json").json("out/a.json", &approved("Two")).stage();
    assert_eq!(project.lint(&["--staged", "out"]).rules(), [STALE]);
    assert_eq!(project.lint(&["--staged", "in"]).rules(), [STALE]);
    project.refuses(&["check", "--staged", "never"], "not in the index");
}

#[test]
fn removing_a_secret_is_no_edit() {
    let project = Project::new();
    project.json("a.json", &approved(&format!("Use {} once", token(0)))).commit();
    project.run(&["check", "--fix"]);
    project.stage().lint(&["--staged"]).assert_clean();
}

#[test]
fn history_finds_what_later_commits_covered_up() {
    let project = keeping_everything();
    let base = project.json("data/a.json", &json!({"n": 1})).commit();
    let leak = project.json("data/b.json", &json!({"n": 2, "note": token(0)})).commit();
    project.json("data/b.json", &json!({"n": 2, "note": token(0), "more": 1})).commit();
    let removal = project.remove("data/b.json").commit();
    let linted = project.lint(&["--history"]);
    assert_eq!(
        (linted.rules(), linted.each("commit")),
        (vec!["t/r0", "content/secret"], vec![&*removal, &*leak])
    );
    assert_eq!(project.lint(&["--base", &base]).rules(), ["content/secret"]);
    project.lint(&["--base", &removal]).assert_clean();
}

#[test]
fn a_branch_cannot_weaken_its_gate() {
    let project = keeping_everything();
    let base = project.json("data/a.json", &json!({"n": 1})).commit();
    project
        .remove("data/a.json")
        .remove("policy/t.yaml")
        .write("candlint.yaml", "exclude: ['**']")
        .commit();
    for args in [
        &["--base", &base][..],
        &["--base", &base, "--config", "candlint.yaml", "--policy", "policy"],
    ] {
        let linted = project.lint(args);
        assert_eq!(linted.each("message"), ["1 is gone"]);
        assert!(linted.stderr.contains("candlint.yaml and policy/t.yaml"), "{}", linted.stderr);
    }
    project.lint(&["--base", &base, "--policy-from", "head"]).assert_clean();
}

#[test]
fn what_the_base_gained_meanwhile_is_no_deletion() {
    let project = keeping_everything();
    project.commit();
    project.git(&["branch", "topic"]);
    project.json("data/a.json", &json!({"n": 1})).commit();
    project.git(&["checkout", "topic"]);
    project.json("data/b.json", &json!({"n": 2})).commit();
    project.lint(&["--base", "main"]).assert_clean();
    project.git(&["checkout", "--detach", "main"]);
    project.git(&["merge", "--no-ff", "-m", "merge", "topic"]);
    project.lint(&["--base", "main"]).assert_clean();
    project.lint(&["--history"]).assert_clean();
}

#[test]
fn changed_only_keeps_findings_that_touch_a_changed_file() {
    let project = Project::new();
    project.json("a.json", &bad("a")).commit();
    assert_eq!(
        project.json("b.json", &good("a")).stage().lint(&["--staged", "--changed-only"]).rules(),
        ["agoragentic/unique-id"]
    );
}

#[test]
fn a_git_failure_is_no_pass() {
    let project = Project::new();
    project.json("a.json", &good("a")).refuses(&["check", "--staged"], "not in a git repository");
    project.commit();
    project.commit();
    project.refuses(&["check", "--base", "nowhere"], "nowhere");
    project.git(&[
        "clone",
        "--depth",
        "1",
        &format!("file://{}", project.root.display()),
        "shallow",
    ]);
    project.refuses(&["check", "--history", "shallow"], "git fetch --unshallow");
}

#[test]
fn an_approval_needs_its_approvers_signature() {
    for (signer, expected) in [("maya", vec![]), ("agent", vec!["agoragentic/approval-unsigned"])] {
        let (project, keys) = (Project::new(), Project::new());
        let line = |name: &str| {
            keys.keygen(&["-t", "ed25519", "-N", "", "-f", name]);
            format!("{name} {}", keys.read(&format!("{name}.pub")))
        };
        project
            .write("signers", line("maya") + &line("agent"))
            .write("candlint.yaml", "signers: signers");
        let base = project.json("a.json", &memory(json!({}))).commit();
        project.json("a.json", &approved("One")).commit_signed(keys.root.join(signer));
        assert_eq!(project.lint(&["--base", &base]).rules(), expected);
        assert_eq!(project.lint(&["--history"]).rules(), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_hook_sees_what_commit_all_is_about_to_commit() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new();
    let before = project.json("a.json", &good("a")).commit();
    project.write(
        ".git/hooks/pre-commit",
        format!("#!/bin/sh\nexec '{}' check --staged\n", env!("CARGO_BIN_EXE_candlint")),
    );
    std::fs::set_permissions(
        project.root.join(".git/hooks/pre-commit"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    project.json("a.json", &bad("a"));
    let identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"];
    let refused =
        command("git", &project.root).args(identity).args(["commit", "-am", "x"]).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains(ROUTER));
    assert_eq!(project.git(&["rev-parse", "HEAD"]), before);
}

#[test]
fn no_copy_override_or_link_takes_a_change_past_its_rule() {
    let mut tricks: Vec<fn(&Project)> = vec![
        |project| _ = project.json("a.json", &approved("Two")).json("copy.json", &approved("One")),
        |project| _ = project.remove("a.json").json("drafts/a.json", &approved("Two")),
    ];
    #[cfg(unix)]
    tricks.push(|project| {
        _ = project.remove("a.json").json("a.txt", &approved("Two")).link("a.json", "a.txt")
    });
    for trick in tricks {
        let project = Project::new();
        project.write("candlint.yaml", "overrides: [{files: [drafts], rules: {agoragentic: off}}]");
        let base = project.json("a.json", &approved("One")).commit();
        trick(&project);
        project.commit();
        assert_eq!(project.lint(&["--base", &base, "--select", STALE]).rules(), [STALE]);
    }
}

#[test]
fn renaming_a_file_does_not_hide_its_secret() {
    let (project, record) = (Project::new(), memory(json!({"title": token(0)})));
    let base = project.commit();
    project.json("a.json", &record).commit();
    project.remove("a.json").json("a.bak", &record).commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), ["content/secret"]);
}

#[test]
fn a_merge_does_not_repeat_its_branchs_finding() {
    let project = keeping_everything();
    project.json("data/a.json", &json!({"n": 1})).commit();
    project.git(&["checkout", "-b", "topic"]);
    let removal = project.remove("data/a.json").commit();
    project.git(&["checkout", "main"]);
    project.git(&["merge", "--no-ff", "-m", "merge", "topic"]);
    assert_eq!(project.lint(&["--history"]).each("commit"), [removal]);
}

#[test]
fn mending_a_broken_record_warns_of_what_could_not_be_compared() {
    let rule = json!({"kind": "agoragentic/memory-candidate", "event": "modify", "require": "size(old.title) > 0"});
    let project = Project::with_rules(&[rule]);
    project.json("a.json", &memory(json!({"title": 5}))).commit();
    let linted = project.json("a.json", &memory(json!({}))).stage().lint(&["--staged"]);
    assert_eq!(
        (linted.rules(), linted.each("severity")),
        (vec!["core/rule-error"], vec!["warning"])
    );
}

#[test]
fn a_rule_on_the_whole_record_points_at_the_field_that_changed() {
    let project = Project::with_rules(&[
        json!({"event": "modify", "require": "sameExceptSecrets(old, self.transformMap(k, v, v))"}),
    ]);
    project.json("data/a.json", &json!({"a": token(0), "b": 1, "c": 1})).commit();
    let linted = project
        .json("data/a.json", &json!({"a": "[redacted]", "b": 1, "c": 2}))
        .stage()
        .lint(&["--staged"]);
    assert_eq!(
        (linted.each("pointer"), &linted.findings[0]["related"][0]["pointer"]),
        (vec!["/c"], &json!("/c"))
    );
}

#[test]
fn a_record_that_gains_its_key_is_changed_and_not_deleted() {
    let draft = json!({"kind": "better_path", "claim": "a", "evidence": "b", "consequence": "c", "status": "pending"});
    let project = Project::new();
    project.json("a.json", &draft).commit();
    project
        .write("a.json", pretty(&draft).replacen('{', r#"{"id": "c1","#, 1))
        .stage()
        .lint(&["--staged"])
        .assert_clean();
    project.commit();
    assert_eq!(
        project.json("a.json", &draft).stage().lint(&["--staged"]).rules(),
        ["webcmd/never-deleted"]
    );
}

#[test]
fn a_repository_of_another_user_gets_the_advice_for_that() {
    let project = Project::new();
    project.write("CLAUDE.md", "A\n").commit();
    for mode in [&[][..], &["--staged"], &["--history"]] {
        let mut command = candlint(&project.root);
        command.arg("check").args(mode).env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
        let Ran { stderr, .. } = Ran::of(command.output().unwrap());
        assert!(stderr.contains("--add safe.directory") && !stderr.contains("fsck"), "{stderr}");
    }
}
