//! Completion, hover and marks in policies and configurations.

use serde_json::{Value, json};

use super::client::{Editor, edited};
use crate::support::*;

const RULE: &str = "pack: a
params: {limit: 3}
kinds:
  note:
    schema: {type: object, properties: {tags: {type: array, items: {properties: {label: {type: string}}}}}}
    let: {count: size(self.tags)}
  loose: {sample: {colour: red}}
rules:
  - id: a
";

/// Opens `text`, and asks at the `^` in it.
fn at_caret(editor: &mut Editor<'_>, method: &str, name: &str, text: &str) -> Value {
    let before = &text[..text.find('^').unwrap()];
    let position = json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len()});
    editor.open(name, &text.replace('^', ""));
    editor.about(method, name, json!({"position": position}))
}

#[test]
fn half_typed_text_is_completed_with_what_fits_there() {
    let project = Project::new();
    let mut editor = Editor::start(&project);
    let policy = [
        ("    kind: note\n    sev^\n    message: a\n", "severity", "kind"),
        ("    severity: ^\n", "warning", "severity"),
        ("  - ^", "id", "pack"),
        ("    kind: [note, sk^", "skill/skill", "id"),
        ("    when: self.^\n    sev\n    kind: note\n", "tags", "lowerAscii"),
        ("    oops\n    kind: a/note\n    require: \"has(self.?^", "tags", "colour"),
        ("    kind: loose\n    when: self.^\n", "colour", "tags"),
        (
            "    kind: note\n    require: >-\n      true &&\n      self.tags.all(t, true ? t.^\n",
            "label",
            "tags",
        ),
        ("    kind: note\n    require: item.label.^\n    each: self.tags\n", "lowerAscii", "sum"),
        ("    kind: note\n    require: self.tags.all(t, ^)\n", "t", "old"),
        ("    kind: note\n    event: add\n    require: ^\n", "old", "item"),
        ("    kind: note\n    require: co^\n", "count", "commit"),
        ("    kind: note\n    require: file.^\n", "exists", "tags"),
        ("    message: over {{ params.^ }}\n", "limit", "tags"),
        ("    forbid: ^\n", "secrets", "id"),
        ("    kind: note\n    examples:\n      pass:\n        - {^}\n", "$path", "id"),
    ];
    let config = [
        ("exc^", "exclude", "pack"),
        ("rules:\n  memory/^\n", "memory/orphan", "exclude"),
        ("rules: {memory/orphan: ^", "off", "memory"),
        ("allow:\n  - rule: ^\n", "content/secret", "reason"),
        ("kinds:\n  ^\n", "memory/note", "memory/orphan"),
        ("params:\n  memory:\n    ^", "max_line_shift", "memory"),
    ];
    let policy = policy.map(|(text, has, lacks)| ("p.yaml", format!("{RULE}{text}"), has, lacks));
    let config = config.map(|(text, has, lacks)| ("candlint.yaml", text.to_owned(), has, lacks));
    for (name, text, has, lacks) in policy.into_iter().chain(config) {
        let items = at_caret(&mut editor, "textDocument/completion", name, &text);
        let labels: Vec<_> = items
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| it["label"].as_str().unwrap())
            .collect();
        assert!(labels.contains(&has) && !labels.contains(&lacks), "{text}\n{labels:?}");
    }
    assert_eq!(
        at_caret(&mut editor, "textDocument/completion", "candlint.yaml", "rules:\n  a/b:^"),
        json!([])
    );
    assert_eq!(
        at_caret(&mut editor, "textDocument/completion", "new.yaml", "pack: a\n^")[0]["label"],
        "version"
    );
    let items = at_caret(&mut editor, "textDocument/completion", "candlint.yaml", "ver^s");
    assert_eq!(edited("vers", &json!([items[0]["textEdit"]])), "version: ");
    assert_eq!(
        at_caret(&mut editor, "textDocument/completion", "a.yaml", "rules: [^]"),
        Value::Null
    );
}

#[test]
fn a_name_is_explained_on_hover() {
    let project = Project::new();
    let mut editor = Editor::start(&project);
    let rule = |text| format!("{RULE}    message: a\n{text}");
    for (name, text, start) in [
        ("p.yaml", rule("    ea^ch: a\n"), "**each**\n\nA list."),
        ("p.yaml", rule("    kind: no^te\n"), "**note**: a kind\n\nFields: `tags`."),
        (
            "p.yaml",
            rule("    kind: note\n    when: isBl^ank(self.a)\n"),
            "**isBlank**: isBlank(a string or null) gives a bool\n\nWhether it is null",
        ),
        ("p.yaml", rule("    kind: note\n    when: self.ta^gs == []\n"), "**tags**: a list"),
        (
            "candlint.yaml",
            "rules: {memory/or^phan: off}".into(),
            "**memory/orphan**: a rule, warning by default",
        ),
    ] {
        let hover = at_caret(&mut editor, "textDocument/hover", name, &text);
        assert!(
            hover["contents"]["value"].as_str().is_some_and(|it| it.starts_with(start)),
            "{text}\n{hover}"
        );
    }
}

#[test]
fn a_mistake_and_a_failing_example_are_marked_whether_or_not_the_policy_is_listed() {
    for config in ["", "policies: [p.yaml]"] {
        let project = Project::new();
        let text = format!(
            "{RULE}    kind: note\n    message: a\n    require: count > 0\n    examples:\n      pass:\n        - {{tags: []}}\n"
        );
        let mut editor =
            Editor::start(project.write("candlint.yaml", config).write("p.yaml", &text));
        editor.open("p.yaml", &text);
        let found = editor.shows("p.yaml", &["policy"])[0].take();
        assert!(found["message"].as_str().unwrap().starts_with("false alarm"));
        assert_eq!(found["range"]["start"], json!({"line": 14, "character": 10}));
        editor.change("p.yaml", &text.replace("[]", "[{}]"));
        editor.shows("p.yaml", &[]);
        editor.change("p.yaml", &text.replace("count >", "cont >"));
        assert!(editor.shows("p.yaml", &["policy"]).to_string().contains("unknown name `cont`"));
    }
}

#[test]
fn the_marks_of_an_unlisted_policy_follow_its_schema() {
    let (project, schema) =
        (Project::new(), r#"{"properties": {"a": {}}, "additionalProperties": false}"#);
    let mut editor = Editor::start(project.write("s.json", schema));
    editor.open("p.yaml", "pack: a\nkinds: {a: {schema: s.json, key: self.b}}\n");
    editor.shows("p.yaml", &["policy"]);
    project.write("s.json", schema.replace("\"a\"", "\"b\""));
    editor.changed_on_disk("s.json");
    editor.shows("p.yaml", &[]);
}
