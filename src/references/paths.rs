//! Looks up cited paths and lines, in the tree and then in its history.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::blame::{Place, Written};
use super::checkout::{Checkout, NO_REPOSITORY};
use super::citation::Citation;
use super::citing::Citing;
use super::lines::{Moved, Versions, says_something};
use super::reference::{DASHES, Form, Reference, Resolution, Status};
use super::renames::is_plain;
use super::texts::Text;
use super::trace::{Fate, Tracer};
use super::tree::{Lookup, joined};
use crate::git::Error;

const TOO_MUCH: &str = "a file has more citations and versions than can be followed";
/// How far from the cited lines a name that the note gives may stand, and still confirm them.
const NEAR: usize = 2;
/// How far above the cited lines such a name may stand, as that of the function that holds them.
const LONGEST_FUNCTION: usize = 80;

impl<'a> Citing<'a> {
    pub(super) fn resolve_path(self, reference: &Reference) -> Resolution {
        if let Some(status) = self.status_in_tree(reference.text()) {
            return Resolution::of(status);
        }
        let mut resolution = self.past_of(reference, reference.text());
        // A new path alone would leave the number after it wrong.
        let start = reference.target.span.start();
        let next = self
            .references()
            .partition_point(|it| (it.target.span.start(), it.form) <= (start, Form::Path));
        if let Some(lines) =
            self.references().get(next).filter(|it| it.target.span.start() == start)
            && resolution.is_certain
        {
            resolution.is_certain = matches!(self.resolution(lines).shift, Some((0, _)));
        }
        resolution
    }

