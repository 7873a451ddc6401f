//! Tries a rule's `fix` on a copy of the record, so that only a fix that works is offered.

use std::collections::{HashMap, HashSet};

use super::breach::{Violation, breaches};
use super::record::RecordContext;
use crate::expr::Env;
use crate::policy::{CompiledRule, Condition};
use crate::source::{Edit, Span};
use crate::value::{Member, Node, Value};

/// A new value for the underlined field of one breach.
pub struct FixCandidate {
    /// The element of `each`, which tells this breach from the rule's others.
    element: Option<Span>,
    target: Span,
    /// Another field that the author may have meant, since the value was made from it instead.
    rival: Option<Span>,
    value: Node,
    pub edits: Vec<Edit>,
}

impl<'a> RecordContext<'_, 'a> {
    pub fn remedy(&self, breach: &Violation<'_>, condition: &Condition) -> Option<FixCandidate> {
        // What is missing has no place, and the field that called for it is never rewritten in its stead.
        let (target, (value, sources)) = (self.culprit(breach)?, breach.remedy.as_ref()?);
        let is_source = |node: &Node| sources.iter().any(|source| std::ptr::eq(*source, node));
        let rival = breach
            .suspects
            .iter()
            .find(|node| is_source(node))
            .filter(|_| condition.at.is_none() && !is_source(target));
        let edits = target.rewrite(value, self.sheet.document.text());
        let writes_a_secret =
            edits.iter().any(|edit| self.sheet.redactor().text(&edit.text).as_str() != edit.text);
        let element = breach.element.map(|element| element.span);
        (!writes_a_secret).then(|| FixCandidate {
            element,
            target: target.span,
            rival: rival.map(|node| node.span),
            value: value.clone(),
            edits,
        })
    }

    /// Drops each remedy that leaves its breach or breaks the schema, and each whose value would
    /// satisfy the rule in the rival's place too: then nothing says which field was meant.
    pub fn keep_sound(
        &self,
        check: &CompiledRule,
        condition: &Condition,
        remedies: &mut [Option<FixCandidate>],
    ) {
        let try_at = |place: fn(&FixCandidate) -> Option<Span>| {
            let values: HashMap<_, _> = remedies
                .iter()
                .flatten()
                .filter_map(|remedy| Some((place(remedy)?, &remedy.value)))
                .collect();
            (!values.is_empty()).then(|| self.unmended(check, condition, &values))?
        };
        let (at_targets, at_rivals) =
            (try_at(|remedy| Some(remedy.target)), try_at(|remedy| remedy.rival));
        let mends = |left: &Option<HashSet<_>>, remedy: &FixCandidate| {
            left.as_ref().is_some_and(|left| !left.contains(&remedy.element))
        };
        for remedy in remedies {
            remedy.take_if(|remedy| {
                !mends(&at_targets, remedy) || remedy.rival.is_some() && mends(&at_rivals, remedy)
            });
        }
    }

    /// The breaches that remain with these values in place. `None` if they make things worse.
    fn unmended(
        &self,
        check: &CompiledRule,
        condition: &Condition,
        values: &HashMap<Span, &Node>,
    ) -> Option<HashSet<Option<Span>>> {
        let (real, record) =
            (self.sheet.env(self.record, &check.params), &self.sheet.records[self.record]);
        let (copy, body) =
            (with_values(record.node, values), real.body.map(|body| with_values(body, values)));
        let faults = |node| {
            record
                .kinds
                .iter()
                .map(|&kind| self.sheet.engine.policy.kind(kind).faults(node).len())
                .sum::<usize>()
        };
        let mut left = (faults(&copy) <= faults(record.node)).then(HashSet::new);
        breaches(
            check,
            condition,
            &Env { record: Some(&copy), body: body.as_ref(), ..real },
            |outcome| match (outcome, &mut left) {
                (Ok(breach), Some(left)) => {
                    _ = left.insert(breach.element.map(|element| element.span))
                }
                _ => left = None,
            },
        );
        left
    }
}

/// A copy in which the innermost node at each of these spans has a new value, and keeps its span.
fn with_values(node: &Node, values: &HashMap<Span, &Node>) -> Node {
    let member = |member: &Member| {
        Member::written(
            member.key.clone(),
            member.key_span,
            member.key_quoting,
            with_values(&member.value, values),
        )
    };
    let value = match (values.get(&node.span), &node.value) {
        (Some(new), _) if node.children().all(|child| child.span != node.span) => new.value.clone(),
        (_, Value::List(items)) => {
            Value::List(items.iter().map(|item| with_values(item, values)).collect())
        }
        (_, Value::Map(map)) => Value::Map(map.members().iter().map(member).collect()),
        (_, scalar) => scalar.clone(),
    };
    Node { value, ..*node }
}
