//! Finds the end of a run of bytes, sixteen at a time.
//!
//! Past the end of the text every byte reads as zero, which ends every run.

use std::ops::Range;

use wide::u8x16;

use crate::chars::{is_name_char, is_name_start_char};

pub const LANES: usize = 16;

#[inline(always)]
pub fn load(bytes: &[u8], at: usize) -> u8x16 {
    // No text is this long. Saying so lets the compiler check the bounds with one comparison.
    let at = at & isize::MAX as usize;
    match bytes.get(at..at + LANES).and_then(|block| block.try_into().ok()) {
        Some(block) => u8x16::from_array(block),
        None => u8x16::from_array(padded(bytes, at).to_le_bytes()),
    }
}

#[inline(always)]
pub fn load_two(bytes: &[u8], at: usize) -> [u8x16; 2] {
    let at = at & isize::MAX as usize;
    match bytes.get(at..at + 2 * LANES).map(<[u8]>::as_chunks) {
        Some((&[first, second], _)) => [first, second].map(u8x16::from_array),
        _ => [load(bytes, at), load(bytes, at + LANES)],
    }
}

/// The fewer than sixteen bytes from `at`, the first lowest.
#[cold]
#[inline(never)]
fn padded(bytes: &[u8], at: usize) -> u128 {
    let rest = bytes.get(at..).unwrap_or_default();
    match bytes.last_chunk() {
        Some(&last) => u128::from_le_bytes(last).unbounded_shr(8 * (LANES - rest.len()) as u32),
        None => rest.iter().rfold(0, |block, &byte| block << 8 | u128::from(byte)),
    }
}

#[inline(always)]
fn is(block: u8x16, byte: u8) -> u8x16 {
    block.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn at_most(block: u8x16, byte: u8) -> u8x16 {
    block.min(u8x16::splat(byte)).simd_eq(block)
}

#[inline(always)]
fn between(block: u8x16, low: u8, high: u8) -> u8x16 {
    at_most(block - u8x16::splat(low), high - low)
}

/// The first index from `at` whose lane `stops` sets. It must set the lanes that hold zero.
#[inline(always)]
fn find(bytes: &[u8], mut at: usize, stops: impl Fn(u8x16) -> u8x16) -> usize {
    loop {
        let found = stops(load(bytes, at)).to_bitmask();
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += LANES;
    }
}

/// The byte at `at`, or zero past the end.
#[inline(always)]
pub fn byte(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(0)
}

/// The end of the spaces, tabs and line feeds at `at`.
#[inline(always)]
pub fn indentation_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, |block| !(is(block, b' ') | between(block, b'\t', b'\n')))
}

/// The end of the character data at `at` that stands for itself.
#[inline(always)]
pub fn text_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, |block| is(block, b'<') | is(block, b'&') | is(block, b']') | is(block, b'\r') | is(block, 0))
}

/// The next byte from `at` that may end a CDATA section, or does not stand for itself in one.
#[inline(always)]
pub fn cdata_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, |block| is(block, b']') | is(block, b'\r') | is(block, 0))
}

/// The end of the part of an attribute value at `at` that stands for itself.
#[inline(always)]
pub fn value_end(bytes: &[u8], at: usize, quote: u8) -> usize {
    find(bytes, at, |block| is(block, quote) | is(block, b'<') | is(block, b'&') | at_most(block, 0x1F))
}

/// The next byte from `at` that may need escaping when it is written.
#[inline(always)]
pub fn unescaped_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, |block| {
        is(block, b'<') | is(block, b'>') | is(block, b'&') | is(block, b'"') | at_most(block, 0x1F)
    })
}

/// Whether `bytes` surely stand for themselves when they are written as content.
#[inline(always)]
pub fn is_plain_text(bytes: &[u8]) -> bool {
    has_none(bytes, |block| {
        is(block, b'<') | is(block, b'>') | is(block, b'&') | is(block, 0xEF) | at_most(block, 0x1F)
    })
}

/// Whether `bytes` are a name of ASCII characters without a colon.
#[inline(always)]
pub fn is_ascii_ncname(bytes: &[u8]) -> bool {
    starts_ascii_name(byte(bytes, 0)) && has_none(bytes, ends_ascii_ncname)
}

