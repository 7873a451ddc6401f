//! The results of each file, kept between checks so that an edit checks one file again.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::changes::parsed_blobs::ParsedBlobs;
use super::context::LintContext;
use super::host::neighbour_cache::NeighbourCache;
use super::rules::group_entry::GroupEntry;
use super::scan::file_results::FileResults;
use super::scan::files::check_files;
use super::suppress::uses_fingerprints;
use crate::detect::Secrets;
use crate::diagnostic::Finding;
use crate::references::Index;
use crate::vfs::ListedFile;
use crate::workspace::ImportCache;

#[derive(Default)]
pub struct Cache {
    /// The cached results, by the path that each file is read from.
    files: BTreeMap<PathBuf, CachedResults>,
    /// Whether `files` has every file of the project.
    is_listed: bool,
    rest: Option<Rest>,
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

/// The results of all files but a few, sorted so that an edit need not look at each.
#[derive(Default)]
struct Rest {
    without: HashSet<PathBuf>,
    entries: Vec<GroupEntry>,
    findings: Vec<Finding>,
    secrets: Arc<Secrets>,
}

impl Rest {
    fn add_to(&self, own: &mut FileResults) {
        fn equal<T>(all: &[T], order: impl Fn(&T) -> Ordering) -> &[T] {
            &all[all.partition_point(|one| order(one).is_lt())
                ..all.partition_point(|one| order(one).is_le())]
        }
        let groups: BTreeSet<_> = own.entries.iter().map(GroupEntry::group).collect();
        let members =
            groups.iter().flat_map(|group| equal(&self.entries, |entry| entry.group().cmp(group)));
        let members: Vec<_> = members.cloned().collect();
        own.entries.extend(members);
        // A repeat of a finding in another file decides which fingerprint this one gets.
        for fingerprint in
            BTreeSet::from_iter(own.findings.iter().map(|finding| finding.fingerprint))
        {
            own.findings.extend_from_slice(equal(&self.findings, |other| {
                other.fingerprint.cmp(&fingerprint)
            }));
        }
        own.secrets.push(Arc::clone(&self.secrets));
    }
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
        if self.files.contains_key(path) {
            self.rest.take_if(|rest| !rest.without.contains(path));
        }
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
        self.rest = None;
        for cached in self.files.values_mut() {
            cached.results.take_if(|results| results.uses_other_files);
        }
    }

    /// The results of `files`, with what a set rule or a suppression needs from the rest of the
    /// project.
    pub(super) fn results(
        &mut self,
        context: &LintContext<'_>,
        files: &[ListedFile],
    ) -> FileResults {
        if self.index.refresh() {
            self.drop_dependents();
        }
        let own = files.iter().map(|listed| self.entry(listed).results(context).clone());
        let mut own = FileResults::concat(own.collect());
        let may_be_suppressed = own.findings.iter().any(|it| it.is_keyed || !self.is_for_one_run)
            && uses_fingerprints(context.project);
        let needs_others = !own.entries.is_empty() || may_be_suppressed;
        self.is_incomplete = std::mem::take(&mut self.is_hurried) && needs_others;
        if !needs_others || self.is_incomplete {
            // A set rule may be wrong about a part of a group.
            own.entries.clear();
            return own;
        }
        let paths: HashSet<_> = files.iter().map(|listed| listed.file.on_disk()).collect();
        let known = self.rest.take().filter(|rest| rest.without == paths);
        let rest = known.unwrap_or_else(|| self.rest_without(context, paths));
        self.rest.insert(rest).add_to(&mut own);
        own
    }

    fn rest_without(&mut self, context: &LintContext<'_>, without: HashSet<PathBuf>) -> Rest {
        if !std::mem::replace(&mut self.is_listed, true) {
            for listed in &context.vfs.list(&context.claims).files {
                self.entry(listed);
            }
        }
        let unchecked: Vec<_> = self.files.values_mut().filter(|it| it.results.is_none()).collect();
        unchecked.into_par_iter().for_each(|cached| _ = cached.results(context));
        let others = self.files.iter().filter(|(path, _)| !without.contains(*path));
        let (mut rest, mut secrets) = (Rest::default(), Vec::new());
        for results in others.flat_map(|(_, cached)| &cached.results) {
            rest.entries.extend_from_slice(&results.entries);
            rest.findings.extend_from_slice(&results.findings);
            secrets.extend_from_slice(&results.secrets);
        }
        rest.entries.sort_by(|a, b| a.group().cmp(&b.group()));
        rest.findings.sort_by_key(|finding| finding.fingerprint);
        Rest { without, secrets: Arc::new(Secrets::union(&secrets)), ..rest }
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
