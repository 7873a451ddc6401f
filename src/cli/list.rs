//! `candlint list`.

use std::collections::HashSet;

use chrono::NaiveDate;

use super::args::ListArgs;
use super::console::{Console, Status};
use crate::expr::{Expect, Program};
use crate::inspect::Query;
use crate::linter::{Job, Role, Run, RunOptions};
use crate::policy::Policy;
use crate::report::RecordsWriter;
use crate::words::count;
use crate::workspace::{self, Error, Mode, Options, kind_named};

/// The maximum number of errors shown. One absent field fails on every record, so a few are enough.
const MOST_ERRORS: usize = 5;

pub fn run(args: &ListArgs, console: Console) -> Result<Status, Error> {
    let mode = if args.history { Mode::History } else { Mode::Files };
    let options = Options { skips_baseline: true, ..args.policy.options()? };
    let run = Run::prepare(&RunOptions {
        options,
        paths: args.paths.clone(),
        mode,
        ..RunOptions::default()
    })?;
    let jobs: Vec<_> = run.jobs.iter().filter(|job| job.role == Role::Named).collect();
    let queries = jobs
        .iter()
        .map(|job| query(&job.linter.project.policy, args))
        .collect::<Result<Vec<_>, _>>()?;
    let titles: Vec<_> = args
        .show
        .iter()
        .map(|it| workspace::redact(it.strip_prefix("self.").unwrap_or(it)).to_string())
        .collect();
    let (mut errors, mut is_empty) = (Vec::new(), false);
    console.print(|out| {
        let (mut writer, mut written) =
            (RecordsWriter::new(args.format, &titles, args.history, out)?, Ok(()));
        for (Job { linter, request, .. }, query) in jobs.iter().zip(&queries) {
            errors.extend(linter.list(request, query, &mut |row| {
                written = writer.write(&row);
                written.is_ok()
            }));
            std::mem::replace(&mut written, Ok(()))?;
        }
        writer.finish(console.table_width()).map(|rows| is_empty = rows == 0)
    })?;
    if is_empty && errors.is_empty() {
        console.note(&workspace::redact(&format!("no record of {} matches", args.kind)));
    }
    // Advice that several errors share is given once.
    let mut advised = HashSet::new();
    for error in errors.iter_mut().take(MOST_ERRORS).rev() {
        error.help.take_if(|help| !advised.insert(help.to_string()));
    }
    let more = errors.len().saturating_sub(MOST_ERRORS);
    errors.truncate(MOST_ERRORS);
    errors.extend(
        (more > 0).then(|| Error::new(format!("{} more like these", count(more, "error")))),
    );
    Ok(errors.iter().fold(Status::Passed, |_, error| console.error(error)))
}

fn query(policy: &Policy, args: &ListArgs) -> Result<Query, Error> {
    let kind = kind_named(policy, &args.kind)?;
    let compile = |flag: &str, text: &str, expect| -> Result<Program, Error> {
        policy
            .expression(kind, text, expect, args.history)
            .map_err(|error| Error::of_expression(flag, text, error))
    };
    Ok(Query {
        kind,
        condition: args
            .condition
            .as_deref()
            .map(|text| compile("--where", text, Expect::Bool))
            .transpose()?,
        columns: args
            .show
            .iter()
            .map(|text| compile("--show", text, Expect::Any))
            .collect::<Result<_, _>>()?,
        days: args.since.unwrap_or(NaiveDate::MIN)..=args.until.unwrap_or(NaiveDate::MAX),
    })
}
