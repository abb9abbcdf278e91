//! Writes numbers, dates and times by a picture, in English (Functions and Operators, 4.6, 4.7 and 9.8).

mod date;
mod integer;
mod number;
mod words;

pub use number::{DecimalFormat, format_number};
use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::wording::quote;

use super::{Call, Function, OPTIONAL_STRING, Parameter, STRING, Wanted, function, maybe, optional_of, string};
use crate::DynamicError;
use crate::error::XPathResult;
use crate::value::Sequence;

const fn date_function(name: &'static str, parameters: &'static [Parameter]) -> Function {
    function(name, parameters, format_moment).last_optional().last_optional().last_optional()
}

pub(super) const ALL: &[Function] = &[
    function("format-integer", &[optional_of(Builtin::Integer), STRING, OPTIONAL_STRING], |call| {
        let Some(number) = call.atom(0) else { return string("") };
        string(integer::format_integer(&number.text(), call.text(1))?)
    })
    .last_optional(),
    function("format-number", &[Parameter::Optional(Wanted::Number), STRING, OPTIONAL_STRING], |call| {
        match call.atom(2) {
            Some(name) => {
                Err(DynamicError::new("FODF1280", format!("there is no decimal format {}", quote(&name.text()))))
            }
            None => string(format_number(call.atom(0), call.text(1), &DecimalFormat::default())?),
        }
    })
    .last_optional(),
    date_function(
        "format-dateTime",
        &[optional_of(Builtin::DateTime), STRING, OPTIONAL_STRING, OPTIONAL_STRING, OPTIONAL_STRING],
    ),
    date_function(
        "format-date",
        &[optional_of(Builtin::Date), STRING, OPTIONAL_STRING, OPTIONAL_STRING, OPTIONAL_STRING],
    ),
    date_function(
        "format-time",
        &[optional_of(Builtin::Time), STRING, OPTIONAL_STRING, OPTIONAL_STRING, OPTIONAL_STRING],
    ),
];

fn format_moment<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    if call.has(2) && !call.has(4) {
        return Err(DynamicError::new("XPST0017", "a date is formatted with 2 or 5 arguments"));
    }
    let Some(moment) = call.atom(0).and_then(|atom| atom.as_date_time()) else { return maybe(None) };
    let (language, calendar) = (call.text(2), call.text(3).trim_start_matches("Q{}"));
    if !matches!(calendar, "" | "AD" | "ISO" | "CE") {
        return Err(DynamicError::new("FOFD1340", format!("the calendar {} is not supported", quote(calendar))));
    }
    let is_english = matches!(language.split('-').next(), Some("" | "en"));
    string(date::format(moment, call.text(1), is_english)?)
}