#[inline(always)]
fn ends_ascii_ncname(block: u8x16) -> u8x16 {
    let letter = between(block | u8x16::splat(0x20), b'a', b'z');
    !(letter | (between(block, b'-', b'9') ^ is(block, b'/')) | is(block, b'_'))
}

/// Of the ASCII name characters, those that cannot start a name all come before the letters.
#[inline(always)]
fn starts_ascii_name(name_character: u8) -> bool {
    name_character >= b'A'
}

/// Whether `stops` sets the lane of no byte. Unlike [`find`], it is quick where the text is short.
#[inline(always)]
fn has_none(bytes: &[u8], stops: impl Fn(u8x16) -> u8x16) -> bool {
    let is_plain = |block: [u8; LANES]| stops(u8x16::from_array(block)).to_bitmask() == 0;
    // Text that is shorter than a block fills one with its two ends, over and over.
    let (head, tail) = if let Some(&last) = bytes.last_chunk() {
        return is_plain(last) && bytes.as_chunks().0.iter().all(|&block| is_plain(block));
    } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u64::from_le_bytes(head), u64::from_le_bytes(tail))
    } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let ends = u64::from(u32::from_le_bytes(head)) << 32 | u64::from(u32::from_le_bytes(tail));
        (ends, ends)
    } else if let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) {
        let ends = u64::from(u32::from_le_bytes([first, bytes[bytes.len() / 2], last, last])) * 0x1_0000_0001;
        (ends, ends)
    } else {
        return true;
    };
    is_plain((u128::from(head) << 64 | u128::from(tail)).to_le_bytes())
}

/// The end of the name without a colon at `at`, if one starts there.
#[inline(always)]
pub fn ncname_end(text: &str, at: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let end = find(bytes, at, ends_ascii_ncname);
    if !byte(bytes, end).is_ascii() {
        return unicode_ncname_end(text, at);
    }
    (end > at && starts_ascii_name(byte(bytes, at))).then_some(end)
}

#[inline(never)]
fn unicode_ncname_end(text: &str, at: usize) -> Option<usize> {
    let rest = text.get(at..).filter(|rest| rest.starts_with(|first| first != ':' && is_name_start_char(first)))?;
    Some(at + rest.find(|character| character == ':' || !is_name_char(character)).unwrap_or(rest.len()))
}

/// The local part of the qualified name at `at`, if one starts there.
#[inline(always)]
pub fn qname(text: &str, at: usize) -> Option<Range<usize>> {
    let end = ncname_end(text, at)?;
    if byte(text.as_bytes(), end) == b':' { Some(end + 1..ncname_end(text, end + 1)?) } else { Some(at..end) }
}

/// Whether the `length` bytes at `first` come again at `second`. They must not hold zero.
#[inline(always)]
pub fn repeats(bytes: &[u8], first: usize, second: usize, length: usize) -> bool {
    let mut done = 0;
    while length - done > LANES {
        if common_length(bytes, first + done, second + done) < LANES {
            return false;
        }
        done += LANES;
    }
    common_length(bytes, first + done, second + done) >= length - done
}

#[inline(always)]
fn common_length(bytes: &[u8], first: usize, second: usize) -> usize {
    load(bytes, first).simd_eq(load(bytes, second)).to_bitmask().trailing_ones() as usize
}

/// The first character that XML 1.0 forbids, or U+FFFD, which may stand for bytes that could not be decoded.
pub fn first_suspect(bytes: &[u8]) -> Option<usize> {
    const STRIDE: usize = 4 * LANES;
    let doubts = |block| (at_most(block, 0x1F) & !(between(block, b'\t', b'\n') | is(block, b'\r'))) | is(block, 0xEF);
    let mut at = 0;
    while at < bytes.len() {
        while let Some(stride) = bytes.get(at..at + STRIDE) {
            let lanes = |index: usize| doubts(load(stride, index * LANES));
            if (lanes(0) | lanes(1) | lanes(2) | lanes(3)).to_bitmask() != 0 {
                break;
            }
            at += STRIDE;
        }
        at = find(bytes, at, doubts);
        match bytes[at..] {
            [0xEF, 0xBF, 0xBD..=0xBF, ..] | [0..=0x1F, ..] => return Some(at),
            _ => at += 1,
        }
    }
    None
}
