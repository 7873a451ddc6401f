//! One file that is being checked, as all of its pieces see it.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::find_records::Recognition;
use crate::formats::Document;
use crate::linter::context::LintContext;
use crate::vfs::{File, ListedFile, Origin};
use crate::workspace::PathClaim;

pub struct InputFile {
    pub file: Arc<File>,
    pub claim: PathClaim,
    pub is_sibling: bool,
    /// The number of records. Set at once for a file of one piece, and on demand for a larger one.
    pub record_count: OnceLock<Option<usize>>,
    /// Set when a rule asks about another file.
    pub uses_other_files: AtomicBool,
}

impl InputFile {
    pub fn new(context: &LintContext<'_>, ListedFile { file, origin, links }: &ListedFile) -> Self {
        let mut claim = context.claims.of(file, *origin == Origin::Named);
        for other in links.iter().map(|link| context.claims.of(link, false)) {
            claim.is_expected |= other.is_expected;
            context.policy.claim_also(&other.kinds, &mut claim.kinds);
        }
        Self {
            file: Arc::clone(file),
            claim,
            is_sibling: *origin == Origin::Sibling,
            record_count: OnceLock::new(),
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
