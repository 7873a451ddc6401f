//! Errors from reading files.

use std::io;
use std::path::PathBuf;

use crate::git;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {}", .0.display(), io_message(.1))]
    Unreadable(PathBuf, io::Error),
    /// A named path does not exist.
    #[error("cannot find {}: {}", .0.display(), io_message(.1))]
    Missing(PathBuf, io::Error),
    #[error(transparent)]
    Git(#[from] git::Error),
}

/// The operating system's message for an error, without its number.
pub fn io_message(error: &io::Error) -> String {
    // Windows has several wordings for this.
    if error.kind() == io::ErrorKind::NotFound && error.raw_os_error().is_some() {
        return "no such file or directory".to_owned();
    }
    let text = error.to_string();
    let words = text.split(" (os error").next().unwrap_or_default();
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
