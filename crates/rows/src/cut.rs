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

/// One JSON value: a line, or as many lines as it is indented over.
///
/// A value that is cut short ends before the next line that starts with `{`, so that it takes no other row with it.
pub fn json_value(bytes: &[u8], is_last: bool) -> Option<Cut> {
    let first = line(bytes, is_last)?;
    if !matches!(bytes[first.text.clone()].trim_ascii(), [b'{' | b'['] | [b'{' | b'[', .., b'{' | b'[' | b',' | b':']) {
        return Some(first);
    }
    // For the innermost open containers, a bit that is set for an array.
    let (mut arrays, mut depth, mut last, mut is_indented) = (0_u64, 0_usize, b' ', false);
    let mut start = 0;
    loop {
        let current = line(&bytes[start..], is_last)?;
        let text = &bytes[start..][current.text.clone()];
        for (_, byte) in tokens(text) {
            match byte {
                b'[' | b'{' => (arrays, depth) = (arrays << 1 | u64::from(byte == b'['), depth + 1),
                b']' | b'}' => (arrays, depth) = (arrays >> 1, depth.saturating_sub(1)),
                _ => {}
            }
            last = byte;
        }
        is_indented |= start > 0 && text.first().is_some_and(u8::is_ascii_whitespace);
        let (end, next) = (start + text.len(), start + current.next);
        let awaits_item = !is_indented && arrays & 1 == 1 && matches!(last, b'[' | b',');
        match bytes.get(next) {
            None if depth > 0 && !is_last => return None,
            Some(&following) if depth > 0 && (following != b'{' || awaits_item) => start = next,
            _ => return Some(Cut { text: 0..bytes[..end].trim_ascii_end().len(), copied: next, next }),
        }
    }
}

/// The place and first byte of each string, and of each other byte that is no white space.
pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let at = skip_space(bytes, next);
        let byte = *bytes.get(at)?;
        next = if byte == b'"' { skip_string(bytes, at).unwrap_or(bytes.len()) } else { at + 1 };
        Some((at, byte))
    })
}

/// The index past the bracket that closes the first container, or the `depth` that are open at the start.
pub fn container_end(bytes: &[u8], mut depth: usize) -> Option<usize> {
    let closes_all = |&(_, byte): &(usize, u8)| {
        depth = depth
            .saturating_add_signed(isize::from(matches!(byte, b'[' | b'{')) - isize::from(matches!(byte, b']' | b'}')));
        depth == 0
    };
    tokens(bytes).find(closes_all).map(|(at, _)| at + 1)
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
