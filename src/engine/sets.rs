//! Runs set rules. A record leaves just its group key and the fields that the rule reads.

use std::collections::HashMap;
use std::sync::Arc;

use super::breach::{Turns, Wording, takes_turn};
use super::record::Case;
use super::sheet::Sheet;
use super::{Engine, Finding, Judged, Location, Surroundings, in_batches};
use crate::detect::Secrets;
use crate::expr::{Cause, Env, EvalError, Item, Program, Reads, Variable};
use crate::finding::{File, Fingerprint, Severity};
use crate::paths;
use crate::policy::{Binding, Check, Condition, CoreRule, Form, RuleId, SetTest, Test};
use crate::source::{Region, Span};
use crate::value::{Map, Node, Pointers, Value};

const ALSO: &str = "together with this";

/// One record's part in one group.
pub struct Member {
    binding: Binding,
    pub file: Arc<File>,
    key: Box<str>,
    /// The position of the element of `each`.
    nth: u32,
    /// Counts in its group, but is not itself being checked.
    is_context: bool,
    /// `core/schema` has reported the record, which may explain why the rule fails on its group.
    is_faulty: bool,
    fields: Node,
    /// The place of each node of `fields`, in the order of a walk.
    regions: Box<[Region]>,
    /// The position in that walk of the node to underline, unless `require` blames another.
    label: u32,
    secrets: Option<Arc<Secrets>>,
}

impl Member {
    /// Members for which this is equal are judged together.
    pub fn group(&self) -> (RuleId, &str) {
        (self.binding.rule, &self.key)
    }

    pub fn needs_siblings(&self, engine: &Engine<'_>) -> bool {
        matches!(
            engine.policy.check(self.binding),
            Some(Check { test: Test::Set(SetTest { by_directory: true, .. }), .. })
        )
    }

    fn locate(&self, engine: &Engine<'_>, blamed: Option<&Node>, label: Option<&str>) -> Location {
        let nodes = self.fields.descendants();
        let at =
            blamed.and_then(|blamed| nodes.iter().position(|node| std::ptr::eq(*node, blamed)));
        let at = at.filter(|&at| at > 0).unwrap_or(self.label as usize);
        let pointer =
            nodes.get(at).and_then(|node| Pointers::of(&self.fields).to(node)).unwrap_or_default();
        let region = self.regions.get(at).copied().unwrap_or(Region::START);
        engine
            .policy
            .detectors
            .redactor(self.secrets.as_deref())
            .locate(&self.file, &pointer, region, label)
    }
}

impl Case<'_, '_> {
    pub fn join_sets(&self, judged: &mut Judged) {
        let (sheet, engine) = (self.sheet, self.sheet.engine);
        let bindings = engine.policy.bindings(&sheet.records[self.record].kinds, Form::Set);
        for binding in bindings.filter(|binding| engine.scope.levels.is_on_anywhere(binding.rule)) {
            let Some(check) = engine.policy.check(binding) else { continue };
            let Test::Set(test) = &check.test else { continue };
            if sheet.subject.is_sibling && !test.by_directory {
                continue;
            }
            let is_on = sheet.levels.of(binding.rule).is_some();
            let mut fail = |error: EvalError<'_>| {
                judged.findings.extend(self.failure(binding.rule, &error).filter(|_| is_on))
            };
            let env = self.env(check);
            let Ok(turns) = Turns::of(check, test.condition.each.as_ref(), &env).map_err(&mut fail)
            else {
                continue;
            };
            for (nth, item) in turns.iter().enumerate() {
                let env = Env { item, ..env };
                let key = takes_turn(check, &env)
                    .and_then(|applies| applies.then(|| test.group_by.value(&env)).transpose());
                if let Ok(Some(key)) = key.map_err(&mut fail) {
                    judged.members.push(self.member(binding, test, &key, nth, &env));
                }
            }
        }
    }

    fn member<'e>(
        &self,
        binding: Binding,
        test: &'e SetTest,
        key: &Node,
        nth: usize,
        env: &Env<'e>,
    ) -> Member {
        let Sheet { subject, document, records, levels, .. } = self.sheet;
        let mut key = key.canonical();
        if test.by_directory {
            key.extend(["\0", paths::parent(&subject.file.path)]);
        }
        let label = label(test, env);
        let fields = project(records[self.record].node, &test.reads, label);
        let nodes = fields.descendants();
        let narrow = |position: usize| u32::try_from(position).unwrap_or(u32::MAX);
        Member {
            binding,
            file: Arc::clone(&subject.file),
            key: key.into(),
            nth: narrow(nth),
            is_context: subject.is_sibling || levels.of(binding.rule).is_none(),
            is_faulty: !self.faulty.is_empty(),
            regions: nodes.iter().map(|node| document.source.region(node.span)).collect(),
            label: narrow(
                nodes.iter().rposition(|node| Some(node.span) == label).unwrap_or_default(),
            ),
            secrets: self.sheet.secrets().cloned(),
            fields,
        }
    }
}

fn label<'e>(SetTest { condition, group_by, .. }: &'e SetTest, env: &Env<'e>) -> Option<Span> {
    let first = |program: &'e Program| program.blame(env).first().copied();
    let node = condition
        .at
        .as_ref()
        .and_then(first)
        .or_else(|| env.item.and_then(Item::origin))
        .or_else(|| first(group_by));
    node.map(|node| node.span)
}

