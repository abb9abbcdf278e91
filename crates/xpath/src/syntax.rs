//! A compiled expression. Every name in it is resolved.
//!
//! Chains such as `a or b or c` and `else if` are lists, so the tree is only as deep as the brackets nest.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashSet;
use smallvec::SmallVec;
use xmlproof_datatypes::Builtin;

use crate::context::HostFunction;
use crate::functions::{Function, Matcher};
use crate::sequence_type::{NodeTest, SequenceType};
use crate::value::Atom;

/// Where a variable lies in its frame. Slots are never reused, so of two variables in scope the inner has the higher one.
pub(crate) type Slot = u32;

#[derive(Debug, Default)]
pub(crate) enum Expr {
    Literal(Atom<'static>),
    /// `$value`.
    Value,
    Variable(Slot),
    /// A variable whose value the host gives.
    Global(u32),
    #[default]
    ContextItem,
    /// A leading `/`.
    Root,
    Sequence(Vec<Expr>),
    Range(Box<[Expr; 2]>),
    Loop(Box<Loop>),
    Let(Vec<(Slot, Expr)>, Box<Expr>),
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
    /// Applies the function conversion rules.
    Convert(Box<Expr>, Box<SequenceType>),
    Cast(Box<Cast>),
    Castable(Box<Cast>),
    /// Two or more expressions joined by `/`.
    Path(Vec<Expr>),
    /// Two or more expressions joined by `!`.
    SimpleMap(Vec<Expr>),
    Step(Box<Step>),
    Filter(Box<Filter>),
    /// A call, with its regular expression if that is a constant.
    Call(&'static Function, Vec<Expr>, Option<Box<Matcher>>),
    HostCall(HostFunction, Vec<Expr>),
    /// A dynamic call: the function, and then its arguments.
    Apply(Vec<Expr>),
    Inline(Box<Inline>),
    Map(Vec<[Expr; 2]>),
    /// `[a, b]`.
    Array(Vec<Expr>),
    /// `array { a }`.
    ArrayOfItems(Box<Expr>),
    /// `a?b`, or `a?*` without a key.
    Lookup(Box<Expr>, Option<Box<Expr>>),

    // Only the optimizer makes the rest.
    Constants(Arc<[Atom<'static>]>),
    Not(Box<Expr>),
    Exists(Box<Expr>),
    Memo(Box<Memo>),
    /// A path that is empty unless the tree has each of these names.
    IfNamed(SmallVec<[Need; 2]>, Box<Expr>),
    /// A test that looks only at the name of the context node, with the place where its results are kept.
    ByName(u32, Box<Expr>),
    InList(Box<CodeList>),
}

/// A name that a path needs the tree to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub name: u32,
    /// The names of which its parent must have one. They may be the same, and are `NONE` if any will do.
    pub parents: [u32; 2],
}

/// `for`, `some` or `every`, with one variable.
#[derive(Debug)]
pub(crate) struct Loop {
    pub kind: LoopKind,
    pub slot: Slot,
    pub source: Expr,
    pub body: Expr,
    pub join: Option<Join>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoopKind {
    For,
    Some,
    Every,
}

#[derive(Debug)]
pub(crate) struct Filter {
    pub source: Expr,
    pub predicates: Vec<Expr>,
    /// For the first predicate.
    pub join: Option<Join>,
}

/// Says that a condition on each item of a sequence needs a key of the item to equal a value that is the same for all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Join {
    /// Where the index of the keys is kept.
    pub index: u32,
    /// Which of the condition's `and` terms is the comparison.
    pub term: usize,
    /// Which of its sides is the key.
    pub key_side: usize,
}

/// An expression whose last value is kept, and reused while what it depends on stays the same.
#[derive(Debug)]
pub(crate) struct Memo {
    pub place: u32,
    pub reads_focus: bool,
    pub reads_root: bool,
    /// The innermost of the variables that it reads.
    pub variable: Option<Slot>,
    pub expr: Expr,
}

/// `contains(' A B C ', concat(' ', code, ' '))`.
#[derive(Debug)]
pub(crate) struct CodeList {
    pub code: Expr,
    pub list: Box<str>,
    pub separator: char,
    pub codes: HashSet<Box<str>>,
}

/// An inline function. References such as `f#1`, and calls with a `?`, are written as one too.
#[derive(Debug)]
pub(crate) struct Inline {
    pub name: Option<Atom<'static>>,
    pub parameters: Vec<(Slot, Option<SequenceType>)>,
    pub result: Option<SequenceType>,
    /// Evaluated when the function is made, for its body to read.
    pub captures: Vec<(Slot, Expr)>,
    /// Whether it stands for a named function, which sees the focus and whose result type is not recorded.
    pub is_reference: bool,
    pub frame_size: u32,
    pub body: Expr,
}

#[derive(Debug)]
pub(crate) struct Comparison {
    pub kind: ComparisonKind,
    pub relation: Relation,
    pub sides: [Expr; 2],
    /// Where the sides are written.
    pub ranges: [Range<usize>; 2],
    /// Where an index of a long side is kept.
    pub index: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ComparisonKind {
    /// `eq`, `lt` and the like.
    Value,
    /// `=`, `<` and the like.
    General,
    /// The same in XPath 1.0.
    Version1,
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
    pub target: Target,
    pub allows_empty: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Target {
    Atomic(Builtin),
    /// `xs:decimal`, keeping every digit of a floating-point number as the usual XSLT processors do.
    ExactDecimal,
    /// `xs:QName`, with the prefixes in scope.
    Name(Vec<(String, String)>),
    List(Builtin),
    Numeric,
    Error,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub axis: Axis,
    pub test: NodeTest,
    pub predicates: Vec<Expr>,
    /// How many of the first predicates are known not to count positions.
    pub plain: usize,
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
    /// `descendant-or-self::node()/attribute::`.
    AttributeBelow,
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
