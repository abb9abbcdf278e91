//! Casts and promotions between atomic types (Functions and Operators 3.1, 19; XPath 3.1, appendix B.1).

use xmlproof_datatypes::{Builtin, Data, Datatype, DateKind, Decimal, Duration, Rounding, Value, Version};
use xmlproof_diagnostics::LIMIT_EXCEEDED;
use xmlproof_diagnostics::wording::quote;
use xmlproof_xml::{is_qname, split_qname};

use crate::DynamicError;
use crate::error::{LIMIT, XPathResult};
use crate::evaluate::at_most_one;
use crate::syntax::{Cast, Target};
use crate::value::{Atom, Fixed, Item, Sequence, UNTYPED, type_name};

impl Cast {
    pub fn apply<'a>(&self, atoms: Sequence<'a>) -> XPathResult<Sequence<'a>> {
        let atom = match at_most_one(atoms)? {
            Some(atom) => atom,
            None if self.allows_empty => return Ok(Sequence::Empty),
            None => return Err(DynamicError::wrong_type("there is no value to cast")),
        };
        let is_text = atom.as_str().is_some() && atom.builtin() != Builtin::AnyUri;
        Ok(match &self.target {
            Target::Name(prefixes) if is_text => qualified_name(&atom.text(), prefixes)?,
            Target::Name(_) => cast(atom, Builtin::QName)?,
            Target::ExactDecimal if matches!(atom, Atom::Floating(..)) => {
                Atom::decimal(Builtin::Decimal, exact(&atom)?)
            }
            Target::ExactDecimal => cast(atom, Builtin::Decimal)?,
            Target::Atomic(builtin) => cast(atom, *builtin)?,
            Target::Numeric if atom.numeric_type().is_some() => atom,
            Target::Numeric => cast(atom, Builtin::Double)?,
            Target::List(builtin) if is_text => {
                let list = parse(&atom, *builtin)?;
                return Ok(list.items().iter().map(|item| Item::Atom(Atom::typed(item).into_owned())).collect());
            }
            Target::List(builtin) => return Err(impossible(&atom, *builtin)),
            Target::Error => return Err(DynamicError::new("FORG0001", "xs:error has no values")),
        }
        .alone())
    }

    /// `castable as`. A cast that is given up at a limit is not known to fail.
    pub fn is_possible(&self, atoms: Sequence<'_>) -> XPathResult<bool> {
        match self.apply(atoms) {
            Err(error) if error.is_limit() => Err(error),
            outcome => Ok(outcome.is_ok()),
        }
    }
}

fn qualified_name(text: &str, prefixes: &[(String, String)]) -> XPathResult<Atom<'static>> {
    let spelling = text.trim_ascii();
    let prefix = split_qname(spelling).0;
    match prefixes.iter().find(|(bound, _)| bound == prefix) {
        _ if !is_qname(spelling) => {
            Err(DynamicError::new("FORG0001", format!("{} is not a qualified name", quote(text))))
        }
        Some((_, namespace)) => Ok(Atom::qualified_name(namespace, spelling)),
        None => Err(DynamicError::new("FONS0004", format!("the prefix {} is not declared", quote(prefix)))),
    }
}

fn impossible(atom: &Atom<'_>, target: Builtin) -> Box<DynamicError> {
    DynamicError::wrong_type(format!("{} cannot be cast to {target}", atom.describe()))
}

/// The casts of text that rules make all the time, where the text is written plainly.
#[inline]
fn read_plain(text: &str, target: Builtin) -> Option<Atom<'static>> {
    match (target, text) {
        (Builtin::Decimal, _) => Some(Atom::fixed(target, Fixed::parse(text)?)),
        (Builtin::Integer, _) if !text.contains('.') => Some(Atom::fixed(target, Fixed::parse(text)?)),
        (Builtin::Double, _) => {
            let size = Fixed::parse(text)?.to_f64();
            Some(Atom::double(if size == 0.0 && text.starts_with('-') { -0.0 } else { size }))
        }
        (Builtin::Boolean, "true" | "false") => Some(Atom::Boolean(text == "true")),
        _ => None,
    }
}

pub(crate) fn cast(atom: Atom<'_>, target: Builtin) -> XPathResult<Atom<'_>> {
    let is_text = atom.as_str().is_some() && atom.builtin() != Builtin::AnyUri;
    if let Some(plain) = atom.as_str().filter(|_| is_text).and_then(|text| read_plain(text, target)) {
        return Ok(plain);
    }
    let restricted = |atom: &Atom<'_>| match parse(atom, target)? {
        Value::Atomic(atomic) => Ok(Atom::new(atomic.builtin, atomic.data)),
        Value::List(_) => Err(impossible(atom, target)),
    };
    match target {
        _ if atom.builtin() == target => Ok(atom),
        UNTYPED | Builtin::String => Ok(atom.into_text(target)),
        Builtin::Decimal if let Some(number) = atom.as_fixed() => Ok(Atom::fixed(target, number)),
        Builtin::Integer if let Some(number) = atom.as_fixed() => {
            Ok(Atom::fixed(target, number.round(0, Rounding::Truncate)))
        }
        Builtin::Float | Builtin::Double if atom.numeric_type().is_some() => {
            Ok(Atom::floating(target, atom.promoted(target)))
        }
        _ if target.primitive() == Builtin::String => restricted(&atom),
        Builtin::QName => Err(DynamicError::wrong_type(format!(
            "{} cannot be cast to xs:QName: only a literal with a declared prefix can",
            atom.describe()
        ))),
        _ if is_text => restricted(&atom),
        _ => match (converted(&atom, target)?, target) {
            (data, Builtin::Integer | Builtin::YearMonthDuration | Builtin::DayTimeDuration) => {
                Ok(Atom::new(target, data))
            }
            (data, _) if target == target.primitive() => Ok(Atom::new(target, data)),
            (data, _) => restricted(&Atom::new(target.primitive(), data)),
        },
    }
}

