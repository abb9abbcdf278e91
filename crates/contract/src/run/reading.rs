//! Takes documents in chunks, and passes each record to the checks, the SQL tables and the preview.

use xmlproof_diagnostics::{Diagnostics, LIMIT_EXCEEDED, Location, uses_fast_paths};
use xmlproof_xml::{Context, Reader, Source};

use super::coverage::Coverage;
use super::planning::Planning;
use crate::checks::{Observer, RecordInContext, Totals};
use crate::records::{CellId, Collector, FieldId, Layout, Record, Sink};
use crate::report::{Check, Offender, Outcome};
use crate::sql::Tables;
use crate::yaml::Node;

/// The first records of one schema, as they were read.
#[derive(Clone, Debug)]
pub struct Preview {
    /// The name of the schema.
    pub schema: String,
    /// The physical names of its properties.
    pub columns: Vec<String>,
    /// Where each record starts, with a value for each column.
    pub rows: Vec<(Location, Vec<Node>)>,
    /// How many records there are in all.
    pub total: u64,
}

/// All that a pass over the documents adds to.
pub(super) struct Pass {
    pub planning: Planning,
    /// `None` in a pass that only fills the tables, because the checks must wait for the filters.
    pub observer: Option<Observer>,
    pub tables: Option<Tables>,
    /// By schema: a `1` for each record that passes its filter, if it has one.
    pub selections: Vec<Option<String>>,
    pub totals: Vec<Totals>,
    pub previews: Vec<Preview>,
    pub coverage: Coverage,
    pub output: String,
    pub documents: u64,
    /// A check for each document that could not be read.
    pub failures: Vec<Check>,
}

impl Sink for &mut Pass {
    fn record(&mut self, layout: &Layout, record: &Record, context: &Context<'_>) {
        if self.planning.plan.lags_behind(layout) {
            self.planning.catch_up(layout);
        }
        if let Some(tables) = &mut self.tables {
            tables.add(layout, record, context);
        }
        let (Some(observer), checks) = (&mut self.observer, &mut self.planning.plan.checks) else { return };
        observer.catch_up(layout, checks);
        let root = &layout[record[Record::ROOT].field];
        let (totals, preview) = (&mut self.totals[root.schema], &mut self.previews[root.schema]);
        let marks = self.selections[root.schema].as_ref();
        let is_selected = marks.is_none_or(|marks| marks.as_bytes().get(totals.found as usize) == Some(&b'1'));
        totals.found += 1;
        totals.selected += u64::from(is_selected);
        observer.observe(checks, &RecordInContext { layout, record, context, is_selected });
        if self.planning.options.writes_records {
            let line = Node::map([
                ("schema", preview.schema.clone().into()),
                ("file", context.file().to_string().into()),
                ("line", record.range(Record::ROOT, context).start.line.into()),
                ("record", record.object_to_node(layout, Record::ROOT, |_| true)),
            ]);
            line.write_json(&mut self.output);
            self.output.push('\n');
        }
        preview.total += 1;
        if preview.rows.len() < self.planning.options.records_kept {
            if preview.rows.is_empty() {
                preview.columns = root.children.iter().map(|&child| layout[child].label.clone()).collect();
            }
            let values = root.children.iter().map(|&id| record.to_node(layout, Record::ROOT, &layout[id], |_| true));
            preview
                .rows
                .push((Location::new(context.file().clone(), record.range(Record::ROOT, context)), values.collect()));
        }
    }

    fn start_root(&mut self) -> bool {
        let options = &self.planning.options;
        let shows_records = options.writes_records || options.include_failed_samples || options.records_kept > 0;
        let Some(observer) = &mut self.observer else { return false };
        observer.forget_unfinished_record(&mut self.planning.plan.checks);
        !shows_records && self.tables.is_none() && self.selections.iter().all(Option::is_none) && uses_fast_paths()
    }

    fn item(&mut self, layout: &Layout, record: &Record, item: CellId, context: &Context<'_>) -> bool {
        if self.planning.plan.lags_behind(layout) {
            self.planning.catch_up(layout);
        }
        let (Some(observer), checks) = (&mut self.observer, &mut self.planning.plan.checks) else { return false };
        observer.catch_up(layout, checks);
        observer.observe_item(checks, &RecordInContext { layout, record, context, is_selected: true }, item)
    }

    fn undeclared(&mut self, object: FieldId, name: &str) {
        self.coverage.undeclared(object, name);
    }

    fn outside_records(&mut self, name: &str, has_text: bool, context: &Context<'_>) {
        self.coverage.outside_records(name, has_text, context);
    }
}

impl Pass {
    pub fn new(layout: &Layout, planning: Planning, observer: Option<Observer>, tables: Option<Tables>) -> Self {
        let preview = |&id: &usize| {
            let columns = layout[id].children.iter().map(|&child| layout[child].label.clone()).collect();
            Preview { schema: layout[id].shown_name().into(), columns, rows: Vec::new(), total: 0 }
        };
        Self {
            planning,
            observer,
            tables,
            selections: vec![None; layout.schemas.len()],
            totals: vec![Totals::default(); layout.schemas.len()],
            previews: layout.schemas.iter().map(preview).collect(),
            coverage: Coverage::default(),
            output: String::new(),
            documents: 0,
            failures: Vec::new(),
        }
    }

    pub fn fail(&mut self, reason: String, offenders: Vec<Offender>) {
        let check = Check {
            offenders,
            ..Check::new("general", "Check that the documents can be read").ending(Outcome::Error, reason)
        };
        // The second pass of a filtered test meets the same trouble again.
        if self.observer.is_some() {
            self.failures.push(check);
        }
    }
}

/// One document on its way into a [`Test`](super::Test).
#[must_use = "a document counts once it is finished"]
pub struct Document<'a> {
    pub(super) reader: Reader,
    pub(super) collector: Collector<'a, &'a mut Pass>,
}

impl Document<'_> {
    /// Reads its next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.reader.feed(bytes, &mut self.collector);
    }

    /// Reads its next text, which is already decoded.
    pub fn feed_text(&mut self, text: &str) {
        self.reader.feed_text(text, &mut self.collector);
    }

    /// Whether feeding more is of no use.
    pub fn is_done(&self) -> bool {
        self.reader.is_done()
    }

    /// See [`Test::output`](super::Test::output).
    pub fn output(&mut self) -> &mut String {
        &mut self.collector.sink().output
    }

    /// Reads the whole of it, and ends it.
    pub fn read(mut self, source: &Source<'_>) {
        self.reader.read(source, &mut self.collector);
        self.conclude();
    }

    /// Ends it. If it is not well formed, the test ends as an error.
    pub fn finish(mut self) {
        self.reader.finish(&mut self.collector);
        self.conclude();
    }

    fn conclude(mut self) {
        let Diagnostics { kept, .. } = std::mem::take(&mut self.collector.syntax);
        let Some(first) = kept.into_iter().find(|diagnostic| diagnostic.is_error()) else {
            let has_records = self.collector.has_records;
            let pass = self.collector.sink();
            return pass.coverage.end_document(pass.observer.is_some().then_some(has_records));
        };
        let why = if self.collector.layout().has_sensitive() && !first.is(LIMIT_EXCEEDED) {
            format!("{}. Its details are not shown, as they may quote a classified value.", first.code)
        } else {
            first.message
        };
        let reason = format!("{} cannot be read as XML: {why}", first.location.file);
        self.collector.sink().fail(reason, vec![Offender { location: first.location, value: None }]);
    }
}
