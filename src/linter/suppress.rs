//! Takes out the findings that an `allow` entry or the baseline accepts, and reports unused entries.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use chrono::NaiveDate;

use super::changes::new_values;
use super::context::LintContext;
use super::scan::file_results::FileResults;
use crate::config::{Accepted, Allow};
use crate::diagnostic::{
    Finding, FindingBuilder, Fingerprint, Location, Report, Subject, Suppressed, number_repeats,
};
use crate::paths;
use crate::policy::{CoreRule, Form, Need, Rule, RuleId};
use crate::vfs::ListedFile;
use crate::workspace::{ChangeSet, Project};

/// The scope of a check. It decides whether an `allow` entry without a match is really unused.
pub struct Coverage<'a> {
    /// The checked files, sorted by path.
    pub files: &'a [ListedFile],
    /// Whether the check covers only individually named files.
    pub is_partial: bool,
    pub changes: Option<&'a ChangeSet>,
}

/// Whether the project accepts some finding by its fingerprint.
pub fn uses_fingerprints(project: &Project) -> bool {
    !project.baselines.is_empty()
        || project.chain.configs().flat_map(|it| &it.allow).any(|it| it.fingerprint.is_some())
}

/// Whether a lock restricts the configuration at `layer` to accepting this finding by fingerprint
/// and with an expiry date.
pub fn is_locked(project: &Project, finding: &Finding, layer: usize) -> bool {
    let is_of_locked_rule = || {
        project
            .policy
            .rule_named(&finding.rule)
            .and_then(|rule| project.locks.against(rule, layer))
            .is_some()
    };
    project.locks.binds(layer) && (finding.guards_lock || is_of_locked_rule())
}

const NEW_VALUE: &str = "An entry has its fingerprint, but cannot excuse a value that this change \
    brings in. If it is no secret, allow it by `path` alone.";

/// The position of a configuration, and of an `allow` entry in it.
type EntryId = (usize, usize);
/// The entry that accepts a finding, as in [`Suppressed`], and the fingerprint that it names.
type Acceptance = ((usize, Option<usize>), Option<Fingerprint>);

