//! The file of existing findings that are accepted. It holds no text of a checked file.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::file::{ConfigError, ConfigFile};
use super::types::Version;
use crate::diagnostic::Fingerprint;

/// The findings that one baseline accepts.
#[derive(Default)]
pub struct Accepted {
    /// The accepted fingerprints, each with its digest if it has one.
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

/// One accepted finding. It is matched by fingerprint and digest; the path is used to detect
/// renames.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BaselineEntry {
    pub path: String,
    pub rule: String,
    pub fingerprint: String,
    /// The hash of the rule's `baseline_key`. The entry applies only while that value is unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// The past commit that the finding is in. Only a check of that commit can see the finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl Baseline {
    pub const DEFAULT_NAME: &str = "candlint-baseline.json";

    /// Builds a baseline. Entries are sorted, so that the same findings always give the same file.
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
