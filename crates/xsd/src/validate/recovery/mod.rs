//! Goes on after a child that does not fit, so that one mistake gives one diagnostic.
//!
//! The child alone does not tell whether it is stray, misspelt, misplaced or comes after a missing one. So each reading
//! is followed as a guess, the later children rule guesses out, and the diagnostic is worded for the likeliest survivor.

mod explain;
mod found;
mod guess;
mod unclosed;

use xmlproof_diagnostics::wording::near_miss;
use xmlproof_xml::{Context, EndTag, StartTag};

pub(super) use found::Found;
pub(super) use guess::PastGuesses;
use guess::{Guess, Guesser, Repair};
pub(super) use unclosed::Suspect;

use super::element::Placement;
use super::plan::TextRule;
use super::report::{Spot, Wording};
use super::run::{Frame, Run};
use crate::codes;
use crate::components::{ElementId, Symbol};
use crate::content::Cursor;

/// Guesses are settled after this many further children at the latest.
const LONGEST_DOUBT: usize = 64;

/// A refused element whose diagnostic is not final yet.
pub(super) struct Recovery {
    /// The depth of its parent.
    depth: usize,
    /// How many frames were open then. The elements of an envelope have none.
    frames: usize,
    /// With the index of its diagnostic. Absent if that is only counted.
    found: Option<(usize, Box<Found>)>,
    /// Where its parent's model was.
    before: Cursor,
    /// None if it needed a global declaration, and so has no model to guess in.
    guesses: Vec<Guess>,
    children_since: usize,
}

