//! Conversions between CEL's types, and from a value back to plain data.

use std::rc::Rc;

use base64::Engine;
use chrono::DateTime;

use super::error::{Budget, EvalResult};
use super::val::{Data, Val};
use crate::expr::time;
use crate::expr::type_set::*;
use crate::value::{Member, Node, Value};

const TWO_TO_THE_63: f64 = (1_u64 << 63) as f64;

/// Converts `value` to the type `ty`. `None` if it cannot be represented.
pub fn convert<'a>(value: &Val<'a>, ty: TypeSet) -> Option<Data<'a>> {
    Some(match (ty, &value.data) {
        (_, same) if value.type_of() == ty => same.clone(),
        (BOOL, Data::Str(text)) => match &**text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Data::Bool(true),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Data::Bool(false),
            _ => return None,
        },
        (INT, Data::UInt(number)) => Data::Int((*number).try_into().ok()?),
        (INT, Data::Double(number)) if number.abs() < TWO_TO_THE_63 => Data::Int(*number as i64),
        (INT, Data::Str(text)) => Data::Int(text.parse().ok()?),
        (INT, Data::Timestamp(at)) => Data::Int(at.timestamp()),
        (UINT, Data::Int(number)) => Data::UInt((*number).try_into().ok()?),
        (UINT, Data::Double(number)) if (0.0..2.0 * TWO_TO_THE_63).contains(number) => {
            Data::UInt(*number as u64)
        }
        (UINT, Data::Str(text)) => Data::UInt(text.parse().ok()?),
        (DOUBLE, Data::Str(text)) => Data::Double(text.parse().ok()?),
        (DOUBLE, number) => Data::Double(number.as_double()?),
        (STRING, Data::Bytes(bytes)) => Val::from(String::from_utf8(bytes.to_vec()).ok()?).data,
        (STRING, other) => Val::from(scalar_text(other)?).data,
        (BYTES, Data::Str(text)) => Data::Bytes(Rc::new(text.as_bytes().to_vec())),
        (TIMESTAMP, Data::Str(text)) => Data::Timestamp(time::parse_timestamp(text)?),
        (TIMESTAMP, Data::Int(seconds)) => {
            Data::Timestamp(time::in_range(DateTime::from_timestamp(*seconds, 0)?)?)
        }
        (DURATION, Data::Str(text)) => Data::Duration(time::parse_duration(text)?),
        _ => return None,
    })
}

/// The result of CEL's `string()` for a bool, a number or a time.
pub fn scalar_text(data: &Data<'_>) -> Option<String> {
    Some(match *data {
        Data::Bool(flag) => flag.to_string(),
        Data::Int(number) => number.to_string(),
        Data::UInt(number) => number.to_string(),
        Data::Double(f64::INFINITY) => "Infinity".to_owned(),
        Data::Double(f64::NEG_INFINITY) => "-Infinity".to_owned(),
        Data::Double(number) => number.to_string(),
        Data::Timestamp(at) => time::timestamp_text(at),
        Data::Duration(length) => time::duration_text(length),
        _ => return None,
    })
}

/// Converts to plain data. Values with no JSON type become strings.
pub fn to_node<'a>(value: &Val<'a>, budget: &mut Budget) -> EvalResult<'a, Node> {
    budget.elements(1)?;
    let mut string = |text: &str| budget.text(text.len()).map(|()| Value::String(text.into()));
    Ok(Node::from(match &value.data {
        Data::Null => Value::Null,
        Data::Bool(flag) => Value::Bool(*flag),
        Data::Int(number) => Value::Int(*number),
        Data::UInt(number) => i64::try_from(*number).map_or(Value::UInt(*number), Value::Int),
        Data::Double(number) => Value::Float(*number),
        Data::Str(text) => string(text)?,
        Data::Bytes(bytes) => string(&base64::prelude::BASE64_STANDARD.encode(&**bytes))?,
        Data::Timestamp(at) => string(&time::timestamp_text(*at))?,
        Data::Duration(length) => string(&time::duration_text(*length))?,
        Data::Url(url) => string(&url.text)?,
        Data::Type(ty) => string(ty.type_name())?,
        Data::Optional(optional) => return to_node(&optional.get().unwrap_or(Val::NULL), budget),
        Data::List(list) => {
            let mut items = Vec::new();
            for element in list.iter() {
                items.push(to_node(&element, budget)?);
            }
            Value::List(items)
        }
        Data::Map(map) => {
            let mut members = Vec::new();
            for (key, value) in map.iter() {
                let key_text = scalar_text(&key.data);
                let key = key.as_str().or(key_text.as_deref()).unwrap_or_default();
                budget.text(key.len())?;
                members.push(Member::new(key, to_node(&value, budget)?));
            }
            Value::Map(members.into_iter().collect())
        }
    }))
}
