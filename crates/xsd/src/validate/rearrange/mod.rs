//! Takes a second look at an element whose children were refused, once it has ended and they are all known.
//!
//! A moved block, an extra wrapper and a missing wrapper each look like several other mistakes while the children go by,
//! and the fixes for those would delete or double content. If rearranging the children satisfies the model, the errors that
//! `recovery` reported for them are taken back, and one takes their place.

mod earlier;
mod fixes;
mod log;
mod reorder;
mod solve;
mod wording;
mod wrappers;

use xmlproof_diagnostics::Span;
use xmlproof_xml::{Context, EndTag};

use fixes::Editor;
use log::Errors;
pub(super) use log::{ChildLog, Mark, child_symbol};
use solve::{Change, Solution, Solver};

use super::recovery::{Explainer, Guesser};
use super::report::Wording;
use super::run::{Frame, Run};

/// Steps through content models that the second looks of one document may take together. A byte read again is a step too.
pub(super) const MOST_EFFORT: u64 = 20_000_000;

impl<'s> Run<'s> {
    /// Looks at the children of the element that ends, if one of them was refused.
    pub(super) fn rearrange_children(&mut self, frame: &Frame<'s>, tag: &EndTag, context: &Context) {
        let Some(mut log) = self.child_logs.pop_if(|log| log.depth == context.depth()) else { return };
        let Some(start_tag) = context.current().map(|parent| parent.tag_range()) else { return };
        if tag.name_span.is_none() || frame.has_lost_children || !log.is_worth_a_second_look() {
            return;
        }
        let text = self.recent.get(Span::new(start_tag.start.offset, tag.span.start), context);
        let text = text.filter(|text| !context.is_in_entity() && (text.len() as u64) < self.effort_left);
        self.effort_left -= text.as_ref().map_or(0, |text| text.len() as u64);
        let say = Wording { components: self.components, context };
        let guesser = Guesser { components: self.components, model: &frame.plan.model };
        let is_whole =
            text.as_ref().is_some_and(|text| log.add_earlier(text, start_tag.start, guesser, frame.excused, context));
        let editor = Editor { say, children: &log.children, start_tag, text: text.as_deref(), is_whole };
        if let Some(datatype) = &frame.plan.datatype {
            let fix = editor.unwrapping_of_value(datatype);
            let error = log.children.first().and_then(|child| child.refusal.as_ref()?.own.indices.first());
            return error.into_iter().for_each(|&index| self.diagnostics.kept[index].fixes.extend(fix.clone()));
        }
        // Half is kept back, since an outer element may yet explain all that is wrong in this one.
        let allowance = self.effort_left.div_ceil(2);
        let (solution, unspent) = Solver::new(self.schema, guesser, &log, allowance).solve();
        self.effort_left -= allowance - unspent;
        let Some(Solution { changes, explained, end }) = solution else { return };

        let mut retracted = Errors::default();
        explained.iter().for_each(|errors| retracted.add(errors));
        self.retract(retracted);
        let mut room =
            self.max_errors.max(1).saturating_sub(self.diagnostics.kept.iter().filter(|one| one.is_error()).count());
        for (change, cursor) in &changes {
            // The keys in what was wrapped wrongly were not seen.
            self.identity.has_lost_keys |=
                matches!(change, Change::Unwrap(_) | Change::Wrap { .. } | Change::Rename(..));
            self.diagnostics.error_count += 1;
            if room > 0 {
                room -= 1;
                let explainer = Explainer::new(say, self.schema, frame, context.depth(), cursor);
                self.diagnostics.kept.push(wording::explain(change, &explainer, &editor));
            }
        }
        if let (Some(end), Some(cursor)) = (end, self.cursors.last_mut()) {
            *cursor = end;
        }
    }

    /// Takes back errors that were reported inside the current element.
    pub(super) fn retract(&mut self, mut errors: Errors) {
        tiny_sort::stable::sort(&mut errors.indices);
        let mut indices = 0..;
        self.diagnostics.kept.retain(|one| {
            indices.next().is_none_or(|index| !one.is_error() || errors.indices.binary_search(&index).is_err())
        });
        self.diagnostics.error_count -= errors.count;
        self.assertions.failures -= errors.failed_assertions;
    }
}
