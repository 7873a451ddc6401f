//! Builds every finding: redacts its texts, limits their length, and computes its fingerprints.

use std::sync::Arc;

use super::finding::{Finding, Fix, FixKind, FixSafety, Location};
use super::fingerprint::Fingerprint;
use super::severity::Severity;
use super::subject::Subject;
use crate::detect::Redactor;
use crate::source::{Edit, Region, Source};
use crate::value::Pointer;
use crate::vfs::{File, Storage};

/// The maximum length of a message or help text in characters. Either may quote a value of any
/// length.
const LONGEST_MESSAGE: usize = 600;
const SHORT_COMMIT: usize = 10;
const IN_HISTORY: &str =
    "A later commit does not clear this: rewrite the history, or add an `allow` entry.";

impl Location {
    /// Builds a redacted location. `redactor` must know the secrets of `file`.
    pub fn new(
        redactor: Redactor<'_>,
        file: &Arc<File>,
        pointer: &Pointer,
        region: Region,
        label: Option<&str>,
    ) -> Self {
        Self {
            file: Arc::clone(file),
            path: redactor.path(&file.path),
            pointer: redactor.pointer(pointer),
            region,
            label: label.map(|label| redactor.text(label)),
        }
    }
}

/// A finding whose texts may still hold secrets.
#[must_use]
pub struct FindingBuilder<'a> {
    redactor: Redactor<'a>,
    pub location: Location,
    pub subject: Subject,
    pub message: String,
    pub help: Option<String>,
    /// The value of the rule's `baseline_key`.
    pub baseline_key: Option<String>,
    pub former_baseline_key: Option<String>,
    /// Overrides for the subject's record and content in the public fingerprint, for cases where
    /// just removing the file's secrets would be wrong.
    pub shown_record: Option<String>,
    pub shown_content: Option<String>,
    /// Whether the secret in the content could be guessed. `None` if the content is not a secret.
    pub is_guessable: Option<bool>,
    related: Vec<Location>,
    fix: Option<Fix>,
    /// The current and former path of each of the finding's files, if any of them was renamed.
    renames: Vec<(Box<str>, String)>,
}

impl<'a> FindingBuilder<'a> {
    pub fn new(redactor: Redactor<'a>, location: Location, subject: Subject) -> Self {
        Self {
            redactor,
            location,
            subject,
            message: String::new(),
            help: None,
            baseline_key: None,
            former_baseline_key: None,
            shown_record: None,
            shown_content: None,
            is_guessable: None,
            related: Vec::new(),
            fix: None,
            renames: Vec::new(),
        }
    }

    pub fn message(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    pub fn help(self, help: Option<impl Into<String>>) -> Self {
        Self { help: help.map(Into::into), ..self }
    }

    pub fn related(mut self, locations: impl IntoIterator<Item = Location>) -> Self {
        self.related.extend(locations);
        self
    }

    /// Offers these edits of `source` as the fix. A version in git's store cannot be edited.
    pub fn fix(self, kind: FixKind, safety: FixSafety, edits: Vec<Edit>, source: &Source) -> Self {
        let file = Arc::clone(&self.location.file);
        self.with_fix(Fix::new(kind, safety, file, edits, source))
    }

    pub fn with_fix(self, fix: Fix) -> Self {
        let is_stored = matches!(self.location.file.storage, Storage::Blob(_));
        if fix.edits.is_empty() || is_stored { self } else { Self { fix: Some(fix), ..self } }
    }

    /// Says what the fix writes.
    pub fn writes(mut self, value: &str) -> Self {
        if let Some(fix) = &mut self.fix {
            fix.writes = Some(self.redactor.text(value));
        }
        self
    }

    /// Records the former paths of the finding's renamed files.
    pub fn renamed(mut self, former_path: impl Fn(&str) -> Option<String>) -> Self {
        let paths = || [&self.location].into_iter().chain(&self.related).map(|it| &it.file.path);
        if paths().any(|path| former_path(path).is_some()) {
            let former = |path: &str| former_path(path).unwrap_or_else(|| path.to_owned());
            self.renames = paths().map(|path| (path.clone(), former(path))).collect();
        }
        self
    }

    pub fn build(mut self, rule: &Arc<str>, severity: Severity) -> Finding {
        if let Some(commit) = &self.location.file.commit {
            let commit = commit.get(..SHORT_COMMIT).unwrap_or(commit);
            self.message += &format!(" (in commit {commit})");
            self.help = Some(self.help.map_or(String::new(), |help| help + " ") + IN_HISTORY);
        }
        let (shown, exact) = (self.shown_subject(), &self.subject);
        let subjects = [shown.as_ref().unwrap_or(exact), exact];
        let former = |subject: &Subject| subject.before_renames(&self.renames).fingerprint(rule);
        let bounded = |text: &str| self.redactor.text(text).shortened(LONGEST_MESSAGE);
        let exact_fingerprint = exact.fingerprint(rule);
        let is_keyed = *exact.record != *self.location.file.path;
        let key = if is_keyed { &*exact.record } else { "" };
        Finding {
            rule: Arc::clone(rule),
            severity,
            message: bounded(&self.message),
            help: self.help.as_deref().map(bounded),
            fingerprint: shown.as_ref().map_or(exact_fingerprint, |it| it.fingerprint(rule)),
            exact: exact_fingerprint,
            former: (!self.renames.is_empty()).then(|| subjects.map(former)),
            subject: Fingerprint::new(rule, key, "", &exact.content),
            is_keyed,
            guessable_value: (self.is_guessable == Some(true))
                .then(|| Fingerprint::digest(&exact.content)),
            has_new_value: false,
            digest: self.baseline_key.as_deref().map(Fingerprint::digest),
            former_digest: self.former_baseline_key.as_deref().map(Fingerprint::digest),
            is_once: false,
            is_caused_by_change: false,
            guards_lock: false,
            shown_subject: (self.is_guessable != Some(false))
                .then(|| Box::new(shown.unwrap_or(self.subject))),
            location: self.location,
            related: self.related,
            fix: self.fix,
        }
    }

    /// The subject without secrets, so that a reader cannot test a guess against its hash. `None` if
    /// the file has none.
    fn shown_subject(&self) -> Option<Subject> {
        let Self { redactor, subject, location, .. } = self;
        let shown = |given: &Option<String>, exact| {
            given.clone().unwrap_or_else(|| redactor.without_known(exact))
        };
        redactor.knows_secrets().then(|| Subject {
            record: shown(&self.shown_record, &subject.record),
            pointer: if subject.pointer.is_empty() { "" } else { location.pointer.as_str() }.into(),
            content: shown(&self.shown_content, &subject.content),
        })
    }
}
