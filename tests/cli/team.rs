//! `extends` and `locked`, and checks over several repositories.

use serde_json::json;

use crate::support::{Project, ROUTER, bad, token};

const RULE: &str = "pack: t\nkinds: {item: {files: [data/**]}}\nrules: [{id: ok, kind: item, require: self.ok, message: refused}]\n";
const ORG: &str = "policies: [t.yaml]\nlocked: [t, content/secret]\nrules: {memory/home-path: error}\nexclude: [data/old]\n";

fn extending(own: &str) -> Project {
    let project = Project::new();
    project
        .write("org/t.yaml", RULE)
        .write("org/candlint.yaml", ORG)
        .write("data/a.json", "{\"ok\": false}");
    project
        .write("data/old/a.json", "{")
        .write("candlint.yaml", format!("extends: [org/candlint.yaml]\n{own}"));
    project
}

#[test]
fn the_extending_file_wins_where_nothing_is_locked() {
    for (own, severities) in [
        ("", &["error"; 2][..]),
        ("rules: {memory: warning}", &["warning", "error"]),
        ("exclude: [MEMORY.md]", &["error"]),
    ] {
        assert_eq!(
            extending(own).write("MEMORY.md", "See /home/maya/a.log\n").lint(&[]).each("severity"),
            severities
        );
    }
    let listed = extending("").run(&["rules", "--format", "json"]).stdout;
    assert!(
        listed.contains("\"set_at\": \"org/candlint.yaml:3\"")
            && listed.contains("\"locked_at\": \"org/candlint.yaml:2\"")
    );
}

#[test]
fn each_way_to_weaken_a_lock_is_refused_with_both_places() {
    let hider = "pack: mine\ndetectors: [{id: a, set: secrets, harmless: true, keywords: [akia], pattern: '.+'}]";
    for (own, other) in [
        ("rules: {t/ok: warning}", ""),
        ("rules: {content: off}", ""),
        ("params: {t: {}}", ""),
        ("kinds: {memory/note: ['!a.md']}", ""),
        ("kinds: {instructions/file: [data/a.json]}", ""),
        ("allow: [{rule: t, reason: later, until: 2099-01-01}]", ""),
        (
            "policies: [other.yaml]",
            "pack: content\nrules: [{id: secret, kind: '*', require: 'true', message: a}]",
        ),
        ("policies: [other.yaml]", hider),
    ] {
        let said =
            extending(own).write("other.yaml", other).refuses(&["check"], "it is locked here");
        assert!(said.contains("org/candlint.yaml:2"), "{said}");
    }
    for order in ["[org/candlint.yaml, other.yaml]", "[other.yaml, org/candlint.yaml]"] {
        extending("")
            .write("other.yaml", "rules: {t: off}")
            .write("candlint.yaml", format!("extends: {order}"))
            .refuses(&["check"], "is locked at error");
    }
}

#[test]
fn no_silent_setting_reaches_a_locked_rule() {
    for own in [
        "exclude: ['**']",
        "overrides: [{files: [data], rules: {t: off, core: off}}]",
        "rules: {core: off}",
        "baseline: b.json",
        "policies: [mine.yaml]",
        "kinds: {memory/note: [brain/*.md]}",
        "signers: data/a.json",
    ] {
        let project = extending(own);
        project.write("mine.yaml", "pack: mine\nkinds: {plain: {files: [data/**], format: text}}");
        project
            .write("data/b.json", "{\"ok\": false")
            .write("data/c.json", "{}")
            .run(&["check", "--write-baseline"]);
        assert_eq!(project.lint(&[]).rules(), ["t/ok", "core/syntax", "core/rule-error"], "{own}");
    }
}

#[test]
fn a_locked_finding_is_excused_by_its_fingerprint_for_a_time() {
    let fingerprint = extending("").lint(&[]).each("fingerprint")[0].to_owned();
    extending(&format!(
        "allow: [{{rule: t/ok, reason: known, fingerprint: '{fingerprint}', until: 2099-01-01}}]"
    ))
    .lint(&[])
    .assert_clean();
}

#[test]
fn a_missing_file_a_cycle_and_a_long_chain_are_refused() {
    extending("")
        .remove("org/candlint.yaml")
        .refuses(&["check"], "org/candlint.yaml cannot be read");
    extending("")
        .write("org/candlint.yaml", "extends: [../candlint.yaml]")
        .refuses(&["check"], "the cycle starts here");
    let project = extending("");
    (0..7).for_each(|nth| {
        _ = project.write(&format!("{nth}.yaml"), format!("extends: [{}.yaml]", nth + 1))
    });
    project
        .write("7.yaml", "")
        .write("candlint.yaml", "extends: [1.yaml, 3.yaml]")
        .lint(&["--allow-empty"]);
    project.write("candlint.yaml", "extends: [0.yaml]").refuses(&["check"], "at most 8 files");
}

