//! The names in scope at one place of a policy file that is still being written, and need not load.

use std::path::PathBuf;

use super::compile::Compiler;
use super::kind::Kind;
use super::registry::Policy;
use super::spec_parts::Expression;
use crate::config::ConfigFile;
use crate::expr::{Lets, Name, Type, Types, names_after};
use crate::value::{Map, Node, Pointer};

pub struct Draft<'a> {
    /// As much of the project's policy as loads, with this file.
    pub policy: &'a Policy,
    pub file: &'a Node,
    pub at: &'a Pointer,
}

impl Draft<'_> {
    /// The names that can follow `start` in the expression at this place.
    pub fn names_after(&self, start: &str) -> Vec<Name> {
        self.scope().map(|(lets, types)| names_after(start, &lets, &types)).unwrap_or_default()
    }

    /// The record's type, by the kind's schema or else by its sample.
    pub fn record(&self) -> Type {
        let Some(kind) = self.kind() else { return Type::unknown() };
        match &kind.spec.sample {
            Some(sample) if kind.shape().field_names().next().is_none() => {
                Type::of_value(&Node::from(&sample.clone().into()))
            }
            _ => kind.shape().clone(),
        }
    }

    fn pack(&self) -> &str {
        self.file.get("pack").and_then(Node::as_str).unwrap_or_default()
    }

    fn rule(&self) -> Option<&Node> {
        let [section, nth, ..] = self.at.steps() else { return None };
        self.file
            .get(section)
            .filter(|_| section == "rules")?
            .as_list()?
            .get(nth.parse::<usize>().ok()?)
    }

    /// The kind that this place lies in, or the first that its rule names.
    fn kind(&self) -> Option<&Kind> {
        let name = match self.at.steps() {
            [section, name, ..] if section == "kinds" => name,
            _ => self.rule()?.get("kind")?.elements().first()?.as_str()?,
        };
        let own = self.policy.kind_named(&format!("{}/{name}", self.pack()));
        own.or_else(|| self.policy.kind_named(name)).map(|id| self.policy.kind(id))
    }

    fn scope(&self) -> Option<(Lets, Types)> {
        let (policy, kind) = (self.policy, self.kind());
        let pack = policy.packs.iter().position(|pack| pack.name == self.pack());
        let of_kind = kind.map(|kind| kind.pack);
        let params = pack.or(of_kind).map(|own| policy.params(own, of_kind.unwrap_or(own)));
        let params = params.map_or_else(Type::unknown, |params| Type::of_value(&params));
        let types = Types::of_record(self.record(), params, true);
        let of_pack = pack.map(|pack| policy.packs[pack].lets.clone()).unwrap_or_default();
        let shared = policy.lets_on(kind).then(&of_pack);
        let Some(rule) = self.rule() else {
            return Some((kind.map_or(shared, |kind| kind.lets().clone()), types));
        };
        let has = |key| rule.get(key).is_some();
        let types =
            Types { change: has("event"), group: has("group_by"), found: has("forbid"), ..types };
        // Errors are shown by the loader, so none of these needs a place.
        let (place, mut errors) = (ConfigFile::new(PathBuf::new(), Vec::new()).place(), Vec::new());
        let mut compiler = Compiler::new(&place, shared, Some((types, &mut errors)));
        let text = |node: &Node| Some(Expression(node.as_str()?.to_owned()));
        for member in rule.get("let").and_then(Node::as_map).map(Map::members).unwrap_or_default() {
            if let Some(text) = text(&member.value) {
                compiler.define(&member.key, &text);
            }
        }
        compiler.each(rule.get("each").and_then(text).as_ref());
        compiler.into_scope()
    }
}
