//! `'%s has %d'.format([a, b])`, as CEL's string extension defines it.

use super::convert::scalar_text;
use super::error::{Budget, EvalResult, operand_error};
use super::val::{Data, ListVal, Val};

pub fn format<'a>(
    layout: &str,
    values: &ListVal<'a>,
    budget: &mut Budget,
) -> EvalResult<'a, String> {
    let mut values = values.iter();
    let mut out = String::new();
    let mut rest = layout;
    while let Some((before, after)) = rest.split_once('%') {
        out.push_str(before);
        let (precision, verb, after) = clause(after)
            .ok_or_else(|| operand_error("`format` has a `%` that starts no clause", []))?;
        rest = after;
        if verb == '%' {
            out.push('%');
            continue;
        }
        let value =
            values.next().ok_or_else(|| operand_error("`format` has too few values", []))?;
        let text = match verb {
            's' => Some(describe(&value, budget)?),
            _ => number(verb, precision, &value.data),
        };
        let error = || {
            operand_error(format!("a clause of `format` cannot take {}", value.type_of()), [&value])
        };
        let text = text.ok_or_else(error)?;
        budget.elements(1)?;
        budget.text(text.len())?;
        out.push_str(&text);
    }
    Ok(out + rest)
}

/// The precision and the verb that `text` starts with, and what follows them.
fn clause(text: &str) -> Option<(usize, char, &str)> {
    let (precision, rest) = match text.strip_prefix('.') {
        Some(rest) => rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?),
        None => ("6", text),
    };
    let verb = rest.chars().next().filter(|verb| "%sdfebxXo".contains(*verb))?;
    Some((precision.parse::<u8>().ok()?.into(), verb, &rest[1..]))
}

fn number(verb: char, precision: usize, data: &Data<'_>) -> Option<String> {
    let hex = |bytes: &[u8]| {
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
    };
    Some(match (verb, data) {
        ('X', _) => number('x', precision, data)?.to_ascii_uppercase(),
        ('d' | 'f' | 'e', Data::Double(number)) if !number.is_finite() => scalar_text(data)?,
        ('d', Data::Int(_) | Data::UInt(_) | Data::Double(_)) => scalar_text(data)?,
        ('f', _) => format!("{:.precision$}", data.as_double()?),
        ('e', _) => {
            let plain = format!("{:.precision$e}", data.as_double()?);
            let (digits, exponent) = plain.split_once('e')?;
            format!("{digits}e{:+03}", exponent.parse::<i32>().ok()?)
        }
        ('b', Data::Bool(flag)) => u8::from(*flag).to_string(),
        ('x', Data::Str(text)) => hex(text.as_bytes()),
        ('x', Data::Bytes(bytes)) => hex(bytes),
        (_, Data::Int(_) | Data::UInt(_)) => {
            let integer = data.as_integer()?;
            let (sign, size) = (if integer < 0 { "-" } else { "" }, integer.abs());
            match verb {
                'b' => format!("{sign}{size:b}"),
                'o' => format!("{sign}{size:o}"),
                _ => format!("{sign}{size:x}"),
            }
        }
        _ => return None,
    })
}

fn describe<'a>(value: &Val<'a>, budget: &mut Budget) -> EvalResult<'a, String> {
    budget.elements(1)?;
    let mut parts = Vec::new();
    let text = match &value.data {
        Data::Str(text) => text.to_string(),
        Data::Bytes(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        Data::Type(ty) => ty.type_name().to_owned(),
        Data::Optional(optional) => describe(&optional.get().unwrap_or(Val::NULL), budget)?,
        Data::List(list) => {
            for element in list.iter() {
                parts.push(describe(&element, budget)?);
            }
            format!("[{}]", parts.join(", "))
        }
        Data::Map(map) => {
            let mut entries = Vec::new();
            for (key, value) in map.iter() {
                entries.push([describe(&key, budget)?, describe(&value, budget)?]);
            }
            entries.sort();
            parts.extend(entries.iter().map(|entry| entry.join(": ")));
            format!("{{{}}}", parts.join(", "))
        }
        other => scalar_text(other).unwrap_or_else(|| "null".to_owned()),
    };
    budget.text(text.len())?;
    Ok(text)
}
