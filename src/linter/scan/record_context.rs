//! The context for running rules on one record: chooses what to underline for violations and
//! errors.

use super::document_context::{ActiveRule, DocumentContext, RawLabel};
use crate::diagnostic::{Finding, FindingBuilder, Location, Severity};
use crate::expr::{Cause, Env, EvalError};
use crate::linter::rules::evaluate_rule::Violation;
use crate::linter::rules::invalid_fields::InvalidFields;
use crate::policy::{CompiledRule, CoreRule, Form, KindId, Labels, RuleId};
use crate::value::Node;

/// The maximum number of related labels. More would hide the one that matters.
const MOST_RELATED: usize = 4;

#[derive(Clone, Copy)]
pub struct RecordContext<'d, 'a> {
    pub document: &'d DocumentContext<'a>,
    /// The record's position in the document.
    pub index: usize,
}

impl<'d, 'a> RecordContext<'d, 'a> {
    pub fn all(document: &'d DocumentContext<'a>) -> impl Iterator<Item = Self> {
        (0..document.records.len()).map(move |index| Self { document, index })
    }

    pub fn node(self) -> &'a Node {
        self.document.records[self.index].node
    }

    pub fn kinds(self) -> &'d [KindId] {
        &self.document.records[self.index].kinds
    }

    pub fn path(self) -> &'a str {
        &self.document.input.file.path
    }

    /// The rules of one form that are on for this record.
    pub fn rules(self, form: Form) -> impl Iterator<Item = ActiveRule<'a>> {
        let bindings = self.document.policy.bindings(self.kinds(), form);
        bindings.filter_map(|binding| self.document.active(binding))
    }

    pub fn env(self, rule: &'d CompiledRule) -> Env<'d> {
        self.document.env(self.index, &rule.params)
    }

    pub fn label(self, node: &Node) -> Option<RawLabel<'static>> {
        self.document.label(self.index, node)
    }

    pub fn finding(self, label: &RawLabel<'_>, content: impl Into<String>) -> FindingBuilder<'d> {
        self.document.finding(Some(self.index), label, content)
    }

    /// The field of this record that `at` or `require` points to.
    pub fn primary_node<'e>(self, violation: &Violation<'e>) -> Option<&'e Node> {
        self.first_field(&violation.blamed)
    }

    /// The label for a violation: the primary node, else a field of `when`, else the record.
    pub fn primary_label<'e, 't>(
        self,
        violation: &Violation<'e>,
        labels: &'t Labels,
    ) -> (RawLabel<'t>, Option<&'e Node>) {
        let primary = self.primary_node(violation);
        let node = primary.or_else(|| self.first_field(&violation.when_nodes));
        let label = node.and_then(|node| self.label(node)).unwrap_or(self.node().span.into());
        let text =
            if primary.is_some() { labels.at.as_deref() } else { node.map(|_| labels.when()) };
        (RawLabel { text, ..label }, node)
    }

    /// The finding for a violation, without its message and its fix.
    pub fn violation_finding(
        self,
        violation: &Violation<'_>,
        labels: &Labels,
    ) -> FindingBuilder<'d> {
        let (label, node) = self.primary_label(violation, labels);
        let related = self.related(&violation.when_nodes, &label, labels.when());
        self.finding(&label, node.map(Node::canonical).unwrap_or_default()).related(related)
    }

    /// Labels those of `nodes` that are fields of this record, other than `primary`.
    pub fn related(self, nodes: &[&Node], primary: &RawLabel<'_>, text: &str) -> Vec<Location> {
        let labels = nodes.iter().filter_map(|node| self.label(node));
        let others = labels.filter(|label| ![primary.span, self.node().span].contains(&label.span));
        let locate = |label| self.document.locate(&RawLabel { text: Some(text), ..label });
        others.take(MOST_RELATED).map(locate).collect()
    }

    /// Whether an evaluation failed on a field that `core/schema` reports.
    pub fn is_explained_by(self, invalid: &InvalidFields, error: &EvalError<'_>) -> bool {
        let pointer = |node| self.label(node).map(|label| label.pointer);
        match &error.cause {
            Cause::Budget | Cause::NoHistory => false,
            Cause::Missing { parent, key } => {
                pointer(parent).is_some_and(|parent| invalid.covers(&parent.join(key)))
            }
            Cause::Operands(nodes) => {
                nodes.iter().filter_map(|node| pointer(node)).any(|at| invalid.touches(&at))
            }
        }
    }

    /// Reports that a rule could not be evaluated, unless `core/schema` already explains why.
    /// A lack of history gets a note instead.
    pub fn eval_error(
        self,
        rule: RuleId,
        invalid: &InvalidFields,
        error: &EvalError<'_>,
    ) -> Option<Finding> {
        let id = &self.document.policy.rule(rule).id;
        let nodes = match &error.cause {
            Cause::NoHistory => {
                self.document.host.context.note_lacking_history(id, &error.message);
                return None;
            }
            Cause::Budget => &[][..],
            Cause::Missing { parent, .. } => std::slice::from_ref(parent),
            Cause::Operands(nodes) => nodes,
        };
        let (core, message) = describe_eval_error(id, error);
        // With no value to go by, any invalid field may be the cause.
        let may_be_any = core == CoreRule::RuleError && nodes.is_empty() && !invalid.is_empty();
        if may_be_any || self.is_explained_by(invalid, error) {
            return None;
        }
        let label = nodes.iter().find_map(|node| self.label(node));
        let finding = self.finding(&label.unwrap_or(self.node().span.into()), &**id);
        // Report a built-in rule's failure at that rule's level, so that it fails no gate that the
        // rule itself could not.
        let is_built_in =
            self.document.policy.rule(rule).policy_rule().is_some_and(|it| it.is_builtin);
        let most = match self.document.levels.of(rule) {
            Some(level) if is_built_in => level,
            _ => Severity::Error,
        };
        let finding = finding.message(message).help(Some(core.info().help));
        self.document.report(core.id(), self.document.levels.or_default(core, most)?, finding)
    }

    pub fn first_field<'e>(self, nodes: &[&'e Node]) -> Option<&'e Node> {
        let is_field =
            |node: &&Node| !std::ptr::eq(*node, self.node()) && self.label(node).is_some();
        nodes.iter().copied().find(is_field)
    }
}

/// The rule of `core` that reports an evaluation error of the rule `id`, and its message.
pub fn describe_eval_error(id: &str, error: &EvalError<'_>) -> (CoreRule, String) {
    let core =
        if matches!(error.cause, Cause::Budget) { CoreRule::Limit } else { CoreRule::RuleError };
    (core, format!("`{id}` could not be evaluated: {}", error.message))
}
