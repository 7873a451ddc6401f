//! Turns one example into the files and changes that it describes.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use indexmap::IndexMap;
use serde_json::{Map, Value as Json};

use super::directives::DIRECTIVES;
use crate::detect::made_up;
use crate::expr::parse_date;
use crate::formats::Format;
use crate::git::{Signatures, Writes};
use crate::linter::Request;
use crate::policy::{Form, KindId, Need, Policy, PolicyRule, Rule};
use crate::vfs::{File, Storage, Store, Vfs};
use crate::workspace::{ChangeSet, CommitInfo, TreeDiff};
use crate::{paths, suggest};

/// The root of the project that an example lies in. It is never read from disk.
const ROOT: &str = "/example";
const CHANGE_KEYS: [&str; 4] = ["old", "new", "earlier", "versions"];

type Fields = Map<String, Json>;

pub struct Fixture {
    pub request: Request,
    pub kind: Option<KindId>,
    pub params: Option<Fields>,
    pub now: Option<DateTime<Utc>>,
}

struct FixtureBuilder<'a> {
    policy: &'a Policy,
    pack: &'a str,
    /// The rule's first kind. A rule on every kind has none, and so has no sample.
    default_kind: Option<KindId>,
    /// The kind of each record so far.
    kinds: Vec<Option<KindId>>,
    fixture: Fixture,
}

impl Fixture {
    /// Builds the fixture for an example. An error means that the example itself is invalid.
    pub fn of(
        policy: &Policy,
        rule: &Rule,
        written: &PolicyRule,
        example: &Json,
    ) -> Result<Self, String> {
        let mut builder = FixtureBuilder::new(policy, rule.pack(), written.kinds().next());
        match (written.spec.form(), &expanded(example)) {
            (Form::Set, Json::Array(records)) => builder.records(records)?,
            (Form::Set, _) => {
                return Err("an example of a set rule must be a list of records".to_owned());
            }
            (Form::Change, change) => builder.change(fields(change)?)?,
            (Form::Record | Form::Text, record) => builder.records(std::slice::from_ref(record))?,
        }
        if rule.needs() == Some(Need::Agent) {
            builder.fixture.request.changes.get_or_insert_default().is_by_agent = true;
        }
        builder.kinds.dedup();
        let kind = match builder.kinds[..] {
            // Any kind will do to make the example a record.
            [None] => policy.kinds().next().map(|(kind, _)| kind),
            [only] => only,
            // With several kinds, records are classified as in a real check.
            _ => None,
        };
        Ok(Self { kind, ..builder.fixture })
    }

    /// Builds the fixture for one record of a kind, in a file that can be edited.
    pub fn of_record(policy: &Policy, kind: KindId, example: &Json) -> Result<Self, String> {
        let mut builder = FixtureBuilder::new(policy, policy.kind(kind).pack_name(), Some(kind));
        builder.records(&[expanded(example)])?;
        Ok(Self { kind: Some(kind), ..builder.fixture })
    }
}

impl<'a> FixtureBuilder<'a> {
    fn new(policy: &'a Policy, pack: &'a str, default_kind: Option<KindId>) -> Self {
        let vfs = Vfs::new(&Path::new(ROOT).into(), Store::Empty, Vec::new());
        let fixture = Fixture { request: Request::new(vfs), kind: None, params: None, now: None };
        Self { policy, pack, default_kind, kinds: Vec::new(), fixture }
    }

    fn records(&mut self, examples: &[Json]) -> Result<(), String> {
        let mut by_path: IndexMap<String, Vec<Json>> = IndexMap::new();
        for (nth, example) in examples.iter().enumerate() {
            let (path, content) = self.record(example, nth)?;
            by_path.entry(path).or_default().push(content);
        }
        for (path, contents) in by_path {
            let file = self.put(&path, &path, &contents);
            self.fixture.request.vfs.targets.push(file.absolute());
        }
        examples
            .iter()
            .find_map(|example| example.get("$history"))
            .map_or(Ok(()), |it| self.history(it))
    }

