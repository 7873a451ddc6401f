//! The detectors under `rules/`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::detect::scan::detectors::Detectors;
use crate::detect::spec::detector::DetectorSpec;

#[derive(Deserialize)]
struct Policy {
    detectors: Vec<DetectorSpec>,
}

pub fn built_in_specs() -> Vec<DetectorSpec> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/rules/detectors");
    let files = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let read = |path: &std::path::Path| {
        let policy = serde_yaml::from_str::<Policy>(&std::fs::read_to_string(path).unwrap());
        policy.unwrap_or_else(|error| panic!("{}: {error}", path.display())).detectors
    };
    files.flat_map(|file| read(file.unwrap().path())).collect()
}

pub static BUILT_IN: LazyLock<Detectors> = LazyLock::new(|| Detectors::new(built_in_specs));

/// The built-in detectors, after those of a YAML list.
pub fn with_own(list: &str) -> Detectors {
    let own: Vec<DetectorSpec> = serde_yaml::from_str(list).unwrap();
    assert!(own.iter().all(|spec| spec.errors().is_empty()));
    Detectors::new(|| own.into_iter().chain(built_in_specs()).collect())
}
