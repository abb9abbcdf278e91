//! Goes on after a child that does not fit, so that one mistake gives one diagnostic.
//!
//! The child alone does not tell whether it is stray, misspelt, misplaced or comes after a missing one. So each reading
//! is followed as a guess, the later children rule guesses out, and the diagnostic is worded for the likeliest survivor.

mod bare_value;
mod explain;
mod found;
mod guess;
mod tag_pair;
mod unclosed;

use xmlproof_diagnostics::wording::near_miss;
use xmlproof_xml::{Context, EndTag, StartTag};

pub(super) use explain::Explainer;
pub(super) use found::Found;
use guess::Guess;
pub(super) use guess::{Guesser, PastGuesses, Repair};
pub(super) use unclosed::Suspect;

use super::element::Placement;
use super::plan::TextRule;
use super::rearrange::{Mark, child_symbol};
use super::report::{Spot, Wording};
use super::run::{Frame, Run};
use crate::codes;
use crate::components::{ElementId, Symbol};
use crate::content::Cursor;

/// Guesses are settled after this many further children at the latest.
const MAX_LOOKAHEAD_SIBLINGS: usize = 64;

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
    /// From just after its own error.
    reported: Mark,
    /// Whether it is a root that holds the element which it seemed a misspelling of, as `<orders>` holds `<order>`.
    is_wrapper: bool,
    /// Whether it has children. This is noted only while its content is skipped.
    has_children: bool,
}

impl<'s> Run<'s> {
    pub(super) fn guesser(&self) -> Option<Guesser<'s>> {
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
        let (components, unreported) = (self.components, self.mark());
        if let ([root], 1) = (&mut self.recoveries[..], self.frames.len()) {
            root.is_wrapper |= root.depth == 0 && self.frames[0].symbol == symbol;
        }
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
        if !guesses.is_empty() {
            self.log_refusal(unreported, &before, meant, tag, context);
        }
        self.recoveries.push(Recovery {
            reported: self.mark(),
            is_wrapper: false,
            has_children: false,
            depth: context.depth() - 1,
            frames: self.frames.len(),
            found,
            before,
            guesses,
            children_since: 0,
        });
        self.watch_ends();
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
    pub(super) fn place_unexpected(&mut self, written: Symbol, tag: &StartTag, context: &Context) -> Option<Placement> {
        let (parent, guesser) = (*self.frames.last()?, self.guesser()?);
        if parent.is_nil || parent.text == TextRule::Value || parent.plan.datatype.is_some() {
            let unreported = self.mark();
            let index = self.refuse_child(parent, tag, context);
            self.suspect_unclosed_parent(written, index, context);
            if !parent.is_nil && parent.plan.datatype.is_some() {
                self.log_refusal(unreported, &Cursor::default(), None, tag, context);
            }
            self.watch_ends();
            return None;
        }
        if parent.text == TextRule::Overdue {
            self.stop_judging_text();
        }
        let symbol = child_symbol(written, tag.name.local, guesser, parent.excused);
        let child = if parent.is_recovering { self.advance_guesses(symbol, context) } else { None };
        let cursor = self.cursors.last_mut()?;
        if let Some(child) = child.or_else(|| guesser.model.step(self.components, cursor, symbol)) {
            return self.placed(child, symbol, parent.excused, tag, context);
        }
        let before = cursor.clone();
        let (guesses, meant) = self.past_guesses.recall(guesser, parent.plan.type_id, &before, symbol, tag.name.local);
        let frame = self.frames.last_mut()?;
        (frame.is_recovering, frame.has_refused) = (true, true);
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
        if survivors == 0 || is_certain || recovery.children_since > MAX_LOOKAHEAD_SIBLINGS {
            self.settle(0, context);
        }
        child
    }