    /// Makes a commit of each entry. The first also has the example's own files.
    fn history(&mut self, entries: &Json) -> Result<(), String> {
        const FORM: &str = "`$history` must be a list of maps from a path to its text, or to null";
        let Vfs { root, overlay, given_history, .. } = &mut self.fixture.request.vfs;
        let text =
            |path| overlay.get(path).map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        let mut writes: Writes =
            overlay.below(root).map(|path| (paths::relative(root, path), text(path))).collect();
        let mut commits = Vec::new();
        for entry in entries.as_array().ok_or(FORM)? {
            for (path, text) in entry.as_object().ok_or(FORM)? {
                match text {
                    Json::String(text) => overlay.insert(root.join(path), text.as_bytes()),
                    Json::Null => overlay.remove(&root.join(path)),
                    _ => return Err(FORM.to_owned()),
                }
                writes.push((path.clone(), text.as_str().map(str::to_owned)));
            }
            commits.push(std::mem::take(&mut writes));
        }
        *given_history = Some(commits.into());
        Ok(())
    }

    fn change(&mut self, example: &Fields) -> Result<(), String> {
        if let Some(key) =
            example.keys().find(|key| !key.starts_with('$') && !CHANGE_KEYS.contains(&key.as_str()))
        {
            return Err(format!(
                "an example of a change rule has `old`, `new`, `earlier` and `versions`, not `{key}`"
            ));
        }
        self.apply_directives(example)?;
        self.default_kind = self.kind_of(example)?;
        let mut count = 0;
        let mut version = |record: Option<&Json>| {
            let Some(record) = record.filter(|record| !record.is_null()) else {
                return Ok(Vec::new());
            };
            let (path, content) = self.record(record, 0)?;
            count += 1;
            Ok::<_, String>(vec![self.put(&path, &format!("../versions/{count}"), &[content])])
        };
        let (old, new) = (version(example.get("old"))?, version(example.get("new"))?);
        let entries = |key| example.get(key).and_then(Json::as_array).into_iter().flatten();
        // The commits are `earlier`, then one that makes `old`, then `versions`.
        let mut commits = Vec::new();
        for (key, is_in_range) in [("earlier", false), ("versions", true)] {
            for entry in entries(key) {
                let signer = entry.get("signer").and_then(Json::as_str).map(str::to_owned);
                commits.push((version(entry.get("record"))?, signer, is_in_range));
            }
            commits.extend((!is_in_range).then(|| (old.clone(), None, false)));
        }
        let (mut diffs, mut signers) = (Vec::<TreeDiff>::new(), HashMap::new());
        for (nth, (news, signer, is_in_range)) in commits.into_iter().enumerate() {
            let commit = CommitInfo {
                id: format!("example-{nth}").into(),
                is_in_range,
                is_on_base: !is_in_range,
                ..CommitInfo::default()
            };
            signers.insert(Arc::clone(&commit.id), signer.into_iter().collect());
            let olds = diffs.last().map(|last| last.news.clone()).unwrap_or_default();
            diffs.push(TreeDiff { commit: Some(commit), olds, news, ..TreeDiff::default() });
        }
        diffs.push(TreeDiff { olds: old, news: new, runs_rules: true, ..TreeDiff::default() });
        let Request { vfs, changes, .. } = &mut self.fixture.request;
        // The targets are the files that changed. They are marked as removed, since only their versions exist.
        vfs.targets = diffs.iter().flat_map(TreeDiff::files).map(File::absolute).collect();
        let removed = vfs.targets.clone();
        *changes = Some(ChangeSet {
            diffs,
            signatures: Some(Signatures::given(signers)),
            removed,
            ..ChangeSet::default()
        });
        Ok(())
    }

