//! Writes documents by the rules that the options choose: each from one JSON value, or one from a streamed array.

use xmlproof_diagnostics::{Location, Position};
use xmlproof_json::{Source, Value};
use xmlproof_xml::move_text;
use xmlproof_xsd::Schema;

use super::guided::Guided;
use super::pen::{Draft, Findings, Pen};
use super::plain::Plain;
use super::verify::{Stretch, Verifier};
use crate::{Refusal, ToXmlOptions};

enum Rules {
    Plain(Plain),
    Guided(Box<Guided>, Schema),
}

/// The document that a streamed array is going into.
struct Streamed {
    draft: Draft,
    /// Where the array starts.
    place: Location,
    verifier: Option<Verifier>,
}

/// Each method appends XML to `xml`. That of an item may wait for [`Self::flush`].
pub struct Documents {
    pub findings: Findings,
    rules: Rules,
    indent: usize,
    streamed: Option<Streamed>,
}

impl Documents {
    pub fn new(options: &ToXmlOptions) -> Self {
        let rules = match &options.schema {
            Some(schema) => Rules::Guided(Guided::new(schema, options).into(), schema.clone()),
            None => Rules::Plain(Plain::new(options)),
        };
        Self { findings: Findings::default(), rules, indent: options.indent, streamed: None }
    }

    /// Writes the whole document for `value`.
    pub fn whole(&mut self, source: &Source, value: Value, xml: &mut String) -> Result<(), Refusal> {
        let (mut draft, findings) = (Draft::new(self.indent), &mut self.findings);
        let mut text = match &mut self.rules {
            Rules::Plain(plain) => {
                plain.document(&mut Pen { draft: &mut draft, findings, source, marks: None }, value)?;
                draft.writer.finish()
            }
            Rules::Guided(guided, schema) => {
                let before = findings.clone();
                let mut pen = Pen { draft: &mut draft, findings, source, marks: Some(Vec::new()) };
                guided.hoisted.clear();
                guided.document(&mut pen, value)?;
                // Only now is it known which namespaces are needed. They read best on the root, so write it again.
                guided.hoisted = pen.draft.namespaces.take_required();
                if !guided.hoisted.is_empty() {
                    (*pen.draft, *pen.findings, pen.marks) = (Draft::new(self.indent), before, Some(Vec::new()));
                    guided.document(&mut pen, value)?;
                }
                let (marks, text) = (pen.marks.unwrap_or_default(), std::mem::take(&mut pen.draft.writer).finish());
                let stretch = Stretch { xml: &text, source, marks: &marks };
                Verifier::new(schema, source.place(value)).finish(&stretch, &mut pen.findings.diagnostics);
                text
            }
        };
        move_text(xml, &mut text);
        Ok(())
    }

    /// Starts the document for the array at the index `at`.
    pub fn open(&mut self, source: &Source, at: usize) {
        let (mut draft, place) = (Draft::new(self.indent), source.location(at..at));
        let verifier = match &mut self.rules {
            Rules::Plain(plain) => {
                plain.open(&mut Pen { draft: &mut draft, findings: &mut self.findings, source, marks: None });
                None
            }
            Rules::Guided(_, schema) => Some(Verifier::new(schema, place.clone())),
        };
        self.streamed = Some(Streamed { draft, place, verifier });
    }

    /// Writes one item of the array.
    pub fn item(&mut self, source: &Source, item: Value, xml: &mut String) -> Result<(), Refusal> {
        let Some(Streamed { draft, place, verifier }) = &mut self.streamed else { return Ok(()) };
        let mut pen = Pen { draft, findings: &mut self.findings, source, marks: verifier.as_ref().map(|_| Vec::new()) };
        match &mut self.rules {
            Rules::Plain(plain) => plain.item(&mut pen, item)?,
            Rules::Guided(guided, _) => guided.item(&mut pen, item, place)?,
        }
        if let Some((verifier, marks)) = verifier.as_mut().zip(pen.marks) {
            verifier.feed(&Stretch { xml: pen.draft.writer.buffer(), source, marks: &marks });
            self.flush(xml);
        }
        Ok(())
    }

    /// Hands over all that the items so far have written.
    pub fn flush(&mut self, xml: &mut String) {
        if let Some(streamed) = &mut self.streamed {
            streamed.draft.writer.move_buffer(xml);
        }
    }

    /// Ends the document of the array.
    pub fn close(&mut self, xml: &mut String) -> Result<(), Refusal> {
        let Some(Streamed { mut draft, place, verifier }) = self.streamed.take() else { return Ok(()) };
        let (source, findings) = (&Source::new(&place.file, "", Position::START), &mut self.findings);
        if let Rules::Guided(guided, _) = &mut self.rules {
            guided.open(&mut Pen { draft: &mut draft, findings, source, marks: None }, None, &place)?;
        }
        let text = draft.writer.finish();
        if let Some(verifier) = verifier {
            verifier.finish(&Stretch { xml: &text, source, marks: &[] }, &mut findings.diagnostics);
        }
        xml.push_str(&text);
        Ok(())
    }
}
