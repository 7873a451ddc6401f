//! Finds the input nodes that decided a result.
//!
//! This is a separate walk, which evaluates the parts again to learn which of them mattered. That
//! is slower than tracing, but costs nothing while rules pass.

use std::collections::HashSet;

use super::convert::to_node;
use super::env::Env;
use super::error::{Cause, EvalResult};
use super::evaluator::Evaluator;
use super::loops::entry;
use super::val::{Data, Val};
use crate::expr::functions::{Comparison, Function, HostFn, ListFn, OptionalFn};
use crate::expr::syntax::{Binder, Call, Expr, ExprKind, Fold, Loop};
use crate::expr::variable::Variable;
use crate::value::{Member, Node, Value};

pub fn blame<'a>(expr: &'a Expr, env: &Env<'a>) -> Vec<&'a Node> {
    let mut walk = Blame { evaluator: Evaluator::new(env), bound: Vec::new(), nodes: Vec::new() };
    // Only a spent budget stops the walk, and what it found until then still holds.
    walk.visit(expr).ok();
    if walk.nodes.len() > 1 {
        let mut seen = HashSet::new();
        walk.nodes.retain(|node| seen.insert(std::ptr::from_ref(*node)));
    }
    walk.nodes
}

struct Blame<'e, 'a> {
    evaluator: Evaluator<'e, 'a>,
    /// For each local from a binding macro: its slot, and the nodes that decided its value.
    bound: Vec<(usize, Vec<&'a Node>)>,
    nodes: Vec<&'a Node>,
}

type VisitResult<'a> = EvalResult<'a, ()>;

/// Turns any error but a spent budget into `None`: a part that fails did not decide the result.
fn ignore_error<'a, T>(result: EvalResult<'a, T>) -> EvalResult<'a, Option<T>> {
    match result {
        Err(error) if matches!(error.cause, Cause::Budget) => Err(error),
        other => Ok(other.ok()),
    }
}

