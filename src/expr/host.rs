//! What the caller supplies to an evaluation besides the record.

use std::sync::Arc;

use chrono::{DateTime, Utc};

use crate::value::Node;

/// Supplies the time, files and redaction. Errors are shown unredacted, so they must hold no
/// record's data.
pub trait Host {
    fn now(&self) -> DateTime<Utc>;
    /// The file's path, with `/` between its parts.
    fn path(&self) -> Result<&str, String>;
    /// The name of the folder that holds the file.
    fn folder(&self) -> Result<&str, String>;
    /// How many records the file holds.
    fn records(&self) -> Result<usize, String>;
    /// The parsed content of another file, if it exists.
    fn read(&self, path: &str) -> Result<Option<Arc<Node>>, String>;
    fn exists(&self, path: &str) -> Result<bool, String>;
    /// The field's value as it is written, to the end of its line.
    fn source(&self, field: &Node) -> Result<&str, String>;
    /// The field's line and byte offset.
    fn place(&self, field: &Node) -> Result<(usize, usize), String>;
    /// `versions`: the record as each commit of the range left it.
    fn versions(&self) -> Result<Arc<Node>, String>;
    /// `history`: every change that a commit made to the record.
    fn history(&self) -> Result<Arc<Node>, String>;
    /// The commit that a change rule is checking, if it is a single one.
    fn commit(&self) -> Result<Option<&str>, String>;
    /// Whether a commit has a good signature by a key that `name` may use.
    fn signed_by(&self, commit: &str, name: &str) -> Result<bool, String>;
    fn redact(&self, text: &str) -> String;
    fn same_except_secrets(&self, old: &Node, new: &Node) -> bool;
}
