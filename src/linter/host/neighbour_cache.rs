//! Caches the other files that rules read with `file.read`, `file.text` and `file.list`.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::detect::Detectors;
use crate::formats::{Decoded, Document, Format};
use crate::memo::Memo;
use crate::source::Source;
use crate::value::{Node, Value};
use crate::vfs::{Store, Vfs, io_message};
use crate::workspace::Project;

/// A clone shares the cache.
#[derive(Clone, Default)]
pub struct NeighbourCache(Arc<Memo<(OsString, ReadAs), ReadResult>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ReadAs {
    Value,
    Text,
    Listing,
    Presence,
}

/// `None` if there is no such file. The error completes a sentence that starts with its name.
type ReadResult = Result<Option<Arc<Neighbour>>, String>;

pub struct Neighbour {
    value: Arc<Node>,
    /// The document that is scanned for secrets. A listing has none.
    document: Option<Document>,
    redacted: OnceLock<Arc<Node>>,
}

impl NeighbourCache {
    pub fn read(&self, project: &Project, vfs: &Vfs, path: &Path, read_as: ReadAs) -> ReadResult {
        let make = || read(project, &project.view_of(path, vfs), path, read_as);
        Arc::unwrap_or_clone(self.0.get((path.into(), read_as), make))
    }

    /// As [`Vfs::exists`]. Following a folder's links takes many calls, so that is done once for all its files.
    pub fn exists(&self, project: &Project, vfs: &Vfs, path: &Path) -> bool {
        let vfs = &*project.view_of(path, vfs);
        let on_disk = || matches!(vfs.store, Store::Disk).then(|| path.symlink_metadata());
        match path
            .parent()
            .filter(|it| {
                it.starts_with(&vfs.root) && vfs.overlay.is_empty() && !vfs.overlay.has_deletions()
            })
            .zip(on_disk())
        {
            Some((_, Err(_))) => false,
            Some((folder, Ok(entry))) if !entry.is_symlink() => {
                matches!(self.read(project, vfs, folder, ReadAs::Presence), Ok(Some(_)))
            }
            _ => vfs.exists(path),
        }
    }

    /// Drops a file, or those in a folder, and says whether some rule had read one.
    pub fn remove(&self, path: &Path) -> bool {
        self.0.retain(|(read, _)| !Path::new(read).starts_with(path))
    }

    /// Drops the listings that a file at `path` would be in.
    pub fn remove_listings(&self, path: &Path) {
        self.0.retain(|(folder, read_as)| *read_as != ReadAs::Listing || !path.starts_with(folder));
    }
}

impl Neighbour {
    pub fn source(&self) -> Option<&Source> {
        Some(&self.document.as_ref()?.source)
    }

    /// The value, which with `redacting` holds no secret.
    pub fn value(&self, redacting: Option<&Detectors>) -> Arc<Node> {
        let Some(detectors) = redacting else { return Arc::clone(&self.value) };
        let redact = || {
            let secrets = self.document.as_ref().map(|document| detectors.secrets_of(document));
            Arc::new(detectors.redactor(secrets.as_deref()).tree(&self.value))
        };
        Arc::clone(self.redacted.get_or_init(redact))
    }
}

fn read(project: &Project, vfs: &Vfs, path: &Path, read_as: ReadAs) -> ReadResult {
    let neighbour = |value: Node, document| {
        Ok(Some(Arc::new(Neighbour {
            value: Arc::new(value),
            document,
            redacted: OnceLock::new(),
        })))
    };
    let string = |text: &str| Node::from(Value::String(text.into()));
    if read_as == ReadAs::Presence {
        return if vfs.exists(path) { neighbour(Value::Null.into(), None) } else { Ok(None) };
    }
    if read_as == ReadAs::Listing {
        return neighbour(
            Value::List(vfs.names_below(path).iter().map(|it| string(it)).collect()).into(),
            None,
        );
    }
    let bytes = vfs
        .read_neighbour(path, project.has_own_root)
        .map_err(|error| format!("cannot be read: {}", io_message(&error)))?;
    let Some(bytes) = bytes else { return Ok(None) };
    if read_as == ReadAs::Text {
        let document = Document::read(Format::Text, Decoded::new(bytes).text.into_bytes());
        let text = document
            .tree
            .body
            .as_ref()
            .and_then(|body| body.part(document.text(), "text"))
            .cloned();
        return neighbour(text.unwrap_or_else(|| string(document.text())), Some(document));
    }
    let format =
        Some(Format::of_path(path)).filter(|it| *it != Format::Unknown).unwrap_or(Format::Yaml);
    let document = Document::read(format, bytes);
    if let Some(problem) = document.tree.problems.first() {
        let line = document.source.position(problem.span.start()).line;
        return Err(format!("does not parse at line {line}: {}", problem.message));
    }
    let value = match &document.tree.values[..] {
        lines if format == Format::JsonLines => Value::List(lines.to_vec()).into(),
        [] => Value::Null.into(),
        [only] => only.clone(),
        several => Value::List(several.to_vec()).into(),
    };
    neighbour(value, Some(document))
}
