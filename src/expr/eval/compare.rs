//! Equality, order and membership.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::error::{Budget, EvalResult, expected, operand_error};
use super::val::{Data, ListVal, Val};
use crate::expr::functions::Comparison;

pub fn compare<'a>(
    comparison: Comparison,
    left: &Val<'a>,
    right: &Val<'a>,
    budget: &mut Budget,
) -> EvalResult<'a, bool> {
    let holds = match comparison {
        Comparison::Equal => return equal(left, right, budget),
        Comparison::Unequal => return Ok(!equal(left, right, budget)?),
        Comparison::In => return contains(right, left, budget),
        Comparison::Less => Ordering::is_lt,
        Comparison::AtMost => Ordering::is_le,
        Comparison::Greater => Ordering::is_gt,
        Comparison::AtLeast => Ordering::is_ge,
    };
    Ok(order(left, right, budget)?.is_some_and(holds))
}

fn contains<'a>(
    container: &Val<'a>,
    wanted: &Val<'a>,
    budget: &mut Budget,
) -> EvalResult<'a, bool> {
    match (&container.data, wanted.as_str()) {
        (Data::List(ListVal::Constant(nodes) | ListVal::Input(nodes)), Some(text)) => {
            budget.spend(nodes.len() / 4)?;
            for node in nodes.iter().filter_map(|node| node.as_str()) {
                if same_bytes(node.as_bytes(), text.as_bytes(), budget)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        (Data::List(list), _) => {
            for element in list.iter() {
                if equal(&element, wanted, budget)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        (Data::Map(map), _) => Ok(map.get(wanted, budget)?.is_some()),
        _ => Err(expected("a list or a map after `in`", container)),
    }
}

#[inline]
fn same_bytes<'a>(a: &[u8], b: &[u8], budget: &mut Budget) -> EvalResult<'a, bool> {
    if a.len() != b.len() {
        return Ok(false);
    }
    budget.scan(a.len())?;
    Ok(a == b)
}

fn equal<'a>(left: &Val<'a>, right: &Val<'a>, budget: &mut Budget) -> EvalResult<'a, bool> {
    budget.spend(1)?;
    Ok(match (&left.data, &right.data) {
        (Data::Str(a), Data::Str(b)) => same_bytes(a.as_bytes(), b.as_bytes(), budget)?,
        (Data::Bytes(a), Data::Bytes(b)) => same_bytes(a, b, budget)?,
        (Data::Null, Data::Null) => true,
        (Data::Bool(a), Data::Bool(b)) => a == b,
        (Data::Timestamp(a), Data::Timestamp(b)) => a == b,
        (Data::Duration(a), Data::Duration(b)) => a == b,
        (Data::Type(a), Data::Type(b)) => a == b,
        (Data::Url(a), Data::Url(b)) => same_bytes(a.text.as_bytes(), b.text.as_bytes(), budget)?,
        (Data::Optional(a), Data::Optional(b)) => match (a.get(), b.get()) {
            (Some(a), Some(b)) => equal(&a, &b, budget)?,
            (a, b) => a.is_none() && b.is_none(),
        },
        (Data::List(a), Data::List(b)) if a.len() == b.len() => {
            for (a, b) in a.iter().zip(b.iter()) {
                if !equal(&a, &b, budget)? {
                    return Ok(false);
                }
            }
            true
        }
        (Data::Map(a), Data::Map(b)) if a.len() == b.len() => {
            for (key, value) in a.iter() {
                match b.get(&key, budget)? {
                    Some(other) if equal(&value, &other, budget)? => {}
                    _ => return Ok(false),
                }
            }
            true
        }
        (a, b) => order_numbers(a, b) == Some(Ordering::Equal),
    })
}

/// Orders two values. `None` if either is NaN.
pub fn order<'a>(
    left: &Val<'a>,
    right: &Val<'a>,
    budget: &mut Budget,
) -> EvalResult<'a, Option<Ordering>> {
    let mut bytes = |a: &[u8], b: &[u8]| budget.scan(a.len().min(b.len())).map(|()| a.cmp(b));
    Ok(Some(match (&left.data, &right.data) {
        (a, b) if a.as_double().and(b.as_double()).is_some() => return Ok(order_numbers(a, b)),
        (Data::Str(a), Data::Str(b)) => bytes(a.as_bytes(), b.as_bytes())?,
        (Data::Bytes(a), Data::Bytes(b)) => bytes(a, b)?,
        (Data::Bool(a), Data::Bool(b)) => a.cmp(b),
        (Data::Timestamp(a), Data::Timestamp(b)) => a.cmp(b),
        (Data::Duration(a), Data::Duration(b)) => a.cmp(b),
        _ => {
            let message = format!("cannot order {} and {}", left.type_of(), right.type_of());
            return Err(operand_error(message, [left, right]));
        }
    }))
}

/// Orders two numbers. Integers compare exactly; against a double, CEL converts the integer first.
fn order_numbers(a: &Data<'_>, b: &Data<'_>) -> Option<Ordering> {
    match (a, b) {
        (Data::Double(_), _) | (_, Data::Double(_)) => a.as_double()?.partial_cmp(&b.as_double()?),
        _ => Some(a.as_integer()?.cmp(&b.as_integer()?)),
    }
}

/// Removes duplicates, keeping the first of each.
pub fn distinct<'a>(list: &ListVal<'a>, budget: &mut Budget) -> EvalResult<'a, Val<'a>> {
    let hasher = RandomState::default();
    let mut by_hash: foldhash::HashMap<u64, Vec<usize>> = foldhash::HashMap::default();
    let mut kept = Vec::new();
    'elements: for element in list.iter() {
        let earlier = by_hash.entry(hash_value(&element, &hasher, budget)?).or_default();
        for &nth in earlier.iter() {
            if equal(&kept[nth], &element, budget)? {
                continue 'elements;
            }
        }
        budget.elements(3)?;
        earlier.push(kept.len());
        kept.push(element);
    }
    ListVal::build(kept)
}

/// A hash that is the same for equal values.
fn hash_value<'a>(
    value: &Val<'a>,
    hasher: &RandomState,
    budget: &mut Budget,
) -> EvalResult<'a, u64> {
    budget.spend(2)?;
    let mut bytes = |bytes: &[u8]| budget.scan(bytes.len() * 2).map(|()| hasher.hash_one(bytes));
    match &value.data {
        Data::Str(text) => bytes(text.as_bytes()),
        Data::Bytes(content) => bytes(content),
        Data::Bool(flag) => Ok(u64::from(*flag)),
        Data::Timestamp(time) => Ok(hasher.hash_one(time)),
        Data::Duration(length) => Ok(hasher.hash_one(length)),
        Data::Optional(optional) => {
            optional.get().map_or(Ok(0), |it| hash_value(&it, hasher, budget))
        }
        Data::List(list) => list.iter().try_fold(0, |before, element| {
            Ok(hasher.hash_one((before, hash_value(&element, hasher, budget)?)))
        }),
        Data::Map(map) => map.iter().try_fold(0_u64, |sum, (key, value)| {
            let entry = (hash_value(&key, hasher, budget)?, hash_value(&value, hasher, budget)?);
            Ok(sum.wrapping_add(hasher.hash_one(entry)))
        }),
        // Adding zero turns -0.0 into 0.0.
        other => Ok(hasher.hash_one(other.as_double().map(|number| (number + 0.0).to_bits()))),
    }
}
