//! `format-dateTime`, `format-date` and `format-time` (Functions and Operators, 9.8.4).

use xmlproof_datatypes::{DateKind, DateTime};
use xmlproof_diagnostics::wording::quote;

use super::integer::{self, Digits, in_family};
use crate::DynamicError;
use crate::error::XPathResult;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const DAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
/// No part is padded further, whatever width a picture asks for.
const WIDEST: usize = 1_000;

fn mistake(text: &str, reason: &str) -> Box<DynamicError> {
    DynamicError::new("FOFD1340", format!("in the picture, {} {reason}", quote(text)))
}

/// What stands between `[` and `]`.
struct Marker<'m> {
    component: char,
    token: &'m str,
    /// `o` for ordinal numbers, `t` for `Z` as a timezone.
    modifier: Option<char>,
    least: Option<usize>,
    most: Option<usize>,
}

pub(super) fn format(moment: &DateTime, mut picture: &str, is_english: bool) -> XPathResult<String> {
    let mut text = String::new();
    while let Some(at) = picture.find(['[', ']']) {
        text += &picture[..at];
        picture = &picture[at..];
        if picture.starts_with("[[") || picture.starts_with("]]") {
            text += &picture[..1];
            picture = &picture[2..];
            continue;
        }
        let (inside, rest) = picture
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
            .ok_or_else(|| mistake(picture, "has a bracket without its partner"))?;
        let inside: String = inside.split_ascii_whitespace().collect();
        let marker = Marker::parse(&inside)?;
        let part = marker.write(moment).map_err(|error| {
            if error.code == "FODF1310" { DynamicError::new("FOFD1340", error.message) } else { error }
        })?;
        if !is_english && (marker.token.starts_with(['n', 'N', 'w', 'W']) || marker.modifier == Some('o')) {
            return Err(DynamicError::limit("names and words are supported only in English"));
        }
        text += &part;
        picture = rest;
    }
    Ok(text + picture)
}

/// Days since some Monday.
fn day_number(year: i64, month: u8, day: u8) -> i128 {
    let date = DateTime {
        kind: DateKind::Date,
        year,
        month,
        day,
        hour: 0,
        minute: 0,
        second: 0,
        attosecond: 0,
        timezone: Some(0),
    };
    let monday = DateTime { year: 2001, month: 1, day: 1, ..date };
    (date.instant(0).0 - monday.instant(0).0).div_euclid(86_400)
}

/// The week of a year or month. A week belongs where its Thursday is. `starts` are the first days of the period before, this one and the next.
fn week(today: i128, starts: [i128; 3]) -> i128 {
    let thursday = today - today.rem_euclid(7) + 3;
    starts.into_iter().rfind(|&start| start <= thursday).map_or(1, |start| (thursday - start) / 7 + 1)
}

impl<'m> Marker<'m> {
    fn parse(text: &'m str) -> XPathResult<Self> {
        let component = text
            .chars()
            .next()
            .filter(|letter| "YMDdFWwHhPmsfZzCE".contains(*letter))
            .ok_or_else(|| mistake(text, "names no part of a date"))?;
        let (token, widths) = text[1..].rsplit_once(',').unwrap_or((&text[1..], "*"));
        let (least, most) = widths.split_once('-').unwrap_or((widths, "*"));
        let width = |width: &str| match width.parse::<usize>() {
            Ok(width @ 1..) => Ok(Some(width.min(WIDEST))),
            _ if width == "*" => Ok(None),
            _ => Err(mistake(text, "has a width that is no positive number")),
        };
        let (least, most) = (width(least)?, width(most)?);
        if least.zip(most).is_some_and(|(least, most)| least > most) {
            return Err(mistake(text, "has its widths the wrong way round"));
        }
        let modifier = token.chars().last().filter(|last| "cot".contains(*last) || *last == 'a' && token.len() > 1);
        let token = match (&token[..token.len() - usize::from(modifier.is_some())], component) {
            ("", 'F' | 'P' | 'C' | 'E') => "n",
            ("", 'm' | 's') => "01",
            ("", 'Z' | 'z') => "01:01",
            ("", _) => "1",
            (token, _) => token,
        };
        Ok(Self { component, token, modifier, least, most })
    }