/// The record with just the fields that the rule reads or underlines.
fn project(record: &Node, reads: &Reads, label: Option<Span>) -> Node {
    let holds_label = |value: &Node| label.is_some_and(|label| value.span.contains(label));
    let value = match &record.value {
        Value::Map(map) if !reads.whole() => {
            let kept = map
                .members()
                .iter()
                .filter(|member| holds_label(&member.value) || reads.keeps(&member.key));
            // Every record of the run leaves one of these, so none may have room to spare.
            let mut members = Vec::with_capacity(kept.clone().count());
            members.extend(kept.cloned());
            Value::Map(Map::new(members, |_, _| {}))
        }
        whole => whole.clone(),
    };
    Node { value, ..*record }
}

impl Engine<'_> {
    pub fn judge_sets<'m>(&self, members: impl IntoIterator<Item = &'m Member>) -> Vec<Finding> {
        let mut members: Vec<_> = members.into_iter().collect();

        members.sort_by_key(|member| member.group());
        let groups: Vec<_> = members.chunk_by(|a, b| a.group() == b.group()).collect();
        let judge = |groups: &[&[&Member]]| {
            groups.iter().filter_map(|group| self.judge_group(group)).collect::<Vec<_>>()
        };
        in_batches(&groups, judge).into_iter().flatten().collect()
    }

    fn judge_group(&self, group: &[&Member]) -> Option<Finding> {
        let mut group = group.to_vec();
        group.sort_by_key(|member| (member.is_context, &member.file.path, member.regions.first()));
        let first = *group.first().filter(|first| !first.is_context)?;
        let check = self.policy.check(first.binding)?;
        let Test::Set(SetTest { condition, .. }) = &check.test else { return None };
        let records: Vec<_> = group.iter().map(|member| &member.fields).collect();
        let host = Surroundings::new(self, Some(&first.file));
        let env = Env {
            record: Some(&first.fields),
            group: &records,
            params: Some(&check.params),
            ..Env::new(&host)
        };
        let each = condition.each.as_ref().filter(|_| condition.require.uses(Variable::Item));
        let items = each.and_then(|each| each.items(&env).ok()).unwrap_or_default();
        let env = Env { item: items.get(first.nth as usize), ..env };
        let severity = |rule| self.scope.levels.at(&first.file.path).of(rule);
        match condition.require.holds(&env) {
            Ok(true) => None,
            Ok(false) => {
                let blamed =
                    if condition.at.is_some() { Vec::new() } else { condition.require.blame(&env) };
                let (message, help) = self.word_group(check, condition, &group);
                let rule = first.binding.rule;
                Some(self.group_finding(
                    rule,
                    severity(rule)?,
                    &group,
                    &blamed,
                    &message,
                    help.as_deref(),
                ))
            }
            Err(error) => {
                let core = if matches!(error.cause, Cause::Budget) {
                    CoreRule::Limit
                } else {
                    CoreRule::RuleError
                };
                (core == CoreRule::Limit
                    || !group.iter().any(|member| member.is_faulty && !member.is_context))
                .then_some(())?;
                let message = format!(
                    "`{}` could not be evaluated: {}",
                    self.policy.rule(first.binding.rule).id,
                    error.message
                );
                Some(self.group_finding(
                    core.id(),
                    severity(core.id())?,
                    &group,
                    &[],
                    &message,
                    Some(core.text().help),
                ))
            }
        }
    }

    fn word_group(
        &self,
        check: &Check,
        condition: &Condition,
        group: &[&Member],
    ) -> (String, Option<String>) {
        let copy = |member: &&Member| {
            self.policy.detectors.redactor(member.secrets.as_deref()).tree(&member.fields)
        };
        let copies: Vec<_> = group.iter().map(copy).collect();
        let records: Vec<_> = copies.iter().collect();
        let Some(first) = group.first() else { return Default::default() };
        let host = Surroundings::new(self, Some(&first.file)).hiding(first.secrets.as_deref());
        let env = Env {
            record: copies.first(),
            group: &records,
            params: Some(&check.params),
            ..Env::new(&host)
        };
        Wording::new(check, condition.each.as_ref(), env).of(first.nth as usize, "")
    }

    /// `group` is not empty.
    fn group_finding(
        &self,
        rule: RuleId,
        severity: Severity,
        group: &[&Member],
        blamed: &[&Node],
        message: &str,
        help: Option<&str>,
    ) -> Finding {
        let rank: HashMap<_, _> = blamed
            .iter()
            .enumerate()
            .map(|(rank, node)| (std::ptr::from_ref(*node), rank))
            .collect();
        let locate = |member: &Member, label| {
            let ranked = member
                .fields
                .descendants()
                .into_iter()
                .filter_map(|node| Some((rank.get(&std::ptr::from_ref(node))?, node)));
            member.locate(self, ranked.min_by_key(|(rank, _)| **rank).map(|(_, node)| node), label)
        };
        let first = group[0];
        let (rule, redactor) =
            (&self.policy.rule(rule).id, self.policy.detectors.redactor(first.secrets.as_deref()));
        // One more member is a new finding, whichever of them happen to be named.
        let mut paths: Vec<_> = group.iter().map(|member| &*member.file.path).collect();
        paths.sort_unstable();
        Finding {
            rule: Arc::clone(rule),
            severity,
            message: redactor.text(message),
            help: help.map(|help| redactor.text(help)),
            location: locate(first, None),
            related: group[1..].iter().map(|member| locate(member, Some(ALSO))).collect(),
            fingerprint: Fingerprint::new(rule, &first.key, "", &paths.join("\0")),
            fix: None,
        }
    }
}
