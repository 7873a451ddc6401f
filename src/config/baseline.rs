//! The file of existing findings that are accepted. It holds no text of a checked file.

use std::collections::HashSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::file::{ConfigError, ConfigFile};
use super::types::Version;
use crate::diagnostic::Fingerprint;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    version: Version,
    pub findings: Vec<BaselineEntry>,
}

/// Only the fingerprint is matched. The rest is for whoever reviews the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BaselineEntry {
    pub path: String,
    pub rule: String,
    pub fingerprint: String,
}

impl Baseline {
    pub const DEFAULT_NAME: &str = "candlint-baseline.json";

    /// Sorted, so that the same findings always give the same file.
    pub fn of(mut findings: Vec<BaselineEntry>) -> Self {
        findings.sort_unstable();
        findings.dedup();
        Self { version: Version, findings }
    }

    /// The fingerprints that the baseline in `file` accepts.
    pub fn read(file: &Arc<ConfigFile>, errors: &mut Vec<ConfigError>) -> HashSet<Fingerprint> {
        let entries = file.parse::<Self>(errors).unwrap_or_default().findings;
        let mut fingerprints = HashSet::new();
        for (nth, entry) in entries.iter().enumerate() {
            let place = || file.place().at("findings").at(nth).at("fingerprint");
            match Fingerprint::parse(&entry.fingerprint) {
                Some(fingerprint) => _ = fingerprints.insert(fingerprint),
                None => errors.push(place().error(Fingerprint::FORM)),
            }
        }
        fingerprints
    }
}
