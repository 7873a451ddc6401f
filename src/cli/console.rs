//! Standard output and standard error: colour, width, and a pipe that closes early.

use std::env;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use clap::ColorChoice;

use crate::detect::Redacted;
use crate::report::{self, Style, visible};
use crate::vfs::io_message;
use crate::workspace::{self, Error};

/// The fixed width for output to a file or a pipe, so that the output is reproducible.
const PLAIN_WIDTH: usize = 100;
const TABLE_WIDTH: usize = 80;
const WIDEST: usize = 140;

/// The exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Passed = 0,
    Findings = 1,
    CouldNotRun = 2,
}

#[derive(Clone, Copy)]
pub struct Console {
    color: ColorChoice,
}

impl Console {
    pub fn new(color: ColorChoice) -> Self {
        Self { color }
    }

    /// Prints help, the version, or what is wrong with the arguments.
    pub fn usage(error: &clap::Error) -> Status {
        let text = error.to_string();
        // clap quotes the arguments, and one of them may be a secret.
        let _ = match error
            .use_stderr()
            .then(|| workspace::redact(&text))
            .filter(|redacted| redacted.as_str() != text)
        {
            Some(redacted) => write!(io::stderr(), "{redacted}"),
            None => error.print(),
        };
        if error.use_stderr() { Status::CouldNotRun } else { Status::Passed }
    }

    /// `COLUMNS`, or else the terminal's width.
    pub fn table_width(self) -> usize {
        let given = env::var("COLUMNS").ok().and_then(|columns| columns.parse::<u16>().ok());
        let of_terminal =
            || Some(io::stdout().is_terminal().then(terminal_size::terminal_size)??.0.0);
        given.filter(|&columns| columns > 0).or_else(of_terminal).map_or(TABLE_WIDTH, usize::from)
    }

    pub fn stdout_style(self) -> Style {
        self.style(io::stdout().is_terminal())
    }

    pub fn style(self, is_terminal: bool) -> Style {
        let is_set =
            |name| env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0");
        // A Windows console shows escape codes as text until it is told otherwise.
        let takes_codes =
            is_terminal && anstyle_query::windows::enable_ansi_colors().unwrap_or(true);
        let color = match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) => {
                false
            }
            ColorChoice::Auto => {
                is_set("CLICOLOR_FORCE")
                    || takes_codes && env::var_os("TERM").is_none_or(|term| term != "dumb")
            }
        };
        let columns = is_terminal.then(terminal_size::terminal_size).flatten();
        Style {
            color,
            width: columns.map_or(PLAIN_WIDTH, |(width, _)| usize::from(width.0).min(WIDEST)),
        }
    }

    /// Writes to standard output. A broken pipe is no error.
    pub fn print(
        self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Status, Error> {
        let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot write to standard output: {}", io_message(&error))))
            }
            _ => Ok(Status::Passed),
        }
    }

    /// Writes to the file `output`, or with none or `-` to standard output.
    pub fn print_to(
        self,
        output: Option<&Path>,
        cwd: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let Some(path) = output.filter(|path| *path != Path::new("-")) else {
            return self.print(write).map(drop);
        };
        let path = cwd.join(path);
        let write_file = || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            let mut out = BufWriter::new(std::fs::File::create(&path)?);
            write(&mut out).and_then(|()| out.flush())
        };
        write_file().map_err(|error| Error::of_io("write", &path, cwd, &error))
    }

    pub fn note(self, text: &Redacted) {
        self.write_stderr("note", "36", text);
    }

    /// Shows why the command could not run.
    pub fn error(self, error: &Error) -> Status {
        let _ = self.config_errors(
            error,
            self.style(io::stderr().is_terminal()),
            &mut io::stderr().lock(),
        );
        self.write_stderr("error", "31", &error.message);
        error.help.iter().for_each(|help| self.write_stderr(" help", "36", help));
        Status::CouldNotRun
    }

    /// Writes configuration and policy errors with source excerpts.
    pub fn config_errors(self, error: &Error, style: Style, out: &mut dyn Write) -> io::Result<()> {
        report::write_diagnostics(&error.findings, &|file, _| error.masked(file), style, out)
    }

    /// Writes a labelled line to standard error. Ignores write errors, which cannot be reported.
    fn write_stderr(self, word: &str, color: &str, text: &Redacted) {
        let text = visible(text.as_str());
        let _ = if self.style(io::stderr().is_terminal()).color {
            writeln!(io::stderr(), "\x1b[1;{color}m{word}:\x1b[0m {text}")
        } else {
            writeln!(io::stderr(), "{word}: {text}")
        };
    }
}
