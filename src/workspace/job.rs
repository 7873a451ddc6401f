//! Checks the paths that lie in one project.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::past::ChangeSet;
use super::{Error, Outcome, Project, suppress};
use crate::detect::{Redacted, Secrets};
use crate::diagnostic::File;
use crate::linter::{Engine, FileResults, Progress, Report};
use crate::vfs::{ListedFile, Listing, Origin, Vfs};

/// The part of a run that lies in one project.
pub struct Job {
    pub project: Project,
    pub snapshot: Vfs,
    pub(super) past: Option<ChangeSet>,
}

impl Job {
    pub fn engine<'a>(&'a self, progress: &'a Progress) -> Engine<'a> {
        self.project.engine(&self.snapshot, progress)
    }

    pub fn holds(&self, file: &File) -> bool {
        Arc::ptr_eq(&self.project.root, &file.root)
    }

    /// Adds the secrets that it finds to `known`, for the run to hide in every job's findings.
    pub fn check(&self, progress: &Progress, known: &mut Vec<Arc<Secrets>>) -> Outcome {
        let engine = self.engine(progress);
        let mut listing = self.project.with_filter(&engine, |filter| self.snapshot.list(filter));
        let mut judged = engine.judge(&listing.files);
        judged.errors.append(&mut listing.errors);
        self.judge_siblings(&engine, &listing.files, &mut judged);
        let of_sets = engine.judge_sets(&judged.members);
        judged.findings.extend(of_sets);
        if let Some(past) = &self.past {
            past.judge(&engine, &mut judged);
        }

        let FileResults { findings, summary, errors, members, secrets } = judged;
        known.extend(secrets);
        let mut report = Report { findings, summary, ..Report::default() };
        let coverage =
            suppress::Coverage { files: &listing.files, has_changes: self.past.is_some() };
        self.project.suppress(&mut report, &coverage, engine.now.date_naive());
        if let Some(past) = &self.past {
            past.keep_changed(&mut report.findings);
        }
        report.count_findings();
        let failures =
            errors.into_iter().map(|error| Error::of_snapshot(error, &self.project.cwd)).collect();
        let notes = self.notes(&listing);
        // Freeing what a large run leaves takes a while, and the report need not wait for it.
        if listing.files.len() > 1 {
            rayon::spawn(move || drop((members, listing.files)));
        }
        Outcome { report, notes, failures }
    }

    /// A rule that judges a folder as a whole must see the files beside a named one.
    fn judge_siblings(&self, engine: &Engine<'_>, listed: &[ListedFile], judged: &mut FileResults) {
        if !listed.iter().any(|listed| listed.reach == Origin::Named) {
            return;
        }
        let members = judged.members.iter().filter(|member| member.needs_siblings(engine));
        let folders: BTreeSet<_> = members
            .filter_map(|member| Some(member.remains.file.absolute().parent()?.to_owned()))
            .collect();
        for folder in folders
            .iter()
            .filter(|folder| !self.snapshot.targets.iter().any(|target| folder.starts_with(target)))
        {
            let mut siblings = self
                .project
                .with_filter(engine, |filter| self.snapshot.siblings(folder, listed, filter));
            judged.absorb(engine.judge(&siblings.files));
            judged.errors.append(&mut siblings.errors);
        }
    }

    fn notes(&self, listing: &Listing) -> Vec<Redacted> {
        let (project, mut notes) = (&self.project, Vec::new());
        for path in listing.passed_over.iter().map(|path| project.shown(path)) {
            notes.push(format!("{path} was not checked: it is excluded, or part of the policy"));
        }
        let applied = project.config_file.absolute();
        for path in listing.configurations.iter().filter(|path| **path != applied) {
            let path = project.shown(path);
            notes.push(format!("{path} was not applied: name its folder to apply it"));
        }
        if let Some(error) = &listing.unignored {
            notes.push(format!("files that git ignores were checked too, because {error}"));
        }
        notes.sort_unstable();
        notes.iter().map(|note| project.policy.detectors.redact(note)).collect()
    }
}