    fn write(&self, moment: &DateTime) -> XPathResult<String> {
        let DateTime { year, month, day, hour, .. } = *moment;
        if "YMDdFWwE".contains(self.component) && !moment.kind.has_day()
            || "HhPmsf".contains(self.component) && !moment.kind.has_time()
        {
            return Err(DynamicError::new("FOFD1350", format!("the value has no part `{}`", self.component)));
        }
        let today = || day_number(year, month, day);
        let month_start = |offset: i64| {
            let months = i64::from(month) - 1 + offset;
            day_number(year + months.div_euclid(12), months.rem_euclid(12) as u8 + 1, 1)
        };
        let is_named = matches!(self.token, "N" | "n" | "Nn");
        let number = match self.component {
            'M' if is_named => return Ok(self.name(MONTHS[usize::from(month) - 1])),
            'F' if is_named => return Ok(self.name(DAYS[today().rem_euclid(7) as usize])),
            'P' => return Ok(self.name(if hour < 12 { "Am" } else { "Pm" })),
            'E' => return Ok(if year > 0 { "AD" } else { "BC" }.into()),
            'C' => return Ok("AD".into()),
            'f' => return self.fraction(moment.attosecond),
            'Z' | 'z' => return self.timezone(moment.timezone),
            'Y' => {
                let signs = Digits::parse(self.token)?.map(|digits| digits.signs).filter(|&signs| signs > 1);
                let modulus = self.most.or(signs).and_then(|kept| 10_i128.checked_pow(kept as u32));
                i128::from(year).abs() % modulus.unwrap_or(i128::MAX)
            }
            'M' => month.into(),
            'D' => day.into(),
            'd' => today() - day_number(year, 1, 1) + 1,
            'F' => today().rem_euclid(7) + 1,
            'W' => week(today(), [-1, 0, 1].map(|offset| day_number(year + offset, 1, 1))),
            'w' => week(today(), [-1, 0, 1].map(month_start)),
            'H' => hour.into(),
            'h' => ((hour + 11) % 12 + 1).into(),
            'm' => moment.minute.into(),
            _ => moment.second.into(),
        };
        Ok(self.padded(integer::write(
            &number.to_string(),
            self.token,
            self.modifier == Some('o'),
            self.least.unwrap_or(0),
        )?))
    }

    fn padded(&self, text: String) -> String {
        let padding = " ".repeat(self.least.unwrap_or(0).saturating_sub(text.chars().count()));
        text + &padding
    }

    fn name(&self, name: &str) -> String {
        let is_cut = self.most.is_some_and(|most| most < name.len());
        let name =
            &name[..if is_cut { self.least.unwrap_or(3).max(3).min(self.most.unwrap_or(3)) } else { name.len() }];
        self.padded(match self.token {
            "N" => name.to_uppercase(),
            "Nn" => name.into(),
            _ => name.to_lowercase(),
        })
    }

    /// The digits of a fraction are read from the left, so its picture is that of an integer backwards.
    fn fraction(&self, attoseconds: u64) -> XPathResult<String> {
        let backwards = |text: &str| text.chars().rev().collect::<String>();
        let picture = Digits::parse(&backwards(self.token))?.unwrap_or(Digits {
            zero: '0',
            mandatory: 1,
            signs: 1,
            separators: Vec::new(),
        });
        let mandatory = picture.mandatory.max(self.least.unwrap_or(0));
        let most =
            if picture.signs > 1 { picture.signs.max(self.most.unwrap_or(0)) } else { self.most.unwrap_or(usize::MAX) }
                .max(mandatory);
        let all = format!("{attoseconds:018}");
        let digits = all[..most.min(all.len())].trim_end_matches('0');
        Ok(backwards(&Digits { mandatory, ..picture }.write(&backwards(digits))))
    }

    fn timezone(&self, timezone: Option<i16>) -> XPathResult<String> {
        let Some(offset) = timezone else { return Ok(if self.token == "Z" { "J" } else { "" }.into()) };
        let (hours, minutes) = (offset.unsigned_abs() / 60, offset.unsigned_abs() % 60);
        if self.token == "Z" && minutes == 0 && hours <= 12 {
            return Ok(char::from(b"YXWVUTSRQPONZABCDEFGHIKLM"[(offset / 60 + 12) as usize]).into());
        }
        if offset == 0 && self.modifier == Some('t') {
            return Ok("Z".into());
        }
        let digits = Digits::parse(self.token)?.unwrap_or(Digits {
            zero: '0',
            mandatory: 4,
            signs: 4,
            separators: vec![(2, ':')],
        });
        let text = match digits.separators.first() {
            None if digits.signs <= 2 && minutes == 0 => digits.write(&hours.to_string()),
            None if digits.signs <= 2 => {
                let minutes: String =
                    format!("{minutes:02}").bytes().map(|digit| in_family(digit, digits.zero)).collect();
                format!("{}:{minutes}", digits.write(&hours.to_string()))
            }
            _ => digits.write(&(hours * 100 + minutes).to_string()),
        };
        Ok([if self.component == 'z' { "GMT" } else { "" }, if offset < 0 { "-" } else { "+" }, &text].concat())
    }
}
