//! A detector as it is written in a policy, and the mistakes that one can hold.

use std::collections::BTreeMap;

use compact_str::CompactString;
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys::KeyNames;
use super::pattern::Pattern;
use super::weights::{Feature, Weights};
use crate::detect::classify::lexicon::List;
use crate::detect::classify::validators::Validator;
use crate::detect::extract::shapes::Shape;
use crate::detect::scan::byte_classes::Precondition;
use crate::value::Pointer;

/// The set whose hits are nearly certain to be secrets. They are never printed.
pub const SECRETS: &str = "secrets";
/// The set of doubtful secrets, which the same scan finds. They are never printed either.
pub const POSSIBLE_SECRETS: &str = "possible-secrets";
/// The least weight, as a label or in a sentence, of a cue that starts a search.
const STRONG_CUE: i32 = 4;

/// Finds one kind of unwanted text. It starts from `keywords`, a `shape`, `keys` or `cues`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DetectorSpec {
    /// A name that no other detector has.
    pub id: String,
    /// The set that it joins, for a rule to `forbid`: `secrets`, `possible-secrets`,
    /// `private-data`, `personal-data`, `hidden-text`, `injection` or a new one.
    pub set: String,
    /// A noun phrase for its hits, to complete "… holds": for example "an Acme deploy token".
    pub name: Option<String>,
    /// The pattern runs only around these, which match in any ASCII case.
    #[serde(default)]
    pub keywords: Vec<String>,
    /// A keyword or shape counts only with one of these within 120 bytes, in any ASCII case.
    #[serde(default)]
    pub near: Vec<String>,
    /// A precondition that a text must meet before it is searched for the keywords. By default
    /// `checks` decide.
    pub needs: Option<Precondition>,
    /// A built-in search to start from, for text that has no keyword.
    pub shape: Option<Shape>,
    /// Starts from the value of each key that ends in one of these, in any casing. With a leading
    /// `_`, a name must be joined to another word.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub keys: KeyNames,
    /// Endings that rule a key out.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub not_keys: KeyNames,
    /// A regular expression. Its classes are ASCII unless it says `(?u)`.
    pub pattern: Option<Pattern>,
    /// The capture group that is the hit, or if it took no part, the next that did. The default
    /// is the whole match.
    #[serde(default)]
    #[schemars(skip_serializing_if = "is_whole_match")]
    pub group: usize,
    /// Whether a match is cut down to the base64 lines of a key, of which it starts with the first.
    #[serde(default)]
    pub key_lines: bool,
    /// The least Shannon entropy of a hit, in bits a byte.
    pub entropy: Option<f32>,
    /// Built-in tests that a hit must all pass.
    #[serde(default)]
    pub checks: Vec<Validator>,
    /// A hit that this pattern matches is dropped.
    pub except: Option<Pattern>,
    /// A pattern that must match the line before a hit, of which it sees up to 300 bytes.
    pub after: Option<Pattern>,
    /// A pattern that must not match the line before a hit.
    pub not_after: Option<Pattern>,
    /// A pattern that must match the line after a hit, of which it sees up to 300 bytes.
    pub before: Option<Pattern>,
    /// A hit in quotes, a table or a code block is dropped if this pattern matches one of its
    /// headings, its table's heading row or the last line of prose above it.
    pub not_shown_under: Option<Pattern>,
    /// Whether the detector goes by context alone. If so, any other detector names a shared hit,
    /// and a value that an ellipsis cuts short is no hit.
    #[serde(default)]
    pub generic: bool,
    /// Whether `--fix` replaces its hits without `--unsafe-fixes`. The default is true unless it is
    /// `generic` or has `weights`.
    certain: Option<bool>,
    /// Keeps its hits out of every output, like secrets, though they are in another set.
    #[serde(default)]
    pub never_print: bool,
    /// Whether the detector finds look-alikes. Hits of its set that lie within its own are dropped.
    #[serde(default)]
    pub harmless: bool,
    /// Words that speak for or against a secret near them, with spaces between. `-` joins a phrase.
    #[serde(default)]
    pub cues: String,
    /// Scoring weights. With `cues`, they count for values near a cue. With another start, the
    /// detector's hits are scored, with the detector as their label. With no start, they count for
    /// every value.
    #[serde(default)]
    #[schemars(with = "BTreeMap<Feature, i8>")]
    pub weights: Weights,
    /// Limits `weights` with no start to values that have one of these features. A place is that of
    /// the cue that speaks most for the value.
    #[serde(default)]
    pub when: Vec<Feature>,
    /// Words to add to the built-in lists, with spaces between.
    #[serde(default)]
    pub words: BTreeMap<List, String>,
    /// Texts for `candlint test`. A mark such as `<<hex 32>>` stands for a made-up value.
    pub examples: Option<Box<Examples>>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "DetectorExamples")]
