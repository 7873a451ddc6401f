//! What an expression can learn of the world outside its record.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use chrono::{DateTime, Utc};

use super::file::InputFile;
use super::{Engine, secrets_of};
use crate::detect::{Redactor, Secrets};
use crate::diagnostic::File;
use crate::expr::Host;
use crate::formats::{Document, Format};
use crate::source::{Source, Span};
use crate::value::{Node, Value};
use crate::{paths, vfs};

const NO_FILE: &str = "there is no file here";
const FILE_GONE: &str =
    "a set rule cannot ask this in `require` or `message`, because the file is closed by then";

/// The files that rules have read, each parsed once.
#[derive(Clone, Default)]
pub struct FileCache(Arc<Mutex<HashMap<PathBuf, Reading>>>);

/// The error completes a sentence that starts with the file's name.
type Reading = Result<Option<CachedFile>, String>;

impl FileCache {
    /// Whether some rule had read the file.
    pub fn forget(&self, path: &Path) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(path).is_some()
    }
}

#[derive(Clone)]
struct CachedFile {
    value: Arc<Node>,
    redacted: Arc<Node>,
}

pub struct EvalHost<'a> {
    engine: &'a Engine<'a>,
    file: Option<&'a File>,
    text: Option<(&'a Source, Count<'a>)>,
    /// Set while a message is written: then nothing that this host gives holds a secret.
    hiding: Option<Redactor<'a>>,
    full_path: OnceLock<String>,
}

#[derive(Clone, Copy)]
enum Count<'a> {
    BaselineEntry(usize),
    Of(&'a InputFile),
}

impl<'a> EvalHost<'a> {
    pub fn new(engine: &'a Engine<'a>, file: Option<&'a File>) -> Self {
        Self { engine, file, text: None, hiding: None, full_path: OnceLock::new() }
    }

    pub fn with_text(self, source: &'a Source, records: usize) -> Self {
        Self { text: Some((source, Count::BaselineEntry(records))), ..self }
    }

    pub(super) fn of_subject(
        engine: &'a Engine<'a>,
        subject: &'a InputFile,
        source: &'a Source,
    ) -> Self {
        Self { text: Some((source, Count::Of(subject))), ..Self::new(engine, Some(&subject.file)) }
    }

    /// The same place, for wording a message.
    pub fn hiding(&self, secrets: Option<&'a Secrets>) -> Self {
        Self {
            hiding: Some(self.engine.policy.detectors.redactor(secrets)),
            full_path: OnceLock::new(),
            ..*self
        }
    }

    fn file(&self) -> Result<&'a File, String> {
        self.file.ok_or_else(|| NO_FILE.to_owned())
    }

    fn text(&self) -> Result<(&'a Source, Count<'a>), String> {
        self.text.ok_or_else(|| if self.file.is_some() { FILE_GONE } else { NO_FILE }.to_owned())
    }

    /// A path starts at the file's folder, or with `/` at the project's root.
    fn locate(&self, path: &str) -> Result<PathBuf, String> {
        let file = self.file()?;
        Ok(paths::normalize(&match path.strip_prefix('/') {
            Some(from_root) => file.root.join(from_root.trim_start_matches('/')),
            None => file.absolute().with_file_name("").join(path),
        }))
    }

    fn read_neighbour(&self, path: &Path) -> Reading {
        let bytes = self
            .engine
            .snapshot
            .neighbour(path, self.engine.scope.has_own_root)
            .map_err(|error| format!("cannot be read: {}", vfs::plainly(&error)))?;
        let Some(bytes) = bytes else { return Ok(None) };
        let mut document = Document::read(Format::of_path(path), bytes);
        if let Some(problem) = document.tree.problems.first() {
            let line = document.source.position(problem.span.start()).line;
            return Err(format!("does not parse at line {line}: {}", problem.message));
        }
        let detectors = &self.engine.policy.detectors;
        let secrets = secrets_of(detectors, &document);
        let value = Arc::new(match document.tree.values.len() {
            0 | 1 => document.tree.values.pop().unwrap_or_else(|| Value::Null.into()),
            _ => Value::List(document.tree.values).into(),
        });
        let redacted = if secrets.is_empty() {
            Arc::clone(&value)
        } else {
            Arc::new(detectors.redactor(Some(&secrets)).tree(&value))
        };
        Ok(Some(CachedFile { value, redacted }))
    }
}

impl Host for EvalHost<'_> {
    fn now(&self) -> DateTime<Utc> {
        self.engine.now
    }

    fn path(&self) -> Result<&str, String> {
        Ok(&self.file()?.path)
    }

    fn folder(&self) -> Result<&str, String> {
        let file = self.file()?;
        let path = if self.engine.scope.has_own_root {
            &*file.path
        } else {
            self.full_path.get_or_init(|| file.full_path())
        };
        Ok(paths::file_name(paths::parent(path)))
    }

    fn records(&self) -> Result<usize, String> {
        match self.text()?.1 {
            Count::BaselineEntry(count) => Ok(count),
            Count::Of(subject) => self
                .engine
                .count_records(subject)
                .ok_or_else(|| "the file cannot be read again".to_owned()),
        }
    }

    fn read(&self, path: &str) -> Result<Option<Arc<Node>>, String> {
        let located = self.locate(path)?;
        let mut known = self.engine.neighbours.0.lock().unwrap_or_else(PoisonError::into_inner);
        let neighbour =
            known.entry(located).or_insert_with_key(|located| self.read_neighbour(located)).clone();
        let neighbour = neighbour.map_err(|why| format!("`{path}` {why}"))?;
        Ok(neighbour.map(
            |neighbour| if self.hiding.is_some() { neighbour.redacted } else { neighbour.value },
        ))
    }

    fn exists(&self, path: &str) -> Result<bool, String> {
        Ok(self.engine.snapshot.exists(&self.locate(path)?))
    }

    fn source(&self, field: &Node) -> Result<&str, String> {
        let text = self.text()?.0.text();
        let rest = Span::new(field.span.end(), text.len()).of(text);
        let line_end =
            field.span.end() + memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let written = Span::new(field.written_start(text), line_end).of(text);
        let is_hidden =
            self.hiding.is_some_and(|redactor| redactor.text(written).as_str() != written);
        Ok(if is_hidden { crate::detect::REDACTED } else { written })
    }

    fn place(&self, field: &Node) -> Result<(usize, usize), String> {
        Ok((self.text()?.0.position(field.span.start()).line as usize, field.span.start()))
    }

    fn redact(&self, text: &str) -> String {
        self.hiding
            .unwrap_or_else(|| self.engine.policy.detectors.redactor(None))
            .text(text)
            .to_string()
    }

    fn same_except_secrets(&self, old: &Node, new: &Node) -> bool {
        self.engine.policy.detectors.same_except_secrets(old, new)
    }
}
