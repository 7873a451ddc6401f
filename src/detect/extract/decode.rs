//! Takes one layer of encoding off a text, and remembers where each part was written.

use std::ops::Range;

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::shapes::is_invisible;
use crate::detect::scan::bytes::{TOKEN_BYTES, is_capital, is_letter, pairs, runs_at};

const SHORTEST_BASE64: usize = 20;
/// How far before a value an escape can change what labels it.
const LABEL_LENGTH: usize = 32;
/// The widths at which tools wrap base64.
const WRAP_WIDTHS: [usize; 3] = [60, 64, 76];

const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
    .with_decode_allow_trailing_bits(true)
    .with_decode_padding_mode(DecodePaddingMode::Indifferent);
static PLAIN: GeneralPurpose = GeneralPurpose::new(&STANDARD, LENIENT);
static IN_URL: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, LENIENT);

/// Decodes `encoded`, if it is the base64 of printable text.
pub fn base64_text(encoded: &str) -> Option<String> {
    let engine = if encoded.contains(['-', '_']) { &IN_URL } else { &PLAIN };
    let is_binary = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    // A few bytes turn most names and hashes away before anything is allocated.
    let mut head = [0; 6];
    if let Some(start) = encoded.get(..8) {
        let length = engine.decode_slice(start, &mut head).ok()?;
        let broken = str::from_utf8(&head[..length]).is_err_and(|it| it.error_len().is_some());
        if broken || head[..length].iter().any(is_binary) {
            return None;
        }
    }
    let bytes = engine.decode(encoded).ok().filter(|bytes| !bytes.iter().any(is_binary))?;
    String::from_utf8(bytes).ok()
}

/// Each run of base64 that stands for text, with that text. A run may be wrapped over lines.
pub fn base64_runs(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let capitals = pairs(text.as_bytes(), |a, b| is_letter(a) & is_capital(b));
    base64_among(text, runs_at(text.as_bytes(), capitals, &TOKEN_BYTES))
}

/// Like [`base64_runs`], but tries only `tokens`.
pub fn base64_among(
    text: &str,
    tokens: impl Iterator<Item = Range<usize>>,
) -> impl Iterator<Item = (Range<usize>, String)> {
    let mut done = 0;
    tokens.filter_map(move |mut run| {
        if run.start < done || run.len() < SHORTEST_BASE64 {
            return None;
        }
        // In a URL, the encoded part may be the last step of the path.
        let mut decoded = base64_text(&text[run.clone()]).or_else(|| {
            run.start += text[run.clone()].rfind('/')? + 1;
            base64_text(&text[run.clone()])
        })?;
        let mut line = run.clone();
        while WRAP_WIDTHS.contains(&line.len()) {
            let rest = text[line.end..].trim_ascii_start();
            let start = text.len() - rest.len();
            line = start
                ..start + rest.bytes().take_while(|&byte| TOKEN_BYTES[usize::from(byte)]).count();
            let Some(more) = base64_text(&text[line.clone()]).filter(|it| !it.is_empty()) else {
                break;
            };
            decoded.push_str(&more);
            run.end = line.end;
        }
        run.end += text[run.end..].bytes().take(2).take_while(|&byte| byte == b'=').count();
        done = run.end;
        Some((run, decoded))
    })
}

/// The offsets of the percent and backslash escapes of ASCII.
pub fn escapes(text: &str) -> impl Iterator<Item = usize> {
    let starts = memchr::memchr2_iter(b'%', b'\\', text.as_bytes());
    starts.filter(|&at| escape(&text[at..]).is_some_and(|(c, _)| c.is_ascii()))
}

/// A text with its escapes decoded.
pub struct Unescaped {
    pub text: String,
    /// The end offset of each escape, in `text` and as written.
    shifts: Vec<(usize, usize)>,
}

impl Unescaped {
    /// Decodes percent and backslash escapes of ASCII, and drops invisible characters. `None` if
    /// there are none.
    pub fn of(written: &str) -> Option<Self> {
        let starts = written.match_indices(|c| c == '%' || c == '\\' || is_invisible(c));
        Self::decode(written, starts.map(|(at, _)| at), |rest| match rest.chars().next()? {
            '%' | '\\' => escape(rest).filter(|(c, _)| c.is_ascii()).map(|(c, n)| (Some(c), n)),
            invisible => Some((None, invisible.len_utf8())),
        })
    }

