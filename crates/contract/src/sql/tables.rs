//! Records as DuckDB tables: objects are structs, arrays are lists, and each nested one has a view.
//!
//! Only the tables and views that some query names are made. Rows go in as one text per column, which DuckDB splits
//! far faster than it reads nested values. A nested column that no query names stays text, and its view reads it on demand.

use std::borrow::Cow;

use xmlproof_xml::Context;

use super::brackets::Marked;
use super::numbers::{Digits, Purpose};
use super::origins::{Origins, asks_for_places};
use super::tokens::mentions;
use super::{PendingJob, Query, identifier, literal};
use crate::records::{Field, FieldId, Layout, Record, Scalar, Scope};

/// The most shared types that are expanded only because a query may name their properties.
const MOST_EXPANSIONS: usize = 1_000;
/// Bytes of rows in one `INSERT`.
const BATCH_BYTES: usize = 2 << 20;
/// No XML document can hold these two characters.
const SEPARATOR: char = '\u{FFFF}';
const NULL: char = '\u{FFFE}';

#[derive(Default)]
pub(crate) struct Tables {
    /// The text of all queries, in lower case.
    mentions: String,
    /// By schema: the rows that no statement holds yet, or `None` for a table that is not needed.
    batches: Vec<Option<Batch>>,
    marked: Marked,
    digits: Digits,
    origins: Origins,
    /// Whether some query needs to know where rows were read.
    needs_origins: bool,
    statements: Vec<String>,
}

/// Some rows, as a text for each column.
struct Batch {
    columns: Vec<String>,
    bytes: usize,
}

