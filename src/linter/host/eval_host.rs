//! Answers what an expression asks about the world outside its record.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde_json::Value as Json;

use super::derived_nodes::DerivedNodes;
use super::hosts::hosts_of;
use super::neighbour_cache::{Neighbour, ReadAs};
use super::references::FileReferences;
use super::sessions::sessions_of;
use super::view::{HostFile, NO_FILE, View};
use crate::detect::{Detectors, REDACTED, Secrets};
use crate::expr::{FileFact, Host, RecordVersion, References};
use crate::formats::{Document, Format};
use crate::linter::changes::record_history::RecordHistory;
use crate::linter::context::LintContext;
use crate::paths;
use crate::references::{Checkout, Citation};
use crate::source::{Source, Span};
use crate::value::{Node, Value};
use crate::vfs::{File, FileFilter};

const NO_BODY: &str = "only a Markdown or text file has a `body`";

pub struct EvalHost<'a> {
    pub context: &'a LintContext<'a>,
    file: HostFile<'a>,
    view: View<'a>,
    /// Set for a change rule.
    history: Option<&'a RecordHistory<'a>>,
    /// Shared by the hosts of one file that have the same view.
    derived: OnceCell<Rc<DerivedNodes>>,
    pub references: FileReferences<'a>,
    absolute_path: OnceCell<String>,
    hosts: OnceCell<Arc<Node>>,
    checkout: OnceCell<Option<(Arc<Checkout>, PathBuf)>>,
    saw_change: Cell<bool>,
}

impl<'a> EvalHost<'a> {
    pub fn new(context: &'a LintContext<'a>, file: HostFile<'a>) -> Self {
        let (history, derived, absolute_path, hosts, checkout, saw_change) = Default::default();
        Self {
            context,
            file,
            view: View::Plain,
            history,
            derived,
            references: FileReferences::new(context, file),
            absolute_path,
            hosts,
            checkout,
            saw_change,
        }
    }

    /// A host for the same file that redacts its answers. `secrets` are that file's.
    pub fn redacting(&self, secrets: Option<&'a Secrets>) -> Self {
        let view = View::Redacted(self.context.policy.detectors.redactor(secrets));
        Self { history: self.history, ..self.with_view(view) }
    }

    /// A host for the same file, in whose body the nodes at these spans have new values.
    pub fn with_values(&self, values: &'a HashMap<Span, &'a Node>) -> Self {
        self.with_view(View::Fixed(values))
    }

    fn with_view(&self, view: View<'a>) -> Self {
        Self {
            view,
            references: self.references.with_view(view),
            ..Self::new(self.context, self.file)
        }
    }

    /// Whether this host made `node` from a part of its file.
    pub fn has_derived(&self, node: &Node) -> bool {
        self.derived.get().is_some_and(|derived| derived.contains(node))
            || self.references.has_target(node)
    }

    fn derived(&self) -> &Rc<DerivedNodes> {
        self.derived.get_or_init(Rc::default)
    }

    fn read_neighbour(&self, path: &str, read_as: ReadAs) -> Result<Option<Arc<Node>>, String> {
        let LintContext { project, vfs, neighbours, .. } = self.context;
        let read = neighbours.read(project, vfs, &self.neighbour(path)?, read_as);
        // Only `file.read` takes a literal path. Any other may hold a record's text, so it is not shown.
        let name = if read_as == ReadAs::Value { format!("`{path}`") } else { "a file".to_owned() };
        Ok(read
            .map_err(|why| format!("{name} {why}"))?
            .map(|it| it.value(self.detectors_if_redacting())))
    }

    /// The file of this name beside the host's, with its text, if a fix may write to it.
    pub fn writable_neighbour(&self, name: &str) -> Option<(File, Arc<Neighbour>)> {
        let LintContext { project, vfs, neighbours, claims, .. } = self.context;
        let (own, named) = (self.file.named().ok()?, self.neighbour(name).ok()?);
        let real = vfs.store.resolve(&named).filter(|real| real.starts_with(&own.root))?;
        let text = neighbours.read(project, vfs, &real, ReadAs::Text).ok()??;
        Some((File::at(&own.root, &real), text)).filter(|(file, _)| !claims.refuses(file))
    }

