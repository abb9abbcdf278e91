//! Shows each record to the probes of its schema.
//!
//! A record that offends nothing costs no allocation, apart from the keys that uniqueness must remember.

use hashbrown::HashSet;
use xmlproof_diagnostics::Location;
use xmlproof_xml::Context;

use super::offence::Offence;
use super::{Planned, Probe, Tally, Unmatched};
use crate::records::{CellId, Datum, FieldId, Layout, Record, Scalar};
use crate::report::{Offender, shorten};
use crate::yaml::Node;

pub(super) const SAMPLES_KEPT: usize = 5;
/// Characters of an offending value that a report shows.
const LONGEST_VALUE: usize = 200;

/// One record, and where it comes from.
pub(crate) struct Sighting<'a> {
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
    witness: Witness,
    scratch: String,
    /// Values in arrays of this record, by check and by the object that holds the array.
    items_seen: HashSet<(usize, CellId, String)>,
}

/// Notes offenders.
#[derive(Default)]
struct Witness {
    record_number: u64,
    offenders_kept: usize,
    keeps_samples: bool,
}

impl Observer {
    /// With `keeps_samples`, failed checks show whole records.
    pub fn new(offenders_kept: usize, keeps_samples: bool) -> Self {
        Self { witness: Witness { record_number: 0, offenders_kept, keeps_samples }, ..Self::default() }
    }

