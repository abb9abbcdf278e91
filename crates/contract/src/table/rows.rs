//! Joins each record with the values of its ancestors.
//!
//! An ancestor's value may come after the record, so a row waits until its ancestors have ended, or have been read as
//! far as the survey ever saw one of their values.

use std::ops::Range;

use xmlproof_diagnostics::Location;
use xmlproof_json::push_quoted;
use xmlproof_xml::Context;

use super::cells::{Column, push_csv};
use super::{Table, TableCell, TableFormat, TableOptions};
use crate::records::{Layout, Record, Sink};

/// The columns that the record or one ancestor gives.
pub(super) struct Part {
    /// Its position among the schemas of the layout.
    pub schema: usize,
    pub columns: Vec<Column>,
    /// So many bytes after its start, an ancestor has all its values.
    pub reach: u64,
}

pub(super) struct Rows {
    pub table: Table,
    format: TableFormat,
    preview_rows: usize,
    /// The ancestors, outermost first, and then the record.
    parts: Vec<Part>,
    /// The first cell of each row of the current document.
    file_cell: String,
    /// The number of each waiting record, and the offset of the latest.
    waiting: Vec<u64>,
    latest_start: u64,
    /// For each waiting row and each part: its cells in `text`, once they are known.
    pieces: Vec<Option<Range<usize>>>,
    text: String,
    scratch: String,
}

impl Rows {
    pub fn new(mut table: Table, parts: Vec<Part>, options: &TableOptions) -> Self {
        if options.output_format == TableFormat::Csv {
            for (index, name) in table.columns.iter().enumerate() {
                table.output.push(if index == 0 { '\u{FEFF}' } else { ',' });
                push_csv(&mut table.output, name);
            }
            table.output.push_str("\r\n");
        }
        let (file_cell, waiting, latest_start, pieces, text, scratch) = Default::default();
        Self {
            table,
            format: options.output_format,
            preview_rows: options.preview_rows,
            parts,
            file_cell,
            waiting,
            latest_start,
            pieces,
            text,
            scratch,
        }
    }

    pub fn start_document(&mut self, file: &str) {
        self.file_cell.clear();
        match self.format {
            TableFormat::Csv => push_csv(&mut self.file_cell, file),
            TableFormat::Jsonl => {
                self.file_cell.extend(["{\"", &self.table.columns[0], "\":"]);
                push_quoted(&mut self.file_cell, file);
            }
        }
    }

    fn part_of(&self, layout: &Layout, record: &Record) -> Option<usize> {
        let schema = layout[record[Record::ROOT].field].schema;
        self.parts.binary_search_by_key(&schema, |part| part.schema).ok()
    }

    /// Gives the cells of `record` to the waiting rows inside it, but for those that a nearer namesake has served.
    fn fill(&mut self, part: usize, layout: &Layout, record: &Record, context: &Context) {
        let width = self.parts.len();
        let first = if part + 1 == width {
            self.waiting.len() - 1
        } else {
            self.waiting.partition_point(|&row| row < record.number)
        };
        if first == self.waiting.len() {
            return;
        }
        let (written, mut cells) = (self.text.len(), Vec::new());
        let number = |row: usize| self.table.rows as usize + row;
        let is_previewed = number(first) < self.preview_rows;
        for column in &self.parts[part].columns {
            let value = column.value(layout, record, &mut self.scratch);
            column.push(&mut self.text, self.format, value.map(|(text, _)| text));
            if let Some((text, cell)) = value.filter(|_| is_previewed) {
                let location = Location::new(context.file().clone(), record.range(cell, context));
                cells.push(TableCell { column: column.index, text: text.into(), location });
            }
        }
        for row in first..self.waiting.len() {
            let piece = &mut self.pieces[row * width + part];
            if let Some(preview) = self.table.preview.get_mut(number(row)).filter(|_| piece.is_none()) {
                preview.extend_from_slice(&cells);
            }
            piece.get_or_insert(written..self.text.len());
        }
    }

    fn write_waiting(&mut self) {
        let output = &mut self.table.output;
        for pieces in self.pieces.chunks(self.parts.len()) {
            output.push_str(&self.file_cell);
            for (piece, part) in pieces.iter().zip(&self.parts) {
                match piece {
                    Some(piece) => output.push_str(&self.text[piece.clone()]),
                    None => part.columns.iter().for_each(|column| column.push(output, self.format, None)),
                }
            }
            output.push_str(if self.format == TableFormat::Csv { "\r\n" } else { "}\n" });
        }
        self.table.rows += self.waiting.len() as u64;
        self.waiting.clear();
        self.pieces.clear();
        self.text.clear();
    }
}

impl Sink for &mut Rows {
    fn record(&mut self, layout: &Layout, record: &Record, context: &Context<'_>) {
        let Some(part) = self.part_of(layout, record) else { return };
        if part + 1 == self.parts.len() {
            self.waiting.push(record.number);
            self.latest_start = record.start;
            self.pieces.resize(self.waiting.len() * self.parts.len(), None);
            if self.table.preview.len() < self.preview_rows {
                let location = Location::new(context.file().clone(), record.range(Record::ROOT, context));
                self.table.preview.push(vec![TableCell { column: 0, text: context.file().to_string(), location }]);
            }
        }
        self.fill(part, layout, record, context);
    }

    fn release(&mut self, layout: &Layout, open: &[Record], context: &Context<'_>) {
        let Some(&latest) = self.waiting.last() else { return };
        let parts = open.iter().rev().filter_map(|record| Some((self.part_of(layout, record)?, record)));
        let ancestors: Vec<_> =
            parts.filter(|(part, record)| part + 1 < self.parts.len() && record.number < latest).collect();
        if ancestors.iter().all(|(part, record)| self.latest_start - record.start > self.parts[*part].reach) {
            ancestors.into_iter().for_each(|(part, record)| self.fill(part, layout, record, context));
            self.write_waiting();
        }
    }
}
