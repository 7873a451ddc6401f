//! The description of a kind, for `candlint explain`.

use super::escape::visible_lines;
use crate::policy::{KindId, Policy};
use crate::value::Node;

/// Describes a kind: its paths, markers, fields, `let` names and rules.
pub fn kind_explanation(policy: &Policy, id: KindId, width: usize) -> String {
    let (kind, mut text) = (policy.kind(id), format!("{} (a kind)\n", policy.kind(id).id));
    let mut section = |title: &str, lines: Vec<String>| {
        let options =
            textwrap::Options::new(width.max(30)).initial_indent("  ").subsequent_indent("    ");
        if !lines.iter().all(String::is_empty) {
            text += &format!("\n{title}\n");
            lines.iter().for_each(|line| text += &(textwrap::fill(line, &options) + "\n"));
        }
    };
    let conditional = kind.spec.files_if.iter().map(ToString::to_string);
    section("Claims these paths", kind.files.patterns().chain(conditional).collect());
    section(
        "Claims a JSON or YAML record that has",
        kind.spec.markers.iter().map(ToString::to_string).collect(),
    );
    section("Fields", vec![kind.shape().field_names().collect::<Vec<_>>().join(", ")]);
    let choices = kind.shape().field_names().filter_map(|name| {
        let values: Vec<_> =
            kind.shape().field(name)?.choices().iter().filter_map(Node::as_str).collect();
        (!values.is_empty()).then(|| format!("{name}: {}", values.join(", ")))
    });
    section("Values", choices.collect());
    section(
        "A sound record",
        kind.spec.sample.iter().flatten().map(|(key, value)| format!("{key}: {value}")).collect(),
    );
    section("Key", kind.spec.key.iter().map(|key| key.0.clone()).collect());
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    section(
        "Names for its rules and for `list`",
        kind.spec
            .lets
            .iter()
            .map(|(name, text)| format!("{name}: {}", one_line(&text.0)))
            .collect(),
    );
    let review = kind.spec.review.iter().flat_map(|review| {
        let decisions = review.decisions.iter().map(|(verb, decision)| {
            let when = one_line(&decision.when.as_ref().unwrap_or(&review.waits).0);
            let fields = Vec::from_iter(decision.set.keys().map(String::as_str)).join(", ");
            format!("{}, when {when}, sets {fields}", verb.name())
        });
        [format!("a record waits when {}", one_line(&review.waits.0))].into_iter().chain(decisions)
    });
    section("Review", review.collect());
    let rules = policy
        .rules()
        .filter(|(_, rule)| rule.policy_rule().is_some_and(|it| it.kinds().any(|kind| kind == id)));
    section(
        "Rules, besides those on every kind",
        vec![rules.map(|(_, rule)| &*rule.id).collect::<Vec<_>>().join(", ")],
    );
    visible_lines(policy.detectors.redact(&text).as_str())
}
