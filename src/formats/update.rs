//! Sets fields of some records in a file, and proves that nothing else has changed.

use std::collections::HashMap;

use super::document::Document;
use super::encoding::Decoded;
use super::format::Format;
use crate::source::{Edit, Position, Span, spliced};
use crate::value::{Member, Node, Value, line_end, yaml_lines};

/// New values for one record.
#[derive(Clone, Debug)]
pub struct Update {
    pub start: Position,
    /// The record as it was read.
    pub record: Node,
    pub fields: Node,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum UpdateError {
    #[error("it changed while it was being checked")]
    Changed,
    #[error("some of its bytes are not text")]
    Damaged,
    #[error(
        "the fields cannot be set in place: an alias may share them, or the file has a form that candlint cannot edit"
    )]
    Unwritable,
}

/// The bytes of a file with these updates made.
pub fn updated(format: Format, bytes: &[u8], updates: &[&Update]) -> Result<Vec<u8>, UpdateError> {
    let old = Document::read(format, bytes.to_vec());
    let mut maps: HashMap<usize, Vec<&Node>> = HashMap::new();
    for node in old.tree.values.iter().flat_map(Node::descendants) {
        if node.as_map().is_some() {
            maps.entry(node.span.start()).or_default().push(node);
        }
    }
    let (mut edits, mut fields) = (Vec::new(), HashMap::new());
    for update in updates {
        let there = old.source.offset(update.start).and_then(|start| maps.get(&start));
        let is_same = |node: &&&Node| node.canonical() == update.record.canonical();
        let record = *there.into_iter().flatten().find(is_same).ok_or(UpdateError::Changed)?;
        edits.extend(edits_of(&old, record, &update.fields));
        fields.insert(std::ptr::from_ref(record), &update.fields);
    }
    edits.sort_by_key(|edit| edit.place);
    if edits.windows(2).any(|pair| pair[0].place.end() > pair[1].place.start()) {
        return Err(UpdateError::Unwritable);
    }
    let text = spliced(old.text(), edits.iter().map(|edit| (edit.place, edit.text.as_str())));
    let bytes = Decoded::new(bytes.to_vec()).encoding.encode(&text).ok_or(UpdateError::Damaged)?;

    let new = Document::read(format, bytes.clone());
    let faults =
        |document: &Document| (document.tree.problems.len(), document.tree.duplicates.len());
    let expected = old.tree.values.iter().map(|value| expected(value, &fields).canonical());
    let is_right =
        faults(&new) == faults(&old) && expected.eq(new.tree.values.iter().map(Node::canonical));
    if is_right { Ok(bytes) } else { Err(UpdateError::Unwritable) }
}

fn edits_of(document: &Document, record: &Node, fields: &Node) -> Vec<Edit> {
    let text = document.text();
    let has_no_fields =
        record.children().next().is_none() && !record.span.of(text).starts_with('{');
    let Some((body, fields)) =
        document.tree.body.as_ref().filter(|_| has_no_fields).zip(fields.as_map())
    else {
        return record.set_fields(fields, text);
    };
    // The front matter is absent or empty, and the record's span is the first line.
    let line_end = line_end(text);
    let lines = yaml_lines(fields.members(), line_end);
    vec![match body.span(text).start() {
        0 => Edit { place: Span::empty(0), text: format!("---{line_end}{lines}---{line_end}") },
        _ => Edit { place: Span::empty(record.span.end() + line_end.len()), text: lines },
    }]
}

/// A copy of a tree in which each of these nodes has its new fields.
fn expected(node: &Node, fields: &HashMap<*const Node, &Node>) -> Node {
    let member = |member: &Member| Member::new(&member.key, expected(&member.value, fields));
    let copy = Node::from(match &node.value {
        Value::List(items) => {
            Value::List(items.iter().map(|item| expected(item, fields)).collect())
        }
        Value::Map(map) => Value::Map(map.members().iter().map(member).collect()),
        scalar => scalar.clone(),
    });
    match fields.get(&std::ptr::from_ref(node)) {
        Some(fields) => copy.with_fields(fields),
        None => copy,
    }
}
