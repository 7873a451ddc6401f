//! The report that people read: a miette diagnostic for each finding that is not folded, and a line
//! that counts them all.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::io::{self, Write};

use indexmap::IndexMap;
use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::context::{ReportContext, Sources, Style};
use super::escape::{escape_command, visible};
use super::excerpt::{Excerpt, ExcerptLabel};
use super::fold::fold;
use super::review::write_decisions;
use crate::detect::Masked;
use crate::diagnostic::{Finding, FixSafety, Location, Report, Severity, Summary};
use crate::source::Region;
use crate::vfs::File;
use crate::words::count;

/// The most locations that one diagnostic shows. A group can have thousands.
const MAX_LOCATIONS: usize = 6;
/// The columns that line numbers and ellipses take.
const GUTTER: usize = 10;
const MIN_WIDTH: usize = 40;
const PRIMARY_LABEL: &str = "this breaks the rule";

pub fn write(report: &Report, context: &ReportContext<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (shown, folds) = fold(&report.findings, context);
    write_diagnostics(shown, context.sources, context.style, out)?;
    for fold in folds {
        fold.write(out)?;
    }
    write_decisions(&report.decisions, context.style.width, out)?;
    let fixable =
        |safety| report.findings.iter().filter_map(|finding| finding.fix_within(safety)).count();
    let (certain, all) = (fixable(FixSafety::Certain), fixable(FixSafety::Unsafe));
    let advice = match (certain, all - certain) {
        (0, 0) => String::new(),
        (_, 0) => format!(" `--fix` fixes {certain}."),
        (0, more) => format!(" `--fix --unsafe-fixes` fixes {more}."),
        (_, more) => format!(" `--fix` fixes {certain}, and {more} more with `--unsafe-fixes`."),
    };
    writeln!(out, "{}{advice}", summary_line(report.summary))
}

/// Writes the findings without the summary line.
pub fn write_diagnostics<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
    sources: Sources<'_>,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let width = style.width.max(MIN_WIDTH);
    let theme =
        if style.color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_width(width)
        .with_context_lines(1)
        .with_links(false)
        .with_break_words(false);
    let findings = Vec::from_iter(findings);
    let mut cache = SourceCache::new(&findings, sources);
    for finding in findings {
        let mut text = String::new();
        handler
            .render_report(&mut text, &FindingDiagnostic::new(finding, &mut cache, width - GUTTER))
            .map_err(io::Error::other)?;
        for line in text.lines().filter(|line| !line.is_empty()) {
            writeln!(out, "{}", escape_command(line.trim_end()))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub fn summary_line(summary: Summary) -> String {
    let mut line = format!(
        "Checked {}: {}, {}",
        count(summary.files, "file"),
        count(summary.errors, "error"),
        count(summary.warnings, "warning")
    );
    if summary.suppressed > 0 {
        line += &format!(", {} suppressed", summary.suppressed);
    }
    if summary.unread > 0 {
        line += &format!(". Skipped {} in agents' folders", count(summary.unread, "file"));
    }
    line + "."
}

fn shown_locations(finding: &Finding) -> impl Iterator<Item = &Location> {
    finding.locations().take(MAX_LOCATIONS)
}

/// Reads each file once, and keeps it only until its last label is shown.
struct SourceCache<'a> {
    sources: Sources<'a>,
    pending: HashMap<&'a File, Vec<Region>>,
    open: HashMap<&'a File, (usize, Vec<Masked>)>,
}

impl<'a> SourceCache<'a> {
    fn new(findings: &[&'a Finding], sources: Sources<'a>) -> Self {
        let mut pending: HashMap<&File, Vec<Region>> = HashMap::new();
        for location in findings.iter().copied().flat_map(shown_locations) {
            pending.entry(&location.file).or_default().push(location.region);
        }
        Self { sources, pending, open: HashMap::new() }
    }

    /// Calls `show` on each part of `file`, and counts `shown` of its labels as done.
    fn with_source(&mut self, file: &'a File, shown: usize, show: impl FnMut(&Masked)) {
        let (left, parts) = self.open.entry(file).or_insert_with(|| {
            let regions = self.pending.remove(file).unwrap_or_default();
            (regions.len(), (self.sources)(file, &regions))
        });
        parts.iter().for_each(show);
        *left = left.saturating_sub(shown);
        if *left == 0 {
            self.open.remove(file);
        }
    }
}

/// A finding as miette renders it.
struct FindingDiagnostic<'a> {
    finding: &'a Finding,
    excerpt: Excerpt,
    /// The locations that no excerpt shows.
    unshown: Vec<String>,
}

impl<'a> FindingDiagnostic<'a> {
    fn new(finding: &'a Finding, cache: &mut SourceCache<'a>, width: usize) -> Self {
        let mut by_file: IndexMap<&File, (&Location, Vec<ExcerptLabel>)> = IndexMap::new();
        for (nth, location) in shown_locations(finding).enumerate() {
            // If related locations have labels, the primary location needs one too.
            let default = (!finding.related.is_empty()).then(|| PRIMARY_LABEL.to_owned());
            let text = location.label.as_ref().map(|label| visible(label.as_str())).or(default);
            let label = ExcerptLabel { region: location.region, text, is_primary: nth == 0 };
            by_file.entry(&location.file).or_insert((location, Vec::new())).1.push(label);
        }
        let (mut excerpt, mut unshown) = (Excerpt::default(), Vec::new());
        for (file, (location, mut labels)) in by_file {
            let name = visible(location.path.as_str());
            cache.with_source(file, labels.len(), |source| {
                excerpt.add(&name, source, &mut labels, width)
            });
            unshown.extend(labels.iter().map(|label| {
                format!("at {name}:{}:{}", label.region.start.line, label.region.start.column)
            }));
        }
        let left_out = finding.locations().count().saturating_sub(MAX_LOCATIONS);
        if left_out > 0 {
            unshown.push(format!("({} not shown)", count(left_out, "more place")));
        }
        Self { finding, excerpt, unshown }
    }
}

impl Display for FindingDiagnostic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&visible(self.finding.message.as_str()))?;
        self.unshown.iter().try_for_each(|place| write!(f, "\n{place}"))
    }
}

impl fmt::Debug for FindingDiagnostic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.finding.fmt(f)
    }
}

impl std::error::Error for FindingDiagnostic<'_> {}

impl Diagnostic for FindingDiagnostic<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(format!("{}[{}]", self.finding.severity, self.finding.rule)))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.finding.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        let lines: Vec<_> = self.finding.help.as_ref()?.as_str().lines().map(visible).collect();
        Some(Box::new(lines.join("\n")))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.labels.iter().cloned()))
    }
}
