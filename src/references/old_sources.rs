//! The names in old versions of source files. Each version is read once.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::name_index::{LARGEST_SOURCE, source_text};
use super::names;
use crate::git::{Error, History, Object, Oid};

/// How many bytes are kept before all is forgotten.
const MOST_KEPT: usize = 48 << 20;

#[derive(Default)]
pub struct OldSources {
    by_object: HashMap<Oid, Keys>,
    /// By a commit's position.
    changed: HashMap<usize, Arc<[OldSource]>>,
    bytes: usize,
}

/// Those of a file's names, sorted. `None` if this clone lacks the file.
type Keys = Option<Arc<[u32]>>;

/// One version of a file, whose path starts at the repository's top.
pub struct OldSource {
    pub path: String,
    pub object: Oid,
    keys: Keys,
}

impl OldSource {
    /// A short hash of a name, so a hit must be confirmed in the text.
    pub fn key(name: &str) -> u32 {
        names::hash(name.as_bytes()) as u32
    }

    /// `None` if this clone lacks the file.
    pub fn has(&self, key: u32) -> Option<bool> {
        self.keys.as_ref().map(|keys| keys.binary_search(&key).is_ok())
    }
}

impl OldSources {
    /// Says that other files may now be uncommitted.
    pub fn forget_changes(&mut self) {
        self.changed.clear();
    }

    pub fn of(&mut self, history: &History, path: &str, object: &Oid) -> Result<OldSource, Error> {
        let keys = match self.by_object.get(object) {
            Some(known) => known.clone(),
            None => {
                let keys = read(history, object)?.map(|text| sorted_keys(&text));
                self.make_room(keys.as_deref().map_or(0, size_of_val));
                self.by_object.insert(object.clone(), keys.clone());
                keys
            }
        };
        Ok(OldSource { path: path.to_owned(), object: object.clone(), keys })
    }

    /// The source files of the commit at `position` that a later commit changed, or that are
    /// `uncommitted`, in the order of their paths.
    pub fn changed_since(
        &mut self,
        history: &History,
        position: usize,
        uncommitted: impl FnOnce() -> Result<BTreeSet<String>, Error>,
        is_source: impl Fn(&str) -> bool,
    ) -> Result<Arc<[OldSource]>, Error> {
        if let Some(known) = self.changed.get(&position) {
            return Ok(Arc::clone(known));
        }
        let (mut sources, mut uncommitted) = (Vec::new(), uncommitted()?);
        for change in history.changes_since(position)? {
            uncommitted.remove(&change.path);
            if let Some(old) = change.old.filter(|_| is_source(&change.path)) {
                sources.push(self.of(history, &change.path, &old.oid)?);
            }
        }
        for path in uncommitted.iter().filter(|path| is_source(path)) {
            // `HEAD` lacks a file that is new.
            let source = self.of(history, path, &history.object_at(0, path))?;
            sources.extend(source.keys.is_some().then_some(source));
        }
        sources.sort_by(|a, b| a.path.cmp(&b.path));
        let sources: Arc<[_]> = sources.into();
        self.make_room(
            sources.iter().map(|it| size_of_val(it) + it.path.len() + it.object.len()).sum(),
        );
        self.changed.insert(position, Arc::clone(&sources));
        Ok(sources)
    }

    fn make_room(&mut self, bytes: usize) {
        if self.bytes > MOST_KEPT {
            *self = Self::default();
        }
        self.bytes += bytes;
    }
}

/// The text of a version of a file that may hold code. `None` if there is no such object.
pub fn read(history: &History, object: &str) -> Result<Option<String>, Error> {
    Ok(match history.find(object, LARGEST_SOURCE)? {
        Object::Missing => None,
        Object::TooLarge => Some(String::new()),
        Object::Content(bytes) => Some(source_text(bytes)),
    })
}

fn sorted_keys(text: &str) -> Arc<[u32]> {
    let mut keys: Vec<_> = names::hashes(text).map(|hash| hash as u32).collect();
    keys.sort_unstable();
    keys.into()
}
