//! `candlint eval`.

use std::path::Path;

use super::{Console, Status};
use crate::detect::{Redactor, Secrets};
use crate::diagnostic::File;
use crate::expr::{Env, Lets, Program};
use crate::formats::{Document, Format};
use crate::linter::{EvalHost, Progress, secrets_of};
use crate::report::json_text;
use crate::value::{Node, Value};
use crate::vfs::{Store, Vfs};
use crate::workspace::{Error, Options, Project};

pub fn run(expression: &str, path: Option<&Path>, console: Console) -> Result<Status, Error> {
    let program = Program::compile(expression, &Lets::default()).map_err(|mistake| {
        let column = expression.get(..mistake.span.start).unwrap_or_default().chars().count() + 1;
        Error::new(format!("{} (at character {column} of the expression)", mistake.message))
            .help(mistake.help)
    })?;
    let setup = Options::here()?;
    let path = path.map(|path| setup.locate(path));
    // The project's own detectors know secrets too.
    let project = Project::without_baseline(path.as_ref().unwrap_or(&setup.cwd), &setup)?;
    let (snapshot, progress) =
        (Vfs::new(&project.root, Store::Disk, Vec::new()), Progress::default());
    let engine = project.engine(&snapshot, &progress);
    let detectors = &project.policy.detectors;

    let mut lines = Vec::new();
    if let Some(path) = &path {
        let (file, document) = (File::at(&project.root, path), read(&project, path)?);
        let secrets = secrets_of(detectors, &document);
        let host = EvalHost::new(&engine, Some(&file))
            .with_text(&document.source, document.entries().count());
        for record in document.entries() {
            let env =
                Env { record: Some(record), body: document.tree.body.as_ref(), ..Env::new(&host) };
            let place = || {
                format!(
                    "{}:{}: ",
                    project.shown(path),
                    document.source.position(record.span.start()).line
                )
            };
            let value =
                evaluate(&program, env, &host, &secrets, detectors.redactor(Some(&secrets)));
            lines.push(value.map_err(|why| Error::new(place() + &why))?);
        }
    } else {
        let (host, secrets) = (EvalHost::new(&engine, None), Secrets::default());
        lines.push(
            evaluate(&program, Env::new(&host), &host, &secrets, detectors.redactor(None))
                .map_err(Error::new)?,
        );
    }
    console.print(|out| {
        lines
            .iter()
            .try_for_each(|value| writeln!(out, "{}", json_text(&value.to_json().to_string())))
    })
}

fn read(project: &Project, path: &Path) -> Result<Document, Error> {
    let bytes =
        Store::Disk.read(path).map_err(|error| Error::of_io("read", path, &project.cwd, &error))?;
    let document = Document::read(Format::of_path(path), bytes);
    let Some(problem) = document.tree.problems.first() else { return Ok(document) };
    let at = document.source.position(problem.span.start());
    Err(Error::new(format!(
        "{}:{}:{}: {}",
        project.shown(path),
        at.line,
        at.column,
        problem.message
    ))
    .help(problem.help.to_owned()))
}

/// A yes or no is about the real record. Anything else could spell a secret, so it comes from a
/// redacted copy.
fn evaluate<'a>(
    program: &Program,
    env: Env<'_>,
    host: &EvalHost<'a>,
    secrets: &'a Secrets,
    redactor: Redactor<'_>,
) -> Result<Node, String> {
    let real = program.value(&env).map_err(|error| error.message)?;
    if matches!(real.value, Value::Bool(_)) {
        return Ok(real);
    }
    let [record, body] = [env.record, env.body].map(|node| node.map(|node| redactor.tree(node)));
    let host = host.hiding(Some(secrets));
    let safe =
        program.value(&Env { record: record.as_ref(), body: body.as_ref(), ..Env::new(&host) });
    safe.map(|value| redactor.tree(&value))
        .map_err(|_| "the value depends on a secret, so it is not shown".to_owned())
}
