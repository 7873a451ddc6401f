//! Help for whoever writes a policy or a configuration: its names, and its failing examples.

use std::collections::HashSet;
use std::path::Path;

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionTextEdit, Documentation, Position, Range,
    TextEdit, Uri,
};

use super::client::markup;
use super::convert;
use super::cursor::Cursor;
use super::session::Session;
use super::vocabulary::Vocabulary;
use crate::config::{self, ConfigSpec, json_schema};
use crate::diagnostic::Finding;
use crate::expr::{Name, NameKind};
use crate::formats::{Document, Format};
use crate::policy::{Builtins, PolicySpec};
use crate::source::Source;
use crate::suggest::nearest;
use crate::testing::test_examples;
use crate::value::{Map, Node};
use crate::workspace::{Options, PolicyResolver, PolicySources};

/// The keys that mark a file with a `pack` as a policy.
const POLICY_KEYS: [&str; 6] = ["rules", "kinds", "detectors", "hosts", "let", "params"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Authored {
    Configuration,
    Policy,
}

/// The word at the cursor, in the parts before and after it, and what could stand in its place.
struct Word {
    parts: [String; 2],
    names: Vec<Name>,
    needs_colon: bool,
}

impl Session {
    pub(super) fn authored(&self, path: &Path) -> Option<Authored> {
        let buffer = self.buffers.get(path).filter(|_| Format::of_path(path) == Format::Yaml)?;
        let projects =
            || self.projects_of(buffer).filter_map(|open| Some(&open.linter.as_ref()?.project));
        let mut configs = projects().flat_map(|project| project.chain.configs());
        if path.ends_with(config::FILE_NAME) || configs.any(|it| it.place.file.path == path) {
            return Some(Authored::Configuration);
        }
        let keys = top_keys(self.text(path));
        let has = |names: &[&str]| keys.iter().any(|key| names.contains(&key.as_str()));
        let is_near = |key: &String| {
            nearest(key, POLICY_KEYS.into_iter().chain(["pack", "version"])).is_some()
        };
        // A listed file with other keys may be a schema.
        let is_policy = match projects().any(|project| project.is_policy_file(path)) {
            true => has(&["pack"]) || keys.iter().all(is_near),
            false => has(&["pack"]) && (has(&POLICY_KEYS) || keys.iter().all(is_near)),
        };
        is_policy.then_some(Authored::Policy)
    }

    /// What `candlint test` says of each open policy, whether or not a configuration lists it.
    pub(super) fn check_policies(&mut self) -> Vec<Finding> {
        let untested = self.buffers.iter().filter(|(_, buffer)| buffer.policy_findings.is_none());
        let tested: Vec<_> = untested.map(|(path, _)| (path.clone(), self.test(path))).collect();
        for (path, findings) in tested {
            self.buffers
                .entry(path)
                .and_modify(|it| it.policy_findings = Some(findings.unwrap_or_default()));
        }
        self.buffers.values().flat_map(|it| it.policy_findings.iter().flatten().cloned()).collect()
    }

    fn test(&self, path: &Path) -> Option<Vec<Finding>> {
        self.authored(path).filter(|authored| *authored == Authored::Policy)?;
        let options = &self.projects_of(self.buffers.get(path)?).next()?.options;
        let resolver = PolicyResolver::with_overlay(self.overlay.clone());
        let error = test_examples(options, &[path.to_owned()], &resolver)
            .map_or_else(|it| it, |it| it.failed);
        let is_here = |it: &Finding| it.locations().any(|it| it.file.on_disk() == path);
        Some(error.findings.into_iter().filter(is_here).collect())
    }

    pub fn completions(&self, uri: &Uri, at: Position) -> Option<Vec<CompletionItem>> {
        let Word { parts, names, needs_colon } = self.word_at(self.buffer(uri)?.0, at)?;
        let [before, after] = parts.map(|part| part.encode_utf16().count() as u32);
        let column = |character| Position::new(at.line, character);
        let range = Range::new(
            column(at.character.saturating_sub(before)),
            column(at.character.saturating_add(after)),
        );
        let item = |(nth, Name { name, kind, detail, about }): (usize, Name)| {
            let text = if kind == NameKind::Key && needs_colon {
                format!("{name}: ")
            } else {
                name.clone()
            };
            let about = (!about.is_empty()).then(|| markup(about, self.client.completes_markdown));
            CompletionItem {
                label: name,
                kind: Some(match kind {
                    NameKind::Key => CompletionItemKind::PROPERTY,
                    NameKind::Value => CompletionItemKind::VALUE,
                    NameKind::Field => CompletionItemKind::FIELD,
                    NameKind::Variable => CompletionItemKind::VARIABLE,
                    NameKind::Function => CompletionItemKind::FUNCTION,
                }),
                detail: Some(detail).filter(|detail| !detail.is_empty()),
                documentation: about.map(Documentation::MarkupContent),
                sort_text: Some(format!("{nth:04}")),
                text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, text))),
                ..CompletionItem::default()
            }
        };
        Some(names.into_iter().enumerate().map(item).collect())
    }

    pub(super) fn name_at(&self, path: &Path, at: Position) -> Option<Name> {
        let Word { parts, names, .. } = self.word_at(path, at)?;
        let word = parts.concat();
        names
            .into_iter()
            .find(|it| it.name == word && !(it.about.is_empty() && it.detail.is_empty()))
    }

    fn word_at(&self, path: &Path, at: Position) -> Option<Word> {
        let (authored, buffer) = (self.authored(path)?, self.buffers.get(path)?);
        let source = Source::new(String::from_utf8_lossy(self.text(path)).into_owned());
        let cursor = Cursor::at(source.text(), convert::offset(&source, at))?;

        let (mut overlay, mut options) = (self.overlay.clone(), Options::default());
        overlay.insert(path.to_owned(), cursor.text.clone().into_bytes());
        let is_policy = authored == Authored::Policy;
        if is_policy {
            options.policies.push(path.to_owned());
        }
        let resolver = PolicyResolver::with_overlay(overlay);
        let sources = PolicySources::read(buffer.roots.first()?, &options, &resolver).ok()?;
        let (policy, _) = sources.loader(&resolver, Builtins::default()).finish();

        let schema =
            if is_policy { json_schema::<PolicySpec>() } else { json_schema::<ConfigSpec>() };
        let (parts, mut names) =
            Vocabulary { policy: &policy, schema: &schema, cursor: &cursor, is_policy }.at_cursor();
        let mut seen = HashSet::new();
        names.retain(|it| seen.insert(it.name.clone()));
        for Name { name, detail, about, .. } in &mut names {
            [name, detail, about]
                .into_iter()
                .for_each(|it| *it = policy.detectors.redact(it).to_string());
        }
        Some(Word { parts, names, needs_colon: !cursor.has_colon })
    }
}

/// The keys at the top of a YAML file. It may be half typed, so this goes by its lines.
fn top_keys(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(text);
    let text = text.trim_start_matches('\u{feff}');
    if text.starts_with('{') {
        let values = Document::read(Format::Yaml, text.into()).tree.values;
        let members = values.iter().filter_map(Node::as_map).flat_map(Map::members);
        return members.map(|member| member.key.to_string()).collect();
    }
    let lines = text.lines().filter(|line| !line.starts_with([' ', '#', '-']));
    lines
        .filter_map(|line| Some(line.split_once(':')?.0.trim_matches(['"', '\'']).to_owned()))
        .collect()
}
