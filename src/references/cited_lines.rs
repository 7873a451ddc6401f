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
        let found = self.resolve_path_and_lines(reference);
        // After a backslash, the citation is only the end of a longer path that could not be read.
        let is_whole = !self.text[..reference.target.span.start()].ends_with('\\');
        Resolution { is_certain: found.is_certain && is_whole, ..found }
    }

    fn resolve_path_and_lines(self, reference: &Reference) -> Resolution {
        let written = reference.path();
        let of_lines = self.follow_lines(reference, &written);
        // In backticks or in a link, the path is a reference of its own.
        if matches!(of_lines.status, Status::Moved | Status::Gone)
            || self.sharing_start(reference).any(|other| other.form != Form::Line)
            || self.status_in_tree(&written).is_some()
        {
            return of_lines;
        }
        let of_path = self.past_of(reference, &written);
        let numbers = reference.text().get(reference.name_length..).unwrap_or_default();
        Resolution {
            is_certain: of_path.is_certain && matches!(of_lines.shift, Some((0, _))),
            replacement: of_path.replacement.map(|path| reference.spell(path) + numbers),
            ..of_path
        }
    }

    fn follow_lines(self, reference: &Reference, written: &str) -> Resolution {
        let ranges = cited_lines(reference);
        // Line 1 alone stands for the whole file.
        if ranges.iter().all(|range| *range == (0..=0)) {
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

    /// Follows the cited lines from the commit `written` to the checked files.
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
        let diff = tracer.past.diff([&old, &new]);
        let versions = Versions { old: &old, new: &new, diff: &diff };
        let follow =
            |range: &RangeInclusive<usize>| versions.follow(range.clone(), anchor(range)?.0);
        let moved: Vec<_> = ranges.iter().map(follow).collect();
        // The range that moved furthest speaks for the citation. `None` is a range that is gone.
        let judged = ranges.iter().zip(&moved).rev().filter_map(|(range, moved)| {
            let shift = moved.as_ref().map(|moved| moved.lines.start().abs_diff(*range.start()));
            Some((range, anchor(range)?, shift))
        });
        let Some((range, first @ (first_line, _), shift)) =
            judged.max_by_key(|(.., shift)| shift.unwrap_or(usize::MAX))
        else {
            return Ok(Resolution::default());
        };
        let length = range.clone().count();
        if shift == Some(0) || self.is_confirmed(reference, &new, first_line, range) {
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
        let Some(shift) = shift else {
            return Ok(Resolution {
                commit,
                causes: of_path.causes,
                ..Resolution::of(Status::Gone)
            });
        };
        let path = match is_renamed {
            true => of_path.replacement.map(|path| reference.spell(path)),
            false => Some(reference.name().to_owned()),
        };
        let moved: Option<Vec<_>> = moved.into_iter().collect();
        let moved = moved.filter(|_| !has_short_range(reference));
        Ok(Resolution {
            status: Status::Moved,
            is_certain: of_path.is_certain
                && !self.has_more_numbers(reference)
                && moved.as_ref().is_some_and(|all| {
                    all.iter().all(|it| it.is_certain)
                        && !self.is_contradicted(reference, &new, &all[0].lines)
                }),
            replacement: path.zip(moved).map(|(path, moved)| renumbered(reference, &path, &moved)),
            shift: (!is_renamed).then_some((shift, length)),
            commit,
            causes: of_path.causes,
            file: of_path.file,
            lack: None,
        })
    }

    /// Whether a number follows the citation before the next one, as in `a.py:7 through 9`, or
    /// stands in its link's label. It may be a line, which a fix would leave behind.
    fn has_more_numbers(self, reference: &Reference) -> bool {
        let (span, line_end) =
            (reference.target.span, self.line_round(reference.target.span).end());
        let citation_from = |start: usize, end: usize| {
            let others = self.references_from(start).iter();
            others.take_while(|it| it.target.span.start() < end).find(|it| it.form == Form::Line)
        };
        let next = citation_from(span.end(), line_end);
        let rest = &self.text[span.end()..next.map_or(line_end, |next| next.target.span.start())];
        let before = &self.text[self.line_round(span).start()..span.start()];
        let label = before.strip_suffix("](").and_then(|text| Some(text.rsplit_once('[')?.1));
        let label = label
            .filter(|text| citation_from(span.start() - text.len() - 2, span.start()).is_none());
        // A column follows its line directly, and moves with it.
        let rest =
            rest.strip_prefix(':').map_or(rest, |rest| rest.trim_start_matches(char::is_numeric));
        let texts = [rest].into_iter().chain(label);
        let mut words =
            texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
        words.any(|word| word.trim_start_matches('L').parse::<u32>().is_ok())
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
        names(line).filter(|name| !reference.name().contains(name)).collect()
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

/// Whether a range ends below its start, as the shorthand `121-5` does.
fn has_short_range(reference: &Reference) -> bool {
    let text = reference.text();
    let value = |number: &Range<usize>| text[number.clone()].parse::<usize>().ok();
    let is_short = |[first, last]: &[Range<usize>; 2]| {
        ends_range(text, last.start) && value(last) < value(first)
    };
    reference.numbers().array_windows().any(is_short)
}

/// Whether the number at `start` follows a dash.
fn ends_range(text: &str, start: usize) -> bool {
    let before = text[..start].trim_end_matches('L');
    let is_after_number = |rest: &str| rest.ends_with(|c: char| c.is_ascii_digit());
    DASHES.iter().any(|dash| before.strip_suffix(dash).is_some_and(is_after_number))
}

/// The citation with another path, and with the numbers of `moved`, which has an element for each range.
fn renumbered(reference: &Reference, path: &str, moved: &[Moved]) -> String {
    let (text, mut new, mut copied) = (reference.text(), path.to_owned(), reference.name_length);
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