/// Builds a report from the findings that no `allow` entry or baseline accepts.
pub fn apply(
    context: &LintContext<'_>,
    results: &mut FileResults,
    coverage: &Coverage<'_>,
) -> Report {
    let (project, today) = (context.project, context.now.date_naive());
    let findings = std::mem::take(&mut results.findings);
    let mut report = Report { findings, summary: results.summary, ..Report::default() };
    report.hide_in_fingerprints(&results.secrets);
    // Sort first, because repeated fingerprints are numbered in order of location.
    report.sort();
    if let Some(changes) = coverage.changes.filter(|_| uses_fingerprints(project)) {
        new_values::mark(context, changes, &mut report.findings);
    }
    number_repeats(&mut report.findings);
    let entries = || {
        project.chain.layers().flat_map(|(layer, it)| {
            it.config.allow.iter().enumerate().map(move |(nth, allow)| ((layer, nth), allow))
        })
    };
    let live = AllowIndex::new(entries().filter(|(_, allow)| !has_expired(allow, today)));
    let rewritten: HashSet<_> = results.rewritten.iter().collect();
    let configs: Vec<_> = project.chain.configs().collect();
    let (mut used, mut once, mut former_words) = (HashSet::new(), HashSet::new(), HashMap::new());
    report.findings.retain_mut(|finding| {
        let mut matching = live.candidates(finding);
        matching.retain(|&((layer, _), allow)| {
            allows(allow, finding)
                && (allow.fingerprint.is_some() && allow.until.is_some()
                    || !is_locked(project, finding, layer))
        });
        used.extend(matching.iter().map(|(id, _)| *id));
        let by_allow =
            matching.iter().map(|&((layer, nth), allow)| ((layer, Some(nth)), allow.fingerprint));
        let by_baseline = project.baselines.iter().filter_map(|(layer, baseline)| {
            let fingerprint = accepted_as(baseline, finding, &rewritten)?;
            (!is_locked(project, finding, *layer)).then_some(((*layer, None), Some(fingerprint)))
        });
        let acceptances: Vec<_> = by_allow.chain(by_baseline).collect();
        // A fingerprint that omits the value covers a new value only if the same change adds the
        // entry.
        let covers_value = |&&((layer, allow), fingerprint): &&Acceptance| {
            let config = configs[layer];
            let stored_in = match (allow, &config.spec.baseline) {
                (None, Some(baseline)) => config.path(baseline),
                _ => config.place.file.path.clone(),
            };
            match (fingerprint, coverage.changes) {
                (Some(fingerprint), Some(changes)) if finding.has_new_value => {
                    let words = former_words
                        .entry(stored_in)
                        .or_insert_with_key(|it| changes.former_words(it));
                    fingerprint == finding.exact
                        || words.as_ref().is_some_and(|it| !it.contains(&fingerprint.to_string()))
                }
                _ => true,
            }
        };
        let Some(&(by, _)) = acceptances.iter().find(covers_value) else {
            if !acceptances.is_empty() {
                finding.help = Some(project.policy.detectors.redact(NEW_VALUE));
            }
            return true;
        };
        let Location { file, region, .. } = &finding.location;
        let (rule, file) = (Arc::clone(&finding.rule), Arc::clone(file));
        if !finding.is_once || once.insert((Arc::clone(&rule), Arc::clone(&file))) {
            report.summary.suppressed += 1;
        }
        report.suppressed.push(Suppressed { rule, file, start: region.start, by });
        false
    });

    // An entry of a shared file may be for another project.
    let unmatched =
        entries().filter(|(id, _)| id.0 == project.chain.extended.len() && !used.contains(id));
    let mut unused: Vec<_> =
        unmatched.filter_map(|(_, allow)| unused_allow(project, allow, coverage, today)).collect();
    number_repeats(&mut unused);
    report.findings.append(&mut unused);
    report
}

/// The fingerprint under which a baseline accepts a finding. `rewritten` are the new digests of the
/// records that the change rewrites.
fn accepted_as(
    baseline: &Accepted,
    finding: &Finding,
    rewritten: &HashSet<&Fingerprint>,
) -> Option<Fingerprint> {
    finding.fingerprints().find(|fingerprint| {
        match (baseline.fingerprints.get(fingerprint), finding.digest) {
            (None, _) => false,
            (Some(_), None) => true,
            (Some(&stored), Some(digest)) if stored == Some(digest) => true,
            // An older entry's digest covers less of the record, so a git mode checks for rewrites.
            (Some(&stored), Some(digest)) => {
                (stored.is_none() || stored == finding.former_digest)
                    && !rewritten.contains(&digest)
            }
        }
    })
}

/// An index of the `allow` entries, so that a finding is not compared with each of them.
#[derive(Default)]
struct AllowIndex<'a> {
    by_fingerprint: HashMap<Fingerprint, Vec<(EntryId, &'a Allow)>>,
    /// Entries by the literal prefix of their path. The prefix is empty if they cover every file.
    by_prefix: HashMap<&'a str, Vec<(EntryId, &'a Allow)>>,
}

