//! The functions on strings. Positions count characters, not bytes.

use memchr::memmem;

use super::arguments::Arguments;
use super::error::{Budget, EvalResult, expected};
use super::format;
use super::val::{Data, ListVal, Val};
use crate::expr::functions::StringFn;

/// The minimum text length for `memmem`, which searches faster than `std` but is slower to set up.
const SHORTEST_FOR_MEMMEM: usize = 2048;

pub fn apply<'a>(
    function: StringFn,
    arguments: Arguments<'_, 'a>,
    budget: &mut Budget,
) -> EvalResult<'a, Val<'a>> {
    let data = arguments.data();
    let (text, rest): (&str, _) = match (function, &data[..arguments.values.len()]) {
        (StringFn::IsBlank, [Data::Null]) => return Ok(true.into()),
        (StringFn::Join, [Data::List(list)]) => return join(list, "", budget),
        (StringFn::Join, [Data::List(list), Data::Str(separator)]) => {
            return join(list, separator, budget);
        }
        (_, [Data::Str(text), rest @ ..]) => (text, rest),
        _ => return Err(arguments.mismatch()),
    };
    match (function, rest) {
        (StringFn::StartsWith, [Data::Str(part)]) => {
            budget.scan(part.len()).map(|()| text.starts_with(&**part).into())
        }
        (StringFn::Like, [Data::Str(pattern)]) => {
            budget.scan(2 * (text.len() + pattern.len())).map(|()| is_like(text, pattern).into())
        }
        (StringFn::EndsWith, [Data::Str(part)]) => {
            budget.scan(part.len()).map(|()| text.ends_with(&**part).into())
        }
        (StringFn::Contains, [Data::Str(part)]) => {
            budget.scan(2 * (text.len() + part.len()))?;
            let is_found = if text.len() < SHORTEST_FOR_MEMMEM {
                text.contains(&**part)
            } else {
                memmem::find(text.as_bytes(), part.as_bytes()).is_some()
            };
            Ok(is_found.into())
        }
        (StringFn::IsBlank, []) => {
            let visible = text.find(|c| !is_invisible(c));
            budget.text(visible.unwrap_or(text.len())).map(|()| visible.is_none().into())
        }
        _ => {
            budget.text(text.len())?;
            rewrite(function, text, rest, arguments, budget)
        }
    }
}

/// The functions that may read all of `text`. The caller has charged the budget for that.
fn rewrite<'a>(
    function: StringFn,
    text: &str,
    rest: &[&Data<'a>],
    arguments: Arguments<'_, 'a>,
    budget: &mut Budget,
) -> EvalResult<'a, Val<'a>> {
    let out_of_range = || arguments.error("was given a position that is out of range");
    let at = |position: &i64| byte_at(text, *position).ok_or_else(out_of_range);
    let split_text = |by: &str, max: i64, budget: &mut Budget| {
        split(text, by, limit(max), arguments.values[0].origin, budget)
    };
    Ok(Val::from(match (function, rest) {
        (StringFn::IndexOf, [Data::Str(part)]) => return Ok(position(text, text.find(&**part))),
        (StringFn::IndexOf, [Data::Str(part), Data::Int(from)]) => {
            let from = at(from)?;
            return Ok(position(text, text[from..].find(&**part).map(|found| from + found)));
        }
        (StringFn::LastIndexOf, [Data::Str(part)]) => {
            return Ok(position(text, text.rfind(&**part)));
        }
        (StringFn::LastIndexOf, [Data::Str(part), Data::Int(latest)]) => {
            let end = text.floor_char_boundary(at(latest)? + part.len());
            return Ok(position(text, text[..end].rfind(&**part)));
        }
        (StringFn::Split, [Data::Str(by)]) => return split_text(by, -1, budget),
        (StringFn::Split, [Data::Str(by), Data::Int(max)]) => return split_text(by, *max, budget),
        (StringFn::CharAt, [Data::Int(nth)]) => text[at(nth)?..].chars().take(1).collect(),
        (StringFn::Substring, [Data::Int(from)]) => text[at(from)?..].to_owned(),
        (StringFn::Substring, [Data::Int(from), Data::Int(to)]) => {
            text.get(at(from)?..at(to)?).ok_or_else(out_of_range)?.to_owned()
        }
        (StringFn::Replace, [Data::Str(old), Data::Str(new)]) => {
            replace(text, old, new, -1, budget)?
        }
        (StringFn::Replace, [Data::Str(old), Data::Str(new), Data::Int(max)]) => {
            replace(text, old, new, *max, budget)?
        }
        (StringFn::Format, [Data::List(values)]) => format::format(text, values, budget)?,
        (StringFn::LowerAscii, []) => text.to_ascii_lowercase(),
        (StringFn::UpperAscii, []) => text.to_ascii_uppercase(),
        (StringFn::Trim, []) => text.trim().to_owned(),
        (StringFn::Reverse, []) => text.chars().rev().collect(),
        (StringFn::Quote, []) => budget.text(text.len()).map(|()| quote(text))?,
        (StringFn::Normalize, []) => normalize(text),
        (StringFn::PercentDecode, []) => {
            percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
        }
        _ => return Err(arguments.mismatch()),
    }))
}

