//! Finds the items of a long sequence that have a given key, once the sequence is searched more than once.
//!
//! An index only proposes candidates, which are then compared as usual. Where the types of the keys and of the value
//! could make a comparison fail, or hold for values that hash differently, it proposes nothing and all are compared.

use std::rc::Rc;

use hashbrown::HashMap;
use xmlproof_datatypes::Builtin;

use super::memory::Kept;
use super::{Evaluator, Focus};
use crate::cast::untyped_to;
use crate::compare::compare_loosely;
use crate::error::XPathResult;
use crate::syntax::{Expr, Join, Relation, Slot};
use crate::tree::NONE;
use crate::value::{Atom, Item, Sequence};

/// A shorter sequence is quicker to look through.
const WORTH_INDEXING: usize = 8;

/// The keys with each hash, as a first key and a next one for each.
struct Table {
    first: HashMap<u64, u32>,
    next: Vec<u32>,
}

pub(super) struct Index<'a> {
    /// Each with the position of its item.
    keys: Vec<(Atom<'a>, u32)>,
    /// For each type that the keys have been compared as. `None` if they cannot all be.
    tables: Vec<(Builtin, Option<Table>)>,
    /// What an untyped value is compared as. With an untyped key, that is text.
    untyped_as: Builtin,
}

/// The type that a value is compared as, unless it is untyped.
fn compared_as(atom: &Atom<'_>) -> Builtin {
    match atom.builtin() {
        _ if atom.as_str().is_some() => Builtin::String,
        builtin @ (Builtin::Float | Builtin::YearMonthDuration | Builtin::DayTimeDuration) => builtin,
        _ if atom.numeric_type().is_some() => Builtin::Double,
        builtin => builtin.primitive(),
    }
}

fn hash_as(atom: &Atom<'_>, builtin: Builtin, timezone: i16) -> Option<u64> {
    let is_cast = atom.is_untyped() && !matches!(builtin, Builtin::Float | Builtin::Boolean);
    (is_cast || compared_as(atom) == builtin)
        .then(|| Some(untyped_to(atom.borrowed(), builtin).ok()?.hash(timezone)))?
}

impl<'a> Index<'a> {
    /// Calls `visit` with each key that may equal `value`, until it returns true. `None` if the index cannot tell.
    fn probe(
        &mut self,
        value: &Atom<'_>,
        timezone: i16,
        visit: &mut dyn FnMut(&Atom<'a>, u32) -> bool,
    ) -> Option<bool> {
        let builtin = if value.is_untyped() { self.untyped_as } else { compared_as(value) };
        if !self.tables.iter().any(|(known, _)| *known == builtin) {
            self.tables.push((builtin, self.table(builtin, timezone)));
        }
        let table = self.tables.iter().find(|(known, _)| *known == builtin)?.1.as_ref()?;
        let mut at = table.first.get(&hash_as(value, builtin, timezone)?).copied().unwrap_or(NONE);
        while let Some((key, position)) = self.keys.get(at as usize) {
            if visit(key, *position) {
                return Some(true);
            }
            at = table.next[at as usize];
        }
        Some(false)
    }

    fn table(&self, builtin: Builtin, timezone: i16) -> Option<Table> {
        let mut table = Table { first: HashMap::with_capacity(self.keys.len()), next: vec![NONE; self.keys.len()] };
        for (number, (key, _)) in self.keys.iter().enumerate().rev() {
            table.next[number] = table.first.insert(hash_as(key, builtin, timezone)?, number as u32).unwrap_or(NONE);
        }
        Some(table)
    }
}

type Keys<'k, 'a> = &'k mut dyn FnMut(&mut Evaluator<'a>, &Item<'a>) -> XPathResult<Sequence<'a>>;

impl<'a> Evaluator<'a> {
    /// Takes the index of `items` from its place, or makes it if they were searched before. The caller puts it back.
    fn take_index(
        &mut self,
        place: u32,
        items: &Rc<Vec<Item<'a>>>,
        is_urgent: bool,
        keys: Keys<'_, 'a>,
    ) -> Option<Box<Index<'a>>> {
        match std::mem::replace(self.kept_at(place), Kept::Indexed(items.clone(), None)) {
            Kept::Indexed(known, index) if Rc::ptr_eq(&known, items) => return index,
            Kept::Searched(known) if Rc::ptr_eq(&known, items) => {}
            _ if is_urgent => {}
            _ => {
                *self.kept_at(place) = Kept::Searched(items.clone());
                return None;
            }
        }
        let mut index =
            Index { keys: Vec::with_capacity(items.len()), tables: Vec::new(), untyped_as: Builtin::String };
        for (position, item) in items.iter().enumerate() {
            let atoms = keys(self, item).and_then(|keys| self.atomize(keys)).ok()?;
            self.spend(4 * atoms.len()).ok()?;
            index.keys.extend(atoms.iter().filter_map(Item::atom).map(|key| (key.clone(), position as u32)));
        }
        if !index.keys.iter().any(|(key, _)| key.is_untyped()) {
            index.untyped_as = index.keys.first().map_or(Builtin::String, |(key, _)| compared_as(key));
        }
        Some(Box::new(index))
    }

