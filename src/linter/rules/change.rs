//! Runs change rules on pairs of records.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::schema::invalid_fields;
use crate::detect::Secrets;
use crate::diagnostic::{Finding, FindingBuilder, Severity};
use crate::expr::{Env, EvalError, RecordVersion};
use crate::linter::document_context::{ActiveRule, RawLabel};
use crate::linter::evaluate_rule::{Violation, for_each_violation};
use crate::linter::message::{EnvSecrets, MessageRenderer};
use crate::linter::pairs::{Identity, Pair};
use crate::linter::record_context::{RecordContext, describe_eval_error};
use crate::policy::{Condition, Event, Form, RuleBody};
use crate::value::Node;

const BEFORE: &str = "before the change";
const OLD_IS_INVALID: &str =
    "The version before this change breaks its schema, so compare the two by eye.";

/// Each record as each commit of the range left it, the oldest first.
pub type RecordVersions = HashMap<Identity, Vec<CommittedRecord>>;

pub struct CommittedRecord {
    pub record: Node,
    /// Those of its file.
    pub secrets: Option<Arc<Secrets>>,
    /// A verified signer of the commit.
    pub signer: Option<String>,
}

pub fn check(pairs: &[Pair<'_, '_>], versions: &RecordVersions, has_signers: bool) -> Vec<Finding> {
    let (mut findings, mut checked) = (Vec::new(), HashSet::new());
    for pair in pairs {
        let (event, record) = match (pair.old, pair.new) {
            (Some(_), Some(new)) => (Event::Modify, new),
            (None, Some(new)) => (Event::Add, new),
            (Some(old), None) => (Event::Delete, old),
            (None, None) => continue,
        };
        let (policy, kinds) = (record.document.policy, [pair.identity.0]);
        let bindings = policy.bindings(&kinds, Form::Change);
        for binding in bindings.filter(|it| has_signers || !policy.rule(it.rule).needs_signers()) {
            // The stricter path decides, so that moving a record under an override excuses nothing.
            let levels =
                pair.old.iter().chain(&pair.new).filter_map(|it| it.document.active(binding));
            let Some(active) = levels.max_by_key(|active| active.severity) else { continue };
            let RuleBody::Change { condition, events } = &active.rule.body else { continue };
            // A record of two kinds is paired twice, but a rule on both checks it once.
            if events.contains(&event)
                && checked.insert((active.id, std::ptr::from_ref(record.node())))
            {
                let versions = match versions.get(&pair.identity) {
                    Some(versions) if active.rule.reads_versions() => &versions[..],
                    _ => &[],
                };
                ChangeCheck { pair, record, active, condition, versions }.run(&mut findings);
            }
        }
    }
    findings
}

/// One rule on one pair.
struct ChangeCheck<'c, 'd, 'a> {
    pair: &'c Pair<'d, 'a>,
    /// Where findings point: the new record, or the one that was deleted.
    record: RecordContext<'d, 'a>,
    active: ActiveRule<'a>,
    condition: &'c Condition,
    versions: &'c [CommittedRecord],
}

impl<'d> ChangeCheck<'_, 'd, '_> {
    fn run(&self, findings: &mut Vec<Finding>) {
        let Self { pair, record, active: ActiveRule { id, severity, rule }, .. } = *self;
        let versions = self.versions.iter();
        let versions =
            versions.map(|it| RecordVersion { record: &it.record, signer: it.signer.as_deref() });
        let env = Env {
            record: pair.new.map(RecordContext::node),
            old: pair.old.map(RecordContext::node),
            versions: &versions.collect::<Vec<_>>(),
            ..record.env(rule)
        };
        let mut found = Vec::new();
        for_each_violation(rule, self.condition, &env, |result| match result {
            Ok(violation) => found.push((violation.nth, self.finding(&violation))),
            Err(error) => findings.extend(self.eval_error(&error)),
        });
        if found.is_empty() {
            return;
        }
        let document = record.document;
        let secrets = EnvSecrets {
            old: pair.old.and_then(|old| old.document.env_secrets().record),
            elements: &self.versions.iter().map(|it| it.secrets.as_deref()).collect::<Vec<_>>(),
            ..document.env_secrets()
        };
        MessageRenderer::with(rule, &env, &document.host, secrets, |renderer| {
            for (nth, finding) in found {
                findings.extend(document.report(id, severity, renderer.render(finding, nth, "")));
            }
        });
    }

    /// For a changed record it also labels what the underlined field was before.
    fn finding(&self, violation: &Violation<'_>) -> FindingBuilder<'d> {
        let finding = self.record.violation_finding(violation);
        let (Some(old), Some(_)) = (self.pair.old, self.pair.new) else { return finding };
        let before = self.record.primary_label(violation).0.pointer.find(old.node());
        let nodes = before.iter().chain(&violation.blamed).chain(&violation.when_nodes);
        let related =
            old.related(&nodes.copied().collect::<Vec<_>>(), &RawLabel::default(), BEFORE);
        finding.related(related.into_iter().take(1))
    }

    /// An error that an invalid old version causes is only a warning: it must not block the very
    /// change that corrects the record.
    fn eval_error(&self, error: &EvalError<'_>) -> Option<Finding> {
        let Self { pair, record, active, .. } = *self;
        if !pair.old.is_some_and(|old| old.is_explained_by(&invalid_fields(old), error)) {
            return record.eval_error(active.id, &invalid_fields(record), error);
        }
        let (document, id) = (record.document, &record.document.policy.rule(active.id).id);
        let (core, message) = describe_eval_error(id, error);
        let finding = record.finding(&record.node().span.into(), &**id);
        let severity = document.levels.or_default(core, Severity::Warning)?;
        document.report(core.id(), severity, finding.message(message).help(Some(OLD_IS_INVALID)))
    }
}