    /// `None` if the tree has nothing that the path could mean.
    fn status_in_tree(self, written: &str) -> Option<Status> {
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

    /// What became of a path that the tree lacks. `reference` is where the file names it.
    pub(super) fn past_of(self, reference: &Reference, written: &str) -> Resolution {
        let is_cited = reference.form == Form::Path;
        let resolution = self.traced(reference, written, |checkout, tracer, place, budget| {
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
            Status::Moved | Status::Gone if former.as_deref().is_some_and(is_ignored) => {
                Resolution::default()
            }
            Status::Unknown if is_cited && is_ignored(written) => Resolution::default(),
            _ => resolution,
        }
    }

    pub(super) fn resolve_lines(self, reference: &Reference) -> Resolution {
        let (written, ranges) = (reference.path(), cited_lines(reference));
        // Line 1 stands for the whole file.
        if ranges.first().is_none_or(|first| *first == (0..=0)) {
            let status = self.status_in_tree(written).unwrap_or_default();
            return Resolution { shift: Some((0, 1)), ..Resolution::of(status) };
        }
        self.traced(reference, written, |checkout, tracer, place, budget| {
            let is_committed = |path: &String, tracer: &mut Tracer<'_>| {
                let (now, head) = (checkout.text(self.vfs, path), tracer.past.text_at(0, path)?);
                Ok::<_, Error>(
                    now.zip(head).is_some_and(|(now, head)| now.as_str() == head.as_str()),
                )
            };
            if let [only] = &checkout.paths(self.vfs, tracer.citation)[..]
                && tracer.is_as_first_committed()?
                && is_committed(only, tracer)?
            {
                return Ok(Resolution {
                    shift: Some((0, ranges[0].clone().count())),
                    ..Resolution::of(Status::Found)
                });
            }
            let Some(Written { first, last, .. }) = tracer.written(place, budget)? else {
                return Ok(Resolution::default());
            };
            // An edit of the line may have confirmed the citation, or only have mended a word beside it.
            let latest = self.lines_since(last, reference, &ranges, checkout, tracer)?;
            if first == last {
                return Ok(latest);
            }
            let earliest = self.lines_since(first, reference, &ranges, checkout, tracer)?;
            Ok(match (earliest.status, latest.status) {
                _ if (&earliest.replacement, earliest.shift)
                    == (&latest.replacement, latest.shift)
                    && earliest.status == latest.status =>
                {
                    Resolution { is_certain: earliest.is_certain && latest.is_certain, ..earliest }
                }
                (Status::Found, _) | (_, Status::Found) => Resolution::of(Status::Found),
                (Status::Unknown, _) | (_, Status::Unknown) => {
                    Resolution { is_certain: false, ..latest }
                }
                _ => Resolution { is_certain: false, ..earliest },
            })
        })
    }

    /// What became of the lines that the citation meant in the commit `written`.
    fn lines_since(
        self,
        written: usize,
        reference: &Reference,
        ranges: &[RangeInclusive<usize>],
        checkout: &Checkout,
        tracer: &mut Tracer<'_>,
    ) -> Result<Resolution, Error> {
        let Some(fate) = tracer.fate(written) else { return Ok(Resolution::default()) };
        let new = fate.new_path.as_ref().and_then(|path| checkout.text(self.vfs, path));
        let Some((old, new)) = tracer.past.text_at(written, &fate.old_path)?.zip(new) else {
            return Ok(Resolution::default());
        };
        let anchor = |range: &RangeInclusive<usize>| {
            let mut lines = range.clone().map_while(|nth| Some((nth, old.line(nth)?)));
            lines.find(|(_, line)| says_something(line))
        };
        let Some(first @ (first_line, _)) = anchor(&ranges[0]) else {
            return Ok(Resolution::default());
        };
        let diff = tracer.past.diff([&old, &new]);
        let versions = Versions { old: &old, new: &new, diff: &diff };
        let follow =
            |range: &RangeInclusive<usize>| versions.follow(range.clone(), anchor(range)?.0);
        let moved: Vec<_> = ranges.iter().map(follow).collect();
        let length = ranges[0].clone().count();
        let is_in_place =
            moved[0].as_ref().is_some_and(|moved| moved.lines.start() == ranges[0].start());
        if is_in_place || self.is_confirmed(reference, &new, first_line, &ranges[0]) {
            let is_same =
                ranges.iter().cloned().flatten().all(|nth| old.line(nth) == new.line(nth));
            return Ok(Resolution {
                shift: is_same.then_some((0, length)),
                ..Resolution::of(Status::Found)
            });
        }
        let of_path = self.of_fate(checkout, tracer.citation, &fate, Form::Line);
        let is_renamed = of_path.status == Status::Moved;
        let commit = if is_renamed {
            of_path.commit
        } else {
            tracer.first_to_change(&fate.old_path, first, written)?
        };
        let Some(start) = moved[0].as_ref().map(|moved| *moved.lines.start()) else {
            return Ok(Resolution {
                commit,
                causes: of_path.causes,
                ..Resolution::of(Status::Gone)
            });
        };
        let path = if is_renamed { of_path.replacement } else { Some(reference.path().to_owned()) };
        let moved: Option<Vec<_>> = moved.into_iter().collect();
        Ok(Resolution {
            status: Status::Moved,
            is_certain: of_path.is_certain
                && !self.has_more_numbers(reference)
                && moved.as_ref().is_some_and(|all| {
                    all.iter().all(|it| it.is_certain)
                        && !self.is_contradicted(reference, &new, &all[0].lines)
                }),
            replacement: path.zip(moved).map(|(path, moved)| renumbered(reference, &path, &moved)),
            shift: (!is_renamed).then(|| (start.abs_diff(*ranges[0].start()), length)),
            commit,
            causes: of_path.causes,
            lack: None,
        })
    }

    /// Whether other line numbers may follow the citation, as in `a.py:7, :9` or `a.py:7 to 9`. A
    /// fix would leave them behind.
    fn has_more_numbers(self, reference: &Reference) -> bool {
        let span = reference.target.span;
        let rest = &self.text[span.end()..self.line_round(span).end()];
        let is_joint = |word: &str| word.len() <= 3 && !word.contains(char::is_numeric);
        let words = rest.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let is_number = |word: &str| word.trim_start_matches('L').parse::<u32>().is_ok();
        // A column follows its line directly, and moves with it.
        let has_column =
            rest.strip_prefix(':').is_some_and(|rest| rest.starts_with(char::is_numeric));
        let mut words = words.skip(usize::from(has_column)).take(2);
        words.find(|word| !is_joint(word)).is_some_and(is_number)
    }

    /// Whether a name that the note's line gives stands at the cited lines today.
    fn is_confirmed(
        self,
        reference: &Reference,
        now: &Text,
        anchor: usize,
        cited: &RangeInclusive<usize>,
    ) -> bool {
        let given = self.names_given(reference);
        let near =
            (cited.start().saturating_sub(NEAR)..=anchor + NEAR).map_while(|nth| now.line(nth));
        near.flat_map(names).any(|name| given.contains(&name))
    }

    /// Whether the file has a name that the note's line gives, but not at or shortly above `lines`.
    /// Then the citation may have been wrong from the start.
    fn is_contradicted(
        self,
        reference: &Reference,
        now: &Text,
        lines: &RangeInclusive<usize>,
    ) -> bool {
        let given = self.names_given(reference);
        let holds = |line: &str| given.iter().any(|name| line.contains(name));
        let near = lines.start().saturating_sub(LONGEST_FUNCTION)..=lines.end() + NEAR;
        !given.is_empty() && !near.map_while(|nth| now.line(nth)).any(holds) && holds(now.as_str())
    }

    /// The names from code on the line of a citation.
    fn names_given(self, reference: &Reference) -> Vec<&'a str> {
        let line = self.line_round(reference.target.span).of(self.text);
        names(line).filter(|name| !reference.path().contains(name)).collect()
    }

