//! Which file a host answers about, and how it shows that file's text.

use std::collections::HashMap;

use crate::detect::Redactor;
use crate::formats::Document;
use crate::linter::scan::input_file::InputFile;
use crate::source::Span;
use crate::value::Node;
use crate::vfs::File;

pub const NO_FILE: &str = "there is no file here";
const FILE_CLOSED: &str =
    "a set rule cannot ask this in `require` or `message`, because the file is closed by then";

/// The file that an expression runs on.
#[derive(Clone, Copy)]
pub enum HostFile<'a> {
    None,
    /// A set rule runs after its files are closed. It has the first, and each one's size.
    Closed(&'a File, &'a [u64]),
    Open(&'a InputFile, &'a Document),
}

/// The way a host changes its file's text before it gives it out.
#[derive(Clone, Copy)]
pub enum View<'a> {
    Plain,
    /// For a message: nothing that the host returns holds a secret.
    Redacted(Redactor<'a>),
    /// For a trial fix: the nodes at these spans have new values.
    Fixed(&'a HashMap<Span, &'a Node>),
}

impl<'a> HostFile<'a> {
    pub fn named(self) -> Result<&'a File, String> {
        match self {
            Self::None => Err(NO_FILE.to_owned()),
            Self::Closed(file, _) => Ok(file),
            Self::Open(input, _) => Ok(&input.file),
        }
    }

    pub fn open(self) -> Result<(&'a InputFile, &'a Document), String> {
        match self {
            Self::None => Err(NO_FILE.to_owned()),
            Self::Closed(..) => Err(FILE_CLOSED.to_owned()),
            Self::Open(input, document) => Ok((input, document)),
        }
    }

    /// The file, whose results now depend on other files.
    pub fn with_neighbours(self) -> Result<&'a File, String> {
        if let Self::Open(input, _) = self {
            input.note_use_of_other_files();
        }
        self.named()
    }
}

impl<'a> View<'a> {
    pub fn redactor(self) -> Option<Redactor<'a>> {
        if let Self::Redacted(redactor) = self { Some(redactor) } else { None }
    }
}
