//! The ways to read a child that its parent's model refuses, and how the later children narrow them down.

use std::collections::VecDeque;

use xmlproof_diagnostics::wording::near_miss;

use crate::components::{Components, ElementId, Symbol, Term, TypeId};
use crate::content::{Child, ContentModel, Cursor, Leaf};

/// At most this many expected elements are tried as what an unknown one stands for.
const MOST_RENAMES: usize = 12;
const MOST_REMEMBERED: usize = 32;
/// After searching models of this total size, a document's further refused children are simply taken for strays.
const MOST_EFFORT: usize = 1_000_000;

/// What the author would have to do.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::validate) enum Repair {
    /// Take the child out.
    Remove,
    /// Add these before it.
    Insert(Vec<Leaf>),
    /// Call it by this name.
    Rename(ElementId),
    /// Move it further on.
    Postpone,
    /// Move it, and those that follow it, further back.
    Rewind,
    /// Move this, which came later, before it.
    Fetch(ElementId),
}

#[derive(Clone, Debug)]
pub(super) struct Guess {
    pub repair: Repair,
    /// Where the model is if the guess is right.
    pub cursor: Cursor,
    /// A postponed child that has not found its place yet.
    pub owed: Option<Symbol>,
}

/// The guesses for a refused child, the likeliest first, and the declaration to hold its content to.
type Guesses = (Vec<Guess>, Option<ElementId>);

#[derive(Clone, Copy)]
pub(in crate::validate) struct Guesser<'a> {
    pub components: &'a Components,
    pub model: &'a ContentModel,
}

