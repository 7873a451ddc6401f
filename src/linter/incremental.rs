//! The results of each file, kept between checks so that an edit checks one file again.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::changes::parsed_blobs::ParsedBlobs;
use super::context::LintContext;
use super::host::neighbour_cache::NeighbourCache;
use super::scan::file_results::FileResults;
use super::scan::files::check_files;
use super::suppress::uses_fingerprints;
use crate::references::Index;
use crate::vfs::ListedFile;
use crate::workspace::ImportCache;

#[derive(Default)]
pub struct Cache {
    /// The cached results, by the path that each file is read from.
    files: BTreeMap<PathBuf, CachedResults>,
    /// Whether `files` has every file of the project.
    is_listed: bool,
    /// Whether it serves one run on a few files, which cannot afford to read the project.
    is_for_one_run: bool,
    /// Whether the next check leaves out all that needs the rest of the project.
    is_hurried: bool,
    /// Whether the last check did leave something out.
    pub is_incomplete: bool,
    pub(super) neighbours: NeighbourCache,
    pub(super) index: Index,
    pub(super) imports: ImportCache,
}

struct CachedResults {
    listed: ListedFile,
    /// `None` until the file is checked, and again after it changes.
    results: Option<FileResults>,
}

impl Cache {
    pub fn for_one_run() -> Self {
        Self { is_for_one_run: true, ..Self::default() }
    }

    /// A cache whose first check does not wait for the rest of the project to be read.
    pub fn hurried() -> Self {
        Self { is_hurried: true, ..Self::default() }
    }

    /// Invalidates the results that depend on the content of the file at `path`.
    pub fn file_changed(&mut self, path: &Path) {
        self.files.get_mut(path).into_iter().for_each(|cached| cached.results = None);
        self.imports.forget_text(path);
        if self.neighbours.remove(path) | self.index.forget_text(path) {
            self.drop_dependents();
        }
    }

    /// Invalidates the results for a file or folder at `path` that may have been created or
    /// deleted.
    pub fn file_replaced(&mut self, path: &Path) {
        let below = self.files.range(path.to_owned()..).map(|(below, _)| below.clone());
        let below: Vec<_> = below.take_while(|below| below.starts_with(path)).collect();
        below.iter().for_each(|below| drop(self.files.remove(below)));
        self.is_listed = false;
        self.neighbours.remove(path);
        self.neighbours.remove_listings(path);
        self.index.forget_files();
        self.imports.forget_files();
        self.drop_dependents();
    }

    fn drop_dependents(&mut self) {
        for cached in self.files.values_mut() {
            cached.results.take_if(|results| results.uses_other_files);
        }
    }

    /// The results of `files`, and of the rest of the project if a set rule or a suppression needs
    /// them.
    pub(super) fn results(
        &mut self,
        context: &LintContext<'_>,
        files: &[ListedFile],
    ) -> (FileResults, Vec<&FileResults>) {
        if self.index.refresh() {
            self.drop_dependents();
        }
        let own = files.iter().map(|listed| self.entry(listed).results(context).clone());
        let mut own = FileResults::concat(own.collect());
        let fingerprints: HashSet<_> = own.findings.iter().map(|it| it.fingerprint).collect();
        let may_be_suppressed = own.findings.iter().any(|it| it.is_keyed || !self.is_for_one_run)
            && uses_fingerprints(context.project);
        let needs_others = !own.entries.is_empty() || may_be_suppressed;
        self.is_incomplete = std::mem::take(&mut self.is_hurried) && needs_others;
        if !needs_others || self.is_incomplete {
            // A set rule may be wrong about a part of a group.
            own.entries.clear();
            return (own, Vec::new());
        }
        let others = self.results_of_others(context, files);
        for other in &others {
            // A repeat of a finding in another file decides which fingerprint this one gets.
            let repeats = other.findings.iter().filter(|it| fingerprints.contains(&it.fingerprint));
            own.findings.extend(repeats.cloned());
            own.secrets.extend_from_slice(&other.secrets);
        }
        (own, others)
    }

    fn results_of_others(
        &mut self,
        context: &LintContext<'_>,
        files: &[ListedFile],
    ) -> Vec<&FileResults> {
        if !std::mem::replace(&mut self.is_listed, true) {
            context
                .vfs
                .list(&context.claims)
                .files
                .iter()
                .for_each(|listed| _ = self.entry(listed));
        }
        let unchecked: Vec<_> = self.files.values_mut().filter(|it| it.results.is_none()).collect();
        unchecked.into_par_iter().for_each(|cached| _ = cached.results(context));
        let is_other = |cached: &&CachedResults| {
            files.binary_search_by(|listed| listed.file.path.cmp(&cached.listed.file.path)).is_err()
        };
        self.files.values().filter(is_other).flat_map(|cached| &cached.results).collect()
    }

    fn entry(&mut self, listed: &ListedFile) -> &mut CachedResults {
        let unchecked = || CachedResults { listed: listed.clone(), results: None };
        self.files.entry(listed.file.on_disk()).or_insert_with(unchecked)
    }
}

impl CachedResults {
    fn results(&mut self, context: &LintContext<'_>) -> &FileResults {
        let files = std::slice::from_ref(&self.listed);
        self.results
            .get_or_insert_with(|| check_files(context, files, &ParsedBlobs::default(), None))
    }
}
