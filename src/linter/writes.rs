//! Checks writes to some files, and keeps only the findings that they introduce.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::Progress;
use super::file_write::{Content, FileWrite, Part, is_same_text};
use super::incremental::Cache;
use super::pipeline::{Linter, Outcome, Request};
use crate::diagnostic::{Finding, FindingBuilder, Location, Subject};
use crate::formats::Format;
use crate::policy::{CoreRule, Form};
use crate::source::Region;
use crate::value::Pointer;
use crate::vfs::{File, FileFilter, Storage, Vfs};
use crate::workspace::{ChangeSet, CommitInfo, PathClaims, TreeDiff};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writer {
    /// An agent makes the write, so the rules with `needs: agent` run too.
    Agent,
    Unknown,
}

impl Linter {
    /// Whether any rule could apply to the file, judging by its path and by who imports it.
    pub fn is_concerned(&self, vfs: &Vfs, path: &Path) -> bool {
        let (claims, file) = (PathClaims::new(&self.project, vfs), File::at(&vfs.root, path));
        self.is_policy(vfs, path) || claims.wants(&file) || claims.is_imported(&file)
    }

    /// Whether a file is part of the policy. Rules may read any file in a policy folder, so those
    /// count too, except claimed files and Markdown files that no policy names.
    pub fn is_policy(&self, vfs: &Vfs, path: &Path) -> bool {
        let is_named = || {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let mut policies = self.project.policy.owner_packs.iter();
            policies.any(|(_, place)| place.file.document().text().contains(&*name))
        };
        let is_claimed = || {
            let claim =
                PathClaims::new(&self.project, vfs).by_path(&File::at(&vfs.root, path), false);
            claim.is_expected || !claim.kinds.is_empty() && !claim.is_fallback(&self.project.policy)
        };
        self.project.is_policy_file(path)
            || self.project.is_in_policy_folder(path)
                && (Format::of_path(path) != Format::Markdown || is_named())
                && !is_claimed()
    }

    /// Reports the findings that `writes` introduce. Set rules see the targets of `vfs`.
    pub fn check_writes(&self, vfs: &Vfs, writes: &[FileWrite], writer: Writer) -> Outcome {
        let (whole, parts): (Vec<_>, Vec<_>) = writes.iter().partition(|it| it.part == Part::Whole);
        let links = writes.iter().filter_map(|it| Some((it.link.clone()?, it.path.clone())));
        let vfs = Vfs { named_links: links.collect(), ..vfs.clone() };
        let mut outcome = self.check_whole(&vfs, &whole, writer);
        for write in parts {
            let Outcome { mut report, mut errors, .. } = self.check_part(&vfs, write, writer);
            outcome.report.findings.append(&mut report.findings);
            outcome.report.summary += report.summary;
            outcome.errors.append(&mut errors);
        }
        outcome.report.keep_first_of_once();
        if writer == Writer::Agent {
            outcome
                .report
                .findings
                .extend(writes.iter().filter_map(|it| self.policy_edit(&vfs, it)));
        }
        outcome
    }

    fn check_whole(&self, vfs: &Vfs, writes: &[&FileWrite], writer: Writer) -> Outcome {
        let (paths, mut cache): (Vec<_>, _) =
            (writes.iter().map(|it| it.path.clone()).collect(), Cache::for_one_run());
        // An agent's write is checked by the policy as it was, with the lists that rules read.
        let is_list = |write: &FileWrite| {
            writer == Writer::Agent
                && self.project.is_in_policy_folder(&write.path)
                && self.is_policy(vfs, &write.path)
        };
        let contents =
            writes.iter().map(|it| (&it.path, if is_list(it) { &it.before } else { &it.after }));
        let after = with_contents(vfs, contents);
        let changes = ChangeSet { diffs: self.diffs(&after, writes), ..written_by(writer) };
        let mut outcome = self.check_only(&request(after, changes), &paths, &mut cache);
        if outcome.report.findings.is_empty() || writes.iter().all(|it| it.before.is_none()) {
            return outcome;
        }
        // A moved file keeps its old findings if it was also checked at its old path.
        let claims = PathClaims::new(&self.project, vfs);
        let mut contents: HashMap<_, _> = writes.iter().map(|it| (&it.path, &it.before)).collect();
        for write in writes {
            let from =
                write.moved_from.as_ref().filter(|it| claims.wants(&File::at(&vfs.root, it)));
            if let Some(content) = from.and_then(|from| contents.insert(from, &None)) {
                contents.insert(&write.path, content);
            }
        }
        paths.iter().for_each(|path| cache.file_replaced(path));
        let before = request(with_contents(vfs, contents), written_by(writer));
        keep_new(
            &mut outcome.report.findings,
            self.check_only(&before, &paths, &mut cache).report.findings,
        );
        outcome
    }

