//! Looks up cited paths, in the tree and then in its history.

use super::checkout::Checkout;
use super::citation::Citation;
use super::citing::Citing;
use super::reference::{Form, Reference, Resolution, Status};
use super::renames::is_plain;
use super::trace::Fate;
use super::tree::{Lookup, joined};

impl Citing<'_> {
    pub(super) fn resolve_path(self, reference: &Reference) -> Resolution {
        let written = reference.path();
        if let Some(status) = self.status_in_tree(&written) {
            return Resolution::of(status);
        }
        let past = self.past_of(reference, &written);
        Resolution {
            is_certain: past.is_certain && self.keeps_its_lines(reference),
            replacement: past.replacement.map(|path| reference.spell(path)),
            ..past
        }
    }

    /// Whether the lines that a path or a link names, if any, are where they were. If not, a new path
    /// alone would leave their numbers wrong.
    pub(super) fn keeps_its_lines(self, reference: &Reference) -> bool {
        let mut lines = self.sharing_start(reference).filter(|other| other.form == Form::Line);
        lines.all(|lines| matches!(self.resolution(lines).shift, Some((0, _))))
    }

    /// `None` if the tree has nothing that the path could mean.
    pub(super) fn status_in_tree(self, written: &str) -> Option<Status> {
        let starts = self.site().folders.iter().map(String::as_str).chain([""]);
        for path in starts.filter_map(|start| joined(start, written)) {
            match (self.find(&path), self.checkout()) {
                (Lookup::Missing, _) => {}
                (Lookup::Outside, _) => return Some(Status::Unknown),
                // A deletion often leaves an empty folder behind.
                (Lookup::Folder(real), Some(checkout)) if !real.is_empty() => {
                    if checkout.has(self.vfs, &self.citation(checkout, &format!("/{real}/"))) {
                        return Some(Status::Found);
                    }
                }
                (Lookup::File(_) | Lookup::Folder(_), _) => return Some(Status::Found),
            }
        }
        let checkout = self.checkout()?;
        checkout.has(self.vfs, &self.citation(checkout, written)).then_some(Status::Found)
    }

    /// Looks up a path that the tree lacks in the history. `reference` is where the file names it.
    pub(super) fn past_of(self, reference: &Reference, written: &str) -> Resolution {
        let is_cited = reference.form == Form::Path;
        let resolution = self.traced_once(reference, written, |checkout, tracer, place, budget| {
            let fate =
                tracer.written(place, budget)?.and_then(|written| tracer.fate(written.first));
            Ok(fate.map_or(Resolution::of(Status::Missing), |fate| {
                self.of_fate(checkout, tracer.citation, &fate, reference.form)
            }))
        });
        let is_ignored = |path: &str| {
            self.checkout().is_some_and(|it| it.left_untracked(self.vfs, &self.citation(it, path)))
        };
        let former = resolution
            .causes
            .first()
            .map(|path| format!("/{path}{}", if written.ends_with('/') { "/" } else { "" }));
        match resolution.status {
            Status::Moved | Status::Gone
                if former
                    .as_deref()
                    .into_iter()
                    .chain(is_cited.then_some(written))
                    .any(is_ignored) =>
            {
                Resolution::default()
            }
            Status::Gone
                if resolution.causes.first().is_some_and(|path| self.is_in_submodule(path)) =>
            {
                Resolution::default()
            }
            Status::Unknown if is_cited && is_ignored(written) => Resolution::default(),
            _ => resolution,
        }
    }

    /// Whether git lists a folder above `path` as one entry, as it does a submodule.
    fn is_in_submodule(self, path: &str) -> bool {
        let is_submodule = |folder: &str| {
            matches!(self.find(folder), Lookup::Folder(_))
                && self
                    .checkout()
                    .is_some_and(|checkout| checkout.lists(self.vfs, &self.absolute(folder)))
        };
        path.match_indices('/').any(|(end, _)| is_submodule(&path[..end]))
    }

    /// The first of its `causes` is the path that the citation meant.
    pub(super) fn of_fate(
        self,
        checkout: &Checkout,
        citation: &Citation,
        fate: &Fate,
        form: Form,
    ) -> Resolution {
        let paths = [&fate.old_path].into_iter().chain(&fate.new_path);
        let causes =
            paths.filter_map(|path| citation.in_project(path)).map(str::to_owned).collect();
        let gone =
            Resolution { commit: fate.commit.clone(), causes, ..Resolution::of(Status::Gone) };
        let Some(new_path) = &fate.new_path else { return gone };
        if *new_path == fate.old_path {
            return Resolution { status: Status::Found, is_certain: true, ..gone };
        }
        let is_link = matches!(form, Form::Link | Form::Import);
        let means_just_it = |written: &String| {
            let meant = checkout.paths(self.vfs, &self.citation(checkout, written));
            meant.first() == Some(new_path)
                && (written.contains('/') || is_link || meant.len() == 1)
        };
        let forms = citation.forms_of(fate.base, &fate.old_path, new_path, is_link);
        let replacement =
            forms.into_iter().find(means_just_it).filter(|it| is_plain(it, form == Form::Link));
        Resolution {
            status: Status::Moved,
            is_certain: fate.is_certain && replacement.is_some(),
            replacement,
            file: citation
                .in_project(new_path)
                .filter(|it| is_plain(it, false))
                .map(|_| new_path.clone()),
            ..gone
        }
    }
}
