//! Diagnostics as terminals and CI systems read them.

pub mod ci;
mod excerpts;
mod text;

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use xmlproof::Diagnostic;
use xmlproof::validate::Verdict;

use crate::exit::Exit;
use crate::files::Input;

pub use text::render;

/// Prints diagnostics on standard error as a compiler would, with the lines of the files that they name.
pub fn print(diagnostics: &[Diagnostic]) {
    print_with(diagnostics, &[]);
}

/// [`print`] for files that cannot be read again, such as standard input: `held` has their names and first bytes.
pub fn print_with(diagnostics: &[Diagnostic], held: &[(&str, &[u8])]) {
    let text = render(diagnostics, held, wants_colour(io::stderr().is_terminal()));
    // When standard error is closed there is nobody left to tell.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Whether to colour a stream, by the conventions of `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn wants_colour(is_terminal: bool) -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0");
    !is_set("NO_COLOR") && (is_terminal || is_set("CLICOLOR_FORCE"))
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Valid => Self::Fine,
            Verdict::Invalid => Self::DataAtFault,
            Verdict::CouldNotCheck => Self::CouldNotCheck,
        }
    }
}

/// The start of an input that cannot be read again, kept so that early errors can show their lines.
pub struct Head<'a> {
    name: &'a str,
    /// `None` for a regular file, of which nothing need be kept.
    bytes: Option<Vec<u8>>,
}

impl<'a> Head<'a> {
    const BYTES: usize = 2_000_000;

    /// Nothing of `input` yet.
    pub fn of(input: &'a Input) -> Self {
        Self { name: input.name(), bytes: (!input.path().is_some_and(Path::is_file)).then(Vec::new) }
    }

    /// Keeps the next chunk, while there is room.
    pub fn keep(&mut self, chunk: &[u8]) {
        if let Some(bytes) = &mut self.bytes {
            bytes.extend(&chunk[..chunk.len().min(Self::BYTES - bytes.len())]);
        }
    }

    /// The name and the bytes kept. `.as_slice()` makes this the `held` of [`print_with`].
    pub fn held(&self) -> Option<(&str, &[u8])> {
        Some((self.name, self.bytes.as_deref()?))
    }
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
