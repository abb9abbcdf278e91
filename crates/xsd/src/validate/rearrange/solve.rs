//! Goes through the children, and at each that does not fit weighs the changes that keep all content against those that do not.
//!
//! A change is judged by its *reach*: the place of the next child that would be refused after it.

use std::cmp::Reverse;
use std::ops::Range;

use hashbrown::HashSet;

use super::log::{Child, ChildLog, Errors};
use crate::Schema;
use crate::components::{ElementId, Symbol};
use crate::content::{self, ContentModel, Cursor, Leaf};
use crate::validate::recovery::{Guesser, Repair};

/// The reach of a change after which nothing is wrong.
pub(super) const COMPLETE: usize = usize::MAX;
/// So many expected elements are tried as what an unknown one stands for.
const MOST_RENAMES: usize = 12;

/// What the author would have to do. The numbers are those of children in the log.
pub(super) enum Change {
    /// Put the children from `start` on in this order.
    Reorder {
        refused: usize,
        start: usize,
        order: Vec<usize>,
    },
    Unwrap(usize),
    /// Put these children in one of these elements.
    Wrap {
        refused: usize,
        children: Range<usize>,
        wrappers: Vec<ElementId>,
    },
    /// Call it by one of these names, whose content it has.
    Rename(usize, Vec<ElementId>),
    /// A mistake of its own, which `recovery` may have seen otherwise because of the others.
    Plain(usize, Repair),
}

pub(super) struct Solution<'a> {
    /// Each with where the model was at its refused child.
    pub changes: Vec<(Change, Cursor)>,
    /// The errors that they replace.
    pub explained: Vec<&'a Errors>,
    /// Where the model is after the last child, unless the effort ran out before.
    pub end: Option<Cursor>,
}

/// What a child is taken for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// It has not been decided. The model knows its name.
    Known,
    /// It has not been decided. The model does not know its name, which may be a misspelling of this one.
    Unknown(Option<Symbol>),
    As(Symbol),
    Unwrapped,
    Dropped,
}

pub(super) struct Solver<'a> {
    pub schema: &'a Schema,
    pub guesser: Guesser<'a>,
    pub children: &'a [Child],
    pub readings: Vec<Reading>,
    /// The leaves that have the name of some child.
    pub present: HashSet<Leaf>,
    /// The children from this one on have no name that the model knows or nearly knows, so they end no reach.
    named_until: usize,
    /// The child at each place.
    pub order: Vec<usize>,
    /// Where the model is before each place, up to the current one.
    pub cursors: Vec<Cursor>,
    /// The places before this one have had their change, and get no other that spans several children.
    pub settled: usize,
    pub effort_left: u64,
    solution: Solution<'a>,
}

/// Steps past `count` children of one name. Leaves `cursor` as it was if one is refused.
pub(super) fn step_many(
    guesser: Guesser,
    model: &ContentModel,
    cursor: &mut Cursor,
    (symbol, count): (Symbol, u64),
) -> Option<content::Child> {
    if count == 1 {
        return model.step(guesser.components, cursor, symbol);
    }
    let mut after = cursor.clone();
    let first = model.step(guesser.components, &mut after, symbol)?;
    (1..count).try_for_each(|_| model.step(guesser.components, &mut after, symbol).map(drop))?;
    *cursor = after;
    Some(first)
}

impl<'a> Solver<'a> {
    pub fn new(schema: &'a Schema, guesser: Guesser<'a>, log: &'a ChildLog, effort_left: u64) -> Self {
        let reading = |child: &Child| match child.refusal.as_ref().filter(|_| !guesser.knows(child.symbol)) {
            Some(refusal) => Reading::Unknown(refusal.meant.map(|meant| guesser.symbol(meant))),
            None => Reading::Known,
        };
        Self {
            schema,
            guesser,
            children: &log.children,
            readings: log.children.iter().map(reading).collect(),
            present: log
                .children
                .iter()
                .flat_map(|child| guesser.model.declarations(child.symbol))
                .map(|(leaf, _)| leaf)
                .collect(),
            named_until: log
                .children
                .iter()
                .rposition(|child| reading(child) != Reading::Unknown(None))
                .map_or(0, |last| last + 1),
            order: (0..log.children.len()).collect(),
            cursors: vec![log.before.clone()],
            settled: 0,
            effort_left,
            solution: Solution { changes: Vec::new(), explained: Vec::new(), end: None },
        }
    }

