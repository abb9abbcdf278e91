//! Reads faultless content fast, and stops before anything else.
//!
//! It reports nothing and guesses nothing. For what it accepts, its events are exactly those of the general parser.

use std::ops::Range;

use xmlproof_diagnostics::{Span, limits};

use super::{Parser, recycle};
use crate::context::Window;
use crate::namespaces::Resolved;
use crate::open::Element;
use crate::scan::{self, byte};
use crate::unread::decode_text;
use crate::{Ahead, Attribute, EndTag, Handler, Name, StartTag, Text, Unread, is_blank};

/// With more attributes than this, comparing each pair costs more than the general parser's sorting.
const MOST_ATTRIBUTES: usize = 48;

/// The part of a window that holds no forbidden character.
#[derive(Clone, Copy)]
struct Clean<'a> {
    text: &'a str,
    base: u64,
}

impl Clean<'_> {
    #[inline(always)]
    fn byte(self, at: usize) -> u8 {
        byte(self.text.as_bytes(), at)
    }

    #[inline(always)]
    fn span(self, start: usize, end: usize) -> Span {
        Span::new(self.base + start as u64, self.base + end as u64)
    }
}

impl Parser {
    /// Reads as much of `range` as it can, and returns where it stopped.
    #[inline(never)]
    pub(super) fn read_quickly<H: Handler + ?Sized>(
        &mut self,
        window: &Window,
        range: Range<usize>,
        handler: &mut H,
    ) -> usize {
        let clean = Clean { text: &window.text[..range.end], base: window.base };
        let mut attributes = std::mem::take(&mut self.spare_attributes);
        let mut at = range.start;
        self.document.is_recovered = false;
        while self.step(clean, &mut at, &mut attributes, window, handler).is_some() {}
        self.spare_attributes = recycle(attributes);
        at
    }

