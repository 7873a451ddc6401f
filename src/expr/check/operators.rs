//! Checks comparisons and arithmetic.

use std::ops::Range;

use super::checker::{Checker, OPTIONAL_HELP};
use super::types::{Choices, Type};
use crate::expr::functions::{Arithmetic, Comparison};
use crate::expr::syntax::{Expr, ExprKind};
use crate::expr::type_set::*;
use crate::suggest::{did_you_mean, nearest};
use crate::value::Node;

const ORDERED: TypeSet = BOOL.or(NUMBER).or(STRING).or(BYTES).or(TIME);
const MAX_CHOICES_SHOWN: usize = 12;

/// An operand and its type.
type Operand<'s> = (&'s Expr, &'s Type);

impl Checker<'_> {
    pub(super) fn compare(&mut self, comparison: Comparison, [left, right]: &[Expr; 2]) -> Type {
        match comparison {
            Comparison::Equal | Comparison::Unequal => {
                let (a, b) = (self.infer(left), self.infer(right));
                self.check_equality((left, &a), (right, &b));
            }
            Comparison::In => self.membership(left, right),
            _ => {
                let (a, b) = (self.operand(left, ORDERED), self.operand(right, ORDERED));
                let ordered = |ty: Type| Type::from(ty.set.without(NULL));
                self.check_comparable((left, &ordered(a)), (right, &ordered(b)));
            }
        }
        BOOL.into()
    }

    fn membership(&mut self, left: &Expr, right: &Expr) {
        let wanted = self.infer(left);
        if let ExprKind::List(elements, Some(_)) = &right.kind
            && wanted.set != OPTIONAL
        {
            for element in elements {
                let ty = self.infer(&element.value);
                if !self.check_equality((left, &wanted), (&element.value, &ty)) {
                    break;
                }
            }
            return;
        }
        let container = self.infer(right);
        if container.set.without(NULL) == STRING {
            let message =
                format!("`in` needs a list or a map, but {} is a string", self.quoted(right));
            self.report(&right.span, message, Some(did_you_mean("text.contains(part)")));
        } else if self.require(right, &container, CONTAINER) {
            self.check_equality((left, &wanted), (right, &container.element()));
        }
    }

    /// Checks a test of equality, and tells whether the operands are alike in type.
    fn check_equality(&mut self, left: Operand<'_>, right: Operand<'_>) -> bool {
        if !self.check_comparable(left, right) {
            return false;
        }
        let (a, b) = (left.1, right.1);
        match (a.set, b.set) {
            (OPTIONAL, OPTIONAL) => {
                self.check_equality((left.0, &a.inner()), (right.0, &b.inner()))
            }
            _ => {
                self.check_choices(left, right);
                self.check_choices(right, left);
                true
            }
        }
    }

    /// Whether the operands can have the same type. Reports them if not.
    fn check_comparable(&mut self, left: Operand<'_>, right: Operand<'_>) -> bool {
        let (a, b) = (left.1.set, right.1.set);
        if b == NOTHING || left.1.may_be(b.comparable()) {
            return true;
        }
        let blame_left = a == OPTIONAL || (left.0.literal().is_some() && b != OPTIONAL);
        let help = match a.or(b) {
            _ if a == OPTIONAL || b == OPTIONAL => Some(OPTIONAL_HELP),
            _ if a == NULL || b == NULL => {
                Some("It is never null. To test whether a field is there, use `has(…)`.")
            }
            both if both.intersects(STRING) && both.intersects(TIMESTAMP) => {
                Some("Read the text with `timestamp(…)` first.")
            }
            both if both.intersects(STRING) && both.intersects(DURATION) => {
                Some("Read the text with `duration(…)` first.")
            }
            _ => None,
        };
        let span = if blame_left { &left.0.span } else { &right.0.span };
        self.report(span, format!("cannot compare {a} with {b}"), help.map(str::to_owned));
        false
    }

    /// Reports each of the literals that the field's schema does not list.
    fn check_choices(&mut self, (field, declared): Operand<'_>, (literal, written): Operand<'_>) {
        let (allowed, written) = (&declared.detail().choices, &written.detail().choices);
        if !allowed.declared || written.declared {
            return;
        }
        for value in written.values.iter().filter(|value| !allowed.allows(value)) {
            let message = format!("{} is never {}", self.quoted(field), literal_text(value));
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
        let same_type = match op {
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
        match mixed.fold(a.set.and(b.set).and(same_type), |set, (.., returns)| set.or(*returns)) {
            _ if a.set == NOTHING || b.set == NOTHING => Type::unknown(),
            NOTHING => {
                let help = match (a.set, b.set) {
                    (OPTIONAL, _) | (_, OPTIONAL) => OPTIONAL_HELP,
                    _ => {
                        "CEL converts nothing by itself: use `double(…)`, `string(…)` or `timestamp(…)`."
                    }
                };
                self.report(span, op.type_error(a.set, b.set), Some(help.to_owned()))
            }
            LIST => Type::list(a.element().or(b.element())),
            set => set.into(),
        }
    }
}

fn literal_text(value: &Node) -> String {
    value.as_str().map_or_else(|| value.canonical(), |text| format!("'{text}'"))
}

fn choices_help(value: &Node, allowed: &Choices) -> String {
    let texts = allowed.values.iter().filter_map(Node::as_str);
    if let Some(meant) = value.as_str().and_then(|text| nearest(text, texts)) {
        return format!("Did you mean '{meant}'?");
    }
    let shown: Vec<String> =
        allowed.values.iter().take(MAX_CHOICES_SHOWN).map(literal_text).collect();
    let end = if allowed.values.len() > MAX_CHOICES_SHOWN { ", …" } else { "." };
    format!("It is one of {}{end}", shown.join(", "))
}
