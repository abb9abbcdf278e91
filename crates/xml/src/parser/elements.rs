//! Starts and ends elements, and keeps them balanced when the document's tags do not.
//!
//! One mistake should give one report, so each guess leaves a note that excuses what follows from it.

use std::collections::VecDeque;

use hashbrown::HashSet;
use xmlproof_diagnostics::wording::near_miss;
use xmlproof_diagnostics::{Fix, LIMIT_EXCEEDED, Span, limits};

use super::attributes::{declare, drop_duplicates, resolve, unresolved};
use super::general::{GeneralParser, Whole};
use super::{Parser, recycle};
use crate::codes::{MISMATCHED_END_TAG, MISSING_ROOT, OUTSIDE_ROOT, UNCLOSED_ELEMENT};
use crate::open::Element;
use crate::syntax::cursor::Cursor;
use crate::syntax::problem::{Place, Problem, shorten};
use crate::syntax::tag::{self, Close, LOOKAHEAD_BYTES};
use crate::{EndTag, Name, StartTag, is_qname};

/// How many open elements an end tag is compared with, and how many notes of each kind are kept.
const REACH: usize = 64;

/// What earlier mistakes excuse.
#[derive(Debug, Default)]
pub(super) struct Recovery {
    pub has_encoding_error: bool,
    pub has_stray_content: bool,
    /// A `<` was taken for text. If it was a start tag after all, one end tag too many is no new mistake.
    pub has_stray_less_than: bool,
    pub is_cut_short: bool,
    /// The reference whose entity held the last problem.
    pub faulty_reference: Option<Span>,
    /// The end of the name in the start tag being read, where a fix may add an attribute.
    pub last_name_end: u64,
    undeclared_prefixes: HashSet<Box<str>>,
    /// The names of elements that were ended on a guess, whose end tags may yet come.
    ended_early: VecDeque<Box<str>>,
    /// The offsets of start tags whose elements may lack an end tag, or have an odd one.
    excused: VecDeque<u64>,
}

impl Recovery {
    pub fn is_first_use_of(&mut self, undeclared_prefix: &str) -> bool {
        let prefixes = &mut self.undeclared_prefixes;
        prefixes.len() < limits::DIAGNOSTICS_KEPT && prefixes.insert(undeclared_prefix.into())
    }

    fn is_excused(&self, element: Option<&Element>) -> bool {
        element.is_some_and(|element| self.excused.contains(&element.tag.start))
    }
}

fn note<T>(notes: &mut VecDeque<T>, note: T) {
    notes.truncate(REACH - 1);
    notes.push_front(note);
}

