//! Turns a YAML parser error into a message that names the likely cause.

use granit_parser::{ErrorKind, ScanError};

use super::problem::{Problem, char_at};
use crate::source::{self, Edit, Span};
use crate::value::quote_plain;

pub fn explain(text: &str, part: Span, error: &ScanError) -> Problem {
    use ErrorKind::*;

    let offset = error.marker().byte_offset().unwrap_or_default();
    let at = text.floor_char_boundary((part.start() + offset).min(part.end()));
    let line_start =
        text[..at].rfind(['\n', '\r']).map_or(0, |ending| ending + 1).max(part.start());
    let line = Span::new(line_start, part.end()).of(text);
    let here = char_at(text, at);
    if !matches!(error.kind(), RecursionLimitExceeded)
        && let Some(problem) = misquoted_value(text, Span::new(line_start, part.end()))
    {
        return problem;
    }
    let (message, help) = match error.kind() {
        RecursionLimitExceeded => return Problem::too_deep(at),
        _ if line.starts_with("```") => (
            "the YAML is wrapped in a Markdown fence",
            "Remove the fence lines before and after it.",
        ),
        _ if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) => {
            ("the file holds an unresolved merge conflict", "Resolve the conflict.")
        }
        _ if has_no_break_space(text, part, at) => (
            "a no-break space stands where YAML needs a plain one",
            "Replace it, here or on the line above. Text copied from a web page often has them.",
        ),
        TabNotAllowed
        | TabInBlockIndentation
        | TabInIndentation
        | TabAtBlockScalarStart
        | TabInPlainScalar => ("YAML allows no tab in indentation", "Indent with spaces."),
        UnknownAnchor => (
            "this alias names no anchor",
            "If this is text that starts with `*`, put it in quotes.",
        ),
        UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape => {
            ("this is not a YAML escape", "Write a backslash as `\\\\`, or use single quotes.")
        }
        UnclosedQuotedScalar | InvalidQuotedScalarIndent => (
            "a quoted value is not closed, or goes on without indentation",
            "Close the quote, or indent the lines that continue the value.",
        ),
        _ => {
            let help =
                "Check the indentation, and put quotes round text that holds YAML punctuation.";
            return unquoted_colon(text, part, at).unwrap_or_else(|| {
                Problem::syntax(here, format!("this is not valid YAML: {}", error.info()), help)
            });
        }
    };
    Problem::syntax(here, message, help)
}

/// Whether a no-break space follows a key or indents this line or the one above. The parser often
/// fails a line late.
fn has_no_break_space(text: &str, part: Span, at: usize) -> bool {
    let rest = Span::new(at, part.end()).of(text);
    let end = at + rest.find(['\n', '\r']).unwrap_or(rest.len());
    let mut lines = Span::new(part.start(), end)
        .of(text)
        .rsplit(['\n', '\r'])
        .filter(|line| !line.is_empty())
        .take(2);
    lines.any(|line| {
        let after_key = line.split_once(':').map_or("", |(_, value)| value);
        [line.trim_start_matches([' ', '-']), after_key]
            .iter()
            .any(|part| part.starts_with('\u{a0}'))
    })
}

pub fn unexpected_end(part: Span) -> Problem {
    Problem::syntax(
        Span::empty(part.end()),
        "the YAML ends before its value does",
        "Restore the rest.",
    )
}

pub fn is_lone_surrogate(error: &ScanError) -> bool {
    use ErrorKind::*;
    matches!(
        error.kind(),
        InvalidLowSurrogate | MissingLowSurrogate | UnpairedLowSurrogate | InvalidUnicodeEscape
    )
}

/// Detects a colon in an unquoted value, as in `description: Rule: retry once`. It is the most
/// common error in YAML that an agent writes.
fn unquoted_colon(text: &str, part: Span, at: usize) -> Option<Problem> {
    let after = Span::new(at, part.end()).of(text).strip_prefix(':')?;
    if after.starts_with(|c: char| !c.is_whitespace()) {
        return None;
    }
    let lines = |of: Span| {
        source::lines(of.of(text))
            .map(move |line| Span::new(of.start() + line.start(), of.start() + line.end()))
    };
    let (indent, start) = lines(Span::new(part.start(), at + 1))
        .filter_map(|line| {
            plain_value(line.of(text)).map(|(indent, value)| (indent, line.start() + value))
        })
        .last()?;
    let mut value_lines = lines(Span::new(start, part.end()));
    let key_line = value_lines.next()?;
    let continues = |line: &Span| indent_of(line.of(text)).is_none_or(|deeper| deeper > indent);
    let end = value_lines.take_while(continues).last().unwrap_or(key_line).end();
    let value = Span::new(start, start + Span::new(start, end).of(text).trim_end().len());
    if value.end() <= at {
        return None;
    }
    let message =
        "an unquoted value holds a colon and a space (`: `), which YAML takes for another key";
    let mut problem =
        Problem::syntax(Span::new(at, at + 1), message, "Put the whole value in quotes.");
    // Offer no fix if a later line may be an over-indented key or item: quotes would swallow it.
    let is_text = |line: Span| {
        let line = line.of(text).trim();
        !line.contains(": ")
            && !line.contains(":\t")
            && !line.ends_with(':')
            && !line.starts_with(['-', '#', '?'])
    };
    if lines(value).skip(1).all(is_text) && key_line.end() > at {
        problem.fix = quote_plain(value, text);
    }
    Some(problem)
}

