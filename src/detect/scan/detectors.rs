//! All detectors of a run, and the entry points for scanning one string.

use std::sync::{LazyLock, OnceLock};

use super::prefilter::{Places, Prefilter, Tables};
use super::search::{Hit, RawHit, Search, merge_overlaps};
use crate::detect::classify::lexicon::{Lexicon, List};
use crate::detect::score::Model;
use crate::detect::spec::detector::{DetectorSpec, Example, POSSIBLE_SECRETS, SECRETS, Start};
use crate::detect::spec::made_up::made_up;
use crate::value::Pointer;

/// All detectors of a run, by set.
pub struct Detectors {
    loaded: LazyLock<Loaded, Box<dyn FnOnce() -> Loaded + Send>>,
    built: OnceLock<Built>,
    look_alikes: OnceLock<Prefilter>,
}

struct Loaded {
    specs: Vec<DetectorSpec>,
    sets: Vec<String>,
    /// The sets, other than those of secrets, that have a detector with `never_print`.
    hiding: Vec<SetId>,
}

/// The tables that are built when the first text is scanned.
struct Built {
    lexicon: Lexicon,
    prefilter: Prefilter,
    model: Model,
    /// `members[set][detector]` is true if the detector takes part in that set's scan.
    members: Vec<Vec<bool>>,
}

/// One set of the [`Detectors`] that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SetId(pub usize);

impl SetId {
    /// The set's position in [`Detectors::set_names`].
    pub fn index(self) -> usize {
        self.0
    }
}

impl Loaded {
    fn new(mut specs: Vec<DetectorSpec>) -> Self {
        let mut sets: Vec<String> = Vec::new();
        for spec in &mut specs {
            spec.name.get_or_insert_with(|| format!("a match of the detector {}", spec.id));
            spec.near.iter_mut().for_each(|word| word.make_ascii_lowercase());
            let names = if spec.is_about_secrets() {
                &[SECRETS, POSSIBLE_SECRETS][..]
            } else {
                &[&*spec.set]
            };
            if !sets.contains(&spec.set) {
                sets.extend(names.iter().map(|&name| name.to_owned()));
            }
        }
        let hides = |name: &String| {
            specs
                .iter()
                .any(|spec| spec.never_print && !spec.is_about_secrets() && spec.set == *name)
        };
        let hiding = (0..sets.len()).filter(|&nth| hides(&sets[nth])).map(SetId).collect();
        Self { specs, sets, hiding }
    }
}

impl Detectors {
    /// Creates detectors that call `load` on first use. If two have the same cue, the earlier one
    /// counts.
    pub fn new(load: impl FnOnce() -> Vec<DetectorSpec> + Send + 'static) -> Self {
        Self {
            loaded: LazyLock::new(Box::new(|| Loaded::new(load()))),
            built: OnceLock::new(),
            look_alikes: OnceLock::new(),
        }
    }

    /// Builds the tables now, so that the first scan does not have to.
    pub fn prepare(&self) {
        self.built();
    }

    pub fn is_prepared(&self) -> bool {
        self.built.get().is_some()
    }

    pub fn specs(&self) -> &[DetectorSpec] {
        &self.loaded.specs
    }

    pub fn set(&self, name: &str) -> Option<SetId> {
        self.set_names().position(|known| known == name).map(SetId)
    }

    pub fn set_names(&self) -> impl Iterator<Item = &str> {
        self.loaded.sets.iter().map(String::as_str)
    }

    /// The sets that may find more than secrets to keep out of the output.
    pub fn hiding_sets(&self) -> &[SetId] {
        &self.loaded.hiding
    }

    /// Finds the places for the detectors of all sets in `text`, which is the value of `key`.
    #[inline(always)]
    pub fn places(&self, text: &str, key: Option<&str>) -> Option<Places> {
        let Built { lexicon, prefilter, model, .. } = self.built();
        prefilter.places(Tables { specs: self.specs(), lexicon, model }, text, key)
    }

