//! The file of existing findings that are accepted. It holds no text of a checked file.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::file::{ConfigError, ConfigFile};
use super::types::Version;
use crate::diagnostic::Fingerprint;

/// What one baseline accepts.
#[derive(Default)]
pub struct Accepted {
    /// Each with its digest, if it has one.
    pub fingerprints: HashMap<Fingerprint, Option<Fingerprint>>,
    /// The files that the findings were in.
    pub paths: BTreeSet<String>,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    version: Version,
    pub findings: Vec<BaselineEntry>,
}

/// The fingerprint and the digest are matched. The path tells when a file has been renamed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BaselineEntry {
    pub path: String,
    pub rule: String,
    pub fingerprint: String,
    /// For a rule with a `baseline_key`: the entry holds while that value has this hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// For a finding in a past commit, which only a check of that commit can see.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl Baseline {
    pub const DEFAULT_NAME: &str = "candlint-baseline.json";

    /// Sorted, so that the same findings always give the same file.
    pub fn of(mut findings: Vec<BaselineEntry>) -> Self {
        findings.sort_unstable();
        findings.dedup();
        Self { version: Version, findings }
    }

    pub fn read(file: &Arc<ConfigFile>, errors: &mut Vec<ConfigError>) -> Accepted {
        let entries = file.parse::<Self>(errors).unwrap_or_default().findings;
        let mut accepted = Accepted::default();
        for (nth, entry) in entries.iter().enumerate() {
            let mut parse = |key: &str, text: &str| {
                let parsed = Fingerprint::parse(text);
                let error = || file.place().at("findings").at(nth).at(key).error(Fingerprint::FORM);
                errors.extend(parsed.is_none().then(error));
                parsed
            };
            let digest = entry.digest.as_ref().and_then(|digest| parse("digest", digest));
            accepted.paths.insert(entry.path.clone());
            accepted
                .fingerprints
                .extend(parse("fingerprint", &entry.fingerprint).map(|it| (it, digest)));
        }
        accepted
    }
}
