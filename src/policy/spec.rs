//! A policy file as it is written. The field comments are the help that editors show.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::host_spec::{HostSpec, Setting};
use super::review_spec::ReviewSpec;
use super::spec_parts::{Examples, Expression};
use crate::config::{OneOrMany, Version};
use crate::detect::DetectorSpec;
use crate::diagnostic::Level;
use crate::formats::Format;

/// A candlint policy: kinds of record, and the rules that they must keep.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "candlint policy")]
pub struct PolicySpec {
    /// The version of this file's format.
    #[serde(default, rename = "version")]
    _version: Version,
    /// The pack that this file belongs to. Its kinds and rules are named `pack/name`.
    pub pack: String,
    /// Values that rules read as `params.name`, with their defaults. `candlint.yaml` can set them.
    #[serde(default)]
    pub params: IndexMap<String, Json>,
    /// Names that this pack's rules can use, on any kind. Every pack has the built-in ones.
    #[serde(default, rename = "let")]
    pub lets: IndexMap<String, Expression>,
    /// Globs from the home folder: the files that `check --user` reads. `!` excludes.
    #[serde(default)]
    pub home: Vec<String>,
    /// For a folder in `home`, the environment variable that moves it elsewhere. `NAME/folder`
    /// means that folder in the one that the variable names.
    #[serde(default)]
    pub home_variables: IndexMap<String, String>,
    /// For a folder in `home`, the setting that moves it elsewhere.
    #[serde(default)]
    pub home_settings: IndexMap<String, Setting>,
    /// Kinds of record by name. A record is of the first that claims its path, or else its content.
    #[serde(default)]
    pub kinds: IndexMap<String, KindSpec>,
    /// Programs that run agents, by name. Their descriptions add to the kinds' paths and to `home`.
    #[serde(default)]
    pub hosts: IndexMap<String, HostSpec>,
    /// The rules that records must satisfy.
    #[serde(default)]
    #[schemars(with = "Vec<RuleSpec>")]
    pub rules: Vec<Option<RuleSpec>>,
    /// Patterns for text rules to forbid.
    #[serde(default)]
    #[schemars(with = "Vec<DetectorSpec>")]
    pub detectors: Vec<Option<DetectorSpec>>,
}

/// A kind of record: how to recognise it, and what it contains.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KindSpec {
    /// Globs, from the project root, for files whose records are of this kind. `!` excludes.
    #[serde(default)]
    pub files: Vec<String>,
    /// More files, whose names are too common to be claimed without a further condition.
    #[serde(default)]
    pub files_if: Vec<ConditionalFiles>,
    /// The format of its files, or a map from extensions to formats, where `*` is any unknown one.
    pub format: Option<FormatSpec>,
    /// Files that it claims besides those of its globs.
    pub claims: Option<Claims>,
    /// Claims only the files whose path no other kind claims. Of the rules on `"*"`, only text rules
    /// see them.
    #[serde(default)]
    pub fallback: bool,
    /// Skips a file that is binary, instead of reporting it.
    #[serde(default)]
    pub skip_binary: bool,
    /// Marks files that a program reads values from. Secrets in them get no fix, except in a
    /// Markdown body.
    #[serde(default)]
    pub read_by_program: bool,
    /// Content markers. A record that matches any of them is claimed, whatever its path.
    #[serde(default)]
    pub markers: Vec<Marker>,
    /// A JSON Schema (draft 7 to 2020-12), or the path of one beside this file.
    pub schema: Option<Json>,
    /// The level of `core/syntax` and `core/duplicate-key` in this kind's files.
    pub syntax: Option<Level>,
    /// A record's identity across commits and renames. The default is its path.
    pub key: Option<Expression>,
    /// Names that every rule on this kind can use. Each can use those before it, and one
    /// that is written `name(a, b)` takes arguments.
    #[serde(default, rename = "let")]
    pub lets: IndexMap<String, Expression>,
    /// Enum values that `--fix` must never write, because they grant something.
    #[serde(default)]
    pub never_fix: Vec<String>,
    /// Which records wait for their owner, and the decisions that `candlint review` can take.
    pub review: Option<ReviewSpec>,
    /// A valid record. The fields of a rule's examples are laid over it.
    pub sample: Option<serde_json::Map<String, Json>>,
}

