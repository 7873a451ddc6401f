//! One document under judgement, and the only way from its spans and words to a finding.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::sync::Arc;

use super::file::InputFile;
use super::levels::FileLevels;
use super::recognize::Record;
use super::{Engine, EvalHost, FileResults, Finding, Location};
use crate::detect::{
    Detection, Detectors, LooseText, Redactor, SECRETS, ScanInput, Secrets, SetId,
};
use crate::diagnostic::{Fingerprint, Fix, FixKind, Severity, Storage};
use crate::expr::{Env, Host};
use crate::formats::Document;
use crate::policy::{CoreRule, KindId, Kinds, RuleId};
use crate::source::{Edit, Span};
use crate::value::{Node, Pointer, Pointers};

/// Room for any sentence, but not for a key of a million characters.
const LONGEST_MESSAGE: usize = 600;
const SHORT_COMMIT: usize = 10;
const IN_HISTORY: &str =
    "A later commit does not clear this: rewrite the history, or add an `allow` entry.";

pub struct DocumentContext<'a> {
    pub engine: &'a Engine<'a>,
    pub subject: &'a InputFile,
    pub document: &'a Document,
    pub records: Vec<Record<'a>>,
    /// The kinds of the file as a whole.
    pub kinds: Kinds,
    pub levels: FileLevels<'a>,
    pub host: EvalHost<'a>,
    /// By set of detectors.
    hits: Vec<OnceCell<Vec<Detection<'a>>>>,
    secrets: OnceCell<Option<Arc<Secrets>>>,
    /// By record; made for the first finding, since most files have none.
    details: OnceCell<Vec<Details<'a>>>,
    /// What an alias repeats is reported once.
    reported: RefCell<HashSet<(RuleId, Span, Box<str>)>>,
}

#[derive(Default)]
struct Details<'a> {
    pointers: OnceCell<Pointers<'a>>,
    identity: OnceCell<String>,
}

/// A place in the document, before anything is redacted.
#[derive(Clone, Default)]
pub struct RawLabel {
    pub pointer: Pointer,
    pub span: Span,
    pub label: Option<&'static str>,
}

/// A finding before it is redacted.
#[derive(Default)]
pub struct FindingBuilder {
    /// The position of its record, if it is about one.
    pub record: Option<usize>,
    pub spot: RawLabel,
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<Location>,
    /// What offends, for the fingerprint.
    pub content: String,
    pub fix: Option<(FixKind, Vec<Edit>)>,
}

fn contents(document: &Document) -> ScanInput<'_> {
    let loose = match &document.tree {
        tree if tree.has_unparsed_text => LooseText::Unparsed,
        tree if tree.has_loose_text => LooseText::Prose,
        _ => LooseText::Nothing,
    };
    ScanInput {
        source: document.text(),
        values: &document.tree.values,
        lost: document.lost_members().collect(),
        loose,
    }
}

pub fn secrets_of(detectors: &Detectors, document: &Document) -> Secrets {
    let found = detectors.set(SECRETS).map(|set| detectors.scan_file(set, &contents(document)));
    Secrets::new(&found.unwrap_or_default(), document.text())
}

impl<'a> DocumentContext<'a> {
    pub fn new(engine: &'a Engine<'a>, subject: &'a InputFile, document: &'a Document) -> Self {
        let records = engine.records(document, &subject.claim);
        Self {
            engine,
            subject,
            document,
            kinds: engine.file_kinds(document, &subject.claim, !records.is_empty()),
            records,
            levels: engine.scope.levels.at(&subject.file.path),
            host: EvalHost::of_subject(engine, subject, &document.source),
            hits: engine.policy.detectors.set_names().map(|_| OnceCell::new()).collect(),
            secrets: OnceCell::new(),
            details: OnceCell::new(),
            reported: RefCell::default(),
        }
    }

    pub fn is_ours(&self) -> bool {
        self.subject.claim.is_expected || !self.records.is_empty() || !self.kinds.is_empty()
    }

    pub fn judge(&self, judged: &mut FileResults) {
        let found_before = judged.findings.len();
        self.judge_form(&mut judged.findings);
        let mut texts = self.texts(|_| true);
        for nth in 0..self.records.len() {
            let case = self.case(nth, &mut judged.findings);
            case.judge_records(&mut judged.findings);
            case.join_sets(judged);
            texts.judge(&case, &mut judged.findings);
        }
        texts.finish(&mut judged.findings);
        judged.findings.extend(self.strays());
        judged.secrets.extend(self.known_secrets());
        if self.subject.is_sibling {
            judged.findings.truncate(found_before);
        } else {
            judged.summary.records += self.records.len();
        }
    }

    pub fn hits(&self, set: SetId) -> &[Detection<'a>] {
        self.hits[set.index()]
            .get_or_init(|| self.engine.policy.detectors.scan_file(set, &contents(self.document)))
    }

    /// `None` if the document has none.
    pub fn secrets(&self) -> Option<&Arc<Secrets>> {
        let find = || {
            let found = self.hits(self.engine.policy.detectors.set(SECRETS)?);
            (!found.is_empty()).then(|| Arc::new(Secrets::new(found, self.document.text())))
        };
        self.secrets.get_or_init(find).as_ref()
    }

    /// The same, if a rule or a finding has had them looked for.
    pub fn known_secrets(&self) -> Option<Arc<Secrets>> {
        self.secrets.get()?.clone()
    }

