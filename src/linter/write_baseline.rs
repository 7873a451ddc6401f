//! Writes the baseline: the findings that later checks accept.

use std::io;
use std::path::{Path, PathBuf};

use super::run::Job;
use super::suppress::is_locked;
use crate::config::{Baseline, BaselineEntry, ConfigFile};
use crate::diagnostic::Finding;
use crate::policy::{CoreRule, Form};
use crate::vfs::{File, Store};
use crate::workspace::{Error, Project};
use crate::{atomic, paths};

impl Job {
    /// Accepts those of `findings` that are this job's. Returns the file, how many it holds, and how
    /// many it cannot, because they are locked.
    pub fn write_baseline(&self, findings: &[Finding]) -> Result<(PathBuf, usize, usize), Error> {
        let project @ Project { chain, cwd, .. } = &self.linter.project;
        let config = &chain.own.config;
        let path = config.path(config.spec.baseline.as_deref().unwrap_or(Baseline::DEFAULT_NAME));
        let mut known =
            read_entries(&path).map_err(|error| Error::of_io("read", &path, cwd, &error))?;
        // An entry for a path or a rule that this run left out may well still be needed.
        known.retain(|known| !self.would_find(known));
        let own = findings.iter().filter(|finding| {
            self.owns(&finding.location.file) && *finding.rule != *CoreRule::UnusedAllow.info().id
        });
        let (locked, own): (Vec<_>, Vec<_>) =
            own.partition(|it| is_locked(project, it, chain.extended.len()));
        known.extend(own.into_iter().map(|finding| BaselineEntry {
            path: finding.location.path.to_string(),
            rule: finding.rule.to_string(),
            fingerprint: finding.fingerprint.to_string(),
            digest: finding.digest.map(|digest| digest.to_string()),
        }));
        let baseline = Baseline::of(known);
        atomic::write(&path, format!("{:#}\n", serde_json::json!(baseline)).as_bytes())
            .map_err(|error| Error::of_io("write", &path, cwd, &error))?;
        Ok((path, baseline.findings.len(), locked.len()))
    }

    /// Whether this job would report the entry's finding, if it were still there.
    fn would_find(&self, BaselineEntry { path, rule, .. }: &BaselineEntry) -> bool {
        let Project { policy, levels, root, .. } = &self.linter.project;
        let runs = |id| {
            !levels.is_dropped(id)
                && (self.request.changes.is_some()
                    || self.linter.project.form_of(rule) != Some(Form::Change))
        };
        self.request.vfs.is_target(&File::at(root, &paths::normalize(&root.join(path))))
            && policy.rule_named(rule).is_none_or(runs)
    }
}

fn read_entries(path: &Path) -> io::Result<Vec<BaselineEntry>> {
    let bytes = match Store::Disk.read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other?,
    };
    if bytes.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    let unknown =
        || io::Error::other("it is no baseline that this candlint reads, so it was left as it is");
    Ok(ConfigFile::new(path.to_owned(), bytes)
        .parse::<Baseline>(&mut Vec::new())
        .ok_or_else(unknown)?
        .findings)
}
