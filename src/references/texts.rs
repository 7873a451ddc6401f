//! Versions of files as lines, each read and split once.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::formats::Decoded;
use crate::git::{Blob, Error, History, Oid};
use crate::source::{self, Span};

/// How much text is kept before all of it is forgotten.
const MOST_KEPT: usize = 128 << 20;

pub struct Text {
    text: String,
    /// Without the white space at their ends, so that indenting a line does not change it.
    lines: Vec<Span>,
    /// The positions of the lines that differ at most in their digits, by a hash of the rest.
    by_shape: OnceLock<HashMap<u64, Vec<usize>>>,
}

impl Text {
    pub fn new(text: String) -> Self {
        let trimmed = |line: Span| {
            let start = line.end() - line.of(&text).trim_start().len();
            Span::new(start, start + line.of(&text).trim().len())
        };
        Self { lines: source::lines(&text).map(trimmed).collect(), text, by_shape: OnceLock::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// By its position, from 0.
    pub fn line(&self, nth: usize) -> Option<&str> {
        Some(self.lines.get(nth)?.of(&self.text))
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.lines.iter().map(|line| line.of(&self.text))
    }

    /// The position of the line that holds a byte, and where that byte is in it.
    pub fn line_at(&self, offset: usize) -> Option<(usize, usize)> {
        let nth = self.lines.partition_point(|line| line.start() <= offset).checked_sub(1)?;
        Some((nth, offset - self.lines[nth].start()))
    }

    /// The positions of the lines that differ from `line` at most in their digits.
    pub fn alike(&self, line: &str) -> &[usize] {
        let by_shape = self.by_shape.get_or_init(|| {
            let mut all: HashMap<u64, Vec<usize>> = HashMap::default();
            for (nth, line) in self.lines().enumerate() {
                all.entry(shape(line)).or_default().push(nth);
            }
            all
        });
        by_shape.get(&shape(line)).map_or(&[], Vec::as_slice)
    }

    /// The positions of the lines that are just `line`.
    pub fn same(&self, line: &str) -> impl Iterator<Item = usize> {
        self.alike(line).iter().copied().filter(move |&nth| self.line(nth) == Some(line))
    }
}

fn shape(line: &str) -> u64 {
    use std::hash::{BuildHasher, Hasher};
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    for piece in line.split(|c: char| c.is_ascii_digit()).filter(|piece| !piece.is_empty()) {
        hasher.write(piece.as_bytes());
    }
    hasher.finish()
}

#[derive(Default)]
pub struct Texts {
    by_blob: HashMap<Oid, Arc<Text>>,
    /// By a commit's position and a path.
    by_commit: HashMap<(usize, String), Option<Arc<Text>>>,
    bytes: usize,
}

impl Texts {
    pub fn blob(&mut self, history: &History, blob: &Blob) -> Result<Arc<Text>, Error> {
        if let Some(known) = self.by_blob.get(&blob.oid) {
            return Ok(Arc::clone(known));
        }
        let text = self.keep(history.read_blob(blob)?);
        self.by_blob.insert(blob.oid.clone(), Arc::clone(&text));
        Ok(text)
    }

    /// A file as the commit at a position has it.
    pub fn at(
        &mut self,
        history: &History,
        commit: usize,
        path: &str,
    ) -> Result<Option<Arc<Text>>, Error> {
        let key = (commit, path.to_owned());
        if let Some(known) = self.by_commit.get(&key) {
            return Ok(known.clone());
        }
        let text = history.read_at(commit, path)?.map(|bytes| self.keep(bytes));
        self.by_commit.insert(key, text.clone());
        Ok(text)
    }

    fn keep(&mut self, bytes: Vec<u8>) -> Arc<Text> {
        if self.bytes > MOST_KEPT {
            *self = Self::default();
        }
        self.bytes += bytes.len();
        Arc::new(Text::new(Decoded::new(bytes).text))
    }
}
