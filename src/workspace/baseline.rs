//! Reads the baseline, and writes it anew.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Error, Job, Project};
use crate::config::{Baseline, BaselineEntry};
use crate::diagnostic::{File, Fingerprint};
use crate::linter::Finding;
use crate::owner_file::{ConfigError, ConfigFile};
use crate::policy::CoreRule;
use crate::{atomic, paths};

pub fn read(file: &Arc<ConfigFile>, mistakes: &mut Vec<ConfigError>) -> HashSet<Fingerprint> {
    let mut fingerprints = HashSet::new();
    for (nth, known) in
        file.parse::<Baseline>(mistakes).unwrap_or_default().findings.iter().enumerate()
    {
        match Fingerprint::parse(&known.fingerprint) {
            Some(fingerprint) => _ = fingerprints.insert(fingerprint),
            None => mistakes.push(
                file.place().at("findings").at(nth).at("fingerprint").mistake(Fingerprint::FORM),
            ),
        }
    }
    fingerprints
}

impl Job {
    /// Accepts those of `findings` that are this job's. Returns the file, and how many it holds.
    pub fn write_baseline(&self, findings: &[Finding]) -> Result<(PathBuf, usize), Error> {
        let Project { root, config, cwd, .. } = &self.project;
        let path = paths::normalize(
            &root.join(config.spec.baseline.as_deref().unwrap_or(Baseline::DEFAULT_NAME)),
        );
        let mut known = stored(&path).map_err(|error| Error::of_io("read", &path, cwd, &error))?;
        // An entry for a path or a rule that this run left out may well still be needed.
        known.retain(|known| !self.would_find(known));
        let own = findings.iter().filter(|finding| {
            self.holds(&finding.location.file) && *finding.rule != *CoreRule::UnusedAllow.text().id
        });
        known.extend(own.map(|finding| BaselineEntry {
            path: finding.location.path.to_string(),
            rule: finding.rule.to_string(),
            fingerprint: finding.fingerprint.to_string(),
        }));
        let baseline = Baseline::of(known);
        let write = || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            atomic::write(&path, format!("{:#}\n", serde_json::json!(baseline)).as_bytes())
        };
        write().map_err(|error| Error::of_io("write", &path, cwd, &error))?;
        Ok((path, baseline.findings.len()))
    }

    fn would_find(&self, BaselineEntry { path, rule, .. }: &BaselineEntry) -> bool {
        let Project { policy, scope, root, .. } = &self.project;
        let runs = |id| {
            !scope.levels.is_dropped(id)
                && (self.past.is_some() || !self.project.is_change_rule(rule))
        };
        self.snapshot.is_target(&File::at(root, &paths::normalize(&root.join(path))))
            && policy.rule_named(rule).is_none_or(runs)
    }
}

fn stored(path: &Path) -> io::Result<Vec<BaselineEntry>> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other?,
    };
    if bytes.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    let foreign =
        || io::Error::other("it is no baseline that this candlint reads, so it was left as it is");
    Ok(ConfigFile::new(path.to_owned(), bytes)
        .parse::<Baseline>(&mut Vec::new())
        .ok_or_else(foreign)?
        .findings)
}
