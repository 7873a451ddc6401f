//! Project paths: relative, with `/`, and never resolved through the disk.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

/// The path `name` from the folder of `file`, or from `root` if it starts with `/`.
pub fn beside(root: &Path, file: &Path, name: &str) -> PathBuf {
    normalize(&name.strip_prefix('/').map_or_else(|| file.with_file_name(name), |it| root.join(it)))
}

/// `path` without its `.` and `..` steps.
pub fn normalize(path: &Path) -> PathBuf {
    // Most paths have nothing to take out, and going step by step is much slower.
    let is_odd = |text: &str| {
        ["/./", "/..", "//"].iter().any(|it| text.contains(it))
            || text.ends_with(['/', '.'])
            || text.starts_with('.')
    };
    if cfg!(unix) && path.to_str().is_some_and(|text| !is_odd(text)) {
        return path.to_owned();
    }
    let mut normal = PathBuf::new();
    for step in path.components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(step),
        }
    }
    normal
}

/// `path` relative to `base`, both absolute and normalized. The result may start with `..`.
pub fn relative(base: &Path, path: &Path) -> String {
    // Nearly every path is text below `base`, and comparing step by step is much slower.
    let below = || path.to_str()?.strip_prefix(base.to_str()?)?.strip_prefix('/');
    if let Some(below) = below() {
        return below.to_owned();
    }
    let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 && base.is_absolute() && path.is_absolute() {
        // It lies on another drive.
        return shown(path);
    }
    let up = base.components().skip(shared).map(|_| "..".to_owned());
    let down = path.components().skip(shared).map(|step| text(step.as_os_str().as_encoded_bytes()));
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// `path` for display: relative if it is below `folder`, else in full.
pub fn shown_from(folder: &Path, path: &Path) -> String {
    if path.starts_with(folder) { relative(folder, path) } else { shown(path) }
}

fn shown(path: &Path) -> String {
    text(&with_slashes(path))
}

/// A path's bytes, with `/` between its steps on every system.
pub fn with_slashes(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    bytes.map(|&byte| if std::path::is_separator(byte.into()) { b'/' } else { byte }).collect()
}

/// Whether one of `paths` is `path`, or lies below it.
pub fn has_at_or_below(paths: &BTreeSet<PathBuf>, path: &Path) -> bool {
    paths.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Whether the last step of `path` has a dot after its start.
pub fn has_extension(path: &str) -> bool {
    file_name(path).trim_start_matches('.').contains('.')
}

/// The folder of `path`. Empty for a file at the root.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A path's bytes as text. Those that are not UTF-8 become `\xNN`, so that names stay distinct.
pub fn text(name: &[u8]) -> String {
    let mut text = String::with_capacity(name.len());
    for chunk in name.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// Converts bytes, such as git prints, to a path.
pub fn os_path(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// The absolute path without links, spelt as on a command line so that it compares with others.
pub fn canonical(path: &Path) -> std::io::Result<PathBuf> {
    let real = path.canonicalize()?;
    Ok(real.to_str().and_then(without_verbatim_prefix).map_or(real, PathBuf::from))
}

/// Strips the prefix that Windows adds to a resolved path: `\\?\C:\a` or `\\?\UNC\server\share`.
fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.get(1..2) == Some(":")).then(|| rest.to_owned()),
    }
}

/// The empty string, each prefix of `path` that ends before a `/` or a `.`, and `path` itself.
pub fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices(['/', '.']).map(|(end, _)| end);
    [0].into_iter().chain(ends).map(|end| &path[..end]).chain([path])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resolved_windows_path_loses_its_prefix() {
        assert_eq!(without_verbatim_prefix(r"\\?\C:\a").unwrap(), r"C:\a");
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\nas\team\a").unwrap(), r"\\nas\team\a");
        assert_eq!([r"\\?\Volume{1}\a", "/a"].map(without_verbatim_prefix), [None, None]);
    }

    #[test]
    fn a_relative_path_may_leave_its_base() {
        let from_base = |path: &str| relative(Path::new("/a/b"), &normalize(Path::new(path)));
        assert_eq!(from_base("/a/b/./c/../d/e.json"), "d/e.json");
        assert_eq!(from_base("/a/bc/e.json"), "../bc/e.json");
        assert_eq!(from_base("/a/b"), "");
    }
}
