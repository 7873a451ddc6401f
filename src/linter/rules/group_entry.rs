//! The data kept from a record for a set rule: its group key, and the fields that the rule reads.

use std::sync::Arc;

use super::evaluate_rule::{Iterations, applies_to_item};
use super::invalid_fields::InvalidFields;
use crate::detect::Secrets;
use crate::diagnostic::Finding;
use crate::expr::{Cause, Env, EvalError, Item, Program, Reads, SharedBudget};
use crate::linter::scan::record_context::RecordContext;
use crate::paths;
use crate::policy::{Binding, Form, Policy, RuleBody, RuleId, SetRule};
use crate::source::{Region, Span};
use crate::value::{Map, Node, Value};
use crate::vfs::File;

/// One record's membership of one group.
#[derive(Clone)]
pub struct GroupEntry {
    pub binding: Binding,
    pub key: GroupKey,
    pub record: Arc<RecordProjection>,
}

#[derive(Clone)]
pub struct GroupKey {
    /// The value of `group_by`, and the folder for `within: directory`.
    pub value: Box<str>,
    /// The position of the element of `each`.
    pub nth: usize,
    /// The span to underline, unless `require` blames another field.
    pub span: Span,
}

/// The part of a record that a set rule reads. The groups that the record is in share it.
pub struct RecordProjection {
    pub file: Arc<File>,
    pub file_size: u64,
    pub fields: Node,
    /// The region of each node of `fields`, in the order of their spans.
    regions: Box<[(Span, Region)]>,
    pub secrets: Option<Arc<Secrets>>,
    /// Whether the record only counts in its groups, and is not itself being checked.
    pub is_context: bool,
    /// Whether `core/schema` reported the record, which may explain an evaluation error on its
    /// group.
    pub is_invalid: bool,
}

impl GroupEntry {
    /// The group's identity. Entries with the same identity form one group.
    pub fn group(&self) -> (RuleId, &str) {
        (self.binding.rule, &self.key.value)
    }

    /// Whether its rule has `within: directory`.
    pub fn needs_siblings(&self, policy: &Policy) -> bool {
        let body = policy.compiled(self.binding).map(|rule| &rule.body);
        matches!(body, Some(RuleBody::Set(SetRule { by_directory: true, .. })))
    }
}

/// Adds an entry for each group that a record is in.
pub fn collect(
    record: RecordContext<'_, '_>,
    invalid: &InvalidFields,
    entries: &mut Vec<GroupEntry>,
    findings: &mut Vec<Finding>,
) {
    let document = record.document;
    let (policy, levels) = (document.policy, &document.host.context.project.levels);
    let bindings = policy.bindings(record.kinds(), Form::Set);
    for binding in bindings.filter(|binding| levels.is_on_anywhere(binding.rule)) {
        let Some(rule) = policy.compiled(binding) else { continue };
        let RuleBody::Set(set) = &rule.body else { continue };
        if document.input.is_sibling && !set.by_directory {
            continue;
        }
        let is_on = document.levels.of(binding.rule).is_some();
        let mut fail = |error: EvalError<'_>| {
            if is_on {
                findings.extend(record.eval_error(binding.rule, invalid, &error));
            }
        };
        let budget = SharedBudget::default();
        let (env, mut keys) = (Env { budget: Some(&budget), ..record.env(rule) }, Vec::new());
        let iterations = Iterations::of(rule, &env).map_err(&mut fail).unwrap_or(Iterations::None);
        for (nth, item) in iterations.iter().enumerate() {
            let env = Env { item, ..env };
            let key = applies_to_item(rule, &env).and_then(|applies| {
                applies.then(|| GroupKey::new(record, set, nth, &env)).transpose()
            });
            match key {
                Ok(key) => keys.extend(key.filter(|key| !invalid.mistyped.contains(&key.span))),
                Err(error @ EvalError { cause: Cause::Budget, .. }) => {
                    fail(error);
                    break;
                }
                Err(error) => fail(error),
            }
        }
        if !keys.is_empty() {
            keys.sort_by_key(|key| key.span);
            let record = Arc::new(RecordProjection {
                is_context: document.input.is_sibling || !is_on,
                is_invalid: !invalid.is_empty(),
                ..RecordProjection::new(record, &set.reads, &keys)
            });
            let entry = |key| GroupEntry { binding, key, record: Arc::clone(&record) };
            entries.extend(keys.into_iter().map(entry));
        }
    }
}

impl GroupKey {
    fn new<'e>(
        record: RecordContext<'_, '_>,
        rule: &'e SetRule,
        nth: usize,
        env: &Env<'e>,
    ) -> Result<Self, EvalError<'e>> {
        let mut value = rule.group_by.value(env)?.canonical();
        if rule.by_directory {
            value.extend(["\0", paths::parent(record.path())]);
        }
        let blamed = |program: &'e Program| program.blame(env).first().copied();
        let node = (rule.condition.at.as_ref().and_then(blamed))
            .or_else(|| env.item.and_then(Item::origin))
            .or_else(|| blamed(&rule.group_by));
        Ok(Self { value: value.into(), nth, span: node.map_or(record.node().span, |it| it.span) })
    }
}

impl RecordProjection {
    /// Keeps the fields that are read or that hold a key. `keys` must be sorted by span.
    fn new(record: RecordContext<'_, '_>, reads: &Reads, keys: &[GroupKey]) -> Self {
        let (document, node) = (record.document, record.node());
        let holds_a_key = |span: Span| {
            let next = keys.partition_point(|key| key.span.start() < span.start());
            keys.get(next).is_some_and(|key| span.contains(key.span))
        };
        let value = match &node.value {
            Value::Map(map) if !reads.whole() => {
                let members = map.members().iter();
                let kept = members.filter(|it| holds_a_key(it.value.span) || reads.keeps(&it.key));
                // A projection is kept for every record of the run, so allocate no spare capacity.
                let mut members = Vec::with_capacity(kept.clone().count());
                members.extend(kept.cloned());
                Value::Map(Map::new(members, |_, _| {}))
            }
            whole => whole.clone(),
        };
        let fields = Node { value, ..*node };
        // A key may lie outside the fields: in a Markdown body, or where an alias points.
        let mut spans: Vec<_> = fields.descendants().iter().map(|node| node.span).collect();
        spans.extend(keys.iter().map(|key| key.span));
        spans.sort_unstable();
        spans.dedup();
        let source = &document.document.source;
        Self {
            file: Arc::clone(&document.input.file),
            file_size: document.input.size(document.document),
            fields,
            regions: spans.iter().map(|&span| (span, source.region(span))).collect(),
            secrets: document.scan.secrets().cloned(),
            is_context: false,
            is_invalid: false,
        }
    }

    /// The region of a kept node, or else of the whole record.
    pub fn region(&self, span: Span) -> Region {
        let find = |span| self.regions.binary_search_by_key(&span, |(span, _)| *span).ok();
        find(span).or_else(|| find(self.fields.span)).map_or(Region::START, |at| self.regions[at].1)
    }
}
