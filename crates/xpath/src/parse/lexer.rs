//! Cuts an expression into tokens (XPath 3.1, appendix A.2).
//!
//! XPath reserves no words, so `div` is a name here. The parser decides what it means.

use std::ops::Range;

use xmlproof_diagnostics::wording::quote;
use xmlproof_xml::{is_name_char, is_name_start_char};

use super::Parsed;
use crate::CompileError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name, with or without a prefix.
    Name,
    /// `prefix:*` or `*:local`. A lone `*` is a symbol.
    Wildcard,
    Number,
    /// A string, with its quotes.
    String,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

const PAIRS: [&str; 8] = ["//", "::", "..", "!=", "<=", ">=", "<<", ">>"];
const SINGLES: &str = "()[],/@$.*+-=<>|?";
const PAIRS_SINCE_3: [&str; 3] = ["||", "=>", ":="];
const SINGLES_SINCE_3: &str = "!{}#:";

/// Every token of `text`, and then [`Kind::End`].
pub(super) fn tokenize(text: &str, is_version_3: bool) -> Parsed<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut start = skip_blanks(text, 0)?;
    while start < text.len() {
        let (kind, length) = measure(&text[start..], is_version_3)
            .map_err(|(message, length)| CompileError::syntax(message, start..start + length))?;
        tokens.push(Token { kind, text: &text[start..start + length], start });
        start = skip_blanks(text, start + length)?;
    }
    tokens.push(Token { kind: Kind::End, text: "", start });
    Ok(tokens)
}

/// Skips white space and comments, which nest.
fn skip_blanks(text: &str, start: usize) -> Parsed<usize> {
    let (mut at, mut open_comments) = (start, 0);
    loop {
        match text.as_bytes()[at..] {
            [b'(', b':', ..] => (at, open_comments) = (at + 2, open_comments + 1),
            [b':', b')', ..] if open_comments > 0 => (at, open_comments) = (at + 2, open_comments - 1),
            [b' ' | b'\t' | b'\r' | b'\n', ..] => at += 1,
            _ if open_comments == 0 => return Ok(at),
            [] => return Err(CompileError::syntax("this comment is never closed with `:)`".into(), start..at)),
            _ => at += 1,
        }
    }
}

/// The kind and length of the token that starts `rest`; or what is wrong, and for how many bytes.
fn measure(rest: &str, is_version_3: bool) -> Result<(Kind, usize), (String, usize)> {
    if is_version_3 && rest.starts_with("Q{") {
        let close = rest[2..].find(['{', '}']).map(|at| at + 2).filter(|&at| rest[at..].starts_with('}'));
        let local = close.ok_or_else(|| ("this namespace is never closed with `}`".to_owned(), 2))? + 1;
        return match name_length(&rest[local..]) {
            0 if rest[local..].starts_with('*') => Ok((Kind::Wildcard, local + 1)),
            0 => Err(("a local name must follow this namespace".into(), local)),
            length => Ok((Kind::Name, local + length)),
        };
    }
    let name = name_length(rest);
    if name > 0 {
        return Ok(match rest[name..].strip_prefix(':') {
            Some(local) if local.starts_with('*') => (Kind::Wildcard, name + 2),
            Some(local) if name_length(local) > 0 => (Kind::Name, name + 1 + name_length(local)),
            _ => (Kind::Name, name),
        });
    }
    match *rest.as_bytes() {
        [b'*', b':', ..] if name_length(&rest[2..]) > 0 => Ok((Kind::Wildcard, 2 + name_length(&rest[2..]))),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_length(rest).map(|length| (Kind::Number, length)),
        [delimiter @ (b'"' | b'\''), ..] => match string_length(rest.as_bytes(), delimiter) {
            Some(length) => Ok((Kind::String, length)),
            None => Err(("this string is never closed".into(), rest.len())),
        },
        _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => Ok((Kind::Symbol, 2)),
        _ if is_version_3 && PAIRS_SINCE_3.iter().any(|pair| rest.starts_with(pair)) => Ok((Kind::Symbol, 2)),
        _ if is_version_3 && rest.starts_with(|first| SINGLES_SINCE_3.contains(first)) => Ok((Kind::Symbol, 1)),
        _ if rest.starts_with(|first| SINGLES.contains(first)) => Ok((Kind::Symbol, 1)),
        _ => {
            let length = rest.chars().next().map_or(0, char::len_utf8);
            let version = if is_version_3 { "" } else { " 2.0" };
            Err((format!("{} has no meaning in XPath{version}", quote(&rest[..length])), length))
        }
    }
}

/// The length of the name without a colon that starts `text`.
fn name_length(text: &str) -> usize {
    if !text.starts_with(|first| first != ':' && is_name_start_char(first)) {
        return 0;
    }
    text.find(|next| next == ':' || !is_name_char(next)).unwrap_or(text.len())
}

fn number_length(text: &str) -> Result<usize, (String, usize)> {
    let bytes = text.as_bytes();
    let after_digits = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = after_digits(0);
    if bytes.get(end) == Some(&b'.') {
        end = after_digits(end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = after_digits(end + 2),
        _ => {}
    }
    match name_length(&text[end..]) {
        0 => Ok(end),
        name => Err((format!("{} is neither a number nor a name", quote(&text[..end + name])), end + name)),
    }
}

/// Inside a string, its delimiter is written twice.
fn string_length(bytes: &[u8], delimiter: u8) -> Option<usize> {
    let mut end = 0;
    while bytes.get(end) == Some(&delimiter) {
        end += 2 + bytes[end + 1..].iter().position(|&byte| byte == delimiter)?;
    }
    Some(end)
}
