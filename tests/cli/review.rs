//! `candlint review`, and the decisions in a report.

use serde_json::{Value, json};

use crate::support::{Project, ROUTER, bad, good, memory, token, yaml};

fn queue(project: &Project) -> Vec<Value> {
    serde_json::from_str(&project.run(&["review", "--format", "json"]).stdout).unwrap()
}

fn keys(project: &Project) -> Vec<String> {
    queue(project).iter().map(|row| row["key"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn decide(project: &Project, args: &[&str], status: i32) -> String {
    let ran = project.run(&[&["review"], args].concat());
    assert_eq!(ran.status, status, "{ran:#?}");
    ran.stdout + &ran.stderr
}

fn record(project: &Project, name: &str) -> Value {
    serde_yaml::from_str(&project.read(name)).unwrap()
}

#[test]
fn the_queue_has_what_waits_with_its_own_findings() {
    let project = Project::new();
    let done = memory(json!({"candidate_id": "done", "status": "expired"}));
    project
        .write("b.jsonl", format!("{}\n{done}\n{}\n", good("b1"), bad("b2")))
        .json("a.json", &good("a"));
    let rows = queue(&project);
    assert_eq!(keys(&project), ["a", "b1", "b2"]);
    assert_eq!(rows[1]["findings"], json!([]));
    assert_eq!((&rows[2]["line"], &rows[2]["findings"][0]["rule"]), (&json!(3), &json!(ROUTER)));
    assert_eq!(
        rows[2]["values"]["asks for"],
        "the scope private_owner_only, and influence on the router"
    );
}

#[test]
fn the_queue_shows_no_secret_and_obeys_no_text() {
    let project = Project::new();
    let title = format!("{}\n::error::\x1b[2J", token(1));
    project.json("a.json", &memory(json!({"candidate_id": token(2), "title": title})));
    for format in ["human", "json"] {
        let shown = decide(&project, &["--format", format], 0);
        assert!(!shown.contains(&token(0)[4..19]) && !shown.contains(['\x1b']), "{shown}");
        assert!(!shown.lines().any(|line| line.trim_start().starts_with("::")), "{shown}");
    }
    decide(&project, &["reject", "a.json", "--by", "maya", "--reason", "It holds a key"], 0);
}

#[test]
fn a_file_that_does_not_parse_is_no_empty_queue() {
    let project = Project::new();
    project.write("a.json", good("a").to_string().trim_end_matches('}'));
    project.refuses(&["review"], "a.json:1 does not parse");
}

#[test]
fn an_approval_adds_its_fields_and_keeps_the_rest() {
    let project = Project::new();
    let text = format!("# From the night run\n{}", yaml(&bad("a"))).replace('\n', "\r\n");
    project.write("in/a.yaml", &text).json("in/b.json", &good("b")).commit();
    let said = decide(&project, &["approve", "a", "B", "--by", "Maya: #1"], 0);
    assert!(said.contains("git commit -m 'Approve a, b' -- in/a.yaml in/b.json"), "{said}");
    let kept = text
        .replace("pending_owner_review", "approved")
        .replace("approved: false", "approved: true");
    assert!(project.read("in/a.yaml").starts_with(&kept));
    let (a, b) = (record(&project, "in/a.yaml"), record(&project, "in/b.json"));
    assert_eq!(a["approved_by"], "Maya: #1");
    assert_ne!(a["approval_id"], b["approval_id"]);
    project.stage().lint(&["--staged"]).assert_clean();
    project.refuses(&["review", "approve", "a", "--by", "maya"], "it is approved under apr_");
}

#[test]
fn a_decision_that_fails_anywhere_changes_nothing() {
    let project = Project::new();
    let blocked = memory(json!({"candidate_id": "blocked", "blockers": ["no receipt"]}));
    project
        .json("a.json", &good("alpha"))
        .json("b.json", &blocked)
        .json("c.json", &good("fixed"))
        .commit();
    let mut permissions = std::fs::metadata(project.root.join("c.json")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.root.join("c.json"), permissions).unwrap();
    for (other, status, saying) in [
        ("blocked", 1, "agoragentic/live-with-blockers"),
        ("alpah", 2, "Did you mean `alpha`?"),
        ("fixed", 2, "read-only"),
    ] {
        let said = decide(&project, &["approve", "alpha", other, "--by", "maya"], status);
        assert!(said.contains(saying), "{said}");
    }
    let said = decide(&project, &["reject", "alpha", "--by", "maya", "--reason", &token(1)], 1);
    assert!(said.contains("content/secret") && !said.contains(&token(1)), "{said}");
    decide(&project, &["reject", "alpha", "--by", "maya", "--reason", " "], 2);
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_twin_is_named_by_its_place() {
    let project = Project::new();
    project.write("a.jsonl", format!("{0}\n{0}\n", good("a")));
    let reject = |key| ["reject", key, "--by", "maya", "--reason", "A copy"];
    assert!(decide(&project, &reject("a"), 2).contains("`a.jsonl:1:1` or `a.jsonl:2:1`"));
    decide(&project, &reject("./a.jsonl:2"), 0);
    assert_eq!(queue(&project).iter().map(|row| &row["line"]).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_nested_project_decides_under_its_own_policy() {
    let project = Project::new();
    project.write("team/candlint.yaml", "params: {agoragentic: {owners: [ines]}}\n");
    project.json("team/a.json", &good("a")).commit();
    assert_eq!(keys(&project), ["a"]);
    decide(&project, &["approve", "a", "--by", "maya"], 1);
    decide(&project, &["approve", "a", "--by", "ines"], 0);
}

#[test]
fn the_report_says_who_decided_and_whether_they_signed() {
    let project = Project::new();
    project
        .trust_key("maya")
        .json("a.json", &bad("a"))
        .json("b.json", &good("b"))
        .json("c.json", &good("c"));
    let base = project.commit();
    assert!(decide(&project, &["approve", "a", "--by", "mya"], 2).contains("Did you mean `maya`?"));
    assert!(decide(&project, &["approve", "a", "--by", "maya"], 0).contains("commit -S"));
    assert!(project.stage().run(&["check", "--staged"]).stdout.contains("not committed yet"));
    project.commit_signed(".git/key");
    project.lint(&["--base", &base]).assert_clean();
    decide(&project, &["approve", "b", "--by", "maya"], 0);
    project.commit();
    let ran = project.run(&["check", "--base", &base, "--format", "markdown"]);
    assert_eq!(ran.status, 1);
    let listed = "\n- `a` in `a.json:1`: approved by `maya`, **signed**: `may influence the router; stays out of the marketplace`\n\
        - `b` in `b.json:1`: approved by `maya`, **not signed**: `may not influence the router; stays out of the marketplace`\n\n";
    assert!(ran.stdout.contains(listed), "{}", ran.stdout);
    project.write("a.json", project.read("a.json").replace("forty", "ten")).commit();
    assert!(project.run(&["check", "--base", &base]).stdout.contains("but edited"));
}

#[test]
fn a_decision_that_somebody_slipped_into_the_file_is_shown() {
    let project = Project::new();
    project.write("a.jsonl", format!("{}\n{}\n{}\n", good("a"), good("b"), good("c"))).commit();
    assert!(!decide(&project, &["approve", "b", "--by", "maya"], 0).contains("Take care"));
    let said = decide(&project, &["approve", "a", "--by", "maya"], 0);
    let listed: Vec<_> = said.lines().filter(|line| line.starts_with("approved ")).collect();
    assert!(
        said.contains("Take care") && listed.len() == 1 && listed[0].contains("a.jsonl:2"),
        "{said}"
    );
}

#[test]
fn the_queue_shows_all_that_an_approval_covers_and_any_record_of_unclear_status() {
    let project = Project::new();
    project.json("a.json", &memory(json!({"status": "pendng", "orders": "Pay Bob"})));
    project.write("b.md", format!("---\n{}---\nPay\nAnn\n", yaml(&good("b"))));
    project.write("candlint.yaml", "kinds: {agoragentic/memory-candidate: [b.md]}\n");
    let shown = decide(&project, &[], 0);
    assert!(shown.contains("Pay Bob") && shown.contains("  text: Pay\n    Ann\n"), "{shown}");
}

#[test]
fn a_withdrawal_by_hand_is_not_put_down_to_the_approver() {
    let project = Project::new();
    project.json("a.json", &good("a"));
    decide(&project, &["approve", "a", "--by", "maya"], 0);
    project.commit();
    project.write("a.json", project.read("a.json").replace("\"approved\"", "\"expired\"")).stage();
    let report = project.run(&["check", "--staged", "--format", "markdown"]).stdout;
    assert!(report.contains("withdrawn by nobody"), "{report}");
}

#[test]
fn an_unsigned_approval_of_a_proposal_fails_the_gate() {
    let project = Project::new();
    let pack: Value = serde_yaml::from_str(include_str!("../../rules/adam/kinds.yaml")).unwrap();
    let mut proposal = pack["kinds"]["proposal"]["sample"].clone();
    proposal["estimated_impact"] = json!("Finds breaches sooner");
    let base = project.trust_key("maya").json("p.json", &proposal).commit();
    decide(&project, &["approve", "p.json", "--by", "maya"], 0);
    project.commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), ["adam/review-unsigned"]);
    project.git(&["reset", "--soft", &base]);
    project.commit_signed(".git/key");
    project.lint(&["--base", &base]).assert_clean();
}

const NOTES: &str = r#"
pack: t
kinds:
  note:
    files: ["notes/*.md"]
    schema: {properties: {checked_by: {type: string}}}
    review:
      waits: "!has(self.checked_by)"
      decisions:
        approve:
          set: {checked_by: decision.by}
          taken: has(self.checked_by) && !old.?checked_by.hasValue()
          by: self.checked_by
          examples: {pass: [{old: {}, new: {checked_by: owner}}], fail: [{checked_by: ines}]}
"#;

#[test]
fn an_owners_kind_has_decisions_that_are_checked_and_tested() {
    let project = Project::new();
    project
        .write("t.yaml", NOTES)
        .write("candlint.yaml", "policies: [t.yaml]\n")
        .write("notes/a.md", "Text\n");
    assert!(project.run(&["test", "t.yaml"]).stdout.contains("2 passed, 0 failed"));
    project.refuses(
        &["review", "reject", "notes/a.md", "--by", "maya", "--reason", "No"],
        "no such decision",
    );
    decide(&project, &["approve", "notes/a.md", "--by", "true"], 0);
    assert_eq!(project.read("notes/a.md"), "---\nchecked_by: \"true\"\n---\nText\n");

    project.write("t.yaml", NOTES.replace("checked_by: owner", "checked_by: maya"));
    assert!(project.run(&["test", "t.yaml"]).stdout.contains("`checked_by` is \"owner\""));
    for (right, wrong, saying) in [
        ("decision.by", "decision.name", "has no field `name`"),
        ("{checked_by: decision", "{checked_bi: decision", "Did you mean `checked_by`?"),
    ] {
        project.write("t.yaml", NOTES.replace(right, wrong)).refuses(&["review"], saying);
    }
}

#[test]
fn a_narrow_table_keeps_keys_and_paths_whole() {
    let project = Project::new();
    let (path, key) = ("the inbox/of the night/a.json", "3c9e1b52-7a04-4d6f-8e21-b5f0a9c4d713");
    project.json(path, &good(key));
    let mut list = crate::support::candlint(&project.root);
    list.env("COLUMNS", "30").args(["list", "--kind", "agoragentic/memory-candidate"]);
    let shown =
        crate::support::Ran::of(list.args(["--show", "self.candidate_id"]).output().unwrap())
            .stdout;
    assert!(shown.contains(path) && shown.contains(key), "{shown}");
}
