//! The built-in variables.

/// The part of `body` whose elements are worked out as they are read.
pub(super) const REFERENCES: &str = "references";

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
    /// The text that a text rule's detector found.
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
