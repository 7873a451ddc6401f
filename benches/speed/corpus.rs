//! Makes memory candidates of about 1.4 KB, the same on every run. One in a hundred has a fault.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::Result;

const WORDS: &str = "the vendor of a quote is slower than its listing and we retried when the token for this session \
    had expired so that an invoice or receipt came late with password login cache budget header route";

static SAMPLE: LazyLock<Value> = LazyLock::new(|| {
    let pack = serde_yaml::from_str::<Value>(include_str!("../../rules/agoragentic/kinds.yaml"));
    pack.unwrap_or_default()["kinds"]["memory-candidate"]["sample"].take()
});

pub fn path(nth: usize) -> String {
    format!("{:03}/mc_{nth:06}.json", nth / 1000)
}

pub fn record(nth: usize) -> Value {
    let words: Vec<_> = WORDS.split_whitespace().collect();
    // Punctuation and digits send a text through more of the detectors.
    let opening = if nth.is_multiple_of(10) { "Try 2:" } else { "Again" };
    let mut state = nth as u64;
    let mut prose = |length: usize| {
        let word = |_| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            words[(state >> 33) as usize % words.len()]
        };
        format!("{opening} {}.", (0..length).map(word).collect::<Vec<_>>().join(" "))
    };
    let mut record = SAMPLE.clone();
    record["candidate_id"] = json!(format!("mc_{nth:06}"));
    (record["title"], record["description"], record["content"]) =
        (json!(prose(6)), json!(prose(14)), json!(prose(40 + nth % 60)));
    record["can_influence_router"] = json!(nth % 100 == 50);
    record
}

pub fn write_files(folder: &Path, count: usize) -> Result<()> {
    for nth in 0..count {
        let file = folder.join(path(nth));
        fs::create_dir_all(file.with_file_name(""))?;
        fs::write(file, format!("{:#}\n", record(nth)))?;
    }
    Ok(())
}

pub fn write_lines(file: &Path, count: usize) -> Result<()> {
    let mut out = BufWriter::new(fs::File::create(file)?);
    (0..count).try_for_each(|nth| writeln!(out, "{}", record(nth)))?;
    Ok(out.flush()?)
}

pub fn write_pack(file: &Path, rules: usize) -> Result<()> {
    let rule = |nth| {
        json!({
            "id": format!("rule-{nth}"),
            "kind": "agoragentic/memory-candidate",
            "when": "self.status in ['approved', 'merged']",
            "require": format!("size(self.title) < {} && self.source_refs.all(source, source != '')", 200 + nth),
            "message": "{{ self.candidate_id }} is untidy",
        })
    };
    Ok(fs::write(
        file,
        serde_yaml::to_string(
            &json!({"pack": "own", "rules": (0..rules).map(rule).collect::<Value>()}),
        )?,
    )?)
}

/// Each commit adds one candidate and edits an earlier one.
pub fn write_history(folder: &Path, commits: usize) -> Result<()> {
    fs::create_dir_all(folder)?;
    let git = |args: &[&str]| {
        Command::new("git").args(args).current_dir(folder).stdin(Stdio::piped()).spawn()
    };
    git(&["init", "-q", "-b", "main"])?.wait()?;
    let mut import = git(&["fast-import", "--quiet"])?;
    let mut out = BufWriter::new(import.stdin.take().ok_or("no pipe")?);
    for nth in 0..commits {
        writeln!(
            out,
            "commit refs/heads/main\ncommitter Bench <bench@example.com> {nth} +0000\ndata 0"
        )?;
        for touched in [nth / 2, nth] {
            let mut record = record(touched);
            record["title"] = json!(format!("Revision {nth}"));
            let text = format!("{record:#}\n");
            writeln!(out, "M 644 inline {}\ndata {}\n{text}", path(touched), text.len())?;
        }
    }
    drop(out);
    import.wait()?;
    git(&["read-tree", "HEAD"])?.wait()?;
    Ok(())
}
