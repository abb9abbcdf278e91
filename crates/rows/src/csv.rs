//! The rows and cells of a CSV as spreadsheets save it, with doubled quotes and quoted line breaks.
//!
//! Rows are cut on bytes and only the selected cell is ever copied, which is what keeps valid rows byte for byte.

use std::borrow::Cow;

use crate::cut::Cut;

/// The byte between cells. A file of one column has none, and its cells may hold any of them unquoted.
pub type Separator = Option<u8>;

/// One cell, as saved.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    raw: &'a [u8],
    /// Whether it opens a quote that never closes.
    pub is_unclosed: bool,
    /// Whether its quotes end early, at one that has a backslash before it.
    pub has_backslash_quote: bool,
}

impl<'a> Cell<'a> {
    /// Its contents, without the quoting.
    pub fn contents(self) -> Cow<'a, [u8]> {
        let [b'"', quoted @ ..] = self.raw.trim_ascii_start() else { return self.raw.into() };
        let (mut contents, mut rest) = (Vec::with_capacity(quoted.len()), quoted);
        while let Some(quote) = memchr::memchr(b'"', rest) {
            let is_doubled = rest.get(quote + 1) == Some(&b'"');
            contents.extend_from_slice(&rest[..quote + usize::from(is_doubled)]);
            rest = &rest[quote + 1 + usize::from(is_doubled)..];
            if !is_doubled {
                break;
            }
        }
        contents.extend_from_slice(rest);
        contents.into()
    }

    pub fn is_blank(self) -> bool {
        matches!(self.raw.trim_ascii(), b"" | b"\"\"")
    }
}

/// The cells of the row at the start of some bytes.
pub struct Cells<'a> {
    bytes: &'a [u8],
    separator: Separator,
    /// Where the next cell starts or, after the last one, where the row's text ends.
    at: usize,
    is_done: bool,
}

pub fn cells(bytes: &[u8], separator: Separator) -> Cells<'_> {
    Cells { bytes, separator, at: 0, is_done: false }
}

impl<'a> Iterator for Cells<'a> {
    type Item = Cell<'a>;

    fn next(&mut self) -> Option<Cell<'a>> {
        let rest = self.bytes.get(self.at..).filter(|_| !self.is_done)?;
        let quoted = quoted_length(rest);
        let cut_short = quoted.and_then(|length| line_end_before_next_quote(rest, length, self.separator));
        let from = cut_short.or(quoted).unwrap_or(rest.len());
        let end = memchr::memchr3(self.separator.unwrap_or(b'\n'), b'\n', b'\r', &rest[from..]);
        let end = end.map_or(rest.len(), |end| from + end);
        self.is_done = matches!(rest.get(end), None | Some(b'\n' | b'\r'));
        self.at += end + usize::from(!self.is_done);
        let has_backslash_quote = rest[..from].ends_with(b"\\\"") && !rest[from..end].trim_ascii().is_empty();
        Some(Cell { raw: &rest[..end], is_unclosed: quoted.is_none() || cut_short.is_some(), has_backslash_quote })
    }
}

/// The length of the quoted part that a cell starts with: 0 if it has none, `None` if it never closes.
fn quoted_length(cell: &[u8]) -> Option<usize> {
    let mut at = cell.iter().take_while(|&&byte| byte == b' ').count();
    if cell.get(at) != Some(&b'"') {
        return Some(0);
    }
    while cell.get(at) == Some(&b'"') {
        at += memchr::memchr(b'"', &cell[at + 1..])? + 2;
    }
    Some(at)
}

/// Where a cell ends if the quote that seems to close it, at the end of `length` bytes, opens a cell of a later row.
#[inline]
fn line_end_before_next_quote(cell: &[u8], length: usize, separator: Separator) -> Option<usize> {
    let is_boundary = |byte: &u8| matches!(byte, b'\n' | b'\r') || Some(*byte) == separator;
    let goes_on = cell.get(length).is_some_and(|next| !is_boundary(next) && *next != b' ');
    let quoted = &cell[..length.checked_sub(1).filter(|_| goes_on)?];
    let line_end = memchr::memrchr2(b'\n', b'\r', quoted).filter(|_| quoted.last().is_some_and(is_boundary))?;
    Some(line_end - usize::from(quoted[..=line_end].ends_with(b"\r\n")))
}

/// Like the functions of [`crate::cut`].
pub fn row(bytes: &[u8], separator: Separator, is_last: bool) -> Option<Cut> {
    let mut cells = cells(bytes, separator);
    let filled = cells.by_ref().filter(|cell| !cell.is_blank()).count();
    Cut::at_line_end(bytes, cells.at, filled == 0, is_last)
}
