//! Streams the long arrays of an object, such as `{"orders": [...], "next": 2}`.
//!
//! The object's [`Outline`] is written like any small value. After the last item that it has of a long array, the
//! writer notes a *cut*: all that it takes to write further items there. The output is then the outline's XML, with the
//! streamed items at each cut.

use std::collections::VecDeque;

use xmlproof_diagnostics::Diagnostics;
use xmlproof_json::{Outline, Value};

use super::guided::GuidedItems;
use super::pen::Draft;
use super::plain::PlainItems;
use super::verify::{Stretch, Verifier};

/// How further items of one array are written.
pub enum ItemRules {
    Plain(PlainItems),
    Guided(GuidedItems),
}

pub struct Cut {
    /// The number of its array, and its offset in the outline's XML.
    array: usize,
    offset: usize,
    pub draft: Draft,
    pub rules: ItemRules,
}

/// The arrays of an outline that lack items, and the cuts that have been made for them.
#[derive(Default)]
pub struct Gaps<'a> {
    arrays: Vec<Value<'a>>,
    cuts: VecDeque<Cut>,
}

impl<'a> Gaps<'a> {
    pub fn new(arrays: Vec<Value<'a>>) -> Self {
        Self { arrays, cuts: VecDeque::new() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.arrays.is_empty()
    }

    /// The array that lacks items and is `value` or holds it, with its number.
    pub fn around(&self, value: Value) -> Option<(usize, Value<'a>)> {
        let index = self.arrays.partition_point(|array| array.indices().end <= value.indices().start);
        Some((index, *self.arrays.get(index)?)).filter(|(_, array)| array.indices().contains(&value.indices().start))
    }

    /// Notes that the further items of `array` go where `draft` now ends.
    pub fn cut(&mut self, array: usize, draft: &Draft, rules: ItemRules) {
        self.cuts.push_back(Cut { array, offset: draft.writer.buffer().len(), draft: draft.continuation(), rules });
    }

    /// The cuts, if each array has one and they come in the order of the input.
    pub fn into_cuts(self) -> Option<VecDeque<Cut>> {
        self.cuts.iter().map(|cut| cut.array).eq(0..self.arrays.len()).then_some(self.cuts)
    }
}

/// The XML of an outline, which goes out in parts.
pub struct WrittenOutline {
    pub outline: Outline,
    pub xml: String,
    /// As [`super::pen::DraftWriter::marks`], with each value as its start in the outline's text.
    pub marks: Vec<(usize, usize)>,
    pub cuts: VecDeque<Cut>,
    /// How much of `xml` has gone out.
    pub written: usize,
}

impl WrittenOutline {
    /// Appends the XML up to the next cut, and gives that cut.
    pub fn write_to_cut(&mut self, verifier: Option<&mut Verifier>, output: &mut String) -> Option<Cut> {
        let cut = self.cuts.pop_front()?;
        self.write(cut.offset, output, |stretch| verifier.into_iter().for_each(|verifier| verifier.feed(stretch)));
        Some(cut)
    }

    /// Appends the rest.
    pub fn finish(mut self, verifier: Option<Verifier>, output: &mut String, diagnostics: &mut Diagnostics) {
        self.write(self.xml.len(), output, |stretch| {
            verifier.into_iter().for_each(|verifier| verifier.finish(stretch, diagnostics))
        });
    }

    fn write(&mut self, end: usize, output: &mut String, verify: impl FnOnce(&Stretch)) {
        let (start, source) = (std::mem::replace(&mut self.written, end), self.outline.source());
        let Some(tree) = self.outline.tree() else { return };
        let before = |offset: usize| self.marks.partition_point(|&(at, _)| at < offset);
        let marks =
            self.marks[before(start)..before(end)].iter().map(|&(at, value)| (at - start, tree.value_at(value)));
        let xml = &self.xml[start..end];
        verify(&Stretch { xml, source: &source, marks: &Vec::from_iter(marks), outline: Some(&self.outline) });
        output.push_str(xml);
    }
}
