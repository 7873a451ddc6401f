//! The packs under `rules/`, which the build script embeds.

use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::config::ConfigFile;
use crate::detect::DetectorSpec;

/// How much of the built-in packs a command needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Builtins {
    #[default]
    On,
    /// Only the detectors, so that secrets are still redacted, and the kinds that the user's rules
    /// name.
    Off,
    /// The packs with their examples, read and checked like the user's policies.
    WithExamples,
}

pub struct Embedded {
    path: &'static str,
    text: &'static str,
    /// The file as JSON, without examples and detectors.
    compact: &'static str,
    detectors: &'static str,
}

const EMBEDDED: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

pub fn policies() -> impl Iterator<Item = &'static Embedded> {
    EMBEDDED.iter().filter(|file| file.path.ends_with(".yaml"))
}

/// The detectors of all packs, without their examples.
pub fn detectors() -> Vec<DetectorSpec> {
    policies()
        .flat_map(|file| serde_json::from_str::<Vec<_>>(file.detectors).unwrap_or_default())
        .collect()
}

pub fn find(path: &Path) -> Option<&'static Embedded> {
    EMBEDDED.iter().find(|file| Path::new(file.path) == path)
}

impl Embedded {
    pub fn file(&self) -> Arc<ConfigFile> {
        ConfigFile::new(self.path.into(), self.text.as_bytes())
    }

    pub fn compact<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.compact).ok()
    }
}
