//! Types a scalar by the YAML 1.2 core schema, in which `yes`, `on` and dates are strings.

use granit_parser::{ScalarStyle, Tag};

use crate::value::Value;

/// The value of a scalar. `None` if the text is not of the type that its tag names.
pub fn resolve(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Option<Value> {
    let string = || Value::String(text.into());
    match tag.map(Tag::core_suffix) {
        None if matches!(style, ScalarStyle::Plain { .. }) => Some(
            null(text).or_else(|| boolean(text)).or_else(|| number(text)).unwrap_or_else(string),
        ),
        Some(Some("null")) => null(text),
        Some(Some("bool")) => boolean(text),
        Some(Some("int")) => integer(text),
        Some(Some("float")) => float(text),
        _ => Some(string()),
    }
}

fn null(text: &str) -> Option<Value> {
    matches!(text, "" | "~" | "null" | "Null" | "NULL").then_some(Value::Null)
}

fn boolean(text: &str) -> Option<Value> {
    match text {
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        _ => None,
    }
}

fn number(text: &str) -> Option<Value> {
    integer(text).or_else(|| float(text))
}

fn integer(text: &str) -> Option<Value> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        _ => (unsigned(text), 10),
    };
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
        return None;
    }
    if radix == 10 {
        return Some(Value::integer(text));
    }
    // A number over 64 bits is a hash or an address. Keeping it as text keeps it exact.
    let number = u64::from_str_radix(digits, radix).ok()?;
    Some(i64::try_from(number).map_or(Value::UInt(number), Value::Int))
}

fn float(text: &str) -> Option<Value> {
    let number = match unsigned(text) {
        ".inf" | ".Inf" | ".INF" if text.starts_with('-') => f64::NEG_INFINITY,
        ".inf" | ".Inf" | ".INF" => f64::INFINITY,
        _ if matches!(text, ".nan" | ".NaN" | ".NAN") => f64::NAN,
        // Rust also parses `inf` and `nan`, which YAML does not.
        digits if digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
            text.parse().ok()?
        }
        _ => return None,
    };
    Some(Value::Float(number))
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

/// Whether `tag` names a scalar type of the core schema.
pub fn is_core(tag: &Tag) -> bool {
    matches!(tag.core_suffix(), Some("str" | "int" | "float" | "bool" | "null"))
}
