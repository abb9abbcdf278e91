//! Guesses what an invalid value was meant to be. A guess is offered only if it is valid, and unambiguous.

use xmlproof_diagnostics::wording::near_miss;

use crate::datatype::Shape;
use crate::lexical::Syntax;
use crate::whitespace::{trim, words};
use crate::{Datatype, DateKind};

/// Longer texts are not mistyped values.
const LONGEST_TEXT: usize = 256;

impl Datatype {
    /// A valid text that the invalid `text` was probably meant to be.
    pub(crate) fn repair(&self, text: &str) -> Option<String> {
        // Without the document's scope, an assertion cannot be tried on a guess.
        if self.has_assertions || text.len() > LONGEST_TEXT {
            return None;
        }
        self.guesses(trim(text)).into_iter().find(|guess| guess != text && self.check(guess, &()).is_ok())
    }

    fn guesses(&self, text: &str) -> Vec<String> {
        let mut guesses = vec![text.to_owned()];
        if let Some(enumeration) = &self.facets.enumeration {
            let values = || enumeration.values.iter().map(|literal| literal.text.as_str());
            let same_letters = values().find(|value| value.eq_ignore_ascii_case(text));
            // `USX` is as close to `USD` as to `USN`. A tie goes to the first, so the list read backwards shows one.
            let nearest = || near_miss(text, values(), |value| value);
            let only_nearest =
                || nearest().filter(|&first| near_miss(text, values().rev(), |value| value) == Some(first));
            guesses.extend(same_letters.or_else(only_nearest).map(String::from));
        }
        match &self.shape {
            Shape::Atomic(Syntax::Boolean) => guesses.extend(boolean(text).map(|truth| truth.to_string())),
            Shape::Atomic(Syntax::Decimal | Syntax::Integer) => guesses.extend(number(text)),
            Shape::Atomic(Syntax::Float | Syntax::Double) => {
                guesses.extend(special_float(text).into_iter().chain(number(text)))
            }
            Shape::Atomic(Syntax::Date(kind)) => guesses.extend(date_and_time(*kind, text)),
            Shape::Atomic(Syntax::Language) => guesses.push(text.replace('_', "-")),
            Shape::Atomic(Syntax::Duration) => guesses.push(text.to_uppercase()),
            Shape::Union(members) => guesses.extend(members.candidates.iter().filter_map(|member| member.repair(text))),
            _ => {}
        }
        if !self.facets.patterns.is_empty() {
            guesses.extend([text.to_uppercase(), text.to_lowercase(), words(text).collect()]);
        }
        guesses
    }
}

fn boolean(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" | "on" => Some(true),
        "false" | "no" | "n" | "off" => Some(false),
        _ => None,
    }
}

fn special_float(text: &str) -> Option<String> {
    match text.to_lowercase().trim_start_matches('+') {
        "inf" | "infinity" => Some("INF".into()),
        "-inf" | "-infinity" => Some("-INF".into()),
        "nan" => Some("NaN".into()),
        _ => None,
    }
}

/// Respellings of a number with a decimal comma, grouped digits or an exponent.
fn number(text: &str) -> Vec<String> {
    let plain = text.replace([' ', '\u{A0}', '\u{202F}', '\''], "").replace('−', "-");
    let is_grouped = |whole: &str, mark: char| whole.split(mark).skip(1).all(|group| group.len() == 3);
    let respelt = match (plain.rsplit_once(','), plain.rsplit_once('.')) {
        (Some((whole, fraction)), Some(_)) if !fraction.contains('.') && is_grouped(whole, '.') => {
            format!("{}.{fraction}", whole.replace('.', ""))
        }
        (Some(_), Some((whole, _))) if is_grouped(whole, ',') => plain.replace(',', ""),
        (Some((whole, _)), None) if whole.contains(',') && is_grouped(&plain, ',') => plain.replace(',', ""),
        // `1,234` is a thousand in one country and little over one in the next.
        (Some((whole, fraction)), None) if fraction.len() != 3 || whole == "0" => plain.replace(',', "."),
        _ => plain,
    };
    let exact = crate::Decimal::parse_scientific(&respelt).map(|number| number.to_string());
    [respelt].into_iter().chain(exact).collect()
}

/// The text with ISO separators and padding, without a time that the type has no room for.
fn date_and_time(kind: DateKind, text: &str) -> Option<String> {
    let text = text.to_uppercase();
    let (day, time) = text.split_once(['T', ' ']).unwrap_or((&text, ""));
    match kind {
        DateKind::Date => date(day),
        DateKind::DateTime => Some(format!("{}T{}", date(day)?, clock(if time.is_empty() { "0:00" } else { time })?)),
        DateKind::Time => clock(&text),
        _ => None,
    }
}

fn date(text: &str) -> Option<String> {
    let fields: Vec<u32> = text.split(['-', '/', '.']).map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let (year, month, day) = match fields[..] {
        [packed] if text.len() == 8 => (packed / 10_000, packed / 100 % 100, packed % 100),
        [year @ 1000..=9999, month, day] => (year, month, day),
        // With the year last, the day comes first in some countries and second in others; only dots are never American.
        [day, month, year @ 1000..=9999] if day > 12 || day == month || text.contains('.') => (year, month, day),
        [month, day @ 13..=31, year @ 1000..=9999] => (year, month, day),
        _ => return None,
    };
    Some(format!("{year:04}-{month:02}-{day:02}"))
}

fn clock(text: &str) -> Option<String> {
    let (time, zone) = text.split_at(text.find(['Z', 'U', '+', '-']).unwrap_or(text.len()));
    let zone = match (zone, zone.len()) {
        ("UTC", _) => "Z".into(),
        (_, 3) => format!("{zone}:00"),
        (_, 5) => format!("{}:{}", zone.get(..3)?, zone.get(3..)?),
        _ => zone.into(),
    };
    match trim(time).split(':').collect::<Vec<_>>()[..] {
        [hour, minute] => Some(format!("{hour:0>2}:{minute}:00{zone}")),
        [hour, minute, second] => Some(format!("{hour:0>2}:{minute}:{}{zone}", second.replace(',', "."))),
        _ => None,
    }
}
