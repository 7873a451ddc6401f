//! Tells whether a key ends in one of a list of names, whatever its casing and separators.

use serde::Deserialize;

/// The shortest name that also matches at the end of a longer word. Shorter names would match by
/// chance, as `pass` ends `bypass`.
const SHORTEST_SUFFIX: usize = 5;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct KeyNames(Vec<(Option<Ending>, String)>);

/// A bit set of the three-letter suffixes of all key names. It rejects most keys before a full
/// comparison.
pub struct Endings(Box<[u32; 1 << 10]>);

impl Default for Endings {
    fn default() -> Self {
        Self(Box::new([0; _]))
    }
}

impl Endings {
    pub fn add(&mut self, names: &KeyNames) {
        for (ending, name) in &names.0 {
            let Some(Ending(ending)) = *ending else { continue };
            self.0[usize::from(ending)] |= third_last(name.as_bytes()).unwrap_or(u32::MAX);
        }
    }

    #[inline(always)]
    pub fn has(&self, Key { text, ending: Ending(ending) }: Key) -> bool {
        let letters = self.0[usize::from(ending) % self.0.len()];
        letters != 0 && letters & third_last(text).unwrap_or(u32::MAX) != 0
    }
}

fn third_last(name: &[u8]) -> Option<u32> {
    name.iter().rev().filter(|byte| !is_separator(byte)).nth(2).map(|byte| 1 << (byte & 31))
}

impl From<Vec<String>> for KeyNames {
    fn from(names: Vec<String>) -> Self {
        Self(names.into_iter().map(|name| (Ending::of(name.as_bytes()), name)).collect())
    }
}

impl KeyNames {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The positions of names that no key can match.
    pub fn unusable(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().filter(|(_, (ending, _))| ending.is_none()).map(|(nth, _)| nth)
    }

    pub fn has(&self, key: Key) -> bool {
        self.0.iter().any(|(ending, name)| *ending == Some(key.ending) && ends_in(key.text, name))
    }
}

/// A key without the number that may follow it, as in `API_KEY_2`.
#[derive(Clone, Copy)]
pub struct Key<'t> {
    text: &'t [u8],
    ending: Ending,
}

impl<'t> Key<'t> {
    #[inline]
    pub fn new(text: &'t [u8]) -> Option<Self> {
        let last = text.iter().rposition(|byte| !matches!(byte, b'0'..=b'9' | b'_' | b'-'))?;
        let text = &text[..=last];
        Some(Self { text, ending: Ending::of(text)? })
    }
}

/// The last two letters of a name, as places in the alphabet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Ending(u16);

impl Ending {
    fn of(name: &[u8]) -> Option<Self> {
        let &[a, b] = name.last_chunk()?;
        let letters = a.is_ascii_alphabetic() && b.is_ascii_alphabetic();
        letters.then_some(Self(u16::from(a & 31) << 5 | u16::from(b & 31)))
    }
}

fn ends_in(key: &[u8], name: &str) -> bool {
    let mut start = key.len();
    let mut letters = 0;
    for wanted in name.bytes().rev().filter(|byte| !is_separator(byte)) {
        match key[..start].iter().rposition(|byte| !is_separator(byte)) {
            Some(at) if key[at].eq_ignore_ascii_case(&wanted) => start = at,
            _ => return false,
        }
        letters += 1;
    }
    let (Some(&before), Some(first)) = (key[..start].last(), key.get(start)) else {
        return !name.starts_with('_');
    };
    let hump =
        first.is_ascii_uppercase() && (before.is_ascii_lowercase() || before.is_ascii_digit());
    if name.starts_with('_') {
        hump || matches!(before, b'_' | b'-' | b'.')
    } else {
        hump || letters >= SHORTEST_SUFFIX || !before.is_ascii_alphabetic()
    }
}

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b'_' | b'-' | b'.' | b' ')
}
