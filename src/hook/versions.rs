//! A file as it is on disk and in `HEAD`, and the files in which those differ.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::Path;

use super::projects::Projects;
use crate::git::{self, Repository};
use crate::linter::{Content, FileWrite};
use crate::paths;
use crate::vfs::Store;
use crate::workspace::Error;

/// The file's content on disk, or `None` if it is absent. Errors show the path relative to
/// `folder`.
pub fn on_disk(path: &Path, folder: &Path) -> Result<Content, Error> {
    match Store::Disk.read(path) {
        Ok(bytes) => Ok(Some(bytes.into())),
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory
            ) =>
        {
            Ok(None)
        }
        Err(error) => Err(Error::of_io("read", path, folder, &error)),
    }
}

/// The file's content at `HEAD`. `None` if it is absent there, or git fails.
pub fn committed(path: &Path) -> Content {
    let repository = Repository::open(&git::find_root(path)?).ok()?;
    let name = format!("HEAD:{}", paths::relative(repository.root(), path));
    repository.find_blob(&name).ok()?.map(Into::into)
}

/// The changes against `HEAD` in the agent's repository, including untracked files. Empty outside a
/// repository.
pub fn uncommitted(projects: &mut Projects) -> Result<Vec<FileWrite>, Error> {
    let Some(top) = git::find_root(projects.folder()) else { return Ok(Vec::new()) };
    let (repository, mut writes) = (Repository::open(&top)?, Vec::new());
    for name in repository.uncommitted_paths()? {
        let path = repository.root().join(&name);
        // A link is stored as its target's name, and that file has its own entry.
        if !path.is_symlink() && projects.is_concerned(&path)? {
            let before = repository.find_blob(&format!("HEAD:{name}"))?.map(Into::into);
            let after = match on_disk(&path, projects.folder()) {
                Err(_) if !projects.is_claimed(&path)? => continue,
                read => read?,
            };
            writes.push(FileWrite { path, before, after, ..FileWrite::default() });
        }
    }
    writes.retain(|write| write.before != write.after);
    pair_moves(&mut writes);
    Ok(writes)
}

/// Detects moves: pairs an added file with a deleted one that shares at least half of its lines.
/// Git cannot do this, since the new file may be untracked.
fn pair_moves(writes: &mut [FileWrite]) {
    fn lines(content: &Content) -> HashSet<&[u8]> {
        let all = content.as_deref().unwrap_or_default().split(|&byte| byte == b'\n');
        all.filter(|line| !line.is_empty()).collect()
    }
    let gone: Vec<_> = writes.iter().filter(|it| it.after.is_none()).cloned().collect();
    let mut gone: Vec<_> = gone.iter().map(|it| (&it.path, lines(&it.before))).collect();
    for added in writes.iter_mut().filter(|it| it.before.is_none()) {
        let new = lines(&added.after);
        let percent_shared = |old: &HashSet<&[u8]>| {
            100 * old.intersection(&new).count() / old.len().max(new.len()).max(1)
        };
        let best = gone.iter().map(|(_, old)| percent_shared(old)).zip(0..).max();
        let source = best.filter(|(percent, _)| *percent >= 50);
        added.moved_from = source.map(|(_, nth)| gone.swap_remove(nth).0.clone());
    }
}
