//! Findings as plain data.
//!
//! `Text` is the type of everything that can hold words from a checked file. The rest of the crate
//! only ever makes it redacted text.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::paths;
use crate::source::{Edit, Region};

/// How much a finding matters.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Untidy, but safe.
    Warning,
    /// Breaks a format's own rule, or lets something unsafe or unapproved through.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// The severity that a rule reports at, or `off`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Warning,
    #[default]
    Error,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

impl From<Severity> for Level {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Warning => Self::Warning,
            Severity::Error => Self::Error,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.severity() {
            Some(severity) => severity.fmt(f),
            None => f.pad("off"),
        }
    }
}

/// One version of one file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct File {
    pub root: Arc<Path>,
    /// From the project root, with `/`.
    pub path: Box<str>,
    pub stored: Storage,
    /// Set for a version that an older commit holds.
    pub commit: Option<Arc<str>>,
}

/// Where a file's bytes are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    AtPath,
    /// Behind a link, or under a name that is not UTF-8.
    Elsewhere(Box<Path>),
    Blob(Arc<str>),
}

impl File {
    pub fn at(root: &Arc<Path>, path: &Path) -> Self {
        let stored =
            if path.to_str().is_some() { Storage::AtPath } else { Storage::Elsewhere(path.into()) };
        Self {
            root: Arc::clone(root),
            path: paths::relative(root, path).into(),
            stored,
            commit: None,
        }
    }

    pub fn absolute(&self) -> PathBuf {
        let mut path = PathBuf::with_capacity(self.root.as_os_str().len() + 1 + self.path.len());
        path.extend([&self.root, Path::new(&*self.path)]);
        if self.path.starts_with("..") { paths::normalize(&path) } else { path }
    }

    /// The absolute path as text, with `/`.
    pub fn full_path(&self) -> String {
        match self.root.to_str() {
            Some(root) if !self.path.starts_with("..") => [root, "/", &self.path].concat(),
            _ => self.absolute().to_string_lossy().into_owned(),
        }
    }

    /// The path to open, for a file that is not in git's store.
    pub fn on_disk(&self) -> PathBuf {
        match &self.stored {
            Storage::Elsewhere(path) => path.to_path_buf(),
            Storage::AtPath | Storage::Blob(_) => self.absolute(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location<Text> {
    pub file: Arc<File>,
    /// The file's path from the project root, fit to be shown.
    pub path: Text,
    /// A JSON Pointer within the record.
    pub pointer: Text,
    pub region: Region,
    pub label: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<Text> {
    pub rule: Arc<str>,
    pub severity: Severity,
    pub message: Text,
    pub help: Option<Text>,
    pub location: Location<Text>,
    pub related: Vec<Location<Text>>,
    pub fingerprint: Fingerprint,
    pub fix: Option<Fix>,
}

impl<Text> Finding<Text> {
    pub fn locations(&self) -> impl Iterator<Item = &Location<Text>> {
        [&self.location].into_iter().chain(&self.related)
    }
}

/// Edits to the finding's file that only make sense together. None of them holds a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub kind: FixKind,
    pub edits: Vec<Edit<Region>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixKind {
    Redaction,
    Spelling,
    Quotes,
    Rule,
}

/// Names a finding by what it is about, never by its line, so it survives reformatting.
///
/// Baselines and `allow` entries store these: the recipe must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub const FORM: &str = "a fingerprint is 16 hexadecimal digits";

    pub fn new(rule: &str, record: &str, pointer: &str, content: &str) -> Self {
        let mut hasher = Sha256::new();
        for part in [rule, record, pointer, content] {
            hasher.update((part.len() as u64).to_be_bytes());
            hasher.update(part);
        }
        Self(hasher.finalize().iter().take(8).fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    /// Tells the `nth` repeat of a finding from the first.
    #[must_use]
    pub fn repeat(self, nth: usize) -> Self {
        Self::new("", &self.to_string(), "", &nth.to_string())
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_hex = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        u64::from_str_radix(text, 16).ok().filter(|_| is_hex).map(Self)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