impl<'a> AllowIndex<'a> {
    fn new(entries: impl Iterator<Item = (EntryId, &'a Allow)>) -> Self {
        let mut index = Self::default();
        for entry @ (_, allow) in entries {
            match allow.fingerprint {
                Some(fingerprint) => {
                    index.by_fingerprint.entry(fingerprint).or_default().push(entry)
                }
                None => index.by_prefix.entry(allow.literal_prefix()).or_default().push(entry),
            }
        }
        index
    }

    /// A superset of the entries that cover the finding.
    fn candidates(&self, finding: &Finding) -> Vec<(EntryId, &'a Allow)> {
        let paths = finding.locations().map(|location| &*location.file.path);
        let prefixes: HashSet<_> = paths.flat_map(paths::prefixes).collect();
        let by_path = prefixes.iter().filter_map(|prefix| self.by_prefix.get(*prefix));
        let by_fingerprint = finding.fingerprints().filter_map(|it| self.by_fingerprint.get(&it));
        by_path.chain(by_fingerprint).flatten().copied().collect()
    }
}

fn unused_allow(
    project: &Project,
    allow: &Allow,
    coverage: &Coverage<'_>,
    today: NaiveDate,
) -> Option<Finding> {
    let core = CoreRule::UnusedAllow;
    let severity = project.levels.at(&project.config_file.path).of(core.id())?;
    let (place, message, help) = match allow.until {
        Some(until) if has_expired(allow, today) => (
            allow.place.at("until"),
            format!("this exception to `{}` ended on {until}", allow.rule),
            "Fix what it covered and remove it, or decide on a later date.",
        ),
        _ if could_have_matched(project, allow, coverage) => (
            allow.place.at("rule"),
            format!("this exception to `{}` matched nothing", allow.rule),
            core.info().help,
        ),
        _ => return None,
    };
    let redactor = project.policy.detectors.redactor(None);
    let location =
        Location::new(redactor, &project.config_file, &place.pointer, place.region(), None);
    let subject = Subject {
        record: allow.rule.clone(),
        pointer: allow.path().unwrap_or_default().to_owned(),
        content: allow.fingerprint.map(|it| it.to_string()).unwrap_or_default(),
    };
    let finding =
        FindingBuilder::new(redactor, location, subject).message(message).help(Some(help));
    Some(finding.build(&project.policy.rule(core.id()).id, severity))
}

/// Whether this check could have made a finding for the entry to match.
fn could_have_matched(project: &Project, allow: &Allow, coverage: &Coverage<'_>) -> bool {
    let is_partial = coverage.is_partial;
    let could_fire = |rule: &Rule| match rule.policy_rule().map(|written| written.spec.form()) {
        _ if rule.needs() == Some(Need::Agent) => false,
        Some(Form::Change) => coverage.changes.is_some(),
        Some(Form::Set) => !is_partial,
        _ => true,
    };
    let rules = project.policy.rules();
    let rules = rules.filter(|(_, rule)| allow.selector().covers(&rule.id) && could_fire(rule));
    let rules: Vec<RuleId> = rules.map(|(id, _)| id).collect();
    // In a partial check, an entry for many files may be meant for one that was not named.
    let is_covered =
        |path: &str| if is_partial { allow.path() == Some(path) } else { allow.covers(path) };
    let prefix = allow.literal_prefix();
    let from_prefix =
        &coverage.files[coverage.files.partition_point(|it| *it.file.path < *prefix)..];
    let paths = from_prefix.iter().map(|it| &*it.file.path).take_while(|it| it.starts_with(prefix));
    let mut paths = paths.filter(|path| is_covered(path));
    paths.any(|path| rules.iter().any(|&rule| project.levels.at(path).of(rule).is_some()))
}

fn has_expired(allow: &Allow, today: NaiveDate) -> bool {
    allow.until.is_some_and(|until| until < today)
}

fn allows(allow: &Allow, finding: &Finding) -> bool {
    allow.selector().covers(&finding.rule)
        && allow.fingerprint.is_none_or(|stored| finding.fingerprints().any(|it| it == stored))
        && covers_its_files(allow, finding)
}

/// Whether an entry covers a finding's files. Unless it has a fingerprint, it must cover all files
/// of a set finding but one, since two uncovered files would still clash.
fn covers_its_files(allow: &Allow, finding: &Finding) -> bool {
    let paths = finding.locations().map(|location| &*location.file.path);
    let (covered, others): (HashSet<_>, HashSet<_>) = paths.partition(|path| allow.covers(path));
    !covered.is_empty() && (others.len() <= 1 || allow.fingerprint.is_some())
}
