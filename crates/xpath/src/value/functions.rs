//! The items that can be called: functions, maps and arrays (Data Model 3.1, 2.8).

use hashbrown::HashTable;
use xmlproof_datatypes::Builtin;

use super::{Atom, Sequence};
use crate::cast::exact;
use crate::compare::is_equal;
use crate::evaluate::Focus;
use crate::syntax::Inline;

/// A function, with the variables around it.
pub struct Closure<'a> {
    pub(crate) inline: &'a Inline,
    /// The values of [`Inline::captures`].
    pub(crate) captured: Vec<Sequence<'a>>,
    /// A reference such as `name#0` keeps the focus of the place where it is written.
    pub(crate) focus: Option<Focus<'a>>,
    pub(crate) depth: usize,
}

/// An array.
#[derive(Default)]
pub struct Array<'a> {
    pub(crate) members: Vec<Sequence<'a>>,
    pub(crate) depth: usize,
}

/// A map. Its entries stay in the order in which they were added.
#[derive(Clone, Default)]
pub struct Map<'a> {
    pub(crate) entries: Vec<(Atom<'a>, Sequence<'a>)>,
    places: HashTable<(u64, usize)>,
    pub(crate) depth: usize,
}

impl<'a> Map<'a> {
    fn place(&self, key: &Atom<'_>) -> Option<usize> {
        let found = self.places.find(key.hash(0), |&(_, place)| is_same_key(&self.entries[place].0, key));
        found.map(|&(_, place)| place)
    }

    pub(crate) fn get(&self, key: &Atom<'_>) -> Option<&Sequence<'a>> {
        self.place(key).map(|place| &self.entries[place].1)
    }

    pub(crate) fn insert(&mut self, key: Atom<'a>, value: Sequence<'a>) {
        if let Some(place) = self.place(&key) {
            self.entries[place] = (key, value);
        } else {
            self.places.insert_unique(key.hash(0), (key.hash(0), self.entries.len()), |entry| entry.0);
            self.entries.push((key, value));
        }
    }
}

/// `op:same-key`, which depends on no timezone and loses no digits.
fn is_same_key(one: &Atom<'_>, other: &Atom<'_>) -> bool {
    let has_timezone = |atom: &Atom<'_>| atom.as_date_time().map(|moment| moment.timezone.is_some());
    let is_floating = |atom: &Atom<'_>| matches!(atom.builtin(), Builtin::Float | Builtin::Double);
    if is_floating(one) != is_floating(other) && one.numeric_type().and(other.numeric_type()).is_some() {
        return exact(one).is_ok_and(|one| exact(other).is_ok_and(|other| one == other));
    }
    one.is_nan() && other.is_nan() || has_timezone(one) == has_timezone(other) && is_equal(one, other, 0)
}
