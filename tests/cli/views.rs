//! `explain`, `impact`, `list`, and the reports that sum up.

use serde_json::{Value, json};

use crate::support::{Project, Ran, bad, candlint, good, memory, token};

const KIND: &str = "agoragentic/memory-candidate";

fn json_of(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"))
}

#[test]
fn a_trace_shows_each_part_and_no_secret() {
    let rule = json!({"let": {"is_live": "self.n > 1"}, "when": "is_live", "each": "self.all", "require": "(item.reverse() == 'a' || false) && true"});
    let project = Project::with_rules(&[rule]);
    project.json("data/a.json", &json!({"n": 2, "all": ["a", token(0)]}));
    let text = project.run(&["explain", "t/r0", "data/a.json"]).stdout;
    for part in [
        "self.n > 1  →  true",
        "self.n  →  2",
        "element 2\n      require: (item.reverse() == 'a' || false) && true  →  false",
        "error[t/r0]",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(!text.contains(&token(0)[4..]) && !text.contains("AIKA"), "{text}");
}

#[test]
fn a_quiet_rule_gets_its_cause() {
    let project = Project::with_rules(&[json!({"require": "self.ok"})]);
    project
        .write("data/a.json", "{\"ok\": false}")
        .write("data/b.json", "{")
        .write("other/a.json", "{\"candidate_id\": \"a\", \"status\": 1}");
    for (config, rule, file, cause) in [
        ("", "t/r0", "other/a.json", "data/**"),
        ("", "t/r0", "data/b.json", "error[core/syntax]"),
        ("", "agoragentic/unique-id", "other/a.json", "lacks schema"),
        ("exclude: [data]", "t/r0", "data/a.json", "`exclude` covers it"),
        ("rules: {t: off}", "t/r0", "data/a.json", "off, set at candlint.yaml:2"),
        (
            "allow: [{rule: t, reason: old}]",
            "t/r0",
            "data/a.json",
            "`allow` entry at candlint.yaml:2",
        ),
    ] {
        project.write("candlint.yaml", format!("policies: [policy]\n{config}"));
        let text = project
            .run(&["explain", rule, file])
            .stdout
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        assert!(text.contains(cause) && text.contains("reports nothing"), "{cause} in {text}");
    }
}

#[test]
fn impact_gives_what_the_policy_alone_changes() {
    let project = Project::with_rules(&[json!({"require": "self.n != 1 && self.n != 2"})]);
    project.commit();
    (1..4).for_each(|n| _ = project.json(&format!("data/{n}.json"), &json!({"n": n})));
    assert_eq!(project.run(&["impact", "HEAD"]).status, 0);
    project.write("policy/t.yaml", project.read("policy/t.yaml").replace("!= 1", "!= 3"));
    project.write("policy/u.yaml", "pack: u\nkinds: {lost: {files: [date/**]}}");
    let ran = project.run(&["impact", "HEAD", "--format", "json"]);
    let paths = ["added", "removed"].map(|side| {
        json_of(&ran)[side]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["path"].clone())
            .collect::<Vec<_>>()
    });
    assert_eq!((ran.status, paths), (1, [vec![json!("data/3.json")], vec![json!("data/1.json")]]));
    assert!(ran.stderr.contains("u/lost claims no file") && !ran.stderr.contains("t/item"));
}

#[test]
fn a_list_keeps_text_as_text_and_says_what_it_lacks() {
    let project = Project::new();
    project
        .json("a.json", &memory(json!({"title": " =1,\"2\"\n\u{1b}"})))
        .json("b.json", &memory(json!({"candidate_id": "b", "title": token(0)})));
    let list = |more: &[&str]| {
        project.run(
            &[
                &[
                    "list",
                    "--kind",
                    KIND,
                    "--show",
                    "self.title.lowerAscii()",
                    "--show",
                    "self.approved_by",
                ],
                more,
            ]
            .concat(),
        )
    };
    let expected = "path,line,key,title.lowerAscii(),approved_by\na.json,1,mc_sample,\"' =1,\"\"2\"\"\\n\\u{1b}\",\nb.json,1,b,[redacted],\n";
    assert_eq!(list(&["--format", "csv"]).stdout, expected);
    assert_eq!(json_of(&list(&["--format", "json", "--where", "live"])), json!([]));
    project.refuses(&["list", "--kind", KIND, "--where", "self.statos == 1"], "status");
    project
        .refuses(&["list", "--kind", KIND, "--where", "self.owner_approved"], "a.json:1: --where");
    project.write("a.json", project.read("a.json").trim_end().trim_end_matches('}'));
    let broken = list(&[]);
    assert!(
        broken.status == 2
            && broken.stdout.contains("b.json")
            && broken.stderr.contains("does not parse"),
        "{broken:#?}"
    );
}

#[test]
fn the_record_of_approvals_has_each_once_with_its_signer() {
    let project = Project::new();
    project.trust_key("maya").json("a.json", &good("a")).commit();
    project.git(&["checkout", "-b", "side"]);
    project.json("a.json", &memory(json!({"candidate_id": "a", "owner_approved": true, "approved_by": "maya", "approval_id": "1"})));
    let signed = project.commit_signed(".git/key");
    project.git(&["checkout", "main"]);
    project.git(&["merge", "--no-ff", "--no-edit", "side"]);
    let list = |since| {
        json_of(&project.run(&[
            "list",
            "--history",
            "--since",
            since,
            "--kind",
            KIND,
            "--where",
            "approved && !has_approval(old)",
            "--format",
            "json",
        ]))
    };
    let rows = list("2020-01-01");
    assert_eq!(
        (rows.as_array().unwrap().len(), &rows[0]["commit"], &rows[0]["signer"]),
        (1, &json!(signed), &json!("maya"))
    );
    assert_eq!(list("2999-01-01"), json!([]));
}

#[test]
fn tables_fit_their_columns() {
    let project = Project::new();
    project.json(&format!("{}/a.json", "long-".repeat(4)), &bad("a"));
    for (columns, most) in [("", 80), ("70", 70)] {
        for args in [
            &["rules"][..],
            &["check", "--statistics"],
            &["list", "--kind", KIND, "--show", "self.content"],
        ] {
            let text = Ran::of(
                candlint(&project.root).args(args).env("COLUMNS", columns).output().unwrap(),
            )
            .stdout;
            let widest = text.lines().map(|line| line.chars().count()).max().unwrap();
            assert!(widest <= most, "{text}");
        }
    }
}

#[test]
fn markdown_gives_a_candidates_text_no_effect() {
    let project = Project::with_rules(&[json!({"require": "false", "message": "{{ self.t }}"})]);
    let text = project
        .json("data/a.json", &json!({"t": "` <img>\n# @all"}))
        .run(&["check", "--format", "markdown"])
        .stdout;
    assert!(
        text.starts_with("## candlint failed")
            && text.contains("- `data/a.json:1:1` `' <img>\\n# @all`\n"),
        "{text}"
    );
}

#[test]
fn a_path_with_nothing_in_it_is_an_error_with_no_false_advice() {
    let project = Project::new();
    project.write("src/a.py", "").commit();
    project.refuses(&["impact", "HEAD", "src"], "there is nothing to check");
    let said = project.refuses(&["list", "--kind", "memory/note", "gone"], "cannot read gone");
    assert!(!said.contains("orValue"), "{said}");
}
