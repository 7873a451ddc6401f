//! Turns the parser's tree into ours, and resolves names on the way.

use std::ops::Range;
use std::sync::Arc;

use cel_core::{BinaryOp, Expr as Parsed, SpannedExpr, UnaryOp};

use super::ast::*;
use super::names::BUILT_IN_NAMES;
use super::scan;
use crate::expr::error::CompileError;
use crate::expr::functions::{Arithmetic, CallStyle, Comparison, SIGNATURES, Signature};
use crate::expr::type_set::TypeSet;
use crate::expr::variable::{REFERENCES, Variable};
use crate::suggest::{did_you_mean, nearest};
use crate::value::{Node, Value};

const MAX_AST_DEPTH: usize = 80;

pub type LowerResult<T> = Result<T, CompileError>;

/// Compiles the text of a let, given the lets before it and its parameters.
type Parser = fn(&str, &[Let], &[&str]) -> LowerResult<Ast>;

/// The state of lowering one expression.
pub struct Lowering<'p> {
    text: &'p str,
    lets: &'p [Let],
    parse: Parser,
    pub locals: Vec<&'p str>,
    uses: [bool; Variable::ALL.len()],
    pub traces: bool,
    pub reads_references: bool,
    pub needs_open_file: Option<&'static str>,
    depth: usize,
    max_depth: usize,
}

pub fn lower(
    parsed: &SpannedExpr,
    text: &str,
    lets: &[Let],
    parse: Parser,
    parameters: &[&str],
) -> LowerResult<Ast> {
    let mut lowering = Lowering {
        text,
        lets,
        parse,
        locals: parameters.to_vec(),
        uses: Default::default(),
        traces: false,
        reads_references: false,
        needs_open_file: None,
        depth: 0,
        max_depth: 0,
    };
    match lowering.expr(parsed) {
        Ok(root) => Ok(Ast {
            root,
            text: text.into(),
            uses: lowering.uses,
            traces: lowering.traces,
            reads_references: lowering.reads_references,
            depth: lowering.max_depth,
            parameters: parameters.len(),
            needs_open_file: lowering.needs_open_file,
        }),
        Err(error) => Err(CompileError { span: scan::balanced(text, &error.span), ..error }),
    }
}

pub fn unresolved(error: CompileError, operands: Vec<Expr>) -> ExprKind {
    ExprKind::Unresolved(Box::new(Unresolved { error, name: None, operands }))
}

impl<'p> Lowering<'p> {
    pub fn expr(&mut self, parsed: &'p SpannedExpr) -> LowerResult<Expr> {
        self.depth += 1;
        self.check_depth(self.depth, &parsed.span)?;
        let kind = self.kind(parsed)?;
        self.needs_open_file = self.needs_open_file.or(match &kind {
            ExprKind::Variable(variable @ Variable::Body) => Some(variable.name()),
            ExprKind::Call(call) if call.signature.needs_open_file() => Some(call.signature.name),
            _ => None,
        });
        self.depth -= 1;
        Ok(Expr { kind, span: parsed.span.clone() })
    }

    pub fn each(
        &mut self,
        all: impl IntoIterator<Item = &'p SpannedExpr>,
    ) -> LowerResult<Vec<Expr>> {
        all.into_iter().map(|parsed| self.expr(parsed)).collect()
    }

    fn check_depth(&mut self, depth: usize, span: &Range<usize>) -> LowerResult<()> {
        self.max_depth = self.max_depth.max(depth);
        if depth > MAX_AST_DEPTH { Err(scan::too_deep(span)) } else { Ok(()) }
    }

    fn kind(&mut self, parsed: &'p SpannedExpr) -> LowerResult<ExprKind> {
        let literal = |value: Value| Ok(ExprKind::Literal(value.into()));
        match &parsed.node {
            Parsed::Null => literal(Value::Null),
            Parsed::Bool(flag) => literal(Value::Bool(*flag)),
            Parsed::Int(number) => literal(Value::Int(*number)),
            Parsed::Float(number) => literal(Value::Float(*number)),
            Parsed::String(text) => literal(Value::String(text.into())),
            Parsed::UInt(number) => Ok(ExprKind::UInt(*number)),
            Parsed::Bytes(bytes) => Ok(ExprKind::Bytes(bytes.clone())),
            Parsed::Ident(name) => match self.locals.iter().rev().position(|local| local == name) {
                Some(nth) => Ok(ExprKind::Local(nth)),
                None => self.global(name, &parsed.span),
            },
            Parsed::RootIdent(name) => self.global(name, &parsed.span),
            Parsed::List(elements) => self.list(elements),
            Parsed::Map(entries) => self.map(entries),
            Parsed::Unary { op, expr } => self.unary(*op, expr),
            Parsed::Binary { op, left, right } => self.binary(*op, left, right),
            Parsed::Ternary { cond, then_expr, else_expr } => {
                self.ternary([cond, then_expr, else_expr])
            }
            Parsed::Member { expr, field, optional } => {
                self.member(expr, field, *optional, &parsed.span)
            }
            Parsed::Index { expr, index, optional } => self.index(expr, index, *optional),
            Parsed::Call { expr, args } => self.call(expr, args),
            _ => Err(CompileError::new(&parsed.span, "protobuf messages are not supported")),
        }
    }