pub struct Examples {
    /// Texts in which no detector of the set finds anything.
    #[serde(default)]
    pub pass: Vec<Example>,
    /// Texts in which this detector finds something.
    #[serde(default)]
    pub fail: Vec<Example>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a text, or a map of `key` and `value`")]
#[schemars(rename = "DetectorExample")]
pub enum Example {
    Text(String),
    Member { key: String, value: String },
}

impl Example {
    pub fn key_and_text(&self) -> (Option<&str>, &str) {
        match self {
            Self::Text(text) => (None, text),
            Self::Member { key, value } => (Some(key), value),
        }
    }
}

/// The starting point of a detector's search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Keywords(Precondition),
    Shape(Shape),
    Key,
    Cues,
    /// No search: the detector only adds words or weights.
    Nowhere,
}

fn is_whole_match(group: &usize) -> bool {
    *group == 0
}

impl DetectorSpec {
    pub fn start(&self) -> Start {
        match self.shape {
            Some(shape) => Start::Shape(shape),
            None if !self.cues.is_empty() => Start::Cues,
            None if !self.keys.is_empty() => Start::Key,
            None if self.keywords.is_empty() && (self.is_scored() || !self.words.is_empty()) => {
                Start::Nowhere
            }
            None => {
                let implied = || self.checks.iter().find_map(|check| check.precondition());
                Start::Keywords(self.needs.or_else(implied).unwrap_or(Precondition::Nothing))
            }
        }
    }

    pub fn is_about_secrets(&self) -> bool {
        self.set == SECRETS || self.set == POSSIBLE_SECRETS
    }

    /// Whether it can take away from what other detectors find.
    pub fn can_weaken(&self) -> bool {
        self.harmless || self.is_scored() || !self.words.is_empty()
    }

    pub fn is_scored(&self) -> bool {
        !self.weights.is_empty()
    }

    /// Whether it goes by a secret's own format, and not by the words round it.
    fn knows_format(&self) -> bool {
        !self.generic && !self.is_scored()
    }

    pub fn has_certain_fix(&self) -> bool {
        self.certain.unwrap_or_else(|| self.knows_format())
    }

    /// Whether its hits are issued by a machine. A Basic credential only encodes a chosen password.
    pub fn finds_issued_values(&self) -> bool {
        self.knows_format() && !self.checks.contains(&Validator::BasicAuth)
    }

    /// Whether its hit settles what a value is and where it ends, unlike a guess from the form.
    pub fn knows_syntax(&self) -> bool {
        !self.is_scored() || self.weights.of(Feature::Label) >= STRONG_CUE
    }

    /// The cues to search texts for. A weak cue counts only near a value that another has found.
    pub fn cue_keywords(&self) -> impl Iterator<Item = CompactString> {
        let is_strong =
            [Feature::Label, Feature::Sentence].iter().any(|&it| self.weights.of(it) >= STRONG_CUE);
        let words = if is_strong { &self.cues } else { "" }.split_ascii_whitespace();
        words.map(|word| word.chars().map(|c| if c == '-' { ' ' } else { c }).collect())
    }

