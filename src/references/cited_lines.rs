//! Looks up citations of lines, such as `a.py:7-9`, and works out their new numbers.

use std::ops::{Range, RangeInclusive};

use super::blame::Written;
use super::checkout::Checkout;
use super::citing::Citing;
use super::lines::{Moved, Versions, says_something};
use super::reference::{DASHES, Form, Reference, Resolution, Status};
use super::texts::Text;
use super::trace::Tracer;
use crate::git::Error;

/// How far from the cited lines a name that the note gives may stand, and still confirm them.
const NEAR: usize = 2;
/// How far above the cited lines such a name may stand, as that of the function that holds them.
const LONGEST_FUNCTION: usize = 80;

impl<'a> Citing<'a> {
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
