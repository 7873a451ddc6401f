//! Times the release binary on generated projects: `cargo bench`, or `cargo bench -- files notes git editor`.
//!
//! The benchmark needs git, and compares with ripgrep if `rg` is on the `PATH`. Measuring memory
//! needs Linux and GNU time.
#![allow(clippy::print_stdout)]

mod corpus;
mod editor;
mod notes;

use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;
use std::{fs, io};

use serde_json::json;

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
    if is_chosen("notes") {
        markdown(root)?;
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
        beside_ripgrep(name, root, path, runs)?;
    }
    ["large", "large.jsonl"].into_iter().for_each(|path| peak_memory(root, path));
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

fn markdown(root: &Path) -> Result<()> {
    notes::write_files(&root.join("notes"), 2_000)?;
    beside_ripgrep("one note", root, &format!("notes/{}", notes::path(2)), 101)?;
    beside_ripgrep("2,000 notes", root, "notes", 11)?;

    for (name, path) in [("a note", "memory-bank/new.md"), ("another file", "src/new.rs")] {
        let write = json!({"file_path": root.join(path), "content": notes::note(2, 3)});
        let event = json!({"hook_event_name": "PreToolUse", "cwd": root, "tool_name": "Write", "tool_input": write});
        fs::write(root.join("event.txt"), event.to_string())?;
        let hook = || {
            let event = fs::File::open(root.join("event.txt"))?;
            Command::new(CANDLINT).arg("hook").stdin(event).stdout(Stdio::null()).status()
        };
        println!("the hook on {name}: {:.1} ms", median(101, hook)?);
    }

    fs::create_dir_all(root.join("huge"))?;
    fs::write(root.join("huge/MEMORY.md"), notes::note(0, 20_000))?;
    beside_ripgrep("a 20 MB note", root, "huge", 3)?;
    peak_memory(root, "huge");

    for commits in [1_000, 10_000] {
        let folder = &root.join(format!("stale-{commits}"));
        notes::write_history(folder, commits)?;
        println!(
            "stale citations, {commits} commits: {:.1} ms, git log --name-status -M {:.1} ms",
            check(folder, &[], 5)?,
            time(folder, "git", &["log", "--name-status", "-M"], 5)?
        );
    }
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

fn beside_ripgrep(name: &str, root: &Path, path: &str, runs: usize) -> Result<()> {
    let ours = check(root, &[path], runs)?;
    let floor = time(root, "rg", &["--hidden", "-c", "AKIA", path], runs);
    let floor = floor.map(|floor| format!(", ripgrep {floor:.1} ms")).unwrap_or_default();
    println!("{name}: {ours:.1} ms{floor}");
    Ok(())
}

fn peak_memory(root: &Path, path: &str) {
    let args = ["-qf", "%M", CANDLINT, "check", "--format=json", path];
    if let Ok(output) = Command::new("time").args(args).current_dir(root).output() {
        let report = String::from_utf8_lossy(&output.stderr);
        println!("peak memory, {path}: {} kB", report.lines().last().unwrap_or_default());
    }
}

fn check(folder: &Path, args: &[&str], runs: usize) -> Result<f64> {
    time(folder, CANDLINT, &[&["check", "--format=json"], args].concat(), runs)
}

fn time(folder: &Path, program: &str, args: &[&str], runs: usize) -> Result<f64> {
    let mut command = Command::new(program);
    command.args(args).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    median(runs, || command.status()).map_err(|why| format!("{program} {args:?}: {why}").into())
}

/// The median time in milliseconds, after one run to warm the caches.
fn median(runs: usize, mut run: impl FnMut() -> io::Result<ExitStatus>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..=runs {
        let start = Instant::now();
        let status = run()?;
        if !matches!(status.code(), Some(0 | 1)) {
            return Err(status.to_string().into());
        }
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(middle(&mut times[1..]))
}

fn middle(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
