//! Tells random tokens from names, words and keyboard filler.
//!
//! Entropy cannot: `getUserAccountById` has as much as a key of its length. So this counts
//! *noise*: the letters and digits that are part of no pronounceable word and no sequence.

use super::lexicon::Lexicon;

/// The fewest pairs in a token that words seldom have. A letter after a digit counts twice.
const LEAST_ODD_PAIRS: usize = 4;
/// Symbols that passwords have and names do not.
pub const SYMBOLS: [char; 11] = ['!', '@', '#', '$', '%', '^', '&', '*', '?', '+', '~'];
/// The least noise in a token.
const LEAST_NOISE: usize = 8;
/// How many bytes of a token are examined. The rest is assumed to be alike.
const SAMPLE: usize = 256;

impl Lexicon {
    /// Whether there may be enough noise for a token somewhere in the ASCII `text`.
    pub fn may_be_noisy(&self, text: &str) -> bool {
        // Count the pairs that words seldom have. That rules out most names, paths and dates
        // cheaply.
        let (mut odd, mut small) = (0, 0);
        for &[a, b] in text.as_bytes().array_windows() {
            small = if a.is_ascii_lowercase() { small + 1 } else { 0 };
            odd = match b {
                b'a'..=b'z' | b'A'..=b'Z' if a.is_ascii_digit() => odd + 2,
                // The next word of a camel-case name.
                b'A'..=b'Z' if small > 2 => odd,
                b'a'..=b'z' | b'A'..=b'Z' if a.is_ascii_alphabetic() => {
                    odd + usize::from(!self.is_common_pair(a, b))
                }
                b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => odd,
                _ if small > 2 => 0,
                _ => odd,
            };
            if odd >= LEAST_ODD_PAIRS {
                return true;
            }
        }
        false
    }

    /// Whether there is enough noise for a token somewhere in the ASCII `text`.
    pub fn is_noisy(&self, text: &str) -> bool {
        let noise = |start| segments(&text[start..]).map(|it| self.noise(it)).sum::<usize>();
        switches(text) >= 2
            || (0..text.len()).step_by(SAMPLE).any(|start| noise(start) >= LEAST_NOISE)
    }

    /// Whether `text` is mostly noise, allowing for a vendor's prefix.
    pub fn is_random(&self, text: &str) -> bool {
        let classes = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
        let least = match classes.map(|is| text.as_bytes().iter().any(is)) {
            [_, false, false] => return false,
            // Run-together and foreign words are hard to pronounce too.
            [false, lower, upper] if lower != upper => 2 * LEAST_NOISE,
            _ => LEAST_NOISE,
        };
        let (mut noise, mut all_filler, mut all) = (0, 0, 0);
        for segment in segments(text) {
            let filler = filler(segment.as_bytes());
            all += segment.len();
            all_filler += filler;
            noise += self.noise(segment).min(segment.len() - filler);
        }
        noise >= least && noise * 5 >= all * 2 && all_filler * 3 < noise * 2 && !is_repeated(text)
    }

    /// Whether `text` is a long draw from letters, digits and symbols, as Django makes. It holds
    /// `()` or `$(` by chance.
    pub fn is_drawn_from_symbols(&self, text: &str) -> bool {
        switches(text) >= 2
            && SYMBOLS.iter().filter(|&&symbol| text.contains(symbol)).count() >= 3
            && !text.contains(['/', '\\', '[', '.', ' '])
            && self.is_random(text)
    }

    fn noise(&self, segment: &str) -> usize {
        // Among many fragments, a short word is chance.
        let fragments = pieces(segment).filter(|piece| piece.len() <= 2).count();
        let shortest_word = if fragments >= 3 { 5 } else { 3 };
        let is_noise = |piece: &&str| piece.len() < shortest_word || !self.is_word(piece);
        let noise: usize = pieces(segment).filter(is_noise).map(str::len).sum();
        // Numbers and abbreviations between separators are how people name things.
        match (pieces(segment).nth(1), segment.len()) {
            (_, ..=3) | (None, ..=5) => 0,
            (None, ..=14) if segment.as_bytes()[0].is_ascii_digit() => noise / 3,
            _ => noise,
        }
    }