/// For a line `key: unquoted value`, where the key and the value start.
fn plain_value(line: &str) -> Option<(usize, usize)> {
    let entry = line.trim_start_matches([' ', '-']);
    let (key, value) = entry.split_once(": ")?;
    let value = value.trim_start();
    let is_key = key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    let is_plain = value.starts_with(|c| !"\"'[{|>&*!#".contains(c));
    (is_key && is_plain).then_some((line.len() - entry.len(), line.len() - value.len()))
}

fn indent_of(line: &str) -> Option<usize> {
    line.find(|c: char| !c.is_whitespace())
}

/// Whether the error is a `]` or `}` that is indented too little.
pub fn is_at_closing_bracket(text: &str, part: Span, error: &ScanError) -> bool {
    let at = part.start() + error.marker().byte_offset().unwrap_or_default();
    matches!(error.kind(), ErrorKind::InvalidIndentation)
        && Span::new(at, part.end()).of(text).starts_with([']', '}'])
}

/// The problem of a `key: value` line that is meant as text, but goes on after a closing bracket or
/// quote, or starts with a sign that YAML reserves. `rest` starts at that line.
fn misquoted_value(text: &str, rest: Span) -> Option<Problem> {
    let mut lines = source::lines(rest.of(text));
    let line = lines.next()?.of(rest.of(text)).trim_end();
    let (key, value) = line.split_once(": ")?;
    let (value, indent) = (value.trim_start(), indent_of(line)?);
    let next =
        lines.map(|it| it.of(rest.of(text))).find_map(|it| Some((indent_of(it)?, it.trim())));
    let is_entry = |line: &str| {
        line.starts_with(['#', '-']) || line.split(' ').next().is_some_and(|it| it.ends_with(':'))
    };
    let is_continued = next.is_some_and(|(next, line)| next > indent || !is_entry(line));
    if is_continued || !key.trim_start().chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
        return None;
    }
    let span = Span::new(rest.start() + line.len() - value.len(), rest.start() + line.len());
    let goes_on_after =
        |close: usize| !value[close + 1..].trim_start().starts_with('#') && close + 1 < value.len();
    let (message, fix) = match value.chars().next()? {
        '[' if value.find(']').is_some_and(goes_on_after) && !value.starts_with("[[") => (
            "YAML takes these brackets for a list, and then cannot read what follows them",
            quote_plain(span, text),
        ),
        quote @ ('"' | '\'') => {
            let inner = unescaped_quotes(value, quote);
            inner.first().filter(|&&first| goes_on_after(first))?;
            let (_, others) = inner.split_last()?;
            let escape = |&at: &usize| Edit {
                place: Span::empty(span.start() + at),
                text: if quote == '"' { "\\" } else { "'" }.into(),
            };
            // In `"a" "b"` the first inner quote closes a quotation, so the outer quotes are part
            // of the text.
            let opens = others
                .first()
                .is_some_and(|&first| value[..first].ends_with([' ', '(', '[', '=', ':']));
            let is_wrapped = opens && inner.last() == Some(&(value.len() - 1));
            let fix = if is_wrapped {
                others.iter().map(escape).collect()
            } else {
                quote_plain(span, text)
            };
            ("a quote inside this value ends it early", fix)
        }
        '`' | '@' => ("a YAML value cannot start with this sign", quote_plain(span, text)),
        '*' if value.starts_with("**") || value.starts_with("*.") => {
            ("YAML takes this `*` for an alias", quote_plain(span, text))
        }
        _ => return None,
    };
    let help = "Put the whole value in quotes, and escape any that it holds.";
    Some(Problem { fix, ..Problem::syntax(span, message, help) })
}

/// The offsets of the unescaped `quote` characters after the opening one.
fn unescaped_quotes(value: &str, quote: char) -> Vec<usize> {
    let (mut characters, mut found) = (value.char_indices().skip(1).peekable(), Vec::new());
    while let Some((at, c)) = characters.next() {
        match (quote, c) {
            ('"', '\\') => drop(characters.next()),
            ('\'', '\'') if characters.next_if(|&(_, next)| next == c).is_some() => {}
            _ if c == quote => found.push(at),
            _ => {}
        }
    }
    found
}
