//! Finds a wallet's recovery phrase: a run of words from the English BIP-39 list.
//!
//! The list lacks "the", "a", "is", "and" and the like, so prose breaks such a run every few
//! words. The checksum is not tested: a phrase with a slip in it gives the wallet away too.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use crate::detect::classify::lexicon::{Lexicon, List};
use crate::detect::scan::keywords::first_bytes;

const FEWEST_WORDS: usize = 12;
const LONGEST_WORD: usize = 8;
/// The fewest bytes in a phrase, so each phrase covers a multiple of this.
pub const STRIDE: usize = FEWEST_WORDS * 4 - 1;
/// The longest gap between two words. It has room for quotes, an indent and a number.
const LONGEST_GAP: usize = 16;
const SLOT_BITS: u32 = 13;

/// The packed words in an open hash table. All prose is looked up here, and a search of the
/// sorted list or a `HashSet` takes several times as long.
static WORDS: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let mut slots = vec![0; 1 << SLOT_BITS];
    for word in bip39::Language::English.word_list().iter().map(|word| pack(word.as_bytes())) {
        let slot = slot_of(word, &slots);
        slots[slot] = word;
    }
    slots
});

/// The slot that holds `word`, or the empty slot where it would go. Most slots are empty.
fn slot_of(word: u64, slots: &[u64]) -> usize {
    let mut slot =
        ((word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize;
    while slots[slot] != word && slots[slot] != 0 {
        slot = (slot + 1) % (1 << SLOT_BITS);
    }
    slot
}

pub fn recovery_phrases(text: &str, lexicon: &Lexicon) -> impl Iterator<Item = Range<usize>> {
    let text = text.as_bytes();
    let mut probe = STRIDE - 1;
    std::iter::from_fn(move || {
        while probe < text.len() {
            let run = run_around(text, probe);
            probe = (probe + STRIDE).max(run.as_ref().map_or(0, |run| run.end + STRIDE));
            if let Some(phrase) = run.and_then(|run| phrase_in(text, run, lexicon)) {
                return Some(phrase);
            }
        }
        None
    })
}

/// The run of listed words that holds the word at or after `probe`.
fn run_around(text: &[u8], probe: usize) -> Option<Range<usize>> {
    let start = probe - letters(text[..probe].iter().rev());
    let mut run = listed(text, start + gap(text[start..].iter()))?;
    while let Some(next) = Some(run.end + gap(text[run.end..].iter()))
        .filter(|&next| joins(&text[run.end..next]))
        .and_then(|next| listed(text, next))
    {
        run.end = next.end;
    }
    while let Some(previous) = Some(run.start - gap(text[..run.start].iter().rev()))
        .filter(|&end| joins(&text[end..run.start]))
        .and_then(|end| listed(text, end - letters(text[..end].iter().rev())))
    {
        run.start = previous.start;
    }
    Some(run)
}

/// The phrase in `run`, without its label. `None` if it is short, repeats itself or is in the
/// list's own order.
fn phrase_in(text: &[u8], mut run: Range<usize>, lexicon: &Lexicon) -> Option<Range<usize>> {
    if run.len() < STRIDE {
        return None;
    }
    let words = text[run.clone()].split(|byte| !byte.is_ascii_alphabetic());
    let words: Vec<u64> = words.filter(|word| !word.is_empty()).map(pack).collect();
    let spare = words.len().checked_sub(FEWEST_WORDS)?;
    let is_label = |word: &&u64| {
        lexicon.texts(List::PhraseLabel).any(|label| pack(label.as_bytes()) == **word)
    };
    for _ in words.iter().take(spare).take_while(is_label) {
        run.start += letters(text[run.start..].iter());
        run.start += gap(text[run.start..].iter());
    }
    let distinct = words.iter().collect::<HashSet<_>>().len();
    let descents = words.windows(2).filter(|pair| pair[0] > pair[1]).count();
    // A phrase has commas between all its words or none, unlike a list of search terms.
    let commas = text[run.clone()].iter().filter(|&&byte| byte == b',').count();
    let even = commas <= 2 || commas + 3 >= words.len();
    (even && distinct + 2 >= FEWEST_WORDS && descents > 1).then_some(run)
}

/// The word that begins at `start`, if the list has it.
fn listed(text: &[u8], start: usize) -> Option<Range<usize>> {
    let bytes = first_bytes(&text[start..]) | repeated(0x20);
    // The top bit of each byte that is no letter.
    let low = bytes & repeated(0x7f);
    let others =
        (bytes | !(low + repeated(0x80 - b'a')) | (low + repeated(0x7f - b'z'))) & repeated(0x80);
    let length = others.trailing_zeros() as usize / 8;
    if length < 3 || text.get(start + length).is_some_and(u8::is_ascii_alphabetic) {
        return None;
    }
    let packed = bytes.swap_bytes() & u64::MAX << (8 * (LONGEST_WORD - length));
    (WORDS[slot_of(packed, &WORDS)] != 0).then_some(start..start + length)
}

const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// Whether the gap between two words is spacing, list punctuation or numbering.
fn joins(gap: &[u8]) -> bool {
    let numbered = gap.iter().any(u8::is_ascii_digit);
    let allowed = |byte: &u8| {
        byte.is_ascii_whitespace()
            || b",-\"'".contains(byte)
            || (numbered && b"0123456789.):".contains(byte))
    };
    !gap.is_empty() && gap.iter().all(allowed)
}

fn letters<'t>(bytes: impl Iterator<Item = &'t u8>) -> usize {
    bytes.take(LONGEST_WORD + 1).take_while(|byte| byte.is_ascii_alphabetic()).count()
}

fn gap<'t>(bytes: impl Iterator<Item = &'t u8>) -> usize {
    bytes.take(LONGEST_GAP).take_while(|byte| !byte.is_ascii_alphabetic()).count()
}

/// A word of up to eight letters as one number, in lower case.
fn pack(word: &[u8]) -> u64 {
    let shifts = (0..LONGEST_WORD).rev().map(|place| place * 8);
    word.iter()
        .zip(shifts)
        .fold(0, |packed, (byte, shift)| packed | u64::from(byte | 0x20) << shift)
}
