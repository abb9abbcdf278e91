//! Validates the rows of a batch, and writes the line that each rejected row becomes.

use std::borrow::Cow;

use base64::Engine;
use serde::Serialize;
use xmlproof_diagnostics::wording::count;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Location, Locator, Range, serialize_flat};
use xmlproof_xml::Source;
use xmlproof_xsd::{Schema, ValidateOptions, Validator};

use crate::batch::Batch;
use crate::codes::{FIELD_ENCODED, FIELD_MISSING};
use crate::looks;
use crate::select::{Place, Presence, Selector};

/// What diagnostics call the XML of a row that is not read from a file.
pub const ROW_NAME: &str = "row";

/// What the XML of each row is checked with: a schema's [`Validator`], or a function.
pub trait XmlCheck {
    /// The errors and warnings of one document.
    fn check(&mut self, xml: Source) -> Diagnostics;
}

impl XmlCheck for Validator {
    fn check(&mut self, xml: Source) -> Diagnostics {
        self.validate(xml)
    }
}

impl<F: FnMut(Source) -> Diagnostics> XmlCheck for F {
    fn check(&mut self, xml: Source) -> Diagnostics {
        self(xml)
    }
}

/// Why a row was rejected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    /// The number of the row, from 1. A CSV header and blank rows are not counted.
    pub row: u64,
    /// The first error, as one line.
    pub error_text: String,
    /// The errors and warnings. Those in the XML are placed in it, and their file is the field's name.
    pub diagnostics: Vec<Diagnostic>,
}

impl Rejection {
    /// Validates what a row has in its field, and says why the row is rejected unless it is valid.
    pub fn of(row: u64, xml: Option<Source>, validator: &mut dyn XmlCheck) -> Option<Self> {
        let Some(xml) = xml else {
            let location = Location::new(ROW_NAME, Range::default());
            return Some(Self::of_row(
                row,
                Diagnostic::error(FIELD_MISSING, "the row has no XML in its field", location),
            ));
        };
        Some(validate(validator, xml)).filter(|found| !found.is_valid()).map(|found| Self::of_xml(row, found))
    }

    fn of_xml(row: u64, Diagnostics { kept, error_count, .. }: Diagnostics) -> Self {
        let first = kept.iter().find(|diagnostic| diagnostic.is_error()).map(|error| {
            let start = error.location.range.start;
            format!("{} (line {}, column {})", sentence(error), start.line, start.column)
        });
        let more =
            if error_count > 1 { format!(", and {}", count(error_count - 1, "more error")) } else { String::new() };
        Self { row, error_text: first.unwrap_or_default() + &more, diagnostics: kept }
    }

    fn of_row(row: u64, error: Diagnostic) -> Self {
        Self { row, error_text: sentence(&error), diagnostics: vec![error] }
    }
}

/// The errors of XML that is encoded once too often all follow from that, so they give way to that one cause.
#[inline]
fn validate(validator: &mut dyn XmlCheck, xml: Source) -> Diagnostics {
    let found = validator.check(xml.borrowed());
    let Some((first, (message, help))) =
        found.first_error().and_then(|first| Some((first, looks::encoding(xml.as_bytes())?)))
    else {
        return found;
    };
    Diagnostic::error(FIELD_ENCODED, message, first.location.clone()).with_help(help).into()
}

fn sentence(Diagnostic { message, help, .. }: &Diagnostic) -> String {
    help.as_ref().map_or_else(|| message.clone(), |help| format!("{message}; {help}"))
}

/// One line of the error output.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ErrorLine<'a> {
    row: u64,
    line: u64,
    error_text: &'a str,
    record: &'a str,
    /// The row's own bytes, when `record` cannot hold them.
    #[serde(skip_serializing_if = "Option::is_none")]
    record_base64: Option<String>,
    #[serde(serialize_with = "serialize_flat")]
    diagnostics: &'a [Diagnostic],
}

/// A batch with the verdict on each row.
#[derive(Debug)]
pub struct Checked {
    pub(crate) batch: Batch,
    /// In the order of the rows.
    pub(crate) rejections: Vec<Rejection>,
    pub(crate) error_lines: Vec<u8>,
    pub(crate) field: Presence,
    pub(crate) has_passed_over_items: bool,
}

impl Checked {
    /// Each row's number and bytes, with its rejection unless it is valid. UTF-16 has become UTF-8.
    pub fn rows(&self) -> impl Iterator<Item = (u64, &[u8], Option<&Rejection>)> {
        let mut rejections = self.rejections.iter().peekable();
        self.batch.rows.iter().map(move |row| {
            let rejection = rejections.next_if(|rejection| rejection.row == row.number);
            (row.number, &self.batch.bytes[row.text.clone()], rejection)
        })
    }
}

/// The second stage of routing. Each thread needs one of its own.
pub struct Checker {
    selector: Selector,
    validator: Box<dyn XmlCheck + Send>,
}

impl Checker {
    /// A checker of the field `select`.
    pub fn new(schema: &Schema, select: &str) -> Self {
        Self::with(Box::new(schema.validator(select, &ValidateOptions::default())), select)
    }

    /// A checker that has more, or something else, than a schema to check the field with.
    pub fn with(check: Box<dyn XmlCheck + Send>, select: &str) -> Self {
        Self { selector: Selector::new(select), validator: check }
    }

    /// Validates every row of `batch`.
    pub fn check(&mut self, batch: Batch) -> Checked {
        let (mut rejections, mut error_lines, mut field) = (Vec::new(), Vec::new(), Presence::Unknown);
        let locator = Locator::window(&batch.bytes, batch.origin);
        for row in &batch.rows {
            let place = Place { batch: &batch, locator: &locator, row };
            let verdict = self.selector.with_xml(&place, |xml| validate(&mut *self.validator, xml.into()));
            field = field.max(verdict.as_ref().map_or_else(|no_xml| no_xml.field, |_| Presence::Present));
            let rejection = match verdict {
                Ok(diagnostics) if diagnostics.is_valid() => continue,
                Ok(diagnostics) => Rejection::of_xml(row.number, diagnostics),
                Err(no_xml) => Rejection::of_row(row.number, *no_xml.diagnostic),
            };
            write_error_line(&mut error_lines, &place, &rejection);
            rejections.push(rejection);
        }
        Checked { batch, rejections, error_lines, field, has_passed_over_items: self.selector.has_passed_over_items }
    }

    /// The XML of the row with this number, if `checked` has that row and the row has XML.
    pub fn xml(&mut self, Checked { batch, .. }: &Checked, number: u64) -> Option<String> {
        let row = &batch.rows[batch.rows.binary_search_by_key(&number, |row| row.number).ok()?];
        let place = Place { batch, locator: &Locator::window(&batch.bytes, batch.origin), row };
        self.selector.with_xml(&place, str::to_owned).ok()
    }
}

fn write_error_line(lines: &mut Vec<u8>, place: &Place, rejection: &Rejection) {
    let (layout, bytes) = (&place.batch.layout, place.bytes());
    let (record, record_base64): (Cow<str>, _) = match layout.decode(bytes) {
        Some(text) => (text, None),
        None => (layout.lossy(bytes), Some(base64::engine::general_purpose::STANDARD.encode(bytes))),
    };
    let Rejection { row, error_text, diagnostics } = rejection;
    let line = place.start().line;
    let error_line = ErrorLine { row: *row, line, error_text, record: &record, record_base64, diagnostics };
    serde_json::to_writer(&mut *lines, &error_line).expect("strings and numbers can be written to memory");
    lines.push(b'\n');
}
