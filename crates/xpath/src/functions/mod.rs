//! The function library (XPath and XQuery Functions and Operators 3.1).
//!
//! Each module is a table of signatures and bodies. Arguments are converted and checked in `call`, from the signature
//! (XPath 3.1, 3.1.5), so a body can take their types for granted.

mod arrays;
mod backtrack;
mod call;
mod dates;
mod documents;
mod format;
mod higher_order;
mod json;
mod maps;
mod math;
mod nodes;
mod numbers;
mod regex;
mod sequences;
mod strings;
mod uris;

use call::Call;
pub use format::{DecimalFormat, format_number};
pub use regex::Segment;
pub(crate) use regex::{Matcher, Matchers};
pub(crate) use sequences::sorted_order;
pub use strings::version_1_string;
pub(crate) use strings::{find_in, is_in_case, trimmed};
use xmlproof_datatypes::Builtin;

use crate::error::XPathResult;
use crate::sequence_type::{ItemType, NodeTest, SequenceType};
use crate::value::{Atom, Item, Sequence};
use crate::{FUNCTION_NAMESPACE, STANDARD_PREFIXES};

const CODEPOINT_COLLATION: &str = "http://www.w3.org/2005/xpath-functions/collation/codepoint";

/// XPath 1.0's `string`, under a name that no expression can spell.
pub(crate) const VERSION_1_STRING: &str = "string 1.0";

/// The functions of XPath 3.1 that are left out.
pub(crate) const UNSUPPORTED: [&str; 15] = [
    "serialize",
    "transform",
    "load-xquery-module",
    "parse-ietf-date",
    "random-number-generator",
    "function-lookup",
    "json-to-xml",
    "xml-to-json",
    "json-doc",
    "unparsed-text",
    "unparsed-text-lines",
    "unparsed-text-available",
    "uri-collection",
    "environment-variable",
    "available-environment-variables",
];

/// The functions that XPath 2.0 has with fewer forms, each with the one number of arguments or the range that it allows.
const VERSION_2_ARITIES: [(&str, (usize, usize)); 8] = [
    ("data", (1, 1)),
    ("document-uri", (1, 1)),
    ("nilled", (1, 1)),
    ("node-name", (1, 1)),
    ("round", (1, 1)),
    ("string-join", (2, 2)),
    ("tokenize", (2, 3)),
    ("trace", (2, 2)),
];

const TABLES: [&[Function]; 7] =
    [sequences::ALL, strings::ALL, numbers::ALL, nodes::ALL, dates::ALL, regex::ALL, uris::ALL];
const TABLES_SINCE_3: [&[Function]; 7] =
    [higher_order::ALL, maps::ALL, arrays::ALL, math::ALL, json::ALL, format::ALL, documents::ALL];

pub(crate) fn all() -> impl Iterator<Item = &'static Function> {
    TABLES.into_iter().chain(TABLES_SINCE_3).flatten()
}

/// The name of each function, with the standard prefix if it needs one, and whether a call of it needs arguments.
pub fn function_names() -> impl Iterator<Item = (&'static str, bool)> {
    all().filter(|function| function.name != VERSION_1_STRING).map(|function| (function.name, function.required > 0))
}

/// Whether the standard function with this local name is supported. `None` if there is no such function.
pub fn is_supported(local: &str) -> Option<bool> {
    Function::named(local).map(|_| true).or(UNSUPPORTED.contains(&local).then_some(false))
}

type Body = for<'a> fn(&mut Call<'_, 'a>) -> XPathResult<Sequence<'a>>;

#[derive(Debug)]
pub(crate) struct Function {
    /// With the usual prefix, unless that is `fn`.
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// How many arguments a call must give.
    pub required: usize,
    /// The argument that is added to a call that gives only those.
    pub implied: Implied,
    is_variadic: bool,
    is_new_in_3: bool,
    pub shortcut: Option<Shortcut>,
    body: Body,
}

