//! Static types.

use std::sync::{Arc, LazyLock};

use compact_str::CompactString;
use indexmap::IndexMap;

use crate::expr::type_set::*;
use crate::value::{Node, Value};

/// The limit on the nesting of types, which are merged and dropped by recursion.
const MAX_WRAPS: u8 = 8;

/// The set of CEL types that a value may have, with details such as fields and elements.
#[derive(Clone, Debug)]
pub struct Type {
    pub(in crate::expr) set: TypeSet,
    wraps: u8,
    detail: Option<Arc<Detail>>,
}

/// The known values and content types of a type. `None` means unknown.
#[derive(Clone, Debug, Default)]
pub(super) struct Detail {
    pub choices: Choices,
    pub element: Option<Type>,
    /// The type inside an optional.
    pub inner: Option<Type>,
    pub object: ObjectType,
}

/// The allowed values of the types in `set`. Other types are not restricted.
#[derive(Clone, Debug, Default)]
pub(super) struct Choices {
    pub set: TypeSet,
    pub values: Vec<Node>,
    /// Whether the values come from a schema rather than from an expression's literals.
    pub declared: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ObjectType {
    pub fields: IndexMap<CompactString, Type, foldhash::fast::RandomState>,
    pub extra: ExtraFields,
    pub key: Option<Type>,
}

/// The constraint on an object's undeclared fields.
#[derive(Clone, Debug, Default)]
pub(super) enum ExtraFields {
    #[default]
    Unstated,
    /// Reading an undeclared field with a dot is an error.
    Forbidden,
    Typed(Type),
}

impl From<TypeSet> for Type {
    fn from(set: TypeSet) -> Self {
        Self { set, wraps: 0, detail: None }
    }
}

impl Type {
    pub fn unknown() -> Self {
        ANY.into()
    }

    pub fn string() -> Self {
        STRING.into()
    }

    /// The type of a pack's parameters, from their defaults. A configuration may give a number a
    /// fraction, a map other keys, and a null any value.
    pub fn of_value(value: &Node) -> Self {
        let mut ty = Self::of_default(value);
        if value.as_map().is_some() {
            ty.detail_mut().object.extra = ExtraFields::Forbidden;
        }
        ty
    }

    fn of_default(value: &Node) -> Self {
        match &value.value {
            Value::Null => DATA.into(),
            Value::List(items) => Self::list(
                items.iter().map(Self::of_default).reduce(Self::or).unwrap_or(DATA.into()),
            ),
            Value::Map(map) => {
                let fields =
                    map.members().iter().map(|it| (it.key.clone(), Self::of_default(&it.value)));
                let mut ty = Self::from(MAP);
                ty.detail_mut().object.fields = fields.collect();
                ty
            }
            _ => type_of(value).comparable().into(),
        }
    }

    /// The type that `each` or a one-variable macro binds: a list's element or a map's key.
    pub fn element(&self) -> Self {
        let ty = if self.set == OPTIONAL { self.inner() } else { self.clone() };
        ty.by_container(ty.list_element().cloned(), ty.key())
    }

