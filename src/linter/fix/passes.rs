//! The fix loop: applies fixes in the overlay and checks again, until none is left.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use super::apply::apply_fixes;
use crate::atomic;
use crate::diagnostic::{Fix, FixKind, FixSafety};
use crate::formats::Format;
use crate::linter::context::Progress;
use crate::linter::pipeline::Outcome;
use crate::linter::run::Run;
use crate::vfs::File;
use crate::workspace::{Error, PathClaims};

/// The maximum number of passes. One fix can uncover another, and two rules can undo each other.
const MOST_PASSES: usize = 10;

pub struct FixedFiles {
    /// The fixed files, by real path.
    pub files: BTreeMap<PathBuf, FixedFile>,
    /// The outcome of a check with the fixes applied.
    pub outcome: Outcome,
}

pub struct FixedFile {
    pub file: Arc<File>,
    pub(super) format: Format,
    pub(super) old: Vec<u8>,
    pub new: Arc<[u8]>,
    /// The kind of each applied fix.
    pub kinds: Vec<FixKind>,
}

impl Run {
    /// Applies in memory the fixes of `outcome` that `safety` allows, and any further fixes they
    /// uncover.
    pub fn fix(
        &mut self,
        outcome: Outcome,
        safety: FixSafety,
        progress: &Progress,
    ) -> Result<FixedFiles, Error> {
        let mut fixed = FixedFiles { files: BTreeMap::new(), outcome };
        for _ in 0..MOST_PASSES {
            if !self.hold_in_overlay(&fixed.outcome, safety)?
                && !self.fix_once(&mut fixed, safety)?
            {
                break;
            }
            self.check_again(&mut fixed.outcome, progress);
        }
        Ok(fixed)
    }

    /// Writes the fixed files until `must_stop` returns true. Removes unwritten files from `fixed`.
    pub fn write_fixes(
        &mut self,
        fixed: &mut FixedFiles,
        must_stop: impl Fn() -> bool,
        progress: &Progress,
    ) {
        let mut errors = Vec::new();
        fixed.files.retain(|path, FixedFile { old, new, .. }| {
            if must_stop() {
                return false;
            }
            let Err(error) = atomic::replace(path, old, new) else { return true };
            errors.push(Error::of_io("fix", path, &self.cwd, &error));
            self.jobs.iter_mut().for_each(|job| job.request.vfs.overlay.remove(path));
            false
        });
        if !errors.is_empty() && !must_stop() {
            self.check_again(&mut fixed.outcome, progress);
            fixed.outcome.errors.append(&mut errors);
            fixed.outcome.hide(&[Arc::clone(&fixed.outcome.report.secrets)]);
        }
    }

    /// Reruns the check. Secrets that a fix removed stay hidden wherever a copy remains.
    fn check_again(&mut self, outcome: &mut Outcome, progress: &Progress) {
        let earlier = Arc::clone(&outcome.report.secrets);
        *outcome = self.check(progress);
        outcome.hide(&[earlier, Arc::clone(&outcome.report.secrets)]);
    }

    /// Copies each file that has a fix into the overlay, and says whether there was one to copy.
    /// The next check then reads the very bytes that are edited, whatever happens on disk.
    fn hold_in_overlay(&mut self, outcome: &Outcome, safety: FixSafety) -> Result<bool, Error> {
        let mut has_copied = false;
        for Fix { file, .. } in
            outcome.report.findings.iter().filter_map(|it| it.fix_within(safety))
        {
            let path = file.on_disk();
            let Some(vfs) = self.job_of(file).map(|job| &job.request.vfs) else { continue };
            if !vfs.overlay.contains(&path) {
                let bytes = vfs.content(file).map_err(|error| Error::of_read(&error, &self.cwd))?;
                self.overlay(&path, &bytes.into());
                has_copied = true;
            }
        }
        Ok(has_copied)
    }

    /// Applies one pass of fixes, and returns whether a file changed.
    fn fix_once(
        &mut self,
        FixedFiles { files, outcome }: &mut FixedFiles,
        safety: FixSafety,
    ) -> Result<bool, Error> {
        let mut by_path: IndexMap<PathBuf, (&Arc<File>, Vec<&Fix>)> = IndexMap::new();
        for fix in outcome.report.findings.iter().filter_map(|it| it.fix_within(safety)) {
            by_path.entry(fix.file.on_disk()).or_insert((&fix.file, Vec::new())).1.push(fix);
        }
        let mut has_changed = false;
        for (file, fixes) in by_path.into_values() {
            let Some(job) = self.job_of(file) else { continue };
            let vfs = &job.request.vfs;
            let old = vfs.content(file).map_err(|error| Error::of_read(&error, &self.cwd))?;
            let format = PathClaims::new(&job.linter.project, vfs).format_of(file);
            let Some(edited) = apply_fixes(format, &old, &fixes) else { continue };
            let unfixed = || FixedFile {
                file: Arc::clone(file),
                format,
                old,
                new: Arc::default(),
                kinds: Vec::new(),
            };
            let fixed = files.entry(file.on_disk()).or_insert_with(unfixed);
            fixed.new = edited.bytes.into();
            fixed.kinds.extend(edited.kinds);
            self.overlay(&file.on_disk(), &fixed.new);
            has_changed = true;
        }
        Ok(has_changed)
    }
}
