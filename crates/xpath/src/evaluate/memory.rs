//! The results that an evaluation keeps, in the places that the optimizer chose.

use std::rc::Rc;

use super::index::Index;
use super::{Evaluator, Focus};
use crate::error::XPathResult;
use crate::syntax::{Expr, Memo};
use crate::tree::Node;
use crate::value::{Item, Sequence};

#[derive(Default)]
pub(super) enum Kept<'a> {
    #[default]
    Nothing,
    /// With the node and the binding of a variable that it is for.
    Value(Option<Node<'a>>, u64, Sequence<'a>),
    /// By the number of a spelling.
    ByName(Vec<Option<bool>>),
    /// A sequence that has been searched once. Holding it keeps its address from being used for another.
    Searched(Rc<Vec<Item<'a>>>),
    /// A sequence that has been searched again, with its index unless none can be made.
    Indexed(Rc<Vec<Item<'a>>>, Option<Box<Index<'a>>>),
}

impl<'a> Evaluator<'a> {
    pub(super) fn kept_at(&mut self, place: u32) -> &mut Kept<'a> {
        if self.kept.len() <= place as usize {
            self.kept.resize_with(place as usize + 1, Kept::default);
        }
        &mut self.kept[place as usize]
    }

    pub(super) fn recall(&mut self, memo: &'a Memo, focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let node = match focus.and_then(|focus| focus.item.node()) {
            _ if !memo.reads_focus && !memo.reads_root => None,
            Some(node) if memo.reads_focus => Some(node),
            Some(node) => Some(Node::at(node.tree, 0)),
            None => return self.evaluate(&memo.expr, focus),
        };
        let binding = memo.variable.map_or(0, |slot| self.binding_number(slot));
        if let Some(Kept::Value(known_node, known_binding, value)) = self.kept.get(memo.place as usize)
            && (*known_node, *known_binding) == (node, binding)
        {
            return Ok(value.clone());
        }
        let value = self.evaluate(&memo.expr, focus)?;
        *self.kept_at(memo.place) = Kept::Value(node, binding, value.clone());
        Ok(value)
    }

    /// What a test of names gave for an earlier node that is called as `node` is.
    #[inline]
    pub(crate) fn known_for_name(&self, place: u32, node: Node<'_>) -> Option<bool> {
        match self.kept.get(place as usize) {
            Some(Kept::ByName(known)) if self.is_in_own_tree(node) && node.is_stored() => {
                *known.get(node.entry().spelling as usize)?
            }
            _ => None,
        }
    }

    pub(super) fn test_name(&mut self, place: u32, test: &'a Expr, focus: &Focus<'a>) -> XPathResult<bool> {
        let node = focus.item.node().filter(|&node| self.is_in_own_tree(node) && node.is_stored());
        if let Some(known) = node.and_then(|node| self.known_for_name(place, node)) {
            return Ok(known);
        }
        let (holds, spellings) = (self.truth(test, Some(focus))?, self.tree.names.all().len());
        let kept = self.kept_at(place);
        if !matches!(kept, Kept::ByName(_)) {
            *kept = Kept::ByName(vec![None; spellings]);
        }
        if let (Kept::ByName(known), Some(node)) = (kept, node)
            && let Some(known) = known.get_mut(node.entry().spelling as usize)
        {
            *known = Some(holds);
        }
        Ok(holds)
    }
}
