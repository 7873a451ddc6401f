//! What is known of a value before it is seen.

use std::sync::{Arc, LazyLock};

use compact_str::CompactString;
use indexmap::IndexMap;

use crate::expr::type_set::*;
use crate::value::{Node, Value};

/// Types are merged and dropped by recursion, so an expression may wrap one only this often.
const MOST_WRAPS: u8 = 8;

/// The sorts that a value may be of, and more about some of them.
#[derive(Clone, Debug)]
pub struct Type {
    pub(super) sorts: TypeSet,
    wraps: u8,
    detail: Option<Arc<Detail>>,
}

/// `None` for a type in here means that it is unknown.
#[derive(Clone, Debug, Default)]
pub(super) struct Detail {
    pub choices: Choices,
    pub element: Option<Type>,
    /// What an optional holds.
    pub inner: Option<Type>,
    pub object: Object,
}

/// The only values there are of some sorts.
#[derive(Clone, Debug, Default)]
pub(super) struct Choices {
    pub sorts: TypeSet,
    pub values: Vec<Node>,
    /// Whether a schema lists them. If not, they are an expression's literals.
    pub declared: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Object {
    pub fields: IndexMap<CompactString, Type, foldhash::fast::RandomState>,
    pub others: Others,
    pub key: Option<Type>,
}

/// What is said of the fields that an object does not declare.
#[derive(Clone, Debug, Default)]
pub(super) enum Others {
    #[default]
    Unstated,
    /// Reading one with a dot is a mistake.
    Refused,
    Typed(Type),
}

impl From<TypeSet> for Type {
    fn from(sorts: TypeSet) -> Self {
        Self { sorts, wraps: 0, detail: None }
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
        let mut of = Self::like(value);
        if value.as_map().is_some() {
            of.edit().object.others = Others::Refused;
        }
        of
    }

    fn like(value: &Node) -> Self {
        match &value.value {
            Value::Null => DATA.into(),
            Value::List(items) => {
                Self::list(items.iter().map(Self::like).reduce(Self::or).unwrap_or(DATA.into()))
            }
            Value::Map(map) => {
                let fields = map.members().iter().map(|it| (it.key.clone(), Self::like(&it.value)));
                let mut of = Self::from(MAP);
                of.edit().object.fields = fields.collect();
                of
            }
            _ => sort_of(value).comparable().into(),
        }
    }

