//! The ways in which one value, or one array, breaks a rule.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::rc::Rc;

use hashbrown::HashSet;
use xmlproof_datatypes::Decimal;

use super::plan::Subject;
use crate::pattern::Matcher;
use crate::records::{Datum, Field};
use crate::yaml::Node;

pub(crate) enum Offence {
    /// An array without occurrences.
    NoItems,
    /// A number of occurrences outside this range. None at all is no offence.
    Items(RangeInclusive<u64>),
    /// An item that equals an earlier one.
    RepeatedItem,
    /// A value that an earlier item of the enclosing array has too.
    RepeatedInArray,
    /// Absent, null, or one of these.
    Missing(ValueSet),
    Unreadable,
    /// A number of characters outside this range.
    Length(RangeInclusive<u64>),
    Below(Datum),
    Above(Datum),
    Equal(Datum),
    /// Below the first or above the second.
    Outside([Datum; 2]),
    Timezone {
        is_wanted: bool,
    },
    /// An object without a property of this name.
    Lacks(String),
    /// An object with a number of properties outside this range.
    Properties(RangeInclusive<u64>),
    /// Not among the allowed values, or not matching the pattern.
    Invalid {
        allowed: Option<ValueSet>,
        pattern: Option<Rc<Matcher>>,
    },
    Format(fn(&str) -> bool),
    Precision(u64),
    Scale(u64),
    NoMultipleOf(Decimal),
}

impl Offence {
    pub(super) fn missing(subject: &Subject, also: ValueSet) -> Self {
        if subject.is_whole_array { Self::NoItems } else { Self::Missing(also) }
    }

    /// The name of its count in reports.
    pub(super) fn metric(&self) -> &'static str {
        match self {
            Self::NoItems | Self::Missing(_) | Self::Lacks(_) => "missing_count",
            Self::RepeatedInArray => "duplicate_count",
            _ => "invalid_count",
        }
    }

    /// Whether the value `datum`, read from `text`, offends by itself.
    pub(super) fn is_committed_by(&self, datum: &Datum, text: &str, scratch: &mut String) -> bool {
        let has_digits =
            |too_many: &dyn Fn(&Decimal) -> bool| datum.to_decimal(text).is_some_and(|number| too_many(&number));
        match (self, datum) {
            (Self::Missing(_), Datum::Null) | (Self::Unreadable, Datum::Unreadable) => true,
            (Self::Missing(also), _) => also.contains(datum, text, scratch),
            (_, Datum::Null | Datum::Unreadable | Datum::Object) => false,
            (Self::Length(allowed), _) => !allowed.contains(&(text.chars().count() as u64)),
            (Self::Below(limit), _) => !datum.compare(limit).is_some_and(Ordering::is_ge),
            (Self::Above(limit), _) => !datum.compare(limit).is_some_and(Ordering::is_le),
            (Self::Equal(limit), _) => datum.compare(limit).is_some_and(Ordering::is_eq),
            (Self::Outside([least, most]), _) => {
                datum.compare(least).is_some_and(Ordering::is_lt) || datum.compare(most).is_some_and(Ordering::is_gt)
            }
            (Self::Timezone { is_wanted }, _) => {
                matches!(datum, Datum::Moment(moment) if moment.timezone.is_some() != *is_wanted)
            }
            (Self::Lacks(_) | Self::Properties(_), _) => false,
            (Self::Invalid { allowed, pattern }, _) => {
                allowed.as_ref().is_some_and(|allowed| !allowed.contains(datum, text, scratch))
                    || pattern.as_ref().is_some_and(|pattern| !pattern.is_match(text))
            }
            (Self::Format(accepts), _) => !accepts(text),
            (Self::Precision(most), _) => has_digits(&|number| number.total_digits() as u64 > *most),
            (Self::Scale(most), _) => has_digits(&|number| number.fraction_digits() as u64 > *most),
            (Self::NoMultipleOf(step), _) => {
                !datum.to_decimal(text).and_then(|number| number.checked_rem(step)).is_some_and(|rest| rest.is_zero())
            }
            (Self::Unreadable | Self::NoItems | Self::Items(_) | Self::RepeatedItem | Self::RepeatedInArray, _) => {
                false
            }
        }
    }
}

/// Values that a contract lists, compared as the field's type: `1.0` is `1` for a number, but not for a string.
#[derive(Default)]
pub(crate) struct ValueSet(HashSet<String>);

impl ValueSet {
    pub(super) fn new<'a>(field: &Field, values: impl IntoIterator<Item = &'a Node>) -> Self {
        let canonical = |text: &str| {
            let mut key = String::new();
            field.read_constant(text).unwrap_or(Datum::Text).write_canonical(text, &mut key);
            key
        };
        Self(values.into_iter().filter_map(Node::as_str).map(canonical).collect())
    }

    fn contains(&self, datum: &Datum, text: &str, scratch: &mut String) -> bool {
        match datum {
            _ if self.0.is_empty() => false,
            Datum::Object => false,
            Datum::Text => self.0.contains(text),
            _ => {
                scratch.clear();
                datum.write_canonical(text, scratch);
                self.0.contains(scratch)
            }
        }
    }
}
