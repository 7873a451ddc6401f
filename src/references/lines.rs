//! Finds where cited lines of one version of a file are in another.

use std::ops::RangeInclusive;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::texts::Text;

/// A diff costs up to the product of the lengths. In longer files a line is only searched for.
const LONGEST_DIFFED: usize = 20_000;
/// A line with fewer letters and digits, such as `});` or `else`, says nothing.
const LEAST_CONTENT: usize = 5;
/// How alike, from 0 to 1, an edited line is to what it was.
const LEAST_LIKENESS: f64 = 0.6;
/// The most lines of a changed stretch that are compared with a cited one.
const MOST_COMPARED: usize = 200;

/// Two versions of one file. Positions of lines count from 0.
pub struct Versions<'t> {
    pub old: &'t Text,
    pub new: &'t Text,
    /// Their diff, made when it is first needed.
    pub diff: &'t std::sync::OnceLock<Vec<DiffOp>>,
}

/// Where some lines have come to.
pub struct Moved {
    pub lines: RangeInclusive<usize>,
    /// Whether every one of them is there unchanged, and could be nowhere else.
    pub is_certain: bool,
}

pub fn says_something(line: &str) -> bool {
    line.chars().filter(|c| c.is_alphanumeric()).nth(LEAST_CONTENT - 1).is_some()
}

impl Versions<'_> {
    /// `anchor` is a line of `cited` that says something. `None` if the lines are gone or torn apart.
    pub fn follow(&self, cited: RangeInclusive<usize>, anchor: usize) -> Option<Moved> {
        let (start, end) = cited.clone().into_inner();
        let is_whole_at = |at: usize| {
            at >= anchor - start
                && cited.clone().all(|nth| self.old.line(nth) == self.new.line(nth + at - anchor))
        };
        let placed = |at: usize, is_certain| Moved {
            lines: at + start - anchor..=at + end - anchor,
            is_certain,
        };
        let text = self.old.line(anchor)?;
        if self.new.line(anchor) == Some(text) {
            let is_cut_off = self.old.line(end).is_some() && self.new.line(end).is_none();
            let is_mostly_gone = is_cut_off && self.new.line(start.midpoint(end)).is_none();
            return (!is_mostly_gone).then(|| placed(anchor, is_whole_at(anchor)));
        }
        let whole: Vec<_> = self.new.same(text).filter(|&at| is_whole_at(at)).take(2).collect();
        if let ([only], 1) = (&whole[..], self.old.same(text).count()) {
            return Some(placed(*only, true));
        }
        let at = self
            .unchanged(anchor)
            .or_else(|| self.edited(anchor))
            .filter(|at| *at >= anchor - start)?;
        if is_whole_at(at) {
            // One of several lines that read the same is told by its neighbours.
            let keeps = |old: Option<usize>, new: Option<usize>| {
                old.and_then(|it| self.old.line(it)) == new.and_then(|it| self.new.line(it))
            };
            let new = placed(at, false).lines;
            let is_certain = keeps(start.checked_sub(1), new.start().checked_sub(1))
                && keeps(Some(end + 1), Some(new.end() + 1));
            return Some(placed(at, is_certain));
        }
        let last = (anchor..=end).rev().find_map(|nth| Some(self.unchanged(nth)? + end - nth));
        let last = if end == anchor { at } else { last.unwrap_or(at + end - anchor) };
        (last >= at).then(|| Moved { lines: at + start - anchor..=last, is_certain: false })
    }

    /// The position that the text of a line has now.
    pub fn unchanged(&self, line: usize) -> Option<usize> {
        let text = self.old.line(line)?;
        if self.new.line(line) == Some(text) {
            return Some(line);
        }
        let places: Vec<_> = self.new.same(text).take(2).collect();
        match (self.old.same(text).nth(1), &places[..]) {
            (_, []) => None,
            (None, &[only]) => Some(only),
            _ => match self.operation(line)? {
                DiffOp::Equal { old_index, new_index, .. } => Some(line - old_index + new_index),
                _ => None,
            },
        }
    }

    /// The line that took a line's place, if it is much the same.
    fn edited(&self, line: usize) -> Option<usize> {
        let text = self.old.line(line).filter(|text| text.len() <= MOST_COMPARED)?;
        let likeness = |at: usize| {
            let other = self.new.line(at).filter(|other| other.len() <= 2 * MOST_COMPARED)?;
            Some((strsim::sorensen_dice(text, other), at))
        };
        let candidates = self.operation(line)?.new_range().take(MOST_COMPARED).filter_map(likeness);
        let (likeness, at) = candidates.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (likeness >= LEAST_LIKENESS).then_some(at)
    }

    fn operation(&self, line: usize) -> Option<DiffOp> {
        let diff = self.diff.get_or_init(|| {
            let [old, new] = [self.old, self.new].map(|text| text.lines().collect::<Vec<_>>());
            match old.len().max(new.len()) <= LONGEST_DIFFED {
                true => capture_diff_slices(Algorithm::Patience, &old, &new),
                false => Vec::new(),
            }
        });
        diff.iter().find(|operation| operation.old_range().contains(&line)).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lines count from 1 here.
    fn follow(old: &str, new: &str, [start, end]: [usize; 2]) -> Option<([usize; 2], bool)> {
        let [old, new] = [old, new].map(|text| Text::new(text.replace(' ', "\n")));
        let versions = Versions { old: &old, new: &new, diff: &Default::default() };
        let moved = versions.follow(start - 1..=end - 1, start - 1)?;
        Some(([moved.lines.start() + 1, moved.lines.end() + 1], moved.is_certain))
    }

    #[test]
    fn only_lines_that_are_all_there_are_certain() {
        assert_eq!(follow("alpha beta", "alpha\r beta\r gamma", [2, 2]), Some(([2, 2], true)));
        assert_eq!(follow("alpha beta gamma", "beta gamma alpha", [1, 1]), Some(([3, 3], true)));
        assert_eq!(follow("alpha } beta }", "x y alpha } beta }", [3, 4]), Some(([5, 6], true)));
        assert_eq!(
            follow("alpha beta gamma", "x alpha more beta gamma", [1, 3]),
            Some(([2, 5], false))
        );
        assert_eq!(
            follow("a fetch_tiles(1) b", "x a fetch_tiles(2) b", [2, 2]),
            Some(([3, 3], false))
        );
        assert_eq!(follow("alpha beta gamma", "beta gamma alpha", [1, 3]), None);
        assert_eq!(follow("alpha beta", "alpha other", [2, 2]), None);
    }
}
