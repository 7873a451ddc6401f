//! Follows a cited file or folder from the commit that wrote the citation to the files that are checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use chrono::DateTime;
use serde_json::{Value as Json, json};

use super::citation::{Base, Citation};
use super::line_commits::LineCommits;
use super::line_numbers::{lines, moved};
use crate::formats::Decoded;
use crate::git::{Error, FileChange, History, Oid, PathEvent, WorkFile};
use crate::vfs::Vfs;

pub struct Trace {
    /// What the citation meant, after a `/` for the project's root.
    pub old_path: String,
    /// In the form that was written. `None` if it was deleted.
    pub new_path: Option<String>,
    /// `None` if none was asked for, or its text is gone.
    pub new_line: Option<usize>,
    /// The commit that took the path away or first changed the line, and its time. `None` if no commit did.
    pub commit: Option<(Oid, i64)>,
    /// Whether the path or the line is not where it was.
    pub has_changed: bool,
}

impl Trace {
    /// The value of `git.trace`.
    pub fn to_json(&self) -> Json {
        let time = self.commit.as_ref().and_then(|&(_, time)| DateTime::from_timestamp(time, 0));
        json!({
            "changed": self.has_changed,
            "old_path": self.old_path,
        "new_path": self.new_path,
            "new_line": self.new_line,
            "commit": self.commit.as_ref().map(|(id, _)| &**id),
            "date": time.map(|time| time.date_naive().to_string()),
        })
    }
}

pub struct Tracer<'a> {
    pub history: &'a mut History,
    pub lines: &'a mut LineCommits,
    pub vfs: &'a Vfs,
    pub top: &'a Path,
    pub staged: &'a [FileChange],
    /// The files of the index or the checked tree that the citation may mean.
    pub listed: &'a [Arc<WorkFile>],
    pub citation: &'a Citation,
}

/// Where a file has come to.
struct Fate {
    path: Option<String>,
    /// The position of the commit that renamed or deleted it last. `None` if that is not committed.
    commit: Option<usize>,
}

