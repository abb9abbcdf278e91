//! Durations: exact months and seconds, and their partial order (XSD 1.1 Datatypes, 3.3.6).

use std::cmp::Ordering;
use std::fmt;

use super::calendar::{DAYS_PER_CYCLE, MONTHS_PER_CYCLE, SECONDS_PER_DAY, day_number};
use super::decimal::{Decimal, Numeral, split_digits};
use crate::Builtin;

/// The months from which two durations must end in the same order to have one.
const REFERENCE_MONTHS: [(i64, u8); 4] = [(1696, 9), (1697, 2), (1903, 3), (1903, 7)];

/// The fields in the order written: each one's letter, and its size in months (the first two) or seconds.
const FIELDS: [(u8, u32); 6] = [(b'Y', 12), (b'M', 1), (b'D', SECONDS_PER_DAY), (b'H', 3600), (b'M', 60), (b'S', 1)];
const FIRST_DAY_FIELD: usize = 2;
const FIRST_TIME_FIELD: usize = 3;

/// A length of time. Its two parts never have opposite signs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Duration {
    /// Years and months, as a whole number of months.
    pub months: Decimal,
    /// Days, hours, minutes and seconds, as seconds.
    pub seconds: Decimal,
}

impl Duration {
    /// An `xs:yearMonthDuration`.
    pub fn from_months(months: Decimal) -> Self {
        Self { months, seconds: Decimal::zero() }
    }

    /// An `xs:dayTimeDuration`.
    pub fn from_seconds(seconds: Decimal) -> Self {
        Self { months: Decimal::zero(), seconds }
    }

    /// Reads a value of one of the three duration types, without surrounding whitespace.
    pub fn parse(builtin: Builtin, text: &str) -> Option<Self> {
        let mut duration = Self::default();
        scan(builtin, text.as_bytes(), |field, amount| {
            let part = if field < FIRST_DAY_FIELD { &mut duration.months } else { &mut duration.seconds };
            *part = &*part + &Decimal::from(amount).times(FIELDS[field].1);
        })?;
        Some(duration)
    }

    /// Whether [`Self::parse`] would succeed.
    pub(crate) fn is_valid(builtin: Builtin, text: &str) -> bool {
        scan(builtin, text.as_bytes(), |_, _| {}).is_some()
    }

    /// Whether it is less than zero.
    pub fn is_negative(&self) -> bool {
        self.months.is_negative() || self.seconds.is_negative()
    }

    /// The same length in the other direction.
    pub fn negated(&self) -> Self {
        Self { months: -&self.months, seconds: -&self.seconds }
    }

    /// Its years, months, days, hours, minutes and seconds as the canonical form has them, each with its sign.
    pub fn components(&self) -> [Decimal; 6] {
        let (years, months) = self.months.split(12);
        let (days, rest) = self.seconds.split(SECONDS_PER_DAY);
        let (hours, rest) = rest.split(3600);
        let (minutes, seconds) = rest.split(60);
        [years, months, days, hours, minutes, seconds]
    }

    /// The partial order of XML Schema, in which one month is neither less than, equal to nor more than 30 days.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self.months.cmp(&other.months), self.seconds.cmp(&other.seconds)) {
            (Ordering::Equal, order) | (order, Ordering::Equal) => Some(order),
            (months, seconds) if months == seconds => Some(months),
            _ => {
                let orders = REFERENCE_MONTHS.map(|start| self.seconds_from(start).cmp(&other.seconds_from(start)));
                orders.iter().all(|order| *order == orders[0] && order.is_ne()).then_some(orders[0])
            }
        }
    }

    /// How long it lasts when it begins with the month `start`.
    fn seconds_from(&self, (year, month): (i64, u8)) -> Decimal {
        let (cycles, months) = self.months.split(MONTHS_PER_CYCLE);
        let end = year * 12 + i64::from(month - 1) + months.to_i64().unwrap_or_default();
        let days = day_number(end / 12, (end % 12) as u8 + 1, 1) - day_number(year, month, 1);
        &(&cycles.times(DAYS_PER_CYCLE) + &days.into()).times(SECONDS_PER_DAY) + &self.seconds
    }
}

/// Reads a duration, and gives each of its amounts to `found` with its index in [`FIELDS`].
fn scan(builtin: Builtin, text: &[u8], mut found: impl FnMut(usize, Numeral<'_>)) -> Option<()> {
    let unsigned = text.strip_prefix(b"-");
    let mut rest = unsigned.unwrap_or(text).strip_prefix(b"P")?;
    let mut fields = match builtin {
        Builtin::YearMonthDuration => 0..FIRST_DAY_FIELD,
        Builtin::DayTimeDuration => FIRST_DAY_FIELD..FIELDS.len(),
        _ => 0..FIELDS.len(),
    };
    let mut in_time = false;
    loop {
        if let (false, [b'T', time @ ..]) = (in_time, rest) {
            (in_time, rest) = (true, time);
        }
        let (whole @ [_, ..], after) = split_digits(rest) else { return None };
        let (fraction, after) = match after.strip_prefix(b".").map(split_digits) {
            Some((fraction @ [_, ..], after @ [b'S', ..])) => (fraction, after),
            Some(_) => return None,
            None => (&[][..], after),
        };
        let (letter, after) = after.split_first()?;
        let field = fields.find(|&field| FIELDS[field].0 == *letter && in_time == (field >= FIRST_TIME_FIELD))?;
        found(field, Numeral::trimmed(unsigned.is_some(), whole, fraction));
        if after.is_empty() {
            return Some(());
        }
        rest = after;
    }
}

/// Writes the canonical form. Zero is `PT0S`.
impl fmt::Display for Duration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::default() {
            return out.write_str("PT0S");
        }
        out.write_str(if self.is_negative() { "-P" } else { "P" })?;
        let components = self.components();
        for (field, amount) in components.iter().enumerate() {
            if field == FIRST_TIME_FIELD && !components[field..].iter().all(Decimal::is_zero) {
                out.write_str("T")?;
            }
            if !amount.is_zero() {
                write!(out, "{}{}", amount.abs(), char::from(FIELDS[field].0))?;
            }
        }
        Ok(())
    }
}
