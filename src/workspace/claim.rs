//! Classifies a file by its path: its format, its kinds, and whether it is read at all.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use foldhash::HashMap;

use super::import_cache::ImportCache;
use super::project::Project;
use crate::formats::{Decoded, Format};
use crate::globs::{GlobPath, Globs};
use crate::policy::{Claims, ConditionalFiles, Kinds, Policy};
use crate::vfs::{File, FileFilter, Storage, Vfs};
use crate::{config, paths};

/// The folders whose data files must hold records, unless `expect` names others.
const EXPECTED_FOLDERS: [&str; 2] = ["candidates", "proposals"];

pub struct PathClaim {
    pub format: Format,
    pub kinds: Kinds,
    /// Whether the file was named, or lies where records are expected.
    pub is_expected: bool,
    /// Whether its kind is the one for broken links.
    pub is_link: bool,
}

impl PathClaim {
    pub fn is_fallback(&self, policy: &Policy) -> bool {
        self.kinds.iter().any(|&kind| policy.kind(kind).spec.fallback)
    }
}

/// Decides the claims on the files of one check.
pub struct PathClaims<'a> {
    pub(super) project: &'a Project,
    pub(super) vfs: &'a Vfs,
    pub imports: ImportCache,
    /// A cache of whether each path that a `files_if` asked about exists.
    exists: Mutex<HashMap<OsString, bool>>,
    /// The texts of the files that a `beside_containing` asked about.
    neighbours: Mutex<HashMap<PathBuf, Option<String>>>,
    /// For each name that a `below` gives, a cache of whether a folder lies below such a file.
    is_below: HashMap<&'a str, RwLock<HashMap<Box<str>, bool>>>,
    /// The folders that the kinds' patterns name.
    folders: OnceLock<Globs>,
    /// The globs that rules have asked about, by their text.
    asked: RwLock<HashMap<String, Result<Globs, String>>>,
    /// Absolute paths that count as existing, because some checked commit had them.
    former: Option<&'a BTreeSet<PathBuf>>,
}

impl<'a> PathClaims<'a> {
    pub fn new(project: &'a Project, vfs: &'a Vfs) -> Self {
        let (imports, exists, neighbours, folders, asked) = Default::default();
        let entries = project.policy.kinds().flat_map(|(_, kind)| &kind.spec.files_if);
        let names = entries.filter_map(|entry| entry.below.as_deref());
        let is_below = names.map(|name| (name, RwLock::default())).collect();
        Self { project, vfs, imports, exists, neighbours, is_below, folders, asked, former: None }
    }

    /// Claims for past versions: the paths in `former` count as existing.
    pub fn with_former(project: &'a Project, vfs: &'a Vfs, former: &'a BTreeSet<PathBuf>) -> Self {
        Self { former: Some(former), ..Self::new(project, vfs) }
    }

    /// The claim on a file, by its path or else by its being imported.
    pub fn of(&self, file: &File, is_named: bool) -> PathClaim {
        self.claim(file, is_named, || self.is_imported(file))
    }

    /// Like [`Self::of`], but reads no other file's imports.
    pub fn by_path(&self, file: &File, is_named: bool) -> PathClaim {
        self.claim(file, is_named, || false)
    }

    /// The format that a file is read in. Being imported does not change that of a data file.
    pub fn format_of(&self, file: &File) -> Format {
        self.claim(file, false, || !Format::of(&file.path).has_fields() && self.is_imported(file))
            .format
    }

    /// The claim on a link that leads nowhere. No rule takes it for the file that it should be.
    pub fn of_dangling(&self) -> PathClaim {
        let kinds = self.project.policy.kind_claiming(Claims::BrokenLinks).into_iter().collect();
        PathClaim { format: Format::Text, kinds, is_expected: false, is_link: true }
    }

