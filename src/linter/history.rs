//! Walks a range of commits. Each version of a file is read once, and dropped after its last use.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::changes::{self, RecordVersions};
use super::file::InputFile;
use super::pairs::{Pair, pairs};
use super::sheet::DocumentContext;
use super::{Engine, FileResults, in_batches};
use crate::detect::SECRETS;
use crate::diagnostic::File;
use crate::formats::{Document, Pieces};
use crate::policy::{CompiledRule, Form};
use crate::vfs::{self, ListedFile, Origin};

/// How much text to hold parsed at once, beyond what later commits still need.
const WINDOW_BYTES: usize = 8 << 20;
const LARGEST_WINDOW: usize = 4096;

/// The files that differ between two trees.
#[derive(Default)]
pub struct TreeDiff {
    /// Named in each finding.
    pub commit: Option<Arc<str>>,
    pub signers: Vec<String>,
    pub olds: Vec<File>,
    pub news: Vec<File>,
    /// Whether change rules judge this step.
    pub is_judged: bool,
}

pub struct Range<'a> {
    /// Parents before children.
    pub steps: &'a [TreeDiff],
    pub checks_signers: bool,
    /// Whether a version that a commit brought has yet to be scanned for secrets.
    pub is_unscanned: &'a (dyn Fn(&File) -> bool + Sync),
}

#[derive(Default)]
pub struct RangeFindings {
    /// Secrets in the versions that the commits brought, the oldest first.
    pub leaks: FileResults,
    pub changes: FileResults,
}

/// The pieces of each version that is still needed. None are kept of a file that is not ours.
type ParsedBlobs<'a> = HashMap<&'a File, Vec<Document>>;

