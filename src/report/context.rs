//! The inputs that the writers need besides the report.

use std::path::Path;

use super::rule_info::RuleInfo;
use crate::detect::{Masked, Redacted};
use crate::diagnostic::Severity;
use crate::source::Region;
use crate::vfs::File;

/// Loads the parts of a file that contain these regions, with secrets masked.
pub type Sources<'a> = &'a dyn Fn(&File, &[Region]) -> Vec<Masked>;

pub struct ReportContext<'a> {
    pub sources: Sources<'a>,
    /// Looks up a rule by its id.
    pub about: &'a dyn Fn(&str) -> Option<RuleInfo>,
    pub style: Style,
    /// The errors that prevented part of the check.
    pub errors: &'a [Redacted],
    pub fail_on: Severity,
    /// Set to give counts in place of the findings: the width of a table, and each project's root and name.
    pub statistics: Option<(usize, &'a [(&'a Path, Redacted)])>,
}

/// The colour setting and width of the terminal.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub color: bool,
    pub width: usize,
}
