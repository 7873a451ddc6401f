//! Evaluation, by walking the tree. A rule that only reads and compares fields allocates nothing.

mod access;
mod arithmetic;
mod blame;
mod calls;
mod compare;
mod containers;
mod convert;
mod error;
mod format;
mod loops;
mod strings;
mod val;

use std::collections::HashMap;
use std::rc::Rc;

use regex::Regex;

pub use self::blame::blame;
use self::containers::{Entries, List};
use self::error::{Budget, Failure, Outcome, expected, fault};
pub use self::error::{Cause, EvalError};
use self::val::{Data, Val};
use super::syntax::{Binder, Element, Expr, Kind};
use super::{Env, Program, Variable};
use crate::value::Node;

/// Writing the message of an error that is then set aside takes time too.
const STEPS_PER_ERROR: usize = 20;

/// One element of a rule's `each`.
pub struct Item<'a>(Val<'a>);

impl<'a> Item<'a> {
    /// The input node that the element is, or was computed from.
    pub fn origin(&self) -> Option<&'a Node> {
        self.0.origin
    }
}

pub struct Evaluator<'e, 'a> {
    env: &'e Env<'a>,
    budget: Budget,
    /// The macros' variables, the innermost last.
    locals: Vec<Val<'a>>,
    memory: Option<Box<Memory<'a>>>,
}

