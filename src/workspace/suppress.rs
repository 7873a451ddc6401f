//! Puts findings in order, and takes out those that the owner has accepted.

use std::collections::HashSet;

use chrono::NaiveDate;

use super::Project;
use crate::config::Allow;
use crate::diagnostic::Fingerprint;
use crate::linter::{Finding, Report, Selector};
use crate::policy::{CoreRule, Form, Rule, RuleId};
use crate::vfs::{ListedFile, Origin};

/// What a run looked at, which decides whether an idle `allow` entry is really unused.
pub struct Coverage<'a> {
    pub files: &'a [ListedFile],
    pub has_changes: bool,
}

/// Makes each fingerprint unique. The first of its kind keeps the plain one.
pub fn number_repeats(findings: &mut [Finding]) {
    let mut repeats = std::collections::HashMap::with_capacity(findings.len());
    for finding in findings {
        let nth: &mut usize = repeats.entry(finding.fingerprint).or_default();
        if *nth > 0 {
            finding.fingerprint = finding.fingerprint.repeat(*nth);
        }
        *nth += 1;
    }
}

impl Project {
    pub(super) fn accepts_by_fingerprint(&self) -> bool {
        !self.baseline.is_empty()
            || self.config.allow.iter().any(|allow| allow.fingerprint.is_some())
    }

    /// Orders the findings, and drops those that an `allow` entry or the baseline covers.
    /// Returns the positions of the entries that were used.
    fn accept(&self, report: &mut Report, today: NaiveDate) -> HashSet<usize> {
        report.sort();
        number_repeats(&mut report.findings);
        let live =
            self.config.allow.iter().enumerate().filter(|(_, allow)| !has_expired(allow, today));
        let live: Vec<_> = live.collect();
        let (mut used, before) = (HashSet::new(), report.findings.len());
        report.findings.retain(|finding| {
            let matching = live.iter().filter(|(_, allow)| allows(allow, finding));
            let is_allowed = matching.map(|(nth, _)| used.insert(*nth)).count() > 0;
            !is_allowed && !self.baseline.contains(&finding.fingerprint)
        });
        report.summary.suppressed += before - report.findings.len();
        used
    }

    pub(super) fn suppress(&self, report: &mut Report, coverage: &Coverage<'_>, today: NaiveDate) {
        let used = self.accept(report, today);
        let idle = self.config.allow.iter().enumerate().filter(|(nth, _)| !used.contains(nth));
        let mut unused: Vec<_> =
            idle.filter_map(|(_, allow)| self.unused(allow, coverage, today)).collect();
        number_repeats(&mut unused);
        report.findings.append(&mut unused);
    }

    fn unused(&self, allow: &Allow, coverage: &Coverage<'_>, today: NaiveDate) -> Option<Finding> {
        let core = CoreRule::UnusedAllow;
        let severity = self.scope.levels.at(&self.config_file.path).of(core.id())?;
        let (place, message, help) = match allow.until {
            Some(until) if has_expired(allow, today) => (
                allow.place.at("until"),
                format!("this exception to `{}` ended on {until}", allow.rule),
                "Mend what it covered and remove it, or decide on a later date.",
            ),
            _ if self.was_tried(allow, coverage) => (
                allow.place.at("rule"),
                format!("this exception to `{}` matched nothing", allow.rule),
                core.text().help,
            ),
            _ => return None,
        };
        let redactor = self.policy.detectors.redactor(None);
        let region = place.file.document().source.region(place.span());
        let fingerprint =
            allow.fingerprint.map(|fingerprint| fingerprint.to_string()).unwrap_or_default();
        Some(Finding {
            rule: core.text().id.into(),
            severity,
            message: redactor.text(&message),
            help: Some(redactor.text(help)),
            location: redactor.locate(&self.config_file, &place.pointer, region, None),
            related: Vec::new(),
            fingerprint: Fingerprint::new(
                core.text().id,
                &allow.rule,
                allow.path().unwrap_or_default(),
                &fingerprint,
            ),
            fix: None,
        })
    }

    /// Whether this run could have made a finding for the entry to match.
    fn was_tried(&self, allow: &Allow, coverage: &Coverage<'_>) -> bool {
        let is_partial = coverage.files.iter().all(|listed| listed.reach == Origin::Named);
        let could_fire = |rule: &Rule| match rule.written().map(|written| written.spec.form()) {
            Some(Form::Change) => coverage.has_changes,
            Some(Form::Set) => !is_partial,
            _ => true,
        };
        let selector = Selector::new(&self.policy, &allow.rule);
        let rules = self.policy.rules().filter(|(_, rule)| {
            selector.is_some_and(|selector| selector.covers(rule)) && could_fire(rule)
        });
        let rules: Vec<RuleId> = rules.map(|(id, _)| id).collect();
        // An entry for many files may well be for one that was not named.
        let is_covered =
            |path: &str| if is_partial { allow.path() == Some(path) } else { allow.covers(path) };
        let mut paths =
            coverage.files.iter().map(|listed| &*listed.file.path).filter(|path| is_covered(path));
        paths.any(|path| rules.iter().any(|&rule| self.scope.levels.at(path).of(rule).is_some()))
    }
}

fn has_expired(allow: &Allow, today: NaiveDate) -> bool {
    allow.until.is_some_and(|until| until < today)
}

fn allows(allow: &Allow, finding: &Finding) -> bool {
    let pack = finding.rule.split('/').next().unwrap_or_default();
    (*allow.rule == *finding.rule || allow.rule.trim_end_matches("/*") == pack)
        && allow.fingerprint.is_none_or(|fingerprint| fingerprint == finding.fingerprint)
        && covers_enough(allow, finding)
}

/// Two files that a path does not cover still clash with each other, whatever joins their group.
fn covers_enough(allow: &Allow, finding: &Finding) -> bool {
    let paths = finding.locations().map(|location| &*location.file.path);
    let (covered, others): (HashSet<_>, HashSet<_>) = paths.partition(|path| allow.covers(path));
    !covered.is_empty() && (others.len() <= 1 || allow.fingerprint.is_some())
}