    /// Whether a piece could be a word, or several run together.
    pub fn is_word(&self, piece: &str) -> bool {
        let piece = piece.as_bytes();
        let is_vowel = |letter: &u8| b"aeiouy".contains(&(letter | 0x20));
        let is_hex = piece.len() < 6 && piece.iter().all(u8::is_ascii_hexdigit);
        let rare = piece.array_windows().filter(|&&[a, b]| !self.is_common_pair(a, b));
        piece.len() >= 3 && !is_hex && piece.iter().any(is_vowel) && rare.count() <= piece.len() / 6
    }
}

/// Whether most of `text` is a sequence or one character repeated.
pub fn is_filler(text: &str) -> bool {
    let filler: usize = segments(text).map(|segment| filler(segment.as_bytes())).sum();
    filler * 4 > segments(text).map(str::len).sum::<usize>() * 3
}

/// Shannon entropy, in bits a byte.
pub fn entropy(text: &str) -> f32 {
    let mut counts = [0_usize; 256];
    text.bytes().for_each(|byte| counts[usize::from(byte)] += 1);
    let shares = counts.iter().filter(|&&count| count > 0).map(|&n| n as f32 / text.len() as f32);
    shares.map(|share| -share * share.log2()).sum()
}

/// Whether `text` is two characters again and again.
fn is_repeated(text: &str) -> bool {
    text.as_bytes().array_windows().all(|[a, _, b]| a == b)
}

/// How often a letter follows a digit.
fn switches(text: &str) -> usize {
    text.as_bytes()
        .array_windows()
        .filter(|[a, b]| a.is_ascii_digit() && b.is_ascii_alphabetic())
        .count()
}

/// The runs of letters and digits at the start of `text`.
fn segments(text: &str) -> impl Iterator<Item = &str> {
    text[..text.floor_char_boundary(SAMPLE)].split(|c: char| !c.is_ascii_alphanumeric())
}

/// The ASCII letters and digits of `text`, split as a name is read: `get`, `HTTP`, `Code`, `2`.
pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = &text[text.bytes().position(|byte| byte.is_ascii_alphanumeric())?..];
        let rest = text.as_bytes();
        let count =
            |from: usize, is: fn(&u8) -> bool| rest[from..].iter().take_while(|b| is(b)).count();
        let length = match rest {
            [b'0'..=b'9', ..] => count(0, u8::is_ascii_digit),
            [b'A'..=b'Z', b'A'..=b'Z', ..] => {
                let capitals = count(0, u8::is_ascii_uppercase);
                capitals - usize::from(rest.get(capitals).is_some_and(u8::is_ascii_lowercase))
            }
            _ => 1 + count(1, u8::is_ascii_lowercase),
        };
        let piece;
        (piece, text) = text.split_at(length);
        Some(piece)
    })
}

/// How many bytes are in runs such as `abc`, `xxx`, `987` and `a1b2c3`.
fn filler(segment: &[u8]) -> usize {
    let step = |from: usize, to: usize| match (segment[from] | 0x20, segment[to] | 0x20) {
        (b'9', b'0') => 1,
        (from, to) => i16::from(to) - i16::from(from),
    };
    let (mut filler, mut at) = (0, 0);
    while at + 3 <= segment.len() {
        let first = step(at, at + 1);
        let later = at + 2..segment.len();
        let straight =
            later.clone().take_while(|&to| first.abs() <= 1 && step(to - 1, to) == first);
        let interleaved = later.take_while(|&to| step(to - 2, to) == 1);
        let length = match (2 + straight.count(), 2 + interleaved.count()) {
            (_, interleaved @ 6..) => interleaved,
            (straight @ 3.., _) => straight,
            _ => 0,
        };
        filler += length;
        at += length.max(1);
    }
    filler
}
