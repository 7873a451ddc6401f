//! Tells a file that moved from two files that only look alike to git.

use std::collections::HashSet;

use super::texts::Text;
use crate::formats::Format;

/// The starts of comments, in which a licence header is written.
const COMMENT_SIGNS: [&str; 7] = ["#", "//", "/*", "*", "--", "<!--", ";"];

/// Whether most of the old file's own lines are in the new one. A header or an empty file is shared by many.
pub fn keeps_content(path: &str, old: &Text, new: &Text) -> bool {
    let is_prose = Format::of(path) == Format::Markdown;
    let is_header = |line: &&str| {
        line.is_empty() || !is_prose && COMMENT_SIGNS.iter().any(|it| line.starts_with(it))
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
}