/// `imports`: the files that instructions import. `broken-links`: where a host looks, a link that leads
/// nowhere, or a file in place of a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Claims {
    Imports,
    BrokenLinks,
}

/// Files that are claimed only if every condition that is given holds.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConditionalFiles {
    /// Globs, from the project root.
    pub files: Vec<String>,
    /// Paths from the file's folder, or with a leading `/` from the root. At least one must exist.
    #[serde(default)]
    pub beside: Vec<String>,
    /// Texts, of which that neighbour must contain one.
    #[serde(default)]
    pub beside_containing: Vec<String>,
    /// The name of a file that must exist in the same folder or one above it, other than the
    /// project root.
    pub below: Option<String>,
    /// Text that the file must contain.
    pub containing: Option<String>,
}

/// One format for all of a kind's files, or one for each extension.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum FormatSpec {
    All(Format),
    ByExtension(IndexMap<String, Format>),
}

/// The fields that a record must have to be claimed. Every part that is given must match.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    /// Fields with exactly these values.
    #[serde(default)]
    pub values: IndexMap<String, Json>,
    /// Fields that the record must have: all of them, or `at_least` that many.
    #[serde(default)]
    pub keys: Vec<String>,
    /// How many of `keys` are enough.
    pub at_least: Option<usize>,
    /// Further fields that the record must have, whatever `at_least` is.
    #[serde(default)]
    pub with: Vec<String>,
    /// Also requires the record's values and other keys to fit the schema. Use it for keys that are
    /// common words.
    #[serde(default)]
    pub weigh: bool,
}

/// A record rule; with `group_by` a set rule, with `event` a change rule, with `forbid` a text rule.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleSpec {
    /// The rule's name in its pack.
    pub id: String,
    /// The kind or kinds that it checks, or `"*"` for all.
    pub kind: OneOrMany<String>,
    /// How much a finding matters.
    #[serde(default)]
    pub severity: Level,
    /// Names for this rule alone, after those of its kind.
    #[serde(default, rename = "let")]
    pub lets: IndexMap<String, Expression>,
    /// The rule applies only when this holds. Its fields become related labels.
    pub when: Option<Expression>,
    /// A list. The rule is checked once for each element, which is named `item`.
    pub each: Option<Expression>,
    /// The condition that must hold. The field that makes it false is underlined.
    pub require: Option<Expression>,
    /// Records with the same value are checked together, as `group`.
    pub group_by: Option<Expression>,
    /// Makes groups for each folder, reading the other files in it even when they were not named.
    pub within: Option<Within>,
    /// The changes that the rule checks, with the record before as `old`. Needs a git mode.
    pub event: Option<OneOrMany<Event>>,
    /// Runs the rule only when commit signatures are checked, only on an agent's own write, or
    /// only where a change has an author.
    pub needs: Option<Need>,
    /// Parameters that the configuration must set wherever the rule is on.
    #[serde(default)]
    pub needs_params: Vec<String>,
    /// The set of detectors that must find nothing, such as `secrets`.
    pub forbid: Option<String>,
    /// The fields that `forbid` looks at. The default is the whole file.
    #[serde(rename = "in")]
    pub fields: Option<OneOrMany<Expression>>,
    /// Reports only the first of a file's findings.
    #[serde(default)]
    pub once: bool,
    /// The field to underline, instead of the one that decided.
    pub at: Option<Expression>,
    /// A new value for the underlined field, which `--fix` writes.
    pub fix: Option<Expression>,
    /// Whether the fix is proven right. If it is not, only `--unsafe-fixes` writes it. The default is true.
    pub certain: Option<Expression>,
    /// A file beside the record's own. The `fix` is then a line to add to the end of that file.
    pub append_to: Option<String>,
    /// A value that identifies a finding besides its underlined field. A baseline entry stops
    /// covering the finding when this value changes.
    pub baseline_key: Option<Expression>,
    /// The `baseline_key` that the rule had before, so that the entries made with it still hold.
    pub former_baseline_key: Option<Expression>,
    /// The labels shown beside the underlined fields.
    #[serde(default)]
    pub labels: Labels,
    /// The finding's message. `{{ expression }}` inserts a value.
    pub message: String,
    /// The message for a file that does not parse, where `core/syntax` is off. `found` is the cause.
    pub unparsed: Option<String>,
    /// Advice on how to fix the finding. `{{ expression }}` inserts a value.
    pub help: Option<String>,
    /// One line for `candlint rules`. The default is the message.
    pub summary: Option<String>,
    /// Why the rule exists, for `candlint explain`.
    pub reason: Option<String>,
    /// Where the rule comes from.
    pub basis: Option<Basis>,
    /// Cases for `candlint test`.
    #[serde(default)]
    pub examples: Examples,
}