    fn absolute_path(&self) -> Result<&str, String> {
        let file = self.file.named()?;
        Ok(self.absolute_path.get_or_init(|| file.full_path()))
    }

    /// A host for the same file that knows a record's history.
    pub fn with_history(&self, history: &'a RecordHistory<'a>) -> Self {
        let derived = OnceCell::from(Rc::clone(self.derived()));
        Self { history: Some(history), derived, ..self.with_view(View::Plain) }
    }

    fn record_history(&self) -> Result<&'a RecordHistory<'a>, String> {
        self.history.ok_or_else(|| "only a change rule can ask this".to_owned())
    }

    /// The detectors to redact other files' values with, while a message is rendered.
    fn detectors_if_redacting(&self) -> Option<&'a Detectors> {
        self.view.redactor().map(|_| &self.context.policy.detectors)
    }

    /// The file's repository and its path without links. `None` outside a repository.
    pub fn checkout(&self) -> Result<Option<&(Arc<Checkout>, PathBuf)>, String> {
        let file = self.file.with_neighbours()?;
        Ok(self
            .checkout
            .get_or_init(|| self.context.index.checkout_of(self.context.vfs, file))
            .as_ref())
    }

    fn cite(&self, path: &str) -> Result<Option<(&Checkout, Citation)>, String> {
        let root = &self.context.vfs.root;
        Ok(self
            .checkout()?
            .map(|(checkout, real)| (&**checkout, Citation::new(&checkout.top, root, real, path))))
    }

    /// A computed answer as nodes. In a message they are redacted like any other text.
    fn answer(&self, answer: &Json) -> Node {
        let node = Node::from(answer);
        self.view.redactor().map(|redactor| redactor.tree(&node)).unwrap_or(node)
    }

    /// The absolute path of a neighbour. `path` starts at the file's folder, or with `/` at the root.
    fn neighbour(&self, path: &str) -> Result<PathBuf, String> {
        let file = self.file.with_neighbours()?;
        let path = paths::normalize(&match path.strip_prefix('/') {
            Some(from_root) => file.root.join(from_root.trim_start_matches('/')),
            None => file.root.join(paths::parent(&file.path)).join(path),
        });
        self.context.depend_on(file, || [path.clone()]);
        Ok(path)
    }
}

