//! The rules of `core` about how a file is written: syntax, duplicate keys and schemas.

use std::collections::HashSet;

use super::Finding;
use super::sheet::{DocumentContext, FindingBuilder, RawLabel};
use crate::diagnostic::{FixKind, Severity};
use crate::expr::Type;
use crate::formats::{Duplicate, Format, Problem, ProblemKind};
use crate::policy::{CoreRule, Kind, KindId, Kinds};
use crate::schema::{self, SchemaError, SchemaErrorKind};
use crate::source::Span;
use crate::suggest;
use crate::value::{Node, Pointer, Value};

/// The places in one record that `core/schema` has reported.
#[derive(Default)]
pub struct InvalidFields {
    places: HashSet<Pointer>,
    /// The values that are of the wrong type.
    mistyped: HashSet<Span>,
}

impl InvalidFields {
    /// Whether a fault at or above `pointer` was reported.
    pub fn covers(&self, pointer: &Pointer) -> bool {
        let steps = pointer.steps();
        !self.places.is_empty()
            && (0..=steps.len()).any(|depth| self.places.contains(&steps[..depth].iter().collect()))
    }

    /// What a rule says of such a value would only repeat the schema's finding.
    pub fn is_mistyped(&self, span: Span) -> bool {
        self.mistyped.contains(&span)
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Whether a fault at, above or below `pointer` was reported.
    pub fn touches(&self, pointer: &Pointer) -> bool {
        self.covers(pointer) || self.places.iter().any(|fault| fault.starts_with(pointer))
    }
}

impl<'a> DocumentContext<'a> {
    pub fn judge_form(&self, findings: &mut Vec<Finding>) {
        findings
            .extend(self.document.tree.problems.iter().filter_map(|problem| self.problem(problem)));
        findings.extend(
            self.document.tree.duplicates.iter().filter_map(|duplicate| self.duplicate(duplicate)),
        );
    }

    /// An empty list or JSON Lines file is a new store, but an empty YAML file is a lost record.
    pub fn unrecognized(&self) -> Option<Finding> {
        let (tree, policy) = (&self.document.tree, self.engine.policy);
        let is_blank =
            tree.values.iter().all(Node::is_null) && self.subject.claim.format != Format::JsonLines;
        let lacks_one = self.kinds.is_empty()
            || is_blank && self.kinds.iter().any(|&kind| policy.kind(kind).spec.schema.is_some());
        if lacks_one
            && self.records.is_empty()
            && !tree.has_unparsed_text
            && self.is_ours()
            && !self.subject.is_sibling
        {
            return self.about_the_file(
                CoreRule::Unrecognized,
                "this file holds no record of a known kind",
            );
        }
        None
    }

    /// Entries of no kind that stand among the records of a named or expected file.
    pub fn strays(&self) -> impl Iterator<Item = Finding> {
        let is_stray = |entry: &&Node| {
            let next = self
                .records
                .partition_point(|record| record.node.span.start() < entry.span.start());
            let holds_a_record =
                self.records.get(next).is_some_and(|record| entry.span.contains(record.node.span));
            !holds_a_record && !self.document.tree.has_aliases
        };
        let entries = self
            .document
            .entries()
            .take_while(|_| self.subject.claim.is_expected && !self.records.is_empty());
        entries.filter(is_stray).filter_map(|entry| {
            let (spot, message) = (
                RawLabel { span: entry.span, ..RawLabel::default() },
                "this entry is of no known kind".to_owned(),
            );
            self.report_core(
                CoreRule::Unrecognized,
                FindingBuilder {
                    spot,
                    message,
                    content: entry.canonical(),
                    ..FindingBuilder::default()
                },
            )
        })
    }

    pub fn about_the_file(&self, rule: CoreRule, message: &str) -> Option<Finding> {
        let first_line = self.document.source.line(1).unwrap_or_default();
        let spot = RawLabel { span: first_line, ..RawLabel::default() };
        self.report_core(
            rule,
            FindingBuilder { spot, message: message.to_owned(), ..FindingBuilder::default() },
        )
    }

