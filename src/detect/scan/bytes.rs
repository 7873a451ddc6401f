//! Fast searches for runs of bytes. The tests have no branches, so the compiler can turn them into
//! vector instructions.

use std::ops::Range;

/// The bytes of either base64 alphabet.
pub static TOKEN_BYTES: [bool; 256] = alphanumerics_and(b"_-+/");
const BLOCK: usize = 64;

pub fn is_digit(byte: u8) -> bool {
    byte.wrapping_sub(b'0') < 10
}

pub fn is_capital(byte: u8) -> bool {
    byte.wrapping_sub(b'A') < 26
}

pub fn is_letter(byte: u8) -> bool {
    is_capital(byte & !0x20)
}

pub const fn table_of(mut bytes: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [first, rest @ ..] = bytes {
        (table[*first as usize], bytes) = (true, rest);
    }
    table
}

pub const fn alphanumerics_and(others: &[u8]) -> [bool; 256] {
    let (mut table, mut byte) = (table_of(others), 0_u8);
    while byte.is_ascii() {
        table[byte as usize] |= byte.is_ascii_alphanumeric();
        byte += 1;
    }
    table
}

/// The offsets at which two bytes in a row are `wanted`. A zero byte stands for the end.
pub fn pairs(text: &[u8], wanted: impl Fn(u8, u8) -> bool) -> impl Iterator<Item = usize> {
    let (mut next, mut bits) = (0, 0_u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            let rest = text.get(next..).filter(|rest| !rest.is_empty())?;
            let mut padded = [0; BLOCK + 1];
            let block = rest.first_chunk().unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            bits = bits_of(block, &wanted);
            next += BLOCK;
        }
        let at = next - BLOCK + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(at)
    })
}

#[inline(never)]
fn bits_of(block: &[u8; BLOCK + 1], wanted: impl Fn(u8, u8) -> bool) -> u64 {
    let mut flags = [0; BLOCK];
    for at in 0..BLOCK {
        flags[at] = u8::from(wanted(block[at], block[at + 1]));
    }
    if flags.iter().fold(0, |any, flag| any | flag) == 0 {
        return 0;
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |&bytes| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    std::hint::black_box(&flags)
        .as_chunks()
        .0
        .iter()
        .rfold(0, |all, bytes| all << 8 | gather(bytes))
}

/// Yields the run of `inside` bytes around each of the sorted `offsets`. Each run is yielded once.
pub fn runs_at(
    text: &[u8],
    offsets: impl Iterator<Item = usize>,
    inside: &[bool; 256],
) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    offsets.filter_map(move |at| {
        let is_inside = |byte: &&u8| inside[usize::from(**byte)];
        let start = at - text.get(done..at)?.iter().rev().take_while(is_inside).count();
        done = at + text[at..].iter().take_while(is_inside).count();
        (start < done).then_some(start..done)
    })
}
