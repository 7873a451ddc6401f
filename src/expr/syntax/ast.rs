//! The tree that is checked and evaluated. Names are resolved, and macros are nodes of their own.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use compact_str::CompactString;

use crate::expr::error::CompileError;
use crate::expr::functions::{Arithmetic, Comparison, Signature};
use crate::expr::pattern;
use crate::expr::type_set::TypeSet;
use crate::expr::variable::Variable;
use crate::value::Node;

#[derive(Debug)]
pub struct Ast {
    pub root: Expr,
    pub text: Box<str>,
    /// Whether each variable is used, here or in a let that this uses.
    pub uses: [bool; Variable::ALL.len()],
    /// Whether it calls `git.trace`, here or in such a let.
    pub traces: bool,
    /// Whether it reads a fact that the parameters of references decide, here or in such a let.
    pub reads_references: bool,
    /// The height of the tree, including its lets. It bounds the recursion of every walk.
    pub depth: usize,
    /// Whether it is a let that is called with one argument, which is its outermost local.
    pub has_parameter: bool,
}

impl Ast {
    /// Tells trees apart, so that work on a let is done once however often it is used.
    pub fn identity(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

/// A named expression.
pub type Let = Arc<Definition>;

#[derive(Debug)]
pub struct Definition {
    pub name: Arc<str>,
    /// Its text and its parameter, if it is compiled only when something first uses it.
    pub source: Option<(Box<str>, Option<Box<str>>)>,
    /// `None` if it does not compile.
    pub ast: OnceLock<Option<Arc<Ast>>>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub enum ExprKind {
    /// A null, bool, int, double or string.
    Literal(Node),
    UInt(u64),
    Bytes(Vec<u8>),
    Type(TypeSet),
    Variable(Variable),
    /// A macro's variable, counted from the innermost.
    Local(usize),
    Let(Arc<str>, Arc<Ast>),
    /// An unknown name or an invalid call. In CEL it is an error only if it is evaluated.
    Unresolved(Box<Unresolved>),
    /// The elements, and the list as a constant if they are all literals.
    List(Vec<Element>, Option<Box<Node>>),
    Map(Vec<(Expr, Element)>),
    Select(Box<Select>),
    Has(Box<Select>),
    Index(Box<IndexExpr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// A chain of `||`, which short-circuits on `true`, or of `&&`, which does on `false`.
    Logic {
        short_circuit: bool,
        operands: Vec<Expr>,
    },
    Compare(Comparison, Box<[Expr; 2]>),
    Compute(Arithmetic, Box<[Expr; 2]>),
    Ternary(Box<[Expr; 3]>),
    Call(Box<Call>),
    Loop(Box<Loop>),
    /// A value, and an expression that sees it as a local.
    Bind(Binder, Box<[Expr; 2]>),
}

#[derive(Debug)]
pub struct Unresolved {
    pub error: CompileError,
    /// Set for a bare name, which may be a field that lacks its `self.`.
    pub name: Option<String>,
    pub operands: Vec<Expr>,
}

#[derive(Debug)]
pub struct Element {
    pub value: Expr,
    /// Written with `?`: it is left out when absent.
    pub optional: bool,
}

#[derive(Debug)]
pub struct Select {
    pub operand: Expr,
    pub field: CompactString,
    pub field_span: Range<usize>,
    pub optional: bool,
}

#[derive(Debug)]
pub struct IndexExpr {
    pub operand: Expr,
    pub key: Expr,
    pub optional: bool,
}

#[derive(Debug)]
pub struct Call {
    pub signature: &'static Signature,
    /// The arguments, a method's receiver first. Their number fits the signature.
    pub arguments: Vec<Expr>,
    /// For `matches`, when its pattern is a literal.
    pub pattern: pattern::LazyRegex,
}

/// A comprehension: `all`, `exists`, `map` and the other looping macros.
#[derive(Debug)]
pub struct Loop {
    pub fold: Fold,
    pub range: Expr,
    /// Whether it binds two locals: an index or key, then the value.
    pub pairs: bool,
    pub filter: Option<Expr>,
    pub body: Expr,
}

/// What a loop makes of its body's results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    All,
    Exists,
    ExistsOne,
    Filter,
    List,
    Map,
    Entries,
}

/// The macro that binds a local: `cel.bind`, `optMap` or `optFlatMap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binder {
    Bind,
    OptMap,
    OptFlatMap,
}

impl Expr {
    pub fn literal(&self) -> Option<&Node> {
        match &self.kind {
            ExprKind::Literal(node) => Some(node),
            _ => None,
        }
    }

    pub fn literal_text(&self) -> Option<&str> {
        self.literal()?.as_str()
    }
}
