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