/// The value of `target` that is written as `atom` is.
fn parse(atom: &Atom<'_>, target: Builtin) -> XPathResult<Value> {
    let (text, datatype) = (atom.text(), Datatype::builtin(target, Version::V1_1));
    datatype.parse(&text, &()).map_err(|violation| {
        let explanation = datatype.explain(&violation, &text, "a cast");
        DynamicError::new(if explanation.code == LIMIT_EXCEEDED { LIMIT } else { "FORG0001" }, explanation.message)
    })
}

/// A value that is not text, in the value space of `target`.
fn converted(atom: &Atom<'_>, target: Builtin) -> XPathResult<Data> {
    let is_number = atom.numeric_type().is_some();
    Ok(match (atom.other(), target.primitive()) {
        (_, Builtin::Decimal | Builtin::Float | Builtin::Double) if let Atom::Boolean(truth) = *atom => {
            return converted(&Atom::integer(truth.into()), target);
        }
        (_, Builtin::Boolean) if is_number => Data::Boolean(atom.truth() == Some(true)),
        (_, Builtin::Float) if is_number => Data::Float(atom.promoted(Builtin::Float) as f32),
        (_, Builtin::Double) if is_number => Data::Double(atom.promoted(Builtin::Double)),
        (_, Builtin::Decimal) if is_number && target == Builtin::Decimal => Data::Decimal(shortest(atom)?),
        (_, Builtin::Decimal) if is_number => Data::Decimal(exact(atom)?.round(0, Rounding::Truncate)),
        (Some(Data::Duration(duration)), Builtin::Duration) => Data::Duration(Box::new(match target {
            Builtin::YearMonthDuration => Duration::from_months(duration.months.clone()),
            Builtin::DayTimeDuration => Duration::from_seconds(duration.seconds.clone()),
            _ => Duration::clone(duration),
        })),
        (Some(Data::DateTime(moment)), _)
            if let Some(kind) = DateKind::of(target).filter(|&to| has_fields(moment.kind, to)) =>
        {
            Data::DateTime(moment.to_kind(kind))
        }
        (Some(octets @ Data::Binary(_)), Builtin::HexBinary | Builtin::Base64Binary) => octets.clone(),
        _ => return Err(impossible(atom, target)),
    })
}

fn has_fields(from: DateKind, to: DateKind) -> bool {
    from == DateKind::DateTime || from == DateKind::Date && to != DateKind::Time
}

/// A number as a decimal. A floating-point one gives the shortest decimal that reads back as it.
pub(crate) fn shortest(number: &Atom<'_>) -> XPathResult<Decimal> {
    let shortest = number.as_decimal().or_else(|| Decimal::parse_scientific(&number.text()));
    shortest.ok_or_else(|| DynamicError::new("FOCA0002", format!("{} is not a finite number", number.describe())))
}

/// A number as a decimal, with every digit of a floating-point one.
pub(crate) fn exact(number: &Atom<'_>) -> XPathResult<Decimal> {
    match *number {
        Atom::Floating(_, value) if value.is_finite() => {
            // Each binary place after the point needs one decimal place.
            let exponent = (value.to_bits() >> 52 & 0x7FF) as usize;
            let places = 1075_usize.saturating_sub(exponent + (value.to_bits() | 1 << 52).trailing_zeros() as usize);
            Ok(Decimal::parse(&format!("{value:.places$}")).unwrap_or_default())
        }
        _ => shortest(number),
    }
}

/// What `fn:number` gives.
pub(crate) fn to_number(atom: &Atom<'_>) -> f64 {
    // Most text that is no number shows it at once, which spares wording an error.
    let is_word =
        |text: &str| text.trim_ascii().bytes().next().is_none_or(|first| first.is_ascii_alphabetic() && first != b'I');
    if atom.as_str().is_some_and(is_word) {
        return f64::NAN;
    }
    cast(atom.borrowed(), Builtin::Double).map_or(f64::NAN, |number| number.promoted(Builtin::Double))
}

/// Casts untyped text, and leaves any other value as it is.
#[inline]
pub(crate) fn untyped_to(atom: Atom<'_>, target: Builtin) -> XPathResult<Atom<'_>> {
    if atom.is_untyped() { cast(atom, target) } else { Ok(atom) }
}

/// Makes a value fit a parameter of type `target`: untyped text is cast, and numbers and URIs are promoted.
pub(crate) fn convert(atom: Atom<'_>, target: Builtin) -> XPathResult<Atom<'_>> {
    match target {
        _ if atom.is(target) => Ok(atom),
        Builtin::String if atom.as_str().is_some() => Ok(atom.into_text(target)),
        Builtin::Double if atom.numeric_type().is_some() => cast(atom, target),
        Builtin::Float if atom.is(Builtin::Decimal) => cast(atom, target),
        _ if atom.is_untyped() => cast(atom, target),
        _ => Err(DynamicError::wrong_type(format!("expected an {}, but found {}", type_name(target), atom.describe()))),
    }
}
