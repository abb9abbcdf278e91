//! Decides which child element may come next (XSD 1.1 Structures, 3.8.4 and 3.9.4).
//!
//! A [`ContentModel`] is built once per complex type; each open element holds a [`Cursor`] into it. Its size is linear
//! in the particles, and repeats are counted, so `maxOccurs="50000"` costs the same as `maxOccurs="2"`. Messages, fixes,
//! completion and samples all call [`ContentModel::expected`], so they cannot disagree.

mod ambiguity;
mod counts;
mod layout;
mod search;

use std::ops::Range;

use xmlproof_diagnostics::uses_fast_paths;

use crate::components::{Components, ElementId, NameId, Occurs, OpenContent, Particle, Symbol, Term, WildcardId};

/// The end of a chain of moves or counters.
const END: u32 = u32::MAX;

/// An element or wildcard particle at one place in a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Leaf(u32);

/// What governs a child that a model accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Child {
    /// This declaration: the particle's own, or a member of its substitution group.
    Element(ElementId),
    /// This wildcard, of the model or of its open content.
    Wildcard(WildcardId),
}

/// How far the children seen so far have come through a model. The default is the start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cursor {
    /// 0 at the start, else one more than the last leaf.
    state: u32,
    in_suffix: bool,
    /// Whether some ways to count were dropped, so that a refusal may be wrong.
    is_approximate: bool,
    /// The repeats that remain: a row per way to count, with a column per enclosing counter. For `xs:all`, one per leaf.
    counts: Vec<Occurs>,
}

impl Cursor {
    /// The cursor after a match of `last`, in a model that counts no repeats.
    pub(crate) fn after(last: Option<Leaf>) -> Self {
        Self { state: last.map_or(0, |leaf| leaf.0 + 1), ..Self::default() }
    }

    /// Goes back to the start, keeping its memory.
    #[inline]
    pub fn reset(&mut self) {
        (self.state, self.in_suffix, self.is_approximate) = (0, false, false);
        self.counts.clear();
    }

    /// The leaf that the last child matched.
    pub fn last(&self) -> Option<Leaf> {
        self.state.checked_sub(1).map(Leaf)
    }

    pub(crate) fn is_approximate(&self) -> bool {
        self.is_approximate
    }
}

/// A name that a leaf accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    name: NameId,
    leaf: Leaf,
    element: ElementId,
}

/// The start, or the point after a leaf.
#[derive(Clone, Copy, Debug)]
struct State {
    /// The head of its chain of moves, innermost first.
    first_move: u32,
    /// The head of its chain of enclosing counters, innermost first.
    counter: u32,
    /// The length of that chain.
    width: u32,
    is_final: bool,
}

/// A way on: to repeat an enclosing particle, or to go to a later one in an enclosing sequence.
#[derive(Clone, Debug)]
struct Move {
    /// Leaves are numbered so that those which can come first in any particle, or run of particles, are adjacent.
    targets: Range<u32>,
    /// How many of the outer counters stay open. The others must have reached their minimum.
    kept: u32,
    /// Whether it uses up one repeat of the innermost counter that stays open.
    is_counted: bool,
    /// Whether the count always tells it apart from the moves after it, as in `a{2}, a`.
    is_exclusive: bool,
    next: u32,
}

/// A particle whose repeats must be counted.
#[derive(Clone, Copy, Debug)]
struct Counter {
    /// The repeats that remain during the first round.
    initial: Occurs,
    outer: u32,
}

/// The children that a complex type allows, as tables.
#[derive(Debug, Default)]
pub struct ContentModel {
    /// Each leaf's particle, and its place in the order written.
    leaves: Vec<(Particle, u32)>,
    /// Sorted.
    entries: Vec<Entry>,
    wildcards: Vec<(Leaf, WildcardId)>,
    states: Vec<State>,
    moves: Vec<Move>,
    counters: Vec<Counter>,
    is_all: bool,
    open: Option<OpenContent>,
}

