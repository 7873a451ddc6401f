//! Where a line of one version of a file is in another.

use similar::{Algorithm, DiffOp, capture_diff_slices};

/// A diff costs up to the product of the lengths. Longer files are searched for the line instead.
const LONGEST_DIFFED: usize = 20_000;

/// The number in `new` of a line of `old`, both from 1. `None` if it is no longer there.
pub fn moved(old: &[&str], new: &[&str], line: usize) -> Option<usize> {
    let at = line.checked_sub(1)?;
    let text = old.get(at)?;
    if new.get(at) == Some(text) {
        return Some(line);
    }
    let places = |lines: &[&str]| -> Vec<_> {
        (0..lines.len()).filter(|&nth| lines[nth] == *text).collect()
    };
    let found = match (&places(old)[..], &places(new)[..]) {
        (_, []) => None,
        ([_], &[only]) => Some(only),
        _ if old.len().max(new.len()) > LONGEST_DIFFED => None,
        _ => {
            capture_diff_slices(Algorithm::Patience, old, new).into_iter().find_map(|op| match op {
                DiffOp::Equal { old_index, new_index, len } => {
                    (old_index..old_index + len).contains(&at).then(|| at - old_index + new_index)
                }
                _ => None,
            })
        }
    };
    found.map(|at| at + 1)
}

/// Without the white space at their ends, so that indenting a line does not change it.
pub fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_followed_by_its_text_and_its_neighbours() {
        let moved = |old, new, line| moved(&lines(old), &lines(new), line);
        assert_eq!(moved("a\nb", "a\r\n  b\r\nc", 2), Some(2));
        assert_eq!(moved("a\nb\nc", "b\nc\na", 1), Some(3));
        assert_eq!(moved("a\n}\nb\n}", "x\ny\nz\na\n}\nb\n}", 4), Some(7));
        assert_eq!(moved("a\nb", "a\nB", 2), None);
        assert_eq!(moved("a", "a", 0), None);
    }
}
