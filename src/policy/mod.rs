//! Packs of kinds, rules and detectors, from YAML to the form that the linter runs.
//!
//! The user's policies are compiled and type-checked at load. Built-in rules are compiled when a
//! record first needs them, and type-checked by a test.

mod builtin;
mod claims;
mod compile;
mod core;
mod draft;
mod host_check;
mod host_spec;
mod hosts;
mod ids;
mod kind;
mod load;
mod reference_params;
mod registry;
mod review;
mod review_spec;
mod rule;
mod schema_files;
mod spec;
mod spec_parts;

pub use self::builtin::Builtins;
pub use self::claims::Kinds;
pub use self::compile::{CompiledRule, Condition, RuleBody, SetRule};
pub use self::core::CoreRule;
pub use self::draft::Draft;
pub use self::host_spec::{
    Fault, ImportSpec, Limit, Loads, Part, Search, Setting, SourceSpec, Surrounding, Unit,
};
pub use self::hosts::{Host, Source, for_project};
pub use self::ids::{Binding, KindId, RuleId};
pub use self::kind::Kind;
pub use self::load::Loader;
pub use self::registry::{Policy, REFERENCES_PACK};
pub use self::review::{Decision, Review, decision_inputs};
pub use self::rule::{Definition, PolicyRule, Rule};
pub use self::spec::{Basis, Claims, ConditionalFiles, Event, Form, Labels, Need, PolicySpec};
pub use self::spec_parts::Examples;
