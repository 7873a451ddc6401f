//! `candlint hook`.

use std::io::{self, Read};
use std::time::Duration;
use std::{env, panic, process, thread};

use super::args::{HookArgs, HookCommand, HookSettings};
use super::console::{Console, Status};
use crate::hook::{self, MOST_PAYLOAD_BYTES};
use crate::report::visible;
use crate::vfs::io_message;
use crate::workspace::{self, Error};

/// The hook's time limit. It is below the timeout that `install` sets for the agent, because the
/// agent allows the write when its own timeout expires.
const TIME_LIMIT: Duration = Duration::from_secs(20);

pub fn run(args: &HookArgs, console: Console) -> Result<Status, Error> {
    match &args.command {
        Some(HookCommand::Install(settings)) => install(settings, console),
        Some(HookCommand::Uninstall(HookSettings { agent, user })) => {
            let (path, has_changed) = hook::uninstall(agent, *user)?;
            let done = if has_changed {
                "Took the hook out of"
            } else {
                "There is no hook of candlint's in"
            };
            console.print(|out| writeln!(out, "{done} {}.", visible(&path)))
        }
        None => {
            fail_closed(console);
            let mut payload = Vec::new();
            let read = io::stdin().take(MOST_PAYLOAD_BYTES as u64 + 1).read_to_end(&mut payload);
            read.map_err(|error| {
                Error::new(format!("cannot read standard input: {}", io_message(&error)))
            })?;
            let answer = hook::answer(payload, args.agent)?;
            console.print(|out| writeln!(out, "{answer}"))
        }
    }
}

fn install(HookSettings { agent, user }: &HookSettings, console: Console) -> Result<Status, Error> {
    let (path, has_changed) = hook::install(agent, *user)?;
    let program = format!("candlint{}", env::consts::EXE_SUFFIX);
    if !env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|it| it.join(&program).is_file())
    {
        console.note(&workspace::redact(
            "candlint is not on the PATH, where the agent will look for it",
        ));
    }
    let done = if has_changed { "Added the hook to" } else { "The hook is already in" };
    console.print(|out| writeln!(out, "{done} {}. {}", visible(&path), agent.next_steps))
}

/// Makes a crash or a hang end in exit status 2 with a reason, the one refusal that every host honours.
fn fail_closed(console: Console) {
    let refuse = move |why: &str| {
        process::exit(
            console.error(&Error::new(format!("candlint {why}, so this was not checked"))) as i32,
        )
    };
    panic::set_hook(Box::new(move |_| refuse("failed")));
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(TIME_LIMIT);
        refuse("ran out of time")
    });
}
