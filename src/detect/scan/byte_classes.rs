//! One quick pass over a text that tells which searches can be skipped.

use std::ops::BitOr;

use schemars::JsonSchema;
use serde::Deserialize;

/// The longest text that is examined. A longer one is assumed to have every class.
const LONGEST: usize = 1024;

/// The classes of byte that a text holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByteClasses(u16);

impl ByteClasses {
    /// Every text has this class.
    pub const ANY: Self = Self(1);
    pub const SPACE: Self = Self(2);
    pub const DIGIT: Self = Self(4);
    /// A capital letter that is not the text's first byte.
    pub const CAPITAL: Self = Self(8);
    /// ASCII punctuation but for `.`, `,` and `_`.
    pub const SYMBOL: Self = Self(16);
    /// `=`, `:`, `>` or `|`.
    pub const ASSIGNER: Self = Self(32);
    /// `%` or `\`.
    pub const ESCAPE: Self = Self(64);
    pub const NON_ASCII: Self = Self(128);
    pub const DOT: Self = Self(256);
    /// One of `!#$%&*@^`.
    pub const RARE: Self = Self(512);

    #[inline]
    pub fn of(text: &str) -> Self {
        if text.len() > LONGEST {
            return Self(u16::MAX);
        }
        let Some((&first, rest)) = text.as_bytes().split_first() else { return Self::ANY };
        let first = CLASSES[usize::from(first)] & !Self::CAPITAL.0 | Self::ANY.0;
        let add = |classes, bytes: &[u8]| {
            bytes.iter().fold(classes, |all, &it| all | CLASSES[usize::from(it)])
        };
        // Read whole blocks, the last of which overlaps, to avoid a loop of variable length.
        Self(match rest.last_chunk::<8>() {
            Some(last) => {
                rest.as_chunks::<8>().0.iter().fold(add(first, last), |all, it| add(all, it))
            }
            None => add(first, rest),
        })
    }

    /// Classes of which a text must hold one if `keyword` is in it, in any case.
    pub fn of_keyword(keyword: &str) -> Self {
        let all = keyword.bytes().fold(0, |all, byte| all | CLASSES[usize::from(byte)]);
        match all & !(Self::CAPITAL.0 | Self::SPACE.0) {
            0 => Self::ANY,
            some => Self(some),
        }
    }

    pub fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for ByteClasses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

static CLASSES: [u16; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = match byte as u8 {
            b'a'..=b'z' | b',' | b'_' => 0,
            b'.' => ByteClasses::DOT.0,
            ..=b' ' => ByteClasses::SPACE.0,
            b'0'..=b'9' => ByteClasses::DIGIT.0,
            b'A'..=b'Z' => ByteClasses::CAPITAL.0,
            b'=' | b':' | b'>' | b'|' => ByteClasses::SYMBOL.0 | ByteClasses::ASSIGNER.0,
            b'\\' => ByteClasses::SYMBOL.0 | ByteClasses::ESCAPE.0,
            b'%' => ByteClasses::SYMBOL.0 | ByteClasses::ESCAPE.0 | ByteClasses::RARE.0,
            b'!' | b'#' | b'$' | b'&' | b'*' | b'@' | b'^' => {
                ByteClasses::SYMBOL.0 | ByteClasses::RARE.0
            }
            0x80.. => ByteClasses::NON_ASCII.0,
            _ => ByteClasses::SYMBOL.0,
        };
        byte += 1;
    }
    table
};

/// A condition that a text must meet before it is searched for a detector's keywords.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Need")]
pub enum Precondition {
    /// Any text will do.
    Nothing,
    /// White space.
    Words,
    /// More than plain words: a digit, a symbol, or a capital after the start.
    Value,
    /// A random-looking run of 12 or more characters, within 120 bytes of the keyword.
    Token,
}

impl Precondition {
    /// The byte classes of which a text needs at least one to meet the precondition.
    pub fn classes(self) -> ByteClasses {
        match self {
            Self::Nothing => ByteClasses::ANY,
            Self::Words => ByteClasses::SPACE,
            Self::Value => {
                ByteClasses::DIGIT
                    | ByteClasses::CAPITAL
                    | ByteClasses::SYMBOL
                    | ByteClasses::NON_ASCII
            }
            Self::Token => ByteClasses::DIGIT | ByteClasses::CAPITAL,
        }
    }
}