    /// Words the innermost open recovery for one of its guesses, and lets the parent go on from there.
    fn settle(&mut self, chosen: usize, context: &Context) {
        let Some(mut recovery) = self.recoveries.pop() else { return };
        let guess = (chosen < recovery.guesses.len()).then(|| recovery.guesses.swap_remove(chosen));
        if let Some((_, found)) = recovery.found.as_mut().filter(|_| recovery.is_wrapper) {
            found.meant = None;
            self.errors_since(recovery.reported).into_iter().for_each(|inner| self.retract(inner));
        }
        if let Some((index, found)) = &recovery.found {
            let say = Wording { components: self.components, context };
            let mut error = match guess.as_ref().zip(self.frames.last()) {
                Some((guess, parent)) => Explainer::new(say, self.schema, parent, recovery.depth, &recovery.before)
                    .refused(found, &guess.repair),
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

    /// Notes that an element starts inside one that is skipped.
    pub(super) fn note_skipped_child(&mut self, context: &Context) {
        if let Some(recovery) = self.recoveries.last_mut().filter(|one| one.depth + 2 == context.depth()) {
            recovery.has_children = true;
        }
    }

    fn watch_ends(&mut self) {
        let depths = [
            self.recoveries.last().map(|recovery| recovery.depth + 1),
            self.suspects.last().map(|suspect| suspect.depth),
            self.child_logs.last().map(|log| log.watched_depth()),
        ];
        self.watched_depth = depths.into_iter().flatten().max().unwrap_or(0);
    }

    /// Tells the explanations that are still open of an element that has ended.
    #[cold]
    pub(super) fn learn_from_end(&mut self, tag: &EndTag, context: &Context) {
        self.judge_suspects(tag.span.start == tag.span.end, context);
        let corrected = context.is_recovered().then(|| self.merge_tag_errors(tag, context)).flatten();
        self.note_end(tag, context);
        self.log_end(tag, context);
        corrected.into_iter().for_each(|symbol| self.log_correction(symbol, context.depth()));
        self.watch_ends();
    }

    /// Notes where a refused element ends, for the fixes that rename or remove it.
    fn note_end(&mut self, tag: &EndTag, context: &Context) {
        let Some(recovery) = self.recoveries.last_mut().filter(|recovery| recovery.depth + 1 == context.depth()) else {
            return;
        };
        if let Some((_, found)) = recovery.found.as_mut().filter(|_| recovery.children_since == 0) {
            found.note_end(tag, &self.recent, context);
        }
        if recovery.children_since == 0
            && recovery.guesses.len() > 1
            && recovery.found.as_ref().is_some_and(|(_, found)| found.meant.is_none())
        {
            // Another name suits it only if that takes content of its kind.
            let (schema, has_children) = (self.schema, recovery.has_children);
            recovery.guesses.retain(|guess| {
                let Repair::Rename(element) = guess.repair else { return true };
                let model = schema.model(schema.components()[element].type_id);
                if has_children { model.size() > 0 } else { model.can_end(&Cursor::default()) }
            });
        }
        if recovery.guesses.is_empty() {
            self.settle(0, context);
        }
    }

    /// Ends an element that lacks children, or is in doubt about one.
    #[cold]
    pub(super) fn end_with_mistakes(&mut self, tag: &EndTag, context: &Context) {
        let (Some(frame), Some(guesser)) = (self.frames.last().copied(), self.guesser()) else { return };
        if let Some(recovery) = self.recoveries.last_mut().filter(|_| frame.is_recovering) {
            let complete = recovery.guesses.iter_mut().position(|guess| guesser.finish(guess));
            self.settle(complete.unwrap_or(0), context);
        }
        self.rearrange_children(&frame, tag, context);
        let schema = self.schema;
        let is_excused = |cursor: &Cursor| {
            context.is_recovered() || frame.has_lost_children || (frame.may_be_empty && cursor.last().is_none())
        };
        if let Some(cursor) =
            self.cursors.last().filter(|cursor| !guesser.model.can_end(cursor) && !is_excused(cursor)).cloned()
        {
            self.report(context, &|say| Explainer::new(say, schema, &frame, context.depth(), &cursor).incomplete(tag));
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
