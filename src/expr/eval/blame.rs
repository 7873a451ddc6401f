//! Finds the input nodes that decided a result.
//!
//! It is a walk of its own, which evaluates the parts again to learn which of them mattered.
//! That is slower than tracing, but costs nothing while rules pass.

use std::collections::HashSet;

use super::Evaluator;
use super::convert::to_node;
use super::error::{Cause, Outcome};
use super::loops::entry;
use super::val::{Data, Val};
use crate::expr::functions::{Comparison, Function, Optional, Outside};
use crate::expr::syntax::{Binder, Call, Expr, Fold, Kind, Loop};
use crate::expr::{Env, Variable};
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
    /// For each local that `cel.bind` or its like made: its place, and what decided its value.
    bound: Vec<(usize, Vec<&'a Node>)>,
    nodes: Vec<&'a Node>,
}

type Walked<'a> = Outcome<'a, ()>;

/// A part that fails decided nothing.
fn attempt<'a, T>(outcome: Outcome<'a, T>) -> Outcome<'a, Option<T>> {
    match outcome {
        Err(error) if matches!(error.cause, Cause::Budget) => Err(error),
        other => Ok(other.ok()),
    }
}

impl<'a> Blame<'_, 'a> {
    fn visit(&mut self, expr: &'a Expr) -> Walked<'a> {
        self.evaluator.budget.spend(1)?;
        match &expr.kind {
            Kind::Literal(_) | Kind::UInt(_) | Kind::Bytes(_) | Kind::Type(_) => Ok(()),
            Kind::Unresolved(_) => Ok(()),
            Kind::Variable(_) => self.read(expr, None),
            Kind::Local(back) => self.local(*back),
            Kind::Let(_, program) => self.visit(&program.0.root),
            Kind::List(elements, _) => self.each(elements.iter().map(|element| &element.value)),
            Kind::Map(entries) => self.each(entries.iter().flat_map(|(key, it)| [key, &it.value])),
            Kind::Select(select) => self.read(expr, Some(&select.operand)),
            Kind::Has(select) => {
                let field = attempt(self.evaluator.probe(select))?.flatten();
                self.note(field.and_then(|field| field.origin))
            }
            Kind::Index(index) => {
                self.read(expr, Some(&index.operand))?;
                self.visit(&index.key)
            }
            Kind::Not(operand) | Kind::Negate(operand) => self.visit(operand),
            Kind::Logic { decisive, operands } => self.logic(*decisive, operands),
            Kind::Compare(Comparison::In, pair) => self.membership(pair),
            Kind::Compare(_, pair) | Kind::Compute(_, pair) => self.each(&**pair),
            Kind::Ternary(parts) => match attempt(self.evaluator.test(&parts[0]))? {
                Some(true) => self.each([&parts[1], &parts[0]]),
                Some(false) => self.each([&parts[2], &parts[0]]),
                None => self.visit(&parts[0]),
            },
            Kind::Call(call) => self.call(expr, call),
            Kind::Loop(repeat) => self.repeat(repeat),
            Kind::Bind(binder, pair) => self.bind(*binder, pair),
        }
    }

    fn each(&mut self, all: impl IntoIterator<Item = &'a Expr>) -> Walked<'a> {
        all.into_iter().try_for_each(|expr| self.visit(expr))
    }

    fn note(&mut self, node: Option<&'a Node>) -> Walked<'a> {
        self.nodes.extend(node);
        self.evaluator.budget.spend(2)
    }

    fn value(&mut self, expr: &'a Expr) -> Outcome<'a, Option<Val<'a>>> {
        Ok(attempt(self.evaluator.eval(expr))?.and_then(Val::present))
    }

    /// Blames the node that `expr` reads, or else what the container it reads from was made of.
    fn read(&mut self, expr: &'a Expr, container: Option<&'a Expr>) -> Walked<'a> {
        match self.value(expr)? {
            Some(Val { origin: None, .. }) => self.each(container),
            value => self.note(value.and_then(|value| value.origin)),
        }
    }

    fn local(&mut self, back: usize) -> Walked<'a> {
        let place = self.evaluator.locals.len() - 1 - back;
        match self.bound.iter().find(|(bound, _)| *bound == place) {
            Some((_, nodes)) => {
                self.nodes.extend(nodes);
                self.evaluator.budget.spend(2 * nodes.len())
            }
            None => self.note(self.evaluator.local(back).origin),
        }
    }

    fn logic(&mut self, decisive: bool, operands: &'a [Expr]) -> Walked<'a> {
        for operand in operands {
            if attempt(self.evaluator.test(operand))? == Some(decisive) {
                return self.visit(operand);
            }
        }
        self.each(operands)
    }

    /// `'name' in self` reads one field, as `has` does, and not the whole record.
    fn membership(&mut self, [key, container]: &'a [Expr; 2]) -> Walked<'a> {
        self.visit(key)?;
        if let (Some(key), Some(Val { data: Data::Map(map), .. })) =
            (self.value(key)?, self.value(container)?)
        {
            let member = map.get(&key, &mut self.evaluator.budget)?.and_then(|it| it.origin);
            let is_record =
                matches!(container.kind, Kind::Variable(Variable::Record | Variable::Old));
            if member.is_some() || is_record {
                return self.note(member);
            }
        }
        self.visit(container)
    }

    fn call(&mut self, expr: &'a Expr, call: &'a Call) -> Walked<'a> {
        match (call.signature.function, &call.arguments[..]) {
            (Function::Optional(Optional::Or | Optional::OrValue), [optional, otherwise]) => {
                let present = self.value(optional)?.is_some();
                self.visit(if present { optional } else { otherwise })
            }
            (Function::Optional(Optional::First | Optional::Last), [list]) => {
                let element = self.value(expr)?.and_then(|element| element.origin);
                if element.is_some() { self.note(element) } else { self.visit(list) }
            }
            (Function::Outside(Outside::SameExceptSecrets), [old, new]) => {
                let values = self.value(old)?.zip(self.value(new)?);
                match values.map(|(old, new)| self.difference(&old, &new)).transpose()?.flatten() {
                    Some(field) => self.note(Some(field)),
                    None => self.each([old, new]),
                }
            }
            (_, arguments) => self.each(arguments),
        }
    }

    /// The innermost field of `new` that is not as in `old`, when both are maps.
    fn difference(&mut self, old: &Val<'a>, new: &Val<'a>) -> Outcome<'a, Option<&'a Node>> {
        let (Data::Map(olds), Data::Map(news)) = (&old.data, &new.data) else { return Ok(None) };
        for (key, new) in news.iter() {
            let Some(key) = key.as_str() else { continue };
            let Some(old) = olds.field(key) else { return Ok(new.origin) };
            // With its key, since that can be what makes a value a secret.
            let mut alone = |value| {
                let member = Member::new(key, to_node(value, &mut self.evaluator.budget)?);
                Outcome::Ok(Node::from(Value::Map([member].into_iter().collect())))
            };
            let (before, after) = (alone(&old)?, alone(&new)?);
            if !self.evaluator.env.host.same_except_secrets(&before, &after) {
                return Ok(self.difference(&old, &new)?.or(new.origin));
            }
        }
        Ok(None)
    }

    fn bind(&mut self, binder: Binder, [value, body]: &'a [Expr; 2]) -> Walked<'a> {
        let Some(local) = attempt(self.evaluator.bound(binder, value))?.flatten() else {
            return Ok(());
        };
        let before = self.nodes.len();
        self.visit(value)?;
        self.bound.push((self.evaluator.locals.len(), self.nodes.split_off(before)));
        self.evaluator.locals.push(local);
        self.visit(body)?;
        // That the optional was present mattered, even if the body read nothing of it.
        if binder != Binder::Bind && self.nodes.len() == before {
            self.local(0)?;
        }
        self.evaluator.locals.pop();
        self.bound.pop();
        Ok(())
    }

    fn repeat(&mut self, repeat: &'a Loop) -> Walked<'a> {
        let Some(range) = self.value(&repeat.range)? else { return Ok(()) };
        let (condition, wanted, most) = match repeat.fold {
            Fold::All => (Some(&repeat.body), false, 1),
            Fold::Exists => (Some(&repeat.body), true, 1),
            Fold::ExistsOne | Fold::Filter => (Some(&repeat.body), true, usize::MAX),
            Fold::List | Fold::Map | Fold::Entries => (repeat.filter.as_ref(), true, usize::MAX),
        };
        let mut blamed = self.entries(repeat, &range, condition.map(|it| (it, wanted)), most)?;
        // When no element settles a quantifier, all of them had their say.
        if blamed == 0 && matches!(repeat.fold, Fold::All | Fold::Exists | Fold::ExistsOne) {
            blamed = self.entries(repeat, &range, None, usize::MAX)?;
        }
        if blamed == 0 { self.visit(&repeat.range) } else { Ok(()) }
    }

    /// Blames the body for up to `most` entries whose condition gives the wanted result, and
    /// counts them. If the body blames nothing, as when a field is missing, the entry stands in.
    fn entries(
        &mut self,
        repeat: &'a Loop,
        range: &Val<'a>,
        condition: Option<(&'a Expr, bool)>,
        most: usize,
    ) -> Outcome<'a, usize> {
        let outer = self.evaluator.locals.len();
        let (mut nth, mut blamed) = (0, 0);
        while blamed < most
            && let Ok(Some(entry)) = entry(range, nth)
        {
            self.evaluator.enter(repeat, range, entry);
            let chosen = match condition {
                Some((condition, wanted)) => {
                    attempt(self.evaluator.test(condition))? == Some(wanted)
                }
                None => true,
            };
            if chosen {
                let before = self.nodes.len();
                self.each([&repeat.body].into_iter().chain(&repeat.filter))?;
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
