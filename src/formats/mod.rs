//! Reads JSON, JSON Lines, YAML, TOML and Markdown into the spanned tree.
//!
//! A reader never fails. It returns what it could read, and a [`Problem`] for each part it could not.

mod binary;
mod body;
mod document;
mod encoding;
mod format;
mod json;
mod json_errors;
mod json_lines;
mod jsonc;
mod lenient_yaml;
mod markdown;
mod pieces;
mod problem;
#[cfg(test)]
mod properties;
mod structure;
mod surrogates;
#[cfg(test)]
mod tests;
mod toml;
mod tree;
mod update;
#[cfg(test)]
mod update_tests;
mod yaml;
mod yaml_errors;
mod yaml_scalars;

pub use self::binary::{is_binary, is_unreadable, read_head};
pub use self::body::Body;
pub use self::document::Document;
pub use self::encoding::{Decoded, Encoding};
pub use self::format::Format;
pub use self::pieces::{Extent, MAX_BYTES, Piece, Pieces};
pub use self::problem::{Problem, ProblemKind};
pub use self::tree::{Duplicate, ParseTree};
pub use self::update::{Update, updated};
