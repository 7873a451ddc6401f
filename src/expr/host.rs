//! The interface through which an evaluation gets everything but the record.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use chrono::{DateTime, Utc};

use crate::source::Source;
use crate::value::Node;

#[derive(Clone, Copy)]
pub enum RecordVersion<'a> {
    /// `self`.
    New,
    Old,
    /// A node of `history` or `versions`.
    Past(&'a Node),
}

/// The elements of `body.references`. Each field is worked out when it is first read.
pub trait References {
    fn count(&self) -> usize;
    /// The text that names the nth reference.
    fn target(&self, nth: usize) -> Option<&Node>;
    fn fact(&self, nth: usize, field: ReferenceField) -> Fact<'_>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReferenceField {
    Form,
    Target,
    Status,
    Role,
    Replacement,
    Certain,
    Commit,
    Date,
    Shift,
    Length,
    File,
    Repeated,
}

impl ReferenceField {
    pub(super) const ALL: [(&str, Self); 12] = [
        ("form", Self::Form),
        ("target", Self::Target),
        ("status", Self::Status),
        ("role", Self::Role),
        ("replacement", Self::Replacement),
        ("certain", Self::Certain),
        ("commit", Self::Commit),
        ("date", Self::Date),
        ("shift", Self::Shift),
        ("length", Self::Length),
        ("file", Self::File),
        ("repeated", Self::Repeated),
    ];
}

/// A property of `file` that the host gives as plain data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFact {
    Size,
    /// The size of each file of a set rule's group.
    Sizes,
    Kinds,
    Imported,
    /// The sessions in which this is the first file that a host loads.
    Sessions,
}

/// The value of one field of a reference.
pub enum Fact<'a> {
    Null,
    Flag(bool),
    Count(usize),
    Text(Cow<'a, str>),
}

/// Supplies the time, files and redaction. Errors are shown unredacted, so they must hold no
/// record's data.
pub trait Host {
    fn now(&self) -> DateTime<Utc>;
    /// The file's path, with `/` between its parts.
    fn path(&self) -> Result<&str, String>;
    /// The path with a leading `/`. It starts at the hidden folder that contains the project root,
    /// if there is one.
    fn full_path(&self) -> Result<&str, String>;
    /// Whether the file is one of the user's personal files under the home folder.
    fn is_personal(&self) -> bool;
    /// One part of `body`, or all of it.
    fn body(&self, part: Option<&str>) -> Result<&Node, String>;
    fn references(&self) -> Result<&dyn References, String>;
    /// Whether the file's path matches these globs.
    fn matches(&self, globs: &[&str]) -> Result<bool, String>;
    /// The role that the file's path implies for all of its content.
    fn role(&self) -> Result<&str, String>;
    /// Whether the file is part of a skill that an installer manages.
    fn is_installed(&self) -> Result<bool, String>;
    /// The hosts that the file is meant for, and what each makes of it.
    fn hosts(&self) -> Result<Arc<Node>, String>;
    fn file_fact(&self, fact: FileFact) -> Result<Node, String>;
    /// Whether the file at `path`, or another note in that folder, names this file.
    fn is_mentioned_in(&self, path: &str, title: Option<&str>) -> Result<bool, String>;
    /// These ranges of a text field as nodes that can be underlined. `None` if the file is closed.
    fn substrings(&self, field: &Node, ranges: &[Range<usize>]) -> Option<&[Node]>;
    /// Whether a field starts inside Markdown code.
    fn is_code(&self, field: &Node) -> Result<bool, String>;
    /// The name of the folder that holds the file.
    fn folder(&self) -> Result<&str, String>;
    /// How many records the file holds.
    fn records(&self) -> Result<usize, String>;
    /// The parsed content of another file, if it exists.
    fn read(&self, path: &str) -> Result<Option<Arc<Node>>, String>;
    /// The text of another file, if it exists.
    fn text(&self, path: &str) -> Result<Option<Arc<Node>>, String>;
    /// The paths of the files below a folder, from that folder.
    fn list(&self, folder: &str) -> Result<Arc<Node>, String>;
    fn exists(&self, path: &str) -> Result<bool, String>;
    /// The field's value as it is written, to the end of its line.
    fn source(&self, field: &Node) -> Result<&str, String>;
    /// The file's text, in which a field's span lies.
    fn file_source(&self) -> Result<&Source, String>;
    /// `versions`: the record as each commit of the range left it.
    fn versions(&self) -> Result<Arc<Node>, String>;
    /// `history`: every change that a commit made to the record.
    fn history(&self) -> Result<Arc<Node>, String>;
    /// The commit that a change rule is checking, if it is a single one.
    fn commit(&self) -> Result<Option<&str>, String>;
    fn is_ancestor(&self, ancestor: &str, commit: &str) -> Result<bool, String>;
    /// Whether a commit has a good signature by a key that `name` may use.
    fn signed_by(&self, commit: &str, name: &str) -> Result<bool, String>;
    /// The names that `signers` gives the key which signed a commit.
    fn signers_of(&self, commit: &str) -> Result<Node, String>;
    /// Whether `signers` has a key for this name.
    fn is_signer(&self, name: &str) -> Result<bool, String>;
    /// The comments and the body of the file of one version of the record.
    fn prose(&self, version: RecordVersion<'_>) -> Result<String, String>;
    /// The files and folders that a written path may mean.
    fn git_find(&self, path: &str) -> Result<Node, String>;
    fn git_ignores(&self, path: &str) -> Result<bool, String>;
    /// The history of a path since the line of `field` was committed. The error says why git cannot
    /// tell.
    fn git_trace(
        &self,
        field: &Node,
        path: &str,
        line: Option<usize>,
    ) -> Result<Option<Node>, String>;
    /// Whether any answer since the last call depended on the change that `--changed-only` reports
    /// on.
    fn take_saw_change(&self) -> bool;
    fn redact(&self, text: &str) -> String;
    fn same_except_secrets(&self, old: &Node, new: &Node) -> bool;
}