    /// What `each` and a macro's one variable get: a list's element or a map's key.
    pub fn element(&self) -> Self {
        let of = if self.sorts == OPTIONAL { self.inner() } else { self.clone() };
        of.by_container(of.list_element().cloned(), of.key())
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

    pub(super) fn detail(&self) -> &Detail {
        static NONE: LazyLock<Detail> = LazyLock::new(Detail::default);
        self.detail.as_deref().unwrap_or_else(|| &NONE)
    }

    pub(super) fn edit(&mut self) -> &mut Detail {
        Arc::make_mut(self.detail.get_or_insert_default())
    }

    /// A type that is one of `values`. Only strings and numbers are told apart: a rule may well
    /// compare a bool with the value that its schema forbids.
    pub(super) fn one_of(mut values: Vec<Node>, declared: bool) -> Self {
        let mut of = Self::from(values.iter().map(sort_of).fold(NOTHING, TypeSet::or));
        let sorts = of.sorts.comparable().and(STRING.or(NUMBER));
        if sorts != NOTHING {
            values.retain(|value| sort_of(value).meets(sorts));
            of.edit().choices = Choices { sorts, values, declared };
        }
        of
    }

    fn wrapping(sort: TypeSet, inside: Self, put: impl FnOnce(&mut Detail, Self)) -> Self {
        let mut of = Self::from(sort);
        if inside.wraps < MOST_WRAPS {
            of.wraps = inside.wraps + 1;
            put(of.edit(), inside);
        }
        of
    }

    pub(super) fn list(element: Self) -> Self {
        Self::wrapping(LIST, element, |detail, element| detail.element = Some(element))
    }

    pub(super) fn optional(inner: Self) -> Self {
        Self::wrapping(OPTIONAL, inner, |detail, inner| detail.inner = Some(inner))
    }

    pub(super) fn map(key: TypeSet, value: Self) -> Self {
        let mut of =
            Self::wrapping(MAP, value, |it, value| it.object.others = Others::Typed(value));
        of.edit().object.key = Some(key.into());
        of
    }

    pub(super) fn record<const N: usize>(fields: [(&str, Self); N]) -> Self {
        let mut of = Self::from(MAP);
        let fields = fields.into_iter().map(|(name, of)| (name.into(), of)).collect();
        of.edit().object = Object { fields, others: Others::Refused, key: Some(Self::string()) };
        of
    }

    /// Whether a value may be of one of `sorts`. The element of an empty list may be of any.
    pub(super) fn may_be(&self, sorts: TypeSet) -> bool {
        self.sorts == NOTHING || self.sorts.meets(sorts)
    }

    pub(super) fn inner(&self) -> Self {
        self.detail().inner.clone().unwrap_or_else(Self::unknown)
    }

    pub(super) fn key(&self) -> Option<Self> {
        self.detail().object.key.clone()
    }

    /// A list's element or the value of a map's key, whichever key that is.
    pub(super) fn member(&self) -> Self {
        let Object { fields, others, .. } = &self.detail().object;
        let value = match others {
            Others::Typed(of) if fields.is_empty() => Some(of.clone()),
            _ => None,
        };
        self.by_container(self.list_element().cloned(), value)
    }

    pub(super) fn by_container(&self, of_list: Option<Self>, of_map: Option<Self>) -> Self {
        match self.sorts.and(CONTAINER) {
            LIST => of_list,
            MAP => of_map,
            // A schema may give `items` and no `type`.
            CONTAINER if of_map.is_none() && self.sorts.and(DATA) == DATA => of_list,
            _ => of_list.zip(of_map).map(|(a, b)| a.or(b)),
        }
        .unwrap_or_else(Self::unknown)
    }

    /// Forgets which literals a value is one of, for when only some of them reach the result.
    pub(super) fn without_literals(mut self) -> Self {
        let Detail { choices, .. } = self.detail();
        if choices.sorts != NOTHING && !choices.declared {
            self.edit().choices = Choices::default();
        }
        if self.wraps > 0 {
            let detail = self.edit();
            detail.element = detail.element.take().map(Self::without_literals);
            detail.inner = detail.inner.take().map(Self::without_literals);
        }
        self
    }

    /// The type of a value that is of either type.
    pub(super) fn or(mut self, other: Self) -> Self {
        let (mine, theirs) = (self.sorts, other.sorts);
        let same = self.detail.as_ref().map(Arc::as_ptr) == other.detail.as_ref().map(Arc::as_ptr);
        if !same {
            let (a, b) = (self.edit(), other.detail());
            let either = |sort: TypeSet, a: Option<Self>, b: &Option<Self>| match a {
                _ if !mine.meets(sort) => b.clone(),
                _ if !theirs.meets(sort) => a,
                _ => a.zip(b.clone()).map(|(a, b)| a.or(b)),
            };
            a.element = either(LIST, a.element.take(), &b.element);
            a.inner = either(OPTIONAL, a.inner.take(), &b.inner);
            if !mine.meets(MAP) || a.object.is_empty_literal() && theirs.meets(MAP) {
                a.object = b.object.clone();
            } else if theirs.meets(MAP) && !b.object.is_empty_literal() {
                a.object.widen(&b.object);
            }
            let free =
                |sorts: TypeSet, choices: &Choices| sorts.comparable().without(choices.sorts);
            let free = free(mine, &a.choices).or(free(theirs, &b.choices));
            a.choices.sorts = a.choices.sorts.or(b.choices.sorts).without(free);
            a.choices.values.extend_from_slice(&b.choices.values);
            a.choices.declared |= b.choices.declared;
            if a.choices.sorts == NOTHING || a.choices.values.len() > Choices::MOST {
                a.choices = Choices::default();
            }
        }
        Self { sorts: mine.or(theirs), wraps: self.wraps.max(other.wraps), ..self }
    }

    /// The type of a value that is of both types.
    pub(super) fn and(mut self, other: Self) -> Self {
        let sorts = self.sorts.and(other.sorts);
        if self.detail.is_none() || other.detail.is_none() {
            return Self { sorts, detail: self.detail.or(other.detail), ..self };
        }
        let (a, b) = (self.edit(), other.detail());
        a.element = match (a.element.take(), b.element.clone()) {
            (Some(a), Some(b)) => Some(a.and(b)),
            (a, b) => a.or(b),
        };
        a.object.narrow(&b.object);
        let added = b.choices.values.iter().filter(|it| !sort_of(it).meets(a.choices.sorts));
        let kept = a.choices.values.iter().filter(|it| b.choices.admit(it));
        let values = kept.chain(added).cloned().collect();
        a.choices = Choices { sorts: a.choices.sorts.or(b.choices.sorts), values, declared: true };
        Self { sorts, ..self }
    }

    /// Keeps the names of fields and nothing else, for a part of a schema that may not apply.
    pub(super) fn names_only(&self) -> Self {
        let mut of = Self::from(DATA);
        let Detail { element, object, .. } = self.detail();
        let open = matches!(object.others, Others::Typed(_));
        if element.is_some() || open || !object.fields.is_empty() {
            let detail = of.edit();
            detail.element = element.as_ref().map(Self::names_only);
            detail.object.fields =
                object.fields.iter().map(|(name, of)| (name.clone(), of.names_only())).collect();
            detail.object.others = if open { Others::Typed(DATA.into()) } else { Others::Unstated };
        }
        of
    }

    /// How much merging this type costs.
    pub(super) fn weight(&self) -> usize {
        let Detail { choices, element, object, .. } = self.detail();
        1 + choices.values.len()
            + object.fields.values().chain(element).map(Self::weight).sum::<usize>()
    }
}

impl Choices {
    /// Merging two lists takes quadratic time, so a longer one is forgotten.
    pub const MOST: usize = 1000;

