//! `candlint eval`.

use std::path::Path;

use super::console::{Console, Status};
use crate::expr::{Lets, Program};
use crate::linter::Linter;
use crate::report::json_text;
use crate::workspace::{Error, Options, Project};

pub fn run(expression: &str, path: Option<&Path>, console: Console) -> Result<Status, Error> {
    let program = Program::compile(expression, &Lets::default())
        .map_err(|error| Error::of_expression("the expression", expression, error))?;
    let options = Options::here()?;
    let path = path.map(|path| options.locate(path));
    // Load the project so that its own detectors also redact the output.
    let project = Project::without_baseline(path.as_ref().unwrap_or(&options.cwd), &options)?;
    let vfs = project.on_disk(Vec::new());
    let values = Linter::new(project).evaluate(&vfs, &program, path.as_deref())?;
    console.print(|out| {
        values.iter().try_for_each(|it| writeln!(out, "{}", json_text(&it.to_json().to_string())))
    })
}
