//! Reads one token of any kind by the whole grammar, checks that it may stand where it does, and delivers it.

use std::ops::Range;

use xmlproof_diagnostics::{Diagnostic, LIMIT_EXCEEDED, Location, Span, limits, uses_fast_paths};

use super::Parser;
use crate::codes::{FORBIDDEN_CHARACTER, MALFORMED_DOCTYPE, MALFORMED_MARKUP, OUTSIDE_ROOT};
use crate::context::Window;
use crate::dtd::{self, Expansion};
use crate::syntax::cursor::{Cursor, Findings};
use crate::syntax::problem::Problem;
use crate::syntax::reference::{self, Reference};
use crate::syntax::{declaration, markup, tag, text};
use crate::{Handler, Markup, Text, is_blank, is_char, is_space, scan};

/// `None` when the token may go on past the end of the window. Nothing has then changed or been delivered.
pub(super) type Whole<T = ()> = Option<T>;

pub(super) struct GeneralParser<'a> {
    pub parser: &'a mut Parser,
    pub window: &'a Window<'a>,
    pub handler: &'a mut dyn Handler,
}

impl<'a> GeneralParser<'a> {
    /// Reads the token at `at` in the window, and returns its end.
    pub fn read_token(&mut self, at: usize, is_last: bool) -> Whole<usize> {
        let reach = self.window.text.floor_char_boundary(at + limits::VALUE_BYTES);
        let is_cut = reach < self.window.text.len();
        let mut cursor = self.cursor(at..reach);
        cursor.is_complete = is_last && !is_cut;
        match cursor.peek().and_then(|_| self.token(&mut cursor, 0)) {
            Some(Some((name, span))) => self.expand(name, span, &mut cursor),
            Some(None) => {}
            None if is_cut => {
                let mut cursor = self.cursor(at..reach);
                let message =
                    format!("this is longer than the limit of {} MB for one value", limits::VALUE_BYTES / 1_000_000);
                cursor.error(|cursor| Problem::new(LIMIT_EXCEEDED, cursor.next_span(), message));
                self.report(&mut cursor);
                self.parser.progress.is_done = true;
            }
            None => return None,
        }
        self.parser.progress.is_done |= self.parser.progress.expansion.is_past_limit;
        Some(cursor.at)
    }

