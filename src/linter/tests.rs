//! The linter on files that exist only in memory.

use std::path::{Path, PathBuf};

use super::{Cache, Linter, Outcome, Progress, Request, Run, RunOptions};
use crate::diagnostic::FixSafety;
use crate::vfs::{File, Overlay, Storage, Store, Vfs};
use crate::workspace::{ChangeSet, Options, PolicyResolver, TreeDiff};

const ROOT: &str = "/candlint-in-memory";
const POLICY: &str = r#"
pack: t
kinds: {item: {files: ["data/**"], key: self.id}}
rules:
  - {id: ok, kind: item, require: "self.?ok.orValue(true)", message: "{{ self.id }} is not ok"}
  - {id: listed, kind: item, require: "!(self.id in file.read('/banned.json').orValue([]))", message: banned}
  - {id: twin, kind: item, group_by: self.id, require: size(group) == 1, message: "{{ group[1].?note.orValue('') }}", help: LONG}
  - {id: tag, kind: item, when: has(self.tag), group_by: self.tag, within: directory, require: size(group) == 1, message: tag}
  - {id: kept, kind: item, event: delete, require: false, message: "{{ old.id }} is gone"}
"#;

fn path(name: &str) -> PathBuf {
    Path::new(ROOT).join(name)
}

fn overlay(files: &[(&str, &str)]) -> Overlay {
    let mut overlay = Overlay::default();
    files.iter().for_each(|(name, text)| overlay.insert(path(name), text.as_bytes()));
    overlay
}

fn linter(config: &str) -> Linter {
    let config = format!("policies: [t.yaml]\n{config}");
    let policy = POLICY.replace("LONG", &"long ".repeat(200));
    let resolver =
        PolicyResolver::with_overlay(overlay(&[("candlint.yaml", &config), ("t.yaml", &policy)]));
    let options = Options { cwd: ROOT.into(), ..Options::default() };
    Linter::load(&resolver.root_of(&options.cwd, &options), &options, &resolver).unwrap()
}

fn vfs(files: &[(&str, &str)], target: &str) -> Vfs {
    Vfs {
        overlay: overlay(files),
        ..Vfs::new(&Path::new(ROOT).into(), Store::Empty, vec![path(target)])
    }
}

fn check(config: &str, files: &[(&str, &str)], target: &str) -> Outcome {
    linter(config).check(&Request::new(vfs(files, target)), &Progress::default())
}

fn found(outcome: &Outcome) -> Vec<String> {
    assert!(outcome.errors.is_empty(), "{:?}", outcome.errors);
    outcome.report.findings.iter().map(|it| format!("{} {}", it.location.path, it.rule)).collect()
}

#[test]
fn a_project_gets_record_and_set_rules_and_skips_other_data() {
    let files =
        [("data/a.yaml", "{id: 1, ok: false}"), ("data/b.yaml", "id: 1"), ("tsconfig.json", "{}")];
    let outcome = check("", &files, "");
    assert_eq!(found(&outcome), ["data/a.yaml t/twin", "data/a.yaml t/ok"]);
    assert_eq!((outcome.report.summary.files, outcome.report.summary.skipped), (2, 1));
}

#[test]
fn a_named_file_is_grouped_with_its_siblings_only_by_a_directory_rule() {
    let files = [("data/a.yaml", "{id: 1, tag: x, ok: false}"), ("data/b.yaml", "{id: 1, tag: x}")];
    assert_eq!(found(&check("", &files, "data/b.yaml")), ["data/b.yaml t/tag"]);
}

#[test]
fn a_file_outside_the_targets_gets_its_siblings_in_the_editor_too() {
    let files = [("data/a.yaml", "{id: 1, tag: x}"), ("data/b.yaml", "{id: 2, tag: x}")];
    let vfs = Vfs { targets: Vec::new(), ..vfs(&files, "") };
    let outcome = linter("").check_only(
        &Request::new(vfs.clone()),
        &[path("data/b.yaml")],
        &mut Cache::default(),
    );
    assert_eq!(found(&outcome), ["data/b.yaml t/tag"]);
}