impl<'a> Blame<'_, 'a> {
    fn visit(&mut self, expr: &'a Expr) -> VisitResult<'a> {
        self.evaluator.budget.spend(1)?;
        match &expr.kind {
            ExprKind::Literal(_) | ExprKind::UInt(_) | ExprKind::Bytes(_) | ExprKind::Type(_) => {
                Ok(())
            }
            ExprKind::Unresolved(_) => Ok(()),
            ExprKind::Variable(_) => self.read(expr, None),
            ExprKind::Local(back) => self.local(*back),
            ExprKind::Let(_, ast) => self.visit(&ast.root),
            ExprKind::List(elements, _) => self.each(elements.iter().map(|element| &element.value)),
            ExprKind::Map(entries) => {
                self.each(entries.iter().flat_map(|(key, it)| [key, &it.value]))
            }
            ExprKind::Select(select) => self.read(expr, Some(&select.operand)),
            ExprKind::Has(select) => {
                let field = ignore_error(self.evaluator.find_field(select))?.flatten();
                self.add(field.and_then(|field| field.origin))
            }
            ExprKind::Index(index) => {
                self.read(expr, Some(&index.operand))?;
                self.visit(&index.key)
            }
            ExprKind::Not(operand) | ExprKind::Negate(operand) => self.visit(operand),
            ExprKind::Logic { short_circuit, operands } => self.logic(*short_circuit, operands),
            ExprKind::Compare(Comparison::In, pair) => self.membership(pair),
            ExprKind::Compare(_, pair) | ExprKind::Compute(_, pair) => self.each(&**pair),
            ExprKind::Ternary(parts) => match ignore_error(self.evaluator.test(&parts[0]))? {
                Some(true) => self.each([&parts[1], &parts[0]]),
                Some(false) => self.each([&parts[2], &parts[0]]),
                None => self.visit(&parts[0]),
            },
            ExprKind::Call(call) => self.call(expr, call),
            ExprKind::Loop(loop_expr) => self.loop_expr(loop_expr),
            ExprKind::Bind(binder, pair) => self.bind(*binder, pair),
        }
    }

    fn each(&mut self, all: impl IntoIterator<Item = &'a Expr>) -> VisitResult<'a> {
        all.into_iter().try_for_each(|expr| self.visit(expr))
    }

    fn add(&mut self, node: Option<&'a Node>) -> VisitResult<'a> {
        self.nodes.extend(node);
        self.evaluator.budget.spend(2)
    }

    fn value(&mut self, expr: &'a Expr) -> EvalResult<'a, Option<Val<'a>>> {
        Ok(ignore_error(self.evaluator.eval(expr))?.and_then(Val::present))
    }

    /// Blames the node that `expr` reads or, if there is none, the nodes behind its container.
    fn read(&mut self, expr: &'a Expr, container: Option<&'a Expr>) -> VisitResult<'a> {
        match self.value(expr)? {
            Some(Val { origin: None, .. }) => self.each(container),
            value => self.add(value.and_then(|value| value.origin)),
        }
    }

    fn local(&mut self, back: usize) -> VisitResult<'a> {
        let slot = self.evaluator.locals.len() - 1 - back;
        match self.bound.iter().find(|(bound, _)| *bound == slot) {
            Some((_, nodes)) => {
                self.nodes.extend(nodes);
                self.evaluator.budget.spend(2 * nodes.len())
            }
            None => self.add(self.evaluator.local(back).origin),
        }
    }

    fn logic(&mut self, short_circuit: bool, operands: &'a [Expr]) -> VisitResult<'a> {
        for operand in operands {
            if ignore_error(self.evaluator.test(operand))? == Some(short_circuit) {
                return self.visit(operand);
            }
        }
        self.each(operands)
    }

    /// Blames an `in` test. Like `has`, `'name' in self` reads one field, not the whole record.
    fn membership(&mut self, [key, container]: &'a [Expr; 2]) -> VisitResult<'a> {
        self.visit(key)?;
        if let (Some(key), Some(Val { data: Data::Map(map), .. })) =
            (self.value(key)?, self.value(container)?)
        {
            let member = map.get(&key, &mut self.evaluator.budget)?.and_then(|it| it.origin);
            let is_record =
                matches!(container.kind, ExprKind::Variable(Variable::Record | Variable::Old));
            if member.is_some() || is_record {
                return self.add(member);
            }
        }
        self.visit(container)
    }

    fn call(&mut self, expr: &'a Expr, call: &'a Call) -> VisitResult<'a> {
        match (call.signature.function, &call.arguments[..]) {
            (Function::Optional(OptionalFn::Or | OptionalFn::OrValue), [optional, otherwise]) => {
                let present = self.value(optional)?.is_some();
                self.visit(if present { optional } else { otherwise })
            }
            (
                Function::Optional(OptionalFn::First | OptionalFn::Last)
                | Function::List(ListFn::Min | ListFn::Max),
                [list],
            ) => {
                let element = self.value(expr)?.and_then(|element| element.origin);
                if element.is_some() { self.add(element) } else { self.visit(list) }
            }
            (Function::Find, arguments) => match self.value(expr)?.and_then(|found| found.origin) {
                None => self.each(arguments),
                found => self.add(found),
            },
            (Function::FindAll, arguments) => match self.value(expr)?.map(|found| found.data) {
                Some(Data::List(all)) if all.len() > 0 => {
                    all.iter().try_for_each(|it| self.add(it.origin))
                }
                _ => self.each(arguments),
            },
            (Function::Host(HostFn::SameExceptSecrets), [old, new]) => {
                let values = self.value(old)?.zip(self.value(new)?);
                if let Some((old, new)) = values
                    && let Some(field) = self.difference(&old, &new)?
                {
                    return self.add(field);
                }
                self.each([old, new])
            }
            (_, arguments) => self.each(arguments),
        }
    }

    /// The innermost field of `new` that is not as in `old`, when both are maps. That field has no
    /// node if it was computed.
    fn difference(
        &mut self,
        old: &Val<'a>,
        new: &Val<'a>,
    ) -> EvalResult<'a, Option<Option<&'a Node>>> {
        let (Data::Map(olds), Data::Map(news)) = (&old.data, &new.data) else { return Ok(None) };
        for (key, new) in news.iter() {
            let Some(key) = key.as_str() else { continue };
            let Some(old) = olds.field(key) else { return Ok(Some(new.origin)) };
            // Compare each value with its key, since the key can be what makes it a secret.
            let mut alone = |value| {
                let member = Member::new(key, to_node(value, &mut self.evaluator.budget)?);
                EvalResult::Ok(Node::from(Value::Map([member].into_iter().collect())))
            };
            let (before, after) = (alone(&old)?, alone(&new)?);
            if !self.evaluator.env.host.same_except_secrets(&before, &after) {
                return Ok(Some(self.difference(&old, &new)?.flatten().or(new.origin)));
            }
        }
        Ok(None)
    }

    fn bind(&mut self, binder: Binder, [value, body]: &'a [Expr; 2]) -> VisitResult<'a> {
        let Some(local) = ignore_error(self.evaluator.bound(binder, value))?.flatten() else {
            return Ok(());
        };
        let before = self.nodes.len();
        self.visit(value)?;
        self.bound.push((self.evaluator.locals.len(), self.nodes.split_off(before)));
        self.evaluator.locals.push(local);
        self.visit(body)?;
        // Blame the optional for being present, even if the body read nothing from it.
        if binder != Binder::Bind && self.nodes.len() == before {
            self.local(0)?;
        }
        self.evaluator.locals.pop();
        self.bound.pop();
        Ok(())
    }

    fn loop_expr(&mut self, loop_expr: &'a Loop) -> VisitResult<'a> {
        let Some(range) = self.value(&loop_expr.range)? else { return Ok(()) };
        let (condition, wanted, max) = match loop_expr.fold {
            Fold::All => (Some(&loop_expr.body), false, 1),
            Fold::Exists => (Some(&loop_expr.body), true, 1),
            Fold::ExistsOne | Fold::Filter => (Some(&loop_expr.body), true, usize::MAX),
            Fold::List | Fold::Map | Fold::Entries | Fold::SortBy => {
                (loop_expr.filter.as_ref(), true, usize::MAX)
            }
        };
        let mut blamed = self.entries(loop_expr, &range, condition.map(|it| (it, wanted)), max)?;
        // If no single element decided a quantifier, blame all of them.
        if blamed == 0 && matches!(loop_expr.fold, Fold::All | Fold::Exists | Fold::ExistsOne) {
            blamed = self.entries(loop_expr, &range, None, usize::MAX)?;
        }
        if blamed == 0 { self.visit(&loop_expr.range) } else { Ok(()) }
    }

    /// Blames the body for up to `max` entries whose condition gives the wanted result, and counts
    /// them. If the body blames nothing, as when a field is missing, blames the entry itself.
    fn entries(
        &mut self,
        loop_expr: &'a Loop,
        range: &Val<'a>,
        condition: Option<(&'a Expr, bool)>,
        max: usize,
    ) -> EvalResult<'a, usize> {
        let outer = self.evaluator.locals.len();
        let (mut nth, mut blamed) = (0, 0);
        while blamed < max
            && let Ok(Some(entry)) = entry(range, nth)
        {
            self.evaluator.enter(loop_expr, range, entry);
            let chosen = match condition {
                Some((condition, wanted)) => {
                    ignore_error(self.evaluator.test(condition))? == Some(wanted)
                }
                None => true,
            };
            if chosen {
                let before = self.nodes.len();
                self.each([&loop_expr.body].into_iter().chain(&loop_expr.filter))?;
                if self.nodes.len() == before {
                    self.local(0)?;
                }
                blamed += 1;
            }
            self.evaluator.locals.truncate(outer);
            nth += 1;
        }
        Ok(blamed)
    }
}
