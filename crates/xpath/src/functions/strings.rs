//! Functions on strings (Functions and Operators, 7.2 to 7.5). The one collation compares code points.

use hashbrown::HashMap;
use xmlproof_datatypes::Builtin;

use super::{
    CODEPOINT_COLLATION, COLLATION, Call, DOUBLE, Function, Implied, OPTIONAL_ATOM, OPTIONAL_STRING, Parameter, STRING,
    Wanted, function, integer, maybe, sequence, string, truth,
};
use crate::DynamicError;
use crate::atom::{Atom, Sequence};
use crate::error::Outcome;

const SEARCH: &[Parameter] = &[OPTIONAL_STRING, OPTIONAL_STRING, COLLATION];

pub(super) const ALL: &[Function] = &[
    function("string", &[Parameter::Optional(Wanted::Item)], |call| {
        string(call.items(0).first().map(|item| call.evaluator.text(item)).unwrap_or_default())
    })
    .implying(Implied::ContextItem),
    function("string-length", &[OPTIONAL_STRING], |call| integer(call.text(0).chars().count()))
        .implying(Implied::ContextString),
    function("normalize-space", &[OPTIONAL_STRING], |call| {
        string(call.text(0).split_ascii_whitespace().collect::<Vec<_>>().join(" "))
    })
    .implying(Implied::ContextString),
    function("concat", &[OPTIONAL_ATOM, OPTIONAL_ATOM], |call| {
        string((0..call.arguments.len()).filter_map(|index| call.atom(index)).map(Atom::text).collect::<String>())
    })
    .variadic(),
    function("string-join", &[Parameter::Many(Wanted::Atomic(Builtin::String)), STRING], string_join),
    function("substring", &[OPTIONAL_STRING, DOUBLE, DOUBLE], substring).last_optional(),
    function("upper-case", &[OPTIONAL_STRING], |call| string(call.text(0).to_uppercase())),
    function("lower-case", &[OPTIONAL_STRING], |call| string(call.text(0).to_lowercase())),
    function("translate", &[OPTIONAL_STRING, STRING, STRING], translate),
    function("contains", SEARCH, |call| truth(call.text(0).contains(call.text(1)))).last_optional(),
    function("starts-with", SEARCH, |call| truth(call.text(0).starts_with(call.text(1)))).last_optional(),
    function("ends-with", SEARCH, |call| truth(call.text(0).ends_with(call.text(1)))).last_optional(),
    function("substring-before", SEARCH, |call| string(around(call).0)).last_optional(),
    function("substring-after", SEARCH, |call| string(around(call).1)).last_optional(),
    function("compare", SEARCH, |call| maybe(order(call).map(|order| Atom::integer(order as i32)))).last_optional(),
    function("codepoint-equal", &[OPTIONAL_STRING, OPTIONAL_STRING], |call| {
        maybe(order(call).map(|order| Atom::boolean(order.is_eq())))
    }),
    function("string-to-codepoints", &[OPTIONAL_STRING], |call| {
        call.evaluator.allow_items(call.text(0).len())?;
        sequence(&mut call.text(0).chars().map(|character| Atom::integer(u32::from(character))))
    }),
    function("codepoints-to-string", &[Parameter::Many(Wanted::Atomic(Builtin::Integer))], |call| {
        string(call.atoms(0).map(character).collect::<Outcome<String>>()?)
    }),
    function("default-collation", &[], |_| string(CODEPOINT_COLLATION)),
];

fn string_join<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    call.evaluator.spend(call.items(0).len().saturating_mul(call.text(1).len()))?;
    string(call.atoms(0).filter_map(Atom::as_str).collect::<Vec<_>>().join(call.text(1)))
}

fn substring<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let window = call.window(1, call.text(0).len());
    string(call.text(0).chars().skip(window.start).take(window.len()).collect::<String>())
}

fn translate<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let (mut table, mut replacements) = (HashMap::new(), call.text(2).chars());
    for character in call.text(1).chars() {
        table.entry(character).or_insert(replacements.next());
    }
    let translated = call.text(0).chars().filter_map(|character| *table.get(&character).unwrap_or(&Some(character)));
    string(translated.collect::<String>())
}

fn around<'c>(call: &'c Call<'_, '_>) -> (&'c str, &'c str) {
    call.text(0).split_once(call.text(1)).unwrap_or_default()
}

fn order(call: &Call<'_, '_>) -> Option<std::cmp::Ordering> {
    Some(call.atom(0)?.as_str().cmp(&call.atom(1)?.as_str()))
}

fn character(code_point: &Atom<'_>) -> Outcome<char> {
    let character = code_point.as_decimal().and_then(|number| char::from_u32(number.to_i64()?.try_into().ok()?));
    character
        .filter(|&character| xmlproof_xml::is_char(character))
        .ok_or_else(|| DynamicError::new("FOCH0001", format!("{} is not an XML character", code_point.describe())))
}
