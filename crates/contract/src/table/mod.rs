//! Turns many documents into one table, with a row for each record element.
//!
//! The documents are read twice, so that all have the same columns and none is held. A [`Survey`] notes which paths
//! occur. `choose` picks the record, and `plan` makes the columns and a layout like that of a contract. A
//! [`TableWriter`] then fills records by that layout, and `rows` writes each with the values of its ancestors.

mod cells;
mod choose;
mod plan;
mod rows;
mod survey;

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Location, Range};
use xmlproof_xml::{Reader, Source};
use xmlproof_xsd::Schema;

use self::rows::Rows;
pub use self::survey::Survey;
use crate::codes::TABLE_FILE_WITHOUT_ROWS;
use crate::records::{Collector, Layout};

/// How a table is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TableFormat {
    /// CSV as spreadsheets read it: UTF-8 with a byte order mark, and CRLF.
    #[default]
    Csv,
    /// A JSON object on each line.
    Jsonl,
}

/// How documents become a table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct TableOptions {
    /// The schema that orders the columns and tells numbers from text. Documents are not validated against it.
    #[serde(skip)]
    pub schema: Option<Schema>,
    /// The local name of the element that is a row. By default it is the repeating element with the most values.
    pub record: Option<String>,
    /// How the table is written.
    pub output_format: TableFormat,
    /// How many rows to keep in [`Table::preview`].
    #[serde(skip)]
    pub preview_rows: usize,
}

/// A cell that has a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableCell {
    /// Its index in [`Table::columns`].
    pub column: usize,
    /// Its text; a JSON array if its element repeats.
    pub text: String,
    /// Where its first value is written.
    pub location: Location,
}

/// A finished table.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The text that was not taken from [`TableDocument::output`].
    pub output: String,
    /// The name of the element that is a row.
    pub record: String,
    /// The other elements that repeat and could be the rows, the likeliest first.
    pub other_records: Vec<String>,
    /// The names of the columns. The first is that of the file.
    pub columns: Vec<String>,
    /// How many rows there are.
    pub rows: u64,
    /// The elements around the records that repeat, and so belong to no one row.
    pub left_out: Vec<String>,
    /// The first rows, if they were asked for.
    pub preview: Vec<Vec<TableCell>>,
    /// The files that gave no row, and what the reader warned of.
    pub warnings: Vec<Diagnostic>,
}

/// Makes a table of whole documents, each with its name.
///
/// ```
/// use xmlproof_contract::{TableOptions, to_table};
///
/// let order = "<order id='7'><item><sku>A</sku></item><item><sku>B</sku></item></order>";
/// let table = to_table(&[("a.xml", order.into())], &TableOptions::default())?;
/// assert_eq!(table.output, "\u{FEFF}file,order.id,sku\r\na.xml,7,A\r\na.xml,7,B\r\n");
/// # Ok::<(), xmlproof_diagnostics::Diagnostics>(())
/// ```
///
/// # Errors
/// Those of [`Survey::finish`].
pub fn to_table(documents: &[(&str, Source)], options: &TableOptions) -> Result<Table, Diagnostics> {
    let mut survey = Survey::new(options);
    for (file, source) in documents {
        survey.start_document(file);
        match source {
            Source::Bytes(bytes) => survey.feed(bytes),
            Source::Text(text) => survey.feed_text(text),
        }
    }
    let mut writer = survey.finish()?;
    for (file, source) in documents {
        let mut document = writer.document(file);
        match source {
            Source::Bytes(bytes) => document.feed(bytes),
            Source::Text(text) => document.feed_text(text),
        }
        document.finish();
    }
    writer.finish()
}

/// Writes the rows of the documents that a [`Survey`] has seen, which must be given to it again.
pub struct TableWriter {
    layout: Layout,
    rows: Rows,
    diagnostics: Diagnostics,
}

impl TableWriter {
    /// Starts the next document.
    pub fn document(&mut self, file: &str) -> TableDocument<'_> {
        let (schemas, rows_before) = (Vec::from_iter(0..self.layout.schemas.len()), self.rows.table.rows);
        self.rows.start_document(file);
        let collector = Collector::new(&mut self.layout, &schemas, &mut self.rows);
        TableDocument {
            file: file.into(),
            reader: Reader::new(file),
            collector,
            rows_before,
            diagnostics: &mut self.diagnostics,
        }
    }

    /// Ends the table.
    ///
    /// # Errors
    /// A document is not well-formed, and so has changed since the survey.
    pub fn finish(self) -> Result<Table, Diagnostics> {
        if !self.diagnostics.is_valid() {
            return Err(self.diagnostics);
        }
        Ok(Table { warnings: self.diagnostics.kept, ..self.rows.table })
    }
}

/// One document on its way into a table.
#[must_use = "a document's last rows are written when it is finished"]
pub struct TableDocument<'a> {
    file: String,
    reader: Reader,
    collector: Collector<'a, &'a mut Rows>,
    rows_before: u64,
    diagnostics: &'a mut Diagnostics,
}

impl TableDocument<'_> {
    /// Reads its next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.reader.feed(bytes, &mut self.collector);
    }

    /// Like [`Self::feed`], for a document that is already decoded.
    pub fn feed_text(&mut self, text: &str) {
        self.reader.feed_text(text, &mut self.collector);
    }

    /// The text of the table that is ready. A caller that passes it on clears it.
    pub fn output(&mut self) -> &mut String {
        &mut self.collector.sink().table.output
    }

    /// Ends it.
    pub fn finish(mut self) {
        self.reader.finish(&mut self.collector);
        self.diagnostics.extend(std::mem::take(&mut self.collector.syntax).kept);
        let table = &self.collector.sink().table;
        if table.rows == self.rows_before {
            let message = format!("this file has no <{}>, so it gives no row", table.record);
            let place = Location::new(self.file.as_str(), Range::default());
            self.diagnostics.push(Diagnostic::warning(TABLE_FILE_WITHOUT_ROWS, message, place));
        }
    }
}