    /// Reads any text and the tag after it, and moves `at` past what it has delivered.
    #[inline(always)]
    fn step<'a, H: Handler + ?Sized>(
        &mut self,
        clean: Clean<'a>,
        at: &mut usize,
        attributes: &mut Vec<Attribute<'a>>,
        window: &Window,
        handler: &mut H,
    ) -> Option<()> {
        if handler.wants_unread() && self.document.open.depth() > 0 && !self.document.dtd.changes_attributes {
            let unread = Unread { text: clean.text, base: clean.base, at: *at };
            let after = handler.take_children(unread, &self.document.context(window));
            if after.at > *at {
                (*at, self.progress.last_end) = (after.at, after.offset());
            }
        }
        let text_start = *at;
        let (tag_start, written, is_blank) = match clean.byte(text_start) {
            b'<' => (text_start, Some(""), true),
            _ => character_data(clean, text_start, &mut self.scratch)?,
        };
        let end_tag_end = match clean.byte(tag_start + 1) {
            b'/' => Some(self.matching_end_tag(clean, tag_start)?),
            b'A'..=b'Z' | b'a'..=b'z' | b'!' | b'_' => None,
            _ => scan::ncname_end(clean.text, tag_start + 1).and(Some(None))?,
        };
        if tag_start > text_start {
            let value = written.unwrap_or(&self.scratch);
            let text =
                Text { value, span: clean.span(text_start, tag_start), is_blank, is_last: end_tag_end.is_some() };
            handler.text(&text, &self.document.context(window));
            *at = tag_start;
        }
        let end_tag = if let Some(end) = end_tag_end {
            *at = end;
            EndTag { span: clean.span(tag_start, end), name_span: Some(clean.span(tag_start + 2, end - 1)) }
        } else {
            let (name, end, is_empty) = self.start_tag(clean, tag_start, attributes)?;
            let (span, outer_bindings) = (clean.span(tag_start, end), self.document.namespaces.count());
            self.document.open.push(Element { tag: span, name_length: name.qualified.len() as u32, outer_bindings });
            let (Clean { text, base }, name_length) = (clean, name.qualified.len());
            let ahead = Ahead { text, base, tag_start, tag_end: end, name_length, is_empty };
            let tag = StartTag { name, attributes, span, is_empty };
            if let Some(rest) = handler.start_or_take(&tag, ahead, &self.document.context(window)) {
                *at = (rest.span.end - base) as usize;
                self.pop_element(rest.span.end);
                return (self.document.open.depth() > 0).then_some(());
            }
            *at = end;
            if !is_empty {
                return Some(());
            }
            EndTag { span: clean.span(end - 2, end), name_span: None }
        };
        handler.end(&end_tag, &self.document.context(window));
        self.pop_element(end_tag.span.end);
        (self.document.open.depth() > 0).then_some(())
    }

    #[inline(always)]
    pub(super) fn pop_element(&mut self, end: u64) {
        if let Some(element) = self.document.open.pop() {
            self.document.namespaces.truncate(element.outer_bindings);
        }
        self.progress.last_end = end;
    }

    /// The end of the tag at `at`, if it is the current element's end tag.
    #[inline(always)]
    fn matching_end_tag(&self, clean: Clean, at: usize) -> Option<usize> {
        let current = self.document.open.current()?;
        let close = at + 2 + current.name_length as usize;
        let (open, bytes) = (&self.document.open, clean.text.as_bytes());
        (clean.byte(close) == b'>' && open.is_named_at(current, bytes, clean.base, at + 2)).then_some(close + 1)
    }

    /// The name and the end of the start tag at `at`, and whether it is an empty-element tag.
    #[inline(always)]
    fn start_tag<'a>(
        &self,
        clean: Clean<'a>,
        at: usize,
        attributes: &mut Vec<Attribute<'a>>,
    ) -> Option<(Name<'a>, usize, bool)> {
        if self.document.open.depth() >= limits::NESTING || self.document.dtd.changes_attributes {
            return None;
        }
        let (name, mut at) = self.name(clean, at + 1, self.document.namespaces.default)?;
        attributes.clear();
        if clean.byte(at) == b'>' {
            return Some((name, at + 1, false));
        }
        // One bit for each attribute, by a hash of its local name, to rule out duplicates without comparing.
        let mut seen = 0u64;
        loop {
            match clean.byte(at) {
                b'>' => return Some((name, at + 1, false)),
                b'/' if clean.byte(at + 1) == b'>' => return Some((name, at + 2, true)),
                1..=b' ' => at += 1,
                _ => return None,
            }
            if clean.byte(at) < b'A' {
                continue;
            }
            let (attribute, end) = self.attribute(clean, at)?;
            let local = attribute.name.local;
            let bit = 1 << ((local.len() * 11 + usize::from(byte(local.as_bytes(), 0))) % 64);
            let is_doubtful =
                || attributes.len() >= MOST_ATTRIBUTES || attributes.iter().any(|other| other.name.local == local);
            if (seen & bit != 0 && is_doubtful()) || local == "xmlns" {
                return None;
            }
            seen |= bit;
            attributes.push(attribute);
            at = end;
        }
    }

    #[inline(always)]
    fn attribute<'a>(&self, clean: Clean<'a>, at: usize) -> Option<(Attribute<'a>, usize)> {
        let (name, equals) = self.name(clean, at, self.document.namespaces.none)?;
        let Some(&[b'=', quote @ (b'"' | b'\'')]) = clean.text.as_bytes().get(equals..equals + 2) else { return None };
        let (start, end) = (equals + 2, scan::value_end(clean.text.as_bytes(), equals + 2, quote));
        let value = clean.text.get(start..end).filter(|_| clean.byte(end) == quote)?;
        Some((Attribute { name, value, value_span: clean.span(start, end) }, end + 1))
    }

    /// The name at `at` and its end. The prefix `xmlns` is never bound, so declarations take the general parser.
    #[inline(always)]
    fn name<'a>(&self, clean: Clean<'a>, at: usize, unprefixed: Resolved) -> Option<(Name<'a>, usize)> {
        let Range { start: local_start, end } = scan::qname(clean.text, at)?;
        let qualified = clean.text.get(at..end)?;
        let (local, Resolved { binding, namespace_id }) = if local_start == at {
            (qualified, unprefixed)
        } else {
            let prefix = clean.text.as_bytes().get(at..local_start - 1)?;
            (qualified.get(local_start - at..)?, self.document.namespaces.resolve(prefix)?)
        };
        Some((Name { qualified, local, namespace_id, binding, span: clean.span(at, end) }, end))
    }
}

/// Reads the text at `start` up to a `<`. Returns where that is, the value unless it is in `scratch`, and whether it is blank.
#[inline(always)]
fn character_data<'a>(clean: Clean<'a>, start: usize, scratch: &mut String) -> Option<(usize, Option<&'a str>, bool)> {
    let bytes = clean.text.as_bytes();
    let first = clean.byte(start);
    // A leading CRLF, as between the tags of a file from Windows, is normalised by leaving out its first byte.
    let start = start + usize::from(first == b'\r' && clean.byte(start + 1) == b'\n');
    let blank_end = if first <= b' ' { scan::indentation_end(bytes, start) } else { start };
    if clean.byte(blank_end) == b'<' {
        return Some((blank_end, Some(clean.text.get(start..blank_end)?), true));
    }
    let end = scan::text_end(bytes, blank_end);
    if clean.byte(end) == b'<' {
        return Some((end, Some(clean.text.get(start..end)?), false));
    }
    scratch.clear();
    Some((decode_text(clean.text, start..end, Some(scratch))?, None, is_blank(scratch)))
}
