//! Writes files so that a reader sees the old one or the new one, never a part.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::paths;

/// Writes a file atomically. An existing file keeps its mode and its owner.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Staged::new(path, bytes)?.persist()
}

/// Like [`write`], but fails if the file is read-only or no longer holds `old`.
pub fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    replace_all(&[Replacement { path, old, new }]).map_err(|failure| failure.error)
}

pub struct Replacement<'a> {
    pub path: &'a Path,
    pub old: &'a [u8],
    pub new: &'a [u8],
}

#[derive(Debug)]
pub struct Failure<'a> {
    pub path: &'a Path,
    pub error: io::Error,
    /// The files that were replaced and could not be put back.
    pub unrestored: Vec<&'a Path>,
}

/// Like [`replace`], for all of these files or none.
pub fn replace_all<'a>(files: &[Replacement<'a>]) -> Result<(), Failure<'a>> {
    let stage = |&Replacement { path, new, .. }: &Replacement<'a>| {
        let staged =
            fs::metadata(path).and_then(|metadata| match metadata.permissions().readonly() {
                true => Err(io::Error::other("it is read-only")),
                false => Staged::new(path, new),
            });
        staged.map_err(|error| Failure { path, error, unrestored: Vec::new() })
    };
    let staged: Vec<_> = files.iter().map(stage).collect::<Result<_, _>>()?;
    for (nth, (staged, &Replacement { path, old, .. })) in staged.into_iter().zip(files).enumerate()
    {
        let written = fs::read(path).and_then(|now| match now == old {
            true => staged.persist(),
            false => Err(io::Error::other("it changed while it was being checked")),
        });
        if let Err(error) = written {
            let stays = |done: &&Replacement<'a>| replace(done.path, done.new, done.old).is_err();
            let unrestored = files[..nth].iter().filter(stays).map(|done| done.path).collect();
            return Err(Failure { path, error, unrestored });
        }
    }
    Ok(())
}

/// New content in a temporary file beside the real one.
struct Staged {
    temp: TempPath,
    real: PathBuf,
}

impl Staged {
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let real = paths::canonical(path).unwrap_or_else(|_| path.to_owned());
        let open = |path: &Path| fs::File::create_new(path);
        let mut temp =
            tempfile::Builder::new().prefix(".candlint-").make_in(real.with_file_name(""), open)?;
        if let Ok(metadata) = fs::metadata(&real) {
            keep_owner(temp.as_file(), &metadata)?;
            temp.as_file().set_permissions(metadata.permissions())?;
        }
        temp.write_all(bytes)?;
        temp.as_file().sync_all()?;
        Ok(Self { temp: temp.into_temp_path(), real })
    }

    fn persist(self) -> io::Result<()> {
        self.temp.persist(self.real).map_err(|error| error.error)
    }
}

/// Gives the new file the old file's owner. Only root may do that for another user's file, so
/// replacing such a file otherwise fails.
#[cfg(unix)]
fn keep_owner(new: &fs::File, old: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let now = new.metadata()?;
    if (now.uid(), now.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    fchown(new, Some(old.uid()), Some(old.gid()))
        .map_err(|_| io::Error::other("its owner could not be kept"))
}

#[cfg(not(unix))]
fn keep_owner(_: &fs::File, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_kept_and_no_temp_file_remains() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        write(&path, b"theirs").unwrap();
        assert!(replace(&path, b"old", b"new").is_err());
        assert_eq!(
            (fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
            (b"theirs".to_vec(), 1)
        );
    }

    #[test]
    fn a_failure_halfway_puts_the_earlier_files_back() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b"].map(|name| folder.path().join(name));
        write(&paths[0], b"old").and(write(&paths[1], b"theirs")).unwrap();
        let files = paths.each_ref().map(|path| Replacement { path, old: b"old", new: b"new" });
        assert_eq!(replace_all(&files).unwrap_err().path, paths[1]);
        assert_eq!(
            paths.each_ref().map(|path| fs::read_to_string(path).unwrap()),
            ["old", "theirs"]
        );
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