impl Host for EvalHost<'_> {
    fn now(&self) -> DateTime<Utc> {
        self.context.now
    }

    fn path(&self) -> Result<&str, String> {
        Ok(&self.file.named()?.path)
    }

    fn full_path(&self) -> Result<&str, String> {
        let (path, absolute) = (self.path()?, self.absolute_path()?);
        let root_end = absolute.strip_suffix(path).map_or(0, |root| root.len().saturating_sub(1));
        Ok(&absolute[absolute[..root_end].find("/.").unwrap_or(root_end)..])
    }

    fn is_personal(&self) -> bool {
        self.context.vfs.is_home
    }

    fn folder(&self) -> Result<&str, String> {
        let path =
            if self.context.project.has_own_root { self.path()? } else { self.absolute_path()? };
        Ok(paths::file_name(paths::parent(path)))
    }

    fn body(&self, part: Option<&str>) -> Result<&Node, String> {
        let document = self.file.open()?.1;
        let (body, text) = (document.tree.body.as_ref().ok_or(NO_BODY)?, document.text());
        let node = part
            .map_or_else(|| Some(body.whole(text)), |part| body.part(text, part))
            .ok_or(NO_BODY)?;
        let copy = |make: &dyn Fn() -> Node| {
            &self
                .derived()
                .get_or_make((std::ptr::from_ref(node).addr(), Vec::new()), || vec![make()])[0]
        };
        Ok(match self.view {
            View::Redacted(redactor) if redactor.knows_secrets() => copy(&|| redactor.tree(node)),
            View::Fixed(values) => copy(&|| node.with_values(values)),
            View::Plain | View::Redacted(_) => node,
        })
    }

    fn references(&self) -> Result<&dyn References, String> {
        self.file.open()?;
        Ok(&self.references)
    }

    fn matches(&self, globs: &[&str]) -> Result<bool, String> {
        self.context.claims.matches(self.file.named()?, globs)
    }

    fn role(&self) -> Result<&str, String> {
        self.file.with_neighbours()?;
        Ok(self.references.citing()?.file_role().name())
    }

    fn is_installed(&self) -> Result<bool, String> {
        let (settings, path) = (self.context.reference_settings(), self.path()?);
        if settings.vendored_files.covers(path) {
            return Ok(true);
        }
        let mut locks = settings.locks_of(path);
        // A lock file that cannot be read excuses nothing.
        Ok(locks.any(|(lock, skill)| {
            let lock = self.read_neighbour(&lock, ReadAs::Value).ok().flatten();
            lock.is_some_and(|lock| lock.get("skills").and_then(|all| all.get(skill)).is_some())
        }))
    }

    fn hosts(&self) -> Result<Arc<Node>, String> {
        let (input, document) = self.file.open()?;
        let find = || Arc::new(self.answer(&hosts_of(self.context, input, document)));
        Ok(Arc::clone(self.hosts.get_or_init(find)))
    }

    fn file_fact(&self, fact: FileFact) -> Result<Node, String> {
        let size = || self.file.open().map(|(input, document)| input.size(document));
        Ok(self.answer(&match (fact, self.file) {
            (FileFact::Size, _) => size()?.into(),
            (FileFact::Sizes, HostFile::Closed(_, sizes)) => sizes.into(),
            (FileFact::Sizes, _) => [size()?].into(),
            (FileFact::Kinds, _) => {
                let kinds = self.file.open()?.0.claim.kinds.iter();
                kinds.map(|&kind| self.context.policy.kind(kind).id.as_str()).collect()
            }
            (FileFact::Imported, _) => {
                self.context.claims.is_imported(self.file.with_neighbours()?).into()
            }
            (FileFact::Sessions, _) => sessions_of(self.context, self.file.open()?.0),
        }))
    }

    fn is_mentioned_in(&self, path: &str, title: Option<&str>) -> Result<bool, String> {
        self.neighbour(path)?;
        Ok(self.references.citing()?.is_mentioned_in(path, title))
    }

    fn substrings(&self, field: &Node, ranges: &[Range<usize>]) -> Option<&[Node]> {
        let (text, source) = (field.as_str()?, self.file.open().ok()?.1.text());
        let make = || {
            let node = |(range, span): (&Range<usize>, Span)| {
                let node =
                    Node::new(Value::String(Span::from(range.clone()).of(text).into()), span);
                if let View::Fixed(values) = self.view { node.with_values(values) } else { node }
            };
            ranges.iter().zip(field.spans_of(ranges, source)).map(node).collect()
        };
        let key =
            (std::ptr::from_ref(field).addr(), ranges.iter().cloned().map(Span::from).collect());
        Some(self.derived().get_or_make(key, make))
    }

    fn is_code(&self, field: &Node) -> Result<bool, String> {
        let document = self.file.open()?.1;
        Ok(document
            .tree
            .body
            .as_ref()
            .is_some_and(|body| body.is_code(document.text(), field.span.start())))
    }

    fn records(&self) -> Result<usize, String> {
        let count = self.file.open()?.0.count_records(self.context);
        count.ok_or_else(|| "the file cannot be read again".to_owned())
    }

    fn read(&self, path: &str) -> Result<Option<Arc<Node>>, String> {
        self.read_neighbour(path, ReadAs::Value)
    }

    fn text(&self, path: &str) -> Result<Option<Arc<Node>>, String> {
        self.read_neighbour(path, ReadAs::Text)
    }

    fn list(&self, folder: &str) -> Result<Arc<Node>, String> {
        Ok(self.read_neighbour(folder, ReadAs::Listing)?.ok_or(NO_FILE)?)
    }

    fn exists(&self, path: &str) -> Result<bool, String> {
        let path = self.neighbour(path)?;
        Ok(self.context.neighbours.exists(self.context.project, self.context.vfs, &path))
    }

    fn source(&self, field: &Node) -> Result<&str, String> {
        let text = self.file.open()?.1.text();
        let rest = Span::new(field.span.end(), text.len()).of(text);
        let line_end =
            field.span.end() + memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let written = Span::new(field.written_start(text), line_end).of(text);
        let has_secret =
            self.view.redactor().is_some_and(|redactor| redactor.text(written).as_str() != written);
        Ok(if has_secret { REDACTED } else { written })
    }

    fn file_source(&self) -> Result<&Source, String> {
        Ok(&self.file.open()?.1.source)
    }

    fn versions(&self) -> Result<Arc<Node>, String> {
        self.record_history()?.versions(self.detectors_if_redacting())
    }

    fn history(&self) -> Result<Arc<Node>, String> {
        self.record_history()?.history(self.detectors_if_redacting())
    }

    fn commit(&self) -> Result<Option<&str>, String> {
        Ok(self.record_history()?.commit.map(|commit| &**commit))
    }

    fn is_ancestor(&self, ancestor: &str, commit: &str) -> Result<bool, String> {
        self.record_history()?.is_ancestor(self.context.vfs, ancestor, commit)
    }

    fn signed_by(&self, commit: &str, name: &str) -> Result<bool, String> {
        self.record_history()?.signed_by(commit, name)
    }

    fn signers_of(&self, commit: &str) -> Result<Node, String> {
        Ok(self.answer(&self.record_history()?.signers_of(commit)?.into()))
    }

    fn is_signer(&self, name: &str) -> Result<bool, String> {
        Ok(self.record_history()?.is_signer(name))
    }

    fn prose(&self, version: RecordVersion<'_>) -> Result<String, String> {
        let document = match (version, self.history) {
            _ if Format::of(self.path()?).is_data() && self.history.is_none() => None,
            (RecordVersion::New, _) => Some(self.file.open()?.1),
            (RecordVersion::Old, _) => self.record_history()?.old_document,
            (RecordVersion::Past(record), history) => {
                return Ok(history
                    .and_then(|it| it.prose_of(record))
                    .unwrap_or_default()
                    .to_owned());
            }
        };
        let prose = document.map(Document::prose).unwrap_or_default();
        Ok(match document.filter(|_| !prose.is_empty()).zip(self.detectors_if_redacting()) {
            Some((document, detectors)) => {
                detectors.redactor(Some(&detectors.secrets_of(document))).text(&prose).to_string()
            }
            None => prose,
        })
    }

    fn git_find(&self, path: &str) -> Result<Node, String> {
        let vfs = self.context.vfs;
        let cited = self.cite(path)?;
        let found = match cited {
            Some((checkout, citation)) => checkout.find(vfs, &citation),
            None => [self.neighbour(path)?, self.neighbour(&format!("/{path}"))?]
                .iter()
                .find(|it| vfs.exists(it))
                .map(|it| paths::relative(&vfs.root, it))
                .into_iter()
                .collect(),
        };
        Ok(self.answer(&found.into()))
    }

    fn git_ignores(&self, path: &str) -> Result<bool, String> {
        let vfs = self.context.vfs;
        let cited = self.cite(path)?;
        Ok(cited.is_some_and(|(checkout, citation)| checkout.ignores(vfs, &citation)))
    }

    fn git_trace(
        &self,
        field: &Node,
        path: &str,
        line: Option<usize>,
    ) -> Result<Option<Node>, String> {
        // A trial fix rewrites the line, so that no commit has it.
        if matches!(self.view, View::Fixed(values) if values.contains_key(&field.span)) {
            return Ok(None);
        }
        self.file.open().and(self.file.with_neighbours())?;
        let Some(trace) = self.references.citing()?.trace(field.span.start(), path, line)? else {
            return Ok(None);
        };
        let (commit, changed_only) =
            (trace.commit.as_ref().map(|it| &it.id), self.context.changed_only());
        if trace.has_changed
            && changed_only
                .is_some_and(|change| commit.is_none_or(|id| change.commits.contains(id)))
        {
            self.saw_change.set(true);
        }
        Ok(Some(self.answer(&trace.to_json())))
    }

    fn take_saw_change(&self) -> bool {
        self.saw_change.take()
    }

    fn redact(&self, text: &str) -> String {
        let redactor = self.view.redactor().unwrap_or(self.context.policy.detectors.redactor(None));
        redactor.text(text).to_string()
    }

    fn same_except_secrets(&self, old: &Node, new: &Node) -> bool {
        self.context.policy.detectors.same_except_secrets(old, new)
    }
}
