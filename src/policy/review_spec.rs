//! A kind's `review` as it is written. The field comments are the help that editors show.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::spec_parts::{Examples, Expression};
use crate::diagnostic::Verb;

/// How an owner reviews a kind's records with `candlint review`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReviewSpec {
    /// Whether a record waits for a decision.
    pub waits: Expression,
    /// The values that the queue shows of a record, by their titles.
    #[serde(default)]
    pub show: IndexMap<String, Expression>,
    /// The decisions that an owner can take.
    #[serde(default)]
    pub decisions: IndexMap<Verb, DecisionSpec>,
    /// Why a decision is not possible. `{{ expression }}` inserts a value.
    pub refusal: Option<String>,
}

/// One decision: when it is possible, the fields that it sets, and how to recognise it in a change.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DecisionSpec {
    /// When the decision is possible. The default is `waits`.
    pub when: Option<Expression>,
    /// The new value of each field; `a.b` names a field in `a`, and null leaves one as it is. The
    /// expressions can read `decision.by`, `decision.reason`, `decision.id` and `decision.time`.
    pub set: IndexMap<String, Expression>,
    /// Whether a change takes this decision, with the record before as `old`, or null.
    pub taken: Expression,
    /// Who a record says took the decision.
    pub by: Expression,
    /// The decision's effect, as the report tells it. `{{ expression }}` inserts a value.
    pub effect: Option<String>,
    /// Cases for `candlint test`: `{old, new}` where the decision sets the fields of `new`, and
    /// under `fail` records for which it is refused.
    #[serde(default)]
    pub examples: Examples,
}