    pub fn spend(&mut self, steps: u64) -> bool {
        self.effort_left = self.effort_left.saturating_sub(steps);
        self.effort_left > 0
    }

    pub fn inside(&self, child: usize) -> &'a [(Symbol, u64)] {
        self.children[child].refusal.as_ref().map_or(&[], |refusal| &refusal.children)
    }

    /// Steps through `model` past all of `run`, of which at least the first must be named in it.
    pub fn step_run(&mut self, model: &ContentModel, cursor: &Cursor, run: &[(Symbol, u64)]) -> Option<Cursor> {
        let mut cursor = cursor.clone();
        for (index, &one) in run.iter().enumerate() {
            let matched = self.spend(one.1).then(|| step_many(self.guesser, model, &mut cursor, one))??;
            (index > 0 || matches!(matched, content::Child::Element(_))).then_some(())?;
        }
        (!run.is_empty()).then_some(cursor)
    }

    /// Steps past a child. One whose name is unknown is a mistake of its own, and so is passed over.
    pub fn step(&mut self, cursor: &mut Cursor, child: usize) -> bool {
        let (model, &Child { symbol, count, .. }) = (self.guesser.model, &self.children[child]);
        self.spend(if matches!(self.readings[child], Reading::Unknown(None) | Reading::Dropped) { 1 } else { count })
            && match self.readings[child] {
                Reading::Known => step_many(self.guesser, model, cursor, (symbol, count)).is_some(),
                Reading::As(symbol) => step_many(self.guesser, model, cursor, (symbol, count)).is_some(),
                Reading::Unknown(meant) => {
                    meant.and_then(|meant| step_many(self.guesser, model, cursor, (meant, count)));
                    true
                }
                Reading::Unwrapped => {
                    self.step_run(model, cursor, self.inside(child)).map(|after| *cursor = after).is_some()
                }
                Reading::Dropped => true,
            }
    }

    /// The first place from `from` whose child is refused; one past the last if only the end is.
    pub fn reach(&mut self, mut cursor: Cursor, from: usize) -> usize {
        let refused =
            (from..self.named_until.max(self.settled)).find(|&place| !self.step(&mut cursor, self.order[place]));
        refused.unwrap_or(if self.guesser.model.can_end(&cursor) { COMPLETE } else { self.order.len() })
    }

    /// The solution, unless no change that keeps the content is called for, and the effort that is left.
    pub fn solve(mut self) -> (Option<Solution<'a>>, u64) {
        while let Some(&child) = self.order.get(self.cursors.len() - 1).filter(|_| self.effort_left > 0) {
            let mut cursor = self.cursors[self.cursors.len() - 1].clone();
            if !matches!(self.readings[child], Reading::Unknown(_)) && self.step(&mut cursor, child) {
                self.cursors.push(cursor);
            } else if self.effort_left > 0 {
                self.mend(self.cursors.len() - 1);
            }
        }
        let solved = &self.order[..(self.cursors.len() - 1).max(self.settled)];
        for child in solved.iter().map(|&child| &self.children[child]).filter(|child| self.guesser.knows(child.symbol))
        {
            self.solution.explained.extend(child.refusal.as_ref().map(|refusal| &refusal.own));
        }
        self.solution.end = self.cursors.get(self.order.len()).cloned();
        let is_of_use = self.solution.changes.iter().any(|(change, _)| !matches!(change, Change::Plain(..)));
        (is_of_use.then_some(self.solution), self.effort_left)
    }

    /// Decides what to make of the child at `place`, which does not fit.
    fn mend(&mut self, place: usize) {
        let (child, cursor) = (self.order[place], self.cursors[place].clone());
        let Child { symbol, refusal, .. } = &self.children[child];
        let mut candidates = Vec::new();
        if self.readings[child] == Reading::Known && place >= self.settled {
            candidates.extend(self.reordering(place));
        }
        if matches!(self.readings[child], Reading::Known | Reading::Unknown(_)) {
            candidates.extend(self.unwrapping(place));
            candidates.extend(self.renaming(place));
            candidates.extend(self.wrapping(place));
        }
        let best = candidates.into_iter().min_by_key(|(reach, _)| Reverse(*reach));
        // A repeat is likelier one too many, and a near miss whose content fits likelier a misspelling.
        let is_plain_likelier = match self.readings[child] {
            Reading::Unknown(meant) => meant.is_some() && refusal.as_ref().is_some_and(|one| one.inner.count == 0),
            _ => place > 0 && self.children[self.order[place - 1]].symbol == *symbol,
        };
        let best = match best {
            Some((COMPLETE, change)) if !is_plain_likelier => return self.apply(place, change),
            best => best,
        };
        let (plain_reach, repair, after) = self.plain_repair(place);
        if let Some((_, change)) = best.filter(|(reach, change)| {
            *reach > plain_reach
                || (*reach == plain_reach && (!is_plain_likelier || matches!(change, Change::Reorder { .. })))
        }) {
            return self.apply(place, change);
        }
        let was_unknown = matches!(self.readings[child], Reading::Unknown(_));
        match repair {
            Repair::Insert(_) => self.settled = self.settled.max(place + 1),
            Repair::Rename(meant) => self.readings[child] = Reading::As(self.guesser.symbol(meant)),
            _ => self.readings[child] = Reading::Dropped,
        }
        self.cursors.push(after);
        if !was_unknown && self.guesser.knows(*symbol) {
            self.solution.changes.push((Change::Plain(child, repair), cursor));
        }
    }

    /// The best of the repairs that `recovery` knows, with its reach and where the model is after the child.
    fn plain_repair(&mut self, place: usize) -> (usize, Repair, Cursor) {
        let (guesser, child, cursor) = (self.guesser, self.order[place], self.cursors[place].clone());
        let Child { symbol, count, refusal, .. } = &self.children[child];
        let after = |from: &Cursor, symbol| {
            let mut cursor = from.clone();
            step_many(guesser, guesser.model, &mut cursor, (symbol, *count)).map(|_| cursor)
        };
        let rename = |element| Some((Repair::Rename(element), after(&cursor, guesser.symbol(element))?));
        let mut repairs = Vec::new();
        self.spend(guesser.model.size() as u64);
        if let Reading::Unknown(_) = self.readings[child] {
            repairs.extend(refusal.as_ref().and_then(|refusal| rename(refusal.meant?)));
            repairs.push((Repair::Remove, cursor.clone()));
            let required = guesser.expected(&cursor).filter(|&(leaf, _)| guesser.model.particle(leaf).occurs.min > 0);
            repairs.extend(required.take(MOST_RENAMES).filter_map(|(_, element)| rename(element)));
        } else {
            let way = guesser.model.shortest_way(&cursor, |cursor| after(cursor, *symbol).is_some());
            let way = way.filter(|(leaves, _)| !leaves.is_empty());
            // To add what is absent altogether loses nothing, so that wins a tie.
            let is_absent =
                way.as_ref().is_some_and(|(leaves, _)| !leaves.iter().any(|leaf| self.present.contains(leaf)));
            repairs.extend(way.and_then(|(leaves, before)| Some((Repair::Insert(leaves), after(&before, *symbol)?))));
            repairs.insert(usize::from(is_absent).min(repairs.len()), (Repair::Remove, cursor.clone()));
        }
        let mut best = (0, Repair::Remove, cursor.clone());
        for (repair, after) in repairs {
            if best.0 < COMPLETE
                && let reach = self.reach(after.clone(), place + 1)
                && reach > best.0
            {
                best = (reach, repair, after);
            }
        }
        best
    }

    fn apply(&mut self, place: usize, change: Change) {
        let cursor = self.cursors[place].clone();
        let replaced = match &change {
            Change::Reorder { start, order, .. } => {
                self.order[*start..][..order.len()].copy_from_slice(order);
                self.cursors.truncate(start + 1);
                self.settled = start + order.len();
                0..0
            }
            &Change::Unwrap(child) => {
                self.readings[child] = Reading::Unwrapped;
                child..child + 1
            }
            Change::Rename(child, names) => {
                self.readings[*child] = Reading::As(self.guesser.symbol(names[0]));
                *child..child + 1
            }
            Change::Wrap { children, wrappers, .. } => {
                self.cursors.truncate(children.start + 1);
                let mut after = self.cursors[children.start].clone();
                self.guesser.model.step(self.guesser.components, &mut after, self.guesser.symbol(wrappers[0]));
                self.cursors.resize(children.end + 1, after);
                self.settled = children.end;
                children.clone()
            }
            Change::Plain(..) => 0..0,
        };
        for child in &self.children[replaced] {
            let Some(refusal) = &child.refusal else { continue };
            self.solution.explained.push(&refusal.inner);
            self.solution.explained.extend((!self.guesser.knows(child.symbol)).then_some(&refusal.own));
        }
        self.solution.changes.push((change, cursor));
    }
}
