//! Messages for schema errors. The validator's own messages echo values, which may be secrets.

use jsonschema::JsonType;
use jsonschema::error::ValidationErrorKind;
use serde_json::Value as Json;

use super::adapter::json_type;
use super::error::{SchemaError, SchemaErrorKind};
use crate::suggest;
use crate::value::Node;
use crate::words::{count, listed};

/// The maximum number of options in a message. More go in the help, to keep the message one line.
const OPTIONS_IN_MESSAGE: usize = 3;

impl SchemaError {
    /// The error's message. `whole` names the root value, such as "the record".
    pub fn message(&self, whole: &str) -> String {
        let path = self.pointer.dotted();
        let subject = if path.is_empty() { whole.to_owned() } else { format!("`{path}`") };
        match &self.kind {
            SchemaErrorKind::Missing(names) => {
                let fields = if names.len() == 1 { "field" } else { "fields" };
                format!(
                    "{subject} lacks the required {fields} {}",
                    listed(names.iter().map(|name| format!("`{name}`")), "and")
                )
            }
            SchemaErrorKind::UnknownKey { .. } => format!("{subject} is not a known key"),
            SchemaErrorKind::NotAmong { options, .. }
                if (1..=OPTIONS_IN_MESSAGE).contains(&options.len()) =>
            {
                format!("{subject} must be {}", either(options))
            }
            SchemaErrorKind::NotAmong { .. } => {
                format!("{subject} is not one of the allowed values")
            }
            SchemaErrorKind::WrongType { wanted, found } => {
                let mut wanted: Vec<_> = wanted.iter().map(type_name).collect();
                wanted.sort_unstable();
                format!("{subject} must be {}, not {found}", listed(wanted, "or"))
            }
            SchemaErrorKind::Other(requirement) => format!("{subject} {requirement}"),
        }
    }

    /// How to correct the error. `node` is the value that it is about.
    pub fn help(&self, node: &Node) -> String {
        match &self.kind {
            SchemaErrorKind::UnknownKey { meant: Some(meant) }
            | SchemaErrorKind::NotAmong { meant: Some(meant), .. } => suggest::did_you_mean(meant),
            SchemaErrorKind::UnknownKey { meant: None } => "Remove it.".to_owned(),
            SchemaErrorKind::Missing(names) => {
                if names.len() == 1 { "Add it." } else { "Add them." }.to_owned()
            }
            SchemaErrorKind::NotAmong { options, .. } if options.len() > OPTIONS_IN_MESSAGE => {
                format!("Use {}.", either(options))
            }
            SchemaErrorKind::WrongType { wanted, .. }
                if wanted.contains(JsonType::Boolean) && node.as_str().is_some() =>
            {
                "Write `true` or `false`, without quotes.".to_owned()
            }
            SchemaErrorKind::WrongType { wanted, .. }
                if wanted.contains(JsonType::String)
                    && !node.is_null()
                    && node.children().next().is_none() =>
            {
                "Write it as text, in quotes.".to_owned()
            }
            _ => "Correct the value.".to_owned(),
        }
    }
}

fn either(options: &[Json]) -> String {
    let shown = |option: &Json| {
        format!("`{}`", option.as_str().map_or_else(|| option.to_string(), str::to_owned))
    };
    listed(options.iter().map(shown), "or")
}

pub fn type_of(node: &Node) -> &'static str {
    type_name(json_type(node))
}

fn type_name(kind: JsonType) -> &'static str {
    match kind {
        JsonType::Array => "a list",
        JsonType::Boolean => "a boolean",
        JsonType::Integer => "an integer",
        JsonType::Null => "null",
        JsonType::Number => "a number",
        JsonType::Object => "a map",
        JsonType::String => "a string",
    }
}

/// Describes the requirement of a failed keyword, such as "must not be empty".
pub fn requirement(kind: &ValidationErrorKind) -> String {
    use ValidationErrorKind::*;

    let counted = |limit: u64, noun| count(usize::try_from(limit).unwrap_or(usize::MAX), noun);
    match kind {
        MinLength { limit: 1 } | MinItems { limit: 1 } | MinProperties { limit: 1 } => {
            "must not be empty".to_owned()
        }
        MinLength { limit } => format!("must have at least {}", counted(*limit, "character")),
        MaxLength { limit } => format!("must have at most {}", counted(*limit, "character")),
        MinItems { limit } => format!("must have at least {}", counted(*limit, "element")),
        MaxItems { limit } => format!("must have at most {}", counted(*limit, "element")),
        AdditionalItems { limit } => {
            format!("must have at most {}", count(*limit, "element"))
        }
        MinProperties { limit } => format!("must have at least {}", counted(*limit, "field")),
        MaxProperties { limit } => format!("must have at most {}", counted(*limit, "field")),
        Minimum { limit } => format!("must be at least {limit}"),
        Maximum { limit } => format!("must be at most {limit}"),
        ExclusiveMinimum { limit } => format!("must be more than {limit}"),
        ExclusiveMaximum { limit } => format!("must be less than {limit}"),
        MultipleOf { multiple_of } => format!("must be a multiple of {multiple_of}"),
        Pattern { pattern } if pattern == r"\S" => "must not be blank".to_owned(),
        Pattern { pattern } => format!("must match the pattern `{pattern}`"),
        Format { format } => match format.as_str() {
            "date-time" => "must be an RFC 3339 time, such as 2026-09-01T10:00:00Z".to_owned(),
            "date" => "must be a date, such as 2026-09-01".to_owned(),
            "uuid" => "must be a UUID".to_owned(),
            other => format!("must have the format `{other}`"),
        },
        UniqueItems => "must not repeat an element".to_owned(),
        FalseSchema | Not { .. } => "is not allowed here".to_owned(),
        OneOfMultipleValid { .. } => {
            "fits more than one form, and the schema allows just one".to_owned()
        }
        other => format!("breaks the schema's `{}`", other.keyword()),
    }
}
