//! Atomic values. Text is borrowed and numbers are machine numbers where they can be; the rest are those of `xmlproof-datatypes`.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock};

use hashbrown::DefaultHashBuilder;
use xmlproof_datatypes::{Atomic, Builtin, Data, DateTime, Decimal, Duration, QName, Rounding};
use xmlproof_diagnostics::wording::quote;
use xmlproof_xml::split_qname;

use super::{Fixed, Item, Sequence};

/// Stands for `xs:untypedAtomic`, which is the type that XPath gives to the values of `xs:anySimpleType`.
pub(crate) const UNTYPED: Builtin = Builtin::AnySimpleType;

/// An atomic value.
#[derive(Clone)]
pub enum Atom<'a> {
    /// Text that lies in a tree or in an expression.
    Borrowed(Builtin, &'a str),
    /// Text that was computed.
    Owned(Builtin, Arc<str>),
    /// An `xs:boolean`.
    Boolean(bool),
    /// A decimal or an integer: its units, and how many of their digits follow the point.
    Fixed(Builtin, i64, u8),
    /// An `xs:float` or `xs:double`.
    Floating(Builtin, f64),
    /// Any other value, and a decimal with many digits.
    Other(Arc<Atomic>),
}

impl<'a> Atom<'a> {
    pub(crate) fn new(builtin: Builtin, data: Data) -> Self {
        match Self::compact(builtin, &data) {
            Some(compact) => compact.into_owned(),
            None => Self::Other(Atomic::new(builtin, data).into()),
        }
    }

    pub(crate) fn typed(atomic: &'a Atomic) -> Self {
        let builtin = if atomic.builtin == Builtin::AnyAtomicType { UNTYPED } else { atomic.builtin };
        Self::compact(builtin, &atomic.data).unwrap_or_else(|| Self::Other(atomic.clone().into()))
    }

