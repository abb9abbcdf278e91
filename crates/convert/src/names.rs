//! What a JSON key means, and how any key is spelled as an XML name and back: with the `_xHHHH_` escapes of .NET.

use std::borrow::Cow;
use std::fmt::Write;

use xmlproof_json::Member;
use xmlproof_xml::{is_name_char, is_name_start_char, is_ncname};
pub use xmlproof_xsd::components::XSI_NAMESPACE;

/// The element for an array item, and the root when the JSON names none.
pub const ITEM: &str = "value";
/// The key of an element's text.
pub const TEXT_KEY: &str = "#text";

/// The empty key has no character to escape, so it gets an escape without digits.
const EMPTY: &str = "_x_";
/// A name that has been escaped more often than this is taken to be an escape without a further look.
const MOST_ESCAPINGS: usize = 16;

/// What a member's key asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `@xmlns` or `@xmlns:prefix`
    Declaration,
    /// `@name`
    Attribute,
    /// `#text`
    Text,
    /// Anything else.
    Element,
}

impl Role {
    #[inline]
    pub fn of(key: &str) -> Self {
        match key.as_bytes().first() {
            Some(b'@') if key == "@xmlns" || key.starts_with("@xmlns:") => Self::Declaration,
            Some(b'@') => Self::Attribute,
            Some(b'#') if key == TEXT_KEY => Self::Text,
            _ => Self::Element,
        }
    }

    /// The role of a member by the fixed rules. An array or object is no text, so it is an element whatever its key.
    #[inline]
    pub fn of_member(member: Member) -> Self {
        if member.value.is_scalar() { Self::of(&member.key.text()) } else { Self::Element }
    }
}

/// `key` as a name without a colon. A key that is itself the escape of another is escaped too, so [`unescape`] undoes it all.
#[inline]
pub fn escape(key: &str) -> Cow<'_, str> {
    if is_ordinary(key) || !needs_escape(key) { key.into() } else { escape_each(key) }
}

/// Whether `key` is an ASCII name with nothing like an escape in it, as nearly all are.
#[inline(always)]
pub fn is_ordinary(key: &str) -> bool {
    const IN_NAME: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 0x80 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
            byte += 1;
        }
        table
    };
    let mut last = 0;
    let is_safe = |byte: u8| IN_NAME[usize::from(byte)] && (std::mem::replace(&mut last, byte), byte) != (b'_', b'x');
    // Of the ASCII name characters, those that cannot start a name all come before the letters.
    key.as_bytes().first().is_some_and(|&first| first >= b'A') && key.bytes().all(is_safe)
}

/// Whether `key` is no name, or is what [`escape`] makes of another key.
fn needs_escape(key: &str) -> bool {
    let mut key = Cow::Borrowed(key);
    for _ in 0..MOST_ESCAPINGS {
        if !is_ncname(&key) {
            break;
        }
        let Some(inner) = decode(&key) else { return false };
        key = inner.into();
    }
    true
}

fn escape_each(key: &str) -> Cow<'_, str> {
    let mut name = String::from(if key.is_empty() { EMPTY } else { "" });
    for (at, character) in key.char_indices() {
        let is_allowed = if at == 0 { is_name_start_char(character) } else { is_name_char(character) };
        // The underscore that would close a look-alike may itself be the start of a later escape.
        let looks_escaped = (key == EMPTY && at == 0) || escape_digits(&key[at..]).is_some();
        if is_allowed && character != ':' && !looks_escaped {
            name.push(character);
        } else {
            let width = if character.len_utf16() == 1 { 4 } else { 8 };
            let _ = write!(name, "_x{:0width$X}_", u32::from(character));
        }
    }
    if name == key { key.into() } else { name.into() }
}

/// The key that [`escape`] spells as `name`. What only looks like an escape, as in `pos_x0041_`, stays.
pub fn unescape(name: &str) -> Cow<'_, str> {
    decode(name).filter(|key| needs_escape(key)).map_or(name.into(), Cow::Owned)
}

/// `name` with its escapes undone, if it has any and escaping that gives `name` again.
fn decode(name: &str) -> Option<String> {
    if name == EMPTY {
        return Some(String::new());
    }
    let (mut key, mut copied) = (String::new(), 0);
    for (at, _) in name.match_indices("_x") {
        if at >= copied
            && let Some(digits) = escape_digits(&name[at..])
            && name[at + 2 + digits.len()..].starts_with('_')
            && let Some(character) = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32)
        {
            key.push_str(&name[copied..at]);
            key.push(character);
            copied = at + EMPTY.len() + digits.len();
        }
    }
    (copied > 0).then(|| key + &name[copied..]).filter(|key| escape_each(key) == name)
}

/// The four or eight digits after the `_x` that `text` starts with, unless more of a name follows that is not `_`.
fn escape_digits(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("_x")?;
    let (digits, after) = rest.split_at(rest.bytes().take(8).take_while(u8::is_ascii_hexdigit).count());
    let may_close = after.starts_with(|next| matches!(next, '_' | ':') || !is_name_char(next));
    (matches!(digits.len(), 4 | 8) && may_close).then_some(digits)
}
