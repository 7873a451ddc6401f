//! Writes files so that a reader sees the old one or the new one, never a part.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::paths;

/// Writes a file atomically. An existing file keeps its mode and its owner.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_if(path, bytes, || Ok(()))
}

/// Like [`write`], but fails if the file is read-only or no longer holds `old`.
pub fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let changed = || io::Error::other("it changed while it was being checked");
    write_if(path, new, || if fs::read(path)? == old { Ok(()) } else { Err(changed()) })
}

fn write_if(
    path: &Path,
    bytes: &[u8],
    last_check: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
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
    last_check()?;
    temp.persist(real).map(drop).map_err(|error| error.error)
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
}
