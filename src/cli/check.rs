//! `candlint check`.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{CheckArgs, PolicySide};
use super::console::{Console, Status};
use super::{fix, progress, signals};
use crate::diagnostic::{FixSafety, Report, number_repeats};
use crate::git;
use crate::linter::{self, Outcome, Run, RunOptions};
use crate::report::{self, ReportContext, RuleInfo, Selection};
use crate::vfs::io_message;
use crate::words::count;
use crate::workspace::{self, Error, Mode, Options, PolicyFrom, Project, home_folder};

const STDIN: &str = "-";
const UNNAMED_STDIN: &str = "<stdin>";
/// The read limit for standard input. It is one byte over the largest format limit, so that longer
/// input is rejected as too large.
const MOST_STDIN_BYTES: u64 = (1 << 30) + 1;

pub fn run(args: &CheckArgs, console: Console) -> Result<Status, Error> {
    if let Some(jobs) = args.jobs {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.get().min(256)).build_global();
        pool.map_err(|error| {
            Error::new(format!("cannot start {}: {error}", count(jobs.get(), "thread")))
        })?;
    }
    if args.statistics && !args.format.has_statistics() {
        return Err(Error::new("--statistics goes with --format human, json or markdown"));
    }
    if args.unsafe_fixes && !args.fix && !args.diff {
        return Err(Error::new("--unsafe-fixes goes with --fix or --diff"));
    }
    let safety = FixSafety::certain_if(!args.unsafe_fixes);
    let options = run_options(args)?;
    let mut run = Run::prepare(&options)?;
    let mut outcome = progress::shown_during(|progress| run.check(progress));
    outcome.notes.iter().for_each(|note| console.note(note));
    if !args.allow_empty && options.mode == Mode::Files {
        outcome.nothing_checked().map_or(Ok(()), Err)?;
    }
    if args.fix && !args.diff {
        outcome = fix::write(&mut run, outcome, safety, console)?;
    }
    let has_findings = outcome.report.fails_at(args.fail_on.severity());
    let status = if has_findings { Status::Findings } else { Status::Passed };
    if outcome.errors.is_empty() && args.diff {
        return fix::show(&mut run, outcome, safety, args.output.as_deref(), console)
            .map(|()| status);
    }
    if outcome.errors.is_empty() && args.write_baseline {
        let notes = signals::deferred_during(|_| run.write_baselines(&outcome.report))?;
        notes.iter().for_each(|note| console.note(note));
        return Ok(Status::Passed);
    }
    let Outcome { mut report, errors, .. } = outcome;
    if errors.is_empty() || !report.findings.is_empty() {
        write_report(args, &run, &mut report, &errors, console)?;
    }
    // The process is about to end, and freeing a policy piece by piece takes a while.
    std::mem::forget((run, report));
    Ok(errors.iter().fold(status, |_, error| console.error(error)))
}

fn run_options(args: &CheckArgs) -> Result<RunOptions, Error> {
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
    let options = Options {
        kind: args.kind.clone(),
        select: args.select.clone(),
        ignore: args.ignore.clone(),
        skips_baseline: args.write_baseline,
        ..args.policy.options()?
    };
    let unsaved = reads_stdin.then(|| read_stdin(name)).transpose()?;
    let home = args.user.then(home_folder).transpose()?;
    Ok(RunOptions {
        options,
        paths,
        unsaved,
        mode,
        changed_only: args.changed_only,
        no_ignore: args.no_ignore,
        no_cache: args.no_cache,
        home,
        ..RunOptions::default()
    })
}

fn read_stdin(name: PathBuf) -> Result<(PathBuf, Arc<[u8]>), Error> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(MOST_STDIN_BYTES).read_to_end(&mut bytes);
    read.map_err(|error| {
        Error::new(format!("cannot read standard input: {}", io_message(&error)))
    })?;
    Ok((name, bytes.into()))
}

fn write_report(
    args: &CheckArgs,
    run: &Run,
    report: &mut Report,
    errors: &[Error],
    console: Console,
) -> Result<(), Error> {
    // Code hosts need fingerprints that are unique across projects. `allow` needs each project's own.
    if args.format.is_for_a_code_host() && run.jobs.len() > 1 {
        number_repeats(&mut report.findings);
    }
    let git_root = || git::find_root(run.jobs.first()?.request.vfs.targets.first()?);
    let base = args.format.is_for_a_code_host().then(git_root).flatten();
    linter::show_paths_from(base.as_deref().unwrap_or(&run.cwd), &mut report.findings);
    let name = |project: &Project| {
        Some(project.shown(&project.root))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| ".".to_owned())
    };
    let counted = if args.statistics { &run.jobs[..] } else { &[] };
    let projects = counted.iter().map(|job| &job.linter.project);
    let projects: BTreeMap<_, _> =
        projects.map(|it| (&*it.root, workspace::redact_path(&name(it)))).collect();
    let projects = Vec::from_iter(projects);
    let context = ReportContext {
        statistics: args.statistics.then(|| (console.table_width(), &projects[..])),
        sources: &|file, regions| run.masked(file, regions, &report.secrets),
        about: &|id| rule_info(args, run, id),
        style: if args.output.is_some() { console.style(false) } else { console.stdout_style() },
        errors: &errors.iter().map(|error| error.message.clone()).collect::<Vec<_>>(),
        fail_on: args.fail_on.severity(),
    };
    let mut note = None;
    console.print_to(args.output.as_deref(), &run.cwd, |out| {
        report::write(args.format, report, &context, out).map(|left_out| note = left_out)
    })?;
    note.iter().for_each(|note| console.note(&workspace::redact(note)));
    Ok(())
}

fn rule_info(args: &CheckArgs, run: &Run, id: &str) -> Option<RuleInfo> {
    let projects = || run.jobs.iter().map(|job| &job.linter.project);
    let rule = projects()
        .find_map(|project| Some(RuleInfo::of(project, project.policy.rule_named(id)?)))?;
    // `--select` cannot isolate a `core` rule, which may report on the rules it would turn off.
    let is_core = rule.form.is_none();
    let selection = if args.select.iter().any(|name| name == id) {
        Selection::Named
    } else if !is_core && projects().all(|project| project.policy.rule_named(id).is_some()) {
        Selection::Possible
    } else {
        Selection::Unreliable
    };
    Some(RuleInfo { selection, ..rule })
}
