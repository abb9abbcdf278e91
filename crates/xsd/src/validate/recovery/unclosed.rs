//! A forgotten end tag turns an element's later siblings into its children. That shows only once they have been refused,
//! so their diagnostics are then taken back.

use xmlproof_xml::Context;

use crate::components::Symbol;
use crate::validate::run::Run;

/// A refused child that its grandparent would know.
pub(in crate::validate) struct Suspect {
    /// The depth of its parent.
    pub depth: usize,
    /// The index of its diagnostic.
    pub index: usize,
}

impl Run<'_> {
    pub(super) fn suspect_unclosed_parent(&mut self, symbol: Symbol, index: Option<usize>, context: &Context) {
        let is_known =
            self.frames.iter().rev().nth(1).is_some_and(|outer| outer.plan.model.declarations(symbol).next().is_some());
        self.suspects.extend(index.filter(|_| is_known).map(|index| Suspect { depth: context.depth() - 1, index }));
    }

    /// Called when an element has ended.
    pub(super) fn judge_suspects(&mut self, is_end_tag_missing: bool, context: &Context) {
        while let Some(suspect) = self.suspects.pop_if(|suspect| suspect.depth == context.depth()) {
            if let Some(parent) = self.frames.last_mut().filter(|_| is_end_tag_missing) {
                parent.has_lost_children = true;
                // If the error for the end tag was only counted, this one must stay as the verdict's reason.
                if self.diagnostics.error_count <= self.max_errors as u64 {
                    self.diagnostics.retract(suspect.index);
                }
            }
        }
    }
}
