//! Scores the values of one text.

use std::ops::Range;

use super::candidates;
use super::context::Context;
use super::extent::{self, Quotation};
use super::label::Grammar;
use super::layout::{Layout, reach};
use super::model::Model;
use crate::detect::classify::lexicon::Lexicon;
use crate::detect::classify::placeholder::is_masked;
use crate::detect::scan::byte_classes::{ByteClasses, Precondition};
use crate::detect::scan::ranges::whole_characters;
use crate::detect::spec::detector::DetectorSpec;
use crate::detect::spec::weights::{Feature, Features, POSSIBLE};

pub struct Scorer<'d> {
    pub specs: &'d [DetectorSpec],
    pub lexicon: &'d Lexicon,
    pub model: &'d Model,
    pub text: &'d str,
    pub key: Option<&'d str>,
}

pub struct Scored {
    pub score: i32,
    /// The detector that speaks most for the value.
    pub by: usize,
    /// The whole value, of which a search may have found a part.
    pub range: Range<usize>,
}

impl Scorer<'_> {
    /// The values that could be secrets near `cues`, each a detector and its place.
    pub fn candidates(&self, cues: &[(usize, Range<usize>)]) -> Vec<Range<usize>> {
        let Self { text, lexicon, model, .. } = *self;
        let (mut found, mut windows) = (Vec::new(), [Vec::new(), Vec::new()]);
        let has_values = ByteClasses::of(text).has_any(Precondition::Value.classes());
        for (cue, place) in cues {
            let reached =
                has_values.then(|| reach(text, place)).into_iter().flatten().zip(model.forms(*cue));
            windows
                .iter_mut()
                .zip(reached)
                .for_each(|(list, it)| list.extend((it.1 != Features::default()).then_some(it)));
            if model.labels_words(*cue) {
                candidates::after_label(text, place.end, lexicon, &mut |it| {
                    found.push((it, model.forms(*cue)[0]))
                });
            }
        }
        for (window, forms) in windows.into_iter().flat_map(merged) {
            candidates::within(text, whole_characters(text, window), forms, lexicon, &mut |it| {
                found.push((it, forms))
            });
        }
        // The groups of a code after its first would each start a shorter one.
        found.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        found.dedup_by(|later, earlier| {
            let is_within = later.0.end <= earlier.0.end
                && (later.0 == earlier.0 || text[earlier.0.clone()].contains(' '));
            if is_within {
                earlier.1 = earlier.1.union(later.1);
            }
            is_within
        });
        found
            .into_iter()
            .filter(|(it, forms)| lexicon.form(&text[it.clone()]).meets(*forms))
            .map(|(it, _)| it)
            .collect()
    }

    /// The score of a possible secret. `finder` is the detector that found it, if a cue did not; it
    /// counts as the value's label.
    pub fn score(&self, value: &Range<usize>, finder: Option<usize>) -> Option<Scored> {
        let Self { text, lexicon, model, .. } = *self;
        let form = lexicon.form(&text[value.clone()]);
        // Before `=`, the end of the match is the next parameter's name.
        let is_cut_short = ["…", "...", "="].iter().any(|it| text[value.end..].starts_with(it));
        if !model.is_hopeful(form, finder) || is_cut_short {
            return None;
        }
        let mut best = self.sum(form, self.context(value), finder);
        // In `password: O'X` the label is that of the whole word.
        let follows_piece = || {
            let lead = text[..value.start].strip_suffix(extent::QUOTES);
            lead.is_some_and(|it| it.ends_with(char::is_alphanumeric))
        };
        if (best.is_none() && !follows_piece()) || lexicon.is_made_up(&text[value.clone()]) {
            return None;
        }
        let spec = finder.map(|it| &self.specs[it]);
        // Never widen a hit that `--fix` replaces without asking, since widening is a guess.
        if spec.is_some_and(DetectorSpec::has_certain_fix) {
            return best.map(|(score, by)| Scored { score, by, range: value.clone() });
        }

        let has_pattern = spec.is_some_and(|it| it.pattern.is_some());
        let is_token = form.has_any(&[Feature::Random, Feature::Hex, Feature::Uuid]);
        let mut range = extent::word(text, value, !has_pattern && !is_token, lexicon);
        if range.start < value.start {
            let context = self.context(&range);
            if self.has_plain_label(&context) && !context.traits.has(Feature::Unlinked) {
                best = best.max(self.sum(form, context, finder));
            } else if text[..value.start].ends_with([':', '/', '=']) {
                // The added part is a user's name.
                range.start = value.start;
            }
        }
        best?;
        if let Some(Quotation { range: quoted, is_literal }) = extent::quotation(text, &range) {
            // In `textbox "••••"` the word only describes a masked value.
            if form.has(Feature::Word) && is_masked(&text[quoted.clone()]) {
                return None;
            }
            let context = self.context(&quoted);
            let others = [quoted.start..range.start, range.end..quoted.end];
            let mut terms = others.into_iter().flat_map(|part| lexicon.read(&text[part]));
            let is_prose = terms.any(|it| it.is_grammar() || it.cue().is_some());
            let is_labelled = self.has_plain_label(&context);
            let is_argument = has_pattern && quoted.start == range.start;
            let whole = self.sum(form, context, finder).filter(|_| !is_prose);
            if whole.is_some() || (is_literal && !is_token && (is_labelled || is_argument)) {
                (best, range) = (best.max(whole), quoted);
            }
        }
        best.map(|(score, by)| Scored { score, by, range })
    }

    fn context(&self, value: &Range<usize>) -> Context {
        let grammar = Grammar { lexicon: self.lexicon, model: self.model };
        Context::of(&Layout::of(self.text, self.key, value), grammar)
    }

    /// Whether the value's label is enough to make it a possible secret.
    fn has_plain_label(&self, context: &Context) -> bool {
        let is_plain = |&(cue, place): &(usize, Feature)| {
            place == Feature::Label && self.model.as_label(cue) >= POSSIBLE
        };
        context.cues.iter().any(is_plain)
    }

    /// The score, if it is enough, and the detector that speaks most for the value.
    fn sum(&self, form: Features, context: Context, finder: Option<usize>) -> Option<(i32, usize)> {
        let Context { mut cues, mut traits } = context;
        if let Some(finder) = finder.filter(|&it| self.specs[it].knows_syntax()) {
            // The words next to the value no longer matter, but those of a key can rule it out.
            let is_keyed = !self.specs[finder].keys.is_empty();
            cues.retain(|(_, place)| {
                is_keyed || !matches!(place, Feature::Label | Feature::Qualifier)
            });
            let of_keys = [Feature::Continued, Feature::AfterVariables, Feature::Echo];
            let kept = of_keys.into_iter().filter(|_| is_keyed).chain([Feature::Quoted]);
            traits = kept.filter(|&it| traits.has(it)).collect();
        }
        cues.extend(finder.map(|finder| (finder, Feature::Label)));
        self.model.score(form.union(traits), cues, finder).filter(|&(score, _)| score >= POSSIBLE)
    }
}

/// Joins the windows that overlap, and the forms to look for in them.
fn merged(mut windows: Vec<(Range<usize>, Features)>) -> Vec<(Range<usize>, Features)> {
    windows.sort_by_key(|(window, _)| window.start);
    windows.dedup_by(|(next, more), (window, forms)| {
        let overlaps = next.start <= window.end;
        if overlaps {
            (window.end, *forms) = (window.end.max(next.end), forms.union(*more));
        }
        overlaps
    });
    windows
}
