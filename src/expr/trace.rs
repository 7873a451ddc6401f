//! Lists the parts of an expression with their values, for a person to see why it holds or not.

use super::eval::{Env, Evaluator};
use super::syntax::{Ast, Expr, ExprKind};
use crate::value::Node;

/// The maximum depth of a trace. Deeper parts are not broken down.
const DEEPEST: usize = 5;

pub struct Step {
    pub depth: usize,
    /// The part's source text, on one line.
    pub text: String,
    pub value: Result<Node, String>,
}

/// Traces an expression. The steps depend on the expression alone, so two traces of it line up.
pub fn trace<'a>(ast: &'a Ast, env: &Env<'a>) -> Vec<Step> {
    let mut steps = Vec::new();
    add(ast, &ast.root, 0, env, &mut steps);
    steps
}

fn add<'a>(ast: &'a Ast, expr: &'a Expr, depth: usize, env: &Env<'a>, steps: &mut Vec<Step>) {
    if depth > 0
        && matches!(
            expr.kind,
            ExprKind::Literal(_) | ExprKind::List(_, Some(_)) | ExprKind::Type(_)
        )
    {
        return;
    }
    let written = if std::ptr::eq(expr, &ast.root) {
        &ast.text
    } else {
        ast.text.get(expr.span.clone()).unwrap_or_default()
    };
    let value = Evaluator::new(env).node(expr).map_err(|error| error.message);
    steps.push(Step { depth, text: balanced(written), value });
    // Skip the body of a loop or binding: it cannot be evaluated without its variable.
    let (ast, parts): (_, Vec<_>) = match &expr.kind {
        ExprKind::Let(_, body) if body.parameters == 0 => (&**body, vec![&body.root]),
        ExprKind::Logic { operands, .. } => (ast, operands.iter().collect()),
        ExprKind::Not(operand) => (ast, vec![operand]),
        ExprKind::Compare(_, pair) | ExprKind::Compute(_, pair) => (ast, pair.iter().collect()),
        ExprKind::Ternary(parts) => (ast, parts.iter().collect()),
        ExprKind::Loop(fold) => (ast, vec![&fold.range]),
        ExprKind::Call(call) if call.signature.name != "orValue" => {
            (ast, call.arguments.iter().collect())
        }
        _ => return,
    };
    if depth < DEEPEST {
        parts.into_iter().for_each(|part| add(ast, part, depth + 1, env, steps));
    }
}

/// Puts `text` on one line, and restores the parentheses that a span omits at either end.
fn balanced(text: &str) -> String {
    let (mut open, mut lacking, mut quote) = (0_usize, 0, None);
    for c in text.chars() {
        match (quote, c) {
            (Some(end), _) if c == end => quote = None,
            (None, '\'' | '"') => quote = Some(c),
            (None, '(') => open += 1,
            (None, ')') if open == 0 => lacking += 1,
            (None, ')') => open -= 1,
            _ => {}
        }
    }
    ["(".repeat(lacking), text.split_whitespace().collect::<Vec<_>>().join(" "), ")".repeat(open)]
        .concat()
}