    /// Checks a partial write as a named file, since its text alone may not show its kind.
    fn check_part(&self, vfs: &Vfs, write: &FileWrite, writer: Writer) -> Outcome {
        let paths = std::slice::from_ref(&write.path);
        let named = Vfs { targets: paths.to_vec(), ..vfs.clone() };
        let claims = PathClaims::new(&self.project, vfs);
        let is_claimed =
            write.link.iter().chain(paths).any(|it| claims.claims(&File::at(&vfs.root, it)));
        if !is_claimed
            && self
                .check_only(
                    &request(named.clone(), written_by(writer)),
                    paths,
                    &mut Cache::for_one_run(),
                )
                .report
                .summary
                .files
                == 0
        {
            return Outcome::default();
        }
        let check = |content, diffs| {
            let changes = ChangeSet { diffs, ..written_by(writer) };
            let vfs = with_contents(&named, [(&write.path, content)]);
            self.check(&request(vfs, changes), &Progress::default())
        };
        let mut outcome = check(&write.after, self.diffs(&named, &[write]));
        outcome.report.findings.retain(|finding| match self.project.form_of(&finding.rule) {
            Some(Form::Text) => true,
            Some(Form::Record) => write.part == Part::Records,
            _ => [CoreRule::Limit, CoreRule::Unreadable]
                .iter()
                .any(|it| *finding.rule == *it.info().id),
        });
        if write.before.is_some() {
            keep_new(
                &mut outcome.report.findings,
                check(&write.before, Vec::new()).report.findings,
            );
        }
        outcome
    }

    /// Two diffs: a made-up commit of the old contents, which serves as history, and then the writes.
    pub fn diffs(&self, vfs: &Vfs, writes: &[&FileWrite]) -> Vec<TreeDiff> {
        let claims = PathClaims::new(&self.project, vfs);
        let version = |write: &FileWrite, content: &Content| {
            let mut files =
                [&write.path].into_iter().chain(&write.link).map(|it| File::at(&vfs.root, it));
            let file = files.find(|file| claims.wants(file))?;
            Some(File { storage: Storage::Bytes(content.clone()?), ..file })
        };
        let olds: Vec<_> = writes.iter().filter_map(|it| version(it, &it.before)).collect();
        let news = writes.iter().filter_map(|it| version(it, &it.after)).collect();
        let commit = Some(CommitInfo { id: "before".into(), ..CommitInfo::default() });
        let past = TreeDiff { commit, news: olds.clone(), ..TreeDiff::default() };
        vec![past, TreeDiff { olds, news, runs_rules: true, ..TreeDiff::default() }]
    }

    fn policy_edit(&self, vfs: &Vfs, write: &FileWrite) -> Option<Finding> {
        let (project, rule) = (&self.project, CoreRule::PolicyEdit);
        let message = if write.changes_hook {
            "this changes candlint's hook"
        } else if !is_same_text(&write.before, &write.after)
            && write.link.iter().chain([&write.path]).any(|it| self.is_policy(vfs, it))
        {
            "this changes candlint's configuration or policy"
        } else {
            return None;
        };
        let (file, redactor) = (
            Arc::new(File::at(&project.root, &write.path)),
            project.policy.detectors.redactor(None),
        );
        let severity = project.levels.at(&file.path).of(rule.id())?;
        let location = Location::new(redactor, &file, &Pointer::default(), Region::START, None);
        let finding = FindingBuilder::new(redactor, location, Subject::default()).message(message);
        Some(
            finding
                .help(Some(rule.info().help))
                .build(&project.policy.rule(rule.id()).id, severity),
        )
    }
}

/// Builds an exhaustive request, so that an old finding of a `once` rule cannot hide a new one.
fn request(vfs: Vfs, changes: ChangeSet) -> Request {
    Request { changes: Some(changes), is_exhaustive: true, ..Request::new(vfs) }
}

fn written_by(writer: Writer) -> ChangeSet {
    ChangeSet { is_by_agent: writer == Writer::Agent, is_write: true, ..ChangeSet::default() }
}

fn with_contents<'a>(
    vfs: &Vfs,
    contents: impl IntoIterator<Item = (&'a PathBuf, &'a Content)>,
) -> Vfs {
    let mut vfs = vfs.clone();
    for (path, content) in contents {
        vfs.overlay.set(path.clone(), content.clone());
    }
    vfs
}

/// Removes one finding for each old one: an exact match, or else one that only moved within its
/// record.
fn keep_new(findings: &mut Vec<Finding>, mut olds: Vec<Finding>) {
    take_pairs(findings, &mut olds, |finding| finding.exact);
    take_pairs(findings, &mut olds, |it| (it.subject, it.location.file.path.clone()));
}

fn take_pairs<K: Hash + Eq>(
    news: &mut Vec<Finding>,
    olds: &mut Vec<Finding>,
    key: fn(&Finding) -> K,
) {
    let mut waiting: HashMap<K, Vec<Finding>> = HashMap::new();
    olds.drain(..).for_each(|old| waiting.entry(key(&old)).or_default().push(old));
    news.retain(|new| waiting.get_mut(&key(new)).and_then(Vec::pop).is_none());
    olds.extend(waiting.into_values().flatten());
}