    fn compact(builtin: Builtin, data: &Data) -> Option<Atom<'_>> {
        Some(match data {
            Data::String(text) => Atom::Borrowed(builtin, text),
            Data::Boolean(truth) => Atom::Boolean(*truth),
            Data::Decimal(number) => Atom::fixed(builtin, Fixed::of(number)?),
            Data::Float(number) => Atom::Floating(builtin, (*number).into()),
            Data::Double(number) => Atom::Floating(builtin, *number),
            _ => return None,
        })
    }

    pub(crate) fn textual(builtin: Builtin, text: &str) -> Self {
        Self::Owned(builtin, text.into())
    }

    /// An `xs:string`.
    pub fn string(text: &str) -> Self {
        Self::textual(Builtin::String, text)
    }

    /// An `xs:untypedAtomic`, as the value of a text node is.
    pub fn untyped(text: &str) -> Self {
        Self::textual(UNTYPED, text)
    }

    #[inline]
    pub(crate) fn fixed(builtin: Builtin, number: Fixed) -> Self {
        Self::Fixed(builtin, number.units, number.places)
    }

    #[inline]
    pub(crate) fn integer(number: i64) -> Self {
        Self::Fixed(Builtin::Integer, number, 0)
    }

    pub(crate) fn decimal(builtin: Builtin, number: Decimal) -> Self {
        Self::new(builtin, Data::Decimal(number))
    }

    #[inline]
    pub(crate) fn double(number: f64) -> Self {
        Self::Floating(Builtin::Double, number)
    }

    /// An `xs:float` if `builtin` says so, and otherwise an `xs:double`.
    pub(crate) fn floating(builtin: Builtin, number: f64) -> Self {
        if builtin == Builtin::Float { Self::Floating(builtin, (number as f32).into()) } else { Self::double(number) }
    }

    pub(crate) fn duration(builtin: Builtin, duration: Duration) -> Self {
        Self::new(builtin, Data::Duration(Box::new(duration)))
    }

    pub(crate) fn qualified_name(namespace: &str, spelling: &str) -> Self {
        let (prefix, local) = split_qname(spelling);
        let name = QName { namespace: namespace.into(), prefix: prefix.into(), local: local.into() };
        Self::new(Builtin::QName, Data::QName(Box::new(name)))
    }

    /// The value of a number token.
    pub(crate) fn numeric_literal(digits: &str) -> Self {
        match Decimal::parse(digits) {
            Some(number) if digits.contains('.') => Self::decimal(Builtin::Decimal, number),
            Some(number) => Self::decimal(Builtin::Integer, number),
            None => Self::double(digits.parse().unwrap_or(f64::NAN)),
        }
    }

    #[inline]
    pub(crate) fn borrowed(&self) -> Atom<'_> {
        if let Self::Owned(builtin, text) = self { Atom::Borrowed(*builtin, text) } else { self.clone() }
    }

    pub(crate) fn into_owned(self) -> Atom<'static> {
        match self {
            Self::Borrowed(builtin, text) => Atom::textual(builtin, text),
            Self::Owned(builtin, text) => Atom::Owned(builtin, text),
            Self::Boolean(truth) => Atom::Boolean(truth),
            Self::Fixed(builtin, units, places) => Atom::Fixed(builtin, units, places),
            Self::Floating(builtin, number) => Atom::Floating(builtin, number),
            Self::Other(atomic) => Atom::Other(atomic),
        }
    }

    /// Its text, as a value of a type that holds any text.
    pub(crate) fn into_text(self, builtin: Builtin) -> Self {
        match self {
            Self::Borrowed(_, text) => Self::Borrowed(builtin, text),
            Self::Owned(_, text) => Self::Owned(builtin, text),
            _ => Self::textual(builtin, &self.text()),
        }
    }

    /// The sequence of this value.
    #[inline]
    pub fn alone(self) -> Sequence<'a> {
        Item::Atom(self).alone()
    }

    #[inline]
    pub(crate) fn builtin(&self) -> Builtin {
        match self {
            Self::Borrowed(builtin, _)
            | Self::Owned(builtin, _)
            | Self::Fixed(builtin, ..)
            | Self::Floating(builtin, _) => *builtin,
            Self::Boolean(_) => Builtin::Boolean,
            Self::Other(atomic) => atomic.builtin,
        }
    }

    /// The value of a date, duration, binary, name or long decimal.
    pub(crate) fn other(&self) -> Option<&Data> {
        if let Self::Other(atomic) = self { Some(&atomic.data) } else { None }
    }

    #[inline]
    pub(crate) fn is_untyped(&self) -> bool {
        matches!(self, Self::Borrowed(UNTYPED, _) | Self::Owned(UNTYPED, _))
    }

    pub(crate) fn is(&self, builtin: Builtin) -> bool {
        match builtin {
            UNTYPED => self.is_untyped(),
            Builtin::AnyAtomicType => true,
            _ => self.builtin() == builtin || self.builtin().derives_from(builtin),
        }
    }

    /// Which of `xs:integer`, `xs:decimal`, `xs:float` and `xs:double` it computes as, if it is a number.
    #[inline]
    pub(crate) fn numeric_type(&self) -> Option<Builtin> {
        match self {
            Self::Floating(builtin, _) => Some(*builtin),
            _ if !matches!(self, Self::Fixed(..)) && !matches!(self.other(), Some(Data::Decimal(_))) => None,
            _ if self.builtin() == Builtin::Decimal => Some(Builtin::Decimal),
            _ => Some(Builtin::Integer),
        }
    }

    /// A number, promoted to `xs:float` or `xs:double`. Anything else is NaN.
    #[inline]
    pub(crate) fn promoted(&self, to: Builtin) -> f64 {
        match (self, self.as_fixed()) {
            (Self::Floating(_, number), _) => *number,
            (_, Some(number)) if to != Builtin::Float => number.to_f64(),
            _ => self
                .as_decimal()
                .map_or(f64::NAN, |number| if to == Builtin::Float { number.to_f32().into() } else { number.to_f64() }),
        }
    }

    /// Its value as a double, if it is a number.
    pub fn as_number(&self) -> Option<f64> {
        self.numeric_type().map(|_| self.promoted(Builtin::Double))
    }

    /// What `fn:number` gives for it.
    pub fn to_double(&self) -> Self {
        Self::double(crate::cast::to_number(self))
    }

    pub(crate) fn is_nan(&self) -> bool {
        matches!(self, Self::Floating(_, number) if number.is_nan())
    }

    /// Its text, if it is a string, a URI or untyped.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Borrowed(_, text) => Some(text),
            Self::Owned(_, text) => Some(text),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn as_fixed(&self) -> Option<Fixed> {
        if let Self::Fixed(_, units, places) = *self { Some(Fixed { units, places }) } else { None }
    }

    pub(crate) fn as_decimal(&self) -> Option<Decimal> {
        if let Some(Data::Decimal(number)) = self.other() {
            Some(number.clone())
        } else {
            self.as_fixed().map(Fixed::to_decimal)
        }
    }

    pub(crate) fn as_duration(&self) -> Option<&Duration> {
        if let Data::Duration(duration) = self.other()? { Some(duration) } else { None }
    }

    pub(crate) fn as_date_time(&self) -> Option<&DateTime> {
        if let Data::DateTime(moment) = self.other()? { Some(moment) } else { None }
    }

    pub(crate) fn as_qualified_name(&self) -> Option<&QName> {
        if let Data::QName(name) = self.other()? { Some(name) } else { None }
    }

    /// Its effective boolean value, if its type has one.
    #[inline]
    pub(crate) fn truth(&self) -> Option<bool> {
        match self {
            Self::Boolean(truth) => Some(*truth),
            Self::Borrowed(..) | Self::Owned(..) => self.as_str().map(|text| !text.is_empty()),
            Self::Fixed(_, units, _) => Some(*units != 0),
            Self::Floating(_, number) => Some(number.abs() > 0.0),
            Self::Other(_) => self.numeric_type().map(|_| true),
        }
    }

    /// What it casts to as an `xs:string`: the canonical form, but everyday floating-point numbers have no exponent.
    pub fn text(&self) -> Cow<'_, str> {
        match *self {
            Self::Borrowed(_, text) => text.into(),
            Self::Owned(_, ref text) => (&**text).into(),
            Self::Boolean(truth) => if truth { "true" } else { "false" }.into(),
            Self::Fixed(_, units, 0) => units.to_string().into(),
            Self::Fixed(_, units, places) => Fixed { units, places }.to_decimal().to_string().into(),
            Self::Floating(builtin @ Builtin::Float, number) => match number as f32 {
                number if number == 0.0 || (1e-6..1e6).contains(&number.abs()) => number.to_string().into(),
                number => Atomic::new(builtin, Data::Float(number)).to_string().into(),
            },
            Self::Floating(_, number) if number == 0.0 || (1e-6..1e6).contains(&number.abs()) => {
                number.to_string().into()
            }
            Self::Floating(builtin, number) => Atomic::new(builtin, Data::Double(number)).to_string().into(),
            Self::Other(ref atomic) => atomic.to_string().into(),
        }
    }

    /// Its value and its type, for a message.
    pub(crate) fn describe(&self) -> String {
        format!("the {} {}", type_name(self.builtin()), quote(&self.text()))
    }

    /// The same for values that are equal under `eq`, unless just one of two numbers is an `xs:float`.
    pub(crate) fn hash(&self, timezone: i16) -> u64 {
        static HASHER: LazyLock<DefaultHashBuilder> = LazyLock::new(DefaultHashBuilder::default);
        let bytes = |bytes: &[u8]| HASHER.hash_one(bytes);
        match (self.as_number(), self.other()) {
            (Some(number), _) if number.is_nan() => 0,
            // Adding zero turns -0 into 0.
            (Some(number), _) => bytes(&(number + 0.0).to_le_bytes()),
            (_, Some(Data::DateTime(moment))) => bytes(&moment.instant(timezone).0.to_le_bytes()),
            (_, Some(Data::Duration(duration))) => {
                bytes(duration.seconds.round(0, Rounding::Floor).to_string().as_bytes())
                    ^ duration.months.to_i64().unwrap_or(0) as u64
            }
            (_, Some(Data::QName(name))) => bytes(name.local.as_bytes()),
            _ => bytes(self.text().as_bytes()),
        }
    }

    /// The steps that it costs to make or to read. Memory that it owns costs more.
    #[inline]
    pub(crate) fn weight(&self) -> usize {
        1 + match (self, self.other()) {
            (Self::Borrowed(_, text), _) => text.len() / 16,
            (Self::Owned(_, text), _) => text.len() / 2,
            (_, None) => 0,
            (_, Some(Data::Decimal(number))) => number.total_digits(),
            (_, Some(Data::Duration(duration))) => duration.months.total_digits() + duration.seconds.total_digits(),
            (_, Some(Data::Binary(octets))) => octets.len() / 2,
            (_, Some(Data::QName(name))) => (name.namespace.len() + name.prefix.len() + name.local.len()) / 2,
            _ => 8,
        }
    }
}

impl std::fmt::Debug for Atom<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.describe())
    }
}

pub(crate) fn type_name(builtin: Builtin) -> String {
    if builtin == UNTYPED { "xs:untypedAtomic".into() } else { builtin.to_string() }
}

/// The numeric type in which two numbers meet.
#[inline]
pub(crate) fn wider(left: Builtin, right: Builtin) -> Builtin {
    let widest_first = [Builtin::Double, Builtin::Float, Builtin::Decimal];
    widest_first.into_iter().find(|&wide| left == wide || right == wide).unwrap_or(Builtin::Integer)
}
