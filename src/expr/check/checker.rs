//! Infers the type of each node, and reports what cannot work.

use std::collections::HashMap;
use std::ops::Range;

use super::types::{ExtraFields, Type};
use super::variables::{CHANGE_RULE, Types};
use crate::expr::error::CompileError;
use crate::expr::syntax::{
    self, Ast, Binder, Element, Expr, ExprKind, Fold, IndexExpr, Loop, Select, Unresolved,
};
use crate::expr::type_set::*;
use crate::expr::variable::Variable;
use crate::suggest::{did_you_mean, nearest};

/// The type that an expression's result must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Any,
    Bool,
    /// A list or a map, which may be optional.
    List,
    /// A string, or a container that may hold strings. Either may be optional.
    Text,
}

/// The type of the result, and the errors in source order.
pub fn check(tree: &Ast, types: &Types, expect: Expect) -> (Type, Vec<CompileError>) {
    let text = &tree.text;
    let mut checker = Checker::new(tree, types);
    let ty = checker.infer_body(tree);
    let held = if ty.set == OPTIONAL { ty.inner() } else { ty.clone() };
    match expect {
        Expect::Any => true,
        Expect::Bool => checker.require(&tree.root, &ty, BOOL),
        Expect::List => checker.require(&tree.root, &held, CONTAINER),
        Expect::Text => checker.require(&tree.root, &held, STRING.or(CONTAINER)),
    };
    let mut errors = checker.errors;
    errors.iter_mut().for_each(|error| error.span = syntax::balanced(text, &error.span));
    errors.sort_by_key(|error| error.span.start);
    (ty, errors)
}

/// A field that stands for an editor's cursor.
pub const CURSOR: &str = "__cursor__";

/// The type of the value whose field [`CURSOR`] is read.
pub fn type_at_cursor(tree: &Ast, types: &Types) -> Option<Type> {
    let mut checker = Checker::new(tree, types);
    checker.infer_body(tree);
    checker.at_cursor
}

pub struct Checker<'c> {
    text: &'c str,
    pub(super) types: &'c Types,
    locals: Vec<Type>,
    lets: HashMap<usize, Type>,
    pub errors: Vec<CompileError>,
    at_cursor: Option<Type>,
}

pub(super) const OPTIONAL_HELP: &str =
    "Give the optional a default with `.orValue(…)`, or test it with `.hasValue()`.";

impl<'c> Checker<'c> {
    fn new(tree: &'c Ast, types: &'c Types) -> Self {
        let (locals, lets, errors, at_cursor) = Default::default();
        Self { text: &tree.text, types, locals, lets, errors, at_cursor }
    }

    pub(super) fn report(
        &mut self,
        span: &Range<usize>,
        message: String,
        help: Option<String>,
    ) -> Type {
        self.errors.push(CompileError::new(span, message).help(help));
        Type::unknown()
    }

    /// The operand's source text for a message, or "this" if it is long or spans lines.
    pub(super) fn quoted(&self, expr: &Expr) -> String {
        match self.text.get(syntax::balanced(self.text, &expr.span)) {
            Some(text) if text.len() <= 48 && !text.contains('\n') => format!("`{text}`"),
            _ => "this".to_owned(),
        }
    }

    /// Whether an operand can have a `wanted` type. Reports it if not.
    pub(super) fn require(&mut self, expr: &Expr, ty: &Type, wanted: TypeSet) -> bool {
        if !ty.may_be(wanted) {
            let help = match (ty.set, wanted) {
                (OPTIONAL, _) => Some(OPTIONAL_HELP),
                (_, OPTIONAL) => {
                    Some("Read a field that may be missing with `.?`, as in `self.?name`.")
                }
                _ if ty.set.intersects(STRING) && wanted.intersects(TIMESTAMP) => {
                    Some("Read the text with `timestamp(…)` first.")
                }
                _ => None,
            };
            let message = format!("expected {wanted}, but {} is {}", self.quoted(expr), ty.set);
            self.report(&expr.span, message, help.map(str::to_owned));
        }
        ty.may_be(wanted)
    }

    pub(super) fn operand(&mut self, expr: &Expr, wanted: TypeSet) -> Type {
        let ty = self.infer(expr);
        if self.require(expr, &ty, wanted) { ty } else { Type::unknown() }
    }

