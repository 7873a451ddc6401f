//! Finds the whole of a password of which a search found a part. Searches stop at quotes, spaces and
//! punctuation, and a password may hold any of them.

use std::ops::Range;

use crate::detect::classify::lexicon::Lexicon;
use crate::detect::classify::randomness::pieces;
use crate::detect::scan::ranges::line_around;
use crate::detect::spec::weights::Feature::{Scrambled, Symbols, WordNumber};

/// How far a password reaches on each side of the part that was found.
const REACH: usize = 100;
/// The most words in a quoted password.
const MOST_WORDS: usize = 8;
pub const QUOTES: [char; 4] = ['\'', '"', '`', '’'];
const PUNCTUATION: [char; 11] = [',', ';', ':', '&', '=', '(', ')', '[', ']', '{', '}'];
/// Signs that end a word for a search, but part nothing in a sentence.
const SIGNS: [char; 9] = ['€', '£', '¥', '§', '°', '¬', '±', '¿', '´'];
/// The escapes for a quote, a space or a bar within a value, in a shell, SQL or a Markdown table.
const ESCAPES: [&str; 6] = [r"'\''", r#"'"'"'"#, "''", r"\'", r"\ ", r"\|"];
/// The marks that open and close a value, the longer first.
const PAIRS: [(&str, &str); 11] = [
    ("`` ", " ``"),
    ("``", "``"),
    ("`", "`"),
    ("\\\"", "\\\""),
    ("\"", "\""),
    ("'", "'"),
    ("“", "”"),
    ("‘", "’"),
    ("「", "」"),
    ("**", "**"),
    (">", "</"),
];

/// Widens `part` over the text that is joined to it without a space. Punctuation joins only if
/// `is_unbounded`: no pattern or form has said where the value ends.
pub fn word(
    text: &str,
    part: &Range<usize>,
    is_unbounded: bool,
    lexicon: &Lexicon,
) -> Range<usize> {
    let (line, mut range) = (line_of(text, part), part.clone());
    loop {
        let (before, after) = (&text[line.start..range.start], &text[range.end..line.end]);
        let has_quote = text[range.clone()].contains(QUOTES);
        let edges = Edges { before, after, has_quote, is_unbounded, lexicon };
        if let Some(length) = edges.joined_before() {
            range.start -= length;
        } else if let Some(length) = edges.joined_after() {
            range.end += length;
        } else {
            return range;
        }
    }
}

/// The line on either side of a password.
struct Edges<'t> {
    before: &'t str,
    after: &'t str,
    /// Whether the password holds a quote, and so may hold any punctuation.
    has_quote: bool,
    is_unbounded: bool,
    lexicon: &'t Lexicon,
}

impl Edges<'_> {
    /// The length of the piece and the joint in which `before` ends, if they are the password's.
    fn joined_before(&self) -> Option<usize> {
        let joint = self.before.chars().next_back()?;
        let lead = self.before.strip_suffix(joint)?;
        let piece = lead[lead.trim_end_matches(is_inside).len()..].trim_start_matches(['*', '_']);
        let joins = match joint {
            _ if !piece.contains(char::is_alphanumeric) => false,
            // In `-p'X'` and `r"X"` the quote opens the value.
            _ if QUOTES.contains(&joint) => {
                let word = self.after.split(' ').next().unwrap_or_default();
                let opens = closing(word, joint.encode_utf8(&mut [0; 4])).is_some();
                !opens && !piece.starts_with('-') && !is_open(lead, joint)
            }
            ',' | ';' | '&' => self.has_quote,
            ':' | '/' | '=' => {
                self.is_unbounded
                    && is_mixed(piece)
                    && self.lexicon.form(piece).has_any(&[Symbols, Scrambled, WordNumber])
            }
            _ => SIGNS.contains(&joint),
        };
        joins.then_some(piece.len() + joint.len_utf8())
    }

    /// The length of the joint and the piece with which `after` starts, if they belong to the
    /// password.
    fn joined_after(&self) -> Option<usize> {
        let Self { before, after, .. } = *self;
        let joint = after.chars().next()?;
        let escape = ESCAPES.iter().find_map(|it| after.strip_prefix(it));
        let second = escape.unwrap_or(&after[joint.len_utf8()..]);
        let rest = second.strip_prefix(PUNCTUATION).unwrap_or(second);
        let piece = &rest[..rest.len() - rest.trim_start_matches(is_inside).len()];
        let piece = piece.trim_end_matches(['.', '?', '*', '_']);
        let next = &rest[piece.len()..];
        let is_direct = rest.len() == second.len() && !piece.starts_with('.');
        let joins = match joint {
            _ if !piece.contains(char::is_alphanumeric) => false,
            _ if escape.is_some() || SIGNS.contains(&joint) => true,
            // The quote closes the value, unless the same word ends in another.
            _ if QUOTES.contains(&joint) && is_open(before, joint) => {
                is_direct
                    && piece.starts_with(char::is_alphanumeric)
                    && next
                        .strip_prefix(joint)
                        .is_some_and(|it| !it.starts_with(char::is_alphanumeric))
            }
            _ if QUOTES.contains(&joint) => {
                let is_contraction = piece.len() <= 2
                    && piece.chars().all(char::is_lowercase)
                    && next.starts_with(' ');
                (is_direct && !is_contraction) || self.is_scrap(piece)
            }
            _ if !self.is_unbounded => false,
            '|' => self.is_scrap(piece) && !before.contains('|') && !next.starts_with('|'),
            '=' => true,
            _ if PUNCTUATION.contains(&joint) => {
                // A query or a connection string parts its values so.
                let parts_values = last_word(before).contains([joint, '?']);
                match next.starts_with('=') {
                    true => !parts_values && self.is_scrap(piece),
                    false => self.has_quote || self.is_scrap(piece),
                }
            }
            _ => false,
        };
        joins.then_some(after.len() - next.len())
    }

    /// Whether a piece mixes digits and both cases, and holds no word.
    fn is_scrap(&self, piece: &str) -> bool {
        is_mixed(piece) && !pieces(piece).any(|it| it.len() > 3 && self.lexicon.is_word(it))
    }
}

