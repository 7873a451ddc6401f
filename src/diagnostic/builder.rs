//! The one way to make a finding: it redacts each text, bounds its length, and fingerprints it.

use std::sync::Arc;

use super::finding::{Finding, Fix, FixKind, FixSafety, Location};
use super::fingerprint::Fingerprint;
use super::severity::Severity;
use crate::detect::Redactor;
use crate::source::{Edit, Region, Source};
use crate::value::Pointer;
use crate::vfs::{File, Storage};

/// The most characters of a message or help, since either may quote a value of any length.
const LONGEST_MESSAGE: usize = 600;
const SHORT_COMMIT: usize = 10;
const IN_HISTORY: &str =
    "A later commit does not clear this: rewrite the history, or add an `allow` entry.";

impl Location {
    /// `redactor` must know the secrets of `file`.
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

/// What a finding is about, in terms that survive reformatting. It goes into the fingerprint.
#[derive(Default)]
pub struct Subject {
    /// The record's key, or else its path.
    pub record: String,
    pub pointer: String,
    /// The value or text that breaks the rule.
    pub content: String,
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
    related: Vec<Location>,
    fix: Option<Fix>,
    /// The subject before its files were renamed.
    former: Option<Subject>,
}

impl<'a> FindingBuilder<'a> {
    pub fn new(redactor: Redactor<'a>, location: Location, subject: Subject) -> Self {
        let (message, help, baseline_key, related, fix, former) = Default::default();
        Self { redactor, location, subject, message, help, baseline_key, related, fix, former }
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
        if edits.is_empty() || matches!(self.location.file.storage, Storage::Blob(_)) {
            return self;
        }
        let placed = |edit: Edit| Edit { place: source.region(edit.place), text: edit.text };
        Self {
            fix: Some(Fix { kind, safety, edits: edits.into_iter().map(placed).collect() }),
            ..self
        }
    }

    /// Tells it the former path of each of its files that has one.
    pub fn renamed<'p>(self, former_path: impl Fn(&str) -> Option<&'p str>) -> Self {
        let paths: Vec<_> =
            [&self.location].into_iter().chain(&self.related).map(|it| &*it.file.path).collect();
        if paths.iter().all(|path| former_path(path).is_none()) {
            return self;
        }
        let Subject { record, pointer, content } = &self.subject;
        // A record without a key is known by its path, and a group by the sorted paths of its files.
        let is_path = |text: &str| paths.contains(&text);
        let mut files: Vec<_> =
            content.split('\0').map(|it| former_path(it).unwrap_or(it)).collect();
        files.sort_unstable();
        let former = Subject {
            record: if is_path(record) { former_path(record).unwrap_or(record) } else { record }
                .to_owned(),
            pointer: pointer.clone(),
            content: if content.split('\0').all(is_path) {
                files.join("\0")
            } else {
                content.clone()
            },
        };
        Self { former: Some(former), ..self }
    }

    pub fn build(self, rule: &Arc<str>, severity: Severity) -> Finding {
        let Self {
            redactor,
            location,
            subject,
            mut message,
            mut help,
            baseline_key,
            related,
            fix,
            former,
        } = self;
        if let Some(commit) = &location.file.commit {
            message += &format!(" (in commit {})", commit.get(..SHORT_COMMIT).unwrap_or(commit));
            help = Some(help.map_or(String::new(), |help| help + " ") + IN_HISTORY);
        }
        let shown = |text: &str| redactor.text(text).shortened(LONGEST_MESSAGE);
        Finding {
            is_caused_by_change: false,
            guards_lock: false,
            former_fingerprint: former
                .map(|it| Fingerprint::new(rule, &it.record, &it.pointer, &it.content)),
            rule: Arc::clone(rule),
            severity,
            message: shown(&message),
            help: help.as_deref().map(shown),
            location,
            related,
            fingerprint: Fingerprint::new(
                rule,
                &subject.record,
                &subject.pointer,
                &subject.content,
            ),
            subject: Fingerprint::new(rule, &subject.record, "", &subject.content),
            digest: baseline_key.map(|key| Fingerprint::digest(&key)),
            fix,
        }
    }
}
