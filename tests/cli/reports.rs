//! Each format, with awkward text in it.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

const AWKWARD: &str = "x\n::error::forged\r\x1b[2J <b>&]]> 100% \u{202e}\0 ##[error] [a](b)";

fn awkward() -> Project {
    let project = Project::with_rules(&[
        json!({"each": "self.notes", "require": "false", "message": "saw {{ item }}", "help": "{{ item }}"}),
    ]);
    project.json("data/a b,c.json", &json!({"notes": [AWKWARD, AWKWARD]}));
    project
}

fn output(project: &Project, format: &str) -> String {
    project.run(&["check", "--no-builtin", "--format", format]).stdout
}

#[test]
fn a_candidates_text_stays_text() {
    let project = awkward();
    for format in FORMATS {
        let text = output(&project, format);
        assert!(
            text.contains("t/r0")
                && !text.contains(['\0', '\x1b', '\r', '\u{202e}'])
                && !text.contains("##["),
            "{text}"
        );
        assert!(
            !text.lines().any(|line| line.trim_start().starts_with("::error::forged")),
            "{text}"
        );
    }
    assert_eq!(project.lint(&["--no-builtin"]).each("help"), [AWKWARD, AWKWARD]);
}

#[test]
fn each_format() {
    let project = awkward();
    for format in FORMATS {
        insta::assert_snapshot!(
            format,
            output(&project, format).replace(env!("CARGO_PKG_VERSION"), "VERSION")
        );
    }
}

