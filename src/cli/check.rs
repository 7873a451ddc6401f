//! `candlint check`.

use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{CheckArgs, FailOn, PolicySide};
use super::{Console, Status, fix, progress, rules};
use crate::diagnostic::Severity;
use crate::git;
use crate::linter::Report;
use crate::report::{self, ReportContext};
use crate::vfs::plainly;
use crate::words::count;
use crate::workspace::{self, Error, Mode, Options, Outcome, PolicyFrom, Request, Run};

const STDIN: &str = "-";
const UNNAMED_STDIN: &str = "<stdin>";
/// One byte more than any format takes, so that more is refused as too large.
const MOST_STDIN_BYTES: u64 = (1 << 30) + 1;

pub fn run(args: &CheckArgs, console: Console) -> Result<Status, Error> {
    if let Some(jobs) = args.jobs {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.get().min(256)).build_global();
        pool.map_err(|error| {
            Error::new(format!("cannot start {}: {error}", count(jobs.get(), "thread")))
        })?;
    }
    let request = request(args)?;
    let mut run = Run::prepare(&request)?;
    let mut outcome = progress::shown_during(|progress| run.check(progress));
    outcome.notes.iter().for_each(|note| console.note(note));
    if let Some(empty) =
        outcome.emptiness().filter(|_| !args.allow_empty && request.mode == Mode::Files)
    {
        return Err(empty);
    }
    if args.fix && !args.diff {
        outcome = fix::write(&mut run, outcome, console)?;
    }
    if outcome.failures.is_empty() && args.diff {
        return fix::show(&mut run, outcome, args, console);
    }
    if outcome.failures.is_empty() && args.write_baseline {
        return write_baselines(&run, &outcome.report, console);
    }
    let Outcome { mut report, failures, .. } = outcome;
    if failures.is_empty() || !report.findings.is_empty() {
        write_report(args, &run, &mut report, console)?;
    }
    let status = status(args, &report);
    // The process is about to end, and freeing a policy piece by piece takes a while.
    std::mem::forget((run, report));
    Ok(failures.iter().fold(status, |_, failure| console.failure(failure)))
}

pub fn status(args: &CheckArgs, report: &Report) -> Status {
    if report.fails_at(threshold(args)) { Status::Findings } else { Status::Passed }
}

fn threshold(args: &CheckArgs) -> Severity {
    match args.fail_on {
        FailOn::Error => Severity::Error,
        FailOn::Warning => Severity::Warning,
    }
}

fn request(args: &CheckArgs) -> Result<Request, Error> {
    let policy_from = if matches!(args.policy_from, Some(PolicySide::Head)) {
        PolicyFrom::Head
    } else {
        PolicyFrom::Base
    };
    let mode = match &args.base {
        Some(reference) => Mode::Base { reference: reference.clone(), policy_from },
        None if args.staged => Mode::Staged,
        None if args.history => Mode::History,
        None => Mode::Files,
    };
    let (dashes, paths): (Vec<_>, Vec<_>) =
        args.paths.iter().cloned().partition(|path| path == Path::new(STDIN));
    let reads_stdin = !dashes.is_empty() || args.stdin_filename.is_some() && paths.is_empty();
    if reads_stdin && (mode != Mode::Files || args.fix) {
        return Err(Error::new(
            "standard input cannot be checked with --fix, --staged, --base or --history",
        ));
    }
    if args.stdin_filename.is_some() && !reads_stdin {
        return Err(Error::new("--stdin-filename needs `-` among the paths"));
    }
    let name = args.stdin_filename.clone().unwrap_or_else(|| UNNAMED_STDIN.into());
    let setup = Options {
        kind: args.kind.clone(),
        select: args.select.clone(),
        ignore: args.ignore.clone(),
        skips_baseline: args.write_baseline,
        ..args.policy.setup()?
    };
    let unsaved = reads_stdin.then(|| read_stdin(name)).transpose()?;
    Ok(Request { setup, paths, unsaved, mode, changed_only: args.changed_only })
}

fn read_stdin(name: PathBuf) -> Result<(PathBuf, Arc<[u8]>), Error> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(MOST_STDIN_BYTES).read_to_end(&mut bytes);
    read.map_err(|error| Error::new(format!("cannot read standard input: {}", plainly(&error))))?;
    Ok((name, bytes.into()))
}

fn write_baselines(run: &Run, report: &Report, console: Console) -> Result<Status, Error> {
    for job in &run.jobs {
        let (path, findings) = job.write_baseline(&report.findings)?;
        let mut note =
            format!("{} now holds {}", job.project.shown(&path), count(findings, "finding"));
        if job.project.config.spec.baseline.is_none() {
            note += "; name it under `baseline` in candlint.yaml to apply it";
        }
        console.note(&workspace::redact(&note));
    }
    Ok(Status::Passed)
}

fn write_report(
    args: &CheckArgs,
    run: &Run,
    report: &mut Report,
    console: Console,
) -> Result<(), Error> {
    let git_root = || git::find_root(run.jobs.first()?.snapshot.targets.first()?);
    let base = args.format.is_for_a_code_host().then(git_root).flatten();
    workspace::show_paths_from(base.as_deref().unwrap_or(&run.cwd), &mut report.findings);
    let context = ReportContext {
        sources: &|file, regions| run.masked(file, regions, &report.secrets),
        about: &|id| {
            run.jobs.iter().find_map(|job| {
                Some(rules::about(&job.project, job.project.policy.rule_named(id)?))
            })
        },
        style: if args.output.is_some() { console.style(false) } else { console.stdout_style() },
        fail_on: threshold(args),
    };
    let mut note = None;
    emit(args, &run.cwd, console, |out| {
        report::write(args.format, report, &context, out).map(|left_out| note = left_out)
    })?;
    note.iter().for_each(|note| console.note(&workspace::redact(note)));
    Ok(())
}

/// Writes to `--output`, or else to standard output.
pub fn emit(
    args: &CheckArgs,
    cwd: &Path,
    console: Console,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let Some(path) = args.output.as_ref().filter(|path| *path != Path::new(STDIN)) else {
        return console.print(write).map(drop);
    };
    let path = cwd.join(path);
    let write_file = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut out = BufWriter::new(std::fs::File::create(&path)?);
        write(&mut out).and_then(|()| out.flush())
    };
    write_file().map_err(|error| Error::of_io("write", &path, cwd, &error))
}
