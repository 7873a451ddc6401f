//! Findings as plain data. Every text in one is redacted.

use std::sync::Arc;

use super::fingerprint::Fingerprint;
use super::severity::Severity;
use super::subject::Subject;
use crate::detect::Redacted;
use crate::source::{Edit, Region, Source};
use crate::vfs::File;

/// One broken rule. Only `FindingBuilder` makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: Arc<str>,
    pub severity: Severity,
    pub message: Redacted,
    pub help: Option<Redacted>,
    pub location: Location,
    pub related: Vec<Location>,
    /// The public fingerprint. It excludes guessable secrets, since reports and baselines show it.
    pub fingerprint: Fingerprint,
    /// The subject that `fingerprint` was computed from, unless it is a token that stays in the
    /// fingerprint. Never shown.
    pub shown_subject: Option<Box<Subject>>,
    /// The fingerprint including guessable secrets. Never shown, but stored entries may hold it.
    pub exact: Fingerprint,
    /// `fingerprint` and `exact` under the file's former path, if stored entries use that path.
    pub former: Option<[Fingerprint; 2]>,
    /// Like `exact`, but independent of the file's path and of the position in the record.
    pub subject: Fingerprint,
    /// Whether it is about a record with a key, so that another file can have the same fingerprint.
    pub is_keyed: bool,
    /// A hash of the reported secret, if `fingerprint` excludes it. Never shown.
    pub guessable_value: Option<Fingerprint>,
    /// Whether the checked change introduces that secret.
    pub has_new_value: bool,
    /// A hash of the rule's `baseline_key`, if it has one.
    pub digest: Option<Fingerprint>,
    /// A hash of the rule's `former_baseline_key`.
    pub former_digest: Option<Fingerprint>,
    /// Whether the rule reports only the first finding in each file.
    pub is_once: bool,
    pub fix: Option<Fix>,
    /// Whether a change to another file causes this finding. Used by `--changed-only`.
    pub is_caused_by_change: bool,
    /// Whether the finding reports that a locked rule could not check the file. If so, it is locked
    /// too.
    pub guards_lock: bool,
}

impl Finding {
    /// The primary location, and then the related ones.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        [&self.location].into_iter().chain(&self.related)
    }

    /// Every fingerprint by which a baseline or `allow` entry may match this finding.
    pub fn fingerprints(&self) -> impl Iterator<Item = Fingerprint> {
        [self.fingerprint, self.exact].into_iter().chain(self.former.into_iter().flatten())
    }

    /// The fix, if it is at least as safe as `safety`.
    pub fn fix_within(&self, safety: FixSafety) -> Option<&Fix> {
        self.fix.as_ref().filter(|fix| fix.safety <= safety)
    }

    pub fn locations_mut(&mut self) -> impl Iterator<Item = &mut Location> {
        [&mut self.location].into_iter().chain(&mut self.related)
    }
}

/// A part of a file that a finding underlines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: Arc<File>,
    /// The file's path from the project root, redacted for display.
    pub path: Redacted,
    /// A JSON Pointer within the record.
    pub pointer: Redacted,
    pub region: Region,
    pub label: Option<Redacted>,
}

/// Edits to one file that only make sense together. None of them holds a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub kind: FixKind,
    pub safety: FixSafety,
    pub file: Arc<File>,
    pub edits: Vec<Edit<Region>>,
    /// The whole new value or line. The edits hold only the characters that differ.
    pub writes: Option<Redacted>,
}

impl Fix {
    /// Builds a fix from edits of `source`, which must be the text of `file`.
    pub fn new(
        kind: FixKind,
        safety: FixSafety,
        file: Arc<File>,
        edits: Vec<Edit>,
        source: &Source,
    ) -> Self {
        let placed = |edit: Edit| Edit { place: source.region(edit.place), text: edit.text };
        Self { kind, safety, file, edits: edits.into_iter().map(placed).collect(), writes: None }
    }
}

/// Whether a fix is proven right. Only `--unsafe-fixes` applies one that is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FixSafety {
    Certain,
    Unsafe,
}

impl FixSafety {
    pub fn certain_if(is_certain: bool) -> Self {
        if is_certain { Self::Certain } else { Self::Unsafe }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixKind {
    Redaction,
    Spelling,
    Quotes,
    /// Removes the byte order mark. The fix has a single, empty edit.
    ByteOrderMark,
    /// A rule's own `fix`.
    Rule,
    /// A rule's `fix` that adds a line to the end of another file.
    Append,
}
