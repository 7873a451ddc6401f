//! Tells a file that moved from two files that only look alike to git.

use std::collections::HashSet;

use super::texts::Text;
use crate::formats::Format;

/// The starts of the lines that a licence header is written in or after.
const HEADER_SIGNS: [&str; 8] = ["#", "//", "*", "--", ";", "%", "<?", "REM "];
/// The starts and ends of block comments and documentation strings.
const BLOCKS: [[&str; 2]; 6] = [
    ["/*", "*/"],
    ["\"\"\"", "\"\"\""],
    ["'''", "'''"],
    ["<!--", "-->"],
    ["{-", "-}"],
    ["=begin", "=end"],
];

/// Whether most of the old file's own lines are in the new one. A header or an empty file is shared by many.
pub fn keeps_content(path: &str, old: &Text, new: &Text) -> bool {
    let (is_prose, mut block_end) = (Format::of(path) == Format::Markdown, None);
    let is_header = |line: &&str| {
        let opened =
            || BLOCKS.iter().find_map(|[start, end]| Some((line.strip_prefix(start)?, *end)));
        match block_end.map(|end| (*line, end)).or_else(opened) {
            Some((rest, end)) => block_end = Some(end).filter(|end| !rest.contains(end)),
            None => {
                return line.is_empty()
                    || !is_prose && HEADER_SIGNS.iter().any(|sign| line.starts_with(sign));
            }
        }
        true
    };
    let own = old.lines().skip_while(is_header).filter(|line| line.contains(char::is_alphanumeric));
    let (own, new): (Vec<_>, HashSet<_>) = (own.collect(), new.lines().collect());
    let kept = own.iter().filter(|line| new.contains(*line)).count();
    kept > 0 && kept * 5 >= own.len() * 2
}

/// Whether a path can be written into a note without becoming more than a name.
pub fn is_plain(path: &str, may_have_spaces: bool) -> bool {
    path.chars()
        .all(|c| c.is_alphanumeric() || "._-/@+()[],".contains(c) || may_have_spaces && c == ' ')
        && !path.contains("](")
        && !path.starts_with(['@', '-'])
}
