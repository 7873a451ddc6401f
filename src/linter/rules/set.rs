//! Runs set rules, once every file has given its group entries.

use std::collections::HashMap;

use rayon::slice::ParallelSliceMut;

use super::group_entry::{GroupEntry, RecordProjection};
use super::message::{EnvSecrets, MessageRenderer};
use crate::detect::Redactor;
use crate::diagnostic::{Finding, FindingBuilder, Location, Subject};
use crate::expr::{Env, Variable};
use crate::linter::context::{LintContext, in_batches};
use crate::linter::host::eval_host::EvalHost;
use crate::linter::host::view::HostFile;
use crate::linter::scan::record_context::describe_eval_error;
use crate::policy::{CoreRule, Labels, RuleBody, SetRule};
use crate::value::{Node, Pointer};

pub fn check<'e>(
    context: &LintContext<'_>,
    entries: impl IntoIterator<Item = &'e GroupEntry>,
) -> Vec<Finding> {
    /// The sort key within a group: checked records before context records, each in source order.
    fn order(GroupEntry { record, key, .. }: &GroupEntry) -> impl Ord {
        (record.is_context, &record.file.path, record.region(record.fields.span), key.nth)
    }
    let mut entries: Vec<_> = entries.into_iter().collect();
    entries.par_sort_by(|a, b| a.group().cmp(&b.group()).then_with(|| order(a).cmp(&order(b))));
    let groups: Vec<_> = entries.chunk_by(|a, b| a.group() == b.group()).collect();
    let check = |groups: &[&[&GroupEntry]]| -> Vec<_> {
        groups.iter().filter_map(|group| check_group(context, group)).collect()
    };
    in_batches(&groups, check).into_iter().flatten().collect()
}

/// Runs a set rule on one group. The finding points to the first entry, which is also `self`.
fn check_group(context: &LintContext<'_>, group: &[&GroupEntry]) -> Option<Finding> {
    let first = *group.first().filter(|first| !first.record.is_context)?;
    let rule = context.policy.compiled(first.binding)?;
    let RuleBody::Set(SetRule { condition, .. }) = &rule.body else { return None };
    let records: Vec<_> = group.iter().map(|entry| &entry.record.fields).collect();
    let files = group.chunk_by(|a, b| a.record.file.path == b.record.file.path);
    let sizes: Vec<_> = files.map(|entries| entries[0].record.file_size).collect();
    let host = EvalHost::new(context, HostFile::Closed(&first.record.file, &sizes));
    let (record, params) = (Some(&first.record.fields), Some(&*rule.params));
    let env = Env { record, group: &records, params, ..Env::new(&host) };
    let items = match &condition.each {
        Some(each) if condition.require.uses(Variable::Item) => {
            each.items(&env).unwrap_or_default()
        }
        _ => Vec::new(),
    };
    let env = Env { item: items.get(first.key.nth), ..env };

    let (id, finding) = match condition.require.holds(&env) {
        Ok(true) => return None,
        Ok(false) => {
            let blamed =
                if condition.at.is_some() { Vec::new() } else { condition.require.blame(&env) };
            let elements: Vec<_> = group.iter().map(|it| it.record.secrets.as_deref()).collect();
            let secrets = EnvSecrets { record: elements[0], old: None, group: &elements };
            let finding = group_finding(context, first, group, &blamed, &rule.labels);
            let finding = MessageRenderer::with(rule, &env, &host, secrets, |renderer| {
                renderer.render(finding, first.key.nth, "")
            });
            (first.binding.rule, finding)
        }
        Err(error) => {
            let id = &context.policy.rule(first.binding.rule).id;
            let (core, message) = describe_eval_error(id, &error);
            let is_reported = |it: &&GroupEntry| it.record.is_invalid && !it.record.is_context;
            if core == CoreRule::RuleError && group.iter().any(is_reported) {
                return None;
            }
            let finding = group_finding(context, first, group, &[], &Labels::default());
            (core.id(), finding.message(message).help(Some(core.info().help)))
        }
    };
    let severity = context.project.levels.at(&first.record.file.path).of(id)?;
    Some(
        finding
            .renamed(|path| context.former_path(path))
            .build(&context.policy.rule(id).id, severity),
    )
}

/// A finding with a label on each record: on its first `blamed` field, or else on its key.
fn group_finding<'a>(
    context: &LintContext<'a>,
    first: &'a GroupEntry,
    group: &[&GroupEntry],
    blamed: &[&Node],
    labels: &Labels,
) -> FindingBuilder<'a> {
    let ranks: HashMap<_, _> =
        blamed.iter().map(|it| std::ptr::from_ref(*it)).zip(0_usize..).collect();
    let locate = |GroupEntry { record, key, .. }: &GroupEntry, label| {
        let fields = if ranks.is_empty() { Vec::new() } else { record.fields.descendants() };
        let rank = |node: &&Node| Some((ranks.get(&std::ptr::from_ref(*node))?, node.span));
        let span = fields.iter().skip(1).filter_map(rank).min().map_or(key.span, |(_, span)| span);
        let pointer = Pointer::to_span(&record.fields, span);
        Location::new(redactor(context, record), &record.file, &pointer, record.region(span), label)
    };
    // Hash every path, so that adding a record makes a new finding, whichever ones are labelled.
    let mut paths: Vec<_> = group.iter().map(|entry| &*entry.record.file.path).collect();
    paths.sort_unstable();
    let (record, content) = (first.key.value.to_string(), paths.join("\0"));
    let subject = Subject { record, content, ..Subject::default() };
    let location = locate(first, labels.at.as_deref());
    let mut finding = FindingBuilder::new(redactor(context, &first.record), location, subject);
    // `group_by` may have transformed a secret so that it is no longer found in the key.
    if let Some(secrets) = &first.record.secrets
        && [first.key.span, first.record.fields.span]
            .iter()
            .any(|&it| !secrets.overlapping(it).is_empty())
    {
        finding.shown_record = Some(String::new());
    }
    finding.related(group.iter().skip(1).map(|entry| locate(entry, Some(labels.group()))))
}

fn redactor<'a>(context: &LintContext<'a>, record: &'a RecordProjection) -> Redactor<'a> {
    context.policy.detectors.redactor(record.secrets.as_deref())
}