#[test]
fn a_cached_file_is_checked_again_only_when_it_or_a_file_that_it_reads_changes() {
    let (linter, mut cache, open) = (linter(""), Cache::default(), [path("data/a.yaml")]);
    let before = vfs(&[("data/a.yaml", "id: 1"), ("banned.json", "[]")], "");
    let after = vfs(&[("data/a.yaml", "id: 1"), ("banned.json", "[1]")], "");
    assert!(found(&linter.check_only(&Request::new(before.clone()), &open, &mut cache)).is_empty());
    cache.file_changed(&path("other.json"));
    assert!(found(&linter.check_only(&Request::new(after.clone()), &open, &mut cache)).is_empty());
    cache.file_changed(&path("banned.json"));
    assert_eq!(
        found(&linter.check_only(&Request::new(after.clone()), &open, &mut cache)),
        ["data/a.yaml t/listed"]
    );
}

#[test]
fn a_change_rule_sees_a_deleted_record() {
    let vfs = vfs(&[("old", "id: 7"), ("data/b.yaml", "id: 8")], "");
    let old = File {
        storage: Storage::Elsewhere(path("old").into()),
        ..File::at(&vfs.root, &path("data/a.yaml"))
    };
    let diff = TreeDiff { olds: vec![old], runs_rules: true, ..TreeDiff::default() };
    let changes = Some(ChangeSet { diffs: vec![diff], ..ChangeSet::default() });
    let outcome = linter("").check(&Request { changes, ..Request::new(vfs) }, &Progress::default());
    assert_eq!(found(&outcome), ["data/a.yaml t/kept"]);
    assert_eq!(outcome.report.findings[0].message.as_str(), "7 is gone");
}

#[test]
fn a_fix_is_made_to_the_bytes_that_were_checked() {
    let folder = tempfile::tempdir().unwrap();
    let (note, line) =
        (folder.path().join("MEMORY.md"), crate::detect::made_up("use <<checksummed ghp_>> now\n"));
    std::fs::write(&note, &line).unwrap();
    let options =
        RunOptions { options: Options::in_folder(folder.path()).unwrap(), ..RunOptions::default() };
    let (mut run, progress) = (Run::prepare(&options).unwrap(), Progress::default());
    let outcome = run.check(&progress);

    let added = "The agent added this important line while the check ran.\n";
    std::fs::write(&note, format!("{added}{line}")).unwrap();
    let mut fixed = run.fix(outcome, FixSafety::Certain, &progress).unwrap();
    run.write_fixes(&mut fixed, || false, &progress);
    assert_eq!(std::fs::read_to_string(&note).unwrap(), format!("{added}use [redacted] now\n"));
}

#[test]
fn an_exception_suppresses_a_finding_and_an_unused_one_is_reported() {
    let config = "allow: [{rule: t/*, path: data/a.yaml, reason: r}, {rule: t/ok, path: data/b.yaml, reason: r}]";
    let outcome =
        check(config, &[("data/a.yaml", "{id: 1, ok: false}"), ("data/b.yaml", "id: 2")], "");
    assert_eq!(found(&outcome), ["candlint.yaml core/unused-allow"]);
    assert_eq!(outcome.report.summary.suppressed, 1);
}

#[test]
fn a_set_rules_message_is_redacted_and_bounded_like_any_other() {
    let note = format!("{{id: 1, note: use {}}}", crate::detect::made_up("<<checksummed ghp_>>"));
    let outcome =
        check("rules: {content: off}", &[("data/a.yaml", "id: 1"), ("data/b.yaml", &note)], "");
    assert_eq!(outcome.report.findings[0].message.as_str(), "use [redacted]");
    let help = outcome.report.findings[0].help.as_ref().unwrap();
    assert_eq!(help.as_str().chars().count(), 601);
}
