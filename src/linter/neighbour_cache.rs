//! The neighbouring files that rules read with `file.read`, each parsed once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::formats::{Document, Format};
use crate::value::{Node, Value};
use crate::vfs::{Vfs, io_message};
use crate::workspace::Project;

/// A clone shares the cache.
#[derive(Clone, Default)]
pub struct NeighbourCache(Arc<Mutex<HashMap<PathBuf, ReadResult>>>);

/// `None` if there is no such file. The error completes a sentence that starts with its name.
type ReadResult = Result<Option<CachedFile>, String>;

#[derive(Clone)]
pub struct CachedFile {
    pub value: Arc<Node>,
    pub redacted: Arc<Node>,
}

impl NeighbourCache {
    pub fn read(&self, project: &Project, vfs: &Vfs, path: PathBuf) -> ReadResult {
        self.lock().entry(path).or_insert_with_key(|path| parse(project, vfs, path)).clone()
    }

    /// Drops a file, or those in a folder, and says whether some rule had read one.
    pub fn remove(&self, path: &Path) -> bool {
        self.lock().extract_if(|read, _| read.starts_with(path)).count() > 0
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<PathBuf, ReadResult>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn parse(project: &Project, vfs: &Vfs, path: &Path) -> ReadResult {
    let bytes = vfs
        .read_neighbour(path, project.has_own_root)
        .map_err(|error| format!("cannot be read: {}", io_message(&error)))?;
    let Some(bytes) = bytes else { return Ok(None) };
    let mut document = Document::read(Format::of_path(path), bytes);
    if let Some(problem) = document.tree.problems.first() {
        let line = document.source.position(problem.span.start()).line;
        return Err(format!("does not parse at line {line}: {}", problem.message));
    }
    let detectors = &project.policy.detectors;
    let secrets = detectors.secrets_of(&document);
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
