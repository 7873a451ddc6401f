//! Searches for text that has no keyword.

use std::ops::{Range, RangeInclusive};

use schemars::JsonSchema;
use serde::Deserialize;

use super::phrase;
use crate::detect::classify::lexicon::Lexicon;
use crate::detect::scan::byte_classes::{ByteClasses, Precondition};
use crate::detect::scan::bytes::{
    TOKEN_BYTES, alphanumerics_and, is_capital, is_digit, is_letter, pairs, runs_at, table_of,
};

pub const SHORTEST_TOKEN: usize = 12;
pub const SHORTEST_LONG_TOKEN: usize = 24;
const MIXED_WORD: RangeInclusive<usize> = 8..=64;
/// The longest user's name in a URL, before a password that reads like an address.
const LONGEST_USER: usize = 64;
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
    /// A long token whose random part follows a prefix and one of `_-.`.
    PrefixedToken,
    /// A word of 8 to 64 characters with a letter, a digit and one of `!#$%&*@^`.
    MixedWord,
    /// 13 or more digits, perhaps grouped by spaces or hyphens.
    LongNumber,
    /// A long number that is whole, or in groups of four or more digits.
    CardNumber,
    /// Twelve or more words of the English BIP-39 list in a row.
    RecoveryPhrase,
    /// A run of characters that are not drawn.
    Invisible,
    /// A name, `@` and a domain.
    EmailAddress,
}

impl Shape {
    /// The length of the shortest text that can hold this shape.
    pub fn shortest(self) -> usize {
        match self {
            Self::Assignment | Self::Invisible | Self::EmailAddress => 0,
            Self::LongToken | Self::PrefixedToken => SHORTEST_LONG_TOKEN,
            Self::MixedWord => *MIXED_WORD.start(),
            Self::LongNumber | Self::CardNumber => LONG_NUMBER_DIGITS,
            Self::RecoveryPhrase => phrase::STRIDE,
        }
    }

    /// The byte classes of which a text needs at least one to hold this shape.
    pub fn classes(self) -> ByteClasses {
        match self {
            Self::Assignment => ByteClasses::ASSIGNER,
            Self::LongToken | Self::PrefixedToken => Precondition::Token.classes(),
            Self::MixedWord | Self::EmailAddress => ByteClasses::RARE,
            Self::LongNumber | Self::CardNumber => ByteClasses::DIGIT,
            Self::RecoveryPhrase => ByteClasses::SPACE | ByteClasses::SYMBOL,
            Self::Invisible => ByteClasses::NON_ASCII,
        }
    }
}

/// The runs of 12 or more token bytes that look random.
pub fn tokens(text: &str, lexicon: &Lexicon) -> Vec<Range<usize>> {
    // Ordinary words have no capital but the first, and no letter after a digit.
    let is_odd = |a, b| (is_letter(a) & is_capital(b)) | (is_digit(a) & is_letter(b));
    let all = runs_at(text.as_bytes(), pairs(text.as_bytes(), is_odd), &TOKEN_BYTES);
    let is_noisy = |run: &str| {
        run.len() >= SHORTEST_TOKEN && lexicon.may_be_noisy(run) && lexicon.is_noisy(run)
    };
    all.filter(|run| is_noisy(&text[run.clone()])).collect()
}

/// Whether a token has a prefix, unlike a hash or a UUID, and is more than a name.
pub fn is_prefixed(text: &str, token: Range<usize>, lexicon: &Lexicon) -> bool {
    let after_dot = text[..token.start].ends_with('.');
    let token = &text[token];
    let rest =
        if after_dot { Some(token) } else { token.split_once(['_', '-']).map(|(_, rest)| rest) };
    let is_long = |part: &str| part.len() > SHORTEST_TOKEN && lexicon.is_random(part);
    rest.is_some_and(|rest| {
        rest.split(['_', '-']).any(is_long)
            || (rest.contains(char::is_uppercase) && lexicon.is_random(rest))
    })
}

