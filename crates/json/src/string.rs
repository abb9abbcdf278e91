//! Escapes in JSON strings, both ways.

use std::fmt::Write;

use xmlproof_xml::push_short;

use crate::token::skip_plain;

/// A `\uXXXX` escape that is half of a surrogate pair, and so stands for no character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoneSurrogate(pub u16);

/// Appends the characters that the inside of a string stands for. The parser has checked its escapes.
pub(crate) fn unescape(mut escaped: &str, text: &mut String) -> Result<(), LoneSurrogate> {
    text.reserve(escaped.len());
    loop {
        let (plain, rest) = escaped.split_at(skip_plain(escaped.as_bytes(), 0));
        push_short(text, plain);
        let (character, length) = match rest.as_bytes().get(1) {
            None => return Ok(()),
            Some(b'u') => unicode_escape(rest)?,
            Some(b'n') => ('\n', 2),
            Some(b'r') => ('\r', 2),
            Some(b't') => ('\t', 2),
            Some(b'b') => ('\u{8}', 2),
            Some(b'f') => ('\u{C}', 2),
            Some(&itself) => (char::from(itself), 2),
        };
        text.push(character);
        escaped = &rest[length..];
    }
}

/// The character of the one or two `\uXXXX` that `text` starts with, and their length.
fn unicode_escape(text: &str) -> Result<(char, usize), LoneSurrogate> {
    const LENGTH: usize = "\\uXXXX".len();
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + LENGTH)?.strip_prefix("\\u")?, 16).ok();
    match char::decode_utf16([0, LENGTH].into_iter().map_while(unit)).next() {
        Some(Ok(character)) => Ok((character, LENGTH * character.len_utf16())),
        _ => Err(LoneSurrogate(unit(0).unwrap_or_default())),
    }
}

/// Appends `text` as a JSON string, with its quotes.
pub fn push_quoted(json: &mut String, mut text: &str) {
    json.push('"');
    loop {
        let (plain, rest) = text.split_at(skip_plain(text.as_bytes(), 0));
        push_short(json, plain);
        match rest.as_bytes().first() {
            None => return json.push('"'),
            Some(b'"') => json.push_str("\\\""),
            Some(b'\\') => json.push_str("\\\\"),
            Some(b'\n') => json.push_str("\\n"),
            Some(b'\r') => json.push_str("\\r"),
            Some(b'\t') => json.push_str("\\t"),
            Some(control) => _ = write!(json, "\\u{control:04x}"),
        }
        text = &rest[1..];
    }
}
