//! Equality and order of atomic values (XPath 3.1, 3.7 and appendix B.2).

use std::cmp::Ordering;

use xmlproof_datatypes::{Builtin, Data, DateKind};

use crate::DynamicError;
use crate::cast::{cast, to_number};
use crate::error::XPathResult;
use crate::syntax::Relation;
use crate::value::{Atom, wider};

impl Relation {
    /// Whether values in this order are so related. `None` is the order of NaN, and of unequal unordered values.
    #[inline]
    pub fn admits(self, order: Option<Ordering>) -> bool {
        match self {
            Self::Equal => order.is_some_and(Ordering::is_eq),
            Self::NotEqual => !order.is_some_and(Ordering::is_eq),
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::LessOrEqual => order.is_some_and(Ordering::is_le),
            Self::Greater => order.is_some_and(Ordering::is_gt),
            Self::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        }
    }
}

/// A value comparison, such as `eq`, in which untyped text is a string. `timezone` is the implicit one.
pub(crate) fn compare(left: &Atom<'_>, relation: Relation, right: &Atom<'_>, timezone: i16) -> XPathResult<bool> {
    relate(left, relation, right, timezone).ok_or_else(|| {
        DynamicError::wrong_type(format!("{} cannot be compared with {}", left.describe(), right.describe()))
    })
}

/// One pair of a general comparison, such as `=`, in which untyped text takes the type of the other side.
#[inline]
pub(crate) fn compare_loosely(
    left: &Atom<'_>,
    relation: Relation,
    right: &Atom<'_>,
    timezone: i16,
) -> XPathResult<bool> {
    if let (Some(one), Some(other)) = (left.as_str(), right.as_str()) {
        return Ok(if relation == Relation::Equal { one == other } else { relation.admits(Some(one.cmp(other))) });
    }
    if let (Some(one), Some(other)) = (left.as_fixed(), right.as_fixed()) {
        return Ok(relation.admits(Some(one.compare(other))));
    }
    compare_after_casting(left, relation, right, timezone)
}

fn compare_after_casting(left: &Atom<'_>, relation: Relation, right: &Atom<'_>, timezone: i16) -> XPathResult<bool> {
    let type_for = |other: &Atom<'_>| match other.builtin() {
        Builtin::YearMonthDuration | Builtin::DayTimeDuration => other.builtin(),
        _ if other.numeric_type().is_some() => Builtin::Double,
        builtin => builtin.primitive(),
    };
    if left.is_untyped() && right.as_str().is_none() {
        compare(&cast(left.borrowed(), type_for(right))?, relation, right, timezone)
    } else if right.is_untyped() && left.as_str().is_none() {
        compare(left, relation, &cast(right.borrowed(), type_for(left))?, timezone)
    } else {
        compare(left, relation, right, timezone)
    }
}

/// Whether `eq` holds. Values that cannot be compared are simply different.
pub(crate) fn is_equal(left: &Atom<'_>, right: &Atom<'_>, timezone: i16) -> bool {
    relate(left, Relation::Equal, right, timezone) == Some(true)
}

/// One pair of a comparison in XPath 1.0, which converts values instead of refusing them.
pub(crate) fn compare_as_version_1(left: &Atom<'_>, relation: Relation, right: &Atom<'_>) -> bool {
    let has_number = left.numeric_type().or(right.numeric_type()).is_some();
    relation.admits(if has_number || !matches!(relation, Relation::Equal | Relation::NotEqual) {
        to_number(left).partial_cmp(&to_number(right))
    } else {
        Some(left.text().cmp(&right.text()))
    })
}

/// `None` if XPath does not define `relation` for the two types.
fn relate(left: &Atom<'_>, relation: Relation, right: &Atom<'_>, timezone: i16) -> Option<bool> {
    let is_alike = left.builtin() == right.builtin();
    let (order, is_ordered) = match (left.other(), right.other()) {
        _ if let Some((one, other)) = left.as_fixed().zip(right.as_fixed()) => (Some(one.compare(other)), true),
        _ if let Some((one, other)) = left.as_str().zip(right.as_str()) => (Some(one.cmp(other)), true),
        _ if let (Atom::Boolean(one), Atom::Boolean(other)) = (left, right) => (Some(one.cmp(other)), true),
        (Some(Data::DateTime(one)), Some(Data::DateTime(other))) if one.kind == other.kind => {
            let is_ordered = matches!(one.kind, DateKind::DateTime | DateKind::Date | DateKind::Time);
            (Some(one.compare_in(other, timezone)), is_ordered)
        }
        (Some(Data::Duration(one)), Some(Data::Duration(other))) => {
            let order = one.months.cmp(&other.months).then_with(|| one.seconds.cmp(&other.seconds));
            (Some(order), is_alike && left.builtin() != Builtin::Duration)
        }
        (Some(Data::Binary(one)), Some(Data::Binary(other))) if is_alike => (Some(one.cmp(other)), true),
        (Some(Data::QName(one)), Some(Data::QName(other))) if is_alike => {
            ((one == other).then_some(Ordering::Equal), false)
        }
        _ => match wider(left.numeric_type()?, right.numeric_type()?) {
            common @ (Builtin::Float | Builtin::Double) => {
                (left.promoted(common).partial_cmp(&right.promoted(common)), true)
            }
            _ => (Some(left.as_decimal().cmp(&right.as_decimal())), true),
        },
    };
    (is_ordered || matches!(relation, Relation::Equal | Relation::NotEqual)).then(|| relation.admits(order))
}