pub fn mixed_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    static INSIDE: [bool; 256] = alphanumerics_and(b"!#$%&*@^_-+?~.");
    let is_rare = |b: u8| (b == b'!') | (b.wrapping_sub(b'#') < 4) | (b == b'@') | (b == b'^');
    // Markdown is full of `*`, so it counts only next to a digit.
    let is_start =
        move |a, b| is_rare(a) | ((a == b'*') & is_digit(b)) | (is_digit(a) & (b == b'*'));
    runs_at(text.as_bytes(), pairs(text.as_bytes(), is_start), &INSIDE).filter_map(move |run| {
        // Trim Markdown's emphasis and the end of the sentence.
        let word = text[run.clone()].trim_start_matches('*');
        let start = run.end - word.len();
        let word = word.trim_end_matches(['*', '.', '?']).as_bytes();
        let mixed = MIXED_WORD.contains(&word.len())
            && word.iter().any(|&byte| is_rare(byte) || byte == b'*')
            && word.iter().any(u8::is_ascii_digit)
            && word.iter().any(u8::is_ascii_alphabetic);
        mixed.then_some(start..start + word.len())
    })
}

/// Finds e-mail addresses. Skips `git@host:path` and `scheme://user@host`, which are logins.
pub fn email_addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    static INSIDE: [bool; 256] = alphanumerics_and(b"@_.%+-");
    let signs = memchr::memchr_iter(b'@', text.as_bytes());
    runs_at(text.as_bytes(), signs, &INSIDE).filter_map(|run| {
        let address = text[run.clone()].trim_end_matches(['.', '-', '_']);
        let (name, domain) = address.split_once('@')?;
        let (host, top) = domain.rsplit_once('.')?;
        let is_address = !name.is_empty()
            && host.starts_with(char::is_alphanumeric)
            && !host.contains(['@', '_', '%', '+'])
            && top.len() >= 2
            && [u8::is_ascii_lowercase, u8::is_ascii_uppercase]
                .iter()
                .any(|is| top.as_bytes().iter().all(is));
        let has_path = text[run.end..].strip_prefix(':').is_some_and(|it| {
            it.starts_with(|c: char| c.is_ascii_alphanumeric() || "/~".contains(c))
        });
        let before =
            &text[text.floor_char_boundary(run.start.saturating_sub(LONGEST_USER))..run.start];
        let is_in_url =
            before.rsplit_once("://").is_some_and(|(_, user)| !user.contains([' ', '/', '\n']));
        (is_address && !has_path && !is_in_url).then_some(run.start..run.start + address.len())
    })
}

pub fn long_numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    static INSIDE: [bool; 256] = table_of(b"0123456789 -");
    let bytes = text.as_bytes();
    // A run that is long enough holds one of these probes, and a byte next to it.
    let is_inside = |at: usize| bytes.get(at).is_some_and(|&byte| INSIDE[usize::from(byte)]);
    let probes = (0..bytes.len()).step_by(LONG_NUMBER_DIGITS);
    let offsets = probes
        .filter(move |&at| is_inside(at) && (is_inside(at + 1) || is_inside(at.wrapping_sub(1))));
    let has_pair = |run: &[u8]| run.array_windows().any(|&[a, b]| is_digit(a) && is_digit(b));
    runs_at(bytes, offsets, &INSIDE)
        .filter(move |run| run.len() >= LONG_NUMBER_DIGITS && has_pair(&bytes[run.clone()]))
        .filter_map(|run| {
            let mut digits = run.filter(|&at| bytes[at].is_ascii_digit());
            let (first, last) = (digits.next()?, digits.next_back()?);
            (digits.count() + 2 >= LONG_NUMBER_DIGITS).then_some(first..last + 1)
        })
}

pub fn card_numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    long_numbers(text).filter(|number| {
        let mut in_a_row = 0;
        text[number.clone()].split([' ', '-']).any(|group| {
            in_a_row = if group.len() < 4 { 0 } else { in_a_row + group.len() };
            in_a_row > LONG_NUMBER_DIGITS
        })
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

/// Finds runs of invisible characters. Skips the joiner or selector that emoji and many scripts put
/// after a character.
pub fn invisible_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    // The first bytes of characters outside ASCII, less the lines and arrows of diagrams.
    let is_start = |a: u8, b: u8| (a >= 0xc2) & !((a == 0xe2) & (b > 0x81));
    let all = pairs(text.as_bytes(), is_start).filter_map(move |start| {
        if start < done || !text[start..].starts_with(is_invisible) {
            return None;
        }
        done = text.len() - text[start..].trim_start_matches(is_invisible).len();
        Some(start..done)
    });
    all.filter(|run| {
        let joins =
            matches!(&text[run.clone()], "\u{fe0f}" | "\u{200c}" | "\u{200d}" | "\u{fe0f}\u{200d}");
        !joins || text[..run.start].ends_with(|c: char| c.is_ascii())
    })
}
