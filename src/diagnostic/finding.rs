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
    /// Made without any secret that could be guessed, since reports and baselines show it.
    pub fingerprint: Fingerprint,
    /// What the fingerprint was made from, unless that is a token which stays in it. Never shown.
    pub shown_subject: Option<Box<Subject>>,
    /// The fingerprint made with those secrets. It is never shown, but stored entries may hold it.
    pub exact: Fingerprint,
    /// Both of them under the path that stored entries know its file by, if that differs.
    pub former: Option<[Fingerprint; 2]>,
    /// Like `exact`, but the same wherever it lies in its record.
    pub subject: Fingerprint,
    /// A hash of the secret that it reports, if the fingerprint leaves that out. Never shown.
    pub guessable_value: Option<Fingerprint>,
    /// The checked change brings that secret in.
    pub has_new_value: bool,
    /// A hash of the rule's `baseline_key`, if it has one.
    pub digest: Option<Fingerprint>,
    /// A hash of its `former_baseline_key`.
    pub former_digest: Option<Fingerprint>,
    /// Its rule reports only the first finding of a file.
    pub is_once: bool,
    pub fix: Option<Fix>,
    /// Under `--changed-only`: the change causes it from another file.
    pub is_caused_by_change: bool,
    /// It says that a locked rule could not check its file, and so is locked too.
    pub guards_lock: bool,
}

impl Finding {
    /// The primary location, and then the related ones.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        [&self.location].into_iter().chain(&self.related)
    }

    /// Each fingerprint that a stored entry may name it by.
    pub fn fingerprints(&self) -> impl Iterator<Item = Fingerprint> {
        [self.fingerprint, self.exact].into_iter().chain(self.former.into_iter().flatten())
    }

    /// Its fix, if that is at least this safe.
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
    /// The file's path from the project root, fit to be shown.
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
}

impl Fix {
    /// `source` is the text of `file`.
    pub fn new(
        kind: FixKind,
        safety: FixSafety,
        file: Arc<File>,
        edits: Vec<Edit>,
        source: &Source,
    ) -> Self {
        let placed = |edit: Edit| Edit { place: source.region(edit.place), text: edit.text };
        Self { kind, safety, file, edits: edits.into_iter().map(placed).collect() }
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
    /// Takes the byte order mark off the file. Its one edit is empty.
    ByteOrderMark,
    /// A rule's own `fix`.
    Rule,
    /// A rule's `fix` that adds a line to the end of another file.
    Append,
}
