//! `format-number` (Functions and Operators, 4.7).

use xmlproof_datatypes::{Builtin, Decimal, Rounding};

use super::integer::{Digits, bad_picture, in_family};
use crate::cast::shortest;
use crate::error::XPathResult;
use crate::value::Atom;

/// The characters of a picture and of the result. The fields are the attributes of `xsl:decimal-format`.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each is named as in the specification")]
pub struct DecimalFormat {
    pub decimal_separator: char,
    pub grouping_separator: char,
    pub exponent_separator: char,
    pub minus_sign: char,
    pub percent: char,
    pub per_mille: char,
    pub zero_digit: char,
    pub digit: char,
    pub pattern_separator: char,
    pub infinity: String,
    pub nan: String,
}

impl Default for DecimalFormat {
    fn default() -> Self {
        Self {
            decimal_separator: '.',
            grouping_separator: ',',
            exponent_separator: 'e',
            minus_sign: '-',
            percent: '%',
            per_mille: '‰',
            zero_digit: '0',
            digit: '#',
            pattern_separator: ';',
            infinity: "Infinity".into(),
            nan: "NaN".into(),
        }
    }
}

/// The part of a picture for numbers of one sign.
#[derive(Default)]
struct Picture<'p> {
    prefix: &'p str,
    suffix: &'p str,
    /// The power of ten for a percent or per-mille sign.
    shift: i32,
    whole: Digits,
    /// The digits before the point in a mantissa.
    scaling: usize,
    fewest_places: usize,
    most_places: usize,
    /// The numbers of places after which the fraction has a separator.
    fraction_groups: Vec<usize>,
    exponent_digits: usize,
}

impl DecimalFormat {
    fn is_digit(&self, sign: char) -> bool {
        u32::from(sign).wrapping_sub(self.zero_digit.into()) < 10
    }

    fn parse<'p>(&self, text: &'p str) -> XPathResult<Picture<'p>> {
        let is_active =
            |sign| self.is_digit(sign) || [self.digit, self.decimal_separator, self.grouping_separator].contains(&sign);
        let (prefix, rest) = text.split_at(text.find(is_active).unwrap_or(0));
        let (active, suffix) = rest.split_at(rest.trim_end_matches(|sign| !is_active(sign)).len());
        let mut picture = Picture {
            prefix,
            suffix,
            whole: Digits { zero: self.zero_digit, ..Digits::default() },
            ..Picture::default()
        };
        let (mantissa, exponent) = active.split_once(self.exponent_separator).unwrap_or((active, ""));
        let (whole, fraction) = mantissa.split_once(self.decimal_separator).unwrap_or((mantissa, ""));
        let misplaced = |sign| Err(bad_picture(text, &format!("cannot have `{sign}` there")));
        let mut after_separator = true;
        for sign in whole.chars().rev() {
            let digits = &mut picture.whole;
            match sign {
                _ if sign == self.grouping_separator && !after_separator => {
                    digits.separators.push((digits.signs, sign))
                }
                _ if self.is_digit(sign) && digits.mandatory == digits.signs => {
                    (digits.mandatory, digits.signs) = (digits.signs + 1, digits.signs + 1)
                }
                _ if sign == self.digit => digits.signs += 1,
                _ => return misplaced(sign),
            }
            after_separator = sign == self.grouping_separator;
        }
        after_separator = true;
        for sign in fraction.chars() {
            let places = picture.most_places;
            match sign {
                _ if sign == self.grouping_separator && !after_separator => picture.fraction_groups.push(places),
                _ if self.is_digit(sign) && picture.fewest_places == places => {
                    (picture.fewest_places, picture.most_places) = (places + 1, places + 1)
                }
                _ if sign == self.digit => picture.most_places += 1,
                _ => return misplaced(sign),
            }
            after_separator = sign == self.grouping_separator;
        }
        if let Some(sign) = exponent.chars().find(|&sign| !self.is_digit(sign)) {
            return misplaced(sign);
        }
        picture.exponent_digits = exponent.chars().count();
        for sign in text.chars().filter(|sign| [self.percent, self.per_mille].contains(sign)) {
            if picture.shift != 0 || picture.exponent_digits > 0 {
                return misplaced(sign);
            }
            picture.shift = if sign == self.percent { 2 } else { 3 };
        }
        if picture.whole.signs + picture.most_places == 0 {
            return Err(bad_picture(text, "has no digit"));
        }
        picture.settle_sizes();
        Ok(picture)
    }
}

