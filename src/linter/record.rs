//! Judges one record: turns a rule's breaches and errors into findings, with what to underline.

use super::breach::{MessageRenderer, Violation, breaches};
use super::form::InvalidFields;
use super::sheet::{DocumentContext, FindingBuilder, RawLabel};
use super::{Finding, Location};
use crate::diagnostic::{FixKind, Severity};
use crate::expr::{Cause, Env, EvalError, Program};
use crate::policy::{Binding, CompiledRule, CoreRule, Form, RuleBody, RuleId};
use crate::value::Node;

pub const APPLIES: &str = "this makes the rule apply";
/// More labels than this hide the one that matters.
const MOST_RELATED: usize = 4;

/// One record under judgement.
pub struct RecordContext<'s, 'a> {
    pub sheet: &'s DocumentContext<'a>,
    pub record: usize,
    pub faulty: InvalidFields,
}

/// One rule that is on, ready to run.
#[derive(Clone, Copy)]
pub struct ActiveRule<'a> {
    pub rule: RuleId,
    pub severity: Severity,
    pub check: &'a CompiledRule,
}

impl<'a> DocumentContext<'a> {
    pub fn case(&self, record: usize, findings: &mut Vec<Finding>) -> RecordContext<'_, 'a> {
        RecordContext { sheet: self, record, faulty: self.judge_schemas(record, findings) }
    }

    /// Each draft comes with the position of its element of `each`.
    pub fn report_all(
        &self,
        active: ActiveRule<'_>,
        wording: &MessageRenderer<'_>,
        drafts: Vec<(usize, FindingBuilder)>,
    ) -> Vec<Finding> {
        let report = |(nth, draft)| {
            let (message, help) = wording.of(nth, "");
            self.report(active.rule, active.severity, FindingBuilder { message, help, ..draft })
        };
        drafts.into_iter().filter_map(report).collect()
    }

    pub fn active(&self, binding: Binding) -> Option<ActiveRule<'a>> {
        let severity = self.levels.of(binding.rule)?;
        Some(ActiveRule { rule: binding.rule, severity, check: self.engine.policy.check(binding)? })
    }
}

