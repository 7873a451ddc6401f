//! Tests that the language server reports the same findings as `check`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use lsp_types::{Diagnostic, NumberOrString, Range, TextDocumentContentChangeEvent};
use proptest::collection::vec;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::scan::Scan;
use super::session::Session;
use super::uri::{path_of, uri_of};
use crate::linter::{Progress, Run, RunOptions};
use crate::workspace::Options;

const POLICY: &str = r#"
pack: t
kinds: {item: {files: ["data/**"], key: self.id}}
rules:
  - {id: ok, kind: item, require: "self.?ok.orValue(true)", message: ok}
  - {id: listed, kind: item, require: "!(self.id in file.read('/banned.json').orValue([]))", message: listed}
  - {id: linked, kind: item, when: has(self.to), require: file.exists(self.to), message: linked}
  - {id: twin, kind: item, when: "file.read('/banned.json').orValue([]) != [2]", group_by: self.id, require: size(group) == 1, message: twin}
  - {id: tag, kind: item, when: has(self.tag), group_by: self.tag, within: directory, require: size(group) == 1, message: tag}
"#;
const RECORDS: &[&str] =
    &["id: 1", "id: 2\nok: false", "id: 1\ntag: x", "id: 3\ntag: x\nto: c.yaml", "id: ["];
const CONFIGS: &[&str] = &[
    "policies: [t.yaml]",
    "policies: [t.yaml]\nrules: {t/ok: off}",
    "policies: [t.yaml]\nexclude: [data/a.yaml]",
];
/// Each file with the texts that it can have. The first four start on disk.
const FILES: [(&str, &[&str]); 6] = [
    ("candlint.yaml", CONFIGS),
    ("data/a.yaml", RECORDS),
    ("data/b.yaml", RECORDS),
    ("data/sub/d.yaml", RECORDS),
    ("data/c.yaml", RECORDS),
    ("banned.json", &["[]", "[1]", "[2]"]),
];

type Shown = BTreeSet<(String, u32, u32)>;

fn write(root: &Path, files: &BTreeMap<&str, &str>) {
    for (name, text) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
}

/// The findings of `check` on each file, once all are saved.
fn checked(files: &BTreeMap<&str, &str>) -> BTreeMap<String, Shown> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), files);
    let options =
        RunOptions { options: Options::in_folder(folder.path()).unwrap(), ..RunOptions::default() };
    let mut all = BTreeMap::<_, Shown>::new();
    for finding in Run::prepare(&options).unwrap().check(&Progress::default()).report.findings {
        let mut seen = BTreeSet::new();
        for location in finding.locations().filter(|location| seen.insert(&location.file.path)) {
            let start = location.region.start;
            let entry = all.entry(location.file.path.to_string()).or_default();
            entry.insert((finding.rule.to_string(), start.line - 1, start.column - 1));
        }
    }
    all
}

fn shown(Diagnostic { code, range: Range { start, .. }, .. }: Diagnostic) -> (String, u32, u32) {
    let Some(NumberOrString::String(rule)) = code else { panic!("{code:?} is no rule") };
    (rule, start.line, start.character)
}

#[test]
fn after_any_opens_edits_saves_and_closes_it_shows_what_check_gives() {
    let config = Config { cases: 40, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let steps = vec((0..FILES.len(), 0..15_usize, 0..5_u8), 1..14);
    let result = runner.run(&steps, |steps| {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let mut disk: BTreeMap<_, _> =
            FILES[..4].iter().map(|(name, texts)| (*name, texts[0])).collect();
        disk.insert("t.yaml", POLICY);
        write(&root, &disk);
        let (mut session, mut open, mut editor) =
            (Session::default(), BTreeMap::new(), BTreeMap::new());
        for (file, text, action) in steps {
            let (name, texts) = FILES[file];
            let (uri, text) = (uri_of(&root.join(name)).unwrap(), texts[text % texts.len()]);
            match (action, open.contains_key(name)) {
                (0, true) => {
                    open.remove(name);
                    session.close(&uri);
                }
                (1, _) => {
                    disk.insert(name, text);
                    write(&root, &disk);
                    session.changed_on_disk([&uri].into_iter());
                }
                (_, true) => {
                    open.insert(name, text);
                    let change = TextDocumentContentChangeEvent {
                        range: None,
                        range_length: None,
                        text: text.into(),
                    };
                    session.change(&uri, 2, vec![change]);
                }
                (_, false) => {
                    open.insert(name, text);
                    session.open(uri, 1, text.into());
                }
            }
            session.set_scan(Scan::of(&[root.clone()].into()));
            for published in [session.changed_diagnostics(), session.changed_diagnostics()].concat()
            {
                let path = path_of(published.uri.as_str()).unwrap();
                editor
                    .insert(path, published.diagnostics.into_iter().map(shown).collect::<Shown>());
            }
            let expected = checked(&disk.clone().into_iter().chain(open.clone()).collect());
            for name in open.keys() {
                assert_eq!(
                    editor[&root.join(name)],
                    expected.get(*name).cloned().unwrap_or_default(),
                    "{name}"
                );
            }
            if open.is_empty() {
                for name in disk.keys() {
                    let shown = editor.get(&root.join(name)).filter(|shown| !shown.is_empty());
                    assert_eq!(shown, expected.get(*name), "{name}");
                }
            }
        }
        Ok(())
    });
    result.unwrap();
}

/// The rules of each published diagnostic.
fn published(session: &mut Session) -> Vec<String> {
    let diagnostics =
        session.changed_diagnostics().into_iter().flat_map(|params| params.diagnostics);
    diagnostics.map(|diagnostic| shown(diagnostic).0).collect()
}

#[cfg(unix)]
#[test]
fn a_note_that_is_a_link_is_checked_under_the_path_that_was_opened() {
    let folder = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(folder.path()).unwrap();
    write(&root, &[("candlint.yaml", ""), ("docs/a.md", "")].into());
    std::os::unix::fs::symlink("docs/a.md", root.join("MEMORY.md")).unwrap();
    let mut session = Session::default();
    session.open(uri_of(&root.join("MEMORY.md")).unwrap(), 1, "See /home/maya/a.log\n".into());
    assert_eq!(published(&mut session), ["memory/home-path"]);
}

#[test]
fn the_deletion_of_a_folder_with_a_dot_in_its_name_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(folder.path()).unwrap();
    write(
        &root,
        &[("candlint.yaml", CONFIGS[0]), ("t.yaml", POLICY), ("data/a.com/a.yaml", "id: 1")].into(),
    );
    let mut session = Session::default();
    session.open(uri_of(&root.join("data/b.yaml")).unwrap(), 1, "id: 1".into());
    assert!(published(&mut session).is_empty(), "the first answer waits for no other file");
    assert_eq!(published(&mut session), ["t/twin"; 2]);
    fs::remove_dir_all(root.join("data/a.com")).unwrap();
    session.changed_on_disk([&uri_of(&root.join("data/a.com")).unwrap()].into_iter());
    assert!(published(&mut session).is_empty() && session.findings.is_empty());
}