    /// The hits of `set` at `places`, in order and apart. Either set of secrets gives those of both.
    pub fn scan_places(
        &self,
        set: SetId,
        text: &str,
        key: Option<&str>,
        places: &Places,
    ) -> Vec<Hit<'_>> {
        let found = self.find(set, text, key, places);
        if found.is_empty() {
            Vec::new()
        } else {
            merge_overlaps(found, text, &self.built().lexicon)
        }
    }

    /// Runs [`Self::places`] and [`Self::scan_places`], for a text that only one set scans.
    pub fn scan(&self, set: SetId, text: &str, key: Option<&str>) -> Vec<Hit<'_>> {
        self.places(text, key).map_or_else(Vec::new, |it| self.scan_places(set, text, key, &it))
    }

    /// Whether `text` stands in for a secret: it is empty, masked, a reference or a sample's blank.
    pub fn is_placeholder(&self, text: &str) -> bool {
        self.built().lexicon.is_placeholder(text)
    }

    /// Whether a placeholder carries no message: all its words are usual in one, but for a short name.
    pub fn says_nothing(&self, placeholder: &str) -> bool {
        const LONGEST_NAME: usize = 10;
        let is_usual = |word: &str| {
            let term = self.built().lexicon.word(&word.to_lowercase());
            term.cue().is_some()
                || term.is_any(&[List::Placeholder, List::PlaceholderMark])
                || word.chars().all(|c| word.starts_with(c)) && word.len() != 1
        };
        let mut names =
            placeholder.split(|c: char| !c.is_alphanumeric()).filter(|it| !is_usual(it));
        names.next().is_none_or(|name| name.len() <= LONGEST_NAME) && names.next().is_none()
    }

    /// Whether each `fail` example of a detector is found by it, and each `pass` example by no
    /// detector of its set.
    pub fn test_examples(&self, position: usize) -> Vec<(Pointer, Result<(), String>)> {
        let Some(spec @ DetectorSpec { id, .. }) = self.specs().get(position) else {
            return Vec::new();
        };
        let (Some(set), Some(examples)) = (self.set(&spec.set), &spec.examples) else {
            return Vec::new();
        };
        // A detector that is always certain says nothing about doubtful hits.
        let counts_doubtful = spec.set != SECRETS || spec.is_scored() || !spec.words.is_empty();
        let finders = |example: &Example| -> Vec<&str> {
            let (key, text) = example.key_and_text();
            let text = made_up(text);
            let found = self.find(set, &text, key, &self.places(&text, key).unwrap_or_default());
            let counted = found.into_iter().filter(|hit| counts_doubtful || !hit.is_doubtful);
            counted.map(|hit| hit.by.id.as_str()).collect()
        };
        // Words and cues add to a score that another detector may get the credit for.
        let is_own =
            |finder: &&str| finder == id || matches!(spec.start(), Start::Cues | Start::Nowhere);
        let at = |list, nth| Pointer::from_iter(["examples", list]).join(nth);
        let passes = examples.pass.iter().enumerate().map(|(nth, example)| {
            let alarm = finders(example).first().map(|other| format!("{other} finds this example"));
            (at("pass", nth), alarm.map_or(Ok(()), Err))
        });
        let fails = examples.fail.iter().enumerate().map(|(nth, example)| {
            let found = finders(example).iter().any(is_own).then_some(());
            (at("fail", nth), found.ok_or_else(|| format!("{id} finds nothing in this example")))
        });
        passes.chain(fails).collect()
    }

    fn find(&self, set: SetId, text: &str, key: Option<&str>, places: &Places) -> Vec<RawHit<'_>> {
        let Built { lexicon, model, members, .. } = self.built();
        let Some(members) = members.get(set.0) else { return Vec::new() };
        if places.decoded.is_empty() && !places.plain.iter().any(|(detector, _)| members[*detector])
        {
            return Vec::new();
        }
        let tables = Tables { specs: self.specs(), lexicon, model };
        Search { tables, look_alikes: &self.look_alikes, members }.run(text, key, places)
    }

    #[inline(always)]
    fn built(&self) -> &Built {
        self.built.get_or_init(|| self.build())
    }

    fn build(&self) -> Built {
        let size = |spec: &DetectorSpec| {
            spec.cues.len() + spec.words.values().map(String::len).sum::<usize>()
        };
        let mut lexicon = Lexicon::with_capacity(self.specs().iter().map(size).sum::<usize>() / 6);
        for (detector, spec) in self.specs().iter().enumerate() {
            lexicon.add_cues(detector, &spec.cues);
            spec.words.iter().for_each(|(&list, words)| lexicon.add_list(list, words));
        }
        let members = |set: &String| {
            let of_secrets = set == SECRETS || set == POSSIBLE_SECRETS;
            let is_member = |spec: &DetectorSpec| {
                if of_secrets { spec.is_about_secrets() } else { spec.set == *set }
            };
            self.specs().iter().map(is_member).collect()
        };
        let members = self.loaded.sets.iter().map(members).collect();
        Built {
            lexicon,
            prefilter: Prefilter::new(self.specs(), false),
            model: Model::new(self.specs()),
            members,
        }
    }
}
