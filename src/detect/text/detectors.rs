//! All detectors of a run, and the entry point for scanning one string.

use std::ops::Range;
use std::sync::OnceLock;

use super::made_up::made_up;
use super::set::{RawHit, Set};
use super::spec::{DetectorSpec, Example};
use crate::value::Pointer;

/// The set whose hits are never printed.
pub const SECRETS: &str = "secrets";

/// All detectors of a run, by set.
pub struct Detectors {
    pub(super) specs: Vec<DetectorSpec>,
    sets: Vec<(String, OnceLock<Set>)>,
}

/// One set of the [`Detectors`] that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SetId(pub(super) usize);

impl SetId {
    /// The set's position in [`Detectors::set_names`].
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit<'d> {
    /// Just the secret; for an encoded one, the part of the text that encodes it.
    pub range: Range<usize>,
    /// Completes the sentence "… holds {name}".
    pub name: &'d str,
    /// What was found inside, if the range is base64.
    pub decoded: Vec<String>,
}

impl Detectors {
    pub fn new(mut specs: Vec<DetectorSpec>) -> Self {
        let mut sets: Vec<(String, OnceLock<Set>)> = Vec::new();
        for spec in &mut specs {
            spec.name.get_or_insert_with(|| format!("a match of the detector {}", spec.id));
            if !sets.iter().any(|(name, _)| *name == spec.set) {
                sets.push((spec.set.clone(), OnceLock::new()));
            }
        }
        Self { specs, sets }
    }

    pub fn set(&self, name: &str) -> Option<SetId> {
        self.set_names().position(|known| known == name).map(SetId)
    }

    pub fn set_names(&self) -> impl Iterator<Item = &str> {
        self.sets.iter().map(|(name, _)| name.as_str())
    }

    /// The hits in `text`, in order and apart. `key` is the key that `text` is the value of.
    #[inline]
    pub fn scan(&self, set: SetId, text: &str, key: Option<&str>) -> Vec<Hit<'_>> {
        let found = self.find(set, text, key);
        if found.is_empty() { Vec::new() } else { merge_overlaps(found) }
    }

    /// Whether each `fail` example of a detector is found by it, and each `pass` example by no
    /// detector of its set.
    pub fn test_examples(&self, id: &str) -> Vec<(Pointer, Result<(), String>)> {
        let Some(spec) = self.specs.iter().find(|spec| spec.id == id) else { return Vec::new() };
        let (Some(set), Some(examples)) = (self.set(&spec.set), &spec.examples) else {
            return Vec::new();
        };
        let finders = |example: &Example| -> Vec<&str> {
            let (key, text) = example.key_and_text();
            self.find(set, &made_up(text), key).iter().map(|found| found.by.id.as_str()).collect()
        };
        let at = |list, nth| Pointer::from_iter(["examples", list]).join(nth);
        let passes = examples.pass.iter().enumerate().map(|(nth, example)| {
            let alarm = finders(example).first().map(|other| format!("{other} finds this example"));
            (at("pass", nth), alarm.map_or(Ok(()), Err))
        });
        let fails = examples.fail.iter().enumerate().map(|(nth, example)| {
            let found = finders(example).contains(&id).then_some(());
            (at("fail", nth), found.ok_or_else(|| format!("{id} finds nothing in this example")))
        });
        passes.chain(fails).collect()
    }

    /// Whether ASCII alone can never hold a hit of this set.
    pub fn needs_non_ascii(&self, set: SetId) -> bool {
        self.built(set).is_some_and(Set::needs_non_ascii)
    }

    #[inline(always)]
    fn find(&self, set: SetId, text: &str, key: Option<&str>) -> Vec<RawHit<'_>> {
        self.built(set).map(|set| set.find(&self.specs, text, key)).unwrap_or_default()
    }

    #[inline(always)]
    fn built(&self, set: SetId) -> Option<&Set> {
        let (name, set) = self.sets.get(set.0)?;
        Some(set.get_or_init(|| Set::new(&self.specs, name)))
    }
}

/// Makes one hit of those that overlap, named by the most specific detector among them.
fn merge_overlaps(mut found: Vec<RawHit<'_>>) -> Vec<Hit<'_>> {
    let specificity = |found: &RawHit| (!found.by.generic, found.range.len());
    found.sort_by_key(|found| found.range.start);
    let mut hits: Vec<Hit> = Vec::new();
    let mut best = (false, 0);
    for next in found {
        let (rank, name) = (specificity(&next), next.by.name.as_deref().unwrap_or(&next.by.id));
        match hits.last_mut().filter(|kept| next.range.start < kept.range.end) {
            Some(kept) => {
                if rank > best {
                    (kept.name, best) = (name, rank);
                }
                kept.range.end = kept.range.end.max(next.range.end);
                kept.decoded.extend(next.decoded);
            }
            None => {
                hits.push(Hit { range: next.range, name, decoded: Vec::from_iter(next.decoded) });
                best = rank;
            }
        }
    }
    hits
}
