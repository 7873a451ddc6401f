//! The results that are kept after files are checked and closed.

use std::collections::HashSet;
use std::sync::Arc;

use crate::detect::Secrets;
use crate::diagnostic::{Finding, Fingerprint, Summary, TakenDecision};
use crate::linter::review::Reviewed;
use crate::linter::rules::group_entry::GroupEntry;
use crate::policy::KindId;
use crate::vfs::{File, ReadError};

#[derive(Clone, Default)]
pub struct FileResults {
    pub findings: Vec<Finding>,
    /// The entries for the set rules, which run after all files are read.
    pub entries: Vec<GroupEntry>,
    pub summary: Summary,
    pub files: Vec<ReadFile>,
    pub errors: Vec<Arc<ReadError>>,
    /// The secrets found, so that they are also hidden where another file repeats them.
    pub secrets: Vec<Arc<Secrets>>,
    /// The new digests of the records whose `baseline_key` a branch or the index changes.
    pub rewritten: Vec<Fingerprint>,
    /// Whether a rule asked about another file, so that a change there may change these results.
    pub uses_other_files: bool,
    /// The files that a kind with `skip_binary` did not read.
    pub skipped_as_binary: Vec<Arc<File>>,
    /// The user-defined kinds that claimed something.
    pub owner_kinds: HashSet<KindId>,
    /// The records that `candlint review` asked for.
    pub reviewed: Vec<Reviewed>,
    /// Where a file of a kind with a review does not parse, so that it may hide such records.
    pub unreviewed: Vec<(Arc<File>, u32)>,
    pub decisions: Vec<TakenDecision>,
}

#[derive(Clone)]
pub struct ReadFile {
    pub file: Arc<File>,
    /// The number of records in the file. `None` if it was skipped because no kind claims it.
    pub records: Option<usize>,
}

impl FileResults {
    pub fn append(&mut self, mut other: Self) {
        self.findings.append(&mut other.findings);
        self.entries.append(&mut other.entries);
        self.files.append(&mut other.files);
        self.errors.append(&mut other.errors);
        self.secrets.append(&mut other.secrets);
        self.rewritten.append(&mut other.rewritten);
        self.skipped_as_binary.append(&mut other.skipped_as_binary);
        self.reviewed.append(&mut other.reviewed);
        self.unreviewed.append(&mut other.unreviewed);
        self.decisions.append(&mut other.decisions);
        self.owner_kinds.extend(other.owner_kinds);
        self.summary += other.summary;
        self.uses_other_files |= other.uses_other_files;
    }

    pub fn add_errors(&mut self, errors: impl IntoIterator<Item = ReadError>) {
        self.errors.extend(errors.into_iter().map(Arc::new));
    }

    pub fn concat(parts: Vec<Self>) -> Self {
        let mut all = Self::default();
        all.entries.reserve_exact(parts.iter().map(|part| part.entries.len()).sum());
        parts.into_iter().for_each(|part| all.append(part));
        all
    }
}
