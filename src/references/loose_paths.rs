//! Looks up the paths that stand unmarked in a text, or in the drawing of a tree.

use super::citing::Citing;
use super::reference::{Form, Reference, Resolution, Status, Style};
use super::tree::joined;
use crate::paths;

impl<'a> Citing<'a> {
    /// A word that only looks like a path is not called missing.
    pub(super) fn resolve_loose_path(self, reference: &Reference) -> Resolution {
        let readings = self.readings(reference);
        if let Some(status) = readings.iter().find_map(|path| self.status_in_tree(path)) {
            return Resolution::of(status);
        }
        let mut pasts = readings.iter().map(|path| self.past_of(reference, path));
        let past = pasts.find(|past| past.status != Status::Missing).unwrap_or_default();
        let (old, written) = (past.causes.first().map_or("", String::as_str), reference.text());
        if !old.is_empty() && self.may_mean_another(reference, old) {
            return Resolution::default();
        }
        let replacement = match reference.style {
            Style::Drawn { .. } => {
                past.causes.get(1).and_then(|new| renamed_in_place(written, old, new))
            }
            // Without a slash, a shell would look for a program of that name.
            Style::Marked | Style::Loose => past.replacement.as_ref().map(|new| {
                let follows_root = self.text[..reference.target.span.start()].ends_with('/');
                if written.contains('/') && !new.contains('/') && !follows_root {
                    format!("./{new}")
                } else {
                    new.clone()
                }
            }),
        };
        // A shell reads more into a name than Markdown does.
        let is_word = |new: &String| new.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
        let replacement = replacement.filter(is_word);
        let is_certain =
            past.is_certain && replacement.is_some() && self.is_from_root(reference, old);
        Resolution { replacement, is_certain, ..past }
    }

    /// Whether it may well not be about the file that was at `old`: a path after `cd ..`, a command's bare
    /// name for a file of some other folder, or a drawn file that is still there, a level further down.
    fn may_mean_another(self, reference: &Reference, old: &str) -> bool {
        let (Some(checkout), folder) = (self.checkout(), paths::parent(old)) else { return false };
        let (written, start) = (reference.text(), reference.target.span.start());
        if reference.style == Style::Loose {
            return self.line_before(reference.target.span).of(self.text).contains("cd ../")
                || !written.contains('/')
                    && !["", &self.site().folders[0]].contains(&folder)
                    && self.body().is_none_or(|body| body.is_code(self.text, start));
        }
        let mut namesakes = checkout.find(self.vfs, &self.citation(checkout, written)).into_iter();
        !written.ends_with('/') && namesakes.any(|it| paths::parent(paths::parent(&it)) == folder)
    }

    /// Whether it can only mean the path `old`. A host runs a hook from the root, but a command in a
    /// text may be meant for another folder or revision, and a pattern for names that have changed too.
    fn is_from_root(self, reference: &Reference, old: &str) -> bool {
        let (written, start) = (reference.text(), reference.target.span.start());
        let before = self.line_before(reference.target.span);
        let after = self.text[reference.target.span.end()..].trim_start_matches(['*', '/']);
        let picks_names = after.starts_with(|c: char| c.is_alphanumeric() || "._-?{[".contains(c));
        written.trim_start_matches("./").trim_end_matches('/') == old
            && written.contains('/')
            && !(written.ends_with('/') && picks_names)
            && !before.of(self.text).contains("cd ")
            && self.body().is_none_or(|body| !body.is_code(self.text, start))
    }

    /// The folders that a drawing has the entry in, the nearest first.
    pub(super) fn drawn_folders(
        self,
        reference: &Reference,
    ) -> impl Iterator<Item = &'a Reference> + use<'a> {
        let parent = move |entry: &Reference| {
            let Style::Drawn { folder } = entry.style else { return None };
            self.references_from(folder?).iter().find(|folder| folder.form == Form::Path)
        };
        std::iter::successors(parent(reference), move |folder| parent(folder))
    }

    /// The paths that it may stand for. A drawing's first row may be a folder, or the name of
    /// the file's folder or of the project.
    fn readings(self, reference: &Reference) -> Vec<String> {
        let folders = self.drawn_folders(reference);
        let mut steps: Vec<_> = folders.map(|folder| folder.text().trim_end_matches('/')).collect();
        steps.reverse();
        steps.push(reference.text());
        let starts = if steps.len() > 1 { &[&*self.site().folders[0], ""][..] } else { &[] };
        let below_first = starts.iter().filter_map(|start| joined(start, &steps[1..].join("/")));
        let slash = if reference.text().ends_with('/') { "/" } else { "" };
        let mut readings = vec![steps.join("/")];
        readings.extend(below_first.map(|path| format!("/{path}{slash}")));
        readings.dedup();
        readings
    }
}

/// The entry for a file that has a new name in the same folder. A move changes the drawing's shape.
fn renamed_in_place(written: &str, old: &str, new: &str) -> Option<String> {
    let (start, end) = written.rsplit_once(paths::file_name(old))?;
    (paths::parent(old) == paths::parent(new)).then(|| [start, paths::file_name(new), end].concat())
}
