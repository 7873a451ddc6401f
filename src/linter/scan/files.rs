//! Reads files in parallel, and runs the single-file rules on each. A large file is read in pieces.

use std::io::{self, Read};
use std::sync::Arc;

use rayon::prelude::*;

use super::document_context::DocumentContext;
use super::file_results::{FileResults, ReadFile};
use super::find_records::parse_if_claimable;
use super::input_file::InputFile;
use super::record_context::RecordContext;
use crate::formats::{Document, Extent, Piece, Pieces, is_binary, is_unreadable, read_head};
use crate::linter::changes::parsed_blobs::ParsedBlobs;
use crate::linter::context::{LintContext, in_batches};
use crate::linter::review;
use crate::linter::rules::text::TextRules;
use crate::linter::rules::{self, core, group_entry};
use crate::policy::{CoreRule, Policy};
use crate::value::Node;
use crate::vfs::{File, ListedFile, Origin, ReadError};
use crate::workspace::PathClaim;

/// How much of a large file is checked at once.
const BATCH_BYTES: usize = 4 << 20;
/// The pack that has the parameter `binary_extensions`.
const CONTENT_PACK: &str = "content";
const LINK_OUT: &str = "this link leads out of the project, so it was not read";
const FILTERED: &str =
    "git stores this file through a filter, such as Git LFS, so its text was not read";

