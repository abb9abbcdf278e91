//! Recognises `xs:float` and `xs:double`, alone and in lists (XSD 1.1 Datatypes, 3.3.4 and 3.3.5).
//!
//! Measurements differ in sign and length from one to the next, so code that branches on their digits is
//! mispredicted all the time. This automaton has no branches: a byte's row of the table holds the next state for
//! every state, and a state is the shift that selects its own.

use crate::Version;

const BITS: u32 = 6;

const WRONG: u32 = 0;
const START: u32 = BITS;
const SIGN: u32 = 2 * BITS;
const BARE_POINT: u32 = 3 * BITS;
const EXPONENT_MARK: u32 = 4 * BITS;
const EXPONENT_SIGN: u32 = 5 * BITS;
// A number may end in these three.
const WHOLE: u32 = 6 * BITS;
const FRACTION: u32 = 7 * BITS;
const EXPONENT: u32 = 8 * BITS;

static ONE: [u64; 256] = table(false);
static LIST: [u64; 256] = table(true);

const fn next(state: u32, byte: u8, is_list: bool) -> u32 {
    match (state, byte) {
        (START, b'+' | b'-') => SIGN,
        (START | SIGN | WHOLE, b'0'..=b'9') => WHOLE,
        (START | SIGN, b'.') => BARE_POINT,
        (WHOLE, b'.') | (BARE_POINT | FRACTION, b'0'..=b'9') => FRACTION,
        (WHOLE | FRACTION, b'e' | b'E') => EXPONENT_MARK,
        (EXPONENT_MARK, b'+' | b'-') => EXPONENT_SIGN,
        (EXPONENT_MARK | EXPONENT_SIGN | EXPONENT, b'0'..=b'9') => EXPONENT,
        (START | WHOLE | FRACTION | EXPONENT, _) if is_list && xmlproof_xml::is_space(byte as char) => START,
        _ => WRONG,
    }
}

const fn table(is_list: bool) -> [u64; 256] {
    let mut rows = [0; 256];
    let mut cell = 0;
    while cell < 256 * (EXPONENT / BITS + 1) {
        let (byte, state) = (cell % 256, cell / 256 * BITS);
        rows[byte as usize] |= (next(state, byte as u8, is_list) as u64) << state;
        cell += 1;
    }
    rows
}

#[inline(always)]
fn run(table: &[u64; 256], text: &[u8]) -> u32 {
    // A wrapping shift looks only at the low bits, so the others need not be cleared until the end.
    text.iter().fold(START, |state, &byte| table[usize::from(byte)].wrapping_shr(state) as u32) % (1 << BITS)
}

/// Whether `text` is a float or double.
#[inline]
pub(crate) fn is_float(text: &[u8], version: Version) -> bool {
    run(&ONE, text) >= WHOLE
        || matches!(text, b"INF" | b"-INF" | b"NaN")
        || (text == b"+INF" && version == Version::V1_1)
}

/// Whether `text` is any number of them written in digits, with whitespace between.
#[inline]
pub(crate) fn is_list_of_finite(text: &[u8]) -> bool {
    matches!(run(&LIST, text), START | WHOLE..)
}
