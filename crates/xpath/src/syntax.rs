//! A compiled expression. Every name in it is resolved.
//!
//! Chains such as `a or b or c` and `else if` are lists, so the tree is only as deep as the brackets nest.

use std::ops::Range;

use xmlproof_datatypes::Builtin;

use crate::atom::Atom;
use crate::functions::{Function, Matcher};
use crate::sequence_type::{NodeTest, SequenceType};

#[derive(Debug)]
pub(crate) enum Expr {
    Literal(Atom<'static>),
    /// `$value`.
    Value,
    /// A variable of `for`, `some` or `every`, counted from the outermost.
    Variable(usize),
    ContextItem,
    /// A leading `/`.
    Root,
    Sequence(Vec<Expr>),
    Range(Box<[Expr; 2]>),
    /// A source, and the body that is evaluated for each of its items.
    Loop(Loop, Box<[Expr; 2]>),
    /// Conditions with their results, and the last `else`.
    If(Vec<[Expr; 2]>, Box<Expr>),
    Or(Vec<Expr>),
    And(Vec<Expr>),
    Comparison(Box<Comparison>),
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Signed {
        negate: bool,
        operand: Box<Expr>,
    },
    Set(Box<Expr>, Vec<(SetOperator, Expr)>),
    InstanceOf(Box<Expr>, Box<SequenceType>),
    Treat(Box<Expr>, Box<SequenceType>),
    Cast(Box<Cast>),
    Castable(Box<Cast>),
    Path(Box<Expr>, Vec<Expr>),
    Step(Box<Step>),
    Filter(Box<Expr>, Vec<Expr>),
    /// A call, with its regular expression if that is a constant.
    Call(&'static Function, Vec<Expr>, Option<Box<Matcher>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loop {
    For,
    Some,
    Every,
}

#[derive(Debug)]
pub(crate) struct Comparison {
    pub kind: ComparisonKind,
    pub relation: Relation,
    pub sides: [Expr; 2],
    /// Where the sides are written.
    pub ranges: [Range<usize>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ComparisonKind {
    /// `eq`, `lt` and the like.
    Value,
    /// `=`, `<` and the like.
    General,
    /// `is`, `<<` and `>>`.
    Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    IntegerDivide,
    Modulo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOperator {
    Union,
    Intersect,
    Except,
}

#[derive(Debug)]
pub(crate) struct Cast {
    pub operand: Expr,
    pub target: Builtin,
    pub allows_empty: bool,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub axis: Axis,
    pub test: NodeTest,
    pub predicates: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Child,
    Descendant,
    DescendantOrSelf,
    Attribute,
    Namespace,
    Itself,
    FollowingSibling,
    Following,
    Parent,
    Ancestor,
    AncestorOrSelf,
    PrecedingSibling,
    Preceding,
}

impl Axis {
    pub const NAMED: [(&str, Self); 13] = [
        ("child", Self::Child),
        ("descendant", Self::Descendant),
        ("descendant-or-self", Self::DescendantOrSelf),
        ("attribute", Self::Attribute),
        ("namespace", Self::Namespace),
        ("self", Self::Itself),
        ("following-sibling", Self::FollowingSibling),
        ("following", Self::Following),
        ("parent", Self::Parent),
        ("ancestor", Self::Ancestor),
        ("ancestor-or-self", Self::AncestorOrSelf),
        ("preceding-sibling", Self::PrecedingSibling),
        ("preceding", Self::Preceding),
    ];

    /// Whether it runs against document order.
    pub fn is_reverse(self) -> bool {
        matches!(self, Self::Ancestor | Self::AncestorOrSelf | Self::PrecedingSibling | Self::Preceding)
    }
}
