//! The content that the reader has not yet read, for a handler that recognises markup which it has seen before.

use std::ops::Range;

use wide::u8x16;
use xmlproof_diagnostics::Span;

use crate::scan::{self, LANES, byte};
use crate::syntax::reference;

/// Bytes of markup, prepared for quick comparison.
#[derive(Clone, Debug)]
pub struct Literal {
    head: [u8x16; 2],
    /// A bit for each byte of `head` that belongs to it.
    head_bits: u32,
    length: u32,
    /// The further bytes in blocks, each with its offset. The last may overlap the one before it.
    tail: Box<[(u8x16, usize)]>,
}

impl Literal {
    /// Prepares `markup`, which is a part of one window of a document.
    pub fn new(markup: &str) -> Self {
        let (bytes, length) = (markup.as_bytes(), markup.len());
        let offsets = (2 * LANES..length).step_by(LANES).map(|offset| offset.min(length - LANES));
        Self {
            head: [0, LANES].map(|offset| scan::load(bytes, offset)),
            head_bits: !u32::MAX.unbounded_shl(length as u32),
            length: length as u32,
            tail: offsets.map(|offset| (scan::load(bytes, offset), offset)).collect(),
        }
    }

    #[inline(always)]
    fn is_at(&self, bytes: &[u8], at: usize) -> bool {
        let [first, second] = scan::load_two(bytes, at);
        let equal = first.simd_eq(self.head[0]).to_bitmask() | second.simd_eq(self.head[1]).to_bitmask() << LANES;
        !equal & self.head_bits == 0
            && self
                .tail
                .iter()
                .all(|&(block, offset)| scan::load(bytes, at + offset).simd_eq(block).to_bitmask() == 0xFFFF)
    }
}

/// A place in content that holds no forbidden character. A method that fails may leave the place anywhere.
#[derive(Clone, Copy, Debug)]
pub struct Unread<'a> {
    pub(crate) text: &'a str,
    /// The offset of `text` in the document.
    pub(crate) base: u64,
    pub(crate) at: usize,
}

impl<'a> Unread<'a> {
    /// The offset of the place in the document.
    #[inline(always)]
    pub fn offset(&self) -> u64 {
        self.base + self.at as u64
    }

    /// The same place, with no text from `offset` on.
    pub fn before(self, offset: u64) -> Self {
        let end = offset.saturating_sub(self.base).clamp(self.at as u64, self.text.len() as u64);
        Self { text: self.text.get(..end as usize).unwrap_or_default(), ..self }
    }

    /// The text as written, from the place on.
    pub fn written(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Moves past `literal`, if that is next. If not, it stays.
    #[inline(always)]
    pub fn skip(&mut self, literal: &Literal) -> Option<()> {
        literal.is_at(self.text.as_bytes(), self.at).then(|| self.at += literal.length as usize)
    }

    /// Moves past the rest of an end tag after its `</`, if it repeats the earlier name at `name`.
    #[inline(always)]
    pub fn skip_end_name(&mut self, name: Span) -> Option<()> {
        let (bytes, length) = (self.text.as_bytes(), (name.end - name.start) as usize);
        (byte(bytes, self.at + length) == b'>'
            && scan::repeats(bytes, (name.start - self.base) as usize, self.at, length))
        .then(|| self.at += length + 1)
    }

    /// Moves past faultless character data and CDATA sections, up to other markup.
    #[inline(always)]
    pub fn skip_text(&mut self) -> Option<()> {
        let end = scan::text_end(self.text.as_bytes(), self.at);
        self.at = if self.is_at_tag(end) { end } else { text_in_pieces(self.text, end..end, None)? };
        Some(())
    }

    /// Like [`Self::skip_text`], and gives the characters. They are put in `scratch` if they are not as written.
    #[inline(always)]
    pub fn text<'s>(&mut self, scratch: &'s mut String) -> Option<&'s str>
    where
        'a: 's,
    {
        let (start, end) = (self.at, scan::text_end(self.text.as_bytes(), self.at));
        if self.is_at_tag(end) {
            self.at = end;
            return self.text.get(start..end);
        }
        scratch.clear();
        self.at = text_in_pieces(self.text, start..end, Some(scratch))?;
        Some(scratch)
    }

    /// Moves up to the `quote` that ends an attribute's value, and gives the value. It fails at a tab or a line end.
    #[inline(always)]
    pub fn attribute_value<'s>(&mut self, quote: u8, scratch: &'s mut String) -> Option<&'s str>
    where
        'a: 's,
    {
        let (start, end) = (self.at, scan::value_end(self.text.as_bytes(), self.at, quote));
        if byte(self.text.as_bytes(), end) == quote {
            self.at = end;
            return self.text.get(start..end);
        }
        self.at = value_with_references(self.text, start..end, quote, scratch)?;
        Some(scratch)
    }

    #[inline(always)]
    fn is_at_tag(&self, at: usize) -> bool {
        matches!(self.text.as_bytes().get(at..at + 2), Some(&[b'<', next]) if next != b'!')
    }
}

/// Reads the text that starts with `plain`, through CDATA sections, and returns its end.
#[inline(never)]
fn text_in_pieces(text: &str, mut plain: Range<usize>, mut output: Option<&mut String>) -> Option<usize> {
    const OPENER: &[u8] = b"<![CDATA[";
    let bytes = text.as_bytes();
    loop {
        let end = decode_text(text, plain, output.as_deref_mut())?;
        if !bytes[end..].starts_with(OPENER) {
            return Some(end);
        }
        let (start, mut close) = (end + OPENER.len(), end + OPENER.len());
        loop {
            close = scan::cdata_end(bytes, close);
            match bytes[close..] {
                [b']', b']', b'>', ..] => break,
                [b']', ..] => close += 1,
                _ => return None,
            }
        }
        if let Some(output) = &mut output {
            output.push_str(text.get(start..close)?);
        }
        plain = close + 3..scan::text_end(bytes, close + 3);
    }
}

/// Appends the text that starts with `plain` to `output`, and returns the index of the `<` that ends it.
#[inline(never)]
pub(crate) fn decode_text(text: &str, mut plain: Range<usize>, mut output: Option<&mut String>) -> Option<usize> {
    loop {
        let (character, length) = match &text.as_bytes()[plain.end..] {
            [b'<', ..] => (None, 0),
            [b'\r', b'\n', ..] => (Some('\n'), 2),
            rest @ [b']', ..] if !rest.starts_with(b"]]>") => (Some(']'), 1),
            rest => reference::character(rest).map(|(character, length)| (Some(character), length))?,
        };
        if let Some(output) = &mut output {
            output.push_str(text.get(plain.clone())?);
            character.into_iter().for_each(|character| output.push(character));
        }
        let start = plain.end + length;
        if character.is_none() {
            return Some(start);
        }
        plain = start..scan::text_end(text.as_bytes(), start);
    }
}

/// Puts the value that starts with `plain` in `output`, and returns the index of the `quote` that ends it.
#[inline(never)]
fn value_with_references(text: &str, mut plain: Range<usize>, quote: u8, output: &mut String) -> Option<usize> {
    output.clear();
    loop {
        crate::push_short(output, text.get(plain.clone())?);
        if byte(text.as_bytes(), plain.end) == quote {
            return Some(plain.end);
        }
        let (character, length) = reference::character(&text.as_bytes()[plain.end..])?;
        output.push(character);
        plain = plain.end + length..scan::value_end(text.as_bytes(), plain.end + length, quote);
    }
}
