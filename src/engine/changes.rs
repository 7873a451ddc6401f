//! Pairs the records of two versions, and runs change rules on each pair.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::IndexMap;

use super::Finding;
use super::breach::{Breach, Wording, breaches};
use super::record::{Active, Case};
use super::sheet::{Draft, Sheet};
use crate::expr::{Env, Variable, Version};
use crate::policy::{Condition, Event, Form, KindId, Test};
use crate::value::Node;

const BEFORE: &str = "before the change";

/// What makes two records the same one: a kind, and a key or else a path.
pub type Identity = (KindId, String);
/// Each record as each commit of the range left it, with the commit's verified signer.
pub type Trail = HashMap<Identity, Vec<(Node, Option<String>)>>;

#[derive(Clone, Copy)]
pub struct Side<'s, 'a> {
    sheet: &'s Sheet<'a>,
    record: usize,
}

impl<'a> Side<'_, 'a> {
    pub fn node(self) -> &'a Node {
        self.sheet.records[self.record].node
    }

    fn content(self) -> String {
        let body = self.sheet.document.tree.body.as_ref().and_then(|body| body.get("text"));
        self.node().canonical() + body.and_then(Node::as_str).unwrap_or_default()
    }
}

/// One record that was added, changed or deleted.
pub struct Pair<'s, 'a> {
    pub identity: Identity,
    old: Option<Side<'s, 'a>>,
    pub new: Option<Side<'s, 'a>>,
}

/// A record that only moved or was reformatted is in no pair.
pub fn pairs<'s, 'a>(olds: &'s [Sheet<'a>], news: &'s [Sheet<'a>]) -> Vec<Pair<'s, 'a>> {
    let mut sides: IndexMap<Identity, [Vec<Side<'_, '_>>; 2]> = IndexMap::new();
    for (age, sheet) in olds.iter().map(|old| (0, old)).chain(news.iter().map(|new| (1, new))) {
        for (record, found) in sheet.records.iter().enumerate() {
            for &kind in &found.kinds {
                let key = sheet
                    .key(record, kind)
                    .unwrap_or_else(|| format!("\0{}", sheet.subject.file.path));
                sides.entry((kind, key)).or_default()[age].push(Side { sheet, record });
            }
        }
    }
    let mut pairs = Vec::new();
    for (identity, [mut olds, mut news]) in sides {
        take_alike(&mut olds, &mut news, Side::content);
        let mut matched =
            take_alike(&mut olds, &mut news, |side| side.sheet.subject.file.path.to_string());
        matched.extend(take_alike(&mut olds, &mut news, |_| String::new()));
        let pair = |old, new| Pair { identity: identity.clone(), old, new };
        pairs.extend(matched.into_iter().map(|(old, new)| pair(Some(old), Some(new))));
        pairs.extend(olds.into_iter().map(|old| pair(Some(old), None)));
        pairs.extend(news.into_iter().map(|new| pair(None, Some(new))));
    }
    pairs
}

/// Takes out of both lists, in order, those that look the same by `feature`.
fn take_alike<T: Copy>(
    olds: &mut Vec<T>,
    news: &mut Vec<T>,
    feature: impl Fn(T) -> String,
) -> Vec<(T, T)> {
    if olds.is_empty() || news.is_empty() {
        return Vec::new();
    }
    let mut waiting: IndexMap<String, VecDeque<T>> = IndexMap::new();
    olds.drain(..).for_each(|old| waiting.entry(feature(old)).or_default().push_back(old));
    let mut matched = Vec::new();
    news.retain(|&new| {
        let old = waiting.get_mut(&feature(new)).and_then(VecDeque::pop_front);
        matched.extend(old.map(|old| (old, new)));
        old.is_none()
    });
    olds.extend(waiting.into_values().flatten());
    matched
}

