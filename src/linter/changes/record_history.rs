//! A record's other versions as change rules see them: `history`, `versions` and signatures.

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;
use std::sync::Arc;

use super::pairs::{Identity, Pair};
use crate::detect::{Detectors, Secrets};
use crate::formats::Document;
use crate::git::Oid;
use crate::linter::scan::record_context::RecordContext;
use crate::value::{Member, Node, Value};
use crate::vfs::Vfs;
use crate::workspace::{ChangeSet, CommitInfo};

const NOT_LOADED: &str = "the record's history is not loaded";

/// One version of a record, kept after its file is closed.
pub struct StoredRecord {
    node: Node,
    prose: String,
    /// The secrets of the record's file.
    secrets: Option<Arc<Secrets>>,
}

/// One commit's change to a record.
pub struct RecordChange {
    pub identity: Identity,
    /// The commit. `None` for the index, and for an agent's write.
    pub commit: Option<CommitInfo>,
    pub old: Option<StoredRecord>,
    pub new: Option<StoredRecord>,
}

pub struct RecordHistory<'a> {
    changes: &'a ChangeSet,
    identity: &'a Identity,
    /// The commit that is being checked. `None` for the net change of a branch or of the index.
    pub commit: Option<&'a Oid>,
    /// The record's changes, oldest first. Loading is slow, so this is `None` until a rule asks.
    loaded: Option<&'a [Arc<RecordChange>]>,
    /// The file of the record before the change.
    pub old_document: Option<&'a Document>,
    /// The record before the change, used when no earlier commit is known.
    old: Option<StoredRecord>,
    is_deletion: bool,
    is_wanted: Cell<bool>,
    /// Caches of `history` and `versions`, each unredacted and redacted.
    lists: [[OnceCell<VersionList>; 2]; 2],
}

struct VersionList {
    node: Arc<Node>,
    /// For each element, the prose of its `record` and of its `old`.
    prose: Vec<[String; 2]>,
}

impl StoredRecord {
    pub fn of(record: RecordContext<'_, '_>) -> Self {
        Self {
            node: record.node().clone(),
            prose: record.document.document.prose(),
            secrets: record.document.scan.secrets().cloned(),
        }
    }
}

impl RecordChange {
    pub fn is_in_range(&self) -> bool {
        self.commit.as_ref().is_none_or(|commit| commit.is_in_range)
    }
}

impl<'a> RecordHistory<'a> {
    pub fn new(
        changes: &'a ChangeSet,
        pair: &'a Pair<'_, '_>,
        commit: Option<&'a Oid>,
        loaded: Option<&'a [Arc<RecordChange>]>,
    ) -> Self {
        Self {
            changes,
            identity: &pair.identity,
            commit,
            loaded,
            old_document: pair.old.map(|old| old.document.document),
            old: loaded.and(pair.old).map(StoredRecord::of),
            is_deletion: pair.new.is_none(),
            is_wanted: Cell::new(false),
            lists: Default::default(),
        }
    }

    /// Whether a rule asked for the history before it was loaded. That rule's result is then
    /// discarded.
    pub fn is_wanted(&self) -> bool {
        self.is_wanted.get()
    }

    pub fn history(&self, redacting: Option<&Detectors>) -> Result<Arc<Node>, String> {
        let loaded = self.loaded()?;
        let build = || {
            let entry = |new, old, commit: Option<&CommitInfo>, phase| {
                let ((record, prose), (old, old_prose)) =
                    (shown(new, redacting), shown(old, redacting));
                let members = [
                    ("record", record),
                    ("old", old),
                    ("commit", text(commit.map(|commit| &*commit.id))),
                    ("merge", Value::Bool(commit.is_some_and(|commit| commit.is_merge)).into()),
                    ("on_base", Value::Bool(commit.is_some_and(|commit| commit.is_on_base)).into()),
                    ("phase", text(Some(phase))),
                ];
                (map(members), [prose, old_prose])
            };
            let lacks_old =
                self.old.is_some() && loaded.iter().all(|it| self.phase(it) != "before");
            let first = lacks_old.then(|| entry(&self.old, &None, None, "before"));
            let rest =
                loaded.iter().map(|it| entry(&it.new, &it.old, it.commit.as_ref(), self.phase(it)));
            first.into_iter().chain(rest).collect()
        };
        Ok(Arc::clone(&self.lists[0][usize::from(redacting.is_some())].get_or_init(build).node))
    }

