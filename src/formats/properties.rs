//! Property tests that compare our readers with serde's, on values from a seeded generator.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestCaseResult, TestRng, TestRunner};
use serde_json::{Value as Json, json};

use super::{Document, Format};
use crate::value::{Node, Quoting};

fn for_all<S: Strategy>(strategy: S, test: impl Fn(S::Value) -> TestCaseResult) {
    let config = Config { cases: 300, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
        .run(&strategy, test)
        .unwrap();
}

/// Generates strings. Omits U+0085, U+2028 and U+2029, which end a line in `serde_yaml`'s YAML 1.1.
fn text() -> impl Strategy<Value = String> {
    prop_oneof!["[a-z]{1,6}", "[ -~é😀\n\t]{0,12}", "(yes|null|~|0x1F|1e3|2026-01-01|- a|a: b|#)"]
}

fn values() -> impl Strategy<Value = Json> {
    let scalar = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        any::<u64>().prop_map(Json::from),
        any::<i32>().prop_map(|eighths| json!(f64::from(eighths) / 8.0)),
        text().prop_map(Json::from),
    ];
    scalar.prop_recursive(4, 40, 6, |inner| {
        let members = prop::collection::vec(
            (text().prop_filter("a merge", |key| key != "<<"), inner.clone()),
            0..6,
        );
        prop_oneof![
            prop::collection::vec(inner, 0..6).prop_map(Json::from),
            members.prop_map(Json::from_iter)
        ]
    })
}

fn spellings(value: &Json) -> [(Format, String); 5] {
    let yaml = serde_yaml::to_string(value).unwrap();
    [
        (Format::Json, value.to_string()),
        (Format::Json, format!("{value:#}").replace('\n', "\r\n")),
        (Format::Yaml, format!("{value:#}")),
        (Format::Yaml, yaml.replace('\n', "\r\n")),
        (Format::Yaml, yaml),
    ]
}

fn only_value(format: Format, text: &str) -> Option<Node> {
    let mut tree = Document::read(format, text.into()).tree;
    if tree.problems.is_empty() { tree.values.pop() } else { None }
}

#[test]
fn what_serde_writes_is_read_back() {
    for_all(values(), |value| {
        for (format, text) in spellings(&value) {
            prop_assert_eq!(
                only_value(format, &text).map(|node| node.to_json()),
                Some(value.clone()),
                "{}",
                text
            );
        }
        Ok(())
    });
}

#[test]
fn damaged_json_is_refused_just_when_serde_refuses_it() {
    for_all(
        (values(), any::<prop::sample::Index>(), r#"[\[\]{},:"\\0-9a ]?"#),
        |(value, at, replacement)| {
            let mut chars: Vec<_> = value.to_string().chars().map(String::from).collect();
            *at.get_mut(&mut chars) = replacement;
            let text = chars.concat();
            prop_assert_eq!(
                only_value(Format::Json, &text).is_some(),
                serde_json::from_str::<Json>(&text).is_ok(),
                "{}",
                text
            );
            Ok(())
        },
    );
}

#[test]
fn every_span_lies_on_its_value() {
    for_all(values(), |value| {
        for (format, text) in spellings(&value) {
            let root = only_value(format, &text).unwrap();
            for node in root.descendants() {
                let written = node.span.of(&text);
                prop_assert!(
                    node.children().all(|child| node.span.contains(child.span)),
                    "{}",
                    text
                );
                if node.quoting == Quoting::Block {
                    prop_assert!(
                        written.split_whitespace().eq(node.as_str().unwrap().split_whitespace()),
                        "{}",
                        text
                    );
                } else if format == Format::Json || node.children().next().is_none() {
                    prop_assert_eq!(only_value(format, written), Some(node.clone()), "{}", text);
                }
            }
        }
        Ok(())
    });
}
