//! Runs text rules, which forbid what a set of detectors finds.

use super::evaluate_rule::{Iterations, when_nodes};
use super::invalid_fields::InvalidFields;
use super::message::MessageRenderer;
use crate::detect::{Detection, REDACTED, SECRETS, SetId};
use crate::diagnostic::{Finding, FixKind, FixSafety};
use crate::expr::{Cause, Env, EvalError, Program};
use crate::formats::{Document, Format};
use crate::linter::scan::document_context::{ActiveRule, DocumentContext, RawLabel};
use crate::linter::scan::record_context::RecordContext;
use crate::policy::{Form, RuleBody, RuleId};
use crate::source::Span;
use crate::value::{Node, Pointer};

/// The text rules of one document.
pub struct TextRules<'d, 'a> {
    document: &'d DocumentContext<'a>,
    /// If set, only the rules that forbid this set run.
    only: Option<SetId>,
    /// The rules that have checked the text outside every record: comments, a body, broken lines.
    checked_loose_text: Vec<RuleId>,
}

impl<'d, 'a> TextRules<'d, 'a> {
    pub fn new(document: &'d DocumentContext<'a>, only: Option<SetId>) -> Self {
        Self { document, only, checked_loose_text: Vec::new() }
    }

    pub fn check_record(
        &mut self,
        record: RecordContext<'d, 'a>,
        invalid: &InvalidFields,
        findings: &mut Vec<Finding>,
    ) {
        for active @ ActiveRule { id, rule, .. } in record.rules(Form::Text) {
            let Some((set, fields)) = self.forbidden(active) else { continue };
            let env = record.env(rule);
            let mut fail = |error| findings.extend(record.eval_error(id, invalid, &error));
            if !matches!(Iterations::of(rule, &env).map_err(&mut fail), Ok(Iterations::Once)) {
                continue;
            }
            let detections = if fields.is_empty() {
                self.in_record(record, id, set)
            } else {
                let nodes = fields.iter().map(|field| field_nodes(record, field, &env));
                let nodes = nodes.flat_map(|nodes| nodes.map_err(&mut fail)).flatten();
                self.in_nodes(nodes.collect(), set)
            };
            self.report(active, set, &env, Some(record), &detections, findings);
        }
    }

    /// Checks a file in which no record was found, by the rules that need none.
    pub fn check_without_records(self, findings: &mut Vec<Finding>) {
        let document = self.document;
        if !document.records.is_empty() {
            return;
        }
        let bindings = document.policy.bindings(&document.file_kinds, Form::Text);
        for active in bindings.filter_map(|binding| document.active(binding)) {
            let (when, params) = (&active.rule.when, &active.rule.params);
            let env = Env { params: Some(params), ..Env::new(&document.host) };
            if let (Some((set, [])), false) = (self.forbidden(active), active.rule.reads_record())
                && when.as_ref().is_none_or(|when| when.holds(&env).unwrap_or(true))
            {
                let detections: Vec<_> = document.scan.detections(set).iter().collect();
                self.report(active, set, &env, None, &detections, findings);
            }
        }
    }

    /// The rule's `forbid` and `in`, if it is to run.
    fn forbidden(&self, active: ActiveRule<'a>) -> Option<(SetId, &'a [Program])> {
        let RuleBody::Text { set, fields } = &active.rule.body else { return None };
        self.only.is_none_or(|only| only == *set).then_some((*set, fields))
    }

    /// The detections in a record. The first record that a rule applies to also gets those outside
    /// all records.
    fn in_record(
        &mut self,
        record: RecordContext<'_, '_>,
        rule: RuleId,
        set: SetId,
    ) -> Vec<&'d Detection<'a>> {
        let (document, all) = (self.document, self.document.scan.detections(set));
        if all.is_empty() {
            return Vec::new();
        }
        let inside = within(all, record.node().span).iter();
        let mut own: Vec<_> =
            inside.filter(|found| document.record_at(found.span) == Some(record.index)).collect();
        if !self.checked_loose_text.contains(&rule) {
            self.checked_loose_text.push(rule);
            own.extend(all.iter().filter(|found| document.record_at(found.span).is_none()));
        }
        own
    }

    fn in_nodes(&self, mut nodes: Vec<&Node>, set: SetId) -> Vec<&'d Detection<'a>> {
        let (all, mut inside) = (self.document.scan.detections(set), Vec::new());
        while let Some(node) = nodes.pop() {
            inside.extend(within(all, node.span));
            // An alias's content is written outside the span of its field, so visit the children
            // too.
            if self.document.document.tree.has_aliases && !all.is_empty() {
                nodes.extend(node.children());
            }
        }
        inside.sort_by_key(|found| found.span);
        inside.dedup_by_key(|found| found.span);
        inside
    }

