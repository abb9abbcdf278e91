//! Records as DuckDB tables: objects are structs, arrays are lists, and each nested one has a view.
//!
//! Only the tables and views that some query names are made.

use super::{identifier, literal};
use crate::records::{Field, FieldId, Layout, Record, Scalar};

/// Bytes of rows in one `INSERT`.
const BATCH_BYTES: usize = 1 << 20;

pub(crate) struct Tables {
    /// The text of all queries, in lower case.
    mentions: String,
    /// By schema: the rows that no statement holds yet, or `None` for a table that is not needed.
    batches: Vec<Option<String>>,
    statements: Vec<String>,
}

impl Tables {
    pub fn new<'a>(layout: &Layout, queries: impl Iterator<Item = &'a str>) -> Self {
        let mentions = queries.collect::<Vec<_>>().join("\n").to_lowercase().replace("\"\"", "\"");
        let mut tables = Self { mentions, batches: Vec::new(), statements: Vec::new() };
        for (index, schema) in layout.schemas.iter().map(|&id| &layout[id]).enumerate() {
            let is_needed = tables.is_mentioned(&schema.name) || tables.is_mentioned(&schema.physical_name);
            if is_needed {
                let columns =
                    if schema.children.is_empty() { "\"value\" VARCHAR".into() } else { columns(layout, schema) };
                tables.statements.push(format!("CREATE TABLE {} ({columns})", table(index)));
            }
            tables.batches.push(is_needed.then(String::new));
        }
        // Where two schemas claim a name, the one that has it as its `name` gets it.
        let names: [fn(&Field) -> &str; 2] = [|field| &field.name, |field| &field.physical_name];
        for name in names {
            for (index, &id) in layout.schemas.iter().enumerate() {
                tables.add_views(layout, id, name(&layout[id]), &format!("SELECT * FROM {}", table(index)));
            }
        }
        tables
    }

    fn is_mentioned(&self, name: &str) -> bool {
        !name.is_empty() && self.mentions.contains(&name.to_lowercase())
    }

    fn add_views(&mut self, layout: &Layout, id: FieldId, name: &str, rows: &str) {
        if !self.is_mentioned(name) {
            return;
        }
        self.statements.push(format!("CREATE VIEW IF NOT EXISTS {} AS {rows}", identifier(name)));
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

    pub fn add(&mut self, layout: &Layout, record: &Record) {
        let schema = layout[record[Record::ROOT].field].schema;
        let Some(batch) = &mut self.batches[schema] else { return };
        batch.push(if batch.is_empty() { '[' } else { ',' });
        record.write_cell(layout, Record::ROOT, batch);
        if batch.len() >= BATCH_BYTES {
            self.flush(layout, schema);
        }
    }

    fn flush(&mut self, layout: &Layout, schema: usize) {
        let Some(batch) = self.batches[schema].as_mut().filter(|batch| !batch.is_empty()) else { return };
        let root = &layout[layout.schemas[schema]];
        let rows = format!("CAST({} AS {}[])", literal(&(std::mem::take(batch) + "]")), item_type(layout, root));
        let columns = if root.children.is_empty() { "one" } else { "unnest(one)" };
        self.statements
            .push(format!("INSERT INTO {} SELECT {columns} FROM (SELECT unnest({rows}) AS one)", table(schema)));
    }

    /// The statements that make and fill the tables.
    pub fn finish(mut self, layout: &Layout) -> Vec<String> {
        (0..self.batches.len()).for_each(|schema| self.flush(layout, schema));
        self.statements
    }
}

fn table(schema: usize) -> String {
    format!("\"records of schema {}\"", schema + 1)
}

fn columns(layout: &Layout, object: &Field) -> String {
    let column = |field: &Field| {
        format!("{} {}{}", identifier(&field.column), item_type(layout, field), if field.is_array { "[]" } else { "" })
    };
    object.children.iter().map(|&id| column(&layout[id])).collect::<Vec<_>>().join(", ")
}

fn item_type(layout: &Layout, field: &Field) -> String {
    String::from(match field.scalar {
        None if !field.children.is_empty() => return format!("STRUCT({})", columns(layout, field)),
        None | Some(Scalar::String) => "VARCHAR",
        Some(Scalar::Integer) if field.is_wide => "HUGEINT",
        Some(Scalar::Integer) => "BIGINT",
        Some(Scalar::Decimal | Scalar::F32 | Scalar::F64) => "DOUBLE",
        Some(Scalar::Boolean) => "BOOLEAN",
        Some(Scalar::Date) => "DATE",
        Some(Scalar::Time) => "TIME",
        Some(Scalar::Timestamp) => "TIMESTAMP",
    })
}
