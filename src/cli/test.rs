//! `candlint test`.

use std::path::PathBuf;

use super::console::{Console, Status};
use crate::detect::Redacted;
use crate::linter::Linter;
use crate::testing::{TestResults, test_examples};
use crate::words::{count, listed};
use crate::workspace::{self, Error, Options, PolicyResolver, Project};

pub fn run(options: &Options, paths: &[PathBuf], console: Console) -> Result<Status, Error> {
    let TestResults { passed, failed, untested } =
        test_examples(options, paths, &PolicyResolver::default())?;
    unused_kinds(options, paths).iter().for_each(|note| console.note(note));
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

/// Warnings about kinds that match no real file, which passing examples would not reveal. Empty if
/// the folder is not a project.
fn unused_kinds(options: &Options, paths: &[PathBuf]) -> Vec<Redacted> {
    let options = Options { policies: [&options.policies[..], paths].concat(), ..options.clone() };
    let project =
        Project::without_baseline(&options.cwd, &options).ok().filter(|it| it.has_own_root);
    project.map_or_else(Vec::new, |project| {
        let vfs = project.on_disk(vec![project.root.to_path_buf()]);
        Linter::new(project).unused_kinds(&vfs)
    })
}
