//! Evaluates one expression on the entries of a file, for `candlint eval`.

use std::path::Path;
use std::sync::OnceLock;

use crate::detect::{Redactor, Secrets};
use crate::expr::{Env, Program};
use crate::formats::Document;
use crate::linter::context::{LintContext, Progress};
use crate::linter::host::eval_host::EvalHost;
use crate::linter::host::view::HostFile;
use crate::linter::pipeline::Linter;
use crate::linter::rules::message::{EnvSecrets, with_redacted_env};
use crate::linter::scan::input_file::InputFile;
use crate::value::{Node, Value};
use crate::vfs::{File, Vfs};
use crate::workspace::Error;

impl Linter {
    /// The redacted value for each entry of the file at `path`, or a single value if there is no
    /// file.
    pub fn evaluate(
        &self,
        vfs: &Vfs,
        program: &Program,
        path: Option<&Path>,
    ) -> Result<Vec<Node>, Error> {
        self.for_each_entry(vfs, path, |env, host, secrets| {
            let known = EnvSecrets { record: Some(secrets), ..EnvSecrets::default() };
            let safe = || with_redacted_env(env, host, known, |env| program.value(&env).ok());
            let redactor = host.context.policy.detectors.redactor(Some(secrets));
            shown_value(program.value(env).map_err(|error| error.message), safe, redactor)
        })
    }

    /// Calls `work` with the variables of each entry of a file, its host, and the file's secrets.
    pub fn for_each_entry<T>(
        &self,
        vfs: &Vfs,
        path: Option<&Path>,
        work: impl Fn(&Env<'_>, &EvalHost<'_>, &Secrets) -> Result<T, String>,
    ) -> Result<Vec<T>, Error> {
        let progress = Progress::default();
        let context = LintContext::new(&self.project, vfs, &progress);
        let Some(path) = path else {
            let host = EvalHost::new(&context, HostFile::None);
            let value = work(&Env::new(&host), &host, &Secrets::default());
            return Ok(vec![value.map_err(Error::new)?]);
        };
        let input = InputFile::found(&context, File::at(&vfs.root, path));
        let bytes = vfs.overlay.read(&vfs.store, path);
        let bytes = bytes.map_err(|error| Error::of_io("read", path, &self.project.cwd, &error))?;
        let document = Document::read(input.claim.format, bytes);
        let (shown, source) = (self.project.shown(path), &document.source);
        if let Some(problem) = document.tree.problems.first() {
            let at = source.position(problem.span.start());
            let message = format!("{shown}:{}:{}: {}", at.line, at.column, problem.message);
            return Err(Error::new(message).help(problem.help.to_owned()));
        }
        let record_count = OnceLock::from(Some(document.entries().count()));
        let input = InputFile { record_count, ..input };
        let host = EvalHost::new(&context, HostFile::Open(&input, &document));
        let secrets = context.policy.detectors.secrets_of(&document);
        let evaluate = |entry: &Node| {
            let env = Env { record: Some(entry), ..Env::new(&host) };
            work(&env, &host, &secrets).map_err(|why| {
                Error::new(format!("{shown}:{}: {why}", source.position(entry.span.start()).line))
            })
        };
        document.entries().map(evaluate).collect()
    }
}

/// The value to display. A boolean comes from the real record. Any other value could reveal a
/// secret, so it comes from `safe`, which evaluates on a redacted copy.
pub fn shown_value(
    real: Result<Node, String>,
    safe: impl FnOnce() -> Option<Node>,
    redactor: Redactor<'_>,
) -> Result<Node, String> {
    match real? {
        flag @ Node { value: Value::Bool(_), .. } => Ok(flag),
        _ => Ok(redactor.tree(&safe().ok_or("the value depends on a secret, so it is not shown")?)),
    }
}
