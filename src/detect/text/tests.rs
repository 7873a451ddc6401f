use std::sync::LazyLock;

use serde::Deserialize;

use super::*;

#[derive(Deserialize)]
struct Policy {
    detectors: Vec<DetectorSpec>,
}

fn built_in_specs() -> Vec<DetectorSpec> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/rules/detectors");
    let files = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let read = |path: &std::path::Path| {
        let policy = serde_yaml::from_str::<Policy>(&std::fs::read_to_string(path).unwrap());
        policy.unwrap_or_else(|error| panic!("{}: {error}", path.display())).detectors
    };
    files.flat_map(|file| read(file.unwrap().path())).collect()
}

static BUILT_IN: LazyLock<Detectors> = LazyLock::new(|| Detectors::new(built_in_specs()));

#[test]
fn built_in_detectors_are_sound_and_their_examples_hold() {
    let mut faults = Vec::new();
    let mut ids = std::collections::HashSet::new();
    for spec in &BUILT_IN.specs {
        assert!(ids.insert(&spec.id), "{} is defined twice", spec.id);
        let results = BUILT_IN.test_examples(&spec.id);
        assert!(!results.is_empty(), "{} has no examples", spec.id);
        let failed = results.into_iter().filter_map(|(at, result)| Some((at, result.err()?)));
        let all = spec.mistakes().into_iter().chain(failed);
        faults.extend(all.map(|(at, fault)| format!("{}{at}: {fault}", spec.id)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