impl Guesser<'_> {
    pub fn after(self, cursor: &Cursor, symbol: Symbol) -> Option<(Cursor, Child)> {
        let mut cursor = cursor.clone();
        self.model.step(self.components, &mut cursor, symbol).map(|child| (cursor, child))
    }

    pub fn symbol(self, element: ElementId) -> Symbol {
        self.components.names.symbol_of(self.components[element].name)
    }

    /// Whether the model has a place for this name, wherever that is.
    pub fn knows(self, symbol: Symbol) -> bool {
        self.model.declarations(symbol).next().is_some()
            || self.model.wildcards().any(|wildcard| self.model.admits(self.components, wildcard, symbol))
    }

    /// The elements that may come next, each with its leaf.
    pub fn expected(self, cursor: &Cursor) -> impl Iterator<Item = (Leaf, ElementId)> {
        self.model.expected(cursor).into_iter().flat_map(move |leaf| {
            let head = if let Term::Element(head) = self.model.particle(leaf).term { Some(head) } else { None };
            head.into_iter().flat_map(|head| self.components.stand_ins(head)).map(move |element| (leaf, element))
        })
    }

    /// The element of the model, expected or not, that has this local name.
    pub fn namesake(self, local: &str) -> Option<ElementId> {
        self.model
            .elements()
            .map(|(_, element)| element)
            .find(|&one| self.components.names.local(self.components[one].name) == local)
    }

    fn rename(self, cursor: &Cursor, element: ElementId) -> Option<Guess> {
        Some(Guess { repair: Repair::Rename(element), cursor: self.after(cursor, self.symbol(element))?.0, owed: None })
    }

    fn guesses(self, cursor: &Cursor, symbol: Symbol, local: &str) -> Guesses {
        let (components, model) = (self.components, self.model);
        let stay = |repair, owed| Guess { repair, cursor: cursor.clone(), owed };
        let mut expected: Vec<_> = self.expected(cursor).collect();
        let mut guesses = Vec::new();
        let known = model.declarations(symbol).next();
        let spelt = expected.iter().map(|&(_, one)| (one, components.names.local(components[one].name)));
        let meant =
            if known.is_some() { None } else { near_miss(local, spelt, |(_, local)| local).map(|(one, _)| one) };
        guesses.extend(meant.and_then(|element| self.rename(cursor, element)));

        let way = self
            .knows(symbol)
            .then(|| model.shortest_way(cursor, |cursor| self.after(cursor, symbol).is_some()))
            .flatten();
        let insert = way.and_then(|(leaves, before)| {
            Some(Guess { repair: Repair::Insert(leaves), cursor: self.after(&before, symbol)?.0, owed: None })
        });
        let is_ahead = |leaf| cursor.last().is_none_or(|last| model.order(leaf) > model.order(last));
        let is_repeat = known.is_some_and(|(leaf, _)| cursor.last() == Some(leaf));
        let (likely, unlikely) = match &insert {
            Some(Guess { repair: Repair::Insert(leaves), cursor, .. })
                if !is_repeat && (leaves.len() == 1 || cursor.last().is_some_and(is_ahead)) =>
            {
                (insert, None)
            }
            _ => (None, insert),
        };
        guesses.extend(likely);
        guesses.extend(known.filter(|(leaf, _)| is_ahead(*leaf)).map(|_| stay(Repair::Postpone, Some(symbol))));
        guesses.push(stay(Repair::Remove, None));
        guesses.extend(unlikely);
        let rewound =
            known.filter(|(leaf, _)| !is_ahead(*leaf) && !is_repeat).and_then(|(leaf, _)| model.cursor_after(leaf));
        guesses.extend(rewound.map(|cursor| Guess { repair: Repair::Rewind, cursor, owed: None }));

        tiny_sort::stable::sort_by_key(&mut expected, |&(leaf, _)| model.particle(leaf).occurs.min == 0);
        // A name that the model knows was written on purpose, and its value means something else under another.
        let most_renames = if known.is_some() { 0 } else { MOST_RENAMES };
        expected.dedup_by_key(|(leaf, _)| *leaf);
        guesses.extend(expected.into_iter().take(most_renames).filter_map(|(_, element)| self.rename(cursor, element)));
        (guesses, known.map(|(_, element)| element).or(meant))
    }

    /// Moves a guess past the next child, unless that proves it wrong.
    pub(super) fn advance(self, guess: &mut Guess, symbol: Symbol) -> Option<Child> {
        let paid = guess.owed.and_then(|owed| self.after(&self.after(&guess.cursor, owed)?.0, symbol));
        if let Some((cursor, child)) = paid {
            (guess.cursor, guess.owed) = (cursor, None);
            return Some(child);
        }
        self.model.step(self.components, &mut guess.cursor, symbol)
    }

    /// If this child is the one that a guess took for missing, makes the guess that it came too late.
    pub(super) fn fetch(self, guess: &mut Guess, symbol: Symbol) -> Option<Child> {
        let Repair::Insert(leaves) = &guess.repair else { return None };
        let (_, element) = self.model.declarations(symbol).find(|(leaf, _)| *leaves == [*leaf])?;
        guess.repair = Repair::Fetch(element);
        Some(Child::Element(element))
    }

    /// Gives a postponed child its last chance, and tells whether the parent may end.
    pub(super) fn finish(self, guess: &mut Guess) -> bool {
        if let Some((cursor, _)) = guess.owed.and_then(|owed| self.after(&guess.cursor, owed)) {
            (guess.cursor, guess.owed) = (cursor, None);
        }
        guess.owed.is_none() && self.model.can_end(&guess.cursor)
    }
}

struct Situation {
    parent: TypeId,
    cursor: Cursor,
    symbol: Symbol,
    local: String,
}

/// The guesses for the last few mistakes. A generated feed makes the same mistake in every record.
#[derive(Default)]
pub(in crate::validate) struct PastGuesses {
    remembered: VecDeque<(Situation, Guesses)>,
    /// The sizes of the models that were searched in this document.
    pub effort: usize,
}

impl PastGuesses {
    pub(super) fn recall(
        &mut self,
        guesser: Guesser,
        parent: TypeId,
        cursor: &Cursor,
        symbol: Symbol,
        local: &str,
    ) -> Guesses {
        let is_same = |past: &Situation| {
            (past.parent, past.symbol, &past.cursor, &*past.local) == (parent, symbol, cursor, local)
        };
        self.remembered.iter().find(|(past, _)| is_same(past)).map(|(_, guesses)| guesses.clone()).unwrap_or_else(
            || {
                self.effort += guesser.model.size();
                if self.effort > MOST_EFFORT {
                    let known = guesser.model.declarations(symbol).next().map(|(_, element)| element);
                    return (vec![Guess { repair: Repair::Remove, cursor: cursor.clone(), owed: None }], known);
                }
                let guesses = guesser.guesses(cursor, symbol, local);
                self.remembered.truncate(MOST_REMEMBERED);
                self.remembered.push_front((
                    Situation { parent, cursor: cursor.clone(), symbol, local: local.into() },
                    guesses.clone(),
                ));
                guesses
            },
        )
    }
}