    /// Decodes backslash escapes alone, for text whose strings no parser has found.
    pub fn of_backslashes(written: &str) -> Option<Self> {
        let starts = memchr::memchr_iter(b'\\', written.as_bytes());
        Self::decode(written, starts, |rest| escape(rest).map(|(c, length)| (Some(c), length)))
    }

    /// Decodes whatever a URL, JSON, YAML, Markdown or a shell may have escaped. That garbles some
    /// ordinary text, so it serves only to find the copies of a known secret.
    pub fn of_any_syntax(written: &str) -> Option<Self> {
        let starts = written.match_indices(|c| matches!(c, '%' | '\\' | '\'') || is_invisible(c));
        Self::decode(written, starts.map(|(at, _)| at), |rest| match rest.as_bytes() {
            [b'\'', b'\'', ..] => Some((Some('\''), 2)),
            [b'\\', c, ..] if c.is_ascii_punctuation() => Some((Some(char::from(*c)), 2)),
            [b'%' | b'\\', ..] => escape(rest).map(|(c, length)| (Some(c), length)),
            _ => rest.chars().next().filter(|&c| is_invisible(c)).map(|c| (None, c.len_utf8())),
        })
    }

    /// Decodes the escapes at `starts`. `read` returns an escape's character and its length.
    fn decode(
        written: &str,
        starts: impl Iterator<Item = usize>,
        read: impl Fn(&str) -> Option<(Option<char>, usize)>,
    ) -> Option<Self> {
        let (mut text, mut shifts, mut done) = (String::new(), Vec::new(), 0);
        for at in starts {
            if at >= done
                && let Some((meant, length)) = read(&written[at..])
            {
                text.push_str(&written[done..at]);
                text.extend(meant);
                done = at + length;
                shifts.push((text.len(), done));
            }
        }
        (done > 0).then(|| Self { text: text + &written[done..], shifts })
    }

    /// Maps an offset of `self.text` to the text as written.
    pub fn written_at(&self, offset: usize) -> usize {
        let earlier = self.shifts.partition_point(|&(end, _)| end <= offset);
        let (end, written_end) = self.shifts[..earlier].last().copied().unwrap_or_default();
        written_end + (offset - end)
    }

    /// Whether an escape was in a range of `self.text`, or shortly before or just after it.
    pub fn has_escape_near(&self, range: Range<usize>) -> bool {
        let next = self.shifts.partition_point(|&(end, _)| end + LABEL_LENGTH < range.start);
        self.shifts.get(next).is_some_and(|&(end, _)| end <= range.end + 1)
    }

    /// Maps a range of `self.text` to `written`.
    pub fn as_written(&self, range: Range<usize>, written: &str) -> Range<usize> {
        let (start, end) = (self.written_at(range.start), self.written_at(range.end));
        start..start + written[start..end].trim_end_matches(is_invisible).len()
    }
}

/// The character that the escape at the start of `text` means, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    // The number that stands at `at` as `prefix` and that many hexadecimal digits.
    let number = |at: usize, prefix: &str, digits: usize| {
        let code = text.get(at..)?.strip_prefix(prefix)?.get(..digits)?;
        if code.starts_with('+') { None } else { u32::from_str_radix(code, 16).ok() }
    };
    let code_point =
        |prefix, digits| Some((char::from_u32(number(0, prefix, digits)?)?, digits + 2));
    match text.as_bytes() {
        [b'%', ..] => {
            let bytes: Vec<_> =
                (0..4).map_while(|nth| Some(number(3 * nth, "%", 2)? as u8)).collect();
            let c = bytes.utf8_chunks().next()?.valid().chars().next()?;
            Some((c, 3 * c.len_utf8()))
        }
        [_, b'u', ..] => {
            let units = (0..2).map_while(|nth| Some(number(6 * nth, "\\u", 4)? as u16));
            let c = char::decode_utf16(units).next()?.ok()?;
            Some((c, 6 * c.len_utf16()))
        }
        [_, b'U', ..] => code_point("\\U", 8),
        [_, b'x', ..] => code_point("\\x", 2),
        [_, b'n' | b'r', ..] => Some(('\n', 2)),
        [_, b't', ..] => Some(('\t', 2)),
        [_, same @ (b'"' | b'/' | b'\\' | b'_'), ..] => Some((char::from(*same), 2)),
        _ => None,
    }
}
