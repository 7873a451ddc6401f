//! Finds where source code declared a name that is gone, and the commit that took it away.

use std::collections::BTreeSet;
use std::hash::Hash;

use super::answers::Answers;
use super::citation::Citation;
use super::old_sources::{OldSource, OldSources, read};
use super::settings::Settings;
use crate::cache::digest;
use crate::git::{Blob, Error, FileChange, History, Oid, PathEvent};

/// The search for one name that no file holds today. Its paths start at the repository's top.
pub struct NameSearch<'a> {
    pub name: &'a str,
    pub history: &'a History,
    pub sources: &'a mut OldSources,
    pub answers: &'a Answers,
    pub settings: &'a Settings,
    pub citation: &'a Citation,
}

/// The last file to declare a name.
pub struct Loss {
    pub path: String,
    /// The position of the commit in which it lost the name. `None` if that is not committed.
    pub commit: Option<usize>,
    pub new_name: Option<String>,
}

impl NameSearch<'_> {
    /// The first source file that declared the name in the commit at `position`. Since it is gone,
    /// only those that a commit has changed since can have, and the `uncommitted` ones.
    pub fn declaring_file(
        &mut self,
        position: usize,
        uncommitted: impl FnOnce() -> Result<BTreeSet<String>, Error>,
    ) -> Result<Option<String>, Error> {
        let (history, answers) = (self.history, self.answers);
        answers.recall(self.question("declaring file", &history.commit(position).id), || {
            let (settings, citation) = (self.settings, self.citation);
            let is_source = |path: &str| is_source(settings, citation, path);
            let sources = self.sources.changed_since(history, position, uncommitted, is_source)?;
            self.first_declaring(&sources)
        })
    }

    /// Follows the declaration from the file at `path` into others, through the commits that are not
    /// `is_before`.
    pub fn loss(&mut self, mut path: String, is_before: &[bool]) -> Result<Loss, Error> {
        let (history, answers, mut after) = (self.history, self.answers, usize::MAX);
        loop {
            let events = history.events(&path).iter().copied();
            let events: Vec<_> =
                events.filter(|it| it.commit < after && !is_before[it.commit]).collect();
            let Some(event) = self.last_to_drop(&events)? else {
                // No commit of its own dropped it, so a merge did, or a change that is not committed.
                let is_in_head = self.has(&history.object_at(0, &path))?.unwrap_or(false);
                let commit = (!is_in_head).then(|| events.first().map_or(0, |last| last.commit));
                return Ok(Loss { path, commit, new_name: None });
            };
            let commit = history.commit(event.commit);
            let (question, settings, citation) =
                (self.question("moved to", &commit.id), self.settings, self.citation);
            let moved_to = || {
                let mut news = Vec::new();
                for FileChange { path, new, .. } in &commit.changes {
                    if let Some(new) = new.as_ref().filter(|_| is_source(settings, citation, path))
                    {
                        news.push(self.sources.of(history, path, &new.oid)?);
                    }
                }
                self.first_declaring(&news)
            };
            match answers.recall(question, moved_to)? {
                Some(next) => (path, after) = (next, event.commit),
                None => {
                    let question = self.question("new name", (&commit.id, &path));
                    let new_name =
                        answers.recall(question, || self.new_name(history.paired(event)))?;
                    return Ok(Loss { path, commit: Some(event.commit), new_name });
                }
            }
        }
    }

    /// The newest of a file's changes that took the name out, unless a later one put it back.
    fn last_to_drop(&mut self, events: &[PathEvent]) -> Result<Option<PathEvent>, Error> {
        let (history, answers, name) = (self.history, self.answers, self.name);
        let mut has = |blob: &Option<Blob>| {
            let Some(Blob { oid, .. }) = blob else { return Ok(false) };
            let read = || self.has(oid)?.ok_or_else(|| Error::MissingObject(oid.clone()));
            answers.holds(("has", oid, name), read)
        };
        for &event in events {
            let FileChange { old, new, .. } = history.change(event);
            match (has(old)?, has(new)?) {
                (true, false) => return Ok(Some(event)),
                (false, true) => break,
                _ => {}
            }
        }
        Ok(None)
    }

    fn new_name(&self, change: &FileChange) -> Result<Option<String>, Error> {
        let Some((old, new)) = change.old.as_ref().zip(change.new.as_ref()) else {
            return Ok(None);
        };
        let texts = read(self.history, &old.oid)?.zip(read(self.history, &new.oid)?);
        let renamed = |(old, new): (String, String)| {
            self.settings.declarations.renamed(&old, &new, self.name).map(str::to_owned)
        };
        Ok(texts.and_then(renamed))
    }

    /// It fails only if none declares the name, and this clone lacks one.
    fn first_declaring(&self, sources: &[OldSource]) -> Result<Option<String>, Error> {
        let (key, mut lacking) = (OldSource::key(self.name), None);
        for source in sources {
            match source.has(key) {
                Some(true) => {
                    let text = read(self.history, &source.object)?.unwrap_or_default();
                    if self.settings.declarations.find(&text, self.name).is_some() {
                        return Ok(Some(source.path.clone()));
                    }
                }
                Some(false) => {}
                None => lacking = Some(Error::MissingObject(source.object.clone())),
            }
        }
        lacking.map_or(Ok(None), Err)
    }

    /// `None` if there is no such object.
    fn has(&mut self, object: &Oid) -> Result<Option<bool>, Error> {
        Ok(self.sources.of(self.history, "", object)?.has(OldSource::key(self.name)))
    }

    fn question(&self, what: &str, subject: impl Hash) -> u64 {
        let scope = (self.settings.source_digest(), self.citation.project());
        digest((what, subject, self.name, scope))
    }
}

fn is_source(settings: &Settings, citation: &Citation, path: &str) -> bool {
    citation.in_project(path).is_some() && settings.is_source(path)
}