/// The byte offset of the nth character. The end of the text counts as a position.
fn byte_at(text: &str, nth: i64) -> Option<usize> {
    text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(nth.try_into().ok()?)
}

fn position<'a>(text: &str, byte: Option<usize>) -> Val<'a> {
    byte.map_or(Data::Int(-1).into(), |byte| text[..byte].chars().count().into())
}

/// Converts a count argument. A negative one means no limit.
fn limit(max: i64) -> usize {
    max.try_into().unwrap_or(usize::MAX)
}

/// The offsets of the non-overlapping occurrences of `part` in `text`.
fn occurrences<'t>(text: &'t str, part: &'t str) -> Box<dyn Iterator<Item = usize> + 't> {
    match part.as_bytes() {
        &[byte] => Box::new(memchr::memchr_iter(byte, text.as_bytes())),
        [_, ..] if text.len() >= SHORTEST_FOR_MEMMEM => {
            Box::new(memmem::find_iter(text.as_bytes(), part))
        }
        _ => Box::new(text.match_indices(part).map(|(at, _)| at)),
    }
}

fn replace<'a>(
    text: &str,
    old: &str,
    new: &str,
    max: i64,
    budget: &mut Budget,
) -> EvalResult<'a, String> {
    budget.text(old.len())?;
    let mut out = String::new();
    let mut done = 0;
    for at in occurrences(text, old).take(limit(max)) {
        budget.spend(1 + new.len().div_ceil(8))?;
        out.extend([&text[done..at], new]);
        done = at + old.len();
    }
    Ok(out + &text[done..])
}

fn split<'a>(
    text: &str,
    by: &str,
    max: usize,
    origin: Option<&'a crate::value::Node>,
    budget: &mut Budget,
) -> EvalResult<'a, Val<'a>> {
    budget.text(by.len())?;
    let mut parts = Vec::new();
    let mut keep = |part: &str| {
        parts.push(Val::from(part.to_owned()).or_origin(origin));
        budget.elements(2)
    };
    if by.is_empty() {
        for (nth, (at, c)) in text.char_indices().enumerate().take(max) {
            keep(if nth + 1 == max { &text[at..] } else { &text[at..at + c.len_utf8()] })?;
        }
    } else {
        let mut start = 0;
        for at in occurrences(text, by).take(max.saturating_sub(1)) {
            keep(&text[start..at])?;
            start = at + by.len();
        }
        (max > 0).then(|| keep(&text[start..])).transpose()?;
    }
    ListVal::build(parts)
}

fn join<'a>(list: &ListVal<'a>, separator: &str, budget: &mut Budget) -> EvalResult<'a, Val<'a>> {
    let mut out = String::new();
    for (nth, element) in list.iter().enumerate() {
        let text = element.as_str().ok_or_else(|| expected("a string to join", &element))?;
        budget.text(separator.len() + text.len())?;
        out.extend([if nth == 0 { "" } else { separator }, text]);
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

/// Whether all of `text` fits a pattern in which `*` stands for any text.
fn is_like(text: &str, pattern: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return text == pattern };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let skip =
        |rest| middle.split('*').try_fold(rest, |rest: &str, part| Some(rest.split_once(part)?.1));
    between.and_then(skip).is_some()
}
