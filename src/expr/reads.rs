//! Works out which top-level fields of a record an expression can read.

use std::collections::HashMap;

use compact_str::CompactString;

use super::functions::{Comparison, Function, OptionalFn};
use super::syntax::{Call, Expr, ExprKind, Fold, IndexExpr, Loop, Select};
use super::variable::Variable;

/// The fields of `self`, and of the elements of `group`, that some expressions need. If a record is
/// used in a way that this cannot follow, all its fields are needed.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    /// They are few, so a search is faster than a hash.
    fields: Vec<CompactString>,
    whole: bool,
}

impl Reads {
    /// Whether `field` may be read.
    pub fn keeps(&self, field: &str) -> bool {
        self.whole || self.fields.iter().any(|read| read == field)
    }

    /// Whether any field may be read.
    pub fn whole(&self) -> bool {
        self.whole
    }

    pub(super) fn note(&mut self, expr: &Expr) {
        ReadsVisitor { reads: self, locals: Vec::new(), lets: HashMap::new() }.consume(expr);
    }
}

/// Whether a value, optional or not, may be a record or a list of records.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Provenance {
    Other,
    Record,
    Records,
}

struct ReadsVisitor<'r> {
    reads: &'r mut Reads,
    locals: Vec<Provenance>,
    lets: HashMap<usize, Provenance>,
}

impl ReadsVisitor<'_> {
    /// Follows an expression whose value is used in full.
    fn consume(&mut self, expr: &Expr) {
        let provenance = self.follow(expr);
        self.escape(provenance);
    }

    fn consume_all<'x>(&mut self, all: impl IntoIterator<Item = &'x Expr>) -> Provenance {
        all.into_iter().for_each(|expr| self.consume(expr));
        Provenance::Other
    }

    /// Marks every field as read if a record is used where it cannot be followed.
    fn escape(&mut self, provenance: Provenance) -> Provenance {
        self.reads.whole |= provenance != Provenance::Other;
        Provenance::Other
    }

    fn follow(&mut self, expr: &Expr) -> Provenance {
        match &expr.kind {
            ExprKind::Variable(Variable::Record) => Provenance::Record,
            ExprKind::Variable(Variable::Group) => Provenance::Records,
            ExprKind::Literal(_) | ExprKind::UInt(_) | ExprKind::Bytes(_) | ExprKind::Type(_) => {
                Provenance::Other
            }
            ExprKind::Variable(_) | ExprKind::Unresolved(_) => Provenance::Other,
            ExprKind::Local(back) => self.locals[self.locals.len() - 1 - back],
            ExprKind::Let(_, ast) => {
                // The body is followed once for all calls, so a record that is passed is kept whole.
                for nth in self.locals.len() - ast.parameters..self.locals.len() {
                    self.escape(self.locals[nth]);
                }
                let known = self.lets.get(&ast.identity()).copied();
                let provenance = known.unwrap_or_else(|| self.follow(&ast.root));
                *self.lets.entry(ast.identity()).or_insert(provenance)
            }
            ExprKind::List(elements, _) => self.consume_all(elements.iter().map(|it| &it.value)),
            ExprKind::Map(entries) => {
                self.consume_all(entries.iter().flat_map(|(key, it)| [key, &it.value]))
            }
            ExprKind::Select(select) | ExprKind::Has(select) => {
                let Select { operand, field, .. } = &**select;
                self.field(operand, field)
            }
            ExprKind::Index(index) => self.index(index),
            ExprKind::Not(operand) | ExprKind::Negate(operand) => self.consume_all([&**operand]),
            ExprKind::Logic { operands, .. } => self.consume_all(operands),
            ExprKind::Compare(comparison, pair) => self.compare(*comparison, pair),
            ExprKind::Compute(_, pair) => self.consume_all(&**pair),
            ExprKind::Ternary(parts) => self.consume_all(&**parts),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Loop(loop_expr) => self.loop_expr(loop_expr),
            ExprKind::Bind(_, pair) => {
                let value = self.follow(&pair[0]);
                self.locals.push(value);
                let result = self.follow(&pair[1]);
                self.locals.pop();
                result
            }
        }
    }

    fn field(&mut self, operand: &Expr, name: &str) -> Provenance {
        if self.follow(operand) == Provenance::Record && !self.reads.keeps(name) {
            self.reads.fields.push(name.into());
        }
        Provenance::Other
    }

    fn index(&mut self, index: &IndexExpr) -> Provenance {
        if let Some(name) = index.key.literal_text() {
            return self.field(&index.operand, name);
        }
        self.consume(&index.key);
        let container = self.follow(&index.operand);
        self.element(container)
    }

    fn element(&mut self, container: Provenance) -> Provenance {
        if container == Provenance::Records { Provenance::Record } else { self.escape(container) }
    }

    fn compare(&mut self, comparison: Comparison, pair: &[Expr; 2]) -> Provenance {
        match (comparison, pair[0].literal_text()) {
            (Comparison::In, Some(name)) => self.field(&pair[1], name),
            // No record equals a literal, whichever fields it has.
            _ if pair[1].literal().is_some() => {
                self.follow(&pair[0]);
                Provenance::Other
            }
            _ => self.consume_all(pair),
        }
    }

    fn call(&mut self, call: &Call) -> Provenance {
        let Some((first, rest)) = call.arguments.split_first() else { return Provenance::Other };
        let provenance = self.follow(first);
        self.consume_all(rest);
        match (call.signature.function, provenance) {
            (Function::Size, Provenance::Records) => Provenance::Other,
            (Function::Optional(OptionalFn::HasValue), _) => Provenance::Other,
            (Function::Optional(OptionalFn::Value | OptionalFn::OrValue) | Function::Dyn, _) => {
                provenance
            }
            (Function::Optional(OptionalFn::First | OptionalFn::Last), _) => {
                self.element(provenance)
            }
            _ => self.escape(provenance),
        }
    }

    fn loop_expr(&mut self, loop_expr: &Loop) -> Provenance {
        let range = self.follow(&loop_expr.range);
        let element = self.element(range);
        let outer = self.locals.len();
        if loop_expr.pairs {
            self.locals.push(Provenance::Other);
        }
        self.locals.push(element);
        self.consume_all(&loop_expr.filter);
        let body = self.follow(&loop_expr.body);
        self.locals.truncate(outer);
        match (loop_expr.fold, body) {
            (Fold::Filter | Fold::SortBy, _) if element == Provenance::Record => {
                Provenance::Records
            }
            (Fold::List, Provenance::Record) => Provenance::Records,
            _ => self.escape(body),
        }
    }
}
