//! Finds where a token ends (RFC 8259).

use crate::error::{Expected, SyntaxError};

/// The first index from `at` on that is not white space.
#[inline(always)]
pub fn skip_space(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|&byte| byte <= b' ' && matches!(byte, b' ' | b'\n' | b'\r' | b'\t')) {
        at += 1;
    }
    at
}

/// The index past the string that opens at `at`, for finding rows: its contents are not checked, and a line end
/// closes it so that one missing quote does not turn the rest of the input inside out.
pub fn skip_string(bytes: &[u8], mut at: usize) -> Option<usize> {
    at += 1;
    loop {
        at = skip_plain(bytes, at);
        match bytes.get(at)? {
            b'"' | b'\n' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// The index past the string that opens at `start`, and whether it holds an escape.
#[inline(always)]
pub(crate) fn string(bytes: &[u8], start: usize) -> Result<(usize, bool), SyntaxError> {
    let (mut at, mut is_escaped) = (start + 1, false);
    loop {
        at = skip_plain(bytes, at);
        match bytes.get(at) {
            Some(b'"') => return Ok((at + 1, is_escaped)),
            Some(b'\\') => (at, is_escaped) = (escape(bytes, at + 1)?, true),
            _ => return Err(SyntaxError::new(at, Expected::ClosingQuote)),
        }
    }
}

/// The index past the escape whose letter is at `at`.
#[inline]
fn escape(bytes: &[u8], at: usize) -> Result<usize, SyntaxError> {
    match bytes.get(at) {
        Some(b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => Ok(at + 1),
        Some(b'u') => match (at + 1..at + 5).find(|&at| !bytes.get(at).is_some_and(u8::is_ascii_hexdigit)) {
            Some(at) => Err(SyntaxError::new(at, Expected::HexDigit)),
            None => Ok(at + 5),
        },
        _ => Err(SyntaxError::new(at, Expected::Escape)),
    }
}

/// The first index from `at` on that holds a quote, a backslash or a control character, or else the end.
///
/// Strings are short and escapes dense, so eight bytes at a time in a register beat a call to a vector search.
#[inline(always)]
pub(crate) fn skip_plain(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    while let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*word);
        let found = (below(word, b' ') | equal(word, b'"') | equal(word, b'\\')) & (ONES * 0x80);
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while bytes.get(at).is_some_and(|byte| !matches!(byte, ..b' ' | b'"' | b'\\')) {
        at += 1;
    }
    at
}

/// The index past the number that starts at `at`.
#[inline(always)]
pub(crate) fn number(bytes: &[u8], mut at: usize) -> Result<usize, SyntaxError> {
    at += usize::from(bytes[at] == b'-');
    let whole = digits(bytes, at)?;
    if bytes[at] == b'0' && whole > at + 1 {
        return Err(SyntaxError::new(at, Expected::NoLeadingZero));
    }
    at = whole;
    if bytes.get(at) == Some(&b'.') {
        at = digits(bytes, at + 1)?;
    }
    if let Some(b'e' | b'E') = bytes.get(at) {
        at = digits(bytes, at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
}

#[inline(always)]
fn digits(bytes: &[u8], start: usize) -> Result<usize, SyntaxError> {
    match bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count() {
        0 => Err(SyntaxError::new(start, Expected::Digit)),
        count => Ok(start + count),
    }
}

/// The index past `word`, which must start at `at`.
#[inline(always)]
pub(crate) fn literal(bytes: &[u8], at: usize, word: &str) -> Result<usize, SyntaxError> {
    if bytes[at..].starts_with(word.as_bytes()) {
        return Ok(at + word.len());
    }
    let is_cut_short = word.as_bytes().starts_with(&bytes[at..]);
    Err(SyntaxError::new(if is_cut_short { bytes.len() } else { at }, Expected::Value))
}
