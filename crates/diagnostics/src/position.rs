//! Places in a text.
//!
//! Offsets count UTF-8 bytes of the decoded text, without its byte order mark and with its line ends as
//! saved. [`Locator`] is the one place that turns them into lines, columns and UTF-16 offsets.

use std::cell::Cell;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A half-open range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The first byte.
    pub start: u64,
    /// One past the last byte.
    pub end: u64,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub const fn new(start: u64, end: u64) -> Self {
        Self { start, end }
    }

    /// The empty span at `offset`.
    pub const fn at(offset: u64) -> Self {
        Self::new(offset, offset)
    }

    /// The span as indices into a text that is held whole.
    pub const fn indices(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<std::ops::Range<usize>> for Span {
    fn from(range: std::ops::Range<usize>) -> Self {
        Self::new(range.start as u64, range.end as u64)
    }
}

/// A point in a text, in each unit that some consumer counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    /// Bytes before this point.
    pub offset: u64,
    /// The line, from 1. A line ends with LF, CR or CRLF.
    pub line: u64,
    /// The column, in characters, from 1.
    pub column: u64,
}

impl Position {
    /// The start of a text.
    pub const START: Self = Self { offset: 0, line: 1, column: 1 };
}

impl Default for Position {
    fn default() -> Self {
        Self::START
    }
}

/// A stretch of text whose lines and columns are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Range {
    /// Where it starts.
    pub start: Position,
    /// Just past its last character.
    pub end: Position,
}

impl Range {
    /// The empty range at `position`.
    pub const fn at(position: Position) -> Self {
        Self { start: position, end: position }
    }

    /// Its bytes.
    pub const fn span(self) -> Span {
        Span::new(self.start.offset, self.end.offset)
    }
}

/// A range in a named file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The file's name, as the user gave it.
    pub file: Arc<str>,
    /// The place in it.
    pub range: Range,
}

impl Location {
    /// `range` in `file`.
    pub fn new(file: impl Into<Arc<str>>, range: Range) -> Self {
        Self { file: file.into(), range }
    }
}

/// Finds the lines and columns of offsets in a text, or in one window of a streamed text.
///
/// It remembers its last answer, so a lookup costs the distance from the one before.
#[derive(Debug)]
pub struct Locator<'a> {
    text: &'a [u8],
    origin: Position,
    last: Cell<Position>,
    /// The last answer of [`Self::utf16_offset`], as bytes and UTF-16 units from the origin.
    last_utf16: Cell<(usize, usize)>,
}

impl<'a> Locator<'a> {
    /// A locator over a whole text.
    pub fn new(text: &'a str) -> Self {
        Self::window(text.as_bytes(), Position::START)
    }

    /// A locator over a whole text that counts on from `last`, which an earlier one gave for the same text.
    pub fn resuming(text: &'a str, last: Position) -> Self {
        Self { last: Cell::new(last), ..Self::new(text) }
    }

    /// A locator over UTF-8 `text` that begins at `origin`. Windows must not be cut inside a CRLF.
    pub fn window(text: &'a [u8], origin: Position) -> Self {
        Self { text, origin, last: Cell::new(origin), last_utf16: Cell::new((0, 0)) }
    }

    /// The position of `offset`, which is clamped to the window.
    pub fn position(&self, offset: u64) -> Position {
        let (last, to) = (self.last.get(), self.index(offset));
        let from = self.index(last.offset);
        let between = &self.text[from.min(to)..from.max(to)];
        let breaks = self.line_breaks(from.min(to), from.max(to));
        let step = |value: u64, by: u64| if to >= from { value + by } else { value - by };
        let column =
            if breaks == 0 { step(last.column, bytecount::num_chars(between) as u64) } else { self.column(to) };
        let position = Position { offset: self.origin.offset + to as u64, line: step(last.line, breaks), column };
        self.last.set(position);
        position
    }

    /// The range of `span`.
    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// How many UTF-16 units of the window come before `offset`: the index that a JavaScript string uses.
    pub fn utf16_offset(&self, offset: u64) -> usize {
        let ((from, units), to) = (self.last_utf16.get(), self.index(offset));
        let between = &self.text[from.min(to)..from.max(to)];
        let moved = bytecount::num_chars(between) + between.iter().filter(|&&byte| byte >= 0xF0).count();
        let units = if to >= from { units + moved } else { units - moved };
        self.last_utf16.set((to, units));
        units
    }

    /// The offset that lies `units` UTF-16 units into the window: the inverse of [`Self::utf16_offset`].
    pub fn offset_of_utf16(&self, units: usize) -> u64 {
        let mut seen = 0;
        let index = self.text.iter().position(|&byte| {
            let starts_character = byte & 0xC0 != 0x80;
            let reached = starts_character && seen >= units;
            seen += usize::from(starts_character) + usize::from(byte >= 0xF0);
            reached
        });
        self.origin.offset + index.unwrap_or(self.text.len()) as u64
    }

    fn index(&self, offset: u64) -> usize {
        offset.saturating_sub(self.origin.offset).min(self.text.len() as u64) as usize
    }

    fn ends_line(&self, index: usize) -> bool {
        self.text[index] == b'\n' || self.text.get(index + 1) != Some(&b'\n')
    }

    fn line_breaks(&self, from: usize, to: usize) -> u64 {
        let bytes = &self.text[from..to];
        let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(|at| self.ends_line(from + at)).count();
        (bytecount::count(bytes, b'\n') + lone_returns) as u64
    }

    fn column(&self, index: usize) -> u64 {
        let before = &self.text[..index];
        match memchr::memrchr2_iter(b'\n', b'\r', before).find(|&at| self.ends_line(at)) {
            Some(at) => 1 + bytecount::num_chars(&before[at + 1..]) as u64,
            None => self.origin.column + bytecount::num_chars(before) as u64,
        }
    }
}
