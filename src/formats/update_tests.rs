use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value as Json, json};

use super::update::{Update, UpdateError, updated};
use super::{Document, Format};

/// Sets fields in the last record of a file.
fn set(format: Format, text: &str, fields: &Json) -> Result<String, UpdateError> {
    let document = Document::read(format, text.into());
    let record = document.entries().last().unwrap();
    let start = document.source.position(record.span.start());
    let update = Update { start, record: record.clone(), fields: fields.into() };
    Ok(String::from_utf8(updated(format, text.as_bytes(), &[&update])?).unwrap())
}

#[test]
fn a_new_field_is_written_like_its_neighbours() {
    use Format::{Json, JsonLines, Jsonc, Markdown, Yaml};
    for (format, before, after) in [
        (Json, "{\r\n\t\"a\": 1\r\n}", "{\r\n\t\"a\": 2,\r\n\t\"by\": \"Ann\"\r\n}"),
        (Json, "\u{feff}{}", "\u{feff}{\"a\": 2, \"by\": \"Ann\"}"),
        (JsonLines, "{\"a\":1}\n{\"a\":1}\n", "{\"a\":1}\n{\"a\":2,\"by\":\"Ann\"}\n"),
        (Jsonc, "{\n \"a\": 1 // one\n}", "{\n \"a\": 2, // one\n \"by\": \"Ann\"\n}"),
        (Jsonc, "{\n \"a\": 1, // one\n}", "{\n \"a\": 2, // one\n \"by\": \"Ann\",\n}"),
        (Yaml, "- a: 1 # one\n# end\n", "- a: 2 # one\n  by: Ann\n# end\n"),
        (Yaml, "a:\nb: |+\n  text\n\n", "a: 2\nby: Ann\nb: |+\n  text\n\n"),
        (Yaml, "b: |\n  text", "a: 2\nby: Ann\nb: |\n  text"),
        (Yaml, "{a: 1}", "{a: 2, by: Ann}"),
        (
            Yaml,
            "- &x {a: 1}\n- <<: *x\n  b: 1\n",
            "- &x {a: 1}\n- <<: *x\n  b: 1\n  a: 2\n  by: Ann\n",
        ),
        (Markdown, "---\na: 1\n---\nText\n", "---\na: 2\nby: Ann\n---\nText\n"),
        (Markdown, "---\n# none\n---\nText\n", "---\na: 2\nby: Ann\n# none\n---\nText\n"),
        (Markdown, "Text\r\n", "---\r\na: 2\r\nby: Ann\r\n---\r\nText\r\n"),
    ] {
        assert_eq!(set(format, before, &json!({"a": 2, "by": "Ann"})).as_deref(), Ok(after));
    }
}

#[test]
fn a_value_that_an_alias_shares_is_not_set() {
    for text in ["- a: &x 1\n- a: *x\n", "a: &x 1\nb: *x\n"] {
        assert_eq!(set(Format::Yaml, text, &json!({"a": 2})), Err(UpdateError::Unwritable));
    }
}

#[test]
fn a_record_that_has_changed_is_not_set() {
    let record = (&json!({"a": 1})).into();
    let update =
        Update { start: crate::source::Position::START, record, fields: (&json!({"b": 1})).into() };
    assert_eq!(updated(Format::Json, b"{\"a\": 3}", &[&update]), Err(UpdateError::Changed));
}

#[test]
fn any_text_stays_text_and_every_other_byte_stays() {
    let pieces = "Ann|true|null|~|12|: | #|'|\"|\\|\n|\r|\t|---|{|]|,|&a|*a|!|%|é|😀|\u{85}|\u{7f}|\u{2028}| ";
    let text = prop::collection::vec(prop::sample::select(Vec::from_iter(pieces.split('|'))), 0..5);
    let members = [
        "b: plain # remark",
        "c: 'single'",
        "d:",
        "e: [1,\n  2]",
        "f:\n- 1\n- g: 2",
        "h: |\n  block\n",
        "# remark\ni: \"double\"",
        "j: >-\n  folded",
        "k: two\n  lines",
        "l:\n  m: 1 # deep\n  # deeper",
        "n: &n 1\no: *n",
    ];
    let members = prop::sample::subsequence(members.to_vec(), 1..5).prop_shuffle();
    let cases = (text, members, 0..6_usize, prop::sample::select(vec!["\n", "\r\n"]));
    let check = |(text, members, layout, line_end): (Vec<&str>, Vec<&str>, usize, &str)| {
        let block = members.join("\n") + "\n";
        let mut record: Json = serde_yaml::from_str(&block).unwrap();
        let (format, before) = match layout {
            0 => (Format::Yaml, block),
            1 => (
                Format::Yaml,
                format!("- z: 1\n- {}", block.replace('\n', "\n  ").trim_end_matches(' ')),
            ),
            2 => (Format::Markdown, format!("---\n{block}---\nThe body\n")),
            3 => (Format::Json, format!("{record:#}\n")),
            4 => (Format::Json, format!("[{{}}, {record}]")),
            _ => (Format::JsonLines, format!("{{}}\n{record}\n")),
        };
        let (before, text) = (before.replace('\n', line_end), text.concat());
        let after = set(format, &before, &json!({"by": text, "more": {"why": "x"}})).unwrap();
        let mut rest = after.chars();
        prop_assert!(before.chars().all(|c| rest.any(|kept| kept == c)), "{after}");
        prop_assert_eq!(after.matches('\n').count(), after.matches(line_end).count());
        let again = set(format, &after, &json!({"by": format!("{text}'")})).unwrap();

        // Another library reads the same.
        let data = match format {
            Format::Markdown => {
                again.strip_suffix(&format!("---{line_end}The body{line_end}")).unwrap()
            }
            Format::JsonLines => again.lines().nth(1).unwrap(),
            _ => &again,
        };
        let read: Json = match format {
            Format::Json | Format::JsonLines => serde_json::from_str(data).unwrap(),
            _ => serde_yaml::from_str(data).unwrap(),
        };
        (record["by"], record["more"]) = (json!(format!("{text}'")), json!({"why": "x"}));
        prop_assert_eq!(read.get(1).unwrap_or(&read), &record);
        Ok(())
    };
    let config = Config { cases: 1000, failure_persistence: None, ..Config::default() };
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    TestRunner::new_with_rng(config, rng).run(&cases, check).unwrap();
}