    fn claim(&self, file: &File, is_named: bool, is_imported: impl Fn() -> bool) -> PathClaim {
        let Project { policy, forced_kind, expect, .. } = self.project;
        let (by_extension, full) = (Format::of(&file.path), self.full_path(file));
        let path @ GlobPath { floating, .. } = self.glob_path(file, full.as_deref());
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
        let is_expected = by_extension.is_usual() && expect.covers(&file.path)
            || self.project.expects_usual_folders
                && by_extension.is_data()
                && EXPECTED_FOLDERS.contains(&paths::file_name(paths::parent(floating)));
        if kinds.is_empty() && !is_expected {
            let imported = || policy.kind_claiming(Claims::Imports).filter(|_| is_imported());
            kinds.extend(
                policy.fallback_by_path(path, |entry| self.meets(file, entry)).or_else(imported),
            );
        }
        // The user's kinds come last, and take precedence.
        let format_by = |is_bound: bool| {
            let kinds = kinds.iter().rev().map(|&kind| policy.kind(kind));
            kinds
                .filter(|it| self.project.locks.binds_policy(&it.place.file.path) == is_bound)
                .find_map(|it| it.format(path))
        };
        // Another format would hide a file's records from the locked rules.
        let format =
            format_by(false).or_else(|| (!by_extension.is_usual()).then(|| format_by(true))?);
        PathClaim {
            format: format.unwrap_or(by_extension),
            is_link: kinds
                .iter()
                .any(|&kind| policy.kind(kind).spec.claims == Some(Claims::BrokenLinks)),
            kinds,
            is_expected: is_named || is_expected,
        }
    }

    /// Whether a kind with these globs would claim the file. Fails if a glob is invalid.
    pub fn matches(&self, file: &File, globs: &[&str]) -> Result<bool, String> {
        let (key, full) = (globs.join("\0"), self.full_path(file));
        let test = |compiled: &Result<Globs, String>| {
            Ok(compiled.as_ref()?.claims(self.glob_path(file, full.as_deref()), false))
        };
        if let Some(compiled) = self.asked.read().unwrap_or_else(PoisonError::into_inner).get(&key)
        {
            return test(compiled);
        }
        let compiled = globs
            .iter()
            .find_map(|glob| Globs::error(glob))
            .map_or_else(|| Ok(Globs::new(globs.iter().copied())), Err);
        test(
            self.asked
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(key)
                .or_insert(compiled),
        )
    }

    /// Calls `work` with the file's path as globs see it.
    pub fn with_glob_path<T>(&self, file: &File, work: impl FnOnce(GlobPath<'_>) -> T) -> T {
        work(self.glob_path(file, self.full_path(file).as_deref()))
    }

    /// The absolute path, if some pattern looks above the root.
    fn full_path(&self, file: &File) -> Option<String> {
        (!self.project.has_own_root || self.project.is_in_hidden_folder).then(|| file.full_path())
    }

    pub(super) fn glob_path<'p>(&self, file: &'p File, full: Option<&'p str>) -> GlobPath<'p> {
        let full = full.unwrap_or(&file.path);
        let floating = if self.project.has_own_root { &file.path } else { full };
        GlobPath::new(&file.path, floating, full)
    }

    fn meets(
        &self,
        file: &File,
        ConditionalFiles { beside, beside_containing, below, containing, .. }: &ConditionalFiles,
    ) -> bool {
        let neighbour = |name: &String| paths::beside(&file.root, &file.absolute(), name);
        let holds = |text: &String| {
            let bytes = match file.storage {
                Storage::Blob(_) | Storage::Bytes(_) => self.vfs.content(file).ok(),
                Storage::AtPath | Storage::Elsewhere(_) => self
                    .vfs
                    .read_neighbour(&file.absolute(), self.project.has_own_root)
                    .ok()
                    .flatten(),
            };
            bytes.is_some_and(|bytes| memchr::memmem::find(&bytes, text.as_bytes()).is_some())
        };
        let is_there = |name| {
            self.exists(neighbour(name))
                && (beside_containing.is_empty()
                    || self.may_hold(neighbour(name), beside_containing))
        };
        (beside.is_empty() || beside.iter().any(is_there))
            && below
                .as_ref()
                .is_none_or(|name| self.is_below(paths::parent(&file.path), name, true))
            && containing.as_ref().is_none_or(holds)
    }

    /// Whether a file of this name lies in the folder or one above it, other than the root.
    /// `may_have` is false if the folder itself is known to have none.
    fn is_below(&self, folder: &str, name: &str, may_have: bool) -> bool {
        let is_inside = !folder.is_empty() && !folder.starts_with("../") && folder != "..";
        let Some(known) = self.is_below.get(name).filter(|_| is_inside) else { return false };
        let cached = known.read().unwrap_or_else(PoisonError::into_inner).get(folder).copied();
        cached.unwrap_or_else(|| {
            let is_below = may_have && self.exists(self.vfs.root.join(folder).join(name))
                || self.is_below(paths::parent(folder), name, true);
            known.write().unwrap_or_else(PoisonError::into_inner).insert(folder.into(), is_below);
            is_below
        })
    }

    /// Whether a file contains one of these texts, or cannot be read.
    fn may_hold(&self, path: PathBuf, texts: &[String]) -> bool {
        let mut known = self.neighbours.lock().unwrap_or_else(PoisonError::into_inner);
        let text = known.entry(path).or_insert_with_key(|path| {
            let bytes = self.vfs.read_neighbour(path, self.project.has_own_root).ok()??;
            Some(Decoded::new(bytes).text)
        });
        text.as_ref().is_none_or(|own| texts.iter().any(|text| own.contains(text)))
    }

    fn exists(&self, path: PathBuf) -> bool {
        let mut known = self.exists.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(path.into()).or_insert_with_key(|path| {
            let path = Path::new(path);
            self.vfs.overlay.file_type(&self.vfs.store, path).is_ok()
                || self.former.is_some_and(|former| paths::has_at_or_below(former, path))
        })
    }
}

impl FileFilter for PathClaims<'_> {
    fn wants(&self, file: &File) -> bool {
        (Format::of(&file.path).is_data() || self.claims(file)) && !self.refuses(file)
    }

