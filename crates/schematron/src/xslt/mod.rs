//! The XSLT that rule sets embed: functions, keys, variables and templates, and the instructions in them.
//!
//! An instruction that is not supported compiles, and fails only what runs it.

mod construct;
mod declarations;
mod functions;
mod instructions;
mod run;
mod selection;

pub(crate) use functions::Callee;
pub(crate) use run::Run;
use xmlproof_xpath::embed::{Compiled, DecimalFormat, Pattern, SequenceType};

#[derive(Debug, Default)]
pub(crate) struct Declarations {
    functions: Vec<Template>,
    /// The local names of the functions, for `function-available`.
    function_names: Vec<String>,
    templates: Vec<Template>,
    keys: Vec<Key>,
    /// By name. The default one has the empty name.
    decimal_formats: Vec<(String, DecimalFormat)>,
    /// The names of the functions that are called and not supported.
    pub lacking: Vec<String>,
}

/// A template, or a function.
#[derive(Debug, Default)]
struct Template {
    name: Option<String>,
    /// With its priority.
    pattern: Option<(Pattern, f64)>,
    modes: Vec<String>,
    parameters: Vec<Parameter>,
    result: Option<SequenceType>,
    frame_size: u32,
    body: Body,
}

#[derive(Debug)]
struct Parameter {
    name: String,
    slot: u32,
    declared: Option<SequenceType>,
    default: Value,
}

#[derive(Debug)]
struct Key {
    name: String,
    pattern: Pattern,
    value: Value,
    frame_size: u32,
}

/// What gives a variable its value.
#[derive(Debug)]
pub(crate) enum Value {
    Select(Compiled),
    /// Without a type, the value is a document that holds the content.
    Content(Body, Option<SequenceType>),
}

type Body = Vec<Instruction>;

#[derive(Debug)]
pub(crate) enum Instruction {
    Variable(u32, Value),
    Sequence(Compiled),
    Text(String),
    /// `xsl:value-of`, and each expression in an attribute value template. It has a separator unless that is the default.
    ValueOf(Body, Option<Body>),
    /// Conditions with their bodies. One without a condition always holds.
    Choose(Vec<(Option<Compiled>, Body)>),
    ForEach(Box<Selection>, Body),
    /// With the key of `group-by`.
    ForEachGroup(Box<Selection>, Compiled, Body),
    /// With the mode.
    ApplyTemplates(Box<Selection>, String, Vec<(String, Value)>),
    CallTemplate(String, Vec<(String, Value)>),
    AnalyzeString(Box<Analysis>),
    /// An element, attribute or comment.
    Node(Box<Constructor>),
    Copy(Body),
    /// `xsl:message` with `terminate`.
    Terminate(Body),
    Unsupported(String),
}

#[derive(Debug)]
pub(crate) struct Selection {
    /// `None` is the children of the context node.
    select: Option<Compiled>,
    sorts: Vec<Sort>,
}

#[derive(Debug)]
struct Sort {
    /// `None` is the item itself.
    key: Option<Compiled>,
    is_descending: bool,
    is_numeric: bool,
}

#[derive(Debug)]
pub(crate) struct Analysis {
    select: Compiled,
    regex: Body,
    flags: Body,
    matching: Body,
    other: Body,
}

#[derive(Debug)]
pub(crate) struct Constructor {
    kind: xmlproof_xpath::NodeKind,
    name: Body,
    /// Given, or else looked up among the `prefixes`.
    namespace: Option<Body>,
    prefixes: Vec<(String, String)>,
    content: Body,
}
