//! Why a text is not JSON, and how to say so.

use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Fix, LIMIT_EXCEEDED, Position, Setting, limits};

use crate::Source;
use crate::codes::JSON_SYNTAX;

/// The first place where a text stops being JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    at: usize,
    expected: Expected,
}

/// What should have been at the place of a [`SyntaxError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expected {
    Value,
    Key,
    Colon,
    CommaOrBrace,
    CommaOrBracket,
    ClosingQuote,
    Escape,
    HexDigit,
    Digit,
    NoLeadingZero,
    NoTrailingComma,
    End,
    EndOfLongArray,
    LessNesting,
    FewerBytes,
}

impl SyntaxError {
    #[cold]
    pub(crate) fn new(at: usize, expected: Expected) -> Self {
        Self { at, expected }
    }

    /// The same error in a text that has `bytes` more before it.
    pub(crate) fn after(self, bytes: usize) -> Self {
        Self { at: self.at + bytes, ..self }
    }

    /// Whether more text after `text` could still make it right.
    pub(crate) fn is_at_end_of(self, text: &[u8]) -> bool {
        self.at >= text.len()
    }

    /// The error in words. `text` is what was parsed, and it starts at `origin` in `file`.
    pub fn diagnostic(self, file: &str, text: &str, origin: Position) -> Diagnostic {
        self.describe(&Source::new(file, text, origin))
    }

    pub(crate) fn describe(self, source: &Source) -> Diagnostic {
        let found = source.text.get(self.at..).and_then(|rest| rest.chars().next());
        let length = found.filter(|found| !matches!(found, '\n' | '\r')).map_or(0, char::len_utf8);
        let location = source.location(self.at..self.at + length);
        let error = |code, message: String| Diagnostic::error(code, message, location.clone());
        let syntax = |message: &str| error(JSON_SYNTAX, message.into());
        let expected = match self.expected {
            Expected::Value => "a value",
            Expected::Key => "a key in double quotes",
            Expected::Colon => "`:` after the key",
            Expected::CommaOrBrace => "`,` or `}`",
            Expected::CommaOrBracket => "`,` or `]`",
            Expected::ClosingQuote => "the `\"` that closes the string",
            Expected::Escape => "one of `\"\\/bfnrtu` after the backslash",
            Expected::HexDigit => "four hexadecimal digits after `\\u`",
            Expected::Digit => "a digit",
            Expected::End | Expected::EndOfLongArray => "the end of the JSON",
            Expected::NoLeadingZero => {
                return syntax("a JSON number cannot have a leading zero").with_help("write it as a string to keep it");
            }
            Expected::NoTrailingComma => {
                let fix = Fix::replace("remove the comma", location.range, "");
                return syntax("JSON allows no comma before a closing bracket").with_fix(fix);
            }
            Expected::LessNesting => {
                return error(LIMIT_EXCEEDED, format!("the JSON nests deeper than the limit of {}", limits::NESTING));
            }
            Expected::FewerBytes => {
                let megabytes = limits::VALUE_BYTES / 1_000_000;
                return error(LIMIT_EXCEEDED, format!("this JSON value is past the limit of {megabytes} MB"))
                    .with_help("a top-level array and JSON Lines are read item by item, and may be of any length");
            }
        };
        let diagnostic = syntax(&match found {
            None => format!("expected {expected}, but the JSON ends here"),
            Some('\n' | '\r') => format!("expected {expected}, but the line ends here"),
            Some(found) => format!("expected {expected}, but found {}", quote(found.encode_utf8(&mut [0; 4]))),
        });
        let setting = (self.expected == Expected::EndOfLongArray && found == Some('[')).then_some(Setting::Lines);
        Diagnostic { setting, help: found.and_then(|found| self.help(found)).map(Into::into), ..diagnostic }
    }

    fn help(self, found: char) -> Option<&'static str> {
        Some(match (self.expected, found) {
            (_, '\0') => "if the file is UTF-16, save it with a byte order mark or as UTF-8",
            (Expected::ClosingQuote, _) => "inside a string, a line break is written `\\n` and a tab `\\t`",
            (Expected::Escape, _) => "a backslash itself is written `\\\\`",
            (Expected::EndOfLongArray, '[') => "to read each line as one item, choose JSON Lines",
            (_, '/') => "JSON has no comments",
            (Expected::Value | Expected::Key, '\'' | '“' | '”' | '„') => {
                "JSON strings take straight double quotes"
            }
            (Expected::Value, '`') => "remove the Markdown fence around the JSON",
            (Expected::Value, '<') => "this looks like XML",
            (Expected::Value, 'A'..='Z' | 'a'..='z') => "only `true`, `false` and `null` go without double quotes",
            _ => return None,
        })
    }
}
