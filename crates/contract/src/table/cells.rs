//! Writes the values of a record as cells of CSV or members of JSON. Every value keeps its spelling.

use xmlproof_json::push_quoted;
use xmlproof_xml::push_short;

use super::TableFormat;
use crate::records::{CellId, FieldId, Layout, Record};

/// A longer number may be a code, and would lose digits as the double that most readers of JSON make of it.
const EXACT_DIGITS: usize = 15;

/// What all values of a column can be in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Spelling {
    /// It has had no value.
    #[default]
    Unknown,
    Number,
    /// The schema calls it a number, so its length is no sign of a code.
    DeclaredNumber,
    Boolean,
    Text,
}

impl Spelling {
    #[inline(always)]
    pub fn observe(&mut self, text: &str) {
        let is_short = || text.bytes().filter(u8::is_ascii_digit).count() <= EXACT_DIGITS && !text.contains(['e', 'E']);
        *self = match *self {
            Self::Text => return,
            Self::DeclaredNumber if is_json_number(text) => return,
            Self::Unknown | Self::Number if is_json_number(text) && is_short() => Self::Number,
            Self::Unknown | Self::Boolean if matches!(text, "true" | "false") => Self::Boolean,
            _ => Self::Text,
        };
    }

    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, one) | (one, Self::Unknown) => one,
            (Self::Number | Self::DeclaredNumber, Self::Number | Self::DeclaredNumber)
            | (Self::Boolean, Self::Boolean) => self,
            _ => Self::Text,
        }
    }
}

fn is_json_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let is_loose = matches!(unsigned, [b'+' | b'-' | b'.', ..] | [b'0', b'0'..=b'9', ..]);
    let has_bare_point = || {
        text.split_once('.').is_some_and(|(_, fraction)| !fraction.starts_with(|first: char| first.is_ascii_digit()))
    };
    !is_loose && is_number(text) && !has_bare_point()
}

/// Whether `text` is a number as XML Schema and spreadsheets spell it.
fn is_number(text: &str) -> bool {
    let is_numeric = |byte: u8| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E');
    text.bytes().all(is_numeric) && text.parse::<f64>().is_ok()
}

pub(super) struct Column {
    /// Its index among all columns.
    pub index: usize,
    /// A comma and its key, as JSON.
    label: String,
    /// The way from a record to its values.
    fields: Vec<FieldId>,
    /// Whether something on that way repeats, so that its cells are JSON arrays.
    is_array: bool,
    spelling: Spelling,
}

impl Column {
    pub fn new(index: usize, name: &str, fields: Vec<FieldId>, is_array: bool, spelling: Spelling) -> Self {
        let mut label = String::from(",");
        push_quoted(&mut label, name);
        Self { index, label: label + ":", fields, is_array, spelling }
    }

    /// The text of its cell and where the first value is, unless it has none. An array is written in `scratch`.
    #[inline(always)]
    pub fn value<'a>(&self, layout: &Layout, record: &'a Record, scratch: &'a mut String) -> Option<(&'a str, CellId)> {
        if self.is_array {
            scratch.clear();
            let first = self.write_json(layout, record, Record::ROOT, &self.fields, scratch)?;
            return Some((scratch, first));
        }
        let cell = self
            .fields
            .iter()
            .try_fold(Record::ROOT, |object, &field| record.occurrences(object, &layout[field]).next())?;
        Some((record.text(cell), cell)).filter(|(text, _)| !text.trim_ascii().is_empty())
    }

    /// Appends what `cell` has at `fields`, with an array for each repeat and `null` for each gap, so that the arrays
    /// of neighbouring columns line up. Returns the first value.
    fn write_json(
        &self,
        layout: &Layout,
        record: &Record,
        cell: CellId,
        fields: &[FieldId],
        json: &mut String,
    ) -> Option<CellId> {
        let Some((&field, inner)) = fields.split_first() else {
            let text = Some(record.text(cell)).filter(|text| !text.trim_ascii().is_empty());
            self.push_scalar(json, text);
            return text.map(|_| cell);
        };
        let (is_array, mut first, mut is_empty) = (layout[field].is_array, None, true);
        json.push_str(if is_array { "[" } else { "" });
        for occurrence in record.occurrences(cell, &layout[field]) {
            json.push_str(if std::mem::take(&mut is_empty) { "" } else { "," });
            first = first.or(self.write_json(layout, record, occurrence, inner, json));
        }
        json.push_str(if is_array {
            "]"
        } else if is_empty {
            "null"
        } else {
            ""
        });
        first
    }

    fn push_scalar(&self, json: &mut String, text: Option<&str>) {
        match text {
            None => json.push_str("null"),
            Some(text) if self.spelling == Spelling::Text => push_quoted(json, text),
            Some(text) => push_short(json, text.trim_ascii()),
        }
    }

    /// Appends a comma and the cell that [`Self::value`] gave.
    #[inline(always)]
    pub fn push(&self, output: &mut String, format: TableFormat, text: Option<&str>) {
        if format == TableFormat::Csv {
            output.push(',');
            return text.into_iter().for_each(|text| push_csv(output, text));
        }
        push_short(output, &self.label);
        match text {
            Some(array) if self.is_array => output.push_str(array),
            scalar => self.push_scalar(output, scalar),
        }
    }
}

/// Appends one cell. An apostrophe goes before text that a spreadsheet would run as a formula.
///
/// Cells with a semicolon or tab are quoted too, since some spreadsheets part cells there.
#[inline]
pub(super) fn push_csv(output: &mut String, text: &str) {
    let is_formula = matches!(text.trim_ascii_start().as_bytes(), [b'=' | b'+' | b'-' | b'@', ..]) && !is_number(text);
    let needs_quotes =
        text.bytes().fold(false, |needs, byte| needs | matches!(byte, b'"' | b',' | b';' | b'\t' | b'\n' | b'\r'));
    if !is_formula && !needs_quotes {
        return push_short(output, text);
    }
    output.push_str(if is_formula { "\"'" } else { "\"" });
    for (index, part) in text.split('"').enumerate() {
        output.extend([if index > 0 { "\"\"" } else { "" }, part]);
    }
    output.push('"');
}
