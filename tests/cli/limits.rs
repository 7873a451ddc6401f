//! Each limit is a clear refusal that hides no other file's findings.

use serde_json::json;

use crate::support::*;

#[test]
fn deep_or_self_multiplying_files_are_refused() {
    let aliases: String = (0..12)
        .map(|n| format!("l{}: &l{0} [{}]\n", n + 1, vec![format!("*l{n}"); 9].join(", ")))
        .collect();
    let cases = [
        (
            "a.json",
            good("a").to_string().replacen(
                '{',
                &format!("{{\"x\":{}{},", "[".repeat(9999), "]".repeat(9999)),
                1,
            ),
        ),
        ("a.yaml", format!("{}x:\n{}y\n", yaml(&good("a")), "- ".repeat(9999))),
        ("a.yaml", format!("{}l0: &l0 [x]\n{aliases}", yaml(&good("a")))),
    ];
    for (name, text) in cases {
        assert_eq!(
            Project::new().write(name, text).json("b.json", &bad("b")).lint(&[]).rules(),
            ["core/limit", ROUTER]
        );
    }
}

#[test]
fn a_file_past_every_size_is_refused_from_its_start() {
    let project = Project::new();
    project.write("candidates/a.jsonl", format!("{}\n", token(0)));
    let file =
        std::fs::File::options().write(true).open(project.root.join("candidates/a.jsonl")).unwrap();
    file.set_len(2 << 30).unwrap();
    assert_eq!(project.lint(&[]).rules(), ["content/secret", "core/limit"]);
}

#[test]
fn a_costly_rule_is_stopped() {
    let project = Project::with_rules(&[
        json!({"require": "self.v.all(a, self.v.all(b, size(self.text + self.text) > 0))"}),
    ]);
    let linted = project
        .json("data/a.json", &json!({"v": vec![0; 1000], "text": "word ".repeat(20_000)}))
        .lint(&[]);
    assert_eq!(linted.rules(), ["core/limit"]);
}

#[test]
fn a_deep_expression_is_a_mistake_in_the_policy() {
    let require = format!("{}true{}", "(".repeat(20_000), ")".repeat(20_000));
    assert!(
        Project::with_rules(&[json!({"require": require})]).refuses(&["check"], "t.yaml").len()
            < 2000
    );
}
