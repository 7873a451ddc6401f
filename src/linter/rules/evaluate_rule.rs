//! Evaluates a rule's `when`, `each` and `require`. Works on values only, not on files or findings.

use crate::expr::{Cause, Env, EvalError, Item, Program, SharedBudget, Variable};
use crate::policy::{CompiledRule, Condition, RuleBody};
use crate::value::Node;

/// How often a rule runs on one record.
pub enum Iterations<'e> {
    /// Not at all, because `when` is false.
    None,
    Once,
    /// Once for each element of `each`.
    Each(Vec<Item<'e>>),
}

impl<'e> Iterations<'e> {
    /// Evaluates `when` and `each`. A `when` that reads `item` is left for [`applies_to_item`].
    pub fn of(rule: &'e CompiledRule, env: &Env<'e>) -> Result<Self, EvalError<'e>> {
        let when = rule.when.as_ref().filter(|when| !when.uses(Variable::Item));
        Ok(match (when.map_or(Ok(true), |when| when.holds(env))?, rule.each()) {
            (false, _) => Self::None,
            (true, None) => Self::Once,
            (true, Some(each)) => Self::Each(each.items(env)?),
        })
    }

    /// The `item` of each run.
    pub fn iter(&self) -> impl Iterator<Item = Option<&Item<'e>>> {
        let items = if let Self::Each(items) = self { &items[..] } else { &[] };
        items.iter().map(Some).chain(matches!(self, Self::Once).then_some(None))
    }
}

/// Whether the rule applies to the `item` of `env`.
pub fn applies_to_item<'e>(rule: &'e CompiledRule, env: &Env<'e>) -> Result<bool, EvalError<'e>> {
    when_per_item(rule).map_or(Ok(true), |when| when.holds(env))
}

fn when_per_item(rule: &CompiledRule) -> Option<&Program> {
    rule.when.as_ref().filter(|when| when.uses(Variable::Item))
}

/// The nodes that made `when` true.
pub fn when_nodes<'e>(rule: &'e CompiledRule, env: &Env<'e>) -> Vec<&'e Node> {
    rule.when.as_ref().map(|when| when.blame(env)).unwrap_or_default()
}

/// One evaluation in which `require` was false.
pub struct Violation<'e> {
    /// The position of the element of `each`.
    pub nth: usize,
    pub element: Option<&'e Node>,
    /// The nodes that may be underlined, the best first.
    pub blamed: Vec<&'e Node>,
    pub when_nodes: Vec<&'e Node>,
    pub fix: Option<ProposedFix<'e>>,
    pub is_caused_by_change: bool,
}

/// The value of a rule's `fix`.
pub struct ProposedFix<'e> {
    pub value: Node,
    /// The nodes that the value was made from.
    pub inputs: Vec<&'e Node>,
    pub is_certain: bool,
}

impl<'e> ProposedFix<'e> {
    /// Evaluates the rule's `fix`. The fix is unsafe if `certain` cannot be evaluated.
    fn of(rule: &'e CompiledRule, env: &Env<'e>) -> Option<Self> {
        let RuleBody::Record { fix: Some(fix), certain, .. } = &rule.body else { return None };
        Some(Self {
            value: fix.value(env).ok()?,
            inputs: fix.blame(env),
            is_certain: certain.as_ref().is_none_or(|it| it.holds(env).unwrap_or(false)),
        })
    }
}

/// Calls `visit` with each violation of a rule, and with each error. Blaming `require` evaluates it
/// again, so that is skipped if the nodes from `at` satisfy `is_enough`.
pub fn for_each_violation(
    rule: &CompiledRule,
    condition: &Condition,
    env: &Env<'_>,
    is_enough: impl Fn(&[&Node]) -> bool,
    mut visit: impl FnMut(Result<Violation<'_>, EvalError<'_>>),
) {
    let iterations = match Iterations::of(rule, env) {
        Ok(iterations) => iterations,
        Err(error) => return visit(Err(error)),
    };
    let (budget, mut last_when_nodes) = (SharedBudget::default(), None);
    for (nth, item) in iterations.iter().enumerate() {
        let env = Env { item, budget: item.and(Some(&budget)), ..*env };
        env.host.take_saw_change();
        let is_violated = applies_to_item(rule, &env)
            .and_then(|applies| Ok(applies && !condition.require.holds(&env)?));
        match is_violated {
            Ok(false) => {}
            Ok(true) => {
                let (element, is_caused_by_change) =
                    (item.and_then(Item::origin), env.host.take_saw_change());
                let mut blamed = condition.at.as_ref().map(|at| at.blame(&env)).unwrap_or_default();
                if !is_enough(&blamed) {
                    blamed.extend(condition.require.blame(&env).into_iter().chain(element));
                }
                if when_per_item(rule).is_some() {
                    last_when_nodes = None;
                }
                let when_nodes =
                    last_when_nodes.get_or_insert_with(|| when_nodes(rule, &env)).clone();
                let fix = ProposedFix::of(rule, &env);
                visit(Ok(Violation { nth, element, blamed, when_nodes, fix, is_caused_by_change }));
            }
            // The elements share the budget, so each further one would fail too.
            Err(error @ EvalError { cause: Cause::Budget, .. }) => return visit(Err(error)),
            Err(error) => visit(Err(error)),
        }
    }
}
