//! Where each row of a table or view was read.
//!
//! The views have the contract's columns only. A query that needs more gets wider views of the same names in a `WITH`
//! clause around it, so no other query sees them.

use xmlproof_diagnostics::Location;
use xmlproof_xml::Context;

use super::counting::ROW;
use super::tokens::mentions;
use super::{identifier, literal};
use crate::records::{FieldId, Layout, Record};

/// The number of a row is its position from 1, with its field in the bits above these.
const POSITION_BITS: u32 = 40;

#[derive(Default)]
pub(super) struct Origins {
    /// By field: the places of its rows in order, if a query may read it as a table.
    places: Vec<Option<Vec<Location>>>,
    /// The name of each view, and the field whose occurrences are its rows.
    pub views: Vec<(String, FieldId)>,
}

/// Whether `query`, in lower case, asks for the columns `_file` and `_line`.
pub(super) fn asks_for_places(query: &str) -> bool {
    query
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .any(|word| ["_file", "_line"].contains(&word))
}

impl Origins {
    /// Notes the rows of `record`. `queries` are the text of all queries, in lower case.
    pub fn add(&mut self, layout: &Layout, record: &Record, context: &Context<'_>, queries: &str) {
        for field in &layout.fields[self.places.len()..] {
            let is_view = field.parent.is_none_or(|parent| {
                self.places[parent].is_some() && queries.contains(&format!("__{}", field.column.to_lowercase()))
            });
            self.places.push(is_view.then(Vec::new));
        }
        for (id, cell) in record.cells.iter().enumerate() {
            if let Some(places) = self.places[cell.field].as_mut().filter(|_| cell.datum.is_value()) {
                places.push(Location::new(context.file().clone(), record.range(id, context)));
            }
        }
    }

    fn places(&self, field: FieldId) -> &[Location] {
        self.places.get(field).and_then(Option::as_deref).unwrap_or_default()
    }

    /// The place of the row with this value of [`ROW`].
    pub fn place(&self, number: &str) -> Option<Location> {
        let number: u64 = number.parse().ok()?;
        let position = (number % (1 << POSITION_BITS)).checked_sub(1)?;
        self.places((number >> POSITION_BITS) as usize).get(position as usize).cloned()
    }

    /// Statements for tables with the file and line of each row of each view.
    pub fn tables(&self) -> impl Iterator<Item = String> {
        self.views.iter().map(|&(_, field)| {
            let places = self.places(field);
            // Rows come file by file, so each name is written once.
            let runs = places.chunk_by(|one, next| one.file == next.file).map(|run| {
                let lines: Vec<_> = run.iter().map(|place| place.range.start.line.to_string()).collect();
                format!(", ({}, '{}')", literal(&run[0].file), lines.join(" "))
            });
            format!(
                "CREATE TABLE IF NOT EXISTS \"places of {field}\" AS SELECT #1 AS _file, \
                 CAST(unnest(string_split(#2, ' ')) AS BIGINT) AS _line FROM (VALUES (NULL::VARCHAR, NULL::VARCHAR){})",
                runs.collect::<String>()
            )
        })
    }

    /// The clause that gives the views in `query` the columns that it names, and [`ROW`] if it `needs_rows`.
    pub fn with_clause(&self, query: &str, needs_rows: bool) -> String {
        let query = query.to_lowercase().replace("\"\"", "\"");
        let needs_places = asks_for_places(&query);
        let wider = |(name, field): &(String, FieldId)| {
            let (name, first) = (identifier(name), (*field as u64) << POSITION_BITS);
            let row = if needs_rows { format!(", {first} + row_number() OVER () AS {ROW}") } else { String::new() };
            let places = if needs_places { format!(" POSITIONAL JOIN \"places of {field}\"") } else { String::new() };
            format!("{name} AS (SELECT *{row} FROM main.{name}{places})")
        };
        let named = self.views.iter().filter(|(name, _)| mentions(&query, &name.to_lowercase()) > 0);
        let views: Vec<_> = named.filter(|_| needs_rows || needs_places).map(wider).collect();
        if views.is_empty() { String::new() } else { format!("WITH {} ", views.join(", ")) }
    }
}
