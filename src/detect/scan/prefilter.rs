//! The one pass over a text that finds where each detector, of any set, has to look.

use std::ops::Range;
use std::sync::OnceLock;

use super::byte_classes::{ByteClasses, Precondition};
use super::keywords::Keywords;
use super::matching::NEARBY;
use super::ranges::{joined, line_around, whole_characters, widen};
use crate::detect::classify::lexicon::{Lexicon, SHORTEST_SUFFIX};
use crate::detect::extract::decode::{Unescaped, base64_among, escapes};
use crate::detect::extract::shapes::{self, Shape};
use crate::detect::extract::{assignment, phrase, table};
use crate::detect::score::Model;
use crate::detect::spec::detector::{DetectorSpec, Start};
use crate::detect::spec::keys::{Endings, Key};

/// How many bytes after a keyword are searched with it. A text full of keywords then takes little memory.
const KEYWORD_SPAN: usize = 1024;
/// How many of the latest places are looked at for one that covers a keyword.
const RECENT: usize = 16;

/// A detector, as its position in the list of all, and where it has to look.
pub type Place = (usize, Range<usize>);

/// The places to search in one text.
#[derive(Default)]
pub struct Places {
    /// Places in the text as written, sorted by detector and then by position.
    pub plain: Vec<Place>,
    pub decoded: Vec<DecodedRun>,
}

/// A part of the text with one layer of encoding taken off.
pub struct DecodedRun {
    pub written: Range<usize>,
    pub encoding: RunEncoding,
    pub places: Vec<Place>,
}

pub enum RunEncoding {
    Escapes(Unescaped),
    Base64(String),
}

impl RunEncoding {
    pub fn text(&self) -> &str {
        match self {
            Self::Escapes(unescaped) => &unescaped.text,
            Self::Base64(text) => text,
        }
    }
}

impl Places {
    pub fn is_empty(&self) -> bool {
        self.plain.is_empty() && self.decoded.is_empty()
    }
}

/// Detectors, grouped by how their search starts.
#[derive(Default)]
pub struct Prefilter {
    keywords: Keywords,
    /// The detectors whose keywords count only near a token, which most texts lack.
    near_tokens: Vec<usize>,
    token_keywords: OnceLock<Keywords>,
    shapes: Vec<ShapeGroup>,
    /// The detectors that start from the key of a value.
    keyed: Vec<usize>,
    /// Suffix filters for the keys of `keyed`, and for the keys of assignments.
    key_endings: Endings,
    assignment_endings: Endings,
    /// The byte classes of which a text needs at least one to be searched, unless its key is
    /// wanted.
    classes: ByteClasses,
}

struct ShapeGroup {
    shape: Shape,
    /// The byte classes and the least length that a text needs to hold the shape.
    classes: ByteClasses,
    shortest: usize,
    members: Vec<usize>,
}

/// The runs of a text that several searches start from.
struct Runs {
    tokens: Vec<Range<usize>>,
    invisible: Vec<Range<usize>>,
}

/// The read-only tables that every step of a scan uses.
#[derive(Clone, Copy)]
pub struct Tables<'d> {
    pub specs: &'d [DetectorSpec],
    pub lexicon: &'d Lexicon,
    pub model: &'d Model,
}

impl Prefilter {
    /// Indexes the detectors whose `harmless` flag equals the argument.
    pub fn new(specs: &[DetectorSpec], harmless: bool) -> Self {
        // Anything may come out of an encoding.
        let classes = Precondition::Token.classes() | ByteClasses::ESCAPE | ByteClasses::NON_ASCII;
        let mut all = Self { classes, ..Self::default() };
        for (detector, spec) in specs.iter().enumerate().filter(|(_, it)| it.harmless == harmless) {
            let is_assignment = spec.shape == Some(Shape::Assignment);
            if is_assignment { &mut all.assignment_endings } else { &mut all.key_endings }
                .add(&spec.keys);
            match spec.start() {
                // Keywords without a pattern are an error, but the other detectors still run to
                // mask the policy.
                Start::Keywords(_) if spec.pattern.is_none() => {}
                Start::Keywords(Precondition::Token) => all.near_tokens.push(detector),
                Start::Keywords(precondition) => {
                    for word in &spec.keywords {
                        all.keywords.add(word.into(), detector);
                        all.classes = all.classes
                            | match precondition {
                                Precondition::Nothing => ByteClasses::of_keyword(word),
                                _ => precondition.classes(),
                            };
                    }
                }
                Start::Cues => {
                    spec.cue_keywords().for_each(|word| all.keywords.add(word, detector));
                    all.classes = all.classes | ByteClasses::SPACE | ByteClasses::SYMBOL;
                    all.keyed.extend((!spec.keys.is_empty()).then_some(detector));
                }
                Start::Shape(shape) => {
                    all.classes = all.classes | shape.classes();
                    match all.shapes.iter_mut().find(|group| group.shape == shape) {
                        Some(group) => group.members.push(detector),
                        None => all.shapes.push(ShapeGroup {
                            shape,
                            classes: shape.classes(),
                            shortest: shape.shortest(),
                            members: vec![detector],
                        }),
                    }
                }
                Start::Key => all.keyed.push(detector),
                Start::Nowhere => {}
            }
        }
        all
    }

