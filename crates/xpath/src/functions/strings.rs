//! Functions on strings (Functions and Operators, 7.2 to 7.5). The one collation compares code points.

use hashbrown::HashMap;
use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::wording::quote;

use super::{
    ATOMS, CODEPOINT_COLLATION, COLLATION, Call, DOUBLE, Function, ITEMS, Implied, OPTIONAL_ATOM, OPTIONAL_STRING,
    Parameter, STRING, Shortcut, VERSION_1_STRING, Wanted, function, integer, maybe, sequence, string, truth,
};
use crate::DynamicError;
use crate::error::XPathResult;
use crate::value::{Atom, Item, Sequence};

const SEARCH: &[Parameter] = &[OPTIONAL_STRING, OPTIONAL_STRING, COLLATION];

pub(super) const ALL: &[Function] = &[
    function("string", &[Parameter::Optional(Wanted::Item)], |call| match call.items(0) {
        [Item::Atom(atom)] => maybe(Some(atom.clone().into_text(Builtin::String))),
        [Item::Node(node)] => maybe(Some(Atom::Borrowed(Builtin::String, node.text()))),
        items => string(items.first().map(Item::text).transpose()?.unwrap_or_default()),
    })
    .implying(Implied::ContextItem)
    .with_shortcut(Shortcut::String),
    function(VERSION_1_STRING, &[ITEMS], |call| maybe(Some(version_1_string(call.items(0))?))).new_in_3(),
    function("string-length", &[OPTIONAL_STRING], |call| integer(call.text(0).chars().count()))
        .implying(Implied::ContextString)
        .with_shortcut(Shortcut::StringLength),
    function("normalize-space", &[OPTIONAL_STRING], normalize_space)
        .implying(Implied::ContextString)
        .with_shortcut(Shortcut::NormalizeSpace),
    function("normalize-unicode", &[OPTIONAL_STRING, STRING], normalize_unicode).last_optional(),
    function("concat", &[OPTIONAL_ATOM, OPTIONAL_ATOM], |call| {
        string((0..call.arguments.len()).filter_map(|index| call.atom(index)).map(Atom::text).collect::<String>())
    })
    .variadic(),
    function("string-join", &[ATOMS, STRING], string_join).last_optional(),
    function("substring", &[OPTIONAL_STRING, DOUBLE, DOUBLE], substring).last_optional(),
    function("upper-case", &[OPTIONAL_STRING], |call| change_case(call, u8::is_ascii_lowercase, str::to_uppercase))
        .with_shortcut(Shortcut::UpperCase),
    function("lower-case", &[OPTIONAL_STRING], |call| change_case(call, u8::is_ascii_uppercase, str::to_lowercase)),
    function("contains-token", &[Parameter::Many(Wanted::Atomic(Builtin::String)), STRING, COLLATION], |call| {
        let mut tokens = call.atoms(0).filter_map(Atom::as_str).flat_map(str::split_ascii_whitespace);
        truth(tokens.any(|token| token == call.text(1).trim_ascii()))
    })
    .last_optional()
    .new_in_3(),
    function("default-language", &[], |_| maybe(Some(Atom::Borrowed(Builtin::Language, "en")))).new_in_3(),
    function("translate", &[OPTIONAL_STRING, STRING, STRING], translate),
    function("contains", SEARCH, |call| truth(find(call).is_some())).last_optional(),
    function("starts-with", SEARCH, |call| truth(call.text(0).starts_with(call.text(1)))).last_optional(),
    function("ends-with", SEARCH, |call| truth(call.text(0).ends_with(call.text(1)))).last_optional(),
    function("substring-before", SEARCH, |call| call.part(0..find(call).unwrap_or(0))).last_optional(),
    function("substring-after", SEARCH, |call| {
        let length = call.text(0).len();
        call.part(find(call).map_or(length, |at| at + call.text(1).len())..length)
    })
    .last_optional()
    .with_shortcut(Shortcut::SubstringAfter),
    function("compare", SEARCH, |call| maybe(order(call).map(|order| Atom::integer(order as i64)))).last_optional(),
    function("codepoint-equal", &[OPTIONAL_STRING, OPTIONAL_STRING], |call| {
        maybe(order(call).map(|order| Atom::Boolean(order.is_eq())))
    }),
    function("string-to-codepoints", &[OPTIONAL_STRING], |call| {
        call.evaluator.allow_items(call.text(0).len())?;
        sequence(&mut call.text(0).chars().map(|character| Atom::integer(u32::from(character).into())))
    }),
    function("codepoints-to-string", &[Parameter::Many(Wanted::Atomic(Builtin::Integer))], |call| {
        string(call.atoms(0).map(character).collect::<XPathResult<String>>()?)
    }),
    function("default-collation", &[], |_| string(CODEPOINT_COLLATION)),
];

