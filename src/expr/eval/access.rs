//! Reads a field, a key or an element.
//!
//! After an optional access, a missing field later in the chain is absent, not an error. `.?` and
//! `has` treat null as having no fields, so that `old.?status` works for a new record.

use super::error::{BoxedError, Cause, EvalError, EvalResult, expected, operand_error};
use super::evaluator::Evaluator;
use super::val::{Data, ListVal, MapEntries, MapVal, OptionalVal, Val};
use crate::expr::syntax::{Expr, ExprKind, IndexExpr, Select};
use crate::expr::variable::{REFERENCES, Variable};
use crate::value::{self, Value};

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn select(&mut self, select: &'a Select) -> EvalResult<'a, Val<'a>> {
        // One part of `body` is computed without the others.
        if let ExprKind::Variable(Variable::Body) = select.operand.kind {
            match (self.body_part(&select.field), select.optional) {
                // A data file has no body.
                (part, true) => return Val::optional(part.ok()),
                (Ok(part), false) => return Ok(part),
                (Err(_), false) => {}
            }
        }
        if let Some((map, chained)) = self.record_map(&select.operand) {
            match (map.get(&select.field), chained || select.optional) {
                (Some(node), false) => return Ok(Val::input(node)),
                (Some(node), true) => {
                    return Ok(Val {
                        data: Data::Optional(OptionalVal::Input(node)),
                        origin: Some(node),
                    });
                }
                (None, true) => return Ok(Val::ABSENT),
                (None, false) => {}
            }
        }
        let operand = self.eval(&select.operand)?;
        let optional = select.optional || matches!(operand.data, Data::Optional(_));
        let Some(operand) = operand.present() else { return Ok(Val::ABSENT) };
        match field(&operand, &select.field, select.optional)? {
            found if optional => Val::optional(found),
            Some(value) => Ok(value),
            None => Err(missing(&operand, &select.field, true)),
        }
    }

    fn body_part(&self, name: &str) -> Result<Val<'a>, String> {
        match name {
            REFERENCES => Ok(Data::List(ListVal::References(self.env.host.references()?)).into()),
            _ => self.env.host.body(Some(name)).map(Val::input),
        }
    }

    /// All parts of `body`.
    pub(super) fn body(&mut self) -> EvalResult<'a, Val<'a>> {
        let lacking = |why| operand_error(why, []);
        let whole = self.env.host.body(None).map_err(lacking)?;
        let mut parts = MapEntries::default();
        for part in whole.as_map().into_iter().flat_map(value::Map::members) {
            parts.add(part.key.as_str().into(), Val::input(&part.value), &mut self.budget)?;
        }
        parts.add(
            REFERENCES.into(),
            self.body_part(REFERENCES).map_err(lacking)?,
            &mut self.budget,
        )?;
        Ok(parts.build()?.or_origin(Some(whole)))
    }

    /// The field that `has` asks about.
    pub(super) fn find_field(&mut self, select: &'a Select) -> EvalResult<'a, Option<Val<'a>>> {
        if let Some((map, _)) = self.record_map(&select.operand) {
            return Ok(map.get(&select.field).map(Val::input));
        }
        let operand = self.eval(&select.operand)?.present().unwrap_or(Val::NULL);
        field(&operand, &select.field, true)
    }

    /// The map at a path such as `self.a.?b`, and whether the path is optional. A fast path for the
    /// commonest operand.
    fn record_map(&self, path: &Expr) -> Option<(&'a value::Map, bool)> {
        let (node, optional) = match &path.kind {
            ExprKind::Variable(Variable::Record) => (self.env.record?, false),
            ExprKind::Select(select) => {
                let (map, optional) = self.record_map(&select.operand)?;
                (map.get(&select.field)?, optional || select.optional)
            }
            _ => return None,
        };
        match &node.value {
            Value::Map(map) => Some((map, optional)),
            _ => None,
        }
    }

    pub(super) fn index(&mut self, index: &'a IndexExpr) -> EvalResult<'a, Val<'a>> {
        let operand = self.eval(&index.operand)?;
        let optional = index.optional || matches!(operand.data, Data::Optional(_));
        let Some(operand) = operand.present() else { return Ok(Val::ABSENT) };
        let key = self.eval(&index.key)?;
        let found = match &operand.data {
            Data::Map(map) => map.get(&key, &mut self.budget)?,
            Data::List(list) => {
                let nth =
                    key.data.as_integer().ok_or_else(|| expected("an int as an index", &key))?;
                usize::try_from(nth).ok().and_then(|nth| list.get(nth))
            }
            Data::Null if index.optional => None,
            _ => return Err(expected("a list or a map before `[`", &operand)),
        };
        match (found, &operand.data, key.as_str()) {
            (found, ..) if optional => Val::optional(found),
            (Some(value), ..) => Ok(value),
            (None, Data::List(_), _) => {
                Err(operand_error("the index is out of range", [&operand, &key]))
            }
            (None, _, Some(name)) if key.origin.is_none() => {
                Err(missing(&operand, name, index.key.literal().is_some()))
            }
            (None, ..) => Err(operand_error(NO_SUCH_KEY, [&key, &operand])),
        }
    }
}

const NO_SUCH_KEY: &str = "the map has no such key";

fn field<'a>(
    operand: &Val<'a>,
    name: &str,
    null_is_empty: bool,
) -> EvalResult<'a, Option<Val<'a>>> {
    match &operand.data {
        Data::Map(map) => Ok(map.field(name)),
        Data::Null if null_is_empty => Ok(None),
        _ => {
            Err(operand_error(format!("cannot read `{name}` of {}", operand.type_of()), [operand]))
        }
    }
}

/// The error for a missing key. It names only a literal key: a computed one could be a record's
/// data.
#[cold]
fn missing<'a>(map: &Val<'a>, key: &str, literal: bool) -> BoxedError<'a> {
    let message = if literal { format!("there is no field `{key}`") } else { NO_SUCH_KEY.into() };
    match (&map.data, map.origin) {
        (Data::Map(MapVal::Input(_)), Some(parent)) => {
            Box::new(EvalError { message, cause: Cause::Missing { parent, key: key.to_owned() } })
        }
        _ => operand_error(message, []),
    }
}
