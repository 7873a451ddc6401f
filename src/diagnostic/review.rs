//! Records that wait for their owner, and decisions on them, as reports show them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::finding::Finding;
use super::severity::Severity;
use crate::detect::{Redacted, Secrets};
use crate::source::Position;
use crate::vfs::File;

/// A decision that an owner can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Approve,
    Reject,
    Withdraw,
}

impl Verb {
    pub fn name(self) -> &'static str {
        match self {
            Self::Approve => "approve",
            Self::Reject => "reject",
            Self::Withdraw => "withdraw",
        }
    }

    pub fn participle(self) -> &'static str {
        match self {
            Self::Approve => "approved",
            Self::Reject => "rejected",
            Self::Withdraw => "withdrawn",
        }
    }
}

/// Where a record is, and what it is called.
#[derive(Clone, Debug)]
pub struct RecordName {
    pub file: Arc<File>,
    /// From the working folder.
    pub path: Redacted,
    pub start: Position,
    /// The kind's `key`, or else the path.
    pub key: Redacted,
}

impl RecordName {
    /// `path:line`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.path, self.start.line)
    }

    pub fn hide(&mut self, secrets: &Secrets) {
        secrets.hide_in(&mut self.path);
        secrets.hide_in(&mut self.key);
    }
}

/// One record of the owner's queue.
#[derive(Clone, Debug)]
pub struct QueueRow {
    pub name: RecordName,
    pub kind: String,
    /// The kind's `show`: each title, and its value as text.
    pub values: Vec<(String, Redacted)>,
    /// The decisions that its kind has.
    pub verbs: Vec<Verb>,
    pub findings: Vec<Arc<Finding>>,
}

impl QueueRow {
    pub fn has_error(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}

/// A decision that a change takes.
#[derive(Clone, Debug)]
pub struct TakenDecision {
    pub verb: Verb,
    pub name: RecordName,
    pub by: Option<Redacted>,
    pub signature: Signature,
    pub effect: Option<Redacted>,
}

/// Whether the person whom a decision names signed the commit that took it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    Signed,
    /// Signed, but a later commit changed the record.
    Outdated,
    Unsigned,
    /// The configuration has no `signers`.
    Unchecked,
    Uncommitted,
}

impl Signature {
    pub fn words(self) -> &'static str {
        match self {
            Self::Signed => "signed",
            Self::Outdated => "signed, but edited since",
            Self::Unsigned => "not signed",
            Self::Unchecked => "signature not checked",
            Self::Uncommitted => "not committed yet",
        }
    }
}
