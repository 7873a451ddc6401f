//! Tells what a machine drew at random from names, words and keyboard filler.
//!
//! Entropy cannot: `getUserAccountById` has as much as a key of its length. So this counts
//! *noise*: the letters and digits that are part of no pronounceable word and no sequence.

/// The least noise in a token.
const LEAST_NOISE: usize = 8;
/// How many bytes of a token are examined. The rest is assumed to be alike.
const SAMPLE: usize = 256;

/// For each letter from a to z, those that commonly follow it in English and in code.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeijlorsuy",
    "acehiklorstuy",
    "abdegilorsuy",
    "abcdefgilmnopqrstvwxy",
    "aefilortuy",
    "aeghilnorsu",
    "aeimortuy",
    "abcdefgklmnoprstvxz",
    "aeosu",
    "aeinsu",
    "adefilopstuy",
    "abeilmopsuy",
    "acdefgiklnopstuvy",
    "abcdfgijklmnoprstuvwxy",
    "adehiloprstuy",
    "lu",
    "acdefgiklmnoprstuvy",
    "acehiklmnopqstuwy",
    "acehiloprstuwy",
    "abcdefgilmnprst",
    "aeio",
    "aehinors",
    "aceipt",
    "elmnops",
    "aeio",
];

/// Whether there may be enough noise for a token somewhere in `text`.
pub fn has_noise(text: &[u8]) -> bool {
    // Two quick tests rule out most ids, dates and snake-case names before noise is counted.
    let (mut switches, mut stretch, mut longest, mut plain, mut after_digit) =
        (0, 0, 0, true, false);
    for byte in text {
        switches += usize::from(after_digit && byte.is_ascii_alphabetic());
        after_digit = byte.is_ascii_digit();
        stretch = if byte.is_ascii_alphanumeric() { stretch + 1 } else { 0 };
        plain = stretch == 0 || (plain && byte.is_ascii_lowercase());
        longest = longest.max(if plain { 0 } else { stretch });
    }
    longest >= 6
        && (switches >= 2 || text.chunks(SAMPLE).any(|it| NoiseCount::of(it).noise >= LEAST_NOISE))
}

/// Whether `text` is mostly noise, allowing for a vendor's prefix.
pub fn is_random(text: &str) -> bool {
    let NoiseCount { noise, filler, all } =
        NoiseCount::of(&text.as_bytes()[..text.len().min(SAMPLE)]);
    let classes = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    let least = match classes.map(|is| text.as_bytes().iter().any(is)) {
        [_, false, false] => return false,
        // Run-together and foreign words are hard to pronounce too.
        [false, lower, upper] if lower != upper => 2 * LEAST_NOISE,
        _ => LEAST_NOISE,
    };
    noise >= least && noise * 5 >= all * 2 && filler * 3 < noise * 2
}

/// Whether most of `text` is a sequence or one character repeated.
pub fn is_filler(text: &str) -> bool {
    let NoiseCount { filler, all, .. } = NoiseCount::of(&text.as_bytes()[..text.len().min(SAMPLE)]);
    filler * 4 > all * 3
}

/// Shannon entropy, in bits a byte.
pub fn entropy(text: &str) -> f32 {
    let mut counts = [0_usize; 256];
    text.bytes().for_each(|byte| counts[usize::from(byte)] += 1);
    let shares = counts.iter().filter(|&&count| count > 0).map(|&n| n as f32 / text.len() as f32);
    shares.map(|share| -share * share.log2()).sum()
}

/// Counts of letters and digits.
#[derive(Default)]
struct NoiseCount {
    all: usize,
    noise: usize,
    filler: usize,
}

impl NoiseCount {
    fn of(text: &[u8]) -> Self {
        let mut count = Self::default();
        for segment in text.split(|byte| !byte.is_ascii_alphanumeric()) {
            let filler = filler(segment);
            // Among many fragments, a short word is chance.
            let fragments = pieces(segment).filter(|piece| piece.len() <= 2).count();
            let shortest_word = if fragments >= 3 { 5 } else { 3 };
            let is_unpronounceable = |piece: &&[u8]| piece.len() < shortest_word || !is_word(piece);
            let unpronounceable: usize =
                pieces(segment).filter(is_unpronounceable).map(<[u8]>::len).sum();
            // Numbers and abbreviations between separators are how people name things.
            let noise = match (pieces(segment).nth(1), segment.len()) {
                (_, ..=3) | (None, ..=5) => 0,
                (None, ..=14) if segment[0].is_ascii_digit() => unpronounceable / 3,
                _ => unpronounceable,
            };
            count.all += segment.len();
            count.filler += filler;
            count.noise += noise.min(segment.len() - filler);
        }
        count
    }
}

/// Splits letters and digits as a camel-case name is read: `get`, `HTTP`, `Code`, `2`.
pub fn pieces(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let count =
            |from: usize, is: fn(&u8) -> bool| rest[from..].iter().take_while(|b| is(b)).count();
        let length = match rest {
            [] => return None,
            [b'0'..=b'9', ..] => count(0, u8::is_ascii_digit),
            [b'A'..=b'Z', b'A'..=b'Z', ..] => {
                let capitals = count(0, u8::is_ascii_uppercase);
                capitals - usize::from(rest.get(capitals).is_some_and(u8::is_ascii_lowercase))
            }
            [b'A'..=b'Z' | b'a'..=b'z', ..] => 1 + count(1, u8::is_ascii_lowercase),
            _ => 1,
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        Some(piece)
    })
}

/// Whether a piece could be a word, or several run together.
pub fn is_word(piece: &[u8]) -> bool {
    let is_vowel = |letter: &u8| b"aeiouy".contains(&(letter | 0x20));
    let is_hex = piece.len() < 6 && piece.iter().all(u8::is_ascii_hexdigit);
    if piece.len() < 3 || is_hex || !piece.iter().any(is_vowel) {
        return false;
    }
    let is_common = |pair: &[u8]| {
        let followers = FOLLOWERS.get(usize::from((pair[0] | 0x20).wrapping_sub(b'a')));
        followers.is_some_and(|followers| followers.bytes().any(|next| next == pair[1] | 0x20))
    };
    piece.windows(2).filter(|pair| !is_common(pair)).count() <= piece.len() / 6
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
