//! One reference, and what is known of it.

use std::cell::OnceCell;
use std::ops::Range;

use chrono::DateTime;

use crate::git::Oid;
use crate::value::Node;

/// The signs between the first and the last line of a range.
pub const DASHES: [&str; 5] = ["-", "–", "—", "~", ".."];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Link,
    /// `[[name]]`, or a name after the prefix of a host's own notes.
    Wiki,
    Import,
    Path,
    Line,
    /// A name in code.
    Symbol,
    /// A package or a runtime, with its version.
    Version,
}

/// How a text shows that some words are a reference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// By the syntax of a link, by backticks round it alone, or by a line's number.
    Marked,
    /// Only by their shape.
    Loose,
    /// As an entry of a tree, perhaps in the folder that is written at this offset.
    Drawn { folder: Option<usize> },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    Found,
    Moved,
    Gone,
    Missing,
    /// It cannot be looked up.
    #[default]
    Unknown,
}

/// How the text round a reference means it. A later one outranks an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    #[default]
    Claim,
    Plan,
    Output,
    History,
    Example,
}

/// The verdict on the text below a heading.
#[derive(Clone, Copy, Default)]
pub struct Section {
    pub role: Role,
    /// Line numbers age faster than paths, so for them a year is enough to date a section.
    pub has_year: bool,
    /// What it makes of an unmarked reference besides.
    pub unmarked_role: Role,
}

pub struct Reference {
    pub form: Form,
    /// The text that names it, and where that is written.
    pub target: Node,
    pub style: Style,
    /// For a line or a version: the length of the path or name that the target starts with.
    pub name_length: usize,
    /// A trial fix has given it another target than the file's text has.
    pub is_rewritten: bool,
    pub(super) resolution: OnceCell<Box<Resolution>>,
    pub(super) role: OnceCell<Role>,
}

/// The result of looking a reference up.
#[derive(Clone, Default)]
pub struct Resolution {
    pub status: Status,
    pub replacement: Option<String>,
    pub is_certain: bool,
    /// The commit that moved or removed it. `None` if that is not committed.
    pub commit: Option<CommitDate>,
    /// From the repository's top: where a path moved to, what declared a name, or what pins a version.
    pub file: Option<String>,
    /// For lines that are still in their file: by how many they moved, and how many are cited.
    pub shift: Option<(usize, usize)>,
    /// The paths whose change could have caused this result, from the tree's root.
    pub causes: Vec<String>,
    /// Why git could not tell. It ends the sentence of a note.
    pub lack: Option<String>,
}

#[derive(Clone)]
pub struct CommitDate {
    pub id: Oid,
    pub date: String,
}

impl Reference {
    pub fn new(form: Form, target: Node) -> Self {
        let (resolution, role) = Default::default();
        Self {
            form,
            target,
            style: Style::Marked,
            name_length: 0,
            is_rewritten: false,
            resolution,
            role,
        }
    }

    /// The reference with the target that a trial fix would write.
    pub fn rewritten(&self, target: Node) -> Self {
        let text = target.as_str().unwrap_or_default();
        let name_length = text.find([':', '#', '`']).unwrap_or(text.len());
        Self { name_length, style: self.style, is_rewritten: true, ..Self::new(self.form, target) }
    }

    pub fn text(&self) -> &str {
        self.target.as_str().unwrap_or_default()
    }

    /// The path of a line's citation, or the package of a version.
    pub fn name(&self) -> &str {
        self.text().get(..self.name_length).unwrap_or_default()
    }

    /// The path that a citation of a file or of lines names, with `/` between its steps.
    pub fn path(&self) -> String {
        (if self.form == Form::Line { self.name() } else { self.text() }).replace('\\', "/")
    }

    /// `path` with backslashes, if this reference has them.
    pub fn spell(&self, path: String) -> String {
        if self.text().contains('\\') { path.replace('/', "\\") } else { path }
    }

    /// Where each number of a line's citation, or of a version, stands in its text.
    pub fn numbers(&self) -> Vec<Range<usize>> {
        let mut numbers: Vec<Range<usize>> = Vec::new();
        let digits = self.text().bytes().enumerate().skip(self.name_length);
        for (at, _) in digits.filter(|(_, byte)| byte.is_ascii_digit()) {
            match numbers.last_mut() {
                Some(last) if last.end == at => last.end += 1,
                _ => numbers.push(at..at + 1),
            }
        }
        numbers
    }
}

impl Resolution {
    pub fn of(status: Status) -> Self {
        Self { status, ..Self::default() }
    }

    pub fn lacking(reason: String) -> Self {
        Self { lack: Some(reason), ..Self::default() }
    }
}

impl CommitDate {
    /// `time` is in seconds since 1970.
    pub fn new(id: &Oid, time: i64) -> Self {
        let date = DateTime::from_timestamp(time, 0).unwrap_or_default().date_naive().to_string();
        Self { id: id.clone(), date }
    }
}

impl Form {
    pub fn name(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::Wiki => "wiki",
            Self::Import => "import",
            Self::Path => "path",
            Self::Line => "line",
            Self::Symbol => "symbol",
            Self::Version => "version",
        }
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Moved => "moved",
            Self::Gone => "gone",
            Self::Missing => "missing",
            Self::Unknown => "unknown",
        }
    }
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claim => "claim",
            Self::Plan => "plan",
            Self::Output => "output",
            Self::History => "history",
            Self::Example => "example",
        }
    }
}
