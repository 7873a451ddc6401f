//! Compiles a kind's `review`.

use indexmap::IndexMap;
use serde_json::json;

use super::compile::Compiler;
use super::review_spec::{DecisionSpec, ReviewSpec};
use super::spec_parts::Expression;
use crate::config::{ConfigError, Place};
use crate::diagnostic::Verb;
use crate::expr::{Expect, Lets, Program, Template, Type, Types};
use crate::suggest;
use crate::value::Node;

pub struct Review {
    pub waits: Program,
    pub show: Vec<(String, Program)>,
    pub decisions: IndexMap<Verb, Decision>,
    pub refusal: Option<Template>,
}

pub struct Decision {
    pub when: Program,
    /// Each field's dotted name and its value, which reads [`decision_inputs`] as `item`.
    pub set: Vec<(String, Program)>,
    pub taken: Program,
    pub by: Program,
    pub effect: Option<Template>,
}

/// The value of the variable `decision`.
pub fn decision_inputs(by: &str, reason: &str, id: &str, time: &str) -> Node {
    (&json!({"by": by, "reason": reason, "id": id, "time": time})).into()
}

impl Review {
    /// With `verify`, it is type-checked too. `None` if it has an error.
    pub(super) fn compile(
        spec: &ReviewSpec,
        place: &Place,
        lets: Lets,
        verify: Option<(Types, &mut Vec<ConfigError>)>,
    ) -> Option<Self> {
        let shape = verify.as_ref().map(|(types, _)| types.record.clone());
        let mut compiler = Compiler::new(place, lets.replaceable(), verify);
        let waits = compiler.program(&["waits"], &spec.waits, Expect::Bool);
        let show = programs(&mut compiler, &["show"], &spec.show);
        let refusal = spec.refusal.as_ref().and_then(|text| compiler.template(&["refusal"], text));
        // Only `set` has an `item`, so the name is refused anywhere else.
        compiler.extend_scope(|types| types.item = Some(inputs_type()));
        compiler.define("decision", &Expression("item".to_owned()));
        let mut decisions = IndexMap::new();
        for (&verb, written) in &spec.decisions {
            let set = place.at("decisions").at(verb.name()).at("set");
            for name in written.set.keys() {
                if let Some(meant) = shape.as_ref().and_then(|shape| misspelt_field(name, shape)) {
                    let error = set.at(name).key().error(format!("the kind has no field `{name}`"));
                    compiler.report(error.help(suggest::did_you_mean(meant)));
                }
            }
            let decision = Decision::compile(verb, written, waits.as_ref(), &mut compiler);
            decisions.extend(decision.map(|decision| (verb, decision)));
        }
        (!compiler.failed).then_some(Self { waits: waits?, show, decisions, refusal })
    }
}

impl Decision {
    fn compile(
        verb: Verb,
        spec: &DecisionSpec,
        waits: Option<&Program>,
        compiler: &mut Compiler<'_>,
    ) -> Option<Self> {
        let at = |key| ["decisions", verb.name(), key];
        compiler.extend_scope(|types| types.item = Some(inputs_type()));
        let set = programs(compiler, &at("set"), &spec.set);
        compiler.extend_scope(|types| types.item = None);
        let when = match &spec.when {
            Some(when) => compiler.program(&at("when"), when, Expect::Bool),
            None => waits.cloned(),
        };
        compiler.extend_scope(|types| types.change = true);
        let by = compiler.program(&at("by"), &spec.by, Expect::Any);
        let effect = spec.effect.as_ref().and_then(|text| compiler.template(&at("effect"), text));
        let taken = compiler.program(&at("taken"), &spec.taken, Expect::Bool);
        compiler.extend_scope(|types| types.change = false);
        Some(Self { when: when?, set, taken: taken?, by: by?, effect })
    }
}

fn programs(
    compiler: &mut Compiler<'_>,
    steps: &[&str],
    written: &IndexMap<String, Expression>,
) -> Vec<(String, Program)> {
    let compile = |(name, text): (&String, _)| {
        Some((name.clone(), compiler.program(&[steps, &[name]].concat(), text, Expect::Any)?))
    };
    written.iter().filter_map(compile).collect()
}

fn inputs_type() -> Type {
    Type::of_value(&decision_inputs("", "", "", ""))
}

fn misspelt_field<'t>(dotted: &str, shape: &'t Type) -> Option<&'t str> {
    let (name, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
    match shape.field(name) {
        Some(inner) => misspelt_field(rest, inner).filter(|_| !rest.is_empty()),
        None => suggest::misspelt(name, shape.field_names()),
    }
}
