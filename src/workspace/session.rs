//! A check that lives as long as an editor does. An edit judges one file again, and reads no other.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::suppress::Coverage;
use super::{Error, Options, PolicyResolver, Project, ProjectRoot};
use crate::diagnostic::File;
use crate::linter::{Engine, FileCache, FileResults, Finding, GroupEntry, Progress, Report};
use crate::vfs::{ListedFile, Origin, Store, Vfs};

pub struct Session {
    pub project: Project,
    snapshot: Vfs,
    neighbours: FileCache,
    /// The open files, by their absolute paths. `None` until one is judged again.
    open: BTreeMap<PathBuf, Option<FileResults>>,
    /// The rest of the project, once an open file has needed it.
    closed: Option<FileResults>,
}

impl Session {
    /// Set rules see the files in `extent`, and the open ones.
    pub fn load(
        home: &ProjectRoot,
        extent: Option<&Path>,
        setup: &Options,
        owner: &PolicyResolver,
    ) -> Result<Self, Error> {
        let project = Project::load(home, setup, owner)?;
        let snapshot =
            Vfs::new(&project.root, Store::Disk, extent.map(Path::to_owned).into_iter().collect());
        Ok(Self {
            project,
            snapshot,
            neighbours: FileCache::default(),
            open: BTreeMap::new(),
            closed: None,
        })
    }

    /// Opens a file, or gives an open one new text.
    pub fn edit(&mut self, path: &Path, text: &Arc<[u8]>) {
        self.snapshot.overlay.insert(path.to_owned(), Arc::clone(text));
        let is_new = self.open.insert(path.to_owned(), None).is_none();
        if self.neighbours.forget(path) || is_new {
            self.open.values_mut().for_each(|judged| *judged = None);
        }
        if let Some(closed) = self.closed.as_mut().filter(|_| is_new) {
            closed.forget(&File::at(&self.project.root, path).path);
        }
    }

    /// What `check` would report that touches an open file.
    pub fn findings(&mut self) -> Vec<Finding> {
        let progress = Progress::default();
        let mut engine = self.project.engine(&self.snapshot, &progress);
        engine.neighbours = self.neighbours.clone();
        for (path, judged) in &mut self.open {
            judged.get_or_insert_with(|| judge_open(&self.project, &engine, path));
        }
        let open = || self.open.values().flatten();
        let open_paths: HashSet<_> =
            self.open.keys().map(|path| File::at(&self.project.root, path).path).collect();
        let groups: HashSet<_> =
            open().flat_map(|judged| &judged.members).map(GroupEntry::group).collect();
        let mut findings: Vec<_> =
            open().flat_map(|judged| judged.findings.iter().cloned()).collect();
        let fingerprints: HashSet<_> = findings.iter().map(|finding| finding.fingerprint).collect();

        if !groups.is_empty() || !findings.is_empty() && self.project.accepts_by_fingerprint() {
            let closed = self.closed.get_or_insert_with(|| {
                let mut files =
                    self.project.with_filter(&engine, |filter| self.snapshot.list(filter)).files;
                files.retain(|listed| !open_paths.contains(&listed.file.path));
                engine.judge(&files)
            });
            // A repeat of a finding in another file decides which fingerprint this one gets.
            findings.extend(
                closed
                    .findings
                    .iter()
                    .filter(|finding| fingerprints.contains(&finding.fingerprint))
                    .cloned(),
            );
            let others = closed.members.iter().filter(|member| groups.contains(&member.group()));
            findings
                .extend(engine.judge_sets(others.chain(open().flat_map(|judged| &judged.members))));
        }
        let mut report = Report { findings, ..Report::default() };
        self.project.suppress(
            &mut report,
            &Coverage { files: &[], has_changes: false },
            engine.now.date_naive(),
        );
        report.findings.retain(|finding| {
            finding.locations().any(|location| open_paths.contains(&location.file.path))
        });
        let judged = self.open.values().flatten().chain(&self.closed);
        report.hide(&judged.flat_map(|judged| judged.secrets.iter().cloned()).collect::<Vec<_>>());
        report.findings
    }
}

/// An open file is judged as a walk would find it: opening `package.json` does not make it ours.
fn judge_open(project: &Project, engine: &Engine<'_>, path: &Path) -> FileResults {
    let file = File::at(&project.root, path);
    let is_wanted = project.with_filter(engine, |filter| filter.wants(&file));
    engine.judge(is_wanted.then_some(ListedFile::new(file, Origin::Found)).as_slice())
}
