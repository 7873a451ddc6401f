//! The rules of `core` about a record's fields: `core/schema` and `core/near-miss-key`.

use std::collections::HashSet;

use super::invalid_fields::InvalidFields;
use crate::diagnostic::{Finding, FindingBuilder, FixKind, FixSafety, Severity};
use crate::expr::Type;
use crate::linter::scan::document_context::RawLabel;
use crate::linter::scan::record_context::RecordContext;
use crate::policy::{CoreRule, Kind};
use crate::schema::{self, SchemaError, SchemaErrorKind};
use crate::source::Span;
use crate::suggest;
use crate::value::{Node, Pointer, Value};

/// Checks a record against the schema of each of its kinds, and returns what it reported.
pub fn check(record: RecordContext<'_, '_>, findings: &mut Vec<Finding>) -> InvalidFields {
    let (document, node, mut invalid) = (record.document, record.node(), InvalidFields::default());
    let kinds = || record.kinds().iter().map(|&kind| document.policy.kind(kind));
    if let Some(severity) = document.levels.of(CoreRule::Schema.id()) {
        let mut messages = HashSet::new();
        for kind in kinds() {
            let mut errors = kind.schema_errors(node);
            errors.iter().for_each(|error| note_invalid(&mut invalid, node, error, severity));
            schema::name_misspellings(&mut errors, |pointer| declared_at(kind.shape(), pointer));
            let all = errors.iter().map(|error| schema_finding(record, kind, error));
            let new = all.filter(|finding| messages.insert(finding.message.clone()));
            for mut finding in new {
                finding.message += &format!(" (read as {})", kind.id);
                findings.extend(document.report_core(CoreRule::Schema, finding));
            }
        }
    }
    if document.levels.of(CoreRule::NearMissKey.id()).is_some() {
        let mut misses = Vec::new();
        kinds().for_each(|kind| near_misses(node, kind.shape(), &mut misses));
        findings.extend(misses.iter().filter_map(|miss| near_miss_finding(record, miss, &invalid)));
    }
    invalid
}

/// Runs [`check`] without reporting findings, for a record that is not itself being checked.
pub fn invalid_fields(record: RecordContext<'_, '_>) -> InvalidFields {
    check(record, &mut Vec::new())
}

fn note_invalid(invalid: &mut InvalidFields, root: &Node, error: &SchemaError, level: Severity) {
    match &error.kind {
        SchemaErrorKind::Missing(names) => {
            invalid.pointers.extend(names.iter().map(|name| error.pointer.join(name)));
        }
        _ => _ = invalid.pointers.insert(error.pointer.clone()),
    }
    // A mere warning must not silence the errors of other rules.
    if matches!(error.kind, SchemaErrorKind::WrongType { .. }) && level == Severity::Error {
        invalid.mistyped.insert(error.pointer.follow(root).span);
    }
}

fn schema_finding<'d>(
    record: RecordContext<'d, '_>,
    kind: &Kind,
    error: &SchemaError,
) -> FindingBuilder<'d> {
    let (root, source) = (record.node(), &record.document.document.source);
    let node = error.pointer.follow(root);
    let (span, content) = match &error.kind {
        SchemaErrorKind::Missing(names) => (node.span, names.join(",")),
        SchemaErrorKind::UnknownKey { .. } => {
            (error.pointer.member(root).map_or(node.span, |member| member.key_span), String::new())
        }
        _ => (node.span, node.canonical()),
    };
    let rewrite = |meant: &str| node.rewrite(&Value::String(meant.into()).into(), source.text());
    let meant = respelling(kind, error, node);
    let edits = meant.map(rewrite).unwrap_or_default();
    record
        .finding(&RawLabel { pointer: error.pointer.clone(), span, text: None }, content)
        .message(error.message(&format!("this {}", kind.name().replace('-', " "))))
        .help(Some(error.help(node)))
        .fix(FixKind::Spelling, FixSafety::Certain, edits, source)
        .writes(meant.unwrap_or_default())
}

/// The one enum value that `node` spells in another case or with other separators.
fn respelling<'e>(kind: &Kind, error: &'e SchemaError, node: &Node) -> Option<&'e str> {
    let SchemaErrorKind::NotAmong { options, .. } = &error.kind else { return None };
    let text = node.as_str()?;
    let options = options.iter().filter_map(|option| option.as_str());
    let mut alike = options.filter(|option| suggest::same_letters(option, text));
    let only = alike.next()?;
    let is_never_fix = kind.spec.never_fix.iter().any(|value| value == only);
    (alike.next().is_none() && !is_never_fix).then_some(only)
}

fn near_miss_finding(
    record: RecordContext<'_, '_>,
    &NearMiss { value, key, span, meant }: &NearMiss<'_>,
    invalid: &InvalidFields,
) -> Option<Finding> {
    let pointer = record.label(value)?.pointer;
    let declared = pointer.split_last()?.1.join(meant);
    // The schema's own finding already says that this key is unknown, or that the other is missing.
    if invalid.covers(&pointer) || invalid.covers(&declared) {
        return None;
    }
    let finding = record
        .finding(&RawLabel { pointer, span, text: None }, "")
        .message(format!("`{key}` is not a known key, so no rule reads it"))
        .help(Some(suggest::did_you_mean(meant)));
    record.document.report_core(CoreRule::NearMissKey, finding)
}

/// An undeclared key that looks like a declared one.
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
                        // If the declared key is also present, only another casing of it is a
                        // misspelling.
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

/// The keys that the schema declares for the map at `pointer`.
fn declared_at<'t>(shape: &'t Type, pointer: &Pointer) -> Vec<&'t str> {
    let inner = pointer
        .steps()
        .iter()
        .try_fold(shape, |shape, step| shape.field(step).or_else(|| shape.list_element()));
    inner.into_iter().flat_map(Type::field_names).collect()
}
