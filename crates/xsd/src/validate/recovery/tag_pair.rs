//! A start tag that is misspelt while its end tag is right. The reader blames the end tag, and the schema the start tag.

use xmlproof_diagnostics::{Diagnostic, Fix};
use xmlproof_xml::codes::MISMATCHED_END_TAG;
use xmlproof_xml::{Context, EndTag, split_qname};

use super::guess::{Guess, Guesser, Repair};
use crate::components::{ElementId, NamespaceId, Symbol};
use crate::content::{Child, Cursor};
use crate::validate::run::Run;

impl Run<'_> {
    /// If the current element was refused, and one called `name` may stand in its place: that one, and the model after it.
    fn expected_as(&self, name: &str, context: &Context) -> Option<(ElementId, Option<Cursor>)> {
        let recovery =
            self.recoveries.last().filter(|one| one.depth + 1 == context.depth() && one.children_since == 0)?;
        let (prefix, local) = split_qname(name);
        let symbol = self.components.names.symbol(NamespaceId(context.resolve_prefix(prefix)?.1), local);
        if recovery.guesses.is_empty() {
            return Some((self.components.global_element(symbol.name?)?, None));
        }
        let model = &self.frames.get(recovery.frames.checked_sub(1)?)?.plan.model;
        match (Guesser { components: self.components, model }).after(&recovery.before, symbol)? {
            (cursor, Child::Element(element)) => Some((element, Some(cursor))),
            _ => None,
        }
    }

    /// Whether an end tag has the name that the current element should have had.
    pub(in crate::validate) fn is_meant_name(&self, name: &str, context: &Context) -> bool {
        self.expected_as(name, context).is_some_and(|(element, _)| {
            let is_own_frame = self.recoveries.last().is_some_and(|recovery| recovery.frames < self.frames.len());
            let is_near_miss = is_own_frame
                && self.frames.last().is_some_and(|frame| frame.symbol.name == Some(self.components[element].name));
            is_near_miss || context.elements().all(|outer| outer.name() != name)
        })
    }

    /// If the refused element ends with the end tag of one that is expected, makes the two errors one, and returns that name.
    pub(super) fn merge_tag_errors(&mut self, tag: &EndTag, context: &Context) -> Option<Symbol> {
        let name_span = tag.name_span.filter(|_| !context.is_in_entity())?;
        let name = context.source(name_span)?;
        let (meant, cursor) = self.expected_as(name, context)?;
        let recovery = self.recoveries.last_mut()?;
        let index = recovery.found.as_ref()?.0;
        let is_mismatch = |error: &Diagnostic| error.is(MISMATCHED_END_TAG) && error.location.range.span() == name_span;
        let mismatch = self.diagnostics.kept.iter().rposition(is_mismatch)?;
        recovery.guesses =
            Vec::from_iter(cursor.map(|cursor| Guess { repair: Repair::Rename(meant), cursor, owed: None }));
        let (_, found) = recovery.found.take()?;
        let of_end_tag = self.diagnostics.kept[mismatch].clone();
        self.diagnostics.retract(mismatch);
        let of_start_tag = &mut self.diagnostics.kept[index];
        *of_start_tag = Diagnostic {
            message: format!("{} does not match its end tag </{name}>", found.tag),
            help: Some(format!("expected <{name}>")),
            location: of_start_tag.location.clone(),
            related: Vec::new(),
            fixes: vec![Fix::replace(format!("rename the start tag to <{name}>"), found.name, name)],
            ..of_end_tag.clone()
        }
        .with_related("its end tag", of_end_tag.location);
        self.suspects.pop_if(|suspect| suspect.index == index);
        Some(self.components.names.symbol_of(self.components[meant].name))
    }
}
