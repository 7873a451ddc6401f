//! Files as people and programs save them, and which files are read at all.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

fn utf16(text: &str) -> Vec<u8> {
    [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_finding() {
    let (record, other) = (bad("a"), good("b"));
    let ways: [(&str, Vec<u8>); 9] = [
        ("a.json", format!("\u{feff}{record}").into()),
        ("a.json", utf16(&pretty(&record))),
        ("a.JSON", pretty(&record).replace('\n', "\r\n").into()),
        ("a.yaml", yaml(&record).replace('\n', "\r").into()),
        ("a.yml", format!("---\n{}---\n{}", yaml(&other), yaml(&record)).into()),
        (".hidden/a.json", json!([other, record]).to_string().into()),
        ("a.json", json!({"ok": true, "items": [other, record]}).to_string().into()),
        ("a.ndjson", format!("{other}\n\n{record}").into()),
        ("a.jsonl", pretty(&record).into()),
    ];
    let fingerprint =
        Project::new().json("a.json", &record).lint(&[]).findings[0]["fingerprint"].clone();
    for (name, content) in ways {
        let linted = Project::new().write(name, content).lint(&[]);
        assert_eq!((linted.rules(), linted.each("path")), (vec![ROUTER], vec![name]));
        assert_eq!(linted.findings[0]["fingerprint"], fingerprint, "{name}");
    }
}

#[test]
fn reformatting_changes_no_finding_and_no_fingerprint() {
    let faults = [
        json!({"can_influence_router": true}),
        json!({"status": "aproved"}),
        json!({"title": format!("Use {} \"né\"\n", token(0))}),
        json!({"source_refs": [], "status": "merged"}),
        json!({"publicSafe": true}),
        json!({"description": 1.5}),
    ];
    let chosen = proptest::sample::subsequence(faults.to_vec(), 1..4);
    let order = Just((0..40).collect::<Vec<usize>>()).prop_shuffle();
    let outcome = seeded(16).run(&(chosen, order, any::<bool>()), |(chosen, order, as_yaml)| {
        let record =
            memory(chosen.iter().flat_map(|fault| fault.as_object().unwrap().clone()).collect());
        let members: Vec<_> = record.as_object().unwrap().clone().into_iter().collect();
        let shuffled: Value = order.iter().filter_map(|&nth| members.get(nth).cloned()).collect();
        let findings = |name, text: String| {
            let linted = Project::new().write(name, text).lint(&[]);
            let mut found: Vec<_> = linted
                .findings
                .iter()
                .map(|it| format!("{} {} {}", it["rule"], it["pointer"], it["fingerprint"]))
                .collect();
            found.sort();
            found
        };
        let reformatted = if as_yaml {
            findings("b.yaml", yaml(&shuffled))
        } else {
            findings("b.json", shuffled.to_string())
        };
        prop_assert!(!reformatted.is_empty());
        prop_assert_eq!(findings("a.json", pretty(&record)), reformatted);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_broken_file_or_line_hides_no_other() {
    let project = Project::new();
    project
        .write("a.json", pretty(&good("a")).replace("\n}", ",\n}"))
        .write("b.jsonl", format!("{{oops\n{}\n", bad("b")));
    let linted = project.lint(&[]);
    assert_eq!(linted.rules(), ["core/syntax", "core/syntax", ROUTER]);
    assert!(linted.each("message")[0].contains("comma"));
}

#[test]
fn other_files_are_skipped_unless_named_or_expected() {
    let project = Project::new();
    project
        .json("a.json", &good("a"))
        .write("tsconfig.json", "{ // comment\n}")
        .write("x.yaml", "a: 1\n");
    project.write(
        "schema.json",
        std::fs::read(repository().join("rules/agoragentic/memory-candidate.schema.json")).unwrap(),
    );
    assert_eq!(
        project.lint(&[]).summary,
        json!({"files": 1, "records": 1, "skipped": 3, "errors": 0, "warnings": 0, "suppressed": 0})
    );
    assert_eq!(
        project.lint(&["tsconfig.json", "x.yaml"]).rules(),
        ["core/syntax", "core/unrecognized"]
    );
    assert_eq!(project.write("candidates/y.json", "{}").lint(&[]).rules(), ["core/unrecognized"]);
    assert_eq!(project.lint_in("candidates", &[]).rules(), ["core/unrecognized"]);
}

#[test]
fn a_run_that_checks_nothing_does_not_pass() {
    let project = Project::new();
    project.write("package.json", "{}").refuses(&["check"], "nothing to check");
    project.lint(&["--allow-empty"]).assert_clean();
    project.json("a.json", &good("a")).refuses(&["check", "a.json", "gone.json"], "gone.json");
}

#[test]
fn a_duplicate_key_labels_both() {
    let project = Project::new();
    let linted = project.write("a.yaml", yaml(&good("a")) + "title: Again\n").lint(&[]);
    assert_eq!(
        (linted.rules(), linted.each("pointer")),
        (vec!["core/duplicate-key"], vec!["/title"])
    );
    assert_eq!(project.spanned(&linted.findings[0]["related"][0]), "title");
}

#[test]
fn what_an_alias_repeats_is_reported_once() {
    let project = Project::with_rules(&[json!({"each": "self.links", "require": "item != 'ftp'"})]);
    let linted =
        project.write("data/a.yaml", "- links: &shared [ftp]\n- links: *shared\n").lint(&[]);
    assert_eq!((linted.rules(), &linted.summary["records"]), (vec!["t/r0"], &json!(2)));
}

#[test]
fn standard_input_takes_the_name_it_is_given() {
    let project = Project::new();
    let ran = run_in(
        &project.root,
        &["check", "--format", "json", "--stdin-filename", "new.yaml", "-"],
        &yaml(&bad("a")),
    );
    assert_eq!(Linted::of(ran).each("path"), ["new.yaml"]);
    assert_eq!(
        Linted::of(run_in(&project.root, &["check", "--format", "json", "-"], &pretty(&bad("a"))))
            .rules(),
        [ROUTER]
    );
}

#[test]
fn ignored_files_are_skipped_unless_tracked() {
    let project = Project::new();
    project
        .write(".gitignore", "out/\n")
        .json("out/loose.json", &bad("a"))
        .json("out/forced.json", &bad("b"))
        .stage();
    project.git(&["add", "-f", "out/forced.json"]);
    assert_eq!(project.lint(&[]).each("path"), ["out/forced.json"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_inside_the_project_only() {
    let (project, outside) = (Project::new(), Project::new());
    outside.json("secret.json", &bad("b"));
    project.json("a.json", &bad("a"));
    project
        .link("again.json", "a.json")
        .link("dangling.json", "gone")
        .link("loop", ".")
        .link("out.json", outside.root.join("secret.json"));
    assert_eq!(project.lint(&[]).rules(), [ROUTER, "core/link"]);
    assert_eq!(project.stage().lint(&["--staged"]).rules(), [ROUTER, "core/link"]);
}

#[test]
fn a_large_json_lines_file_is_ours_from_its_first_line() {
    let foreign = format!("{}\n", json!({"log": "word ".repeat(200)})).repeat(2_500);
    let text = format!("{{oops\n{foreign}{}\n", bad("a"));
    let linted = Project::new().write("a.jsonl", format!("{{}}\n{text}")).lint(&[]);
    assert_eq!(linted.rules(), ["core/syntax", ROUTER]);
    assert_eq!(linted.findings[1]["start"]["line"], 2_503);
}

#[test]
fn markdown_is_read_only_where_a_kind_claims_it() {
    let project = Project::new();
    project
        .write("docs/a.md", token(0))
        .write("memory-bank/a.md", format!("---\nname: Rule: retry\n---\n{}\n", token(0)));
    let linted = project.lint(&[]);
    assert_eq!(
        (linted.rules(), linted.each("severity")),
        (vec!["core/syntax", "content/secret"], vec!["warning", "error"])
    );
    assert_eq!(project.lint(&["--kind", "memory/note", "docs"]).each("path"), ["docs/a.md"]);
}

#[cfg(unix)]
#[test]
fn a_link_adds_claims_to_a_file_and_takes_none_away() {
    let project = Project::with_rules(&[json!({"require": "false"})]);
    project
        .json("real/a.json", &bad("a"))
        .write("data/.keep", "")
        .link("MEMORY.md", "real/a.json")
        .link("data/b.json", "../real/a.json");
    let linted = project.lint(&[]);
    assert_eq!(
        (linted.rules(), linted.each("path")),
        (vec!["t/r0", ROUTER], vec!["real/a.json"; 2])
    );
}

#[test]
fn no_wrapping_hides_a_record() {
    let record = bad("a");
    let cases = [
        (format!(r#"{{"items": [{record}], "items": []}}"#), "core/duplicate-key"),
        (json!({"definitions": [record]}).to_string(), ROUTER),
        (json!({"definitions": {"a": record}}).to_string(), ROUTER),
        (json!({"properties": record}).to_string(), ROUTER),
        (json!({"properties": 1, "default": record}).to_string(), ROUTER),
    ];
    for (text, rule) in cases {
        assert_eq!(Project::new().write("a.json", text).lint(&[]).rules(), [rule]);
    }
    let project = Project::new();
    project
        .write("candlint.yaml", "kinds: {agoragentic/memory-candidate: ['own/*']}")
        .write("own/empty.yaml", "");
    project
        .json("own/a.json", &json!({"inner": good("a")}))
        .json("candidates/b.json", &json!([good("b"), {"x": 1}]));
    assert_eq!(
        project.lint(&[]).rules(),
        ["core/unrecognized", "core/schema", "core/unrecognized"]
    );
}

#[test]
fn a_lenient_file_is_not_lenient_with_a_candidate_in_it() {
    let record = good("a").to_string();
    let text = format!(
        "{{}}\n{}\n{}\n",
        record.replacen('{', r#"{"title":"x","#, 1),
        &record[..record.len() - 1]
    );
    assert_eq!(Project::new().write("memory.jsonl", text).lint(&[]).each("severity"), ["error"; 2]);
}

#[test]
fn a_neighbour_is_found_from_any_working_folder() {
    let (project, store) =
        (Project::new(), repository().join("fixtures/faulty/webcmd/example.net"));
    for entry in walkdir::WalkDir::new(&store)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        project.write(
            entry.path().strip_prefix(&store).unwrap().to_str().unwrap(),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    assert_eq!(
        project.lint_in("candidates", &[]).rules(),
        ["webcmd/two-dates", "webcmd/host-of-product"]
    );
}