    /// A declared field.
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.detail.as_ref()?.object.fields.get(name)
    }

    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.detail().object.fields.keys().map(CompactString::as_str)
    }

    pub fn list_element(&self) -> Option<&Self> {
        self.detail.as_ref()?.element.as_ref()
    }

    /// Whether `value` is of this type and among its choices. Nested values are not checked.
    pub fn admits(&self, value: &Node) -> bool {
        self.may_be(type_of(value)) && self.detail().choices.allows(value)
    }

    /// The values that an `enum` allows. Empty if any value is allowed.
    pub fn choices(&self) -> &[Node] {
        &self.detail().choices.values
    }

    pub(super) fn detail(&self) -> &Detail {
        static NONE: LazyLock<Detail> = LazyLock::new(Detail::default);
        self.detail.as_deref().unwrap_or_else(|| &NONE)
    }

    pub(super) fn detail_mut(&mut self) -> &mut Detail {
        Arc::make_mut(self.detail.get_or_insert_default())
    }

    /// A type that is one of `values`. Only strings and numbers are told apart: a rule may well
    /// compare a bool with the value that its schema forbids.
    pub(super) fn one_of(mut values: Vec<Node>, declared: bool) -> Self {
        let mut ty = Self::from(values.iter().map(type_of).fold(NOTHING, TypeSet::or));
        let set = ty.set.comparable().and(STRING.or(NUMBER));
        if set != NOTHING {
            values.retain(|value| type_of(value).intersects(set));
            ty.detail_mut().choices = Choices { set, values, declared };
        }
        ty
    }

    fn wrapping(set: TypeSet, inside: Self, put: impl FnOnce(&mut Detail, Self)) -> Self {
        let mut ty = Self::from(set);
        if inside.wraps < MAX_WRAPS {
            ty.wraps = inside.wraps + 1;
            put(ty.detail_mut(), inside);
        }
        ty
    }

    pub(super) fn list(element: Self) -> Self {
        Self::wrapping(LIST, element, |detail, element| detail.element = Some(element))
    }

    pub(super) fn optional(inner: Self) -> Self {
        Self::wrapping(OPTIONAL, inner, |detail, inner| detail.inner = Some(inner))
    }

    pub(super) fn map(key: TypeSet, value: Self) -> Self {
        let mut ty =
            Self::wrapping(MAP, value, |it, value| it.object.extra = ExtraFields::Typed(value));
        ty.detail_mut().object.key = Some(key.into());
        ty
    }

    pub(super) fn record<const N: usize>(fields: [(&str, Self); N]) -> Self {
        let mut ty = Self::from(MAP);
        let fields = fields.into_iter().map(|(name, ty)| (name.into(), ty)).collect();
        ty.detail_mut().object =
            ObjectType { fields, extra: ExtraFields::Forbidden, key: Some(Self::string()) };
        ty
    }

    /// Whether a value may have a type in `set`. The element of an empty list may have any.
    pub(in crate::expr) fn may_be(&self, set: TypeSet) -> bool {
        self.set == NOTHING || self.set.intersects(set)
    }

    pub(in crate::expr) fn inner(&self) -> Self {
        self.detail().inner.clone().unwrap_or_else(Self::unknown)
    }

    pub(super) fn key(&self) -> Option<Self> {
        self.detail().object.key.clone()
    }

    /// The type of a list's element, or of a map's value under an arbitrary key.
    pub(super) fn member(&self) -> Self {
        let ObjectType { fields, extra, .. } = &self.detail().object;
        let value = match extra {
            ExtraFields::Typed(ty) if fields.is_empty() => Some(ty.clone()),
            _ => None,
        };
        self.by_container(self.list_element().cloned(), value)
    }

    /// `of_list` if this is a list, `of_map` if it is a map, and their union if it may be either.
    pub(super) fn by_container(&self, of_list: Option<Self>, of_map: Option<Self>) -> Self {
        match self.set.and(CONTAINER) {
            LIST => of_list,
            MAP => of_map,
            // A schema may give `items` and no `type`.
            CONTAINER
                if of_map.is_none()
                    && self.set.and(DATA) == DATA
                    && self.list_element().is_some() =>
            {
                of_list
            }
            _ => of_list.zip(of_map).map(|(a, b)| a.or(b)),
        }
        .unwrap_or_else(Self::unknown)
    }

    /// Forgets which literals a value is one of, for when only some of them reach the result.
    pub(super) fn without_literals(mut self) -> Self {
        let Detail { choices, .. } = self.detail();
        if choices.set != NOTHING && !choices.declared {
            self.detail_mut().choices = Choices::default();
        }
        if self.wraps > 0 {
            let detail = self.detail_mut();
            detail.element = detail.element.take().map(Self::without_literals);
            detail.inner = detail.inner.take().map(Self::without_literals);
        }
        self
    }

    /// The type of a value that is of either type.
    pub(super) fn or(mut self, other: Self) -> Self {
        let (mine, theirs) = (self.set, other.set);
        let same = self.detail.as_ref().map(Arc::as_ptr) == other.detail.as_ref().map(Arc::as_ptr);
        if !same {
            let (a, b) = (self.detail_mut(), other.detail());
            let either = |set: TypeSet, a: Option<Self>, b: &Option<Self>| match a {
                _ if !mine.intersects(set) => b.clone(),
                _ if !theirs.intersects(set) => a,
                _ => a.zip(b.clone()).map(|(a, b)| a.or(b)),
            };
            a.element = either(LIST, a.element.take(), &b.element);
            a.inner = either(OPTIONAL, a.inner.take(), &b.inner);
            if !mine.intersects(MAP) || a.object.is_empty_literal() && theirs.intersects(MAP) {
                a.object = b.object.clone();
            } else if theirs.intersects(MAP) && !b.object.is_empty_literal() {
                a.object.widen(&b.object);
            }
            let free = |set: TypeSet, choices: &Choices| set.comparable().without(choices.set);
            let free = free(mine, &a.choices).or(free(theirs, &b.choices));
            a.choices.set = a.choices.set.or(b.choices.set).without(free);
            a.choices.values.extend_from_slice(&b.choices.values);
            a.choices.declared |= b.choices.declared;
            if a.choices.set == NOTHING || a.choices.values.len() > Choices::MAX_VALUES {
                a.choices = Choices::default();
            }
        }
        Self { set: mine.or(theirs), wraps: self.wraps.max(other.wraps), ..self }
    }

    /// The type of a value that is of both types.
    pub(super) fn and(mut self, other: Self) -> Self {
        let set = self.set.and(other.set);
        if self.detail.is_none() || other.detail.is_none() {
            return Self { set, detail: self.detail.or(other.detail), ..self };
        }
        let (a, b) = (self.detail_mut(), other.detail());
        a.element = match (a.element.take(), b.element.clone()) {
            (Some(a), Some(b)) => Some(a.and(b)),
            (a, b) => a.or(b),
        };
        a.object.narrow(&b.object);
        let added = b.choices.values.iter().filter(|it| !type_of(it).intersects(a.choices.set));
        let kept = a.choices.values.iter().filter(|it| b.choices.allows(it));
        let values = kept.chain(added).cloned().collect();
        a.choices = Choices { set: a.choices.set.or(b.choices.set), values, declared: true };
        Self { set, ..self }
    }

    /// Keeps the names of fields and nothing else, for a part of a schema that may not apply.
    pub(super) fn names_only(&self) -> Self {
        let mut ty = Self::from(DATA);
        let Detail { element, object, .. } = self.detail();
        let open = matches!(object.extra, ExtraFields::Typed(_));
        if element.is_some() || open || !object.fields.is_empty() {
            let detail = ty.detail_mut();
            detail.element = element.as_ref().map(Self::names_only);
            detail.object.fields =
                object.fields.iter().map(|(name, ty)| (name.clone(), ty.names_only())).collect();
            detail.object.extra =
                if open { ExtraFields::Typed(DATA.into()) } else { ExtraFields::Unstated };
        }
        ty
    }

    /// How much merging this type costs.
    pub(super) fn weight(&self) -> usize {
        let Detail { choices, element, object, .. } = self.detail();
        1 + choices.values.len()
            + object.fields.values().chain(element).map(Self::weight).sum::<usize>()
    }
}

