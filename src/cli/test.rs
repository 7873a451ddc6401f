//! `candlint test`.

use std::path::PathBuf;

use super::console::{Console, Status};
use crate::testing::{TestResults, test_examples};
use crate::words::{count, listed};
use crate::workspace::{self, Error, Options};

pub fn run(options: &Options, paths: &[PathBuf], console: Console) -> Result<Status, Error> {
    let TestResults { passed, failed, untested } = test_examples(options, paths)?;
    let failures = failed.findings.len();
    if passed + failures == 0 {
        return Err(Error::new("there are no examples to run")
            .help("Give a rule `examples`, with a `pass` and a `fail` list.".to_owned()));
    }
    if !untested.is_empty() {
        console.note(&workspace::redact(&format!(
            "there are no examples for {}",
            listed(untested.iter().map(|id| &**id), "or")
        )));
    }
    console.print(|out| {
        console.config_errors(&failed, console.stdout_style(), out)?;
        writeln!(
            out,
            "Ran {}: {passed} passed, {failures} failed.",
            count(passed + failures, "example")
        )
    })?;
    Ok(if failures == 0 { Status::Passed } else { Status::Findings })
}