    pub fn admit(&self, value: &Node) -> bool {
        let number = |node: &Node| node.to_json().as_f64();
        let same = |choice: &Node| match value.value {
            Value::String(_) => choice == value,
            _ => number(choice) == number(value),
        };
        !sort_of(value).meets(self.sorts) || self.values.iter().any(same)
    }
}

impl Object {
    /// `{}` stands in for any map, as in `self.?policy.orValue({})`.
    fn is_empty_literal(&self) -> bool {
        self.key.as_ref().is_some_and(|key| key.sorts == NOTHING)
    }

    fn widen(&mut self, other: &Self) {
        for (name, of) in &mut self.fields {
            let either = |theirs: &Type| of.clone().or(theirs.clone());
            *of = other.fields.get(name).map_or_else(|| of.names_only(), either);
        }
        for (name, of) in &other.fields {
            self.fields.entry(name.clone()).or_insert_with(|| of.names_only());
        }
        self.key = self.key.take().zip(other.key.clone()).map(|(a, b)| a.or(b));
        self.others = match (std::mem::take(&mut self.others), &other.others) {
            (Others::Refused, Others::Refused) => Others::Refused,
            (Others::Typed(a), Others::Typed(b)) => Others::Typed(a.or(b.clone())),
            (Others::Typed(_), _) | (_, Others::Typed(_)) => Others::Typed(Type::unknown()),
            _ => Others::Unstated,
        };
    }

    fn narrow(&mut self, other: &Self) {
        for (name, theirs) in &other.fields {
            let of = self.fields.entry(name.clone()).or_insert(DATA.into());
            *of = std::mem::replace(of, DATA.into()).and(theirs.clone());
        }
        self.key = self.key.take().or(other.key.clone());
        self.others = match (std::mem::take(&mut self.others), other.others.clone()) {
            (Others::Typed(a), Others::Typed(b)) => Others::Typed(a.and(b)),
            (typed @ Others::Typed(_), _) | (_, typed @ Others::Typed(_)) => typed,
            (Others::Unstated, stated) | (stated, _) => stated,
        };
    }
}

fn sort_of(node: &Node) -> TypeSet {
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
