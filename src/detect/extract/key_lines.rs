//! Tells the base64 lines of a private key from the text after them, where no END line parts the two.

use std::ops::Range;

use crate::detect::classify::lexicon::Lexicon;
use crate::detect::classify::randomness::{is_filler, pieces};
use crate::detect::scan::bytes::{alphanumerics_and, runs_at};

/// The shortest first line of a key that has no END line.
const SHORTEST_OPEN: usize = 20;
/// The length from which a line is unlikely to be a word, a name or a path.
const LONG_LINE: usize = 32;

static LINE_BYTES: [bool; 256] = alphanumerics_and(b"+/=_");

/// The stretches of `block` that are key material. `block` starts with the key's first line.
pub fn within(text: &str, block: Range<usize>, lexicon: &Lexicon) -> Vec<Range<usize>> {
    let mut lines = lines(text, block.clone()).peekable();
    let width = lines.peek().map_or(0, Range::len);
    let is_closed = is_closing(&text[block.end..]);
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut previous: Option<&str> = None;
    for range in lines {
        let (line, after) = (&text[range.clone()], &text[range.end..]);
        let is_full = line.len() == width && (is_closed || width >= SHORTEST_OPEN);
        let follows_blank_line = || {
            let gap = found.last().map_or("", |last| &text[last.end..range.start]);
            gap.matches('\n').count() > 1
        };
        let is_key = match previous {
            _ if is_full && is_encoded(line, lexicon) => true,
            None => false,
            // The checksum of a PGP block.
            Some(_) if line.len() == 5 && line.starts_with('=') => true,
            Some(previous) if previous.ends_with('=') => false,
            Some(_) if is_closing(after) => line.len() % 4 == 0 || !is_wordy(line, lexicon),
            Some(_) => !follows_blank_line() && is_last_line(line, after, lexicon),
        };
        match found.last_mut() {
            Some(last) if is_key && previous.is_some() => last.end = range.end,
            _ if is_key => found.push(range),
            _ => {}
        }
        previous = is_key.then_some(line);
    }
    found
}

/// The runs of base64 in `block`, less the letter of an escaped line break.
fn lines(text: &str, block: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let bytes = &text.as_bytes()[block.clone()];
    runs_at(bytes, 0..bytes.len(), &LINE_BYTES)
        .map(move |run| {
            let is_escape =
                bytes[..run.start].ends_with(b"\\") && b"nr".contains(&bytes[run.start]);
            block.start + run.start + usize::from(is_escape)..block.start + run.end
        })
        .filter(|line| text[line.clone()].contains(char::is_alphanumeric))
}

/// Whether the line that ends a PEM block or PuTTY's private lines comes next.
fn is_closing(after: &str) -> bool {
    let is_gap = |c: char| c.is_ascii_whitespace() || "\"',>#*+\\nr".contains(c);
    let rest = after.trim_start_matches(is_gap);
    rest.starts_with("Private-MAC")
        || rest
            .strip_prefix("--")
            .is_some_and(|it| it.trim_start_matches(['-', ' ']).starts_with("END"))
}

/// Whether a line that is shorter than those before it, or cut off, is still part of the key.
fn is_last_line(line: &str, after: &str, lexicon: &Lexicon) -> bool {
    let body = line.trim_end_matches('=');
    let is_padded = matches!((line.len() % 4, line.len() - body.len()), (0, 1 | 2));
    let goes_on =
        after.strip_prefix(['.', '-']).is_some_and(|it| it.starts_with(char::is_alphanumeric));
    let is_drawn = || {
        body.contains(char::is_uppercase)
            && body.contains(char::is_lowercase)
            && pieces(body).count() > 2
            && (body.len() >= LONG_LINE || lexicon.is_random(body))
    };
    let is_name = body.contains(['=', '_'])
        || body.chars().all(char::is_uppercase) && after.starts_with(['"', '\'', '$'])
        || lexicon.word(body).is_known()
        || is_wordy(body, lexicon);
    !is_name && !goes_on && (is_padded || is_drawn())
}

/// Whether a long line is no hash, name or path. A key may hold long runs of one letter.
fn is_encoded(line: &str, lexicon: &Lexicon) -> bool {
    line.contains(char::is_uppercase) && (is_filler(line) || !is_wordy(line, lexicon))
}

/// Whether words fill most of `line`.
fn is_wordy(line: &str, lexicon: &Lexicon) -> bool {
    let words = pieces(line).filter(|it| it.len() > 3 && lexicon.is_word(it));
    words.map(str::len).sum::<usize>() * 3 > line.len() * 2
}