impl Choices {
    /// The maximum number of choices. Longer lists are dropped, because merging takes quadratic
    /// time.
    pub const MAX_VALUES: usize = 1000;

    pub fn allows(&self, value: &Node) -> bool {
        let number = |node: &Node| node.to_json().as_f64();
        let same = |choice: &Node| match value.value {
            Value::String(_) => choice == value,
            _ => number(choice) == number(value),
        };
        !type_of(value).intersects(self.set) || self.values.iter().any(same)
    }
}

impl ObjectType {
    /// Whether this is the type of `{}`, which fits any map, as in `self.?policy.orValue({})`.
    fn is_empty_literal(&self) -> bool {
        self.key.as_ref().is_some_and(|key| key.set == NOTHING)
    }

    fn widen(&mut self, other: &Self) {
        for (name, ty) in &mut self.fields {
            let either = |theirs: &Type| ty.clone().or(theirs.clone());
            *ty = other.fields.get(name).map_or_else(|| ty.names_only(), either);
        }
        for (name, ty) in &other.fields {
            self.fields.entry(name.clone()).or_insert_with(|| ty.names_only());
        }
        self.key = self.key.take().zip(other.key.clone()).map(|(a, b)| a.or(b));
        self.extra = match (std::mem::take(&mut self.extra), &other.extra) {
            (ExtraFields::Forbidden, ExtraFields::Forbidden) => ExtraFields::Forbidden,
            (ExtraFields::Typed(a), ExtraFields::Typed(b)) => ExtraFields::Typed(a.or(b.clone())),
            (ExtraFields::Typed(_), _) | (_, ExtraFields::Typed(_)) => {
                ExtraFields::Typed(Type::unknown())
            }
            _ => ExtraFields::Unstated,
        };
    }

    fn narrow(&mut self, other: &Self) {
        for (name, theirs) in &other.fields {
            let ty = self.fields.entry(name.clone()).or_insert(DATA.into());
            *ty = std::mem::replace(ty, DATA.into()).and(theirs.clone());
        }
        self.key = self.key.take().or(other.key.clone());
        self.extra = match (std::mem::take(&mut self.extra), other.extra.clone()) {
            (ExtraFields::Typed(a), ExtraFields::Typed(b)) => ExtraFields::Typed(a.and(b)),
            (typed @ ExtraFields::Typed(_), _) | (_, typed @ ExtraFields::Typed(_)) => typed,
            (ExtraFields::Unstated, stated) | (stated, _) => stated,
        };
    }
}

fn type_of(node: &Node) -> TypeSet {
    match node.value {
        Value::Null => NULL,
        Value::Bool(_) => BOOL,
        Value::Int(_) => INT,
        Value::UInt(_) => UINT,
        Value::Float(_) => DOUBLE,
        Value::String(_) => STRING,
        Value::List(_) => LIST,
        Value::Map(_) => MAP,
    }
}