    fn problem(&self, problem: &Problem) -> Option<Finding> {
        let source = &self.document.source;
        let line = source.line(source.position(problem.span.start()).line).unwrap_or_default();
        let draft = FindingBuilder {
            spot: RawLabel { span: problem.span, ..RawLabel::default() },
            message: problem.message.clone(),
            help: Some(problem.help.to_owned()),
            content: line.of(source.text()).trim().to_owned(),
            fix: Some((FixKind::Quotes, problem.fix.clone())),
            ..FindingBuilder::default()
        };
        match problem.kind {
            ProblemKind::Limit => self.report_core(CoreRule::Limit, draft),
            ProblemKind::Syntax => {
                let mut kinds = Kinds::new();
                if self.subject.claim.format == Format::JsonLines {
                    self.engine.policy.claim_by_text(&draft.content, &mut kinds);
                }
                self.report(
                    CoreRule::Syntax.id(),
                    self.form_severity(CoreRule::Syntax, &kinds)?,
                    draft,
                )
            }
        }
    }

    fn duplicate(&self, Duplicate { earlier, later_key }: &Duplicate) -> Option<Finding> {
        let record = self.record_at(*later_key);
        let pointer = record
            .map(|nth| Pointer::to_span(self.records[nth].node, *later_key))
            .unwrap_or_default();
        let first = RawLabel {
            pointer: pointer.clone(),
            span: earlier.key_span,
            label: Some("first given here"),
        };
        let draft = FindingBuilder {
            record,
            spot: RawLabel { pointer, span: *later_key, label: Some("given again here") },
            message: format!("`{}` is given twice", earlier.key),
            help: Some(CoreRule::DuplicateKey.text().help.to_owned()),
            related: vec![self.locate(&first)],
            content: earlier.value.canonical(),
            fix: None,
        };
        let kinds = record.map_or(&[][..], |nth| &self.records[nth].kinds);
        self.report(
            CoreRule::DuplicateKey.id(),
            self.form_severity(CoreRule::DuplicateKey, kinds)?,
            draft,
        )
    }

    /// The strictest of the file's kinds and of those `here` decides, unless the configuration has.
    fn form_severity(&self, rule: CoreRule, here: &[KindId]) -> Option<Severity> {
        let first = self.records.first().into_iter().flat_map(|record| &record.kinds);
        let strictest = self
            .kinds
            .iter()
            .chain(first)
            .chain(here)
            .map(|&kind| self.engine.policy.kind(kind).syntax())
            .max();
        self.levels.or_default(rule, strictest.unwrap_or(Severity::Error))
    }

    /// Checks a record against the schema of each of its kinds.
    pub fn judge_schemas(&self, record: usize, findings: &mut Vec<Finding>) -> InvalidFields {
        let (node, mut faulty) = (self.records[record].node, InvalidFields::default());
        let kinds = || self.records[record].kinds.iter().map(|&kind| self.engine.policy.kind(kind));
        let mut worded = HashSet::new();
        for kind in kinds().filter(|_| self.levels.of(CoreRule::Schema.id()).is_some()) {
            let mut faults = kind.faults(node);
            for fault in &faults {
                match &fault.flaw {
                    SchemaErrorKind::Missing(names) => {
                        faulty.places.extend(names.iter().map(|name| fault.pointer.join(name)))
                    }
                    _ => drop(faulty.places.insert(fault.pointer.clone())),
                }
            }
            if self.levels.of(CoreRule::Schema.id()) == Some(Severity::Error) {
                let mistyped = faults
                    .iter()
                    .filter(|fault| matches!(fault.flaw, SchemaErrorKind::WrongType { .. }));
                faulty.mistyped.extend(mistyped.map(|fault| fault.pointer.follow(node).span));
            }
            schema::name_misspellings(&mut faults, |pointer| declared_at(kind.shape(), pointer));
            let drafts = faults.iter().map(|fault| self.fault(record, kind, fault));
            let new = drafts.filter(|draft| worded.insert(draft.message.clone()));
            findings.extend(new.filter_map(|draft| self.report_core(CoreRule::Schema, draft)));
        }
        if self.levels.of(CoreRule::NearMissKey.id()).is_some() {
            let mut misses = Vec::new();
            kinds().for_each(|kind| near_misses(node, kind.shape(), &mut misses));
            findings.extend(
                misses.into_iter().filter_map(|miss| self.near_miss(record, miss, &faulty)),
            );
        }
        faulty
    }

