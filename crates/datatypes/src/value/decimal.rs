//! Exact decimal numbers of any size: reading, ordering and writing them. Sums and products are in `arithmetic`.
//!
//! A number is kept as its significant ASCII digits, so reading one takes linear time, and a [`Numeral`]
//! still lying in a document can be compared with a facet without being converted.

use std::cmp::Ordering;
use std::fmt;

use smallvec::SmallVec;

/// ASCII digits, most significant first. Everyday numbers need no allocation.
pub(super) type Digits = SmallVec<[u8; 24]>;

/// The largest exponent that [`Decimal::parse_scientific`] writes out as zeros.
const LARGEST_EXPONENT: u32 = 10_000;

/// The significant digits of a decimal, borrowed from its text. Zero has no digits and no sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Numeral<'a> {
    pub negative: bool,
    /// Without leading zeros.
    pub whole: &'a [u8],
    /// Without trailing zeros.
    pub fraction: &'a [u8],
}

impl<'a> Numeral<'a> {
    /// Reads an `xs:decimal`, or an `xs:integer` unless `allow_point`.
    #[inline(always)]
    pub fn scan(text: &'a [u8], allow_point: bool) -> Option<Self> {
        let (negative, unsigned) = split_sign(text);
        let (whole, rest) = split_digits(unsigned);
        let fraction = match rest {
            [] => rest,
            [b'.', fraction @ ..] if allow_point && fraction.iter().all(u8::is_ascii_digit) => fraction,
            _ => return None,
        };
        (whole.len() + fraction.len() > 0).then(|| Self::trimmed(negative, whole, fraction))
    }

    #[inline(always)]
    pub fn trimmed(negative: bool, mut whole: &'a [u8], mut fraction: &'a [u8]) -> Self {
        while let [b'0', rest @ ..] = whole {
            whole = rest;
        }
        while let [rest @ .., b'0'] = fraction {
            fraction = rest;
        }
        Self { negative: negative && whole.len() + fraction.len() > 0, whole, fraction }
    }

    /// What `totalDigits` limits.
    #[inline]
    pub fn total_digits(&self) -> usize {
        self.whole.len() + self.fraction.len()
    }

    #[inline]
    pub fn compare(&self, other: &Numeral<'_>) -> Ordering {
        match (self.negative, other.negative) {
            (false, false) => self.compare_magnitude(other),
            (true, true) => other.compare_magnitude(self),
            (negative, other_negative) => other_negative.cmp(&negative),
        }
    }

    #[inline]
    pub fn compare_magnitude(&self, other: &Numeral<'_>) -> Ordering {
        // Iterators, because a call to `memcmp` costs more than comparing a few digits.
        (self.whole.len().cmp(&other.whole.len()))
            .then_with(|| self.whole.iter().cmp(other.whole))
            .then_with(|| self.fraction.iter().cmp(other.fraction))
    }
}

/// Whether the text starts with a minus, and what follows any sign.
#[inline(always)]
pub(crate) fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// The leading digits, and what follows them.
#[inline(always)]
pub(crate) fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().position(|byte| !byte.is_ascii_digit()).unwrap_or(text.len()))
}

/// An exact decimal number of any size. `1.50` and `1.5` are the same value.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    pub(super) negative: bool,
    /// The whole digits and then the fraction digits of its [`Numeral`].
    pub(super) digits: Digits,
    /// How many of them follow the point.
    pub(super) scale: usize,
}

impl Decimal {
    /// Zero.
    pub fn zero() -> Self {
        Self::default()
    }

    /// Reads the lexical form of `xs:decimal`, without surrounding whitespace.
    pub fn parse(text: &str) -> Option<Self> {
        Numeral::scan(text.as_bytes(), true).map(Self::from)
    }

    /// Reads a decimal that may have an exponent, as in JSON and YAML: `1.5e3`.
    pub fn parse_scientific(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent = exponent.parse::<i32>().ok().filter(|exponent| exponent.unsigned_abs() <= LARGEST_EXPONENT)?;
        Some(Self::parse(mantissa)?.shifted(exponent))
    }

    /// The shortest decimal that reads back as `number`, or `None` for an infinity or NaN.
    pub fn from_f64(number: f64) -> Option<Self> {
        Self::parse(&number.to_string())
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }

    /// The nearest `f32`.
    pub fn to_f32(&self) -> f32 {
        self.to_string().parse().unwrap_or(f32::NAN)
    }

    /// The number, if it is whole and fits.
    pub fn to_i128(&self) -> Option<i128> {
        let sign = if self.negative { -1 } else { 1 };
        let append = |sum: i128, digit: &u8| sum.checked_mul(10)?.checked_add(sign * i128::from(digit - b'0'));
        self.is_integer().then(|| self.digits.iter().try_fold(0, append))?
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    /// Whether it is zero.
    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// Whether it is less than zero.
    pub fn is_negative(&self) -> bool {
        self.negative
    }

    /// Whether it is a whole number.
    pub fn is_integer(&self) -> bool {
        self.scale == 0
    }

    /// Its digits as `totalDigits` counts them: without leading zeros before the point or trailing zeros after it.
    pub fn total_digits(&self) -> usize {
        self.digits.len()
    }

    /// Its digits after the point, without trailing zeros.
    pub fn fraction_digits(&self) -> usize {
        self.scale
    }

    #[inline]
    pub(crate) fn numeral(&self) -> Numeral<'_> {
        let (whole, fraction) = self.digits.split_at(self.digits.len() - self.scale);
        Numeral { negative: self.negative, whole, fraction }
    }
}

impl From<Numeral<'_>> for Decimal {
    fn from(numeral: Numeral<'_>) -> Self {
        let mut digits = Digits::from_slice(numeral.whole);
        digits.extend_from_slice(numeral.fraction);
        Self { negative: numeral.negative, digits, scale: numeral.fraction.len() }
    }
}

impl From<i128> for Decimal {
    fn from(number: i128) -> Self {
        let tenths = std::iter::successors(Some(number.unsigned_abs()), |rest| Some(rest / 10));
        let mut digits: Digits = tenths.take_while(|&rest| rest > 0).map(|rest| b'0' + (rest % 10) as u8).collect();
        digits.reverse();
        Self { negative: number < 0, digits, scale: 0 }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Decimal {
            fn from(number: $integer) -> Self {
                Self::from(number as i128)
            }
        }
    )*};
}

from_integers!(u8, i32, u32, i64, u64, usize);

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        self.numeral().compare(&other.numeral())
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Writes the canonical form of XSD 1.1: no plus sign, no spare zeros, and no point in a whole number.
impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Numeral { negative, whole, fraction } = self.numeral();
        let text = |digits| std::str::from_utf8(digits).map_err(|_| fmt::Error);
        formatter.write_str(if negative { "-" } else { "" })?;
        formatter.write_str(if whole.is_empty() { "0" } else { text(whole)? })?;
        if fraction.is_empty() { Ok(()) } else { write!(formatter, ".{}", text(fraction)?) }
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
