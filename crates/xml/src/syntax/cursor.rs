//! A place in a text, and the problems found on the way there.
//!
//! The end of a window reads like the end of the document, but looking at it is remembered. The parser then throws
//! the token and its problems away and waits for more text, so no rule needs a second case for a cut.

use std::cell::Cell;
use std::ops::Range;

use xmlproof_diagnostics::{Span, limits};

use super::problem::Problem;
use crate::chars::{is_name_char, is_name_start_char, is_space};
use crate::scan;

/// Line ends in XML 1.1 only.
const UNICODE_LINE_ENDS: [char; 2] = ['\u{85}', '\u{2028}'];

#[derive(Debug, Default)]
pub struct Findings {
    pub worded: Vec<Problem>,
    /// Errors that the handler has no room for.
    pub unworded: usize,
    /// Whether the token is malformed, even if by a mistake that was reported earlier.
    pub is_damaged: bool,
    /// Whether the token lacks its end and has taken the rest of the text, so that end tags are missing through it.
    pub is_cut_short: bool,
}

#[derive(Debug)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    /// The offset of `text` in the document.
    pub base: u64,
    /// The reference in the document, when `text` is the replacement text of an entity.
    pub reference: Option<Span>,
    pub is_xml_1_1: bool,
    /// How many bytes of white space the document starts with.
    pub leading_space: u64,
    /// Whether nothing follows `text`.
    pub is_complete: bool,
    pub has_room: bool,
    pub findings: Findings,
    saw_end: Cell<bool>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            base: 0,
            reference: None,
            is_xml_1_1: false,
            leading_space: 0,
            is_complete: true,
            has_room: true,
            findings: Findings::default(),
            saw_end: Cell::new(false),
        }
    }

    /// A cursor in the replacement text of the entity that is referred to at `reference`.
    pub fn enter<'b>(&self, text: &'b str, at: usize, reference: Span) -> Cursor<'b> {
        let has_room = self.has_room && self.findings.worded.len() < limits::DIAGNOSTICS_KEPT;
        Cursor { at, reference: Some(reference), is_xml_1_1: self.is_xml_1_1, has_room, ..Cursor::new(text) }
    }

    /// Takes over what was found in an entity: one problem is enough, as all have the same place.
    pub fn absorb(&mut self, inner: Findings) {
        let is_new = |problem: &Problem| self.findings.worded.last().is_none_or(|last| last.span != problem.span);
        let first = inner.worded.into_iter().next().filter(is_new);
        self.findings.worded.extend(first);
        self.findings.unworded += usize::from(!self.has_room && inner.unworded > 0 && !self.findings.is_damaged);
        self.findings.is_damaged |= inner.is_damaged;
    }

    /// Whether the token depends on text that has not come yet.
    pub fn is_starved(&self) -> bool {
        self.saw_end.get() && !self.is_complete
    }

    pub fn error(&mut self, word: impl FnOnce(&Self) -> Problem) {
        self.findings.is_damaged = true;
        self.findings.unworded += usize::from(!self.has_room);
        self.warn(word);
    }

    pub fn warn(&mut self, word: impl FnOnce(&Self) -> Problem) {
        if self.has_room && !self.is_starved() && self.findings.worded.len() < limits::DIAGNOSTICS_KEPT {
            let problem = word(self);
            self.findings.worded.push(if self.reference.is_some() { problem.in_entity() } else { problem });
        }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        self.reference.unwrap_or(Span::new(self.base + range.start as u64, self.base + range.end as u64))
    }

    pub fn offset(&self, index: usize) -> u64 {
        self.span(index..index).start
    }

    /// The span from `start` to here.
    pub fn span_from(&self, start: usize) -> Span {
        self.span(start..self.at)
    }

    /// The span of the next character; empty at the end.
    pub fn next_span(&self) -> Span {
        self.span(self.at..self.at + self.peek_char().map_or(0, char::len_utf8))
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn seen<T>(&self, found: Option<T>) -> Option<T> {
        if found.is_none() {
            self.saw_end.set(true);
        }
        found
    }

    pub fn byte_at(&self, index: usize) -> Option<u8> {
        self.seen(self.text.as_bytes().get(index).copied())
    }

    pub fn peek(&self) -> Option<u8> {
        self.byte_at(self.at)
    }

    pub fn peek_char(&self) -> Option<char> {
        self.seen(self.rest().chars().next())
    }

    /// About `length` bytes from `index`, or fewer at the end.
    pub fn ahead(&self, index: usize, length: usize) -> &'a str {
        self.byte_at(index + length);
        &self.text[index..self.text.floor_char_boundary(index + length)]
    }

    #[inline]
    pub fn has_at(&self, index: usize, literal: &str) -> bool {
        literal.bytes().zip(index..).all(|(byte, index)| self.byte_at(index) == Some(byte))
    }

    #[inline]
    pub fn is_at(&self, literal: &str) -> bool {
        self.has_at(self.at, literal)
    }

    #[inline]
    pub fn eat(&mut self, literal: &str) -> bool {
        let found = self.is_at(literal);
        self.at += if found { literal.len() } else { 0 };
        found
    }

    /// The index of the next `literal`.
    pub fn find(&self, literal: &str) -> Option<usize> {
        let mut candidates =
            memchr::memchr_iter(literal.as_bytes()[0], self.rest().as_bytes()).map(|index| self.at + index);
        self.seen(candidates.find(|&index| self.text[index..].starts_with(literal)))
    }

    #[inline]
    pub fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = self.seen(rest.find(|character| !accept(character))).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn has_unicode_line_ends(&self) -> bool {
        self.is_xml_1_1 && self.reference.is_none()
    }

    /// Skips white space, and tells whether there was any.
    #[inline]
    pub fn skip_space(&mut self) -> bool {
        self.peek().is_some_and(|byte| byte <= b' ' || self.is_xml_1_1) && self.take_space()
    }

    fn take_space(&mut self) -> bool {
        let unicode = self.has_unicode_line_ends();
        !self
            .take_while(|character| is_space(character) || (unicode && UNICODE_LINE_ENDS.contains(&character)))
            .is_empty()
    }

    /// Takes the name that starts here; empty if none does.
    pub fn name(&mut self) -> &'a str {
        if self.peek_char().is_some_and(is_name_start_char) { self.take_while(is_name_char) } else { "" }
    }

    /// Takes what stands where a name should, up to white space or punctuation of a tag, and tells whether it is one.
    pub fn word(&mut self) -> (&'a str, bool) {
        let (start, unicode) = (self.at, self.has_unicode_line_ends());
        self.at = scan::qname(self.text, start).map_or(start, |local| local.end);
        let surplus = self.take_while(|character| {
            !(matches!(character, '<' | '>' | '/' | '=' | '"' | '\'')
                || is_space(character)
                || (unicode && UNICODE_LINE_ENDS.contains(&character)))
        });
        (&self.text[start..self.at], surplus.is_empty() && self.at > start)
    }

    /// Appends literal text with each line end as a line feed (2.11). An entity's text has had that done.
    pub fn push_literal(&self, range: Range<usize>, output: &mut String) {
        let (mut rest, unicode) = (&self.text[range], self.has_unicode_line_ends());
        let next_end = |text: &str| match unicode {
            true => text.find(|character| character == '\r' || UNICODE_LINE_ENDS.contains(&character)),
            false => memchr::memchr(b'\r', text.as_bytes()).filter(|_| self.reference.is_none()),
        };
        while let Some((line, ending)) = next_end(rest).map(|end| rest.split_at(end)) {
            output.push_str(line);
            output.push('\n');
            let pair = ending.strip_prefix("\r\n").or_else(|| ending.strip_prefix("\r\u{85}").filter(|_| unicode));
            rest = pair.unwrap_or(&ending[ending.ceil_char_boundary(1)..]);
        }
        output.push_str(rest);
    }
}
