//! What an expression can see.

use std::sync::Arc;

use chrono::{DateTime, Utc};

use super::Item;
use crate::value::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// `self`.
    Record,
    Old,
    Item,
    Group,
    Versions,
    Params,
    Body,
    /// What a text rule's detector found.
    Found,
}

impl Variable {
    pub(super) const ALL: [Self; 8] = [
        Self::Record,
        Self::Old,
        Self::Item,
        Self::Group,
        Self::Versions,
        Self::Params,
        Self::Body,
        Self::Found,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Record => "self",
            Self::Old => "old",
            Self::Item => "item",
            Self::Group => "group",
            Self::Versions => "versions",
            Self::Params => "params",
            Self::Body => "body",
            Self::Found => "found",
        }
    }
}

/// The values of the variables. A missing `record` or `old` reads as null.
#[derive(Clone, Copy)]
pub struct Env<'a> {
    pub record: Option<&'a Node>,
    pub old: Option<&'a Node>,
    pub item: Option<&'a Item<'a>>,
    pub group: &'a [&'a Node],
    pub versions: &'a [RecordVersion<'a>],
    pub params: Option<&'a Node>,
    /// A map of `text`, `lines` and `links`. Only a Markdown file has one.
    pub body: Option<&'a Node>,
    pub found: &'a str,
    pub host: &'a dyn Host,
}

impl<'a> Env<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self {
            record: None,
            old: None,
            item: None,
            group: &[],
            versions: &[],
            params: None,
            body: None,
            found: "",
            host,
        }
    }
}

/// A record as one commit left it.
#[derive(Clone, Copy)]
pub struct RecordVersion<'a> {
    pub record: &'a Node,
    pub signer: Option<&'a str>,
}

/// The world outside the record. An error is shown as it is, so it must hold no record's data.
pub trait Host {
    fn now(&self) -> DateTime<Utc>;
    /// With `/` between its parts.
    fn path(&self) -> Result<&str, String>;
    /// The name of the folder that holds the file.
    fn folder(&self) -> Result<&str, String>;
    /// How many records the file holds.
    fn records(&self) -> Result<usize, String>;
    fn read(&self, path: &str) -> Result<Option<Arc<Node>>, String>;
    fn exists(&self, path: &str) -> Result<bool, String>;
    /// The field's value as it is written, to the end of its line.
    fn source(&self, field: &Node) -> Result<&str, String>;
    /// The field's line and byte offset.
    fn place(&self, field: &Node) -> Result<(usize, usize), String>;
    fn redact(&self, text: &str) -> String;
    fn same_except_secrets(&self, old: &Node, new: &Node) -> bool;
}