/// The functions that the evaluator's fast path knows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shortcut {
    Count,
    NormalizeSpace,
    String,
    StringLength,
    SubstringAfter,
    UpperCase,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Implied {
    Nothing,
    ContextItem,
    /// `string(.)`.
    ContextString,
    /// The static base URI, if there is one.
    BaseUri,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Parameter {
    One(Wanted),
    Optional(Wanted),
    Many(Wanted),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Wanted {
    Item,
    Node,
    Number,
    Atomic(Builtin),
    Collation,
    Map,
    Array,
    /// Anything that can be called, with so many arguments if that is given.
    Function(Option<usize>),
}

const ITEMS: Parameter = Parameter::Many(Wanted::Item);
const ATOMS: Parameter = Parameter::Many(Wanted::Atomic(Builtin::AnyAtomicType));
const OPTIONAL_ATOM: Parameter = optional_of(Builtin::AnyAtomicType);
const STRING: Parameter = one_of(Builtin::String);
const OPTIONAL_STRING: Parameter = optional_of(Builtin::String);
const INTEGER: Parameter = one_of(Builtin::Integer);
const DOUBLE: Parameter = one_of(Builtin::Double);
const COLLATION: Parameter = Parameter::One(Wanted::Collation);

const fn callback(arity: usize) -> Parameter {
    Parameter::One(Wanted::Function(Some(arity)))
}

const fn one_of(builtin: Builtin) -> Parameter {
    Parameter::One(Wanted::Atomic(builtin))
}

const fn optional_of(builtin: Builtin) -> Parameter {
    Parameter::Optional(Wanted::Atomic(builtin))
}

const fn function(name: &'static str, parameters: &'static [Parameter], body: Body) -> Function {
    Function {
        name,
        parameters,
        required: parameters.len(),
        implied: Implied::Nothing,
        is_variadic: false,
        is_new_in_3: false,
        shortcut: None,
        body,
    }
}

impl Function {
    pub fn named(name: &str) -> Option<&'static Self> {
        all().find(|function| function.name == name)
    }

    pub fn find(namespace: &str, local: &str) -> Option<&'static Self> {
        all().find(|function| function.name.ends_with(local) && function.local_name_in(namespace) == Some(local))
    }

    /// Its local name, if it is in `namespace`.
    pub fn local_name_in(&self, namespace: &str) -> Option<&'static str> {
        match self.name.split_once(':') {
            Some((prefix, local)) => STANDARD_PREFIXES.contains(&(prefix, namespace)).then_some(local),
            None => (namespace == FUNCTION_NAMESPACE).then_some(self.name),
        }
    }

    const fn with_shortcut(self, shortcut: Shortcut) -> Self {
        Self { shortcut: Some(shortcut), ..self }
    }

    const fn new_in_3(self) -> Self {
        Self { is_new_in_3: true, ..self }
    }

    /// Lets a call leave out one more of the last arguments.
    const fn last_optional(self) -> Self {
        Self { required: self.required - 1, ..self }
    }

    const fn implying(self, implied: Implied) -> Self {
        Self { implied, ..self.last_optional() }
    }

    /// Lets a call repeat the last argument.
    const fn variadic(self) -> Self {
        Self { is_variadic: true, ..self }
    }

    /// The fewest and the most arguments.
    pub fn arity(&self) -> (usize, usize) {
        (self.required, if self.is_variadic { usize::MAX } else { self.parameters.len() })
    }

    pub fn arity_in_version_2(&self) -> Option<(usize, usize)> {
        let is_old = !self.is_new_in_3 && TABLES.into_iter().flatten().any(|old| old.name == self.name);
        is_old.then(|| {
            VERSION_2_ARITIES.iter().find(|(name, _)| *name == self.name).map_or(self.arity(), |&(_, arity)| arity)
        })
    }

    #[inline]
    pub fn parameter(&self, index: usize) -> Parameter {
        *self.parameters.get(index).or(self.parameters.last()).unwrap_or(&ITEMS)
    }
}

impl Parameter {
    #[inline]
    pub fn wanted(self) -> Wanted {
        let (Self::One(wanted) | Self::Optional(wanted) | Self::Many(wanted)) = self;
        wanted
    }

    pub fn sequence_type(self) -> SequenceType {
        let item = match self.wanted() {
            Wanted::Item => ItemType::Any,
            Wanted::Node => ItemType::Node(NodeTest::default()),
            Wanted::Number => ItemType::Numeric,
            Wanted::Atomic(builtin) => ItemType::Atomic(builtin),
            Wanted::Collation => ItemType::Atomic(Builtin::String),
            Wanted::Map => ItemType::Map(Box::new((ItemType::Atomic(Builtin::AnyAtomicType), SequenceType::ANY))),
            Wanted::Array => ItemType::Array(Box::new(SequenceType::ANY)),
            Wanted::Function(_) => ItemType::Function(None),
        };
        let count = match self {
            Self::One(_) => 1..=1,
            Self::Optional(_) => 0..=1,
            Self::Many(_) => 0..=usize::MAX,
        };
        SequenceType { item, count }
    }
}

fn truth<'a>(truth: bool) -> XPathResult<Sequence<'a>> {
    Ok(Atom::Boolean(truth).alone())
}

fn string<'a>(text: impl AsRef<str>) -> XPathResult<Sequence<'a>> {
    Ok(Atom::string(text.as_ref()).alone())
}

fn integer<'a>(number: usize) -> XPathResult<Sequence<'a>> {
    Ok(Atom::integer(number as i64).alone())
}

fn maybe(atom: Option<Atom<'_>>) -> XPathResult<Sequence<'_>> {
    Ok(atom.into())
}

fn sequence<'a>(atoms: &mut dyn Iterator<Item = Atom<'a>>) -> XPathResult<Sequence<'a>> {
    Ok(atoms.map(Item::Atom).collect())
}
