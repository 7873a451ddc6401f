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

/// A seeded source of words.
pub struct Prose(u64);

impl Prose {
    pub fn new(seed: usize) -> Self {
        Self(seed as u64)
    }

    pub fn words(&mut self, length: usize) -> String {
        let words: Vec<_> = WORDS.split_whitespace().collect();
        let word = |_| {
            self.0 = self
                .0
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            words[(self.0 >> 33) as usize % words.len()]
        };
        (0..length).map(word).collect::<Vec<_>>().join(" ")
    }
}

pub fn record(nth: usize) -> Value {
    // Punctuation and digits send a text through more of the detectors.
    let opening = if nth.is_multiple_of(10) { "Try 2:" } else { "Again" };
    let mut source = Prose::new(nth);
    let mut prose = |length| format!("{opening} {}.", source.words(length));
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

/// Writes a repository in which each commit adds one candidate and edits an earlier one.
pub fn write_history(folder: &Path, commits: usize) -> Result<()> {
    let changes = |nth: usize| {
        let version = |touched| {
            let mut record = record(touched);
            record["title"] = json!(format!("Revision {nth}"));
            (path(touched), Some(format!("{record:#}\n")))
        };
        [nth / 2, nth].map(version).into()
    };
    import_history(folder, (0..commits).map(changes))
}

/// Makes a repository, and checks out its last commit. A commit lists paths, each with its text or
/// with none to delete it.
pub fn import_history(
    folder: &Path,
    commits: impl Iterator<Item = Vec<(String, Option<String>)>>,
) -> Result<()> {
    fs::create_dir_all(folder)?;
    let git = |args: &[&str]| {
        Command::new("git").args(args).current_dir(folder).stdin(Stdio::piped()).spawn()
    };
    git(&["init", "-q", "-b", "main"])?.wait()?;
    let mut import = git(&["fast-import", "--quiet"])?;
    let mut out = BufWriter::new(import.stdin.take().ok_or("no pipe")?);
    for (nth, changes) in commits.enumerate() {
        writeln!(
            out,
            "commit refs/heads/main\ncommitter Bench <bench@example.com> {nth} +0000\ndata 0"
        )?;
        for (path, text) in changes {
            match text {
                Some(text) => writeln!(out, "M 644 inline {path}\ndata {}\n{text}", text.len())?,
                None => writeln!(out, "D {path}")?,
            }
        }
    }
    drop(out);
    import.wait()?;
    git(&["reset", "-q", "--hard"])?.wait()?;
    Ok(())
}
