//! What a record leaves behind for a set rule: its group key, and the fields that the rule reads.

use std::borrow::Cow;
use std::sync::Arc;

use super::breach::{Iterations, takes_turn};
use super::record::RecordContext;
use super::sheet::DocumentContext;
use super::{Engine, FileResults, Location};
use crate::detect::{Redactor, Secrets};
use crate::diagnostic::File;
use crate::expr::{Env, EvalError, Item, Program, Reads};
use crate::paths;
use crate::policy::{Binding, Form, RuleBody, RuleId, SetRule};
use crate::source::{Region, Span};
use crate::value::{Map, Node, Pointer, Value};

/// One record's part in one group.
pub struct GroupEntry {
    pub(super) binding: Binding,
    pub(super) key: Box<str>,
    /// The position of the element of `each`.
    pub(super) nth: usize,
    /// What to underline, unless `require` blames another field.
    label: Span,
    pub remains: Arc<RecordProjection>,
}

/// Shared by the groups that one record is in.
pub struct RecordProjection {
    pub file: Arc<File>,
    pub(super) fields: Node,
    /// The place of each node of `fields`, in the order of their spans.
    regions: Box<[(Span, Region)]>,
    pub(super) secrets: Option<Arc<Secrets>>,
    /// Counts in its groups, but is not itself being checked.
    pub(super) is_context: bool,
    /// `core/schema` has reported the record, which may explain why a rule fails on its group.
    pub(super) is_faulty: bool,
}

impl GroupEntry {
    /// Members for which this is equal are judged together.
    pub fn group(&self) -> (RuleId, &str) {
        (self.binding.rule, &self.key)
    }

    pub fn needs_siblings(&self, engine: &Engine<'_>) -> bool {
        let test = engine.policy.check(self.binding).map(|check| &check.test);
        matches!(test, Some(RuleBody::Set(SetRule { by_directory: true, .. })))
    }

    /// Those that are being checked come first, in the order in which they are written.
    pub(super) fn order(&self) -> impl Ord {
        let RecordProjection { is_context, file, fields, .. } = &*self.remains;
        (*is_context, &file.path, self.remains.region(fields.span), self.nth)
    }

    pub(super) fn locate(
        &self,
        engine: &Engine<'_>,
        blamed: Option<Span>,
        label: Option<&str>,
    ) -> Location {
        let (remains, span) = (&self.remains, blamed.unwrap_or(self.label));
        let pointer = Pointer::to_span(&remains.fields, span);
        remains.redactor(engine).locate(&remains.file, &pointer, remains.region(span), label)
    }
}

impl RecordProjection {
    pub(super) fn redactor<'a>(&'a self, engine: &Engine<'a>) -> Redactor<'a> {
        engine.policy.detectors.redactor(self.secrets.as_deref())
    }

    pub(super) fn safe_fields(&self, engine: &Engine<'_>) -> Cow<'_, Node> {
        self.redactor(engine).safe(&self.fields)
    }

    fn region(&self, span: Span) -> Region {
        let find = |span| self.regions.binary_search_by_key(&span, |(span, _)| *span).ok();
        find(span).or_else(|| find(self.fields.span)).map_or(Region::START, |at| self.regions[at].1)
    }
}

/// A group that a record joins.
struct GroupKey {
    nth: usize,
    key: String,
    label: Span,
}

impl RecordContext<'_, '_> {
    pub fn join_sets(&self, judged: &mut FileResults) {
        let DocumentContext { engine, subject, records, levels, .. } = self.sheet;
        let bindings = engine.policy.bindings(&records[self.record].kinds, Form::Set);
        for binding in bindings.filter(|binding| engine.scope.levels.is_on_anywhere(binding.rule)) {
            let Some(check) = engine.policy.check(binding) else { continue };
            let RuleBody::Set(test) = &check.test else { continue };
            if subject.is_sibling && !test.by_directory {
                continue;
            }
            let is_on = levels.of(binding.rule).is_some();
            let mut fail = |error: EvalError<'_>| {
                judged.findings.extend(self.failure(binding.rule, &error).filter(|_| is_on))
            };
            let env = self.env(check);
            let turns = Iterations::of(check, test.condition.each.as_ref(), &env)
                .map_err(&mut fail)
                .unwrap_or(Iterations::None);
            let mut seats = Vec::new();
            for (nth, item) in turns.iter().enumerate() {
                let env = Env { item, ..env };
                match takes_turn(check, &env)
                    .and_then(|applies| applies.then(|| self.seat(test, nth, &env)).transpose())
                {
                    Ok(seat) => {
                        seats.extend(seat.filter(|seat| !self.faulty.is_mistyped(seat.label)))
                    }
                    Err(error) => fail(error),
                }
            }
            if !seats.is_empty() {
                seats.sort_by_key(|seat| seat.label);
                let remains =
                    Arc::new(self.remains(&test.reads, &seats, subject.is_sibling || !is_on));
                let member = |GroupKey { nth, key, label }| GroupEntry {
                    binding,
                    key: key.into(),
                    nth,
                    label,
                    remains: Arc::clone(&remains),
                };
                judged.members.extend(seats.into_iter().map(member));
            }
        }
    }

    fn seat<'e>(
        &self,
        test: &'e SetRule,
        nth: usize,
        env: &Env<'e>,
    ) -> Result<GroupKey, EvalError<'e>> {
        let mut key = test.group_by.value(env)?.canonical();
        if test.by_directory {
            key.extend(["\0", paths::parent(&self.sheet.subject.file.path)]);
        }
        let first = |program: &'e Program| program.blame(env).first().copied();
        let chosen = test.condition.at.as_ref().and_then(first);
        let label =
            chosen.or_else(|| env.item.and_then(Item::origin)).or_else(|| first(&test.group_by));
        Ok(GroupKey { nth, key, label: label.unwrap_or(self.sheet.records[self.record].node).span })
    }

    /// `seats` are in the order of their labels.
    fn remains(&self, reads: &Reads, seats: &[GroupKey], is_context: bool) -> RecordProjection {
        let DocumentContext { subject, document, records, .. } = self.sheet;
        let record = records[self.record].node;
        let holds_a_label = |span: Span| {
            let next = seats.partition_point(|seat| seat.label.start() < span.start());
            seats.get(next).is_some_and(|seat| span.contains(seat.label))
        };
        let value = match &record.value {
            Value::Map(map) if !reads.whole() => {
                let kept = map
                    .members()
                    .iter()
                    .filter(|member| holds_a_label(member.value.span) || reads.keeps(&member.key));
                // Every record of the run leaves one of these, so none may have room to spare.
                let mut members = Vec::with_capacity(kept.clone().count());
                members.extend(kept.cloned());
                Value::Map(Map::new(members, |_, _| {}))
            }
            whole => whole.clone(),
        };
        let fields = Node { value, ..*record };
        // A label may lie outside the fields: in a Markdown body, or where an alias points.
        let mut spans: Vec<_> = fields
            .descendants()
            .iter()
            .map(|node| node.span)
            .chain(seats.iter().map(|seat| seat.label))
            .collect();
        spans.sort_unstable();
        spans.dedup();
        RecordProjection {
            file: Arc::clone(&subject.file),
            fields,
            regions: spans.iter().map(|&span| (span, document.source.region(span))).collect(),
            secrets: self.sheet.secrets().cloned(),
            is_context,
            is_faulty: !self.faulty.is_empty(),
        }
    }
}
