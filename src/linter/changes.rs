//! Runs change rules on pairs of records.

use std::collections::{HashMap, HashSet};

use super::Finding;
use super::breach::{MessageRenderer, Violation, breaches};
use super::form::InvalidFields;
use super::pairs::{Identity, Pair, RecordRef};
use super::record::{ActiveRule, RecordContext, unanswered};
use super::sheet::{FindingBuilder, RawLabel};
use crate::diagnostic::Severity;
use crate::expr::{Env, EvalError, RecordVersion};
use crate::policy::{Binding, Condition, Event, Form, RuleBody};
use crate::value::Node;

const BEFORE: &str = "before the change";

/// Each record as each commit of the range left it, redacted too, with the commit's verified signer.
pub type RecordVersions = HashMap<Identity, Vec<([Node; 2], Option<String>)>>;

pub fn judge(pairs: &[Pair<'_, '_>], trail: &RecordVersions, checks_signers: bool) -> Vec<Finding> {
    let (mut findings, mut judged) = (Vec::new(), HashSet::new());
    for pair in pairs {
        let (event, side) = match (pair.old, pair.new) {
            (Some(_), Some(new)) => (Event::Modify, new),
            (None, Some(new)) => (Event::Add, new),
            (Some(old), None) => (Event::Delete, old),
            (None, None) => continue,
        };
        let (policy, kinds) = (side.sheet.engine.policy, [pair.identity.0]);
        let bindings = policy
            .bindings(&kinds, Form::Change)
            .filter(|binding| checks_signers || !policy.rule(binding.rule).needs_signers());
        for active in bindings.filter_map(|binding| pair.active(binding)) {
            let RuleBody::Change { condition, events } = &active.check.test else { continue };
            // A record of two kinds is paired twice, but a rule on both judges it once.
            if events.contains(&event)
                && judged.insert((active.rule, std::ptr::from_ref(side.node())))
            {
                let versions = trail.get(&pair.identity).map_or(&[][..], Vec::as_slice);
                ChangeRule { pair, side, active, condition, versions }.judge(&mut findings);
            }
        }
    }
    findings
}

impl<'a> Pair<'_, 'a> {
    /// The stricter path decides, so that moving a record under an override excuses nothing.
    fn active(&self, binding: Binding) -> Option<ActiveRule<'a>> {
        self.old
            .iter()
            .chain(&self.new)
            .filter_map(|side| side.sheet.active(binding))
            .max_by_key(|active| active.severity)
    }
}

/// One rule on one pair.
struct ChangeRule<'c, 's, 'a> {
    pair: &'c Pair<'s, 'a>,
    /// Where findings point: the new record, or the one that was deleted.
    side: RecordRef<'s, 'a>,
    active: ActiveRule<'a>,
    condition: &'c Condition,
    versions: &'c [([Node; 2], Option<String>)],
}

impl ChangeRule<'_, '_, '_> {
    fn judge(&self, findings: &mut Vec<Finding>) {
        let Self { pair, side, active: ActiveRule { check, .. }, condition, .. } = *self;
        let versions = |form: usize| -> Vec<_> {
            let needed = self.versions.iter().filter(|_| check.reads_versions());
            needed
                .map(|(forms, signer)| RecordVersion {
                    record: &forms[form],
                    signer: signer.as_deref(),
                })
                .collect()
        };
        let (record, old) = (pair.new.map(RecordRef::node), pair.old.map(RecordRef::node));
        let env = Env {
            record,
            old,
            versions: &versions(0),
            ..side.sheet.env(side.record, &check.params)
        };
        let mut drafts = Vec::new();
        breaches(check, condition, &env, |outcome| match outcome {
            Ok(breach) => drafts.push((breach.nth, self.draft(&breach))),
            Err(error) => findings.extend(self.failure(&error)),
        });
        if drafts.is_empty() {
            return;
        }
        let [record, old] = [pair.new, pair.old]
            .map(|side| side.map(|side| side.sheet.redactor().safe(side.node())));
        let body = env.body.map(|body| side.sheet.redactor().safe(body));
        let (record, old, body) = (record.as_deref(), old.as_deref(), body.as_deref());
        let env = Env {
            record,
            old,
            body,
            versions: &versions(1),
            host: &side.sheet.hiding_host(),
            ..env
        };
        findings.extend(side.sheet.report_all(
            self.active,
            &MessageRenderer::new(check, condition.each.as_ref(), env),
            drafts,
        ));
    }

    fn draft(&self, breach: &Violation<'_>) -> FindingBuilder {
        let mut draft = unjudged(self.side).draft(breach);
        if let (Some(old), Some(_)) = (self.pair.old, self.pair.new) {
            let twin = draft.spot.pointer.find(old.node());
            let shown: Vec<_> =
                twin.iter().chain(&breach.suspects).chain(&breach.causes).copied().collect();
            draft.related.extend(
                unjudged(old).related(&shown, &RawLabel::default(), BEFORE).into_iter().take(1),
            );
        }
        draft
    }

    /// An old version can no longer be mended, so an error that its own fault causes only warns:
    /// it must not block the very change that mends the record.
    fn failure(&self, error: &EvalError<'_>) -> Option<Finding> {
        let Self { pair, side: RecordRef { sheet, record }, active, .. } = *self;
        let is_due_to = |old: RecordRef<'_, '_>| {
            old.sheet.case(old.record, &mut Vec::new()).is_traced_to_a_fault(error)
        };
        if !pair.old.is_some_and(is_due_to) {
            return sheet.case(record, &mut Vec::new()).failure(active.rule, error);
        }
        let id = &sheet.engine.policy.rule(active.rule).id;
        let (core, message) = unanswered(id, error);
        let help = Some(
            "The version before this change breaks its schema, so compare the two by eye."
                .to_owned(),
        );
        let draft = FindingBuilder {
            record: Some(record),
            spot: sheet.whole(record),
            message,
            help,
            content: id.to_string(),
            ..FindingBuilder::default()
        };
        sheet.report(core.id(), sheet.levels.or_default(core, Severity::Warning)?, draft)
    }
}

/// For finding places, which needs no run of the schema.
fn unjudged<'s, 'a>(RecordRef { sheet, record }: RecordRef<'s, 'a>) -> RecordContext<'s, 'a> {
    RecordContext { sheet, record, faulty: InvalidFields::default() }
}
