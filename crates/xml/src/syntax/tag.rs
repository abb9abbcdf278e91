//! Start tags and end tags (3.1), as written. What their names and values mean is the parser's business.

use std::ops::Range;

use xmlproof_diagnostics::Span;
use xmlproof_diagnostics::wording::quote;

use super::cursor::Cursor;
use super::markup::skip_to_close;
use super::problem::{Problem, shorten};
use crate::chars::{is_name, is_name_char, is_name_start_char, is_space};
use crate::codes::{MALFORMED_ATTRIBUTE, MALFORMED_NAME, MALFORMED_TAG};

/// How far ahead a guess at the meaning of a mistake may look.
pub const LOOKAHEAD_BYTES: usize = 2048;

#[derive(Clone, Debug)]
pub struct WrittenAttribute {
    pub name: Range<usize>,
    pub value: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Close {
    /// `>`
    Open,
    /// `/>`
    Empty,
    Missing,
}

/// Whether the `<` at the cursor starts markup, if perhaps a malformed tag, rather than being meant as text.
pub fn starts_markup(cursor: &mut Cursor) -> bool {
    let start = cursor.at;
    cursor.at += 1;
    let is_markup = match cursor.peek_char() {
        Some(next) if matches!(next, '/' | '!' | '?') || is_name_start_char(next) => true,
        Some(next) if is_name_char(next) => {
            let after = cursor.ahead(cursor.at, 64).trim_start_matches(is_name_char);
            after.starts_with('>') || after.starts_with("/>")
        }
        _ => false,
    };
    cursor.at = start;
    is_markup
}

/// Reads a start tag, and returns its name, how it ends, and whether it is in doubt that it is one.
pub fn read_start<'a>(cursor: &mut Cursor<'a>, attributes: &mut Vec<WrittenAttribute>) -> (&'a str, Close, bool) {
    cursor.at += 1;
    let (name, _) = checked_name(cursor);
    // After a mistake whose extent is a guess, what else looks wrong in the tag is likely part of it.
    let mut is_lost = cursor.findings.is_damaged;
    loop {
        let before = cursor.at;
        let has_space = cursor.skip_space();
        if cursor.eat(">") {
            return (name, Close::Open, is_lost);
        } else if cursor.eat("/>") {
            return (name, Close::Empty, is_lost);
        }
        match cursor.peek_char() {
            None | Some('<') => {
                if !is_lost {
                    cursor.error(|cursor| unclosed(cursor, &format!("<{}", shorten(name)), before));
                }
                cursor.findings.is_cut_short = cursor.peek().is_none();
                cursor.at = before;
                return (name, Close::Missing, true);
            }
            Some(next) if is_name_char(next) && !is_lost => is_lost = !attribute(cursor, has_space, attributes),
            Some(next) => {
                if !std::mem::replace(&mut is_lost, true) {
                    cursor.error(|cursor| {
                        let message = format!("unexpected {} in the tag <{}>", quote(&next.to_string()), shorten(name));
                        Problem::new(MALFORMED_TAG, cursor.next_span(), message)
                            .help("expected an attribute, `>` or `/>`")
                    });
                }
                resume(cursor, attributes);
            }
        }
    }
}

/// Reads an end tag, and returns its name. Unless `is_excused`, anything but the name is reported.
pub fn read_end(cursor: &mut Cursor, is_excused: bool) -> Range<usize> {
    let start = cursor.at;
    cursor.at += 2;
    let has_space = cursor.skip_space();
    let name_start = cursor.at;
    let (name, _) = cursor.word();
    let name_end = cursor.at;
    if has_space && !name.is_empty() {
        let span = cursor.span(start + 2..name_start);
        cursor.error(|_| Problem::new(MALFORMED_TAG, span, "no space may follow `</`").remove(span));
    }
    cursor.skip_space();
    if !cursor.eat(">") {
        let junk_start = cursor.at;
        skip_to_close(cursor);
        let junk = cursor.text[junk_start..cursor.at].strip_suffix('>');
        if junk.is_none() {
            cursor.findings.is_cut_short = cursor.peek().is_none();
            cursor.at = name_end;
        }
        if is_excused || name.is_empty() || cursor.findings.is_damaged {
            cursor.findings.is_damaged = true;
        } else if junk.is_some() {
            let span = cursor.span(name_end..cursor.at - 1);
            cursor.error(|_| Problem::new(MALFORMED_TAG, span, "an end tag holds only a name").remove(span));
        } else {
            cursor.error(|cursor| unclosed(cursor, &format!("</{}", shorten(name)), name_end));
        }
    }
    name_start..name_end
}

fn unclosed(cursor: &Cursor, opening: &str, end: usize) -> Problem {
    let last = cursor.text.floor_char_boundary(end - 1);
    let message = format!("the tag `{opening}` is not closed with `>`");
    Problem::new(MALFORMED_TAG, cursor.span(last..end), message).insert(cursor.offset(end), ">")
}

/// Takes what stands where a name should, and tells whether it is one.
fn checked_name<'a>(cursor: &mut Cursor<'a>) -> (&'a str, bool) {
    let start = cursor.at;
    let (name, is_qname) = cursor.word();
    if !is_qname {
        cursor.error(|cursor| {
            let help = match name.chars().find(|&character| !is_name_char(character)) {
                Some(character) => format!("a name cannot hold {}", quote(&character.to_string())),
                None if is_name(name) => "a colon may only stand between a prefix and a name".into(),
                None => "a name starts with a letter or `_`".into(),
            };
            Problem::new(MALFORMED_NAME, cursor.span_from(start), format!("{} is not an XML name", quote(name)))
                .help(help)
        });
    }
    (name, is_qname)
}

