//! The XML declaration (2.8).

use xmlproof_diagnostics::Span;
use xmlproof_diagnostics::wording::quote;

use super::cursor::Cursor;
use super::problem::Problem;
use crate::chars::is_name_char;
use crate::codes::MALFORMED_DECLARATION;

const EXAMPLE: &str = r#"write it as <?xml version="1.0" encoding="UTF-8"?>"#;

#[derive(Debug, Default)]
pub struct Declaration<'a> {
    pub version: &'a str,
    pub encoding: Option<(&'a str, Span)>,
    pub standalone: Option<bool>,
}

pub fn is_next(cursor: &Cursor) -> bool {
    cursor.is_at("<?xml") && !cursor.ahead(cursor.at + 5, 4).starts_with(is_name_char)
}

/// Reads the declaration at the cursor. After a mistake it gives what came before.
pub fn read<'a>(cursor: &mut Cursor<'a>) -> Declaration<'a> {
    let mut declaration = Declaration::default();
    cursor.eat("<?xml");
    if read_fields(cursor, &mut declaration).is_none() {
        super::markup::skip_to_close(cursor);
    }
    declaration
}

fn read_fields<'a>(cursor: &mut Cursor<'a>, declaration: &mut Declaration<'a>) -> Option<()> {
    let is_version = |value: &str| {
        value
            .strip_prefix("1.")
            .is_some_and(|minor| !minor.is_empty() && minor.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let is_encoding = |value: &str| {
        value.starts_with(|first: char| first.is_ascii_alphabetic())
            && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    let Some((version, _)) = field(cursor, "version", is_version)? else { return expected(cursor, "`version`") };
    declaration.version = version;
    declaration.encoding = field(cursor, "encoding", is_encoding)?;
    let standalone = field(cursor, "standalone", |value| value == "yes" || value == "no")?;
    declaration.standalone = standalone.map(|(value, _)| value == "yes");
    cursor.skip_space();
    if cursor.eat("?>") { Some(()) } else { expected(cursor, "`?>`") }
}

/// The value of the field `name` if it is next, or `None` after a mistake.
fn field<'a>(cursor: &mut Cursor<'a>, name: &str, is_valid: fn(&str) -> bool) -> Option<Option<(&'a str, Span)>> {
    let before = cursor.at;
    if !cursor.skip_space() && cursor.is_at(name) {
        return expected(cursor, "a space");
    }
    if !cursor.eat(name) {
        cursor.at = before;
        return Some(None);
    }
    cursor.skip_space();
    if !cursor.eat("=") {
        return expected(cursor, "`=`");
    }
    cursor.skip_space();
    let Some(mark) = ["\"", "'"].into_iter().find(|mark| cursor.eat(mark)) else { return expected(cursor, "a quote") };
    let start = cursor.at;
    let value = cursor.take_while(|character| !matches!(character, '"' | '\'' | '?' | '<' | '>'));
    let span = cursor.span_from(start);
    if !cursor.eat(mark) {
        return expected(cursor, "the closing quote");
    }
    if !is_valid(value) {
        let help = if name == "standalone" { "expected `yes` or `no`" } else { EXAMPLE };
        cursor.error(|_| {
            Problem::new(MALFORMED_DECLARATION, span, format!("{} is not a valid {name}", quote(value))).help(help)
        });
        return None;
    }
    Some(Some((value, span)))
}

fn expected<T>(cursor: &mut Cursor, what: &str) -> Option<T> {
    cursor.skip_space();
    let start = cursor.at;
    let span = if cursor.name().is_empty() { cursor.next_span() } else { cursor.span_from(start) };
    cursor.error(|_| {
        Problem::new(MALFORMED_DECLARATION, span, format!("expected {what} in the XML declaration")).help(EXAMPLE)
    });
    None
}
