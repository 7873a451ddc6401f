//! The weights of all policies, and the sum that makes a score of them.

use std::sync::OnceLock;

use crate::detect::spec::detector::{DetectorSpec, Start};
use crate::detect::spec::weights::{Feature, Features, POSSIBLE, SECRET_FORMS, Weights};

pub struct Model {
    /// Each detector's weights.
    weights: Vec<Weights>,
    forms: Vec<OnceLock<[Features; 2]>>,
    /// The weights that apply to every value, each with the features of which it needs one.
    base: Vec<(Option<Features>, Weights)>,
}

impl Model {
    pub fn new(specs: &[DetectorSpec]) -> Self {
        let base = specs.iter().filter(|spec| spec.start() == Start::Nowhere && spec.is_scored());
        let when = |spec: &DetectorSpec| {
            (!spec.when.is_empty()).then(|| spec.when.iter().copied().collect())
        };
        Self {
            weights: specs.iter().map(|spec| spec.weights.clone()).collect(),
            forms: vec![OnceLock::new(); specs.len()],
            base: base.map(|spec| (when(spec), spec.weights.clone())).collect(),
        }
    }

    /// The forms that a cue can lift to a possible secret from within their sentence, and from
    /// further off. No others are looked for.
    pub fn forms(&self, cue: usize) -> [Features; 2] {
        use Feature::*;
        let weights = &self.weights[cue];
        let can_reach = |place: Feature, form: Feature| {
            let best_cases = [[Introduced, AfterUser], [Introduced, Alone]].map(|traits| {
                let features =
                    [form, place, Quoted, MixedCase, SecondCue].into_iter().chain(traits);
                Features::from_iter(features).with_if(Unlinked, place != Label)
            });
            let labelled =
                Features::from_iter([form, place, Quoted]).with_if(Unlinked, place != Label);
            let reaches = |features| weights.sum(features) + self.base_score(features) >= POSSIBLE;
            weights.of(place) > 0 && best_cases.into_iter().chain([labelled]).any(reaches)
        };
        let forms = |places: [Feature; 2]| {
            SECRET_FORMS
                .into_iter()
                .filter(|&form| places.iter().any(|&it| can_reach(it, form)))
                .collect()
        };
        *self.forms[cue].get_or_init(|| [[Label, Sentence], [Heading, Nearby]].map(forms))
    }

    /// Whether a plain word or a phrase can be the value of this cue.
    pub fn labels_words(&self, cue: usize) -> bool {
        self.forms(cue)[0].has_any(&[Feature::Word, Feature::Phrase])
    }

    pub fn as_label(&self, detector: usize) -> i32 {
        self.weights[detector].of(Feature::Label)
    }

    /// Whether a value of this form is worth reading the context of.
    pub fn is_hopeful(&self, form: Features, finder: Option<usize>) -> bool {
        form.has_any(&SECRET_FORMS) || finder.is_some_and(|it| self.weights[it].sum(form) > 0)
    }

    fn base_score(&self, features: Features) -> i32 {
        let applying =
            self.base.iter().filter(|(when, _)| when.is_none_or(|it| features.meets(it)));
        applying.map(|(_, weights)| weights.sum(features)).sum()
    }

    /// The score of a value with `features` among `cues`, and the cue that speaks most for it.
    pub fn score(
        &self,
        features: Features,
        mut cues: Vec<(usize, Feature)>,
        finder: Option<usize>,
    ) -> Option<(i32, usize)> {
        cues.sort_unstable();
        cues.dedup();
        let total = |&(cue, place): &(usize, Feature)| self.weights[cue].sum(features.with(place));
        let is_for = |&&(cue, place): &&(usize, Feature)| self.weights[cue].of(place) > 0;
        let is_against = |&&(cue, place): &&(usize, Feature)| self.weights[cue].of(place) < 0;
        let score_by = |it @ &(cue, place): &(usize, Feature)| {
            let seconds = |other: &(usize, Feature)| {
                other.0 != cue
                    && matches!(other.1, Feature::Sentence | Feature::Heading)
                    && total(other) > 0
            };
            let is_seconded = Some(cue) != finder && cues.iter().filter(is_for).any(seconds);
            (
                total(it)
                    + self
                        .base_score(features.with(place).with_if(Feature::SecondCue, is_seconded)),
                cue,
            )
        };
        let (best, by) = cues.iter().filter(is_for).map(score_by).max()?;
        // Each cue that speaks against counts once, where it does so most.
        let worst = |places: &[_]| places.iter().filter(is_against).map(total).fold(0, i32::min);
        Some((best + cues.chunk_by(|a, b| a.0 == b.0).map(worst).sum::<i32>(), by))
    }
}
