//! Functions on durations, dates and times (Functions and Operators, 5.2, 10.5, 10.7 and 16).

use xmlproof_datatypes::{Builtin, Data, DateKind, DateTime, Decimal, Duration};

use super::{Call, Function, Parameter, function, maybe, optional_of};
use crate::DynamicError;
use crate::arithmetic::year_overflow;
use crate::cast::cast;
use crate::error::XPathResult;
use crate::value::{Atom, Sequence};

const DURATION: Parameter = optional_of(Builtin::Duration);
const DATE_TIME: Parameter = optional_of(Builtin::DateTime);
const DATE: Parameter = optional_of(Builtin::Date);
const TIME: Parameter = optional_of(Builtin::Time);
const TIMEZONE: Parameter = optional_of(Builtin::DayTimeDuration);

/// In the order of [`Duration::components`].
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
}

pub(super) const ALL: &[Function] = &[
    function("years-from-duration", &[DURATION], |call| field(call, Field::Year)),
    function("months-from-duration", &[DURATION], |call| field(call, Field::Month)),
    function("days-from-duration", &[DURATION], |call| field(call, Field::Day)),
    function("hours-from-duration", &[DURATION], |call| field(call, Field::Hour)),
    function("minutes-from-duration", &[DURATION], |call| field(call, Field::Minute)),
    function("seconds-from-duration", &[DURATION], |call| field(call, Field::Second)),
    function("year-from-dateTime", &[DATE_TIME], |call| field(call, Field::Year)),
    function("month-from-dateTime", &[DATE_TIME], |call| field(call, Field::Month)),
    function("day-from-dateTime", &[DATE_TIME], |call| field(call, Field::Day)),
    function("hours-from-dateTime", &[DATE_TIME], |call| field(call, Field::Hour)),
    function("minutes-from-dateTime", &[DATE_TIME], |call| field(call, Field::Minute)),
    function("seconds-from-dateTime", &[DATE_TIME], |call| field(call, Field::Second)),
    function("year-from-date", &[DATE], |call| field(call, Field::Year)),
    function("month-from-date", &[DATE], |call| field(call, Field::Month)),
    function("day-from-date", &[DATE], |call| field(call, Field::Day)),
    function("hours-from-time", &[TIME], |call| field(call, Field::Hour)),
    function("minutes-from-time", &[TIME], |call| field(call, Field::Minute)),
    function("seconds-from-time", &[TIME], |call| field(call, Field::Second)),
    function("timezone-from-dateTime", &[DATE_TIME], timezone_of),
    function("timezone-from-date", &[DATE], timezone_of),
    function("timezone-from-time", &[TIME], timezone_of),
    function("adjust-dateTime-to-timezone", &[DATE_TIME, TIMEZONE], adjust).last_optional(),
    function("adjust-date-to-timezone", &[DATE, TIMEZONE], adjust).last_optional(),
    function("adjust-time-to-timezone", &[TIME, TIMEZONE], adjust).last_optional(),
    function("dateTime", &[DATE, TIME], join),
    function("current-dateTime", &[], |call| current(call, Builtin::DateTime)),
    function("current-date", &[], |call| current(call, Builtin::Date)),
    function("current-time", &[], |call| current(call, Builtin::Time)),
    function("implicit-timezone", &[], |call| maybe(Some(offset(call.evaluator.timezone())))),
];

fn moment(call: &Call<'_, '_>, index: usize) -> Option<DateTime> {
    call.atom(index)?.as_date_time().copied()
}

fn offset<'a>(minutes: i16) -> Atom<'a> {
    Atom::duration(Builtin::DayTimeDuration, Duration::from_seconds((i32::from(minutes) * 60).into()))
}

fn field<'a>(call: &Call<'_, 'a>, field: Field) -> XPathResult<Sequence<'a>> {
    let fields = call.atom(0).and_then(Atom::as_duration).map(Duration::components).or_else(|| {
        let at = moment(call, 0)?;
        Some([at.year.into(), at.month.into(), at.day.into(), at.hour.into(), at.minute.into(), at.seconds()])
    });
    let number = fields.map(|fields: [Decimal; 6]| fields[field as usize].clone());
    maybe(
        number.map(|number| {
            Atom::decimal(if field == Field::Second { Builtin::Decimal } else { Builtin::Integer }, number)
        }),
    )
}

fn timezone_of<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    maybe(moment(call, 0).and_then(|moment| moment.timezone).map(offset))
}

fn adjust<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let timezone = if call.has(1) { call.atom(1).map(minutes).transpose()? } else { Some(call.evaluator.timezone()) };
    let Some((atom, moment)) = call.atom(0).zip(moment(call, 0)) else { return maybe(None) };
    let adjusted = moment.adjusted(timezone).ok_or_else(year_overflow)?;
    maybe(Some(Atom::new(atom.builtin().primitive(), Data::DateTime(adjusted))))
}

fn minutes(timezone: &Atom<'_>) -> XPathResult<i16> {
    let seconds = timezone.as_duration().and_then(|duration| duration.seconds.to_i64());
    let minutes = seconds.filter(|seconds| seconds % 60 == 0 && seconds.unsigned_abs() <= 14 * 3600);
    minutes
        .map(|seconds| (seconds / 60) as i16)
        .ok_or_else(|| DynamicError::new("FODT0003", format!("{} is not a timezone", timezone.describe())))
}

fn join<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let Some((date, time)) = moment(call, 0).zip(moment(call, 1)) else { return maybe(None) };
    if date.timezone.zip(time.timezone).is_some_and(|(one, other)| one != other) {
        return Err(DynamicError::new("FORG0008", "the date and the time have different timezones"));
    }
    let DateTime { year, month, day, .. } = date;
    let joined =
        DateTime { kind: DateKind::DateTime, year, month, day, timezone: date.timezone.or(time.timezone), ..time };
    maybe(Some(Atom::new(Builtin::DateTime, Data::DateTime(joined))))
}

fn current<'a>(call: &Call<'_, 'a>, builtin: Builtin) -> XPathResult<Sequence<'a>> {
    let now = DateTime { timezone: Some(call.evaluator.timezone()), ..call.evaluator.now };
    maybe(Some(cast(Atom::new(Builtin::DateTime, Data::DateTime(now)), builtin)?))
}
