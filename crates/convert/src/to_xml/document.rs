//! Writes documents by the rules that the options choose: each from one JSON value, or one from streamed items.

use xmlproof_diagnostics::{Diagnostics, Location, Position};
use xmlproof_json::{Outline, Source, Value};
use xmlproof_xml::move_text;
use xmlproof_xsd::Schema;

use super::gaps::{Gaps, ItemRules, WrittenOutline};
use super::guided::Guided;
use super::pen::{Draft, DraftWriter, Findings};
use super::plain::Plain;
use super::verify::{Stretch, Verifier};
use crate::{Refusal, ToXmlOptions};

enum Rules {
    Plain(Plain),
    Guided(Box<Guided>, Schema),
}

/// The document that streamed items are going into.
struct Streamed {
    draft: Draft,
    /// Where the input's value starts.
    place: Location,
    verifier: Option<Verifier>,
    /// If that value is an object: its outline, and the rules for the items of the array that is being read.
    outline: Option<Box<WrittenOutline>>,
    item_rules: Option<ItemRules>,
}

/// Each method appends XML to `xml`. That of an item may wait for [`Self::flush`].
pub struct Documents {
    pub findings: Findings,
    rules: Rules,
    indent: usize,
    streamed: Option<Streamed>,
}

impl Rules {
    /// Writes the document for `value` with `pen`. `arrays` lack items, if it is an outline.
    fn write<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        value: Value<'a>,
        indent: usize,
        arrays: &[Value<'a>],
    ) -> Result<(), Refusal> {
        pen.gaps = Gaps::new(arrays.into());
        let guided = match self {
            Self::Plain(plain) => return plain.document(pen, value),
            Self::Guided(guided, _) => guided,
        };
        let before = pen.findings.clone();
        guided.hoisted.clear();
        guided.document(pen, value)?;
        // Only now is it known which namespaces are needed. They read best on the root, so write it again.
        guided.hoisted = pen.draft.namespaces.take_required();
        if !guided.hoisted.is_empty() {
            (*pen.draft, *pen.findings, pen.marks, pen.gaps) =
                (Draft::new(indent), before, Some(Vec::new()), Gaps::new(arrays.into()));
            guided.document(pen, value)?;
        }
        Ok(())
    }

    fn verifier(&self, place: impl FnOnce() -> Location) -> Option<Verifier> {
        let Self::Guided(_, schema) = self else { return None };
        Some(Verifier::new(schema, place()))
    }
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
        let (mut draft, verifier) = (Draft::new(self.indent), self.rules.verifier(|| source.place(value)));
        let mut pen = DraftWriter::new(&mut draft, &mut self.findings, source, verifier.is_some());
        self.rules.write(&mut pen, value, self.indent, &[])?;
        let mut text = std::mem::take(&mut pen.draft.writer).finish();
        if let Some((verifier, marks)) = verifier.zip(pen.marks) {
            verifier
                .finish(&Stretch { xml: &text, source, marks: &marks, outline: None }, &mut pen.findings.diagnostics);
        }
        move_text(xml, &mut text);
        Ok(())
    }

    /// Starts the document for an object from its outline. Returns that if the items of its arrays can be streamed.
    ///
    /// They cannot if the schema puts the arrays in another order, or has them take turns.
    pub fn open_outline(&mut self, outline: Outline) -> Result<Option<&Outline>, Refusal> {
        let (source, mut draft) = (outline.source(), Draft::new(self.indent));
        let Some(tree) = outline.tree() else { return Ok(None) };
        let place = source.place(tree.root());
        let verifier = self.rules.verifier(|| place.clone());
        let mut pen = DraftWriter::new(&mut draft, &mut self.findings, &source, verifier.is_some());
        let written = self.rules.write(&mut pen, tree.root(), self.indent, &outline.arrays(&tree));
        let DraftWriter { marks, gaps, findings: Findings { diagnostics: Diagnostics { kept, .. }, .. }, .. } = pen;
        *kept = kept.drain(..).map(|found| outline.relocated(found)).collect();
        written.map_err(|refusal| outline.relocated(*refusal))?;
        let Some(cuts) = gaps.into_cuts() else { return Ok(None) };
        let marks = marks.into_iter().flatten().map(|(at, value)| (at, value.indices().start)).collect();
        let outline = Some(Box::new(WrittenOutline { outline, xml: draft.writer.finish(), marks, cuts, written: 0 }));
        let streamed = self.streamed.insert(Streamed {
            draft: Draft::new(self.indent).continuation(),
            place,
            verifier,
            outline,
            item_rules: None,
        });
        Ok(streamed.outline.as_ref().map(|written| &written.outline))
    }

    /// Writes the outline up to where the items of its next long array go.
    pub fn open_gap(&mut self, xml: &mut String) {
        self.flush(xml);
        if let Some(Streamed { draft, verifier, outline: Some(outline), item_rules, .. }) = &mut self.streamed
            && let Some(cut) = outline.write_to_cut(verifier.as_mut(), xml)
        {
            (*draft, *item_rules) = (cut.draft, Some(cut.rules));
        }
    }

    /// Starts the document for the array at the index `at`.
    pub fn open(&mut self, source: &Source, at: usize) {
        let (mut draft, place) = (Draft::new(self.indent), source.location(at..at));
        if let Rules::Plain(plain) = &mut self.rules {
            plain.open(&mut DraftWriter::new(&mut draft, &mut self.findings, source, false));
        }
        let verifier = self.rules.verifier(|| place.clone());
        self.streamed = Some(Streamed { draft, place, verifier, outline: None, item_rules: None });
    }

    /// Writes one streamed item.
    pub fn item(&mut self, source: &Source, item: Value, xml: &mut String) -> Result<(), Refusal> {
        let Some(Streamed { draft, place, verifier, item_rules, .. }) = &mut self.streamed else { return Ok(()) };
        let mut pen = DraftWriter::new(draft, &mut self.findings, source, verifier.is_some());
        match (&mut self.rules, item_rules) {
            (_, Some(ItemRules::Plain(items))) => items.write(&mut pen, item)?,
            (Rules::Guided(guided, _), Some(ItemRules::Guided(items))) => guided.further_item(&mut pen, items, item)?,
            (Rules::Plain(plain), _) => plain.item(&mut pen, item)?,
            (Rules::Guided(guided, _), None) => guided.item(&mut pen, item, place)?,
        }
        if let Some((verifier, marks)) = verifier.as_mut().zip(pen.marks) {
            verifier.feed(&Stretch { xml: pen.draft.writer.buffer(), source, marks: &marks, outline: None });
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

    /// Ends the document of the streamed items.
    pub fn close(&mut self, xml: &mut String) -> Result<(), Refusal> {
        let Some(Streamed { mut draft, place, verifier, outline, .. }) = self.streamed.take() else { return Ok(()) };
        let (source, findings) = (&Source::new(&place.file, "", Position::START), &mut self.findings);
        if let Some(outline) = outline {
            draft.writer.move_buffer(xml);
            outline.finish(verifier, xml, &mut findings.diagnostics);
            return Ok(());
        }
        if let Rules::Guided(guided, _) = &mut self.rules {
            guided.open(&mut DraftWriter::new(&mut draft, findings, source, false), None, &place)?;
        }
        let text = draft.writer.finish();
        if let Some(verifier) = verifier {
            verifier.finish(&Stretch { xml: &text, source, marks: &[], outline: None }, &mut findings.diagnostics);
        }
        xml.push_str(&text);
        Ok(())
    }
}
