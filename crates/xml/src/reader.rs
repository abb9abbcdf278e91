//! Turns chunks, cut anywhere, into windows of text for the parser.
//!
//! UTF-8 is read where the caller holds it. Only a token that a cut divides is copied, and a long one is tried again
//! only once it has doubled, so the time stays linear.

use std::sync::Arc;

use xmlproof_diagnostics::{Diagnostics, limits};

use crate::encoding::{Charset, Decoder, HEAD_BYTES};
use crate::parser::Parser;
use crate::source::without_mark;
use crate::{Handler, Source, WellFormed, other_formats};

/// Longer chunks are divided, so that each pass over a window finds it in the cache and a line is quick to find.
const WINDOW_BYTES: usize = 128 * 1024;
/// How much of a new chunk is first copied to complete a divided token.
const BRIDGE_BYTES: usize = 256;

/// Reads a whole document.
///
/// The reader's loop is compiled for each type of handler. Those that need no such speed can share it as `dyn Handler`.
pub fn read<'a, H: Handler + ?Sized>(file: impl Into<Arc<str>>, source: impl Into<Source<'a>>, handler: &mut H) {
    Reader::new(file).read(&source.into(), handler);
}

/// The syntax errors of a whole document.
pub fn check<'a>(file: impl Into<Arc<str>>, source: impl Into<Source<'a>>) -> Diagnostics {
    let mut handler = WellFormed::default();
    read(file, source, &mut handler);
    handler.0
}

/// Reads a document in chunks. Its events and errors do not depend on where the chunks are cut.
pub struct Reader {
    parser: Parser,
    /// The first bytes, until they show the encoding.
    head: Vec<u8>,
    decoder: Option<Decoder>,
    decoded: String,
    /// The start of a token whose end has not come yet.
    pending: String,
    /// How long `pending` must be before it is worth reading again.
    retry_length: usize,
    /// Bytes of text so far.
    length: u64,
}

impl std::fmt::Debug for Reader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Reader").field("length", &self.length).finish_non_exhaustive()
    }
}

impl Reader {
    /// A reader at the start of the document that diagnostics will call `file`.
    pub fn new(file: impl Into<Arc<str>>) -> Self {
        Self {
            parser: Parser::new(file.into()),
            head: Vec::new(),
            decoder: None,
            decoded: String::new(),
            pending: String::new(),
            retry_length: 0,
            length: 0,
        }
    }

    /// Starts another document, keeping the memory that the last one needed.
    pub fn reset(&mut self, file: impl Into<Arc<str>>) {
        self.parser.reset(file.into());
        self.head.clear();
        self.pending.clear();
        (self.decoder, self.retry_length, self.length) = (None, 0, 0);
    }

    /// Reads the next bytes of the document.
    pub fn feed<H: Handler + ?Sized>(&mut self, bytes: &[u8], handler: &mut H) {
        self.take_bytes(bytes, false, handler);
    }

    /// Reads the next part of a document that is already decoded. The encoding that it declares is ignored.
    pub fn feed_text<H: Handler + ?Sized>(&mut self, text: &str, handler: &mut H) {
        self.take_text(text, false, handler);
    }

    /// Ends the document. Further input is ignored until [`Self::reset`].
    pub fn finish<H: Handler + ?Sized>(&mut self, handler: &mut H) {
        if self.decoder.is_some() || !self.head.is_empty() {
            self.take_bytes(&[], true, handler);
        } else {
            self.take_text("", true, handler);
        }
    }

    /// Reads a whole document and ends it.
    pub fn read<H: Handler + ?Sized>(&mut self, source: &Source, handler: &mut H) {
        match source {
            Source::Bytes(bytes) => self.take_bytes(bytes, true, handler),
            Source::Text(text) => self.take_text(text, true, handler),
        }
    }

    /// Whether the document has ended or was refused at a limit, so that feeding it more is of no use.
    pub fn is_done(&self) -> bool {
        self.parser.is_done()
    }

