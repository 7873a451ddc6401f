//! Converts between the tree and plain JSON values.

use serde_json::Value as Json;

use super::node::{Member, Node, Value};

impl From<&Json> for Node {
    fn from(json: &Json) -> Self {
        Self::from(match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(*flag),
            Json::Number(number) => (number.as_i64().map(Value::Int))
                .or_else(|| number.as_u64().map(Value::UInt))
                .unwrap_or_else(|| Value::Float(number.as_f64().unwrap_or(f64::NAN))),
            Json::String(text) => Value::String(text.into()),
            Json::Array(items) => Value::List(items.iter().map(Self::from).collect()),
            Json::Object(members) => Value::Map(
                members.iter().map(|(key, value)| Member::new(key, value.into())).collect(),
            ),
        })
    }
}

impl Node {
    /// Converts to JSON. Infinity and NaN become null.
    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::from(*flag),
            Value::Int(number) => Json::from(*number),
            Value::UInt(number) => Json::from(*number),
            Value::Float(number) => Json::from(*number),
            Value::String(text) => Json::from(text.as_str()),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(map) => map
                .members()
                .iter()
                .map(|member| (member.key.as_str(), member.value.to_json()))
                .collect(),
        }
    }

    /// A string as it is, nothing for null, and any other value as JSON.
    pub fn to_text(&self) -> String {
        match &self.value {
            Value::String(text) => text.to_string(),
            Value::Null => String::new(),
            _ => self.to_json().to_string(),
        }
    }

    /// A text form that is the same for equal values, whatever their formatting or key order.
    pub fn canonical(&self) -> String {
        let mut text = String::new();
        self.write_canonical(&mut text);
        text
    }

    fn write_canonical(&self, out: &mut String) {
        match &self.value {
            Value::Null => out.push_str("null"),
            Value::Bool(flag) => out.push_str(&flag.to_string()),
            Value::Int(number) => out.push_str(&number.to_string()),
            Value::UInt(number) => out.push_str(&number.to_string()),
            Value::Float(number) => out.push_str(&number.to_string()),
            Value::String(text) => write_quoted(text, out),
            Value::List(items) => {
                out.push('[');
                for item in items {
                    item.write_canonical(out);
                    out.push(',');
                }
                out.push(']');
            }
            Value::Map(map) => {
                let mut members: Vec<&Member> = map.members().iter().collect();
                members.sort_by_key(|&member| &member.key);
                out.push('{');
                for member in members {
                    write_quoted(&member.key, out);
                    member.value.write_canonical(out);
                    out.push(',');
                }
                out.push('}');
            }
        }
    }
}

fn write_quoted(text: &str, out: &mut String) {
    out.reserve(text.len() + 2);
    out.push('"');
    for c in text.chars() {
        if c == '"' || c == '\\' {
            out.push('\\');
        }
        out.push(c);
    }
    out.push('"');
}
