//! Shows each record to the probes of its schema.
//!
//! A record that offends nothing costs no allocation, apart from the keys that uniqueness must remember.

use hashbrown::{HashMap, HashSet};
use xmlproof_xml::Context;

use super::offence::Offence;
use super::offenders::OffenderLog;
use super::streaming::Streaming;
use super::{Planned, Probe};
use crate::records::{CellId, Datum, FieldId, Layout, Record};

/// One record, and where it comes from.
pub(crate) struct RecordInContext<'a> {
    pub layout: &'a Layout,
    pub record: &'a Record,
    pub context: &'a Context<'a>,
    /// Whether it passes the filter of its schema.
    pub is_selected: bool,
}

/// Knows which checks each record concerns.
#[derive(Default)]
pub(crate) struct Observer {
    /// How many checks it knows.
    known: usize,
    /// By field: whether some record has it.
    pub occurs: Vec<bool>,
    /// By object: the checks on the values of its children.
    by_parent: Vec<Vec<usize>>,
    /// By field: the check of its type.
    type_checks: Vec<Option<usize>>,
    /// By schema: the checks that look at a record as a whole.
    by_schema: Vec<Vec<usize>>,
    log: OffenderLog,
    scratch: String,
    streaming: Streaming,
    /// For a whole record, and for the items of a streamed one.
    items_seen: [ItemsSeen; 2],
}

/// By the object that holds an array: the values in it, each with the check that saw it.
type ItemsSeen = HashMap<CellId, HashSet<(usize, String)>>;

impl Observer {
    /// With `keeps_samples`, failed checks show whole records.
    pub fn new(offenders_kept: usize, keeps_samples: bool) -> Self {
        Self { log: OffenderLog { offenders_kept, keeps_samples, ..OffenderLog::default() }, ..Self::default() }
    }

    /// Learns of the fields and the checks that have been added since the last call.
    pub fn catch_up(&mut self, layout: &Layout, checks: &[Planned]) {
        if self.known == checks.len() && self.occurs.len() == layout.fields.len() {
            return;
        }
        self.streaming.extend(layout, &checks[self.known..]);
        self.occurs.resize(layout.fields.len(), false);
        self.by_parent.resize(layout.fields.len(), Vec::new());
        self.type_checks.resize(layout.fields.len(), None);
        self.by_schema.resize(layout.schemas.len(), Vec::new());
        for (index, planned) in checks.iter().enumerate().skip(std::mem::replace(&mut self.known, checks.len())) {
            let Some(schema) = planned.schema else { continue };
            match &planned.probe {
                Probe::Values { field, .. } if planned.is_type_check() => self.type_checks[*field] = Some(index),
                Probe::Values { field, .. } => self.by_parent[layout[*field].parent.unwrap_or_default()].push(index),
                Probe::Object { field, .. } => self.by_parent[*field].push(index),
                Probe::References { to, .. } if layout[to[0]].schema != schema => {
                    [schema, layout[to[0]].schema].into_iter().for_each(|schema| self.by_schema[schema].push(index));
                }
                Probe::Presence(_) | Probe::Duplicates { .. } | Probe::References { .. } | Probe::Age { .. } => {
                    self.by_schema[schema].push(index);
                }
                Probe::Settled | Probe::AnyRecords | Probe::RowCount | Probe::Sql(_) => {}
            }
        }
    }

    /// Whether some check looks at the records of `schema` for the sake of another schema, or its own.
    pub fn watches(&self, schema: usize) -> bool {
        !self.by_schema[schema].is_empty()
    }

    /// A document that is not well formed ends inside its record, which then does not count.
    pub fn forget_unfinished_record(&mut self, checks: &mut [Planned]) {
        self.items_seen[1].clear();
        checks.iter_mut().for_each(|planned| planned.tally.pending = None);
    }

    pub fn observe(&mut self, checks: &mut [Planned], seen: &RecordInContext<'_>) {
        self.log.record_number += 1;
        self.items_seen[0].clear();
        if seen.record.is_streamed {
            checks.iter_mut().for_each(|planned| self.log.count_pending(&mut planned.tally));
        }
        let schema = seen.layout[seen.record[Record::ROOT].field].schema;
        for &index in &self.by_schema[schema] {
            self.log.whole_record(&mut checks[index], schema, seen, &mut self.scratch);
        }
        if !seen.is_selected {
            return seen.record.cells.iter().for_each(|cell| self.occurs[cell.field] = true);
        }
        self.cells(checks, seen, Record::ROOT, None);
    }

