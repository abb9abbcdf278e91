//! Reads dates and times by the patterns of Java's `DateTimeFormatter`, which ODCS prescribes for `format`.
//!
//! Contracts often write `YYYY-MM-DD` and a bare `T`, which Java would misread or refuse. Here they mean what was meant.

use xmlproof_datatypes::{DateKind, DateTime, Version};

use super::Scalar;

const MONTHS: &str = "January February March April May June July August September October November December";
/// From the day of the week of 1970-01-01.
const WEEKDAYS: &str = "Thursday Friday Saturday Sunday Monday Tuesday Wednesday";

#[derive(Debug)]
pub(crate) struct DateFormat {
    parts: Vec<Part>,
    kind: DateKind,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Literal(char),
    /// A pattern letter, and how often it is repeated.
    Letters(char, usize),
    /// The parts before this position may be absent together.
    OptionalUntil(usize),
}

/// What has been read so far.
#[derive(Clone, Copy)]
struct Reading<'a> {
    rest: &'a str,
    year: u32,
    month: u32,
    day: u32,
    hour: u32,
    minute: u32,
    second: u32,
    fraction: &'a str,
    /// Whether it is afternoon, on a clock of twelve hours.
    is_pm: Option<bool>,
    weekday: Option<u32>,
    timezone: Option<i16>,
}