    fn global(&mut self, name: &str, span: &Range<usize>) -> LowerResult<ExprKind> {
        if let Some(variable) = Variable::ALL.into_iter().find(|it| it.name() == name) {
            self.uses[variable as usize] = true;
            return Ok(ExprKind::Variable(variable));
        }
        if let Some(kind) = self.use_let(name, 0, span)? {
            return Ok(kind);
        }
        if let Some(kind) =
            property(name).or_else(|| TypeSet::of_type_name(name).map(ExprKind::Type))
        {
            return Ok(kind);
        }
        if name == "file" {
            let error = CompileError::new(span, "`file` is no value by itself").help(file_help());
            return Ok(unresolved(error, Vec::new()));
        }
        let known = (self.locals.iter().copied())
            .chain(self.lets.iter().map(|defined| &*defined.name))
            .chain(Variable::ALL.map(Variable::name))
            .chain(["now", "file", "true", "false", "null"]);
        let means_self = ["new", "input", "this", "record", "object"].contains(&name);
        let meant = if means_self { Some("self") } else { nearest(name, known) };
        let error =
            CompileError::new(span, format!("unknown name `{name}`")).help(meant.map(did_you_mean));
        let name = Some(name.to_owned());
        Ok(ExprKind::Unresolved(Box::new(Unresolved { error, name, operands: Vec::new() })))
    }

    /// Resolves a let by name, if it has that many parameters.
    pub fn use_let(
        &mut self,
        name: &str,
        arguments: usize,
        span: &Range<usize>,
    ) -> LowerResult<Option<ExprKind>> {
        let found = self.find_let(name).filter(|(_, ast)| ast.parameters == arguments);
        let Some((name, ast)) = found else { return Ok(None) };
        self.check_depth(self.depth + ast.depth + arguments, span)?;
        self.uses = std::array::from_fn(|nth| self.uses[nth] || ast.uses[nth]);
        self.traces |= ast.traces;
        self.reads_references |= ast.reads_references;
        self.needs_open_file = self.needs_open_file.or(ast.needs_open_file);
        Ok(Some(ExprKind::Let(name.clone(), ast.clone())))
    }

    /// The last let of this name, compiled if it was not yet.
    pub fn find_let(&self, name: &str) -> Option<(&'p Arc<str>, &'p Arc<Ast>)> {
        let nth = self.lets.iter().rposition(|defined| *defined.name == *name)?;
        let Definition { name, source, ast } = &*self.lets[nth];
        let compile = || {
            let (text, parameters) = source.as_ref()?;
            let parameters: Vec<_> = parameters.iter().map(AsRef::as_ref).collect();
            (self.parse)(text, &self.lets[..nth], &parameters).ok().map(Arc::new)
        };
        Some((name, ast.get_or_init(compile).as_ref()?))
    }

    fn list(&mut self, parsed: &'p [cel_core::ListElement]) -> LowerResult<ExprKind> {
        let mut elements = Vec::with_capacity(parsed.len());
        for element in parsed {
            elements.push(Element { value: self.expr(&element.expr)?, optional: element.optional });
        }
        let literals: Option<Vec<Node>> = elements
            .iter()
            .map(|it| if it.optional { None } else { it.value.literal().cloned() })
            .collect();
        Ok(ExprKind::List(elements, literals.map(|nodes| Box::new(Value::List(nodes).into()))))
    }

    fn map(&mut self, parsed: &'p [cel_core::MapEntry]) -> LowerResult<ExprKind> {
        let mut entries = Vec::with_capacity(parsed.len());
        for entry in parsed {
            let (key, value) = (self.expr(&entry.key)?, self.expr(&entry.value)?);
            entries.push((key, Element { value, optional: entry.optional }));
        }
        Ok(ExprKind::Map(entries))
    }

    fn unary(&mut self, op: UnaryOp, operand: &'p SpannedExpr) -> LowerResult<ExprKind> {
        Ok(match (op, &operand.node) {
            (UnaryOp::Neg, Parsed::Int(number @ 0..)) => {
                ExprKind::Literal(Value::Int(-number).into())
            }
            (UnaryOp::Neg, Parsed::Float(number)) => {
                ExprKind::Literal(Value::Float(-number).into())
            }
            (UnaryOp::Neg, _) => ExprKind::Negate(Box::new(self.expr(operand)?)),
            (UnaryOp::Not, _) => ExprKind::Not(Box::new(self.expr(operand)?)),
        })
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        a: &'p SpannedExpr,
        b: &'p SpannedExpr,
    ) -> LowerResult<ExprKind> {
        let kind: fn(Box<[Expr; 2]>) -> ExprKind = match op {
            BinaryOp::And | BinaryOp::Or => return self.logic(op, a, b),
            BinaryOp::Add => |pair| ExprKind::Compute(Arithmetic::Add, pair),
            BinaryOp::Sub => |pair| ExprKind::Compute(Arithmetic::Subtract, pair),
            BinaryOp::Mul => |pair| ExprKind::Compute(Arithmetic::Multiply, pair),
            BinaryOp::Div => |pair| ExprKind::Compute(Arithmetic::Divide, pair),
            BinaryOp::Mod => |pair| ExprKind::Compute(Arithmetic::Remainder, pair),
            BinaryOp::Eq => |pair| ExprKind::Compare(Comparison::Equal, pair),
            BinaryOp::Ne => |pair| ExprKind::Compare(Comparison::Unequal, pair),
            BinaryOp::Lt => |pair| ExprKind::Compare(Comparison::Less, pair),
            BinaryOp::Le => |pair| ExprKind::Compare(Comparison::AtMost, pair),
            BinaryOp::Gt => |pair| ExprKind::Compare(Comparison::Greater, pair),
            BinaryOp::Ge => |pair| ExprKind::Compare(Comparison::AtLeast, pair),
            BinaryOp::In => |pair| ExprKind::Compare(Comparison::In, pair),
        };
        Ok(kind(Box::new([self.expr(a)?, self.expr(b)?])))
    }

