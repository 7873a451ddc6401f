//! `candlint init`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::console::{Console, Status};
use crate::config;
use crate::workspace::{Error, Options};

const POLICY_PATH: &str = "policy/notes.yaml";
const FILES: [(&str, &str); 2] =
    [(POLICY_PATH, include_str!("policy.yaml")), (config::FILE_NAME, include_str!("config.yaml"))];

pub fn run(console: Console) -> Result<Status, Error> {
    let cwd = Options::here()?.cwd;
    if let Some((taken, _)) =
        FILES.iter().rev().find(|(name, _)| cwd.join(name).symlink_metadata().is_ok())
    {
        let help =
            "Edit it, or run `candlint init` in an empty folder to see the examples.".to_owned();
        return Err(
            Error::new(format!("{taken} already exists, so nothing was written")).help(help)
        );
    }
    for (name, text) in FILES {
        create(&cwd.join(name), text)
            .map_err(|error| Error::of_io("write", &cwd.join(name), &cwd, &error))?;
    }
    console.print(|out| {
        writeln!(out, "Wrote {} and {POLICY_PATH}. Next:", config::FILE_NAME)?;
        writeln!(out, "  candlint test policy    runs the example rule's examples")?;
        writeln!(out, "  candlint check          lints this project")
    })
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(text.as_bytes())
}
