//! Lowers what is written as a call: a macro or a function.

use std::ops::Range;

use cel_core::{Expr as Parsed, SpannedExpr};

use super::ast::*;
use super::lower::{LowerResult, Lowering, unresolved};
use crate::expr::error::CompileError;
use crate::expr::functions::{CallStyle, Function, HostFn, SIGNATURES, Signature};
use crate::suggest::{did_you_mean, nearest};
use crate::words::count;

/// Each macro with the shortest way to write it.
pub const MACROS: [(&str, &str); 14] = [
    ("has", "has(self.field)"),
    ("all", "list.all(x, condition)"),
    ("exists", "list.exists(x, condition)"),
    ("exists_one", "list.exists_one(x, condition)"),
    ("existsOne", "list.existsOne(x, condition)"),
    ("filter", "list.filter(x, condition)"),
    ("map", "list.map(x, value)"),
    ("transformList", "list.transformList(index, x, value)"),
    ("transformMap", "map.transformMap(key, x, value)"),
    ("transformMapEntry", "map.transformMapEntry(key, x, {new_key: value})"),
    ("sortBy", "list.sortBy(x, key)"),
    ("optMap", "self.?field.optMap(x, value)"),
    ("optFlatMap", "self.?field.optFlatMap(x, optional)"),
    ("cel.bind", "cel.bind(name, value, expression)"),
];

/// Function names from other languages, each with its CEL equivalent.
const FOREIGN_NAMES: [(&[&str], &str); 7] = [
    (&["len", "length", "count"], "size"),
    (&["lower", "toLowerCase", "toLower", "lowercase"], "lowerAscii"),
    (&["upper", "toUpperCase", "toUpper", "uppercase"], "upperAscii"),
    (&["any", "some"], "exists"),
    (&["every"], "all"),
    (&["includes"], "contains"),
    (&["unique"], "distinct"),
];

/// A call as it is written.
struct ParsedCall<'p> {
    name: &'p str,
    name_span: Range<usize>,
    receiver: Option<&'p SpannedExpr>,
    arguments: &'p [SpannedExpr],
}

impl<'p> Lowering<'p> {
    pub fn call(
        &mut self,
        callee: &'p SpannedExpr,
        arguments: &'p [SpannedExpr],
    ) -> LowerResult<ExprKind> {
        let (name, name_span, receiver) = match &callee.node {
            Parsed::Ident(name) | Parsed::RootIdent(name) => (name, callee.span.clone(), None),
            Parsed::Member { expr, field, optional: false } => {
                (field, self.field_span(field, &callee.span), Some(&**expr))
            }
            _ => return Err(CompileError::new(&callee.span, "only a function can be called")),
        };
        let call = ParsedCall { name, name_span, receiver, arguments };
        if let Some(space) = receiver.and_then(|receiver| self.namespace(receiver)) {
            return match (space, call.name, arguments) {
                ("cel", "bind", [name, value, body]) => self.bind(Binder::Bind, name, value, body),
                _ => self.function(
                    &format!("{space}.{name}"),
                    &ParsedCall { name_span: callee.span.clone(), receiver: None, ..call },
                ),
            };
        }
        if let (None, [_, ..]) = (receiver, arguments)
            && let Some(kind) = self.use_let(name, arguments.len(), &callee.span)?
        {
            return self.call_let(Expr { kind, span: callee.span.clone() }, arguments);
        }
        match (call.name, receiver, arguments) {
            ("has", None, [field]) => self.has(field),
            ("optMap", Some(value), [name, body]) => self.bind(Binder::OptMap, name, value, body),
            ("optFlatMap", Some(value), [name, body]) => {
                self.bind(Binder::OptFlatMap, name, value, body)
            }
            _ => match receiver.zip(loop_shape(call.name, arguments.len())) {
                Some((range, (fold, names))) => {
                    self.loop_expr(fold, range, arguments.split_at(names))
                }
                None => self.function(name, &call),
            },
        }
    }

    /// Binds each argument in turn round the let's body.
    fn call_let(&mut self, mut body: Expr, arguments: &'p [SpannedExpr]) -> LowerResult<ExprKind> {
        let (outer, mut values) = (self.locals.len(), Vec::new());
        for argument in arguments {
            values.push(self.expr(argument)?);
            // It takes a slot that the later arguments cannot name.
            self.locals.push("");
        }
        self.locals.truncate(outer);
        for value in values.into_iter().rev() {
            let span = body.span.clone();
            body = Expr { kind: ExprKind::Bind(Binder::Bind, Box::new([value, body])), span };
        }
        Ok(body.kind)
    }

    fn has(&mut self, field: &'p SpannedExpr) -> LowerResult<ExprKind> {
        match self.expr(field)?.kind {
            ExprKind::Select(select) => Ok(ExprKind::Has(select)),
            _ => Err(CompileError::new(&field.span, "`has` takes a field, as in `has(self.name)`")
                .help("To test for a key, write `'name' in self`.".to_owned())),
        }
    }