    fn fault(&self, record: usize, kind: &Kind, fault: &SchemaError) -> FindingBuilder {
        let root = self.records[record].node;
        let node = fault.pointer.follow(root);
        let (span, content) = match &fault.flaw {
            SchemaErrorKind::Missing(names) => (node.span, names.join(",")),
            SchemaErrorKind::UnknownKey { .. } => (
                fault.pointer.member(root).map_or(node.span, |member| member.key_span),
                String::new(),
            ),
            _ => (node.span, node.canonical()),
        };
        let respelling = match (&fault.flaw, node.as_str()) {
            (SchemaErrorKind::NotAmong { options, .. }, Some(text)) => {
                let mut alike = options
                    .iter()
                    .filter_map(|option| option.as_str())
                    .filter(|option| suggest::same_letters(option, text));
                alike.next().filter(|only| {
                    alike.next().is_none() && !kind.spec.never_fix.iter().any(|grant| grant == only)
                })
            }
            _ => None,
        };
        let rewrite =
            |meant: &str| node.rewrite(&Value::String(meant.into()).into(), self.document.text());
        FindingBuilder {
            record: Some(record),
            spot: RawLabel { pointer: fault.pointer.clone(), span, label: None },
            message: fault.message(&format!("this {}", kind.name().replace('-', " "))),
            help: Some(fault.help(node)),
            content,
            fix: respelling.map(|meant| (FixKind::Spelling, rewrite(meant))),
            ..FindingBuilder::default()
        }
    }

    fn near_miss(
        &self,
        record: usize,
        miss: NearMiss<'a>,
        faulty: &InvalidFields,
    ) -> Option<Finding> {
        let NearMiss { value, key, span, meant } = miss;
        let pointer = self.spot(record, value)?.pointer;
        let twin = pointer.split_last()?.1.join(meant);
        // The schema's own finding already says that the key is unknown, or that its twin is missing.
        if faulty.covers(&pointer) || faulty.covers(&twin) {
            return None;
        }
        let draft = FindingBuilder {
            record: Some(record),
            spot: RawLabel { pointer, span, label: None },
            message: format!("`{key}` is not a known key, so no rule reads it"),
            help: Some(format!("Did you mean `{meant}`?")),
            ..FindingBuilder::default()
        };
        self.report_core(CoreRule::NearMissKey, draft)
    }
}

struct NearMiss<'a> {
    value: &'a Node,
    key: &'a str,
    span: Span,
    meant: &'a str,
}

fn near_misses<'a>(node: &'a Node, shape: &'a Type, misses: &mut Vec<NearMiss<'a>>) {
    match (&node.value, shape.list_element()) {
        (Value::List(items), Some(element)) => {
            items.iter().for_each(|item| near_misses(item, element, misses))
        }
        (Value::Map(map), _) => {
            for member in map.members() {
                let (key, span, value) = (member.key.as_str(), member.key_span, &member.value);
                match shape.field(key) {
                    Some(field) => near_misses(value, field, misses),
                    None => {
                        let meant = suggest::misspelt(key, shape.field_names());
                        // Beside the declared key, only another casing of it is a slip.
                        let is_miss = |meant: &&str| {
                            map.get(meant).is_none_or(|twin| {
                                suggest::same_letters(key, meant) && twin != value
                            })
                        };
                        misses.extend(meant.filter(is_miss).map(|meant| NearMiss {
                            value,
                            key,
                            span,
                            meant,
                        }));
                    }
                }
            }
        }
        _ => {}
    }
}

fn declared_at<'t>(shape: &'t Type, pointer: &Pointer) -> Vec<&'t str> {
    let inner = pointer
        .steps()
        .iter()
        .try_fold(shape, |shape, step| shape.field(step).or_else(|| shape.list_element()));
    inner.into_iter().flat_map(Type::field_names).collect()
}