impl<'s> Run<'s> {
    fn guesser(&self) -> Option<Guesser<'s>> {
        Some(Guesser { components: self.components, model: &self.frames.last()?.plan.model })
    }

    /// Whether the reader is in an element that looks like one too many. Its keys then repeat those of its twin.
    pub(super) fn is_in_surplus(&self) -> bool {
        let is_open = |recovery: &Recovery| recovery.children_since == 0 && recovery.frames < self.frames.len();
        self.recoveries.last().is_some_and(|last| {
            is_open(last) && last.guesses.first().is_some_and(|guess| guess.repair == Repair::Remove)
        })
    }

    fn begin_recovery(
        &mut self,
        guesses: Vec<Guess>,
        before: Cursor,
        symbol: Symbol,
        meant: Option<ElementId>,
        tag: &StartTag,
        context: &Context,
    ) -> Option<Placement> {
        let components = self.components;
        // A damaged tag has had its diagnostic.
        let index = (!context.is_recovered()).then(|| {
            self.report(context, &|say| {
                say.error(
                    codes::UNEXPECTED_ELEMENT,
                    "cvc-complex-type.2.4",
                    format!("{} is not expected here", say.current()),
                    Spot::Element,
                    None,
                )
            })
        });
        self.suspect_unclosed_parent(symbol, index.flatten(), context);
        let found = index
            .flatten()
            .map(|index| (index, Box::new(Found::new(symbol, meant, tag, Wording { components, context }))));
        self.recoveries.push(Recovery {
            depth: context.depth() - 1,
            frames: self.frames.len(),
            found,
            before,
            guesses,
            children_since: 0,
        });
        let meant_symbol = components.names.symbol_of(components[meant?].name);
        let excused = Some(symbol.namespace)
            .filter(|_| symbol.namespace != meant_symbol.namespace)
            .or(self.frames.last().and_then(|parent| parent.excused));
        Some(Placement { declaration: meant, symbol: meant_symbol, excused, is_by_wildcard: false })
    }

    /// The global element that an undeclared one is a misspelling of, or a namesake in another namespace.
    pub(super) fn meant_global(&self, symbol: Symbol, local: &str) -> Option<ElementId> {
        let (components, names) = (self.components, &self.components.names);
        let globals = components
            .global_elements()
            .filter(|&one| !components[one].is_abstract)
            .map(|one| (one, components[one].name));
        let plausible =
            globals.filter(|&(_, name)| names.namespace(name) == symbol.namespace || names.local(name) == local);
        near_miss(local, plausible.map(|(one, name)| (one, names.local(name))), |(_, local)| local).map(|(one, _)| one)
    }

    /// Reports an element that needs a global declaration and has none, and goes on with the one that was probably meant.
    #[cold]
    pub(super) fn refuse_undeclared(&mut self, symbol: Symbol, tag: &StartTag, context: &Context) -> Option<Placement> {
        let may_search = self.diagnostics.has_room() && self.frames.is_empty();
        let meant = may_search.then(|| self.meant_global(symbol, tag.name.local));
        self.begin_recovery(Vec::new(), Cursor::default(), symbol, meant.flatten(), tag, context)
    }

    /// Places a child whose parent refused it, takes no children, or is in doubt about an earlier one.
    #[cold]
    pub(super) fn place_with_care(&mut self, written: Symbol, tag: &StartTag, context: &Context) -> Option<Placement> {
        let (parent, guesser) = (*self.frames.last()?, self.guesser()?);
        if parent.is_nil || parent.text == TextRule::Value || parent.plan.datatype.is_some() {
            let index = self.refuse_child(parent, tag, context);
            self.suspect_unclosed_parent(written, index, context);
            return None;
        }
        if parent.text == TextRule::Overdue {
            self.stop_judging_text();
        }
        let is_excused =
            parent.excused == Some(written.namespace) && guesser.model.declarations(written).next().is_none();
        let namesake = is_excused.then(|| guesser.namesake(tag.name.local)).flatten();
        let symbol = namesake.map_or(written, |element| self.components.names.symbol_of(self.components[element].name));
        let child = if parent.is_recovering { self.advance_guesses(symbol, context) } else { None };
        let cursor = self.cursors.last_mut()?;
        if let Some(child) = child.or_else(|| guesser.model.step(self.components, cursor, symbol)) {
            return self.placed(child, symbol, parent.excused, tag, context);
        }
        let before = cursor.clone();
        let (guesses, meant) = self.past_guesses.recall(guesser, parent.plan.type_id, &before, symbol, tag.name.local);
        self.frames.last_mut()?.is_recovering = true;
        self.begin_recovery(guesses, before, symbol, meant, tag, context)
    }

    /// Drops the guesses that the next child proves wrong. If that is all of them, it is a mistake of its own.
    fn advance_guesses(&mut self, symbol: Symbol, context: &Context) -> Option<crate::content::Child> {
        let guesser = self.guesser()?;
        let recovery = self.recoveries.last_mut()?;
        let (mut child, mut survivors) = (None, 0);
        for index in 0..recovery.guesses.len() {
            let Some(accepted) = guesser.advance(&mut recovery.guesses[index], symbol) else { continue };
            let (kept, guess) = (&recovery.guesses[..survivors], &recovery.guesses[index]);
            if !kept.iter().any(|other| other.cursor == guess.cursor && other.owed == guess.owed) {
                recovery.guesses.swap(survivors, index);
                (child, survivors) = (child.or(Some(accepted)), survivors + 1);
            }
        }
        if survivors > 0 {
            recovery.guesses.truncate(survivors);
        } else {
            child = guesser.fetch(recovery.guesses.first_mut()?, symbol);
        }
        recovery.children_since += 1;
        let is_certain = matches!(recovery.guesses.as_slice(), [only] if only.owed.is_none() && !matches!(only.repair, Repair::Insert(_)));
        if survivors == 0 || is_certain || recovery.children_since > LONGEST_DOUBT {
            self.settle(0, context);
        }
        child
    }

    /// Words the innermost open recovery for one of its guesses, and lets the parent go on from there.
    fn settle(&mut self, chosen: usize, context: &Context) {
        let Some(mut recovery) = self.recoveries.pop() else { return };
        let guess = (chosen < recovery.guesses.len()).then(|| recovery.guesses.swap_remove(chosen));
        if let Some((index, found)) = &recovery.found {
            let say = Wording { components: self.components, context };
            let mut error = match guess.as_ref().zip(self.frames.last()) {
                Some((guess, parent)) => {
                    explain::Explainer::new(say, self.schema, parent, recovery.depth, &recovery.before)
                        .refused(found, &guess.repair)
                }
                None if recovery.depth == 0 && found.meant.is_none() => say.unknown_root(found),
                None => say.undeclared(found, recovery.frames == 0),
            };
            let provisional = &mut self.diagnostics.kept[*index];
            error.path = provisional.path.take();
            *provisional = error;
        }
        if let (Some(guess), Some(frame), Some(cursor)) = (guess, self.frames.last_mut(), self.cursors.last_mut()) {
            (frame.is_recovering, *cursor) = (false, guess.cursor);
        }
    }

    /// Notes where a refused element ends, for the fixes that rename or remove it.
    #[cold]
    pub(super) fn note_end(&mut self, tag: &EndTag, context: &Context) {
        let Some(recovery) = self.recoveries.last_mut().filter(|recovery| recovery.depth + 1 == context.depth()) else {
            return;
        };
        if let Some((_, found)) = recovery.found.as_mut().filter(|_| recovery.children_since == 0) {
            found.note_end(tag, context);
        }
        if recovery.guesses.is_empty() {
            self.settle(0, context);
        }
    }

    /// Ends an element that lacks children, or is in doubt about one.
    #[cold]
    pub(super) fn end_with_care(&mut self, tag: &EndTag, context: &Context) {
        let (Some(frame), Some(guesser)) = (self.frames.last().copied(), self.guesser()) else { return };
        if let Some(recovery) = self.recoveries.last_mut().filter(|_| frame.is_recovering) {
            let complete = recovery.guesses.iter_mut().position(|guess| guesser.finish(guess));
            self.settle(complete.unwrap_or(0), context);
        }
        let schema = self.schema;
        let is_excused = |cursor: &Cursor| {
            context.is_recovered() || frame.has_lost_children || (frame.may_be_empty && cursor.last().is_none())
        };
        if let Some(cursor) =
            self.cursors.last().filter(|cursor| !guesser.model.can_end(cursor) && !is_excused(cursor)).cloned()
        {
            self.report(context, &|say| {
                explain::Explainer::new(say, schema, &frame, context.depth(), &cursor).incomplete(tag)
            });
        }
    }

    /// Reports a child of an element that is nil or holds a value.
    fn refuse_child(&mut self, parent: Frame, tag: &StartTag, context: &Context) -> Option<usize> {
        self.stop_judging_text();
        self.report(context, &|say| {
            let (code, rule, reason) = match parent.plan.datatype {
                _ if parent.is_nil => (codes::INVALID_NIL, "cvc-elt.3.2.1", "is nil"),
                Some(_) => (codes::UNEXPECTED_ELEMENT, "cvc-type.3.1.2", "holds only text"),
                None => (codes::NOT_THE_FIXED_VALUE, "cvc-elt.5.2.2.1", "has a fixed value"),
            };
            let message = format!(
                "<{}> {reason}, but has the child <{}>",
                context.parent().map_or("", |parent| parent.name()),
                tag.name.qualified
            );
            say.error(code, rule, message, Spot::Element, parent.element.map(|element| element.origin))
        })
    }
}