    fn bind(
        &mut self,
        binder: Binder,
        name: &'p SpannedExpr,
        value: &'p SpannedExpr,
        body: &'p SpannedExpr,
    ) -> LowerResult<ExprKind> {
        let value = self.expr(value)?;
        self.locals.push(local_name(name)?);
        let body = self.expr(body)?;
        self.locals.pop();
        Ok(ExprKind::Bind(binder, Box::new([value, body])))
    }

    fn loop_expr(
        &mut self,
        fold: Fold,
        range: &'p SpannedExpr,
        (names, steps): (&'p [SpannedExpr], &'p [SpannedExpr]),
    ) -> LowerResult<ExprKind> {
        let range = self.expr(range)?;
        let outer = self.locals.len();
        for name in names {
            let local = local_name(name)?;
            if self.locals[outer..].contains(&local) {
                return Err(CompileError::new(
                    &name.span,
                    "the two variables need different names",
                ));
            }
            self.locals.push(local);
        }
        let mut steps = self.each(steps)?;
        self.locals.truncate(outer);
        let body =
            steps.pop().ok_or_else(|| CompileError::new(&range.span, "the macro has no body"))?;
        let pairs = names.len() == 2;
        Ok(ExprKind::Loop(Box::new(Loop { fold, range, pairs, filter: steps.pop(), body })))
    }

    fn function(&mut self, name: &str, call: &ParsedCall<'p>) -> LowerResult<ExprKind> {
        let Some(signature) = Signature::named(name) else {
            let error = match self.find_let(name).filter(|_| call.receiver.is_none()) {
                Some((_, ast)) => {
                    let (wanted, given) = (count(ast.parameters, "argument"), call.arguments.len());
                    CompileError::new(
                        &call.name_span,
                        format!("`{name}` takes {wanted}, not {given}"),
                    )
                }
                None => unknown(name, &call.name_span),
            };
            // The arguments may use variables that a misspelt macro was meant to bind.
            return Ok(unresolved(error, self.each(call.receiver)?));
        };
        let arguments = self.each(call.receiver.into_iter().chain(call.arguments))?;
        self.traces |= signature.function == Function::Host(HostFn::GitTrace);
        self.reads_references |= signature.function == Function::Host(HostFn::MentionedIn);
        Ok(match usage_error(signature, call) {
            Some(message) => unresolved(CompileError::new(&call.name_span, message), arguments),
            None => {
                ExprKind::Call(Box::new(Call { signature, arguments, pattern: Default::default() }))
            }
        })
    }
}

/// The fold of a looping macro, and the number of its arguments that are variable names.
fn loop_shape(name: &str, arguments: usize) -> Option<(Fold, usize)> {
    Some(match (name, arguments) {
        ("all", 2 | 3) => (Fold::All, arguments - 1),
        ("exists", 2 | 3) => (Fold::Exists, arguments - 1),
        ("exists_one" | "existsOne", 2 | 3) => (Fold::ExistsOne, arguments - 1),
        ("filter", 2) => (Fold::Filter, 1),
        ("sortBy", 2) => (Fold::SortBy, 1),
        ("map", 2 | 3) => (Fold::List, 1),
        ("transformList", 3 | 4) => (Fold::List, 2),
        ("transformMap", 3 | 4) => (Fold::Map, 2),
        ("transformMapEntry", 3 | 4) => (Fold::Entries, 2),
        _ => return None,
    })
}

fn local_name(parsed: &SpannedExpr) -> LowerResult<&str> {
    match &parsed.node {
        Parsed::Ident(name) => Ok(name),
        _ => Err(CompileError::new(&parsed.span, "expected a name for the macro's variable")),
    }
}

fn unknown(name: &str, span: &Range<usize>) -> CompileError {
    if let Some((_, usage)) = MACROS.iter().find(|(known, _)| *known == name) {
        return CompileError::new(span, format!("`{name}` is written `{usage}`"));
    }
    let known = SIGNATURES.iter().map(|it| it.name).chain(MACROS.map(|(name, _)| name));
    let foreign = FOREIGN_NAMES.iter().find(|(names, _)| names.contains(&name));
    let meant = foreign.map(|(_, ours)| *ours).or_else(|| nearest(name, known));
    CompileError::new(span, format!("unknown function `{name}`")).help(meant.map(did_you_mean))
}

fn usage_error(signature: &Signature, call: &ParsedCall<'_>) -> Option<String> {
    let name = signature.name;
    let receivers = match (signature.style, call.receiver) {
        (CallStyle::Property, _) => {
            return Some(format!("`{name}` is written without parentheses"));
        }
        (CallStyle::Method, None) => return Some(format!("`{name}` is written `value.{name}(…)`")),
        (CallStyle::Global, Some(_)) => return Some(format!("`{name}` is written `{name}(…)`")),
        (_, receiver) => usize::from(receiver.is_some()),
    };
    let max = signature.params.len() - receivers;
    let (min, given) = (max - signature.optional_args, call.arguments.len());
    let wanted = match (min, max) {
        _ if (min..=max).contains(&given) => return None,
        (0, 0) => "no arguments".to_owned(),
        (1, 1) => "1 argument".to_owned(),
        _ if min == max => format!("{max} arguments"),
        _ => format!("{min} or {max} arguments"),
    };
    Some(format!("`{name}` takes {wanted}, not {given}"))
}
