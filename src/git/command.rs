//! Starts git read-only, with settings that override the user's configuration.

use std::ffi::OsStr;
use std::io::{self, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Output, Stdio};
use std::{env, thread};

use super::error::Error;
use super::locate::GitEnv;

const SETTINGS: [(&str, &str); 4] = [
    ("GIT_OPTIONAL_LOCKS", "0"),
    // Replace refs and grafts would let local state hide a commit or swap a file.
    ("GIT_NO_REPLACE_OBJECTS", "1"),
    ("GIT_GRAFT_FILE", ""),
    ("LC_ALL", "C"),
];

const PATHSPEC_VARIABLES: [&str; 4] =
    ["GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"];

/// One call of a git subcommand.
pub struct GitCommand {
    name: &'static str,
    command: Command,
}

impl GitCommand {
    pub fn new(git_env: &GitEnv, name: &'static str) -> Self {
        Self::configured(git_env, &[], name)
    }

    /// Like [`Self::new`], with `key=value` settings that override every configuration file.
    pub fn configured(git_env: &GitEnv, config: &[&OsStr], name: &'static str) -> Self {
        let mut command = Command::new("git");
        git_env.apply(&mut command);
        command.envs(SETTINGS);
        for variable in PATHSPEC_VARIABLES {
            command.env_remove(variable);
        }
        // In a partial clone git would fetch, and store, each absent file. Only the user may ask for that.
        if env::var_os("GIT_NO_LAZY_FETCH").is_none() {
            command.env("GIT_NO_LAZY_FETCH", "1");
        }
        #[cfg(test)]
        super::tests::ignore_user_config(&mut command);
        command.args([
            "--no-pager",
            "-c",
            "core.fsmonitor=false",
            "-c",
            "core.useReplaceRefs=false",
        ]);
        command.args(config.iter().flat_map(|setting| [OsStr::new("-c"), setting]));
        command.arg(name);
        Self { name, command }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.command.env(name, value);
        self
    }

    /// The standard output of a call that must succeed.
    pub fn run(self) -> Result<Vec<u8>, Error> {
        self.run_with_input(&[])
    }

    pub fn run_with_input(mut self, input: &[u8]) -> Result<Vec<u8>, Error> {
        let output = self.wait(input).map_err(cannot_run)?;
        self.stdout(output)
    }

    /// Like [`Self::run`], but exit status 1 means "no" and gives `None`.
    pub fn run_optional(mut self) -> Result<Option<Vec<u8>>, Error> {
        let output = self.wait(&[]).map_err(cannot_run)?;
        if output.status.code() == Some(1) { Ok(None) } else { self.stdout(output).map(Some) }
    }

    /// Starts git with piped input and output. Standard error is dropped, since a full pipe would
    /// stall it.
    pub fn spawn(mut self) -> Result<(ChildStdin, BufReader<ChildStdout>, KillOnDrop), Error> {
        self.command
            .env("GIT_FLUSH", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut process = KillOnDrop(self.command.spawn().map_err(cannot_run)?);
        let pipes = process.0.stdin.take().zip(process.0.stdout.take());
        let (input, output) = pipes.ok_or(Error::UnexpectedOutput(self.name))?;
        Ok((input, BufReader::with_capacity(64 << 10, output), process))
    }

    fn wait(&mut self, input: &[u8]) -> io::Result<Output> {
        self.command.env("GIT_FLUSH", "0");
        if input.is_empty() {
            return self.command.output();
        }
        let mut child = self
            .command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let stdin = child.stdin.take();
        thread::scope(|scope| {
            // Ignore a failed write: it means that git died, and the exit status says more.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        })
    }

    fn stdout(&self, output: Output) -> Result<Vec<u8>, Error> {
        if output.status.success() {
            return Ok(output.stdout);
        }
        // Join into one line, so that a file name in git's message cannot start a line of a CI log.
        let stderr = String::from_utf8_lossy(&output.stderr);
        let words: Vec<_> = stderr
            .split(|c: char| c == ' ' || c.is_control())
            .filter(|word| !matches!(*word, "" | "fatal:" | "error:"))
            .collect();
        let reason = if words.is_empty() { output.status.to_string() } else { words.join(" ") };
        Err(Error::Failed { command: self.name, reason })
    }
}

fn cannot_run(cause: io::Error) -> Error {
    Error::CannotRun { program: "git", cause }
}

pub struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
