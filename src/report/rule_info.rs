//! Descriptions of rules, for listings and explanations.

use serde::Serialize;
use serde_json::Value as Json;

use super::escape::visible_lines;
use crate::detect::Redacted;
use crate::diagnostic::Level;
use crate::policy::{Basis, Definition, Form, Policy, PolicyRule, RuleId};
use crate::value::Node;
use crate::words::listed;
use crate::workspace::Project;

/// The keys that hold a rule's logic, in the order in which they are shown.
const LOGIC_KEYS: [&str; 12] = [
    "event", "needs", "let", "when", "each", "group_by", "within", "require", "at", "fix",
    "forbid", "in",
];

/// A rule's metadata. Its fields are those of `candlint rules --format json`.
#[derive(Serialize)]
pub struct RuleInfo {
    pub id: Redacted,
    #[serde(rename = "severity")]
    pub level: Level,
    pub summary: Redacted,
    pub reason: Option<Redacted>,
    pub help: Option<Redacted>,
    pub basis: Option<Basis>,
    /// The rule's form. `None` for a rule of `core`.
    pub form: Option<Form>,
    /// The kinds that the rule checks. Empty for a rule on every kind.
    pub kinds: Vec<Redacted>,
    /// Where a configuration sets the level, and where one locks it, as `path:line`.
    pub set_at: Option<Redacted>,
    pub locked_at: Option<Redacted>,
    #[serde(skip)]
    pub selection: Selection,
}

/// The relation between a rule and the `--select` flag of a check.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Selection {
    /// The flag names this rule itself, not just its pack.
    Named,
    /// Selecting the rule would reproduce its findings.
    Possible,
    /// Selecting the rule might fail, or lose findings.
    #[default]
    Unreliable,
}

impl RuleInfo {
    pub fn of(project: &Project, id: RuleId) -> Self {
        let (policy, level) = (&project.policy, project.levels.general(id));
        let shown = |place| policy.detectors.redact(&project.shown_place(place));
        let (rule, redact) = (policy.rule(id), |text: &str| policy.detectors.redact(text));
        Self {
            id: redact(&rule.id),
            level,
            summary: redact(rule.summary()),
            reason: rule.reason().map(redact),
            // Help that is a template makes no sense without a record.
            help: rule.help().filter(|help| !help.contains("{{")).map(redact),
            basis: rule.basis(),
            form: rule.policy_rule().map(|written| written.spec.form()),
            kinds: rule
                .policy_rule()
                .into_iter()
                .flat_map(PolicyRule::kinds)
                .map(|kind| redact(&policy.kind(kind).id))
                .collect(),
            set_at: project.levels.place_of(id).map(shown),
            locked_at: project.locks.of(id).map(shown),
            selection: Selection::default(),
        }
    }

    /// The places where the level is set and locked. `None` for an unlocked default.
    pub fn origin(&self) -> Option<String> {
        let set = self.set_at.iter().map(|place| format!("set at {place}"));
        let parts: Vec<_> =
            set.chain(self.locked_at.iter().map(|place| format!("locked at {place}"))).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// The rule's id, its level, and where the level is set.
    pub fn title(&self) -> String {
        format!(
            "{} ({}{})",
            self.id,
            self.level,
            self.origin().map(|it| format!(", {it}")).unwrap_or_default()
        )
    }
}

/// The full description of a rule: its reason, help, logic and examples.
pub fn explanation(policy: &Policy, id: RuleId, about: &RuleInfo, width: usize) -> String {
    let mut text = format!("{}\n{}\n", about.title(), about.summary);
    let mut section = |title: &str, body: &str| {
        text.extend(["\n", title, "\n", &textwrap::indent(body.trim_end(), "  "), "\n"])
    };
    let prose = |words: &str| textwrap::fill(words, width.saturating_sub(4).max(30));
    for (title, body) in [("Why", &about.reason), ("What to do", &about.help)] {
        if let Some(body) = body {
            section(title, &prose(body.as_str()));
        }
    }
    match about.basis {
        Some(Basis::Spec) if about.form.is_some() => {
            section("Basis", "spec: the format's owner states this rule.")
        }
        Some(Basis::Inferred) => {
            section("Basis", "inferred: a reading of the format, which its owner does not state.")
        }
        _ => {}
    }
    match &policy.rule(id).definition {
        Definition::Core(core) => section("Fails", core.info().example),
        Definition::Policy(written) => {
            let kinds = if about.kinds.is_empty() {
                "every kind".to_owned()
            } else {
                listed(about.kinds.iter().map(Redacted::as_str), "and")
            };
            let yaml = |node: &Node| {
                serde_yaml::to_string(&policy.detectors.redactor(None).tree(node).to_json())
                    .unwrap_or_default()
            };
            let logic =
                LOGIC_KEYS.iter().filter_map(|key| Some((key, written.place.at(key).node()?)));
            let logic = logic.map(|(key, node)| {
                format!(
                    "{key}: {}",
                    node.as_str()
                        .map_or_else(|| node.to_json().to_string(), |text| text.trim().to_owned())
                )
            });
            let logic = policy.detectors.redact(&logic.collect::<Vec<_>>().join("\n"));
            section(&format!("A {} rule on {kinds}", written.spec.form()), logic.as_str());
            for (title, examples) in
                [("Fails", &written.spec.examples.fail), ("Passes", &written.spec.examples.pass)]
            {
                if !examples.is_empty() {
                    section(title, &yaml(&Node::from(&Json::from(examples.clone()))));
                }
            }
        }
    }
    visible_lines(&text)
}
