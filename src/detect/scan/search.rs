//! Runs the detectors of one set at the places that the prefilter found, and merges their hits.

use std::ops::Range;
use std::sync::OnceLock;

use super::exhibits::Outline;
use super::prefilter::{DecodedRun, Place, Places, Prefilter, RunEncoding, Tables};
use super::ranges::joined;
use crate::detect::classify::lexicon::Lexicon;
use crate::detect::extract::shapes::Shape;
use crate::detect::score::{Scored, Scorer};
use crate::detect::spec::detector::{DetectorSpec, POSSIBLE_SECRETS, Start};
use crate::detect::spec::weights::CERTAIN;

/// The shortest token whose hash gives nothing away.
const SHORTEST_UNGUESSABLE: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hit<'d> {
    /// The range of the secret alone. For an encoded secret, it is the text that encodes it.
    pub range: Range<usize>,
    /// Completes the sentence "… holds {name}".
    pub name: &'d str,
    /// The decoded secrets, if the range is base64.
    pub decoded: Vec<String>,
    /// Whether it is only a possible secret.
    pub is_doubtful: bool,
    /// Whether it is too doubtful to report, and is only redacted.
    pub is_faint: bool,
    /// Whether only the words round it speak for it, and neither a format nor a structure.
    pub is_guess: bool,
    /// Whether all of the range is surely the secret, so that replacing it loses no other text.
    pub has_certain_fix: bool,
    /// Whether it is a long random token, which no list of guesses could hold.
    pub is_unguessable: bool,
    /// Whether a detector with `never_print` found it.
    pub is_hidden: bool,
}

/// One detector's hit, which may overlap another's.
pub struct RawHit<'d> {
    pub range: Range<usize>,
    /// The range that the search found, before it was widened to a whole password.
    part: Range<usize>,
    pub by: &'d DetectorSpec,
    pub is_doubtful: bool,
    decoded: Option<String>,
}

pub struct Search<'d> {
    pub tables: Tables<'d>,
    pub look_alikes: &'d OnceLock<Prefilter>,
    /// Whether each detector takes part.
    pub members: &'d [bool],
}

impl<'d> Search<'d> {
    pub fn run(&self, text: &str, key: Option<&str>, places: &Places) -> Vec<RawHit<'d>> {
        let mut found = self.at_places(text, key, &places.plain);
        for DecodedRun { written, encoding, places } in &places.decoded {
            let mut inner = self.at_places(encoding.text(), None, places);
            self.drop_look_alikes(encoding.text(), &mut inner);
            found.extend(inner.into_iter().filter_map(|hit| match encoding {
                RunEncoding::Escapes(unescaped) => {
                    let part = unescaped.as_written(hit.range.clone(), &text[written.clone()]);
                    let range = written.start + part.start..written.start + part.end;
                    // A value with no escape near it was already scored in the plain text, with
                    // more context.
                    let is_new =
                        !hit.by.is_scored() || unescaped.has_escape_near(hit.range.clone());
                    is_new.then_some(RawHit { part: range.clone(), range, ..hit })
                }
                RunEncoding::Base64(plain) => {
                    let decoded = Some(plain[hit.range].to_owned());
                    Some(RawHit { range: written.clone(), part: written.clone(), decoded, ..hit })
                }
            }));
        }
        self.drop_look_alikes(text, &mut found);
        drop_exhibits(text, &mut found);
        found
    }

    fn at_places(&self, text: &str, key: Option<&str>, places: &[Place]) -> Vec<RawHit<'d>> {
        let Tables { specs, lexicon, model } = self.tables;
        let scorer = Scorer { specs, lexicon, model, text, key };
        let hit = |part: Range<usize>, finder: Option<usize>| {
            let Scored { score, by, range } = match finder {
                Some(by) if !specs[by].is_scored() => {
                    Scored { score: CERTAIN, by, range: part.clone() }
                }
                _ => scorer.score(&part, finder)?,
            };
            let by = &specs[finder.unwrap_or(by)];
            let is_doubtful = score < CERTAIN || by.set == POSSIBLE_SECRETS;
            Some(RawHit { range, part, by, is_doubtful, decoded: None })
        };
        let (mut found, mut cues) = (Vec::new(), Vec::new());
        for of_one in places.chunk_by(|a, b| a.0 == b.0).filter(|it| self.members[it[0].0]) {
            let (detector, ranges) = (of_one[0].0, of_one.iter().map(|(_, place)| place.clone()));
            let (spec, mut add) =
                (&specs[detector], |range| found.extend(hit(range, Some(detector))));
            match spec.start() {
                Start::Cues => cues.extend_from_slice(of_one),
                Start::Key | Start::Shape(Shape::Assignment) => {
                    ranges.for_each(|value| spec.find_in_value(text, lexicon, value, &mut add));
                }
                _ => spec.find_around(text, lexicon, ranges, &mut add),
            }
        }
        if !cues.is_empty() {
            // Skip the candidates that a detector of syntax has settled, since it knows better
            // where its hit ends.
            let settled =
                covered(found.iter().filter(|hit| !hit.is_doubtful && hit.by.knows_syntax()));
            let open = scorer.candidates(&cues).into_iter().filter(|it| !overlaps(&settled, it));
            found.extend(open.filter_map(|range| hit(range, None)));
        }
        found
    }

    fn drop_look_alikes(&self, text: &str, found: &mut Vec<RawHit>) {
        let mut specs = self.tables.specs.iter().zip(self.members);
        if found.is_empty() || !specs.any(|(spec, &is_member)| is_member && spec.harmless) {
            return;
        }
        let prefilter = self.look_alikes.get_or_init(|| Prefilter::new(self.tables.specs, true));
        let Some(places) = prefilter.places(self.tables, text, None) else { return };
        let harmless = covered(self.at_places(text, None, &places.plain).iter());
        found.retain(|hit| !lies_within(&harmless, &hit.part));
    }
}

