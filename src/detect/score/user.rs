//! Recognises a user's name before a value: "ops / X", "ops:X", "as ops with X".

use super::label::Grammar;
use crate::detect::classify::lexicon::List::{PairLink, Sample, User};
use crate::detect::spec::weights::{Feature, POSSIBLE};

pub const QUOTES: [char; 9] = ['"', '\'', '`', '*', '“', '”', '「', '」', '«'];

pub struct Pair<'t> {
    /// The text before the user's name.
    pub lead: &'t str,
    pub user: &'t str,
    pub feature: Feature,
}

/// Splits a user's name off the end of `before`, which is the text up to the value.
pub fn split_user<'t>(before: &'t str, grammar: Grammar) -> Option<Pair<'t>> {
    let is_gap = |c: char| c == ' ' || QUOTES.contains(&c);
    let rest = before.trim_end_matches(is_gap);
    let (pair, sign) = match split_name(rest) {
        (_, "") => rest.split_at(rest.char_indices().next_back()?.0),
        by_word => by_word,
    };
    let is_slash = matches!(sign, ":" | "/");
    let is_joined = !pair.ends_with(is_gap) && rest.len() == before.len();
    let is_key = sign == ":" && !is_joined && !pair.ends_with(' ');
    if is_key || !(is_slash || grammar.lexicon.word(sign).is(PairLink)) {
        return None;
    }
    let pair = pair.trim_end_matches(is_gap);
    let (lead, user) = split_name(pair);
    let (earlier, marker) = split_name(lead.trim_end_matches(|c| is_gap(c) || c == ':'));
    let term = *grammar.lexicon.read(user).last()?;
    let is_small_word = term.is_grammar() && user.bytes().all(|byte| byte.is_ascii_alphabetic());
    // An address, or a stock name such as "admin".
    if user.trim_start_matches('@').contains('@')
        || (term.is(User) && term.is(Sample) && grammar.weight(term) == 0)
    {
        Some(Pair { lead, user, feature: Feature::AfterUser })
    } else if is_small_word || !(1 - POSSIBLE..=0).contains(&grammar.weight(term)) {
        None
    } else if grammar.lexicon.word(marker).is(User) {
        Some(Pair { lead: earlier, user: &pair[earlier.len()..], feature: Feature::AfterUser })
    } else if lead.trim_end_matches(is_gap).ends_with('/') {
        // One of several alternatives.
        None
    } else {
        let feature = if is_joined { Feature::AfterName } else { Feature::AfterUser };
        is_slash.then_some(Pair { lead, user, feature })
    }
}

/// Splits the name or address off the end of `text`.
fn split_name(text: &str) -> (&str, &str) {
    let is_inside = |c: char| c.is_ascii_alphanumeric() || "._-+@\\".contains(c);
    text.split_at(text.trim_end_matches(is_inside).len())
}
