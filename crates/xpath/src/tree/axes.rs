//! The walks along the axes (XPath 3.1, 3.3.2.1).
//!
//! A walk never leaves `root`, because an asserting element is seen without parent or siblings (XSD 1.1 Structures, 3.13.4.1).

use super::{NONE, Node, NodeKind, Tree};
use crate::syntax::Axis;

/// Up to so many children, looking at each is quicker than finding their place in the list of a name.
const FEW_CHILDREN: u32 = 16;

#[derive(Clone, Copy)]
enum Way {
    Siblings,
    Attributes,
    Forward,
    /// As `Forward`, but only the attributes.
    ForwardAttributes,
    Upward,
    EarlierSiblings,
    Backward,
    Listed,
    ListedChildren,
    ListedBackward,
}

/// The stored nodes on an axis, in the axis's own order. The namespace axis is not among them.
pub(crate) struct Walk<'a> {
    tree: &'a Tree,
    /// The node that the walk starts from, if it is on the axis and still to come.
    itself: Option<Node<'a>>,
    origin: u32,
    way: Way,
    at: u32,
    /// Where a forward walk ends, or the first node that another may reach.
    bound: u32,
    list: &'a [u32],
}

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn walk(self, axis: Axis, root: u32) -> Walk<'a> {
        let (entry, next) = (self.entry(), self.index + 1);
        let (is_stored, follows) = (self.is_stored(), self.text_follows());
        let after_text = follows.map(|previous| self.stored_after(previous));
        let end = if is_stored { entry.end } else { after_text.unwrap_or(next) };
        let (start, next) = after_text.map_or((self.index, next), |after| (after, after));
        let parent = self.parent().filter(|_| self.index != root || !is_stored);
        let has_siblings = parent.filter(|_| follows.is_some() || is_stored && entry.kind != NodeKind::Attribute);
        let (way, at, bound) = match (axis, has_siblings) {
            (Axis::Child, _) => (Way::Siblings, next, end),
            (Axis::Attribute, _) => (Way::Attributes, next, end),
            (Axis::Descendant | Axis::DescendantOrSelf, _) => (Way::Forward, next, end),
            (Axis::AttributeBelow, _) => (Way::ForwardAttributes, next, end),
            (Axis::Following, _) => (Way::Forward, end, self.tree.entries[root as usize].end),
            (Axis::FollowingSibling, Some(parent)) => (Way::Siblings, end, parent.entry().end),
            (Axis::PrecedingSibling, Some(parent)) => (Way::EarlierSiblings, start, parent.index),
            (Axis::Preceding, _) => (Way::Backward, start, root),
            (Axis::Parent, _) => {
                parent.map_or((Way::Forward, 0, 0), |parent| (Way::Upward, parent.index, parent.index))
            }
            (Axis::Ancestor | Axis::AncestorOrSelf, _) => {
                (Way::Upward, parent.map_or(NONE, |parent| parent.index), root)
            }
            _ => (Way::Forward, 0, 0),
        };
        let itself = matches!(axis, Axis::Itself | Axis::DescendantOrSelf | Axis::AncestorOrSelf).then_some(self);
        Walk { tree: self.tree, itself, origin: self.index, way, at, bound, list: &[] }
    }

    /// Whether [`Self::walk_towards`] may find its children of one name sooner than a look at each.
    #[inline]
    pub(crate) fn has_many_children(self) -> bool {
        self.entry().children > FEW_CHILDREN
    }

    /// A walk that reaches every node called `name` on the axis, and may skip others.
    pub(crate) fn walk_towards(self, axis: Axis, root: u32, name: u32) -> Walk<'a> {
        let walk = self.walk(axis, root);
        let between = |from: u32, to: u32| {
            let all = self.tree.names.nodes(name);
            let rest = &all[all.partition_point(|&node| node < from)..];
            &rest[..rest.partition_point(|&node| node < to)]
        };
        let is_attribute = || {
            let first = self.tree.names.nodes(name).first();
            first.is_some_and(|&node| self.tree.entries[node as usize].kind == NodeKind::Attribute)
        };
        match walk.way {
            Way::Forward | Way::Backward if is_attribute() => walk,
            Way::Forward | Way::ForwardAttributes => {
                Walk { way: Way::Listed, list: between(walk.at, walk.bound), ..walk }
            }
            Way::Backward => Walk { way: Way::ListedBackward, list: between(walk.bound, walk.at), ..walk },
            Way::Siblings if axis == Axis::Child && self.has_many_children() && !is_attribute() => {
                let list = between(walk.at, walk.bound);
                if list.len() < 2 * self.entry().children as usize {
                    Walk { way: Way::ListedChildren, list, ..walk }
                } else {
                    walk
                }
            }
            _ => walk,
        }
    }
}

impl Walk<'_> {
    /// The next node to look at, and whether it is on the axis.
    #[inline]
    fn advance(&mut self) -> Option<(u32, bool)> {
        let (entries, at) = (&self.tree.entries, self.at);
        let entry = |index: u32| &entries[index as usize];
        let is_attribute = |index: u32| entry(index).kind == NodeKind::Attribute;
        let origin = self.origin;
        let is_ancestor = |index: u32| (index..entry(index).end).contains(&origin);
        Some(match self.way {
            Way::Siblings | Way::Attributes | Way::Forward | Way::ForwardAttributes if at >= self.bound => return None,
            Way::Siblings => {
                self.at = entry(at).end;
                (at, !is_attribute(at))
            }
            Way::Attributes if !is_attribute(at) => return None,
            Way::Attributes | Way::Forward | Way::ForwardAttributes => {
                self.at += 1;
                (at, is_attribute(at) != matches!(self.way, Way::Forward))
            }
            Way::Upward if at == NONE => return None,
            Way::Upward => {
                self.at = if at == self.bound { NONE } else { entry(at).parent };
                (at, true)
            }
            Way::EarlierSiblings | Way::Backward if at <= self.bound + 1 => return None,
            Way::EarlierSiblings => {
                self.at -= 1;
                while entry(self.at).parent != self.bound {
                    self.at = entry(self.at).parent;
                }
                (self.at, !is_attribute(self.at))
            }
            Way::Backward => {
                self.at -= 1;
                (self.at, !is_attribute(self.at) && !is_ancestor(self.at))
            }
            Way::Listed => (*self.list.split_off_first()?, true),
            Way::ListedChildren => {
                let node = *self.list.split_off_first()?;
                (node, entry(node).parent == self.origin)
            }
            Way::ListedBackward => {
                let node = *self.list.split_off_last()?;
                (node, !is_ancestor(node))
            }
        })
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        if self.itself.is_some() {
            return self.itself.take();
        }
        loop {
            if let (index, true) = self.advance()? {
                return Some(Node::at(self.tree, index));
            }
        }
    }
}
