//! `candlint review`.

use std::sync::Arc;

use super::args::{DecisionArgs, ListFormat, ReviewArgs, ReviewCommand};
use super::console::{Console, Status};
use super::{progress, signals};
use crate::diagnostic::{QueueRow, Verb};
use crate::inspect::Decided;
use crate::linter::review::{Order, Query};
use crate::linter::{Run, RunOptions};
use crate::report::{self, visible};
use crate::words::count;
use crate::workspace::{Error, PolicyResolver};
use crate::{git, paths};

/// The most keys that the message of the commit names.
const MOST_NAMED: usize = 3;
const OTHER_DECISIONS: &str = "Take care: these files also hold earlier decisions that are not committed.\n\
    Your commit takes them too, so undo any that is not yours.";
const STILL_FAULTY: &str = "The errors above still fail the gate: correct those records, or delete them.\n\
    If one is a secret, it has to come out of each commit of this branch too.";

pub fn run(args: &ReviewArgs, console: Console) -> Result<Status, Error> {
    match &args.command {
        None => list(args, console),
        Some(ReviewCommand::Approve(args)) => decide(Verb::Approve, args, "", console),
        Some(ReviewCommand::Reject(args)) => {
            decide(Verb::Reject, &args.decision, &args.reason, console)
        }
        Some(ReviewCommand::Withdraw(args)) => {
            decide(Verb::Withdraw, &args.decision, &args.reason, console)
        }
    }
}

fn list(args: &ReviewArgs, console: Console) -> Result<Status, Error> {
    let mut run = Run::prepare(&RunOptions {
        options: args.policy.options()?,
        paths: args.paths.clone(),
        review: Some(Arc::new(Query::Waiting)),
        ..RunOptions::default()
    })?;
    let outcome = progress::shown_during(|progress| run.review(progress));
    let rows: Vec<_> = outcome.reviewed.iter().map(|record| &record.row).collect();
    let unreviewed = run.unreviewed(&outcome);
    let errors: Vec<_> = outcome.errors.iter().chain(&unreviewed).collect();
    console.print(|out| match args.format {
        ListFormat::Json => report::queue_json(&rows, out),
        ListFormat::Human if rows.is_empty() && !errors.is_empty() => Ok(()),
        ListFormat::Human => report::write_queue(&rows, console.stdout_style().width, out),
    })?;
    let status = errors.iter().fold(Status::Passed, |_, error| console.error(error));
    // The process is about to end, and freeing a long queue takes a while.
    std::mem::forget((run, outcome));
    Ok(status)
}

fn decide(
    verb: Verb,
    args: &DecisionArgs,
    reason: &str,
    console: Console,
) -> Result<Status, Error> {
    let options = args.policy.options()?;
    let project = || vec![PolicyResolver::default().root_of(&options.cwd, &options).folder];
    let paths = if args.paths.is_empty() { project() } else { args.paths.clone() };
    let order = Arc::new(Order::new(verb, &args.keys, args.by.clone(), reason.to_owned()));
    let review = Some(Arc::new(Query::Decide(Arc::clone(&order))));
    let mut run = Run::prepare(&RunOptions { options, paths, review, ..RunOptions::default() })?;
    let decided = progress::shown_during(|progress| run.decide(&order, progress))?;
    let (style, done) = (console.stdout_style(), verb.participle());
    if !decided.errors.is_empty() {
        let sources = |file: &_, regions: &_| run.masked(file, regions, &decided.report.secrets);
        console.print(|out| {
            report::write_diagnostics(&decided.errors, &sources, style, out)?;
            let errors = count(decided.errors.len(), "error");
            writeln!(out, "Nothing was {done}: that would leave {errors}.")
        })?;
        return Ok(Status::Findings);
    }
    let others = progress::shown_during(|progress| run.uncommitted_decisions(&decided, progress));
    signals::deferred_during(|_| run.write_decision(&decided.writes))?;
    console.print(|out| {
        report::write_records(&Vec::from_iter(&decided.rows), style.width, out)?;
        if !others.is_empty() {
            writeln!(out, "{OTHER_DECISIONS}")?;
            report::write_decisions(&others, style.width, out)?;
        }
        if decided.rows.iter().any(QueueRow::has_error) {
            writeln!(out, "{STILL_FAULTY}\n")?;
        }
        let (records, is_one) = (count(decided.rows.len(), "record"), decided.rows.len() == 1);
        write!(out, "{records} {} {done}.", if is_one { "was" } else { "were" })?;
        match commit_commands(verb, &decided, &run) {
            Some(commands) => writeln!(out, " Read the diff, and commit it:\n{commands}"),
            None => writeln!(out),
        }
    })
}

/// The commands that commit just the files of a decision. `None` outside a repository.
fn commit_commands(verb: Verb, decided: &Decided, run: &Run) -> Option<String> {
    git::find_root(&decided.writes.first()?.path)?;
    let quoted = |text: &str| visible(&shlex::try_quote(text).unwrap_or_default());
    let redactor =
        run.jobs.first()?.linter.project.policy.detectors.redactor(Some(&decided.report.secrets));
    let pathspecs = decided.writes.iter().map(|write| {
        let path = redactor.path(&paths::shown_from(&run.cwd, &write.path)).to_string();
        let is_pattern = path.starts_with(':') || path.contains(['*', '?', '[', '\\']);
        quoted(&if is_pattern { format!(":(literal){path}") } else { path })
    });
    let pathspecs = Vec::from_iter(pathspecs).join(" ");
    let (first, rest) = verb.name().split_at(1);
    let message = quoted(&format!("{}{rest} {}", first.to_uppercase(), subject(&decided.rows)));
    let commit = if decided.has_signers { "git -c gpg.format=ssh commit -S" } else { "git commit" };
    Some(format!("  git add -- {pathspecs}\n  {commit} -m {message} -- {pathspecs}"))
}

/// The records' keys if they are few and plain, and otherwise their number.
fn subject(rows: &[QueueRow]) -> String {
    let keys: Vec<_> = rows.iter().map(|row| row.name.key.as_str()).collect();
    let is_plain = |key: &&str| key.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    match keys.len() <= MOST_NAMED && keys.iter().all(is_plain) {
        true => keys.join(", "),
        false => count(keys.len(), "record"),
    }
}
