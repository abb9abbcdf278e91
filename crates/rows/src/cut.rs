//! Finds where a row ends, without judging it. Each function looks at the start of `bytes`, and answers `None`
//! when the row goes on past their end, unless `is_last` says that no more will come.

use std::ops::Range;

use xmlproof_json::{skip_space, skip_string};

/// Where one row lies.
#[derive(Clone, Debug)]
pub struct Cut {
    /// The row's own text. It is empty for a blank row.
    pub text: Range<usize>,
    /// The end of what is copied to the valid output: with the line end, but without an array's comma.
    pub copied: usize,
    /// Where the next row starts.
    pub next: usize,
}

impl Cut {
    /// The row whose text stops at `end`, which is a line end or the end of `bytes`.
    pub fn at_line_end(bytes: &[u8], end: usize, is_blank: bool, is_last: bool) -> Option<Self> {
        let next = match &bytes[end..] {
            [] | [b'\r'] if !is_last => return None,
            [] => end,
            [b'\r', b'\n', ..] => end + 2,
            _ => end + 1,
        };
        Some(Self { text: 0..if is_blank { 0 } else { end }, copied: next, next })
    }
}

/// One line.
pub fn line(bytes: &[u8], is_last: bool) -> Option<Cut> {
    let end = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
    Cut::at_line_end(bytes, end, bytes[..end].trim_ascii_start().is_empty(), is_last)
}

/// One item of an array, up to and with the `,` or `]` after it.
pub fn array_item(bytes: &[u8], is_last: bool) -> Option<Cut> {
    let start = skip_space(bytes, 0);
    let (mut at, mut depth) = (start, 0_usize);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b',' | b']' if depth == 0 => break,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' => at = skip_string(bytes, at).unwrap_or(bytes.len()) - 1,
            _ => {}
        }
        at += 1;
    }
    let end = start + bytes[start..at].trim_ascii_end().len();
    let copied = if end == start { 0 } else { end };
    (at < bytes.len() || is_last).then(|| Cut { text: start..end, copied, next: bytes.len().min(at + 1) })
}
