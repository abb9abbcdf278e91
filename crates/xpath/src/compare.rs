//! Equality and order of atomic values (XPath 2.0, 3.5 and appendix B.2).

use std::cmp::Ordering;

use xmlproof_datatypes::{Builtin, Data, DateKind};

use crate::DynamicError;
use crate::atom::{Atom, wider};
use crate::cast::cast;
use crate::error::Outcome;
use crate::syntax::Relation;

impl Relation {
    /// Whether values in this order are so related. `None` is the order of NaN, and of unequal unordered values.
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
pub(crate) fn compare(left: &Atom<'_>, relation: Relation, right: &Atom<'_>, timezone: i16) -> Outcome<bool> {
    relate(left, relation, right, timezone).ok_or_else(|| {
        DynamicError::wrong_type(format!("{} cannot be compared with {}", left.describe(), right.describe()))
    })
}

/// One pair of a general comparison, such as `=`, in which untyped text takes the type of the other side.
pub(crate) fn compare_loosely(left: &Atom<'_>, relation: Relation, right: &Atom<'_>, timezone: i16) -> Outcome<bool> {
    let type_for = |other: &Atom<'_>| match other.builtin {
        Builtin::YearMonthDuration | Builtin::DayTimeDuration => other.builtin,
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

/// `None` if XPath does not define `relation` for the two types.
fn relate(left: &Atom<'_>, relation: Relation, right: &Atom<'_>, timezone: i16) -> Option<bool> {
    let (order, is_ordered) = match (&*left.data, &*right.data) {
        (Data::String(one), Data::String(other)) => (Some(one.cmp(other)), true),
        (Data::Decimal(one), Data::Decimal(other)) => (Some(one.cmp(other)), true),
        (Data::Boolean(one), Data::Boolean(other)) => (Some(one.cmp(other)), true),
        (Data::DateTime(one), Data::DateTime(other)) if one.kind == other.kind => {
            let is_ordered = matches!(one.kind, DateKind::DateTime | DateKind::Date | DateKind::Time);
            (Some(one.compare_in(other, timezone)), is_ordered)
        }
        (Data::Duration(one), Data::Duration(other)) => {
            let order = one.months.cmp(&other.months).then_with(|| one.seconds.cmp(&other.seconds));
            (Some(order), left.builtin == right.builtin && left.builtin != Builtin::Duration)
        }
        (one @ (Data::Binary(_) | Data::QName(_)), other) if left.builtin == right.builtin => {
            ((one == other).then_some(Ordering::Equal), false)
        }
        _ => {
            let common = wider(left.numeric_type()?, right.numeric_type()?);
            (left.promoted(common).partial_cmp(&right.promoted(common)), true)
        }
    };
    (is_ordered || matches!(relation, Relation::Equal | Relation::NotEqual)).then(|| relation.admits(order))
}