fn string_join<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    call.evaluator.spend(call.items(0).len().saturating_mul(call.text(1).len()))?;
    string(call.atoms(0).map(Atom::text).collect::<Vec<_>>().join(call.text(1)))
}

fn substring<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let window = call.window(1, call.text(0).len());
    let offset = |characters| call.text(0).char_indices().nth(characters).map_or(call.text(0).len(), |(at, _)| at);
    call.part(if call.text(0).is_ascii() { window } else { offset(window.start)..offset(window.end) })
}

fn translate<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let (mut table, mut replacements) = (HashMap::new(), call.text(2).chars());
    for character in call.text(1).chars() {
        table.entry(character).or_insert(replacements.next());
    }
    let translated = call.text(0).chars().filter_map(|character| *table.get(&character).unwrap_or(&Some(character)));
    string(translated.collect::<String>())
}

/// Where the second argument first is in the first.
fn find(call: &Call<'_, '_>) -> Option<usize> {
    find_in(call.text(0), call.text(1))
}

#[inline]
pub(crate) fn find_in(text: &str, sought: &str) -> Option<usize> {
    match *sought.as_bytes() {
        [byte] => text.bytes().position(|other| other == byte),
        _ => text.find(sought),
    }
}

/// The bytes that `normalize-space` keeps, if it only has to trim the ends.
#[inline]
pub(crate) fn trimmed(text: &str) -> Option<std::ops::Range<usize>> {
    let (inner, end) = (text.trim_ascii(), text.trim_ascii_end().len());
    (!inner.as_bytes().windows(2).any(|pair| pair[0] < b' ' || pair == b"  ")).then(|| end - inner.len()..end)
}

fn normalize_space<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    match trimmed(call.text(0)) {
        Some(kept) => call.part(kept),
        None => string(call.text(0).split_ascii_whitespace().collect::<Vec<_>>().join(" ")),
    }
}

/// Whether `text` is plainly unchanged by a change of case that `changes` these letters.
#[inline]
pub(crate) fn is_in_case(text: &str, changes: fn(&u8) -> bool) -> bool {
    text.bytes().all(|byte| byte.is_ascii() && !changes(&byte))
}

fn change_case<'a>(
    call: &Call<'_, 'a>,
    changes: fn(&u8) -> bool,
    change: fn(&str) -> String,
) -> XPathResult<Sequence<'a>> {
    if is_in_case(call.text(0), changes) { call.part(0..call.text(0).len()) } else { string(change(call.text(0))) }
}

fn normalize_unicode<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    match if call.has(1) { call.text(1).trim_ascii().to_uppercase() } else { "NFC".into() }.as_str() {
        "" => call.part(0..call.text(0).len()),
        form @ ("NFC" | "NFD" | "NFKC" | "NFKD") => string(in_normal_form(call.text(0), form)),
        form => Err(DynamicError::new("FOCH0003", format!("the normalization form {} is not supported", quote(form)))),
    }
}

/// JavaScript has the tables already, which keeps them out of the download.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn in_normal_form(text: &str, form: &str) -> String {
    js_sys::JsString::from(text).normalize(form).into()
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
fn in_normal_form(text: &str, form: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    match form {
        "NFC" => text.nfc().collect(),
        "NFD" => text.nfd().collect(),
        "NFKC" => text.nfkc().collect(),
        _ => text.nfkd().collect(),
    }
}

/// The string that XPath 1.0 makes of a value: that of its first item, and a number without an exponent.
pub fn version_1_string<'a>(items: &[Item<'a>]) -> XPathResult<Atom<'a>> {
    let text = |text| Atom::Borrowed(Builtin::String, text);
    Ok(match items.first() {
        None => text(""),
        Some(Item::Node(node)) => text(node.text()),
        Some(Item::Atom(Atom::Floating(_, number))) => {
            Atom::string(&(number + 0.0).to_string().replace("inf", "Infinity"))
        }
        Some(Item::Atom(atom)) => atom.clone().into_text(Builtin::String),
        Some(other) => Atom::string(&other.text()?),
    })
}

fn order(call: &Call<'_, '_>) -> Option<std::cmp::Ordering> {
    Some(call.atom(0)?.as_str().cmp(&call.atom(1)?.as_str()))
}

fn character(code_point: &Atom<'_>) -> XPathResult<char> {
    let character = code_point.as_decimal().and_then(|number| char::from_u32(number.to_i64()?.try_into().ok()?));
    character
        .filter(|&character| xmlproof_xml::is_char(character))
        .ok_or_else(|| DynamicError::new("FOCH0001", format!("{} is not an XML character", code_point.describe())))
}
