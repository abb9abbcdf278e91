//! Diagnostics as terminals and CI systems read them.

pub mod ci;
mod excerpts;
mod head;
pub mod help;
mod sarif;
mod text;

use std::io::{self, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use xmlproof::Diagnostic;
use xmlproof::diagnostics::{Location, Range, UNREADABLE_FILE};
use xmlproof::rules::codes::{RULE_FAILED, RULE_REPORTED};

pub use head::Head;
pub use sarif::sarif;
pub use text::{one_line, render};

/// Prints diagnostics on standard error as a compiler would, with the lines of the files that they name.
pub fn print(diagnostics: &[Diagnostic]) {
    print_with(diagnostics, &[]);
}

/// [`print()`] for files that cannot be read again, such as standard input: `held` has their names and first bytes.
pub fn print_with(diagnostics: &[Diagnostic], held: &[(&str, &[u8])]) {
    let text = render(diagnostics, held, wants_colour(&io::stderr()));
    // When standard error is closed there is nobody left to tell.
    let _ = AutoStream::always(io::stderr()).write_all(text.as_bytes());
}

/// Whether to colour a stream, by the conventions of `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn wants_colour(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// The error for a file that could not be read.
pub fn unreadable(file: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(UNREADABLE_FILE, error.to_string(), Location::new(file, Range::default()))
}

/// What a report calls a diagnostic: the id of a Schematron assertion, which is what its receiver names, or else its code.
fn label(diagnostic: &Diagnostic) -> &str {
    let is_finding = diagnostic.is(RULE_FAILED) || diagnostic.is(RULE_REPORTED);
    diagnostic.rule.as_deref().filter(|id| is_finding && xmlproof::xml::is_name(id)).unwrap_or(&diagnostic.code)
}

fn level(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error() { "error" } else { "warning" }
}

/// `text` without the characters that would drive a terminal or reorder what it shows.
pub fn inert(text: &str) -> String {
    let is_active = |character: char| {
        (character.is_control() && !matches!(character, '\n' | '\t'))
            || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_active, "\u{FFFD}")
}
