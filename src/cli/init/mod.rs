//! `candlint init`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::console::{Console, Status};
use crate::config;
use crate::vfs::ListedFile;
use crate::words::count;
use crate::workspace::{Error, Options, PathClaims, Project};

/// The kinds that markdown.yaml has rules for.
const MARKDOWN_KINDS: [&str; 4] =
    ["memory/note", "memory/index", "instructions/file", "instructions/rule"];
const POLICY_PATH: &str = "policy/notes.yaml";

pub fn run(console: Console) -> Result<Status, Error> {
    let options = Options::here()?;
    let cwd = &options.cwd;
    if let Some(taken) = [config::FILE_NAME, POLICY_PATH]
        .iter()
        .find(|name| cwd.join(name).symlink_metadata().is_ok())
    {
        let help =
            "Edit it, or run `candlint init` in an empty folder to see the examples.".to_owned();
        return Err(
            Error::new(format!("{taken} already exists, so nothing was written")).help(help)
        );
    }
    let found = markdown_files(&options);
    let policy =
        if found == 0 { include_str!("records.yaml") } else { include_str!("markdown.yaml") };
    for (name, text) in [(POLICY_PATH, policy), (config::FILE_NAME, include_str!("config.yaml"))] {
        create(&cwd.join(name), text)
            .map_err(|error| Error::of_io("write", &cwd.join(name), cwd, &error))?;
    }
    console.print(|out| {
        if found > 0 {
            writeln!(
                out,
                "Found {} for agents, so the policy is for Markdown.",
                count(found, "Markdown file")
            )?;
        }
        writeln!(out, "Wrote {} and {POLICY_PATH}. Next:", config::FILE_NAME)?;
        writeln!(out, "  candlint test policy    runs the policy's examples")?;
        writeln!(out, "  candlint check          lints this project")
    })
}

/// How many files below the working folder the Markdown policy would cover.
fn markdown_files(options: &Options) -> usize {
    let Ok(project) = Project::without_baseline(&options.cwd, options) else { return 0 };
    let vfs = project.on_disk(vec![options.cwd.clone()]);
    let claims = PathClaims::new(&project, &vfs);
    let wanted: Vec<_> =
        MARKDOWN_KINDS.iter().filter_map(|name| project.policy.kind_named(name)).collect();
    let is_covered = |listed: &&ListedFile| {
        claims.of(&listed.file, false).kinds.iter().any(|kind| wanted.contains(kind))
    };
    vfs.list(&claims).files.iter().filter(is_covered).count()
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(text.as_bytes())
}
