//! Runs set rules, once every file has left its members.

use std::collections::HashMap;
use std::sync::Arc;

use super::breach::MessageRenderer;
use super::member::GroupEntry;
use super::record::unanswered;
use super::{Engine, EvalHost, Finding, in_batches};
use crate::diagnostic::Fingerprint;
use crate::expr::{Env, Variable};
use crate::policy::{CompiledRule, Condition, CoreRule, RuleBody, RuleId};
use crate::value::Node;

const ALSO: &str = "together with this";

impl Engine<'_> {
    pub fn judge_sets<'m>(
        &self,
        members: impl IntoIterator<Item = &'m GroupEntry>,
    ) -> Vec<Finding> {
        let mut members: Vec<_> = members.into_iter().collect();
        members.sort_by(|a, b| a.group().cmp(&b.group()).then_with(|| a.order().cmp(&b.order())));
        let groups: Vec<_> = members.chunk_by(|a, b| a.group() == b.group()).collect();
        let judge = |members: &&[&GroupEntry]| Group::new(self, members)?.judge();
        in_batches(&groups, |groups| groups.iter().filter_map(judge).collect::<Vec<_>>())
            .into_iter()
            .flatten()
            .collect()
    }
}

struct Group<'a> {
    engine: &'a Engine<'a>,
    check: &'a CompiledRule,
    condition: &'a Condition,
    /// The one that `self` names, and that the finding points to.
    first: &'a GroupEntry,
    members: &'a [&'a GroupEntry],
}

impl<'a> Group<'a> {
    /// `None` if no member is being checked.
    fn new(engine: &'a Engine<'a>, members: &'a [&'a GroupEntry]) -> Option<Self> {
        let first = *members.first().filter(|first| !first.remains.is_context)?;
        let check = engine.policy.check(first.binding)?;
        let RuleBody::Set(test) = &check.test else { return None };
        Some(Self { engine, check, condition: &test.condition, first, members })
    }

    fn judge(&self) -> Option<Finding> {
        let Self { engine, condition, first, members, .. } = *self;
        let records: Vec<_> = members.iter().map(|member| &member.remains.fields).collect();
        let host = EvalHost::new(engine, Some(&first.remains.file));
        let env = self.env(&records, &host);
        let each = condition.each.as_ref().filter(|_| condition.require.uses(Variable::Item));
        let items = each.and_then(|each| each.items(&env).ok()).unwrap_or_default();
        let env = Env { item: items.get(first.nth), ..env };
        match condition.require.holds(&env) {
            Ok(true) => None,
            Ok(false) => {
                let blamed =
                    if condition.at.is_some() { Vec::new() } else { condition.require.blame(&env) };
                let (message, help) = self.words();
                self.finding(first.binding.rule, &blamed, &message, help.as_deref())
            }
            Err(error) => {
                let (core, message) =
                    unanswered(&engine.policy.rule(first.binding.rule).id, &error);
                let is_reported =
                    |member: &&GroupEntry| member.remains.is_faulty && !member.remains.is_context;
                if core == CoreRule::RuleError && members.iter().any(is_reported) {
                    return None;
                }
                self.finding(core.id(), &[], &message, Some(core.text().help))
            }
        }
    }

    fn env<'e>(&'e self, records: &'e [&'e Node], host: &'e EvalHost<'_>) -> Env<'e> {
        Env {
            record: records.first().copied(),
            group: records,
            params: Some(&self.check.params),
            ..Env::new(host)
        }
    }

    fn words(&self) -> (String, Option<String>) {
        let copies: Vec<_> =
            self.members.iter().map(|member| member.remains.safe_fields(self.engine)).collect();
        let records: Vec<&Node> = copies.iter().map(AsRef::as_ref).collect();
        let remains = &self.first.remains;
        let host =
            EvalHost::new(self.engine, Some(&remains.file)).hiding(remains.secrets.as_deref());
        MessageRenderer::new(self.check, self.condition.each.as_ref(), self.env(&records, &host))
            .of(self.first.nth, "")
    }

    fn finding(
        &self,
        rule: RuleId,
        blamed: &[&Node],
        message: &str,
        help: Option<&str>,
    ) -> Option<Finding> {
        let Self { engine, first, members, .. } = *self;
        let severity = engine.scope.levels.at(&first.remains.file.path).of(rule)?;
        let ranks: HashMap<_, _> =
            blamed.iter().map(|node| std::ptr::from_ref(*node)).zip(0_usize..).collect();
        let locate = |member: &GroupEntry, label| {
            let fields =
                if ranks.is_empty() { Vec::new() } else { member.remains.fields.descendants() };
            let ranked = fields
                .iter()
                .skip(1)
                .filter_map(|node| Some((ranks.get(&std::ptr::from_ref(*node))?, node.span)));
            member.locate(engine, ranked.min().map(|(_, span)| span), label)
        };
        // One more member is a new finding, whichever of them happen to be named.
        let mut paths: Vec<_> = members.iter().map(|member| &*member.remains.file.path).collect();
        paths.sort_unstable();
        let (id, redactor) = (&engine.policy.rule(rule).id, first.remains.redactor(engine));
        Some(Finding {
            rule: Arc::clone(id),
            severity,
            message: redactor.text(message),
            help: help.map(|help| redactor.text(help)),
            location: locate(first, None),
            related: members.iter().skip(1).map(|member| locate(member, Some(ALSO))).collect(),
            fingerprint: Fingerprint::new(id, &first.key, "", &paths.join("\0")),
            fix: None,
        })
    }
}
