//! The four forms of rule, and where their findings point.

use serde_json::json;

use crate::support::*;

#[test]
fn every_built_in_rule_is_type_checked_and_passes_its_examples() {
    let ran = Project::new().run(&["test"]);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{}", ran.stdout);
}

#[test]
fn the_deciding_field_is_underlined_and_the_causes_are_labelled() {
    let project = Project::with_rules(&[
        json!({"when": "self.on", "require": "self.a > 0 && self.b.c == 'yes'"}),
    ]);
    let linted = project.write("data/x.yaml", "on: true\na: 1\nb: {é: 😀, c: nope}\n").lint(&[]);
    assert_eq!(
        (linted.each("pointer"), project.spanned(&linted.findings[0])),
        (vec!["/b/c"], "nope".into())
    );
    assert_eq!(linted.findings[0]["related"][0]["pointer"], "/on");
}

#[test]
fn each_element_gets_its_own_finding() {
    let project = Project::with_rules(&[
        json!({"each": "self.v", "require": "item > 1", "message": "{{ item }} is small"}),
    ]);
    let linted = project.json("data/x.json", &json!({"v": [0, 5, 1]})).lint(&[]);
    assert_eq!(
        (linted.each("pointer"), linted.each("message")),
        (vec!["/v/0", "/v/2"], vec!["0 is small", "1 is small"])
    );
}

#[test]
fn a_rule_that_cannot_be_evaluated_fails_unless_the_schema_says_why() {
    let project = Project::with_rules(&[json!({"require": "self.approved"})]);
    assert_eq!(project.json("data/x.json", &json!({})).lint(&[]).rules(), ["core/rule-error"]);
    let mut record = good("a");
    record.as_object_mut().unwrap().retain(|key, _| key != "status" && key != "title");
    assert_eq!(project.json("a.json", &record).lint(&["a.json"]).rules(), ["core/schema"]);
    assert!(
        project.lint(&["a.json", "--ignore", "core/schema"]).rules().contains(&"core/rule-error")
    );
}

#[test]
fn a_set_finding_labels_each_file() {
    let project = Project::new();
    let linted = project
        .json("a.json", &good("twin"))
        .json("b.json", &good("twin"))
        .json("c.json", &good("own"))
        .lint(&[]);
    assert_eq!(
        (linted.rules(), linted.each("path")),
        (vec!["agoragentic/unique-id"], vec!["a.json"])
    );
    assert_eq!(
        (&linted.findings[0]["related"][0]["path"], project.spanned(&linted.findings[0])),
        (&json!("b.json"), "\"twin\"".into())
    );
}

#[test]
fn a_folder_rule_reads_the_siblings_of_a_named_file_but_reports_none() {
    let rules = [
        json!({"group_by": "self.k", "within": "directory", "require": "size(group) > 1"}),
        json!({"require": "self.ok"}),
    ];
    let project = Project::with_rules(&rules);
    project
        .json("data/a.json", &json!({"k": 1, "ok": true}))
        .json("data/sub/b.json", &json!({"k": 1, "ok": true}));
    assert_eq!(project.lint(&["data/a.json"]).rules(), ["t/r0"]);
    project
        .json("data/b.json", &json!({"k": 1, "ok": false}))
        .json("data/c.json", &json!({"k": 2, "ok": true}));
    let linted = project.lint(&["data/a.json"]);
    assert_eq!((linted.rules(), &linted.summary["files"]), (vec![], &json!(1)));
}

#[test]
fn a_text_rule_looks_only_where_and_when_it_is_told() {
    let project = Project::with_rules(&[
        json!({"when": "self.live", "forbid": "private-data", "in": ["self.a", "self.?absent"]}),
    ]);
    let record = |live| json!({"live": live, "a": ["at 10.20.3.7"], "b": "at 10.20.3.8"});
    let linted = project.json("data/x.json", &json!([record(false), record(true)])).lint(&[]);
    assert_eq!(
        (linted.each("pointer"), project.spanned(&linted.findings[0])),
        (vec!["/a/0"], "10.20.3.7".into())
    );
}

#[test]
fn an_absent_field_hides_no_other_from_a_text_rule() {
    let rule = |kind, absent| json!({"kind": kind, "forbid": "private-data", "in": [absent, "self.title"]});
    let project = Project::with_rules(&[
        rule("agoragentic/memory-candidate", "self.rejection_reason"),
        rule("item", "self.typo"),
    ]);
    let linted = project.json("data/a.json", &memory(json!({"title": "at 10.20.3.7"}))).lint(&[]);
    assert_eq!(linted.rules(), ["core/rule-error", "t/r0", "t/r1"]);
}

#[test]
fn a_rule_cannot_read_outside_the_project() {
    let project = Project::new();
    let rule = json!({"id": "r", "kind": "item", "require": "file.read('../../x.json').hasValue() == file.exists('../in.json')", "message": "m"});
    project
        .json("x.json", &json!({}))
        .write("p/candlint.yaml", "policies: [t.yaml]\n")
        .json("p/data/a.json", &json!({}));
    project.json(
        "p/t.yaml",
        &json!({"pack": "t", "kinds": {"item": {"files": ["data/*"]}}, "rules": [rule]}),
    );
    project.lint(&["p"]).assert_clean();
    assert_eq!(project.json("p/in.json", &json!({})).lint(&["p"]).rules(), ["t/r"]);
}

#[test]
fn an_own_kind_never_takes_a_record_from_the_built_in_rules() {
    let linted = Project::with_rules(&[json!({"require": "false"})])
        .json("data/a.json", &bad("a"))
        .lint(&[]);
    assert_eq!((linted.rules(), &linted.summary["records"]), (vec!["t/r0", ROUTER], &json!(1)));
}

#[test]
fn a_record_joins_a_group_for_each_chosen_element() {
    let project = Project::with_rules(&[
        json!({"each": "self.v", "when": "item > 0", "group_by": "item", "require": "size(group) == 1", "message": "{{ item }}"}),
    ]);
    let linted = project.json("data/a.json", &json!({"v": [0, 1, 7, 0, 7]})).lint(&[]);
    assert_eq!((linted.each("message"), linted.each("pointer")), (vec!["7"], vec!["/v/2"]));
    assert_eq!(linted.findings[0]["related"][0]["pointer"], "/v/4");
}

#[test]
fn a_value_of_the_wrong_type_is_one_finding() {
    let record = memory(
        json!({"candidate_id": null, "public_safe": "true", "policy": {"public_safe": true}}),
    );
    assert_eq!(
        Project::new().json("a.json", &json!([record, record])).lint(&[]).rules(),
        ["core/schema"; 4]
    );
}