pub fn judge(pairs: &[Pair<'_, '_>], trail: &Trail, checks_signers: bool) -> Vec<Finding> {
    let (mut findings, mut judged) = (Vec::new(), HashSet::new());
    for pair in pairs {
        let (event, side) = match (pair.old, pair.new) {
            (Some(_), Some(new)) => (Event::Modify, new),
            (None, Some(new)) => (Event::Add, new),
            (Some(old), None) => (Event::Delete, old),
            (None, None) => continue,
        };
        let policy = side.sheet.engine.policy;
        let kinds = [pair.identity.0];
        for active in
            policy.bindings(&kinds, Form::Change).filter_map(|binding| side.sheet.active(binding))
        {
            let Test::Change { condition, events } = &active.check.test else { continue };
            let can_run = checks_signers
                || !policy.rule(active.rule).written().is_some_and(|rule| rule.needs_signers());
            // A record of two kinds is paired twice, but a rule on both judges it once.
            if can_run
                && events.contains(&event)
                && judged.insert((active.rule, std::ptr::from_ref(side.node())))
            {
                let versions = trail.get(&pair.identity).into_iter().flatten();
                let versions: Vec<_> = versions
                    .map(|(record, signer)| Version { record, signer: signer.as_deref() })
                    .collect();
                pair.judge(side, active, condition, &versions, &mut findings);
            }
        }
    }
    findings
}

impl<'s, 'a> Pair<'s, 'a> {
    /// `side` is where findings point: the new record, or the one that was deleted.
    fn judge(
        &self,
        side: Side<'s, 'a>,
        active: Active<'_>,
        condition: &Condition,
        versions: &[Version<'_>],
        findings: &mut Vec<Finding>,
    ) {
        let check = active.check;
        let env = Env {
            record: self.new.map(Side::node),
            old: self.old.map(Side::node),
            versions,
            ..side.sheet.env(side.record, &check.params)
        };
        let case = |side: Side<'s, 'a>| side.sheet.case(side.record, &mut Vec::new());
        let mut drafts = Vec::new();
        breaches(check, condition, &env, |outcome| match outcome {
            Ok(breach) => drafts.push((breach.nth, self.draft(&case(side), &breach))),
            // The old version can no longer be mended, so its own faults must not block the change that mends them.
            Err(error) if self.old.is_some_and(|old| case(old).is_explained(&error)) => {}
            Err(error) => findings.extend(case(side).failure(active.rule, &error)),
        });
        if drafts.is_empty() {
            return;
        }
        let copy =
            |side: Option<Side<'_, '_>>| side.map(|side| side.sheet.redactor().tree(side.node()));
        let (record, old) = (copy(self.new), copy(self.old));
        let body = env.body.map(|body| side.sheet.redactor().tree(body));
        let shows_versions = check.templates().any(|template| template.uses(Variable::Versions));
        let copies: Vec<_> = versions
            .iter()
            .filter(|_| shows_versions)
            .map(|version| side.sheet.redactor().tree(version.record))
            .collect();
        let versions: Vec<_> = versions
            .iter()
            .zip(&copies)
            .map(|(version, record)| Version { record, ..*version })
            .collect();
        let host = side.sheet.host.hiding(side.sheet.secrets().map(AsRef::as_ref));
        let env = Env {
            record: record.as_ref(),
            old: old.as_ref(),
            body: body.as_ref(),
            versions: &versions,
            host: &host,
            ..env
        };
        let wording = Wording::new(check, condition.each.as_ref(), env);
        findings.extend(side.sheet.report_all(active, &wording, drafts));
    }

    fn draft(&self, case: &Case<'_, '_>, breach: &Breach<'_>) -> Draft {
        let mut draft = case.draft(breach);
        if let (Some(old), Some(_)) = (self.old, self.new) {
            let before = Case { sheet: old.sheet, record: old.record, faulty: Default::default() };
            let twin = draft
                .spot
                .pointer
                .find(old.node())
                .filter(|_| !draft.spot.pointer.steps().is_empty());
            let shown: Vec<_> = twin
                .into_iter()
                .chain(breach.suspects.iter().chain(&breach.causes).copied())
                .collect();
            draft
                .related
                .extend(before.related(&shown, &Default::default(), BEFORE).into_iter().take(1));
        }
        draft
    }
}