/// Drops the hits that their detector's `not_shown_under` marks as examples.
fn drop_exhibits(text: &str, found: &mut Vec<RawHit>) {
    if found.iter().all(|hit| hit.by.not_shown_under.is_none()) {
        return;
    }
    found.sort_by_key(|hit| hit.range.start);
    let mut outline = Outline::new(text);
    found.retain(|hit| {
        let Some(pattern) = &hit.by.not_shown_under else { return true };
        !outline.captions(hit.range.start).iter().any(|line| pattern.is_match(line.as_bytes()))
    });
}

/// The ranges that `hits` cover, sorted and disjoint.
fn covered<'h>(hits: impl Iterator<Item = &'h RawHit<'h>>) -> Vec<Range<usize>> {
    let mut ranges: Vec<_> = hits.map(|hit| hit.range.clone()).collect();
    ranges.sort_by_key(|range| range.start);
    joined(ranges.into_iter()).collect()
}

fn lies_within(covered: &[Range<usize>], range: &Range<usize>) -> bool {
    let earlier = covered.partition_point(|it| it.start <= range.start);
    covered[..earlier].last().is_some_and(|it| range.end <= it.end)
}

fn overlaps(covered: &[Range<usize>], range: &Range<usize>) -> bool {
    let next = covered.partition_point(|it| it.end <= range.start);
    covered.get(next).is_some_and(|it| it.start < range.end)
}

/// Makes one hit of those that overlap, named by the most specific detector among them. A doubtful
/// hit gives way to a certain one.
pub fn merge_overlaps<'d>(
    mut found: Vec<RawHit<'d>>,
    text: &str,
    lexicon: &Lexicon,
) -> Vec<Hit<'d>> {
    let certain = covered(found.iter().filter(|hit| !hit.is_doubtful));
    let is_structure = |hit: &&RawHit| hit.by.start() != Start::Cues && hit.by.knows_syntax();
    let structured = covered(found.iter().filter(is_structure));
    found.retain(|hit| !hit.is_doubtful || !overlaps(&certain, &hit.range));
    found.sort_by_key(|hit| hit.range.start);
    // A run of base64 may hold more than the secret.
    let plain = || found.iter().filter(|hit| hit.decoded.is_none());
    let replaceable = covered(plain().filter(|hit| hit.by.has_certain_fix()));
    let unguessable = covered(plain().filter(|RawHit { range, by, .. }| {
        by.finds_issued_values()
            && range.len() >= SHORTEST_UNGUESSABLE
            && lexicon.is_random(&text[range.clone()])
    }));
    let hidden = covered(found.iter().filter(|hit| hit.by.never_print));
    let mut hits: Vec<Hit> = Vec::new();
    let mut best = (false, 0);
    for RawHit { range, by, is_doubtful, decoded, .. } in found {
        let rank = (!by.generic && !by.is_scored(), range.len());
        let name = by.name.as_deref().unwrap_or(&by.id);
        match hits.last_mut().filter(|kept| range.start < kept.range.end) {
            Some(kept) => {
                if rank > best {
                    (kept.name, best) = (name, rank);
                }
                kept.range.end = kept.range.end.max(range.end);
                kept.decoded.extend(decoded);
            }
            None => {
                let decoded = Vec::from_iter(decoded);
                hits.push(Hit { range, name, decoded, is_doubtful, ..Hit::default() });
                best = rank;
            }
        }
    }
    for hit in &mut hits {
        hit.has_certain_fix = lies_within(&replaceable, &hit.range);
        hit.is_hidden = overlaps(&hidden, &hit.range);
        hit.is_guess = !overlaps(&structured, &hit.range);
        hit.is_unguessable = overlaps(&unguessable, &hit.range);
    }
    hits
}