    /// The host for wording a message.
    pub fn hiding_host(&self) -> EvalHost<'_> {
        self.host.hiding(self.secrets().map(Arc::as_ref))
    }

    pub fn redactor(&self) -> Redactor<'_> {
        self.engine.policy.detectors.redactor(self.secrets().map(Arc::as_ref))
    }

    pub fn env<'e>(&'e self, record: usize, params: &'e Node) -> Env<'e> {
        let (record, body) = (Some(self.records[record].node), self.document.tree.body.as_ref());
        Env { record, body, params: Some(params), ..Env::new(&self.host as &dyn Host) }
    }

    /// The record's identity as one of `kind`: its key, or else its path.
    pub fn key(&self, record: usize, kind: KindId) -> Option<String> {
        let policy = self.engine.policy;
        let key = policy.kind(kind).key()?.value(&self.env(record, policy.params_of(kind))).ok()?;
        (!key.is_null()).then(|| key.canonical())
    }

    /// `None` for a node of another record, or one that was computed.
    pub fn spot(&self, record: usize, node: &Node) -> Option<RawLabel> {
        let pointers =
            self.details(record).pointers.get_or_init(|| Pointers::of(self.records[record].node));
        let pointer = pointers.to(node).or_else(|| self.is_in_body(node).then(Pointer::default))?;
        Some(RawLabel { pointer, span: node.span, label: None })
    }

    pub fn whole(&self, record: usize) -> RawLabel {
        RawLabel { span: self.records[record].node.span, ..RawLabel::default() }
    }

    /// The record that `span` lies in.
    pub fn record_at(&self, span: Span) -> Option<usize> {
        let after = self.records.partition_point(|record| record.node.span.start() <= span.start());
        // An envelope can be a record too, and comes just before the records inside it.
        [after.checked_sub(1)?, 0]
            .into_iter()
            .find(|&nth| self.records[nth].node.span.contains(span))
    }

    pub fn locate(&self, spot: &RawLabel) -> Location {
        let region = self.document.source.region(spot.span);
        self.redactor().locate(&self.subject.file, &spot.pointer, region, spot.label)
    }

    pub fn report(
        &self,
        rule: RuleId,
        severity: Severity,
        draft: FindingBuilder,
    ) -> Option<Finding> {
        let FindingBuilder { record, spot, message, help, related, content, fix } = draft;
        if self.document.tree.has_aliases {
            // A message that names a field differs from one alias to the next.
            let wording = if self.engine.policy.rule(rule).written().is_some()
                || spot.pointer.steps().is_empty()
            {
                &message
            } else {
                &content
            };
            if !self.reported.borrow_mut().insert((rule, spot.span, wording.as_str().into())) {
                return None;
            }
        }
        let (rule, file) = (&self.engine.policy.rule(rule).id, &self.subject.file);
        let identity = record.map_or(&*file.path, |record| self.identity(record));
        let in_history = file.commit.as_ref().map(|_| IN_HISTORY.to_owned());
        let help = help.into_iter().chain(in_history).reduce(|help, more| format!("{help} {more}"));
        let worded = |text: &str| self.redactor().text(text).shortened(LONGEST_MESSAGE);
        let placed =
            |edit: Edit| Edit { place: self.document.source.region(edit.place), text: edit.text };
        let fix =
            fix.filter(|(_, edits)| !edits.is_empty() && !matches!(file.stored, Storage::Blob(_)));
        Some(Finding {
            rule: Arc::clone(rule),
            severity,
            message: worded(&match &file.commit {
                Some(commit) => format!(
                    "{message} (in commit {})",
                    commit.get(..SHORT_COMMIT).unwrap_or(commit)
                ),
                None => message,
            }),
            help: help.as_deref().map(worded),
            location: self.locate(&spot),
            related,
            fingerprint: Fingerprint::new(rule, identity, &spot.pointer.to_string(), &content),
            fix: fix
                .map(|(kind, edits)| Fix { kind, edits: edits.into_iter().map(placed).collect() }),
        })
    }

    /// Reports a rule of `core`, unless it is off. Its own help stands in where the draft has none.
    pub fn report_core(&self, rule: CoreRule, draft: FindingBuilder) -> Option<Finding> {
        let help = draft.help.or_else(|| Some(rule.text().help.to_owned()));
        self.report(rule.id(), self.levels.of(rule.id())?, FindingBuilder { help, ..draft })
    }

    fn identity(&self, record: usize) -> &str {
        self.details(record).identity.get_or_init(|| {
            let key = self.records[record].kinds.iter().find_map(|&kind| self.key(record, kind));
            key.unwrap_or_else(|| self.subject.file.path.to_string())
        })
    }

    fn details(&self, record: usize) -> &Details<'a> {
        &self.details.get_or_init(|| self.records.iter().map(|_| Details::default()).collect())
            [record]
    }

    fn is_in_body(&self, node: &Node) -> bool {
        let Some(body) = &self.document.tree.body else { return false };
        let holds = |part: &Node| {
            std::ptr::eq(part, node)
                || part
                    .as_list()
                    .is_some_and(|items| items.as_ptr_range().contains(&std::ptr::from_ref(node)))
        };
        std::ptr::eq(body, node) || body.children().any(holds)
    }
}
