//! Expands `*` and `?` in paths. On Windows no shell does that.

use std::path::{Path, PathBuf};

use glob::MatchOptions;

/// A pattern that matches nothing stays, and is then reported as missing.
pub fn expanded(path: &Path) -> Vec<PathBuf> {
    // Brackets are common in names, and no wildcard on Windows.
    let pattern =
        path.to_str().filter(|text| text.contains(['*', '?'])).map(|text| text.replace('[', "[[]"));
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let matches = pattern.and_then(|pattern| glob::glob_with(&pattern, options).ok());
    // A folder that cannot be read is kept too, so that the check fails on it.
    let found = matches
        .into_iter()
        .flatten()
        .map(|found| found.unwrap_or_else(|error| error.path().into()));
    Some(Vec::from_iter(found))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| vec![path.into()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_ignores_case_and_a_bracket_is_no_wildcard() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        for name in ["[a].MD", "a.md", "b.txt"] {
            std::fs::write(path(name), "").unwrap();
        }
        assert_eq!(expanded(&path("*.md")), [path("[a].MD"), path("a.md")]);
        assert_eq!(expanded(&path("[a].*")), [path("[a].MD")]);
        assert_eq!(expanded(&path("*.json")), [path("*.json")]);
    }
}
