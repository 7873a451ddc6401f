//! The detectors of one set, grouped so that those which start alike share one pass over a text.

use std::ops::Range;
use std::sync::OnceLock;

use super::decode::{Unescaped, base64_runs};
use super::keys::{Endings, Key};
use super::keywords::{KeywordId, Keywords};
use super::matching::{NEARBY, joined, widen};
use super::prefilter::{ByteClasses, Precondition};
use super::shapes::{self, Shape};
use super::spec::{DetectorSpec, Start};
use super::{assignment, phrase, table};

/// How many bytes after a keyword are searched with it. A text full of keywords then takes little memory.
const KEYWORD_SPAN: usize = 1024;
/// How many of the latest spans are looked at for one that covers a keyword.
const RECENT: usize = 64;

/// One detector's hit, which may overlap another's.
pub struct RawHit<'d> {
    pub range: Range<usize>,
    pub by: &'d DetectorSpec,
    /// The hit itself, if `range` is base64 that holds it.
    pub decoded: Option<String>,
}

#[derive(Default)]
pub struct Set {
    finders: Vec<Group>,
    /// Those that start from the key of a value.
    keyed: Vec<usize>,
    /// How the names that any of those wants end.
    endings: Endings,
    look_alikes: Vec<Group>,
    /// A text with none of these has no hit, unless by its key.
    classes: ByteClasses,
}

/// Detectors with the same start, as positions in the list of all.
struct Group {
    start: Start,
    classes: ByteClasses,
    /// Most values are short ids, which most groups can pass over.
    shortest: usize,
    members: Vec<usize>,
    keywords: OnceLock<Keywords>,
}

/// A text and what is known about it.
#[derive(Clone, Copy)]
struct ScannedText<'t> {
    text: &'t str,
    classes: ByteClasses,
}

impl<'t> ScannedText<'t> {
    #[inline]
    fn new(text: &'t str) -> Self {
        Self { text, classes: ByteClasses::of(text) }
    }
}

impl Set {
    pub fn new(specs: &[DetectorSpec], name: &str) -> Self {
        let mut set = Self::default();
        for (member, spec) in specs.iter().enumerate().filter(|(_, spec)| spec.set == name) {
            let start = spec.start();
            let (classes, shortest) = match start {
                // That is a mistake, but detectors still run to mask the policy that has it.
                Start::Keywords(_) if spec.pattern.is_none() => continue,
                Start::Keywords(Precondition::Token) => {
                    (Precondition::Token.classes(), shapes::SHORTEST_TOKEN)
                }
                Start::Keywords(need) => (need.classes(), 0),
                Start::Shape(shape) => (shape.classes(), shape.shortest()),
                Start::Key => {
                    set.keyed.push(member);
                    set.endings.add(&spec.keys);
                    continue;
                }
            };
            let groups = if spec.harmless { &mut set.look_alikes } else { &mut set.finders };
            match groups.iter_mut().find(|group| group.start == start) {
                Some(group) => group.members.push(member),
                None => groups.push(Group {
                    start,
                    classes,
                    shortest,
                    members: vec![member],
                    keywords: OnceLock::new(),
                }),
            }
        }
        set.classes =
            set.finders.iter().fold(ByteClasses::default(), |all, group| all | group.classes);
        if set.classes != ByteClasses::NON_ASCII {
            // Any ASCII may come out of an encoding.
            set.classes =
                set.classes | ByteClasses::CAPITAL | ByteClasses::ESCAPE | ByteClasses::NON_ASCII;
        }
        set
    }

    pub fn needs_non_ascii(&self) -> bool {
        self.classes == ByteClasses::NON_ASCII && self.keyed.is_empty()
    }

