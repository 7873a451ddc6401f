//! Judges one file, piece by piece if it is large.

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::recognize::Claim;
use super::sheet::DocumentContext;
use super::{Engine, FileResults};
use crate::detect::Masked;
use crate::diagnostic::File;
use crate::formats::{Document, Extent, Format, Piece, Pieces};
use crate::policy::CoreRule;
use crate::source::Region;
use crate::vfs::{self, ListedFile, Origin};

/// How much of a large file is judged at once.
const BATCH_BYTES: usize = 4 << 20;

/// One file, as all its pieces see it.
pub struct InputFile {
    pub file: Arc<File>,
    pub claim: Claim,
    pub is_sibling: bool,
    /// Set at once for a file of one piece. Otherwise counted when a rule asks.
    pub records: OnceLock<Option<usize>>,
}

impl Engine<'_> {
    pub(super) fn subject(&self, ListedFile { file, reach, links }: &ListedFile) -> InputFile {
        let mut claim = self.claim(file, *reach == Origin::Named);
        for other in links.iter().map(|link| self.claim(link, false)) {
            claim.is_expected |= other.is_expected;
            self.policy.claim_also(&other.kinds, &mut claim.kinds);
        }
        InputFile {
            file: Arc::clone(file),
            claim,
            is_sibling: *reach == Origin::Sibling,
            records: OnceLock::new(),
        }
    }

    pub(super) fn judge_file(
        &self,
        listed: &ListedFile,
        size: u64,
        content: &mut dyn Read,
        judged: &mut FileResults,
    ) {
        let subject = self.subject(listed);
        let mut pieces = Pieces::new(subject.claim.format, size, content);
        let is_ours = match pieces.next() {
            Some(Ok(whole @ Piece { extent: Extent::Whole, .. })) => {
                Ok(self.judge_whole(&subject, whole, judged))
            }
            first => self.judge_large(&subject, &mut first.into_iter().chain(pieces), judged),
        };
        match is_ours {
            Err(error) => judged.errors.push(vfs::Error::Unreadable(listed.file.on_disk(), error)),
            Ok(_) if subject.is_sibling => {}
            Ok(true) => judged.summary.files += 1,
            Ok(false) => judged.summary.skipped += 1,
        }
    }

    pub(super) fn refuse_link(&self, listed: &ListedFile, judged: &mut FileResults) {
        let subject = self.subject(listed);
        let nothing = Document::empty();
        let message = "this link leads out of the project, so it was not read";
        judged.findings.extend(
            DocumentContext::new(self, &subject, &nothing).about_the_file(CoreRule::Link, message),
        );
        judged.summary.files += 1;
    }

    fn judge_whole(&self, subject: &InputFile, whole: Piece, judged: &mut FileResults) -> bool {
        let document = Document::of_piece(subject.claim.format, whole);
        let sheet = DocumentContext::new(self, subject, &document);
        subject.records.get_or_init(|| Some(sheet.records.len()));
        let is_ours = sheet.is_ours();
        if is_ours {
            sheet.judge(judged);
            judged.findings.extend(sheet.unrecognized());
        }
        is_ours
    }

    /// Any piece can show that the file is ours. Those before it are then read again.
    fn judge_large(
        &self,
        subject: &InputFile,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
        judged: &mut FileResults,
    ) -> io::Result<bool> {
        let (records, findings) = (judged.summary.records, judged.findings.len());
        let were_ours = self.judge_pieces(subject, pieces, false, judged)?;
        let is_ours = were_ours.contains(&true);
        if is_ours && were_ours.contains(&false) {
            self.with_pieces(&subject.file, |pieces| {
                let mut left = pieces
                    .zip(&were_ours)
                    .filter(|(_, was_ours)| !**was_ours)
                    .map(|(piece, _)| piece);
                self.judge_pieces(subject, &mut left, true, judged)
            })?;
        }
        if (judged.summary.records, judged.findings.len()) == (records, findings) {
            judged
                .findings
                .extend(DocumentContext::new(self, subject, &Document::empty()).unrecognized());
        }
        Ok(is_ours)
    }

    fn judge_pieces(
        &self,
        subject: &InputFile,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
        is_ours: bool,
        judged: &mut FileResults,
    ) -> io::Result<Vec<bool>> {
        let judge = |piece: Piece| {
            let document = Document::of_piece(subject.claim.format, piece);
            let sheet = DocumentContext::new(self, subject, &document);
            (is_ours || sheet.is_ours()).then(|| {
                let mut judged = FileResults::default();
                sheet.judge(&mut judged);
                judged
            })
        };
        let mut read = || {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some(piece) =
                (bytes < BATCH_BYTES).then(|| pieces.next()).flatten().transpose()?
            {
                bytes += piece.bytes.len();
                batch.push(piece);
            }
            io::Result::Ok(batch)
        };
        let (mut were_ours, mut batch) = (Vec::new(), read()?);
        while !batch.is_empty() {
            let mut outcomes: Vec<_> = Vec::new();
            // This thread reads on while the others judge.
            batch = rayon::in_place_scope(|scope| {
                scope.spawn(|_| outcomes = batch.into_par_iter().map(judge).collect());
                read()
            })?;
            were_ours.extend(outcomes.iter().map(Option::is_some));
            judged.absorb(outcomes.into_iter().flatten().collect());
        }
        Ok(were_ours)
    }

    pub(super) fn count_records(&self, subject: &InputFile) -> Option<usize> {
        let count = |piece| {
            self.records(&Document::of_piece(subject.claim.format, piece), &subject.claim).len()
        };
        *subject.records.get_or_init(|| {
            self.with_pieces(&subject.file, |pieces| pieces.map(|piece| piece.map(count)).sum())
                .ok()
        })
    }

    /// The parts of a file that hold these regions, with their secrets hidden.
    pub fn masked(&self, file: &File, regions: &[Region]) -> Vec<Masked> {
        let format = Format::of(&file.path);
        let mask = |piece: Piece| {
            let lines = piece.origin..=piece.origin.after(&piece.bytes);
            let is_wanted = piece.extent == Extent::Whole
                || regions.iter().any(|region| lines.contains(&region.start));
            is_wanted.then(|| {
                let document = Document::of_piece(format, piece);
                let secrets = super::secrets_of(&self.policy.detectors, &document);
                Masked::new(document.source, &secrets)
            })
        };
        self.with_pieces(file, |pieces| Ok(pieces.map_while(Result::ok).filter_map(mask).collect()))
            .unwrap_or_default()
    }

    fn with_pieces<T>(
        &self,
        file: &File,
        mut work: impl FnMut(Pieces<'_>) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut outcome = Err(io::ErrorKind::NotFound.into());
        let format = Format::of(&file.path);
        self.snapshot.open_each(&[file], &mut |_, size, content| {
            outcome = work(Pieces::new(format, size, content))
        });
        outcome
    }
}
