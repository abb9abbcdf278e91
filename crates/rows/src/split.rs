//! Cuts an input that arrives in chunks into batches of whole rows, which threads can then check on their own.

use std::sync::Arc;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, LIMIT_EXCEEDED, Location, Locator, Position, Range, limits};

use crate::batch::{Batch, Frame, Row};
use crate::cut::{self, Cut};
use crate::layout::Layout;
use crate::{RouteOptions, RowFormat, codes, csv, wrapper};

/// An unfinished row longer than this is scanned again only when it has doubled.
const LONG_ROW_BYTES: usize = 64 * 1024;
/// Never part of UTF-8. It stands in for broken UTF-16, so that only the row that holds it is rejected.
const UNDECODABLE: u8 = 0xFF;

/// The layout of an input, and where its first pending row starts.
type Start = (Arc<Layout>, usize);

/// The first stage of routing. The rows do not depend on where the chunks are cut.
pub struct Splitter {
    file: String,
    options: RouteOptions,
    /// The input's encoding, once its first bytes have shown whether it has a byte order mark.
    encoding: Option<&'static Encoding>,
    utf16: Option<Decoder>,
    layout: Option<Arc<Layout>>,
    /// The bytes that belong to no batch yet.
    pending: Vec<u8>,
    origin: Position,
    /// How long `pending` must be before another attempt is worth its cost.
    retry_length: usize,
    rows: u64,
    frame: Frame,
    /// The `]` of an array with the white space around it and the rest of its wrapper, once it is seen.
    closing: Option<Vec<u8>>,
    /// How many objects around the array are still open.
    wrappers: usize,
}

impl Splitter {
    /// A splitter for the input named `file`. Its extension helps to tell the format.
    pub fn new(file: &str, options: &RouteOptions) -> Self {
        Self {
            file: file.into(),
            options: options.clone(),
            encoding: None,
            utf16: None,
            layout: None,
            pending: Vec::new(),
            origin: Position::START,
            retry_length: 0,
            rows: 0,
            frame: Frame::default(),
            closing: None,
            wrappers: 0,
        }
    }

    /// Takes the next bytes, and gives the rows that they complete. The last call, with `is_last`, always gives a batch.
    ///
    /// # Errors
    /// The rows cannot be found, or one is past the limit on size.
    pub fn split(&mut self, bytes: &[u8], is_last: bool) -> Result<Option<Batch>, Diagnostics> {
        self.append(bytes, is_last);
        if self.encoding.is_none() && (self.pending.len() >= 3 || is_last) {
            self.read_byte_order_mark(is_last);
        }
        let mut batch = None;
        if is_last || self.pending.len() >= self.retry_length {
            if let Some((layout, start)) = self.read_layout(is_last).transpose()? {
                batch = self.batch(layout, start, is_last)?;
            }
            let is_long = self.pending.len() > LONG_ROW_BYTES;
            self.retry_length = if is_long { (2 * self.pending.len()).min(limits::VALUE_BYTES + 1) } else { 0 };
        }
        if self.pending.len() > limits::VALUE_BYTES {
            let message = format!("row {} is past the limit of {} MB", self.rows + 1, limits::VALUE_BYTES / 1_000_000);
            let error = Diagnostic::error(LIMIT_EXCEEDED, message, self.location(0));
            return Err(error
                .with_help("a quote or bracket that is never closed makes one row of all the rest")
                .into());
        }
        Ok(batch)
    }