#[test]
fn a_clean_run_is_still_a_report() {
    let project = Project::new();
    let parsed = |format| {
        serde_json::from_str::<Value>(&project.run(&["check", "--format", format]).stdout).unwrap()
    };
    project.json("a.json", &good("a"));
    assert_eq!(
        (parsed("gitlab"), parsed("sarif")["runs"][0]["results"].take()),
        (json!([]), json!([]))
    );
    assert!(project.run(&["check", "--format", "junit"]).stdout.contains(r#"tests="1""#));
}

#[test]
fn a_code_host_gets_paths_from_the_git_root() {
    let project = Project::new();
    project.json("sub/a.json", &bad("a")).stage();
    let ran = run_in(
        &project.root.join("sub"),
        &["check", "--format", "github", "--output", "out/report.txt"],
        "",
    );
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    assert!(project.read("sub/out/report.txt").starts_with("::error file=sub/a.json,"));
    assert_eq!(project.lint_in("sub", &[]).each("path"), ["a.json"]);
}

#[test]
fn a_long_line_is_cut_but_keeps_its_true_column() {
    let project = Project::with_rules(&[json!({"when": "self.on", "require": "self.ok"})]);
    project.write(
        "data/a.json",
        json!({"on": true, "padding": "語".repeat(80_000), "ok": false}).to_string(),
    );
    insta::assert_snapshot!(output(&project, "human"));
}

/// A project whose rule `t/r0` refuses each item, with this many items in each file.
fn repeating(severity: &str, items: &[usize]) -> Project {
    let project =
        Project::with_rules(&[json!({"each": "self.v", "require": "false", "severity": severity})]);
    for (nth, &items) in items.iter().enumerate() {
        project.write(&format!("data/{nth}.json"), pretty(&json!({"v": vec![0; items]})));
    }
    project
}

/// How many findings a human report shows with their source.
fn shown_in_full(report: &str) -> usize {
    report.matches("╭─[").count()
}

#[test]
fn many_warnings_of_one_rule_are_folded() {
    assert_eq!(shown_in_full(&output(&repeating("warning", &[10]), "human")), 10);
    let project = repeating("warning", &[2, 4, 5]);
    let ran = project.run(&["check", "--no-builtin"]);
    assert_eq!((ran.status, shown_in_full(&ran.stdout)), (0, 3));
    let end = "\n8 more warnings of t/r0, in 2 files. To see them all, add `--format short --select t/r0`.\n\n\
               Checked 3 files: 0 errors, 11 warnings.\n";
    assert!(ran.stdout.ends_with(end), "{}", ran.stdout);
    assert_eq!(project.run(&["check", "--fail-on", "warning"]).status, 1);
    assert_eq!(output(&project, "short").lines().count(), 11);
    assert_eq!(project.lint(&["--no-builtin"]).findings.len(), 11);
}

#[test]
fn folded_errors_are_listed_up_to_a_limit() {
    for (errors, last) in [(103, "error[t/r0]: refused"), (105, "(2 errors not listed)")] {
        let project = repeating("error", &[errors]);
        let ran = project.run(&["check", "--no-builtin"]);
        let listed = ran.stdout.lines().filter(|line| line.starts_with("  data/")).map(str::trim);
        assert!(listed.eq(output(&project, "short").lines().skip(3).take(100)), "{}", ran.stdout);
        let end = format!("{last}\n\nChecked 1 file: {errors} errors, 0 warnings.\n");
        assert!(ran.status == 1 && ran.stdout.ends_with(&end), "{}", ran.stdout);
    }
}

#[test]
fn each_severity_of_a_rule_is_folded_apart() {
    let project = repeating("warning", &[20, 4]);
    project.write(
        "candlint.yaml",
        "policies: [policy]\noverrides: [{files: [data/1.json], rules: {t/r0: error}}]\n",
    );
    let report = output(&project, "human");
    assert_eq!(shown_in_full(&report), 3 + 4);
    assert!(report.contains("17 more warnings of t/r0, in 1 file."), "{report}");
}

#[test]
fn a_rule_selected_by_its_id_is_not_folded() {
    let project = repeating("warning", &[12]);
    let shown = |name| shown_in_full(&project.run(&["check", "--select", name]).stdout);
    assert_eq!((shown("t/r0"), shown("t")), (12, 3));
}

#[test]
fn the_flags_that_a_fold_names_show_every_finding() {
    let assert_shows_all = |project: &Project, rule: &str| {
        let report = project.run(&["check"]).stdout;
        let fold = report.lines().find(|line| line.contains(&format!(" of {rule}, "))).unwrap();
        let flags = fold.split('`').nth(1).unwrap().split(' ');
        let all = project.run(&Vec::from_iter(["check"].into_iter().chain(flags))).stdout;
        assert_eq!(all.matches(&format!("[{rule}]")).count(), 12, "{all}");
    };
    let project = repeating("warning", &[12]);
    let unused = json!({"rule": "t/r0", "path": "data/clean.json", "reason": "old"});
    project.json("data/clean.json", &json!({"v": []}));
    project
        .write("candlint.yaml", yaml(&json!({"policies": ["policy"], "allow": vec![unused; 12]})));
    assert_shows_all(&project, "t/r0");
    assert_shows_all(&project, "core/unused-allow");

    // The outer project does not know the rule.
    let outer = Project::new();
    outer.write("candlint.yaml", "").write("sub/candlint.yaml", "policies: [policy]\n");
    for name in ["policy/t.yaml", "data/0.json"] {
        outer.write(&format!("sub/{name}"), project.read(name));
    }
    assert_shows_all(&outer, "t/r0");
}

#[test]
fn the_report_is_the_same_for_any_number_of_jobs() {
    let project = Project::new();
    let record = bad("twin").to_string();
    (0..200).for_each(|nth| {
        _ = project.write(&format!("{nth}.json"), record.replace("twin", &format!("id{}", nth / 2)))
    });
    let [one, eight] = ["1", "8"].map(|jobs| project.lint(&["--jobs", jobs]));
    let unique: std::collections::HashSet<_> = one.each("fingerprint").into_iter().collect();
    assert_eq!((unique.len(), &one.findings), (300, &eight.findings));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let project = Project::with_rules(&[json!({"each": "self.v", "require": "false"})]);
    project.json("data/a.json", &json!({"v": vec![0; 2000]}));
    let mut child = candlint(&project.root)
        .arg("check")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}
