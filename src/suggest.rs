//! Finds the name that a mistyped one was meant to be.

use crate::words::listed;

const DID_YOU_MEAN: &str = "Did you mean ";
const MAX_LISTED: usize = 20;
/// The longest word that gets a suggestion. Comparing takes quadratic time.
const MAX_NAME_BYTES: usize = 100;

/// The candidate closest to `word`, if one is close enough to offer.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(word, candidates, |length| length.div_ceil(3))
}

/// Help that suggests `name`. An editor offers it as a fix, through [`suggested_in`].
pub fn did_you_mean(name: &str) -> String {
    format!("{DID_YOU_MEAN}`{name}`?")
}

/// The name that a help text starts by suggesting, in backticks or as a string of CEL.
pub fn suggested_in(help: &str) -> Option<&str> {
    let (quote, rest) = help.strip_prefix(DID_YOU_MEAN)?.split_at_checked(1)?;
    let (name, _) = rest.split_once(&format!("{quote}?"))?;
    matches!(quote, "`" | "'").then_some(name)
}

/// Help for a name that does not exist: the nearest one, or else all of them if they are few.
pub fn advice<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let candidates: Vec<_> = candidates.into_iter().collect();
    let same_without_pack =
        |name: &&str| name.rsplit_once('/').is_some_and(|(_, bare)| same_letters(bare, word));
    let names = || candidates.iter().copied();
    match names().find(same_without_pack).or_else(|| nearest(word, names())) {
        Some(meant) => Some(did_you_mean(meant)),
        None if (1..=MAX_LISTED).contains(&candidates.len()) => Some(format!(
            "Use {}.",
            listed(candidates.iter().map(|name| format!("`{name}`")), "or")
        )),
        None => None,
    }
}

/// The candidate that `word` very likely misspells. Stricter than [`nearest`], because here the
/// likeness is the only sign that anything is wrong.
pub fn misspelt<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(word, candidates, |length| match length {
        0..6 => 0,
        6..14 => 1,
        _ => 2,
    })
}

/// Whether two names differ at most in case and separators, as `readOnly` and `read_only` do.
pub fn same_letters(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    edits_allowed: impl Fn(usize) -> usize,
) -> Option<&'a str> {
    if word.len() > MAX_NAME_BYTES {
        return None;
    }
    let word: String = letters(word).collect();
    let allowed = edits_allowed(word.len());
    candidates
        .into_iter()
        .filter_map(|candidate| {
            let plain: String = letters(candidate).collect();
            let comparable = plain.len().abs_diff(word.len()) <= allowed;
            comparable.then(|| (strsim::osa_distance(&word, &plain), candidate))
        })
        .filter(|&(edits, _)| edits <= allowed)
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, candidate)| candidate)
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offers_the_closest_name_only() {
        assert_eq!(nearest("wehn", ["help", "when"]), Some("when"));
        assert_eq!(nearest("colour", ["help", "when"]), None);
    }

    #[test]
    fn a_short_name_is_misspelt_only_by_its_casing() {
        assert_eq!(misspelt("Role", ["role"]), Some("role"));
        assert_eq!(misspelt("rule", ["role"]), None);
        assert_eq!(misspelt("reviewr", ["reviewer"]), Some("reviewer"));
    }
}