impl ContentModel {
    /// Accepts a child and moves the cursor, or refuses it and leaves the cursor as it was.
    ///
    /// An element particle wins over a wildcard, and both win over open content.
    #[inline]
    pub fn step(&self, components: &Components, cursor: &mut Cursor, symbol: Symbol) -> Option<Child> {
        let element = self.step_by_name(cursor, symbol.name).map(Child::Element);
        element.or_else(|| self.step_by_wildcard(components, cursor, symbol).map(Child::Wildcard))
    }

    /// [`Self::step`] for the element particles alone.
    #[inline(never)]
    pub(crate) fn step_by_name(&self, cursor: &mut Cursor, name: Option<NameId>) -> Option<ElementId> {
        let mut named = self.in_reach(cursor.state, self.entries_named(name), |entry| entry.leaf);
        named.find(|entry| self.step_to(cursor, entry.leaf)).map(|entry| entry.element)
    }

    fn step_by_wildcard(&self, components: &Components, cursor: &mut Cursor, symbol: Symbol) -> Option<WildcardId> {
        let admits = |wildcard| self.admits(components, wildcard, symbol);
        for &(leaf, wildcard) in self.in_reach(cursor.state, &self.wildcards, |(leaf, _)| *leaf) {
            if admits(wildcard) && self.step_to(cursor, leaf) {
                return Some(wildcard);
            }
        }
        let open = self.open_content(cursor).filter(|open| admits(open.wildcard))?;
        cursor.in_suffix = open.is_suffix;
        Some(open.wildcard)
    }

    /// Moves the cursor past one match of `leaf`, if that may come next.
    #[inline(always)]
    pub fn step_to(&self, cursor: &mut Cursor, leaf: Leaf) -> bool {
        let is_allowed = if cursor.in_suffix {
            false
        } else if self.is_all {
            self.count_in_all(cursor, leaf)
        } else if uses_fast_paths()
            && (self.counters.is_empty() || (cursor.counts.is_empty() && self.states[leaf.0 as usize + 1].width == 0))
        {
            self.has_move(cursor.state, leaf)
        } else {
            self.count_to(cursor, leaf)
        };
        if is_allowed {
            cursor.state = leaf.0 + 1;
        }
        is_allowed
    }

    #[inline(always)]
    fn has_move(&self, state: u32, leaf: Leaf) -> bool {
        let mut next = self.states[state as usize].first_move;
        while let Some(step) = self.moves.get(next as usize) {
            if step.targets.contains(&leaf.0) {
                return true;
            }
            next = step.next;
        }
        false
    }

    /// Whether the element may end here.
    #[inline]
    pub fn can_end(&self, cursor: &Cursor) -> bool {
        let state = &self.states[cursor.state as usize];
        if cursor.counts.is_empty() { state.is_final } else { state.is_final && self.has_minimums(cursor) }
    }

    /// The leaves that may come next, in the order written. [`Components::stand_ins`] gives an element leaf's names.
    pub fn expected(&self, cursor: &Cursor) -> Vec<Leaf> {
        let mut leaves: Vec<Leaf> = if cursor.in_suffix {
            Vec::new()
        } else if self.is_all {
            self.leaves().filter(|leaf| cursor.counts.get(leaf.0 as usize).is_none_or(|left| left.max > 0)).collect()
        } else {
            let possible = self.moves_from(cursor.state).filter(|step| self.is_possible(cursor, step));
            possible.flat_map(|step| step.targets.clone().map(Leaf)).collect()
        };
        tiny_sort::stable::sort_by_key(&mut leaves, |&leaf| self.order(leaf));
        leaves.dedup();
        leaves
    }

    /// The open content that applies here.
    pub fn open_content(&self, cursor: &Cursor) -> Option<OpenContent> {
        self.open.filter(|open| !open.is_suffix || self.can_end(cursor))
    }

    /// How many names and wildcards it accepts.
    pub(crate) fn size(&self) -> usize {
        self.entries.len() + self.wildcards.len()
    }

    /// Whether what may come next depends on more than the last leaf.
    pub(crate) fn counts_repeats(&self) -> bool {
        self.is_all || !self.counters.is_empty()
    }