    /// Builds `versions`: one element for each verified signer of each commit in the range. A
    /// commit that deletes the record is included only if the checked change deletes it too.
    pub fn versions(&self, redacting: Option<&Detectors>) -> Result<Arc<Node>, String> {
        let (loaded, list) = (self.loaded()?, &self.lists[1][usize::from(redacting.is_some())]);
        if let Some(known) = list.get() {
            return Ok(Arc::clone(&known.node));
        }
        let mut versions = Vec::new();
        for RecordChange { identity, commit, new, .. } in loaded.iter().map(AsRef::as_ref) {
            let counts = identity == self.identity && (new.is_some() || self.is_deletion);
            let Some(commit) = commit.as_ref().filter(|it| it.is_in_range && counts) else {
                continue;
            };
            let signers = self.signers_of(&commit.id)?;
            let names = signers.iter().map(|name| Some(name.as_str()));
            for name in names.chain(signers.is_empty().then_some(None)) {
                let (record, prose) = shown(new, redacting);
                versions.push((
                    map([("record", record), ("signer", text(name))]),
                    [prose, String::new()],
                ));
            }
        }
        Ok(Arc::clone(&list.get_or_init(|| versions.into_iter().collect()).node))
    }

    /// The prose of a record that lies in `history` or `versions`.
    pub fn prose_of(&self, record: &Node) -> Option<&str> {
        self.lists.iter().flatten().filter_map(OnceCell::get).find_map(|list| {
            let mut entries = list.node.as_list()?.iter().zip(&list.prose);
            entries.find_map(|(entry, prose)| {
                let mut versions = entry.children().zip(prose);
                versions
                    .find(|(node, _)| std::ptr::eq(*node, record))
                    .map(|(_, prose)| prose.as_str())
            })
        })
    }

    pub fn signed_by(&self, commit: &str, name: &str) -> Result<bool, String> {
        let Some(signatures) = &self.changes.signatures else { return Ok(false) };
        signatures.is_signed_by(commit, name).map_err(|error| error.to_string())
    }

    pub fn signers_of(&self, commit: &str) -> Result<Vec<String>, String> {
        self.changes.signers_of(commit).map_err(|error| error.to_string())
    }

    pub fn is_signer(&self, name: &str) -> bool {
        self.changes.signatures.as_ref().is_some_and(|signatures| signatures.lists(name))
    }

    pub fn is_ancestor(&self, vfs: &Vfs, ancestor: &str, commit: &str) -> Result<bool, String> {
        self.changes.is_ancestor(vfs, ancestor, commit).map_err(|error| error.to_string())
    }

    fn phase(&self, change: &RecordChange) -> &'static str {
        let order = match (self.commit, &change.commit) {
            (Some(checked), Some(commit)) => {
                self.changes.position(&commit.id).cmp(&self.changes.position(checked))
            }
            _ if change.is_in_range() => Ordering::Equal,
            _ => Ordering::Less,
        };
        match order {
            Ordering::Less => "before",
            Ordering::Equal => "during",
            Ordering::Greater => "after",
        }
    }

    fn loaded(&self) -> Result<&'a [Arc<RecordChange>], String> {
        self.is_wanted.set(self.loaded.is_none());
        self.loaded.ok_or_else(|| NOT_LOADED.to_owned())
    }
}

impl FromIterator<(Node, [String; 2])> for VersionList {
    fn from_iter<T: IntoIterator<Item = (Node, [String; 2])>>(entries: T) -> Self {
        let (nodes, prose): (Vec<_>, _) = entries.into_iter().unzip();
        Self { node: Arc::new(Value::List(nodes).into()), prose }
    }
}

/// A version's fields and prose, as an expression sees them.
fn shown(stored: &Option<StoredRecord>, redacting: Option<&Detectors>) -> (Node, String) {
    match (stored, redacting) {
        (None, _) => (Value::Null.into(), String::new()),
        (Some(StoredRecord { node, prose, secrets: Some(secrets) }), Some(detectors)) => {
            let redactor = detectors.redactor(Some(secrets));
            (redactor.tree(node), redactor.text(prose).to_string())
        }
        (Some(StoredRecord { node, prose, .. }), _) => (node.clone(), prose.clone()),
    }
}

fn text(text: Option<&str>) -> Node {
    text.map_or(Value::Null, |text| Value::String(text.into())).into()
}

fn map<const N: usize>(members: [(&str, Node); N]) -> Node {
    Value::Map(members.into_iter().map(|(key, value)| Member::new(key, value)).collect()).into()
}
