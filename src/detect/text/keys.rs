//! Tells whether a key ends in one of a list of names, whatever its casing and separators.

use serde::Deserialize;

/// The shortest name that may end another word. One this long is unlikely to do so by
/// chance, as `pass` ends `bypass`.
const SHORTEST_SUFFIX: usize = 5;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct KeyNames {
    names: Vec<String>,
    endings: Endings,
}

/// For each last letter of a name, a bit for the letter before it. Few keys get past this.
#[derive(Clone, Debug, Default)]
pub struct Endings(Vec<u32>);

impl Endings {
    pub fn add(&mut self, names: &KeyNames) {
        self.0.resize(32, 0);
        for Ending { last, before } in
            names.names.iter().filter_map(|name| Ending::of(name.as_bytes()))
        {
            self.0[usize::from(last)] |= 1 << before;
        }
    }

    #[inline(always)]
    pub fn has(&self, Key { ending: Ending { last, before }, .. }: Key) -> bool {
        self.0.get(usize::from(last)).is_some_and(|letters| letters >> before & 1 == 1)
    }
}

impl From<Vec<String>> for KeyNames {
    fn from(names: Vec<String>) -> Self {
        let (names, mut endings) =
            (Self { names, endings: Endings::default() }, Endings::default());
        endings.add(&names);
        Self { endings, ..names }
    }
}

impl KeyNames {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The positions of names that no key can match.
    pub fn unusable(&self) -> impl Iterator<Item = usize> {
        let names = self.names.iter().enumerate();
        names.filter(|(_, name)| Ending::of(name.as_bytes()).is_none()).map(|(nth, _)| nth)
    }

    #[inline]
    pub fn has(&self, key: Key) -> bool {
        self.endings.has(key) && self.names.iter().any(|name| ends_in(key.text, name))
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
#[derive(Clone, Copy)]
struct Ending {
    before: u8,
    last: u8,
}

impl Ending {
    fn of(name: &[u8]) -> Option<Self> {
        let &[a, b] = name.last_chunk()?;
        let letters = a.is_ascii_alphabetic() && b.is_ascii_alphabetic();
        letters.then_some(Self { before: a & 31, last: b & 31 })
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
