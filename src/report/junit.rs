//! JUnit XML: a case for each finding, which fails if the finding fails the run.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::escape::visible;
use super::lines::{location_text, short_line};
use crate::diagnostic::{Finding, Report, Severity};
use crate::words::count;

pub fn write(report: &Report, fail_on: Severity, out: &mut dyn Write) -> io::Result<()> {
    let mut suite = TestSuite::new("candlint");
    suite.add_test_cases(report.findings.iter().map(|finding| case(finding, fail_on)));
    if report.findings.is_empty() {
        let mut clean = TestCase::new("no findings", TestCaseStatus::success());
        clean
            .set_classname("candlint")
            .set_system_out(format!("Checked {}.", count(report.summary.files, "file")));
        suite.add_test_case(clean);
    }
    let mut xml = quick_junit::Report::new("candlint");
    xml.add_test_suite(suite);
    // Serialise into memory first, so that a closed pipe stays an I/O error the caller can detect.
    out.write_all(xml.to_string().map_err(io::Error::other)?.as_bytes())
}

fn case(finding: &Finding, fail_on: Severity) -> TestCase {
    let help = finding.help.iter().map(|help| format!("\nhelp: {}", visible(help.as_str())));
    let details: String = [short_line(finding)].into_iter().chain(help).collect();
    let fails = finding.severity >= fail_on;
    let mut status = if fails {
        TestCaseStatus::non_success(NonSuccessKind::Failure)
    } else {
        TestCaseStatus::success()
    };
    status
        .set_message(visible(finding.message.as_str()))
        .set_type(finding.severity.to_string())
        .set_description(details.as_str());
    let mut case = TestCase::new(
        format!("{} ({})", location_text(&finding.location), finding.fingerprint),
        status,
    );
    case.set_classname(&*finding.rule);
    if !fails {
        case.set_system_out(details);
    }
    case
}
