//! Finds the records in a document, and the kinds of the file as a whole.

use crate::formats::{Document, Format, Piece};
use crate::policy::{Kinds, Policy};
use crate::value::{Member, Node, Value};
use crate::workspace::PathClaim;

/// Members of a JSON Schema whose keys are the fields of what it describes.
const SCHEMA_KEYWORDS: [&str; 5] =
    ["properties", "patternProperties", "dependentSchemas", "definitions", "$defs"];
/// JSON Schema keywords that hold sample records, not real ones, when they are next to
/// `properties`.
const SCHEMA_SAMPLES: [&str; 3] = ["examples", "example", "default"];

/// The minimum size for a marker search. Smaller texts are faster to parse than to search.
const SMALLEST_SEARCHED_JSON: usize = 16 << 10;
const SMALLEST_SEARCHED_YAML: usize = 256;

pub struct Record<'d> {
    pub node: &'d Node,
    pub kinds: Kinds,
}

pub struct Recognition<'d> {
    /// The records, in source order.
    pub records: Vec<Record<'d>>,
    /// The kinds of the path, and those of records that cannot be read.
    pub file_kinds: Kinds,
    /// Whether the document is checked at all. `tsconfig.json`, for one, is not.
    pub is_claimed: bool,
}

impl<'d> Recognition<'d> {
    pub fn of(policy: &Policy, document: &'d Document, claim: &PathClaim) -> Self {
        let (records, mut file_kinds) = (records(policy, document, claim), claim.kinds.clone());
        if records.is_empty() {
            if document.tree.has_unparsed_text {
                policy.claim_by_text(document.text(), &mut file_kinds);
            }
            // A record can also hide under a key that a later one replaces.
            for value in document.lost_members().flat_map(|member| member.value.elements()) {
                policy.claim_by_content(value, &mut file_kinds);
            }
        }
        let is_claimed = claim.is_expected || !records.is_empty() || !file_kinds.is_empty();
        Self { records, file_kinds, is_claimed }
    }
}

/// Parses a piece, unless no kind could claim it. A tree takes many times the memory of its text.
pub fn parse_if_claimable(policy: &Policy, claim: &PathClaim, piece: Piece) -> Option<Document> {
    let is_claimed = claim.is_expected || !claim.kinds.is_empty();
    let is_json = matches!(claim.format, Format::Json | Format::JsonLines);
    let is_ruled_out =
        || str::from_utf8(&piece.bytes).is_ok_and(|text| !policy.may_claim(text, is_json));
    let smallest = if is_json { SMALLEST_SEARCHED_JSON } else { SMALLEST_SEARCHED_YAML };
    if !is_claimed && piece.bytes.len() >= smallest && is_ruled_out() {
        return None;
    }
    Some(Document::of_piece(claim.format, piece))
}

fn records<'d>(policy: &Policy, document: &'d Document, claim: &PathClaim) -> Vec<Record<'d>> {
    let mut records = Vec::new();
    for node in document.entries() {
        let mut kinds = claim.kinds.clone();
        policy.claim_by_content(node, &mut kinds);
        let is_marked = kinds.len() > claim.kinds.len()
            || kinds.iter().any(|&kind| policy.kind(kind).marks(node));
        // A field that a record's schema declares holds no other record.
        let shapes = || kinds.iter().map(|&kind| policy.kind(kind).shape());
        let is_field = |key: &str| is_marked && shapes().any(|shape| shape.field(key).is_some());
        let position = records.len();
        if document.tree.body.is_none()
            && (!is_marked || shapes().any(|it| it.field_names().next().is_some()))
        {
            add_wrapped(policy, node, &is_field, &mut records);
        }
        if !kinds.is_empty() {
            records.insert(position, Record { node, kinds });
        }
    }
    records
}

/// Adds the records at any depth below `wrapper`, as in `{"data": {"candidates": [...]}}`.
fn add_wrapped<'d>(
    policy: &Policy,
    wrapper: &'d Node,
    is_field: &dyn Fn(&str) -> bool,
    records: &mut Vec<Record<'d>>,
) {
    let is_schema = wrapper.get("properties").is_some_and(holds_schemas);
    for item in wrapper.as_list().unwrap_or_default() {
        add_within(policy, item, records);
    }
    for Member { key, value, .. } in wrapper.as_map().into_iter().flat_map(|map| map.members()) {
        let is_sample = is_schema && SCHEMA_SAMPLES.contains(&key.as_str());
        if value.children().next().is_none() || is_sample || is_field(key) {
            continue;
        }
        if SCHEMA_KEYWORDS.contains(&key.as_str()) && holds_schemas(value) {
            // This map has a record's keys but is not one. Its values may be records, keyed by id.
            let values = value.children().filter(|it| !it.get("type").is_some_and(is_json_type));
            values.for_each(|node| add_within(policy, node, records));
        } else {
            add_within(policy, value, records);
        }
    }
}

/// Adds a node that is a record, or else the records below it.
fn add_within<'d>(policy: &Policy, node: &'d Node, records: &mut Vec<Record<'d>>) {
    let mut kinds = Kinds::new();
    if node.as_map().is_some() {
        policy.claim_by_content(node, &mut kinds);
    }
    if kinds.is_empty() {
        add_wrapped(policy, node, &|_| false, records);
    } else {
        records.push(Record { node, kinds });
    }
}

/// Whether this is a map whose values could all be JSON Schemas.
fn holds_schemas(node: &Node) -> bool {
    node.as_map().is_some()
        && node.children().all(|it| matches!(it.value, Value::Map(_) | Value::Bool(_)))
}

fn is_json_type(node: &Node) -> bool {
    node.as_str().is_some_and(|name| matches!(name, "object" | "array"))
}