    pub fn cursor(&self, range: Range<usize>) -> Cursor<'a> {
        let mut cursor = Cursor::new(&self.window.text[..range.end]);
        (cursor.at, cursor.base, cursor.has_room) = (range.start, self.window.base, self.handler.has_room());
        (cursor.is_xml_1_1, cursor.leading_space) =
            (self.parser.progress.is_xml_1_1, self.parser.progress.leading_space);
        cursor
    }

    /// Reads a token, which may not end the outermost `floor` elements. If it refers to an entity, returns that.
    fn token<'t>(&mut self, cursor: &mut Cursor<'t>, floor: usize) -> Whole<Option<(&'t str, Span)>> {
        let start = cursor.at;
        if !(cursor.is_at("<") && tag::starts_markup(cursor)) {
            return if self.depth() == 0 {
                self.text_outside_root(cursor).and(Some(None))
            } else {
                self.text(cursor, floor)
            };
        }
        let markup = match cursor.byte_at(start + 1) {
            Some(b'/') => return self.end_tag(cursor, floor).and(Some(None)),
            Some(b'?') if cursor.offset(start) == 0 && declaration::is_next(cursor) => self.declaration(cursor)?,
            Some(b'?') => markup::instruction(cursor),
            Some(b'!') if cursor.is_at("<!--") => markup::comment(cursor),
            Some(b'!') if cursor.is_at("<![CDATA[") => return self.cdata(cursor, floor).and(Some(None)),
            Some(b'!') if cursor.is_at("<!DOCTYPE") => self.doctype(cursor)?,
            Some(b'!') => {
                markup::unknown(cursor);
                return self.accept(cursor, start).and(Some(None));
            }
            _ => return self.start_tag(cursor).and(Some(None)),
        };
        self.accept(cursor, start)?;
        self.handler.markup(markup, cursor.span_from(start), &self.parser.document.context(self.window));
        Some(None)
    }

    pub fn depth(&self) -> usize {
        self.parser.document.open.depth()
    }

    /// Settles that the token from `start` is whole, and reports what is wrong with it.
    fn accept(&mut self, cursor: &mut Cursor, start: usize) -> Whole {
        self.settle(cursor, start)?;
        self.report(cursor);
        Some(())
    }

    /// Settles that the token from `start` is whole, and checks its characters.
    pub fn settle(&mut self, cursor: &mut Cursor, start: usize) -> Whole {
        if cursor.is_starved() {
            return None;
        }
        // Nothing more is waited for, so looking at the end of the window from here on must not hide a problem.
        cursor.is_complete = true;
        if cursor.reference.is_none() {
            self.check_characters(cursor, start);
        }
        self.parser.progress.recovery.is_cut_short |= cursor.findings.is_cut_short;
        Some(())
    }

    fn check_characters(&self, cursor: &mut Cursor, start: usize) {
        let token = &cursor.text[start..cursor.at];
        let first =
            if cursor.is_xml_1_1 || !uses_fast_paths() { Some(0) } else { scan::first_suspect(token.as_bytes()) };
        let Some(first) = first else { return };
        let mut has_forbidden = false;
        for (index, character) in token[first..].char_indices() {
            let span = cursor.span(start + first + index..start + first + index + character.len_utf8());
            let needs_reference = cursor.is_xml_1_1 && matches!(character, '\u{7F}'..='\u{84}' | '\u{86}'..='\u{9F}');
            if let (Some(malformed), Some(charset), '\u{FFFD}') =
                (self.parser.first_malformed, self.parser.charset, character)
            {
                // A wrong encoding is one mistake, however many characters it spoils.
                cursor.findings.is_damaged |= span.start >= malformed;
                if span.start == malformed && !self.parser.progress.recovery.has_encoding_error {
                    cursor.error(|_| charset.malformed(span));
                }
            } else if (needs_reference || !is_char(character)) && !std::mem::replace(&mut has_forbidden, true) {
                let message = || format!("XML cannot hold the character U+{:04X}", character as u32);
                cursor.findings.worded.retain(|other| !(other.span.start..other.span.end).contains(&span.start));
                cursor.error(|_| Problem::new(FORBIDDEN_CHARACTER, span, message()).remove(span));
            }
        }
    }

    /// Hands over what the cursor has found, and marks the events that follow as recovered if it is anything.
    pub fn report(&mut self, cursor: &mut Cursor) {
        self.parser.document.is_recovered = cursor.findings.is_damaged;
        self.parser.progress.has_error |= cursor.findings.is_damaged;
        if cursor.findings.worded.is_empty() && cursor.findings.unworded == 0 {
            return;
        }
        let Findings { mut worded, unworded, .. } = std::mem::take(&mut cursor.findings);
        cursor.findings.is_damaged = self.parser.document.is_recovered;
        let recovery = &mut self.parser.progress.recovery;
        let is_repeated = cursor.reference.is_some() && recovery.faulty_reference == cursor.reference;
        recovery.faulty_reference = cursor.reference;
        if is_repeated && !self.parser.progress.expansion.is_past_limit {
            return;
        }
        let context = self.parser.document.context(self.window);
        tiny_sort::stable::sort_by_key(&mut worded, |problem| problem.span.start);
        for problem in worded {
            let diagnostic = problem.place(context.file(), &self.window.locator);
            self.handler.error(if context.depth() > 0 { diagnostic.with_path(context.path()) } else { diagnostic });
        }
        for _ in 0..unworded {
            self.handler.error(Diagnostic::error(MALFORMED_MARKUP, "", Location::default()));
        }
    }

    fn declaration<'t>(&mut self, cursor: &mut Cursor<'t>) -> Whole<Markup<'t>> {
        let declaration::Declaration { version, encoding, standalone } = declaration::read(cursor);
        if cursor.is_starved() {
            return None;
        }
        let progress = &mut self.parser.progress;
        (progress.is_xml_1_1, progress.is_standalone) = (version == "1.1", standalone == Some(true));
        if let Some(problem) =
            self.parser.charset.zip(encoding).and_then(|(charset, (label, span))| charset.contradiction(label, span))
        {
            progress.recovery.has_encoding_error = true;
            cursor.error(|_| problem);
        }
        let label = encoding.filter(|_| self.parser.charset.is_some_and(|charset| charset.hides_utf8()));
        progress.encoding_label = label.map(|(_, span)| self.window.locator.range(span));
        Some(Markup::Declaration { version, encoding: encoding.map(|(label, _)| label), standalone })
    }

    fn doctype(&mut self, cursor: &mut Cursor) -> Whole<Markup<'static>> {
        let progress = &mut self.parser.progress;
        let opener = cursor.span(cursor.at..cursor.at + "<!DOCTYPE".len());
        if progress.has_doctype || progress.has_root {
            let message = "a DOCTYPE may only stand once, before the root element";
            cursor.error(|_| Problem::new(MALFORMED_DOCTYPE, opener, message));
            cursor.take_while(|character| character != '[' && character != '>');
            if cursor.is_at("[") {
                cursor.at += cursor.ahead(cursor.at, tag::LOOKAHEAD_BYTES).find("]>").unwrap_or(0);
            }
            markup::skip_to_close(cursor);
            return Some(Markup::Doctype);
        }
        let mut expansion = Expansion::default();
        let dtd = dtd::read_doctype(cursor, progress.is_standalone, &mut expansion);
        if cursor.is_starved() {
            return None;
        }
        (self.parser.document.dtd, progress.expansion, progress.has_doctype) = (dtd, expansion, true);
        Some(Markup::Doctype)
    }

    fn text_outside_root(&mut self, cursor: &mut Cursor) -> Whole {
        let start = cursor.at;
        let piece = &cursor.text[..cursor.text.floor_char_boundary(start + text::PIECE_BYTES)];
        let mut blanks = Cursor::new(piece);
        (blanks.at, blanks.is_xml_1_1) = (start, cursor.is_xml_1_1);
        if blanks.skip_space() {
            let is_inside_line_end = piece[..blanks.at].ends_with('\r') && cursor.has_at(blanks.at, "\n");
            cursor.at = blanks.at + usize::from(is_inside_line_end);
            self.accept(cursor, start)?;
            if cursor.offset(start) == self.parser.progress.leading_space {
                self.parser.progress.leading_space = cursor.offset(cursor.at);
            }
            return Some(());
        }
        let first = cursor.text.ceil_char_boundary(start + 1);
        let ahead = cursor.ahead(first, tag::LOOKAHEAD_BYTES);
        let stray = &cursor.text[start..first + ahead.find(['<', '\n', '\r']).unwrap_or(ahead.len())];
        let stray = stray.trim_end_matches(is_space);
        cursor.at = start + stray.len();
        self.complain_outside_root(cursor, start, "text")?;
        self.accept(cursor, start)
    }

    /// Reports what stands from `start` outside the root element, unless something else there has been reported.
    pub fn complain_outside_root(&mut self, cursor: &mut Cursor, start: usize, what: &str) -> Whole {
        if cursor.is_starved() {
            return None;
        }
        let progress = &mut self.parser.progress;
        cursor.findings.is_damaged = true;
        if !std::mem::replace(&mut progress.recovery.has_stray_content, true) {
            let (side, first) = (if progress.has_root { "after" } else { "before" }, cursor.text.as_bytes()[start]);
            cursor.error(|cursor| {
                let problem = Problem::new(
                    OUTSIDE_ROOT,
                    cursor.span_from(start),
                    format!("{what} cannot stand {side} the root element"),
                );
                match first {
                    b'{' | b'[' if !progress.has_root => problem.help("this looks like JSON, not XML"),
                    b'&' if cursor.has_at(start, "&lt;") => {
                        problem.help("the XML seems to have been escaped once too often")
                    }
                    _ => problem.help("a document is one element that holds everything else"),
                }
            });
        }
        Some(())
    }

    fn text<'t>(&mut self, cursor: &mut Cursor<'t>, floor: usize) -> Whole<Option<(&'t str, Span)>> {
        let start = cursor.at;
        self.parser.scratch.clear();
        text::read(cursor, &mut self.parser.scratch);
        if cursor.at == start
            && let Reference::Entity(name) = reference::read(cursor)
        {
            self.accept(cursor, start)?;
            let span = cursor.span_from(start);
            self.handler.markup(Markup::Reference(name), span, &self.parser.document.context(self.window));
            return Some(Some((name, span)));
        }
        let is_last = self.is_at_matching_end(cursor, floor);
        self.accept(cursor, start)?;
        self.parser.progress.recovery.has_stray_less_than |=
            cursor.findings.is_damaged && cursor.text[start..cursor.at].contains('<');
        self.deliver_text(cursor.span_from(start), is_last);
        Some(None)
    }

    fn cdata(&mut self, cursor: &mut Cursor, floor: usize) -> Whole {
        let start = cursor.at;
        let characters = markup::cdata(cursor);
        if self.depth() == 0 {
            self.complain_outside_root(cursor, start, "a CDATA section")?;
            return self.accept(cursor, start);
        }
        let is_last = self.is_at_matching_end(cursor, floor);
        self.accept(cursor, start)?;
        self.handler.markup(Markup::CData, cursor.span_from(start), &self.parser.document.context(self.window));
        self.parser.scratch.clear();
        cursor.push_literal(characters.clone(), &mut self.parser.scratch);
        self.deliver_text(cursor.span(characters), is_last);
        Some(())
    }

    fn is_at_matching_end(&self, cursor: &Cursor, floor: usize) -> bool {
        self.depth() > floor && cursor.is_at("</") && {
            let name = self.parser.document.open.name(self.depth() - 1, self.window);
            cursor.has_at(cursor.at + 2, name) && cursor.has_at(cursor.at + 2 + name.len(), ">")
        }
    }

    fn deliver_text(&mut self, span: Span, is_last: bool) {
        let value = &self.parser.scratch;
        if !value.is_empty() {
            let text = Text { value, span, is_blank: is_blank(value), is_last };
            self.handler.text(&text, &self.parser.document.context(self.window));
        }
    }

    /// Delivers the content of the entity `name`, which the document refers to at `span`.
    fn expand(&mut self, name: &str, span: Span, cursor: &mut Cursor) {
        // Each entity being read, with the number of elements that were open when it started.
        let mut frames = Vec::from_iter(self.enter(name, span, cursor));
        self.parser.document.is_in_entity = true;
        while let Some((frame, floor)) = frames.last_mut() {
            if self.parser.progress.is_done || self.parser.progress.expansion.is_past_limit {
                break;
            }
            let text = frame.text.clone();
            let mut inner = cursor.enter(&text, frame.at, span);
            inner.has_room = self.handler.has_room();
            if inner.peek().is_some() {
                let nested = self.token(&mut inner, *floor).flatten();
                frame.at = inner.at;
                frames.extend(nested.and_then(|(name, _)| self.enter(name, span, &mut inner)));
            } else {
                self.close_down_to(*floor, &mut inner, "the entity");
                self.parser.progress.expansion.leave(frame);
                frames.pop();
            }
        }
        self.parser.document.is_in_entity = false;
    }

    fn enter(&mut self, name: &str, span: Span, cursor: &mut Cursor) -> Option<(dtd::Frame, usize)> {
        let frame = self.parser.progress.expansion.enter_general(&self.parser.document.dtd, name, span, false, cursor);
        self.report(cursor);
        if cursor.findings.is_damaged {
            // Stands in for the text that is missing, so that the handler knows not to judge the value.
            self.parser.scratch.replace_range(.., "\u{FFFD}");
            self.deliver_text(span, false);
        }
        Some((frame?, self.depth()))
    }
}
