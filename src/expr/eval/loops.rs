//! The macros that go through a list or a map.

use std::ops::ControlFlow::{self, Break, Continue};

use super::error::{EvalResult, expected};
use super::evaluator::Evaluator;
use super::lists;
use super::val::{Data, ListVal, MapEntries, Val};
use crate::expr::syntax::{Fold, Loop};

/// An index or a key, and the element or value there.
pub type KeyValue<'a> = (Val<'a>, Val<'a>);

/// The nth entry of a list or a map.
pub fn entry<'a>(range: &Val<'a>, nth: usize) -> EvalResult<'a, Option<KeyValue<'a>>> {
    match &range.data {
        Data::List(list) => Ok(list.get(nth).map(|element| (nth.into(), element))),
        Data::Map(map) => Ok(map.entry(nth)),
        _ => Err(expected("a list or a map to go through", range)),
    }
}

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn loop_expr(&mut self, loop_expr: &'a Loop) -> EvalResult<'a, Val<'a>> {
        match loop_expr.fold {
            Fold::All => self.quantify(loop_expr, false).map(Val::from),
            Fold::Exists => self.quantify(loop_expr, true).map(Val::from),
            Fold::ExistsOne => self.count(loop_expr).map(|count| Val::from(count == 1)),
            Fold::Filter | Fold::List => self.collect_list(loop_expr),
            Fold::Map | Fold::Entries => self.collect_map(loop_expr),
            Fold::SortBy => self.sort_by(loop_expr),
        }
    }

    /// Binds the loop's variables to an entry of `range`. One variable takes a map's key.
    pub(super) fn enter(&mut self, loop_expr: &Loop, range: &Val<'a>, (key, value): KeyValue<'a>) {
        match range.data {
            _ if loop_expr.pairs => self.locals.extend([key, value]),
            Data::Map(_) => self.locals.push(key),
            _ => self.locals.push(value),
        }
    }

    /// Calls `visit` with the variables bound, for each entry that passes the filter.
    fn visit(
        &mut self,
        loop_expr: &'a Loop,
        mut visit: impl FnMut(&mut Self) -> EvalResult<'a, ControlFlow<()>>,
    ) -> EvalResult<'a, ControlFlow<()>> {
        let range = self.eval(&loop_expr.range)?;
        let outer = self.locals.len();
        let mut nth = 0;
        while let Some(entry) = entry(&range, nth)? {
            self.enter(loop_expr, &range, entry);
            let passes = loop_expr.filter.as_ref().map_or(Ok(true), |filter| self.test(filter));
            let flow =
                passes.and_then(|passes| if passes { visit(self) } else { Ok(Continue(())) });
            self.locals.truncate(outer);
            if flow?.is_break() {
                return Ok(Break(()));
            }
            nth += 1;
        }
        Ok(Continue(()))
    }

    /// The variable that was bound `back` places before the last.
    pub(super) fn local(&self, back: usize) -> &Val<'a> {
        &self.locals[self.locals.len() - 1 - back]
    }

    fn quantify(&mut self, loop_expr: &'a Loop, short_circuit: bool) -> EvalResult<'a, bool> {
        let mut first_error = None;
        let flow = self.visit(loop_expr, |this| match this.test(&loop_expr.body) {
            Ok(result) => Ok(if result == short_circuit { Break(()) } else { Continue(()) }),
            Err(error) => this.defer_error(error, &mut first_error).map(Continue),
        })?;
        if flow.is_break() {
            Ok(short_circuit)
        } else {
            first_error.map_or(Ok(!short_circuit), Err)
        }
    }

    fn count(&mut self, loop_expr: &'a Loop) -> EvalResult<'a, usize> {
        let mut count = 0;
        self.visit(loop_expr, |this| {
            count += usize::from(this.test(&loop_expr.body)?);
            Ok(Continue(()))
        })
        .map(|_| count)
    }

    fn collect_list(&mut self, loop_expr: &'a Loop) -> EvalResult<'a, Val<'a>> {
        let mut items = Vec::new();
        self.visit(loop_expr, |this| {
            let item = match loop_expr.fold {
                Fold::Filter if this.test(&loop_expr.body)? => this.local(0).clone(),
                Fold::Filter => return Ok(Continue(())),
                _ => this.eval(&loop_expr.body)?.or_origin(this.local(0).origin),
            };
            items.push(item);
            this.budget.elements(1).map(Continue)
        })
        .and_then(|_| ListVal::build(items))
    }

    fn sort_by(&mut self, loop_expr: &'a Loop) -> EvalResult<'a, Val<'a>> {
        let mut pairs = Vec::new();
        self.visit(loop_expr, |this| {
            pairs.push((this.eval(&loop_expr.body)?, this.local(0).clone()));
            this.budget.elements(2).map(Continue)
        })
        .and_then(|_| lists::sorted(pairs, &mut self.budget))
    }

    fn collect_map(&mut self, loop_expr: &'a Loop) -> EvalResult<'a, Val<'a>> {
        let mut entries = MapEntries::default();
        self.visit(loop_expr, |this| {
            let result = this.eval(&loop_expr.body)?;
            let origin = this.local(0).origin;
            match (loop_expr.fold, &result.data) {
                (Fold::Map, _) => {
                    entries.add(this.local(1).clone(), result.or_origin(origin), &mut this.budget)
                }
                (_, Data::Map(map)) => map.iter().try_for_each(|(key, value)| {
                    entries.add(key, value.or_origin(origin), &mut this.budget)
                }),
                _ => Err(expected("a map of new entries", &result)),
            }
            .map(Continue)
        })
        .and_then(|_| entries.build())
    }
}
