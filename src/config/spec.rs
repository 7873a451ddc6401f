//! `candlint.yaml` as it is written. The field comments are the help that editors show.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chrono::NaiveDate;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::file::{ConfigError, ConfigFile, Place};
use super::selector::Selector;
use super::types::Version;
use crate::diagnostic::{Fingerprint, Level};
use crate::globs::{self, Globs};
use crate::paths;

pub const FILE_NAME: &str = "candlint.yaml";

/// How candlint checks one project. File names start at this file's folder, and globs at the project root.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "candlint configuration")]
pub struct ConfigSpec {
    /// The version of this file's format.
    #[serde(rename = "version")]
    _version: Version,
    /// Configuration files that this one builds on. Lists add up, and this file's settings win.
    pub extends: Vec<String>,
    /// Rules and packs that a file which extends this one cannot weaken.
    pub locked: Vec<String>,
    /// Policy files, or folders of them, to run beside the built-in packs.
    pub policies: Vec<String>,
    /// Globs for files that are never checked.
    pub exclude: Vec<String>,
    /// Globs for files that must hold records. The default is the data files directly in any
    /// folder named `candidates` or `proposals`.
    pub expect: Option<Vec<String>>,
    /// More globs for each kind to claim.
    pub kinds: IndexMap<String, Vec<String>>,
    /// Values for each pack's parameters.
    pub params: IndexMap<String, IndexMap<String, Json>>,
    /// An OpenSSH allowed-signers file that lists the trusted signers of commits.
    pub signers: Option<String>,
    /// The level of a rule, or of a whole pack.
    pub rules: IndexMap<String, Level>,
    /// Levels for some files only. A later entry beats an earlier one.
    #[schemars(with = "Vec<Override>")]
    overrides: Vec<Option<Override>>,
    /// Findings that the owner accepts, each with a reason.
    #[schemars(with = "Vec<AllowSpec>")]
    allow: Vec<Option<AllowSpec>>,
    /// A file of existing findings to accept. `--write-baseline` writes it.
    pub baseline: Option<String>,
}

/// Levels that apply to some files only.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Override {
    /// Globs for the files.
    pub files: Vec<String>,
    /// The level of a rule, or of a whole pack.
    pub rules: IndexMap<String, Level>,
}

/// Findings that the owner accepts.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AllowSpec {
    /// The rule's id.
    rule: String,
    /// A file, folder or glob. The default is every file.
    path: Option<String>,
    /// Narrows the entry to one finding. `--format json` shows each finding's fingerprint.
    #[schemars(extend("type" = ["string", "number"]))]
    fingerprint: Option<Json>,
    /// Why this is acceptable.
    #[schemars(pattern(r"\S"))]
    reason: String,
    /// The last day, in UTC, on which the entry applies.
    until: Option<NaiveDate>,
}

/// A validated `allow` entry.
#[derive(Debug)]
pub struct Allow {
    pub rule: String,
    pub fingerprint: Option<Fingerprint>,
    pub until: Option<NaiveDate>,
    pub place: Place,
    path: Option<(String, Globs)>,
}

impl Allow {
    pub fn selector(&self) -> Selector<'_> {
        Selector::new(&self.rule)
    }

    pub fn path(&self) -> Option<&str> {
        self.path.as_ref().map(|(text, _)| text.as_str())
    }

    /// The file or folder that contains every path this entry covers. Empty for the root.
    pub fn literal_prefix(&self) -> &str {
        self.path().map_or("", globs::literal_prefix)
    }

    /// Whether the entry covers `path`. Also compares literally, since a file name may look like a
    /// glob.
    pub fn covers(&self, path: &str) -> bool {
        self.path.as_ref().is_none_or(|(text, globs)| text == path || globs.covers(path))
    }
}

/// One `candlint.yaml`, read and checked.
pub struct Config {
    pub spec: ConfigSpec,
    pub allow: Vec<Allow>,
    pub place: Place,
}

impl Config {
    /// `None` if nothing of the file can be used.
    pub fn parse(file: &Arc<ConfigFile>, errors: &mut Vec<ConfigError>) -> Option<Self> {
        let (mut spec, place) = (file.parse::<ConfigSpec>(errors)?, file.place());
        let written = std::mem::take(&mut spec.allow).into_iter().enumerate();
        let allow = written
            .filter_map(|(nth, entry)| Some(entry?.resolve(place.at("allow").at(nth), errors)))
            .collect();
        let config = Self { spec, allow, place };
        errors.extend(config.glob_lists().flat_map(|(patterns, place)| {
            let error = move |(nth, pattern): (usize, &String)| {
                Globs::error(pattern).map(|why| place.at(nth).error(why))
            };
            patterns.iter().enumerate().filter_map(error)
        }));
        Some(config)
    }

    /// The default configuration, for a project without a `candlint.yaml`.
    pub fn absent(root: &Path) -> Self {
        Self::empty(&ConfigFile::new(root.join(FILE_NAME), Vec::new()))
    }

    /// An empty configuration, used in place of a file that is entirely invalid.
    pub fn empty(file: &Arc<ConfigFile>) -> Self {
        Self { spec: ConfigSpec::default(), allow: Vec::new(), place: file.place() }
    }

    /// Resolves a path in the configuration against the configuration's own folder.
    pub fn path(&self, written: &str) -> PathBuf {
        paths::normalize(&self.place.file.path.with_file_name("").join(written))
    }

    pub fn overrides(&self) -> impl Iterator<Item = (&Override, Place)> {
        let entries = self.spec.overrides.iter().enumerate();
        entries
            .filter_map(|(nth, entry)| Some((entry.as_ref()?, self.place.at("overrides").at(nth))))
    }

    fn glob_lists(&self) -> impl Iterator<Item = (&Vec<String>, Place)> {
        let Self { spec, place, .. } = self;
        [(&spec.exclude, place.at("exclude"))]
            .into_iter()
            .chain(spec.expect.iter().map(|globs| (globs, place.at("expect"))))
            .chain(spec.kinds.iter().map(|(kind, globs)| (globs, place.at("kinds").at(kind))))
            .chain(self.overrides().map(|(entry, place)| (&entry.files, place.at("files"))))
    }
}

impl AllowSpec {
    fn resolve(self, place: Place, errors: &mut Vec<ConfigError>) -> Allow {
        if self.reason.trim().is_empty() {
            errors.push(place.at("reason").error("`reason` must not be blank"));
        }
        let why_no_glob = self.path.as_deref().and_then(Globs::error);
        errors.extend(why_no_glob.map(|why| place.at("path").error(why)));
        let fingerprint = self.fingerprint.and_then(|value| {
            let place = place.at("fingerprint");
            // YAML reads some fingerprints, such as 1234567890123e45, as numbers.
            let written = || place.span().of(place.file.document().text());
            let parsed = Fingerprint::parse(value.as_str().unwrap_or_else(written));
            if parsed.is_none() {
                let help = "Copy it from `candlint check --format json`.".to_owned();
                errors.push(place.error(Fingerprint::FORM).help(help));
            }
            parsed
        });
        let path = self.path.map(|text| {
            let globs = Globs::new([text.as_str()]);
            (text, globs)
        });
        Allow { rule: self.rule, fingerprint, until: self.until, place, path }
    }
}