    /// Lists the mistakes in this detector, each with a pointer within it. Compiles its patterns.
    pub fn errors(&self) -> Vec<(Pointer, String)> {
        let mut errors: Vec<_> = self
            .field_conflicts()
            .map(|(field, message)| (Pointer::parse(field), message.to_owned()))
            .collect();
        for (field, words) in [("/keywords", &self.keywords), ("/near", &self.near)] {
            let empty = words.iter().enumerate().filter(|(_, word)| word.is_empty());
            let at = |nth| Pointer::parse(field).join(nth);
            errors.extend(empty.map(|(nth, _)| (at(nth), "a keyword cannot be empty".into())));
        }
        for (field, names) in [("/keys", &self.keys), ("/not_keys", &self.not_keys)] {
            let message = "a key name must end in two ASCII letters";
            let at = |nth| Pointer::parse(field).join(nth);
            errors.extend(names.unusable().map(|nth| (at(nth), message.into())));
        }
        for (field, pattern) in [
            ("/pattern", &self.pattern),
            ("/except", &self.except),
            ("/after", &self.after),
            ("/not_after", &self.not_after),
            ("/before", &self.before),
            ("/not_shown_under", &self.not_shown_under),
        ] {
            let error = pattern.as_ref().and_then(|pattern| pattern.regex().err());
            errors.extend(error.map(|error| (Pointer::parse(field), error.to_owned())));
        }
        let groups =
            self.pattern.as_ref().map_or(Ok(1), |it| it.regex().map(|it| it.captures_len()));
        if groups.is_ok_and(|groups| self.group >= groups) {
            let message = format!("the pattern has no group {}", self.group);
            errors.push((Pointer::parse("/group"), message));
        }
        errors
    }

    /// Fields that are missing, or that do not go with the others.
    fn field_conflicts(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let by_keywords = matches!(self.start(), Start::Keywords(_));
        let has_cues = !self.cues.is_empty();
        let by_assignment = self.shape == Some(Shape::Assignment);
        let (has_keywords, has_keys) = (!self.keywords.is_empty(), !self.keys.is_empty());
        [
            (self.id.is_empty(), "/id", "a detector needs an id"),
            (self.set.is_empty(), "/set", "a detector needs a set"),
            (
                by_keywords && !has_keywords,
                "/keywords",
                "a detector needs at least one keyword: a piece of text that each match holds",
            ),
            (by_keywords && self.pattern.is_none(), "/pattern", "`keywords` need a `pattern`"),
            (
                !by_keywords && has_keywords,
                "/keywords",
                "`keywords` go with no `shape`, `keys` or `cues`",
            ),
            (has_cues && !self.is_scored(), "/cues", "`cues` need `weights`"),
            (
                has_cues && (self.shape.is_some() || self.pattern.is_some()),
                "/cues",
                "`cues` go with no `shape` or `pattern`",
            ),
            (
                self.start() == Start::Nowhere && self.pattern.is_some(),
                "/pattern",
                "a `pattern` needs `keywords`, a `shape` or `keys`",
            ),
            (
                self.is_scored() && (self.harmless || !self.is_about_secrets()),
                "/weights",
                "only a detector that finds `secrets` or `possible-secrets` has `weights`",
            ),
            (
                !self.when.is_empty() && self.start() != Start::Nowhere,
                "/when",
                "`when` goes with `weights` alone",
            ),
            (has_keys && !self.near.is_empty(), "/near", "`near` does not go with `keys`"),
            (!by_keywords && self.key_lines, "/key_lines", "`key_lines` needs `keywords`"),
            (!by_keywords && self.needs.is_some(), "/needs", "`needs` needs `keywords`"),
            (by_assignment && !has_keys, "/shape", "the shape `assignment` needs `keys`"),
            (
                has_keys && self.shape.is_some() && !by_assignment,
                "/keys",
                "`keys` go with no shape but `assignment`",
            ),
            (!has_keys && !self.not_keys.is_empty(), "/not_keys", "`not_keys` need `keys`"),
            (
                self.entropy.is_some_and(|bits| !(0.0..=8.0).contains(&bits)),
                "/entropy",
                "entropy is between 0 and 8 bits a byte",
            ),
        ]
        .into_iter()
        .filter_map(|(wrong, field, message)| wrong.then_some((field, message)))
    }
}
