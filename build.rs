//! Embeds everything under `rules/`, so that no list of packs is kept by hand.
//!
//! Each file goes in twice: as it is written, and as JSON without its examples. A check reads the
//! second, because parsing all the YAML would take longer than the rest of a one-file run.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;
use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut table = String::from("&[\n");
    for entry in WalkDir::new("rules").sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "yaml" || extension == "json") {
            let text = fs::read_to_string(&path)?;
            let [compact, detectors] =
                compact(&text).map_err(|error| format!("{}: {error}", path.display()))?;
            let path = path.to_string_lossy().replace('\\', "/");
            writeln!(
                table,
                "Embedded {{ path: {path:?}, text: {text:?}, compact: {compact:?}, detectors: {detectors:?} }},"
            )?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), table + "]")?)
}

/// Converts a policy to two JSON texts without examples: the policy minus its detectors, and the
/// detectors.
fn compact(text: &str) -> Result<[String; 2], Box<dyn Error>> {
    let mut yaml: serde_yaml::Value = serde_yaml::from_str(text)?;
    yaml.apply_merge()?;
    let mut json = serde_json::to_value(yaml)?;
    for list in ["rules", "detectors"] {
        let entries = json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for entry in entries.filter_map(Value::as_object_mut) {
            entry.shift_remove("examples");
        }
    }
    let detectors = json.as_object_mut().and_then(|fields| fields.shift_remove("detectors"));
    Ok([json, detectors.unwrap_or(Value::Array(Vec::new()))].map(|it| it.to_string()))
}
