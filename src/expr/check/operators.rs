//! Checks comparisons and arithmetic.

use std::ops::Range;

use super::types::{Choices, Type};
use super::{Checker, OPTIONAL_HELP};
use crate::expr::did_you_mean;
use crate::expr::functions::{Arithmetic, Comparison};
use crate::expr::syntax::{Expr, Kind};
use crate::expr::type_set::*;
use crate::suggest::nearest;
use crate::value::Node;

const ORDERED: TypeSet = BOOL.or(NUMBER).or(STRING).or(BYTES).or(TIME);
const CHOICES_SHOWN: usize = 12;

/// An operand and its type.
type Side<'s> = (&'s Expr, &'s Type);

impl Checker<'_> {
    pub(super) fn compare(&mut self, comparison: Comparison, [left, right]: &[Expr; 2]) -> Type {
        match comparison {
            Comparison::Equal | Comparison::Unequal => {
                let (a, b) = (self.infer(left), self.infer(right));
                self.equate((left, &a), (right, &b));
            }
            Comparison::In => self.membership(left, right),
            _ => {
                let (a, b) = (self.operand(left, ORDERED), self.operand(right, ORDERED));
                let ordered = |of: Type| Type::from(of.sorts.without(NULL));
                self.alike((left, &ordered(a)), (right, &ordered(b)));
            }
        }
        BOOL.into()
    }

    fn membership(&mut self, left: &Expr, right: &Expr) {
        let wanted = self.infer(left);
        if let Kind::List(elements, Some(_)) = &right.kind
            && wanted.sorts != OPTIONAL
        {
            for element in elements {
                let of = self.infer(&element.value);
                if !self.equate((left, &wanted), (&element.value, &of)) {
                    break;
                }
            }
            return;
        }
        let container = self.infer(right);
        if container.sorts.without(NULL) == STRING {
            let message =
                format!("`in` needs a list or a map, but {} is a string", self.quoted(right));
            self.report(&right.span, message, Some(did_you_mean("text.contains(part)")));
        } else if self.require(right, &container, CONTAINER) {
            self.equate((left, &wanted), (right, &container.element()));
        }
    }

    /// Checks a test of equality, and tells whether the operands are alike in type.
    fn equate(&mut self, left: Side<'_>, right: Side<'_>) -> bool {
        if !self.alike(left, right) {
            return false;
        }
        let (a, b) = (left.1, right.1);
        match (a.sorts, b.sorts) {
            (OPTIONAL, OPTIONAL) => self.equate((left.0, &a.inner()), (right.0, &b.inner())),
            _ => {
                self.among_choices(left, right);
                self.among_choices(right, left);
                true
            }
        }
    }

    /// Reports operands that can never be of one type, and tells whether they can.
    fn alike(&mut self, left: Side<'_>, right: Side<'_>) -> bool {
        let (a, b) = (left.1.sorts, right.1.sorts);
        if b == NOTHING || left.1.may_be(b.comparable()) {
            return true;
        }
        let left_at_fault = a == OPTIONAL || (left.0.literal().is_some() && b != OPTIONAL);
        let help = match a.or(b) {
            _ if a == OPTIONAL || b == OPTIONAL => Some(OPTIONAL_HELP),
            _ if a == NULL || b == NULL => {
                Some("It is never null. To test whether a field is there, use `has(…)`.")
            }
            both if both.meets(STRING) && both.meets(TIMESTAMP) => {
                Some("Read the text with `timestamp(…)` first.")
            }
            both if both.meets(STRING) && both.meets(DURATION) => {
                Some("Read the text with `duration(…)` first.")
            }
            _ => None,
        };
        let span = if left_at_fault { &left.0.span } else { &right.0.span };
        self.report(span, format!("cannot compare {a} with {b}"), help.map(str::to_owned));
        false
    }

    /// Reports each of the literals that the field's schema does not list.
    fn among_choices(&mut self, (field, declared): Side<'_>, (literal, written): Side<'_>) {
        let (allowed, written) = (&declared.detail().choices, &written.detail().choices);
        if !allowed.declared || written.declared {
            return;
        }
        for value in written.values.iter().filter(|value| !allowed.admit(value)) {
            let message = format!("{} is never {}", self.quoted(field), spelt(value));
            self.report(&literal.span, message, Some(choices_help(value, allowed)));
        }
    }

    pub(super) fn compute(
        &mut self,
        op: Arithmetic,
        pair: &[Expr; 2],
        span: &Range<usize>,
    ) -> Type {
        let (a, b) = (self.infer(&pair[0]), self.infer(&pair[1]));
        let alike = match op {
            Arithmetic::Add => NUMBER.or(STRING).or(BYTES).or(LIST).or(DURATION),
            Arithmetic::Subtract => NUMBER.or(DURATION),
            Arithmetic::Multiply | Arithmetic::Divide => NUMBER,
            Arithmetic::Remainder => INT.or(UINT),
        };
        let mixed: &[_] = match op {
            Arithmetic::Add => {
                &[(TIMESTAMP, DURATION, TIMESTAMP), (DURATION, TIMESTAMP, TIMESTAMP)]
            }
            Arithmetic::Subtract => {
                &[(TIMESTAMP, DURATION, TIMESTAMP), (TIMESTAMP, TIMESTAMP, DURATION)]
            }
            _ => &[],
        };
        let mixed = mixed.iter().filter(|(left, right, _)| a.may_be(*left) && b.may_be(*right));
        match mixed.fold(a.sorts.and(b.sorts).and(alike), |sorts, (.., gives)| sorts.or(*gives)) {
            _ if a.sorts == NOTHING || b.sorts == NOTHING => Type::unknown(),
            NOTHING => {
                let help = match (a.sorts, b.sorts) {
                    (OPTIONAL, _) | (_, OPTIONAL) => OPTIONAL_HELP,
                    _ => {
                        "CEL converts nothing by itself: use `double(…)`, `string(…)` or `timestamp(…)`."
                    }
                };
                self.report(span, op.refusal(a.sorts, b.sorts), Some(help.to_owned()))
            }
            LIST => Type::list(a.element().or(b.element())),
            sorts => sorts.into(),
        }
    }
}

fn spelt(value: &Node) -> String {
    value.as_str().map_or_else(|| value.canonical(), |text| format!("'{text}'"))
}

fn choices_help(value: &Node, allowed: &Choices) -> String {
    let texts = allowed.values.iter().filter_map(Node::as_str);
    if let Some(meant) = value.as_str().and_then(|text| nearest(text, texts)) {
        return format!("Did you mean '{meant}'?");
    }
    let shown: Vec<String> = allowed.values.iter().take(CHOICES_SHOWN).map(spelt).collect();
    let end = if allowed.values.len() > CHOICES_SHOWN { ", …" } else { "." };
    format!("It is one of {}{end}", shown.join(", "))
}