    /// The record's path, and its fields or else its text.
    fn record(&mut self, example: &Json, nth: usize) -> Result<(String, Json), String> {
        let example = fields(example)?;
        self.apply_directives(example)?;
        let kind = self.kind_of(example)?;
        self.kinds.push(kind);
        let kind = kind.map(|kind| self.policy.kind(kind));
        let extension = if kind.is_some_and(|kind| kind.is_markdown()) { "md" } else { "json" };
        let path = example
            .get("$path")
            .and_then(Json::as_str)
            .map_or_else(|| format!("example-{}.{extension}", nth + 1), str::to_owned);
        if let Some(text) = example.get("$text") {
            return Ok((path, text.clone()));
        }
        if let Some(shape) = kind.map(|kind| kind.shape()) {
            let undeclared = example.keys().filter(|key| shape.field(key).is_none());
            refuse_misspelt(undeclared, || shape.field_names())?;
        }
        let mut record = kind.and_then(|kind| kind.spec.sample.clone()).unwrap_or_default();
        record.extend(
            example
                .iter()
                .filter(|(key, _)| !DIRECTIVES.contains(&key.as_str()))
                .map(|(key, value)| (key.clone(), value.clone())),
        );
        let without = example
            .get("$without")
            .map(|names| names.as_array().map_or(std::slice::from_ref(names), Vec::as_slice));
        for name in without.into_iter().flatten() {
            name.as_str()
                .and_then(|name| record.shift_remove(name))
                .ok_or_else(|| format!("`$without` names {name}, which the sample lacks"))?;
        }
        Ok((path, record.into()))
    }

    fn kind_of(&self, example: &Fields) -> Result<Option<KindId>, String> {
        let Some(name) = example.get("$kind").and_then(Json::as_str) else {
            return Ok(self.default_kind);
        };
        let kind = self
            .policy
            .kind_named(name)
            .or_else(|| self.policy.kind_named(&format!("{}/{name}", self.pack)));
        kind.map(Some).ok_or_else(|| format!("there is no kind named `{name}`"))
    }

    /// Applies the directives that are about the whole fixture.
    fn apply_directives(&mut self, example: &Fields) -> Result<(), String> {
        if let Some(now) = example.get("$now") {
            let time = now.as_str().and_then(parse_date);
            self.fixture.now = Some(time.ok_or("`$now` must be a date or an RFC 3339 time")?);
        }
        if let Some(params) = example.get("$params") {
            self.fixture.params.get_or_insert_default().extend(fields(params)?.clone());
        }
        for (path, content) in example.get("$files").map(fields).transpose()?.into_iter().flatten()
        {
            self.put(path, path, std::slice::from_ref(content));
        }
        Ok(())
    }

    /// Stores a file at `stored`, which differs from `path` for one version among several.
    fn put(&mut self, path: &str, stored: &str, contents: &[Json]) -> File {
        let text = match (contents, Format::of(path)) {
            ([Json::String(text)], _) => text.clone(),
            ([only], Format::Markdown) => format!("---\n{only}\n---\n"),
            (_, Format::JsonLines) => contents.iter().map(|line| format!("{line}\n")).collect(),
            ([only], _) => format!("{only:#}"),
            _ => format!("{:#}", Json::from(contents)),
        };
        let root = Arc::clone(&self.fixture.request.vfs.root);
        let absolute =
            |path: &str| paths::normalize(&root.join(Path::new(path.trim_start_matches('/'))));
        self.fixture.request.vfs.overlay.insert(absolute(stored), text.into_bytes());
        File {
            storage: Storage::Elsewhere(absolute(stored).into()),
            ..File::at(&root, &absolute(path))
        }
    }
}

/// Rejects misspelt keys, with which an example would not test what it seems to.
fn refuse_misspelt<'a, Names: IntoIterator<Item = &'a str>>(
    mut keys: impl Iterator<Item = &'a String>,
    known: impl Fn() -> Names,
) -> Result<(), String> {
    let misspelt = keys.find_map(|key| Some((key, suggest::misspelt(key, known())?)));
    misspelt.map_or(Ok(()), |(key, meant)| {
        Err(format!("`{key}` is not known; did you mean `{meant}`?"))
    })
}

fn fields(json: &Json) -> Result<&Fields, String> {
    json.as_object().ok_or_else(|| "an example must be a map of fields".to_owned())
}

/// Replaces each `<<recipe>>` with a made-up value.
fn expanded(json: &Json) -> Json {
    match json {
        Json::String(text) => made_up(text).into(),
        Json::Array(items) => items.iter().map(expanded).collect(),
        Json::Object(members) => {
            members.iter().map(|(key, value)| (made_up(key), expanded(value))).collect()
        }
        other => other.clone(),
    }
}
