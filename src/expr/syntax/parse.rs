//! Runs `cel-core`'s parser, and rewords its errors.

use cel_core::ParseError;
use cel_core::parser::{ParseOptions, parse_with_options};

use super::ast::{Ast, Let};
use super::{lower, scan};
use crate::expr::error::CompileError;
use crate::suggest::did_you_mean;

pub fn parse(text: &str, lets: &[Let], parameters: &[&str]) -> Result<Ast, CompileError> {
    scan::check_depth(text)?;
    match parse_with_options(text, ParseOptions::without_macros()).into_result() {
        Ok(parsed) => lower::lower(&parsed, text, lets, parse, parameters),
        Err(errors) => Err(match errors.first() {
            Some(error) if !text.trim().is_empty() => reword(error, text),
            _ => CompileError::new(&(0..text.len()), "the expression is empty"),
        }),
    }
}

/// Rewrites a parser error, whose own message shows tokens in Rust's debug form.
fn reword(error: &ParseError, text: &str) -> CompileError {
    let found = text.get(error.span.clone()).unwrap_or_default();
    let error_here = |message: &str| CompileError::new(&error.span, message);
    let unreadable = error.message.starts_with("unexpected character");
    if unreadable && found.ends_with(['"', '\'']) {
        let help = r"For a backslash write `\\`, or use a raw string: r'\d+'.";
        return error_here("this string is not closed, or holds an unknown escape")
            .help(help.to_owned());
    }
    if (unreadable && found.starts_with(|c: char| c.is_ascii_digit()))
        || error.message.starts_with("integer literal")
    {
        return error_here("this number does not fit in 64 bits");
    }
    if error.message.starts_with("expected identifier") {
        let dot = text.get(..error.span.start).and_then(|before| before.rfind('.')).unwrap_or(0);
        return CompileError::new(&(dot..dot + 1), "expected a field's name after `.`")
            .help("Put a name that is no identifier between backticks.".to_owned());
    }
    let expected = error.message.strip_prefix("expected '").and_then(|rest| rest.get(..1));
    let message = match (expected, found) {
        (Some(mark), "") => format!("expected `{mark}`, but the expression ends"),
        (Some(mark), _) => format!("expected `{mark}`, found `{found}`"),
        (None, "") => "the expression ends too soon".to_owned(),
        (None, _) if error.message.contains("reserved") => format!("`{found}` is a reserved word"),
        (None, _) => format!("unexpected `{found}`"),
    };
    let meant = match found {
        _ if text.contains("?.") && expected == Some(":") => Some("value.?field"),
        "=" if text.get(error.span.start..).is_some_and(|rest| rest.starts_with("=>")) => {
            Some("list.all(x, condition)")
        }
        "=" | "is" => Some("=="),
        "&" | "and" | "AND" => Some("&&"),
        "|" | "or" | "OR" => Some("||"),
        "not" => Some("!(a in b)"),
        "if" => Some("condition ? a : b"),
        _ if text.get(..error.span.start).is_some_and(|it| it.ends_with("not ")) => Some("!"),
        _ => None,
    };
    error_here(&message).help(meant.map(did_you_mean))
}