    fn report(
        &self,
        ActiveRule { id, severity, rule }: ActiveRule<'_>,
        set: SetId,
        env: &Env<'_>,
        record: Option<RecordContext<'_, '_>>,
        detections: &[&Detection<'a>],
        findings: &mut Vec<Finding>,
    ) {
        if detections.is_empty() {
            return;
        }
        let (document, source) = (self.document, &self.document.document.source);
        let has_fix = document.policy.detectors.set(SECRETS) == Some(set);
        let when_nodes = when_nodes(rule, env);
        MessageRenderer::with(rule, env, &document.host, document.env_secrets(), |renderer| {
            for found in detections {
                let index = document.record_at(found.span);
                let pointer =
                    index.map(|index| pointer_to(RecordContext { document, index }, found));
                let label = RawLabel {
                    pointer: pointer.unwrap_or_default(),
                    span: found.span,
                    text: rule.labels.at.as_deref(),
                };
                let related = record
                    .iter()
                    .flat_map(|it| it.related(&when_nodes, &label, rule.labels.when()));
                let mut finding = document.finding(index, &label, &found.text).related(related);
                if document.policy.detectors.is_secret_set(set) || found.is_hidden {
                    let is_unguessable = found.is_unguessable && !found.is_hidden;
                    finding.is_guessable = Some(!is_unguessable);
                    finding.shown_content = Some(match is_unguessable {
                        true => found.text.clone(),
                        false => document.scan.words_before(found),
                    });
                }
                if has_fix && is_prose(document, found.span) {
                    let edits = found.replace(REDACTED, source.text());
                    let safety = FixSafety::certain_if(found.has_certain_fix);
                    finding = finding.fix(FixKind::Redaction, safety, edits, source);
                }
                findings.extend(document.report(
                    id,
                    severity,
                    renderer.render(finding, 0, found.name),
                ));
            }
        });
    }
}

/// Whether the text at `span` is written for a reader. In settings or a script, a secret may be the
/// only copy of a working key.
fn is_prose(document: &DocumentContext<'_>, span: Span) -> bool {
    let Document { tree, source } = document.document;
    let first = document.records.first().into_iter().flat_map(|record| &record.kinds);
    let kinds =
        || document.file_kinds.iter().chain(first.clone()).map(|&kind| document.policy.kind(kind));
    let is_for_program = || kinds().any(|kind| kind.spec.read_by_program);
    match document.input.claim.format {
        Format::Markdown | Format::LenientMarkdown | Format::LooseMarkdown => {
            tree.body.as_ref().is_some_and(|body| body.span(source.text()).contains(span))
                || !is_for_program()
        }
        Format::Text => {
            document.input.file.path.to_ascii_lowercase().ends_with(".txt") && !is_for_program()
        }
        Format::Toml | Format::Jsonc | Format::Code => false,
        Format::Json | Format::JsonLines | Format::Yaml => {
            kinds().next().is_some() && !is_for_program()
        }
        Format::Unknown => {
            document.records.iter().any(|it| it.node.as_map().is_some()) && !is_for_program()
        }
    }
}

fn pointer_to(record: RecordContext<'_, '_>, found: &Detection<'_>) -> Pointer {
    let of_holder = found.holder.and_then(|holder| record.label(holder));
    of_holder.map_or_else(|| Pointer::to_span(record.node(), found.span), |label| label.pointer)
}

/// The nodes that one entry of a rule's `in` names.
fn field_nodes<'e>(
    record: RecordContext<'_, '_>,
    field: &'e Program,
    env: &Env<'e>,
) -> Result<Vec<&'e Node>, EvalError<'e>> {
    let is_declared = |key: &str| {
        record.kinds().iter().any(|&kind| record.document.policy.kind(kind).declares(key))
    };
    match field.value(env) {
        Ok(value) if value.is_null() => Ok(Vec::new()),
        Ok(_) => Ok(field.blame(env)),
        // An absent field is empty. Only a schema can distinguish it from a misspelt one.
        Err(EvalError { cause: Cause::Missing { key, .. }, .. }) if is_declared(&key) => {
            Ok(Vec::new())
        }
        Err(error) => Err(error),
    }
}

/// The `detections` that start in `span`. The slice must be sorted.
fn within<'h, 'a>(detections: &'h [Detection<'a>], span: Span) -> &'h [Detection<'a>] {
    let rest = &detections[detections.partition_point(|found| found.span.start() < span.start())..];
    &rest[..rest.partition_point(|found| found.span.start() < span.end())]
}
