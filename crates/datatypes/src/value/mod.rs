//! The values that simple types describe, their equality and their order (XSD 1.1 Datatypes, 2.2).

mod arithmetic;
pub(crate) mod binary;
pub(crate) mod calendar;
pub(crate) mod date_syntax;
pub(crate) mod date_time;
pub(crate) mod decimal;
mod duration;
pub(crate) mod float_syntax;

use std::cmp::Ordering;
use std::fmt;

pub use arithmetic::Rounding;
pub use date_time::{DateKind, DateTime};
pub use decimal::Decimal;
pub use duration::Duration;

use crate::{Builtin, Version};

/// The value of an `xs:QName` or `xs:NOTATION`. The prefix plays no part in equality.
#[derive(Clone, Debug, Default, Eq)]
pub struct QName {
    /// Empty for no namespace.
    pub namespace: String,
    /// Empty for no prefix.
    pub prefix: String,
    /// The local name.
    pub local: String,
}

impl PartialEq for QName {
    fn eq(&self, other: &Self) -> bool {
        self.namespace == other.namespace && self.local == other.local
    }
}

/// Writes the name as it was spelt.
impl fmt::Display for QName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}{}", self.prefix, if self.prefix.is_empty() { "" } else { ":" }, self.local)
    }
}

/// What an [`Atomic`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// Normalised text: the string types, `xs:anyURI` and `xs:anySimpleType`.
    String(String),
    /// `xs:boolean`.
    Boolean(bool),
    /// `xs:decimal` and the integer types.
    Decimal(Decimal),
    /// `xs:float`.
    Float(f32),
    /// `xs:double`.
    Double(f64),
    /// The three duration types.
    Duration(Box<Duration>),
    /// The date and time types.
    DateTime(DateTime),
    /// The octets of `xs:hexBinary` and `xs:base64Binary`.
    Binary(Vec<u8>),
    /// `xs:QName` and `xs:NOTATION`.
    QName(Box<QName>),
}

/// One indivisible value. `==` compares fields; the equality of XML Schema is [`Self::equals`].
#[derive(Clone, Debug, PartialEq)]
pub struct Atomic {
    /// The nearest built-in type of the atomic type that accepted it, also inside a list or a union.
    pub builtin: Builtin,
    /// The value.
    pub data: Data,
}

impl Atomic {
    /// A value of `builtin`. The caller vouches that `data` is one.
    pub fn new(builtin: Builtin, data: Data) -> Self {
        Self { builtin, data }
    }

    /// Its text, if it is held as text.
    pub fn as_str(&self) -> Option<&str> {
        if let Data::String(text) = &self.data { Some(text) } else { None }
    }

    /// Its number, if it is a decimal or an integer.
    pub fn as_decimal(&self) -> Option<&Decimal> {
        if let Data::Decimal(number) = &self.data { Some(number) } else { None }
    }

    /// Whether the two are equal or identical, as enumerations, fixed values and keys ask. NaN is itself, the two
    /// zeros are equal, and values of different primitive types never are.
    pub fn equals(&self, other: &Self) -> bool {
        self.compare(other, Version::V1_0) == Some(Ordering::Equal)
    }

    /// The partial order that bounds use. Values of unordered types are equal or incomparable.
    /// NaN equals itself in XSD 1.0 only.
    pub fn compare(&self, other: &Self, version: Version) -> Option<Ordering> {
        if value_space(self.builtin) != value_space(other.builtin) {
            return None;
        }
        match (&self.data, &other.data) {
            (Data::Decimal(left), Data::Decimal(right)) => Some(left.cmp(right)),
            (Data::Float(left), Data::Float(right)) => compare_floats((*left).into(), (*right).into(), version),
            (Data::Double(left), Data::Double(right)) => compare_floats(*left, *right, version),
            (Data::Duration(left), Data::Duration(right)) => left.compare(right),
            (Data::DateTime(left), Data::DateTime(right)) => left.compare(right),
            (left, right) => (left == right).then_some(Ordering::Equal),
        }
    }
}

/// The primitive type that holds the values of `builtin`. Untyped text counts as a string.
pub(crate) const fn value_space(builtin: Builtin) -> Builtin {
    match builtin {
        Builtin::AnySimpleType | Builtin::AnyAtomicType => Builtin::String,
        _ => builtin.primitive(),
    }
}

pub(crate) fn compare_floats(left: f64, right: f64, version: Version) -> Option<Ordering> {
    let same_nan = version == Version::V1_0 && left.is_nan() && right.is_nan();
    if same_nan { Some(Ordering::Equal) } else { left.partial_cmp(&right) }
}

/// Writes the canonical form of XSD 1.1.
impl fmt::Display for Atomic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.data {
            Data::String(text) => out.write_str(text),
            Data::Boolean(truth) => truth.fmt(out),
            Data::Decimal(number) => number.fmt(out),
            Data::Float(number) => write_float(&format!("{number:E}"), out),
            Data::Double(number) => write_float(&format!("{number:E}"), out),
            Data::Duration(duration) if self.builtin == Builtin::YearMonthDuration && duration.months.is_zero() => {
                out.write_str("P0M")
            }
            Data::Duration(duration) => duration.fmt(out),
            Data::DateTime(moment) => moment.fmt(out),
            Data::Binary(octets) if self.builtin == Builtin::HexBinary => out.write_str(&binary::hex_text(octets)),
            Data::Binary(octets) => out.write_str(&binary::base64_text(octets)),
            Data::QName(name) => name.fmt(out),
        }
    }
}

/// Turns Rust's `1E2` and `inf` into XML Schema's `1.0E2` and `INF`.
fn write_float(scientific: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    match scientific.split_once('E') {
        Some((mantissa, exponent)) if !mantissa.contains('.') => write!(out, "{mantissa}.0E{exponent}"),
        _ => out.write_str(&scientific.replace("inf", "INF")),
    }
}

/// A value of any simple type.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Of an atomic type, or of a union that chose one.
    Atomic(Atomic),
    /// Of a list type, or of a union that chose one.
    List(Vec<Atomic>),
}

impl Value {
    /// The atomic value alone, or the items of the list.
    pub fn items(&self) -> &[Atomic] {
        match self {
            Self::Atomic(atomic) => std::slice::from_ref(atomic),
            Self::List(items) => items,
        }
    }

    /// Whether the items are pairwise [`Atomic::equals`]. A list of one item equals that item.
    pub fn equals(&self, other: &Self) -> bool {
        let (left, right) = (self.items(), other.items());
        left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left.equals(right))
    }
}

/// Writes the canonical form of XSD 1.1.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items = self.items().iter().enumerate();
        items.try_for_each(|(index, item)| write!(out, "{}{item}", if index == 0 { "" } else { " " }))
    }
}
