//! Decimals that fit in a machine number. An operation whose result does not fit gives `None`, and is then done in full.

use std::cmp::Ordering;

use xmlproof_datatypes::{Decimal, Rounding};

const MOST_PLACES: u8 = 18;
const POWERS: [i64; MOST_PLACES as usize + 1] = {
    let (mut powers, mut index) = ([1; MOST_PLACES as usize + 1], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// `units` divided by ten to the power of `places`. It may have trailing zeros.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixed {
    pub units: i64,
    pub places: u8,
}

impl Fixed {
    /// Reads digits with an optional sign and point, if there are few enough.
    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
        if digits.len() > MOST_PLACES as usize || matches!(digits, [] | [b'.']) {
            return None;
        }
        let (mut units, mut places) = (0, None);
        for (index, &byte) in digits.iter().enumerate() {
            match byte {
                b'0'..=b'9' => units = units * 10 + i64::from(byte - b'0'),
                b'.' if places.is_none() => places = Some((digits.len() - index - 1) as u8),
                _ => return None,
            }
        }
        Some(Self { units: if digits.len() < text.len() { -units } else { units }, places: places.unwrap_or(0) })
    }

    pub fn of(number: &Decimal) -> Option<Self> {
        let places = u8::try_from(number.fraction_digits()).ok().filter(|&places| places <= MOST_PLACES)?;
        let units = if places == 0 { number.to_i64() } else { number.shifted(places.into()).to_i64() };
        Some(Self { units: units?, places })
    }

    pub fn to_decimal(self) -> Decimal {
        Decimal::from(self.units).shifted(-i32::from(self.places))
    }

    /// One division of two exact doubles is rounded correctly.
    #[inline]
    pub fn to_f64(self) -> f64 {
        if self.units.unsigned_abs() < 1 << f64::MANTISSA_DIGITS {
            self.units as f64 / POWERS[self.places as usize] as f64
        } else {
            self.to_decimal().to_f64()
        }
    }

    /// The units of both at the same number of places.
    #[inline]
    fn aligned(self, other: Self) -> Option<(i64, i64, u8)> {
        let places = self.places.max(other.places);
        let units = |number: Self| number.units.checked_mul(POWERS[(places - number.places) as usize]);
        Some((units(self)?, units(other)?, places))
    }

    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        let scaled = |number: Self, places: u8| i128::from(number.units) * i128::from(POWERS[places as usize]);
        scaled(self, other.places).cmp(&scaled(other, self.places))
    }

    #[inline]
    pub fn plus(self, other: Self) -> Option<Self> {
        let (left, right, places) = self.aligned(other)?;
        Some(Self { units: left.checked_add(right)?, places })
    }

    #[inline]
    pub fn negated(self) -> Option<Self> {
        Some(Self { units: self.units.checked_neg()?, ..self })
    }

    #[inline]
    pub fn times(self, other: Self) -> Option<Self> {
        let places = Some(self.places + other.places).filter(|&places| places <= MOST_PLACES)?;
        Some(Self { units: self.units.checked_mul(other.units)?, places })
    }

    /// The quotient, if it is exact.
    pub fn over(self, other: Self) -> Option<Self> {
        let (dividend, divisor, _) = self.aligned(other)?;
        for places in 0..=MOST_PLACES {
            let scaled = dividend.checked_mul(POWERS[places as usize])?;
            if scaled.checked_rem(divisor)? == 0 {
                return Some(Self { units: scaled / divisor, places });
            }
        }
        None
    }

    /// The quotient truncated toward zero, and the remainder.
    pub fn divide_whole(self, other: Self) -> Option<(Self, Self)> {
        let (dividend, divisor, places) = self.aligned(other)?;
        Some((Self { units: dividend.checked_div(divisor)?, places: 0 }, Self { units: dividend % divisor, places }))
    }

    pub fn round(self, places: u8, rounding: Rounding) -> Self {
        let Some(dropped @ 1..) = self.places.checked_sub(places) else { return self };
        let unit = POWERS[dropped as usize];
        let (floor, rest) = (self.units.div_euclid(unit), self.units.rem_euclid(unit));
        let goes_up = match rounding {
            Rounding::Floor => false,
            Rounding::Ceiling => rest > 0,
            Rounding::Truncate => rest > 0 && self.units < 0,
            Rounding::HalfCeiling => 2 * rest >= unit,
            Rounding::HalfEven => 2 * rest > unit || 2 * rest == unit && floor % 2 != 0,
        };
        Self { units: floor + i64::from(goes_up), places }
    }
}
