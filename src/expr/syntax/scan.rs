//! Finds an expression's punctuation without parsing it.

use std::ops::Range;

use crate::expr::error::CompileError;

/// The limit on nested brackets. The parser uses a dozen large stack frames for each.
const MAX_BRACKET_DEPTH: usize = 40;
/// The limit on the height of the parser's tree, which is cloned and dropped by recursion. Each
/// operator of a chain adds a level.
const MAX_PARSER_DEPTH: usize = 300;

/// Each word, quoted text and mark of punctuation, with its offset. Comments are left out.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    let mut raw = false;
    let all = std::iter::from_fn(move || {
        let rest = &text[at..];
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let length = match rest.chars().next()? {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '`' => quoted_length(rest, true),
            '"' | '\'' => quoted_length(rest, raw),
            '&' | '|' if rest.starts_with("&&") || rest.starts_with("||") => 2,
            c if in_word(c) => rest.find(|c| !in_word(c)).unwrap_or(rest.len()),
            c => c.len_utf8(),
        };
        let token = &rest[..length];
        raw = ["r", "br", "rb"].iter().any(|prefix| token.eq_ignore_ascii_case(prefix));
        at += length;
        Some((at - length, token))
    });
    all.filter(|(_, token)| !token.starts_with("//"))
}

/// The length of the quoted text that `text` starts with, or of all of it if the quote stays open.
fn quoted_length(text: &str, raw: bool) -> usize {
    let bytes = text.as_bytes();
    let tripled = text.starts_with("'''") || text.starts_with("\"\"\"");
    let quote = &bytes[..if tripled { 3 } else { 1 }];
    let mut at = quote.len();
    while at < bytes.len() {
        if bytes[at..].starts_with(quote) {
            return at + quote.len();
        }
        at += if bytes[at] == b'\\' && !raw { 2 } else { 1 };
    }
    bytes.len()
}

/// An upper bound on the height of the tree for what one pair of brackets holds.
#[derive(Default)]
struct BracketScope {
    /// `&&`, `||` and `?` since the last comma.
    connectives: usize,
    /// Other operators since the last connective.
    operators: usize,
    inner_height: usize,
    term_height: usize,
    height: usize,
}

impl BracketScope {
    fn measure(&mut self) -> usize {
        self.term_height = self.term_height.max(self.operators + self.inner_height);
        self.height = self.height.max(self.connectives + self.term_height);
        self.height
    }
}

/// Rejects an expression that would overflow the parser's stack.
pub fn check_depth(text: &str) -> Result<(), CompileError> {
    let mut outer: Vec<BracketScope> = Vec::new();
    let mut scope = BracketScope::default();
    for (at, token) in tokens(text) {
        match token {
            "(" | "[" | "{" => {
                scope.operators += 1;
                outer.push(std::mem::take(&mut scope));
            }
            ")" | "]" | "}" => {
                let inside = scope.height;
                scope = outer.pop().unwrap_or(scope);
                scope.inner_height = scope.inner_height.max(inside);
            }
            "," => scope = BracketScope { height: scope.height, ..BracketScope::default() },
            "&&" | "||" => {
                scope = BracketScope {
                    connectives: scope.connectives + 1,
                    operators: 0,
                    inner_height: 0,
                    ..scope
                };
            }
            ":" => scope.connectives += 1,
            "+" | "-" | "*" | "/" | "%" | "<" | ">" | "=" | "!" | "." | "?" => scope.operators += 1,
            // A number may stand right before the word: `1in x`.
            word if word.ends_with("in") => scope.operators += 1,
            _ => continue,
        }
        let height = scope.measure() + outer.iter().map(|open| open.height).sum::<usize>();
        if outer.len() > MAX_BRACKET_DEPTH || height > MAX_PARSER_DEPTH {
            return Err(too_deep(&(at..at + token.len())));
        }
    }
    Ok(())
}

pub fn too_deep(span: &Range<usize>) -> CompileError {
    CompileError::new(span, "the expression is nested too deeply or chained too long")
        .help("Split it into several rules, or test against a list with `in`.".to_owned())
}

/// The offset of the `}}` that ends the expression at the start of `text`.
pub fn template_end(text: &str) -> Option<usize> {
    let mut open = 0_usize;
    for (at, token) in tokens(text) {
        match token {
            "{" => open += 1,
            "}" if open == 0 && text[at..].starts_with("}}") => return Some(at),
            "}" => open = open.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// Widens `span` until its parentheses balance. The parser's spans can omit one: `a + b) * c`.
pub fn balanced(text: &str, span: &Range<usize>) -> Range<usize> {
    let Range { mut start, mut end } = *span;
    let mut open = 0_usize;
    for (_, token) in tokens(text.get(start..end).unwrap_or_default()) {
        match token {
            "(" => open += 1,
            ")" if open > 0 => open -= 1,
            ")" => start = text[..start].rfind('(').unwrap_or(start),
            _ => {}
        }
    }
    for _ in 0..open {
        end += text[end..].find(')').map_or(0, |at| at + 1);
    }
    start..end
}
