//! Turns bytes into text, and edited text back into the same encoding.

use super::problem::{Problem, char_at};
use crate::source::Span;

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/";
const NO_LFS: &str =
    "Keep the file in git itself, where a reviewer can read it: `git lfs untrack` it.";
const MIXED: &str = "Save the whole file as UTF-8. In Windows PowerShell, `>>` appends UTF-16.";
const SAVE_AS_UTF8: &str = "Save the file as UTF-8.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16 {
        big_endian: bool,
    },
    /// Some bytes could not be decoded, so the text cannot be written back.
    Damaged,
}

impl Encoding {
    /// `text` as bytes in this encoding. `None` if the file was damaged.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Utf8 => Some(text.into()),
            Self::Utf8WithMark => Some(format!("\u{feff}{text}").into()),
            Self::Utf16 { big_endian } => {
                let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                Some([0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(bytes).collect())
            }
            Self::Damaged => None,
        }
    }
}

/// Text without its byte order mark, with U+FFFD for whatever could not be decoded.
#[derive(Debug)]
pub struct Decoded {
    pub text: String,
    pub encoding: Encoding,
    /// At most one a line.
    pub problems: Vec<Problem>,
}

impl Decoded {
    pub fn new(bytes: Vec<u8>) -> Self {
        let mut decoded = Self::decode(bytes);
        if let Some(at) = memchr::memchr(0, decoded.text.as_bytes()) {
            // Without them, UTF-16 that was appended to UTF-8 reads as text, and its secrets are found.
            decoded.text.retain(|c| c != '\0');
            let at = decoded.text.floor_char_boundary(at.saturating_sub(1));
            let message = "the file holds NUL bytes from here on, as mixed encodings give";
            let problem = Problem::unreadable(char_at(&decoded.text, at), message, MIXED);
            (decoded.encoding, decoded.problems) = (Encoding::Damaged, vec![problem]);
        } else if let Some(first) =
            decoded.text.lines().next().filter(|it| it.starts_with(LFS_POINTER))
        {
            let message = "this is a Git LFS pointer, not the file's content";
            decoded.problems =
                vec![Problem::unreadable(Span::new(0, first.len()), message, NO_LFS)];
        }
        decoded
    }

    fn decode(mut bytes: Vec<u8>) -> Self {
        match bytes[..] {
            [0xEF, 0xBB, 0xBF, ..] => {
                bytes.drain(..3);
                Self::utf8(bytes, Encoding::Utf8WithMark)
            }
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                Self::unsupported(&bytes[4..], "UTF-32")
            }
            [0xFF, 0xFE, ..] => Self::utf16(&bytes[2..], false),
            [0xFE, 0xFF, ..] => Self::utf16(&bytes[2..], true),
            [a, 0, b, 0, ..] | [0, a, 0, b, ..] if a != 0 && b != 0 => {
                Self::unsupported(&bytes, "UTF-16 without a byte order mark")
            }
            _ => Self::utf8(bytes, Encoding::Utf8),
        }
    }

    fn utf8(bytes: Vec<u8>, encoding: Encoding) -> Self {
        let bytes = match String::from_utf8(bytes) {
            Ok(text) => return Self { text, encoding, problems: Vec::new() },
            Err(error) => error.into_bytes(),
        };
        let mut decoded = Self { text: String::new(), encoding, problems: Vec::new() };
        for chunk in bytes.utf8_chunks() {
            decoded.text.push_str(chunk.valid());
            if !chunk.invalid().is_empty() {
                let on_new_line = chunk.valid().contains(['\n', '\r']);
                decoded.push_invalid(on_new_line, "this is not valid UTF-8");
            }
        }
        decoded
    }

    fn utf16(bytes: &[u8], big_endian: bool) -> Self {
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let (pairs, odd) = bytes.as_chunks();
        let encoding = Encoding::Utf16 { big_endian };
        let mut decoded = Self { text: String::new(), encoding, problems: Vec::new() };
        let characters = char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok);
        for character in characters.chain(odd.iter().map(|_| None)) {
            match character {
                Some(c) => decoded.text.push(c),
                None => decoded.push_invalid(false, "this is not valid UTF-16"),
            }
        }
        decoded
    }

    /// Decodes only the ASCII bytes, which is enough to find markers and secrets.
    fn unsupported(bytes: &[u8], name: &str) -> Self {
        let text =
            bytes.iter().filter(|byte| (1..0x80).contains(*byte)).map(|&byte| char::from(byte));
        let message = format!("the file is in {name}, not UTF-8");
        let problems = vec![Problem::syntax(Span::empty(0), message, SAVE_AS_UTF8)];
        Self { text: text.collect(), encoding: Encoding::Damaged, problems }
    }

    fn push_invalid(&mut self, on_new_line: bool, message: &str) {
        let start = self.text.len();
        self.text.push(char::REPLACEMENT_CHARACTER);
        self.encoding = Encoding::Damaged;
        if on_new_line || self.problems.is_empty() {
            self.problems.push(Problem::syntax(
                Span::new(start, self.text.len()),
                message,
                SAVE_AS_UTF8,
            ));
        }
    }
}