/// A quoted text that holds a found word and more.
pub struct Quotation {
    pub range: Range<usize>,
    /// Whether the marks are those of a literal, and not of emphasis or markup.
    pub is_literal: bool,
}

/// The quoted text of which `word` is a word, unless it reads as a command or a user's login.
pub fn quotation(text: &str, word: &Range<usize>) -> Option<Quotation> {
    let line = line_of(text, word);
    let (before, after) = (&text[line.start..word.start], &text[word.end..line.end]);
    let (opened, lead) = split_lead(before);
    let (open, close) = PAIRS.into_iter().find(|(open, _)| opened.ends_with(open))?;
    let outside = opened.strip_suffix(open)?;
    let length = if after.starts_with(close) { 0 } else { closing(after, close)? };
    let (tail, rest) = after.split_at(length);
    let opens = match open {
        ">" => {
            !tail.contains('<') && outside.rsplit_once('<').is_some_and(|it| !it.1.starts_with('/'))
        }
        "`" | "\"" | "'" if open.chars().any(|quote| is_open(outside, quote)) => false,
        _ => !outside.ends_with(|c: char| c.is_ascii_alphanumeric()) || ends_in_option(outside),
    };
    let is_own_word = lead.is_empty() || (lead.ends_with(' ') && !lead.starts_with(' '));
    // A sentence's last mark may stand inside its quotes.
    let is_prose = !open.starts_with('`')
        && rest[close.len()..].chars().next().is_none_or(char::is_whitespace);
    let tail = if is_prose { tail.trim_end_matches(['.', ',']) } else { tail };
    let range = word.start - lead.len()..word.end + tail.len();
    let is_value = opens
        && is_own_word
        && !lead.split(' ').any(|word| word.starts_with('-'))
        && text[range.clone()].split(' ').count() <= MOST_WORDS;
    (is_value && range != *word)
        .then_some(Quotation { range, is_literal: !matches!(open, "**" | ">") })
}

/// Splits `before` after the mark that may open a quotation, and gives the words from there on.
fn split_lead(before: &str) -> (&str, &str) {
    // The `user:` of `-u 'user:X'` is in the quotes, and no part of the password.
    if let Some(opened) = before.strip_suffix(':').map(|it| it.trim_end_matches(is_inside))
        && opened.strip_suffix(['"', '\'']).is_some_and(|it| ends_in_option(it.trim_end()))
    {
        return (opened, "");
    }
    let is_lead = |&(at, c): &(usize, char)| match c {
        '\'' => is_apostrophe(before, at),
        _ => " &,()".contains(c) || (is_inside(c) && c != '*'),
    };
    let first = before.char_indices().rev().take_while(is_lead).last();
    let start = first.map_or(before.len(), |(at, _)| at);
    before.split_at(
        start + usize::from(before[..start].ends_with("``") && before[start..].starts_with(' ')),
    )
}

fn line_of(text: &str, part: &Range<usize>) -> Range<usize> {
    line_around(text, part.start, REACH).start..line_around(text, part.end, REACH).end
}

fn is_inside(c: char) -> bool {
    c.is_ascii_alphanumeric() || "!@#$%^*?+~_-.".contains(c) || (c.is_alphabetic() && c < '\u{250}')
}

fn is_mixed(piece: &str) -> bool {
    [char::is_numeric, char::is_lowercase, char::is_uppercase]
        .into_iter()
        .all(|is| piece.contains(is))
}

fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap_or_default()
}

fn ends_in_option(text: &str) -> bool {
    last_word(text).starts_with('-')
}

/// Whether the `'` at `at` is within a word.
fn is_apostrophe(text: &str, at: usize) -> bool {
    text[..at].ends_with(char::is_alphanumeric)
        && text[at + 1..].starts_with(char::is_alphanumeric)
        && !ends_in_option(&text[..at])
}

/// Whether `before` opens a quote that it does not close.
fn is_open(before: &str, quote: char) -> bool {
    let marks = before.match_indices(quote).map(|(at, _)| at);
    match quote {
        '’' => before.contains('‘'),
        // A quote at the end of a word closes a quotation, or is a plural's apostrophe.
        '\'' => marks.filter(|&at| !is_apostrophe(before, at)).fold(false, |is_open, at| {
            let is_plural = before[..at].ends_with('s') && before[at + 1..].starts_with(' ');
            !is_open && !is_plural
        }),
        _ => marks.count() % 2 == 1,
    }
}

/// The offset of the first `mark` that ends a word of `text`.
fn closing(text: &str, mark: &str) -> Option<usize> {
    let closes = |&at: &usize| {
        let is_inner = text[at + mark.len()..].starts_with(|c: char| c.is_ascii_alphanumeric());
        mark == "</" || !(is_inner || text[..at].ends_with([' ', '\\']))
    };
    text.match_indices(mark).map(|(at, _)| at).find(closes)
}
