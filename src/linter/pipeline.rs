//! `Linter`: one project's policy, loaded once, and the steps of a check in their order.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError};

use foldhash::HashSet;

use super::changes::check::check_changes;
use super::changes::parsed_blobs::ParsedBlobs;
use super::context::{LintContext, Progress};
use super::incremental::Cache;
use super::notes::{notes, unread_files};
use super::review::{Query, Reviewed};
use super::rules::group_entry::GroupEntry;
use super::scan::file_results::{FileResults, ReadFile};
use super::scan::files::{Visitor, check_files};
use super::{rules, suppress};
use crate::detect::{Masked, Redacted, Secrets};
use crate::diagnostic::{Finding, Report};
use crate::formats::{Document, Extent, Piece};
use crate::paths;
use crate::source::Region;
use crate::vfs::{File, ListedFile, Origin, ReadError, Vfs};
use crate::words::count;
use crate::workspace::{
    ChangeSet, ChangedOnly, Error, Options, PathClaims, PolicyResolver, Project, ProjectRoot,
};

pub struct Linter {
    pub project: Project,
}

/// The files and changes that one check covers.
pub struct Request {
    pub vfs: Vfs,
    /// The changes to run the change rules on, if any.
    pub changes: Option<ChangeSet>,
    /// Keeps every finding of a rule with `once`.
    pub is_exhaustive: bool,
    /// Makes it the check of `candlint review`.
    pub review: Option<Arc<Query>>,
}

impl Request {
    pub fn new(vfs: Vfs) -> Self {
        Self { vfs, changes: None, is_exhaustive: false, review: None }
    }
}

#[derive(Default)]
pub struct Outcome {
    pub report: Report,
    pub notes: Vec<Redacted>,
    /// A note for each user-defined kind that claimed nothing.
    pub unused_kinds: Vec<Redacted>,
    /// The read errors. The report covers the remaining files, but the check has not passed.
    pub errors: Vec<Error>,
    /// Each file that was read.
    pub files: Vec<ReadFile>,
    /// Each `candlint.yaml` that the walk met.
    pub config_files: Vec<PathBuf>,
    /// The files and whole folders that the walk left out because git ignores them.
    pub ignored: Vec<Arc<std::collections::HashSet<PathBuf>>>,
    /// The rules that needed history which git lacks.
    pub unrun_rules: Vec<Arc<str>>,
    /// The records that a review asked for, and where a file that may hold more does not parse.
    pub reviewed: Vec<Reviewed>,
    pub unreviewed: Vec<(Arc<File>, u32)>,
}

impl Outcome {
    /// Takes these secrets out of the findings, the notes and the errors, wherever they were found.
    pub(super) fn hide(&mut self, secrets: &[Arc<Secrets>]) {
        self.report.hide(secrets);
        let errors = self.errors.iter_mut().map(|error| &mut error.message);
        self.notes.iter_mut().chain(errors).for_each(|text| self.report.secrets.hide_in(text));
    }

    /// The error for a check that found no file: a gate on the wrong path must not seem to pass.
    pub fn nothing_checked(&self) -> Option<Error> {
        let Report { findings, summary, .. } = &self.report;
        if summary.files > 0 || !findings.is_empty() || !self.errors.is_empty() {
            return None;
        }
        let mut message = "there is nothing to check".to_owned();
        if summary.skipped > 0 {
            message +=
                &format!(": {} held no record of a known kind", count(summary.skipped, "file"));
        }
        let help = "Check the path, or define a kind for these files. \
            `--allow-empty` lets such a run pass.";
        Some(Error::new(message).help(help.to_owned()))
    }
}

impl Linter {
    pub fn new(project: Project) -> Self {
        Self { project }
    }

    /// Loads the project at `root`. A check, the hook and the editor all start here.
    pub fn load(
        root: &ProjectRoot,
        options: &Options,
        resolver: &PolicyResolver,
    ) -> Result<Self, Error> {
        Project::load(root, options, resolver).map(Self::new)
    }

    /// Checks the targets of a request, and its changes.
    pub fn check(&self, request: &Request, progress: &Progress) -> Outcome {
        self.run(request, progress, None)
    }

    /// Like [`Self::check`], but for just these files, treated as if a walk had found them. Other
    /// files are read only if a set rule or a suppression needs them.
    pub fn check_only(&self, request: &Request, paths: &[PathBuf], cache: &mut Cache) -> Outcome {
        self.run(request, &Progress::default(), Some((paths, cache)))
    }

