//! `+`, `-`, `*`, `/` and `%`. Nothing wraps round: an overflow is an error.

use std::rc::Rc;

use chrono::TimeDelta;

use super::error::{Budget, EvalResult, expected, operand_error};
use super::val::{Data, ListVal, Val};
use crate::expr::functions::Arithmetic::{self, Add, Divide, Multiply, Remainder, Subtract};
use crate::expr::time;

pub fn negate<'a>(operand: &Val<'a>) -> EvalResult<'a, Val<'a>> {
    let data = match operand.data {
        Data::Int(number) => number.checked_neg().map(Data::Int),
        Data::Double(number) => Some(Data::Double(-number)),
        Data::Duration(length) => length.checked_neg().map(Data::Duration),
        _ => return Err(expected("an int, a double or a duration after `-`", operand)),
    };
    let data = data.ok_or_else(|| operand_error("the result is out of range", [operand]))?;
    Ok(Val { data, origin: operand.origin })
}

pub fn compute<'a>(
    op: Arithmetic,
    left: &Val<'a>,
    right: &Val<'a>,
    budget: &mut Budget,
) -> EvalResult<'a, Val<'a>> {
    let data = match (&left.data, op, &right.data) {
        (Data::Int(_), Divide | Remainder, Data::Int(0))
        | (Data::UInt(_), Divide | Remainder, Data::UInt(0)) => {
            return Err(operand_error("division by zero", [right]));
        }
        (Data::Int(a), _, Data::Int(b)) => signed(op, *a, *b).map(Data::Int),
        (Data::UInt(a), _, Data::UInt(b)) => unsigned(op, *a, *b).map(Data::UInt),
        (Data::Double(a), Add, Data::Double(b)) => Some(Data::Double(a + b)),
        (Data::Double(a), Subtract, Data::Double(b)) => Some(Data::Double(a - b)),
        (Data::Double(a), Multiply, Data::Double(b)) => Some(Data::Double(a * b)),
        (Data::Double(a), Divide, Data::Double(b)) => Some(Data::Double(a / b)),
        (Data::Str(a), Add, Data::Str(b)) => {
            budget.text(a.len() + b.len())?;
            Some(Val::from([&**a, &**b].concat()).data)
        }
        (Data::Bytes(a), Add, Data::Bytes(b)) => {
            budget.text(a.len() + b.len())?;
            Some(Data::Bytes(Rc::new([&a[..], &b[..]].concat())))
        }
        (Data::List(a), Add, Data::List(b)) => {
            budget.elements(1 + a.len() + b.len())?;
            return ListVal::build(a.iter().chain(b.iter()).collect());
        }
        (Data::Duration(a), Add | Subtract, Data::Duration(b)) => {
            signed(op, *a, *b).map(Data::Duration)
        }
        (Data::Timestamp(at), Add | Subtract, Data::Duration(length))
        | (Data::Duration(length), Add, Data::Timestamp(at)) => {
            let shift = TimeDelta::nanoseconds(*length);
            let moved = at.checked_add_signed(if op == Add { shift } else { -shift });
            moved.and_then(time::in_range).map(Data::Timestamp)
        }
        (Data::Timestamp(a), Subtract, Data::Timestamp(b)) => {
            a.signed_duration_since(b).num_nanoseconds().map(Data::Duration)
        }
        _ => {
            return Err(operand_error(
                op.type_error(left.type_of(), right.type_of()),
                [left, right],
            ));
        }
    };
    let data = data.ok_or_else(|| operand_error("the result is out of range", [left, right]))?;
    Ok(Val { data, origin: left.origin.or(right.origin) })
}

fn signed(op: Arithmetic, a: i64, b: i64) -> Option<i64> {
    match op {
        Add => a.checked_add(b),
        Subtract => a.checked_sub(b),
        Multiply => a.checked_mul(b),
        Divide => a.checked_div(b),
        Remainder => a.checked_rem(b),
    }
}

fn unsigned(op: Arithmetic, a: u64, b: u64) -> Option<u64> {
    match op {
        Add => a.checked_add(b),
        Subtract => a.checked_sub(b),
        Multiply => a.checked_mul(b),
        Divide => a.checked_div(b),
        Remainder => a.checked_rem(b),
    }
}
