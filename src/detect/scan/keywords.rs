//! Finds many keywords at once, in any ASCII case.
//!
//! An Aho-Corasick automaton of the built-in keywords takes longer to build than a small run may
//! take in all. This is a hash table of each keyword's first bytes, which is ready in microseconds.

use std::ops::Range;

use compact_str::CompactString;

/// How many of a keyword's first bytes choose its bucket.
const HEAD: usize = 3;
const BLOCK: usize = 16;
const LONG_BLOCK: usize = 4 * BLOCK;
const BUCKET_BITS: u32 = 11;
/// The bytes that a space after a keyword's head matches, any number of times, since a phrase may
/// be wrapped or joined.
const SEPARATORS: &[u8] = b" \n\r\t-_";

pub struct Keywords {
    /// Whether a keyword may begin with four bytes, by their hash.
    filter: Box<[bool; 1 << u16::BITS]>,
    /// One more than the position in `entries` of each bucket's last keyword.
    buckets: Box<[u32; 1 << BUCKET_BITS]>,
    entries: Vec<Entry>,
    /// The keywords that are too short to hash.
    short: Vec<Entry>,
}

struct Entry {
    word: CompactString,
    /// The keyword's first bytes in one case, up to a gap. `mask` selects the bits of a text to
    /// compare with them.
    start: u64,
    mask: u64,
    /// The number of bytes in `start`.
    exact: usize,
    detector: usize,
    /// The previous entry in its bucket, numbered as in `buckets`.
    previous: u32,
}

impl Default for Keywords {
    fn default() -> Self {
        let (filter, buckets) = (Box::new([false; _]), Box::new([0; _]));
        Self { filter, buckets, entries: Vec::new(), short: Vec::new() }
    }
}

impl Keywords {
    pub fn add(&mut self, word: CompactString, detector: usize) {
        let (mut mask, mut exact) = ([0; 8], 0);
        for (at, byte) in
            word.bytes().enumerate().take(8).take_while(|&(at, it)| at < HEAD || it != b' ')
        {
            (mask[at], exact) = (if byte.is_ascii_alphabetic() { !0x20 } else { !0 }, at + 1);
        }
        let mask = u64::from_le_bytes(mask);
        let mut entry = Entry {
            start: first_bytes(word.as_bytes()) & mask,
            mask,
            exact,
            word,
            detector,
            previous: 0,
        };
        let &[a, b, c, ref rest @ ..] = entry.word.as_bytes() else {
            return self.short.push(entry);
        };
        let mut allow = |fourth| self.filter[usize::from(filter_slot(a, b, c, fourth))] = true;
        match rest.first() {
            Some(b' ') => SEPARATORS.iter().copied().for_each(allow),
            Some(&fourth) => allow(fourth),
            // The slot depends on five bits of the fourth byte.
            None => (0..32).for_each(allow),
        }
        let bucket = &mut self.buckets[bucket_of(a, b, c)];
        entry.previous = *bucket;
        self.entries.push(entry);
        *bucket = self.entries.len() as u32;
    }

    /// Calls `found` with the detector and range of each keyword in `text`, in no set order.
    pub fn find(&self, text: &[u8], found: &mut dyn FnMut(usize, Range<usize>)) {
        let mut start = 0;
        while let Some(block) = text[start..].first_chunk::<{ LONG_BLOCK + HEAD }>() {
            self.find_in_block::<LONG_BLOCK>(block, text, start, found);
            start += LONG_BLOCK;
        }
        while start + HEAD <= text.len() {
            let mut padded = [0; BLOCK + HEAD];
            let block = text[start..].first_chunk().unwrap_or_else(|| {
                padded[..text.len() - start].copy_from_slice(&text[start..]);
                &padded
            });
            self.find_in_block::<BLOCK>(block, text, start, found);
            start += BLOCK;
        }
        for entry in &self.short {
            for at in starts_of(text, &entry.word) {
                entry.try_at(text, at, first_bytes(&text[at..]), found);
            }
        }
    }

    /// Tries the first `LENGTH` offsets of `block`, which stands at `start` in `text`. The fixed
    /// length lets the compiler hash with vector instructions and unroll the look-ups.
    #[inline(always)]
    fn find_in_block<const LENGTH: usize>(
        &self,
        block: &[u8],
        text: &[u8],
        start: usize,
        found: &mut dyn FnMut(usize, Range<usize>),
    ) {
        let mut slots = [0; LENGTH];
        for (slot, &[a, b, c, d]) in slots.iter_mut().zip(block.array_windows()) {
            *slot = filter_slot(a, b, c, d);
        }
        for (nth, slots) in std::hint::black_box(&slots).as_chunks::<BLOCK>().0.iter().enumerate() {
            for (at, &slot) in slots.iter().enumerate() {
                if self.filter[usize::from(slot)] {
                    self.try_at(text, start + nth * BLOCK + at, found);
                }
            }
        }
    }

    #[inline(never)]
    fn try_at(&self, text: &[u8], at: usize, found: &mut dyn FnMut(usize, Range<usize>)) {
        let head = first_bytes(text.get(at..).unwrap_or_default());
        let [a, b, c, ..] = head.to_le_bytes();
        let mut next = self.buckets[bucket_of(a, b, c)];
        while let Some(entry) = self.entries.get((next as usize).wrapping_sub(1)) {
            entry.try_at(text, at, head, found);
            next = entry.previous;
        }
    }
}

impl Entry {
    #[inline(always)]
    fn try_at(
        &self,
        text: &[u8],
        start: usize,
        head: u64,
        found: &mut dyn FnMut(usize, Range<usize>),
    ) {
        if head & self.mask == self.start
            && let Some(end) = self.end(text, start + self.exact)
        {
            found(self.detector, start..end);
        }
    }

    /// The keyword's end offset, if its remainder matches at `at`.
    fn end(&self, text: &[u8], mut at: usize) -> Option<usize> {
        let mut rest = &self.word.as_bytes()[self.exact..];
        while let [wanted, after @ ..] = rest {
            let byte = text.get(at)?;
            if *wanted == b' ' && SEPARATORS.contains(byte) {
                // Skip further separators, unless the keyword itself continues with one.
                let is_gap = after.first().is_some_and(|next| !SEPARATORS.contains(next));
                at += text[at + 1..]
                    .iter()
                    .take_while(|it| is_gap && SEPARATORS.contains(it))
                    .count();
            } else if !byte.eq_ignore_ascii_case(wanted) {
                return None;
            }
            (at, rest) = (at + 1, after);
        }
        (at <= text.len()).then_some(at)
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

/// Up to eight bytes as one number.
#[inline]
pub fn first_bytes(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(&bytes) => u64::from_le_bytes(bytes),
        None => text.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte)),
    }
}

/// Hashes four bytes, the same for both cases of a letter.
#[inline]
fn filter_slot(a: u8, b: u8, c: u8, d: u8) -> u16 {
    u16::from_le_bytes([(a | 0x20) ^ (c << 3), (b | 0x20) ^ (d << 3)])
}

/// Hashes three bytes, the same for both cases of a letter.
#[inline]
fn bucket_of(a: u8, b: u8, c: u8) -> usize {
    let head = u32::from_le_bytes([a, b, c, 0]) & 0x00df_dfdf;
    (head.wrapping_mul(0x9e37_79b1) >> (32 - BUCKET_BITS)) as usize
}
