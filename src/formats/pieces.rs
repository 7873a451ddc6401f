//! Cuts a large file into pieces, so that memory does not grow with it and all cores can share it.

use std::io::{self, Read};

use super::{Format, MAX_BYTES, json_lines};
use crate::source::Position;

const PIECE_BYTES: u64 = 1 << 20;
/// Small enough for its parsed records to stay in the processor's cache while they are judged.
const LINES_BYTES: u64 = 64 << 10;
const MAX_JSON_LINES_BYTES: u64 = 1 << 30;

#[derive(Debug)]
pub struct Piece {
    pub bytes: Vec<u8>,
    pub origin: Position,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// Some whole lines of JSON Lines.
    Lines,
    /// Part of a file or line that is over `limit`. It is only scanned as text.
    TooLarge {
        first: bool,
        limit: u64,
    },
}

impl Piece {
    pub fn whole(bytes: Vec<u8>) -> Self {
        Self { bytes, origin: Position::START, extent: Extent::Whole }
    }
}

/// The pieces of one file, in order. Most files are one piece.
pub struct Pieces<'a> {
    reader: &'a mut dyn Read,
    format: Format,
    size: u64,
    unread: u64,
    held: Vec<u8>,
    origin: Position,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Start,
    Lines,
    LongLine { first: bool },
    LargeFile { first: bool, limit: u64 },
    Done,
}

impl<'a> Pieces<'a> {
    pub fn new(format: Format, size: u64, reader: &'a mut dyn Read) -> Self {
        // Past every limit the verdict is certain, and the start is enough to tell whose file it is.
        let unread = if size > MAX_JSON_LINES_BYTES { PIECE_BYTES } else { size };
        Self {
            reader,
            format,
            size,
            unread,
            held: Vec::new(),
            origin: Position::START,
            state: State::Start,
        }
    }

    fn advance(&mut self) -> io::Result<Option<Piece>> {
        match self.state {
            State::Start => self.start(),
            State::Done => Ok(None),
            _ if self.unread == 0 && self.held.is_empty() => Ok(None),
            State::Lines => self.lines(),
            State::LongLine { first } => {
                self.hold(PIECE_BYTES)?;
                let line_end = memchr::memchr2(b'\n', b'\r', &self.held);
                self.state = if line_end.is_some() {
                    State::Lines
                } else {
                    State::LongLine { first: false }
                };
                let length = line_end.unwrap_or_else(|| self.between_words());
                Ok(Some(self.cut(length, Extent::TooLarge { first, limit: MAX_BYTES })))
            }
            State::LargeFile { first, limit } => {
                self.hold(PIECE_BYTES)?;
                self.state = State::LargeFile { first: false, limit };
                Ok(Some(self.cut(self.between_words(), Extent::TooLarge { first, limit })))
            }
        }
    }

    fn start(&mut self) -> io::Result<Option<Piece>> {
        let mut limit = MAX_BYTES;
        if self.format == Format::JsonLines && self.size > PIECE_BYTES {
            self.hold(PIECE_BYTES)?;
            let is_utf16 = matches!(self.held[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
            if self.size > MAX_JSON_LINES_BYTES {
                limit = MAX_JSON_LINES_BYTES;
            } else if !is_utf16
                && (self.size > MAX_BYTES
                    || json_lines::starts_with_a_value(&String::from_utf8_lossy(&self.held)))
            {
                self.state = State::Lines;
                return self.advance();
            }
        }
        if self.size > limit {
            self.state = State::LargeFile { first: true, limit };
            return self.advance();
        }
        self.hold(self.unread)?;
        self.state = State::Done;
        Ok(Some(Piece::whole(std::mem::take(&mut self.held))))
    }

    fn lines(&mut self) -> io::Result<Option<Piece>> {
        loop {
            let searched = self.held.len().saturating_sub(PIECE_BYTES as usize);
            // A long line is gathered in large steps.
            self.hold(if self.held.len() as u64 > LINES_BYTES {
                PIECE_BYTES
            } else {
                LINES_BYTES
            })?;
            if self.unread == 0 && self.held.len() as u64 <= MAX_BYTES {
                return Ok(Some(self.cut(self.held.len(), Extent::Lines)));
            }
            let within_limit = &self.held[..self.held.len().min(MAX_BYTES as usize)];
            // Cutting before a line ending, never after a CR, keeps a CRLF together.
            match memchr::memrchr2(b'\n', b'\r', &within_limit[searched.min(within_limit.len())..])
            {
                Some(at) if searched + at > 1 => {
                    let at = searched + at;
                    let length = at - usize::from(self.held[at - 1] == b'\r');
                    return Ok(Some(self.cut(length, Extent::Lines)));
                }
                _ if self.held.len() as u64 > MAX_BYTES => {
                    let ending = self.held.iter().take_while(|byte| b"\r\n".contains(byte)).count();
                    self.state = State::LongLine { first: true };
                    return Ok(Some(self.cut(ending, Extent::Lines)));
                }
                _ => {}
            }
        }
    }

    /// Reads up to `count` more bytes. A file that shrank meanwhile just ends early.
    fn hold(&mut self, count: u64) -> io::Result<()> {
        let count = count.min(self.unread);
        let mut filled = self.held.len();
        self.held.resize(filled + count as usize, 0);
        self.unread -= count;
        while filled < self.held.len() {
            match self.reader.read(&mut self.held[filled..]) {
                Ok(0) => {
                    self.held.truncate(filled);
                    self.unread = 0;
                }
                Ok(read) => filled += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// A place to cut that splits no secret if it can, and no character.
    fn between_words(&self) -> usize {
        let last =
            |wanted: fn(&u8) -> bool| self.held.iter().rposition(wanted).filter(|&at| at > 0);
        let cut = || {
            (last(|byte| *byte == b'\n').map(|at| at + 1))
                .or_else(|| last(|byte| b" ,".contains(byte)))
                .or_else(|| last(|byte| byte & 0xC0 != 0x80))
        };
        (self.unread > 0).then(cut).flatten().unwrap_or(self.held.len())
    }

    fn cut(&mut self, length: usize, extent: Extent) -> Piece {
        let rest = self.held.split_off(length);
        let bytes = std::mem::replace(&mut self.held, rest);
        let origin = self.origin;
        self.origin = origin.after(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes));
        Piece { bytes, origin, extent }
    }
}

impl Iterator for Pieces<'_> {
    type Item = io::Result<Piece>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().inspect_err(|_| self.state = State::Done).transpose()
    }
}
