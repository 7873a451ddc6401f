//! The file of findings that were there before the gate. It names them, and quotes nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::owner_file::Version;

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
}
