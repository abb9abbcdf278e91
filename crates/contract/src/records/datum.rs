//! Reads text as a logical type, and compares what was read.

use std::cmp::Ordering;
use std::fmt::Write;

use xmlproof_datatypes::{Builtin, DateKind, DateTime, Decimal, Version};

use crate::model::{LogicalType, Property};

/// What one element or attribute holds.
#[derive(Clone, Debug)]
pub(crate) enum Datum {
    /// Nil, or empty where the type has no empty value.
    Null,
    /// Text that is no value of the type. It has its own check, and the others pass over it.
    Unreadable,
    Object,
    /// A string: the value is the text itself.
    Text,
    Bool(bool),
    Decimal(Decimal),
    Float(f64),
    Moment(DateTime),
}

/// A way to read text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    String,
    Integer,
    Decimal,
    F32,
    F64,
    Boolean,
    Date,
    Time,
    Timestamp,
}

impl Scalar {
    /// How to read the values of `property`, unless it is an object, an array or a map.
    pub fn of(property: Property<'_>) -> Option<Self> {
        Some(match (property.logical_type(), property.number_format()) {
            (LogicalType::String, _) => Self::String,
            (LogicalType::Integer, _) => Self::Integer,
            (LogicalType::Number, Some(Builtin::Float)) => Self::F32,
            (LogicalType::Number, Some(Builtin::Double)) => Self::F64,
            (LogicalType::Number, _) => Self::Decimal,
            (LogicalType::Boolean, _) => Self::Boolean,
            (LogicalType::Date, _) => Self::Date,
            (LogicalType::Time, _) => Self::Time,
            (LogicalType::Timestamp, _) => Self::Timestamp,
            (LogicalType::Object | LogicalType::Array | LogicalType::Map, _) => return None,
        })
    }

    /// The value of `text`, which has no whitespace around it.
    pub fn read(self, text: &str) -> Datum {
        let datum = match self {
            Self::String => Some(Datum::Text),
            _ if text.is_empty() => Some(Datum::Null),
            Self::Integer => Decimal::parse(text).filter(|_| !text.contains('.')).map(Datum::Decimal),
            Self::Decimal => Decimal::parse(text).map(Datum::Decimal).or_else(|| {
                let number = text.parse().ok()?;
                Some(Decimal::from_f64(number).map_or(Datum::Float(number), Datum::Decimal))
            }),
            Self::F32 => text.parse::<f32>().ok().map(|number| Datum::Float(number.into())),
            Self::F64 => text.parse().ok().map(Datum::Float),
            Self::Boolean => truth(text).map(Datum::Bool),
            Self::Date => moment(DateKind::Date, text).map(Datum::Moment),
            Self::Time => moment(DateKind::Time, text)
                .or_else(|| moment(DateKind::Time, &format!("{text}:00")))
                .map(Datum::Moment),
            Self::Timestamp => timestamp(text).map(Datum::Moment),
        };
        datum.unwrap_or(Datum::Unreadable)
    }

    /// A value that the contract states for comparison. It may be finer than the type, as a minimum of 0.5 on an integer.
    pub fn read_constant(self, text: &str) -> Option<Datum> {
        match (self, self.read(text)) {
            (Self::Integer, Datum::Unreadable) => Self::Decimal.read_constant(text),
            (Self::Date, Datum::Unreadable) => Self::Timestamp.read_constant(text),
            (_, Datum::Null | Datum::Unreadable) => None,
            (_, datum) => Some(datum),
        }
    }
}

fn truth(text: &str) -> Option<bool> {
    let is_any_of = |words: [&str; 4]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_true = is_any_of(["true", "1", "yes", "on"]);
    (is_true || is_any_of(["false", "0", "no", "off"])).then_some(is_true)
}

fn moment(kind: DateKind, text: &str) -> Option<DateTime> {
    DateTime::parse(kind, text, Version::V1_1).or_else(|| DateTime::parse(kind, text, Version::V1_0))
}

/// An `xs:dateTime`, or one as databases write it: with a space for the `T`, without seconds, or as a date alone.
fn timestamp(text: &str) -> Option<DateTime> {
    moment(DateKind::DateTime, text).or_else(|| {
        let joined = text.replacen(' ', "T", 1);
        let completed = |ending| moment(DateKind::DateTime, &format!("{joined}{ending}"));
        ["", ":00", "T00:00:00"].into_iter().find_map(completed)
    })
}

impl Datum {
    /// Whether checks have something to judge.
    pub fn is_value(&self) -> bool {
        !matches!(self, Self::Null | Self::Unreadable)
    }

    /// The order of numbers, or of moments. A moment without a timezone is in UTC.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Decimal(left), Self::Decimal(right)) => Some(left.cmp(right)),
            (Self::Float(left), Self::Float(right)) => left.partial_cmp(right),
            (Self::Decimal(left), Self::Float(right)) => left.to_f64().partial_cmp(right),
            (Self::Float(left), Self::Decimal(right)) => left.partial_cmp(&right.to_f64()),
            // A date without a timezone is that day wherever the other date is.
            (Self::Moment(left), Self::Moment(right)) if left.kind == DateKind::Date => {
                Some(left.compare_in(right, left.timezone.or(right.timezone).unwrap_or(0)))
            }
            (Self::Moment(left), Self::Moment(right)) => Some(left.compare_in(right, 0)),
            _ => None,
        }
    }

    /// The number, unless it is infinite or not one at all. `text` is what it was read from.
    pub fn to_decimal(&self, text: &str) -> Option<Decimal> {
        match self {
            Self::Decimal(number) => Some(number.clone()),
            Self::Float(_) => Decimal::parse_scientific(text),
            _ => None,
        }
    }

    /// Writes the one spelling that equal values share, which DuckDB also reads. `text` is what it was read from.
    pub fn write_canonical(&self, text: &str, out: &mut String) {
        _ = match self {
            Self::Null | Self::Object => Ok(()),
            Self::Text | Self::Unreadable => out.write_str(text),
            Self::Bool(truth) => write!(out, "{truth}"),
            Self::Decimal(number) => write!(out, "{number}"),
            // Adding zero turns a negative zero into zero.
            Self::Float(number) => write!(out, "{}", number + 0.0),
            Self::Moment(moment) => {
                let is_shifted = moment.kind.has_time() && moment.timezone.is_some();
                let utc = if is_shifted { moment.adjusted(Some(0)).unwrap_or(*moment) } else { *moment };
                write!(out, "{}", DateTime { timezone: None, ..utc })
            }
        };
    }
}
