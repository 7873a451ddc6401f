//! Derives a type from a JSON Schema. Unsupported parts are left unconstrained, so that no valid
//! rule is rejected.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Map as Keywords, Value as Json};

use super::types::{Choices, ExtraFields, Type};
use crate::expr::type_set::*;
use crate::value::Node;

/// The limit on work, since references can make a small schema describe a huge type.
const MAX_WORK: usize = 50_000;
const MAX_DEPTH: usize = 40;
/// The number of levels to which a recursive schema is expanded.
const MAX_RECURSION: usize = 2;

impl Type {
    /// The type that `schema` describes. `resolve` loads a schema from a sibling file.
    pub fn of_schema(schema: &Json, resolve: &dyn Fn(&str) -> Option<Json>) -> Self {
        let mut reader = SchemaReader {
            resolve,
            files: HashMap::new(),
            following: Vec::new(),
            work: 0,
            depth: 0,
        };
        reader.read(schema, schema)
    }
}

struct SchemaReader<'r> {
    resolve: &'r dyn Fn(&str) -> Option<Json>,
    files: HashMap<String, Option<Rc<Json>>>,
    /// The targets of the references that led here.
    following: Vec<*const Json>,
    work: usize,
    depth: usize,
}

/// The type of any value with any fields, whatever sibling schemas declare.
fn open_type() -> Type {
    let mut ty = Type::from(DATA);
    ty.detail_mut().object.extra = ExtraFields::Typed(DATA.into());
    ty
}

fn array<'j>(keywords: &'j Keywords<String, Json>, name: &str) -> &'j [Json] {
    keywords.get(name).and_then(Json::as_array).map(Vec::as_slice).unwrap_or_default()
}

impl SchemaReader<'_> {
    fn read(&mut self, schema: &Json, root: &Json) -> Type {
        let Some(keywords) = schema.as_object() else { return DATA.into() };
        self.work += 1 + keywords.len();
        if self.work > MAX_WORK || self.depth == MAX_DEPTH {
            return open_type();
        }
        self.depth += 1;
        let mut ty = Type::from(DATA);
        for (keyword, value) in keywords {
            if let Some(part) = self.keyword(keyword, value, keywords, root) {
                ty = ty.and(part);
            }
        }
        self.depth -= 1;
        if keywords.get("nullable") == Some(&Json::Bool(true)) {
            ty.set = ty.set.or(NULL);
        }
        if ty.set.without(NULL) == MAP {
            ty.detail_mut().object.key = Some(Type::string());
        }
        ty
    }

    /// The type that one schema keyword implies.
    fn keyword(
        &mut self,
        keyword: &str,
        value: &Json,
        siblings: &Keywords<String, Json>,
        root: &Json,
    ) -> Option<Type> {
        let mut ty = Type::from(DATA);
        match keyword {
            "type" => ty.set = named_types(value),
            "const" => ty = self.choices(std::slice::from_ref(value)),
            "enum" => ty = self.choices(value.as_array()?),
            "properties" => ty = self.properties(value.as_object()?, root)?,
            "required" => {
                let names = value.as_array()?.iter().filter_map(Json::as_str);
                ty.detail_mut().object.fields =
                    names.map(|name| (name.into(), DATA.into())).collect();
                self.work += ty.weight();
            }
            "additionalProperties" | "unevaluatedProperties" | "patternProperties" => {
                let patterned = siblings.get("patternProperties").and_then(Json::as_object);
                let typed = |schema: &&Json| schema.as_object().is_some_and(|it| !it.is_empty());
                let schemas = (patterned.into_iter().flat_map(Keywords::values))
                    .chain(siblings.get("additionalProperties").filter(typed))
                    .chain(siblings.get("unevaluatedProperties").filter(typed));
                ty.detail_mut().object.extra = ExtraFields::Typed(self.any_of(schemas, root)?);
            }
            "items" if value.is_object() && array(siblings, "prefixItems").is_empty() => {
                ty.detail_mut().element = Some(self.read(value, root));
            }
            "$ref" => ty = self.follow(value.as_str()?, root).unwrap_or_else(open_type),
            "$dynamicRef" | "$recursiveRef" => ty = open_type(),
            "allOf" => {
                ty = value.as_array()?.iter().map(|it| self.read(it, root)).reduce(Type::and)?
            }
            "anyOf" | "oneOf" => ty = self.any_of(value.as_array()?, root)?,
            "if" | "then" | "else" => ty = self.read(value, root).names_only(),
            "dependencies" | "dependentSchemas" => {
                let schemas = value.as_object()?.values();
                ty = schemas.map(|it| self.read(it, root).names_only()).reduce(Type::and)?;
            }
            _ => return None,
        }
        Some(ty)
    }

    fn properties(&mut self, properties: &Keywords<String, Json>, root: &Json) -> Option<Type> {
        self.work += properties.len();
        let mut ty = Type::from(DATA);
        let object = &mut ty.detail_mut().object;
        object.fields =
            properties.iter().map(|(name, it)| (name.into(), self.read(it, root))).collect();
        object.extra = ExtraFields::Forbidden;
        (!properties.is_empty()).then_some(ty)
    }

    fn choices(&mut self, values: &[Json]) -> Type {
        self.work += values.len();
        if values.len() > Choices::MAX_VALUES {
            return DATA.into();
        }
        let mut ty = Type::one_of(values.iter().map(Node::from).collect(), true);
        ty.set = ty.set.comparable();
        ty
    }

    fn any_of<'j>(&mut self, all: impl IntoIterator<Item = &'j Json>, root: &Json) -> Option<Type> {
        let mut merged: Option<Type> = None;
        for schema in all {
            if self.work > MAX_WORK {
                return Some(open_type());
            }
            let ty = self.read(schema, root);
            self.work += merged.as_ref().map_or(0, Type::weight) / 8;
            merged = Some(match merged {
                Some(earlier) => earlier.or(ty),
                None => ty,
            });
        }
        merged
    }

    fn follow(&mut self, reference: &str, root: &Json) -> Option<Type> {
        let (name, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let file = match name.trim_start_matches("./") {
            "" => None,
            name => {
                let load = || (self.resolve)(name).map(Rc::new);
                Some(self.files.entry(name.to_owned()).or_insert_with(load).clone()?)
            }
        };
        let root = file.as_deref().unwrap_or(root);
        let target =
            root.pointer(&percent_encoding::percent_decode_str(pointer).decode_utf8().ok()?)?;
        if self.following.iter().filter(|it| std::ptr::eq(**it, target)).count() == MAX_RECURSION {
            return None;
        }
        self.following.push(target);
        let ty = self.read(target, root);
        self.following.pop();
        Some(ty)
    }
}

fn named_types(names: &Json) -> TypeSet {
    if let Some(names) = names.as_array() {
        return names.iter().map(named_types).fold(NOTHING, TypeSet::or);
    }
    match names.as_str() {
        Some("null") => NULL,
        Some("boolean") => BOOL,
        Some("integer") => INT,
        Some("number") => NUMBER,
        Some("string") => STRING,
        Some("array") => LIST,
        Some("object") => MAP,
        _ => DATA,
    }
}
