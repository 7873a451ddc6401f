//! Finds many keywords at once, in any ASCII case.
//!
//! An Aho-Corasick automaton of the built-in keywords takes longer to build than a small run may
//! take in all. This is a hash table of each keyword's first bytes, which is ready in microseconds.

/// How many of a keyword's first bytes are hashed.
const HEAD: usize = 3;
const LONGEST_STRIDE: usize = 8;
const BUCKET_BITS: u32 = 12;

pub struct Keywords {
    /// For each hash, the [`bit`] of each byte that a keyword goes on with.
    fourth_bytes: Box<[u8; 1 << BUCKET_BITS]>,
    /// Long keywords are hashed from each of their first bytes, so a search can take this step.
    stride: usize,
    /// In order of hash, each with how far into the keyword it was taken.
    hashed: Vec<(u16, usize, KeywordId)>,
    /// Those too short to hash.
    short: Vec<KeywordId>,
}

/// Which keyword of which detector.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeywordId {
    pub detector: usize,
    pub nth: usize,
}

impl Keywords {
    pub fn new<'k>(keywords: impl Iterator<Item = (KeywordId, &'k str)> + Clone) -> Self {
        let mut fourth_bytes = Box::new([0; 1 << BUCKET_BITS]);
        let (mut hashed, mut short) = (Vec::new(), Vec::new());
        let shortest = keywords.clone().map(|(_, keyword)| keyword.len()).min().unwrap_or(0);
        let stride = shortest.saturating_sub(HEAD).clamp(1, LONGEST_STRIDE);
        for (place, keyword) in keywords {
            if keyword.len() < HEAD {
                short.push(place);
                continue;
            }
            for offset in 0..stride {
                let head = &keyword.as_bytes()[offset..];
                let hash = hash(head);
                fourth_bytes[usize::from(hash)] |= head.get(HEAD).copied().map_or(u8::MAX, bit);
                hashed.push((hash, offset, place));
            }
        }
        hashed.sort_unstable_by_key(|&(hash, ..)| hash);
        Self { fourth_bytes, stride, hashed, short }
    }

    /// Calls `found` with the detector and offset of each keyword in `text`, in no set order.
    pub fn find<'k>(
        &self,
        text: &[u8],
        spelling: impl Fn(KeywordId) -> &'k str,
        mut found: impl FnMut(usize, usize),
    ) {
        let mut try_at = |at: usize, place: KeywordId| {
            if starts_with(&text[at..], spelling(place)) {
                found(place.detector, at);
            }
        };
        let mut from = 0;
        while let Some(skipped) = text.get(from..).and_then(|rest| self.first_likely(rest)) {
            let at = from + skipped;
            let hash = hash(&text[at..]);
            let first = self.hashed.partition_point(|&(other, ..)| other < hash);
            let alike = self.hashed[first..].iter().take_while(|&&(other, ..)| other == hash);
            for &(_, offset, place) in alike.filter(|&&(_, offset, _)| offset <= at) {
                try_at(at - offset, place);
            }
            from = at + self.stride;
        }
        for &place in &self.short {
            starts_of(text, spelling(place)).for_each(|at| try_at(at, place));
        }
    }

    /// The first offset at which a hashed keyword may lie. Nearly all the time is spent here.
    fn first_likely(&self, text: &[u8]) -> Option<usize> {
        let fourth_bytes = |head: &[u8]| self.fourth_bytes[usize::from(hash(head))];
        let is_likely =
            |it: &[u8; 4]| self.fourth_bytes[usize::from(hash_of(*it))] & bit(it[HEAD]) != 0;
        let mut windows = text.array_windows();
        if self.stride > 1 {
            return windows.step_by(self.stride).position(is_likely).map(|nth| nth * self.stride);
        }
        let inner = windows.position(is_likely);
        inner.or_else(|| text.len().checked_sub(HEAD).filter(|&at| fourth_bytes(&text[at..]) != 0))
    }
}

/// Whether `text` holds `word` in any ASCII case.
pub fn holds(text: &[u8], word: &str) -> bool {
    starts_of(text, word).any(|at| starts_with(&text[at..], word))
}

/// The offsets at which the first letter of `word` stands.
fn starts_of<'t>(text: &'t [u8], word: &str) -> impl Iterator<Item = usize> + use<'t> {
    let first = word.bytes().next().unwrap_or_default();
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text)
}

pub fn starts_with(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word.as_bytes()))
}

/// One of eight, the same for both cases of a letter.
fn bit(byte: u8) -> u8 {
    1 << (byte % 8)
}

/// Hashes the first three bytes of `text`, less the bit that tells the cases apart.
#[inline]
fn hash(text: &[u8]) -> u16 {
    hash_of(match *text {
        [a, b, c, ..] => [a, b, c, 0],
        _ => [0; 4],
    })
}

/// Taking four bytes lets the search read them in one load.
#[inline]
fn hash_of(head: [u8; 4]) -> u16 {
    ((u32::from_le_bytes(head) & 0x00df_dfdf).wrapping_mul(0x9e37_79b1) >> (32 - BUCKET_BITS))
        as u16
}