    fn claims(&self, file: &File) -> bool {
        let claim = self.by_path(file, false);
        claim.is_expected || !claim.kinds.is_empty()
    }

    fn refuses(&self, file: &File) -> bool {
        self.project.exclude.covers(&file.path)
            // Where records are expected, a record must not hide under the name `candlint.yaml`.
            || paths::file_name(&file.path) == config::FILE_NAME && !self.by_path(file, false).is_expected
            || self.project.policy_files.contains(&*file.path)
    }

    fn enters(&self, folder: &str) -> bool {
        !self.project.exclude.covers_all_below(folder)
    }

    fn note_entries(&self, folder: &str, has: &dyn Fn(&str) -> bool) {
        let is_as_stored = self.vfs.overlay.is_empty() && self.former.is_none();
        for name in self.is_below.keys().filter(|name| is_as_stored && !name.contains('/')) {
            self.is_below(folder, name, has(name));
        }
    }

    fn may_hold(&self, folder: &File) -> bool {
        let Project { policy, expect, .. } = self.project;
        let named = self.folders.get_or_init(|| {
            let globs = policy.kinds().map(|(_, kind)| &kind.files).chain([expect]);
            Globs::new(globs.flat_map(Globs::folders).collect::<BTreeSet<_>>())
        });
        let claims_any = |name| self.claims(&File::at(&folder.root, &folder.absolute().join(name)));
        self.enters(&folder.path)
            && (named.claims(self.glob_path(folder, self.full_path(folder).as_deref()), false)
                || ["a.md", "a.json"].into_iter().any(claims_any))
    }

    fn may_be_folder(&self, link: &File) -> bool {
        !paths::has_extension(&link.path)
            && self.by_path(link, false).is_fallback(&self.project.policy)
    }

    fn looks_at(&self, link: &File) -> bool {
        let policy = &self.project.policy;
        policy.kind_claiming(Claims::BrokenLinks).is_some()
            && self.with_glob_path(link, |path| policy.hosts.look_at(path))
            && !self.refuses(link)
    }

    fn is_agents(&self, file: &File) -> bool {
        self.with_glob_path(file, |path| self.project.policy.hosts.owns(path))
            && !self.refuses(file)
    }

    fn is_config(&self, file: &File) -> bool {
        paths::file_name(&file.path) == config::FILE_NAME
            && !self.project.exclude.covers(&file.path)
    }
}