impl<'s, 'a> RecordContext<'s, 'a> {
    pub fn rules(&self, form: Form) -> impl Iterator<Item = ActiveRule<'a>> {
        let sheet = self.sheet;
        sheet
            .engine
            .policy
            .bindings(&sheet.records[self.record].kinds, form)
            .filter_map(move |binding| sheet.active(binding))
    }

    pub fn env(&self, check: &'s CompiledRule) -> Env<'s> {
        self.sheet.env(self.record, &check.params)
    }

    pub fn judge_records(&self, findings: &mut Vec<Finding>) {
        for active in self.rules(Form::Record) {
            let RuleBody::Record { condition, .. } = &active.check.test else { continue };
            let (mut drafts, mut remedies) = (Vec::new(), Vec::new());
            breaches(active.check, condition, &self.env(active.check), |outcome| match outcome {
                Ok(breach)
                    if breach.suspects.iter().any(|node| self.faulty.is_mistyped(node.span)) => {}
                Ok(breach) => {
                    drafts.push((breach.nth, self.draft(&breach)));
                    remedies.push(self.remedy(&breach, condition));
                }
                Err(error) => findings.extend(self.failure(active.rule, &error)),
            });
            if drafts.is_empty() {
                continue;
            }
            self.keep_sound(active.check, condition, &mut remedies);
            for ((_, draft), remedy) in drafts.iter_mut().zip(remedies) {
                draft.fix = remedy.map(|remedy| (FixKind::Rule, remedy.edits));
            }
            self.with_wording(active.check, condition.each.as_ref(), |wording| {
                findings.extend(self.sheet.report_all(active, wording, drafts));
            });
        }
    }

    /// A template can cut or change a value past recognition, so it only ever sees a redacted copy.
    pub fn with_wording(
        &self,
        check: &CompiledRule,
        each: Option<&Program>,
        word: impl FnOnce(&MessageRenderer<'_>),
    ) {
        let (sheet, real) = (self.sheet, self.sheet.env(self.record, &check.params));
        let [record, body] =
            [real.record, real.body].map(|node| node.map(|node| sheet.redactor().safe(node)));
        let env = Env {
            record: record.as_deref(),
            body: body.as_deref(),
            host: &sheet.hiding_host(),
            ..real
        };
        word(&MessageRenderer::new(check, each, env));
    }

    /// The field of this record that `require` or `at` points to.
    pub fn culprit<'e>(&self, breach: &Violation<'e>) -> Option<&'e Node> {
        breach.suspects.iter().copied().find(|node| self.is_field(node))
    }

    fn is_field(&self, node: &Node) -> bool {
        !std::ptr::eq(node, self.sheet.records[self.record].node)
            && self.sheet.spot(self.record, node).is_some()
    }

    /// All of a finding but its words and its fix.
    pub fn draft(&self, breach: &Violation<'_>) -> FindingBuilder {
        let Self { sheet, record, .. } = *self;
        let culprit = self.culprit(breach);
        let primary =
            culprit.or_else(|| breach.causes.iter().copied().find(|node| self.is_field(node)));
        let label = (culprit.is_none() && primary.is_some()).then_some(APPLIES);
        let spot = RawLabel {
            label,
            ..primary
                .and_then(|node| sheet.spot(record, node))
                .unwrap_or_else(|| sheet.whole(record))
        };
        FindingBuilder {
            record: Some(record),
            related: self.related(&breach.causes, &spot, APPLIES),
            content: primary.map(Node::canonical).unwrap_or_default(),
            spot,
            ..FindingBuilder::default()
        }
    }

    pub fn related(
        &self,
        nodes: &[&Node],
        primary: &RawLabel,
        label: &'static str,
    ) -> Vec<Location> {
        let spots = nodes.iter().filter_map(|node| self.sheet.spot(self.record, node));
        let others = spots.filter(|spot| {
            spot.span != primary.span && spot.span != self.sheet.whole(self.record).span
        });
        others
            .take(MOST_RELATED)
            .map(|spot| self.sheet.locate(&RawLabel { label: Some(label), ..spot }))
            .collect()
    }

    /// Whether the values that an error names are at a fault which `core/schema` reports.
    pub fn is_traced_to_a_fault(&self, error: &EvalError<'_>) -> bool {
        let pointer = |node| self.sheet.spot(self.record, node).map(|spot| spot.pointer);
        match &error.cause {
            Cause::Budget => false,
            Cause::Missing { parent, key } => {
                pointer(parent).is_some_and(|parent| self.faulty.covers(&parent.join(key)))
            }
            Cause::Operands(nodes) => nodes
                .iter()
                .filter_map(|node| pointer(node))
                .any(|pointer| self.faulty.touches(&pointer)),
        }
    }

    /// Says that a rule gave no answer, unless the schema's finding already explains why.
    pub fn failure(&self, rule: RuleId, error: &EvalError<'_>) -> Option<Finding> {
        let Self { sheet, record, .. } = *self;
        let nodes = match &error.cause {
            Cause::Budget => &[][..],
            Cause::Missing { parent, .. } => std::slice::from_ref(parent),
            Cause::Operands(nodes) => nodes,
        };
        let id = &sheet.engine.policy.rule(rule).id;
        let (core, message) = unanswered(id, error);
        // With no value to go by, any fault of the record may be the cause.
        let may_be_any_fault =
            core == CoreRule::RuleError && nodes.is_empty() && !self.faulty.is_empty();
        if may_be_any_fault || self.is_traced_to_a_fault(error) {
            return None;
        }
        let spot = nodes
            .iter()
            .find_map(|node| sheet.spot(record, node))
            .unwrap_or_else(|| sheet.whole(record));
        sheet.report_core(
            core,
            FindingBuilder {
                record: Some(record),
                spot,
                message,
                content: id.to_string(),
                ..FindingBuilder::default()
            },
        )
    }
}

/// The rule of `core` that reports an error of the rule `id`, and its message.
pub fn unanswered(id: &str, error: &EvalError<'_>) -> (CoreRule, String) {
    let core =
        if matches!(error.cause, Cause::Budget) { CoreRule::Limit } else { CoreRule::RuleError };
    (core, format!("`{id}` could not be evaluated: {}", error.message))
}