impl Tables {
    pub fn new<'a>(layout: &Layout, queries: impl Iterator<Item = &'a Query> + Clone) -> Self {
        let texts: Vec<_> = queries.clone().map(|query| query.text.as_str()).collect();
        let mentions = texts.join("\n").to_lowercase().replace("\"\"", "\"");
        let needs_origins = asks_for_places(&mentions) || queries.clone().any(|query| query.with_rows.is_some());
        let mut tables = Self { mentions, needs_origins, ..Self::default() };
        for schema in layout.schemas.iter().map(|&id| &layout[id]) {
            let is_named = tables.is_mentioned(&schema.name) || tables.is_mentioned(&schema.physical_name);
            let batch = || Batch { columns: vec![String::new(); schema.children.len().max(1)], bytes: 0 };
            tables.batches.push((is_named && schema.scope != Scope::DocumentRoot).then(batch));
        }
        tables
    }

    /// The statement that makes the table of `schema`, whose types are known only once all rows are.
    fn create_table(&self, layout: &Layout, schema: &Field) -> String {
        let column = |&id: &FieldId| {
            let kind = if self.stays_text(&layout[id]) {
                "VARCHAR".into()
            } else {
                self.column_type(layout, id, Purpose::Loading)
            };
            format!("{} {kind}", identifier(&layout[id].column))
        };
        let mut columns: Vec<String> = schema.children.iter().map(column).collect();
        columns.extend(columns.is_empty().then(|| "\"value\" VARCHAR".into()));
        format!("CREATE TABLE {} ({})", table(schema.schema), columns.join(", "))
    }

    fn stays_text(&self, field: &Field) -> bool {
        (field.is_array || field.scalar.is_none()) && !self.is_mentioned(&field.column)
    }

    /// The query for the rows of `schema` as a rule sees them.
    fn rows(&self, layout: &Layout, schema: &Field) -> String {
        let from = |source: &str, column: &dyn Fn(FieldId, String) -> String| {
            let named = |&id: &FieldId| {
                let name = identifier(&layout[id].column);
                format!("{} AS {name}", column(id, name.clone()))
            };
            let columns = schema.children.iter().map(named).collect::<Vec<_>>().join(", ");
            format!("SELECT {} FROM {source}", if columns.is_empty() { "*" } else { &columns })
        };
        let typed = from(&table(schema.schema), &|id, name| {
            let [loaded, queried] =
                [Purpose::Loading, Purpose::Querying].map(|purpose| self.column_type(layout, id, purpose));
            format!("CAST(CAST({name} AS {loaded}) AS {queried})")
        });
        from(&format!("({typed})"), &|id, name| self.marked.restore(layout, id, name))
    }

    fn is_mentioned(&self, name: &str) -> bool {
        !name.is_empty() && self.mentions.contains(&name.to_lowercase())
    }

    fn add_views(&mut self, layout: &Layout, id: FieldId, name: &str, rows: &str) {
        if !self.is_mentioned(name) {
            return;
        }
        if self.origins.views.iter().all(|(known, _)| known.to_lowercase() != name.to_lowercase()) {
            self.origins.views.push((name.into(), id));
            self.statements.push(format!("CREATE VIEW {} AS {rows}", identifier(name)));
        }
        for &child in
            layout[id].children.iter().filter(|&&child| layout[child].is_array || layout[child].scalar.is_none())
        {
            let (field, column) = (&layout[child], identifier(&layout[child].column));
            let each = if field.is_array { format!("unnest({column})") } else { column.clone() };
            let columns = if field.children.is_empty() { format!("one AS {column}") } else { "unnest(one)".into() };
            let inner = format!("SELECT {columns} FROM (SELECT {each} AS one FROM ({rows})) WHERE one IS NOT NULL");
            self.add_views(layout, child, &format!("{name}__{}", field.column), &inner);
        }
    }

    pub fn needs(&self, schema: usize) -> bool {
        self.batches[schema].is_some()
    }

    pub fn add(&mut self, layout: &Layout, record: &Record, context: &Context<'_>) {
        let root = &layout[record[Record::ROOT].field];
        let Some(batch) = &mut self.batches[root.schema] else { return };
        self.digits.measure(record, layout.fields.len());
        if self.needs_origins {
            self.origins.add(layout, record, context, &self.mentions);
        }
        let is_first = batch.bytes == 0;
        for (slot, column) in batch.columns.iter_mut().enumerate() {
            column.extend((!is_first).then_some(SEPARATOR));
            let start = column.len();
            if let Some(&field) = root.children.get(slot) {
                write_value(layout, record, &layout[field], &mut self.marked, column);
            }
            batch.bytes += SEPARATOR.len_utf8() + column.len() - start;
        }
        if batch.bytes >= BATCH_BYTES {
            self.flush(root.schema);
        }
    }

    fn flush(&mut self, schema: usize) {
        let Some(batch) = self.batches[schema].as_mut().filter(|batch| batch.bytes > 0) else { return };
        let split = |position| format!("nullif(unnest(string_split(#{position}, '{SEPARATOR}')), '{NULL}')");
        let values = (1..=batch.columns.len()).map(split).collect::<Vec<_>>().join(", ");
        let named = |(number, column): (usize, &String)| format!("{} AS text{number}", literal(column));
        let texts = batch.columns.iter().enumerate().map(named).collect::<Vec<_>>().join(", ");
        // The texts stand in a query of their own, or the optimiser would split them itself, one slow value at a time.
        self.statements.push(format!("INSERT INTO {} SELECT {values} FROM (SELECT {texts})", table(schema)));
        batch.columns.iter_mut().for_each(String::clear);
        batch.bytes = 0;
    }

    /// Gives the objects that the queries name their properties, also where no record has such an object.
    fn expand_mentioned(&self, layout: &mut Layout) {
        let (mut id, most) = (0, layout.expansions.len() + MOST_EXPANSIONS);
        while let Some(field) = layout.fields.get(id).filter(|_| layout.expansions.len() < most) {
            let namesakes =
                || layout.ancestry(id).into_iter().filter(|&outer| layout[outer].column == field.column).count();
            if field.unexpanded.is_some()
                && self.needs(field.schema)
                && namesakes() <= mentions(&self.mentions, &field.column.to_lowercase())
            {
                // Past a limit the properties stay unknown, which DuckDB then says.
                _ = layout.expand(id);
            }
            id += 1;
        }
    }

    /// The statements that make and fill the tables and make their views, and what their answers will be read with.
    pub fn finish(mut self, layout: &mut Layout) -> (Vec<String>, PendingJob) {
        self.expand_mentioned(layout);
        let needed: Vec<FieldId> = layout.schemas.iter().copied().filter(|&id| self.needs(layout[id].schema)).collect();
        for schema in needed.iter().map(|&id| &layout[id]) {
            self.statements.insert(0, self.create_table(layout, schema));
            self.flush(schema.schema);
            self.statements.push(format!("CREATE VIEW {} AS {}", view(schema.schema), self.rows(layout, schema)));
        }
        // Where two schemas claim a name, the one that has it as its `name` gets it.
        let names: [fn(&Field) -> &str; 2] = [|field| &field.name, |field| &field.physical_name];
        for name in names {
            for &id in &needed {
                self.add_views(layout, id, name(&layout[id]), &format!("SELECT * FROM {}", view(layout[id].schema)));
            }
        }
        if asks_for_places(&self.mentions) {
            self.statements.extend(self.origins.tables());
        }
        let classified = layout.fields.iter().filter(|field| field.is_sensitive && self.needs(field.schema));
        let classified = classified.map(|field| field.column.to_lowercase()).collect();
        (self.statements, PendingJob { origins: self.origins, classified, count: 0 })
    }

    fn column_type(&self, layout: &Layout, id: FieldId, purpose: Purpose) -> String {
        let field = &layout[id];
        let member =
            |&id: &FieldId| format!("{} {}", identifier(&layout[id].column), self.column_type(layout, id, purpose));
        let item = match field.scalar {
            None if !field.children.is_empty() => {
                format!("STRUCT({})", field.children.iter().map(member).collect::<Vec<_>>().join(", "))
            }
            None | Some(Scalar::String) => "VARCHAR".into(),
            Some(Scalar::Integer | Scalar::Decimal | Scalar::F32 | Scalar::F64) => {
                self.digits.sql_type(id, field, purpose)
            }
            Some(Scalar::Boolean) => "BOOLEAN".into(),
            Some(Scalar::Date) => "DATE".into(),
            Some(Scalar::Time) => "TIME".into(),
            Some(Scalar::Timestamp) => "TIMESTAMP".into(),
        };
        item + if field.is_array { "[]" } else { "" }
    }
}

/// Writes a field of the record itself as text that DuckDB can cast to its type.
fn write_value(layout: &Layout, record: &Record, field: &Field, marked: &mut Marked, column: &mut String) {
    match record.occurrences(Record::ROOT, field).next().filter(|_| record.is_set(Record::ROOT, field)) {
        None => column.push(NULL),
        Some(cell) if !field.is_array && field.children.is_empty() => {
            record[cell].datum.write_canonical(&without_marks(record.text(cell)), column);
        }
        Some(_) => record.write_field(layout, Record::ROOT, field, column, &mut |id, text| {
            let text = without_marks(text);
            marked.hide(layout, id, &text).map_or(text, Cow::Owned)
        }),
    }
}

/// A default comes from the contract, which can hold any character.
fn without_marks(text: &str) -> Cow<'_, str> {
    let may_have_one = text.as_bytes().contains(&0xEF);
    if may_have_one { text.replace([SEPARATOR, NULL], "\u{FFFD}").into() } else { text.into() }
}

fn view(schema: usize) -> String {
    format!("\"rows of schema {}\"", schema + 1)
}

fn table(schema: usize) -> String {
    format!("\"records of schema {}\"", schema + 1)
}
