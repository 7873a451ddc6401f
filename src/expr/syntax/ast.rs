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
    /// Whether `git.trace` is called, here or in a let that this uses.
    pub traces: bool,
    /// Whether the result depends on the parameters for references, here or in a let that this
    /// uses.
    pub reads_references: bool,
    /// The height of the tree, including its lets. It bounds the recursion of every walk.
    pub depth: usize,
    /// The number of a let's parameters. They are its outermost locals.
    pub parameters: usize,
    /// A name that it uses, here or in a let, which needs the text of the record's file.
    pub needs_open_file: Option<&'static str>,
}

impl Ast {
    /// A unique id for this tree, so that work on a let is done once however often it is used.
    pub fn identity(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

/// A named expression.
pub type Let = Arc<Definition>;

#[derive(Debug)]
pub struct Definition {
    pub name: Arc<str>,
    /// The text and parameters of a let that is compiled on first use.
    pub source: Option<(Box<str>, Vec<Box<str>>)>,
    /// The compiled tree, or `None` if the let does not compile.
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
    /// The name, if it is a bare one. It may be a field that lacks its `self.`.
    pub name: Option<String>,
    pub operands: Vec<Expr>,
}

#[derive(Debug)]
pub struct Element {
    pub value: Expr,
    /// Whether the element is written with `?`, and so is omitted when absent.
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
    /// The compiled pattern, if the pattern argument is a literal.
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

/// The way a loop combines its body's results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    All,
    Exists,
    ExistsOne,
    Filter,
    List,
    Map,
    Entries,
    SortBy,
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
