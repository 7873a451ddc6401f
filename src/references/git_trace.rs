//! Answers `git.trace`: what became of a path since a commit wrote a line of the file.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::blame::Place;
use super::checkout::NO_REPOSITORY;
use super::citing::Citing;
use super::lines::Versions;
use super::reference::CommitDate;

pub struct Trace {
    /// The path that the citation meant, after a `/` for the project's root.
    old_path: String,
    /// In the form that was written. `None` if it was deleted.
    new_path: Option<String>,
    /// `None` if none was asked for, or its text is gone.
    new_line: Option<usize>,
    /// The commit that took the path away or first changed the line. `None` if no commit did.
    pub commit: Option<CommitDate>,
    /// Whether the path or the line is not where it was.
    pub has_changed: bool,
}

impl Trace {
    pub fn to_json(&self) -> Json {
        json!({
            "changed": self.has_changed,
            "old_path": self.old_path,
            "new_path": self.new_path,
            "new_line": self.new_line,
            "commit": self.commit.as_ref().map(|commit| &*commit.id),
            "date": self.commit.as_ref().map(|commit| &commit.date),
        })
    }
}

impl Citing<'_> {
    /// `offset` lies on the line. `None` if no commit wrote that, or if the path or its `line` did not
    /// exist then. The error says why git cannot tell.
    pub fn trace(
        self,
        offset: usize,
        path: &str,
        line: Option<usize>,
    ) -> Result<Option<Trace>, String> {
        let checkout = self.checkout().ok_or(NO_REPOSITORY)?;
        let (citation, text) = (self.citation(checkout, path), self.lines());
        let Some((nth, _)) = text.line_at(offset) else { return Ok(None) };
        let place = Place {
            is_numbered: line.is_some(),
            text: Arc::clone(text),
            line: nth,
            column: 0,
            citation: text.line(nth).unwrap_or_default(),
        };
        checkout.with_tracer(self.vfs, &citation, |tracer| {
            let written = self.with_budget(|budget| tracer.written(&place, budget))?;
            let Some(written) = written.filter(|it| !it.is_edited).map(|it| it.last) else {
                return Ok(None);
            };
            let Some(fate) = tracer.fate(written) else { return Ok(None) };
            let as_written = |new: &String| {
                citation.forms_of(fate.base, &fate.old_path, new, false).into_iter().next()
            };
            let mut trace = Trace {
                old_path: format!(
                    "/{}",
                    citation.in_project(&fate.old_path).unwrap_or(&fate.old_path)
                ),
                new_path: fate.new_path.as_ref().and_then(as_written),
                new_line: None,
                commit: fate.commit,
                has_changed: fate.new_path.as_ref() != Some(&fate.old_path),
            };
            let Some((line, new_path)) = line.zip(fate.new_path) else { return Ok(Some(trace)) };
            let old = tracer.past.text_at(written, &fate.old_path)?;
            let Some((old, new)) = old.zip(checkout.text(self.vfs, &new_path)) else {
                return Ok(None);
            };
            let Some(cited) = line.checked_sub(1).and_then(|at| Some((at, old.line(at)?))) else {
                return Ok(None);
            };
            let diff = tracer.past.diff([&old, &new]);
            trace.new_line =
                Versions { old: &old, new: &new, diff: &diff }.unchanged(cited.0).map(|at| at + 1);
            if !trace.has_changed && trace.new_line != Some(line) {
                trace.has_changed = true;
                trace.commit = tracer.first_to_change(&fate.old_path, cited, written)?;
            }
            Ok(Some(trace))
        })
    }
}
