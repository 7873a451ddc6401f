//! Runs change rules on pairs of records.

use std::collections::HashSet;

use super::evaluate_rule::{Violation, for_each_violation};
use super::message::{EnvSecrets, MessageRenderer, key_value, with_redacted_env};
use super::schema::invalid_fields;
use crate::diagnostic::{Finding, FindingBuilder, Fingerprint, Severity};
use crate::expr::{Env, EvalError};
use crate::linter::changes::pairs::Pair;
use crate::linter::changes::record_history::RecordHistory;
use crate::linter::scan::document_context::{ActiveRule, RawLabel};
use crate::linter::scan::record_context::{RecordContext, describe_eval_error};
use crate::policy::{CompiledRule, Condition, Form, RuleBody, RuleId};
use crate::workspace::ChangeSet;

const BEFORE: &str = "before the change";
const OLD_IS_INVALID: &str =
    "The version before this change breaks its schema, so compare the two by eye.";

/// The rules that have run on each record. A record with two kinds is paired twice, but checked
/// once.
pub type Checked = HashSet<(RuleId, usize)>;

pub fn check(
    pair: &Pair<'_, '_>,
    changes: &ChangeSet,
    history: &RecordHistory<'_>,
    checked: &mut Checked,
) -> Vec<Finding> {
    let Some(record) = pair.record() else { return Vec::new() };
    let (policy, kinds, mut findings) = (record.document.policy, [pair.identity.0], Vec::new());
    for binding in policy.bindings(&kinds, Form::Change) {
        if !changes.offers(policy.rule(binding.rule).needs()) {
            continue;
        }
        // Use the stricter level of the two paths, so that moving under an override excuses
        // nothing.
        let levels = pair.old.iter().chain(&pair.new).filter_map(|it| it.document.active(binding));
        let Some(active) = levels.max_by_key(|active| active.severity) else { continue };
        let RuleBody::Change { condition, events } = &active.rule.body else { continue };
        let run = (active.id, std::ptr::from_ref(record.node()).addr());
        if pair.event.is_some_and(|event| events.contains(&event)) && checked.insert(run) {
            ChangeCheck { pair, record, active, condition, history }.run(&mut findings);
        }
    }
    findings
}

/// The new digest for each rule whose `baseline_key` differs between the two records.
pub fn changed_digests(pair: &Pair<'_, '_>) -> Vec<Fingerprint> {
    let (Some(old), Some(new)) = (pair.old, pair.new) else { return Vec::new() };
    let key = |record: RecordContext<'_, '_>, rule: &CompiledRule| {
        let (env, document) = (record.document.env(record.index, &rule.params), record.document);
        with_redacted_env(&env, &document.host, document.env_secrets(), |env| {
            key_value(rule.baseline_key.as_ref(), &env)
        })
    };
    let rules = new.rules(Form::Record).chain(new.rules(Form::Change)).map(|active| active.rule);
    let keyed = rules.filter(|rule| rule.baseline_key.is_some());
    let changed =
        keyed.filter_map(|rule| key(new, rule).filter(|it| Some(it) != key(old, rule).as_ref()));
    changed.map(|key| Fingerprint::digest(&key)).collect()
}

/// One rule on one pair.
struct ChangeCheck<'c, 'd, 'a> {
    pair: &'c Pair<'d, 'a>,
    /// Where findings point: the new record, or the one that was deleted.
    record: RecordContext<'d, 'a>,
    active: ActiveRule<'a>,
    condition: &'c Condition,
    history: &'c RecordHistory<'c>,
}

impl<'d> ChangeCheck<'_, 'd, '_> {
    fn run(&self, findings: &mut Vec<Finding>) {
        let Self { pair, record, active: ActiveRule { id, severity, rule }, .. } = *self;
        let host = record.document.host.with_history(self.history);
        let (new, old) = (pair.new.map(RecordContext::node), pair.old.map(RecordContext::node));
        let env = Env { record: new, old, host: &host, ..record.env(rule) };
        let mut found = Vec::new();
        for_each_violation(
            rule,
            self.condition,
            &env,
            |_| false,
            |result| match result {
                Ok(violation) => found.push((violation.nth, self.finding(&violation))),
                Err(error) => findings.extend(self.eval_error(&error)),
            },
        );
        if found.is_empty() {
            return;
        }
        let document = record.document;
        let secrets = EnvSecrets {
            old: pair.old.and_then(|old| old.document.env_secrets().record),
            ..document.env_secrets()
        };
        MessageRenderer::with(rule, &env, &host, secrets, |renderer| {
            for (nth, finding) in found {
                findings.extend(document.report(id, severity, renderer.render(finding, nth, "")));
            }
        });
    }

    /// Builds the finding. For a changed record, also labels the old value of the underlined field.
    fn finding(&self, violation: &Violation<'_>) -> FindingBuilder<'d> {
        let labels = &self.active.rule.labels;
        let finding = self.record.violation_finding(violation, labels);
        let (Some(old), Some(_)) = (self.pair.old, self.pair.new) else { return finding };
        let before = self.record.primary_label(violation, labels).0.pointer.find(old.node());
        let nodes = before.iter().chain(&violation.blamed).chain(&violation.when_nodes);
        let related =
            old.related(&nodes.copied().collect::<Vec<_>>(), &RawLabel::default(), BEFORE);
        finding.related(related.into_iter().take(1))
    }

    /// Reports an evaluation error. If an invalid old version caused it, it is only a warning, so
    /// that it does not block the change that corrects the record.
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
