//! Finds the commit that wrote a line, by the line's text. White space at its ends does not count.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use crate::formats::Decoded;
use crate::git::{Blob, Error, History, Oid, PathEvent};

#[derive(Default)]
pub struct LineCommits {
    hasher: RandomState,
    /// The sorted hashes of the lines of each file at `HEAD`.
    heads: HashMap<String, Vec<u64>>,
    /// The same for each blob.
    blobs: HashMap<Oid, Vec<u64>>,
    versions: HashMap<String, Arc<[PathEvent]>>,
}

impl LineCommits {
    /// The versions of a file, newest first. None unless `HEAD` has this line in it.
    pub fn versions(
        &mut self,
        history: &mut History,
        path: &str,
        line: &str,
    ) -> Result<Arc<[PathEvent]>, Error> {
        if !self.heads.contains_key(path) {
            let hashes = self.hashes(history.read_at(0, path)?.unwrap_or_default());
            self.heads.insert(path.to_owned(), hashes);
        }
        if !self.heads.get(path).is_some_and(|hashes| self.is_among(line, hashes)) {
            return Ok(Arc::default());
        }
        if !self.versions.contains_key(path) {
            self.versions.insert(path.to_owned(), history.versions(path)?.into());
        }
        Ok(self.versions.get(path).cloned().unwrap_or_default())
    }

    /// The position of the newest commit that added the line.
    pub fn commit(
        &mut self,
        history: &History,
        versions: &[PathEvent],
        line: &str,
    ) -> Result<Option<usize>, Error> {
        for &version in versions {
            let change = history.change(version);
            if self.has(history, change.new.as_ref(), line)?
                && !self.has(history, change.old.as_ref(), line)?
            {
                return Ok(Some(version.commit));
            }
        }
        Ok(None)
    }

    fn has(&mut self, history: &History, blob: Option<&Blob>, line: &str) -> Result<bool, Error> {
        let Some(blob) = blob else { return Ok(false) };
        if !self.blobs.contains_key(&blob.oid) {
            self.blobs.insert(Arc::clone(&blob.oid), self.hashes(history.read_blob(blob)?));
        }
        Ok(self.blobs.get(&blob.oid).is_some_and(|hashes| self.is_among(line, hashes)))
    }

    fn is_among(&self, line: &str, hashes: &[u64]) -> bool {
        hashes.binary_search(&self.hasher.hash_one(line.trim())).is_ok()
    }

    fn hashes(&self, content: Vec<u8>) -> Vec<u64> {
        let text = Decoded::new(content).text;
        let mut hashes: Vec<_> =
            text.split(['\n', '\r']).map(|line| self.hasher.hash_one(line.trim())).collect();
        hashes.sort_unstable();
        hashes
    }
}
