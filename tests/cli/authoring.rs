//! Writing and testing a policy.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn all_mistakes_of_a_policy_are_shown_in_one_run() {
    let policy = "\
pack: t
rules:
  - id: a
    kind: agoragentic/memory-candidate
    wehn: self.status != 'aproved'
    require: >-
      self.title != '' &&
      self.owner_aproved
    message: \"{{ self.titel }}\"
  - id: b
    kind: agoragentic/memory-candidat
    forbid: secret
    message: m
";
    insta::assert_snapshot!(
        Project::new().write("t.yaml", policy).refuses(&["check", "--policy", "t.yaml"], "t.yaml")
    );
}

#[test]
fn a_rule_cannot_be_lost_in_silence() {
    let project = Project::with_rules(&[json!({"require": "true"})]);
    project.write("empty/notes.txt", "").refuses(&["check", "--policy", "empty"], "no policy");
    project
        .write("policy/u.yaml", project.read("policy/t.yaml"))
        .refuses(&["check"], "defined twice");
}

#[test]
fn what_yaml_or_json_schema_would_drop_in_silence_is_refused() {
    let rule = |require: &str| {
        format!("rules:\n  - id: r\n    kind: '*'\n    message: m\n    require: {require}\n")
    };
    let cases = [
        (rule("!self.draft && self.n > 0"), "t.yaml:6:14"),
        (rule("! self.draft"), "as a tag"),
        (rule("true\n    event: []"), "`rules[0].event` must not be empty"),
        (rule("true").replace("'*'", "['*', nope]"), "no kind named `nope`"),
        (rule("!has(self.draft)"), "as a tag"),
        ("kinds: {k: {schema: {properties: {n: {minimun: 5}}}}}".to_owned(), "`minimum`"),
        (
            "detectors: [{id: d, set: secret, keywords: [acme_], pattern: 'acme_[0-9]+'}]"
                .to_owned(),
            "`secrets`",
        ),
    ];
    for (policy, saying) in cases {
        Project::new()
            .write("t.yaml", format!("pack: t\n{policy}"))
            .refuses(&["check", "--policy", "t.yaml"], saying);
    }
}

#[test]
fn a_schema_in_yaml_may_lie_among_the_policies() {
    let project = Project::new();
    project
        .write("policy/t.yaml", "{pack: t, kinds: {k: {files: [a.json], schema: schemas/k.yaml}}}")
        .write("a.json", "{}");
    project
        .write("policy/schemas/k.yaml", "$ref: base.yaml")
        .write("policy/schemas/base.yaml", "required: [id]");
    assert_eq!(project.lint(&["--policy", "policy"]).rules(), ["core/schema"]);
}

#[test]
fn an_example_with_a_misspelt_field_fails() {
    let rule = json!({"kind": "agoragentic/memory-candidate", "require": "true", "examples": {"pass": [{"stauts": "merged"}]}});
    assert!(
        Project::with_rules(&[rule])
            .run(&["test", "policy"])
            .stdout
            .contains("did you mean `status`?")
    );
}

#[test]
fn test_tells_a_false_alarm_from_a_miss_and_from_an_error() {
    let tested = |passing: Value, failing: Value| {
        let examples = json!({"pass": [{"n": passing}], "fail": [{"n": failing}]});
        Project::with_rules(&[json!({"require": "self.n < 3", "examples": examples})])
            .run(&["test", "policy"])
    };
    assert_eq!(tested(json!(1), json!(5)).stdout, "Ran 2 examples: 2 passed, 0 failed.\n");
    for (passing, failing, verdict) in [
        (json!(4), json!(5), "false alarm"),
        (json!(1), json!(2), "miss"),
        (json!(1), json!("five"), "evaluation error"),
    ] {
        let ran = tested(passing, failing);
        assert!(ran.status == 1 && ran.stdout.contains(&format!("× {verdict}")), "{ran:#?}");
    }
    Project::with_rules(&[json!({"require": "true"})]).refuses(&["test", "policy"], "no examples");
}

#[test]
fn init_gives_a_tested_rule_and_overwrites_nothing() {
    let project = Project::new();
    assert_eq!(project.run(&["init"]).status, 0);
    assert_eq!(project.run(&["test", "policy"]).status, 0);
    assert_eq!(
        project.write("notes/a.note.yaml", "{text: Hi, state: published}").lint(&[]).rules(),
        ["team/published-needs-reviewer"]
    );
    project.write("candlint.yaml", "# mine").refuses(&["init"], "already exists");
    assert_eq!(project.read("candlint.yaml"), "# mine");
}

#[test]
fn eval_prints_a_line_for_each_record() {
    let project = Project::new();
    assert_eq!(project.run(&["eval", "--", "-1 + [[1], [2, 3]].flatten().size()"]).stdout, "2\n");
    assert_eq!(
        project
            .write("a.yaml", "- {n: 1}\n- {n: 2}\n")
            .run(&["eval", "{'x': self.n}", "a.yaml"])
            .stdout,
        "{\"x\":1}\n{\"x\":2}\n"
    );
    project.refuses(&["eval", "self.m", "a.yaml"], "a.yaml:1");
}

#[test]
fn the_schemas_describe_every_key() {
    for of in ["policy", "config"] {
        let schema: Value =
            serde_json::from_str(&Project::new().run(&["schema", of]).stdout).unwrap();
        let objects = schema["definitions"].as_object().unwrap().values().chain([&schema]);
        for (name, key) in objects.filter_map(|object| object["properties"].as_object()).flatten() {
            assert!(key["description"].is_string(), "{of}: {name}");
        }
    }
}

#[test]
fn completions_know_the_flags() {
    assert!(Project::new().run(&["completions", "bash"]).stdout.contains("--write-baseline"));
}

#[test]
fn detectors_of_one_id_in_two_packs_each_run_their_own_examples() {
    let project = Project::new();
    for (pack, pattern) in [("a", "zz+"), ("b", "ticket")] {
        let detector = format!(
            "{{id: code, set: {pack}, name: a code, keywords: [tick], pattern: {pattern}, examples: {{fail: [ticket]}}}}"
        );
        project.write(
            &format!("policy/{pack}.yaml"),
            format!("pack: {pack}\ndetectors: [{detector}]\n"),
        );
    }
    let ran = project.run(&["test", "policy"]);
    assert!(
        ran.stdout.contains("1 passed, 1 failed") && ran.stdout.contains("policy/a.yaml"),
        "{ran:#?}"
    );
}
