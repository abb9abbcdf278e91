//! Validates the XML as it is written, and moves each diagnostic to the JSON that its place came from.

use xmlproof_diagnostics::{Diagnostic, Diagnostics, Fix, Location, Related};
use xmlproof_json::{Kind, Outline, Source, Value, push_quoted};
use xmlproof_xsd::{Schema, ValidateOptions, Validator};

/// The name of the XML in the validator's diagnostics, which tells places in it from places in the schema.
const OUTPUT: &str = "<output>";

/// The stretch of XML that came from the piece of JSON in memory.
pub struct Stretch<'a> {
    pub xml: &'a str,
    pub source: &'a Source<'a>,
    /// See [`super::pen::DraftWriter::marks`].
    pub marks: &'a [(usize, Value<'a>)],
    /// The outline that `source` is the text of, if it is.
    pub outline: Option<&'a Outline>,
}

pub struct Verifier {
    validator: Validator,
    /// Stands for JSON that is no longer in memory: the start of a streamed array.
    fallback: Location,
    /// The bytes of XML before the current stretch.
    start: u64,
    /// The validator's diagnostics so far, moved while their JSON was in memory, each with its offset in the XML.
    moved: Vec<(u64, Diagnostic)>,
}

impl Verifier {
    pub fn new(schema: &Schema, fallback: Location) -> Self {
        Self { validator: schema.validator(OUTPUT, &ValidateOptions::default()), fallback, start: 0, moved: Vec::new() }
    }

    /// Validates a stretch that more will follow.
    pub fn feed(&mut self, stretch: &Stretch) {
        self.validator.feed_text(stretch.xml);
        let kept = &self.validator.diagnostics().kept;
        // The validator may have replaced some by one.
        let same =
            self.moved.iter().zip(kept).take_while(|((offset, _), found)| *offset == found.location.range.start.offset);
        self.moved.truncate(same.count());
        for found in &kept[self.moved.len()..] {
            self.moved.push((found.location.range.start.offset, self.relocate(found.clone(), stretch)));
        }
        self.start += stretch.xml.len() as u64;
    }

    /// Validates the last stretch, and adds all that was found to `diagnostics`.
    pub fn finish(mut self, stretch: &Stretch, diagnostics: &mut Diagnostics) {
        self.validator.feed_text(stretch.xml);
        let Diagnostics { kept, error_count, .. } = self.validator.finish();
        let only_counted = error_count - kept.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64;
        for found in kept {
            // The validator may have found better words since.
            let earlier = self.moved.iter().position(|(offset, _)| *offset == found.location.range.start.offset);
            diagnostics.push(match earlier.map(|index| self.moved.remove(index).1) {
                Some(Diagnostic { location, path, related, fixes, .. }) => {
                    Diagnostic { location, path, related, fixes, ..found }
                }
                None => self.relocate(found, stretch),
            });
        }
        diagnostics.error_count += only_counted;
    }

    fn relocate(&self, diagnostic: Diagnostic, stretch: &Stretch) -> Diagnostic {
        let related = diagnostic.related.iter().filter_map(|related| {
            let moved = || Some(stretch.source.place(self.origin(&related.location, stretch)?));
            let location = if *related.location.file == *OUTPUT { moved()? } else { related.location.clone() };
            Some(Related { location, ..related.clone() })
        });
        let related = related.collect();
        let Some(origin) = self.origin(&diagnostic.location, stretch) else {
            return Diagnostic { location: self.fallback.clone(), related, fixes: Vec::new(), ..diagnostic };
        };
        let fixes = diagnostic.fixes.iter().filter_map(|fix| self.value_fix(fix, origin, stretch)).collect();
        let moved = Diagnostic {
            location: stretch.source.place(origin),
            path: Some(origin.path()),
            related,
            fixes,
            ..diagnostic
        };
        match stretch.outline {
            Some(outline) => outline.relocated(moved),
            None => moved,
        }
    }

    /// The key or value that the XML at `location` was written from.
    fn origin<'a>(&self, location: &Location, stretch: &Stretch<'a>) -> Option<Value<'a>> {
        let index = location.range.start.offset.checked_sub(self.start)?;
        let after = stretch.marks.partition_point(|&(start, _)| start as u64 <= index);
        Some(stretch.marks.get(after.checked_sub(1)?)?.1)
    }

    /// A repair that replaces one whole value is as good in the JSON. Those that edit markup are not.
    fn value_fix(&self, fix: &Fix, origin: Value, stretch: &Stretch) -> Option<Fix> {
        let [edit] = &fix.edits[..] else { return None };
        let start = usize::try_from(edit.range.start.offset.checked_sub(self.start)?).ok()?;
        let end = start + edit.range.span().indices().len();
        let is_value =
            stretch.xml.get(..start)?.ends_with(['>', '"']) && *stretch.xml.get(start..end)? == origin.text();
        (is_value && origin.kind() != Kind::Null && !edit.text.contains(['&', '<'])).then(|| {
            let mut json = String::new();
            push_quoted(&mut json, &edit.text);
            Fix::replace(&*fix.title, stretch.source.place(origin).range, json)
        })
    }
}
