//! The macros that go through a list or a map.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Evaluator;
use super::containers::{Entries, List};
use super::error::{Outcome, expected};
use super::val::{Data, Val};
use crate::expr::syntax::{Fold, Loop};

/// An index or a key, and the element or value there.
pub type Entry<'a> = (Val<'a>, Val<'a>);

/// The nth entry of a list or a map.
pub fn entry<'a>(range: &Val<'a>, nth: usize) -> Outcome<'a, Option<Entry<'a>>> {
    match &range.data {
        Data::List(list) => Ok(list.get(nth).map(|element| (nth.into(), element))),
        Data::Map(map) => Ok(map.entry(nth)),
        _ => Err(expected("a list or a map to go through", range)),
    }
}

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn repeat(&mut self, repeat: &'a Loop) -> Outcome<'a, Val<'a>> {
        match repeat.fold {
            Fold::All => self.quantify(repeat, false).map(Val::from),
            Fold::Exists => self.quantify(repeat, true).map(Val::from),
            Fold::ExistsOne => self.count(repeat).map(|count| Val::from(count == 1)),
            Fold::Filter | Fold::List => self.collect_list(repeat),
            Fold::Map | Fold::Entries => self.collect_map(repeat),
        }
    }

    /// Binds the loop's variables to an entry of `range`. One variable takes a map's key.
    pub(super) fn enter(&mut self, repeat: &Loop, range: &Val<'a>, (key, value): Entry<'a>) {
        match range.data {
            _ if repeat.pairs => self.locals.extend([key, value]),
            Data::Map(_) => self.locals.push(key),
            _ => self.locals.push(value),
        }
    }

    /// Calls `visit` with the variables bound, for each entry that passes the filter.
    fn visit(
        &mut self,
        repeat: &'a Loop,
        mut visit: impl FnMut(&mut Self) -> Outcome<'a, ControlFlow<()>>,
    ) -> Outcome<'a, ControlFlow<()>> {
        let range = self.eval(&repeat.range)?;
        let outer = self.locals.len();
        let mut nth = 0;
        while let Some(entry) = entry(&range, nth)? {
            self.enter(repeat, &range, entry);
            let passes = repeat.filter.as_ref().map_or(Ok(true), |filter| self.test(filter));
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

    fn quantify(&mut self, repeat: &'a Loop, decisive: bool) -> Outcome<'a, bool> {
        let mut first_error = None;
        let flow = self.visit(repeat, |this| match this.test(&repeat.body) {
            Ok(result) => Ok(if result == decisive { Break(()) } else { Continue(()) }),
            Err(error) => this.set_aside(error, &mut first_error).map(Continue),
        })?;
        if flow.is_break() { Ok(decisive) } else { first_error.map_or(Ok(!decisive), Err) }
    }

    fn count(&mut self, repeat: &'a Loop) -> Outcome<'a, usize> {
        let mut count = 0;
        self.visit(repeat, |this| {
            count += usize::from(this.test(&repeat.body)?);
            Ok(Continue(()))
        })
        .map(|_| count)
    }

    fn collect_list(&mut self, repeat: &'a Loop) -> Outcome<'a, Val<'a>> {
        let mut items = Vec::new();
        self.visit(repeat, |this| {
            let item = match repeat.fold {
                Fold::Filter if this.test(&repeat.body)? => this.local(0).clone(),
                Fold::Filter => return Ok(Continue(())),
                _ => this.eval(&repeat.body)?.or_origin(this.local(0).origin),
            };
            items.push(item);
            this.budget.elements(1).map(Continue)
        })
        .and_then(|_| List::build(items))
    }

    fn collect_map(&mut self, repeat: &'a Loop) -> Outcome<'a, Val<'a>> {
        let mut entries = Entries::default();
        self.visit(repeat, |this| {
            let result = this.eval(&repeat.body)?;
            let origin = this.local(0).origin;
            match (repeat.fold, &result.data) {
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