impl Picture<'_> {
    /// The adjustments of 4.7.4, by which a result always has a digit.
    fn settle_sizes(&mut self) {
        self.scaling = self.whole.mandatory;
        match (self.whole.mandatory + self.most_places, self.exponent_digits) {
            (0, 0) => self.whole.mandatory = 1,
            (0, _) => (self.fewest_places, self.most_places) = (1, 1),
            _ => {}
        }
        if self.exponent_digits > 0 && self.whole.signs > 0 {
            self.whole.mandatory = self.whole.mandatory.max(1);
        }
        if self.whole.mandatory + self.fewest_places == 0 {
            self.fewest_places = 1;
        }
    }

    fn write(&self, mut size: Decimal, format: &DecimalFormat) -> String {
        let mut exponent = 0;
        if self.exponent_digits > 0 && !size.is_zero() {
            let significant = size.to_string().replace('.', "").trim_start_matches('0').len();
            exponent = significant as i32 - size.fraction_digits() as i32 - self.scaling as i32;
            size = size.shifted(-exponent);
        }
        let rounded = size.round(self.most_places as i32, Rounding::HalfEven).to_string();
        let (whole, fraction) = rounded.split_once('.').unwrap_or((&rounded, ""));
        let mut text = self.whole.write(whole.trim_start_matches('0'));
        let zeros = std::iter::repeat_n(b'0', self.fewest_places.saturating_sub(fraction.len()));
        for (place, digit) in fraction.bytes().chain(zeros).enumerate() {
            text.extend((place == 0).then_some(format.decimal_separator));
            text.extend(self.fraction_groups.binary_search(&place).is_ok().then_some(format.grouping_separator));
            text.push(in_family(digit, format.zero_digit));
        }
        if self.exponent_digits > 0 {
            text.push(format.exponent_separator);
            text.extend((exponent < 0).then_some(format.minus_sign));
            let digits = Digits { zero: format.zero_digit, mandatory: self.exponent_digits, ..Digits::default() };
            text += &digits.write(&exponent.unsigned_abs().to_string());
        }
        text
    }
}

/// Writes a number by a picture such as `#,##0.00`. No number is NaN.
pub fn format_number(number: Option<&Atom<'_>>, picture: &str, format: &DecimalFormat) -> XPathResult<String> {
    let pictures =
        picture.split(format.pattern_separator).map(|part| format.parse(part)).collect::<XPathResult<Vec<_>>>()?;
    if pictures.len() > 2 {
        return Err(bad_picture(picture, "has more than two parts"));
    }
    let Some(number) = number.filter(|number| !number.is_nan()) else { return Ok(format.nan.clone()) };
    let is_negative = number.promoted(Builtin::Double).is_sign_negative();
    let own = pictures.get(1).filter(|_| is_negative);
    let (sign, picture) =
        (String::from_iter((is_negative && own.is_none()).then_some(format.minus_sign)), own.unwrap_or(&pictures[0]));
    let size = match *number {
        Atom::Floating(builtin, value) => shortest(&Atom::floating(builtin, value * 10_f64.powi(picture.shift))).ok(),
        _ => Some(shortest(number)?.shifted(picture.shift)),
    };
    let digits = size.map_or_else(|| format.infinity.clone(), |size| picture.write(size.abs(), format));
    Ok([&sign, picture.prefix, &digits, picture.suffix].concat())
}
