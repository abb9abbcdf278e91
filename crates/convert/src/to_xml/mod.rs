//! JSON to XML, as a stream.
//!
//! The JSON is cut into pieces by a [`Stream`], [`Documents`] writes each piece, and what is written so far
//! leaves in the form asked for: as it is, in base64, or inside its event.

mod document;
mod event;
mod gaps;
mod guided;
mod namespaces;
mod pen;
mod plain;
mod verify;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use xmlproof_json::{Consumer, Outline, Outliner, Source, Stream, Value};
use xmlproof_xml::move_text;

use self::document::Documents;
use crate::conversion::CHUNK_BYTES;
use crate::{Conversion, Converter, OutputType, Refusal, ToXmlOptions};

/// Converts a whole JSON text. `file` names it in diagnostics.
///
/// ```
/// use xmlproof_convert::{ToXmlOptions, to_xml};
///
/// let json = r##"{"price": {"@currency": "EUR", "#text": 4.50}}"##;
/// let xml = to_xml("price.json", json, &ToXmlOptions::default()).into_result()?;
/// assert_eq!(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<price currency=\"EUR\">4.50</price>\n");
/// # Ok::<(), xmlproof_diagnostics::Diagnostics>(())
/// ```
pub fn to_xml(file: &str, json: impl AsRef<[u8]>, options: &ToXmlOptions) -> Conversion {
    let (mut converter, json) = (ToXml::new(file, options), json.as_ref());
    _ = json.chunks(CHUNK_BYTES).all(|chunk| converter.look_ahead(chunk));
    Conversion::run(converter, json)
}

/// Converts JSON that arrives in chunks. Memory does not grow with the length of a top-level array or of JSON Lines.
///
/// Nor does it grow with the arrays in an object, if the input first goes through [`Self::look_ahead`].
pub struct ToXml {
    file: String,
    /// Until the first bytes are fed.
    outliner: Option<Box<Outliner>>,
    stream: Stream,
    job: Job,
    output: String,
    is_refused: bool,
}

struct Job {
    options: ToXmlOptions,
    documents: Documents,
    /// What is ready to leave, before any base64.
    text: String,
    /// A syntax error in the outline. It is reported unless the arrays before it have one.
    late_refusal: Option<Refusal>,
}

impl ToXml {
    /// A converter for the JSON that diagnostics will call `file`. A name in `.jsonl` or `.ndjson` means JSON Lines.
    pub fn new(file: &str, options: &ToXmlOptions) -> Self {
        let job = Job {
            options: options.clone(),
            documents: Documents::new(options),
            text: String::new(),
            late_refusal: None,
        };
        let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_lines = options.lines || ["jsonl", "ndjson"].iter().any(|lines| extension.eq_ignore_ascii_case(lines));
        let outliner = (!is_lines && !options.event).then(Box::default);
        Self {
            file: file.into(),
            outliner,
            stream: Stream::new(file, is_lines),
            job,
            output: String::new(),
            is_refused: false,
        }
    }

    /// Takes the next bytes of a first reading, and returns whether it wants more. [`Converter::feed`] then starts again
    /// from the first byte.
    ///
    /// Give it the input until it has had enough or the input ends, or else give it nothing.
    pub fn look_ahead(&mut self, bytes: &[u8]) -> bool {
        self.outliner.as_mut().is_some_and(|outliner| outliner.feed(bytes))
    }

    fn follow(&mut self, mut outline: Outline) -> Result<(), Refusal> {
        if outline.error.is_some() {
            self.stream.fill_gaps_of(&outline);
            self.job.late_refusal = outline.error.take().map(Box::new);
            return Ok(());
        }
        match self.job.documents.open_outline(outline)? {
            Some(outline) => self.stream.fill_gaps_of(outline),
            None => self.job.documents = Documents::new(&self.job.options),
        }
        Ok(())
    }

    fn take(&mut self, bytes: &[u8], is_last: bool) {
        if self.is_refused {
            return;
        }
        let outline = self.outliner.take().and_then(|outliner| outliner.finish(&self.file));
        let followed = outline.map_or(Ok(()), |outline| self.follow(outline));
        if let Err(refusal) = followed.and_then(|()| self.stream.feed(bytes, is_last, &mut self.job)) {
            self.job.documents.findings.diagnostics.push(*refusal);
            self.is_refused = true;
        } else {
            self.job.hand_over(is_last, &mut self.output);
        }
    }
}

impl Converter for ToXml {
    fn feed(&mut self, bytes: &[u8]) {
        self.take(bytes, false);
    }

    fn is_done(&self) -> bool {
        self.is_refused
    }

    fn output(&mut self) -> &mut String {
        &mut self.output
    }

    fn finish(mut self) -> Conversion {
        self.take(&[], true);
        let mut diagnostics = self.job.documents.findings.diagnostics;
        diagnostics.sort();
        Conversion { output: (!self.is_refused).then_some(self.output), diagnostics, way_back: None }
    }
}

impl Job {
    fn hand_over(&mut self, is_last: bool, output: &mut String) {
        self.documents.flush(&mut self.text);
        if self.options.output_type == OutputType::String || self.options.event {
            return move_text(output, &mut self.text);
        }
        // Base64 takes three bytes at a time, and what stays behind must be whole characters.
        let mut cuts = (0..=self.text.len() / 3).rev().map(|triples| 3 * triples);
        let ready =
            if is_last { self.text.len() } else { cuts.find(|&cut| self.text.is_char_boundary(cut)).unwrap_or(0) };
        STANDARD.encode_string(&self.text[..ready], output);
        self.text.drain(..ready);
    }

    fn event<'a>(&mut self, source: &'a Source, event: Value<'a>) -> Result<(), Refusal> {
        let (value, mut xml) = (event::value(source, event)?, String::new());
        self.documents.whole(source, value, &mut xml)?;
        if self.options.output_type == OutputType::File {
            xml = STANDARD.encode(xml);
        }
        event::write(&mut self.text, source, event, value, &xml);
        Ok(())
    }
}

impl Consumer for Job {
    fn whole(&mut self, source: &Source, value: Value) -> Result<(), Refusal> {
        if self.options.event {
            return self.event(source, value);
        }
        self.documents.whole(source, value, &mut self.text)
    }

    fn open(&mut self, source: &Source, at: usize, is_lines: bool) -> Result<(), Refusal> {
        match (self.options.event, is_lines) {
            (true, true) => {}
            (true, false) => return Err(event::array_refusal(source, at)),
            (false, _) => self.documents.open(source, at),
        }
        Ok(())
    }

    fn open_gap(&mut self) {
        self.documents.open_gap(&mut self.text);
    }

    fn item(&mut self, source: &Source, item: Value) -> Result<(), Refusal> {
        if self.options.event { self.event(source, item) } else { self.documents.item(source, item, &mut self.text) }
    }

    fn close(&mut self) -> Result<(), Refusal> {
        self.late_refusal.take().map_or_else(|| self.documents.close(&mut self.text), Err)
    }
}
