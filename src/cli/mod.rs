//! Arguments, printing and exit status. No other module prints.

mod args;
mod check;
mod console;
mod eval;
mod fix;
mod init;
mod progress;
mod rules;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::args::{Cli, Command, SchemaOf};
use self::console::Console;
use crate::config::ConfigSpec;
use crate::owner_file::json_schema;
use crate::policy::{Builtins, PolicySpec};
use crate::words::{count, listed};
use crate::workspace::{self, Error, Options};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Passed = 0,
    Findings = 1,
    CouldNotRun = 2,
}

/// Runs the `candlint` program on this process's arguments.
pub fn main() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(cli) => {
            let console = Console::new(cli.color);
            dispatch(cli.command, console).unwrap_or_else(|failure| console.failure(&failure))
        }
        Err(error) => Console::usage(&error),
    };
    ExitCode::from(status as u8)
}

fn dispatch(command: Command, console: Console) -> Result<Status, Error> {
    match command {
        Command::Check(check) => check::run(&check, console),
        Command::Rules { policy, format } => rules::list(&policy.setup()?, format, console),
        Command::Explain { rule, policy } => rules::explain(&policy.setup()?, &rule, console),
        Command::Test { paths, policy } => test(&policy.setup()?, &paths, console),
        Command::Eval { expression, file } => eval::run(&expression, file.as_deref(), console),
        Command::Init => init::run(console),
        Command::Schema { of: SchemaOf::Policy } => {
            console.print(|out| writeln!(out, "{:#}", json_schema::<PolicySpec>()))
        }
        Command::Schema { of: SchemaOf::Config } => {
            console.print(|out| writeln!(out, "{:#}", json_schema::<ConfigSpec>()))
        }
        Command::Completions { shell } => {
            // clap_complete panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "candlint", &mut script);
            console.print(|out| out.write_all(&script))
        }
        Command::Lsp { .. } => {
            let was_shut_down = crate::lsp::serve(std::io::stdin(), &mut std::io::stdout());
            Ok(if was_shut_down { Status::Passed } else { Status::Findings })
        }
    }
}

impl args::PolicyArgs {
    fn setup(&self) -> Result<Options, Error> {
        let builtins = if self.no_builtin { Builtins::Off } else { Builtins::On };
        Ok(Options {
            config: self.config.clone(),
            policies: self.policies.clone(),
            builtins,
            ..Options::here()?
        })
    }
}

fn test(setup: &Options, paths: &[std::path::PathBuf], console: Console) -> Result<Status, Error> {
    let workspace::TestResults { passed, failed, untested } =
        workspace::test_examples(setup, paths)?;
    let failures = failed.mistakes.len();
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
        console.mistakes(&failed, console.stdout_style(), out)?;
        writeln!(
            out,
            "Ran {}: {passed} passed, {failures} failed.",
            count(passed + failures, "example")
        )
    })?;
    Ok(if failures == 0 { Status::Passed } else { Status::Findings })
}