    /// The hits in `text`. Inlined, because most texts are ruled out by their byte classes.
    #[inline(always)]
    pub fn find<'d>(
        &self,
        specs: &'d [DetectorSpec],
        text: &str,
        key: Option<&str>,
    ) -> Vec<RawHit<'d>> {
        let scanned = match self.classes {
            ByteClasses::NON_ASCII if text.is_ascii() => None,
            classes => {
                Some(ScannedText::new(text)).filter(|scanned| scanned.classes.has_any(classes))
            }
        };
        let key = key.filter(|_| !self.keyed.is_empty()).and_then(|key| Key::new(key.as_bytes()));
        let key = key.filter(|&key| self.endings.has(key));
        if scanned.is_none() && key.is_none() {
            Vec::new()
        } else {
            self.search(specs, text, scanned, key)
        }
    }

    #[inline(never)]
    fn search<'d>(
        &self,
        specs: &'d [DetectorSpec],
        text: &str,
        scanned: Option<ScannedText>,
        key: Option<Key>,
    ) -> Vec<RawHit<'d>> {
        let mut found = Vec::new();
        if let Some(scanned) = scanned {
            self.find_in_any_encoding(specs, scanned, &mut found);
        }
        if let Some(key) = key {
            self.find_by_key(specs, key, text, &mut found);
        }
        if !found.is_empty() {
            self.drop_look_alikes(specs, text, &mut found);
        }
        found
    }

    fn find_by_key<'d>(
        &self,
        specs: &'d [DetectorSpec],
        key: Key,
        text: &str,
        found: &mut Vec<RawHit<'d>>,
    ) {
        for by in self.keyed.iter().map(|&member| &specs[member]).filter(|spec| spec.wants(key)) {
            let start = text.len() - text.trim_start().len();
            let value = start..start + text.trim().len();
            by.find_in_value(text, value, &mut |range| {
                found.push(RawHit { range, by, decoded: None })
            });
        }
    }

    fn find_in_any_encoding<'d>(
        &self,
        specs: &'d [DetectorSpec],
        scanned: ScannedText,
        found: &mut Vec<RawHit<'d>>,
    ) {
        let ScannedText { text, classes } = scanned;
        run(&self.finders, specs, scanned, found);
        if classes.has_any(ByteClasses::ESCAPE | ByteClasses::NON_ASCII)
            && let Some(plain) = Unescaped::of(text)
        {
            let inner = self.find_in_decoded(specs, &plain.text).into_iter();
            found.extend(inner.map(|it| RawHit { range: plain.as_written(it.range, text), ..it }));
        }
        if classes.has_any(ByteClasses::CAPITAL) {
            for (range, plain) in base64_runs(text) {
                let inner = self.find_in_decoded(specs, &plain).into_iter();
                found.extend(inner.map(|it| RawHit {
                    range: range.clone(),
                    decoded: Some(plain[it.range].to_owned()),
                    ..it
                }));
            }
        }
    }

    fn find_in_decoded<'d>(&self, specs: &'d [DetectorSpec], text: &str) -> Vec<RawHit<'d>> {
        let mut found = Vec::new();
        run(&self.finders, specs, ScannedText::new(text), &mut found);
        if !found.is_empty() {
            self.drop_look_alikes(specs, text, &mut found);
        }
        found
    }

    fn drop_look_alikes(&self, specs: &[DetectorSpec], text: &str, found: &mut Vec<RawHit>) {
        let mut harmless = Vec::new();
        run(&self.look_alikes, specs, ScannedText::new(text), &mut harmless);
        harmless.sort_by_key(|it| it.range.start);
        let harmless: Vec<_> = joined(harmless.into_iter().map(|it| it.range)).collect();
        found.retain(|RawHit { range, .. }| {
            let earlier = harmless.partition_point(|it| it.start <= range.start);
            harmless[..earlier].last().is_none_or(|it| it.end < range.end)
        });
    }
}

