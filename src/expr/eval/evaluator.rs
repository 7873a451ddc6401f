//! The evaluator and its dispatch on the kind of node.

use std::collections::HashMap;
use std::rc::Rc;

use regex::Regex;

use super::env::{Env, Item};
use super::error::{BoxedError, Budget, Cause, EvalResult, SharedBudget, expected, operand_error};
use super::val::{Data, ExternalNode, ListVal, MapEntries, Val};
use super::{arithmetic, compare, convert};
use crate::expr::syntax::{Ast, Binder, Element, Expr, ExprKind};
use crate::expr::variable::Variable;
use crate::value::Node;

/// The cost of a deferred error, since building its message takes time.
const STEPS_PER_ERROR: usize = 20;

pub struct Evaluator<'e, 'a> {
    pub(super) env: &'e Env<'a>,
    pub(super) budget: Budget,
    /// The macros' variables, the innermost last.
    pub(super) locals: Vec<Val<'a>>,
    cache: Option<Box<EvalCache<'a>>>,
}

/// Results of lets and compiled patterns, so that a loop does not repeat them.
#[derive(Default)]
pub struct EvalCache<'a> {
    lets: HashMap<usize, Val<'a>>,
    pub patterns: HashMap<String, Rc<Regex>>,
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub fn new(env: &'e Env<'a>) -> Self {
        Self {
            env,
            budget: env.budget.map_or_else(Budget::full, SharedBudget::take),
            locals: Vec::new(),
            cache: None,
        }
    }

    /// Evaluates to plain data.
    pub fn node(&mut self, expr: &'a Expr) -> EvalResult<'a, Node> {
        convert::to_node(&self.eval(expr)?, &mut self.budget)
    }

    /// Evaluates to a list's elements or a map's keys.
    pub fn items(&mut self, expr: &'a Expr) -> EvalResult<'a, Vec<Item<'a>>> {
        let range = self.eval(expr)?.present().unwrap_or(Val::NULL);
        match &range.data {
            Data::Null => Ok(Vec::new()),
            Data::List(list) => Ok(list.iter().map(Item).collect()),
            Data::Map(map) => Ok(map.iter().map(|(key, _)| Item(key)).collect()),
            _ => Err(expected("a list or a map", &range)),
        }
    }

    /// Evaluates a condition.
    pub fn test(&mut self, expr: &'a Expr) -> EvalResult<'a, bool> {
        self.budget.spend(1)?;
        match &expr.kind {
            ExprKind::Not(operand) => Ok(!self.test(operand)?),
            ExprKind::Logic { short_circuit, operands } => self.logic(*short_circuit, operands),
            ExprKind::Compare(comparison, pair) => {
                let (left, right) = (self.eval(&pair[0])?, self.eval(&pair[1])?);
                compare::compare(*comparison, &left, &right, &mut self.budget)
            }
            ExprKind::Has(select) => Ok(self.find_field(select)?.is_some()),
            ExprKind::Let(_, ast) if self.locals.is_empty() || ast.parameters > 0 => {
                self.test(&ast.root)
            }
            _ => match self.eval(expr)? {
                Val { data: Data::Bool(flag), .. } => Ok(flag),
                other => Err(expected("a bool", &other)),
            },
        }
    }

    pub(super) fn eval(&mut self, expr: &'a Expr) -> EvalResult<'a, Val<'a>> {
        self.budget.spend(1)?;
        match &expr.kind {
            ExprKind::Literal(node) => Ok(Val::constant(node)),
            ExprKind::List(_, Some(node)) => Ok(Val::constant(node)),
            ExprKind::UInt(number) => Ok(Data::UInt(*number).into()),
            ExprKind::Bytes(bytes) => self.bytes(bytes),
            ExprKind::Type(ty) => Ok(Data::Type(*ty).into()),
            ExprKind::Variable(variable) => self.variable(*variable),
            ExprKind::Local(nth) => Ok(self.local(*nth).clone()),
            ExprKind::Let(_, ast) => self.eval_let(ast),
            ExprKind::Unresolved(unresolved) => Err(operand_error(&unresolved.error.message, [])),
            ExprKind::List(elements, None) => self.list(elements),
            ExprKind::Map(entries) => self.map(entries),
            ExprKind::Select(select) => self.select(select),
            ExprKind::Index(index) => self.index(index),
            ExprKind::Not(_)
            | ExprKind::Logic { .. }
            | ExprKind::Compare(..)
            | ExprKind::Has(_) => self.test(expr).map(Val::from),
            ExprKind::Negate(operand) => arithmetic::negate(&self.eval(operand)?),
            ExprKind::Compute(op, pair) => {
                let (left, right) = (self.eval(&pair[0])?, self.eval(&pair[1])?);
                arithmetic::compute(*op, &left, &right, &mut self.budget)
            }
            ExprKind::Ternary(parts) => {
                let chosen = if self.test(&parts[0])? { &parts[1] } else { &parts[2] };
                self.eval(chosen)
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Loop(loop_expr) => self.loop_expr(loop_expr),
            ExprKind::Bind(binder, pair) => self.bind(*binder, pair),
        }
    }

    fn variable(&mut self, variable: Variable) -> EvalResult<'a, Val<'a>> {
        let env = self.env;
        let lacking = |message: &str| operand_error(message, []);
        match variable {
            Variable::Record => Ok(env.record.map_or(Val::NULL, Val::input)),
            Variable::Old => Ok(env.old.map_or(Val::NULL, Val::input)),
            Variable::Group => Ok(Data::List(ListVal::Group(env.group)).into()),
            Variable::Versions => {
                env.host.versions().map(ExternalNode::root).map_err(|why| lacking(&why))
            }
            Variable::Found => Ok(env.found.into()),
            Variable::Params => {
                env.params.map(Val::constant).map_or_else(|| MapEntries::default().build(), Ok)
            }
            Variable::Item => {
                env.item.map(|item| item.0.clone()).ok_or_else(|| lacking("`item` needs `each`"))
            }
            Variable::Body => self.body(),
        }
    }

    fn eval_let(&mut self, ast: &'a Ast) -> EvalResult<'a, Val<'a>> {
        if self.locals.is_empty() || ast.parameters > 0 {
            return self.eval(&ast.root);
        }
        if let Some(known) = self.cache().lets.get(&ast.identity()) {
            return Ok(known.clone());
        }
        let value = self.eval(&ast.root)?;
        self.cache().lets.insert(ast.identity(), value.clone());
        Ok(value)
    }

    pub(super) fn cache(&mut self) -> &mut EvalCache<'a> {
        self.cache.get_or_insert_default()
    }

    fn logic(&mut self, short_circuit: bool, operands: &'a [Expr]) -> EvalResult<'a, bool> {
        let mut first_error = None;
        for operand in operands {
            match self.test(operand) {
                Ok(result) if result == short_circuit => return Ok(short_circuit),
                Ok(_) => {}
                Err(error) => self.defer_error(error, &mut first_error)?,
            }
        }
        first_error.map_or(Ok(!short_circuit), Err)
    }

    /// Keeps the first error, which counts only if no other operand decides the result. A budget
    /// error is returned at once.
    pub(super) fn defer_error(
        &mut self,
        error: BoxedError<'a>,
        first: &mut Option<BoxedError<'a>>,
    ) -> EvalResult<'a, ()> {
        if matches!(error.cause, Cause::Budget) {
            return Err(error);
        }
        first.get_or_insert(error);
        self.budget.spend(STEPS_PER_ERROR)
    }

    fn bytes(&mut self, bytes: &[u8]) -> EvalResult<'a, Val<'a>> {
        self.budget.text(bytes.len())?;
        Ok(Data::Bytes(Rc::new(bytes.to_vec())).into())
    }

    fn list(&mut self, elements: &'a [Element]) -> EvalResult<'a, Val<'a>> {
        self.budget.elements(1 + elements.len())?;
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            items.extend(self.element(element)?);
        }
        ListVal::build(items)
    }

    fn map(&mut self, written: &'a [(Expr, Element)]) -> EvalResult<'a, Val<'a>> {
        self.budget.elements(2)?;
        let mut entries = MapEntries::default();
        for (key, element) in written {
            let key = self.eval(key)?;
            if let Some(value) = self.element(element)? {
                entries.add(key, value, &mut self.budget)?;
            }
        }
        entries.build()
    }

    fn element(&mut self, element: &'a Element) -> EvalResult<'a, Option<Val<'a>>> {
        if element.optional {
            self.eval_optional(&element.value)
        } else {
            self.eval(&element.value).map(Some)
        }
    }

    /// Evaluates an optional and unwraps it.
    #[inline]
    pub(super) fn eval_optional(&mut self, expr: &'a Expr) -> EvalResult<'a, Option<Val<'a>>> {
        let value = self.eval(expr)?;
        match &value.data {
            Data::Optional(optional) => Ok(optional.get()),
            _ => Err(expected("an optional", &value)),
        }
    }

    /// The value that a binding macro gives its variable. `None` means that the body is skipped.
    pub(super) fn bound(
        &mut self,
        binder: Binder,
        value: &'a Expr,
    ) -> EvalResult<'a, Option<Val<'a>>> {
        if binder == Binder::Bind { self.eval(value).map(Some) } else { self.eval_optional(value) }
    }

    fn bind(&mut self, binder: Binder, [value, body]: &'a [Expr; 2]) -> EvalResult<'a, Val<'a>> {
        let Some(value) = self.bound(binder, value)? else { return Ok(Val::ABSENT) };
        self.locals.push(value);
        let result = match binder {
            Binder::Bind => self.eval(body),
            Binder::OptMap => self.eval(body).map(Some).and_then(Val::optional),
            Binder::OptFlatMap => self.eval_optional(body).and_then(Val::optional),
        };
        self.locals.pop();
        result
    }
}

impl Drop for Evaluator<'_, '_> {
    fn drop(&mut self) {
        if let Some(shared) = self.env.budget {
            shared.put_back(&self.budget);
        }
    }
}
