//! Reads one JSON value.

use compact_str::CompactString;
use jiter::{Jiter, JiterError, NumberAny, NumberInt, Peek};

use super::problem::{MAX_DEPTH, Problem};
use super::tree::{Duplicate, ParseTree};
use super::{json_errors, surrogates};
use crate::source::Span;
use crate::value::{Map, Member, Node, Quoting, Value};

/// Reads all of `text` as one value, and adds it or its problem to `tree`.
pub fn read_whole(text: &str, tree: &mut ParseTree) {
    if let Err(problem) = read(text, Span::new(0, text.len()), tree) {
        tree.add_problem(problem);
    }
}

/// Adds the value that fills `part` of `text` to `tree`, or leaves `tree` as it was.
pub fn read(text: &str, part: Span, tree: &mut ParseTree) -> Result<(), Problem> {
    let written = part.of(text);
    let result = JsonReader::run(written, part.start()).or_else(|error| {
        surrogates::replace_lone(written)
            .map_or(Err(error), |repaired| JsonReader::run(&repaired, part.start()))
    });
    match result {
        Ok((value, duplicates)) => {
            tree.values.push(value);
            tree.duplicates.extend(duplicates);
            Ok(())
        }
        Err(JsonReadError::TooDeep(at)) => Err(Problem::too_deep(at)),
        Err(JsonReadError::Invalid(error)) => Err(json_errors::explain(text, part, &error)),
    }
}

enum JsonReadError {
    Invalid(JiterError),
    TooDeep(usize),
}

impl From<JiterError> for JsonReadError {
    fn from(error: JiterError) -> Self {
        Self::Invalid(error)
    }
}

struct JsonReader<'a> {
    text: &'a str,
    /// The offset of `text` in its file.
    base: usize,
    jiter: Jiter<'a>,
    duplicates: Vec<Duplicate>,
}

impl<'a> JsonReader<'a> {
    fn run(text: &'a str, base: usize) -> Result<(Node, Vec<Duplicate>), JsonReadError> {
        let mut reader =
            Self { text, base, jiter: Jiter::new(text.as_bytes()), duplicates: Vec::new() };
        let first = reader.jiter.peek()?;
        let value = reader.node(first, 0)?;
        reader.jiter.finish()?;
        Ok((value, reader.duplicates))
    }

    fn node(&mut self, peek: Peek, depth: usize) -> Result<Node, JsonReadError> {
        let start = self.jiter.current_index();
        let (value, quoting) = match peek {
            Peek::Array | Peek::Object if depth == MAX_DEPTH => {
                return Err(JsonReadError::TooDeep(self.base + start));
            }
            Peek::Array => (self.list(depth + 1)?, Quoting::Verbatim),
            Peek::Object => (self.map(depth + 1)?, Quoting::Verbatim),
            Peek::String => (Value::String(self.jiter.known_str()?.into()), Quoting::Double),
            Peek::True | Peek::False => {
                (Value::Bool(self.jiter.known_bool(peek)?), Quoting::Literal)
            }
            Peek::Null => (self.jiter.known_null().map(|()| Value::Null)?, Quoting::Literal),
            _ => (self.number(peek, start)?, Quoting::Literal),
        };
        let span = Span::new(self.base + start, self.base + self.jiter.current_index());
        Ok(Node { value, span, quoting })
    }

    fn number(&mut self, peek: Peek, start: usize) -> Result<Value, JsonReadError> {
        Ok(match self.jiter.known_number(peek)? {
            NumberAny::Int(NumberInt::Int(number)) => Value::Int(number),
            NumberAny::Float(number) => Value::Float(number),
            NumberAny::Int(_) => {
                Value::integer(Span::new(start, self.jiter.current_index()).of(self.text))
            }
        })
    }

    fn list(&mut self, depth: usize) -> Result<Value, JsonReadError> {
        let mut items = Vec::new();
        let mut next = self.jiter.known_array()?;
        while let Some(peek) = next {
            items.push(self.node(peek, depth)?);
            next = self.jiter.array_step()?;
        }
        Ok(Value::List(items))
    }

    fn map(&mut self, depth: usize) -> Result<Value, JsonReadError> {
        // Most files are one record, so reserve room at the top level to avoid regrowing.
        let mut members = Vec::with_capacity(if depth == 1 { 24 } else { 0 });
        let mut before_key = self.jiter.current_index();
        let mut next = self.jiter.known_object()?.map(CompactString::from);
        while let Some(key) = next {
            let key_span = self.key_span(before_key);
            let peek = self.jiter.peek()?;
            let value = self.node(peek, depth)?;
            members.push(Member::written(key, key_span, Quoting::Double, value));
            before_key = self.jiter.current_index();
            next = self.jiter.next_key()?.map(CompactString::from);
        }
        let keep = |earlier, later_key| self.duplicates.push(Duplicate { earlier, later_key });
        Ok(Value::Map(Map::new(members, keep)))
    }

    /// The span of the key just read: from the first quote after `from` to the last one.
    fn key_span(&self, from: usize) -> Span {
        let passed = self.jiter.slice_to_current(from);
        let open = passed.iter().position(|&byte| byte == b'"').unwrap_or(0);
        let close = passed.iter().rposition(|&byte| byte == b'"').unwrap_or(0);
        Span::new(self.base + from + open, self.base + from + close + 1)
    }
}