    /// Finds the places in `text`, which is the value of `key`. Inlined, because most keys and many
    /// values are ruled out here.
    #[inline(always)]
    pub fn places(&self, tables: Tables, text: &str, key: Option<&str>) -> Option<Places> {
        let classes = ByteClasses::of(text);
        let key =
            key.and_then(|key| Key::new(key.as_bytes())).filter(|&key| self.key_endings.has(key));
        if key.is_none() && !classes.has_any(self.classes) {
            return None;
        }
        Some(self.search(tables, text, classes, key)).filter(|places| !places.is_empty())
    }

    #[inline(never)]
    fn search(&self, tables: Tables, text: &str, classes: ByteClasses, key: Option<Key>) -> Places {
        let mut places = Places::default();
        if let Some(key) = key {
            let start = text.len() - text.trim_start().len();
            let keyed = self.keyed.iter().filter(|&&it| tables.specs[it].wants(key));
            places.plain.extend(keyed.map(|&it| (it, start..start + text.trim().len())));
        }
        let Runs { tokens, invisible } = self.plain(tables, text, classes, &mut places.plain);
        let mut add = |written, encoding: RunEncoding| {
            let mut inner = Vec::new();
            self.plain(tables, encoding.text(), ByteClasses::of(encoding.text()), &mut inner);
            if !inner.is_empty() {
                places.decoded.push(DecodedRun { written, encoding, places: inner });
            }
        };
        if !tokens.is_empty() {
            base64_among(text, tokens.into_iter())
                .for_each(|(run, it)| add(run, RunEncoding::Base64(it)));
        }
        if classes.has_any(ByteClasses::ESCAPE) || !invisible.is_empty() {
            for lines in escaped_lines(text, &invisible) {
                if let Some(unescaped) = Unescaped::of(&text[lines.clone()]) {
                    add(lines, RunEncoding::Escapes(unescaped));
                }
            }
        }
        places
    }

    /// Adds the places in `text` as it is written, and returns its runs.
    fn plain(
        &self,
        tables: Tables,
        text: &str,
        classes: ByteClasses,
        places: &mut Vec<Place>,
    ) -> Runs {
        let Tables { specs, lexicon, model } = tables;
        let has_values = classes.has_any(Precondition::Value.classes());
        let mut add_keyword = |detector: usize, word: Range<usize>| {
            let spec = &specs[detector];
            if let Start::Keywords(precondition) = spec.start() {
                let covers =
                    |(other, place): &Place| *other == detector && place.contains(&word.start);
                if classes.has_any(precondition.classes())
                    && !places.iter().rev().take(RECENT).any(covers)
                    && spec.has_near_word(text, word.start..word.start)
                {
                    places.push((detector, word.start..word.start + KEYWORD_SPAN));
                }
            } else if (has_values || model.labels_words(detector))
                && is_whole_word(text.as_bytes(), &word)
            {
                places.push((detector, word));
            }
        };
        self.keywords.find(text.as_bytes(), &mut add_keyword);
        let may_have_tokens =
            classes.has_any(Precondition::Token.classes()) && text.len() >= shapes::SHORTEST_TOKEN;
        let tokens = if may_have_tokens { shapes::tokens(text, lexicon) } else { Vec::new() };
        for region in joined(tokens.iter().map(|token| widen(token.clone(), NEARBY, text.len()))) {
            let keywords = self.token_keywords.get_or_init(|| self.index_token_keywords(specs));
            keywords.find(&text.as_bytes()[region.clone()], &mut |detector, word| {
                add_keyword(detector, region.start + word.start..region.start + word.end);
            });
        }
        let may_hide = classes.has_any(ByteClasses::NON_ASCII);
        let invisible = if may_hide { shapes::invisible_runs(text).collect() } else { Vec::new() };
        let runs = Runs { tokens, invisible };
        for group in &self.shapes {
            if classes.has_any(group.classes) && text.len() >= group.shortest {
                self.add_shape(tables, text, &runs, group, places);
            }
        }
        places.sort_unstable_by_key(|(detector, place)| (*detector, place.start));
        runs
    }