    /// Whether `left = right`, if an index can tell.
    #[inline]
    pub(super) fn search(
        &mut self,
        place: u32,
        left: &Sequence<'a>,
        right: &Sequence<'a>,
    ) -> XPathResult<Option<bool>> {
        match if left.len() > right.len() { (left, right) } else { (right, left) } {
            (Sequence::Many(long), short) if long.len() >= WORTH_INDEXING => self.search_in(place, long, short),
            _ => Ok(None),
        }
    }

    fn search_in(&mut self, place: u32, long: &Rc<Vec<Item<'a>>>, short: &Sequence<'a>) -> XPathResult<Option<bool>> {
        let (values, timezone) = (self.atomize(short.clone())?, self.timezone());
        let is_urgent = values.len() >= WORTH_INDEXING;
        let Some(mut index) = self.take_index(place, long, is_urgent, &mut |_, item| Ok(item.clone().alone())) else {
            return Ok(None);
        };
        let mut outcome = Some(false);
        for value in values.iter().filter_map(Item::atom) {
            outcome = index.probe(value, timezone, &mut |key, _| {
                compare_loosely(key, Relation::Equal, value, timezone) == Ok(true)
            });
            if outcome != Some(false) {
                break;
            }
        }
        *self.kept_at(place) = Kept::Indexed(long.clone(), Some(index));
        Ok(outcome)
    }

    /// Some of `items`, among them all for which `condition` holds. An item is the `variable`, or else the context item.
    pub(super) fn narrow(
        &mut self,
        items: Sequence<'a>,
        join: Join,
        condition: &'a Expr,
        variable: Option<Slot>,
        focus: Option<&Focus<'a>>,
    ) -> Sequence<'a> {
        let (Sequence::Many(long), Some((key, value))) = (&items, join.sides(condition)) else { return items };
        let tree = |item: &Item<'a>| item.node().map(|node| std::ptr::from_ref(node.tree));
        if long.len() < WORTH_INDEXING || tree(&long[0]) != tree(&long[long.len() - 1]) {
            return items;
        }
        let at = |item: &Item<'a>| Focus { item: item.clone(), position: 1, size: 1 };
        let mut keys = |evaluator: &mut Self, item: &Item<'a>| match variable {
            Some(slot) => {
                evaluator.bind(slot, Ok(item.clone().alone()));
                evaluator.evaluate(key, None)
            }
            None => evaluator.evaluate(key, Some(&at(item))),
        };
        let Some(mut index) = self.take_index(join.index, long, false, &mut keys) else { return items };
        let (first, timezone, mut positions) = (at(&long[0]), self.timezone(), Vec::new());
        let is_narrowed =
            self.atomized(value, if variable.is_some() { focus } else { Some(&first) }).is_ok_and(|values| {
                values.iter().filter_map(Item::atom).all(|value| {
                    let note = &mut |_: &Atom<'a>, position| {
                        positions.push(position);
                        positions.len() > long.len()
                    };
                    index.probe(value, timezone, note) == Some(false)
                })
            });
        *self.kept_at(join.index) = Kept::Indexed(long.clone(), Some(index));
        if !is_narrowed {
            return items;
        }
        tiny_sort::stable::sort(&mut positions);
        positions.dedup();
        positions.into_iter().map(|position| long[position as usize].clone()).collect()
    }
}
