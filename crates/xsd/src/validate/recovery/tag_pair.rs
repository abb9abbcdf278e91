//! A start tag that is misspelt while its end tag is right. The reader blames the end tag, and the schema the start tag.

use xmlproof_diagnostics::{Diagnostic, Fix};
use xmlproof_xml::codes::MISMATCHED_END_TAG;
use xmlproof_xml::{Context, EndTag, split_qname};

use super::guess::{Guess, Repair};
use crate::components::{NamespaceId, Symbol};
use crate::content::Child;
use crate::validate::run::Run;

impl Run<'_> {
    /// If the refused element ends with the end tag of one that is expected, makes the two errors one, and returns that name.
    pub(super) fn merge_tag_errors(&mut self, tag: &EndTag, context: &Context) -> Option<Symbol> {
        let (name_span, guesser) = (tag.name_span.filter(|_| !context.is_in_entity())?, self.guesser());
        let recovery =
            self.recoveries.last_mut().filter(|one| one.depth + 1 == context.depth() && one.children_since == 0)?;
        let (index, name) = (recovery.found.as_ref()?.0, context.source(name_span)?);
        let is_mismatch = |error: &Diagnostic| error.is(MISMATCHED_END_TAG) && error.location.range.span() == name_span;
        let mismatch = self.diagnostics.kept.iter().rposition(is_mismatch)?;
        let (prefix, local) = split_qname(name);
        let symbol = self.components.names.symbol(NamespaceId(context.resolve_prefix(prefix)?.1), local);
        match guesser.filter(|_| !recovery.guesses.is_empty()) {
            Some(guesser) => {
                let (cursor, Child::Element(meant)) = guesser.after(&recovery.before, symbol)? else { return None };
                recovery.guesses = vec![Guess { repair: Repair::Rename(meant), cursor, owed: None }];
            }
            None => _ = self.components.global_element(symbol.name?)?,
        }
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
        Some(symbol)
    }
}
