//! Searches for text that has no keyword.

use std::ops::{Range, RangeInclusive};

use schemars::JsonSchema;
use serde::Deserialize;

use super::phrase;
use super::prefilter::{ByteClasses, Precondition};
use super::randomness::has_noise;

pub const SHORTEST_TOKEN: usize = 12;
const SHORTEST_LONG_TOKEN: usize = 24;
const MIXED_WORD: RangeInclusive<usize> = 8..=64;
const LONG_NUMBER_DIGITS: usize = 13;

/// A built-in search that a detector starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// The value of one of `keys`, written in the text as `key = value`, as `key: value` or
    /// in a column of a Markdown table.
    Assignment,
    /// A random-looking run of 24 or more letters, digits and `_-+/`.
    LongToken,
    /// A word of 8 to 64 characters with a letter, a digit and one of `!#$%&*@^`.
    MixedWord,
    /// 13 or more digits, perhaps grouped by spaces or hyphens.
    LongNumber,
    /// Twelve or more words of the English BIP-39 list in a row.
    RecoveryPhrase,
    /// A run of characters that are not drawn.
    Invisible,
}

impl Shape {
    /// No shorter text holds this shape.
    pub fn shortest(self) -> usize {
        match self {
            Self::Assignment | Self::Invisible => 0,
            Self::LongToken => SHORTEST_LONG_TOKEN,
            Self::MixedWord => *MIXED_WORD.start(),
            Self::LongNumber => LONG_NUMBER_DIGITS,
            Self::RecoveryPhrase => phrase::STRIDE,
        }
    }

    /// A text with none of these does not hold the shape.
    pub fn classes(self) -> ByteClasses {
        match self {
            Self::Assignment => ByteClasses::ASSIGNER,
            Self::LongToken => Precondition::Token.classes(),
            Self::MixedWord => ByteClasses::SYMBOL,
            Self::LongNumber => ByteClasses::DIGIT,
            Self::RecoveryPhrase => ByteClasses::SPACE | ByteClasses::SYMBOL,
            Self::Invisible => ByteClasses::NON_ASCII,
        }
    }
}

/// The longest runs of bytes that are `inside`, if they have at least `shortest` bytes.
pub fn runs(
    text: &[u8],
    shortest: usize,
    inside: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        // Looking from the far end of the shortest run skips most bytes of ordinary words.
        while let Some(gap) = text.get(start..start + shortest)?.iter().rposition(|&b| !inside(b)) {
            start += gap + 1;
        }
        let more = text[start + shortest..].iter().take_while(|&&byte| inside(byte)).count();
        let run = start..start + shortest + more;
        start = run.end;
        Some(run)
    })
}

/// A byte of either base64 alphabet.
pub fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'+' | b'/')
}

pub fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    noisy_runs(text.as_bytes(), SHORTEST_TOKEN)
}

pub fn long_tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    noisy_runs(text.as_bytes(), SHORTEST_LONG_TOKEN)
}

fn noisy_runs(text: &[u8], shortest: usize) -> impl Iterator<Item = Range<usize>> {
    runs(text, shortest, is_token_byte).filter(|run| has_noise(&text[run.clone()]))
}

pub fn mixed_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_symbol = |byte: u8| matches!(byte, b'!' | b'#'..=b'&' | b'*' | b'@' | b'^');
    let inside = move |byte: u8| {
        byte.is_ascii_alphanumeric() || is_symbol(byte) || b"_-+?~.".contains(&byte)
    };
    runs(text.as_bytes(), *MIXED_WORD.start(), inside).filter_map(move |run| {
        // Less Markdown's emphasis and the end of the sentence.
        let word = text[run.clone()].trim_start_matches('*');
        let start = run.end - word.len();
        let word = word.trim_end_matches(['*', '.', '?']).as_bytes();
        let mixed = word.iter().copied().any(is_symbol)
            && word.iter().any(u8::is_ascii_digit)
            && word.iter().any(u8::is_ascii_alphabetic);
        (mixed && MIXED_WORD.contains(&word.len())).then_some(start..start + word.len())
    })
}

pub fn long_numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let inside = |byte: u8| byte.is_ascii_digit() || matches!(byte, b' ' | b'-');
    runs(bytes, LONG_NUMBER_DIGITS, inside).filter_map(|run| {
        let mut digits = run.filter(|&at| bytes[at].is_ascii_digit());
        let (first, last) = (digits.next()?, digits.next_back()?);
        (digits.count() + 2 >= LONG_NUMBER_DIGITS).then_some(first..last + 1)
    })
}

pub fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}'
        | '\u{fe00}'..='\u{fe0f}'
        | '\u{e0000}'..='\u{e01ef}')
}

/// Leaves out the joiner or selector that emoji and many scripts put after a character.
pub fn invisible_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    let all = std::iter::from_fn(move || {
        let start = done + text[done..].find(is_invisible)?;
        done = text.len() - text[start..].trim_start_matches(is_invisible).len();
        Some(start..done)
    });
    all.filter(|run| {
        let joins =
            matches!(&text[run.clone()], "\u{fe0f}" | "\u{200c}" | "\u{200d}" | "\u{fe0f}\u{200d}");
        !joins || text[..run.start].ends_with(|c: char| c.is_ascii())
    })
}