impl Tracer<'_> {
    pub fn trace(&mut self, text: &str, line: Option<usize>) -> Result<Option<Trace>, Error> {
        let versions = self.lines.versions(self.history, &self.citation.file, text)?;
        let Some(oldest) = versions.last() else { return Ok(None) };
        let candidates = self.candidates();
        // Most paths that do not exist never did, and then no old version needs to be read.
        if candidates.is_empty() && !self.history.is_cut_off(oldest.commit) {
            return Ok(None);
        }
        let Some(written) = self.lines.commit(self.history, &versions, text)? else {
            return Ok(None);
        };
        if self.history.is_cut_off(written) {
            return Err(Error::Shallow);
        }
        let is_before = self.history.ancestors(written);
        let mut targets: BTreeMap<(Base, &str), Vec<&str>> = BTreeMap::new();
        for path in candidates.iter().filter(|path| self.existed(path, &is_before)) {
            if let Some(target) = self.citation.target_in(path) {
                targets.entry(target).or_default().push(path);
            }
        }
        let Some(((base, target), files)) = targets.pop_first() else { return Ok(None) };
        // A suffix that matches several paths is ambiguous.
        if base == Base::Anywhere && !targets.is_empty() {
            return Ok(None);
        }
        let Fate { path, commit } = self.fate_of_all(target, &files, &is_before);
        let mut trace = Trace {
            new_path: path.as_ref().and_then(|path| self.citation.form_of(base, target, path)),
            old_path: format!("/{}", self.citation.in_project(target).unwrap_or(target)),
            new_line: None,
            commit: commit.map(|position| self.describe(position)),
            has_changed: path.as_deref() != Some(target),
        };
        if let Some((line, path)) = line.zip(path) {
            let Some(old) = self.history.read_at(written, target)? else { return Ok(None) };
            let new = self.vfs.read_neighbour(&self.top.join(&path), true).ok().flatten();
            let Some(new) = new.map(|new| Decoded::new(new).text) else { return Ok(None) };
            let old = Decoded::new(old).text;
            let old = lines(&old);
            let Some(cited) = line.checked_sub(1).and_then(|at| old.get(at)) else {
                return Ok(None);
            };
            trace.new_line = moved(&old, &lines(&new), line);
            if !trace.has_changed && trace.new_line != Some(line) {
                trace.has_changed = true;
                trace.commit = self.first_to_change(target, line, cited, &is_before)?;
            }
        }
        Ok(Some(trace))
    }

    /// Every file that the citation may have meant: those that are listed, and those that were removed.
    fn candidates(&self) -> BTreeSet<String> {
        let staged = self.staged.iter().filter_map(FileChange::removed_path);
        let listed = self.listed.iter().map(|file| &*file.path);
        let all = self.history.removed_with(self.citation.name()).chain(staged).chain(listed);
        all.filter(|path| self.citation.target_in(path).is_some()).map(str::to_owned).collect()
    }

    /// The changes to a path after the citation was written, oldest first.
    fn events_since(&self, path: &str, is_before: &[bool]) -> impl Iterator<Item = PathEvent> {
        self.history.events(path).iter().rev().copied().filter(|event| !is_before[event.commit])
    }

    /// A file existed unless the first change to its path made it.
    fn existed(&self, path: &str, is_before: &[bool]) -> bool {
        match self.events_since(path, is_before).next() {
            Some(first) => !self.history.change(first).makes(path),
            None => {
                let last = self.history.events(path).first().map(|&last| self.history.change(last));
                last.is_none_or(|last| last.removed_path() != Some(path))
                    && !self.staged.iter().any(|change| change.makes(path))
            }
        }
    }

    /// A folder is renamed if most of its files went to one other folder, under the names that they had.
    fn fate_of_all(&self, target: &str, files: &[&str], is_before: &[bool]) -> Fate {
        // Git knows no empty folder, and a deletion often leaves one behind.
        let is_within = |path: &&str| Path::new(path).starts_with(target);
        if self.listed.iter().map(|file| &*file.path).filter(is_within).any(|it| self.exists(it)) {
            return Fate { path: Some(target.to_owned()), commit: None };
        }
        let fates: Vec<_> = files.iter().map(|file| self.fate(file, is_before)).collect();
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for (file, fate) in files.iter().zip(&fates) {
            if let Some(moved_to) =
                fate.path.as_ref().and_then(|it| it.strip_suffix(&file[target.len()..]))
            {
                *counts.entry(moved_to).or_default() += 1;
            }
        }
        let most = counts.into_iter().find(|(_, count)| count * 2 > files.len());
        Fate {
            path: most.map(|(path, _)| path.to_owned()),
            commit: fates.iter().map(|it| it.commit).min().flatten(),
        }
    }

    fn fate(&self, file: &str, is_before: &[bool]) -> Fate {
        let (mut path, mut commit) = (file, None::<usize>);
        // Each step goes to a later commit. A file may come back, so its last removal counts.
        while let Some(event) = self.last_removal(path, commit, is_before) {
            let change = self.history.change(event);
            commit = Some(event.commit);
            if change.new.is_none() {
                return Fate { path: None, commit };
            }
            path = &change.path;
            if self.exists(path) {
                return Fate { path: Some(path.to_owned()), commit };
            }
        }
        let staged = self.staged.iter().find(|change| change.removed_path() == Some(path));
        if staged.is_some() || self.history.read_at(0, path).is_ok_and(|it| it.is_some()) {
            return Fate {
                path: staged.map(|it| it.path.clone()).filter(|it| self.exists(it)),
                commit: None,
            };
        }
        // It is gone from `HEAD`, so a merge chose the side that lacked it.
        let removes =
            |event: &&PathEvent| self.history.change(**event).removed_path() == Some(path);
        Fate {
            path: None,
            commit: self
                .history
                .events(path)
                .iter()
                .find(removes)
                .map(|it| it.commit)
                .or(commit)
                .or(Some(0)),
        }
    }

    /// The change after the commit `after` that left a path without a file for good.
    fn last_removal(
        &self,
        path: &str,
        after: Option<usize>,
        is_before: &[bool],
    ) -> Option<PathEvent> {
        let later = self
            .events_since(path, is_before)
            .filter(|it| after.is_none_or(|after| it.commit < after));
        let removes = |event: &PathEvent| self.history.change(*event).removed_path() == Some(path);
        later
            .filter(|it| removes(it) || self.history.change(*it).makes(path))
            .last()
            .filter(removes)
    }

    fn first_to_change(
        &self,
        path: &str,
        line: usize,
        text: &str,
        is_before: &[bool],
    ) -> Result<Option<(Oid, i64)>, Error> {
        for event in self.events_since(path, is_before) {
            let Some(blob) = &self.history.change(event).new else { continue };
            let version = Decoded::new(self.history.read_blob(blob)?).text;
            if version.lines().nth(line - 1).map(str::trim) != Some(text) {
                return Ok(Some(self.describe(event.commit)));
            }
        }
        Ok(None)
    }

    fn exists(&self, path: &str) -> bool {
        self.vfs.exists(&self.top.join(path))
            || self.listed.iter().any(|it| it.is_sparse && it.path == path)
    }

    fn describe(&self, position: usize) -> (Oid, i64) {
        let commit = self.history.commit(position);
        (Arc::clone(&commit.id), commit.time)
    }
}
