//! Parses the arguments, and runs the command that they name.

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use super::args::{Cli, Command, SchemaOf};
use super::console::{Console, Status};
use super::{
    check, context, eval, explain, hook, impact, init, list, review, rules, test, wildcards,
};
use crate::config::{ConfigSpec, json_schema};
use crate::policy::PolicySpec;
use crate::workspace::Error;

/// Runs the `candlint` program on this process's arguments.
pub fn main() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(cli) => {
            let console = Console::new(cli.color);
            dispatch(cli.command, console).unwrap_or_else(|error| console.error(&error))
        }
        Err(error) => Console::usage(&error),
    };
    ExitCode::from(status as u8)
}

fn dispatch(mut command: Command, console: Console) -> Result<Status, Error> {
    if let Some(paths) = command.paths().filter(|_| cfg!(windows)) {
        *paths = paths.iter().flat_map(|path| wildcards::expanded(path)).collect();
    }
    match command {
        Command::Check(check) => check::run(&check, console),
        Command::Rules { policy, format } => rules::run(&policy.options()?, format, console),
        Command::Explain { name, file, policy } => {
            explain::run(&policy.options()?, &name, file.as_deref(), console)
        }
        Command::Context(args) => context::run(&args, console),
        Command::Review(args) => review::run(&args, console),
        Command::Impact(args) => impact::run(&args, console),
        Command::List(args) => list::run(&args, console),
        Command::Test { paths, policy } => test::run(&policy.options()?, &paths, console),
        Command::Eval { expression, file } => eval::run(&expression, file.as_deref(), console),
        Command::Hook(args) => hook::run(&args, console),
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