impl DateFormat {
    /// Reads `pattern`, or says why it cannot be used.
    pub fn new(pattern: &str) -> Result<Self, &'static str> {
        let (mut parts, mut open, mut is_quoted) = (Vec::new(), Vec::new(), false);
        let mut characters = pattern.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\'' if characters.next_if_eq(&'\'').is_some() => parts.push(Part::Literal('\'')),
                '\'' => is_quoted = !is_quoted,
                _ if is_quoted => parts.push(Part::Literal(character)),
                '[' => {
                    open.push(parts.len());
                    parts.push(Part::OptionalUntil(0));
                }
                ']' => {
                    let start = open.pop().ok_or("it closes a bracket that is not open")?;
                    parts[start] = Part::OptionalUntil(parts.len());
                }
                _ if "yuYMLdDEaHkhKmsSXxZz".contains(character) => {
                    let count = 1 + std::iter::from_fn(|| characters.next_if_eq(&character)).count();
                    parts.push(Part::Letters(character, count));
                }
                _ if character == '%' || (character.is_ascii_alphabetic() && character != 'T') => {
                    return Err("write it as in dd.MM.yyyy HH:mm:ss, with the letters y M d E a H k h K m s S X x Z z");
                }
                _ => parts.push(Part::Literal(character)),
            }
        }
        let has =
            |letters: &str| parts.iter().any(|part| matches!(part, Part::Letters(one, _) if letters.contains(*one)));
        let kind = match (has("yuYMLdD"), has("HkhKms")) {
            _ if is_quoted || !open.is_empty() => return Err("a quote or a bracket is not closed"),
            _ if has("D") && !has("ML") => return Err("a day of the year is not supported"),
            (true, true) => DateKind::DateTime,
            (true, false) => DateKind::Date,
            (false, true) => DateKind::Time,
            (false, false) => return Err("it has no part of a date or time"),
        };
        Ok(Self { parts, kind })
    }

    /// The type of what it reads. ODCS 3.0 calls all three `date`.
    pub fn scalar(&self) -> Scalar {
        match self.kind {
            DateKind::Date => Scalar::Date,
            DateKind::Time => Scalar::Time,
            _ => Scalar::Timestamp,
        }
    }

    /// The moment that all of `text` spells.
    pub fn read(&self, text: &str) -> Option<DateTime> {
        let mut reading = Reading::start(text);
        // For each open optional section: where it ends, and what was read before it.
        let (mut position, mut optional) = (0, Vec::<(usize, Reading<'_>)>::new());
        while let Some(&part) = self.parts.get(position) {
            optional.retain(|(end, _)| *end > position);
            position += 1;
            let fits = match part {
                Part::Literal(character) => reading.skip(character.encode_utf8(&mut [0; 4])),
                Part::Letters(letter, count) => reading.letters(letter, count).is_some(),
                Part::OptionalUntil(end) => {
                    optional.push((end, reading));
                    true
                }
            };
            if !fits {
                (position, reading) = optional.pop()?;
            }
        }
        reading.finish(self.kind)
    }
}

impl<'a> Reading<'a> {
    /// The year is a leap year, for a pattern without one.
    fn start(rest: &'a str) -> Self {
        let (is_pm, weekday, timezone) = (None, None, None);
        Self {
            rest,
            year: 1972,
            month: 1,
            day: 1,
            hour: 0,
            minute: 0,
            second: 0,
            fraction: "0",
            is_pm,
            weekday,
            timezone,
        }
    }

    fn skip(&mut self, expected: &str) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn digits(&mut self, least: usize, most: usize) -> Option<&'a str> {
        let count = self.rest.bytes().take(most).take_while(u8::is_ascii_digit).count();
        let digits;
        (digits, self.rest) = (count >= least).then(|| self.rest.split_at(count))?;
        Some(digits)
    }

    fn number(&mut self, least: usize, most: usize) -> Option<u32> {
        self.digits(least, most.max(least))?.parse().ok()
    }

    /// The position of the next word among `names`. Fewer than four letters stand for a name's first three.
    fn name(&mut self, names: &str, count: usize) -> Option<u32> {
        let spellings = names.split(' ').map(|name| if count < 4 { name.get(..3).unwrap_or(name) } else { name });
        let is_next = |name: &str| self.rest.get(..name.len()).is_some_and(|next| next.eq_ignore_ascii_case(name));
        let (position, name) = (0..).zip(spellings).find(|(_, name)| is_next(name))?;
        self.rest = &self.rest[name.len()..];
        Some(position)
    }

    fn letters(&mut self, letter: char, count: usize) -> Option<()> {
        match letter {
            'y' | 'u' | 'Y' if count == 2 => self.year = 2000 + self.number(2, 2)?,
            'y' | 'u' | 'Y' => self.year = self.number(count, 4)?,
            'M' | 'L' if count > 2 => self.month = 1 + self.name(MONTHS, count)?,
            'M' | 'L' => self.month = self.number(count, 2)?,
            'd' | 'D' => self.day = self.number(count, 2)?,
            'E' => self.weekday = Some(self.name(WEEKDAYS, count)?),
            'a' => self.is_pm = Some(self.name("AM PM", 4)? == 1),
            'H' | 'k' | 'h' | 'K' => {
                let hours = [('H', 0..=23), ('k', 1..=24), ('h', 1..=12), ('K', 0..=11)];
                let hour = self.number(count, 2)?;
                self.hour =
                    hours.iter().any(|(one, range)| *one == letter && range.contains(&hour)).then_some(hour % 24)?;
            }
            'm' => self.minute = self.number(count, 2)?,
            's' => self.second = self.number(count, 2)?,
            'S' => self.fraction = self.digits(count, count)?,
            _ => self.timezone = Some(self.offset(letter, count)?),
        }
        Some(())
    }

    /// Minutes ahead of UTC. `X` and `x` say exactly how these are written; ODCS itself uses `Z` for any spelling.
    fn offset(&mut self, letter: char, count: usize) -> Option<i16> {
        let is_named = letter == 'z' && (self.skip("UTC") || self.skip("GMT"));
        let sign = match () {
            () if self.skip("+") => 1,
            () if self.skip("-") => -1,
            () => return (is_named || (letter != 'x' && self.skip("Z"))).then_some(0),
        };
        let (hours, has_colon) = (self.number(2, 2)?, self.skip(":"));
        let minutes = self.number(2, 2).or((count == 1 && !has_colon).then_some(0))?;
        let is_well_spelt = matches!(letter, 'Z' | 'z') || has_colon == matches!(count, 3 | 5);
        (is_well_spelt && hours <= 14 && minutes < 60).then(|| sign * (60 * hours + minutes) as i16)
    }

    fn finish(self, kind: DateKind) -> Option<DateTime> {
        let Self { year, month, day, minute, second, fraction, timezone, .. } = self;
        let hour = match self.is_pm {
            Some(is_pm) if self.hour <= 12 => self.hour % 12 + 12 * u32::from(is_pm),
            _ => self.hour,
        };
        let iso = format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{fraction}");
        let local = DateTime::parse(DateKind::DateTime, &iso, Version::V1_1)?;
        let seconds = local.instant(0).0 - DateTime::from_unix_seconds(0)?.instant(0).0;
        let weekday = seconds.div_euclid(86_400).rem_euclid(7) as u32;
        let fits = self.rest.is_empty() && self.weekday.is_none_or(|written| written == weekday);
        fits.then(|| DateTime { timezone, ..local }.to_kind(kind))
    }
}