    /// The first of its `causes` is the path that the citation meant.
    fn of_fate(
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
            checkout.paths(self.vfs, &self.citation(checkout, written)).first() == Some(new_path)
                && (written.contains('/')
                    || is_link
                    || checkout.paths(self.vfs, &self.citation(checkout, written)).len() == 1)
        };
        let forms = citation.forms_of(fate.base, &fate.old_path, new_path, is_link);
        let replacement =
            forms.into_iter().find(means_just_it).filter(|it| is_plain(it, form == Form::Link));
        Resolution {
            status: Status::Moved,
            is_certain: fate.is_certain && replacement.is_some(),
            replacement,
            ..gone
        }
    }

    /// Calls `work` with the history of a path that the file names at `reference`.
    fn traced(
        self,
        reference: &Reference,
        written: &str,
        work: impl FnOnce(
            &Checkout,
            &mut Tracer<'_>,
            &Place<'_>,
            &mut usize,
        ) -> Result<Resolution, Error>,
    ) -> Resolution {
        let Some(checkout) = self.checkout() else {
            return Resolution::lacking(NO_REPOSITORY.to_owned());
        };
        let (citation, span) = (self.citation(checkout, written), reference.target.span);
        let text = Arc::clone(self.lines());
        // A reference that a trial fix rewrote stands in no version of the file.
        let Some((line, column)) = text.line_at(span.start()).filter(|_| !reference.is_rewritten)
        else {
            return Resolution::default();
        };
        let place = Place { text, line, column, citation: span.of(self.text) };
        self.with_budget(|budget| {
            match checkout
                .with_tracer(self.vfs, &citation, |tracer| work(checkout, tracer, &place, budget))
            {
                Ok(_) if *budget == 0 => Resolution::lacking(TOO_MUCH.to_owned()),
                result => result.unwrap_or_else(Resolution::lacking),
            }
        })
    }
}

/// The words of `text` in snake or camel case.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let has_hump = |&[a, b]: &[u8; 2]| a.is_ascii_lowercase() && b.is_ascii_uppercase();
    let is_compound = move |word: &&str| {
        word.trim_matches('_').contains('_') || word.as_bytes().array_windows().any(has_hump)
    };
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(is_compound)
}

/// The ranges that a citation gives, as positions from 0.
fn cited_lines(reference: &Reference) -> Vec<RangeInclusive<usize>> {
    let (text, mut ranges) = (reference.text(), Vec::<RangeInclusive<usize>>::new());
    for Range { start, end } in reference.numbers() {
        let line = text[start..end].parse().unwrap_or(1_usize).saturating_sub(1);
        match ranges.last_mut().filter(|_| ends_range(text, start)) {
            Some(last) => *last = *last.start()..=line.max(*last.start()),
            None => ranges.push(line..=line),
        }
    }
    ranges
}

/// Whether the number at `start` follows a dash.
fn ends_range(text: &str, start: usize) -> bool {
    let before = text[..start].trim_end_matches('L');
    let is_after_number = |rest: &str| rest.ends_with(|c: char| c.is_ascii_digit());
    DASHES.iter().any(|dash| before.strip_suffix(dash).is_some_and(is_after_number))
}

/// The citation with another path, and with the numbers of `moved`, which has an element for each range.
fn renumbered(reference: &Reference, path: &str, moved: &[Moved]) -> String {
    let (text, mut new, mut copied) = (reference.text(), path.to_owned(), reference.path_length);
    let (mut ranges, mut current) = (moved.iter().map(|moved| &moved.lines), None);
    for Range { start, end } in reference.numbers() {
        let line = match current.filter(|_| ends_range(text, start)) {
            Some(range) => Some(RangeInclusive::end(range)),
            None => {
                current = ranges.next();
                current.map(RangeInclusive::start)
            }
        };
        new += &text[copied..start];
        new += &line.map_or_else(|| text[start..end].to_owned(), |line| (line + 1).to_string());
        copied = end;
    }
    new
}
