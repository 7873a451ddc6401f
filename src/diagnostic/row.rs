//! One record as `candlint list` shows it.

use chrono::{DateTime, SecondsFormat};

use crate::detect::{Redacted, Redactor};
use crate::value::Node;

/// One listed record, with its key and values redacted.
pub struct RecordRow {
    pub path: Redacted,
    pub line: u32,
    pub kind: String,
    pub key: Node,
    pub values: Vec<Node>,
    pub commit: Option<RowCommit>,
}

/// The commit that made a version.
pub struct RowCommit {
    pub id: String,
    /// The commit time as RFC 3339, in UTC. The committer can set it freely.
    pub time: String,
    pub signer: Option<Redacted>,
}

impl RecordRow {
    /// Also redacts the secrets that `redactor` knows.
    #[must_use]
    pub fn redacted(self, redactor: Redactor<'_>) -> Self {
        let values = self.values.iter().map(|value| redactor.tree(value)).collect();
        Self { key: redactor.tree(&self.key), values, ..self }
    }
}

impl RowCommit {
    pub fn new(id: &str, time: i64, signer: Option<Redacted>) -> Self {
        let time = DateTime::from_timestamp(time, 0).unwrap_or_default();
        Self { id: id.to_owned(), time: time.to_rfc3339_opts(SecondsFormat::Secs, true), signer }
    }
}
