//! Cuts a large file into pieces, so that memory does not grow with it and all cores can share it.

use std::io::{self, Read};

use super::format::Format;
use super::json_lines;
use crate::source::Position;

/// The largest text that is parsed as one value.
pub const MAX_BYTES: u64 = 64 << 20;
const PIECE_BYTES: u64 = 1 << 20;
/// The size of a piece of JSON Lines. Its parsed records fit the CPU cache while they are checked.
const LINES_BYTES: u64 = 64 << 10;
const MAX_JSON_LINES_BYTES: u64 = 1 << 30;

/// A file, or a part of a large one, with the position where it starts.
#[derive(Debug)]
pub struct Piece {
    pub bytes: Vec<u8>,
    pub origin: Position,
    pub extent: Extent,
}

/// How much of its file a piece is.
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
    buffer: Vec<u8>,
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
        // A file over every limit fails anyway. Read only enough to recognise its kind.
        let unread = if size > MAX_JSON_LINES_BYTES { PIECE_BYTES } else { size };
        Self {
            reader,
            format,
            size,
            unread,
            buffer: Vec::new(),
            origin: Position::START,
            state: State::Start,
        }
    }

    fn advance(&mut self) -> io::Result<Option<Piece>> {
        match self.state {
            State::Start => self.start(),
            State::Done => Ok(None),
            _ if self.unread == 0 && self.buffer.is_empty() => Ok(None),
            State::Lines => self.lines(),
            State::LongLine { first } => {
                self.fill(PIECE_BYTES)?;
                let line_end = memchr::memchr2(b'\n', b'\r', &self.buffer);
                self.state = if line_end.is_some() {
                    State::Lines
                } else {
                    State::LongLine { first: false }
                };
                let length = line_end.unwrap_or_else(|| self.split_point());
                Ok(Some(self.take_piece(length, Extent::TooLarge { first, limit: MAX_BYTES })))
            }
            State::LargeFile { first, limit } => {
                self.fill(PIECE_BYTES)?;
                self.state = State::LargeFile { first: false, limit };
                Ok(Some(self.take_piece(self.split_point(), Extent::TooLarge { first, limit })))
            }
        }
    }

    fn start(&mut self) -> io::Result<Option<Piece>> {
        let mut limit = MAX_BYTES;
        if self.format == Format::JsonLines && self.size > PIECE_BYTES {
            self.fill(PIECE_BYTES)?;
            let is_utf16 = matches!(self.buffer[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
            if self.size > MAX_JSON_LINES_BYTES {
                limit = MAX_JSON_LINES_BYTES;
            } else if !is_utf16
                && (self.size > MAX_BYTES
                    || json_lines::starts_with_a_value(&String::from_utf8_lossy(&self.buffer)))
            {
                self.state = State::Lines;
                return self.advance();
            }
        }
        if self.size > limit {
            self.state = State::LargeFile { first: true, limit };
            return self.advance();
        }
        self.fill(self.unread)?;
        self.state = State::Done;
        Ok(Some(Piece::whole(std::mem::take(&mut self.buffer))))
    }

    fn lines(&mut self) -> io::Result<Option<Piece>> {
        loop {
            let searched = self.buffer.len().saturating_sub(PIECE_BYTES as usize);
            // A long line is gathered in large steps.
            self.fill(if self.buffer.len() as u64 > LINES_BYTES {
                PIECE_BYTES
            } else {
                LINES_BYTES
            })?;
            if self.unread == 0 && self.buffer.len() as u64 <= MAX_BYTES {
                return Ok(Some(self.take_piece(self.buffer.len(), Extent::Lines)));
            }
            let within_limit = &self.buffer[..self.buffer.len().min(MAX_BYTES as usize)];
            // Cutting before a line ending, never after a CR, keeps a CRLF together.
            match memchr::memrchr2(b'\n', b'\r', &within_limit[searched.min(within_limit.len())..])
            {
                Some(at) if searched + at > 1 => {
                    let at = searched + at;
                    let length = at - usize::from(self.buffer[at - 1] == b'\r');
                    return Ok(Some(self.take_piece(length, Extent::Lines)));
                }
                _ if self.buffer.len() as u64 > MAX_BYTES => {
                    let ending =
                        self.buffer.iter().take_while(|byte| b"\r\n".contains(byte)).count();
                    self.state = State::LongLine { first: true };
                    return Ok(Some(self.take_piece(ending, Extent::Lines)));
                }
                _ => {}
            }
        }
    }

    /// Reads up to `count` more bytes. A file that shrank meanwhile just ends early.
    fn fill(&mut self, count: u64) -> io::Result<()> {
        let count = count.min(self.unread);
        let mut filled = self.buffer.len();
        self.buffer.resize(filled + count as usize, 0);
        self.unread -= count;
        while filled < self.buffer.len() {
            match self.reader.read(&mut self.buffer[filled..]) {
                Ok(0) => {
                    self.buffer.truncate(filled);
                    self.unread = 0;
                }
                Ok(read) => filled += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The offset at which to end a piece: a line or word break if possible, so that no secret is
    /// split, or else a character boundary.
    fn split_point(&self) -> usize {
        if self.unread == 0 {
            return self.buffer.len();
        }
        let last =
            |wanted: fn(&u8) -> bool| self.buffer.iter().rposition(wanted).filter(|&at| at > 0);
        (last(|byte| *byte == b'\n').map(|at| at + 1))
            .or_else(|| last(|byte| b" ,".contains(byte)))
            .or_else(|| last(|byte| byte & 0xC0 != 0x80))
            .unwrap_or(self.buffer.len())
    }

    fn take_piece(&mut self, length: usize, extent: Extent) -> Piece {
        let rest = self.buffer.split_off(length);
        let bytes = std::mem::replace(&mut self.buffer, rest);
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
