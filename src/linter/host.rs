//! Answers what an expression asks about the world outside its record.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use chrono::{DateTime, Utc};

use super::context::LintContext;
use super::input_file::InputFile;
use super::record_history::RecordHistory;
use crate::detect::{Detectors, REDACTED, Redactor, Secrets};
use crate::expr::Host;
use crate::paths;
use crate::source::{Source, Span};
use crate::value::Node;
use crate::vfs::File;

const NO_FILE: &str = "there is no file here";
const FILE_CLOSED: &str =
    "a set rule cannot ask this in `require` or `message`, because the file is closed by then";

/// The file that an expression runs on.
#[derive(Clone, Copy)]
pub enum HostFile<'a> {
    None,
    /// A set rule runs after its files are closed.
    Closed(&'a File),
    Open(&'a InputFile, &'a Source),
}

pub struct EvalHost<'a> {
    pub context: &'a LintContext<'a>,
    file: HostFile<'a>,
    /// Set while a message is rendered: then nothing that this host returns holds a secret.
    redactor: Option<Redactor<'a>>,
    /// Set for a change rule.
    history: Option<&'a RecordHistory<'a>>,
    full_path: OnceLock<String>,
}

impl<'a> EvalHost<'a> {
    pub fn new(context: &'a LintContext<'a>, file: HostFile<'a>) -> Self {
        Self { context, file, redactor: None, history: None, full_path: OnceLock::new() }
    }

    /// A host for the same file that redacts its answers. `secrets` are that file's.
    pub fn redacting(&self, secrets: Option<&'a Secrets>) -> Self {
        let redactor = Some(self.context.policy.detectors.redactor(secrets));
        Self { redactor, history: self.history, ..Self::new(self.context, self.file) }
    }

    /// A host for the same file that knows a record's history.
    pub fn with_history(&self, history: &'a RecordHistory<'a>) -> Self {
        Self { history: Some(history), ..Self::new(self.context, self.file) }
    }

    fn record_history(&self) -> Result<&'a RecordHistory<'a>, String> {
        self.history.ok_or_else(|| "only a change rule can ask this".to_owned())
    }

    /// The detectors to redact other files' values with, while a message is rendered.
    fn detectors_if_redacting(&self) -> Option<&'a Detectors> {
        self.redactor.map(|_| &self.context.policy.detectors)
    }

    fn file(&self) -> Result<&'a File, String> {
        match self.file {
            HostFile::None => Err(NO_FILE.to_owned()),
            HostFile::Closed(file) => Ok(file),
            HostFile::Open(input, _) => Ok(&input.file),
        }
    }

    fn open_file(&self) -> Result<(&'a InputFile, &'a Source), String> {
        match self.file {
            HostFile::None => Err(NO_FILE.to_owned()),
            HostFile::Closed(_) => Err(FILE_CLOSED.to_owned()),
            HostFile::Open(input, source) => Ok((input, source)),
        }
    }

    /// The absolute path of a neighbour. `path` starts at the file's folder, or with `/` at the root.
    fn neighbour(&self, path: &str) -> Result<PathBuf, String> {
        if let HostFile::Open(input, _) = self.file {
            input.uses_other_files.store(true, Ordering::Relaxed);
        }
        let file = self.file()?;
        Ok(paths::normalize(&match path.strip_prefix('/') {
            Some(from_root) => file.root.join(from_root.trim_start_matches('/')),
            None => file.absolute().with_file_name("").join(path),
        }))
    }
}

impl Host for EvalHost<'_> {
    fn now(&self) -> DateTime<Utc> {
        self.context.now
    }

    fn path(&self) -> Result<&str, String> {
        Ok(&self.file()?.path)
    }

    fn folder(&self) -> Result<&str, String> {
        let file = self.file()?;
        let path = if self.context.project.has_own_root {
            &*file.path
        } else {
            self.full_path.get_or_init(|| file.full_path())
        };
        Ok(paths::file_name(paths::parent(path)))
    }

    fn records(&self) -> Result<usize, String> {
        let count = self.open_file()?.0.count_records(self.context);
        count.ok_or_else(|| "the file cannot be read again".to_owned())
    }

    fn read(&self, path: &str) -> Result<Option<Arc<Node>>, String> {
        let LintContext { project, vfs, neighbours, .. } = self.context;
        let cached = neighbours.read(project, vfs, self.neighbour(path)?);
        let cached = cached.map_err(|why| format!("`{path}` {why}"))?;
        Ok(cached.map(|file| if self.redactor.is_some() { file.redacted } else { file.value }))
    }

    fn exists(&self, path: &str) -> Result<bool, String> {
        Ok(self.context.vfs.exists(&self.neighbour(path)?))
    }

    fn source(&self, field: &Node) -> Result<&str, String> {
        let text = self.open_file()?.1.text();
        let rest = Span::new(field.span.end(), text.len()).of(text);
        let line_end =
            field.span.end() + memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let written = Span::new(field.written_start(text), line_end).of(text);
        let has_secret =
            self.redactor.is_some_and(|redactor| redactor.text(written).as_str() != written);
        Ok(if has_secret { REDACTED } else { written })
    }

    fn place(&self, field: &Node) -> Result<(usize, usize), String> {
        let start = field.span.start();
        Ok((self.open_file()?.1.position(start).line as usize, start))
    }

    fn versions(&self) -> Result<Arc<Node>, String> {
        self.record_history()?.versions(self.detectors_if_redacting())
    }

    fn history(&self) -> Result<Arc<Node>, String> {
        self.record_history()?.history(self.detectors_if_redacting())
    }

    fn commit(&self) -> Result<Option<&str>, String> {
        Ok(self.record_history()?.commit.map(|commit| &**commit))
    }

    fn signed_by(&self, commit: &str, name: &str) -> Result<bool, String> {
        self.record_history()?.signed_by(commit, name)
    }

    fn redact(&self, text: &str) -> String {
        let redactor = self.redactor.unwrap_or(self.context.policy.detectors.redactor(None));
        redactor.text(text).to_string()
    }

    fn same_except_secrets(&self, old: &Node, new: &Node) -> bool {
        self.context.policy.detectors.same_except_secrets(old, new)
    }
}