    fn take_text<H: Handler + ?Sized>(&mut self, text: &str, is_last: bool, handler: &mut H) {
        let mut rest = if self.length == 0 { without_mark(text) } else { text };
        while rest.len() > WINDOW_BYTES {
            let (window, later) = rest.split_at(rest.floor_char_boundary(WINDOW_BYTES));
            self.parse(window, false, handler);
            rest = later;
        }
        self.parse(rest, is_last, handler);
    }

    fn take_bytes<H: Handler + ?Sized>(&mut self, bytes: &[u8], is_last: bool, handler: &mut H) {
        if self.decoder.is_some() || self.is_done() {
            return self.decode(bytes, is_last, handler);
        }
        let mut head = std::mem::take(&mut self.head);
        let (first, later) = if head.is_empty() {
            (bytes, &[][..])
        } else {
            let (taken, later) = bytes.split_at(bytes.len().min(HEAD_BYTES));
            head.extend(taken);
            (&head[..], later)
        };
        let other_format = other_formats::not_a_document(self.parser.file(), first);
        let has_declaration = other_format.is_none() && first.len() >= 4 && first.contains(&b'>');
        if is_last || first.len() >= HEAD_BYTES || has_declaration {
            match other_format.map_or_else(|| Charset::of_document(first), |problem| Err(problem.into())) {
                Ok((charset, mark)) => {
                    self.parser.charset = Some(charset);
                    self.decoder = Some(Decoder::new(charset));
                    self.decode(&first[mark..], is_last && later.is_empty(), handler);
                    self.decode(later, is_last, handler);
                }
                Err(problem) => self.parser.refuse(*problem, &mut &mut *handler),
            }
        } else if head.is_empty() {
            head.extend(bytes);
        }
        self.head = head;
    }

    fn decode<H: Handler + ?Sized>(&mut self, mut bytes: &[u8], is_last: bool, handler: &mut H) {
        while let Some(decoder) =
            self.decoder.as_mut().filter(|_| !self.parser.is_done() && (is_last || !bytes.is_empty()))
        {
            let (part, rest) = bytes.split_at(decoder.clean_cut(&bytes[..bytes.len().min(WINDOW_BYTES)]));
            let is_last = is_last && rest.is_empty();
            if let Some(text) = decoder.borrow(part) {
                self.parse(text, is_last, handler);
            } else {
                let mut text = std::mem::take(&mut self.decoded);
                text.clear();
                if let Some(index) = decoder.decode(part, is_last, &mut text) {
                    self.parser.first_malformed.get_or_insert(self.length + index as u64);
                }
                self.parser.utf8_example = decoder.utf8_example().filter(|_| is_last);
                self.parse(&text, is_last, handler);
                self.decoded = text;
            }
            bytes = rest;
        }
    }

    fn parse<H: Handler + ?Sized>(&mut self, text: &str, is_last: bool, handler: &mut H) {
        self.length += text.len() as u64;
        // How much of `text` has been read, or copied to `pending`.
        let mut taken = 0;
        while !self.pending.is_empty() {
            let wanted = self.retry_length.saturating_sub(self.pending.len()).max(BRIDGE_BYTES);
            let end = text.ceil_char_boundary(taken + wanted);
            self.pending.push_str(&text[taken..end]);
            taken = end;
            let is_end = is_last && taken == text.len();
            if !is_end && self.pending.len() < self.retry_length {
                return;
            }
            let used = self.parser.parse(&self.pending, is_end, handler);
            let unread = self.pending.len() - used;
            if unread <= taken && taken < text.len() {
                taken -= unread;
                self.pending.clear();
            } else {
                self.pending.drain(..used);
                self.postpone();
                if taken == text.len() {
                    return;
                }
            }
        }
        let used = taken + self.parser.parse(&text[taken..], is_last, handler);
        self.pending.push_str(&text[used..]);
        self.postpone();
    }

    fn postpone(&mut self) {
        let length = self.pending.len();
        self.retry_length = if length < BRIDGE_BYTES { 0 } else { (2 * length).min(limits::VALUE_BYTES + 1) };
    }
}
