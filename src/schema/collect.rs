//! Reduces the validator's errors to one for each thing that is wrong.

use indexmap::IndexMap;
use jsonschema::error::{TypeKind, ValidationErrorKind};
use jsonschema::{JsonType, JsonTypeSet, ValidationError};
use serde_json::Value as Json;

use super::error::{SchemaError, SchemaErrorKind};
use super::messages;
use crate::suggest;
use crate::value::{Node, Pointer};

/// Converts the validator's errors, and merges those about one value.
pub fn collect<'a>(
    record: &Node,
    errors: impl Iterator<Item = ValidationError<'a>>,
) -> Vec<SchemaError> {
    let mut collector = ErrorCollector { record, by_pointer: IndexMap::new() };
    errors.for_each(|error| collector.add_error(&error));
    collector
        .by_pointer
        .into_iter()
        .map(|((pointer, _), kind)| SchemaError { pointer, kind })
        .collect()
}

/// Gives each unknown key the declared name that it probably means. A required field that is
/// only misspelt is then no longer also missing.
pub fn name_misspellings<'a>(
    errors: &mut Vec<SchemaError>,
    declared_at: impl Fn(&Pointer) -> Vec<&'a str>,
) {
    let mut explained = std::collections::HashSet::new();
    for error in errors.iter_mut() {
        if let (SchemaErrorKind::UnknownKey { meant }, Some((key, parent))) =
            (&mut error.kind, error.pointer.split_last())
        {
            *meant = suggest::nearest(key, declared_at(&parent)).map(str::to_owned);
            explained.extend(meant.as_ref().map(|name| parent.join(name)));
        }
    }
    errors.retain_mut(|error| match &mut error.kind {
        SchemaErrorKind::Missing(names) => {
            names.retain(|name| !explained.contains(&error.pointer.join(name)));
            !names.is_empty()
        }
        _ => true,
    });
}

struct ErrorCollector<'a> {
    record: &'a Node,
    /// The errors by pointer, and by whether they are about missing fields: a map can have both.
    by_pointer: IndexMap<(Pointer, bool), SchemaErrorKind>,
}

impl ErrorCollector<'_> {
    fn add_error(&mut self, error: &ValidationError<'_>) {
        let pointer = Pointer::parse(error.instance_path().as_str());
        let node = pointer.follow(self.record);
        let kind = match error.kind() {
            ValidationErrorKind::Required { property } => {
                SchemaErrorKind::Missing(property.as_str().map(str::to_owned).into_iter().collect())
            }
            ValidationErrorKind::AdditionalProperties { unexpected }
            | ValidationErrorKind::UnevaluatedProperties { unexpected } => {
                return unexpected.iter().for_each(|key| {
                    self.add(pointer.join(key), SchemaErrorKind::UnknownKey { meant: None })
                });
            }
            ValidationErrorKind::PropertyNames { error } => {
                let key = error.instance().as_str().unwrap_or_default();
                return self.add(pointer.join(key), SchemaErrorKind::UnknownKey { meant: None });
            }
            ValidationErrorKind::AnyOf { context }
            | ValidationErrorKind::OneOfNotValid { context } => {
                return self.add_alternatives(pointer, context);
            }
            kind => match (options(kind), types(kind)) {
                (Some(options), _) => not_among(node, options),
                (_, Some(wanted)) => {
                    SchemaErrorKind::WrongType { wanted, found: messages::type_of(node) }
                }
                _ => SchemaErrorKind::Other(messages::requirement(kind)),
            },
        };
        self.add(pointer, kind);
    }

    /// Reports a failed `anyOf` or `oneOf`. If just one alternative has the value's type, reports
    /// that one's errors.
    fn add_alternatives(&mut self, pointer: Pointer, alternatives: &[Vec<ValidationError<'_>>]) {
        let (node, path) = (pointer.follow(self.record), pointer.to_string());
        let wanted_by = |errors: &[ValidationError<'_>]| {
            errors
                .iter()
                .filter(|error| error.instance_path().as_str() == path)
                .find_map(|error| types(error.kind()))
        };
        let fitting: Vec<_> =
            alternatives.iter().filter(|errors| wanted_by(errors).is_none()).collect();
        let listed = |errors: &&Vec<ValidationError<'_>>| match &errors[..] {
            [error] if error.instance_path().as_str() == path => options(error.kind()),
            _ => None,
        };
        let kind = match (&fitting[..], fitting.iter().map(listed).collect::<Option<Vec<_>>>()) {
            ([], _) => {
                let types = alternatives
                    .iter()
                    .filter_map(|errors| wanted_by(errors))
                    .flat_map(|types| types.iter());
                SchemaErrorKind::WrongType {
                    wanted: types.fold(JsonTypeSet::empty(), JsonTypeSet::insert),
                    found: messages::type_of(node),
                }
            }
            ([errors], _) => return errors.iter().for_each(|error| self.add_error(error)),
            (_, Some(options)) => not_among(node, options.concat()),
            _ => SchemaErrorKind::Other("fits none of the forms that the schema allows".to_owned()),
        };
        self.add(pointer, kind);
    }

    fn add(&mut self, pointer: Pointer, kind: SchemaErrorKind) {
        use indexmap::map::Entry;

        match self.by_pointer.entry((pointer, matches!(kind, SchemaErrorKind::Missing(_)))) {
            Entry::Vacant(slot) => drop(slot.insert(kind)),
            Entry::Occupied(mut slot) => match (slot.get_mut(), kind) {
                (SchemaErrorKind::Missing(names), SchemaErrorKind::Missing(mut more)) => {
                    more.retain(|name| !names.contains(name));
                    names.append(&mut more);
                }
                // The list of values says more than their type does.
                (earlier, kind @ SchemaErrorKind::NotAmong { .. }) => *earlier = kind,
                _ => {}
            },
        }
    }
}

fn not_among(node: &Node, options: Vec<Json>) -> SchemaErrorKind {
    let meant = node
        .as_str()
        .and_then(|text| suggest::nearest(text, options.iter().filter_map(Json::as_str)));
    SchemaErrorKind::NotAmong { meant: meant.map(str::to_owned), options }
}

fn options(kind: &ValidationErrorKind) -> Option<Vec<Json>> {
    match kind {
        ValidationErrorKind::Enum { options } => options.as_array().cloned(),
        ValidationErrorKind::Constant { expected_value } => Some(vec![Json::clone(expected_value)]),
        _ => None,
    }
}

fn types(kind: &ValidationErrorKind) -> Option<JsonTypeSet> {
    match kind {
        ValidationErrorKind::Type { kind: TypeKind::Single(one) } => {
            Some(JsonTypeSet::empty().insert(JsonType::clone(one)))
        }
        ValidationErrorKind::Type { kind: TypeKind::Multiple(several) } => Some(*several),
        _ => None,
    }
}
