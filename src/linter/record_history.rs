//! What a change rule can learn of a record's other versions: `history`, `versions` and `signedBy`.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use crate::detect::{Detectors, Secrets};
use crate::git::Oid;
use crate::value::{Member, Node, Value};
use crate::vfs::Vfs;
use crate::workspace::{ChangeSet, CommitInfo};

const NOT_LOADED: &str = "the record's history is not loaded";

/// A record, with the secrets of its file.
pub type StoredRecord = (Node, Option<Arc<Secrets>>);

/// What one commit did to a record.
pub struct RecordChange {
    pub commit: CommitInfo,
    pub old: Option<StoredRecord>,
    pub new: Option<StoredRecord>,
}

pub struct RecordHistory<'a> {
    changes: &'a ChangeSet,
    /// The commit that is being checked. `None` for the net change of a branch or of the index.
    pub commit: Option<&'a Oid>,
    /// The oldest first. Reading them takes time, so they are `None` until a rule has asked.
    loaded: Option<&'a [RecordChange]>,
    /// The record before the change, for when no earlier commit is known.
    old: Option<StoredRecord>,
    is_wanted: Cell<bool>,
    /// `history` and `versions`, each as it is and redacted.
    lists: [[OnceCell<Arc<Node>>; 2]; 2],
}

impl<'a> RecordHistory<'a> {
    pub fn new(
        changes: &'a ChangeSet,
        commit: Option<&'a Oid>,
        loaded: Option<&'a [RecordChange]>,
        old: Option<StoredRecord>,
    ) -> Self {
        Self {
            changes,
            commit,
            loaded,
            old,
            is_wanted: Cell::new(false),
            lists: Default::default(),
        }
    }

    /// Whether a rule asked for the history before it was loaded. Its result then counts for nothing.
    pub fn is_wanted(&self) -> bool {
        self.is_wanted.get()
    }

    pub fn history(&self, redacting: Option<&Detectors>) -> Result<Arc<Node>, String> {
        let loaded = self.loaded()?;
        let build = || {
            let checked = self.commit.map(|id| loaded.iter().position(|it| it.commit.id == *id));
            let phase = |nth: usize, change: &RecordChange| match checked {
                Some(Some(checked)) if nth > checked => "after",
                Some(Some(checked)) if nth == checked => "during",
                None if change.commit.is_in_range => "during",
                _ => "before",
            };
            let entry = |new, old, commit: Option<&CommitInfo>, phase| {
                map([
                    ("record", record(new, redacting)),
                    ("old", record(old, redacting)),
                    ("commit", text(commit.map(|commit| &*commit.id))),
                    ("merge", Value::Bool(commit.is_some_and(|commit| commit.is_merge)).into()),
                    ("phase", text(Some(phase))),
                ])
            };
            let changes = || loaded.iter().enumerate();
            let lacks_old = self.old.is_some() && changes().all(|(n, it)| phase(n, it) != "before");
            let first = lacks_old.then(|| entry(&self.old, &None, None, "before"));
            let rest =
                changes().map(|(n, it)| entry(&it.new, &it.old, Some(&it.commit), phase(n, it)));
            Arc::new(Value::List(first.into_iter().chain(rest).collect()).into())
        };
        Ok(Arc::clone(self.lists[0][usize::from(redacting.is_some())].get_or_init(build)))
    }

    /// One element for each verified signer of each commit of the range.
    pub fn versions(&self, redacting: Option<&Detectors>) -> Result<Arc<Node>, String> {
        let (loaded, list) = (self.loaded()?, &self.lists[1][usize::from(redacting.is_some())]);
        if let Some(known) = list.get() {
            return Ok(Arc::clone(known));
        }
        let mut versions = Vec::new();
        for change in loaded.iter().filter(|it| it.commit.is_in_range && it.new.is_some()) {
            let signers =
                self.changes.signers_of(&change.commit.id).map_err(|it| it.to_string())?;
            let names = signers.iter().map(|name| Some(name.as_str()));
            let version =
                |name| map([("record", record(&change.new, redacting)), ("signer", text(name))]);
            versions.extend(names.chain(signers.is_empty().then_some(None)).map(version));
        }
        Ok(Arc::clone(list.get_or_init(|| Arc::new(Value::List(versions).into()))))
    }

    pub fn signed_by(&self, commit: &str, name: &str) -> Result<bool, String> {
        let Some(signatures) = &self.changes.signatures else { return Ok(false) };
        signatures.is_signed_by(commit, name).map_err(|error| error.to_string())
    }

    pub fn is_ancestor(&self, vfs: &Vfs, ancestor: &str, commit: &str) -> Result<bool, String> {
        self.changes.is_ancestor(vfs, ancestor, commit).map_err(|error| error.to_string())
    }

    fn loaded(&self) -> Result<&'a [RecordChange], String> {
        self.is_wanted.set(self.loaded.is_none());
        self.loaded.ok_or_else(|| NOT_LOADED.to_owned())
    }
}

fn record(stored: &Option<StoredRecord>, redacting: Option<&Detectors>) -> Node {
    match (stored, redacting) {
        (None, _) => Value::Null.into(),
        (Some((node, _)), None) => node.clone(),
        (Some((node, secrets)), Some(detectors)) => {
            detectors.redactor(secrets.as_deref()).safe(node).into_owned()
        }
    }
}

fn text(text: Option<&str>) -> Node {
    text.map_or(Value::Null, |text| Value::String(text.into())).into()
}

fn map<const N: usize>(members: [(&str, Node); N]) -> Node {
    Value::Map(members.into_iter().map(|(key, value)| Member::new(key, value)).collect()).into()
}
