//! Decides which arrays of a root record are checked item by item, so that the record need not hold them.

use hashbrown::HashSet;

use super::offence::Offence;
use super::{Planned, Probe};
use crate::records::{CellId, Datum, FieldId, Layout, Record};

/// An array that must have more items than this is held whole.
const MOST_ITEMS_KEPT: u64 = 64;

#[derive(Clone, Copy, Default)]
struct FieldPlan {
    /// A check reads its occurrences together.
    is_held: bool,
    /// A check reads the arrays inside it together with it.
    holds_inner_arrays: bool,
    min_items: usize,
    /// The innermost streamed array that it is, or lies in.
    array: Option<FieldId>,
}

#[derive(Default)]
pub(super) struct Streaming(Vec<FieldPlan>);

impl Streaming {
    /// Plans for the fields that are new in `layout`, given the checks that came with them.
    pub fn extend(&mut self, layout: &Layout, new_checks: &[Planned]) {
        let (known, plans) = (self.0.len(), &mut self.0);
        plans.resize(layout.fields.len(), FieldPlan::default());
        for planned in new_checks {
            let keys = match &planned.probe {
                Probe::Duplicates { key, .. } => key.clone(),
                Probe::References { from, to, .. } => [&from[..], to].concat(),
                _ => Vec::new(),
            };
            keys.into_iter().for_each(|id| (plans[id].is_held, plans[id].holds_inner_arrays) = (true, true));
            match &planned.probe {
                Probe::Age { field, .. } => layout.ancestry(*field).into_iter().for_each(|id| plans[id].is_held = true),
                Probe::Values { field, offence: Offence::RepeatedItem | Offence::RepeatedInArray } => {
                    plans[*field].holds_inner_arrays = true;
                }
                Probe::Values { field, offence: Offence::Items(allowed) } => {
                    let plan = &mut plans[*field];
                    plan.is_held |= *allowed.start() > MOST_ITEMS_KEPT || *allowed.end() < u64::MAX;
                    plan.min_items = plan.min_items.max(*allowed.start() as usize);
                }
                _ => {}
            }
        }
        let parents: HashSet<FieldId> = layout.fields[known..].iter().filter_map(|field| field.parent).collect();
        let unshared: HashSet<FieldId> = parents.into_iter().flat_map(|id| layout[id].elements.unshared()).collect();
        for id in known..plans.len() {
            let Some(parent) = layout[id].parent else { continue };
            // An element that fills several fields leaves the cells of their items mixed.
            let is_inside_held = plans[parent].holds_inner_arrays || !unshared.contains(&id);
            let is_streamed = layout[id].is_array && !plans[id].is_held && !is_inside_held;
            plans[id].holds_inner_arrays |= is_inside_held;
            plans[id].array = if is_streamed { Some(id) } else { plans[parent].array };
        }
    }

    /// The array with whose items the values of `field` are checked. `None` stands for the record's end.
    #[inline]
    pub fn array_of(&self, field: FieldId) -> Option<FieldId> {
        self.0[field].array
    }

    /// Whether the items before `item` tell the checks on its parent all that it would: that there are enough, and
    /// that one has a value.
    pub fn is_dispensable(&self, layout: &Layout, record: &Record, item: CellId) -> bool {
        let (id, has_value) = (record[item].field, |cell: CellId| !matches!(record[cell].datum, Datum::Null));
        let earlier = || record.occurrences(record[item].parent, &layout[id]).take_while(|&cell| cell != item);
        earlier().count() >= self.0[id].min_items.max(1) && (!has_value(item) || earlier().any(has_value))
    }
}
