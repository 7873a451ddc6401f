//! Runs text rules. A set of detectors scans a document once, however many rules and records ask.

use super::Finding;
use super::breach::{Iterations, MessageRenderer, causes};
use super::record::{APPLIES, ActiveRule, RecordContext};
use super::sheet::{DocumentContext, FindingBuilder, RawLabel};
use crate::detect::{Detection, REDACTED, SECRETS, SetId};
use crate::diagnostic::FixKind;
use crate::expr::{Cause, Env, EvalError, Program};
use crate::policy::{Form, RuleBody, RuleId};
use crate::source::Span;
use crate::value::{Node, Pointer};

pub struct TextRules<'s, 'a> {
    sheet: &'s DocumentContext<'a>,
    wants: Box<dyn Fn(SetId) -> bool + 's>,
    /// The rules that have judged what lies outside every record: comments, a body, broken lines.
    swept: Vec<RuleId>,
}

impl<'a> DocumentContext<'a> {
    /// For the rules whose set it `wants`.
    pub fn texts<'s>(&'s self, wants: impl Fn(SetId) -> bool + 's) -> TextRules<'s, 'a> {
        TextRules { sheet: self, wants: Box::new(wants), swept: Vec::new() }
    }
}

impl<'s, 'a> TextRules<'s, 'a> {
    pub fn judge(&mut self, case: &RecordContext<'_, 'a>, findings: &mut Vec<Finding>) {
        for active in case.rules(Form::Text) {
            let RuleBody::Text { set, fields } = &active.check.test else { continue };
            if !(self.wants)(*set) {
                continue;
            }
            let env = case.env(active.check);
            let mut fail = |error| findings.extend(case.failure(active.rule, &error));
            let hits = match Iterations::of(active.check, None, &env).map_err(&mut fail) {
                Ok(Iterations::Record) if fields.is_empty() => {
                    self.in_record(case.record, active.rule, *set)
                }
                Ok(Iterations::Record) => self.in_fields(
                    fields
                        .iter()
                        .flat_map(|field| case.nodes_of(field, &env).map_err(&mut fail))
                        .flatten()
                        .collect(),
                    *set,
                ),
                _ => continue,
            };
            if hits.is_empty() {
                continue;
            }
            case.with_wording(active.check, None, |wording| {
                let causes = causes(active.check, &env);
                findings.extend(hits.into_iter().filter_map(|hit| {
                    let draft = self.draft(*set, hit, wording);
                    let related = case.related(&causes, &draft.spot, APPLIES);
                    self.sheet.report(
                        active.rule,
                        active.severity,
                        FindingBuilder { related, ..draft },
                    )
                }));
            });
        }
    }

    /// Judges a file in which no record was found, by the rules that need none.
    pub fn finish(self, findings: &mut Vec<Finding>) {
        let sheet = self.sheet;
        let bindings = sheet
            .engine
            .policy
            .bindings(&sheet.kinds, Form::Text)
            .filter(|_| sheet.records.is_empty());
        for ActiveRule { rule, severity, check } in
            bindings.filter_map(|binding| sheet.active(binding))
        {
            let RuleBody::Text { set, fields } = &check.test else { continue };
            if check.when.is_none()
                && fields.is_empty()
                && (self.wants)(*set)
                && !sheet.hits(*set).is_empty()
            {
                let host = sheet.hiding_host();
                let wording = MessageRenderer::new(
                    check,
                    None,
                    Env { params: Some(&check.params), ..Env::new(&host) },
                );
                let drafts = sheet.hits(*set).iter().map(|hit| self.draft(*set, hit, &wording));
                findings.extend(drafts.filter_map(|draft| sheet.report(rule, severity, draft)));
            }
        }
    }

    fn in_record(&mut self, record: usize, rule: RuleId, set: SetId) -> Vec<&'s Detection<'a>> {
        let sheet = self.sheet;
        let all = sheet.hits(set);
        if all.is_empty() {
            return Vec::new();
        }
        let own = within(all, sheet.records[record].node.span).iter();
        let mut hits: Vec<_> =
            own.filter(|hit| sheet.record_at(hit.span) == Some(record)).collect();
        if !self.swept.contains(&rule) {
            self.swept.push(rule);
            hits.extend(all.iter().filter(|hit| sheet.record_at(hit.span).is_none()));
        }
        hits
    }

    fn in_fields(&self, mut nodes: Vec<&Node>, set: SetId) -> Vec<&'s Detection<'a>> {
        let (all, mut hits) = (self.sheet.hits(set), Vec::new());
        while let Some(node) = nodes.pop().filter(|_| !all.is_empty()) {
            hits.extend(within(all, node.span));
            // What an alias repeats is written outside the field that holds it.
            nodes.extend(node.children().filter(|_| self.sheet.document.tree.has_aliases));
        }
        hits.sort_by_key(|hit| hit.span);
        hits.dedup_by_key(|hit| hit.span);
        hits
    }

    fn draft(
        &self,
        set: SetId,
        hit: &Detection<'a>,
        wording: &MessageRenderer<'_>,
    ) -> FindingBuilder {
        let sheet = self.sheet;
        let record = sheet.record_at(hit.span);
        let pointer = |record: usize| {
            let of_holder = hit.holder.and_then(|holder: &Node| sheet.spot(record, holder));
            of_holder.map_or_else(
                || Pointer::to_span(sheet.records[record].node, hit.span),
                |spot| spot.pointer,
            )
        };
        let is_secret = sheet.engine.policy.detectors.set(SECRETS) == Some(set);
        let (message, help) = wording.of(0, hit.name);
        FindingBuilder {
            record,
            spot: RawLabel {
                pointer: record.map(pointer).unwrap_or_default(),
                span: hit.span,
                label: None,
            },
            message,
            help,
            related: Vec::new(),
            content: hit.text.clone(),
            fix: is_secret
                .then(|| (FixKind::Redaction, hit.replace(REDACTED, sheet.document.text()))),
        }
    }
}

impl RecordContext<'_, '_> {
    /// What one entry of a rule's `in` names.
    fn nodes_of<'e>(
        &self,
        field: &'e Program,
        env: &Env<'e>,
    ) -> Result<Vec<&'e Node>, EvalError<'e>> {
        let mut kinds = self.sheet.records[self.record]
            .kinds
            .iter()
            .map(|&kind| self.sheet.engine.policy.kind(kind));
        match field.value(env) {
            Ok(value) if value.is_null() => Ok(Vec::new()),
            Ok(_) => Ok(field.blame(env)),
            // An absent field holds nothing. Only a schema can tell that from a misspelt one.
            Err(EvalError { cause: Cause::Missing { key, .. }, .. })
                if kinds.any(|kind| kind.declares(&key)) =>
            {
                Ok(Vec::new())
            }
            Err(error) => Err(error),
        }
    }
}

/// `hits` are in order.
fn within<'h, 'a>(hits: &'h [Detection<'a>], span: Span) -> &'h [Detection<'a>] {
    let rest = &hits[hits.partition_point(|hit| hit.span.start() < span.start())..];
    &rest[..rest.partition_point(|hit| hit.span.start() < span.end())]
}