fn run<'d>(
    groups: &[Group],
    specs: &'d [DetectorSpec],
    scanned: ScannedText,
    found: &mut Vec<RawHit<'d>>,
) {
    let ScannedText { text, classes } = scanned;
    for group in
        groups.iter().filter(|group| classes.has_any(group.classes) && text.len() >= group.shortest)
    {
        match group.start {
            Start::Keywords(Precondition::Token) => {
                let regions = shapes::tokens(text).map(|token| widen(token, NEARBY, text.len()));
                group.by_keywords(specs, text, joined(regions), found);
            }
            Start::Keywords(_) => {
                group.by_keywords(specs, text, std::iter::once(0..text.len()), found)
            }
            Start::Shape(Shape::Assignment) => group.by_assignments(specs, text, found),
            Start::Shape(Shape::LongToken) => {
                group.by_places(specs, text, shapes::long_tokens(text), found)
            }
            Start::Shape(Shape::MixedWord) => {
                group.by_places(specs, text, shapes::mixed_words(text), found)
            }
            Start::Shape(Shape::LongNumber) => {
                group.by_places(specs, text, shapes::long_numbers(text), found)
            }
            Start::Shape(Shape::Invisible) => {
                group.by_places(specs, text, shapes::invisible_runs(text), found)
            }
            Start::Shape(Shape::RecoveryPhrase) => {
                group.by_places(specs, text, phrase::recovery_phrases(text), found)
            }
            Start::Key => {}
        }
    }
}

impl Group {
    fn specs<'d>(&self, specs: &'d [DetectorSpec]) -> impl Iterator<Item = &'d DetectorSpec> {
        self.members.iter().map(|&member| &specs[member])
    }

    fn by_keywords<'d>(
        &self,
        specs: &'d [DetectorSpec],
        text: &str,
        regions: impl Iterator<Item = Range<usize>>,
        found: &mut Vec<RawHit<'d>>,
    ) {
        // The spans of text in which each detector has keywords.
        let mut places: Vec<(usize, Range<usize>)> = Vec::new();
        for region in regions {
            let keywords = self.keywords.get_or_init(|| self.index(specs));
            let spelling = |place: KeywordId| specs[place.detector].keywords[place.nth].as_str();
            keywords.find(&text.as_bytes()[region.clone()], spelling, |detector, at| {
                let at = region.start + at;
                let mut recent = places.iter().rev().take(RECENT);
                let covered =
                    recent.any(|(other, place)| *other == detector && place.contains(&at));
                if !covered && specs[detector].has_near_word(text, at..at) {
                    places.push((detector, at..at + KEYWORD_SPAN));
                }
            });
        }
        places.sort_unstable_by_key(|(detector, place)| (*detector, place.start));
        for of_one in places.chunk_by(|a, b| a.0 == b.0) {
            let by = &specs[of_one[0].0];
            let places = of_one.iter().map(|(_, place)| place.clone());
            by.find_around(text, places, &mut |range| {
                found.push(RawHit { range, by, decoded: None })
            });
        }
    }

    fn index(&self, specs: &[DetectorSpec]) -> Keywords {
        Keywords::new(self.members.iter().flat_map(|&detector| {
            let keywords = specs[detector].keywords.iter().enumerate();
            keywords.map(move |(nth, keyword)| (KeywordId { detector, nth }, keyword.as_str()))
        }))
    }

    fn by_assignments<'d>(
        &self,
        specs: &'d [DetectorSpec],
        text: &str,
        found: &mut Vec<RawHit<'d>>,
    ) {
        let wanted = |key: Key| self.specs(specs).any(|spec| spec.wants(key));
        let mut check_value = |key: Key, value: Range<usize>| {
            for by in self.specs(specs).filter(|spec| spec.wants(key)) {
                by.find_in_value(text, value.clone(), &mut |range| {
                    found.push(RawHit { range, by, decoded: None })
                });
            }
        };
        assignment::find(text, wanted, &mut check_value);
        table::find(text, wanted, &mut check_value);
    }

    fn by_places<'d>(
        &self,
        specs: &'d [DetectorSpec],
        text: &str,
        places: impl Iterator<Item = Range<usize>>,
        found: &mut Vec<RawHit<'d>>,
    ) {
        let places: Vec<_> = places.collect();
        for by in self.specs(specs).take_while(|_| !places.is_empty()) {
            let places = places.iter().filter(|place| by.has_near_word(text, (*place).clone()));
            by.find_around(text, places.cloned(), &mut |range| {
                found.push(RawHit { range, by, decoded: None })
            });
        }
    }
}
