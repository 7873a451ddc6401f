//! Runs record rules.

use super::evaluate_rule::for_each_violation;
use super::invalid_fields::InvalidFields;
use super::message::MessageRenderer;
use crate::diagnostic::Finding;
use crate::linter::fix::append::appending;
use crate::linter::fix::candidate::FixCandidate;
use crate::linter::scan::document_context::ActiveRule;
use crate::linter::scan::record_context::RecordContext;
use crate::policy::{Form, RuleBody};
use crate::references::NO_REPOSITORY;
use crate::value::Node;

pub fn check(record: RecordContext<'_, '_>, invalid: &InvalidFields, findings: &mut Vec<Finding>) {
    let document = record.document;
    for ActiveRule { id, severity, rule } in record.rules(Form::Record) {
        let RuleBody::Record { condition, append_to, .. } = &rule.body else { continue };
        // Outside a repository, skip a rule that reads history once its note is recorded.
        let lacks_history =
            condition.require.traces() && document.host.checkout().is_ok_and(|it| it.is_none());
        if lacks_history
            && document.host.context.has_noted(&document.policy.rule(id).id, NO_REPOSITORY)
        {
            continue;
        }
        let (env, mut found, mut fixes) = (record.env(rule), Vec::new(), Vec::new());
        document.host.references.take_lack();
        let is_enough = |at: &[&Node]| invalid.is_empty() && record.first_field(at).is_some();
        for_each_violation(rule, condition, &env, is_enough, |result| match result {
            // `core/schema` already reports a value of the wrong type.
            Ok(violation)
                if violation.blamed.iter().any(|it| invalid.mistyped.contains(&it.span)) => {}
            Ok(violation) => {
                let mut finding = record.violation_finding(&violation, &rule.labels);
                let appended = append_to.as_ref().zip(violation.fix.as_ref());
                if let Some((name, line)) = appended
                    && let Some(fix) = appending(document, name, line)
                {
                    finding = finding.with_fix(fix).writes(line.value.as_str().unwrap_or_default());
                }
                found.push((violation.nth, violation.is_caused_by_change, finding));
                fixes.push(
                    append_to
                        .is_none()
                        .then(|| FixCandidate::new(record, condition, &violation))
                        .flatten(),
                );
            }
            Err(error) => findings.extend(record.eval_error(id, invalid, &error)),
        });
        if let Some(reason) = document.host.references.take_lack() {
            document.host.context.note_lacking_history(&document.policy.rule(id).id, &reason);
        }
        if found.is_empty() || lacks_history {
            continue;
        }
        FixCandidate::keep_working(record, rule, condition, &mut fixes);
        MessageRenderer::with(rule, &env, &document.host, document.env_secrets(), |renderer| {
            for ((nth, is_caused_by_change, mut finding), fix) in found.into_iter().zip(fixes) {
                if let Some(FixCandidate { kind, safety, edits, value, .. }) = fix {
                    let written = value.as_str().map_or_else(|| value.canonical(), str::to_owned);
                    finding = finding
                        .fix(kind, safety, edits, &document.document.source)
                        .writes(&written);
                }
                let finding = document.report(id, severity, renderer.render(finding, nth, ""));
                findings.extend(finding.map(|finding| Finding { is_caused_by_change, ..finding }));
            }
        });
    }
}
