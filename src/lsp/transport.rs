//! Reads the editor's messages. Unlike the reader of `lsp-server`, it goes on after a malformed one.

use std::io::{self, BufRead, BufReader, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value as Json, json};

use crate::formats::{Document, Format};

const LENGTH_HEADER: &str = "content-length:";
const LONGEST_HEADER: u64 = 1 << 20;

pub enum Incoming {
    Message(Message),
    Malformed { id: Json, code: ErrorCode },
}

pub fn messages(input: impl Read) -> impl Iterator<Item = Incoming> {
    let mut input = BufReader::new(input);
    std::iter::from_fn(move || body(&mut input).map(decode))
}

/// Reads the next message body, or `None` at the end of the input. Skips any other text before the
/// next length header.
fn body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (line.rsplit_once(LENGTH_HEADER), length) {
            (Some((_, number)), _) => length = number.trim().parse::<u64>().ok(),
            (None, Some(length)) if line.trim().is_empty() => {
                let mut body = Vec::new();
                return input.take(length).read_to_end(&mut body).ok().map(|_| body);
            }
            (None, _) => {}
        }
    }
}

fn decode(body: Vec<u8>) -> Incoming {
    // An editor may send half an emoji during typing. Only our own JSON reader accepts that.
    let lenient = || {
        Document::read(Format::Json, body.clone())
            .tree
            .values
            .first()
            .map(crate::value::Node::to_json)
    };
    let Some(json) = serde_json::from_slice::<Json>(&body).ok().or_else(lenient) else {
        return Incoming::Malformed { id: Json::Null, code: ErrorCode::ParseError };
    };
    let id = json.get("id").filter(|id| id.is_number() || id.is_string()).cloned();
    match serde_json::from_value(json) {
        Ok(Message::Notification(_)) if id.is_some() => {
            Incoming::Malformed { id: id.into(), code: ErrorCode::InvalidRequest }
        }
        Ok(message) => Incoming::Message(message),
        Err(_) => Incoming::Malformed { id: id.into(), code: ErrorCode::InvalidRequest },
    }
}

/// Writes an error response. It is built manually because `lsp-server` has no response without an
/// id.
pub fn refuse(id: &Json, code: ErrorCode, out: &mut dyn Write) -> io::Result<()> {
    let error = json!({"code": code as i32, "message": "this is not a valid message"});
    let body = json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string();
    write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| out.flush())
}
