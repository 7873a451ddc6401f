//! One file that is being checked, as all of its pieces see it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::find_records::Recognition;
use crate::formats::{Document, Format};
use crate::linter::context::LintContext;
use crate::policy::Kinds;
use crate::vfs::{File, ListedFile, Origin};
use crate::workspace::PathClaim;

pub struct InputFile {
    pub file: Arc<File>,
    pub claim: PathClaim,
    pub is_sibling: bool,
    pub is_dangling: bool,
    /// The number of records. Set at once for a file of one piece, and on demand for a larger one.
    pub record_count: OnceLock<Option<usize>>,
    /// Set when the file is opened.
    pub stored_size: OnceLock<u64>,
    /// Set when a rule asks about another file.
    pub uses_other_files: AtomicBool,
}

impl InputFile {
    pub fn new(context: &LintContext<'_>, ListedFile { file, origin, links }: &ListedFile) -> Self {
        let (policy, is_named) = (context.policy, *origin == Origin::Named);
        let mut claim = match origin {
            Origin::Dangling => context.claims.of_dangling(),
            _ => context.claims.of(file, is_named),
        };
        for other in links.iter().map(|link| context.claims.by_path(link, false)) {
            claim.is_expected |= other.is_expected;
            // A fallback kind gives way to any that a link brings.
            if claim.is_fallback(policy) && !other.kinds.is_empty() && !other.is_fallback(policy) {
                claim = PathClaim {
                    format: Format::of(&file.path),
                    kinds: Kinds::new(),
                    is_link: false,
                    ..claim
                };
            }
            if claim.kinds.is_empty() && other.is_fallback(policy) {
                claim = PathClaim { is_expected: claim.is_expected, ..other };
            } else if !other.is_fallback(policy) {
                policy.claim_also(&other.kinds, &mut claim.kinds);
            }
        }
        Self {
            file: Arc::clone(file),
            claim,
            is_sibling: *origin == Origin::Sibling,
            is_dangling: *origin == Origin::Dangling,
            record_count: OnceLock::new(),
            stored_size: OnceLock::new(),
            uses_other_files: AtomicBool::new(false),
        }
    }

    /// A file as a walk would find it.
    pub fn found(context: &LintContext<'_>, file: File) -> Self {
        Self::new(context, &ListedFile::new(file, Origin::Found))
    }

    /// A file version from a change set. If no kind claims it now, falls back to its former claim.
    pub fn version(context: &LintContext<'_>, file: File) -> Self {
        let mut input = Self::found(context, file);
        if let Some(former) =
            context.former_claims.as_ref().filter(|_| input.claim.kinds.is_empty())
        {
            input.claim = former.of(&input.file, false);
        }
        input
    }

    /// The size in bytes of the file that `document` is, or is a piece of.
    pub fn size(&self, document: &Document) -> u64 {
        self.stored_size.get().copied().unwrap_or(document.text().len() as u64)
    }

    pub fn note_use_of_other_files(&self) {
        self.uses_other_files.store(true, Ordering::Relaxed);
    }

    /// Counts the file's records. `None` if the file cannot be read again.
    pub fn count_records(&self, context: &LintContext<'_>) -> Option<usize> {
        let format = self.claim.format;
        let count = |piece| {
            let document = Document::of_piece(format, piece);
            Recognition::of(context.policy, &document, &self.claim).records.len()
        };
        *self.record_count.get_or_init(|| {
            let total = context
                .vfs
                .with_pieces(&self.file, format, |pieces| pieces.map(|it| it.map(count)).sum());
            total.ok()
        })
    }
}
