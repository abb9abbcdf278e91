//! Which fields the first rows of an input have, and which of them hold XML.

use xmlproof_json::{Kind, Parser, Value};

use crate::batch::Batch;
use crate::{RowFormat, csv};

const SAMPLE_ROWS: u64 = 1_000;
const MOST_FIELDS: usize = 200;
const LONGEST_PATH_BYTES: usize = 200;

/// The fields of some rows, in the order first seen.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    /// Each name or dotted path, and in how many rows it looks like XML.
    fields: Vec<(String, u64)>,
    rows: u64,
}

impl Fields {
    /// Looks at the rows of `batch`, unless enough have been seen.
    pub fn add(&mut self, batch: &Batch) {
        let (layout, mut parser) = (&batch.layout, Parser::default());
        layout.header.names.iter().for_each(|name| self.note(name, b""));
        for row in batch.rows.iter().take_while(|row| row.number <= SAMPLE_ROWS) {
            let bytes = &batch.bytes[row.text.clone()];
            if layout.format == RowFormat::Csv {
                let cells = layout.header.names.iter().zip(csv::cells(bytes, layout.header.separator));
                cells.for_each(|(name, cell)| self.note(name, &cell.contents()));
            } else if let Ok(tree) = parser.parse(&layout.lossy(bytes)) {
                self.add_leaves(tree.root());
            }
        }
        self.rows += batch.rows.len() as u64;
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
        let mut pending = vec![(String::new(), row)];
        while let Some((path, value)) = pending.pop() {
            if value.is_scalar() {
                self.note(&path, if value.kind() == Kind::String { value.text() } else { "".into() }.as_bytes());
            } else if path.len() < LONGEST_PATH_BYTES {
                let dot = if path.is_empty() { "" } else { "." };
                let members = value.members().map(|member| (format!("{path}{dot}{}", member.key.text()), member.value));
                let items = value.items().enumerate().map(|(index, item)| (format!("{path}{dot}{index}"), item));
                let start = pending.len();
                pending.extend(members.take(MOST_FIELDS).chain(items.take(if path.is_empty() {
                    MOST_FIELDS
                } else {
                    1
                })));
                pending[start..].reverse();
            }
        }
    }

    fn note(&mut self, name: &str, text: &[u8]) {
        let is_xml =
            u64::from(text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text).trim_ascii_start().starts_with(b"<"));
        match self.fields.iter().position(|(known, _)| known == name) {
            Some(index) => self.fields[index].1 += is_xml,
            None if self.fields.len() < MOST_FIELDS && !name.is_empty() => self.fields.push((name.into(), is_xml)),
            None => {}
        }
    }
}
