//! Turns windows of text into events.
//!
//! Two paths share one state. `quick` is compiled with the handler and takes the faultless tags and text that make
//! up nearly every document. At anything else it stops, and `GeneralParser` reads one token by the whole grammar.

mod attributes;
mod elements;
mod general;
mod lone_tag;
mod quick;

use std::sync::Arc;

use xmlproof_diagnostics::{Location, Locator, Position, Range, Span, uses_fast_paths};

use self::attributes::AttributeBuffers;
use self::elements::Recovery;
use self::general::GeneralParser;
pub use self::lone_tag::TagReader;
use crate::context::{Document, Window};
use crate::dtd::{Dtd, Expansion};
use crate::encoding::Charset;
use crate::syntax::problem::Problem;
use crate::syntax::text::PIECE_BYTES;
use crate::{Attribute, Handler, scan};

/// What has been seen of the document, apart from what handlers may ask about.
#[derive(Debug, Default)]
struct Progress {
    /// Where the next window starts.
    origin: Position,
    leading_space: u64,
    has_begun: bool,
    has_doctype: bool,
    has_root: bool,
    has_error: bool,
    is_done: bool,
    is_xml_1_1: bool,
    is_standalone: bool,
    /// The name of the encoding in the declaration, if that is one which UTF-8 would pass for.
    encoding_label: Option<Range>,
    /// Where the last element ended, which tells whether the current one has children.
    last_end: u64,
    expansion: Expansion,
    recovery: Recovery,
}

#[derive(Debug, Default)]
pub(crate) struct Parser {
    /// What the text was decoded from, unless it came as text.
    pub charset: Option<Charset>,
    /// The offset of the first U+FFFD that stands for malformed bytes.
    pub first_malformed: Option<u64>,
    /// Set for the last window, if the bytes seem to be UTF-8 though `charset` is not: one of their characters.
    pub utf8_example: Option<char>,
    document: Document,
    progress: Progress,
    /// Text that differs from how it is written.
    scratch: String,
    /// Always empty: only its memory is kept.
    spare_attributes: Vec<Attribute<'static>>,
    attribute_buffers: AttributeBuffers,
}

impl Parser {
    pub fn new(file: Arc<str>) -> Self {
        Self { document: Document { file, ..Document::default() }, ..Self::default() }
    }

    pub fn reset(&mut self, file: Arc<str>) {
        if self.progress.has_doctype {
            self.document.dtd = Dtd::default();
        }
        self.document.file = file;
        self.document.open.clear();
        (self.progress, self.charset, self.first_malformed, self.utf8_example) = Default::default();
    }

    pub fn is_done(&self) -> bool {
        self.progress.is_done
    }

    /// Gives up on a document of which nothing can be read.
    pub fn refuse(&mut self, problem: Problem, handler: &mut dyn Handler) {
        handler.error(problem.place(&self.document.file, &Locator::new("")));
        self.progress.has_error = true;
        self.parse("", true, handler);
    }

    pub fn file(&self) -> &str {
        &self.document.file
    }

    /// Reads the whole tokens that `text` starts with, and returns their length. The rest must come again.
    pub fn parse<H: Handler + ?Sized>(&mut self, text: &str, is_last: bool, mut handler: &mut H) -> usize {
        if self.is_done() {
            return text.len();
        }
        if !std::mem::replace(&mut self.progress.has_begun, true) {
            self.document.namespaces.restart(|uri| handler.namespace_id(uri));
        }
        let window = Window::new(text, self.progress.origin);
        // The text from `at` to `clean_end` holds no forbidden character.
        let (mut at, mut clean_end) = (0, 0);
        while at < text.len() && !self.is_done() {
            let may_be_root = !self.progress.has_root && !self.progress.has_error && text.as_bytes()[at] == b'<';
            if (self.document.open.depth() > 0 || may_be_root) && !self.progress.is_xml_1_1 && uses_fast_paths() {
                if at >= clean_end {
                    let end = text.floor_char_boundary(at + PIECE_BYTES);
                    clean_end = scan::first_suspect(&text.as_bytes()[at..end]).map_or(end, |length| at + length);
                }
                let end = self.read_quickly(&window, at..clean_end, handler);
                (self.progress.has_root, at) = (self.progress.has_root || end > at, end);
            }
            match (GeneralParser { parser: self, window: &window, handler: &mut handler }).read_token(at, is_last) {
                Some(end) => at = end,
                None => break,
            }
        }
        self.leave_window(&window, at, is_last, &mut handler)
    }

    fn leave_window(&mut self, window: &Window, at: usize, is_last: bool, handler: &mut dyn Handler) -> usize {
        self.document.released = Span::new(window.base, window.base + at as u64);
        if is_last || self.is_done() {
            GeneralParser { parser: self, window, handler }.end_document(at);
            if let (Some(charset), Some(example), Some(label)) =
                (self.charset, self.utf8_example, self.progress.encoding_label)
            {
                handler.error(charset.seems_utf8(example, Location::new(self.document.file.clone(), label)));
            }
            handler.release(&self.document.context(window));
            return window.text.len();
        }
        if at > 0 {
            handler.release(&self.document.context(window));
            self.document.open.keep_all(window);
            self.progress.origin = window.locator.position(window.base + at as u64);
        }
        at
    }
}

/// An empty list in the memory of `attributes`, free of the text that those borrowed.
#[inline]
fn recycle<'a>(mut attributes: Vec<Attribute<'_>>) -> Vec<Attribute<'a>> {
    attributes.clear();
    attributes.into_iter().map(|_| unreachable!("the list is empty")).collect()
}
