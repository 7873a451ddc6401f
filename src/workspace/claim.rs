//! What a file's path says about it: its format, its kinds, and whether it is read at all.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::project::Project;
use crate::formats::Format;
use crate::globs::GlobPath;
use crate::policy::{ConditionalFiles, Kinds};
use crate::vfs::{File, FileFilter, Vfs};
use crate::{config, paths};

/// The folders whose data files must hold records, unless `expect` names others.
const EXPECTED_FOLDERS: [&str; 2] = ["candidates", "proposals"];

pub struct PathClaim {
    pub format: Format,
    pub kinds: Kinds,
    /// It was named, or lies where records are expected.
    pub is_expected: bool,
}

/// Decides the claims on the files of one check.
pub struct PathClaims<'a> {
    project: &'a Project,
    vfs: &'a Vfs,
    /// Whether each path exists that a `files_if` has asked about.
    exists: Mutex<HashMap<OsString, bool>>,
    /// Whether a folder, from the root, lies below a file of some name.
    is_below: Mutex<HashMap<String, bool>>,
}

impl<'a> PathClaims<'a> {
    pub fn new(project: &'a Project, vfs: &'a Vfs) -> Self {
        Self { project, vfs, exists: Mutex::default(), is_below: Mutex::default() }
    }

    pub fn of(&self, file: &File, is_named: bool) -> PathClaim {
        let Project { policy, has_own_root, is_in_hidden_folder, forced_kind, expect, .. } =
            self.project;
        let by_extension = Format::of(&file.path);
        let full = (!has_own_root || *is_in_hidden_folder).then(|| file.full_path());
        let full = full.as_deref().unwrap_or(&file.path);
        let floating = if *has_own_root { &file.path } else { full };
        let path = GlobPath { from_root: &file.path, floating, full };
        let mut kinds = policy.claims_by_path(path, |conditions| self.meets(file, conditions));
        if let Some(forced) = *forced_kind {
            let is_markdown = policy.kind(forced).is_markdown();
            if is_named
                || if is_markdown {
                    by_extension == Format::Markdown
                } else {
                    by_extension.is_data()
                }
            {
                policy.force_claim(forced, &mut kinds);
            }
        }
        let is_expected = by_extension != Format::Unknown && expect.covers(&file.path)
            || self.project.expects_usual_folders
                && by_extension.is_data()
                && EXPECTED_FOLDERS.contains(&paths::file_name(paths::parent(floating)));
        // The owner's kinds come last, and have the last word.
        let format_by = |is_bound: bool| {
            let kinds = kinds.iter().rev().map(|&kind| policy.kind(kind));
            kinds
                .filter(|it| self.project.locks.binds_policy(&it.place.file.path) == is_bound)
                .find_map(|it| it.format(&file.path))
        };
        // Another format would hide a file's records from the locked rules.
        let format = format_by(false)
            .or_else(|| (by_extension == Format::Unknown).then(|| format_by(true))?);
        PathClaim {
            format: format.unwrap_or(by_extension),
            kinds,
            is_expected: is_named || is_expected,
        }
    }

    fn meets(
        &self,
        file: &File,
        ConditionalFiles { beside, below, containing, .. }: &ConditionalFiles,
    ) -> bool {
        let neighbour = |name: &String| paths::normalize(&file.absolute().with_file_name(name));
        let holds = |text: &String| {
            let bytes =
                self.vfs.read_neighbour(&file.absolute(), self.project.has_own_root).ok().flatten();
            bytes.is_some_and(|bytes| memchr::memmem::find(&bytes, text.as_bytes()).is_some())
        };
        (beside.is_empty() || beside.iter().any(|name| self.exists(neighbour(name))))
            && below.as_ref().is_none_or(|name| self.is_below(paths::parent(&file.path), name))
            && containing.as_ref().is_none_or(holds)
    }

    /// Whether a file of this name lies in the folder or one above it, other than the root.
    fn is_below(&self, folder: &str, name: &str) -> bool {
        if folder.is_empty() || folder.starts_with("../") || folder == ".." {
            return false;
        }
        let path = [folder, name].join("/");
        let known = || self.is_below.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = known().get(&path).copied();
        cached.unwrap_or_else(|| {
            let is_below = self.exists(self.vfs.root.join(&path))
                || self.is_below(paths::parent(folder), name);
            *known().entry(path).or_insert(is_below)
        })
    }

    fn exists(&self, path: PathBuf) -> bool {
        let mut known = self.exists.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(path.into()).or_insert_with_key(|path| {
            self.vfs.overlay.file_type(&self.vfs.store, Path::new(path)).is_ok()
        })
    }
}

impl FileFilter for PathClaims<'_> {
    fn wants(&self, file: &File) -> bool {
        (Format::of(&file.path).is_data() || self.claims(file)) && !self.refuses(file)
    }

    fn claims(&self, file: &File) -> bool {
        let claim = self.of(file, false);
        claim.is_expected || !claim.kinds.is_empty()
    }

    fn refuses(&self, file: &File) -> bool {
        self.project.exclude.covers(&file.path)
            // Where records are expected, one must not hide under the name of a configuration.
            || paths::file_name(&file.path) == config::FILE_NAME && !self.of(file, false).is_expected
            || self.project.policy_files.contains(&*file.path)
    }

    fn enters(&self, folder: &str) -> bool {
        !self.project.exclude.covers_all_below(folder)
    }

    fn is_config(&self, file: &File) -> bool {
        paths::file_name(&file.path) == config::FILE_NAME
            && !self.project.exclude.covers(&file.path)
    }
}