/// A callback that receives each claimed document in place of running the rules.
pub type Visitor<'v> = &'v (dyn Fn(&DocumentContext<'_>) + Sync);

/// Checks files in parallel. A file that `parsed` holds is not read again.
pub fn check_files(
    context: &LintContext<'_>,
    files: &[ListedFile],
    parsed: &ParsedBlobs<'_>,
    visitor: Option<Visitor<'_>>,
) -> FileResults {
    context.progress.expect(files.len());
    FileResults::concat(in_batches(files, |batch| {
        FileChecker { context, visitor }.check_batch(batch, parsed)
    }))
}

#[derive(Clone, Copy)]
struct FileChecker<'c, 'a> {
    context: &'c LintContext<'a>,
    visitor: Option<Visitor<'c>>,
}

impl FileChecker<'_, '_> {
    fn check_batch(self, batch: &[ListedFile], parsed: &ParsedBlobs<'_>) -> FileResults {
        let (mut results, mut unread) = (FileResults::default(), Vec::new());
        for listed in batch {
            let refusal = match listed.origin {
                Origin::LinkOut => Some((CoreRule::Link, LINK_OUT)),
                Origin::Filtered => Some((CoreRule::Unreadable, FILTERED)),
                _ => None,
            };
            if let Some((rule, message)) = refusal {
                self.check_file(listed, &mut results, |input, results| {
                    if rule == CoreRule::Unreadable && self.is_named_as_binary(input) {
                        results.skipped_as_binary.push(Arc::clone(&input.file));
                        return Ok(false);
                    }
                    let empty = Document::empty();
                    let unread = DocumentContext::new(self.context, input, &empty);
                    results.findings.extend(core::report_file(&unread, rule, message));
                    Ok(true)
                });
            } else if let Some(document) = parsed.whole(&listed.file) {
                self.check_file(listed, &mut results, |input, results| {
                    Ok(self.check_whole(input, document, results))
                });
            } else {
                unread.push(listed);
            }
        }
        let files: Vec<&File> = unread.iter().map(|listed| &*listed.file).collect();
        let errors = self.context.vfs.open_each(&files, &mut |nth, size, content| {
            self.check_file(unread[nth], &mut results, |input, results| {
                self.check_content(input, size, content, results)
            });
        });
        results.add_errors(errors);
        self.context.progress.advance(batch.len());
        results
    }

    /// Runs `check`, which says whether a kind claims the file, and counts the file.
    fn check_file(
        self,
        listed: &ListedFile,
        results: &mut FileResults,
        check: impl FnOnce(&InputFile, &mut FileResults) -> io::Result<bool>,
    ) {
        let (input, records_before) =
            (InputFile::new(self.context, listed), results.summary.records);
        match check(&input, results) {
            Err(error) => results.add_errors([ReadError::Unreadable(listed.file.on_disk(), error)]),
            Ok(_) if input.is_sibling => {}
            Ok(is_claimed) => {
                let records = is_claimed.then_some(results.summary.records - records_before);
                results.files.push(ReadFile { file: Arc::clone(&listed.file), records });
                results.summary.files += usize::from(is_claimed);
                results.summary.skipped += usize::from(!is_claimed);
            }
        }
        results.uses_other_files |= input.uses_other_files.into_inner();
    }

    fn check_content(
        self,
        input: &InputFile,
        size: u64,
        content: &mut dyn Read,
        results: &mut FileResults,
    ) -> io::Result<bool> {
        input.stored_size.get_or_init(|| size);
        let head = if self.may_be_binary(input) { read_head(content)? } else { Vec::new() };
        if is_binary(&head) || self.is_named_as_binary(input) && is_unreadable(&head) {
            if !input.is_sibling {
                results.skipped_as_binary.push(Arc::clone(&input.file));
            }
            return Ok(false);
        }
        let mut content = head.chain(content);
        let mut pieces = Pieces::new(input.claim.format, size, &mut content);
        match pieces.next() {
            Some(Ok(whole @ Piece { extent: Extent::Whole, .. })) => {
                let document = parse_if_claimable(self.context.policy, &input.claim, whole);
                Ok(document.is_some_and(|document| self.check_whole(input, &document, results)))
            }
            first => self.check_large(input, &mut first.into_iter().chain(pieces), results),
        }
    }

    fn may_be_binary(self, input: &InputFile) -> bool {
        let (policy, PathClaim { kinds, is_expected, .. }) = (self.context.policy, &input.claim);
        (!is_expected || input.claim.is_fallback(policy))
            && !kinds.is_empty()
            && kinds.iter().all(|&kind| policy.kind(kind).spec.skip_binary)
    }

    /// Whether a file may be skipped for being anything but readable text, as a picture in Git LFS is.
    fn is_named_as_binary(self, input: &InputFile) -> bool {
        self.may_be_binary(input) && has_binary_extension(self.context.policy, &input.file.path)
    }

    fn check_whole(
        self,
        input: &InputFile,
        document: &Document,
        results: &mut FileResults,
    ) -> bool {
        let document = DocumentContext::new(self.context, input, document);
        input.record_count.get_or_init(|| Some(document.records.len()));
        if document.is_claimed {
            self.check_document(&document, results);
            results.findings.extend(core::check_has_records(&document));
        }
        document.is_claimed
    }

    /// Runs the core, record and text rules, and collects the entries for the set rules.
    fn check_document(self, document: &DocumentContext<'_>, results: &mut FileResults) {
        let owner_kinds = document.kinds().filter(|&kind| !document.policy.kind(kind).is_builtin);
        results.owner_kinds.extend(owner_kinds);
        if let Some(visit) = self.visitor {
            return visit(document);
        }
        let query = self.context.review.filter(|_| !document.input.is_sibling);
        if query.is_some() {
            results.unreviewed.extend(review::unparsed(document));
        }
        let FileResults { findings, entries, reviewed, .. } = results;
        let found_before = findings.len();
        core::check_syntax(document, findings);
        let mut text_rules = TextRules::new(document, None);
        for record in RecordContext::all(document) {
            let invalid = rules::schema::check(record, findings);
            let selected = query.map(|query| review::select(record, query));
            // A review shows the findings of its own records only.
            if !matches!(selected, Some(None)) {
                rules::record::check(record, &invalid, findings);
            }
            reviewed.extend(selected.flatten());
            group_entry::collect(record, &invalid, entries, findings);
            text_rules.check_record(record, &invalid, findings);
        }
        text_rules.check_without_records(findings);
        core::check_entries(document, findings);
        results.secrets.extend(document.scan.known_secrets());
        if document.input.is_sibling {
            results.findings.truncate(found_before);
        } else {
            results.summary.records += document.records.len();
        }
    }

    /// Checks a file of several pieces. If any piece shows that a kind claims the file, the skipped
    /// pieces are read again and checked.
    fn check_large(
        self,
        input: &InputFile,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
        results: &mut FileResults,
    ) -> io::Result<bool> {
        let before = (results.summary.records, results.findings.len());
        let claimed = self.check_pieces(input, pieces, false, results)?;
        let is_claimed = claimed.contains(&true);
        if is_claimed && claimed.contains(&false) {
            self.context.vfs.with_pieces(&input.file, input.claim.format, |pieces| {
                let skipped = pieces.zip(&claimed).filter(|(_, was_claimed)| !**was_claimed);
                self.check_pieces(input, &mut skipped.map(|(piece, _)| piece), true, results)
            })?;
        }
        if (results.summary.records, results.findings.len()) == before {
            let empty = Document::empty();
            results.findings.extend(core::check_has_records(&DocumentContext::new(
                self.context,
                input,
                &empty,
            )));
        }
        Ok(is_claimed)
    }

    /// Checks the claimed pieces, or all of them with `checks_all`. Returns whether each was
    /// checked.
    fn check_pieces(
        self,
        input: &InputFile,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
        checks_all: bool,
        results: &mut FileResults,
    ) -> io::Result<Vec<bool>> {
        let check = |piece: Piece| {
            let document = match checks_all {
                true => Document::of_piece(input.claim.format, piece),
                false => parse_if_claimable(self.context.policy, &input.claim, piece)?,
            };
            let document = DocumentContext::new(self.context, input, &document);
            (checks_all || document.is_claimed).then(|| {
                let mut results = FileResults::default();
                self.check_document(&document, &mut results);
                results
            })
        };
        let mut read_batch = || {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while bytes < BATCH_BYTES
                && let Some(piece) = pieces.next().transpose()?
            {
                bytes += piece.bytes.len();
                batch.push(piece);
            }
            io::Result::Ok(batch)
        };
        let (mut checked, mut batch) = (Vec::new(), read_batch()?);
        while !batch.is_empty() {
            let mut parts: Vec<_> = Vec::new();
            // This thread reads on while the others check.
            batch = rayon::in_place_scope(|scope| {
                scope.spawn(|_| parts = batch.into_par_iter().map(check).collect());
                read_batch()
            })?;
            checked.extend(parts.iter().map(Option::is_some));
            parts.into_iter().flatten().for_each(|part| results.append(part));
        }
        Ok(checked)
    }
}

fn has_binary_extension(policy: &Policy, path: &str) -> bool {
    let listed =
        policy.pack_params(CONTENT_PACK).and_then(|params| params.get("binary_extensions"));
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let mut listed = listed.into_iter().flat_map(Node::children).filter_map(Node::as_str);
    listed.any(|known| known.eq_ignore_ascii_case(extension))
}
