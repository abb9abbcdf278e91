//! Character and entity references (4.1).

use xmlproof_diagnostics::wording::quote;

use super::cursor::Cursor;
use super::problem::Problem;
use crate::chars::is_char;
use crate::codes::{FORBIDDEN_CHARACTER, MALFORMED_REFERENCE, UNESCAPED_CHARACTER};

#[derive(Clone, Copy, Debug)]
pub enum Reference<'a> {
    /// Also what stands in for a malformed reference.
    Character(char),
    /// One of the five that need no declaration.
    Predefined(char),
    Entity(&'a str),
}

/// The character of the predefined entity that `bytes` start with, and the length of the reference.
#[inline]
fn predefined(bytes: &[u8]) -> Option<(char, usize)> {
    match bytes {
        [b'&', b'a', b'm', b'p', b';', ..] => Some(('&', 5)),
        [b'&', b'l', b't', b';', ..] => Some(('<', 4)),
        [b'&', b'g', b't', b';', ..] => Some(('>', 4)),
        [b'&', b'q', b'u', b'o', b't', b';', ..] => Some(('"', 6)),
        [b'&', b'a', b'p', b'o', b's', b';', ..] => Some(('\'', 6)),
        _ => None,
    }
}

/// The number of the character reference that `bytes` start with, and the length of the reference.
#[inline]
fn numeric(bytes: &[u8]) -> Option<(u32, usize)> {
    let (radix, first) = match bytes {
        [b'&', b'#', b'x', ..] => (16, 3),
        [b'&', b'#', ..] => (10, 2),
        _ => return None,
    };
    let digits = bytes[first..].iter().map_while(|&byte| (byte as char).to_digit(radix));
    let (number, end) = digits
        .fold((0u32, first), |(number, end), digit| (number.saturating_mul(radix).saturating_add(digit), end + 1));
    (end > first && bytes.get(end) == Some(&b';')).then_some((number, end + 1))
}

/// The character that a faultless reference at the start of `bytes` stands for, and the length of the reference.
#[inline]
pub fn character(bytes: &[u8]) -> Option<(char, usize)> {
    predefined(bytes).or_else(|| {
        let (number, length) = numeric(bytes)?;
        Some((char::from_u32(number).filter(|&character| is_char(character))?, length))
    })
}

/// Reads the reference that starts with the `&` at the cursor.
pub fn read<'a>(cursor: &mut Cursor<'a>) -> Reference<'a> {
    let (start, bytes) = (cursor.at, cursor.rest().as_bytes());
    if let Some((character, length)) = predefined(bytes) {
        cursor.at += length;
        return Reference::Predefined(character);
    }
    cursor.at += 1;
    if cursor.eat("#") {
        cursor.take_while(|character| character.is_ascii_alphanumeric());
        cursor.eat(";");
        return Reference::Character(numbered(cursor, start).unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    let name = cursor.name();
    if !name.is_empty() && cursor.eat(";") {
        return Reference::Entity(name);
    }
    let name_end = cursor.offset(cursor.at);
    cursor.at = start + 1;
    cursor.error(|cursor| {
        if ["amp", "lt", "gt", "quot", "apos"].contains(&name) {
            let span = cursor.span(start..cursor.at + name.len());
            return Problem::new(MALFORMED_REFERENCE, span, format!("`&{name}` lacks its `;`")).insert(name_end, ";");
        }
        let problem = Problem::new(UNESCAPED_CHARACTER, cursor.span_from(start), "`&` must be escaped");
        problem.help("write `&amp;`").replace_with("&amp;")
    });
    Reference::Character('&')
}

fn numbered(cursor: &mut Cursor, start: usize) -> Option<char> {
    let (written, span) = (&cursor.text[start..cursor.at], cursor.span_from(start));
    let Some((number, _)) = numeric(written.as_bytes()) else {
        cursor.error(|_| {
            let message = format!("{} is not a character reference", quote(written));
            Problem::new(MALFORMED_REFERENCE, span, message).help("write it like `&#233;` or `&#xE9;`")
        });
        return None;
    };
    let is_allowed = |&character: &char| is_char(character) || (cursor.is_xml_1_1 && matches!(character, '\u{1}'..' '));
    let character = char::from_u32(number).filter(is_allowed);
    if character.is_none() {
        cursor.error(|_| {
            let message = format!("{} refers to a character that XML cannot hold", quote(written));
            Problem::new(FORBIDDEN_CHARACTER, span, message).rule("wfc-legal-character").remove(span)
        });
    }
    character
}
