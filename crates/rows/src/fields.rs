//! Which fields the first rows of an input have, and which of them hold XML.

use xmlproof_json::{Kind, Parser, Value};

use crate::batch::Batch;
use crate::select::WHOLE_ROW;
use crate::{RowFormat, csv, looks};

const SAMPLE_ROWS: u64 = 1_000;
const MOST_FIELDS: usize = 200;
/// Of the later items of an array, only what holds XML is listed.
const LISTED_ITEMS: usize = 10;
const LONGEST_PATH_BYTES: usize = 200;

/// The fields of some rows, in the order first seen.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    /// Each name or dotted path, and in how many rows it looks like XML.
    fields: Vec<(String, u64)>,
    rows: u64,
    format: Option<RowFormat>,
}

impl Fields {
    /// Looks at the rows of `batch`, unless enough have been seen.
    pub fn add(&mut self, batch: &Batch) {
        let (layout, mut parser) = (&batch.layout, Parser::default());
        self.format = Some(layout.format);
        layout.header.names.iter().for_each(|name| self.note(name, false));
        for row in batch.rows.iter().take_while(|row| row.number <= SAMPLE_ROWS) {
            let bytes = &batch.bytes[row.text.clone()];
            if layout.format == RowFormat::Csv {
                let cells = layout.header.names.iter().zip(csv::cells(bytes, layout.header.separator));
                cells.for_each(|(name, cell)| self.note(name, looks::like_xml(&cell.contents())));
            } else if let Ok(tree) = parser.parse(&layout.lossy(bytes)) {
                self.add_leaves(tree.root());
            }
        }
        self.rows += batch.rows.len() as u64;
    }

    /// The format of the rows, once some have been seen.
    pub fn format(&self) -> Option<RowFormat> {
        self.format
    }

    /// Whether further rows would be ignored.
    pub fn has_enough(&self) -> bool {
        self.rows >= SAMPLE_ROWS
    }

    /// The names and dotted paths, as a selection spells them.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(name, _)| name.as_str())
    }

    /// The field that most often looks like XML, if any does.
    pub fn likeliest(&self) -> Option<&str> {
        self.fields
            .iter()
            .rev()
            .filter(|(_, count)| *count > 0)
            .max_by_key(|(_, count)| count)
            .map(|(name, _)| name.as_str())
    }

    fn add_leaves(&mut self, row: Value) {
        let mut pending = vec![(String::new(), row, true)];
        while let Some((path, value, is_listed)) = pending.pop() {
            if value.is_scalar() {
                let is_xml = value.kind() == Kind::String && looks::like_xml_in_json(value.spelling().as_bytes());
                if is_xml || (is_listed && !path.is_empty()) {
                    self.note(if path.is_empty() { WHOLE_ROW } else { &path }, is_xml);
                }
            } else if path.len() < LONGEST_PATH_BYTES {
                let dot = if path.is_empty() { "" } else { "." };
                let members = value
                    .members()
                    .map(|member| (format!("{path}{dot}{}", member.key.text()), member.value, is_listed));
                let items = value.items().enumerate();
                let items =
                    items.map(|(index, item)| (format!("{path}{dot}{index}"), item, is_listed && index < LISTED_ITEMS));
                let start = pending.len();
                pending.extend(members.chain(items).take(MOST_FIELDS));
                pending[start..].reverse();
            }
        }
    }

    /// Fields that hold XML have room of their own, so that no number of others hides them.
    fn note(&mut self, name: &str, is_xml: bool) {
        let room = if is_xml { 2 * MOST_FIELDS } else { MOST_FIELDS };
        match self.fields.iter().position(|(known, _)| known == name) {
            Some(index) => self.fields[index].1 += u64::from(is_xml),
            None if self.fields.len() < room && !name.is_empty() => self.fields.push((name.into(), is_xml.into())),
            None => {}
        }
    }
}
