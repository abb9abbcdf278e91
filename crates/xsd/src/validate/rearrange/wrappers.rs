//! Finds an extra wrapper, a missing one, or one under another name.

use std::ops::Range;

use super::solve::{Change, Reading, Solver, step_many};
use crate::components::{ElementId, NamespaceId, Symbol, WildcardId};
use crate::content::{self, ContentModel, Cursor};
use crate::validate::recovery::Guesser;

/// So many accepted children before a refused one may belong in its missing wrapper too.
const MOST_WRAPPED_EARLIER: usize = 8;
/// So many ends are tried for a missing wrapper, and so many equally good names are offered.
const MOST_CHOICES: usize = 3;

impl<'a> Solver<'a> {
    pub(super) fn unwrapping(&mut self, place: usize) -> Option<(usize, Change)> {
        let child = self.order[place];
        let after = self.step_run(self.guesser.model, &self.cursors[place].clone(), self.inside(child))?;
        Some((self.reach(after, place + 1), Change::Unwrap(child)))
    }

    /// The elements that may come at `place`, each with its model and where the parent's is after it. Those that are required
    /// and need no attribute come first.
    fn expected(&mut self, place: usize, first_child: Symbol) -> Vec<(ElementId, &'a ContentModel, Cursor)> {
        let (guesser, cursor) = (self.guesser, self.cursors[place].clone());
        let mut expected: Vec<_> = guesser.expected(&cursor).collect();
        self.spend(expected.len() as u64);
        let type_of = |element: ElementId| guesser.components[element].type_id;
        expected.retain(|&(_, element)| {
            Guesser { model: self.schema.model(type_of(element)), ..guesser }.knows(first_child)
        });
        tiny_sort::stable::sort_by_key(&mut expected, |&(leaf, element)| {
            let needs_attributes = guesser.components[type_of(element)].attributes().iter().any(|one| one.is_required);
            (needs_attributes, guesser.model.particle(leaf).occurs.min == 0)
        });
        let with_model = |(_, element)| {
            Some((element, self.schema.model(type_of(element)), guesser.after(&cursor, guesser.symbol(element))?.0))
        };
        expected.into_iter().filter_map(with_model).collect()
    }

    /// Gives an unknown element the name of one whose content it has.
    pub(super) fn renaming(&mut self, place: usize) -> Option<(usize, Change)> {
        let child = self.order[place];
        let (Reading::Unknown(meant), inside) = (self.readings[child], self.inside(child)) else { return None };
        let mut fitting = Vec::new();
        for (element, model, after) in self.expected(place, inside.first()?.0) {
            if self.step_run(model, &Cursor::default(), inside).is_some_and(|end| model.can_end(&end)) {
                (meant != Some(self.guesser.symbol(element))).then_some(())?;
                fitting.push((self.reach(after, place + 1), element));
            }
        }
        let reach = fitting.iter().map(|(reach, _)| *reach).max()?;
        let names = fitting.into_iter().filter(|one| one.0 == reach).map(|(_, element)| element);
        Some((reach, Change::Rename(child, names.take(MOST_CHOICES).collect())))
    }

    pub(super) fn wrapping(&mut self, place: usize) -> Option<(usize, Change)> {
        let is_open = |start: &usize| self.readings[*start] == Reading::Known || *start == place;
        let starts: Vec<_> = (self.settled..=place).rev().take(1 + MOST_WRAPPED_EARLIER).take_while(is_open).collect();
        let mut best: Option<(usize, Range<usize>, Vec<ElementId>)> = None;
        for start in starts {
            for (wrapper, model, after) in self.expected(start, self.children[start].symbol) {
                for end in self.wrapper_ends(model, start, place) {
                    let reach = self.reach(after.clone(), end);
                    match &mut best {
                        Some((most, children, wrappers)) if *most == reach && *children == (start..end) => {
                            wrappers.push(wrapper)
                        }
                        Some((most, children, _))
                            if *most > reach || (*most == reach && !self.has_unknown(children.end..end)) => {}
                        _ => best = Some((reach, start..end, vec![wrapper])),
                    }
                }
            }
        }
        best.map(|(reach, children, mut wrappers)| {
            wrappers.truncate(MOST_CHOICES);
            (reach, Change::Wrap { refused: place, children, wrappers })
        })
    }

    /// Whether a wildcard is the schema's place for what it knows nothing of, and the name is such.
    fn is_extension(&self, wildcard: WildcardId, symbol: Symbol) -> bool {
        let components = self.guesser.components;
        let is_foreign =
            symbol.namespace != NamespaceId::NONE && !components.target_namespaces.contains(&symbol.namespace);
        is_foreign && components[wildcard].origin.is_some()
    }

    fn has_unknown(&self, places: Range<usize>) -> bool {
        places.into_iter().any(|place| matches!(self.readings[place], Reading::Unknown(_)))
    }

    /// The places past `refused` at which a wrapper of this `model` that starts at `start` could end, the likeliest first.
    fn wrapper_ends(&mut self, model: &ContentModel, start: usize, refused: usize) -> Vec<usize> {
        let (mut cursor, mut ends, mut has_unknown) = (Cursor::default(), Vec::new(), false);
        for (place, child) in self.children.iter().enumerate().skip(start) {
            let is_unknown = self.has_unknown(place..place + 1);
            match self
                .spend(child.count)
                .then(|| step_many(self.guesser, model, &mut cursor, (child.symbol, child.count)))
            {
                Some(Some(content::Child::Element(_))) => {}
                Some(Some(content::Child::Wildcard(wildcard)))
                    if is_unknown && self.is_extension(wildcard, child.symbol) => {}
                _ => break,
            }
            has_unknown |= is_unknown;
            if place >= refused && model.can_end(&cursor) {
                // It takes all that the parent does not know, and then as little as it can.
                ends.truncate(if std::mem::take(&mut has_unknown) { 0 } else { MOST_CHOICES });
                ends.push(place + 1);
            }
        }
        ends
    }
}
