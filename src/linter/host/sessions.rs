//! Builds `file.sessions`: the sessions in which a file is the first that a host loads.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::linter::context::LintContext;
use crate::linter::scan::input_file::InputFile;
use crate::loading::Session;
use crate::paths;
use crate::policy::{Host, Loads, Source};

pub fn sessions_of(context: &LintContext<'_>, input: &InputFile) -> Json {
    let (root, path) = (&*context.vfs.root, input.file.absolute());
    let real = |path: &Path| context.vfs.locate(path).map(|file| file.absolute());
    let describe = |host: &Host, folder: &Path| {
        let session = context.sessions.get((host.name.clone(), folder.to_owned()), || {
            Session::if_used(host, context.claims.host_files(folder))
        });
        let own = session
            .files
            .iter()
            .find(|file| file.hops == 0 && start_folder(root, &file.path) == folder);
        // At the root, a host may load nothing but what its settings name.
        let first = own.or(session.files.first().filter(|_| folder == root))?;
        if real(&first.path)? != real(&path)? {
            return None;
        }
        context.depend_on(&input.file, || session.files.iter().map(|file| file.path.clone()));
        let largest = session.files.iter().max_by_key(|file| file.bytes)?;
        Some(json!({
            "name": host.name,
            "title": host.title,
            "bytes": session.files.iter().map(|file| file.bytes).sum::<usize>(),
            "largest": paths::relative(root, &largest.path),
        }))
    };
    input.note_use_of_other_files();
    let folder = start_folder(root, &path);
    let names = |source: &Source| {
        source.spec.loads != Loads::Nothing
            && context.claims.with_glob_path(&input.file, |path| source.names(path))
    };
    let may_start_at_root = folder == root || context.claims.is_imported(&input.file);
    let session_of = |host: &Host| {
        // Below the root, only a host that names the file is worth a search.
        let below = (folder != root && host.sources.iter().any(names)).then_some(&*folder);
        below.into_iter().chain(may_start_at_root.then_some(root)).find_map(|it| describe(host, it))
    };
    context.policy.hosts.iter().filter_map(session_of).collect()
}

/// The folder in which a host starts to load a file: its own, or the one above a hidden folder.
fn start_folder(root: &Path, path: &Path) -> PathBuf {
    let relative = paths::relative(root, path);
    let steps = paths::parent(&relative)
        .split('/')
        .take_while(|step| !step.is_empty() && !step.starts_with('.'));
    steps.fold(root.to_owned(), |folder, step| folder.join(step))
}