impl Engine<'_> {
    pub fn judge_range(&self, range: &Range<'_>) -> RangeFindings {
        self.progress.total.fetch_add(range.steps.len(), Ordering::Relaxed);
        let mut last_use = HashMap::new();
        for (nth, step) in range.steps.iter().enumerate() {
            last_use.extend(step.olds.iter().chain(&step.news).map(|file| (file, nth)));
        }
        // `versions` reaches to the end of the range, so a rule that reads it must wait for that.
        let needs_trail = self.reads_versions(range.checks_signers);
        let (mut judged, mut trail, mut scanned) =
            (RangeFindings::default(), RecordVersions::new(), HashSet::new());
        let mut parsed = ParsedBlobs::new();
        let (mut done, mut window) = (0, 8);
        while done < range.steps.len() {
            let steps = &range.steps[done..range.steps.len().min(done + window)];
            let bytes = self.parse_missing(steps, &mut parsed, &mut judged);
            window =
                (window * WINDOW_BYTES / bytes.max(1)).clamp(1, (4 * window).min(LARGEST_WINDOW));
            done += steps.len();

            let brought = steps
                .iter()
                .filter(|step| step.commit.is_some())
                .flat_map(|step| step.news.iter().map(move |file| (step, file)));
            let fresh: Vec<_> = brought
                .filter(|(_, file)| (range.is_unscanned)(file) && scanned.insert(*file))
                .collect();
            let scan = |fresh: &[(&TreeDiff, &File)]| {
                fresh
                    .iter()
                    .map(|(step, file)| self.scan(step, file, &parsed))
                    .collect::<FileResults>()
            };
            judged.leaks.absorb(in_batches(&fresh, scan).into_iter().collect());
            if needs_trail {
                steps
                    .iter()
                    .filter(|step| step.commit.is_some())
                    .for_each(|step| self.extend_trail(step, &parsed, &mut trail));
            } else {
                judged.changes.absorb(self.compare(steps, &parsed, &trail, range.checks_signers));
                parsed.retain(|file, _| last_use.get(file).is_some_and(|&last| last >= done));
            }
            self.progress.done.fetch_add(steps.len(), Ordering::Relaxed);
        }
        if needs_trail {
            judged.changes.absorb(self.compare(range.steps, &parsed, &trail, range.checks_signers));
        }
        judged
    }

    fn reads_versions(&self, checks_signers: bool) -> bool {
        self.policy.kinds().any(|(kind, _)| {
            self.policy.bindings(&[kind], Form::Change).any(|binding| {
                (checks_signers || !self.policy.rule(binding.rule).needs_signers())
                    && self.scope.levels.is_on_anywhere(binding.rule)
                    && self.policy.check(binding).is_some_and(CompiledRule::reads_versions)
            })
        })
    }

    /// Returns how many bytes it now holds more.
    fn parse_missing<'r>(
        &self,
        steps: &'r [TreeDiff],
        parsed: &mut ParsedBlobs<'r>,
        judged: &mut RangeFindings,
    ) -> usize {
        let mut seen = HashSet::new();
        let files = steps.iter().flat_map(|step| step.olds.iter().chain(&step.news));
        let missing: Vec<_> =
            files.filter(|file| !parsed.contains_key(file) && seen.insert(*file)).collect();
        let parse = |files: &[&'r File]| {
            let (mut read, mut errors) = (Vec::new(), Vec::new());
            let mut failed = self.snapshot.open_each(files, &mut |nth, size, content| match self
                .parse(files[nth], size, content)
            {
                Ok(documents) => read.push((files[nth], documents)),
                Err(error) => errors.push(vfs::Error::Unreadable(files[nth].absolute(), error)),
            });
            errors.append(&mut failed);
            (read, errors)
        };
        let mut bytes = 0;
        for (read, errors) in in_batches(&missing, parse) {
            bytes += read
                .iter()
                .flat_map(|(_, documents)| documents.iter())
                .map(|document| document.text().len())
                .sum::<usize>();
            parsed.extend(read);
            judged.changes.errors.extend(errors);
        }
        bytes
    }

    fn parse(
        &self,
        file: &File,
        size: u64,
        content: &mut dyn io::Read,
    ) -> io::Result<Vec<Document>> {
        let subject = self.subject_in(&TreeDiff::default(), file);
        let pieces = Pieces::new(subject.claim.format, size, content);
        let documents: Vec<_> = pieces
            .map(|piece| Ok(Document::of_piece(subject.claim.format, piece?)))
            .collect::<io::Result<_>>()?;
        let is_ours = documents
            .iter()
            .any(|document| DocumentContext::new(self, &subject, document).is_ours());
        Ok(if is_ours { documents } else { Vec::new() })
    }

    fn subject_in(&self, step: &TreeDiff, file: &File) -> InputFile {
        self.subject(&ListedFile::new(
            File { commit: step.commit.clone(), ..file.clone() },
            Origin::Found,
        ))
    }

    fn scan(&self, step: &TreeDiff, file: &File, parsed: &ParsedBlobs<'_>) -> FileResults {
        let (subject, secrets) = (self.subject_in(step, file), self.policy.detectors.set(SECRETS));
        let mut judged = FileResults::default();
        for document in parsed.get(file).into_iter().flatten() {
            let sheet = DocumentContext::new(self, &subject, document);
            if let Some(known) = sheet.secrets() {
                judged.secrets.push(Arc::clone(known));
                let mut texts = sheet.texts(|set| Some(set) == secrets);
                for nth in 0..sheet.records.len() {
                    texts.judge(&sheet.case(nth, &mut Vec::new()), &mut judged.findings);
                }
                texts.finish(&mut judged.findings);
            }
        }
        judged
    }

    fn extend_trail(&self, step: &TreeDiff, parsed: &ParsedBlobs<'_>, trail: &mut RecordVersions) {
        self.with_pairs(step, parsed, |pairs| {
            for (identity, new) in pairs.iter().filter_map(|pair| Some((&pair.identity, pair.new?)))
            {
                let forms =
                    [new.node().clone(), new.sheet.redactor().safe(new.node()).into_owned()];
                let signers = step
                    .signers
                    .iter()
                    .cloned()
                    .map(Some)
                    .chain(step.signers.is_empty().then_some(None));
                trail
                    .entry(identity.clone())
                    .or_default()
                    .extend(signers.map(|signer| (forms.clone(), signer)));
            }
        });
    }

    fn compare(
        &self,
        steps: &[TreeDiff],
        parsed: &ParsedBlobs<'_>,
        trail: &RecordVersions,
        checks_signers: bool,
    ) -> FileResults {
        let judge = |pairs: &[Pair<'_, '_>]| {
            let findings = changes::judge(pairs, trail, checks_signers);
            let sides = pairs.iter().flat_map(|pair| pair.old.iter().chain(&pair.new));
            let mut secrets: Vec<_> = sides.filter_map(|side| side.sheet.known_secrets()).collect();
            secrets.sort_by_key(Arc::as_ptr);
            secrets.dedup_by(|a, b| Arc::ptr_eq(a, b));
            FileResults { findings, secrets, ..FileResults::default() }
        };
        let batch = |steps: &[TreeDiff]| {
            steps
                .iter()
                .filter(|step| step.is_judged)
                .map(|step| self.with_pairs(step, parsed, judge))
                .collect::<FileResults>()
        };
        in_batches(steps, batch).into_iter().collect()
    }

    fn with_pairs<T>(
        &self,
        step: &TreeDiff,
        parsed: &ParsedBlobs<'_>,
        work: impl FnOnce(&[Pair<'_, '_>]) -> T,
    ) -> T {
        let subjects = [&step.olds, &step.news].map(|files| {
            let ours = files.iter().filter_map(|file| {
                Some((file, parsed.get(file).filter(|documents| !documents.is_empty())?))
            });
            ours.map(|(file, documents)| (self.subject_in(step, file), documents))
                .collect::<Vec<_>>()
        });
        let [olds, news] = subjects.each_ref().map(|subjects| {
            let mut sheets = Vec::new();
            for (subject, documents) in subjects {
                sheets.extend(
                    documents.iter().map(|document| DocumentContext::new(self, subject, document)),
                );
            }
            sheets
        });
        work(&pairs(&olds, &news))
    }
}
