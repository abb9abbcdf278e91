//! Spells the text of a simple type as a JSON number, boolean, array or string.

use xmlproof_datatypes::{Builtin, Datatype, words};
use xmlproof_json::push_quoted;

/// Appends `text` as the JSON value that suits its type. What is not valid for the type stays a string.
///
/// Returns whether converting back gives the same spelling.
pub fn push_value(json: &mut String, declared: Option<&Datatype>, text: &str) -> bool {
    let Some(declared) = declared else {
        push_quoted(json, text);
        return true;
    };
    let datatype = declared.member_for(text, &()).map_or(declared, |member| member);
    let is_patterned = has_pattern(declared) || has_pattern(datatype);
    let Some(item) = datatype.item_type() else { return push_atom(json, datatype, is_patterned, text) };
    let mut is_same = text.is_empty() || words(text).eq(text.split(' '));
    json.push('[');
    for (index, word) in words(text).enumerate() {
        json.push_str(if index > 0 { ", " } else { "" });
        let member = item.member_for(word, &()).unwrap_or(item);
        is_same &= push_atom(json, member, is_patterned || has_pattern(item) || has_pattern(member), word);
    }
    json.push(']');
    is_same
}

fn has_pattern(datatype: &Datatype) -> bool {
    !datatype.facets().patterns.is_empty()
}

/// A pattern may demand a spelling that JSON does not have, as `\d{3}` does of `007`. So an integer or boolean with a
/// pattern is always a string, and a decimal is one when it must be. Returns whether the spelling is kept.
fn push_atom(json: &mut String, datatype: &Datatype, is_patterned: bool, text: &str) -> bool {
    let (start, trimmed) = (json.len(), text.trim_ascii());
    let is_typed = match (datatype.nearest_builtin().primitive(), trimmed) {
        (primitive, _)
            if is_patterned
                && (primitive == Builtin::Boolean || datatype.nearest_builtin().derives_from(Builtin::Integer)) =>
        {
            false
        }
        (Builtin::Boolean, "true" | "1" | "false" | "0") => {
            json.push_str(if matches!(trimmed, "true" | "1") { "true" } else { "false" });
            true
        }
        (Builtin::Decimal | Builtin::Float | Builtin::Double, _) => push_number(json, trimmed),
        _ => false,
    };
    if !is_typed || (is_patterned && json[start..] != *trimmed) {
        json.truncate(start);
        push_quoted(json, text);
        return true;
    }
    json[start..] == *text
}

/// Appends an XSD number in JSON's grammar, which has no `+`, no leading zeros and no bare point. Every digit stays.
fn push_number(json: &mut String, number: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = number.strip_prefix(['+', '-']).unwrap_or(number);
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let power = exponent.get(1..).map(|power| power.strip_prefix(['+', '-']).unwrap_or(power));
    let significant = whole.trim_start_matches('0');
    json.extend([
        if number.starts_with('-') { "-" } else { "" },
        if significant.is_empty() { "0" } else { significant },
        if fraction.is_empty() { "" } else { "." },
        fraction,
        exponent,
    ]);
    let has_digits = !whole.is_empty() || !fraction.is_empty();
    has_digits
        && is_digits(whole)
        && is_digits(fraction)
        && power.is_none_or(|power| !power.is_empty() && is_digits(power))
}