    fn add_shape(
        &self,
        Tables { specs, lexicon, .. }: Tables,
        text: &str,
        Runs { tokens, invisible }: &Runs,
        ShapeGroup { shape, shortest, members, .. }: &ShapeGroup,
        places: &mut Vec<Place>,
    ) {
        let add = |place: Range<usize>| {
            let wanting =
                members.iter().filter(|&&it| specs[it].has_near_word(text, place.clone()));
            places.extend(wanting.map(|&detector| (detector, place.clone())));
        };
        let long_tokens = tokens.iter().filter(|it| it.len() >= *shortest).cloned();
        match shape {
            Shape::LongToken => long_tokens.for_each(add),
            Shape::PrefixedToken => long_tokens
                .filter(|it| shapes::is_prefixed(text, it.clone(), lexicon))
                .for_each(add),
            Shape::MixedWord => shapes::mixed_words(text).for_each(add),
            Shape::LongNumber => shapes::long_numbers(text).for_each(add),
            Shape::CardNumber => shapes::card_numbers(text).for_each(add),
            Shape::Invisible => invisible.iter().cloned().for_each(add),
            Shape::EmailAddress => shapes::email_addresses(text).for_each(add),
            Shape::RecoveryPhrase => phrase::recovery_phrases(text, lexicon).for_each(add),
            Shape::Assignment => {
                let wanted = |key: Key| {
                    self.assignment_endings.has(key)
                        && members.iter().any(|&it| specs[it].wants(key))
                };
                let mut add = |key: Key, value: Range<usize>| {
                    let wanting = members.iter().filter(|&&it| specs[it].wants(key));
                    places.extend(wanting.map(|&detector| (detector, value.clone())));
                };
                assignment::find(text, lexicon, wanted, &mut add);
                table::find(text, wanted, &mut add);
            }
        }
    }

    fn index_token_keywords(&self, specs: &[DetectorSpec]) -> Keywords {
        let mut keywords = Keywords::default();
        for &detector in &self.near_tokens {
            specs[detector].keywords.iter().for_each(|word| keywords.add(word.into(), detector));
        }
        keywords
    }
}

/// Whether a cue is a word or a part of a name, perhaps in the plural, and not letters inside one.
fn is_whole_word(text: &[u8], word: &Range<usize>) -> bool {
    let is_break = |at: usize| match (text.get(at.wrapping_sub(1)), text.get(at)) {
        (Some(a), Some(b)) if a.is_ascii_alphabetic() && b.is_ascii_alphabetic() => {
            b.is_ascii_uppercase()
                && (a.is_ascii_lowercase() || text.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        }
        _ => true,
    };
    let is_plural = || matches!(text.get(word.end), Some(b's' | b'S')) && is_break(word.end + 1);
    (is_break(word.start) || word.len() >= SHORTEST_SUFFIX) && (is_break(word.end) || is_plural())
}

/// The lines that hold an escape or an invisible character, with a little of those around them.
fn escaped_lines(text: &str, invisible: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> {
    let mut offsets: Vec<_> = escapes(text).collect();
    offsets.extend(invisible.iter().map(|run| run.start));
    offsets.sort_unstable();
    let mut done = 0;
    joined(offsets.into_iter().filter_map(move |at| {
        if at < done {
            return None;
        }
        let line = line_around(text, at, usize::MAX);
        done = line.end;
        let near = whole_characters(text, widen(line, NEARBY, text.len()));
        // Whole lines, since a part of one may look like something else.
        let start = text[near.start..at]
            .find('\n')
            .filter(|_| near.start > 0)
            .map_or(near.start, |it| near.start + it + 1);
        let end = text[done..near.end]
            .rfind(['\n', '\r'])
            .filter(|_| near.end < text.len())
            .map_or(near.end, |it| done + it);
        Some(start..end)
    }))
}
