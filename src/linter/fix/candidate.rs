//! Tries a rule's `fix` on a copy of the record, so that only a fix that works is offered.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{FixKind, FixSafety};
use crate::expr::Env;
use crate::linter::rules::evaluate_rule::{ProposedFix, Violation, for_each_violation};
use crate::linter::scan::record_context::RecordContext;
use crate::policy::{CompiledRule, Condition};
use crate::source::{Edit, Span};
use crate::value::{Node, Value};

/// A new value for the underlined field of one violation.
pub struct FixCandidate {
    /// The element of `each`, which tells this violation from the rule's others.
    element: Option<Span>,
    target: Span,
    /// Another field that the author may have meant, since the value was made from it instead.
    other_target: Option<Span>,
    pub value: Node,
    pub kind: FixKind,
    pub safety: FixSafety,
    pub edits: Vec<Edit>,
}

impl FixCandidate {
    /// Builds a candidate. `None` if the rule has no fix, the field is missing, or the fix would
    /// write a secret.
    pub fn new(
        record: RecordContext<'_, '_>,
        condition: &Condition,
        violation: &Violation<'_>,
    ) -> Option<Self> {
        let ProposedFix { value, inputs, is_certain } = violation.fix.as_ref()?;
        let target = record.primary_node(violation)?;
        let is_input = |node: &Node| inputs.iter().any(|input| std::ptr::eq(*input, node));
        let is_clear = condition.at.is_some() || is_input(target);
        let other = if is_clear { None } else { violation.blamed.iter().find(|it| is_input(it)) };
        // A byte order mark is no part of the text, so no edit can reach it.
        let rest = target.as_str().and_then(|text| text.strip_prefix('\u{feff}'));
        let (kind, edits) = match rest {
            Some(rest) if target.span.start() == 0 && value.value == Value::String(rest.into()) => {
                (FixKind::ByteOrderMark, vec![Edit { place: Span::empty(0), text: String::new() }])
            }
            _ => (FixKind::Rule, target.rewrite(value, record.document.document.text())),
        };
        let redactor = record.document.scan.redactor();
        let writes_secret =
            edits.iter().any(|edit| redactor.text(&edit.text).as_str() != edit.text);
        (!writes_secret).then(|| Self {
            element: violation.element.map(|element| element.span),
            target: target.span,
            other_target: other.map(|node| node.span),
            value: value.clone(),
            kind,
            safety: FixSafety::certain_if(*is_certain),
            edits,
        })
    }

    /// Drops each fix that leaves its violation or breaks the schema. It also drops one that would
    /// work in the other target too, since nothing then says which field was meant.
    pub fn keep_working(
        record: RecordContext<'_, '_>,
        rule: &CompiledRule,
        condition: &Condition,
        fixes: &mut [Option<Self>],
    ) {
        let try_at = |target: fn(&Self) -> Option<Span>| {
            let values = fixes.iter().flatten().filter_map(|fix| Some((target(fix)?, &fix.value)));
            let values: HashMap<_, _> = values.collect();
            (!values.is_empty()).then(|| remaining_violations(record, rule, condition, &values))?
        };
        let (at_target, at_other) =
            (try_at(|fix| Some(fix.target)), try_at(|fix| fix.other_target));
        let works = |remaining: &Option<HashSet<_>>, fix: &Self| {
            remaining.as_ref().is_some_and(|remaining| !remaining.contains(&fix.element))
        };
        for fix in fixes {
            fix.take_if(|fix| {
                !works(&at_target, fix) || fix.other_target.is_some() && works(&at_other, fix)
            });
        }
    }
}

/// The elements that still violate the rule with these values in place. `None` if the values break
/// the schema or the evaluation.
fn remaining_violations(
    record: RecordContext<'_, '_>,
    rule: &CompiledRule,
    condition: &Condition,
    values: &HashMap<Span, &Node>,
) -> Option<HashSet<Option<Span>>> {
    let real = record.env(rule);
    let copy = record.node().with_values(values);
    let host = record.document.host.with_values(values);
    let schema_errors = |node| -> usize {
        record
            .kinds()
            .iter()
            .map(|&kind| record.document.policy.kind(kind).schema_errors(node).len())
            .sum()
    };
    let mut remaining = (schema_errors(&copy) <= schema_errors(record.node())).then(HashSet::new);
    let env = Env { record: Some(&copy), host: &host, ..real };
    for_each_violation(
        rule,
        condition,
        &env,
        |_| true,
        |result| match (result, &mut remaining) {
            (Ok(violation), Some(remaining)) => {
                _ = remaining.insert(violation.element.map(|it| it.span))
            }
            _ => remaining = None,
        },
    );
    remaining
}