impl GeneralParser<'_> {
    pub fn start_tag(&mut self, cursor: &mut Cursor) -> Whole {
        let start = cursor.at;
        self.parser.attribute_buffers.written.clear();
        let (qualified, close, is_doubtful) = tag::read_start(cursor, &mut self.parser.attribute_buffers.written);
        // A half-typed tag must not swallow its siblings, so it holds something only if its end tag is near.
        let is_alone = close == Close::Missing
            && self.depth() > 0
            && !cursor.findings.is_cut_short
            && !cursor.ahead(cursor.at, LOOKAHEAD_BYTES).contains(&format!("</{qualified}"));
        self.settle(cursor, start)?;
        let (span, name_span) = (cursor.span_from(start), cursor.span(start + 1..start + 1 + qualified.len()));
        if is_doubtful {
            note(&mut self.parser.progress.recovery.excused, span.start);
        }
        if !self.admit_element(cursor, name_span) {
            self.report(cursor);
            return Some(());
        }
        self.open_element(cursor, unresolved(qualified, name_span), span, close == Close::Empty);
        if close == Close::Empty {
            self.end_element(EndTag { span: cursor.span(cursor.at - 2..cursor.at), name_span: None });
        } else if is_alone {
            self.end_early(span.end);
        }
        Some(())
    }

    /// Checks that an element may start here, and tells whether reading can go on.
    fn admit_element(&mut self, cursor: &mut Cursor, name: Span) -> bool {
        let (depth, progress) = (self.depth(), &mut self.parser.progress);
        if depth >= limits::NESTING {
            let message = format!("elements are nested deeper than the limit of {}", limits::NESTING);
            cursor.error(|_| Problem::new(LIMIT_EXCEEDED, name, message));
            (progress.is_done, progress.recovery.faulty_reference) = (true, None);
        } else if depth == 0 && !std::mem::replace(&mut progress.has_root, true) {
            progress.recovery.has_stray_content = false;
        } else if depth == 0 && !self.handler.allows_several_roots() {
            cursor.findings.is_damaged = true;
            if !std::mem::replace(&mut progress.recovery.has_stray_content, true)
                && progress.recovery.ended_early.is_empty()
            {
                let problem = Problem::new(OUTSIDE_ROOT, name, "a document has only one root element");
                cursor.error(|_| problem.help("put them all inside one element, or each in its own file"));
            }
        }
        !progress.is_done
    }

    fn open_element(&mut self, cursor: &mut Cursor, mut name: Name, span: Span, is_empty: bool) {
        // Taken out while the attributes borrow from them, so that the rest of the parser stays free to change.
        let mut buffers = std::mem::take(&mut self.parser.attribute_buffers);
        let mut attributes = std::mem::take(&mut self.parser.spare_attributes);
        let Parser { document, progress, .. } = self.parser;
        let element = Element {
            tag: span,
            name_length: name.qualified.len() as u32,
            outer_bindings: document.namespaces.count(),
        };
        attributes.extend(buffers.collect(name, &document.dtd, &mut progress.expansion, cursor));
        declare(&mut attributes, &mut document.namespaces, cursor, &mut |uri| self.handler.namespace_id(uri));
        let (namespaces, recovery) = (&document.namespaces, &mut progress.recovery);
        recovery.last_name_end = name.span.end;
        resolve(&mut name, namespaces.default, namespaces, recovery, cursor);
        attributes.retain_mut(|attribute| resolve(&mut attribute.name, namespaces.none, namespaces, recovery, cursor));
        drop_duplicates(&mut attributes, namespaces, cursor);
        if cursor.reference.is_some() {
            document.open.push_named(element, name.qualified, self.window);
        } else {
            document.open.push(element);
        }
        self.report(cursor);
        let tag = StartTag { name, attributes: &attributes, span, is_empty };
        self.handler.start(&tag, &self.parser.document.context(self.window));
        self.parser.spare_attributes = recycle(attributes);
        self.parser.attribute_buffers = buffers;
    }

    fn end_element(&mut self, tag: EndTag) {
        self.handler.end(&tag, &self.parser.document.context(self.window));
        self.parser.pop_element(tag.span.end);
    }

    /// Ends the current element at `offset`, though its end tag may still come.
    fn end_early(&mut self, offset: u64) {
        self.expect_late_end_tag();
        self.parser.document.is_recovered = true;
        self.end_element(EndTag { span: Span::at(offset), name_span: None });
    }

    fn expect_late_end_tag(&mut self) {
        let name = self.open_name(self.depth() - 1).into();
        note(&mut self.parser.progress.recovery.ended_early, name);
    }

    fn open_name(&self, level: usize) -> &str {
        self.parser.document.open.name(level, self.window)
    }

    fn is_excused(&self, level: usize) -> bool {
        self.parser.progress.recovery.is_excused(self.parser.document.open.get(level))
    }

    fn starts_here(&self, problem: Problem, level: usize) -> Problem {
        let range = self.parser.document.open.name_range(level, self.window);
        problem.related(format!("<{}> starts here", shorten(self.open_name(level))), Place::Known(range))
    }

    pub fn end_tag(&mut self, cursor: &mut Cursor, floor: usize) -> Whole {
        let (start, depth) = (cursor.at, self.depth());
        let name_range = tag::read_end(cursor, depth > 0 && self.is_excused(depth - 1));
        let name = &cursor.text[name_range.clone()];
        let tag = EndTag { span: cursor.span_from(start), name_span: Some(cursor.span(name_range)) };
        let level = (floor..depth).rev().take(REACH).find(|&level| self.open_name(level) == name);
        let is_current = level.is_some_and(|level| level + 1 == depth);
        let next_tag = if is_current { "" } else { cursor.ahead(cursor.at, LOOKAHEAD_BYTES) };
        let next_tag = next_tag.find('<').map_or("", |index| &next_tag[index..]);
        self.settle(cursor, start)?;
        // If the current element's own end tag comes next, this one is not meant for it.
        let is_before_own = depth > floor
            && next_tag
                .strip_prefix("</")
                .and_then(|rest| rest.strip_prefix(self.open_name(depth - 1)))
                .is_some_and(|rest| rest.starts_with('>'));
        let is_misspelt = depth > floor && !is_current && {
            let own = self.open_name(depth - 1);
            // In `<a><a></b></a>` the next tag may as well be the parent's.
            let is_in_namesake = depth > floor + 1 && self.open_name(depth - 2) == own;
            let is_likely = !self.has_children(depth - 1) || name.is_empty() || are_alike(name, own);
            (level.is_none() && if is_before_own { is_in_namesake && are_alike(name, own) } else { is_likely })
                || (!is_before_own
                    && self.handler.is_meant_for_current(name, &self.parser.document.context(self.window)))
        };
        match level {
            Some(_) if is_current => self.report(cursor),
            _ if self.is_expected_late(name, level.is_none() || is_before_own) => {
                self.report(cursor);
                return Some(());
            }
            _ if is_misspelt => self.report_mismatch(name, tag, Some(depth - 1), cursor),
            Some(level) => self.close_inside(level, tag.span, is_before_own, cursor),
            None => {
                self.report_mismatch(name, tag, None, cursor);
                return Some(());
            }
        }
        self.end_element(tag);
        Some(())
    }

    fn is_expected_late(&mut self, name: &str, is_likely: bool) -> bool {
        let ended_early = &mut self.parser.progress.recovery.ended_early;
        let index = ended_early.iter().position(|ended| **ended == *name).filter(|_| is_likely);
        index.and_then(|index| ended_early.remove(index)).is_some()
    }

    /// Ends the elements that are still open inside the one at `level`, whose end tag is at `span`.
    fn close_inside(&mut self, level: usize, span: Span, is_before_own: bool, cursor: &mut Cursor) {
        while self.depth() > level + 1 {
            let current = self.depth() - 1;
            // In `<a>text<a>`, the second tag lacks its slash and leaves two elements open.
            let lacks_slash = current > level + 1 && self.open_name(current) == self.open_name(current - 1);
            if !self.is_excused(current) {
                cursor.error(|_| {
                    let (name, outer) = (shorten(self.open_name(current)), shorten(self.open_name(level)));
                    let problem =
                        Problem::new(UNCLOSED_ELEMENT, span, format!("<{name}> is not closed before </{outer}>"));
                    let problem = self.starts_here(problem.rule("wfc-element-type-match"), current);
                    let end_tag = format!("</{name}>");
                    if lacks_slash {
                        problem.help(format!("was the last <{name}> meant as {end_tag}?"))
                    } else if is_before_own {
                        problem.help(format!("elements cannot overlap: put {end_tag} first"))
                    } else if self.has_children(current) {
                        problem.help(format!("expected {end_tag}"))
                    } else {
                        problem.help(format!("expected {end_tag}")).insert(span.start, &end_tag)
                    }
                });
                self.report(cursor);
            }
            (0..=usize::from(lacks_slash)).for_each(|_| self.end_early(span.start));
        }
        cursor.findings.is_damaged = true;
        self.report(cursor);
    }

    fn has_children(&self, level: usize) -> bool {
        self.parser.document.open.get(level).is_some_and(|element| self.parser.progress.last_end > element.tag.end)
    }

    /// Reports an end tag that does not match. `meant` is the level of the current element, if the tag is taken for its own.
    fn report_mismatch(&mut self, name: &str, tag: EndTag, meant: Option<usize>, cursor: &mut Cursor) {
        let is_explained = std::mem::replace(&mut cursor.findings.is_damaged, true) && !name.is_empty();
        if is_explained || std::mem::take(&mut self.parser.progress.recovery.has_stray_less_than) && meant.is_none() {
            // Reported as a malformed tag.
        } else if let Some(current) = meant {
            if !self.is_excused(current) {
                cursor.error(|_| {
                    let expected = self.open_name(current);
                    let message = format!("</{}> does not match <{}>", shorten(name), shorten(expected));
                    let span = tag.name_span.filter(|_| !name.is_empty()).unwrap_or(tag.span);
                    let problem = Problem::new(MISMATCHED_END_TAG, span, message).rule("wfc-element-type-match");
                    let problem = self.starts_here(problem.help(format!("expected </{}>", shorten(expected))), current);
                    let end_tag = format!("</{expected}>");
                    if is_qname(expected) {
                        let problem =
                            problem.fix(format!("replace it with `</{}>`", shorten(expected)), tag.span, end_tag);
                        let start_name = self.parser.document.open.name_range(current, self.window);
                        let title = format!("rename the start tag to <{}>", shorten(name));
                        if is_qname(name) {
                            problem.earlier_fix(Fix::replace(title, start_name, name))
                        } else {
                            problem
                        }
                    } else {
                        problem
                    }
                });
            }
        } else {
            let message = || format!("</{}> has no start tag", shorten(name));
            cursor.error(|_| {
                Problem::new(MISMATCHED_END_TAG, tag.span, message()).rule("wfc-element-type-match").remove(tag.span)
            });
        }
        self.report(cursor);
        if meant.is_some() {
            self.expect_late_end_tag();
        } else if let Some(element) = self.parser.document.open.current() {
            note(&mut self.parser.progress.recovery.excused, element.tag.start);
        }
    }

    /// Ends the elements above `floor`, which are still open at the end of the document or of an entity.
    pub fn close_down_to(&mut self, floor: usize, cursor: &mut Cursor, what: &str) {
        let is_explained =
            self.parser.progress.is_done || std::mem::take(&mut self.parser.progress.recovery.is_cut_short);
        let end = cursor.span_from(cursor.at);
        if let Some(level) = (floor..self.depth()).rev().find(|&level| !is_explained && !self.is_excused(level)) {
            cursor.error(|_| {
                let name = shorten(self.open_name(level));
                let problem = Problem::new(UNCLOSED_ELEMENT, end, format!("{what} ends before <{name}> is closed"));
                let end_tags: String =
                    (floor..self.depth()).rev().flat_map(|level| ["</", self.open_name(level), ">"]).collect();
                self.starts_here(problem.help(format!("expected </{name}>")), level).fix(
                    "close the open elements",
                    end,
                    end_tags,
                )
            });
            self.report(cursor);
        }
        while self.depth() > floor {
            self.parser.document.is_recovered = true;
            self.end_element(EndTag { span: end, name_span: None });
        }
    }

    pub fn end_document(&mut self, at: usize) {
        let mut cursor = self.cursor(at..at);
        self.close_down_to(0, &mut cursor, "the document");
        if !self.parser.progress.has_root && !self.parser.progress.has_error {
            let is_empty = cursor.offset(at) == cursor.leading_space;
            let message = if is_empty { "the document is empty" } else { "the document has no root element" };
            cursor.error(|cursor| Problem::new(MISSING_ROOT, cursor.span_from(at), message));
            self.report(&mut cursor);
        }
        self.parser.progress.is_done = true;
    }
}

/// Whether two names differ only by a slip of the hand, or by their prefix.
fn are_alike(written: &str, expected: &str) -> bool {
    // The first test keeps the cost in proportion to the tag that was written.
    expected.len() <= written.len() + REACH
        && (written.rsplit(':').next() == expected.rsplit(':').next()
            || near_miss(written, [expected], |name| name).is_some())
}
