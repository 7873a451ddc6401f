//! What the writers need besides the report.

use super::rule_info::RuleInfo;
use crate::detect::Masked;
use crate::diagnostic::{File, Severity};
use crate::source::Region;

/// The parts of a file that hold these regions.
pub type Sources<'a> = &'a dyn Fn(&File, &[Region]) -> Vec<Masked>;

pub struct ReportContext<'a> {
    pub sources: Sources<'a>,
    pub about: &'a dyn Fn(&str) -> Option<RuleInfo>,
    pub style: Style,
    pub fail_on: Severity,
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub color: bool,
    pub width: usize,
}
