//! Finds the commit that wrote a citation, by following it back through the versions of its file.

use std::collections::HashSet;
use std::sync::Arc;

use super::texts::{Text, Texts};
use crate::git::{Error, FileVersion, History};

/// The least share of their words, in percent, that two versions of one line have in common.
const LEAST_SHARED: usize = 60;
/// The work of looking one line up in one version, in bytes.
const STEP: usize = 256;

/// A citation in one version of its file.
#[derive(Clone)]
pub struct Place<'c> {
    pub text: Arc<Text>,
    /// The position of its line, and where it starts in that.
    pub line: usize,
    pub column: usize,
    pub citation: &'c str,
    /// Whether it cites a line, and so means something else each time that it is written.
    pub is_numbered: bool,
}

/// Positions of commits.
#[derive(Clone, Copy)]
pub struct Written {
    /// The commit that wrote the citation.
    pub first: usize,
    /// The last commit that edited its line, and so may have confirmed it.
    pub last: usize,
    /// Whether its line has an edit that is not committed.
    pub is_edited: bool,
}

/// How a citation stands in the version before.
enum Earlier<'c> {
    Same(Place<'c>),
    /// The words round it changed, or the numbers of the citations beside it.
    Edited(Place<'c>),
}

/// `versions` are those of the file, newest first. `None` if no commit wrote the citation, or if
/// the budget runs out.
pub fn blame(
    history: &History,
    texts: &mut Texts,
    (head, versions): (Arc<Text>, &[FileVersion]),
    place: &Place<'_>,
    budget: &mut usize,
) -> Result<Option<Written>, Error> {
    let committed = place.in_version(Arc::clone(&head), budget);
    let (mut place, is_edited) = match committed.or_else(|| place.before_rewrite(&head, budget)) {
        Some(Earlier::Same(place)) => (place, false),
        Some(Earlier::Edited(place)) => (place, true),
        None => return Ok(None),
    };
    let mut last = None;
    for version in versions {
        // A version of another branch may lack the line.
        let new = version.new.as_ref().map(|blob| texts.blob(history, blob)).transpose()?;
        let Some(Earlier::Same(here)) = new.and_then(|new| place.in_version(new, budget)) else {
            continue;
        };
        let old = version.old.as_ref().map(|blob| texts.blob(history, blob)).transpose()?;
        match old.and_then(|old| here.in_version(old, budget)) {
            _ if *budget == 0 => break,
            Some(Earlier::Same(earlier)) => place = earlier,
            Some(Earlier::Edited(earlier)) => {
                (place, last) = (earlier, last.or(Some(version.commit)))
            }
            None => {
                let first = version.commit;
                return Ok(Some(Written { first, last: last.unwrap_or(first), is_edited }));
            }
        }
    }
    Ok(last.filter(|_| *budget > 0).map(|last| Written { first: last, last, is_edited }))
}

impl<'c> Place<'c> {
    fn in_version(&self, other: Arc<Text>, budget: &mut usize) -> Option<Earlier<'c>> {
        if Arc::ptr_eq(&self.text, &other) {
            return Some(Earlier::Same(self.clone()));
        }
        let line = self.text.line(self.line)?;
        // A long line takes longer to compare, and has more citations that each do so.
        *budget = budget.saturating_sub(STEP + line.len().saturating_pow(2) / STEP);
        if *budget == 0 {
            return None;
        }
        let (ours, theirs) = (self.text.alike(line), other.alike(line));
        *budget = budget.saturating_sub(ours.len() + theirs.len());
        let at = |line, column| Self { text: Arc::clone(&other), line, column, ..*self };
        let is_kept =
            |&nth: &usize| other.line(nth).is_some_and(|it| self.text.same(it).next().is_some());
        // In a list of lines that differ only in their numbers, a corrected one can look like its
        // neighbour before the correction. There its place in the list tells which it is.
        let in_place = ours.binary_search(&self.line).ok().and_then(|nth| theirs.get(nth).copied());
        if let Some(same) = in_place.filter(|&nth| other.line(nth) == Some(line)) {
            return Some(Earlier::Same(at(same, self.column)));
        }
        if let Some(same) = other.same(line).next() {
            *budget = budget.saturating_sub(theirs.len() * ours.len());
            return match *budget > 0 && theirs.iter().all(is_kept) {
                true => Some(Earlier::Same(at(same, self.column))),
                false if ours.len() == theirs.len() => None,
                false => Some(Earlier::Edited(at(same, self.column))),
            };
        }
        *budget = budget.saturating_sub(other.as_str().len());
        let places =
            other.as_str().match_indices(self.citation).filter_map(|(at, _)| other.line_at(at));
        let mut places = places.map(|(line, column)| at(line, column));
        let in_place = in_place.filter(|_| ours.len() == theirs.len());
        let is_this = |it: &Self| {
            in_place
                .map_or_else(|| it.other_numbers().eq(self.other_numbers()), |nth| it.line == nth)
        };
        // A line that still stands is not the one that was edited.
        places.find(|it| is_this(it) && it.is_like(self) && !is_kept(&it.line)).map(Earlier::Edited)
    }

    /// The same citation on a line of `other` that is gone, however little else the two lines share.
    fn before_rewrite(&self, other: &Arc<Text>, budget: &mut usize) -> Option<Earlier<'c>> {
        *budget = budget.saturating_sub(other.as_str().len());
        if self.is_numbered || *budget == 0 {
            return None;
        }
        let is_part = |c: char| c.is_alphanumeric() || "/_-".contains(c);
        let is_whole = |[before, after]: [&str; 2]| {
            !before.trim_end_matches('.').ends_with(is_part)
                && !after.trim_start_matches('.').starts_with(is_part)
        };
        let is_gone = |line| other.line(line).is_some_and(|it| self.text.same(it).next().is_none());
        let places = other.as_str().match_indices(self.citation);
        places
            .filter_map(|(at, _)| other.line_at(at))
            .map(|(line, column)| Self { text: Arc::clone(other), line, column, ..*self })
            .find(|place| place.sides().is_some_and(is_whole) && is_gone(place.line))
            .map(Earlier::Edited)
    }

    /// The numbers on its line outside the citation.
    fn other_numbers(&self) -> impl Iterator<Item = &str> {
        let runs = self
            .sides()
            .into_iter()
            .flatten()
            .flat_map(|side| side.split(|c: char| !c.is_ascii_digit()));
        runs.filter(|digits| !digits.is_empty())
    }

    /// Whether two lines are versions of one, with the citation in the same place.
    fn is_like(&self, other: &Self) -> bool {
        let Some(([before, after], [other_before, other_after])) = self.sides().zip(other.sides())
        else {
            return false;
        };
        let is_same = |a: &str, b: &str| {
            let letters = |text: &'_ str| text.replace(|c: char| c.is_ascii_digit(), "");
            letters(a) == letters(b)
        };
        let goes_on = |text: &str| {
            text.strip_prefix(['-', ',']).unwrap_or(text).starts_with(char::is_alphanumeric)
        };
        let [ours, theirs] =
            [[before, self.citation, after], [other_before, self.citation, other_after]].map(
                |parts| {
                    parts
                        .iter()
                        .flat_map(|part| part.split(|c: char| !c.is_alphabetic()))
                        .filter(|it| !it.is_empty())
                        .collect::<HashSet<_>>()
                },
            );
        goes_on(after) == goes_on(other_after)
            && (is_same(before, other_before) || is_same(after, other_after))
            && ours.intersection(&theirs).count() * 100
                >= LEAST_SHARED * ours.len().min(theirs.len())
    }

    /// The text of its line before and after it.
    fn sides(&self) -> Option<[&str; 2]> {
        let (before, rest) = self.text.line(self.line)?.split_at_checked(self.column)?;
        Some([before, rest.strip_prefix(self.citation)?])
    }
}
