//! Runs a rule's `when`, `each` and `require`. It knows values, but no files or findings.

use crate::expr::{Cause, Env, EvalError, Item, Program, Variable};
use crate::policy::{CompiledRule, Condition, RuleBody};
use crate::value::Node;

/// What a rule is judged on in one record.
pub enum Iterations<'e> {
    None,
    Record,
    Items(Vec<Item<'e>>),
}

impl<'e> Iterations<'e> {
    /// A `when` that reads `item` is left for [`takes_turn`].
    pub fn of(
        check: &'e CompiledRule,
        each: Option<&'e Program>,
        env: &Env<'e>,
    ) -> Result<Self, EvalError<'e>> {
        let when = check.when.as_ref().filter(|when| !when.uses(Variable::Item));
        Ok(match (when.map_or(Ok(true), |when| when.holds(env))?, each) {
            (false, _) => Self::None,
            (true, None) => Self::Record,
            (true, Some(each)) => Self::Items(each.items(env)?),
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<&Item<'e>>> {
        let items = if let Self::Items(items) = self { &items[..] } else { &[] };
        items.iter().map(Some).chain(matches!(self, Self::Record).then_some(None))
    }
}

/// Whether the rule applies to the item of `env`.
pub fn takes_turn<'e>(check: &'e CompiledRule, env: &Env<'e>) -> Result<bool, EvalError<'e>> {
    check
        .when
        .as_ref()
        .filter(|when| when.uses(Variable::Item))
        .map_or(Ok(true), |when| when.holds(env))
}

/// The nodes that made `when` true.
pub fn causes<'e>(check: &'e CompiledRule, env: &Env<'e>) -> Vec<&'e Node> {
    check.when.as_ref().map(|when| when.blame(env)).unwrap_or_default()
}

/// One time that `require` was false.
pub struct Violation<'e> {
    /// The position of the element of `each`.
    pub nth: usize,
    pub element: Option<&'e Node>,
    /// The nodes that may be underlined, the best first.
    pub suspects: Vec<&'e Node>,
    pub causes: Vec<&'e Node>,
    /// The value of the rule's `fix`, and the nodes that it was made from.
    pub remedy: Option<(Node, Vec<&'e Node>)>,
}

/// Calls `visit` with each breach of a rule, and with each error.
pub fn breaches(
    check: &CompiledRule,
    condition: &Condition,
    env: &Env<'_>,
    mut visit: impl FnMut(Result<Violation<'_>, EvalError<'_>>),
) {
    let turns = match Iterations::of(check, condition.each.as_ref(), env) {
        Ok(turns) => turns,
        Err(error) => return visit(Err(error)),
    };
    let mut shared_causes = None;
    for (nth, item) in turns.iter().enumerate() {
        let env = Env { item, ..*env };
        match takes_turn(check, &env)
            .and_then(|applies| Ok(applies && !condition.require.holds(&env)?))
        {
            Ok(false) => {}
            Ok(true) => {
                let element = item.and_then(Item::origin);
                let mut suspects =
                    condition.at.as_ref().map(|at| at.blame(&env)).unwrap_or_default();
                suspects.extend(condition.require.blame(&env).into_iter().chain(element));
                if check.when.as_ref().is_some_and(|when| when.uses(Variable::Item)) {
                    shared_causes = None;
                }
                let causes = shared_causes.get_or_insert_with(|| causes(check, &env)).clone();
                let remedy = match &check.test {
                    RuleBody::Record { fix: Some(fix), .. } => {
                        fix.value(&env).ok().map(|value| (value, fix.blame(&env)))
                    }
                    _ => None,
                };
                visit(Ok(Violation { nth, element, suspects, causes, remedy }));
            }
            // Each further element would spend a whole budget too.
            Err(error @ EvalError { cause: Cause::Budget, .. }) => return visit(Err(error)),
            Err(error) => visit(Err(error)),
        }
    }
}

/// Words a rule's findings. Its `env` must hold no secret.
pub struct MessageRenderer<'e> {
    check: &'e CompiledRule,
    env: Env<'e>,
    items: Vec<Item<'e>>,
}

impl<'e> MessageRenderer<'e> {
    pub fn new(check: &'e CompiledRule, each: Option<&'e Program>, env: Env<'e>) -> Self {
        let needs_item = check.templates().any(|template| template.uses(Variable::Item));
        let items =
            each.filter(|_| needs_item).and_then(|each| each.items(&env).ok()).unwrap_or_default();
        Self { check, env, items }
    }

    /// The message and the help.
    pub fn of(&self, nth: usize, found: &str) -> (String, Option<String>) {
        let env = Env { item: self.items.get(nth), found, ..self.env };
        (self.check.message.render(&env), self.check.help.as_ref().map(|help| help.render(&env)))
    }
}
