//! Adds up, compares and sorts the elements of a list, and lists the leaves of a tree.

use std::cmp::Ordering;

use super::arithmetic::compute;
use super::compare::order;
use super::error::{Budget, EvalResult, expected, operand_error};
use super::val::{Data, ListVal, MapEntries, Val};
use crate::expr::functions::{Arithmetic, ListFn};
use crate::expr::type_set::{DURATION, NUMBER, ORDERED};

pub fn apply<'a>(
    function: ListFn,
    list: &ListVal<'a>,
    budget: &mut Budget,
) -> EvalResult<'a, Val<'a>> {
    budget.elements(list.len())?;
    match function {
        ListFn::Sum => sum(list, budget),
        ListFn::Min => extreme(list, Ordering::Less, budget),
        ListFn::Max => extreme(list, Ordering::Greater, budget),
        ListFn::Sort => sorted(list.iter().map(|value| (value.clone(), value)).collect(), budget),
    }
}

/// JSON has one sort of number, so an int among doubles counts as a double.
fn sum<'a>(list: &ListVal<'a>, budget: &mut Budget) -> EvalResult<'a, Val<'a>> {
    let has_doubles = list.iter().any(|value| matches!(value.data, Data::Double(_)));
    let mut total: Option<Val<'a>> = None;
    for mut value in list.iter() {
        if !value.type_of().intersects(NUMBER.or(DURATION)) {
            return Err(expected("a number or a duration to add up", &value));
        } else if let Some(number) = value.data.as_double().filter(|_| has_doubles) {
            value.data = Data::Double(number);
        }
        total = Some(match total {
            Some(total) => compute(Arithmetic::Add, &total, &value, budget)?,
            None => value,
        });
    }
    Ok(total.unwrap_or(Data::Int(0).into()))
}

fn extreme<'a>(
    list: &ListVal<'a>,
    wanted: Ordering,
    budget: &mut Budget,
) -> EvalResult<'a, Val<'a>> {
    let mut best = list
        .get(0)
        .ok_or_else(|| operand_error("an empty list has no least or greatest element", []))?;
    for value in list.iter() {
        if order(&value, &best, budget)? == Some(wanted) {
            best = value;
        }
    }
    Ok(best)
}

/// The values in the order of their keys. Those with equal keys keep their order.
pub fn sorted<'a>(
    mut pairs: Vec<(Val<'a>, Val<'a>)>,
    budget: &mut Budget,
) -> EvalResult<'a, Val<'a>> {
    let rounds = pairs.len().checked_ilog2().unwrap_or(0) as usize + 1;
    for (key, _) in &pairs {
        if !key.type_of().intersects(ORDERED) || order(key, &pairs[0].0, budget)?.is_none() {
            return Err(expected("a value that can be sorted", key));
        }
        budget.spend(2 * rounds)?;
        budget.scan(key.as_str().map_or(0, str::len) * rounds)?;
    }
    // Among doubles, large ints would have no total order.
    if pairs.iter().any(|(key, _)| matches!(key.data, Data::Double(_))) {
        for (key, _) in &mut pairs {
            key.data = Data::Double(key.data.as_double().unwrap_or_default());
        }
    }
    // The comparisons are paid for, and none can fail.
    pairs.sort_by(|a, b| {
        order(&a.0, &b.0, &mut Budget::full()).ok().flatten().unwrap_or(Ordering::Equal)
    });
    ListVal::build(pairs.into_iter().map(|(_, value)| value).collect())
}

/// `{path, value}` for each value that is neither a list nor a map. A path has the keys that lead to it.
pub fn leaves<'a>(root: &Val<'a>, budget: &mut Budget) -> EvalResult<'a, Val<'a>> {
    let (mut leaves, mut waiting) = (Vec::new(), vec![(String::new(), root.clone())]);
    while let Some((path, value)) = waiting.pop() {
        budget.elements(4)?;
        let first_child = waiting.len();
        match &value.data {
            Data::List(list) => {
                budget.text(path.len().saturating_mul(list.len()))?;
                waiting.extend(list.iter().map(|child| (path.clone(), child)));
            }
            Data::Map(map) => {
                budget.text(path.len().saturating_mul(map.len()))?;
                let dot = if path.is_empty() { "" } else { "." };
                for (key, child) in map.iter() {
                    waiting.push(([&path, dot, key.as_str().unwrap_or_default()].concat(), child));
                }
            }
            _ => {
                let (origin, mut entries) = (value.origin, MapEntries::default());
                entries.add("path".into(), path.into(), budget)?;
                entries.add("value".into(), value, budget)?;
                leaves.push(entries.build()?.or_origin(origin));
            }
        }
        waiting[first_child..].reverse();
    }
    ListVal::build(leaves)
}
