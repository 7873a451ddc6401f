//! Runs one detector's pattern around the places where its search began, and checks each match.

use std::ops::Range;

use regex::bytes::Regex;

use super::keywords::holds;
use super::ranges::{joined, whole_characters, widen};
use crate::detect::classify::lexicon::Lexicon;
use crate::detect::classify::randomness::entropy;
use crate::detect::extract::key_lines;
use crate::detect::spec::detector::DetectorSpec;
use crate::detect::spec::keys::Key;

/// How far `near` and `needs: token` look from a keyword.
pub const NEARBY: usize = 120;
/// How far from its keyword a match may begin, and by where it must be recognisable.
const PATTERN_WINDOW: usize = 4096;
/// The distance from a window's end within which a match may be cut off, so that the window has to
/// grow.
const WINDOW_MARGIN: usize = 256;
/// How much of its line `after`, `not_after` and `before` see.
const LINE_CONTEXT: usize = 300;
/// The replacement for a secret in fixes and reports. It must never be detected itself.
const REDACTED: &str = "[redacted]";

impl DetectorSpec {
    #[inline]
    pub fn wants(&self, key: Key) -> bool {
        self.keys.has(key) && !self.not_keys.has(key)
    }

    pub fn has_near_word(&self, text: &str, place: Range<usize>) -> bool {
        self.near.is_empty() || {
            let nearby =
                text[whole_characters(text, widen(place, NEARBY, text.len()))].to_ascii_lowercase();
            self.near.iter().any(|word| nearby.contains(&**word))
        }
    }

    /// The hits around `places`, which are in order. With no pattern, each place may be a hit.
    pub fn find_around(
        &self,
        text: &str,
        lexicon: &Lexicon,
        places: impl Iterator<Item = Range<usize>>,
        found: &mut dyn FnMut(Range<usize>),
    ) {
        let Some(pattern) = &self.pattern else {
            return places
                .filter(|place| self.accepts(text, lexicon, place.clone()))
                .for_each(found);
        };
        let mut done = 0;
        for window in joined(places.map(|place| widen(place, PATTERN_WINDOW, text.len()))) {
            let Ok(regex) = pattern.regex() else { return };
            done = self.search(regex, text, lexicon, window.start.max(done)..window.end, found);
        }
    }

    /// The hits in the value of a key. The pattern sees that value alone.
    pub fn find_in_value(
        &self,
        text: &str,
        lexicon: &Lexicon,
        value: Range<usize>,
        found: &mut dyn FnMut(Range<usize>),
    ) {
        let Some(pattern) = &self.pattern else {
            return self.find_around(text, lexicon, std::iter::once(value), found);
        };
        let Ok(regex) = pattern.regex() else { return };
        let hits = regex.captures_iter(text[value.clone()].as_bytes()).filter_map(|groups| {
            let hit = groups.iter().skip(self.group).flatten().next()?;
            Some(whole_characters(text, value.start + hit.start()..value.start + hit.end()))
        });
        hits.filter(|hit| self.accepts(text, lexicon, hit.clone())).for_each(found);
    }

    /// Searches a window, which grows to hold a long match. Returns where the last match ended.
    fn search(
        &self,
        regex: &Regex,
        text: &str,
        lexicon: &Lexicon,
        Range { start: mut from, mut end }: Range<usize>,
        found: &mut dyn FnMut(Range<usize>),
    ) -> usize {
        let mut groups = regex.capture_locations();
        let last_start = end;
        while from < last_start {
            let window = &text.as_bytes()[..end];
            // Groups cost several times what the match alone does.
            let whole = match self.group {
                0 => regex.find_at(window, from),
                _ => regex.captures_read_at(&mut groups, window, from),
            };
            let Some(whole) = whole else { break };
            if whole.end() + WINDOW_MARGIN > end && end < text.len() {
                end = text.len().min(end + whole.len().max(PATTERN_WINDOW));
                continue;
            }
            from = whole.end().max(whole.start() + 1);
            let hit = match self.group {
                0 => Some((whole.start(), whole.end())),
                first => (first..groups.len()).find_map(|group| groups.get(group)),
            };
            let Some(hit) = hit.map(|(start, end)| whole_characters(text, start..end)) else {
                continue;
            };
            if self.key_lines {
                let parts = key_lines::within(text, hit, lexicon).into_iter();
                parts.filter(|it| self.accepts(text, lexicon, it.clone())).for_each(&mut *found);
            } else if self.accepts(text, lexicon, hit.clone()) {
                // Resume at the hit's end, since the rest of this match may begin the next.
                from = hit.end.max(whole.start() + 1);
                found(hit);
            } else if hit.start > whole.start() && whole.len() < WINDOW_MARGIN {
                // In "password: token: x", the rejected value is the start of the real match.
                from = hit.start;
            }
        }
        from
    }

    /// Whether a hit passes all the detector's tests. Tests without a pattern come first, so fewer
    /// patterns are compiled.
    fn accepts(&self, text: &str, lexicon: &Lexicon, range: Range<usize>) -> bool {
        let hit = &text[range.clone()];
        let is_cut_short =
            || ["...", "…", "***"].iter().any(|it| text[range.end..].starts_with(it));
        let lead = || {
            let lead = &text.as_bytes()[range.start.saturating_sub(LINE_CONTEXT)..range.start];
            &lead[memchr::memrchr2(b'\n', b'\r', lead).map_or(0, |at| at + 1)..]
        };
        let tail = || {
            let tail = &text.as_bytes()[range.end..text.len().min(range.end + LINE_CONTEXT)];
            &tail[..memchr::memchr2(b'\n', b'\r', tail).unwrap_or(tail.len())]
        };
        !(hit.is_empty() || is_redacted(text, &range) || (self.generic && is_cut_short()))
            && self.checks.iter().all(|check| check.passes(hit, lexicon))
            && self.entropy.is_none_or(|least| entropy(hit) >= least)
            && self.after.as_ref().is_none_or(|after| after.is_match(lead()))
            && self.before.as_ref().is_none_or(|before| before.is_match(tail()))
            && self.except.as_ref().is_none_or(|except| !except.is_match(hit.as_bytes()))
            && self.not_after.as_ref().is_none_or(|not_after| !not_after.is_match(lead()))
    }
}

/// Whether a hit is the mark of a redaction, perhaps less a bracket or with punctuation after it.
fn is_redacted(text: &str, hit: &Range<usize>) -> bool {
    let word = text[hit.clone()].trim_matches(|c: char| c.is_ascii_punctuation());
    let round = &text.as_bytes()[widen(hit.clone(), 1, text.len())];
    word == REDACTED.trim_matches(['[', ']']) && holds(round, REDACTED)
}
