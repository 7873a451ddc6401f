//! The functions on strings. Positions count characters, not bytes.

use super::calls::Arguments;
use super::containers::List;
use super::error::{Budget, Outcome, expected};
use super::format;
use super::val::{Data, Val};
use crate::expr::functions::Text;

pub fn apply<'a>(
    function: Text,
    arguments: Arguments<'_, 'a>,
    budget: &mut Budget,
) -> Outcome<'a, Val<'a>> {
    let data = arguments.data();
    let (text, rest): (&str, _) = match (function, &data[..arguments.values.len()]) {
        (Text::IsBlank, [Data::Null]) => return Ok(true.into()),
        (Text::Join, [Data::List(list)]) => return join(list, "", budget),
        (Text::Join, [Data::List(list), Data::Str(glue)]) => return join(list, glue, budget),
        (_, [Data::Str(text), rest @ ..]) => (text, rest),
        _ => return Err(arguments.mismatch()),
    };
    match (function, rest) {
        (Text::StartsWith, [Data::Str(part)]) => {
            budget.scan(part.len()).map(|()| text.starts_with(&**part).into())
        }
        (Text::EndsWith, [Data::Str(part)]) => {
            budget.scan(part.len()).map(|()| text.ends_with(&**part).into())
        }
        (Text::Contains, [Data::Str(part)]) => {
            budget.scan(2 * (text.len() + part.len()))?;
            Ok(memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some().into())
        }
        (Text::IsBlank, []) => {
            let visible = text.find(|c| !is_invisible(c));
            budget.text(visible.unwrap_or(text.len())).map(|()| visible.is_none().into())
        }
        _ => {
            budget.text(text.len())?;
            rewrite(function, text, rest, arguments, budget)
        }
    }
}

/// The functions that may go through all of `text`, which has been paid for.
fn rewrite<'a>(
    function: Text,
    text: &str,
    rest: &[&Data<'a>],
    arguments: Arguments<'_, 'a>,
    budget: &mut Budget,
) -> Outcome<'a, Val<'a>> {
    let out_of_range = || arguments.refuse("was given a position that is out of range");
    let at = |position: &i64| byte_at(text, *position).ok_or_else(out_of_range);
    let split_text = |by: &str, most: i64, budget: &mut Budget| {
        split(text, by, limit(most), arguments.values[0].origin, budget)
    };
    Ok(Val::from(match (function, rest) {
        (Text::IndexOf, [Data::Str(part)]) => return Ok(position(text, text.find(&**part))),
        (Text::IndexOf, [Data::Str(part), Data::Int(from)]) => {
            let from = at(from)?;
            return Ok(position(text, text[from..].find(&**part).map(|found| from + found)));
        }
        (Text::LastIndexOf, [Data::Str(part)]) => return Ok(position(text, text.rfind(&**part))),
        (Text::LastIndexOf, [Data::Str(part), Data::Int(latest)]) => {
            let end = text.floor_char_boundary(at(latest)? + part.len());
            return Ok(position(text, text[..end].rfind(&**part)));
        }
        (Text::Split, [Data::Str(by)]) => return split_text(by, -1, budget),
        (Text::Split, [Data::Str(by), Data::Int(most)]) => return split_text(by, *most, budget),
        (Text::CharAt, [Data::Int(nth)]) => text[at(nth)?..].chars().take(1).collect(),
        (Text::Substring, [Data::Int(from)]) => text[at(from)?..].to_owned(),
        (Text::Substring, [Data::Int(from), Data::Int(to)]) => {
            text.get(at(from)?..at(to)?).ok_or_else(out_of_range)?.to_owned()
        }
        (Text::Replace, [Data::Str(old), Data::Str(new)]) => replace(text, old, new, -1, budget)?,
        (Text::Replace, [Data::Str(old), Data::Str(new), Data::Int(most)]) => {
            replace(text, old, new, *most, budget)?
        }
        (Text::Format, [Data::List(values)]) => format::format(text, values, budget)?,
        (Text::LowerAscii, []) => text.to_ascii_lowercase(),
        (Text::UpperAscii, []) => text.to_ascii_uppercase(),
        (Text::Trim, []) => text.trim().to_owned(),
        (Text::Reverse, []) => text.chars().rev().collect(),
        (Text::Quote, []) => budget.text(text.len()).map(|()| quote(text))?,
        (Text::Normalize, []) => normalize(text),
        (Text::PercentDecode, []) => {
            percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
        }
        _ => return Err(arguments.mismatch()),
    }))
}

/// Where the nth character starts. The end of the text counts as a position.
fn byte_at(text: &str, nth: i64) -> Option<usize> {
    text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(nth.try_into().ok()?)
}

fn position<'a>(text: &str, byte: Option<usize>) -> Val<'a> {
    byte.map_or(Data::Int(-1).into(), |byte| text[..byte].chars().count().into())
}

/// A negative limit is none.
fn limit(most: i64) -> usize {
    most.try_into().unwrap_or(usize::MAX)
}

fn replace<'a>(
    text: &str,
    old: &str,
    new: &str,
    most: i64,
    budget: &mut Budget,
) -> Outcome<'a, String> {
    budget.text(old.len())?;
    let mut out = String::new();
    let mut done = 0;
    for (at, _) in text.match_indices(old).take(limit(most)) {
        budget.spend(1 + new.len().div_ceil(8))?;
        out.extend([&text[done..at], new]);
        done = at + old.len();
    }
    Ok(out + &text[done..])
}

fn split<'a>(
    text: &str,
    by: &str,
    most: usize,
    origin: Option<&'a crate::value::Node>,
    budget: &mut Budget,
) -> Outcome<'a, Val<'a>> {
    budget.text(by.len())?;
    let mut parts = Vec::new();
    let mut keep = |part: &str| {
        parts.push(Val::from(part.to_owned()).or_origin(origin));
        budget.elements(2)
    };
    if by.is_empty() {
        for (nth, (at, c)) in text.char_indices().enumerate().take(most) {
            keep(if nth + 1 == most { &text[at..] } else { &text[at..at + c.len_utf8()] })?;
        }
    } else {
        text.splitn(most, by).try_for_each(keep)?;
    }
    List::build(parts)
}

fn join<'a>(list: &List<'a>, glue: &str, budget: &mut Budget) -> Outcome<'a, Val<'a>> {
    let mut out = String::new();
    for (nth, element) in list.iter().enumerate() {
        let text = element.as_str().ok_or_else(|| expected("a string to join", &element))?;
        budget.text(glue.len() + text.len())?;
        out.extend([if nth == 0 { "" } else { glue }, text]);
    }
    Ok(out.into())
}

fn quote(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '\x07'..='\r' => out.extend(['\\', char::from(b"abtnvfr"[c as usize - 7])]),
            '"' | '\\' => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out + "\""
}

fn normalize(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for word in text.to_lowercase().split_whitespace() {
        out.extend([if out.is_empty() { "" } else { " " }, word]);
    }
    out
}

fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{AD}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{2064}' | '\u{FEFF}')
}
