//! One XML document, written from one JSON value or from the items of a streamed array.

use super::pen::{Draft, Findings, Pen};
use super::plain::Plain;
use crate::json::{Source, Value};
use crate::{Refusal, ToXmlOptions};

pub struct Document {
    draft: Draft,
    plain: Plain,
}

impl Document {
    pub fn new(options: &ToXmlOptions) -> Self {
        Self { draft: Draft::new(options.indent), plain: Plain::new(options) }
    }

    /// Appends the whole document for `value` to `xml`.
    pub fn whole(
        mut self,
        source: &Source,
        value: Value,
        findings: &mut Findings,
        xml: &mut String,
    ) -> Result<(), Refusal> {
        self.plain.document(&mut Pen { draft: &mut self.draft, findings, source, marks: None }, value)?;
        self.close(findings, xml);
        Ok(())
    }

    /// Starts the document for the array at the index `at`.
    pub fn open(&mut self, source: &Source, _at: usize, findings: &mut Findings) -> Result<(), Refusal> {
        self.plain.open(&mut Pen { draft: &mut self.draft, findings, source, marks: None });
        Ok(())
    }

    /// Appends the XML of one item to `xml`.
    pub fn item(
        &mut self,
        source: &Source,
        item: Value,
        findings: &mut Findings,
        xml: &mut String,
    ) -> Result<(), Refusal> {
        self.plain.item(&mut Pen { draft: &mut self.draft, findings, source, marks: None }, item)?;
        xml.push_str(self.draft.writer.buffer());
        self.draft.writer.clear_buffer();
        Ok(())
    }

    /// Appends the rest of the document to `xml`.
    pub fn close(self, _findings: &mut Findings, xml: &mut String) {
        xml.push_str(&self.draft.writer.finish());
    }
}
