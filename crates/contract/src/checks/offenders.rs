//! Counts the records that offend against a check and keeps the first offenders, also for checks on whole objects and records.

use hashbrown::HashSet;
use xmlproof_diagnostics::Location;

use super::offence::Offence;
use super::{Planned, Probe, RecordInContext, Tally, Unmatched};
use crate::records::{CellId, Datum, FieldId, Record, Scalar};
use crate::report::{Offender, shorten};
use crate::yaml::Node;

pub(super) const SAMPLES_KEPT: usize = 5;
/// Characters of an offending value that a report shows.
const LONGEST_VALUE: usize = 200;

/// Notes offenders.
#[derive(Default)]
pub(super) struct OffenderLog {
    pub record_number: u64,
    pub offenders_kept: usize,
    pub keeps_samples: bool,
    /// Whether an item of a streamed record is being observed, so that its offenders must wait for the record's end.
    pub is_in_item: bool,
}

/// Writes the values of `fields` as one key, and gives the cell of the first. A key with a null in it is no key.
fn write_key(seen: &RecordInContext<'_>, fields: &[FieldId], key: &mut String) -> Option<CellId> {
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

impl OffenderLog {
    pub fn whole_object(&self, planned: &mut Planned, seen: &RecordInContext<'_>, object: CellId) {
        let (Probe::Object { field, offence }, RecordInContext { layout, record, .. }) = (&planned.probe, seen) else {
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

    pub fn whole_record(&self, planned: &mut Planned, schema: usize, seen: &RecordInContext<'_>, key: &mut String) {
        let RecordInContext { layout, record, .. } = seen;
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

    /// Counts a streamed record that has ended, if one of its items offended.
    pub fn count_pending(&self, tally: &mut Tally) {
        let Some(pending) = tally.pending.take() else { return };
        tally.offenders.extend(pending.into_iter().take(self.offenders_kept.saturating_sub(tally.offenders.len())));
        (tally.count, tally.last_counted) = (tally.count + 1, self.record_number);
    }

    /// Counts the record once, and keeps the first offenders. `cell` holds the first of `fields`, or lacks it.
    pub fn note(&self, tally: &mut Tally, seen: &RecordInContext<'_>, cell: CellId, fields: &[FieldId]) {
        if self.is_in_item {
            let pending = tally.pending.get_or_insert_default();
            return pending.extend((pending.len() < self.offenders_kept).then(|| offender(seen, cell, fields)));
        }
        if tally.offenders.len() < self.offenders_kept {
            tally.offenders.push(offender(seen, cell, fields));
        }
        if std::mem::replace(&mut tally.last_counted, self.record_number) == self.record_number {
            return;
        }
        tally.count += 1;
        if self.keeps_samples && tally.samples.len() < SAMPLES_KEPT {
            let RecordInContext { layout, record, .. } = seen;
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

fn offender(seen: &RecordInContext<'_>, cell: CellId, fields: &[FieldId]) -> Offender {
    let RecordInContext { layout, record, .. } = seen;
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