    fn conditions<'x>(&mut self, all: impl IntoIterator<Item = &'x Expr>) -> Type {
        for condition in all {
            self.operand(condition, BOOL);
        }
        BOOL.into()
    }

    pub(super) fn infer(&mut self, expr: &Expr) -> Type {
        match &expr.kind {
            ExprKind::Literal(node) => Type::one_of(vec![node.clone()], false),
            ExprKind::UInt(_) => UINT.into(),
            ExprKind::Bytes(_) => BYTES.into(),
            ExprKind::Type(_) => TYPE.into(),
            ExprKind::Variable(variable) => self.types.lookup(*variable).unwrap_or_else(|place| {
                let message = format!("`{}` is available only in {place}", variable.name());
                self.report(&expr.span, message, None)
            }),
            ExprKind::Local(back) => self.locals[self.locals.len() - 1 - back].clone(),
            ExprKind::Let(name, ast) => self.infer_let(name, ast, &expr.span),
            ExprKind::Unresolved(unresolved) => self.unresolved(unresolved),
            ExprKind::List(elements, _) => Type::list(self.elements(elements)),
            ExprKind::Map(entries) => self.map(entries),
            ExprKind::Select(select) => self.select(select),
            ExprKind::Has(select) => {
                self.select(select);
                BOOL.into()
            }
            ExprKind::Index(index) => self.index(index),
            ExprKind::Not(operand) => self.conditions([&**operand]),
            ExprKind::Negate(operand) => {
                self.operand(operand, INT.or(DOUBLE).or(DURATION)).set.into()
            }
            ExprKind::Logic { operands, .. } => self.conditions(operands),
            ExprKind::Compare(comparison, pair) => self.compare(*comparison, pair),
            ExprKind::Compute(op, pair) => self.compute(*op, pair, &expr.span),
            ExprKind::Ternary(parts) => {
                self.conditions(&parts[..1]);
                self.infer(&parts[1]).or(self.infer(&parts[2]))
            }
            ExprKind::Call(call) if call.signature.needs_change() && !self.types.change => {
                let message =
                    format!("`{}` is available only in {CHANGE_RULE}", call.signature.name);
                self.report(&expr.span, message, None)
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Loop(loop_expr) => self.loop_expr(loop_expr),
            ExprKind::Bind(binder, pair) => self.bind(*binder, pair),
        }
    }

    fn infer_let(&mut self, name: &str, ast: &Ast, span: &Range<usize>) -> Type {
        let mut used = Variable::ALL.into_iter().filter(|variable| ast.uses[*variable as usize]);
        if let Some((variable, place)) =
            used.find_map(|it| Some((it, self.types.lookup(it).err()?)))
        {
            let variable = variable.name();
            let message = format!("`{name}` uses `{variable}`, which is available only in {place}");
            return self.report(span, message, None);
        }
        if let Some(known) = self.lets.get(&ast.identity()) {
            return known.clone();
        }
        // The body's own errors are reported where it is defined.
        let before = self.errors.len();
        let ty = self.infer_body(ast);
        self.errors.truncate(before);
        self.lets.insert(ast.identity(), ty.clone());
        ty
    }

    /// Infers the type of an expression or a let's body. A let's parameters have unknown types.
    fn infer_body(&mut self, ast: &Ast) -> Type {
        let outer = self.locals.len();
        self.locals.extend((0..ast.parameters).map(|_| Type::unknown()));
        let ty = self.infer(&ast.root);
        self.locals.truncate(outer);
        ty
    }

    fn unresolved(&mut self, unresolved: &Unresolved) -> Type {
        let mut error = unresolved.error.clone();
        if let Some(name) = &unresolved.name
            && let Some(field) = nearest(name, self.types.record.field_names())
            && (field == name || error.help.is_none())
        {
            error.help = Some(did_you_mean(&format!("self.{field}")));
        }
        self.errors.push(error);
        for operand in &unresolved.operands {
            self.infer(operand);
        }
        Type::unknown()
    }

    fn elements<'x>(&mut self, all: impl IntoIterator<Item = &'x Element>) -> Type {
        let mut union = Type::from(NOTHING);
        for Element { value, optional } in all {
            let ty =
                if *optional { self.operand(value, OPTIONAL).inner() } else { self.infer(value) };
            union = union.or(ty);
        }
        union
    }

    fn map(&mut self, entries: &[(Expr, Element)]) -> Type {
        let keys = entries.iter().map(|(key, _)| self.operand(key, KEY).set);
        let keys = keys.fold(NOTHING, TypeSet::or);
        Type::map(keys, self.elements(entries.iter().map(|(_, value)| value)).without_literals())
    }

    /// Reads from a container that may be optional, which makes the result optional too.
    fn access(
        &mut self,
        operand: &Expr,
        optional: bool,
        read: impl FnOnce(&mut Self, &Type) -> Type,
    ) -> Type {
        let ty = self.infer(operand);
        let chained = ty.set == OPTIONAL;
        let before = self.errors.len();
        let result = read(self, &if chained { ty.inner() } else { ty.clone() });
        if self.errors.len() > before {
            Type::unknown()
        } else if optional || chained {
            Type::optional(result)
        } else if ty.set.intersects(OPTIONAL) {
            Type::unknown()
        } else {
            result
        }
    }

    fn select(&mut self, select: &Select) -> Type {
        if select.field == CURSOR {
            self.at_cursor = Some(self.infer(&select.operand));
            return Type::unknown();
        }
        self.access(&select.operand, select.optional, |this, ty| {
            match (ty.field(&select.field), &ty.detail().object.extra) {
                _ if !ty.may_be(MAP.or(OPTIONAL)) => this.no_fields(select, ty),
                (Some(field), _) | (None, ExtraFields::Typed(field)) => field.clone(),
                (None, ExtraFields::Unstated) => Type::unknown(),
                (None, ExtraFields::Forbidden) => this.undeclared(select, ty),
            }
        })
    }

    fn no_fields(&mut self, select: &Select, ty: &Type) -> Type {
        let Select { operand, field, field_span, .. } = select;
        let message =
            format!("{} is {}, so it has no field `{field}`", self.quoted(operand), ty.set);
        let counts = matches!(field.as_str(), "size" | "length" | "count");
        self.report(field_span, message, counts.then(|| did_you_mean("size()")))
    }

    fn undeclared(&mut self, select: &Select, ty: &Type) -> Type {
        let Select { operand, field, field_span, .. } = select;
        let owner = self.quoted(operand);
        let meant = nearest(field, ty.field_names()).map(did_you_mean);
        let other = match operand.kind {
            ExprKind::Variable(Variable::Params | Variable::Body) => {
                let names = ty.field_names().collect::<Vec<_>>().join(", ");
                (meant.is_none() && !names.is_empty()).then(|| format!("It has: {names}."))
            }
            _ => {
                let owner = if owner == "this" { "…" } else { owner.trim_matches('`') };
                Some(format!(
                    "To read a field that the schema does not declare, write `{owner}['{field}']`."
                ))
            }
        };
        let help = meant.into_iter().chain(other).reduce(|a, b| format!("{a} {b}"));
        self.report(field_span, format!("{owner} has no field `{field}`"), help)
    }

    fn index(&mut self, index: &IndexExpr) -> Type {
        let key = self.infer(&index.key);
        self.access(&index.operand, index.optional, |this, ty| {
            if ty.set.intersects(OPTIONAL) || !this.require(&index.operand, ty, CONTAINER) {
                return Type::unknown();
            }
            let keys = ty.by_container(Some(NUMBER.into()), ty.key()).set.comparable();
            if keys != NOTHING {
                this.require(&index.key, &key, keys);
            }
            let declared = index.key.literal_text().and_then(|name| ty.field(name));
            declared.cloned().unwrap_or_else(|| ty.member().without_literals())
        })
    }

    fn loop_expr(&mut self, loop_expr: &Loop) -> Type {
        let range = self.operand(&loop_expr.range, CONTAINER);
        let key = range.by_container(Some(INT.into()), range.key());
        let outer = self.locals.len();
        if loop_expr.pairs {
            self.locals.extend([key.clone(), range.member()]);
        } else {
            self.locals.push(range.element());
        }
        self.conditions(&loop_expr.filter);
        let ty = match loop_expr.fold {
            Fold::All | Fold::Exists | Fold::ExistsOne => self.conditions([&loop_expr.body]),
            Fold::Filter => {
                self.conditions([&loop_expr.body]);
                Type::list(range.element().without_literals())
            }
            Fold::SortBy => {
                self.operand(&loop_expr.body, ORDERED);
                Type::list(range.element().without_literals())
            }
            Fold::List => Type::list(self.infer(&loop_expr.body)),
            Fold::Map => Type::map(key.set, self.infer(&loop_expr.body).without_literals()),
            Fold::Entries => Type::map(KEY, self.operand(&loop_expr.body, MAP).member()),
        };
        self.locals.truncate(outer);
        ty
    }

    fn bind(&mut self, binder: Binder, [value, body]: &[Expr; 2]) -> Type {
        let local = match binder {
            Binder::Bind => self.infer(value),
            Binder::OptMap | Binder::OptFlatMap => self.operand(value, OPTIONAL).inner(),
        };
        self.locals.push(local);
        let ty = match binder {
            Binder::Bind => self.infer(body),
            Binder::OptMap => Type::optional(self.infer(body)),
            Binder::OptFlatMap => Type::optional(self.operand(body, OPTIONAL).inner()),
        };
        self.locals.pop();
        ty
    }
}
