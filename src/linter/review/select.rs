//! Picks out the records that `candlint review` is about, and works out what a decision would set.

use std::collections::HashSet;
use std::sync::Arc;

use chrono::{DateTime, SecondsFormat, Utc};
use serde_json::{Value as Json, json};

use super::record::ReviewRecord;
use crate::detect::Redacted;
use crate::diagnostic::{Fingerprint, QueueRow, Verb};
use crate::expr::{Env, Item};
use crate::formats::Update;
use crate::linter::scan::document_context::DocumentContext;
use crate::linter::scan::record_context::RecordContext;
use crate::policy::{Decision, decision_inputs};
use crate::source::{Position, Region, Span};
use crate::vfs::File;

pub enum Query {
    /// The records that wait for a decision.
    Waiting,
    /// Every record that can be reviewed, with an update for those that the order may mean.
    Decide(Arc<Order>),
}

/// A decision that an owner wants to take.
pub struct Order {
    pub verb: Verb,
    /// Each is a record's key or its path, which a line and a column may follow.
    pub keys: Vec<String>,
    pub by: String,
    pub reason: String,
    time: DateTime<Utc>,
    lowercase_keys: HashSet<String>,
}

impl Order {
    pub fn new(verb: Verb, keys: &[String], by: String, reason: String) -> Self {
        let keys: Vec<_> = keys.iter().map(|key| key.trim_start_matches("./").to_owned()).collect();
        let lowercase_keys = keys.iter().map(|key| key.to_lowercase()).collect();
        Self { verb, keys, by, reason, time: Utc::now(), lowercase_keys }
    }
}

#[derive(Clone)]
pub struct Reviewed {
    pub row: QueueRow,
    /// The part of the file whose findings are this record's.
    pub extent: Region,
    /// The words that an order can call it by. They are not redacted.
    pub names: Vec<String>,
    /// The fields that the order sets, or why it is not possible.
    pub update: Option<Result<Update, Redacted>>,
}

/// `None` if the query is not about this record.
pub fn select(record: RecordContext<'_, '_>, query: &Query) -> Option<Reviewed> {
    let (own, document) = (ReviewRecord::of(record)?, record.document);
    // A record that is too faulty to tell is shown, with its findings.
    if matches!(query, Query::Waiting) && !own.review.waits.holds(&own.env()).unwrap_or(true) {
        return None;
    }
    let (name, mut names, mut update) = (own.name(), Vec::new(), None);
    if let Query::Decide(order) = query {
        let path = own.path();
        let Position { line, column, .. } = name.start;
        names.extend([format!("{path}:{line}:{column}"), format!("{path}:{line}"), path]);
        names.extend(own.key().map(|key| own.text(key)).filter(|key| !key.is_empty()));
        if names.iter().any(|name| order.lowercase_keys.contains(&name.to_lowercase())) {
            update = Some(decide(own, order, name.start));
        }
    }
    let is_shown = matches!(query, Query::Waiting) || update.is_some();
    let shown = own.review.show.iter().filter(|_| is_shown);
    let row = QueueRow {
        name,
        kind: document.policy.kind(own.kind).id.clone(),
        values: shown.map(|(title, value)| (title.clone(), own.shown(value))).collect(),
        verbs: own.review.decisions.keys().copied().collect(),
        findings: Vec::new(),
    };
    let whole = Span::new(0, document.document.text().len());
    let extent = if document.records.len() == 1 { whole } else { record.node().span };
    Some(Reviewed { row, extent: document.document.source.region(extent), names, update })
}

/// The file and the line at which a document that may hold records to review stops parsing, or
/// repeats a key.
pub fn unparsed(document: &DocumentContext<'_>) -> Option<(Arc<File>, u32)> {
    let tree = &document.document.tree;
    let repeated = || tree.duplicates.first().map(|duplicate| duplicate.later_key);
    let fault = tree.problems.first().map(|problem| problem.span).or_else(repeated)?;
    let line = document.document.source.position(fault.start()).line;
    let has_review = document.kinds().any(|kind| document.policy.kind(kind).spec.review.is_some());
    has_review.then(|| (Arc::clone(&document.input.file), line))
}

fn decide(own: ReviewRecord<'_, '_>, order: &Order, start: Position) -> Result<Update, Redacted> {
    let (env, redactor) = (own.env(), own.record.document.scan.redactor());
    let refusal = |default: &str| match &own.review.refusal {
        Some(template) => own.rendered(template),
        None => redactor.text(default),
    };
    let decision = own.review.decisions.get(&order.verb);
    let decision = decision.ok_or_else(|| refusal("its kind has no such decision"))?;
    if !decision.when.holds(&env).map_err(|error| redactor.text(&error.message))? {
        return Err(refusal("its kind does not allow that as the record stands"));
    }
    let unique = (order.time, own.record.path(), start);
    let id = Fingerprint::digest(&format!("{unique:?}")).to_string();
    let time = order.time.to_rfc3339_opts(SecondsFormat::Secs, true);
    let inputs = decision_inputs(&order.by, &order.reason, &id, &time);
    let fields = fields(decision, &Env { item: Some(&Item::of_constant(&inputs)), ..env });
    let fields = fields.map_err(|message| redactor.text(&message))?;
    Ok(Update { start, record: own.record.node().clone(), fields: (&fields).into() })
}

/// The values of a decision's `set`, nested as the record has them.
fn fields<'e>(decision: &'e Decision, env: &Env<'e>) -> Result<Json, String> {
    let mut fields = json!({});
    for (name, program) in &decision.set {
        let failed = |why: &str| format!("`{name}` could not be set: {why}");
        let value = program.value(env).map_err(|error| failed(&error.message))?;
        if value.is_null() {
            continue;
        }
        let mut place = &mut fields;
        for step in name.split('.') {
            let map = place.as_object_mut().ok_or_else(|| failed("a field above it is no map"))?;
            place = map.entry(step).or_insert_with(|| json!({}));
        }
        *place = value.to_json();
    }
    Ok(fields)
}
