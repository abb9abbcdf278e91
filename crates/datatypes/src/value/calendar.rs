//! The proleptic Gregorian calendar, in which year 0 is a leap year.

pub(crate) const SECONDS_PER_DAY: u32 = 86_400;
/// The calendar repeats every 400 years.
pub(super) const DAYS_PER_CYCLE: u32 = 146_097;
pub(super) const MONTHS_PER_CYCLE: u32 = 4_800;

#[inline]
pub(crate) fn days_in_month(year: i64, month: u8) -> u8 {
    match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The days since 0000-03-01. Counting years from March puts each leap day last.
pub(super) fn day_number(year: i64, month: u8, day: u8) -> i128 {
    let year = year - i64::from(month <= 2);
    let (cycle, year) = (year.div_euclid(400), year.rem_euclid(400));
    let day_of_year = (153 * ((i64::from(month) + 9) % 12) + 2) / 5 + i64::from(day) - 1;
    i128::from(cycle) * i128::from(DAYS_PER_CYCLE) + i128::from(year * 365 + year / 4 - year / 100 + day_of_year)
}

/// The year, month and day of a [`day_number`], unless the year overflows.
pub(super) fn date_of(number: i128) -> Option<(i64, u8, u8)> {
    let cycle = i64::try_from(number.div_euclid(DAYS_PER_CYCLE.into())).ok()?;
    let day = number.rem_euclid(DAYS_PER_CYCLE.into()) as i64;
    let year = (day - day / 1_460 + day / 36_524 - day / 146_096) / 365;
    let day_of_year = day - (year * 365 + year / 4 - year / 100);
    let months_since_march = (5 * day_of_year + 2) / 153;
    let month = (months_since_march + 2) % 12 + 1;
    let year = cycle.checked_mul(400)?.checked_add(year + i64::from(month <= 2))?;
    Some((year, month as u8, (day_of_year - (153 * months_since_march + 2) / 5 + 1) as u8))
}
