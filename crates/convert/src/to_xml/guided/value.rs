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
    let builtin = datatype.nearest_builtin();
    let foreign: &[char] = if builtin.derives_from(Builtin::Integer) { &['e', 'E', '.'] } else { &['e', 'E'] };
    let is_misspelt =
        value.kind() == Kind::Number && builtin.primitive() == Builtin::Decimal && value.spelling().contains(foreign);
    is_misspelt.then(|| Decimal::parse_scientific(value.spelling())).flatten().map(|decimal| decimal.to_string())
}
