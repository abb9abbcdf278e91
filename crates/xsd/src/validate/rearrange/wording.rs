//! Words a rearrangement of children.

use std::ops::Range;

use xmlproof_diagnostics::Diagnostic;
use xmlproof_diagnostics::wording::{count, one_of};

use super::fixes::Editor;
use super::log::Child;
use super::solve::Change;
use crate::codes;
use crate::components::ElementId;
use crate::validate::recovery::Explainer;

/// "`<a>`", or "`<a>` and the 2 elements after it".
fn block(children: &[Child]) -> String {
    match children.iter().map(|child| child.count).sum::<u64>() - 1 {
        0 => children[0].tag(),
        1 => format!("{} and the element after it", children[0].tag()),
        further => format!("{} and the {} after it", children[0].tag(), count(further, "element")),
    }
}

pub(super) fn explain(change: &Change, explainer: &Explainer, editor: &Editor) -> Diagnostic {
    let (say, children, parent) = (editor.say, editor.children, editor.say.current());
    let (Change::Reorder { refused, .. }
    | Change::Unwrap(refused)
    | Change::Wrap { refused, .. }
    | Change::Rename(refused, _)
    | Change::Plain(refused, _)) = *change;
    let (found, tag) = (editor.found(refused), children[refused].tag());
    let tags = |elements: &[ElementId]| one_of(elements.iter().map(|&one| say.tag(say.components[one].name)));
    let error = |code, message, fixes| Diagnostic { fixes, ..explainer.at_child(&found, code, message) };
    let diagnostic = match change {
        Change::Plain(_, repair) => explainer.refused(&found, repair),
        Change::Unwrap(_) => {
            let message = format!("{tag} is not allowed in {parent}, but what it holds is");
            error(codes::UNEXPECTED_ELEMENT, message, editor.unwrapping(refused).into_iter().collect())
        }
        Change::Rename(_, elements) => {
            let message = format!("{tag} is not allowed in {parent}, but holds what {} would", tags(elements));
            let fixes = elements.iter().filter_map(|&one| found.renaming(say.components[one].name, say));
            error(codes::UNEXPECTED_ELEMENT, message, fixes.collect())
        }
        Change::Wrap { children: wrapped, wrappers, .. } => {
            let message = format!("{} must be inside {}", block(&children[wrapped.clone()]), tags(wrappers));
            let fixes = wrappers.iter().filter_map(|&wrapper| editor.wrapping(wrapped.clone(), wrapper));
            error(codes::MISPLACED_ELEMENT, message, fixes.collect())
        }
        Change::Reorder { start, order, .. } => {
            let (middle, end) = (order[0], start + order.len());
            let (message, fix) = if order.iter().copied().eq((middle..end).chain(*start..middle)) {
                exchange(refused, *start..middle, middle..end, editor)
            } else {
                let title = format!("put the children of {parent} in the schema's order");
                (format!("{tag} and other children of {parent} are out of order"), editor.sorting(title, *start, order))
            };
            error(codes::MISPLACED_ELEMENT, message, fix.into_iter().collect())
        }
    };
    diagnostic.with_path(format!("{}/{}", say.context.path(), children[refused].name))
}

/// The message and the fix for two neighbouring blocks that must change places. The fix moves the smaller.
fn exchange(
    refused: usize,
    early: Range<usize>,
    late: Range<usize>,
    editor: &Editor,
) -> (String, Option<xmlproof_diagnostics::Fix>) {
    let children = editor.children;
    let (first, last) = (children[early.start].tag(), children[late.end - 1].tag());
    let message = if early.contains(&refused) {
        format!("{} must come after {last}", block(&children[refused..early.end]))
    } else {
        format!("{} must come before {first}", block(&children[late.clone()]))
    };
    let fix = if (early.len(), !early.contains(&refused)) < (late.len(), !late.contains(&refused)) {
        editor.moving(format!("move {} behind {last}", block(&children[early.clone()])), early, late.end - 1)
    } else {
        editor.moving(format!("move {} in front of {first}", block(&children[late.clone()])), late, early.start)
    };
    (message, fix)
}
