//! Spells a JSON value as its simple type wants it.

use xmlproof_datatypes::{Builtin, Datatype, Decimal};
use xmlproof_json::{Kind, Source, Value};
use xmlproof_xml::is_space;

use crate::Refusal;
use crate::codes::WRONG_SHAPE;
use crate::to_xml::pen::scalar;

/// The text for `value`, if that is not simply its own: a list for an array, or a decimal for `1e3`.
pub fn respell(source: &Source, datatype: &Datatype, value: Value) -> Result<Option<String>, Refusal> {
    if value.kind() != Kind::Array || !datatype.contains_list() {
        return Ok(decimal(datatype, value));
    }
    let (mut words, mut scratch) = (Vec::new(), String::new());
    for item in value.items() {
        let word = scalar(source, item, &mut scratch)?;
        if word.is_empty() || word.contains(is_space) {
            let message = |path: &str| format!("{path} is not one word, as an item of a list must be");
            return Err(source.error(WRONG_SHAPE, item, message).into());
        }
        words.push(datatype.item_type().and_then(|item_type| decimal(item_type, item)).unwrap_or_else(|| word.into()));
    }
    Ok(Some(words.join(" ")))
}

/// Decimals have no exponent and integers no point, but JSON writers give `1e-7` and `3.0`.
fn decimal(datatype: &Datatype, value: Value) -> Option<String> {
    let is_misspelt = value.kind() == Kind::Number && has_foreign_number(datatype, value);
    is_misspelt.then(|| Decimal::parse_scientific(value.spelling())).flatten().map(|decimal| decimal.to_string())
}

/// Whether `number` has an exponent or a point that its decimal type does not allow.
#[inline]
pub fn has_foreign_number(datatype: &Datatype, number: Value) -> bool {
    let builtin = datatype.nearest_builtin();
    let is_foreign = |byte| byte | 0x20 == b'e' || (byte == b'.' && builtin != Builtin::Decimal);
    number.spelling().bytes().any(is_foreign) && builtin.primitive() == Builtin::Decimal
}
