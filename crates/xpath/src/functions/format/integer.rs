//! `format-integer` (Functions and Operators, 4.6.1). Dates write their parts with it too.

use xmlproof_diagnostics::wording::quote;

use super::words;
use crate::DynamicError;
use crate::error::XPathResult;

/// The zero of each family of decimal digits in common use.
const ZEROS: [u32; 24] = [
    0x30, 0x660, 0x6F0, 0x7C0, 0x966, 0x9E6, 0xA66, 0xAE6, 0xB66, 0xBE6, 0xC66, 0xCE6, 0xD66, 0xE50, 0xED0, 0xF20,
    0x1040, 0x17E0, 0x1810, 0xFF10, 0x104A0, 0x1D7CE, 0x1D7D8, 0x1D7F6,
];

fn zero_of(digit: char) -> Option<char> {
    char::from_u32(ZEROS.into_iter().find(|zero| (*zero..zero + 10).contains(&digit.into()))?)
}

/// An ASCII digit in the family of `zero`.
pub(super) fn in_family(digit: u8, zero: char) -> char {
    char::from_u32(u32::from(zero) + u32::from(digit - b'0')).unwrap_or(zero)
}

pub(super) fn bad_picture(picture: &str, reason: &str) -> Box<DynamicError> {
    DynamicError::new("FODF1310", format!("the picture {} {reason}", quote(picture)))
}

/// How to write the digits before a point.
#[derive(Default)]
pub(super) struct Digits {
    pub zero: char,
    pub mandatory: usize,
    /// Mandatory and optional together.
    pub signs: usize,
    /// Each with the number of digits to its right.
    pub separators: Vec<(usize, char)>,
}

impl Digits {
    /// Reads a token such as `#,##0`. `None` if it has no digit.
    pub fn parse(token: &str) -> XPathResult<Option<Self>> {
        let Some(zero) = token.chars().find_map(zero_of) else { return Ok(None) };
        let mut digits = Self { zero, ..Self::default() };
        for sign in token.chars().rev() {
            let follows_digit = digits.signs > digits.separators.last().map_or(0, |&(position, _)| position);
            match zero_of(sign) {
                Some(family) if family == zero && digits.mandatory == digits.signs => {
                    (digits.mandatory, digits.signs) = (digits.signs + 1, digits.signs + 1)
                }
                None if sign == '#' && digits.mandatory > 0 => digits.signs += 1,
                None if sign != '#' && !sign.is_alphanumeric() && follows_digit => {
                    digits.separators.push((digits.signs, sign))
                }
                _ => return Err(bad_picture(token, &format!("cannot have `{sign}` there"))),
            }
        }
        if digits.separators.last().is_some_and(|&(position, _)| position == digits.signs) {
            return Err(bad_picture(token, "starts with a separator"));
        }
        Ok(Some(digits))
    }

    /// The separator at every multiple of a position, if the picture's are so placed.
    fn regular(&self) -> Option<(usize, char)> {
        let &(step, separator) = self.separators.first().filter(|(step, _)| *step > 0)?;
        let is_even = self.separators.iter().zip(1..).all(|(&own, number)| own == (number * step, separator));
        (is_even && self.signs <= (self.separators.len() + 1) * step).then_some((step, separator))
    }

    pub fn write(&self, digits: &str) -> String {
        let (padded, regular, mut text) =
            ("0".repeat(self.mandatory.saturating_sub(digits.len())) + digits, self.regular(), String::new());
        for (position, digit) in (0..padded.len()).rev().zip(padded.bytes()) {
            text.push(in_family(digit, self.zero));
            let listed = || {
                self.separators
                    .binary_search_by_key(&position, |&(own, _)| own)
                    .ok()
                    .map(|found| self.separators[found].1)
            };
            text.extend(
                regular
                    .filter(|(step, _)| position % step == 0)
                    .map(|(_, separator)| separator)
                    .or_else(listed)
                    .filter(|_| position > 0),
            );
        }
        text
    }
}

/// Writes the unsigned number `digits` by a primary format token, with at least `width` digits.
pub(super) fn write(digits: &str, token: &str, is_ordinal: bool, width: usize) -> XPathResult<String> {
    let spelt = digits.parse::<u64>().ok().and_then(|number| match token {
        "W" | "w" | "Ww" => Some(if is_ordinal { words::ordinal(number) } else { words::cardinal(number) }),
        "I" | "i" if (1..5000).contains(&number) => Some(words::roman(number)),
        "A" | "a" if number > 0 => Some(words::letters(number)),
        _ => None,
    });
    Ok(match spelt {
        Some(spelt) if token == "Ww" => spelt,
        Some(spelt) if matches!(token, "w" | "i" | "a") => spelt.to_lowercase(),
        Some(spelt) => spelt.to_uppercase(),
        None => {
            let picture = Digits::parse(token)?.unwrap_or(Digits { zero: '0', ..Digits::default() });
            Digits { mandatory: picture.mandatory.max(width), ..picture }.write(digits)
                + if is_ordinal { words::ordinal_suffix(digits) } else { "" }
        }
    })
}

pub(super) fn format_integer(number: &str, picture: &str) -> XPathResult<String> {
    let (token, modifier) = picture.rsplit_once(';').unwrap_or((picture, ""));
    let kind = modifier.strip_suffix(['a', 't']).unwrap_or(modifier);
    let is_variant =
        |variant: &str| variant.is_empty() || variant.len() > 2 && variant.starts_with('(') && variant.ends_with(')');
    if token.is_empty() || !(kind.is_empty() || kind.strip_prefix(['c', 'o']).is_some_and(is_variant)) {
        return Err(bad_picture(picture, "is not a format token with an optional modifier"));
    }
    let digits = number.trim_start_matches('-');
    Ok(number[..number.len() - digits.len()].to_owned() + &write(digits, token, kind.starts_with('o'), 0)?)
}
