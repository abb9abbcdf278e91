//! Places diagnostics in a JSON text, or in the part of a stream that is in memory.

use std::ops::Range;

use xmlproof_diagnostics::{Code, Diagnostic, Location, Locator, Position};

use crate::Value;

/// A stretch of JSON text whose place in its file is known.
pub struct Source<'a> {
    /// The stretch itself.
    pub text: &'a str,
    file: &'a str,
    start: u64,
    locator: Locator<'a>,
}

impl<'a> Source<'a> {
    /// `text`, which starts at `origin` in `file`.
    pub fn new(file: &'a str, text: &'a str, origin: Position) -> Self {
        Self { text, file, start: origin.offset, locator: Locator::window(text.as_bytes(), origin) }
    }

    /// The line and column of an index into the text.
    pub fn position(&self, index: usize) -> Position {
        self.locator.position(self.start + index as u64)
    }

    /// Where some indices into the text are.
    pub fn location(&self, indices: Range<usize>) -> Location {
        let range =
            xmlproof_diagnostics::Range { start: self.position(indices.start), end: self.position(indices.end) };
        Location::new(self.file, range)
    }

    /// Where `value` is. For an array or object that is its opening bracket: the whole might fill the screen.
    pub fn place(&self, value: Value) -> Location {
        let indices = value.indices();
        self.location(if value.is_scalar() { indices } else { indices.start..indices.start + 1 })
    }

    /// An error at `value`, whose message is made from the value's path.
    pub fn error(&self, code: Code, value: Value, message: impl FnOnce(&str) -> String) -> Diagnostic {
        let path = value.path();
        Diagnostic::error(code, message(&path), self.place(value)).with_path(path)
    }
}