    /// Checks an item of a streamed record that has just ended, and says whether the record may drop it.
    pub fn observe_item(&mut self, checks: &mut [Planned], seen: &RecordInContext<'_>, item: CellId) -> bool {
        let (cell, array) = (&seen.record[item], seen.record[item].field);
        if self.streaming.array_of(array) != Some(array) {
            return false;
        }
        self.log.is_in_item = true;
        let parent = seen.record[cell.parent].field;
        for position in 0..self.by_parent[parent].len() {
            let index = self.by_parent[parent][position];
            if matches!(checks[index].probe, Probe::Values { field, .. } if field == array) {
                self.each_value(index, &mut checks[index], seen, std::iter::once(item));
            }
        }
        self.cells(checks, seen, item, Some(array));
        self.log.is_in_item = false;
        if !self.items_seen[1].is_empty() {
            (item..seen.record.cells.len()).for_each(|cell| _ = self.items_seen[1].remove(&cell));
        }
        self.streaming.is_dispensable(seen.layout, seen.record, item)
    }

    /// Checks the cells from `first` on. In a streamed record, only those whose innermost streamed array is `array`.
    fn cells(&mut self, checks: &mut [Planned], seen: &RecordInContext<'_>, first: CellId, array: Option<FieldId>) {
        for (id, cell) in seen.record.cells.iter().enumerate().skip(first) {
            if seen.record.is_streamed && self.streaming.array_of(cell.field) != array {
                continue;
            }
            self.occurs[cell.field] = true;
            match (&cell.datum, self.type_checks[cell.field]) {
                (Datum::Unreadable, Some(index)) => self.log.note(&mut checks[index].tally, seen, id, &[cell.field]),
                (Datum::Object, _) => {
                    for position in 0..self.by_parent[cell.field].len() {
                        let index = self.by_parent[cell.field][position];
                        self.values(index, &mut checks[index], seen, id);
                    }
                }
                _ => {}
            }
        }
    }

    /// Runs the check `index` on one field of `object`.
    fn values(&mut self, index: usize, planned: &mut Planned, seen: &RecordInContext<'_>, object: CellId) {
        let Planned { probe: Probe::Values { field: id, offence }, tally, .. } = planned else {
            return self.log.whole_object(planned, seen, object);
        };
        let RecordInContext { layout, record, .. } = seen;
        let mut note = |cell| self.log.note(tally, seen, cell, &[*id]);
        let mut occurrences = record.occurrences(object, &layout[*id]).peekable();
        match offence {
            Offence::NoItems if occurrences.peek().is_none() => note(object),
            Offence::Missing(_) if occurrences.peek().is_none() && !layout[*id].is_array => note(object),
            Offence::Items(allowed) => {
                let (count, last) = occurrences.fold((0, object), |(count, _), cell| (count + 1, cell));
                if count > 0 && !allowed.contains(&count) {
                    note(last);
                }
            }
            _ if record.is_streamed && self.streaming.array_of(*id) == Some(*id) => {}
            _ => self.each_value(index, planned, seen, occurrences),
        }
    }

    /// Runs the check `index` on each of `cells`, which are occurrences of its field.
    #[inline(always)]
    fn each_value(
        &mut self,
        index: usize,
        planned: &mut Planned,
        seen: &RecordInContext<'_>,
        cells: impl Iterator<Item = CellId>,
    ) {
        let Planned { probe: Probe::Values { field, offence }, tally, .. } = planned else { return };
        let RecordInContext { layout, record, .. } = seen;
        for cell in cells {
            let offends = match offence {
                Offence::RepeatedItem | Offence::RepeatedInArray if record[cell].datum.is_value() => {
                    let (mut key, items_seen) = (String::new(), &mut self.items_seen[usize::from(self.log.is_in_item)]);
                    record.write_cell(layout, cell, &mut key, &mut |_, text| text.into());
                    !items_seen.entry(array_holder(seen, cell)).or_default().insert((index, key))
                }
                _ => offence.is_committed_by(&record[cell].datum, record.text(cell), &mut self.scratch),
            };
            if offends {
                self.log.note(tally, seen, cell, &[*field]);
            }
        }
    }
}

/// The object that holds the innermost array around `cell`.
fn array_holder(seen: &RecordInContext<'_>, mut cell: CellId) -> CellId {
    while cell != Record::ROOT && !seen.layout[seen.record[cell].field].is_array {
        cell = seen.record[cell].parent;
    }
    seen.record[cell].parent
}