#[test]
fn a_branch_is_judged_by_the_submodule_commit_that_the_base_pins() {
    let (org, project) = (Project::new(), Project::new());
    org.write("t.yaml", RULE).write("candlint.yaml", ORG).commit();
    project.stage().git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        org.root.to_str().unwrap(),
        "org",
    ]);
    let base = project.write("candlint.yaml", "extends: [org/candlint.yaml]").commit();
    project.write("org/candlint.yaml", "").git(&["-C", "org", "commit", "-am", "loosen"]);
    project.write("data/a.json", "{\"ok\": false}").commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), ["t/ok"]);
    project.lint(&["--staged"]).assert_clean();
    std::fs::remove_dir_all(project.root.join("org")).unwrap();
    project.refuses(&["check", "--base", &base], "git submodule update");
}

#[test]
fn a_file_is_imposed_on_several_repositories_in_a_git_mode() {
    let project = extending("");
    for name in ["a", "b"] {
        project
            .write(&format!("{name}/data/x.json"), "{\"ok\": false}")
            .write(&format!("{name}/candlint.yaml"), "exclude: [data]");
        for args in [&["init"][..], &["add", "-A"], &["commit", "-m", "start"]] {
            project.git(&[&["-C", name], args].concat());
        }
    }
    let args = ["--history", "--extends", "org/candlint.yaml", "a", "b"];
    assert_eq!(project.lint(&args).each("path"), ["a/data/x.json", "b/data/x.json"]);
    let counts = project.run(&[&["check", "--statistics"], &args[..]].concat()).stdout;
    assert!(counts.contains("t/ok  error  2") && counts.contains("\nb        1"), "{counts}");
}

#[test]
fn a_baseline_follows_the_renames_that_git_sees() {
    let project = Project::new();
    project
        .write("memory-bank/a.md", format!("# A\n{0}\n{0}\n", token(0)))
        .json("a.json", &bad("a"))
        .json("b.json", &bad("a"));
    project.write("candlint.yaml", "baseline: known.json").run(&["check", "--write-baseline"]);
    project.commit();
    project.git(&["mv", "memory-bank/a.md", "memory-bank/b.md"]);
    project.git(&["mv", "a.json", "z.json"]);
    project.lint(&["--staged"]).assert_clean();
    project.commit();
    project.git(&["mv", "memory-bank/b.md", "CLAUDE.md"]);
    project.commit();
    assert_eq!(project.lint(&[]).summary["suppressed"], json!(5));
    project.write("AGENTS.md", token(0)).json("c.json", &bad("c"));
    assert_eq!(project.lint(&[]).rules(), ["content/secret", ROUTER]);
}

#[test]
fn another_kind_cannot_take_a_locked_rules_files() {
    let project = extending("kinds: {memory/pending: [memory-bank/a.md]}");
    project
        .write("org/candlint.yaml", "locked: [memory/home-path]")
        .refuses(&["check"], "take files away");
}

#[test]
fn an_imposed_copy_of_an_extended_file_counts_once_and_draws_no_note() {
    let (project, copy) = (extending(""), extending(""));
    let linted =
        project.lint(&["--extends", copy.root.join("org/candlint.yaml").to_str().unwrap()]);
    assert_eq!((linted.rules(), linted.stderr.as_str()), (vec!["t/ok"], ""));
}

#[test]
fn impact_shows_an_edit_of_the_policy_from_its_own_repository() {
    let (org, project) = (Project::new(), Project::new());
    org.write("t.yaml", RULE).write("candlint.yaml", "version: 1").commit();
    project.write("data/a.json", "{\"ok\": false}").commit();
    let ran = org.write("candlint.yaml", ORG).run(&[
        "impact",
        "HEAD",
        "--extends",
        "candlint.yaml",
        project.root.to_str().unwrap(),
    ]);
    assert!(ran.status == 1 && ran.stdout.contains("adds 1 error"), "{ran:#?}");
    let ran = project.run(&[
        "impact",
        "HEAD",
        "--extends",
        org.root.join("candlint.yaml").to_str().unwrap(),
    ]);
    assert!(ran.stderr.contains("both checks read it"), "{ran:#?}");
}

#[test]
fn a_locked_text_rule_keeps_its_files_and_needs_them_readable() {
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n",
        "a".repeat(64)
    );
    for own in [
        "expect: []",
        "expect: ['!candidates/**']",
        "exclude: [memory-bank/**]",
        "rules: {core/unreadable: off}",
    ] {
        let project = extending(own);
        project.remove("data/a.json").write("memory-bank/a.md", &pointer);
        let linted = project.json("candidates/a.json", &json!({"note": token(0)})).lint(&[]);
        for rule in ["content/secret", "core/unreadable"] {
            assert!(linted.rules().contains(&rule), "{own}: {linted:#?}");
        }
    }
}