/// The extent of a set rule's groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Within {
    Directory,
}

/// The type of change to a record. `restore`: a branch's commits changed it and then changed it
/// back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Add,
    Modify,
    Delete,
    Restore,
}

/// The labels shown beside the underlined fields.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Labels {
    /// The label for the field that breaks the rule.
    pub at: Option<String>,
    /// The label for the fields that made `when` true.
    when: Option<String>,
    /// The label for the other records of a set rule's group.
    group: Option<String>,
}

impl Labels {
    pub fn when(&self) -> &str {
        self.when.as_deref().unwrap_or("this makes the rule apply")
    }

    pub fn group(&self) -> &str {
        self.group.as_deref().unwrap_or("together with this")
    }
}

/// A precondition for running a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    /// For a change rule: `candlint.yaml` names a signers file, and the run is `--base` or `--history`.
    Signers,
    /// `candlint hook` is checking an agent's own write.
    Agent,
    /// For a change rule: the run is `--base` or `--history`, or else the check of an agent's own write.
    Author,
}

/// `spec` if the format's owner states the rule, `inferred` if it is a reading of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Spec,
    Inferred,
}

/// Which of the four forms a rule is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Record,
    Set,
    Change,
    Text,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Record => "record",
            Self::Set => "set",
            Self::Change => "change",
            Self::Text => "text",
        })
    }
}

impl RuleSpec {
    pub fn form(&self) -> Form {
        match self {
            Self { forbid: Some(_), .. } => Form::Text,
            Self { event: Some(_), .. } => Form::Change,
            Self { group_by: Some(_), .. } => Form::Set,
            _ => Form::Record,
        }
    }

    /// Keys that are given but that a rule of this form would ignore.
    pub fn ignored_keys(&self) -> impl Iterator<Item = &'static str> {
        use Form::{Change, Record, Set, Text};

        let keys: [(_, _, &[Form]); 14] = [
            ("once", self.once, &[Record, Text]),
            ("baseline_key", self.baseline_key.is_some(), &[Record, Change]),
            ("former_baseline_key", self.former_baseline_key.is_some(), &[Record, Change]),
            ("require", self.require.is_some(), &[Record, Set, Change]),
            ("each", self.each.is_some(), &[Record, Set, Change]),
            ("at", self.at.is_some(), &[Record, Set, Change]),
            ("fix", self.fix.is_some(), &[Record]),
            ("append_to", self.append_to.is_some(), &[Record]),
            ("unparsed", self.unparsed.is_some(), &[Record]),
            ("group_by", self.group_by.is_some(), &[Set]),
            ("within", self.within.is_some(), &[Set]),
            ("event", self.event.is_some(), &[Change]),
            ("needs", self.needs.is_some_and(|need| need != Need::Agent), &[Change]),
            ("in", self.fields.is_some(), &[Text]),
        ];
        let form = self.form();
        keys.into_iter()
            .filter(move |(_, given, forms)| *given && !forms.contains(&form))
            .map(|(key, ..)| key)
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.values.iter().map(|(key, value)| format!("{key}: {value}"));
        let least = self.at_least.unwrap_or(self.keys.len());
        let keys = (least > 0).then(|| format!("{least} of the keys {}", self.keys.join(", ")));
        f.write_str(
            &values.chain(self.with.iter().cloned()).chain(keys).collect::<Vec<_>>().join(" and "),
        )
    }
}

impl fmt::Display for ConditionalFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.files.join(", "))?;
        if !self.beside.is_empty() {
            write!(f, ", beside {}", self.beside.join(" or "))?;
        }
        if !self.beside_containing.is_empty() {
            write!(f, " that holds {}", self.beside_containing.join(" or "))?;
        }
        self.below.iter().try_for_each(|name| write!(f, ", below a {name}"))?;
        self.containing.iter().try_for_each(|text| write!(f, ", if it holds {text}"))
    }
}