    /// Reads these files as a check would, and calls `visitor` on each claimed document instead of the rules.
    pub fn visit(&self, vfs: &Vfs, files: &[ListedFile], visitor: Visitor<'_>) -> FileResults {
        let progress = Progress::default();
        check_files(
            &LintContext::new(&self.project, vfs, &progress),
            files,
            &ParsedBlobs::default(),
            Some(visitor),
        )
    }

    /// A note for each user-defined kind that claims nothing among the targets.
    pub fn unused_kinds(&self, vfs: &Vfs) -> Vec<Redacted> {
        if self.project.policy.kinds().all(|(_, kind)| kind.is_builtin) {
            return Vec::new();
        }
        let files = PathClaims::new(&self.project, vfs).list().files;
        self.unused_among(&self.visit(vfs, &files, &|_| {}))
    }

    fn unused_among(&self, results: &FileResults) -> Vec<Redacted> {
        let policy = &self.project.policy;
        let unused = policy
            .kinds()
            .filter(|(id, kind)| !kind.is_builtin && !results.owner_kinds.contains(id));
        let note = |id| {
            format!(
                "the kind {id} claims no file here; `candlint explain {id}` shows what it looks for"
            )
        };
        unused.map(|(_, kind)| policy.detectors.redact(&note(&kind.id))).collect()
    }

    fn run(
        &self,
        Request { vfs, changes, is_exhaustive, review }: &Request,
        progress: &Progress,
        only: Option<(&[PathBuf], &mut Cache)>,
    ) -> Outcome {
        let mut context =
            LintContext::new(&self.project, vfs, progress).with_changes(changes.as_ref());
        context.review = review.as_deref();
        let (paths, cache) = only.unzip();
        if let Some(cache) = &cache {
            (context.neighbours, context.index) = (cache.neighbours.clone(), cache.index.clone());
            context.claims.imports = cache.imports.clone();
        }
        let mut listing = match paths {
            Some(paths) => context.claims.list_only(paths),
            None => context.claims.list(),
        };
        // With a single file, prepare the detectors on another thread while this one compiles
        // rules.
        if listing.files.len() == 1 && !self.project.policy.detectors.is_prepared() {
            let policy = Arc::clone(&self.project.policy);
            let _ = std::thread::Builder::new().spawn(move || policy.detectors.prepare());
        }
        // Parse the changed files here once, for both the file rules and the change rules.
        let mut parsed = ParsedBlobs::default();
        let net_change = changes.iter().flat_map(|it| &it.diffs).filter(|it| it.commit.is_none());
        parsed.load(&context, net_change.flat_map(|diff| &diff.news));

        let mut results = match cache {
            Some(cache) => cache.results(&context, &listing.files),
            None => check_files(&context, &listing.files, &parsed, None),
        };
        results.add_errors(listing.errors.drain(..));
        check_sets(&context, &listing.files, &mut results);
        if let Some(changes) = changes {
            check_changes(&context, changes, parsed, &mut results);
        }

        let files = if paths.is_some() { &[] } else { &listing.files[..] };
        let is_partial = files.iter().all(|listed| listed.origin == Origin::Named);
        let coverage = suppress::Coverage { files, is_partial, changes: changes.as_ref() };
        let mut report = suppress::apply(&context, &mut results, &coverage);
        if let Some(paths) = paths {
            let listed = listing.files.iter().map(|listed| listed.file.path.clone());
            let given = paths.iter().map(|path| File::at(&vfs.root, path).path);
            report.keep_touching(&listed.chain(given).collect());
        }
        if let Some(change) = context.changed_only() {
            let imported = context.claims.imported_by(&change.paths);
            context.dependents.lock().unwrap_or_else(PoisonError::into_inner).extend(imported);
            mark_caused_by_change(&context, change, &listing.files, &mut report.findings);
            report.keep_touching(&change.paths);
        }
        context.index.save();
        if !is_exhaustive {
            report.keep_first_of_once();
        }
        report.add_unread(unread_files(&context, &listing, &results));
        report.count_findings();
        report.decisions = std::mem::take(&mut results.decisions);

        if let Some(changes) = changes {
            results.errors.retain(|error| !is_checked_deletion(error, changes, &report));
        }
        let errors = results.errors.iter().map(|error| Error::of_read(error, &self.project.cwd));
        let mut outcome = Outcome {
            report,
            notes: notes(&context, &listing, &results),
            errors: errors.collect(),
            unused_kinds: if paths.is_none() { self.unused_among(&results) } else { Vec::new() },
            files: std::mem::take(&mut results.files),
            config_files: std::mem::take(&mut listing.config_files),
            ignored: vec![Arc::clone(&listing.ignored)],
            unrun_rules: context.unrun_rules(),
            reviewed: std::mem::take(&mut results.reviewed),
            unreviewed: std::mem::take(&mut results.unreviewed),
        };
        outcome.hide(&results.secrets);
        // Free a large check's data in the background, so that the report need not wait.
        if listing.files.len() > 1 {
            rayon::spawn(move || drop((results, listing.files)));
        }
        outcome
    }