/// Skips what makes no sense, but keeps an attribute that is clearly one.
fn resume(cursor: &mut Cursor, attributes: &mut Vec<WrittenAttribute>) {
    let start = cursor.at;
    let (name, is_qname) = cursor.word();
    if is_qname && (cursor.is_at("=\"") || cursor.is_at("='")) {
        cursor.at = start;
        attribute(cursor, true, attributes);
    } else if name.is_empty() {
        cursor.at = cursor.text.ceil_char_boundary(start + 1);
    }
}

/// Reads one attribute, and tells whether it is clear where it ends.
fn attribute(cursor: &mut Cursor, has_space: bool, attributes: &mut Vec<WrittenAttribute>) -> bool {
    let start = cursor.at;
    let (name, is_named) = checked_name(cursor);
    let name_range = start..cursor.at;
    let span = cursor.span_from(start);
    let problem =
        |complaint: &str| Problem::new(MALFORMED_ATTRIBUTE, span, format!("the attribute {} {complaint}", quote(name)));
    cursor.skip_space();
    let has_equals = cursor.eat("=");
    let after_equals = if has_equals { cursor.at } else { name_range.end };
    let is_spaced = cursor.skip_space();
    let (value, is_clear) = match cursor.peek() {
        Some(mark @ (b'"' | b'\'')) => {
            if is_named && !has_equals {
                cursor.error(|_| problem("lacks `=` before its value").insert(span.end, "="));
            } else if is_named && !has_space {
                cursor.error(|_| problem("needs a space before it").fix("insert a space", Span::at(span.start), " "));
            }
            quoted_value(cursor, name, mark)
        }
        _ => {
            let value = if has_equals { bare_value(cursor, is_spaced) } else { None };
            if value.is_none() {
                cursor.at = after_equals;
            }
            if is_named {
                cursor.error(|cursor| match &value {
                    Some(value) => unquoted(cursor, name, value.clone()),
                    None => problem("has no value").help(format!("write {}=\"…\"", shorten(name))),
                });
            }
            (value.clone().unwrap_or(after_equals..after_equals), value.is_some())
        }
    };
    if is_named {
        attributes.push(WrittenAttribute { name: name_range, value });
    }
    is_clear && is_named
}

/// Takes a value without quotes, unless what follows is the next attribute.
fn bare_value(cursor: &mut Cursor, is_spaced: bool) -> Option<Range<usize>> {
    let start = cursor.at;
    let value = cursor.take_while(|character| !is_space(character) && character != '<' && character != '>');
    if value.ends_with('/') && cursor.is_at(">") {
        cursor.at -= 1;
    }
    (cursor.at > start && !(is_spaced && value.contains('='))).then_some(start..cursor.at)
}

fn unquoted(cursor: &Cursor, name: &str, value: Range<usize>) -> Problem {
    const MARKS: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
    let (written, span) = (&cursor.text[value.clone()], cursor.span(value));
    let problem = Problem::new(
        MALFORMED_ATTRIBUTE,
        span,
        format!("the value of the attribute {} must be in quotes", quote(name)),
    );
    let problem = if written.starts_with(MARKS) { problem.help("only straight quotes count") } else { problem };
    problem.fix("put it in quotes", span, format!("\"{}\"", written.trim_matches(MARKS).replace('"', "&quot;")))
}

/// Reads a value from its opening quote, and tells whether it is clear where it ends.
fn quoted_value(cursor: &mut Cursor, name: &str, mark: u8) -> (Range<usize>, bool) {
    let start = cursor.at + 1;
    let length = memchr::memchr2(mark, b'<', &cursor.text.as_bytes()[start..]);
    let stop = length.map_or(cursor.text.len(), |length| start + length);
    let ends_value = |index: usize| {
        cursor.byte_at(index + 1).is_none_or(|next| is_space(next as char) || next == b'>' || next == b'/')
    };
    let written = &cursor.text[start..stop];
    let guess = if cursor.byte_at(stop) == Some(mark) {
        // In `a="1 b="2"`, the quote that seems to close one value opens the next.
        let before_next = written.strip_suffix('=').map(|rest| rest.trim_end_matches(is_name_char));
        match before_next.filter(|rest| rest.ends_with(is_space) && !ends_value(stop)) {
            Some(rest) => rest,
            None => {
                cursor.at = stop + 1;
                return (start..stop, true);
            }
        }
    } else {
        let ahead = cursor.ahead(stop, LOOKAHEAD_BYTES);
        let closing =
            ahead.find(mark as char).filter(|&index| !ahead[..index].ends_with('=') && ends_value(stop + index));
        if let Some(index) = closing.filter(|_| !written.contains('>')) {
            // The `<` is part of the value, and is reported when that is normalised.
            cursor.at = stop + index + 1;
            return (start..stop + index, true);
        }
        written.split_once('>').map_or(written, |(value, _)| value.strip_suffix('/').unwrap_or(value))
    };
    let guess = guess.trim_end_matches(is_space);
    cursor.at = start + guess.len();
    cursor.error(|cursor| {
        let message = format!("the value of the attribute {} lacks its closing quote", quote(name));
        let end = cursor.at - usize::from(guess.ends_with(['"', '\'']));
        let problem = Problem::new(MALFORMED_ATTRIBUTE, cursor.span_from(start - 1), message);
        problem.fix("close the quotes", cursor.span_from(end), mark as char)
    });
    (start..cursor.at, false)
}
