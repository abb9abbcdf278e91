//! Accepts the everyday valid values of a type without the generality of a full check.
//!
//! A shortcut may say "not sure" of any text, and does of every invalid one. It never accepts what
//! `Datatype::read` would reject.

use std::ops::RangeInclusive;
use std::sync::Arc;

use hashbrown::HashSet;
use xmlproof_diagnostics::uses_fast_paths;

use super::KeyBuffer;
use crate::datatype::Shape;
use crate::lexical::{Scanned, Syntax, boolean};
use crate::pattern::Pattern;
use crate::value::date_syntax::is_everyday;
use crate::value::decimal::{Numeral, split_sign};
use crate::value::float_syntax::{is_float, is_list_of_finite};
use crate::whitespace::{is_space, words};
use crate::{Bound, Datatype, DateKind, DateTime, Decimal, Facet, Facets, Rounding};

/// The digits that always fit an `i64`.
const SAFE_DIGITS: usize = 18;
/// Up to this many enumerated values are compared one by one.
const FEW: usize = 8;

#[derive(Debug)]
pub(crate) enum Shortcut {
    Unsure,
    Everything,
    /// The valid values of a short enumeration, as the schema spells them.
    Few(Vec<Box<str>>),
    /// Those of a long one.
    Many(HashSet<Box<str>>),
    /// Text that is valid, however it is normalised, if it has at most so many bytes and starts with no whitespace.
    ShortText(usize),
    /// Text of this syntax with these lengths and the type's patterns, if normalising leaves it alone.
    Text(Syntax, RangeInclusive<u64>),
    /// Text that matches one of these patterns, if normalising leaves it alone.
    Pattern(Arc<[Facet<Pattern>]>),
    NcName,
    Boolean,
    Integer(RangeInclusive<i64>),
    Decimal(DecimalShortcut),
    Float,
    Date(DateKind),
    /// A list of unbounded floats or doubles, of any length.
    Floats,
    /// A list of these lengths, whose items take their own shortcut.
    List(RangeInclusive<u64>),
    /// A union, whose members take their own shortcuts.
    Union,
}

impl Shortcut {
    #[cold]
    pub fn new(datatype: &Datatype) -> Self {
        let facets = &datatype.facets;
        if !uses_fast_paths() {
            return Self::Unsure;
        } else if datatype.accepts_everything() {
            return Self::Everything;
        }
        if datatype.needs_scope() {
            return Self::Unsure;
        }
        if let Some(enumeration) = &facets.enumeration {
            let texts = enumeration.values.iter().map(|literal| literal.text.as_str());
            let valid = texts.filter(|text| datatype.read(text, &(), &mut |_, _| {}).is_ok()).map(Box::from);
            return if enumeration.values.len() <= FEW {
                Self::Few(valid.collect())
            } else {
                Self::Many(valid.collect())
            };
        }
        let (lengths, has_patterns) = (facets.lengths(), !facets.patterns.is_empty());
        let has_any_length = lengths == (0..=u64::MAX);
        let is_unbounded = facets.bounds().next().is_none();
        match &datatype.shape {
            Shape::Atomic(Syntax::Text) if !has_patterns && *lengths.start() <= 1 => {
                Self::ShortText(usize::try_from(*lengths.end()).unwrap_or(usize::MAX))
            }
            Shape::Atomic(Syntax::Text) if has_any_length && let [step] = &facets.patterns[..] => {
                Self::Pattern(step.clone())
            }
            Shape::Atomic(Syntax::NcName) if has_any_length && !has_patterns => Self::NcName,
            Shape::Atomic(syntax) if syntax.is_textual() => Self::Text(*syntax, lengths),
            _ if has_patterns => Self::Unsure,
            Shape::Atomic(Syntax::Boolean) => Self::Boolean,
            Shape::Atomic(Syntax::Integer) => Self::Integer(integers_within(facets)),
            Shape::Atomic(Syntax::Decimal) => Self::Decimal(DecimalShortcut::new(facets)),
            Shape::Atomic(Syntax::Float | Syntax::Double) if is_unbounded => Self::Float,
            Shape::Atomic(Syntax::Date(kind)) if is_unbounded && facets.explicit_timezone.is_none() => {
                Self::Date(*kind)
            }
            Shape::Atomic(_) => Self::Unsure,
            Shape::List(item) if has_any_length && matches!(item.shortcut(), Self::Float) => Self::Floats,
            Shape::List(_) => Self::List(lengths),
            Shape::Union(_) => Self::Union,
        }
    }