    /// Whether it is an `xs:all`.
    pub fn is_unordered(&self) -> bool {
        self.is_all
    }

    /// The particle of a leaf. Its term is never a group.
    pub fn particle(&self, leaf: Leaf) -> &Particle {
        &self.leaves[leaf.0 as usize].0
    }

    /// The place of a leaf in the order written.
    pub fn order(&self, leaf: Leaf) -> u32 {
        self.leaves[leaf.0 as usize].1
    }

    /// Every leaf, in no particular order.
    pub fn leaves(&self) -> impl Iterator<Item = Leaf> + use<> {
        (0..self.leaves.len() as u32).map(Leaf)
    }

    /// The leaves that accept this name, wherever they stand, each with the declaration that it would have.
    pub fn declarations(&self, symbol: Symbol) -> impl Iterator<Item = (Leaf, ElementId)> + '_ {
        self.entries_named(symbol.name).iter().map(|entry| (entry.leaf, entry.element))
    }

    /// Every element that the model names, substitutes included, with its leaf. Those of one name are adjacent.
    pub fn elements(&self) -> impl Iterator<Item = (Leaf, ElementId)> + '_ {
        self.entries.iter().map(|entry| (entry.leaf, entry.element))
    }

    /// The wildcards among its leaves.
    pub fn wildcards(&self) -> impl Iterator<Item = WildcardId> + '_ {
        self.wildcards.iter().map(|(_, wildcard)| *wildcard)
    }

    /// Whether a wildcard of this model admits a name.
    pub fn admits(&self, components: &Components, wildcard: WildcardId, symbol: Symbol) -> bool {
        let wildcard = &components[wildcard];
        wildcard.admits(symbol)
            && !(wildcard.excludes_defined && symbol.name.and_then(|name| components.global_element(name)).is_some())
            && (!wildcard.excludes_siblings || self.entries_named(symbol.name).is_empty())
    }

    #[inline]
    fn entries_named(&self, name: Option<NameId>) -> &[Entry] {
        let from_first = &self.entries[self.entries.partition_point(|entry| Some(entry.name) < name)..];
        &from_first[..from_first.partition_point(|entry| Some(entry.name) == name)]
    }

    /// Those of `items`, which are in the order of their leaves, that are worth trying in `state`.
    fn in_reach<'a, T>(&'a self, state: u32, items: &'a [T], leaf: fn(&T) -> Leaf) -> impl Iterator<Item = &'a T> {
        const FEW: usize = 8;
        let (few, many) = items.split_at(if self.is_all || items.len() <= FEW { items.len() } else { 0 });
        let moves = self.moves_from(state).take_while(|_| !many.is_empty());
        few.iter().chain(moves.flat_map(move |step| within(many, &step.targets, leaf)))
    }

    #[inline]
    fn moves_from(&self, state: u32) -> impl Iterator<Item = &Move> {
        let first = self.moves.get(self.states[state as usize].first_move as usize);
        std::iter::successors(first, |step| self.moves.get(step.next as usize))
    }

    fn index_names(&mut self, components: &Components) {
        for leaf in self.leaves() {
            match self.particle(leaf).term {
                Term::Element(head) => {
                    let elements = [head].into_iter().chain(components[head].substitutes.iter().copied());
                    self.entries.extend(elements.map(|element| Entry {
                        name: components[element].name,
                        leaf,
                        element,
                    }));
                }
                Term::Wildcard(wildcard) => self.wildcards.push((leaf, wildcard)),
                Term::Group(_) => {}
            }
        }
        tiny_sort::stable::sort(&mut self.entries);
    }
}

/// Those of `items`, which are in the order of their leaves, whose leaves are among `targets`.
fn within<'a, T>(items: &'a [T], targets: &Range<u32>, leaf: fn(&T) -> Leaf) -> &'a [T] {
    let before = |bound: u32| items.partition_point(|item| leaf(item).0 < bound);
    &items[before(targets.start)..before(targets.end)]
}
