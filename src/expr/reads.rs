//! Works out which top-level fields of a record an expression can read.

use std::collections::{BTreeSet, HashMap};

use compact_str::CompactString;

use super::Variable;
use super::functions::{Comparison, Function, Optional};
use super::syntax::{Call, Expr, Fold, Index, Kind, Loop, Select};

/// The fields of `self`, and of the elements of `group`, that some expressions need.
/// It errs towards keeping: a record that goes where this cannot follow is kept whole.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    fields: BTreeSet<CompactString>,
    whole: bool,
}

impl Reads {
    pub fn keeps(&self, field: &str) -> bool {
        self.whole || self.fields.contains(field)
    }

    pub fn whole(&self) -> bool {
        self.whole
    }

    pub(super) fn note(&mut self, expr: &Expr) {
        Flow { reads: self, locals: Vec::new(), lets: HashMap::new() }.consume(expr);
    }
}

/// What an expression's value may be, optional or not.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Carries {
    Other,
    Record,
    Records,
}

struct Flow<'r> {
    reads: &'r mut Reads,
    locals: Vec<Carries>,
    lets: HashMap<usize, Carries>,
}

impl Flow<'_> {
    /// Follows an expression whose value is used in full.
    fn consume(&mut self, expr: &Expr) {
        let carried = self.follow(expr);
        self.escape(carried);
    }

    fn consume_all<'x>(&mut self, all: impl IntoIterator<Item = &'x Expr>) -> Carries {
        all.into_iter().for_each(|expr| self.consume(expr));
        Carries::Other
    }

    fn escape(&mut self, carried: Carries) -> Carries {
        self.reads.whole |= carried != Carries::Other;
        Carries::Other
    }

    fn follow(&mut self, expr: &Expr) -> Carries {
        match &expr.kind {
            Kind::Variable(Variable::Record) => Carries::Record,
            Kind::Variable(Variable::Group) => Carries::Records,
            Kind::Literal(_) | Kind::UInt(_) | Kind::Bytes(_) | Kind::Type(_) => Carries::Other,
            Kind::Variable(_) | Kind::Unresolved(_) => Carries::Other,
            Kind::Local(back) => self.locals[self.locals.len() - 1 - back],
            Kind::Let(_, program) => {
                let known = self.lets.get(&program.identity()).copied();
                let carried = known.unwrap_or_else(|| self.follow(&program.0.root));
                *self.lets.entry(program.identity()).or_insert(carried)
            }
            Kind::List(elements, _) => self.consume_all(elements.iter().map(|it| &it.value)),
            Kind::Map(entries) => {
                self.consume_all(entries.iter().flat_map(|(key, it)| [key, &it.value]))
            }
            Kind::Select(select) | Kind::Has(select) => {
                let Select { operand, field, .. } = &**select;
                self.field(operand, field)
            }
            Kind::Index(index) => self.index(index),
            Kind::Not(operand) | Kind::Negate(operand) => self.consume_all([&**operand]),
            Kind::Logic { operands, .. } => self.consume_all(operands),
            Kind::Compare(comparison, pair) => self.compare(*comparison, pair),
            Kind::Compute(_, pair) => self.consume_all(&**pair),
            Kind::Ternary(parts) => self.consume_all(&**parts),
            Kind::Call(call) => self.call(call),
            Kind::Loop(repeat) => self.repeat(repeat),
            Kind::Bind(_, pair) => {
                let value = self.follow(&pair[0]);
                self.locals.push(value);
                let result = self.follow(&pair[1]);
                self.locals.pop();
                result
            }
        }
    }

    fn field(&mut self, operand: &Expr, name: &str) -> Carries {
        if self.follow(operand) == Carries::Record {
            self.reads.fields.insert(name.into());
        }
        Carries::Other
    }

    fn index(&mut self, index: &Index) -> Carries {
        if let Some(name) = index.key.literal_text() {
            return self.field(&index.operand, name);
        }
        self.consume(&index.key);
        let container = self.follow(&index.operand);
        self.element(container)
    }

    fn element(&mut self, container: Carries) -> Carries {
        if container == Carries::Records { Carries::Record } else { self.escape(container) }
    }

    fn compare(&mut self, comparison: Comparison, pair: &[Expr; 2]) -> Carries {
        match (comparison, pair[0].literal_text()) {
            (Comparison::In, Some(name)) => self.field(&pair[1], name),
            // No record equals a literal, whichever fields it has.
            _ if pair[1].literal().is_some() => {
                self.follow(&pair[0]);
                Carries::Other
            }
            _ => self.consume_all(pair),
        }
    }

    fn call(&mut self, call: &Call) -> Carries {
        let Some((first, rest)) = call.arguments.split_first() else { return Carries::Other };
        let carried = self.follow(first);
        self.consume_all(rest);
        match (call.signature.function, carried) {
            (Function::Size, Carries::Records) => Carries::Other,
            (Function::Optional(Optional::HasValue), _) => Carries::Other,
            (Function::Optional(Optional::Value | Optional::OrValue) | Function::Dyn, _) => carried,
            (Function::Optional(Optional::First | Optional::Last), _) => self.element(carried),
            _ => self.escape(carried),
        }
    }

    fn repeat(&mut self, repeat: &Loop) -> Carries {
        let range = self.follow(&repeat.range);
        let element = self.element(range);
        let outer = self.locals.len();
        self.locals.extend(repeat.pairs.then_some(Carries::Other).into_iter().chain([element]));
        self.consume_all(&repeat.filter);
        let body = self.follow(&repeat.body);
        self.locals.truncate(outer);
        match (repeat.fold, body) {
            (Fold::Filter, _) if element == Carries::Record => Carries::Records,
            (Fold::List, Carries::Record) => Carries::Records,
            _ => self.escape(body),
        }
    }
}