    /// The pieces of a file that hold these regions, with their secrets masked, for a report to show.
    pub fn masked(&self, vfs: &Vfs, file: &File, regions: &[Region]) -> Vec<Masked> {
        let format = PathClaims::new(&self.project, vfs).format_of(file);
        let mask = |piece: Piece| {
            let lines = piece.origin..=piece.origin.after(&piece.bytes);
            let is_wanted = piece.extent == Extent::Whole
                || regions.iter().any(|region| lines.contains(&region.start));
            is_wanted.then(|| {
                let document = Document::of_piece(format, piece);
                let secrets = self.project.policy.detectors.secrets_of(&document);
                Masked::new(document.source, &secrets)
            })
        };
        vfs.with_pieces(file, format, |all| {
            Ok(all.map_while(Result::ok).filter_map(mask).collect())
        })
        .unwrap_or_default()
    }
}

/// Whether a named path is missing because the change deletes it. A missing folder is excused only
/// if the check fails anyway, since it may have been renamed out of the gate's view.
fn is_checked_deletion(error: &ReadError, changes: &ChangeSet, report: &Report) -> bool {
    let ReadError::Missing(path, _) = error else { return false };
    changes.removed.iter().any(|it| it == path || it.starts_with(path) && report.summary.errors > 0)
}

/// Marks the findings that a change causes in an unchanged file, through a file that a rule read.
/// These are the findings that the unchanged file does not have in the tree before the change.
fn mark_caused_by_change(
    context: &LintContext<'_>,
    change: &ChangedOnly,
    listed: &[ListedFile],
    findings: &mut [Finding],
) {
    let dependents = context.dependents.lock().unwrap_or_else(PoisonError::into_inner);
    let is_dependent = |path: &str| dependents.contains(path) && !change.paths.contains(path);
    let suspects: Vec<_> =
        findings.iter_mut().filter(|it| is_dependent(&it.location.file.path)).collect();
    let paths: HashSet<_> =
        suspects.iter().flat_map(|it| it.locations()).map(|it| it.file.path.clone()).collect();
    let files: Vec<_> = listed.iter().filter(|it| paths.contains(&it.file.path)).cloned().collect();
    if files.is_empty() {
        return;
    }
    let vfs = Vfs { store: change.before.clone(), ..context.vfs.clone() };
    let before = LintContext::new(context.project, &vfs, context.progress);
    let mut results = check_files(&before, &files, &ParsedBlobs::default(), None);
    results.findings.extend(rules::set::check(&before, &results.entries));
    let place = |it: &Finding| (it.rule.clone(), it.location.file.path.clone(), it.location.region);
    let olds: HashSet<_> = results.findings.iter().map(place).collect();
    for finding in suspects {
        finding.is_caused_by_change |= !olds.contains(&place(finding));
    }
}

/// Runs the set rules on the groups in `results`, adding members from sibling files.
fn check_sets(context: &LintContext<'_>, listed: &[ListedFile], results: &mut FileResults) {
    for folder in sibling_folders(context, &results.entries) {
        let siblings = context.vfs.siblings(&folder, listed, &context.claims);
        results.append(check_files(context, &siblings.files, &ParsedBlobs::default(), None));
        results.add_errors(siblings.errors);
    }
    results.findings.extend(rules::set::check(context, &results.entries));
}

/// The folders that a rule with `within: directory` must see whole, and that no target covers.
fn sibling_folders(context: &LintContext<'_>, entries: &[GroupEntry]) -> Vec<PathBuf> {
    let entries = entries.iter().filter(|entry| entry.needs_siblings(context.policy));
    let folders: BTreeSet<_> =
        entries.map(|entry| paths::parent(&entry.record.file.path)).collect();
    let folders = folders.iter().map(|folder| paths::normalize(&context.vfs.root.join(folder)));
    folders.filter(|it| !context.vfs.targets.iter().any(|target| it.starts_with(target))).collect()
}
