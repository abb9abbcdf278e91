//! Character data (2.4).

use super::cursor::Cursor;
use super::problem::Problem;
use super::reference::{self, Reference};
use super::tag;
use crate::codes::{MALFORMED_TAG, UNESCAPED_CHARACTER};
use crate::is_qname;

/// Longer text is delivered in pieces, which end at the same places however the document is cut into chunks.
pub const PIECE_BYTES: usize = 64 * 1024;

/// Appends the text at the cursor, up to markup, a reference to an entity or the end of a piece.
pub fn read(cursor: &mut Cursor, output: &mut String) {
    let limit = cursor.at + PIECE_BYTES;
    while cursor.at < limit {
        let reach = &cursor.text.as_bytes()[cursor.at..limit.min(cursor.text.len())];
        let Some(length) = memchr::memchr2(b'<', b'&', reach) else {
            let end = if cursor.byte_at(limit).is_some() { piece_end(cursor, limit) } else { cursor.text.len() };
            return literal(cursor, end, output);
        };
        literal(cursor, cursor.at + length, output);
        let start = cursor.at;
        if cursor.is_at("&") {
            match reference::read(cursor) {
                Reference::Character(character) | Reference::Predefined(character) => output.push(character),
                Reference::Entity(_) => return cursor.at = start,
            }
        } else if tag::starts_markup(cursor) {
            return;
        } else {
            cursor.at += 1;
            less_than(cursor, start);
            output.push('<');
        }
    }
}

/// Reports the `<` at `index`, which starts no markup.
fn less_than(cursor: &mut Cursor, index: usize) {
    let ahead = cursor.ahead(index + 1, 64);
    let after_spaces = ahead.trim_start_matches(' ');
    let spaces = cursor.span(index + 1..index + 1 + ahead.len() - after_spaces.len());
    if after_spaces.split_once('>').is_some_and(|(name, _)| is_qname(name)) {
        cursor.error(|_| Problem::new(MALFORMED_TAG, spaces, "no space may follow the `<` of a tag").remove(spaces));
    } else {
        cursor.error(|cursor| unescaped_less_than(cursor, index));
    }
}

pub fn unescaped_less_than(cursor: &Cursor, index: usize) -> Problem {
    let problem = Problem::new(UNESCAPED_CHARACTER, cursor.span(index..index + 1), "`<` must be escaped");
    problem.help("write `&lt;`, unless it is meant to start a tag").replace_with("&lt;")
}

/// The last place up to `limit` that divides no character, CRLF or `]]>`.
fn piece_end(cursor: &Cursor, limit: usize) -> usize {
    let piece = &cursor.text[cursor.at..cursor.text.floor_char_boundary(limit)];
    cursor.at + ["\r", "]]", "]"].into_iter().find_map(|end| piece.strip_suffix(end)).unwrap_or(piece).len()
}

fn literal(cursor: &mut Cursor, end: usize, output: &mut String) {
    let (start, bytes) = (cursor.at, &cursor.text.as_bytes()[cursor.at..end]);
    for index in memchr::memchr_iter(b'>', bytes).filter(|&index| bytes[..index].ends_with(b"]]")) {
        cursor.error(|cursor| {
            let span = cursor.span(start + index - 2..start + index + 1);
            Problem::new(UNESCAPED_CHARACTER, span, "`]]>` may only end a CDATA section").replace_with("]]&gt;")
        });
    }
    cursor.push_literal(start..end, output);
    cursor.at = end;
}
