//! Times the release binary on generated projects: `cargo bench`, or `cargo bench -- files git editor`.
//!
//! It needs git, and compares with ripgrep if `rg` is on the `PATH`. Memory needs Linux and GNU time.
#![allow(clippy::print_stdout)]

mod corpus;
mod editor;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CANDLINT: &str = env!("CARGO_BIN_EXE_candlint");

fn main() -> Result<()> {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|arg| arg == name);
    let scratch = tempfile::tempdir()?;
    let root = &scratch.path().canonicalize()?;
    corpus::write_files(&root.join("small"), 10_000)?;
    if is_chosen("files") {
        files(root)?;
    }
    if is_chosen("editor") {
        editor::measure(&root.join("small"))?;
    }
    if is_chosen("git") {
        git(root)?;
    }
    Ok(())
}

fn files(root: &Path) -> Result<()> {
    corpus::write_files(&root.join("large"), 100_000)?;
    corpus::write_lines(&root.join("large.jsonl"), 100_000)?;
    corpus::write_pack(&root.join("fifty.yaml"), 50)?;
    let one = &format!("small/{}", corpus::path(1));
    for (name, path, runs) in [
        ("one file", &**one, 101),
        ("10,000 files", "small", 21),
        ("100,000 files", "large", 5),
        ("100,000 lines", "large.jsonl", 5),
    ] {
        let ours = check(root, &[path], runs)?;
        let floor = median(runs, Command::new("rg").args(["-c", "AKIA", path]).current_dir(root));
        println!(
            "{name}: {ours:.1} ms{}",
            floor.map(|floor| format!(", ripgrep {floor:.1} ms")).unwrap_or_default()
        );
    }
    for path in ["large", "large.jsonl"] {
        let mut timed = Command::new("time");
        timed.args(["-qf", "%M", CANDLINT, "check", path]).current_dir(root);
        if let Ok(output) = timed.output() {
            println!("peak memory, {path}: {} kB", String::from_utf8_lossy(&output.stderr).trim());
        }
    }
    println!(
        "100,000 lines on one thread: {:.1} ms",
        check(root, &["large.jsonl", "--jobs=1"], 5)?
    );
    println!(
        "one file, with 50 more rules: {:.1} ms",
        check(root, &[one, "--policy=fifty.yaml"], 101)?
    );
    // A set rule has each file scanned too, since it may have to show a field later.
    let with = check(root, &["small", "--ignore=agoragentic/unique-id"], 21)?;
    let without = check(root, &["small", "--ignore=agoragentic/unique-id,content"], 21)?;
    println!("the detectors add {:.0}%", 100.0 * (with / without - 1.0));
    Ok(())
}

fn git(root: &Path) -> Result<()> {
    let small = &root.join("small");
    let plain = check(small, &[], 11)?;
    for args in [&["init", "-q"][..], &["add", "-A"]] {
        Command::new("git").args(args).current_dir(small).status()?;
    }
    println!(
        "--staged, 10,000 new files: {:.1} ms, a plain check {plain:.1} ms",
        check(small, &["--staged"], 11)?
    );
    for commits in [1_000, 10_000] {
        let folder = &root.join(format!("history-{commits}"));
        corpus::write_history(folder, commits)?;
        println!("--history, {commits} commits: {:.1} ms", check(folder, &["--history"], 5)?);
    }
    println!(
        "--staged, that repository unchanged: {:.1} ms",
        check(&root.join("history-10000"), &["--staged"], 5)?
    );
    Ok(())
}

fn check(folder: &Path, args: &[&str], runs: usize) -> Result<f64> {
    median(
        runs,
        Command::new(CANDLINT).args(["check", "--format=json"]).args(args).current_dir(folder),
    )
}

/// In milliseconds, after one run to fill the caches.
fn median(runs: usize, command: &mut Command) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..=runs {
        let start = Instant::now();
        if !matches!(command.stdout(Stdio::null()).status()?.code(), Some(0 | 1)) {
            return Err(format!("{command:?} could not run").into());
        }
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(middle(&mut times[1..]))
}

fn middle(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