    /// Whether `text` is surely valid for `datatype`, whose shortcut this is.
    pub fn accepts(&self, datatype: &Datatype, text: &str) -> bool {
        let bytes = text.as_bytes();
        match self {
            Self::Unsure => false,
            Self::Everything => true,
            Self::Few(values) => values.iter().any(|value| **value == *text),
            Self::Many(values) => values.contains(text),
            Self::ShortText(most) => bytes.len() <= *most && bytes.first().is_some_and(|&first| !is_space(first)),
            Self::Text(syntax, lengths) => accepts_text(datatype, *syntax, lengths, text),
            Self::Pattern(patterns) => accepts_pattern(datatype, patterns, text),
            Self::NcName => xmlproof_xml::is_ncname(text),
            Self::Boolean => boolean(text).is_some(),
            Self::Integer(range) => small_integer(bytes).is_some_and(|number| range.contains(&number)),
            Self::Decimal(decimal) => decimal.accepts(bytes),
            Self::Float => is_float(bytes, datatype.version),
            Self::Date(kind) => accepts_date(datatype, *kind, bytes),
            Self::Floats => is_list_of_finite(bytes),
            Self::List(lengths) => accepts_list(datatype, lengths, text),
            Self::Union => accepts_union(datatype, text),
        }
    }

    /// Appends the key of `text` if it is surely valid and its key is simple.
    #[inline]
    pub fn writes_key(&self, datatype: &Datatype, text: &str, key: &mut Vec<u8>) -> bool {
        let value = match datatype.shape {
            Shape::Atomic(Syntax::Integer) if matches!(self, Self::Integer(_)) => {
                let (negative, digits) = split_sign(text.as_bytes());
                Scanned::Decimal(Numeral::trimmed(negative, digits, &[]))
            }
            Shape::Atomic(syntax) if syntax.is_textual() && is_normalized(datatype, text) => Scanned::Text(text),
            _ => return false,
        };
        let accepted = self.accepts(datatype, text);
        match value {
            Scanned::Decimal(numeral) if accepted => key.put_numeral(numeral),
            Scanned::Text(text) if accepted => key.put_text(datatype.space, text.as_bytes()),
            _ => {}
        }
        accepted
    }
}

/// Whether normalising leaves `text` alone.
#[inline]
fn is_normalized(datatype: &Datatype, text: &str) -> bool {
    datatype.whitespace().normalize_by_trimming(text).is_some_and(|trimmed| trimmed.len() == text.len())
}

#[inline(never)]
fn accepts_pattern(datatype: &Datatype, patterns: &[Facet<Pattern>], text: &str) -> bool {
    is_normalized(datatype, text) && patterns.iter().any(|pattern| pattern.is_match(text))
}

#[inline(never)]
fn accepts_text(datatype: &Datatype, syntax: Syntax, lengths: &RangeInclusive<u64>, text: &str) -> bool {
    // The other syntaxes allow no whitespace anyway.
    let may_have_spaces = matches!(syntax, Syntax::Text | Syntax::Uri);
    (!may_have_spaces || is_normalized(datatype, text))
        && syntax.allows_text(text, datatype.version)
        && (*lengths == (0..=u64::MAX) || lengths.contains(&(text.chars().count() as u64)))
        && datatype.check_patterns(text).is_ok()
}

#[inline(never)]
fn accepts_date(datatype: &Datatype, kind: DateKind, text: &[u8]) -> bool {
    let is_everyday = match kind {
        DateKind::DateTime => text
            .split_first_chunk::<19>()
            .is_some_and(|(local, rest)| is_everyday(local) && is_everyday_zone(after_fraction(rest))),
        DateKind::Date => {
            text.split_first_chunk::<10>().is_some_and(|(local, rest)| is_everyday(local) && is_everyday_zone(rest))
        }
        _ => false,
    };
    is_everyday || scans_as_date(datatype, kind, text)
}

/// `text` without the fraction of a second that it starts with, if that has at most nine digits.
#[inline(always)]
fn after_fraction(text: &[u8]) -> &[u8] {
    let [b'.', rest @ ..] = text else { return text };
    match rest.iter().take_while(|byte| byte.is_ascii_digit()).count() {
        digits @ 1..=9 => &rest[digits..],
        _ => text,
    }
}