/// Work that a loop would otherwise repeat.
#[derive(Default)]
struct Memory<'a> {
    lets: HashMap<usize, Val<'a>>,
    patterns: HashMap<String, Rc<Regex>>,
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub fn new(env: &'e Env<'a>) -> Self {
        Self { env, budget: Budget::full(), locals: Vec::new(), memory: None }
    }

    pub fn node(&mut self, expr: &'a Expr) -> Outcome<'a, Node> {
        convert::to_node(&self.eval(expr)?, &mut self.budget)
    }

    pub fn items(&mut self, expr: &'a Expr) -> Outcome<'a, Vec<Item<'a>>> {
        let range = self.eval(expr)?.present().unwrap_or(Val::NULL);
        match &range.data {
            Data::Null => Ok(Vec::new()),
            Data::List(list) => Ok(list.iter().map(Item).collect()),
            Data::Map(map) => Ok(map.iter().map(|(key, _)| Item(key)).collect()),
            _ => Err(expected("a list or a map", &range)),
        }
    }

    /// Evaluates a condition.
    pub fn test(&mut self, expr: &'a Expr) -> Outcome<'a, bool> {
        self.budget.spend(1)?;
        match &expr.kind {
            Kind::Not(operand) => Ok(!self.test(operand)?),
            Kind::Logic { decisive, operands } => self.logic(*decisive, operands),
            Kind::Compare(comparison, pair) => {
                let (left, right) = (self.eval(&pair[0])?, self.eval(&pair[1])?);
                compare::compare(*comparison, &left, &right, &mut self.budget)
            }
            Kind::Has(select) => Ok(self.probe(select)?.is_some()),
            Kind::Let(_, program) if self.locals.is_empty() => self.test(&program.0.root),
            _ => match self.eval(expr)? {
                Val { data: Data::Bool(flag), .. } => Ok(flag),
                other => Err(expected("a bool", &other)),
            },
        }
    }

    fn eval(&mut self, expr: &'a Expr) -> Outcome<'a, Val<'a>> {
        self.budget.spend(1)?;
        match &expr.kind {
            Kind::Literal(node) => Ok(Val::given(node)),
            Kind::List(_, Some(node)) => Ok(Val::given(node)),
            Kind::UInt(number) => Ok(Data::UInt(*number).into()),
            Kind::Bytes(bytes) => self.bytes(bytes),
            Kind::Type(sort) => Ok(Data::Type(*sort).into()),
            Kind::Variable(variable) => self.variable(*variable),
            Kind::Local(nth) => Ok(self.local(*nth).clone()),
            Kind::Let(_, program) => self.named(program),
            Kind::Unresolved(unresolved) => Err(fault(&unresolved.mistake.message, [])),
            Kind::List(elements, None) => self.list(elements),
            Kind::Map(entries) => self.map(entries),
            Kind::Select(select) => self.select(select),
            Kind::Index(index) => self.index(index),
            Kind::Not(_) | Kind::Logic { .. } | Kind::Compare(..) | Kind::Has(_) => {
                self.test(expr).map(Val::from)
            }
            Kind::Negate(operand) => arithmetic::negate(&self.eval(operand)?),
            Kind::Compute(op, pair) => {
                let (left, right) = (self.eval(&pair[0])?, self.eval(&pair[1])?);
                arithmetic::compute(*op, &left, &right, &mut self.budget)
            }
            Kind::Ternary(parts) => {
                let chosen = if self.test(&parts[0])? { &parts[1] } else { &parts[2] };
                self.eval(chosen)
            }
            Kind::Call(call) => self.call(call),
            Kind::Loop(repeat) => self.repeat(repeat),
            Kind::Bind(binder, pair) => self.bind(*binder, pair),
        }
    }

    fn variable(&self, variable: Variable) -> Outcome<'a, Val<'a>> {
        let env = self.env;
        let lacking = |message: &str| fault(message, []);
        match variable {
            Variable::Record => Ok(env.record.map_or(Val::NULL, Val::input)),
            Variable::Old => Ok(env.old.map_or(Val::NULL, Val::input)),
            Variable::Group => Ok(Data::List(List::Group(env.group)).into()),
            Variable::Versions => Ok(Data::List(List::Versions(env.versions)).into()),
            Variable::Found => Ok(env.found.into()),
            Variable::Params => {
                env.params.map(Val::given).map_or_else(|| Entries::default().build(), Ok)
            }
            Variable::Item => {
                env.item.map(|item| item.0.clone()).ok_or_else(|| lacking("`item` needs `each`"))
            }
            Variable::Body => {
                env.body.map(Val::input).ok_or_else(|| lacking("only a Markdown file has a `body`"))
            }
        }
    }

    fn named(&mut self, program: &'a Program) -> Outcome<'a, Val<'a>> {
        if self.locals.is_empty() {
            return self.eval(&program.0.root);
        }
        if let Some(known) = self.memory().lets.get(&program.identity()) {
            return Ok(known.clone());
        }
        let value = self.eval(&program.0.root)?;
        self.memory().lets.insert(program.identity(), value.clone());
        Ok(value)
    }

    fn memory(&mut self) -> &mut Memory<'a> {
        self.memory.get_or_insert_default()
    }

    fn logic(&mut self, decisive: bool, operands: &'a [Expr]) -> Outcome<'a, bool> {
        let mut first_error = None;
        for operand in operands {
            match self.test(operand) {
                Ok(result) if result == decisive => return Ok(decisive),
                Ok(_) => {}
                Err(error) => self.set_aside(error, &mut first_error)?,
            }
        }
        first_error.map_or(Ok(!decisive), Err)
    }

    /// An error counts only if no other operand decides the result, but a spent budget ends all.
    fn set_aside(
        &mut self,
        error: Failure<'a>,
        first: &mut Option<Failure<'a>>,
    ) -> Outcome<'a, ()> {
        if matches!(error.cause, Cause::Budget) {
            return Err(error);
        }
        first.get_or_insert(error);
        self.budget.spend(STEPS_PER_ERROR)
    }

    fn bytes(&mut self, bytes: &[u8]) -> Outcome<'a, Val<'a>> {
        self.budget.text(bytes.len())?;
        Ok(Data::Bytes(Rc::new(bytes.to_vec())).into())
    }

    fn list(&mut self, elements: &'a [Element]) -> Outcome<'a, Val<'a>> {
        self.budget.elements(1 + elements.len())?;
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            items.extend(self.element(element)?);
        }
        List::build(items)
    }

    fn map(&mut self, written: &'a [(Expr, Element)]) -> Outcome<'a, Val<'a>> {
        self.budget.elements(2)?;
        let mut entries = Entries::default();
        for (key, element) in written {
            let key = self.eval(key)?;
            if let Some(value) = self.element(element)? {
                entries.add(key, value, &mut self.budget)?;
            }
        }
        entries.build()
    }

    fn element(&mut self, element: &'a Element) -> Outcome<'a, Option<Val<'a>>> {
        if element.optional {
            self.maybe(&element.value)
        } else {
            self.eval(&element.value).map(Some)
        }
    }

    /// Evaluates an optional to what it holds.
    #[inline]
    fn maybe(&mut self, expr: &'a Expr) -> Outcome<'a, Option<Val<'a>>> {
        let value = self.eval(expr)?;
        match &value.data {
            Data::Optional(maybe) => Ok(maybe.get()),
            _ => Err(expected("an optional", &value)),
        }
    }

    /// What a binding macro gives its variable. `None` means that the body is skipped.
    fn bound(&mut self, binder: Binder, value: &'a Expr) -> Outcome<'a, Option<Val<'a>>> {
        if binder == Binder::Bind { self.eval(value).map(Some) } else { self.maybe(value) }
    }

    fn bind(&mut self, binder: Binder, [value, body]: &'a [Expr; 2]) -> Outcome<'a, Val<'a>> {
        let Some(value) = self.bound(binder, value)? else { return Ok(Val::ABSENT) };
        self.locals.push(value);
        let result = match binder {
            Binder::Bind => self.eval(body),
            Binder::OptMap => self.eval(body).map(Some).and_then(Val::optional),
            Binder::OptFlatMap => self.maybe(body).and_then(Val::optional),
        };
        self.locals.pop();
        result
    }
}