    fn logic(
        &mut self,
        op: BinaryOp,
        a: &'p SpannedExpr,
        b: &'p SpannedExpr,
    ) -> LowerResult<ExprKind> {
        let (mut first, mut later) = (a, vec![b]);
        while let Parsed::Binary { op: inner, left, right } = &first.node
            && *inner == op
        {
            later.push(right);
            first = left;
        }
        let operands = self.each([first].into_iter().chain(later.into_iter().rev()))?;
        Ok(ExprKind::Logic { short_circuit: op == BinaryOp::Or, operands })
    }

    fn ternary(&mut self, [a, b, c]: [&'p SpannedExpr; 3]) -> LowerResult<ExprKind> {
        Ok(ExprKind::Ternary(Box::new([self.expr(a)?, self.expr(b)?, self.expr(c)?])))
    }

    fn index(
        &mut self,
        of: &'p SpannedExpr,
        key: &'p SpannedExpr,
        optional: bool,
    ) -> LowerResult<ExprKind> {
        Ok(ExprKind::Index(Box::new(IndexExpr {
            operand: self.expr(of)?,
            key: self.expr(key)?,
            optional,
        })))
    }

    fn member(
        &mut self,
        operand: &'p SpannedExpr,
        field: &str,
        optional: bool,
        span: &Range<usize>,
    ) -> LowerResult<ExprKind> {
        let field_span = self.field_span(field, span);
        self.reads_references |= field == REFERENCES;
        if self.namespace(operand) == Some("file") {
            self.reads_references |= field == "role" || field == "installed";
            return Ok(file_property(field, &field_span));
        }
        if let Parsed::Member { expr, field: package, .. } = &operand.node
            && self.namespace(expr) == Some("google")
            && let Some(ty) = TypeSet::of_type_name(&format!("google.{package}.{field}"))
        {
            return Ok(ExprKind::Type(ty));
        }
        let operand = self.expr(operand)?;
        Ok(ExprKind::Select(Box::new(Select {
            operand,
            field: field.into(),
            field_span,
            optional,
        })))
    }

    /// The span of `field`, which is at the end of `span`.
    pub fn field_span(&self, field: &str, span: &Range<usize>) -> Range<usize> {
        let quoted = self.text.get(span.clone()).is_some_and(|text| text.ends_with('`'));
        span.end.saturating_sub(field.len() + if quoted { 2 } else { 0 })..span.end
    }

    /// The built-in namespace that `parsed` names, such as `file`, unless a local shadows it.
    pub fn namespace(&self, parsed: &'p SpannedExpr) -> Option<&'p str> {
        let name = match &parsed.node {
            Parsed::Ident(name) if !self.locals.contains(&name.as_str()) => name,
            Parsed::RootIdent(name) => name,
            _ => return None,
        };
        // `git` is no reserved word, so a policy's own `let` of that name comes first.
        let is_git = name == "git" && !self.lets.iter().any(|own| *own.name == **name);
        (is_git || name != "now" && BUILT_IN_NAMES.contains(&name.as_str())).then_some(name)
    }
}

fn property(name: &str) -> Option<ExprKind> {
    let signature = Signature::named(name).filter(|it| it.style == CallStyle::Property)?;
    let call = Call { signature, arguments: Vec::new(), pattern: Default::default() };
    Some(ExprKind::Call(Box::new(call)))
}

fn file_property(field: &str, span: &Range<usize>) -> ExprKind {
    property(&format!("file.{field}")).unwrap_or_else(|| {
        let meant = nearest(field, file_members()).filter(|name| *name != field);
        let error = CompileError::new(span, format!("`file` has no field `{field}`"));
        unresolved(error.help(meant.map_or_else(file_help, did_you_mean)), Vec::new())
    })
}

fn file_members<'n>() -> impl Iterator<Item = &'n str> {
    SIGNATURES.iter().filter_map(|signature| signature.name.strip_prefix("file."))
}

fn file_help() -> String {
    format!("`file` has: {}.", file_members().collect::<Vec<_>>().join(", "))
}
