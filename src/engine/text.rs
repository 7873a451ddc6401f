//! Runs text rules. A set of detectors scans a document once, however many rules and records ask.

use super::Finding;
use super::breach::{Turns, Wording, causes};
use super::record::{APPLIES, Active, Case};
use super::sheet::{Draft, Sheet, Spot};
use crate::detect::{Found, REDACTED, SECRETS, SetId};
use crate::expr::{Cause, Env, EvalError, Program};
use crate::finding::FixKind;
use crate::policy::{Form, RuleId, Test};
use crate::source::Span;
use crate::value::{Node, Pointer};

pub struct Texts<'s, 'a> {
    sheet: &'s Sheet<'a>,
    wants: Box<dyn Fn(SetId) -> bool + 's>,
    /// The rules that have judged what lies outside every record: comments, a body, broken lines.
    swept: Vec<RuleId>,
}

impl<'a> Sheet<'a> {
    /// For the rules whose set it `wants`.
    pub fn texts<'s>(&'s self, wants: impl Fn(SetId) -> bool + 's) -> Texts<'s, 'a> {
        Texts { sheet: self, wants: Box::new(wants), swept: Vec::new() }
    }
}

impl<'s, 'a> Texts<'s, 'a> {
    pub fn judge(&mut self, case: &Case<'_, 'a>, findings: &mut Vec<Finding>) {
        for active in case.rules(Form::Text) {
            let Test::Text { set, fields } = &active.check.test else { continue };
            if !(self.wants)(*set) {
                continue;
            }
            let env = case.env(active.check);
            let mut fail = |error| findings.extend(case.failure(active.rule, &error));
            let hits = match Turns::of(active.check, None, &env).map_err(&mut fail) {
                Ok(Turns::Record) if fields.is_empty() => {
                    self.in_record(case.record, active.rule, *set)
                }
                Ok(Turns::Record) => self.in_fields(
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
                    self.sheet.report(active.rule, active.severity, Draft { related, ..draft })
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
        for Active { rule, severity, check } in bindings.filter_map(|binding| sheet.active(binding))
        {
            let Test::Text { set, fields } = &check.test else { continue };
            if check.when.is_none()
                && fields.is_empty()
                && (self.wants)(*set)
                && !sheet.hits(*set).is_empty()
            {
                let host = sheet.hiding_host();
                let wording = Wording::new(
                    check,
                    None,
                    Env { params: Some(&check.params), ..Env::new(&host) },
                );
                let drafts = sheet.hits(*set).iter().map(|hit| self.draft(*set, hit, &wording));
                findings.extend(drafts.filter_map(|draft| sheet.report(rule, severity, draft)));
            }
        }
    }

    fn in_record(&mut self, record: usize, rule: RuleId, set: SetId) -> Vec<&'s Found<'a>> {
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

    fn in_fields(&self, mut nodes: Vec<&Node>, set: SetId) -> Vec<&'s Found<'a>> {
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

    fn draft(&self, set: SetId, hit: &Found<'a>, wording: &Wording<'_>) -> Draft {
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
        Draft {
            record,
            spot: Spot {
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

impl Case<'_, '_> {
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
fn within<'h, 'a>(hits: &'h [Found<'a>], span: Span) -> &'h [Found<'a>] {
    let rest = &hits[hits.partition_point(|hit| hit.span.start() < span.start())..];
    &rest[..rest.partition_point(|hit| hit.span.start() < span.end())]
}