    fn append(&mut self, mut bytes: &[u8], is_last: bool) {
        let Some(decoder) = &mut self.utf16 else { return self.pending.extend_from_slice(bytes) };
        let mut decoded = [0; 4096];
        loop {
            let (result, read, written) = decoder.decode_to_utf8_without_replacement(bytes, &mut decoded, is_last);
            self.pending.extend_from_slice(&decoded[..written]);
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => return,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => self.pending.push(UNDECODABLE),
            }
        }
    }

    fn read_byte_order_mark(&mut self, is_last: bool) {
        let (encoding, mark) = Encoding::for_bom(&self.pending).unwrap_or((self.options.encoding.unwrap_or(UTF_8), 0));
        let bytes = std::mem::take(&mut self.pending);
        self.frame.head = if mark > 0 { "\u{FEFF}".into() } else { Vec::new() };
        self.encoding = Some(encoding);
        self.utf16 = Layout::is_utf16(encoding).then(|| encoding.new_decoder_without_bom_handling());
        self.append(&bytes[mark..], is_last);
    }

    /// `None` asks for more bytes.
    fn read_layout(&mut self, is_last: bool) -> Option<Result<Start, Box<Diagnostic>>> {
        if let Some(layout) = &self.layout {
            return Some(Ok((layout.clone(), 0)));
        }
        let read = Layout::read(&self.file, &self.options, self.encoding?, &self.pending, is_last)?;
        Some(read.map(|(layout, start)| {
            self.frame.head.extend_from_slice(&self.pending[..start]);
            self.wrappers = layout.wrapper.as_ref().map_or(0, |array| array.depth);
            (self.layout.insert(Arc::new(layout)).clone(), start)
        }))
    }

    fn batch(&mut self, layout: Arc<Layout>, mut at: usize, is_last: bool) -> Result<Option<Batch>, Box<Diagnostic>> {
        let mut rows = Vec::new();
        while at < self.pending.len()
            && let Some(cut) = self.cut(&layout, at, is_last)
        {
            if !cut.text.is_empty() {
                self.rows += 1;
                let text = at + cut.text.start..at + cut.text.end;
                rows.push(Row { number: self.rows, text, copied: at..at + cut.copied });
            } else if layout.format != RowFormat::JsonArray {
                self.frame.blank_rows += 1;
            }
            at += cut.next;
        }
        if is_last && layout.format == RowFormat::JsonArray {
            self.close_array();
            if let Some(array) = layout.wrapper.as_ref().filter(|_| self.options.rows.is_none()) {
                wrapper::refuse_further_xml(
                    array,
                    &self.frame.tail,
                    Location::new(self.file.as_str(), Range::default()),
                )?;
            }
        }
        if at == 0 && !is_last {
            return Ok(None);
        }
        let (origin, next) = (self.origin, self.location(at).range.start);
        let rest = self.pending.split_off(at);
        let (bytes, frame) = (std::mem::replace(&mut self.pending, rest), std::mem::take(&mut self.frame));
        self.origin = next;
        Ok(Some(Batch { layout, bytes, origin, rows, frame }))
    }

    fn cut(&mut self, layout: &Layout, at: usize, is_last: bool) -> Option<Cut> {
        let bytes = &self.pending[at..];
        match layout.format {
            RowFormat::JsonLines => cut::json_value(bytes, is_last),
            RowFormat::Csv => csv::row(bytes, layout.header.separator, is_last),
            RowFormat::JsonArray if self.closing.is_some() => self.cut_after_array(at, is_last),
            RowFormat::JsonArray => {
                let cut = cut::array_item(bytes, is_last)?;
                if cut.next > cut.text.end && bytes[cut.next - 1] == b']' {
                    self.closing = Some(bytes[cut.copied..cut.next].to_vec());
                }
                Some(cut)
            }
        }
    }

    /// Nothing may follow an array. If something does, its lines are taken as rows, so that none is lost.
    fn cut_after_array(&mut self, at: usize, is_last: bool) -> Option<Cut> {
        let (rest, closing) = (&self.pending[at..], self.closing.as_mut()?);
        if self.wrappers > 0 {
            let end = cut::container_end(rest, self.wrappers);
            let next = end.or(is_last.then_some(rest.len()))?;
            closing.extend_from_slice(&rest[..next]);
            self.wrappers = if end.is_some() { 0 } else { self.wrappers };
            return Some(Cut { text: 0..0, copied: 0, next });
        }
        let cut = cut::json_value(rest, is_last)?;
        if matches!(closing.last(), Some(b']' | b'}')) {
            closing.extend_from_slice(&rest[cut.text.end..cut.next]);
        }
        Some(cut)
    }

    fn close_array(&mut self) {
        if self.closing.is_none() || self.wrappers > 0 {
            let what = if self.closing.is_none() { "the array of rows" } else { "the object around the rows" };
            let message = format!("{what} is never closed, so the input may be cut short");
            self.frame.warnings.push(Diagnostic::warning(
                codes::ARRAY_SYNTAX,
                message,
                self.location(self.pending.len()),
            ));
        }
        self.frame.tail = self.closing.take().unwrap_or_else(|| format!("]{}\n", "}".repeat(self.wrappers)).into());
    }

    fn location(&self, index: usize) -> Location {
        let position = Locator::window(&self.pending, self.origin).position(self.origin.offset + index as u64);
        Location::new(self.file.as_str(), Range::at(position))
    }
}