    /// Learns of the fields and the checks that have been added since the last call.
    pub fn catch_up(&mut self, layout: &Layout, checks: &[Planned]) {
        if self.known == checks.len() && self.occurs.len() == layout.fields.len() {
            return;
        }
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

    pub fn observe(&mut self, checks: &mut [Planned], seen: &Sighting<'_>) {
        self.witness.record_number += 1;
        self.items_seen.clear();
        let schema = seen.layout[seen.record[Record::ROOT].field].schema;
        for &index in &self.by_schema[schema] {
            self.witness.whole_record(&mut checks[index], schema, seen, &mut self.scratch);
        }
        if !seen.is_selected {
            return seen.record.cells.iter().for_each(|cell| self.occurs[cell.field] = true);
        }
        for (id, cell) in seen.record.cells.iter().enumerate() {
            self.occurs[cell.field] = true;
            match (&cell.datum, self.type_checks[cell.field]) {
                (Datum::Unreadable, Some(index)) => {
                    self.witness.note(&mut checks[index].tally, seen, id, &[cell.field])
                }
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
    fn values(&mut self, index: usize, planned: &mut Planned, seen: &Sighting<'_>, object: CellId) {
        let Planned { probe: Probe::Values { field: id, offence }, tally, .. } = planned else {
            return self.witness.whole_object(planned, seen, object);
        };
        let Sighting { layout, record, .. } = seen;
        let mut note = |cell| self.witness.note(tally, seen, cell, &[*id]);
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
            Offence::RepeatedItem | Offence::RepeatedInArray => {
                for cell in occurrences.filter(|&cell| record[cell].datum.is_value()) {
                    let mut key = String::new();
                    record.write_cell(layout, cell, &mut key, &mut |_, text| text.into());
                    if !self.items_seen.insert((index, array_holder(seen, cell), key)) {
                        note(cell);
                    }
                }
            }
            _ => occurrences
                .filter(|&cell| offence.is_committed_by(&record[cell].datum, record.text(cell), &mut self.scratch))
                .for_each(note),
        }
    }
}

/// The object that holds the innermost array around `cell`.
fn array_holder(seen: &Sighting<'_>, mut cell: CellId) -> CellId {
    while cell != Record::ROOT && !seen.layout[seen.record[cell].field].is_array {
        cell = seen.record[cell].parent;
    }
    seen.record[cell].parent
}

/// Writes the values of `fields` as one key, and gives the cell of the first. A key with a null in it is no key.
fn write_key(seen: &Sighting<'_>, fields: &[FieldId], key: &mut String) -> Option<CellId> {
    key.clear();
    let mut first = None;
    for &id in fields {
        let cell = seen.record.find(seen.layout, id)?;
        seen.record
            .write_field(seen.layout, seen.record[cell].parent, &seen.layout[id], key, &mut |_, text| text.into());
        first = first.or(Some(cell));
    }
    first
}

impl Witness {
    fn whole_object(&self, planned: &mut Planned, seen: &Sighting<'_>, object: CellId) {
        let (Probe::Object { field, offence }, Sighting { layout, record, .. }) = (&planned.probe, seen) else {
            return;
        };
        let undeclared = record.undeclared.get(&object);
        // A value that cannot be read is still there, and has a check of its own.
        let is_there = |id: FieldId| {
            record.occurrences(object, &layout[id]).any(|cell| !matches!(record[cell].datum, Datum::Null))
        };
        let offends = match offence {
            Offence::Lacks(name) => {
                !layout.child(*field, name).is_some_and(is_there)
                    && !undeclared.is_some_and(|names| names.contains(name))
            }
            Offence::Properties(allowed) => {
                let declared = layout[*field].children.iter().filter(|&&id| is_there(id)).count();
                !allowed.contains(&((declared + undeclared.map_or(0, HashSet::len)) as u64))
            }
            _ => false,
        };
        if offends {
            self.note(&mut planned.tally, seen, object, &[*field]);
        }
    }

    fn whole_record(&self, planned: &mut Planned, schema: usize, seen: &Sighting<'_>, key: &mut String) {
        let Sighting { layout, record, .. } = seen;
        let tally = &mut planned.tally;
        match &mut planned.probe {
            Probe::Presence(field) => {
                tally.count += record.occurrences(Record::ROOT, &layout[*field]).take(1).count() as u64
            }
            Probe::Duplicates { key: fields, is_repeated, rows } if seen.is_selected => {
                let Some(cell) = write_key(seen, fields, key) else { return };
                let Some(was_repeated) = is_repeated.get_mut(key.as_str()) else {
                    is_repeated.insert(key.as_str().into(), false);
                    return;
                };
                let is_new = !std::mem::replace(was_repeated, true);
                *rows += 1 + u64::from(is_new);
                // What counts here is the value, however many records repeat it.
                let values = tally.count + u64::from(is_new);
                self.note(tally, seen, cell, fields);
                tally.count = values;
            }
            Probe::References { from, to, targets, unmatched } => {
                if layout[to[0]].schema == schema
                    && write_key(seen, to, key).is_some()
                    && !targets.contains(key.as_str())
                {
                    unmatched.remove(key.as_str());
                    targets.insert(key.as_str().into());
                }
                if planned.schema == Some(schema)
                    && seen.is_selected
                    && let Some(cell) = write_key(seen, from, key)
                    && !targets.contains(key.as_str())
                {
                    let first = || Unmatched { order: self.record_number, tally: Tally::default() };
                    self.note(&mut unmatched.entry_ref(key.as_str()).or_insert_with(first).tally, seen, cell, from);
                }
            }
            Probe::Age { field, of_newest, found, .. } if seen.is_selected => {
                for (id, cell) in record.cells.iter().enumerate().filter(|(_, cell)| cell.field == *field) {
                    let datum = if let Datum::Text = cell.datum {
                        Scalar::Timestamp.read(record.text(id))
                    } else {
                        cell.datum.clone()
                    };
                    if let Datum::Moment(moment) = datum
                        && moment.kind.has_year()
                        && found.is_none_or(|best| (moment.compare_in(&best, 0).is_gt()) == *of_newest)
                    {
                        *found = Some(moment);
                        tally.offenders.clear();
                        tally.offenders.push(offender(seen, id, &[*field]));
                    }
                }
            }
            _ => {}
        }
    }

    /// Counts the record once, and keeps the first offenders. `cell` holds the first of `fields`, or lacks it.
    fn note(&self, tally: &mut Tally, seen: &Sighting<'_>, cell: CellId, fields: &[FieldId]) {
        if tally.offenders.len() < self.offenders_kept {
            tally.offenders.push(offender(seen, cell, fields));
        }
        if std::mem::replace(&mut tally.last_counted, self.record_number) == self.record_number {
            return;
        }
        tally.count += 1;
        if self.keeps_samples && tally.samples.len() < SAMPLES_KEPT {
            let Sighting { layout, record, .. } = seen;
            let top_level = layout[record[Record::ROOT].field].children.iter().copied();
            let offending = fields.iter().filter_map(|&id| layout.ancestry(id).first().copied());
            let mut sample = Node::map([]);
            for field in top_level.filter(|&id| layout[id].is_identifying).chain(offending).map(|id| &layout[id]) {
                if !field.is_sensitive && sample.get(&field.label).is_none() {
                    let value = record.to_node(layout, Record::ROOT, field, |inner| !inner.is_sensitive);
                    sample.push(field.label.clone().into(), value);
                }
            }
            tally.samples.push(sample);
        }
    }
}

fn offender(seen: &Sighting<'_>, cell: CellId, fields: &[FieldId]) -> Offender {
    let Sighting { layout, record, .. } = seen;
    let others = fields[1..].iter().filter_map(|&id| record.find(layout, id));
    let texts = || std::iter::once(cell).chain(others).map(|cell| record.text(cell)).collect::<Vec<_>>().join(", ");
    let is_shown =
        !matches!(record[cell].datum, Datum::Null | Datum::Object) && !fields.iter().any(|&id| layout[id].is_sensitive);
    let shortened = |text: String| shorten(&text, LONGEST_VALUE).into_owned();
    Offender {
        location: Location::new(seen.context.file().clone(), record.range(cell, seen.context)),
        value: is_shown.then(texts).map(shortened),
    }
}