/// Whether `text` is no timezone, or one of less than 14 hours.
#[inline(always)]
fn is_everyday_zone(text: &[u8]) -> bool {
    matches!(
        text,
        [] | [b'Z']
            | [b'+' | b'-', b'0', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']
            | [b'+' | b'-', b'1', b'0'..=b'3', b':', b'0'..=b'5', b'0'..=b'9']
    )
}

#[inline(never)]
fn scans_as_date(datatype: &Datatype, kind: DateKind, text: &[u8]) -> bool {
    DateTime::scan(kind, text, datatype.version).is_ok()
}

#[inline(never)]
fn accepts_list(datatype: &Datatype, lengths: &RangeInclusive<u64>, text: &str) -> bool {
    let Some(item) = datatype.item_type() else { return false };
    let length = words(text).try_fold(0, |length, word| item.shortcut().accepts(item, word).then_some(length + 1));
    length.is_some_and(|length| lengths.contains(&length))
}

#[inline(never)]
fn accepts_union(datatype: &Datatype, text: &str) -> bool {
    datatype.flattened_members().iter().any(|member| member.shortcut().accepts(member, text))
}

#[inline(always)]
fn small_integer(text: &[u8]) -> Option<i64> {
    let (negative, digits) = split_sign(text);
    let (magnitude, count) = leading_number(digits);
    (count == digits.len() && (1..=SAFE_DIGITS).contains(&count)).then(|| if negative { -magnitude } else { magnitude })
}

/// The number that `text` starts with, and how many digits it has. Past [`SAFE_DIGITS`] the number means nothing.
#[inline(always)]
fn leading_number(text: &[u8]) -> (i64, usize) {
    let digits = text.iter().map(|byte| byte.wrapping_sub(b'0')).take_while(|&digit| digit < 10);
    digits.fold((0_i64, 0), |(number, count), digit| (number.wrapping_mul(10).wrapping_add(digit.into()), count + 1))
}

/// The small integers that the bounds and `totalDigits` allow.
fn integers_within(facets: &Facets) -> RangeInclusive<i64> {
    let digits = facets.total_digits.map_or(SAFE_DIGITS as u64, |most| (*most).min(SAFE_DIGITS as u64));
    let widest = 10_i64.pow(digits as u32) - 1;
    let innermost = |bound: &Bound| {
        let limit = bound.value.as_decimal()?;
        let (inward, step) = if bound.is_lower() { (Rounding::Ceiling, 1) } else { (Rounding::Floor, -1) };
        let whole = limit.round(0, inward);
        let whole = &whole + &Decimal::from(if whole == *limit && !bound.is_inclusive() { step } else { 0 });
        whole.clamp((-widest - 1).into(), (widest + 1).into()).to_i64()
    };
    let least = facets.lower.as_ref().and_then(|bound| innermost(bound)).map_or(-widest, |least| least.max(-widest));
    least..=facets.upper.as_ref().and_then(|bound| innermost(bound)).map_or(widest, |most| most.min(widest))
}

/// Accepts a decimal that lies between two allowed integers, and has few enough digits even with its spare zeros.
#[derive(Debug)]
pub(crate) struct DecimalShortcut {
    integers: RangeInclusive<i64>,
    total_digits: u64,
    fraction_digits: u64,
}

impl DecimalShortcut {
    fn new(facets: &Facets) -> Self {
        Self {
            integers: integers_within(facets),
            total_digits: facets.total_digits.map_or(u64::MAX, |most| *most),
            fraction_digits: facets.fraction_digits.map_or(u64::MAX, |most| *most),
        }
    }

    #[inline(always)]
    fn accepts(&self, text: &[u8]) -> bool {
        let (negative, unsigned) = split_sign(text);
        let (whole, count) = leading_number(unsigned);
        let places = match &unsigned[count..] {
            [] => 0,
            [b'.', fraction @ ..] if fraction.iter().all(u8::is_ascii_digit) => fraction.len(),
            _ => return false,
        };
        let floor = if negative { !whole } else { whole };
        (1..=SAFE_DIGITS).contains(&count)
            && places as u64 <= self.fraction_digits
            && (count + places) as u64 <= self.total_digits
            && (*self.integers.start()..*self.integers.end()).contains(&floor)
    }
}
